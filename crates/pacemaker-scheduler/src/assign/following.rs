//! What a placed primary does to the scores of a resource that is colocated with it.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;

use super::{Assigner, Attempt, Placement};
use crate::board::{Cause, ScoreChange};
use crate::cluster::{Bundle, Group, Kind};
use crate::constraints::Colocation;

/// A colocation, between the parts of its two resources that it has been narrowed down to.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub id: ColocationId,
    pub dependent: ResourceId,
    pub primary: ResourceId,
}

impl Tie {
    fn with(self, primary: ResourceId) -> Tie {
        Tie { primary, ..self }
    }

    fn cause(self) -> Cause {
        Cause::Colocation { colocation: self.id, primary: self.primary }
    }
}

impl Assigner<'_> {
    /// Applies a colocation to `dependent`: to its nodes if it is still to be placed, and else to its promotion.
    pub(super) fn follow(&mut self, dependent: ResourceId, primary: ResourceId, id: ColocationId) {
        let tie = Tie { id, dependent, primary };
        let members = &self.cluster.resources[dependent].children;
        match self.cluster.resources[dependent].as_group() {
            None => self.follow_any(tie),
            Some(Group { colocated: true, .. }) => {
                if let Some(&first) = members.first() {
                    self.on_behalf_of(dependent, first, |it| it.follow(first, primary, id));
                }
            }
            Some(_) if self.terms(tie).score == Score::INFINITY => {}
            Some(_) => members.iter().for_each(|&member| {
                self.on_behalf_of(dependent, member, |it| it.follow_one(Tie { dependent: member, ..tie }));
            }),
        }
    }

    /// A cloned group's promotion score changes as its member's does.
    fn on_behalf_of(&mut self, group: ResourceId, member: ResourceId, apply: impl FnOnce(&mut Self)) {
        let before = self.out.priorities[member].steps().len();
        apply(self);
        if !self.has(Behaviour::GroupSharesPromotionColocations) {
            return;
        }
        for index in before..self.out.priorities[member].steps().len() {
            let step = self.out.priorities[member].steps()[index];
            self.out.priorities[group].change(step.change, step.cause);
        }
    }

    pub(super) fn terms(&self, tie: Tie) -> &Colocation {
        &self.out.constraints.colocations.all[tie.id]
    }

    fn follow_any(&mut self, tie: Tie) {
        // A primary that is not placed by now is in a loop with the dependent.
        let work = self.cluster.nodes.len() + 4 * self.cluster.resources[tie.primary].children.len();
        if !self.is_placed(tie.primary) || !self.budget.spend(work) {
            return;
        }
        match &self.cluster.resources[tie.primary].kind {
            Kind::Primitive => self.follow_one(tie),
            Kind::Group(group) => self.follow_group(tie, *group),
            Kind::Clone(_) => self.follow_clone(tie),
            Kind::Bundle(bundle) => self.follow_bundle(tie, bundle),
        }
    }

    /// What must run with a group needs all of it. A mere preference is content with its first member.
    fn follow_group(&mut self, tie: Tie, group: Group) {
        let members = &self.cluster.resources[tie.primary].children[..];
        let counted = match (group.colocated, self.terms(tie).score == Score::INFINITY) {
            (true, true) => &members[members.len().saturating_sub(1)..],
            (true, false) => &members[..members.len().min(1)],
            (false, true) => &[],
            (false, false) => members,
        };
        for &member in counted {
            self.follow_one(tie.with(member));
        }
    }

    fn follow_clone(&mut self, tie: Tie) {
        let terms = self.terms(tie);
        let by_role = self.cluster.resources[tie.primary].settings.promotable && terms.primary_role != Role::Unknown;
        if by_role && !self.is_placed(tie.dependent) {
            self.follow_role(tie);
        } else if by_role && terms.dependent_role == Role::Promoted {
            self.promote_beside_role(tie);
        } else if by_role && !self.has(Behaviour::UnpromotedRoleFollowsInstances) {
            // Once it was placed, only the promoted role took notice.
        } else if self.is_interleaved(terms) {
            self.follow_partner(tie, self.partner_instance(tie));
        } else if terms.score == Score::INFINITY {
            let hosts = self.instances(tie.primary).into_iter().filter_map(|instance| self.usable_node(instance));
            self.confine(tie, &hosts.collect::<Vec<NodeId>>());
        } else {
            self.instances(tie.primary).into_iter().for_each(|instance| self.follow_any(tie.with(instance)));
        }
    }

    /// Instances are always paired with a bundle's replicas, interleaved or not.
    fn follow_bundle(&mut self, tie: Tie, bundle: &Bundle) {
        let terms = self.terms(tie);
        if self.cluster.resources[terms.dependent].is_collective() {
            self.follow_partner(tie, self.partner_container(tie));
        } else if terms.score == Score::INFINITY {
            let has_role = |&container: &ResourceId| {
                let next_role =
                    self.cluster.instance_inside(container).map(|id| self.out.state.resources[id].next_role);
                terms.primary_role != Role::Promoted || next_role == Some(Role::Promoted)
            };
            let hosts = bundle.containers().filter(has_role).filter_map(|container| self.usable_node(container));
            self.confine(tie, &hosts.collect::<Vec<NodeId>>());
        } else {
            bundle.containers().for_each(|container| self.follow_one(tie.with(container)));
        }
    }

    fn follow_partner(&mut self, tie: Tie, partner: Option<ResourceId>) {
        match partner {
            Some(partner) => self.follow_any(tie.with(partner)),
            None if self.terms(tie).score == Score::INFINITY => {
                self.out.state.resources[tie.dependent].hold(Role::Stopped, Cause::NoPartner(tie.id));
                self.settle(tie.dependent, Placement::NoPartner(tie.id), Attempt::FINAL);
            }
            None => {}
        }
    }

    /// Follows the instances of a promotable clone that will have the role that the colocation names.
    fn follow_role(&mut self, tie: Tie) {
        let Colocation { score, dependent_role, primary_role, .. } = *self.terms(tie);
        let mut holders = self.instances(tie.primary);
        holders.retain(|&instance| self.out.state.next_role(self.cluster, instance) == primary_role);
        if score != Score::INFINITY {
            for host in holders.iter().filter_map(|&instance| self.node(instance)).collect::<Vec<NodeId>>() {
                let together = self.together_with(tie, Some(host));
                self.change_row(tie, |node| together[node].then_some(ScoreChange::Add(score)));
            }
        } else if (dependent_role, primary_role) != (Role::Promoted, Role::Promoted) {
            // The dependent takes over the score with which each such instance was placed.
            let scores = self.scores_at_placement(&holders);
            self.change_row(tie, |node| Some(scores[node].map_or(ScoreChange::BAN, ScoreChange::Add)));
            self.list_foreign_hosts(tie, self.cluster.node_ids().filter(|&node| scores[node].is_some()));
        }
    }

    fn scores_at_placement(&self, instances: &[ResourceId]) -> IndexVec<NodeId, Option<Score>> {
        let mut scores = index_vec![None; self.cluster.nodes.len()];
        for &instance in instances {
            if let Some(node) = self.node(instance) {
                let placed = self.cluster.members(&instance).iter().find(|&&member| self.node(member).is_some());
                scores[node] = placed.map(|&member| match self.out.placements[member] {
                    Some(Placement::Left(_)) => self.out.state.nodes[node].standing,
                    _ => self.out.board.deciding_scores(member)[node].unwrap_or_default(),
                });
            }
        }
        scores
    }

    fn promote_beside_role(&mut self, tie: Tie) {
        let score = self.terms(tie).score;
        let change = match self.partner_in_role(tie) {
            Some(_) => ScoreChange::Add(score),
            None if score == Score::INFINITY => ScoreChange::BAN,
            None => return,
        };
        self.out.priorities[tie.dependent].change(change, tie.cause());
    }

    /// Follows a primitive.
    fn follow_one(&mut self, tie: Tie) {
        let terms = self.terms(tie);
        if !self.is_placed(tie.primary) {
            return;
        }
        if terms.dependent_role >= Role::Unpromoted && self.is_up_for_promotion(tie.dependent) {
            self.adjust_promotion(tie);
        } else if !self.is_placed(tie.dependent) && self.roles_fit(terms, tie.dependent, tie.primary) {
            self.adjust_nodes(tie);
        }
    }

    pub(super) fn roles_fit(&self, terms: &Colocation, dependent: ResourceId, primary: ResourceId) -> bool {
        let is_inverted = terms.score.is_negative() && !self.has(Behaviour::AntiColocationHeedsRoles);
        let fits =
            |named: Role, resource| named == Role::Unknown || (named == self.next_role_inside(resource)) != is_inverted;
        fits(terms.dependent_role, dependent) && fits(terms.primary_role, primary)
    }

    fn adjust_nodes(&mut self, tie: Tie) {
        let (score, is_mandatory) = (self.terms(tie).score, self.terms(tie).is_mandatory());
        let mark = self.out.board[tie.dependent].mark();
        match self.own_node(tie.primary) {
            None if score.is_negative() => {}
            None => self.change_row(tie, |_| Some(ScoreChange::Add(-score))),
            host => {
                let together = self.together_with(tie, host);
                self.change_row(tie, |node| match score {
                    Score::INFINITY => (!together[node]).then_some(ScoreChange::BAN),
                    _ => together[node].then_some(ScoreChange::Add(score)),
                });
            }
        }
        // A preference is never a reason to stop.
        if !is_mandatory && !self.has_a_node(tie.dependent) {
            self.out.board[tie.dependent].rewind(mark);
        }
    }

    fn adjust_promotion(&mut self, tie: Tie) {
        let Some(node) = self.own_node(tie.dependent) else { return };
        let Colocation { score, dependent_role, primary_role, .. } = *self.terms(tie);
        let host = self.own_node(tie.primary);
        let is_together = self.together_with(tie, host)[node];
        let has_role = primary_role.covers(self.next_role_inside(tie.primary));
        let counts = if self.has(Behaviour::PromotionColocationCountsOnce) {
            has_role || host.is_none()
        } else {
            host.is_some() && (has_role || !is_together)
        };
        let change = match (is_together, dependent_role) {
            _ if !counts => return,
            (true, Role::Promoted) => score,
            // Wanting the unpromoted role here is wanting the promoted one elsewhere.
            (true, _) => -score,
            (false, Role::Promoted) if score == Score::INFINITY => Score::BAN,
            (false, _) => return,
        };
        self.out.priorities[tie.dependent].change(ScoreChange::Add(change), tie.cause());
    }

    fn confine(&mut self, tie: Tie, hosts: &[NodeId]) {
        self.change_row(tie, |node| (!hosts.contains(&node)).then_some(ScoreChange::BAN));
        self.list_foreign_hosts(tie, hosts.iter().copied());
    }

    /// A node of the primary that the dependent is not allowed on used to join its row, banned.
    fn list_foreign_hosts(&mut self, tie: Tie, hosts: impl Iterator<Item = NodeId>) {
        if self.has(Behaviour::ColocationAddsNoNodes) {
            return;
        }
        let row = &mut self.out.board[tie.dependent];
        for host in hosts {
            if row.get(host).is_none() {
                row.change(host, ScoreChange::BAN, Cause::NotAllowed);
            }
        }
    }

    fn change_row(&mut self, tie: Tie, change: impl Fn(NodeId) -> Option<ScoreChange>) {
        let row = &mut self.out.board[tie.dependent];
        let before = row.step_count();
        row.change_each(|node| Some((change(node)?, tie.cause())));
        self.budget.record(row.step_count() - before);
    }

    /// For each node, whether the colocation counts it as the same place as `host`, where the primary is.
    fn together_with(&self, tie: Tie, host: Option<NodeId>) -> IndexVec<NodeId, bool> {
        let place = self.place_of(tie.id, tie.primary)(host);
        if self.is_by_node(tie.id, tie.dependent) {
            return self.out.constraints.colocations.places(tie.id).iter().map(|&other| other == place).collect();
        }
        let place_of = self.place_of(tie.id, tie.dependent);
        self.cluster.node_ids().map(|node| place_of(Some(node)) == place).collect()
    }

    pub(super) fn own_node(&self, resource: ResourceId) -> Option<NodeId> {
        self.out.placements[resource]?.node()
    }

    /// Whether this is, or holds, a placed instance of a promotable clone.
    pub(super) fn is_up_for_promotion(&self, resource: ResourceId) -> bool {
        let (resources, instance) = (&self.cluster.resources, self.bearer_of_role(resource));
        self.is_placed(instance)
            && resources[instance].parent.is_some_and(|parent| resources[parent].settings.promotable)
    }

    fn next_role_inside(&self, resource: ResourceId) -> Role {
        self.out.state.resources[self.bearer_of_role(resource)].next_role
    }

    /// A container has the role of what runs inside it.
    fn bearer_of_role(&self, resource: ResourceId) -> ResourceId {
        match self.cluster.instance_inside(resource) {
            Some(instance) if self.has(Behaviour::ColocationsSeeIntoBundles) => instance,
            _ => resource,
        }
    }
}
