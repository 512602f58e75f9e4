//! Choosing which of a clone's placed instances to promote.

use std::cmp::Reverse;

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::sort::merge_sort;

use super::Assigner;
use super::instance_order::Claim;
use super::promotion_scores::Sightings;
use crate::board::{Cause, Mark, ScoreChange, Tally};
use crate::cluster::Cloning;
use crate::constraints::{Side, TicketState};

#[derive(Clone, Debug)]
pub struct Promotion {
    pub instance: ResourceId,
    pub node: Option<NodeId>,
    pub score: Tally,
    pub verdict: PromotionVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PromotionVerdict {
    Promoted,
    /// Its promotion score is below zero, or that of a member of its group is.
    Negative,
    /// `promoted-max` instances rank higher.
    Outranked,
    /// `promoted-node-max` instances on its node rank higher.
    NodeFull,
    /// It, or a member of its group, runs nowhere.
    NotRunning,
    NodeUnavailable,
    /// It is not managed, and not promoted now.
    Unmanaged,
    /// `no-quorum-policy="freeze"`.
    NoQuorum,
}

impl Assigner<'_> {
    pub(super) fn promote(&mut self, clone: ResourceId, cloning: Cloning) {
        let (instances, sightings) = (self.instances(clone), self.sightings(clone));
        let own_scores: Vec<Tally> =
            instances.iter().map(|&id| self.own_promotion_score(id, clone, &sightings)).collect();
        self.out.in_promotion[clone] = true;
        self.weighing[clone] = true;
        let scores = self.with_clone_scores(clone, &instances, own_scores);
        let ranking = self.rank(clone, &instances, &scores);
        self.weighing[clone] = false;

        let mut promoted_on: Vec<NodeId> = Vec::new();
        for &index in &ranking {
            let (instance, score) = (instances[index], scores[index].clone());
            let verdict = self.judge(instance, score.score(), cloning, &promoted_on);
            let node = self.node(instance);
            promoted_on.extend(node.filter(|_| verdict == PromotionVerdict::Promoted));
            self.give_role(instance, verdict);
            self.out.promotions.push(Promotion { instance, node, score, verdict });
        }
        self.out.instance_order.insert(clone, ranking.into_iter().map(|index| instances[index]).collect());
    }

    /// From the promotion attribute, the locations for the promoted role, and the instance's own colocations.
    fn own_promotion_score(&mut self, instance: ResourceId, clone: ResourceId, sightings: &Sightings) -> Tally {
        let cluster = self.cluster;
        if self.out.state.role(cluster, instance) == Role::Started {
            for id in cluster.subtree(instance) {
                let role = &mut self.out.state.resources[id].role;
                *role = if *role == Role::Started { Role::Unpromoted } else { *role };
            }
        }
        let Some(node) = self.node(instance) else { return Tally::default() };

        let next_role = self.out.state.next_role(cluster, instance);
        let held_by = cluster.primitives_in(instance).find_map(|id| self.out.state.resources[id].held_by);
        let opening = match next_role {
            Role::Promoted => None,
            Role::Stopped | Role::Unpromoted => Some((Score::BAN, held_by.unwrap_or(Cause::NotRunning))),
            Role::Started | Role::Unknown => Some(match self.opening_promotion_score(instance, node, sightings) {
                Some(score) => (score, Cause::PromotionAttribute),
                None => (Score::new(-1), Cause::NoPromotionAttribute),
            }),
        };
        if let Some((score, cause)) = opening {
            self.out.priorities[instance] = Tally::default();
            self.out.priorities[instance].change(ScoreChange::Set(score), cause);
        }
        self.add_promoted_locations(instance, clone, node);
        for id in self.colocations(instance, Side::Dependent) {
            self.follow(instance, self.out.constraints.colocations.all[id].primary, id);
        }

        let mut score = self.out.priorities[instance].clone();
        if next_role == Role::Promoted {
            score.change(ScoreChange::Set(Score::INFINITY), Cause::Unmanaged(instance));
        }
        score
    }

    fn add_promoted_locations(&mut self, instance: ResourceId, clone: ResourceId, node: NodeId) {
        let of_bundle =
            self.cluster.resources[clone].parent.into_iter().flat_map(|bundle| self.locations[bundle].iter().rev());
        for &id in self.locations[instance].iter().chain(of_bundle).chain(&self.locations[clone]) {
            let location = &self.out.constraints.locations[id];
            if let Some(score) = location.score_on(node).filter(|_| location.role == Role::Promoted) {
                self.out.priorities[instance].change(ScoreChange::Add(score), Cause::Location(id));
            }
        }
    }

    /// The instances' scores go into the clone's row, where what depends on the promoted role has its say. Each
    /// instance that was not ruled out already then takes the score of its node.
    fn with_clone_scores(&mut self, clone: ResourceId, instances: &[ResourceId], mut scores: Vec<Tally>) -> Vec<Tally> {
        let (before, mark) = (self.out.board[clone].draft(), self.out.board[clone].mark());
        for (&instance, score) in instances.iter().zip(&scores).filter(|(_, score)| !score.score().is_negative()) {
            if let Some(node) = self.node(instance).filter(|&node| before.get(node).is_some()) {
                self.out.board[clone].change(node, ScoreChange::Add(score.score()), Cause::InstancePromotion(instance));
            }
        }
        if !self.has(Behaviour::PromotionColocationCountsOnce) {
            for id in self.colocations(clone, Side::Dependent) {
                if self.out.constraints.colocations.all[id].dependent_role == Role::Promoted {
                    self.heed_primary(clone, id);
                }
            }
        }
        for id in self.colocations(clone, Side::Primary) {
            if self.out.constraints.colocations.all[id].primary_role == Role::Promoted {
                self.heed_dependent(clone, id);
            }
        }
        self.require_tickets(clone);

        for (&instance, score) in instances.iter().zip(&mut scores) {
            let state = &self.out.state.resources[instance];
            match self.node(instance) {
                _ if !state.is_managed() && state.next_role == Role::Promoted => {
                    score.change(ScoreChange::Set(Score::INFINITY), Cause::Unmanaged(instance));
                }
                None if self.has(Behaviour::InactiveInstanceIsBanned) => {
                    score.change(ScoreChange::Set(Score::BAN), Cause::NotRunning);
                }
                None => {}
                Some(_) if score.score().is_negative() => {}
                Some(node) => {
                    score.change(ScoreChange::Add(before.get(node).unwrap_or_default()), Cause::CloneScore);
                    self.take_over_steps(score, instance, node, mark);
                }
            }
        }
        scores
    }

    fn take_over_steps(&self, score: &mut Tally, instance: ResourceId, node: NodeId, since: Mark) {
        let row = &self.out.board[self.cluster.outermost(instance)];
        let steps = row.steps(node, since, row.mark()).filter(|step| step.cause != Cause::InstancePromotion(instance));
        steps.for_each(|step| score.change(step.change, step.cause));
    }

    fn require_tickets(&mut self, clone: ResourceId) {
        for id in self.out.constraints.tickets.indices() {
            let rule = &self.out.constraints.tickets[id];
            if rule.resource == clone && rule.role == Role::Promoted && rule.state != TicketState::Granted {
                self.ban_everywhere(clone, Cause::Ticket(id));
            }
        }
    }

    /// Positions in `instances`: by promotion score, then by present role, then by claim.
    fn rank(&mut self, clone: ResourceId, instances: &[ResourceId], scores: &[Tally]) -> Vec<usize> {
        let claims: Vec<Claim> = instances.iter().map(|&instance| self.claim(instance, clone)).collect();
        let merit =
            |index: usize| Reverse((scores[index].score(), self.out.state.role(self.cluster, instances[index])));
        let mut ranking: Vec<usize> = (0..instances.len()).collect();
        merge_sort(&mut ranking, &mut |a, b| merit(a).cmp(&merit(b)).then(claims[a].compare(claims[b], self.cluster)));
        ranking
    }

    fn judge(&self, instance: ResourceId, score: Score, cloning: Cloning, promoted_on: &[NodeId]) -> PromotionVerdict {
        let clone = self.cluster.outermost(instance);
        if self.node(instance).is_none() {
            return PromotionVerdict::NotRunning;
        } else if score.is_negative() {
            return PromotionVerdict::Negative;
        } else if promoted_on.len() >= cloning.promoted_max && self.out.state.resources[clone].is_managed() {
            return PromotionVerdict::Outranked;
        }
        let is_full =
            |node: NodeId| promoted_on.iter().filter(|&&other| other == node).count() >= cloning.promoted_node_max;
        let objection = self.cluster.subtree(instance).find_map(|part| self.objection(part, clone, &is_full));
        let must_wait = self.is_frozen() && self.out.state.resources[instance].role < Role::Promoted;
        objection.unwrap_or(if must_wait { PromotionVerdict::NoQuorum } else { PromotionVerdict::Promoted })
    }

    fn objection(
        &self,
        part: ResourceId,
        clone: ResourceId,
        is_full: &dyn Fn(NodeId) -> bool,
    ) -> Option<PromotionVerdict> {
        let Some(node) = self.node(part) else { return Some(PromotionVerdict::NotRunning) };
        let is_running = self.cluster.nodes[node].launcher().is_none_or(|launcher| self.node(launcher).is_some());
        if self.out.board[clone].get(node).is_none() {
            Some(PromotionVerdict::NodeUnavailable)
        } else if !self.out.state.resources[part].is_managed() {
            (self.out.state.role(self.cluster, part) != Role::Promoted).then_some(PromotionVerdict::Unmanaged)
        } else if self.out.priorities[part].score().is_negative() {
            Some(PromotionVerdict::Negative)
        } else if !self.is_available(node) || !is_running {
            Some(PromotionVerdict::NodeUnavailable)
        } else {
            is_full(node).then_some(PromotionVerdict::NodeFull)
        }
    }

    fn give_role(&mut self, instance: ResourceId, verdict: PromotionVerdict) {
        for id in self.cluster.subtree(instance) {
            let runs = self.cluster.members(&id).iter().any(|&member| self.own_node(member).is_some());
            let next_role = &mut self.out.state.resources[id].next_role;
            *next_role = match (verdict, *next_role) {
                (PromotionVerdict::Promoted, Role::Unknown) => Role::Promoted,
                (PromotionVerdict::Promoted, held) => held,
                _ if runs => Role::Unpromoted,
                _ => Role::Stopped,
            };
        }
    }
}
