//! Unfencing: giving a node its access to shared storage back, before anything that needs it runs there.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::digest::DIGEST_AS_CONFIGURED;
use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};

use super::digests::{self, ALL_DIGESTS, PUBLIC_DIGESTS};
use super::graph::{ActionKind, LinkEffect, Method};
use super::planner::Planner;
use super::{Implied, Reason};
use crate::cluster::Requires;

const UNFENCING: ActionKind = ActionKind::Fence(Method::On);

impl Planner<'_> {
    /// The node's unfencing, which is needed if a device has changed since the last one.
    pub(super) fn unfencing(&mut self, node: NodeId) -> ActionId {
        if let Some(&unfencing) = self.node_actions.get(&(node, UNFENCING)) {
            return unfencing;
        }
        let unfencing = self.node_action(node, UNFENCING);
        let changed = self.unfencing_devices.iter().find(|&&device| self.has_device_changed(device, node));
        if let Some(&device) = changed.filter(|_| self.can_fence(node)) {
            self.graph.require(unfencing, Reason::UnfencingOutdated(device));
        }
        unfencing
    }

    /// The unfencing that must come before `primitive` is probed or started on `node`, if it needs any.
    pub(super) fn unfence_for(&mut self, primitive: ResourceId, node: NodeId) -> Option<ActionId> {
        let needs_it = self.cluster.resources[primitive].settings.requires == Requires::Unfencing;
        let unfencing = (needs_it || self.is_unfencing_device(primitive)).then(|| self.unfencing(node))?;
        if self.cluster.unfencing
            && self.cluster.nodes[node].attributes.get("#node-unfenced").is_none_or(|at| at == "0")
        {
            self.unfence(node, Reason::NotUnfenced);
        }
        Some(unfencing)
    }

    pub(super) fn unfence_for_changed_device(&mut self, resource: ResourceId, node: NodeId) {
        if self.is_unfencing_device(resource) {
            self.unfence(node, Reason::DeviceChanged(resource));
        }
    }

    /// In a cluster that unfences, every fence device takes part.
    pub(super) fn is_unfencing_device(&self, resource: ResourceId) -> bool {
        self.cluster.unfencing && self.cluster.resources[resource].is_fence_device()
    }

    /// Unfencing a node restarts whatever runs there and needs it.
    pub(super) fn restart_around_unfencing(&mut self, primitive: ResourceId) {
        let reason = Implied::Unfencing.into();
        for (node, _) in self.schedule.assignment.board[primitive].scores() {
            let unfencing = self.unfencing(node);
            if let Some(stop) = self.graph.latest(primitive, ActionKind::Stop, Some(node)) {
                self.graph.link(stop, unfencing, &[LinkEffect::Precedes], reason);
            }
            if let Some(start) = self.graph.find(primitive, ActionKind::Start, Some(node)) {
                self.graph.link(unfencing, start, &[LinkEffect::Triggers], reason);
            }
        }
    }

    fn unfence(&mut self, node: NodeId, reason: Reason) {
        let state = &self.state.nodes[node];
        if state.is_sound() && !state.shutting_down && self.can_fence(node) {
            let unfencing = self.unfencing(node);
            self.graph[unfencing].need.take_if(|why| matches!(why.reason, Reason::UnfencingOutdated(_)));
            self.graph.require(unfencing, reason);
        }
    }

    /// A new user or password is no change.
    fn has_device_changed(&self, device: ResourceId, node: NodeId) -> bool {
        if self.cluster.nodes[node].is_cluster() && !self.cluster.cib.has(Behaviour::ClusterNodesTrackUnfencing) {
            return false;
        }
        let attributes = &self.cluster.nodes[node].attributes;
        let Some(all) = attributes.get(ALL_DIGESTS).filter(|&list| list != DIGEST_AS_CONFIGURED) else { return false };
        let digests = digests::unfencing(self.schedule, device, node);
        let lists = |list: &str, digest: &str| list.contains(&digests::unfencing_entry(self.cluster, device, digest));
        !lists(all, &digests.all) && !attributes.get(PUBLIC_DIGESTS).is_some_and(|list| lists(list, &digests.public))
    }
}
