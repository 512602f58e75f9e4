//! Following a line of the plan back to its root cause.

use pacemaker_cib::ids::ResourceId;
use rustc_hash::FxHashSet;

use super::graph::{ActionFact, ActionKind, Why};
use super::{Entry, Implied, Plan, Reason};

impl Plan {
    /// The last link in the chain of causes, and the resource that it is about.
    pub fn root_cause(&self, entry: &Entry) -> Option<(Reason, Option<ResourceId>)> {
        let (fact, why) = self.facts(entry.cause?).last()?;
        Some((why.reason, self.graph[fact.action()].resource))
    }

    /// The chain of causes, from `start` to its root. Leaves out the links between the actions of one resource, which tell nothing.
    pub fn facts(&self, start: ActionFact) -> impl Iterator<Item = (ActionFact, Why)> + '_ {
        let mut seen = FxHashSet::default();
        std::iter::successors(Some(self.explained(start)), |(_, why)| why.source.map(|fact| self.explained(fact)))
            .take_while(move |(fact, _)| seen.insert(*fact))
            .filter(|(_, why)| why.reason != Implied::Own.into())
    }

    /// A fact with its cause. If that is an `Enough` gate, the cause of the gate stands in, as it names what is missing.
    fn explained(&self, fact: ActionFact) -> (ActionFact, Why) {
        let why = self.graph.why(fact).unwrap_or_else(|| unexplained(fact).into());
        let gate = why.source.filter(|source| matches!(self.graph[source.action()].step, ActionKind::Enough(_)));
        (fact, gate.and_then(|gate| self.graph.why(gate)).unwrap_or(why))
    }
}

/// The reason for a fact with no recorded cause, as when a group is blocked because a member lacks the action.
fn unexplained(fact: ActionFact) -> Reason {
    if matches!(fact, ActionFact::Needed(_)) { Reason::Placement } else { Reason::Unplaced }
}
