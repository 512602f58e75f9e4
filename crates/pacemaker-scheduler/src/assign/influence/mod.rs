//! Passing the preferences of one resource on to those that it is colocated with.
//!
//! A primary is placed before its dependents, so it takes their scores into account first: each scaled by its
//! colocation's share of INFINITY, and so on down the chain.

mod old_groups;

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::Assigner;
use super::budget::Chain;
use crate::board::{Cause, ScoreChange, ScoreRow};
use crate::constraints::{Colocation, Side};

/// One pass along a chain of colocations.
struct Walk {
    /// Whose scores are being worked out.
    target: ResourceId,
    draft: ScoreRow,
    /// The side that each resource on the way is on, in the colocations that lead further.
    side: Side,
    reach: InfluenceLimit,
    /// Nodes whose score `InfluenceLimit::Capped` dropped to 1. They count as unusable until that link is finished.
    capped: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum InfluenceLimit {
    Full,
    /// No score may turn negative: dependents can reorder a clone's nodes but not take any away.
    Capped,
}

/// What becomes of a link that leaves the target no node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DeadEnd {
    Dropped,
    Kept,
}

/// How a link that leads to a group is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GroupWeighing {
    /// The first member leads to the others, and to all that is colocated with the group.
    FirstMember,
    BothEnds,
    /// As `BothEnds`, except for the first link of a chain.
    WithFollowers,
}

#[derive(Clone, Copy)]
struct InfluenceLink {
    id: ColocationId,
    /// The side that the resource before the link is on.
    side: Side,
    source: ResourceId,
    factor: f32,
}

impl Assigner<'_> {
    /// Lets the dependent of a colocation have its say in the scores of `primary`.
    pub(super) fn heed_dependent(&mut self, primary: ResourceId, id: ColocationId) {
        let colocation = &self.out.constraints.colocations.all[id];
        let is_hopeless = self.out.board[primary].scores().all(|(_, score)| score.is_ban());
        if is_hopeless || !self.has_influence(colocation, colocation.primary) {
            return;
        }
        let reach = if self.cluster.resources[primary].as_clone().is_some() {
            InfluenceLimit::Capped
        } else {
            InfluenceLimit::Full
        };
        let mut walk = Walk::new(primary, self.out.board[primary].draft(), Side::Primary, reach);
        self.weigh_first_link(&mut walk, self.link(id, Side::Primary, 1.0), DeadEnd::Dropped);
        self.adopt(&walk);
    }

    /// Adds the scores of a colocation's primary, and of all else that follows it, to those of `clone`.
    pub(super) fn heed_primary(&mut self, clone: ResourceId, id: ColocationId) {
        let is_required = self.out.constraints.colocations.all[id].score == Score::INFINITY;
        let dead_end = if is_required { DeadEnd::Kept } else { DeadEnd::Dropped };
        let mut walk = Walk::new(clone, self.out.board[clone].draft(), Side::Primary, InfluenceLimit::Full);
        self.weigh_first_link(&mut walk, self.link(id, Side::Dependent, 1.0), dead_end);
        self.adopt(&walk);
    }

    fn adopt(&mut self, walk: &Walk) {
        self.budget.record(walk.draft.step_count());
        self.out.board[walk.target].adopt(&walk.draft);
    }

    /// The resource's scores together with those of all that it follows. This only orders the turns.
    pub(super) fn scores_with_primaries(&mut self, resource: ResourceId) -> ScoreRow {
        let is_group = self.cluster.resources[resource].as_group().is_some();
        let start = self.cluster.resources[resource].children.last().copied().filter(|_| is_group).unwrap_or(resource);
        let mut walk = Walk::new(start, self.out.board[start].draft(), Side::Dependent, InfluenceLimit::Full);
        (self.weighing[resource], self.weighing[start]) = (true, true);
        if self.leaves_a_node(&walk) {
            self.go_further(&mut walk, start, 1.0);
        }
        self.weighing[start] = false;
        if is_group && self.group_weighing() != GroupWeighing::FirstMember && self.leaves_a_node(&walk) {
            self.go_further(&mut walk, resource, 1.0);
        }
        self.weighing[resource] = false;
        walk.draft
    }

    /// How much all that is colocated with `instance` likes `node`. This only orders instances.
    pub(super) fn colocated_score(&mut self, instance: ResourceId, parent: ResourceId, node: NodeId) -> Score {
        let holder = if self.has(Behaviour::InstancesInheritAll) { instance } else { parent };
        let mut draft = ScoreRow::new(self.cluster.nodes.len());
        draft.change(node, ScoreChange::Set(self.out.state.nodes[node].standing), Cause::NodeStanding);
        let mut walk = Walk::new(instance, draft, Side::Primary, InfluenceLimit::Full);
        for id in self.colocations(holder, Side::Dependent) {
            self.weigh(&mut walk, self.link(id, Side::Dependent, 1.0), DeadEnd::Kept);
        }
        walk.reach = InfluenceLimit::Capped;
        for id in self.colocations(holder, Side::Primary) {
            if self.has_influence(&self.out.constraints.colocations.all[id], instance) {
                self.weigh(&mut walk, self.link(id, Side::Primary, 1.0), DeadEnd::Kept);
            }
        }
        walk.draft.get(node).unwrap_or_default()
    }

    fn has_influence(&self, colocation: &Colocation, primary: ResourceId) -> bool {
        colocation.has_influence(self.cluster, &self.out.state, primary)
    }

    fn group_weighing(&self) -> GroupWeighing {
        if self.has(Behaviour::ColocationsAreInherited) {
            GroupWeighing::FirstMember
        } else if self.has(Behaviour::GroupsAreWeighedAlike) {
            GroupWeighing::BothEnds
        } else {
            GroupWeighing::WithFollowers
        }
    }

    // Single precision, and this order of operations, give Pacemaker's roundings.
    fn link(&self, id: ColocationId, side: Side, factor: f32) -> InfluenceLink {
        let colocation = &self.out.constraints.colocations.all[id];
        let factor = factor * colocation.score.value() as f32 / Score::INFINITY.value() as f32;
        InfluenceLink { id, side, source: colocation.partner(side), factor }
    }

    fn weigh_first_link(&mut self, walk: &mut Walk, link: InfluenceLink, dead_end: DeadEnd) {
        let source = &self.cluster.resources[link.source];
        match (source.as_group().and(source.children.first()), self.group_weighing()) {
            (Some(&first), GroupWeighing::WithFollowers) => self.weigh_with_followers(walk, link, first, dead_end),
            _ => self.weigh(walk, link, dead_end),
        }
    }

    fn weigh(&mut self, walk: &mut Walk, link: InfluenceLink, dead_end: DeadEnd) {
        let affordable =
            self.budget.spend(self.cluster.nodes.len() + 16) && self.budget.could_record(walk.draft.step_count());
        if self.weighing[link.source] || !affordable || !self.budget.descend(Chain::Dependents) {
            return;
        }
        self.weighing[link.source] = true;
        let source = &self.cluster.resources[link.source];
        match source.as_group().and(source.children.first()) {
            Some(&first) if self.group_weighing() == GroupWeighing::FirstMember => {
                self.weigh(walk, InfluenceLink { source: first, ..link }, dead_end);
            }
            Some(_) => self.weigh_both_ends(walk, link, &source.children, dead_end),
            None => self.try_link(walk, (link.source, link.factor), dead_end, |it, walk| it.add_share(walk, link)),
        }
        self.weighing[link.source] = false;
        self.budget.ascend(Chain::Dependents);
    }

    /// Applies `add`. If the target still has a node, follows the colocations of `from`, scaled by `factor`.
    fn try_link(
        &mut self,
        walk: &mut Walk,
        (from, factor): (ResourceId, f32),
        dead_end: DeadEnd,
        add: impl FnOnce(&mut Self, &mut Walk),
    ) {
        let (mark, capped) = (walk.draft.mark(), walk.capped.len());
        add(self, walk);
        if self.leaves_a_node(walk) {
            self.go_further(walk, from, factor);
        } else if dead_end == DeadEnd::Dropped {
            // A dependent that can run nowhere must not take its primary down with it.
            walk.draft.rewind(mark);
            return walk.capped.truncate(capped);
        }
        walk.capped.clear();
    }

    fn go_further(&mut self, walk: &mut Walk, from: ResourceId, factor: f32) {
        let factor = if self.has(Behaviour::ChainedScoresFade) { factor } else { factor.signum() };
        for id in self.colocations(from, walk.side) {
            let colocation = &self.out.constraints.colocations.all[id];
            if walk.side == Side::Dependent || self.has_influence(colocation, colocation.primary) {
                self.weigh(walk, self.link(id, walk.side, factor), DeadEnd::Dropped);
            }
        }
    }

    fn add_share(&self, walk: &mut Walk, link: InfluenceLink) {
        let colocation = &self.out.constraints.colocations.all[link.id];
        for (node, theirs) in self.preferences_of_source(link, walk.target) {
            let Some(before) = walk.draft.get(node).filter(|_| !walk.capped.contains(&node)) else { continue };
            if link.factor < 0.0 && theirs.is_negative() && !self.should_make_way(colocation, theirs) {
                continue;
            }
            let (share, colocation, dependent) = (scale(theirs, link.factor), link.id, link.source);
            if walk.reach == InfluenceLimit::Full || before.is_negative() || !(before + share).is_negative() {
                let cause = match link.side {
                    Side::Primary => Cause::Influence { colocation, dependent },
                    Side::Dependent => Cause::PrimaryScore { colocation, primary: link.source },
                };
                walk.draft.change(node, ScoreChange::Add(share), cause);
            } else if before.is_positive() {
                walk.draft.change(
                    node,
                    ScoreChange::Set(Score::new(1)),
                    Cause::CappedInfluence { colocation, dependent },
                );
                walk.capped.push(node);
            }
        }
    }

    /// Whether an anti-colocated dependent's negative score should draw the primary there, to free its only node.
    fn should_make_way(&self, colocation: &Colocation, rival_score: Score) -> bool {
        let usable = self.out.board[colocation.dependent].scores().filter(|(_, score)| !score.is_negative());
        self.has(Behaviour::PrimaryMakesWay)
            && self.cluster.resources[colocation.primary].settings.stickiness < -rival_score
            && self.has_influence(colocation, colocation.primary)
            && usable.take(2).count() == 1
    }

    /// For each node of `target`, the best score that the link's source has on an available node of the same place. Most
    /// are zero, which changes nothing, and those are left out.
    fn preferences_of_source(&self, link: InfluenceLink, target: ResourceId) -> Vec<(NodeId, Score)> {
        let with_group = self.with_group_locations(link);
        let (row, nodes) = (with_group.as_ref().unwrap_or(&self.out.board[link.source]), &self.out.state.nodes);
        let usable = row
            .cells()
            .iter()
            .zip(nodes)
            .map(|(cell, node)| cell.filter(|_| node.is_available()).unwrap_or(Score::BAN));
        let matters = |&(_, score): &(NodeId, Score)| score != Score::ZERO;
        if self.is_by_node(link.id, link.source) && self.is_by_node(link.id, target) {
            return self.cluster.node_ids().zip(usable).filter(matters).collect();
        }
        let (own_place, place_of_target) = (self.place_of(link.id, link.source), self.place_of(link.id, target));
        let mut best = vec![Score::BAN; nodes.len() + 1];
        for (node, score) in self.cluster.node_ids().zip(usable) {
            let slot = &mut best[own_place(Some(node))];
            *slot = score.max(*slot);
        }
        self.cluster.node_ids().map(|node| (node, best[place_of_target(Some(node))])).filter(matters).collect()
    }

    /// Only a group's first member carries its location scores. A later one that a constraint names speaks for them too.
    fn with_group_locations(&self, link: InfluenceLink) -> Option<ScoreRow> {
        let colocation = &self.out.constraints.colocations.all[link.id];
        let group =
            self.cluster.resources[link.source].parent.filter(|&id| self.cluster.resources[id].as_group().is_some())?;
        let is_first = self.cluster.resources[group].children.first() == Some(&link.source);
        if is_first
            || !colocation.is_explicit()
            || colocation.dependent != link.source
            || !self.has(Behaviour::MemberCarriesGroupLocations)
        {
            return None;
        }
        let mut row = self.out.board[link.source].draft();
        for &id in &self.locations[group] {
            let location = &self.out.constraints.locations[id];
            if location.role.covers(self.out.state.resources[link.source].next_role) {
                for &(node, score) in &location.scores {
                    row.change(node, ScoreChange::Add(score), Cause::Location(id));
                }
            }
        }
        Some(row)
    }

    fn leaves_a_node(&self, walk: &Walk) -> bool {
        walk.draft
            .scores()
            .any(|(node, score)| !score.is_negative() && self.is_available(node) && !walk.capped.contains(&node))
    }
}

impl Walk {
    fn new(target: ResourceId, draft: ScoreRow, side: Side, reach: InfluenceLimit) -> Walk {
        Walk { target, draft, side, reach, capped: Vec::new() }
    }
}

/// Rounds half away from zero. A share too small to show still counts as 1, with the factor's sign.
fn scale(score: Score, factor: f32) -> Score {
    match f64::from(factor * score.value() as f32).round() as i64 {
        0 if score != Score::ZERO && factor != 0.0 => Score::new(factor.signum() as i64),
        share => Score::new(share),
    }
}
