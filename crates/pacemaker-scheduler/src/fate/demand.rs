//! How much of a clone or bundle its configuration asks for.

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;

use crate::board::{Cause, ScoreStep};
use crate::cluster::{Cluster, Kind};
use crate::schedule::Schedule;

/// Without `clone-max`, a clone is wanted on every node that the configuration does not keep it off.
pub(super) fn instances_wanted(schedule: &Schedule, id: ResourceId, placed: usize) -> usize {
    let cluster = &schedule.cluster;
    let resource = &cluster.resources[id];
    match &resource.kind {
        Kind::Bundle(bundle) => bundle.replicas.len(),
        Kind::Clone(cloning) if resource.meta("clone-max").is_some() => {
            let usable = cluster.nodes.iter().filter(|node| !node.is_replica() || resource.parent.is_some()).count();
            cloning.max.min(usable.saturating_mul(cloning.node_max))
        }
        _ => {
            let is_idle = |&&instance: &&ResourceId| {
                !cluster.resources[instance].is_orphan() && schedule.assignment.node(cluster, instance).is_none()
            };
            let Some(idle) = resource.children.iter().find(is_idle) else { return placed };
            let missed = cluster.node_ids().filter(|&node| is_missed(schedule, cluster.members(idle)[0], node)).count();
            (placed + missed).min(resource.children.len())
        }
    }
}

/// Whether only a mishap keeps an instance that runs nowhere off `node`.
fn is_missed(schedule: &Schedule, primitive: ResourceId, node: NodeId) -> bool {
    let lowers = |step: &ScoreStep| step.change.applied_to(Default::default()).is_negative();
    let bans: Vec<Cause> =
        schedule.assignment.board.deciding_steps(primitive, node).filter(lowers).map(|it| it.cause).collect();
    let is_mishap = |cause: &Cause| {
        use Cause::{Capacity, Failure, FailureLimit, NodeUnavailable, SharedCapacity};
        matches!(cause, NodeUnavailable | FailureLimit(_) | Failure(..) | Capacity | SharedCapacity)
    };
    let is_by_design = |cause: &Cause| {
        use Cause::{ClusterNodesOnly, ExclusiveDiscovery, ForeignReplica, Location, NodeFull};
        matches!(cause, Location(_) | ExclusiveDiscovery | ForeignReplica | ClusterNodesOnly | NodeFull)
    };
    !schedule.cluster.nodes[node].is_replica() && bans.iter().any(is_mishap) && !bans.iter().any(is_by_design)
}

pub(super) fn wants_promotion(cluster: &Cluster, id: ResourceId) -> bool {
    let clone = &cluster.resources[cluster.resources[id].as_bundle().and_then(|bundle| bundle.clone).unwrap_or(id)];
    clone.settings.promotable
        && clone.settings.target_role == Role::Unknown
        && clone.as_clone().is_some_and(|cloning| cloning.promoted_max > 0)
}
