//! Why a node must be fenced, or cannot be, in words.

use base::diagnostic::Diagnostic;
use base::words::list;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::shown::StateSource;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::plan::{FencingFault, Plan};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::FenceReason;
use pacemaker_simulate::fencer::Gap;

use crate::phrase::{Phrase, about, ours};

pub(crate) const UNBLOCKING: &str =
    "Mend the fence device, or power the node off and run `stonith_admin --confirm NODE`.";

/// What to say of whatever comes after a fencing that fails.
pub(crate) fn awaits_fencing(cluster: &Cluster, nodes: &[NodeId], fault: FencingFault) -> String {
    let nodes = list(nodes.iter().map(|&node| &cluster.nodes[node].name));
    match fault {
        FencingFault::NoDevice => format!("waits for the fencing of {nodes}, which no device can do"),
        FencingFault::Assumed => format!("waits for the fencing of {nodes}, which fails"),
        FencingFault::Shown => format!("waits for the fencing of {nodes}, which has failed so far"),
        FencingFault::Unfencing => format!("waits for the unfencing of {nodes}, which fails"),
    }
}

/// The same for all the fencings of a plan that fail, if there are any.
pub(crate) fn awaits_failed_fencings(plan: &Plan, cluster: &Cluster) -> Option<String> {
    let (nodes, faults): (Vec<NodeId>, Vec<FencingFault>) = plan.failed_fencings().unzip();
    Some(awaits_fencing(cluster, &nodes, *faults.first()?))
}

/// Why no device can fence the node, as a clause.
pub(crate) fn why_unreached(cluster: &Cluster, node: NodeId, gap: Gap) -> String {
    let node = &cluster.nodes[node].name;
    match gap {
        Gap::Unlisted => format!("no enabled fence device lists {node}"),
        Gap::Disabled(device) => {
            format!("{} lists {node}, but has target-role=Stopped", cluster.resources[device].definition.id)
        }
        Gap::Banned => format!("no other node may use a fence device that lists {node}"),
        Gap::NoUserLeft => format!("no node that is left may use a fence device that lists {node}"),
        Gap::Fails(device) => {
            format!("{} fails, and nothing else is left to try", cluster.resources[device].definition.id)
        }
        Gap::Kdump(device) => format!(
            "{} only waits for a crash kernel, and none reports from {node} if it loses power or its network",
            cluster.resources[device].definition.id
        ),
        Gap::Levels => format!("no fencing level can succeed for {node}"),
    }
}

/// Whether it is off only because status output shows no fence device.
fn is_fencing_taken_to_be_off(cluster: &Cluster) -> bool {
    let is_unset = cluster.options.setting("fencing-enabled").is_none_or(|setting| setting.span.is_nowhere());
    !cluster.options.fencing && is_unset && cluster.cib.status.shown.source != StateSource::Cib
}

/// Why the scheduler does not even ask for a fencing.
pub(crate) fn why_no_fencing(cluster: &Cluster) -> &'static str {
    if is_fencing_taken_to_be_off(cluster) {
        "fencing is taken to be disabled"
    } else if !cluster.options.fencing {
        "fencing is disabled"
    } else if !cluster.has_fence_device {
        "there is no fence device"
    } else if !cluster.may_fence_outsiders() {
        "the cluster has no quorum"
    } else {
        "its connection or launcher is not managed or not running"
    }
}

/// A clause about `node`, which is its name or a pronoun.
pub(crate) fn why_fenced(schedule: &Schedule, node: &str, reason: FenceReason) -> Phrase {
    let name = |resource: ResourceId| &schedule.cluster.resources[resource].name;
    match reason {
        FenceReason::NeverSeen if schedule.cluster.cib.status.shown.source != StateSource::Cib => {
            about(node, "is unclean, and has probably not been seen since the cluster started")
        }
        FenceReason::NeverSeen => about(node, "has not been seen since the cluster started"),
        FenceReason::LeftCluster => about(node, "left the cluster unexpectedly"),
        FenceReason::ControllerDown => about(node, "no longer runs Pacemaker, and did not shut down"),
        FenceReason::JoinRefused => about(node, "was refused when it tried to join"),
        FenceReason::JoinTimedOut => about(node, "did not join within node-pending-timeout"),
        FenceReason::UnknownState => about(node, "is in an unknown state"),
        FenceReason::Requested => about(node, "has the terminate attribute set"),
        FenceReason::NoQuorum => ours("there is no quorum, and no-quorum-policy says to fence"),
        FenceReason::StillActive(id) => about(node, format!("is down and {} may still be active there", name(id))),
        FenceReason::ResourceFailed(id) => about(name(id), format!("failed on {node}")),
        FenceReason::ConnectionLost => ours(format!("the connection to {node} is lost")),
        FenceReason::TicketLost(id) => ours(format!(
            "ticket {} was lost, with loss-policy=fence",
            schedule.assignment.constraints.tickets[id].ticket
        )),
    }
}

pub(crate) fn failed_fencing_warning(plan: &Plan, cluster: &Cluster) -> Option<Diagnostic> {
    let (node, _) = plan.failed_fencings().next()?;
    let message = format!("the cluster {}", awaits_failed_fencings(plan, cluster)?);
    Some(Diagnostic::warning("fencing-impossible", cluster.nodes[node].span, message).with_remedy(UNBLOCKING))
}
