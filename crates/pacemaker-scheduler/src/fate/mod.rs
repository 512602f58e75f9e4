//! What becomes of each resource: where it runs now, where it will, and what to call that.

mod demand;

use base::outcome::{Outcome, Verb};
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::role::Role;

use crate::board::Cause;
use crate::cluster::{Cluster, Kind, Part};
use crate::plan::{Entry, Plan};
use crate::schedule::Schedule;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub outcome: Outcome,
    /// One for each instance of a clone and each replica of a bundle, whose node is its host.
    pub now: Vec<Post>,
    pub next: Vec<Post>,
    /// What a group, clone or bundle will lack.
    pub shortfall: Option<Shortfall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Post {
    pub node: NodeId,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// Of the members of a group, or of instances.
    Parts {
        running: usize,
        wanted: usize,
    },
    Promotion,
}

/// A group, clone or bundle takes the first of these outcomes that any of its parts has.
const BY_IMPORTANCE: [Outcome; 7] = [
    Outcome::Blocked,
    Outcome::Promoted,
    Outcome::Moves,
    Outcome::Demoted,
    Outcome::Restarts,
    Outcome::Starts,
    Outcome::Unmanaged,
];

/// By resource.
pub fn fates(schedule: &Schedule, plan: &Plan) -> IndexVec<ResourceId, Fate> {
    let cluster = &schedule.cluster;
    let mut fates = index_vec![Fate::default(); cluster.resources.len()];
    for id in cluster.resources.indices().rev() {
        let resource = &cluster.resources[id];
        fates[id] = match &resource.kind {
            Kind::Primitive => of_primitive(schedule, plan, id),
            Kind::Group(_) => {
                Fate::of_group(&resource.children.iter().map(|&member| &fates[member]).collect::<Vec<_>>())
            }
            Kind::Clone(_) => {
                of_instances(schedule, id, resource.children.iter().map(|&child| fates[child].clone()).collect())
            }
            Kind::Bundle(bundle) => {
                let replicas = (0..bundle.replicas.len()).map(|number| of_replica(cluster, &fates, id, number));
                of_instances(schedule, id, replicas.collect())
            }
        };
    }
    excuse_spares(cluster, &mut fates);
    fates
}

fn of_primitive(schedule: &Schedule, plan: &Plan, id: ResourceId) -> Fate {
    let (before, after) = (&schedule.state.resources[id], &schedule.assignment.state.resources[id]);
    let post = |node: NodeId, role: Role| match role.max(Role::Started) {
        Role::Started if schedule.cluster.can_be_promoted(id) => Post { node, role: Role::Unpromoted },
        role => Post { node, role },
    };
    let now: Vec<Post> = before.active_on.iter().map(|&node| post(node, before.role)).collect();
    let next: Vec<Post> = plan.outcome(id).iter().map(|&(node, role)| post(node, role)).collect();
    let is_wanted = !schedule.cluster.resources[id].is_orphan()
        && !schedule.cluster.options.stop_all
        && (before.held_by, before.next_role) != (Some(Cause::TargetRole), Role::Stopped);
    let restarts = |entry: &Entry| matches!(entry.verb, Verb::Restart | Verb::Recover | Verb::RePromote);
    let outcome = match (now.first(), next.first()) {
        _ if after.blocked.is_some() || plan.entries_of(id).any(Entry::is_stuck) => Outcome::Blocked,
        (None, None) if !is_wanted => Outcome::Disabled,
        (Some(_), None) => Outcome::Stops,
        _ if !after.is_managed() => Outcome::Unmanaged,
        (None, None) => Outcome::Stopped,
        (None, Some(_)) => Outcome::Starts,
        (Some(_), Some(next)) if now.iter().all(|post| post.node != next.node) => Outcome::Moves,
        (Some(now), Some(next)) if now.role < next.role => Outcome::Promoted,
        (Some(now), Some(next)) if now.role > next.role => Outcome::Demoted,
        _ if plan.entries_of(id).any(restarts) => Outcome::Restarts,
        _ => Outcome::Stays,
    };
    Fate { outcome, now, next, shortfall: None }
}

/// A replica is where its container is, in the role of what runs inside.
pub fn of_replica(cluster: &Cluster, fates: &IndexVec<ResourceId, Fate>, bundle: ResourceId, number: usize) -> Fate {
    let replica = cluster.resources[bundle].as_bundle().and_then(|bundle| bundle.replicas.get(number));
    let Some(replica) = replica else { return Fate::default() };
    let container = &fates[replica.container];
    let Some(inside) = replica.guest.map(|guest| &fates[guest.instance]) else { return container.clone() };
    let on_host = |hosts: &[Post], posts: &[Post]| -> Vec<Post> {
        hosts.iter().zip(posts).map(|(host, post)| Post { node: host.node, role: post.role }).collect()
    };
    let outcome = match container.outcome {
        // What would run in a container that has no node is short of a node, and not held up by anything.
        Outcome::Stops | Outcome::Stopped if inside.outcome == Outcome::Blocked => container.outcome,
        Outcome::Moves | Outcome::Blocked if !inside.outcome.is_trouble() => container.outcome,
        _ => inside.outcome,
    };
    Fate {
        outcome,
        now: on_host(&container.now, &inside.now),
        next: on_host(&container.next, &inside.next),
        shortfall: None,
    }
}

fn of_instances(schedule: &Schedule, id: ResourceId, instances: Vec<Fate>) -> Fate {
    let posts = |posts: fn(&Fate) -> Option<&Post>| instances.iter().filter_map(posts).copied().collect::<Vec<Post>>();
    let (now, next) = (posts(|fate| fate.now.first()), posts(|fate| fate.next.first()));
    let running = instances.iter().filter(|fate| !fate.next.is_empty() && fate.shortfall.is_none()).count();
    let wanted = demand::instances_wanted(schedule, id, next.len());
    let has_promoted = next.iter().any(|post| post.role == Role::Promoted);
    let shortfall = if demand::wants_promotion(&schedule.cluster, id) && !has_promoted {
        Some(Shortfall::Promotion)
    } else {
        (running < wanted).then_some(Shortfall::Parts { running, wanted })
    };
    let whole = Fate::of_parts(&instances.iter().collect::<Vec<_>>(), now, next, shortfall);
    // Instances are interchangeable, so one that starts while another stops is the clone's move.
    let stops_some = instances.iter().any(|fate| fate.outcome == Outcome::Stops);
    match whole.outcome {
        Outcome::Starts if stops_some => Fate { outcome: Outcome::Moves, ..whole },
        Outcome::Stays if stops_some => Fate { outcome: Outcome::Degraded, ..whole },
        _ => whole,
    }
}

/// A clone has an instance for every node by default, even for nodes that it was never meant to run on.
fn excuse_spares(cluster: &Cluster, fates: &mut IndexVec<ResourceId, Fate>) {
    for clone in cluster.resource_ids().filter(|&id| cluster.resources[id].as_clone().is_some()) {
        let missing = match fates[clone].shortfall {
            _ if cluster.resources[clone].is_part(Part::Clone) => usize::MAX,
            Some(Shortfall::Parts { running, wanted }) => wanted - running,
            _ => usize::from(fates[clone].next.is_empty()),
        };
        let idle =
            cluster.resources[clone].children.iter().filter(|&&instance| fates[instance].outcome == Outcome::Stopped);
        let spares: Vec<ResourceId> = idle.skip(missing).flat_map(|&instance| cluster.subtree(instance)).collect();
        for id in spares {
            fates[id].outcome = Outcome::Stays;
        }
    }
}

impl Fate {
    fn of_group(members: &[&Fate]) -> Fate {
        let posts = |posts: fn(&Fate) -> &Vec<Post>| {
            let mut distinct: Vec<Post> = Vec::new();
            for post in members.iter().flat_map(|member| posts(member)) {
                if distinct.iter().all(|other| other.node != post.node) {
                    distinct.push(*post);
                }
            }
            distinct
        };
        let running = members.iter().filter(|member| !member.next.is_empty()).count();
        let is_short = members.iter().any(|member| member.next.is_empty() && member.outcome.is_trouble());
        let shortfall = is_short.then_some(Shortfall::Parts { running, wanted: members.len() });
        Fate::of_parts(members, posts(|fate| &fate.now), posts(|fate| &fate.next), shortfall)
    }

    fn of_parts(parts: &[&Fate], now: Vec<Post>, next: Vec<Post>, shortfall: Option<Shortfall>) -> Fate {
        let some_part = |outcome: &Outcome| parts.iter().any(|part| part.outcome == *outcome);
        let outcome = match (now.is_empty(), next.is_empty()) {
            _ if some_part(&Outcome::Blocked) => Outcome::Blocked,
            (false, true) => Outcome::Stops,
            (true, true) => parts.first().map_or(Outcome::Disabled, |first| first.outcome),
            _ if shortfall.is_some() => Outcome::Degraded,
            _ => BY_IMPORTANCE.into_iter().find(some_part).unwrap_or(Outcome::Stays),
        };
        Fate { outcome, shortfall: shortfall.filter(|_| !next.is_empty()), now, next }
    }

    pub fn runs_on(&self, node: NodeId) -> bool {
        self.now.iter().any(|post| post.node == node)
    }

    pub fn will_run_on(&self, node: NodeId) -> Option<Role> {
        self.next.iter().filter(|post| post.node == node).map(|post| post.role).max()
    }
}
