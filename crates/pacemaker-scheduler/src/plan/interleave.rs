//! Interleaving: between two clones or bundles, each instance waits only for the one on its own node.

use std::cmp::Reverse;

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ActionId, IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::score::Score;

use super::Reason;
use super::effects::{Changed, Pull};
use super::graph::{ActionKind, LinkEffect};
use super::planner::{Planner, the_same};
use super::settle::LINK_COST;

/// Instances pair up by where they are when they go down, and by where they will be when they come up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PairingMoment {
    Now,
    Next,
}

impl Planner<'_> {
    /// It is for the dependent to ask for it, and on the way down that is the first of the two.
    pub(super) fn are_interleaved(&self, first: ActionId, then: ActionId) -> bool {
        let collective =
            |action: ActionId| self.graph[action].resource.filter(|&id| self.cluster.resources[id].is_collective());
        let Some((earlier, later)) = collective(then).and_then(|later| Some((collective(first)?, later))) else {
            return false;
        };
        let dependent =
            if matches!(self.graph[then].step, ActionKind::Stop | ActionKind::Demote) { earlier } else { later };
        earlier != later && self.cluster.resources[dependent].settings.is_true("interleave")
    }

    pub(super) fn interleave(&mut self, pull: Pull, then: ActionId) -> Changed {
        let mut changed = Changed::default();
        let Some((earlier, later)) = self.graph[pull.first].resource.zip(self.graph[then].resource) else {
            return changed;
        };
        let (first_step, then_step) = (self.graph[pull.first].step, self.graph[then].step);
        let when = if matches!(first_step, ActionKind::Stopped | ActionKind::Demoted) {
            PairingMoment::Now
        } else {
            PairingMoment::Next
        };
        let partners = self.instances_by_node(earlier, when);
        for instance in self.instances(later) {
            let Some(partner) = self.partner(instance, &partners, when) else {
                if when == PairingMoment::Next && matches!(pull.effect, LinkEffect::Triggers | LinkEffect::Enables) {
                    changed.then |= self.leave_without_partner(instance, earlier);
                }
                continue;
            };
            // A replica is up when what is inside it is up, and down when its container is.
            let reaches_inside = self.cluster.cib.has(Behaviour::InterleavingReachesIntoBundles);
            let inside = |id: ResourceId, holds: bool| {
                self.cluster.instance_inside(id).filter(|_| holds && reaches_inside).unwrap_or(id)
            };
            let partner = inside(partner, first_step.operation() != ActionKind::Stop);
            let first = self.graph.latest(partner, self.step_of_part(partner, first_step), None);
            let then = self.graph.latest(inside(instance, then_step.changes_role()), then_step, None);
            let Some((first, then)) = first.zip(then) else { continue };
            if self.graph.link(first, then, std::slice::from_ref(pull.effect), pull.reason) {
                changed = Changed { first: true, then: true };
            }
            let standing = self.standing(first, None);
            changed |= self.spread(Pull { first, standing, ..pull }, then);
        }
        changed
    }

    /// Tells whether the instance had a node.
    fn leave_without_partner(&mut self, instance: ResourceId, partners: ResourceId) -> bool {
        let members = self.cluster.members(&instance);
        let was_placed = members.iter().any(|&member| self.targets[member].is_some());
        for &member in members {
            self.strand(member, Reason::NoPartner(partners));
        }
        was_placed
    }

    fn instances_by_node(
        &mut self,
        collective: ResourceId,
        when: PairingMoment,
    ) -> IndexVec<NodeId, Option<ResourceId>> {
        let instances = self.instances(collective);
        self.progress.spend(LINK_COST * instances.len() + self.cluster.nodes.len() / LINK_COST);
        let is_usable = |&id: &ResourceId| !self.state.any_in(self.cluster, id, |state| state.blocked.is_some());
        let mut by_node = index_vec![None; self.cluster.nodes.len()];
        for instance in instances.into_iter().filter(is_usable) {
            if let Some(node) = self.location(instance, when) {
                by_node[node].get_or_insert(instance);
            }
        }
        by_node
    }

    /// An instance that has no node of its own takes the partner on the node that it likes best.
    fn partner(
        &mut self,
        instance: ResourceId,
        partners: &IndexVec<NodeId, Option<ResourceId>>,
        when: PairingMoment,
    ) -> Option<ResourceId> {
        self.progress.spend(LINK_COST);
        let node = self.location(instance, when).or_else(|| {
            self.progress.spend(self.cluster.nodes.len());
            let rank = |&(node, score): &(NodeId, Score)| {
                (
                    Reverse(if self.state.nodes[node].is_available() { score } else { Score::BAN }),
                    &self.cluster.nodes[node].name,
                )
            };
            let allowed = self.schedule.assignment.board[instance].scores();
            allowed.filter(|&(node, _)| partners[node].is_some()).min_by_key(rank).map(|(node, _)| node)
        });
        partners[node?]
    }

    fn location(&self, instance: ResourceId, when: PairingMoment) -> Option<NodeId> {
        let members = self.cluster.members(&instance);
        match when {
            PairingMoment::Now => the_same(members.iter().flat_map(|&id| &self.state.resources[id].active_on).copied()),
            PairingMoment::Next => self.target_of(instance),
        }
    }
}
