//! Spreading the instances of a clone, or the containers of a bundle, over the nodes.

use pacemaker_cib::ids::{NodeId, ResourceId};

use super::{Assigner, Attempt};
use crate::board::{Cause, Change, Mark, Stage};
use crate::cluster::Cloning;
use crate::constraints::Side;

#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub collective: ResourceId,
    pub max: usize,
    pub node_max: usize,
}

impl Assigner<'_> {
    pub(super) fn place_clone(&mut self, clone: ResourceId, cloning: Cloning, attempt: Attempt) -> Option<NodeId> {
        let is_promotable = self.cluster.resources[clone].settings.promotable;
        self.placing[clone] = true;
        if is_promotable {
            self.prefer_promotable_nodes(clone);
        }
        for id in self.colocations(clone, Side::Dependent) {
            self.place(self.out.constraints.colocations.all[id].primary, attempt);
        }
        for id in self.colocations(clone, Side::Primary) {
            self.heed_dependent(clone, id);
        }
        self.report(Stage::Clone, clone);

        let instances = self.in_order_of_claim(clone);
        self.out.instance_order.insert(clone, instances.clone());
        self.spread(&instances, Spread { collective: clone, max: cloning.max, node_max: cloning.node_max });
        if is_promotable {
            self.promote(clone, cloning);
        }
        self.finish_parts(clone);
        None
    }

    /// Running instances first get the chance to stay where they are, and then the rest take what is left.
    pub(super) fn spread(&mut self, instances: &[ResourceId], spread: Spread) {
        self.clear_counts(spread.collective);
        let usable = self.out.board[spread.collective].scores().filter(|&(node, _)| self.is_available(node)).count();
        let fair_share = spread.max.checked_div(usable).unwrap_or(0).max(1);

        let mut unplaced = spread.max;
        for &instance in instances {
            let current = self.node_to_keep(instance).filter(|&node| self.count(spread.collective, node) < fair_share);
            if let Some(current) = current.filter(|_| unplaced > 0) {
                unplaced -= usize::from(self.try_to_keep(instance, current, spread, unplaced));
            }
        }
        for &instance in instances {
            if self.is_placed(instance) {
                continue;
            }
            if unplaced == 0 {
                self.ban_everywhere(instance, Cause::CloneFull);
            } else {
                unplaced -= usize::from(self.place_instance(instance, Attempt::FINAL, spread).is_some());
            }
        }
    }

    fn node_to_keep(&self, instance: ResourceId) -> Option<NodeId> {
        let is_free = !self.is_placed(instance) && !self.out.state.resources[instance].has_failed();
        self.current_node(instance)
            .filter(|&node| is_free && self.can_keep(node) && self.out.board[instance].admits(node))
    }

    /// An instance may stay on a worse node as long as there are enough others to fill the better ones. So each node
    /// that it would rather have is set aside for one of those, until its own is the best that is left.
    fn try_to_keep(&mut self, instance: ResourceId, current: NodeId, spread: Spread, unplaced: usize) -> bool {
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
            self.instances_on.entry((spread.collective, node)).and_modify(|count| *count = count.saturating_sub(1));
        }
        kept
    }

    fn place_instance(&mut self, instance: ResourceId, attempt: Attempt, spread: Spread) -> Option<NodeId> {
        if self.placing[instance] || !self.budget.spend(self.cluster.nodes.len()) {
            return None;
        }
        for node in self.cluster.node_ids() {
            let Some(cause) = self.out.board[instance].get(node).and_then(|_| self.obstacle(instance, node, spread))
            else {
                continue;
            };
            for id in self.cluster.subtree(instance) {
                if self.out.board[id].get(node).is_some() && self.budget.record(1) {
                    self.out.board[id].change(node, Change::BAN, cause);
                }
            }
        }
        let chosen = self.place(instance, attempt)?;
        if self.out.board[spread.collective].get(chosen).is_some() {
            *self.instances_on.entry((spread.collective, chosen)).or_default() += 1;
        }
        Some(chosen)
    }

    fn obstacle(&self, instance: ResourceId, node: NodeId, spread: Spread) -> Option<Cause> {
        if self.cluster.resources[instance].is_orphan() {
            Some(Cause::CloneFull)
        } else if !self.is_available(node) {
            Some(Cause::NodeUnavailable)
        } else if !self.out.board[spread.collective].admits(node) {
            Some(Cause::ParentBarred)
        } else {
            (self.count(spread.collective, node) >= spread.node_max).then_some(Cause::NodeFull)
        }
    }

    pub(super) fn count(&self, collective: ResourceId, node: NodeId) -> usize {
        self.instances_on.get(&(collective, node)).copied().unwrap_or(0)
    }

    fn clear_counts(&mut self, collective: ResourceId) {
        self.cluster.node_ids().for_each(|node| _ = self.instances_on.remove(&(collective, node)));
    }
}
