//! The plan in the making, and what keeps an action from running whatever the others do.

use std::cell::OnceCell;

use base::diagnostic::Diagnostic;
use base::limits;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ActionId, FailureId, IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use rustc_hash::FxHashMap;

use super::Reason;
use super::collective::Standing;
use super::graph::{ActionGraph, ActionKind, Version, Why};
use super::links::Postponed;
use super::settle::Progress;
use crate::cluster::{Cluster, QuorumPolicy, Requires};
use crate::schedule::Schedule;
use crate::state::{Demand, FenceReason, Standby, State};

pub(super) struct Planner<'a> {
    pub schedule: &'a Schedule,
    pub cluster: &'a Cluster,
    /// Begins as the assignment left it. Planning can find more nodes to fence, and hold more resources back.
    pub state: State,
    /// Where each primitive is to run.
    pub targets: IndexVec<ResourceId, Option<NodeId>>,
    pub graph: ActionGraph,
    /// The actions that belong to a node and to no resource.
    pub node_actions: FxHashMap<(NodeId, ActionKind), ActionId>,
    pub postponed: Vec<Postponed>,
    pub progress: Progress,
    /// By action: how each moment last stood, and when.
    pub standings: IndexVec<ActionId, Option<(Version, Standing)>>,
    pub unfencing_devices: Vec<ResourceId>,
    pub cleared: Vec<(ResourceId, NodeId)>,
    pub diagnostics: Vec<Diagnostic>,
    pub partly_unprobed: OnceCell<Vec<ResourceId>>,
    latest_failures: FxHashMap<ResourceId, FailureId>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(schedule: &'a Schedule) -> Planner<'a> {
        let (cluster, assignment) = (&schedule.cluster, &schedule.assignment);
        Planner {
            schedule,
            cluster,
            state: assignment.state.clone(),
            targets: assignment.placements.iter().map(|placement| placement.and_then(|it| it.node())).collect(),
            graph: ActionGraph::new(cluster),
            node_actions: FxHashMap::default(),
            postponed: Vec::new(),
            progress: Progress::new(limits::PLAN_LINKS, limits::PLAN_WORK),
            standings: IndexVec::new(),
            unfencing_devices: super::digests::unfencing_devices(cluster),
            cleared: Vec::new(),
            diagnostics: Vec::new(),
            partly_unprobed: OnceCell::new(),
            latest_failures: schedule.state.failures.iter_enumerated().map(|(id, it)| (it.resource, id)).collect(),
        }
    }

    /// The actions that the history calls for.
    pub(super) fn meet_demands(&mut self) {
        for demand in &self.schedule.state.demands {
            match *demand {
                Demand::Stop(resource, node) => {
                    self.action(resource, ActionKind::Stop, Some(node), Some(self.failure_of(resource)));
                }
                Demand::Demote(resource, node) => {
                    self.action(resource, ActionKind::Demote, Some(node), Some(self.failure_of(resource)));
                }
                Demand::AlreadyStopped(resource, node) => {
                    if let Some(stop) = self.graph.find(resource, ActionKind::Stop, Some(node)) {
                        self.graph[stop].need = None;
                    }
                }
                Demand::ClearFailures(resource, node) => self.cleared.push((resource, node)),
                _ => {}
            }
        }
    }

    /// Finds or adds an action of a resource, and judges it afresh. Nothing is needed of what is not managed.
    pub(super) fn action(
        &mut self,
        resource: ResourceId,
        step: ActionKind,
        node: Option<NodeId>,
        need: Option<Reason>,
    ) -> ActionId {
        let id = self.graph.find(resource, step, node).unwrap_or_else(|| self.graph.add(step, Some(resource), node));
        let is_managed = self.state.resources[resource].is_managed();
        let action = &mut self.graph[id];
        action.node = action.node.or(node);
        if action.node.is_some() && !action.is_notional && !is_managed {
            action.need = None;
            if !self.cluster.cib.has(Behaviour::UnmanagedActionsCanBeBlocked) {
                return id;
            }
        } else if let Some(reason) = need {
            action.need.get_or_insert(reason.into());
        }
        if !action.is_notional {
            let (node, could_run) = (action.node, action.can_run());
            self.graph[id].obstacle = self.obstacle(resource, step, node, could_run).map(Why::from);
            if let Some(node) =
                node.filter(|&node| step == ActionKind::Stop && is_managed && self.is_out_of_reach(node))
                && !self.state.nodes[node].unclean
            {
                self.state.fence(self.cluster, node, FenceReason::StillActive(resource));
            }
        }
        id
    }

    pub(super) fn node_action(&mut self, node: NodeId, step: ActionKind) -> ActionId {
        *self.node_actions.entry((node, step)).or_insert_with(|| self.graph.add(step, None, Some(node)))
    }

    fn obstacle(
        &self,
        resource: ResourceId,
        step: ActionKind,
        node: Option<NodeId>,
        could_run: bool,
    ) -> Option<Reason> {
        let Some(node) = node else {
            let is_placed = self.targets[resource].is_some();
            return Some(if step.changes_role() && is_placed { Reason::NotPromoted } else { Reason::Unplaced });
        };
        let needs_quorum = matches!(step, ActionKind::Start | ActionKind::Promote)
            && self.cluster.resources[resource].settings.requires > Requires::Nothing;
        if self.is_out_of_reach(node) {
            let goes_down = matches!(step, ActionKind::Stop | ActionKind::Demote);
            Some(if goes_down { Reason::CannotFence(node) } else { Reason::NodeOffline(node) })
        } else if needs_quorum && !self.is_pending(node) {
            self.lacks_quorum(resource, could_run).then_some(Reason::NoQuorum)
        } else {
            self.node_obstacle(node)
        }
    }

    /// What keeps a node that is up from running even a probe or a stop.
    pub(super) fn node_obstacle(&self, node: NodeId) -> Option<Reason> {
        if self.is_pending(node) {
            return Some(Reason::NodePending(node));
        }
        let is_stranded = self.cluster.nodes[node].is_guest() && !self.state.can_fence(self.cluster, node);
        is_stranded.then_some(Reason::CannotFence(node))
    }

    /// A guest node that is merely stopped may be started in this transition.
    fn is_out_of_reach(&self, node: NodeId) -> bool {
        let state = &self.state.nodes[node];
        !state.online && (!self.cluster.nodes[node].is_guest() || state.needs_reset)
    }

    fn is_pending(&self, node: NodeId) -> bool {
        self.state.nodes[node].standby == Some(Standby::Pending)
    }

    fn lacks_quorum(&self, resource: ResourceId, could_run: bool) -> bool {
        let state = &self.state.resources[resource];
        let is_up = |&node: &NodeId| self.state.nodes[node].online || self.state.nodes[node].unclean;
        match self.cluster.options.no_quorum_policy {
            _ if self.cluster.cib.have_quorum => false,
            QuorumPolicy::Ignore | QuorumPolicy::Fence => false,
            QuorumPolicy::Stop => true,
            QuorumPolicy::Demote => state.role < Role::Unpromoted,
            // A freeze lifts no obstacle, so a restart that was asked for before the resource had a node is lost.
            QuorumPolicy::Freeze => {
                let is_active = state.active_on.iter().any(|node| is_up(node) || !state.is_managed());
                !could_run || !is_active || state.next_role > state.role
            }
        }
    }

    /// What has made a resource count as failed: its own failure, one inside it, or the loss of a node.
    pub(super) fn failure_of(&self, resource: ResourceId) -> Reason {
        let launched = &self.cluster.resources[resource].launched;
        let guest = launched.iter().find_map(|&id| self.cluster.connected_node(id));
        let on_guest = guest.iter().flat_map(|&node| &self.state.nodes[node].running);
        let mut own_or_launched = [&resource].into_iter().chain(launched).chain(on_guest);
        let failure = own_or_launched.find_map(|id| self.latest_failures.get(id));
        let state = &self.state.resources[resource];
        match (failure, guest, state.active_on.first()) {
            (Some(&failure), ..) => Reason::Failure(failure),
            (_, Some(guest), _) => Reason::GuestReset(guest),
            (.., Some(&node)) if !self.schedule.state.nodes[node].is_sound() => Reason::NodeLost(node),
            _ => self.cluster.connected_node(resource).map_or(Reason::UnfinishedMigration, Reason::NodeLost),
        }
    }

    /// The node to which all that is placed of a primitive or group goes, if there is just one.
    pub(super) fn target_of(&self, resource: ResourceId) -> Option<NodeId> {
        the_same(self.cluster.members(&resource).iter().filter_map(|&member| self.targets[member]))
    }

    pub(super) fn current_node(&self, resource: ResourceId) -> Option<NodeId> {
        self.state.current_node(self.cluster, resource)
    }
}

/// The node that all of these are, if there are any.
pub(super) fn the_same(mut nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    nodes.next().filter(|&first| nodes.all(|node| node == first))
}
