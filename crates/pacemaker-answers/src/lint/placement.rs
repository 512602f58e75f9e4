//! Resources that cannot go where their author seems to want them, or anywhere.

use base::shell::operand;
use pacemaker_cib::ids::{NodeId, ResourceId, index_vec};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_integer;
use pacemaker_scheduler::assign::Placement;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::cluster::{Cluster, Origin, PlacementStrategy};
use pacemaker_scheduler::constraints::{Location, LocationSource};
use report::Outcome;
use rustc_hash::FxHashMap;

use super::Linter;
use crate::explain::{Explainer, ObstacleKind};

pub(super) fn check(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let mut locations: FxHashMap<ResourceId, Vec<&Location>> = FxHashMap::default();
    for location in &linter.analysis.schedule.assignment.constraints.locations {
        locations.entry(cluster.root(location.resource)).or_default().push(location);
    }
    let largest = largest_capacities(cluster);
    for &resource in cluster.top_level.iter().filter(|&&id| cluster.resources[id].origin == Origin::Configured) {
        if cluster.options.placement == PlacementStrategy::Default || !too_large(linter, resource, &largest) {
            nowhere_to_run(linter, resource);
        }
        let own = locations.get(&resource).map_or(&[][..], Vec::as_slice);
        weak_preference(linter, resource, own);
        roles_without_promotion(linter, resource, own);
    }
    unused_utilization(linter);
}

/// What a resource gains by staying: every member of a group adds its own stickiness.
pub(super) fn total_stickiness(cluster: &Cluster, resource: ResourceId) -> Score {
    cluster
        .members(&resource)
        .iter()
        .fold(Score::ZERO, |sum, &member| sum + cluster.resources[member].settings.stickiness)
}

/// A resource that is down only because what it follows is down is not reported again.
fn nowhere_to_run(linter: &mut Linter<'_>, resource: ResourceId) {
    let (analysis, cluster) = (linter.analysis, linter.cluster);
    let assignment = &analysis.schedule.assignment;
    let is_homeless = |id: &ResourceId| {
        matches!(assignment.placements[*id], Some(Placement::NoNode) | None)
            && matches!(analysis.fate(*id).outcome, Outcome::Stopped | Outcome::Stops)
    };
    let stranded = match cluster.resources[resource].as_group() {
        Some(_) => cluster.resources[resource].children.iter().copied().find(is_homeless),
        None => Some(resource).filter(|&id| {
            analysis.fate(id).next.is_empty()
                && cluster.primitives_in(id).next().is_some_and(|first| is_homeless(&first))
        }),
    };
    let is_wanted = cluster.resources[resource].as_clone().is_none_or(|clone| clone.max > 0);
    let Some(stranded) = stranded.filter(|_| is_wanted) else { return };
    let explainer = Explainer::new(analysis);
    let (unseen, locations) = (analysis.unseen(), &assignment.constraints.locations);
    let is_own = |kind: ObstacleKind| match kind {
        ObstacleKind::Ban(
            Cause::Colocation { .. } | Cause::Influence { .. } | Cause::Ticket(_) | Cause::TargetRole,
        ) => false,
        ObstacleKind::Ban(Cause::Location(id)) => unseen.lacked_by(&analysis.schedule, &locations[id]).is_none(),
        ObstacleKind::NotAdmitted | ObstacleKind::BelowZero => unseen.doubt(cluster, resource).is_none(),
        _ => true,
    };
    let mut usable = cluster
        .node_ids()
        .filter(|&node| !cluster.nodes[node].is_replica() && assignment.state.nodes[node].unavailable().is_none())
        .peekable();
    if usable.peek().is_some()
        && usable.all(|node| explainer.obstacles(stranded, node).iter().any(|obstacle| is_own(obstacle.kind)))
    {
        let name = &cluster.resources[stranded].name;
        let reason = if linter.has_enough("nowhere-to-run") { None } else { explainer.reason(stranded, None) };
        let because = reason.map_or_else(String::new, |reason| format!(", because {reason}"));
        let remedy = format!("`whynode explain FILE {}` gives every cause.", operand(name));
        let message = format!("{name} has nowhere to run{because}");
        linter.warn("nowhere-to-run", cluster.resources[stranded].definition.span, message, &remedy);
    }
}

/// Not failing back is often the aim, so this is only a notice.
fn weak_preference(linter: &mut Linter<'_>, resource: ResourceId, locations: &[&Location]) {
    let cluster = linter.cluster;
    let stickiness = total_stickiness(cluster, resource);
    if cluster.resources[resource].is_collective() || !stickiness.is_positive() || locations.is_empty() {
        return;
    }
    let mut totals = index_vec![cluster.options.symmetric.then_some(Score::ZERO); cluster.nodes.len()];
    for &(node, score) in locations.iter().flat_map(|location| &location.scores) {
        *totals[node].get_or_insert_default() += score;
    }
    let allowed = || {
        cluster
            .node_ids()
            .filter(|&node| !cluster.nodes[node].is_replica())
            .filter_map(|node| Some((totals[node].filter(|total| !total.is_negative())?, node)))
    };
    let Some(((best, node), (worst, _))): Option<((Score, NodeId), (Score, NodeId))> =
        allowed().max().zip(allowed().min())
    else {
        return;
    };
    let margin = best.value() - worst.value();
    let constraint = locations.iter().find_map(|location| match location.source {
        LocationSource::Constraint(id) if location.score_on(node).is_some_and(Score::is_positive) => {
            Some(&cluster.cib.constraints[id])
        }
        _ => None,
    });
    if let Some(constraint) =
        constraint.filter(|_| best < Score::INFINITY && (1..=stickiness.value()).contains(&margin))
    {
        let (name, node) = (&cluster.resources[resource].name, &cluster.nodes[node].name);
        let message = format!(
            "{name} prefers {node} by {margin} and has a stickiness of {stickiness} in all, so that preference never moves it back"
        );
        let remedy = "If it should move back, raise the score above the stickiness.";
        linter.notice("stickiness-beats-preference", constraint.span, message, remedy);
    }
}

fn roles_without_promotion(linter: &mut Linter<'_>, resource: ResourceId, locations: &[&Location]) {
    let cluster = linter.cluster;
    for location in locations.iter().filter(|location| location.role == Role::Promoted) {
        if let LocationSource::Constraint(id) = location.source
            && cluster.subtree(resource).all(|part| !cluster.resources[part].settings.promotable)
        {
            let constraint = &cluster.cib.constraints[id];
            let message = format!(
                "{} is for the promoted role, which {} does not have",
                constraint.id, cluster.resources[resource].name
            );
            let remedy = "Make the resource a promotable clone, or drop the role.";
            return linter.warn("not-promotable", constraint.span, message, remedy);
        }
    }
}

fn largest_capacities(cluster: &Cluster) -> FxHashMap<&str, i64> {
    let mut largest: FxHashMap<&str, i64> = FxHashMap::default();
    for capacity in cluster.nodes.iter().flat_map(|node| node.capacity.iter()) {
        let most = largest.entry(&capacity.name).or_default();
        *most = parse_integer(&capacity.value).unwrap_or(0).max(*most);
    }
    largest
}

/// Reports a need that not even an empty node could meet. A group's members need room on one node.
fn too_large(linter: &mut Linter<'_>, resource: ResourceId, largest: &FxHashMap<&str, i64>) -> bool {
    let cluster = linter.cluster;
    let whole = &cluster.resources[resource];
    let unit = if whole.as_clone().is_some() { whole.children.first().copied().unwrap_or(resource) } else { resource };
    let is_together = cluster.resources[unit].as_group().is_some_and(|group| group.colocated);
    let mut needs: FxHashMap<&str, i64> = FxHashMap::default();
    for need in cluster.members(&unit).iter().flat_map(|&member| cluster.resources[member].settings.utilization.iter())
    {
        let total = needs.entry(&need.name).or_default();
        *total = parse_integer(&need.value).unwrap_or(0).saturating_add(if is_together { *total } else { 0 });
        let offered = largest.get(need.name.as_str()).copied();
        if *total > offered.unwrap_or(0) {
            let offer =
                offered.map_or_else(|| "no node offers any".into(), |most| format!("no node has more than {most}"));
            let message = format!("{} needs {total} of {}, and {offer}", whole.name, need.name);
            let near = linter.nearest(&need.name, &mut largest.keys().copied()).filter(|_| offered.is_none());
            let remedy = near.map_or_else(
                || "Lower the need, or raise a node's utilization.".into(),
                |near| format!("Did you mean {near}?"),
            );
            linter.warn("utilization-unmet", need.span, message, &remedy);
            return true;
        }
    }
    false
}

fn unused_utilization(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let need = cluster.resources.iter().find_map(|resource| resource.settings.utilization.iter().next());
    if let Some(need) = need.filter(|_| cluster.options.placement == PlacementStrategy::Default) {
        let message = "utilization has no effect, because placement-strategy is default".into();
        let remedy = "Set placement-strategy to utilization, balanced or minimal.";
        linter.notice("option-unused", need.span, message, remedy);
    }
}
