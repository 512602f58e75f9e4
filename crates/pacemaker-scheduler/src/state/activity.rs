//! Noting where a resource is active, and what follows if that is more than one place.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::{AffectedCells, Blocked, State};
use crate::board::{Cause, ScoreChange};
use crate::cluster::{Cluster, Management, MultipleActive};

impl State {
    /// Makes a primitive, and with it its ancestors, active on `node`.
    pub(super) fn activate(&mut self, cluster: &Cluster, primitive: ResourceId, node: NodeId) {
        for resource in cluster.lineage(primitive) {
            let state = &mut self.resources[resource];
            if state.active_on.contains(&node) {
                return;
            }
            state.active_on.push(node);
            if resource == primitive {
                self.nodes[node].running.push(primitive);
                if self.nodes[node].maintenance {
                    state.management = Management::Maintenance;
                }
            }
            if !state.is_managed() {
                return self.pin(cluster, resource, node);
            }
            if resource == primitive && self.is_multiply_active(cluster, primitive) {
                self.restrain(cluster, primitive);
            }
        }
    }

    /// What is not managed stays where it is.
    fn pin(&mut self, cluster: &Cluster, resource: ResourceId, node: NodeId) {
        self.affect(resource, AffectedCells::Node(node), ScoreChange::Add(Score::INFINITY), Cause::Unmanaged(resource));
        if !self.nodes[node].online && !cluster.cib.has(Behaviour::UnmanagedParentIsActiveOffline) {
            return;
        }
        for ancestor in cluster.lineage(resource).skip(1) {
            self.resources[ancestor].active_on.push(node);
        }
    }

    /// A resource that needs no fencing is taken to be gone from nodes that are down.
    pub fn is_multiply_active(&self, cluster: &Cluster, primitive: ResourceId) -> bool {
        let needs_fencing = cluster.resources[primitive].settings.needs_fencing();
        self.resources[primitive].active_on.iter().filter(|&&node| needs_fencing || self.nodes[node].is_sound()).count()
            > 1
    }

    fn restrain(&mut self, cluster: &Cluster, primitive: ResourceId) {
        let resource = &cluster.resources[primitive];
        match resource.settings.multiple_active {
            MultipleActive::StopStart | MultipleActive::StopUnexpected => {}
            MultipleActive::StopOnly => self.ban_own_row(primitive, Cause::MultipleActive),
            MultipleActive::Block => {
                let parent = resource.parent.map(|parent| &cluster.resources[parent]);
                let blocked_whole = parent.filter(|parent| {
                    parent.as_clone().is_none() && parent.settings.multiple_active == MultipleActive::Block
                });
                for &id in blocked_whole.map_or(&[primitive][..], |parent| &parent.children) {
                    self.resources[id].block(Blocked::MultipleActive);
                }
            }
        }
    }
}
