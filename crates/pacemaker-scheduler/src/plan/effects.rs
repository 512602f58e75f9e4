//! What one link does to the two actions at its ends, and to their parts.

use std::ops::BitOrAssign;

use pacemaker_cib::ids::{ActionId, NodeId};
use pacemaker_cib::role::Role;

use super::Reason;
use super::collective::Standing;
use super::graph::{ActionFact, ActionKind, LinkEffect, PlannedAction, Prerequisite, Why};
use super::planner::Planner;
use super::settle::LINK_COST;
use crate::cluster::Kind;

/// One effect of a link, on its way to the later action and its parts.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub effect: &'static LinkEffect,
    pub reason: Reason,
    pub first: ActionId,
    pub standing: Standing,
}

/// Which ends of a link have changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Changed {
    pub first: bool,
    pub then: bool,
}

impl BitOrAssign for Changed {
    fn bitor_assign(&mut self, other: Changed) {
        (self.first, self.then) = (self.first || other.first, self.then || other.then);
    }
}

impl Planner<'_> {
    pub(super) fn follow(
        &mut self,
        Prerequisite { first, effects, reason, .. }: Prerequisite,
        then: ActionId,
    ) -> Changed {
        let mut standing = self.standing(first, None);
        // Only the instance of a clone that is on the same node can make an action needed.
        let is_of_clone = self.graph[first].resource.is_some_and(|id| self.cluster.resources[id].as_clone().is_some());
        if is_of_clone
            && standing.needed.is_some()
            && let Some(node) = self.venue(then)
        {
            standing.needed = self.standing(first, Some(node)).needed;
        }
        self.standing(then, None);

        let mut changed = Changed::default();
        for effect in effects {
            let pull = Pull { effect, reason, first, standing };
            changed |= match effect {
                LinkEffect::MakesWay | LinkEffect::Precedes if !self.are_interleaved(first, then) => {
                    self.apply(pull, then)
                }
                _ => self.spread(pull, then),
            };
        }
        let is_binding =
            |effect: &LinkEffect| matches!(effect, LinkEffect::Triggers | LinkEffect::Restarts | LinkEffect::MakesWay);
        if effects.iter().any(is_binding) && self.is_frozen_stop(first) && self.graph[then].can_run() {
            self.graph.block(then, Why::after(ActionFact::Blocked(first), reason));
            changed.then = true;
        }
        changed
    }

    /// The node of an action. A group starts where its members do.
    fn venue(&self, id: ActionId) -> Option<NodeId> {
        let action = &self.graph[id];
        let group = action.resource.filter(|&it| self.cluster.resources[it].as_group().is_some());
        group.filter(|_| action.step == ActionKind::Start).map_or(action.node, |group| self.target_of(group))
    }

    /// The stop of a resource that the cluster has given up on, which holds up all that is bound to it.
    fn is_frozen_stop(&self, id: ActionId) -> bool {
        let action = &self.graph[id];
        let is_given_up = action.resource.is_some_and(|it| self.state.resources[it].blocked.is_some());
        action.step == ActionKind::Stop && !action.can_run() && is_given_up
    }

    /// Applies an effect to an action, and to the same action of each part.
    pub(super) fn spread(&mut self, pull: Pull, then: ActionId) -> Changed {
        let (step, Some(id)) = (self.graph[then].step, self.graph[then].resource) else {
            return self.apply(pull, then);
        };
        if self.are_interleaved(pull.first, then) {
            return self.interleave(pull, then);
        }
        let mut changed = self.apply(pull, then);
        let resource = &self.cluster.resources[id];
        self.progress.spend(LINK_COST / 2 * resource.children.len());
        match resource.kind {
            Kind::Primitive => {}
            Kind::Group(_) => {
                for &member in &resource.children {
                    if let Some(action) = self.graph.latest(member, step, None) {
                        changed |= self.apply(pull, action);
                    }
                }
            }
            Kind::Clone(_) | Kind::Bundle(_) => {
                for instance in self.instances(id) {
                    let Some(action) = self.graph.latest(instance, step, None) else { continue };
                    if self.standing(action, None).blocked.is_none() {
                        let of_instance = self.spread(pull, action);
                        if of_instance.then {
                            self.review_followers(action);
                        }
                        changed |= of_instance;
                    }
                }
            }
        }
        changed
    }

    fn apply(&mut self, pull: Pull, then: ActionId) -> Changed {
        let state =
            |action: &PlannedAction| (action.is_needed(), action.can_run(), action.migrates, action.is_notional);
        let before = (state(&self.graph[pull.first]), state(&self.graph[then]));
        self.take_effect(pull, then);
        let changed =
            Changed { first: state(&self.graph[pull.first]) != before.0, then: state(&self.graph[then]) != before.1 };
        if changed.then && self.graph[then].resource.is_some_and(|id| self.cluster.resources[id].parent.is_some()) {
            self.review(then);
        }
        changed
    }

    fn take_effect(&mut self, Pull { effect, reason, first, standing }: Pull, then: ActionId) {
        let because = |fact: ActionFact| Why::after(fact, reason);
        let later = &self.graph[then];
        let (is_needed, can_run, migrates) = (later.is_needed(), later.can_run(), later.migrates);
        match effect {
            LinkEffect::Triggers => {
                if let Some(cause) = standing.needed.filter(|_| !self.graph[first].migrates) {
                    self.graph.require(then, because(ActionFact::Needed(cause)));
                }
            }
            LinkEffect::Enables => {
                if let Some(cause) = standing.blocked.filter(|_| can_run) {
                    self.graph.block(then, because(ActionFact::Blocked(cause)));
                    self.graph.bar_migration(then);
                }
            }
            LinkEffect::Gates if !self.graph[first].can_run() && (is_needed || !self.changes_nothing(then)) => {
                self.graph.require(then, because(ActionFact::Blocked(first)));
                self.graph.block(then, because(ActionFact::Blocked(first)));
            }
            LinkEffect::Restarts => self.restart(first, then, reason),
            LinkEffect::MakesWay if is_needed && standing.migrates && !migrates => self.graph.bar_migration(first),
            LinkEffect::Demotes
                if is_needed && later.resource.is_some_and(|id| self.state.resources[id].role == Role::Promoted) =>
            {
                self.graph.require(first, because(ActionFact::Needed(then)));
            }
            LinkEffect::Migrates => {
                if !(migrates && can_run) {
                    self.graph.block(first, because(ActionFact::Blocked(then)));
                }
                if is_needed {
                    self.graph.require(first, because(ActionFact::Needed(then)));
                }
            }
            LinkEffect::FallsBack if !self.graph[first].can_run() && (migrates || later.is_notional) => {
                (self.graph[then].migrates, self.graph[then].is_notional) = (false, false);
            }
            _ => {}
        }
    }

    /// A stop of what is stopped, or a start of what is running in that very place.
    fn changes_nothing(&self, id: ActionId) -> bool {
        let action = &self.graph[id];
        let Some(resource) = action.resource else { return true };
        let role = self.state.role(self.cluster, resource);
        match action.step {
            ActionKind::Stop => role == Role::Stopped,
            ActionKind::Start => {
                role.is_active() && action.node.is_some() && self.state.resources[resource].only_node() == action.node
            }
            _ => false,
        }
    }

    fn restart(&mut self, stop: ActionId, then: ActionId, reason: Reason) {
        let later = &self.graph[then];
        let is_stranded = !later.can_run() && later.resource == self.graph[stop].resource;
        let cause = match (is_stranded, later.is_needed()) {
            (true, is_needed) => (is_needed || self.graph[stop].can_run()).then_some(ActionFact::Blocked(then)),
            (false, true) => Some(ActionFact::Needed(then)),
            (false, false) => return,
        };
        if !later.migrates {
            self.graph.bar_migration(stop);
        }
        if let Some(cause) = cause {
            self.graph.require(stop, Why::after(cause, reason));
        }
        if self.graph[stop].is_needed() && !self.graph[stop].can_run() {
            self.graph.block(then, Why::after(ActionFact::Blocked(stop), reason));
        }
    }
}
