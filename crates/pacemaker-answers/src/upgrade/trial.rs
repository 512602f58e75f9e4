//! Runs the cluster with some behaviours and some edits, until it rests: as it is, and after the loss of a node.

use std::cell::Cell;

use base::Text;
use base::diagnostic::Diagnostic;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_forms::{Document, LegacyKind};
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::Layout;
use pacemaker_simulate::what_if::shifts::Shift;
use report::{Change, Options, Outcome};
use rustc_hash::FxHashSet;

use super::edit::Edit;

/// A position in [`Trials::losses`].
pub(super) type Scenario = usize;
pub(super) const NOW: Scenario = 0;

pub(super) struct Trials<'a> {
    pub document: &'a Document,
    pub options: &'a Options,
    pub what_ifs: &'a [Change],
    /// The node that each scenario loses. The first loses none.
    pub losses: Vec<Option<Text>>,
    /// How many more times a search may settle the cluster.
    pub allowance: Cell<usize>,
}

/// The cluster at rest, before any loss.
pub(super) struct Rest {
    situation: Situation,
    nodes: FxHashSet<Text>,
    ending: Ending,
}

#[derive(Clone, Default)]
pub(super) struct Ending {
    pub layout: Layout,
    fenced: Vec<Text>,
}

impl Trials<'_> {
    pub(super) fn scenarios(&self) -> std::ops::Range<Scenario> {
        NOW..self.losses.len()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.allowance.get() == 0
    }

    pub(super) fn rest(&self, behaviours: Behaviours, edits: &[&Edit]) -> Result<Rest, Diagnostic> {
        let mut document = Document { behaviours, ..self.document.clone() };
        let configuration = document.root.section("configuration");
        for edit in edits {
            edit.apply(configuration);
        }
        if behaviours.has(Behaviour::LifetimeIsDropped) {
            // Today's reading has made rules of these lifetimes, so the upgrade would no longer see them.
            let timed = document.legacy.iter().filter(|it| it.kind == LegacyKind::LocationLifetime);
            let is_kept = |id: &Text| edits.iter().any(|edit| matches!(edit, Edit::FoldLifetime(kept) if kept == id));
            let lost: FxHashSet<&str> = timed.filter(|it| !is_kept(&it.owner)).map(|it| it.owner.as_str()).collect();
            configuration.section("constraints").children.retain(|constraint| !lost.contains(constraint.id()));
        }
        pacemaker_forms::upgrade(&mut document.root, behaviours);
        let changes: Vec<Change> =
            edits.iter().filter_map(|edit| edit.change()).chain(self.what_ifs).cloned().collect();
        let settled = self.settle(Situation::read(&document, self.options)?.after(&changes)?)?;
        let nodes = settled.analysis.schedule.cluster.nodes.iter().map(|node| node.name.clone()).collect();
        Ok(Rest { ending: Ending::of(&settled), nodes, situation: settled.situation })
    }

    pub(super) fn ending(&self, rest: &Rest, scenario: Scenario) -> Result<Ending, Diagnostic> {
        let Some(node) = &self.losses[scenario] else { return Ok(rest.ending.clone()) };
        if !rest.nodes.contains(node) {
            return Ok(Ending { layout: rest.ending.layout.clone().at_rest(), fenced: Vec::new() });
        }
        let mut situation = rest.situation.clone();
        situation.crash(&[node])?;
        if !situation.environment.is_alive() {
            return Ok(Ending::default());
        }
        Ok(Ending::of(&self.settle(situation)?))
    }

    /// One for each scenario.
    pub(super) fn endings(&self, behaviours: Behaviours) -> Result<Vec<Ending>, Diagnostic> {
        let rest = self.rest(behaviours, &[])?;
        self.scenarios().map(|scenario| self.ending(&rest, scenario)).collect()
    }

    /// Nothing if the edited cluster is refused.
    pub(super) fn run(&self, behaviours: Behaviours, edits: &[&Edit], scenario: Scenario) -> Option<Ending> {
        self.ending(&self.rest(behaviours, edits).ok()?, scenario).ok()
    }

    fn settle(&self, situation: Situation) -> Result<Settled, Diagnostic> {
        self.allowance.set(self.allowance.get().saturating_sub(1));
        situation.settled()
    }
}

impl Ending {
    fn of(settled: &Settled) -> Ending {
        let mut fenced = Vec::new();
        for analysis in &settled.transitions {
            let fencings = analysis.plan().into_iter().flat_map(|plan| &plan.fencings);
            let nodes = fencings.filter(|it| it.takes_node_down()).map(|it| &analysis.schedule.cluster.nodes[it.node]);
            fenced.extend(nodes.filter(|node| !node.is_replica()).map(|node| node.name.clone()));
        }
        fenced.sort_unstable();
        fenced.dedup();
        Ending { layout: settled.layout.clone(), fenced }
    }

    /// A shift with no units is about the fencing of the node that it names.
    pub(super) fn shifts_to(&self, other: &Ending) -> Vec<Shift> {
        let mut shifts = self.layout.shifts_to(&other.layout);
        // A bundle that loses its primitive becomes a unit itself, though its containers ran before.
        shifts.retain(|shift| shift.units.iter().all(|unit| self.layout.unit(unit).is_some()));
        let fencings = [(other, self, Outcome::Stops, "is fenced"), (self, other, Outcome::Blocked, "is not fenced")];
        for (with, without, outcome, text) in fencings {
            let nodes = with.fenced.iter().filter(|node| !without.fenced.contains(node));
            shifts.extend(nodes.map(|node| Shift {
                name: node.clone(),
                units: Vec::new(),
                outcome,
                text: text.into(),
            }));
        }
        shifts
    }

    /// Whether the two end alike for what the shift is about. A restart counts only where it is the shift itself.
    pub(super) fn agrees(&self, other: &Ending, shift: &Shift) -> bool {
        if shift.units.is_empty() {
            return self.fenced.contains(&shift.name) == other.fenced.contains(&shift.name);
        }
        let restarts = |ending: &Ending, unit: &Text| ending.layout.unit(unit).map_or(0, |unit| unit.restarts.len());
        shift.units.iter().all(|unit| {
            self.layout.spots(unit) == other.layout.spots(unit)
                && (shift.outcome != Outcome::Restarts || restarts(self, unit) == restarts(other, unit))
        })
    }
}
