//! What waits for a fencing that never succeeds.

use pacemaker_cib::ids::{ActionId, IndexVec, NodeId, index_vec};

use super::events::{Event, event};
use super::graph::Step;
use super::{Entry, Plan};

impl Plan {
    /// Whether one of the entries gets nowhere unless these nodes are fenced.
    pub fn waits_for_fencing(&self, entries: &mut dyn Iterator<Item = &Entry>, nodes: &[NodeId]) -> bool {
        let waits = self.waiting_for_fencing(nodes);
        entries.filter_map(|entry| entry.to.and(entry.last_action)).any(|action| waits[action])
    }

    /// By action.
    pub(super) fn waiting_for_fencing(&self, nodes: &[NodeId]) -> IndexVec<ActionId, bool> {
        let mut waits = index_vec![false; self.graph.ids().len()];
        if nodes.is_empty() {
            return waits;
        }
        let fails = |id: ActionId| {
            let action = &self.graph[id];
            action.completes() && matches!(event(action), Some(Event::Fence(node)) if nodes.contains(&node))
        };
        // Starts wait for the moment when all fencing is done, which is itself no part of the sequence.
        for id in self.graph.ids().filter(|&id| self.graph[id].step == Step::Fenced) {
            waits[id] = self.graph[id].inputs.iter().any(|input| fails(input.first));
        }
        for id in self.sequence() {
            waits[id] = fails(id) || self.graph[id].inputs.iter().any(|input| !input.is_replaced && waits[input.first]);
        }
        waits
    }
}
