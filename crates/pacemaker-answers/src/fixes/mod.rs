//! The smallest sets of changes that put a resource on a node. Each is tried before it is offered.
//!
//! The search is led by the explanation: a set that falls short grows by one remedy for what is still in the way.

mod remedies;

use std::collections::VecDeque;

use base::Text;
use base::diagnostic::Diagnostic;
use base::prefixes::{ban_id, move_id};
use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_simulate::lookup::{node_named, resource_named};
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::layout::{Layout, Spot, unit_name};
use pacemaker_simulate::what_if::{Settled, affordable_trials, commands, notes_on_commands};
use report::{Change, Fix, Fixes, Highlight};

use self::remedies::remedies;
use crate::cautions;
use crate::explain::Explainer;

const MOST_FIXES: usize = 5;
const MOST_TRIALS: usize = 200;
const MOST_CHANGES: usize = 10;

/// `start` is `given`, settled.
pub fn fixes(given: &Situation, start: &Settled, name: &str, node: &str) -> Result<Fixes, Diagnostic> {
    let cluster = &start.analysis.schedule.cluster;
    let (resource, node_id) = (resource_named(cluster, name)?, node_named(cluster, node)?);
    let mut goal = FixGoal::new(cluster, resource, cluster.nodes[node_id].name.clone());
    let (name, node) = (goal.name.clone(), goal.node.clone());
    let none = |headline: String| Ok(Fixes { headline, fixes: Vec::new() });
    goal.is_promotion = goal.is_met(&start.layout)
        && cluster.primitives_in(cluster.root(resource)).any(|id| cluster.can_be_promoted(id));
    if goal.is_met(&start.layout) {
        let verb = if goal.is_promotion { "is promoted" } else { "runs" };
        return none(format!("{name} {verb} on {node} with no change."));
    }

    // If the input lacks what an agent sets, a search would propose to change constraints that are sound.
    let unseen = start.analysis.unseen();
    if let Some((doubt, advice)) = unseen.doubt(cluster, resource).zip(unseen.advice(cluster, resource)) {
        return none(format!("No fix is offered, as {name} {doubt}. {advice}"));
    }

    let mut search = Search { given, start, goal: &goal, trials: Vec::new(), found: Vec::new() };
    let ending = search.run(remedies(start, &goal));
    // A move or a ban leaves a constraint behind, so it comes after what takes one away.
    let pins = |fix: &Fix| fix.changes.iter().any(|it| matches!(it, Change::Move { .. } | Change::Ban { .. }));
    let size = |fix: &Fix| (fix.cautions.len(), fix.changes.len(), pins(fix), fix.effects.len());
    let fixes = search.found.into_iter().sorted_by_key(size).take(MOST_FIXES).collect_vec();
    if !fixes.is_empty() {
        let what = if goal.is_promotion { format!("the promoted {name}") } else { name.into() };
        return Ok(Fixes::found(&what, &node, fixes));
    }
    let why = Explainer::new(&start.analysis).headline(resource_named(cluster, &name)?, Some(node_id));
    let tried = count(search.trials.len(), "trial");
    none(match ending {
        _ if !start.situation.cib.have_quorum => {
            format!("No fix was found in {tried}, and the cluster has no quorum. {why}")
        }
        Ending::OutOfTrials => {
            format!("No fix was found in {tried}, which is all that whynode tries for a cluster of this size. {why}")
        }
        Ending::Complete => format!("No change that whynode would offer puts {name} on {node}. {why}"),
    })
}

struct FixGoal {
    /// As a constraint would name it.
    name: Text,
    /// All of these must run there.
    units: Vec<Text>,
    node: Text,
    /// An instance runs there already, so what is wanted is its promotion.
    is_promotion: bool,
}

impl FixGoal {
    /// A group's members that were stopped on purpose are left out, unless all were.
    fn new(cluster: &Cluster, asked: ResourceId, node: Text) -> FixGoal {
        let root = cluster.root(asked);
        let resource = if cluster.resources[root].is_collective() {
            root
        } else {
            cluster.resources[asked].launcher.unwrap_or(asked)
        };
        let is_wanted = |id: ResourceId| cluster.resources[id].settings.target_role != Role::Stopped;
        let some_are_wanted =
            cluster.primitives_in(resource).any(|id| is_wanted(id) && unit_name(cluster, id).is_some());
        let primitives = cluster.primitives_in(resource).filter(|&id| is_wanted(id) || !some_are_wanted);
        let units = primitives.filter_map(|id| unit_name(cluster, id)).sorted_unstable().dedup().cloned().collect();
        FixGoal { name: cluster.resources[resource].name.clone(), units, node, is_promotion: false }
    }

    fn is_met(&self, layout: &Layout) -> bool {
        let is_it = |spot: &Spot| spot.node == self.node && (spot.is_promoted || !self.is_promotion);
        !self.units.is_empty() && self.units.iter().all(|unit| layout.spots(unit).iter().any(is_it))
    }
}

struct Search<'a> {
    given: &'a Situation,
    start: &'a Settled,
    goal: &'a FixGoal,
    trials: Vec<(Vec<Change>, TrialResult)>,
    found: Vec<Fix>,
}

#[derive(Clone)]
enum TrialResult {
    Works(Fix),
    /// With the remedies for what is still in the way.
    FallsShort(Vec<Change>),
    /// The changes are refused, or do harm that no fix may do.
    Rejected,
}

enum Ending {
    Complete,
    OutOfTrials,
}

impl Search<'_> {
    fn run(&mut self, first: Vec<Change>) -> Ending {
        let budget = affordable_trials(&self.start.analysis, MOST_TRIALS);
        // Going deep first gives a large cluster, or a long row of obstacles, one answer at least.
        self.dive(first.clone());
        let mut queue: VecDeque<Vec<Change>> = first.into_iter().map(|change| vec![change]).collect();
        while let Some(changes) = queue.pop_front() {
            let shorter = self.found.iter().filter(|fix| fix.changes.len() < changes.len()).count();
            let shortest = self.found.iter().map(|fix| fix.changes.len()).min();
            if shorter >= MOST_FIXES - 2 || shortest.is_some_and(|shortest| changes.len() > shortest + 1) {
                return Ending::Complete;
            } else if self.trials.len() >= budget {
                return Ending::OutOfTrials;
            } else if self.found.iter().any(|fix| is_subset(&fix.changes, &changes)) {
                continue;
            }
            match self.trial(&changes) {
                TrialResult::Works(fix) => self.offer(fix),
                TrialResult::FallsShort(next) => {
                    let grown = next.into_iter().filter_map(|change| grow(&changes, change));
                    let is_new = |grown: &Vec<Change>| !queue.iter().any(|known| is_subset(grown, known));
                    let grown: Vec<_> = grown.filter(is_new).collect();
                    queue.extend(grown.into_iter().take((4 * budget).saturating_sub(queue.len())));
                }
                TrialResult::Rejected => {}
            }
        }
        Ending::Complete
    }

    /// Adds the first remedy that is not rejected, again and again.
    fn dive(&mut self, mut next: Vec<Change>) {
        let mut changes = Vec::new();
        for _ in 0..affordable_trials(&self.start.analysis, 2 * MOST_CHANGES) {
            let Some((at, grown)) =
                next.iter().enumerate().find_map(|(at, it)| Some((at, grow(&changes, it.clone())?)))
            else {
                return;
            };
            match self.trial(&grown) {
                TrialResult::Works(fix) => return self.offer(fix),
                TrialResult::FallsShort(more) => (changes, next) = (grown, more),
                TrialResult::Rejected => drop(next.remove(at)),
            }
        }
    }

    /// Drops every change that the fix works without.
    fn offer(&mut self, mut fix: Fix) {
        let mut at = 0;
        while fix.changes.len() > 1 && at < fix.changes.len() {
            match self.trial(&[&fix.changes[..at], &fix.changes[at + 1..]].concat()) {
                TrialResult::Works(smaller) => (fix, at) = (smaller, 0),
                _ => at += 1,
            }
        }
        if !self.found.iter().any(|known| is_subset(&known.changes, &fix.changes)) {
            self.found.retain(|known| !is_subset(&fix.changes, &known.changes));
            self.found.push(fix);
        }
    }

    fn trial(&mut self, changes: &[Change]) -> TrialResult {
        let known = self.trials.iter().find(|(tried, _)| tried.len() == changes.len() && is_subset(tried, changes));
        if let Some((_, result)) = known {
            return result.clone();
        }
        let result = self.try_out(changes).unwrap_or(TrialResult::Rejected);
        self.trials.push((changes.to_vec(), result.clone()));
        result
    }

    fn try_out(&self, changes: &[Change]) -> Result<TrialResult, Diagnostic> {
        let changed = self.given.after(changes)?;
        let end = changed.clone().settled()?;
        if self.weakens_fencing(&end) || (end.is_restless && !self.start.is_restless) {
            return Ok(TrialResult::Rejected);
        } else if !self.goal.is_met(&end.layout) {
            return Ok(TrialResult::FallsShort(remedies(&end, self.goal)));
        }
        Ok(TrialResult::Works(describe(changes, (self.given, self.start), (&changed, &end), &self.goal.units)))
    }

    /// Whether a fence device that would have run does not, or a node is fenced that would not have been.
    fn weakens_fencing(&self, end: &Settled) -> bool {
        let cluster = &self.start.analysis.schedule.cluster;
        let mut devices = cluster.resources.iter().filter(|it| it.is_fence_device()).map(|it| &it.definition.id);
        let spared = fenced(self.start);
        devices.any(|id| !self.start.layout.spots(id).is_empty() && end.layout.spots(id).is_empty())
            || fenced(end).iter().any(|node| !spared.contains(node))
    }
}

/// Before and after the changes, the cluster comes as it is and as it settles. What becomes of `meant` is no side effect.
pub(crate) fn describe(
    changes: &[Change],
    (given, start): (&Situation, &Settled),
    (changed, end): (&Situation, &Settled),
    meant: &[Text],
) -> Fix {
    let shifts = start.layout.shifts_to(&end.layout).into_iter();
    let effects = shifts.filter(|shift| !shift.units.iter().all(|unit| meant.contains(unit)));
    let mut cautions = cautions::of_changes(&start.analysis.schedule.cluster, changes, &end.situation.cib);
    cautions.extend(cautions::partings(&start.analysis, &end.analysis));
    Fix {
        text: list(changes.iter().map(Change::to_string)),
        changes: changes.to_vec(),
        cautions,
        effects: effects.map(Highlight::from).collect(),
        commands: commands(given, changed),
        notes: notes_on_commands(changes, given, changed),
    }
}

fn fenced(settled: &Settled) -> Vec<&Text> {
    let mut nodes = Vec::new();
    for analysis in settled.transitions.iter().chain([&settled.analysis]) {
        let fencings = analysis.plan().into_iter().flat_map(|plan| &plan.fencings).filter(|it| !it.is_unfencing());
        let fenced = fencings.map(|fencing| &analysis.schedule.cluster.nodes[fencing.node]);
        nodes.extend(fenced.filter(|node| !node.is_guest()).map(|node| &node.name));
    }
    nodes
}

fn is_subset(some: &[Change], all: &[Change]) -> bool {
    some.iter().all(|change| all.contains(change))
}

/// Nothing if there would be too many changes, or if the new one undoes or repeats an earlier one.
fn grow(changes: &[Change], change: Change) -> Option<Vec<Change>> {
    let undoes = |earlier: &Change| match (earlier, &change) {
        (Change::Move { resource, .. }, Change::Disable { constraint, .. }) => *constraint == move_id(resource),
        (Change::Ban { resource, node }, Change::Disable { constraint, .. }) => *constraint == ban_id(resource, node),
        (Change::Move { resource, .. }, Change::Move { resource: other, .. }) => resource == other,
        _ => *earlier == change,
    };
    if changes.len() >= MOST_CHANGES || changes.iter().any(undoes) { None } else { Some([changes, &[change]].concat()) }
}
