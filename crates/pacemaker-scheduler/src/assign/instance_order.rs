//! Which of a clone's instances has the first claim on a node.

use std::cmp::{Ordering, Reverse};

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::score::Score;
use pacemaker_cib::sort::merge_sort;

use super::Assigner;
use crate::cluster::Cluster;

#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub instance: ResourceId,
    active_nodes: usize,
    /// It runs on a node that its scores rule out.
    is_displaced: bool,
    priority: Score,
    /// Present if it runs on a node that its scores allow.
    hold: Option<Hold>,
}

/// How good an instance's hold on its node is.
#[derive(Clone, Copy)]
struct Hold {
    node_unavailable: bool,
    /// Absent if the clone or bundle is not allowed on the node. Two such instances rank as equals.
    merit: Option<Merit>,
}

#[derive(Clone, Copy)]
struct Merit {
    has_failed: bool,
    colocated_score: Score,
}

impl Claim {
    /// `Less` if this claim is the better one.
    pub(super) fn compare(self, other: Claim, cluster: &Cluster) -> Ordering {
        let both_active = self.active_nodes > 0 && other.active_nodes > 0;
        let key = |claim: Claim| {
            (
                claim.active_nodes * usize::from(both_active),
                claim.is_displaced,
                Reverse(claim.priority),
                claim.hold.is_none(),
                claim.hold.map(|hold| (hold.node_unavailable, hold.merit.is_none())),
            )
        };
        key(self).cmp(&key(other)).then_with(|| match (self.merit(), other.merit()) {
            (Some(own), Some(theirs)) => own.compare(theirs, cluster).then_with(|| self.compare_names(other, cluster)),
            _ => Ordering::Equal,
        })
    }

    fn merit(self) -> Option<Merit> {
        self.hold?.merit
    }

    fn compare_names(self, other: Claim, cluster: &Cluster) -> Ordering {
        let (own, theirs) = (&cluster.resources[self.instance], &cluster.resources[other.instance]);
        if cluster.cib.has(Behaviour::InstancesRankByNumber) {
            own.number.cmp(&theirs.number)
        } else {
            own.name.cmp(&theirs.name)
        }
    }
}

impl Merit {
    fn compare(self, other: Merit, cluster: &Cluster) -> Ordering {
        // The old comparison contradicts itself: with a negative score, whichever is asked first wins.
        let wins_by_dislike = self.colocated_score.is_negative()
            && self.colocated_score < other.colocated_score
            && !cluster.cib.has(Behaviour::DislikedInstancesRankLast);
        let by_score = if wins_by_dislike { Ordering::Less } else { other.colocated_score.cmp(&self.colocated_score) };
        self.has_failed.cmp(&other.has_failed).then(by_score)
    }
}

impl Assigner<'_> {
    pub(super) fn in_order_of_claim(&mut self, collective: ResourceId) -> Vec<ResourceId> {
        let mut claims: Vec<Claim> =
            self.instances(collective).into_iter().map(|id| self.claim(id, collective)).collect();
        merge_sort(&mut claims, &mut |a, b| a.compare(b, self.cluster));
        claims.into_iter().map(|claim| claim.instance).collect()
    }

    pub(super) fn claim(&mut self, instance: ResourceId, parent: ResourceId) -> Claim {
        let current = self.current_node(instance);
        let rightful = current.filter(|&node| self.out.board[instance].admits(node));
        let hold = rightful.map(|node| {
            let merit = self.out.board[parent].get(node).map(|_| Merit {
                has_failed: self.out.state.any_in(self.cluster, instance, |state| state.has_failed()),
                colocated_score: self.colocated_score(instance, parent, node),
            });
            Hold { node_unavailable: !self.is_available(node), merit }
        });
        Claim {
            instance,
            active_nodes: self.out.state.resources[instance].active_on.len(),
            is_displaced: current != rightful,
            priority: self.out.priorities[instance].score(),
            hold,
        }
    }
}
