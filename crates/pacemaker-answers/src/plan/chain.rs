//! Chains of causes, from a line of the plan back to its root.

use base::span::Span;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::plan::graph::ActionFact;
use pacemaker_scheduler::plan::{Entry, Fencing, Reason, Stall};
use pacemaker_simulate::analysis::Analysis;

use super::PlanWording;
use crate::phrase::Phrase;

/// How many links a line of the plan follows to find its root. With no limit, a long chain would take quadratic time.
const LONGEST_TRACE: usize = 200;

/// One link in a chain of causes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChainLink {
    /// What the link speaks of.
    pub resource: Option<ResourceId>,
    pub node: Option<NodeId>,
    pub reason: Reason,
    /// It tells of something that cannot happen, and not of something that must.
    pub is_wait: bool,
    /// One clause, with no capital and no full stop.
    pub text: Phrase,
    /// The same in a few words. Empty if there is no more to say than that the scores have it so.
    pub brief: String,
    /// The name that `brief` ends in, if it tells of waiting for a resource or a node.
    pub awaited: Option<String>,
    pub span: Span,
}

impl<'a> PlanWording<'a> {
    /// Nothing if no plan could be made.
    pub fn of(analysis: &'a Analysis) -> Option<PlanWording<'a>> {
        Some(PlanWording { plan: analysis.plan().ok()?, schedule: &analysis.schedule })
    }

    /// Why the entry is stuck if it is, or else why it is needed. The last link is the root cause.
    pub fn why(&self, entry: &Entry) -> Vec<ChainLink> {
        entry.cause.into_iter().flat_map(|cause| self.plan.facts(cause)).map(|fact| self.link(fact)).collect()
    }

    /// The root cause of the blockage that a stall waits on.
    pub fn why_stalled(&self, stall: Stall) -> Option<ChainLink> {
        let Stall::Wait(_, blocked) = stall else { return None };
        self.plan.facts(ActionFact::Blocked(blocked)).last().map(|root| self.link(root))
    }

    pub(super) fn why_fenced(&self, fencing: &Fencing) -> ChainLink {
        self.link((ActionFact::Needed(fencing.action), fencing.reason.into()))
    }

    /// The first link and the root, which are all that a line of the plan has room for.
    pub(super) fn ends(&self, start: ActionFact) -> (Option<ChainLink>, Option<ChainLink>) {
        let mut facts = self.plan.facts(start);
        (facts.next().map(|it| self.link(it)), facts.take(LONGEST_TRACE).last().map(|it| self.link(it)))
    }
}
