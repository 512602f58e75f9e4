//! Spreading the instances of a clone, or the containers of a bundle, over the nodes.

mod one_try;
mod setting_aside;

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{NodeId, ResourceId, index_vec};

use super::{Assigner, Attempt};
use crate::board::{Cause, ScoreChange, Stage};
use crate::cluster::Cloning;
use crate::constraints::Side;

#[derive(Clone, Copy)]
pub(super) struct InstanceSpread {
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
        self.spread(&instances, InstanceSpread { collective: clone, max: cloning.max, node_max: cloning.node_max });
        if is_promotable {
            self.promote(clone, cloning);
        }
        self.finish_parts(clone);
        None
    }

    /// Running instances first get the chance to stay where they are, and then the rest take what is left.
    pub(super) fn spread(&mut self, instances: &[ResourceId], spread: InstanceSpread) {
        self.clear_counts(spread.collective);
        let usable = self.out.available_nodes(spread.collective);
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
                self.hand_to_instance(spread.collective, instance);
                unplaced -= usize::from(self.place_instance(instance, Attempt::FINAL, spread).is_some());
            }
        }
    }

    fn node_to_keep(&self, instance: ResourceId) -> Option<NodeId> {
        let is_free = !self.is_placed(instance) && !self.out.state.resources[instance].has_failed();
        self.current_node(instance).filter(|&node| is_free && self.can_keep(node))
    }

    fn try_to_keep(&mut self, instance: ResourceId, current: NodeId, spread: InstanceSpread, unplaced: usize) -> bool {
        self.hand_to_instance(spread.collective, instance);
        self.out.board[instance].admits(current)
            && if self.has(Behaviour::InstancesAreNotShuffled) {
                self.keep_if_needed(instance, current, spread, unplaced)
            } else {
                self.keep_if_best(instance, current, spread)
            }
    }

    fn hand_to_instance(&mut self, collective: ResourceId, instance: ResourceId) {
        if !self.placing[instance] {
            self.out.hand_down(self.cluster, |lists, rules| lists.hand_to_instance(rules, collective, instance));
        }
    }

    fn place_instance(&mut self, instance: ResourceId, attempt: Attempt, spread: InstanceSpread) -> Option<NodeId> {
        if !self.bar_nodes(instance, spread) {
            return None;
        }
        self.place(instance, attempt).inspect(|&chosen| self.count_in(spread.collective, chosen))
    }

    /// Bans the nodes that can take no further instance, and tells whether to go on and place this one.
    fn bar_nodes(&mut self, instance: ResourceId, spread: InstanceSpread) -> bool {
        if self.placing[instance] || !self.budget.spend(self.cluster.nodes.len()) {
            return false;
        }
        let parts: Vec<ResourceId> = self.cluster.subtree(instance).collect();
        for node in self.cluster.node_ids() {
            let Some(cause) = self.out.board[instance].get(node).and_then(|_| self.obstacle(instance, node, spread))
            else {
                continue;
            };
            for &id in &parts {
                if self.out.board[id].get(node).is_some() && self.budget.record(1) {
                    self.out.board[id].change(node, ScoreChange::BAN, cause);
                }
            }
        }
        true
    }

    fn count_in(&mut self, collective: ResourceId, node: NodeId) {
        if self.out.board[collective].get(node).is_some()
            && let Some(count) = self.instances_on[collective].get_mut(node)
        {
            *count += 1;
        }
    }

    fn obstacle(&self, instance: ResourceId, node: NodeId, spread: InstanceSpread) -> Option<Cause> {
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
        self.instances_on[collective].get(node).copied().unwrap_or(0)
    }

    fn clear_counts(&mut self, collective: ResourceId) {
        self.instances_on[collective] = index_vec![0; self.cluster.nodes.len()];
    }
}
