//! The single changes that may bring a resource nearer to a node.

use base::prefixes::{LeftBy, move_id};
use pacemaker_cib::cib::ConstraintKind;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::plan::Reason;
use pacemaker_simulate::what_if::Settled;
use report::{Change, TicketAction};

use super::FixGoal;
use crate::explain::{Explainer, ObstacleKind};
use crate::plan::PlanWording;

const MOST_REMEDIES: usize = 16;
/// Of more causes than this, no fix could take away enough.
const MOST_CAUSES: usize = 100;

/// The mildest first.
pub(super) fn remedies(now: &Settled, goal: &FixGoal) -> Vec<Change> {
    let cluster = &now.analysis.schedule.cluster;
    let Some((resource, node)) = cluster.resource_named(&goal.name).zip(cluster.node_named(&goal.node)) else {
        return Vec::new();
    };
    let explainer = Explainer::new(&now.analysis);
    let mut found: Vec<Change> = explainer.undoings(resource, Some(node));
    found.extend(unblocking(now, resource));
    found.truncate(MOST_CAUSES);
    found.extend(of_cluster(cluster));
    let kinds: Vec<ObstacleKind> = explainer.obstacles(resource, node).iter().map(|obstacle| obstacle.kind).collect();
    if kinds.iter().any(|it| matches!(it, ObstacleKind::Ban(Cause::Capacity | Cause::SharedCapacity))) {
        found.extend(making_room(now, resource, node).into_iter().take(MOST_CAUSES));
    }
    // Where a move is not enough, as against infinite stickiness, only a ban dislodges it.
    let was_moved = kind_of(cluster, &move_id(&goal.name)).is_some();
    if kinds.contains(&ObstacleKind::Enough) || (was_moved && kinds.is_empty()) {
        let spots = goal.units.iter().take(1).flat_map(|unit| now.layout.spots(unit)).filter(|spot| !spot.is_promoted);
        found.extend(spots.map(|spot| Change::Ban { resource: goal.name.to_string(), node: spot.node.to_string() }));
    }
    found.push(Change::Move { resource: goal.name.to_string(), node: goal.node.to_string() });

    let mut distinct: Vec<Change> = Vec::new();
    for change in found.into_iter().filter(|change| may_be_offered(cluster, change)) {
        if !distinct.contains(&change) {
            distinct.push(change);
        }
    }
    distinct.sort_by_key(|it| harshness(cluster, it));
    distinct.truncate(MOST_REMEDIES);
    distinct
}

/// For a resource that has its node, but waits for another.
fn unblocking(now: &Settled, resource: ResourceId) -> Vec<Change> {
    let Some(wording @ PlanWording { plan, schedule }) = PlanWording::of(&now.analysis) else { return Vec::new() };
    let mut entries = schedule.cluster.primitives_in(resource).flat_map(|id| plan.entries_of(id));
    let chain = entries.find(|entry| entry.is_stuck()).map(|entry| wording.why(entry)).unwrap_or_default();
    let awaited = chain.last().and_then(|root| root.resource).into_iter();
    let of_awaited = awaited.flat_map(|id| Explainer::new(&now.analysis).undoings(id, None));
    let orderings = chain.iter().filter_map(|link| match link.reason {
        Reason::Ordering(id) => {
            Some(Change::Disable { constraint: schedule.cluster.cib.constraints[id].id.to_string(), service: None })
        }
        _ => None,
    });
    of_awaited.chain(orderings).collect()
}

fn of_cluster(cluster: &Cluster) -> impl Iterator<Item = Change> {
    let modes = [("maintenance-mode", cluster.options.maintenance), ("stop-all-resources", cluster.options.stop_all)];
    let on = modes.into_iter().filter(|(_, is_on)| *is_on);
    on.map(|(name, _)| Change::Property { name: name.to_owned(), value: Some("false".to_owned()) })
}

fn making_room(now: &Settled, resource: ResourceId, node: NodeId) -> Vec<Change> {
    let (cluster, state) = (&now.analysis.schedule.cluster, &now.analysis.schedule.state);
    let tenants =
        state.nodes[node].running.iter().filter(|&&id| !cluster.resources[id].settings.utilization.is_empty());
    let others = tenants.map(|&id| cluster.root(id)).filter(|&root| root != cluster.root(resource));
    let node = &cluster.nodes[node].name;
    others.map(|id| Change::Ban { resource: cluster.resources[id].name.to_string(), node: node.to_string() }).collect()
}

/// Only what an administrator can do, and nothing that lifts a guard against split brain: fencing, quorum, a
/// resource's `requires`, or its dependence on a ticket.
fn may_be_offered(cluster: &Cluster, change: &Change) -> bool {
    match change {
        Change::Online { .. } | Change::Cleanup { .. } | Change::Start { .. } => true,
        Change::Move { .. } | Change::Ban { .. } | Change::Rescore { .. } => true,
        Change::Attribute { name, .. } => name != "terminate" && name != "shutdown",
        Change::Meta { name, .. } => name != "requires" && name != "provides",
        Change::Property { name, .. } => {
            !["stonith", "fenc", "quorum", "watchdog"].iter().any(|word| name.contains(word))
        }
        Change::Ticket { action, .. } => matches!(action, TicketAction::Grant | TicketAction::Activate),
        Change::Disable { constraint, .. } => !matches!(kind_of(cluster, constraint), Some(ConstraintKind::Ticket(_))),
        _ => false,
    }
}

/// Taking away what was left behind comes before adding a preference, and that before changing the design.
fn harshness(cluster: &Cluster, change: &Change) -> u8 {
    match change {
        Change::Disable { constraint, .. } if LeftBy::of(constraint).is_some() => 0,
        Change::Online { .. } | Change::Cleanup { .. } | Change::Start { .. } => 0,
        Change::Property { .. } | Change::Ticket { .. } => 1,
        Change::Move { .. } => 2,
        Change::Disable { constraint, .. }
            if matches!(kind_of(cluster, constraint), Some(ConstraintKind::Location(_))) =>
        {
            3
        }
        Change::Disable { .. } => 5,
        _ => 4,
    }
}

fn kind_of<'a>(cluster: &'a Cluster, id: &str) -> Option<&'a ConstraintKind> {
    cluster.cib.constraints.iter().find(|constraint| constraint.id == id).map(|constraint| &constraint.kind)
}
