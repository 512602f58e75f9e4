//! Which nodes must be fenced, and which can be.

use pacemaker_cib::ids::{NodeId, ResourceId};

use super::{Demand, FenceReason, ResourceHealth, State};
use crate::cluster::{Cluster, NodeKind};

impl State {
    /// Marks a node as one whose state cannot be trusted. A guest is fenced by restarting its launcher.
    pub(crate) fn fence(&mut self, cluster: &Cluster, node: NodeId, reason: FenceReason) {
        let was_launched =
            |id: ResourceId| cluster.resources[id].is_orphan() && cluster.resources[id].meta("container").is_some();
        match cluster.nodes[node].kind {
            NodeKind::Guest { launcher, .. } | NodeKind::Replica { launcher, .. } => {
                let launcher = &mut self.resources[launcher];
                if !launcher.has_failed() && launcher.is_managed() {
                    launcher.worsen(ResourceHealth::Broken);
                    self.nodes[node].needs_reset = true;
                }
            }
            // Its launcher is gone from the cluster altogether, so only the connection is left to clean up.
            NodeKind::Remote { connection: Some(connection) } if was_launched(connection) => {
                self.resources[connection].worsen(ResourceHealth::Broken);
            }
            NodeKind::Remote { connection } => {
                self.nodes[node].needs_reset |= connection.is_none_or(|id| self.resources[id].is_managed());
                self.nodes[node].unclean = true;
                self.demands.push(Demand::Fence(node, reason));
            }
            NodeKind::Cluster if self.nodes[node].unclean => {}
            NodeKind::Cluster => {
                self.nodes[node].unclean = true;
                self.demands.push(Demand::Fence(node, reason));
            }
        }
    }

    pub fn can_fence(&self, cluster: &Cluster, node: NodeId) -> bool {
        // Guests can be nested, but a faulty history could make two of them each other's host.
        let (mut lost, mut seen) = (vec![node], Vec::new());
        while let Some(node) = lost.pop() {
            seen.push(node);
            match cluster.nodes[node].launcher() {
                Some(launcher) => {
                    let hosts = self.resources[launcher].active_on.iter();
                    lost.extend(hosts.filter(|&&host| !self.nodes[host].online && !seen.contains(&host)));
                }
                None if self.can_fence_machine(cluster, node) => {}
                None => return false,
            }
        }
        true
    }

    /// Without quorum, only the nodes of our own partition may be fenced.
    fn can_fence_machine(&self, cluster: &Cluster, node: NodeId) -> bool {
        cluster.options.fencing
            && cluster.has_fence_device
            && (cluster.may_fence_outsiders() || self.nodes[node].online)
    }
}
