//! Where status output shows a resource stopped, and the part of the configuration that we have would start it.
//!
//! The cluster has had its chance to start it, so the status is believed, and the cause is said to be unknown.

use base::Text;
use base::diagnostic::{Diagnostic, Gap};
use base::words::list;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::cluster::Part;
use pacemaker_scheduler::plan::Plan;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::{Failure, ResourceState};

use crate::analysis::Analysis;

#[derive(Default)]
pub(crate) struct Absences {
    /// Resources, each with a node that it keeps off.
    pub places: Vec<(Text, Text)>,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn unexplained(analysis: &Analysis) -> Result<Absences, Diagnostic> {
    let (schedule, plan) = (&analysis.schedule, analysis.plan()?);
    let cluster = &schedule.cluster;
    // What waits for a fencing has not had its chance.
    if plan.fencings.iter().any(|fencing| !fencing.is_unfencing()) {
        return Ok(Absences::default());
    }
    let (mut places, mut names, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (name, span) in &cluster.cib.status.shown.resources {
        let Some(resource) = cluster.resource_named(name) else { continue };
        let (idle, mut nodes) = (idle_parts(schedule, plan, resource), Vec::new());
        for &part in &idle {
            for node in cluster.node_ids().filter(|&node| is_open(schedule, part, node)) {
                places.push((cluster.resources[part].name.clone(), cluster.nodes[node].name.clone()));
                nodes.push(node);
            }
        }
        match nodes.iter().find_map(|&node| last_failure(schedule, resource, node)) {
            Some(failure) => failures.push(failure),
            None if idle.is_empty() => {}
            None => names.push((name, *span)),
        }
    }
    let has_whole_configuration = cluster.cib.status.shown.has_whole_configuration;
    let mut warnings = Vec::from_iter(names.first().map(|&(_, span)| {
        let names = list(names.iter().map(|(name, _)| name));
        let message = format!("the status shows {names} stopped, wholly or in part, and nothing in the input says why");
        Diagnostic::unconfigured("stopped-unexplained", span, message).with_remedy(if has_whole_configuration {
            "Unless the configuration has just changed, the likely cause is a fail count. `crm_mon -1ARcfr` settles it."
        } else {
            "`cibadmin -Q` gives the constraints, options and fail counts, one of which is the likely cause."
        })
    }));
    warnings.extend(after_failures(schedule, &failures));
    if has_whole_configuration {
        places.clear();
        for warning in &mut warnings {
            warning.gap = Some(Gap::State);
        }
    }
    Ok(Absences { places, warnings })
}

/// The last failure on a node of anything in the same top-level resource.
pub fn last_failure(schedule: &Schedule, resource: ResourceId, node: NodeId) -> Option<&Failure> {
    let (cluster, failures) = (&schedule.cluster, &schedule.state.failures);
    failures.iter().rfind(|failure| failure.node == node && cluster.root(failure.resource) == cluster.root(resource))
}

fn after_failures(schedule: &Schedule, failures: &[&Failure]) -> Option<Diagnostic> {
    let cluster = &schedule.cluster;
    let (first, name) = (failures.first()?, |failure: &Failure| cluster.resources[failure.resource].base_name());
    let places = failures.iter().map(|it| format!("{} on {}", name(it), cluster.nodes[it.node].name)).unique();
    let message = format!(
        "the status shows {} stopped after a failure there, which is the likely cause: a fail count at its \
         migration-threshold, or an on-fail, keeps a resource off the node",
        list(places)
    );
    let remedy = "`crm_mon -1rf` shows the counts. Once the fault is mended, `crm_resource --cleanup` lets it back.";
    Some(Diagnostic::unconfigured("stopped-after-failure", first.span, message).with_remedy(remedy))
}

/// What must be held back for the resource to stay as it is.
fn idle_parts(schedule: &Schedule, plan: &Plan, resource: ResourceId) -> Vec<ResourceId> {
    let cluster = &schedule.cluster;
    let is_idle = |&id: &ResourceId| !schedule.state.resources[id].is_active() && plan.was_started(id);
    let mut idle = cluster.primitives_in(resource).filter(is_idle);
    if cluster.resources[resource].as_bundle().is_some() {
        idle.filter(|&id| cluster.resources[id].is_part(Part::Container)).collect()
    } else if cluster.resources[resource].as_clone().is_some() {
        // An anonymous instance that runs nowhere has no identity, and another would take its place.
        let is_known = |id: ResourceId| {
            let instance = cluster.resources[id].parent.filter(|&parent| parent != resource).unwrap_or(id);
            !cluster.resources[resource].is_anonymous_clone()
                || schedule.state.any_in(cluster, instance, ResourceState::is_active)
        };
        let mut parts: Vec<ResourceId> = idle.map(|id| if is_known(id) { id } else { resource }).collect();
        parts.dedup();
        parts
    } else {
        // The later members of a group follow from the first.
        Vec::from_iter(idle.next())
    }
}

/// Whether it is not on the node, and nothing of its own keeps it away.
fn is_open(schedule: &Schedule, resource: ResourceId, node: NodeId) -> bool {
    let (cluster, state) = (&schedule.cluster, &schedule.state);
    let is_own = |cause| {
        matches!(cause, Cause::Location(_) | Cause::Failure(..) | Cause::FailureLimit(_) | Cause::ClusterNodesOnly)
    };
    let is_banned =
        |id| schedule.assignment.board.deciding_steps(id, node).any(|it| is_own(it.cause) && it.after().is_ban());
    state.nodes[node].is_available()
        && !cluster.nodes[node].is_replica()
        && !cluster.primitives_in(resource).take(1).any(is_banned)
        && !cluster.primitives_in(resource).any(|id| state.resources[id].active_on.contains(&node))
}
