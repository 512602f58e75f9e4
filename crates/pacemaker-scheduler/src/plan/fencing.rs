//! Fencing nodes and shutting them down.

use base::diagnostic::Diagnostic;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::Viewpoint;
use pacemaker_cib::ids::{ActionId, IndexVec, NodeId, ResourceId, index_vec};
use rustc_hash::FxHashMap;

use super::graph::{ActionKind, LinkEffect, Method};
use super::planner::Planner;
use super::{Implied, Reason};
use crate::cluster::{Management, Requires};
use crate::state::{Demand, FenceReason};

impl Planner<'_> {
    /// A cluster that manages nothing fences nothing.
    pub(super) fn take_nodes_down(&mut self) {
        let cluster = self.cluster;
        let manages_any = self.state.resources.iter().any(|resource| resource.is_managed());
        let reasons: FxHashMap<NodeId, FenceReason> = self.state.demands.iter().rev().filter_map(to_fence).collect();
        let mut on_node: IndexVec<NodeId, Vec<ActionId>> = index_vec![Vec::new(); cluster.nodes.len()];
        for (id, node) in self.graph.ids().filter_map(|id| Some((id, self.graph[id].node?))) {
            on_node[node].push(id);
        }

        let mut fencings = Vec::new();
        for &node in cluster.nodes_by_name() {
            let state = &self.state.nodes[node];
            let can_fence = || manages_any && self.can_fence(node);
            let fencing = match cluster.nodes[node].launcher() {
                Some(launcher) if state.needs_reset && can_fence() => self.fence_guest(node, launcher, &reasons),
                None if state.unclean && can_fence() => self.fence(node, &reasons),
                None if state.online && state.shutting_down && cluster.nodes[node].is_cluster() => {
                    self.shut_down(node, &on_node[node]);
                    continue;
                }
                _ => continue,
            };
            on_node[node].iter().for_each(|&action| self.let_fencing_stand_in(fencing, action, node));
            fencings.push((node, fencing));
        }
        self.start_after(&fencings);
        self.spare_remote_nodes(&on_node);
    }

    pub(super) fn can_fence(&self, node: NodeId) -> bool {
        self.state.can_fence(self.cluster, node) && !self.is_left_to_quorum(node)
    }

    /// A partition without quorum leaves a remote node alone if the other partition may have connected to it.
    fn is_left_to_quorum(&self, node: NodeId) -> bool {
        let (cluster, cib) = (self.cluster, &self.cluster.cib);
        if !cluster.nodes[node].is_remote() || cluster.may_fence_outsiders() {
            return false;
        }
        let by_default = !cib.has(Behaviour::RemoteFencingNeedsQuorumByDefault);
        let needs_quorum = cib.has(Behaviour::RemoteFencingCanNeedQuorum)
            && !cluster.options.flag("fence-remote-without-quorum", by_default);
        let Some(connection) = cluster.nodes[node].connection().filter(|_| needs_quorum) else { return false };
        self.schedule.assignment.board[connection].scores().any(|(host, _)| !self.state.nodes[host].online)
    }

    /// Nothing is done on a node that waits to be fenced, though crm_simulate lists it all the same.
    fn spare_remote_nodes(&mut self, on_node: &IndexVec<NodeId, Vec<ActionId>>) {
        let cluster = self.cluster;
        let is_spared = |&node: &NodeId| {
            self.state.nodes[node].unclean && self.state.can_fence(cluster, node) && self.is_left_to_quorum(node)
        };
        let spared: Vec<NodeId> = cluster.node_ids().filter(is_spared).collect();
        if cluster.cib.viewpoint == Viewpoint::Cluster {
            for &node in &spared {
                on_node[node].iter().for_each(|&action| self.graph.block(action, Reason::CannotFence(node)));
            }
        }
        if let Some(node) = spared.first().map(|&node| &cluster.nodes[node]) {
            let message = format!(
                "{} must be fenced, but not without quorum, as a node that is offline may have connected to it",
                node.name
            );
            let remedy = "Restore quorum, or set fence-remote-without-quorum=true.";
            self.diagnostics.push(Diagnostic::warning("remote-not-fenced", node.span, message).with_remedy(remedy));
        }
    }

    fn fence(&mut self, node: NodeId, reasons: &FxHashMap<NodeId, FenceReason>) -> ActionId {
        let is_off = matches!(self.cluster.options.get("fencing-action"), Some("off" | "poweroff"));
        let fencing = self.node_action(node, ActionKind::Fence(if is_off { Method::Off } else { Method::Reboot }));
        if self.can_fence(node) {
            self.graph.require(fencing, Reason::Fence(reasons.get(&node).copied().unwrap_or(FenceReason::NeverSeen)));
        }
        fencing
    }

    /// A guest is down once its launcher has stopped, or its host has been fenced.
    fn fence_guest(
        &mut self,
        node: NodeId,
        launcher: ResourceId,
        reasons: &FxHashMap<NodeId, FenceReason>,
    ) -> ActionId {
        let comes_back = self.graph.latest(launcher, ActionKind::Start, None).is_some();
        let fencing = self.node_action(node, ActionKind::Fence(if comes_back { Method::Reboot } else { Method::Off }));
        let lost_host = self.current_node(launcher).filter(|&host| self.state.nodes[host].unclean);
        let reason = lost_host.map_or_else(|| self.failure_of(launcher), Reason::NodeLost);
        self.graph.require(fencing, reason);
        if let Some(stop) = self.graph.latest(launcher, ActionKind::Stop, None) {
            let fenced_host = self.graph[stop].node.filter(|_| self.graph[stop].is_notional);
            let first = fenced_host.map_or(stop, |host| self.fence(host, reasons));
            self.graph.link(first, fencing, &[LinkEffect::Triggers, LinkEffect::Enables], Implied::Launcher.into());
        }
        fencing
    }

    /// Fencing takes the place of the stops and demotions on its node.
    fn let_fencing_stand_in(&mut self, fencing: ActionId, id: ActionId, node: NodeId) {
        let Some(resource) = self.graph[id].resource.filter(|&it| self.state.resources[it].is_managed()) else {
            return;
        };
        let is_replaced = match self.graph[id].step {
            ActionKind::Stop => true,
            ActionKind::Demote => !self.state.nodes[node].is_sound() || self.state.resources[resource].has_failed(),
            _ => false,
        };
        if !is_replaced {
            return;
        }
        (self.graph[id].is_notional, self.graph[id].obstacle) = (true, None);
        if self.cluster.resources[resource].settings.needs_fencing() || self.cluster.nodes[node].is_guest() {
            let of_whole = self.graph.latest(self.cluster.outermost(resource), ActionKind::Stop, None);
            // A bundle stops its containers, which is how a replica is fenced, only after what is inside them.
            let own = self.cluster.bundle_of(resource).is_none().then_some(id);
            for then in own.into_iter().chain(of_whole) {
                self.graph.link(fencing, then, &[], Implied::Fencing.into());
            }
        }
    }

    /// A resource that needs only quorum waits for the fencing of a node on which it may be running unseen.
    fn start_after(&mut self, fencings: &[(NodeId, ActionId)]) {
        if fencings.is_empty() {
            return;
        }
        let (cluster, reason) = (self.cluster, Implied::Fencing.into());
        let fenced = self.graph.add_moment(ActionKind::Fenced, None);
        for &(_, fencing) in fencings {
            self.graph.link(fencing, fenced, &[], reason);
        }
        for id in self.graph.ids() {
            let is_subject =
                |&it: &ResourceId| cluster.resources[it].is_primitive() && self.state.resources[it].is_managed();
            let Some(resource) = self.graph[id].resource.filter(is_subject) else { continue };
            match (self.graph[id].step, cluster.resources[resource].settings.requires) {
                (ActionKind::Start | ActionKind::Promote, Requires::Fencing | Requires::Unfencing) => {
                    self.graph.link(fenced, id, &[LinkEffect::Precedes], reason);
                }
                (ActionKind::Start, Requires::Quorum) => {
                    for &(node, fencing) in fencings {
                        if self.may_run_unseen(resource, node) {
                            self.graph.link(fencing, id, &[LinkEffect::Enables, LinkEffect::Precedes], reason);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn may_run_unseen(&self, primitive: ResourceId, node: NodeId) -> bool {
        let resources = &self.cluster.resources;
        let clone = resources[primitive].parent.filter(|&parent| resources[parent].is_anonymous_clone());
        let is_known = [primitive].iter().chain(&clone).any(|&id| self.state.resources[id].probed_on.contains(node));
        self.schedule.assignment.board[primitive].get(node).is_some() && !is_known
    }

    /// A node leaves behind what is unmanaged by choice, and waits for ever for what is blocked.
    fn shut_down(&mut self, node: NodeId, actions: &[ActionId]) {
        let shutdown = self.node_action(node, ActionKind::Shutdown);
        self.graph.require(shutdown, Reason::Shutdown(node));
        for &id in actions {
            let Some(resource) = self.graph[id].resource.map(|it| &self.state.resources[it]) else { continue };
            let is_left = resource.management == Management::Maintenance
                || self.state.nodes[node].maintenance
                || (!resource.is_managed() && resource.blocked.is_none());
            if self.graph[id].step == ActionKind::Stop && !is_left {
                self.graph.require(id, Reason::Shutdown(node));
                self.postpone(id, shutdown, &[LinkEffect::Enables, LinkEffect::Precedes], Implied::Shutdown);
            }
        }
    }
}

fn to_fence(demand: &Demand) -> Option<(NodeId, FenceReason)> {
    if let Demand::Fence(node, reason) = *demand { Some((node, reason)) } else { None }
}
