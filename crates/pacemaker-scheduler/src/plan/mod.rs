//! What the cluster will do to get from its state to the assignment.
//!
//! Every resource gets the actions that it needs, and also those that something else may turn out to need of it.
//! Links between actions then spread two facts: that an action is needed, and that it cannot run. Each action keeps
//! the cause of both, so that a line of the plan can be traced back to its root.

mod chain;
mod changes;
mod collective;
pub mod digests;
mod effects;
mod events;
mod fencing;
pub mod graph;
mod implied;
mod interleave;
mod links;
pub mod orderings;
mod outcome;
mod planner;
mod primitive;
mod probe_stalls;
mod probes;
mod reason;
mod remote;
mod sequence;
mod settle;
mod stalls;
mod summary;
mod unfencing;
mod waves;

pub use events::Event;
pub use reason::{FencingFault, Implied, Reason, Stall};

use base::diagnostic::Diagnostic;
use base::outcome::Verb;
use pacemaker_cib::ids::{ActionId, IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use self::graph::{ActionFact, ActionGraph, Method};
use self::outcome::PrimitiveOutcome;
use self::planner::Planner;
use crate::schedule::Schedule;

#[derive(Clone, Debug)]
pub struct Plan {
    /// By wave, and within a wave as configured.
    pub entries: Vec<Entry>,
    pub fencings: Vec<Fencing>,
    pub shutdowns: Vec<Shutdown>,
    /// Whose fail counts are cleared, and where.
    pub cleared: Vec<(ResourceId, NodeId)>,
    /// Where a live cluster may act otherwise.
    pub diagnostics: Vec<Diagnostic>,
    pub graph: ActionGraph,
    outcomes: IndexVec<ResourceId, PrimitiveOutcome>,
}

/// What happens to one primitive: a line of Pacemaker's Transition Summary.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub resource: ResourceId,
    pub verb: Verb,
    pub from: Option<NodeId>,
    pub to: Option<NodeId>,
    pub role: Role,
    pub next_role: Role,
    pub blocked: bool,
    pub interrupts: bool,
    /// How many entries must finish, one after the other, before this one can. What is blocked comes last.
    pub wave: usize,
    /// Where the chain of causes begins.
    pub cause: Option<ActionFact>,
    /// The action with which the entry is done.
    last_action: Option<ActionId>,
}

#[derive(Clone, Debug)]
pub struct Fencing {
    pub node: NodeId,
    pub method: Method,
    pub reason: Reason,
    /// A guest node is fenced by stopping its launcher, and that can be blocked.
    pub blocked: bool,
    /// It fails, or waits for something that never happens.
    pub stall: Option<Stall>,
    pub wave: usize,
    pub action: ActionId,
}

#[derive(Clone, Copy, Debug)]
pub struct Shutdown {
    pub node: NodeId,
    pub blocked: bool,
    pub wave: usize,
    pub action: ActionId,
}

/// Tells why the fencing or unfencing of a node fails, if it does. The scheduler itself takes any device to be good for any node.
pub type Fencer<'a> = &'a dyn Fn(NodeId, Method) -> Option<FencingFault>;

impl Plan {
    /// Fails only past a limit.
    pub fn new(schedule: &Schedule, fencer: Fencer) -> Result<Plan, Diagnostic> {
        Plan::work_out(Planner::new(schedule), fencer)
    }

    fn work_out(mut planner: Planner, fencer: Fencer) -> Result<Plan, Diagnostic> {
        let schedule = planner.schedule;
        let orderings = orderings::resolve(schedule, &mut Vec::new())?;
        planner.meet_demands();
        planner.act_on_changes();
        planner.probe();
        schedule.assignment.turns.iter().for_each(|&resource| planner.add_actions(resource));
        planner.order_around_connections();
        planner.take_nodes_down();

        planner.link_orderings(&orderings);
        planner.link_implied();
        planner.link_postponed();
        planner.settle()?;
        planner.complete_order();
        planner.stall_failed_fencings(fencer);
        planner.find_stalls();
        planner.find_probe_stalls(&orderings);
        Ok(planner.into_plan())
    }

    /// None if the primitive is left alone. Several if it is stopped on several nodes.
    pub fn entries_of(&self, primitive: ResourceId) -> impl Iterator<Item = &Entry> {
        self.outcomes[primitive].entries.iter().map(|&index| &self.entries[index])
    }

    /// Where a primitive runs once all that can be done is done. A node that is down does not count.
    pub fn outcome(&self, primitive: ResourceId) -> &[(NodeId, Role)] {
        &self.outcomes[primitive].runs_on
    }

    /// Whether some of what is scheduled is never carried out.
    pub fn stalls(&self) -> bool {
        self.entries.iter().any(Entry::stalls)
    }

    /// The nodes whose own fencing is due and fails.
    pub fn failed_fencings(&self) -> impl Iterator<Item = (NodeId, FencingFault)> {
        self.fencings.iter().filter_map(|fencing| match fencing.stall {
            Some(Stall::Fencing(node, fault)) if node == fencing.node && !fencing.is_unfencing() => Some((node, fault)),
            _ => None,
        })
    }

    /// Whether a start or a migration of the primitive takes place.
    pub fn was_started(&self, primitive: ResourceId) -> bool {
        self.outcomes[primitive].was_started
    }
}

impl Entry {
    /// Whether it is never finished, be it blocked or scheduled in a transition that stalls.
    pub fn is_stuck(&self) -> bool {
        self.blocked || self.stalls()
    }

    pub fn stalls(&self) -> bool {
        !self.blocked && matches!(self.cause, Some(ActionFact::Stalled(_)))
    }

    /// Whether it is blocked by a fencing that fails.
    pub fn awaits_fencing(&self) -> bool {
        self.blocked && matches!(self.cause, Some(ActionFact::Stalled(_)))
    }
}

impl Fencing {
    pub fn is_unfencing(&self) -> bool {
        self.method == Method::On
    }

    pub fn takes_node_down(&self) -> bool {
        !self.blocked && self.stall.is_none() && !self.is_unfencing()
    }
}
