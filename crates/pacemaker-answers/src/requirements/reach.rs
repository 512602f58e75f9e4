//! How far the failure of a resource can reach, so that what it cannot reach need not be scheduled again.
//!
//! Resources bear on each other through constraints, through their nodes, and through the count of resources that
//! breaks a tie. A failure is called harmless only if none of those ways leads to what is watched.

use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{IndexVec, ResourceId, index_vec};
use pacemaker_scheduler::assign::Placement;
use pacemaker_scheduler::cluster::{Cluster, OnFail, PlacementStrategy};
use pacemaker_scheduler::plan::orderings;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::lookup::resource_named;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::world::rules_read_failures;
use report::EventKind;
use requirements::Event;
use rustc_hash::FxHashSet;

/// For each top-level resource, those that a tie leads to.
pub(super) struct Ties(IndexVec<ResourceId, Vec<ResourceId>>);

impl Ties {
    /// From each resource to those that follow it.
    pub(super) fn downstream(schedule: &Schedule) -> Ties {
        let mut ties = Ties(index_vec![Vec::new(); schedule.cluster.resources.len()]);
        for (first, then) in followings(schedule) {
            ties.0[first].push(then);
        }
        ties
    }

    /// From each resource to those that can disturb it. A colocation works both ways, since the primary heeds its
    /// dependents.
    fn upstream(schedule: &Schedule) -> Ties {
        let mut ties = Ties::colocated(schedule);
        for (first, then) in followings(schedule) {
            ties.0[then].push(first);
        }
        ties
    }

    /// Between the two ends of each colocation, both ways.
    pub(super) fn colocated(schedule: &Schedule) -> Ties {
        let cluster = &schedule.cluster;
        let mut ties = Ties(index_vec![Vec::new(); cluster.resources.len()]);
        for colocation in &schedule.assignment.constraints.colocations.all {
            let [primary, dependent] = [colocation.primary, colocation.dependent].map(|id| cluster.root(id));
            ties.0[primary].push(dependent);
            ties.0[dependent].push(primary);
        }
        ties
    }

    /// With the origins themselves.
    pub(super) fn reach(&self, origins: impl IntoIterator<Item = ResourceId>) -> FxHashSet<ResourceId> {
        let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(origins));
        while let Some(root) = pending.pop() {
            if reached.insert(root) {
                pending.extend(&self.0[root]);
            }
        }
        reached
    }
}

/// Pairs of top-level resources, of which the second is placed by the first or ordered after it.
fn followings(schedule: &Schedule) -> Vec<(ResourceId, ResourceId)> {
    let colocations = schedule.assignment.constraints.colocations.all.iter().map(|it| (it.primary, it.dependent));
    let orderings = orderings::resolve(schedule, &mut Vec::new()).unwrap_or_default();
    let orderings = orderings.iter().filter(|it| !it.is_inverse).map(|it| (it.first.0, it.then.0));
    colocations
        .chain(orderings)
        .map(|(first, then)| (schedule.cluster.root(first), schedule.cluster.root(then)))
        .collect()
}

/// `side` is the only one that lives.
pub(super) fn harmless(side: &Settled, events: &[Event], watched: &[&str]) -> Vec<bool> {
    let schedule = &side.analysis.schedule;
    let cluster = &schedule.cluster;
    let root_of = |name: &str| resource_named(cluster, name).ok().map(|id| cluster.root(id));
    let far_reaching = cluster.top_level.iter().copied().filter(|&root| reaches_beyond_constraints(side, root));
    let sources = Ties::upstream(schedule).reach(watched.iter().filter_map(|name| root_of(name)).chain(far_reaching));
    if !is_calm(side) || sources.iter().any(|&root| hangs_on_a_tie(schedule, root)) {
        return vec![false; events.len()];
    }
    let is_harmless = |event: &Event| {
        let root = event.subject.as_ref().and_then(|name| root_of(name)).filter(|root| !sources.contains(root));
        root.is_some_and(|root| cluster.primitives_in(root).all(|id| spares_its_node(cluster, id, event.kind)))
    };
    events.iter().map(is_harmless).collect()
}

/// Nothing waits to be done, and resources do not compete for room.
fn is_calm(side: &Settled) -> bool {
    let (cluster, state) = (&side.analysis.schedule.cluster, &side.analysis.schedule.state);
    let is_idle = |plan: &pacemaker_scheduler::plan::Plan| {
        plan.fencings.is_empty() && plan.shutdowns.is_empty() && !plan.stalls()
    };
    !side.is_restless
        && side.analysis.plan().is_ok_and(is_idle)
        && !state.nodes.iter().any(|node| node.unclean || (node.online && node.shutting_down))
        && cluster.options.placement == PlacementStrategy::Default
        && !cluster.unfencing
        && !rules_read_failures(&cluster.cib)
}

/// It carries other resources or nodes, or its agent sets attributes that any rule may read.
fn reaches_beyond_constraints(side: &Settled, root: ResourceId) -> bool {
    let cluster = &side.analysis.schedule.cluster;
    cluster.subtree(root).map(|id| &cluster.resources[id]).any(|resource| {
        resource.is_connection()
            || resource.as_bundle().is_some()
            || resource.launcher.is_some()
            || !resource.launched.is_empty()
            || side.situation.journal.agents.source_of(resource.base_name()).is_some()
    })
}

/// Any change of the nodes' loads may move it.
fn hangs_on_a_tie(schedule: &Schedule, root: ResourceId) -> bool {
    let mut primitives = schedule.cluster.primitives_in(root);
    primitives.any(|id| matches!(schedule.assignment.placements[id], Some(Placement::On(_, Some(_)))))
}

/// Whether the failure is dealt with by stopping or moving resources, and never by fencing or standby. A fence device
/// is needed only once a node is to be fenced.
fn spares_its_node(cluster: &Cluster, id: ResourceId, kind: EventKind) -> bool {
    let resource = &cluster.resources[id];
    let is_mild = |task: Task, interval_ms| {
        cluster.on_fail(id, &task, interval_ms, resource.settings.management) < OnFail::Standby
    };
    match kind {
        EventKind::Fail => {
            let monitors = resource.definition.operations.iter().filter(|op| op.name == "monitor");
            monitors.map(|op| op.interval_ms).all(|interval_ms| is_mild(Task::Monitor, interval_ms))
                && is_mild(Task::Other("asyncmon".into()), 0)
        }
        EventKind::FailStart => is_mild(Task::Start, 0),
        EventKind::FailStop => is_mild(Task::Stop, 0),
        _ => false,
    }
}
