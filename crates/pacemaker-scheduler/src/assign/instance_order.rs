//! Which of a clone's instances has the first claim on a node.

use std::cmp::{Ordering, Reverse};

use base::sort::merge_sort;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::score::Score;

use super::Assigner;

#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub instance: ResourceId,
    active_nodes: usize,
    /// It runs where it may not.
    is_displaced: bool,
    priority: Score,
    /// Present if it runs where it may.
    hold: Option<Hold>,
}

/// How good an instance's hold on its node is. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hold {
    node_unavailable: bool,
    parent_not_allowed: bool,
    /// Absent if the parent is not allowed on the node, when nothing further counts.
    merit: Option<Merit>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_failed: bool,
    colocated_score: Reverse<Score>,
    number: Option<usize>,
}

impl Claim {
    /// `Less` if this claim is the better one.
    pub(super) fn compare(self, other: Claim) -> Ordering {
        let both_active = self.active_nodes > 0 && other.active_nodes > 0;
        let key = |claim: Claim| {
            (
                claim.active_nodes * usize::from(both_active),
                claim.is_displaced,
                Reverse(claim.priority),
                claim.hold.is_none(),
                claim.hold,
            )
        };
        key(self).cmp(&key(other))
    }
}

impl Assigner<'_> {
    pub(super) fn in_order_of_claim(&mut self, collective: ResourceId) -> Vec<ResourceId> {
        let mut claims: Vec<Claim> =
            self.instances(collective).into_iter().map(|id| self.claim(id, collective)).collect();
        merge_sort(&mut claims, &mut Claim::compare);
        claims.into_iter().map(|claim| claim.instance).collect()
    }

    pub(super) fn claim(&mut self, instance: ResourceId, parent: ResourceId) -> Claim {
        let current = self.current_node(instance);
        let rightful = current.filter(|&node| self.out.board[instance].admits(node));
        let hold = rightful.map(|node| {
            let merit = self.out.board[parent].get(node).map(|_| Merit {
                has_failed: self.out.state.any_in(self.cluster, instance, |state| state.has_failed()),
                colocated_score: Reverse(self.colocated_score(instance, node)),
                number: self.cluster.resources[instance].number,
            });
            Hold { node_unavailable: !self.is_available(node), parent_not_allowed: merit.is_none(), merit }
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
