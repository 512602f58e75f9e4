//! Keeping an instance where it runs only if no node suits it better. This shuffles instances when a better node joins.

use pacemaker_cib::ids::{NodeId, ResourceId};

use super::InstanceSpread;
use crate::assign::{Assigner, Attempt};

impl Assigner<'_> {
    /// An instance that finds no node stays stopped. A group that finds another stays there, and is counted nowhere.
    pub(super) fn keep_if_best(&mut self, instance: ResourceId, current: NodeId, spread: InstanceSpread) -> bool {
        if !self.bar_nodes(instance, spread) {
            return false;
        }
        let (mark, snapshots) = (self.out.board[instance].mark(), self.out.board.snapshots().len());
        match self.place(instance, Attempt { prefer: Some(current), ..Attempt::FINAL }) {
            Some(chosen) if chosen == current => {
                self.count_in(spread.collective, current);
                return true;
            }
            Some(_) if self.cluster.resources[instance].is_primitive() => {
                self.out.board.withdraw(instance, mark, snapshots);
                self.unsettle(instance);
            }
            _ => {}
        }
        false
    }
}
