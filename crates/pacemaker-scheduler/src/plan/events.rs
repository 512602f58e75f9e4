//! The plan as the things that are really done, for carrying it out on a CIB.

use base::diagnostic::Diagnostic;
use base::words;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{NodeId, ResourceId};

use super::Plan;
use super::graph::{ActionKind, Method, PlannedAction};
use super::planner::Planner;
use crate::schedule::Schedule;
use crate::state::Demand;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A monitor here is a probe. Recurring operations are left out.
    Run(ResourceId, NodeId, Task),
    Reload(ResourceId, NodeId),
    ClearFailures(ResourceId, NodeId),
    ClearHistory(ResourceId, NodeId),
    /// This also ends all that runs on the node, with no stop of its own.
    Fence(NodeId),
    Unfence(NodeId),
    Shutdown(NodeId),
}

impl Plan {
    /// Clean-ups, then probes, and then all else in an order in which it can happen.
    pub fn events(&self, schedule: &Schedule) -> Vec<Event> {
        let mut events: Vec<Event> = self.cleared.iter().map(|&(id, node)| Event::ClearFailures(id, node)).collect();
        events.extend(schedule.state.demands.iter().filter_map(|demand| match *demand {
            Demand::ClearHistory(resource, node) => Some(Event::ClearHistory(resource, node)),
            _ => None,
        }));

        let planner = Planner::new(schedule);
        for node in schedule.cluster.node_ids() {
            events.extend(self.probes_on(&planner, node).into_iter().map(|id| Event::Run(id, node, Task::Monitor)));
        }

        let actions = self.sequence().into_iter().map(|id| &self.graph[id]);
        let is_managed =
            |action: &&PlannedAction| action.resource.is_none_or(|id| planner.state.resources[id].is_managed());
        events.extend(actions.filter(is_managed).filter_map(event));
        events
    }

    /// A notice for the first node on which the cluster has yet to look for resources.
    pub fn missing_probes(&self, schedule: &Schedule) -> Option<Diagnostic> {
        let cluster = &schedule.cluster;
        // A cluster with no history at all is plainly one that starts from nothing.
        cluster.cib.status.nodes.iter().find(|status| !status.history.is_empty())?;
        let planner = Planner::new(schedule);
        let mut nodes = cluster.nodes_by_name().iter().map(|&node| (node, self.probes_on(&planner, node)));
        let (node, primitives) = nodes.find(|(_, primitives)| !primitives.is_empty())?;
        let names = words::list(primitives.iter().map(|&id| cluster.resources[id].base_name()));
        let message = format!(
            "the cluster has yet to probe {} for {names}; the plan assumes that no probe finds anything running",
            cluster.nodes[node].name
        );
        Some(Diagnostic::notice("probes-pending", cluster.nodes[node].span, message))
    }

    fn probes_on(&self, planner: &Planner, node: NodeId) -> Vec<ResourceId> {
        let (cluster, before) = (planner.cluster, &planner.schedule.state);
        let is_up =
            before.nodes[node].online || cluster.nodes[node].connection().is_some_and(|id| self.was_started(id));
        let is_fenced = self.fencings.iter().any(|fencing| fencing.node == node && !fencing.is_unfencing());
        if !is_up || is_fenced || planner.node_obstacle(node).is_some() {
            return Vec::new();
        }
        // A replica's connection is probed only once there is a container to connect to.
        let is_ready = |&id: &ResourceId| {
            let container = cluster.resources[id].launcher.filter(|_| cluster.bundle_of(id).is_some());
            container.is_none_or(|container| before.resources[container].is_active() || self.was_started(container))
        };
        planner.unprobed_on(node).into_iter().filter(is_ready).collect()
    }
}

pub(super) fn event(action: &PlannedAction) -> Option<Event> {
    let node = action.node.filter(|_| !action.is_notional)?;
    let task = match action.step {
        ActionKind::Fence(Method::On) => return Some(Event::Unfence(node)),
        ActionKind::Fence(_) => return Some(Event::Fence(node)),
        ActionKind::Shutdown => return Some(Event::Shutdown(node)),
        ActionKind::Reload => return Some(Event::Reload(action.resource?, node)),
        ActionKind::Start => Task::Start,
        ActionKind::Stop => Task::Stop,
        ActionKind::Promote => Task::Promote,
        ActionKind::Demote => Task::Demote,
        ActionKind::MigrateTo => Task::MigrateTo,
        ActionKind::MigrateFrom => Task::MigrateFrom,
        _ => return None,
    };
    Some(Event::Run(action.resource?, node, task))
}
