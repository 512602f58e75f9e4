//! Keeping an instance where it runs whenever the clone as a whole will use that node.

use pacemaker_cib::ids::{NodeId, ResourceId};

use super::InstanceSpread;
use crate::assign::{Assigner, Attempt};
use crate::board::Mark;

impl Assigner<'_> {
    /// An instance may stay on a worse node as long as there are enough others to fill the better ones. So each node
    /// that it would rather have is set aside for one of those, until its own is the best that is left.
    pub(super) fn keep_if_needed(
        &mut self,
        instance: ResourceId,
        current: NodeId,
        spread: InstanceSpread,
        unplaced: usize,
    ) -> bool {
        let marks: Vec<(ResourceId, Mark)> =
            self.cluster.subtree(instance).map(|id| (id, self.out.board[id].mark())).collect();
        let mut set_aside = Vec::new();
        let mut kept = false;
        while set_aside.len() < unplaced && !kept {
            let snapshots = self.out.board.snapshots().len();
            let chosen = self.place_instance(instance, Attempt { prefer: Some(current), is_final: false }, spread);
            kept = chosen == Some(current);
            if !kept {
                for &(id, mark) in &marks {
                    self.out.board.withdraw(id, mark, snapshots);
                }
                let Some(better) = chosen else {
                    self.out.placements[instance] = None;
                    break;
                };
                set_aside.push(better);
                self.unsettle(instance);
            }
        }
        for node in set_aside {
            let count = &mut self.instances_on[spread.collective][node];
            *count = count.saturating_sub(1);
        }
        kept
    }
}
