//! Shutdown locks: a resource waits for the node that was shut down under it.

use pacemaker_cib::cib::ResourceHistory;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::time::Instant;
use pacemaker_cib::values::parse_integer;

use super::{AffectedCells, Demand, Lock, State};
use crate::board::{Cause, ScoreChange};
use crate::cluster::Cluster;

impl State {
    pub(super) fn read_lock(
        &mut self,
        cluster: &Cluster,
        resource: ResourceId,
        node: NodeId,
        history: &ResourceHistory,
    ) {
        let Some(since) = history.locked_since.filter(|_| cluster.options.shutdown_lock) else { return };
        if cluster.options.shutdown_lock_limit_s.is_some_and(|limit| cluster.clock.now > since.plus(limit)) {
            self.demands.push(Demand::ClearHistory(resource, node));
        } else {
            self.resources[resource].lock = Some(Lock { node, since });
        }
    }

    /// Clones, bundles, fence devices and connections are never locked.
    pub fn apply_locks(&mut self, cluster: &Cluster) {
        let lockable = cluster.top_level.iter().filter(|&&id| !cluster.resources[id].is_collective());
        for &id in lockable.filter(|_| cluster.options.shutdown_lock).flat_map(|id| cluster.members(id)) {
            if !cluster.resources[id].is_fence_device() && !cluster.resources[id].is_connection() {
                self.apply_lock(cluster, id);
            }
        }
    }

    fn apply_lock(&mut self, cluster: &Cluster, resource: ResourceId) {
        let state = &self.resources[resource];
        let lock = match state.lock {
            // Someone has started it elsewhere in the meantime.
            Some(lock) if state.is_active() => {
                self.demands.push(Demand::ClearHistory(resource, lock.node));
                None
            }
            Some(lock) => Some(lock),
            None => {
                let leaving = state.only_node().filter(|&id| self.nodes[id].shutting_down && !self.nodes[id].unclean);
                leaving.map(|node| Lock { node, since: shutdown_time(cluster, node) })
            }
        };
        self.resources[resource].lock = lock;
        let Some(lock) = lock else { return };
        if let Some(limit) = cluster.options.shutdown_lock_limit_s {
            self.next_expiry.note(lock.since.plus(limit + 1));
        }
        for other in cluster.node_ids().filter(|&node| node != lock.node) {
            self.affect(resource, AffectedCells::Node(other), ScoreChange::BAN, Cause::ShutdownLock(lock.node));
        }
    }
}

fn shutdown_time(cluster: &Cluster, node: NodeId) -> Instant {
    let requested = cluster.nodes[node].attributes.get("shutdown").and_then(parse_integer);
    requested.filter(|&at| at != 0).map_or(cluster.clock.now, Instant)
}
