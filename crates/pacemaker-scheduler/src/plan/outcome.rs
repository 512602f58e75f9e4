//! Where each primitive runs once all that can be done is done.

use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::graph::{ActionKind, Method};
use super::planner::Planner;

#[derive(Clone, Debug, Default)]
pub(super) struct PrimitiveOutcome {
    pub runs_on: Vec<(NodeId, Role)>,
    pub was_started: bool,
    /// Positions among the plan's entries.
    pub entries: Vec<usize>,
}

impl Planner<'_> {
    pub(super) fn outcomes(&self) -> IndexVec<ResourceId, PrimitiveOutcome> {
        let is_primitive = |id: ResourceId| self.cluster.resources[id].is_primitive();
        self.cluster
            .resource_ids()
            .map(|id| if is_primitive(id) { self.outcome(id) } else { PrimitiveOutcome::default() })
            .collect()
    }

    fn outcome(&self, primitive: ResourceId) -> PrimitiveOutcome {
        let state = &self.state.resources[primitive];
        let is_done = |step: ActionKind, node: NodeId| {
            state.is_managed()
                && self.graph.latest(primitive, step, Some(node)).is_some_and(|id| self.graph[id].completes())
        };
        let running = if self.cluster.can_be_promoted(primitive) { Role::Unpromoted } else { Role::Started };
        let stays = |&&node: &&NodeId| !is_done(ActionKind::Stop, node) && self.survives(node);
        let role_kept =
            |&node: &NodeId| (node, if is_done(ActionKind::Demote, node) { running } else { state.role.max(running) });
        let mut runs_on: Vec<(NodeId, Role)> = state.active_on.iter().filter(stays).map(role_kept).collect();

        let is_there = |node: NodeId| runs_on.iter().any(|&(other, _)| other == node);
        let started_on = self.targets[primitive].filter(|&node| is_done(ActionKind::Start, node) && !is_there(node));
        runs_on.extend(started_on.map(|node| (node, running)));
        for (_, role) in runs_on.iter_mut().filter(|(node, _)| is_done(ActionKind::Promote, *node)) {
            *role = Role::Promoted;
        }
        PrimitiveOutcome { runs_on, was_started: started_on.is_some(), entries: Vec::new() }
    }

    /// Whether what runs on the node can go on running. A lost connection alone does not stop it.
    fn survives(&self, node: NodeId) -> bool {
        let fencings =
            [Method::Reboot, Method::Off].map(|method| self.node_actions.get(&(node, ActionKind::Fence(method))));
        let is_fenced = fencings.into_iter().flatten().any(|&fencing| self.graph[fencing].completes());
        let state = &self.state.nodes[node];
        !is_fenced
            && (state.online || state.maintenance)
            && (!state.needs_reset || self.schedule.state.nodes[node].online)
    }
}
