//! The answers about a cluster whose network has split: each side's, put together.

mod check;
mod explain;
mod sheet;
mod words;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list;
use itertools::Itertools;
use pacemaker_scheduler::fate::Post;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::{Layout, promoted};
use pacemaker_simulate::world::{Doubled, Ending, Possibilities, Volley, World, chance_decides, leader};
use report::{
    Action, Assumption, Casualty, Highlight, Locator, Outcome, Plan, Running, Side, Split, SplitOutcome, Summary, Topic,
};

pub(crate) use self::check::give_a_lead;
pub use self::check::{check, may_come_to_harm};
pub(crate) use self::words::{doubling, ending_headline};
use crate::plan::PlanWording;
use crate::{quorum_words, summary};

/// A cluster with several sides, or several ways that it may have gone.
pub struct Divided {
    branches: Vec<Branch>,
}

/// One world, and how it can end.
struct Branch {
    sides: Vec<Analysis>,
    volleys: Vec<Volley>,
    endings: Vec<Ending>,
}

impl Branch {
    fn of(world: &World) -> Result<Branch, Diagnostic> {
        let sides: Vec<Analysis> = world.sides().iter().map(Situation::analyse).collect::<Result<_, _>>()?;
        sides.iter().try_for_each(|side| side.plan().map(drop))?;
        Ok(Branch { sides, volleys: world.volleys()?, endings: world.clone().settled()? })
    }

    fn living(&self) -> impl Iterator<Item = &Analysis> {
        self.sides.iter().filter(|side| side.environment.is_alive())
    }

    /// The sides that can live to the end, with the leading one first. Never empty.
    fn lasting(&self) -> Vec<&Analysis> {
        let lasts = |&at: &usize| self.endings.iter().any(|ending| ending.sides[at].situation.environment.is_alive());
        let mut sides: Vec<&Analysis> = (0..self.sides.len()).filter(lasts).map(|at| &self.sides[at]).collect();
        if sides.is_empty() {
            sides.extend(&self.sides);
            return vec![sides[leader(sides.iter().map(|side| &side.environment))]];
        }
        let first = leader(sides.iter().map(|side| &side.environment));
        sides[..=first].rotate_right(1);
        sides
    }

    /// The sides that will run the resource; or else those that do; or else the leading one.
    fn concerned_with(&self, name: &str) -> Vec<&Analysis> {
        let lasting = self.lasting();
        let with = |will: bool| {
            let has = |side: &&Analysis| {
                let Some(id) = side.schedule.cluster.resource_named(name) else { return false };
                let posts: &[Post] = if will { &side.fate(id).next } else { &side.fate(id).now };
                posts.iter().any(|post| side.schedule.state.nodes[post.node].online)
            };
            Some(lasting.iter().copied().filter(has).collect_vec()).filter(|sides| !sides.is_empty())
        };
        with(true).or_else(|| with(false)).unwrap_or_else(|| vec![lasting[0]])
    }

    /// The position among `sides` of the one that knows best about a node.
    fn position_of(sides: &[&Analysis], node: &str) -> usize {
        let is_up = |side: &&Analysis| {
            side.schedule.cluster.node_named(node).is_some_and(|id| side.schedule.state.nodes[id].online)
        };
        let holder = || sides.iter().position(|side| side.environment.holds(node));
        sides.iter().position(is_up).or_else(holder).unwrap_or(0)
    }

    fn doubled(&self) -> Vec<Doubled> {
        self.endings.iter().flat_map(Ending::doubled).unique_by(|it| it.name.clone()).collect()
    }

    /// What the sides do, without what one says of a resource that another runs.
    fn highlights(&self) -> Vec<Highlight> {
        let is_told = |side: &Analysis, it: &Highlight| {
            self.concerned_with(&it.name).iter().any(|concerned| std::ptr::eq(*concerned, side))
        };
        let of_side = |side| summary::highlights(side).into_iter().filter(move |it| is_told(side, it));
        self.lasting().into_iter().flat_map(of_side).unique_by(|it| (it.name.clone(), it.text.clone())).collect()
    }
}

impl Divided {
    pub fn new(possibilities: &Possibilities) -> Result<Divided, Diagnostic> {
        Ok(Divided { branches: possibilities.worlds.iter().map(Branch::of).collect::<Result<_, _>>()? })
    }

    /// In the order of their numbers.
    fn endings(&self) -> impl Iterator<Item = &Ending> {
        self.branches.iter().flat_map(|branch| &branch.endings)
    }

    /// Or else how many there are.
    fn only_ending(&self) -> Result<&Ending, usize> {
        match self.endings().collect_vec()[..] {
            [only] => Ok(only),
            ref several => Err(several.len()),
        }
    }

    /// The one side at rest that a further question can start from: the viewer's, or the only one that lives.
    pub fn settled(&self, viewer: Option<&str>) -> Result<&Settled, Diagnostic> {
        let ending = self.only_ending().map_err(chance_decides)?;
        match ending.sides.iter().find(|side| viewer.is_some_and(|node| side.situation.environment.holds(node))) {
            Some(side) => Ok(side),
            None if ending.living().count() > 1 => Err(needs_side()),
            None => Ok(ending.leader()),
        }
    }

    /// Refuses a question about one transition, unless only one side has any.
    pub fn must_have_one_side(&self) -> Result<(), Diagnostic> {
        if self.branches[0].living().count() > 1 { Err(needs_side()) } else { Ok(()) }
    }

    /// The side that knows best about a node, unless chance has decided that.
    pub fn side_of(&self, node: &str) -> Result<&Analysis, Diagnostic> {
        let [branch] = &self.branches[..] else { return Err(chance_decides(self.branches.len())) };
        let sides = branch.lasting();
        Ok(sides[Branch::position_of(&sides, node)])
    }

    /// The side of the node if one is named, and else the first that runs the resource.
    pub fn side_about(&self, name: Option<&str>, node: Option<&str>) -> Option<&Analysis> {
        match node {
            Some(node) => self.side_of(node).ok(),
            None => self.branches[0].concerned_with(name?).first().copied(),
        }
    }

    /// What a side that is fenced makes of its votes decides nothing.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let sides = self.branches.iter().flat_map(|branch| &branch.sides);
        let reset = sides.filter(|side| quorum_words::last_resets(&side.environment).is_some());
        self.branches.iter().flat_map(Branch::lasting).chain(reset).flat_map(quorum_words::notices).collect()
    }

    pub fn findings(&self) -> Vec<Diagnostic> {
        let warning = |it: Doubled| {
            Diagnostic::warning("runs-twice", Span::NOWHERE, format!("{} {}", it.name, doubling(&it)))
                .with_remedy(check::PREVENT_DOUBLING)
        };
        self.branches.iter().flat_map(Branch::doubled).map(warning).collect()
    }

    /// Each living side's, with its name on every action.
    pub fn plan(&self, locator: &Locator) -> Result<Plan, Diagnostic> {
        let (mut actions, mut findings) = (Vec::new(), Vec::new());
        for (number, branch) in (1..).zip(&self.branches) {
            for side in branch.living() {
                let plan = PlanWording { plan: side.plan()?, schedule: &side.schedule }.report(locator);
                let outcome = if self.branches.len() > 1 { format!(", in outcome {number}") } else { String::new() };
                let name = words::side_name(side) + &outcome;
                actions.extend(plan.actions.into_iter().map(|action| Action { side: Some(name.clone()), ..action }));
                let new: Vec<_> = plan.findings.into_iter().filter(|finding| !findings.contains(finding)).collect();
                findings.extend(new);
            }
        }
        Ok(Plan::of(actions, findings))
    }

    pub fn report(&self) -> Split {
        let sides = match &self.branches[..] {
            [only] => only.living().map(side).collect(),
            _ => Vec::new(),
        };
        let outcome = |ending: &Ending| SplitOutcome {
            headline: ending_headline(ending),
            sides: ending.living().map(|settled| side(&settled.analysis)).collect(),
            casualties: (ending.casualties())
                .map(|it| Casualty { node: it.node.to_string(), text: quorum_words::death(&it.death, 1) })
                .collect(),
            runs_twice: ending.doubled().iter().map(|it| it.name.to_string()).collect(),
        };
        Split { sides, outcomes: self.endings().map(outcome).collect() }
    }

    /// `leading` is that of one side.
    pub fn summary(&self, mut leading: Summary) -> Summary {
        let doubled = self.branches.iter().flat_map(Branch::doubled).unique_by(|it| it.service.clone());
        let mut highlights: Vec<Highlight> = doubled
            .map(|it| Highlight { name: it.service.to_string(), outcome: Outcome::RunsTwice, text: doubling(&it) })
            .collect();
        let headline = match self.only_ending() {
            Ok(ending) if ending.living().count() == 0 => ending_headline(ending),
            Ok(ending) => {
                let is_new = |it: &Highlight| highlights.iter().all(|doubled| doubled.name != it.name);
                let others: Vec<Highlight> = self.branches[0].highlights().into_iter().filter(is_new).collect();
                let rest =
                    if others.is_empty() { String::new() } else { format!(" {}", summary::headline(&others, 1)) };
                highlights.extend(others);
                ending_headline(ending) + &rest
            }
            Err(number) => format!("Chance decides between {number} outcomes."),
        };
        let device = self.branches[0].sides[0].environment.votequorum.device.as_ref();
        if let Some(device) = device.filter(|device| device.silence.is_none()) {
            let heuristics = if device.has_heuristics { ", and to fare alike in its heuristics" } else { "" };
            let text = format!("Every side is taken to reach the quorum device{heuristics}.");
            leading.assumptions.push(Assumption { topic: Topic::Quorum, text });
        }
        Summary { headline, highlights, ..leading }
    }
}

fn needs_side() -> Diagnostic {
    Diagnostic::error("needs-side", Span::NOWHERE, "several sides of the split live on, and this question is about one")
        .with_remedy("Choose the side as a what-if, by one of its nodes.")
}

fn side(analysis: &Analysis) -> Side {
    let environment = &analysis.environment;
    let running = Layout::at_present(&analysis.schedule).units.into_iter().filter_map(|mut unit| {
        unit.spots.retain(|spot| environment.holds(&spot.node));
        let nodes: Vec<String> = unit.spots.iter().map(|spot| spot.node.to_string()).dedup().collect();
        let promoted = promoted(&unit.spots).into_iter().map(ToString::to_string).collect();
        (!nodes.is_empty()).then(|| Running { name: unit.name.to_string(), nodes, promoted })
    });
    let highlights = summary::highlights(analysis);
    let standing = quorum_words::standing(&environment.votequorum, environment.count());
    Side {
        nodes: environment.members().map(ToString::to_string).collect(),
        has_quorum: analysis.schedule.cluster.cib.have_quorum,
        headline: format!("It has {standing}. {}", summary::doings(analysis, &highlights)),
        highlights,
        running: running.collect(),
    }
}

fn members(side: &Analysis) -> String {
    list(side.environment.members())
}
