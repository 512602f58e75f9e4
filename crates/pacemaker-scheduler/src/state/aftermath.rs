//! What follows from the state in which its history leaves a resource on a node.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::replay::Recovery;
use super::{AffectedCells, Blocked, Demand, FenceReason, ResourceHealth, Standby, State};
use crate::board::{Cause, FailureBan, ScoreChange};
use crate::cluster::{Cluster, OnFail};

impl State {
    /// Returns the bundle's container, if that must be stopped wherever it turns out to run.
    pub(super) fn conclude(
        &mut self,
        cluster: &Cluster,
        resource: ResourceId,
        node: NodeId,
        recovery: Recovery,
    ) -> Option<ResourceId> {
        let role = self.resources[resource].role;
        if role != Role::Unknown {
            self.note_probed(cluster, resource, node);
        }
        if role.is_active() {
            self.fence_if_stranded(cluster, resource, node);
        }
        // Fencing the node recovers everything on it.
        let recovery = if self.nodes[node].unclean { Recovery::default() } else { recovery };
        let container_to_stop = self.recover(cluster, resource, node, recovery);
        self.fence_if_stop_cannot_run(cluster, resource, node);

        // A remote node that was lost must be fenced, even if its connection comes back elsewhere.
        if let Some(remote) = cluster.connected_node(resource).filter(|_| self.resources[resource].has_failed()) {
            self.nodes[remote].seen |= self.nodes[remote].unclean;
        }
        if role.is_active() {
            self.activate(cluster, resource, node);
            self.resources[resource].worsen(match recovery.on_fail {
                OnFail::Ignore => ResourceHealth::Sound,
                OnFail::Demote | OnFail::Block => ResourceHealth::Failed,
                _ => ResourceHealth::Broken,
            });
        } else if self.resources[resource].history_name.take_if(|name| name.contains(':')).is_none() {
            self.note_stopped(resource, node);
        }

        let state = &mut self.resources[resource];
        let has_left = state.role == Role::Stopped && state.migration.is_some_and(|it| it.source == node);
        if has_left && state.is_active() && cluster.cib.has(Behaviour::LaterResultsEndMigration) {
            state.role = Role::Started;
        }
        container_to_stop
    }

    /// What is known of one anonymous instance is known of its clone.
    fn note_probed(&mut self, cluster: &Cluster, primitive: ResourceId, node: NodeId) {
        for resource in cluster.lineage(primitive) {
            self.resources[resource].probed_on.insert(node);
            if cluster.resources[resource].settings.unique {
                return;
            }
        }
    }

    fn note_stopped(&mut self, resource: ResourceId, node: NodeId) {
        // Only a failure, here or in a migration's source, can have asked for a stop.
        if !self.failures.is_empty() || self.resources[resource].pending_on.is_some() {
            self.demands.push(Demand::AlreadyStopped(resource, node));
        }
    }

    /// A resource that is active on a node that is down can be recovered only after fencing.
    fn fence_if_stranded(&mut self, cluster: &Cluster, resource: ResourceId, node: NodeId) {
        if self.nodes[node].online || self.nodes[node].maintenance || !self.resources[resource].is_managed() {
            return;
        }
        if cluster.nodes[node].is_guest() {
            self.resources[resource].worsen(ResourceHealth::Broken);
        } else if !cluster.options.fencing {
            return;
        } else if cluster.nodes[node].connection().is_some_and(|id| !self.resources[id].has_failed()) {
            // Only the connection's host is gone. If it can be made again from elsewhere, the node is spared.
            self.nodes[node].seen = false;
        }
        self.fence(cluster, node, FenceReason::StillActive(resource));
    }

    /// A stop that a failure asks of a node that is down makes it unclean at once: with fencing off too, and before the
    /// node's maintenance unmanages the resource.
    fn fence_if_stop_cannot_run(&mut self, cluster: &Cluster, resource: ResourceId, node: NodeId) {
        let is_away = !cluster.nodes[node].is_guest() && !self.nodes[node].online && !self.nodes[node].unclean;
        let must_stop = self.demands.last() == Some(&Demand::Stop(resource, node));
        if is_away && must_stop && self.resources[resource].is_managed() {
            self.fence(cluster, node, FenceReason::StillActive(resource));
        }
    }

    fn recover(
        &mut self,
        cluster: &Cluster,
        resource: ResourceId,
        node: NodeId,
        recovery: Recovery,
    ) -> Option<ResourceId> {
        let cause = |ban: FailureBan| recovery.failure.map(|failure| Cause::Failure(failure, ban));
        let is_active = self.resources[resource].role.is_active();
        let stop = is_active.then_some(Demand::Stop(resource, node));
        match recovery.on_fail {
            OnFail::Ignore => {}
            OnFail::Demote => {
                self.resources[resource].worsen(ResourceHealth::Failed);
                self.demands.push(Demand::Demote(resource, node));
            }
            OnFail::Restart if !is_active => {}
            OnFail::Restart => {
                self.resources[resource].worsen(ResourceHealth::Broken);
                self.demands.extend(stop);
            }
            OnFail::ResetRemote => {
                self.resources[resource].worsen(ResourceHealth::Broken);
                let remote = cluster.connected_node(resource).filter(|_| cluster.options.fencing);
                if let Some(remote) = remote.filter(|&id| cluster.nodes[id].is_remote() && !self.nodes[id].was_fenced) {
                    self.fence(cluster, remote, FenceReason::ConnectionLost);
                }
                self.demands.extend(stop);
                if cluster.resources[resource].settings.waits_to_reconnect {
                    self.resources[resource].hold(Role::Stopped, cause(FailureBan::OnFailStop)?);
                }
            }
            OnFail::RestartContainer => {
                self.resources[resource].worsen(ResourceHealth::Broken);
                match cluster.resources[resource].launcher {
                    Some(container) if cluster.bundle_of(resource).is_some() => return Some(container),
                    Some(launcher) => self.demands.push(Demand::Stop(launcher, node)),
                    None => self.demands.extend(stop),
                }
            }
            OnFail::Ban => {
                self.affect(resource, AffectedCells::Node(node), ScoreChange::BAN, cause(FailureBan::OnFailBan)?);
            }
            OnFail::Block => self.resources[resource].block(Blocked::Failure),
            OnFail::Stop => self.resources[resource].hold(Role::Stopped, cause(FailureBan::OnFailStop)?),
            // A node that is still joining takes no work either, and cannot even stop any.
            OnFail::Standby if self.nodes[node].standby == Some(Standby::Pending) => {}
            OnFail::Standby => self.nodes[node].standby = Some(Standby::AfterFailure(resource)),
            OnFail::Fence => self.fence(cluster, node, FenceReason::ResourceFailed(resource)),
        }
        None
    }
}
