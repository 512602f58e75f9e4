//! Which notices bear on where things are placed today. Where that is not plain, a notice bears.

use base::Text;
use base::diagnostic::{Diagnostic, Severity};
use base::span::Span;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Constraint, ConstraintKind, LocationDef, Subject};
use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::cluster::{Cluster, PlacementStrategy};
use pacemaker_scheduler::plan::orderings;
use pacemaker_scheduler::schedule::Schedule;
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether it tells only what a release other than the cluster's would do.
pub fn is_for_another_release(cluster: &Cluster, notice: &Diagnostic) -> bool {
    match notice.code {
        "releases-differ" => true,
        "removed-in-3-0" => !cluster.cib.has(Behaviour::LegacyFeaturesAreDropped),
        "lifetime-lost" => !cluster.cib.has(Behaviour::LifetimeIsDropped),
        _ => false,
    }
}

/// Drops the warnings about constraints and resources that nothing ties to `subject`.
pub fn keep_about(schedule: &Schedule, subject: ResourceId, notices: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    // A notice may list several resources and point at the first.
    let is_local = |it: &Diagnostic| it.severity == Severity::Warning && it.gap.is_none() && !it.span.is_nowhere();
    let cluster = &schedule.cluster;
    // Where capacity counts, any resource can take another's room.
    if cluster.options.placement == PlacementStrategy::Default && notices.iter().any(is_local) {
        let tied = tied_to(schedule, subject)?;
        let is_far = |owners: &[ResourceId]| !owners.is_empty() && owners.iter().all(|owner| !tied.contains(owner));
        notices.retain(|notice| !is_local(notice) || !is_far(&owners(cluster, notice.span)));
    }
    Ok(())
}

/// The top-level resources that constraints join to it, ignored ones included, and those that all depend on.
fn tied_to(schedule: &Schedule, subject: ResourceId) -> Result<FxHashSet<ResourceId>, Diagnostic> {
    let cluster = &schedule.cluster;
    let mut neighbours = FxHashMap::<ResourceId, Vec<ResourceId>>::default();
    let mut join = |one: ResourceId, other: ResourceId| {
        let (one, other) = (cluster.outermost(one), cluster.outermost(other));
        neighbours.entry(one).or_default().push(other);
        neighbours.entry(other).or_default().push(one);
    };
    schedule.assignment.constraints.colocations.all.iter().for_each(|it| join(it.dependent, it.primary));
    orderings::resolve(schedule, &mut Vec::new())?.iter().for_each(|it| join(it.first.0, it.then.0));
    for constraint in cluster.cib.constraints.iter() {
        named_in(cluster, constraint).windows(2).for_each(|pair| join(pair[0], pair[1]));
    }
    let serves_all =
        |&id: &ResourceId| cluster.resources[id].is_fence_device() || cluster.resources[id].is_connection();
    let launchers = cluster.nodes.iter().filter(|node| !node.is_replica()).filter_map(|node| node.launcher());
    let starts = cluster.top_level.iter().copied().filter(serves_all).chain(launchers).chain([subject]);
    let (mut pending, mut tied) = (starts.map(|id| cluster.outermost(id)).collect::<Vec<_>>(), FxHashSet::default());
    while let Some(id) = pending.pop() {
        if tied.insert(id) {
            pending.extend(neighbours.remove(&id).unwrap_or_default());
        }
    }
    Ok(tied)
}

/// The top-level resources that the constraint or definition around a place is about.
fn owners(cluster: &Cluster, place: Span) -> Vec<ResourceId> {
    let holds = |span: Span| span.file == place.file && span.start <= place.start && place.end <= span.end;
    if let Some(constraint) = cluster.cib.constraints.iter().find(|constraint| holds(constraint.span)) {
        let named = named_in(cluster, constraint);
        // A name that is no resource is a tag, a template or a slip, and may mean any.
        return if named.len() == names_in(constraint).count() { named } else { Vec::new() };
    }
    let defined = cluster.resource_ids().filter(|&id| holds(cluster.resources[id].definition.span));
    defined.map(|id| cluster.outermost(id)).collect()
}

fn named_in(cluster: &Cluster, constraint: &Constraint) -> Vec<ResourceId> {
    names_in(constraint).filter_map(|name| cluster.resource_named(name)).map(|id| cluster.outermost(id)).collect()
}

fn names_in(constraint: &Constraint) -> impl Iterator<Item = &Text> {
    let own = match &constraint.kind {
        ConstraintKind::Location(LocationDef { subject: Subject::Named(name), .. }) => [Some(name), None],
        ConstraintKind::Location(_) => [None, None],
        ConstraintKind::Colocation(it) => [it.dependent.as_ref(), it.primary.as_ref()],
        ConstraintKind::Order(it) => [it.first.as_ref(), it.then.as_ref()],
        ConstraintKind::Ticket(it) => [it.resource.as_ref(), None],
    };
    own.into_iter().flatten().chain(constraint.sets.iter().flat_map(|set| &set.members))
}
