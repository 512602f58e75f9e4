//! Probes. A large cluster can lack a great many, so they are looked at only on nodes where they change the plan.

use super::graph::LinkEffect::{Enables, Precedes};
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::Implied;
use super::graph::ActionKind;
use super::planner::Planner;
use super::remote::Connection;
use crate::cluster::{Cluster, Kind};
use crate::constraints::Discovery;
use crate::state::{FenceReason, NodeSet};

impl Planner<'_> {
    pub(super) fn probe(&mut self) {
        let cluster = self.cluster;
        for &node in cluster.nodes_by_name().iter().filter(|_| probes_are_enabled(cluster)) {
            let is_cut_off = cluster.nodes[node].is_remote() && self.connection(node) == Some(Connection::Failed);
            let state = &self.state.nodes[node];
            if !state.online && is_cut_off {
                self.state.fence(cluster, node, FenceReason::ConnectionLost);
                continue;
            }
            let mut is_hindered = is_cut_off || self.node_obstacle(node).is_some();
            if !is_hindered && !cluster.unfencing {
                continue;
            }
            for primitive in self.unprobed_on(node) {
                self.unfence_for(primitive, node);
                // One probe that cannot run is enough to hold a primitive back.
                if is_hindered
                    && self.graph.latest(primitive, ActionKind::Probe, None).is_none_or(|id| self.graph[id].can_run())
                {
                    let probe = self.action(primitive, ActionKind::Probe, Some(node), None);
                    self.hold_starts(primitive, probe);
                    // And one on a node that is cut off is enough to have it fenced.
                    is_hindered = !is_cut_off;
                }
            }
        }
    }

    /// The primitives that are to be probed on a node.
    pub(super) fn unprobed_on(&self, node: NodeId) -> Vec<ResourceId> {
        let (state, mut primitives) = (&self.state.nodes[node], Vec::new());
        if probes_are_enabled(self.cluster) && state.is_sound() && !state.skips_probes && self.stays_up(node) {
            for &id in self.partly_unprobed.get_or_init(|| self.partly_unprobed()) {
                self.collect_unprobed(id, node, &mut primitives);
            }
        }
        primitives
    }

    /// In the order of their turns, the top-level resources of which something is unknown on a node that is up.
    fn partly_unprobed(&self) -> Vec<ResourceId> {
        let (cluster, state) = (self.cluster, &self.schedule.assignment.state);
        let up: NodeSet = cluster.node_ids().filter(|&node| state.nodes[node].online).collect();
        let is_known = |id: ResourceId| state.resources[id].probed_on.includes(&up);
        let is_all_known = |id: ResourceId| {
            let resource = &cluster.resources[id];
            if resource.is_anonymous_clone() && resource.children.iter().all(|&id| cluster.resources[id].is_primitive())
            {
                is_known(id)
            } else {
                cluster.primitives_in(id).all(is_known)
            }
        };
        self.schedule.assignment.turns.iter().copied().filter(|&id| !is_all_known(id)).collect()
    }

    /// What is active nowhere cannot start while it may be running where it cannot be probed.
    fn hold_starts(&mut self, primitive: ResourceId, probe: ActionId) {
        if self.graph[probe].can_run() {
            return;
        }
        for resource in self.held_by_probe_of(primitive) {
            self.postpone(probe, (resource, ActionKind::Start), &[Enables, Precedes], Implied::Probe);
        }
    }

    fn held_by_probe_of(&self, primitive: ResourceId) -> Vec<ResourceId> {
        let is_idle = |&id: &ResourceId| !self.state.resources[id].is_active();
        let outermost = self.cluster.outermost(primitive);
        let whole = if self.cluster.resources[outermost].as_clone().is_some() { outermost } else { primitive };
        if !self.cluster.cib.has(Behaviour::BlockedProbeHoldsIdleInstances) {
            let held = if self.is_unfencing_device(primitive) { primitive } else { whole };
            if is_idle(&primitive) { vec![held] } else { Vec::new() }
        } else if is_idle(&whole) {
            vec![whole]
        } else {
            self.cluster.resources[whole].children.iter().copied().filter(is_idle).collect()
        }
    }

    /// A guest node is not probed in a transition that starts, stops or moves it.
    fn stays_up(&self, node: NodeId) -> bool {
        self.cluster.nodes[node].launcher().is_none_or(|id| {
            let launcher = &self.state.resources[id];
            let moves = self.targets[id].is_some_and(|host| !launcher.active_on.contains(&host));
            let stops = launcher.has_failed() || launcher.next_role == Role::Stopped;
            launcher.role.is_active() && !moves && !stops && !self.state.nodes[node].needs_reset
        })
    }

    fn collect_unprobed(&self, id: ResourceId, node: NodeId, found: &mut Vec<ResourceId>) {
        let resource = &self.cluster.resources[id];
        let mut collect = |part: ResourceId| self.collect_unprobed(part, node, found);
        match &resource.kind {
            Kind::Primitive if self.needs_probe(id, node) => found.push(id),
            Kind::Primitive => {}
            Kind::Clone(_) if self.is_excluded(id, node) => {}
            Kind::Clone(_) if !resource.settings.unique => {
                self.instance_to_probe(id, node).into_iter().for_each(collect);
            }
            Kind::Group(_) | Kind::Clone(_) => resource.children.iter().copied().for_each(collect),
            Kind::Bundle(bundle) => {
                for replica in &bundle.replicas {
                    let inside = replica.guest.filter(|guest| guest.node == node).map(|guest| guest.instance);
                    let parts =
                        [replica.address, inside, Some(replica.container), replica.guest.map(|it| it.connection)];
                    parts.into_iter().flatten().for_each(&mut collect);
                }
            }
        }
    }

    /// One instance of an anonymous clone answers for all.
    fn instance_to_probe(&self, clone: ResourceId, node: NodeId) -> Option<ResourceId> {
        let instances = &self.cluster.resources[clone].children;
        let is_known = |id: &&ResourceId| {
            self.cluster.members(id).iter().any(|&member| self.state.resources[member].probed_on.contains(node))
        };
        let placed_here = || instances.iter().find(|&&id| self.target_of(id) == Some(node));
        instances.iter().find(is_known).or_else(placed_here).or(instances.first()).copied()
    }

    fn needs_probe(&self, id: ResourceId, node: NodeId) -> bool {
        if self.state.resources[id].probed_on.contains(node) {
            return false;
        }
        let (resource, host) = (&self.cluster.resources[id], &self.cluster.nodes[node]);
        let belongs_on_cluster_nodes = resource.is_fence_device()
            || resource.is_connection()
            || (host.is_guest() && self.is_or_launches_connection(id));
        let is_contained = resource.launcher.is_some() && !resource.is_connection();
        (host.is_cluster() || !belongs_on_cluster_nodes)
            && !is_contained
            && !resource.is_orphan()
            && !self.is_excluded(id, node)
            && self.schedule.assignment.discoveries.mode(self.cluster, id, node) != Discovery::Never
    }

    fn is_excluded(&self, id: ResourceId, node: NodeId) -> bool {
        let discoveries = &self.schedule.assignment.discoveries;
        (discoveries.is_exclusive(id) || discoveries.is_exclusive(self.cluster.outermost(id)))
            && discoveries.mode(self.cluster, id, node) != Discovery::Exclusive
    }
}

fn probes_are_enabled(cluster: &Cluster) -> bool {
    cluster.options.flag("enable-startup-probes", true)
}
