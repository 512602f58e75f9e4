//! Why a node must be fenced, or cannot be, in words.

use base::diagnostic::Diagnostic;
use base::words::list;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::plan::Plan;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::FenceReason;
use pacemaker_simulate::fencer::futile_fencings;

/// What to say of whatever comes after a fencing that cannot succeed.
pub(crate) fn awaits_fencing(schedule: &Schedule, nodes: &[NodeId]) -> String {
    let nodes = list(nodes.iter().map(|&node| &schedule.cluster.nodes[node].name));
    format!("waits for the fencing of {nodes}, which no device can do")
}

/// Why the scheduler does not even ask for a fencing.
pub(crate) fn why_no_fencing(cluster: &Cluster) -> &'static str {
    if !cluster.options.fencing {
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
pub(crate) fn why_fenced(schedule: &Schedule, node: &str, reason: FenceReason) -> String {
    let name = |resource: ResourceId| &schedule.cluster.resources[resource].name;
    match reason {
        FenceReason::NeverSeen => format!("{node} has not been seen since the cluster started"),
        FenceReason::LeftCluster => format!("{node} left the cluster unexpectedly"),
        FenceReason::ControllerDown => format!("{node} no longer runs Pacemaker, and did not shut down"),
        FenceReason::JoinRefused => format!("{node} was refused when it tried to join"),
        FenceReason::JoinTimedOut => format!("{node} did not join within node-pending-timeout"),
        FenceReason::UnknownState => format!("{node} is in an unknown state"),
        FenceReason::Requested => format!("{node} has the terminate attribute set"),
        FenceReason::NoQuorum => "there is no quorum, and no-quorum-policy says to fence".to_owned(),
        FenceReason::StillActive(id) => format!("{node} is down and {} may still be active there", name(id)),
        FenceReason::ResourceFailed(id) => format!("{} failed on {node}", name(id)),
        FenceReason::ConnectionLost => format!("the connection to {node} is lost"),
        FenceReason::TicketLost(id) => {
            format!("ticket {} was lost, with loss-policy=fence", schedule.assignment.constraints.tickets[id].ticket)
        }
    }
}

pub(crate) fn futile_fencing_warning(plan: &Plan, schedule: &Schedule) -> Option<Diagnostic> {
    let nodes = futile_fencings(plan, schedule);
    let span = schedule.cluster.nodes[*nodes.first()?].span;
    let warning =
        Diagnostic::warning("fencing-impossible", span, format!("any recovery {}", awaits_fencing(schedule, &nodes)));
    Some(warning.with_remedy("Mend the fence device, or power the node off and run `stonith_admin --confirm NODE`."))
}
