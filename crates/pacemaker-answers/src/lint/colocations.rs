//! Colocations that contradict each other, are too weak, or get lost.

use base::words::list;
use pacemaker_cib::cib::Constraint;
use pacemaker_cib::ids::{ColocationId, IndexVec, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::cluster::{Cluster, Kind};
use pacemaker_scheduler::constraints::{Colocation, ColocationSource, NODE_NAME, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linter;
use super::placement::total_stickiness;

pub(super) fn check(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let all = &linter.analysis.schedule.assignment.constraints.colocations.all;
    let mut together = Together::of(cluster, all);
    let mut reported = FxHashSet::default();
    for colocation in all.iter().filter(|colocation| colocation.score.is_negative()) {
        let Some(constraint) = written(cluster, colocation).filter(|constraint| !reported.contains(&constraint.id))
        else {
            continue;
        };
        let [dependent, primary] = [colocation.dependent, colocation.primary].map(|id| &cluster.resources[id].name);
        if !colocation.score.is_ban() {
            outweighed(linter, constraint, colocation);
        } else if let Some(cause) = together.cause(colocation) {
            reported.insert(&constraint.id);
            let message = format!(
                "{} keeps {dependent} away from {primary}, but {cause} together, so they cannot both run",
                constraint.id
            );
            let remedy = "Remove one of the constraints, or give it a finite score.";
            linter.warn("colocations-contradict", constraint.span, message, remedy);
        }
    }
    for &holder in &cluster.top_level {
        for side in [Side::Dependent, Side::Primary] {
            lost_in_inheritance(linter, holder, side);
        }
    }
}

fn written<'a>(cluster: &'a Cluster, colocation: &Colocation) -> Option<&'a Constraint> {
    if let ColocationSource::Constraint(id) = colocation.source { Some(&cluster.cib.constraints[id]) } else { None }
}

/// The resources that mandatory colocations and groups hold on one node.
struct Together<'a> {
    /// A forest, in which each class has one root. Clones are left out, since they can be in several places.
    leaders: IndexVec<ResourceId, ResourceId>,
    direct: FxHashMap<ColocatedPair<'a>, &'a str>,
}

type ColocatedPair<'a> = ([(ResourceId, Role); 2], &'a str);

fn link(colocation: &Colocation) -> ColocatedPair<'_> {
    let (a, b) = ((colocation.dependent, colocation.dependent_role), (colocation.primary, colocation.primary_role));
    ([a.min(b), a.max(b)], &colocation.attribute)
}

impl<'a> Together<'a> {
    fn of(cluster: &'a Cluster, all: &'a IndexVec<ColocationId, Colocation>) -> Together<'a> {
        let mut together = Together { leaders: cluster.resource_ids().collect(), direct: FxHashMap::default() };
        let is_single = |id: ResourceId| !cluster.resources[cluster.root(id)].is_collective();
        for colocation in all.iter().filter(|colocation| colocation.score == Score::INFINITY) {
            together
                .direct
                .extend(written(cluster, colocation).map(|constraint| (link(colocation), constraint.id.as_str())));
            if colocation.attribute == NODE_NAME && is_single(colocation.dependent) && is_single(colocation.primary) {
                together.join(colocation.dependent, colocation.primary);
            }
        }
        for &id in &cluster.top_level {
            if let (Kind::Group(group), Some(&first)) =
                (&cluster.resources[id].kind, cluster.resources[id].children.first())
                && group.colocated
            {
                together.join(id, first);
            }
        }
        together
    }

    /// What holds the two sides of an anti-colocation together, as the start of a clause.
    fn cause(&mut self, apart: &Colocation) -> Option<String> {
        if let Some(id) = self.direct.get(&link(apart)) {
            return Some(format!("{id} holds them"));
        }
        let is_plain =
            apart.dependent != apart.primary && apart.dependent_role.max(apart.primary_role) == Role::Unknown;
        (is_plain && self.leader(apart.dependent) == self.leader(apart.primary))
            .then(|| "a chain of mandatory colocations or groups holds them".into())
    }

    fn join(&mut self, a: ResourceId, b: ResourceId) {
        let leader = self.leader(a);
        self.leaders[leader] = self.leader(b);
    }

    fn leader(&mut self, mut id: ResourceId) -> ResourceId {
        while self.leaders[id] != id {
            self.leaders[id] = self.leaders[self.leaders[id]];
            id = self.leaders[id];
        }
        id
    }
}

/// The score looks strong enough beside one member's stickiness, and is not beside their sum.
fn outweighed(linter: &mut Linter<'_>, constraint: &Constraint, colocation: &Colocation) {
    let cluster = linter.cluster;
    let group = &cluster.resources[colocation.dependent];
    let total = total_stickiness(cluster, colocation.dependent);
    let is_weaker = |member: &ResourceId| cluster.resources[*member].settings.stickiness < -colocation.score;
    if group.as_group().is_some() && total >= -colocation.score && group.children.iter().all(is_weaker) {
        let message = format!(
            "{} ({}) cannot push {} away from {}: the stickiness of its {} members adds up to {total}",
            constraint.id,
            colocation.score,
            group.name,
            cluster.resources[colocation.primary].name,
            group.children.len()
        );
        let remedy = format!("Lower the members' stickiness, or make the score stronger than {}.", -total);
        linter.warn("stickiness-beats-colocation", constraint.span, message, &remedy);
    }
}

/// When a part has colocations of its own, Pacemaker repeats the first of its holder's and drops the others.
fn lost_in_inheritance(linter: &mut Linter<'_>, holder: ResourceId, side: Side) {
    let (cluster, assignment) = (linter.cluster, &linter.analysis.schedule.assignment);
    let (colocations, whole) = (&assignment.constraints.colocations, &cluster.resources[holder]);
    let own = colocations.own(holder, side);
    let heir = match &whole.kind {
        Kind::Bundle(bundle) => bundle.containers().next(),
        Kind::Group(_) if side == Side::Primary => whole.children.last().copied(),
        _ => whole.children.first().copied(),
    };
    let Some(heir) = heir.filter(|_| own.len() > 1) else { return };
    let counted: FxHashSet<ColocationId> = assignment.colocations(cluster, heir, side).into_iter().collect();
    let constraint_of = |id: &ColocationId| written(cluster, &colocations.all[*id]);
    let lost: Vec<&Constraint> = own.iter().filter(|id| !counted.contains(id)).filter_map(constraint_of).collect();
    let (Some(first_lost), Some(kept)) = (lost.first(), constraint_of(&own[0]).filter(|_| counted.contains(&own[0])))
    else {
        return;
    };
    let message = format!(
        "in placing {}, Pacemaker counts {} {} times and leaves out {}, through a slip in how {} passes on its colocations",
        cluster.resources[heir].name,
        kept.id,
        own.len(),
        list(lost.iter().map(|constraint| &constraint.id)),
        whole.name
    );
    let remedy = "Check the placement. In a group, put all the colocations on the group, or all on its member.";
    match (side, whole.as_group()) {
        (Side::Dependent, Some(_)) => linter.warn("colocation-lost", first_lost.span, message, remedy),
        (Side::Dependent, None) | (Side::Primary, Some(_)) => {
            linter.notice("colocation-lost", first_lost.span, message, remedy);
        }
        // Every bundle with two followers is affected, and only their pull on it is lost.
        (Side::Primary, None) => {}
    }
}
