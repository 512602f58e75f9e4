//! The order in which top-level resources are placed.

use std::cmp::Reverse;

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;
use pacemaker_cib::sort::merge_sort;

use super::{Assigner, Attempt};
use crate::cluster::PlacementStrategy;

impl Assigner<'_> {
    /// Connections go first, since they decide which remote nodes the others can use.
    pub(super) fn take_turns(&mut self) {
        if self.cluster.options.placement != PlacementStrategy::Default {
            self.sort_by_claim();
        }
        let (connections, others): (Vec<ResourceId>, Vec<ResourceId>) =
            self.out.turns.iter().partition(|&&id| self.cluster.resources[id].is_connection());
        for connection in connections {
            let prefer = self.out.state.resources[connection].migration.map(|migration| migration.target);
            self.place(connection, Attempt { prefer, ..Attempt::FINAL });
        }
        for resource in others {
            self.place(resource, Attempt::FINAL);
        }
    }

    /// When capacity can run out, turns go by priority, then by the score where the resource runs now, and then
    /// by its scores on the nodes from best to worst.
    fn sort_by_claim(&mut self) {
        let mut nodes = self.cluster.nodes_by_name().to_vec();
        let standing = |node: NodeId| (node, self.out.state.nodes[node].standing);
        merge_sort(&mut nodes, &mut |a, b| self.compare_nodes(standing(a), standing(b), None).0);

        let mut turns = std::mem::take(&mut self.out.turns);
        turns.sort_by_cached_key(|&resource| {
            let scores = self.scores_with_primaries(resource);
            let score = |node: Option<NodeId>| node.and_then(|node| scores.get(node)).unwrap_or(Score::BAN);
            let by_node: Vec<Score> = nodes.iter().map(|&node| score(Some(node))).collect();
            Reverse((self.out.priorities[resource].score(), score(self.current_node(resource)), by_node))
        });
        self.out.turns = turns;
    }
}
