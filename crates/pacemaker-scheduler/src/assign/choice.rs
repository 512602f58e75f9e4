//! Choosing among the nodes of a finished row.

use std::cmp::Ordering;

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::{Assigner, Placement};
use crate::cluster::PlacementStrategy;

/// What decides between nodes of equal score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreak {
    /// The resource is running there, or is migrating there.
    AlreadyThere,
    MostCapacity,
    /// No node has room for all that must run together. Among equally roomy nodes, Pacemaker's pick is arbitrary.
    Roomiest,
    FewestResources,
    Name,
}

type Candidate = (NodeId, Score);

impl Assigner<'_> {
    pub(super) fn choose(&self, primitive: ResourceId, prefer: Option<NodeId>) -> Placement {
        let row = &self.out.board[primitive];
        let current = self.current_node(primitive);
        let Some((best, top)) = self.best_of(row.scores(), current) else { return Placement::NoNode };
        let is_as_good = |&node: &NodeId| row.get(node).is_some_and(|score| score >= top) && self.is_available(node);

        // At zero, nothing keeps a resource where it is: it goes to the node that has the least to do. So do the
        // instances of a unique clone at any score, which spreads them evenly.
        let parent = self.cluster.resources[primitive].parent.map(|parent| &self.cluster.resources[parent]);
        let clings = top.is_positive() && !parent.is_some_and(|it| it.as_clone().is_some() && it.settings.unique);
        let stays = |node: &NodeId| clings && self.is_available(best) && self.can_keep(*node) && is_as_good(node);
        let preferred = prefer.filter(|node| is_as_good(node) && row.admits(*node));
        let chosen = preferred.or(current.filter(stays)).unwrap_or(best);
        // A guest node that is down may yet be started in this transition.
        if !row.admits(chosen) || !(self.is_available(chosen) || self.cluster.nodes[chosen].is_guest()) {
            return Placement::NoNode;
        }

        let rivals = row.scores().filter(|&(node, score)| score >= top && node != chosen && self.is_available(node));
        let rival = self.best_of(rivals, current);
        let heading_to = self.out.state.resources[primitive].migration.map(|migration| migration.target);
        let tie_break = rival.and_then(|rival| match Some(chosen) {
            node if node == current || node == heading_to => Some(TieBreak::AlreadyThere),
            node if node == preferred => Some(TieBreak::Roomiest),
            _ => self.compare_nodes((chosen, top), rival, current).1,
        });
        Placement::On(chosen, tie_break)
    }

    /// The placement holds what beat the runner-up. Other nodes of equal score may have fallen at an earlier hurdle.
    pub(super) fn note_tie_breaks(&mut self, primitive: ResourceId, placement: Placement) {
        self.out.other_tie_breaks.remove(&primitive);
        let Placement::On(chosen, Some(decisive)) = placement else { return };
        let (row, current) = (&self.out.board[primitive], self.current_node(primitive));
        let top = row.get(chosen).unwrap_or_default();
        if decisive == TieBreak::Roomiest || (decisive == TieBreak::AlreadyThere && top.is_positive()) {
            return;
        }
        let others = row.scores().filter_map(|rival| match self.compare_nodes((chosen, top), rival, current) {
            (Ordering::Less, Some(tie_break)) if tie_break != decisive => Some((rival.0, tie_break)),
            _ => None,
        });
        let others = others.collect();
        self.out.other_tie_breaks.insert(primitive, others);
    }

    /// Whether the node by itself is fit to hold on to what runs there.
    pub(super) fn can_keep(&self, node: NodeId) -> bool {
        self.is_available(node) && !self.out.state.nodes[node].standing.is_negative()
    }

    pub(super) fn best_of(
        &self,
        candidates: impl Iterator<Item = Candidate>,
        current: Option<NodeId>,
    ) -> Option<Candidate> {
        // Breaking a tie costs far more than comparing scores, so it is done only at the top.
        let (mut top, mut equals) = (Score::BAN, Vec::new());
        for candidate in candidates {
            if candidate.1 < top || self.usable_score(candidate) < top {
                continue;
            }
            if self.usable_score(candidate) > top {
                top = candidate.1;
                equals.clear();
            }
            equals.push(candidate);
        }
        equals.into_iter().min_by(|&a, &b| self.compare_nodes(a, b, current).0)
    }

    fn usable_score(&self, (node, score): Candidate) -> Score {
        if score.is_ban() || self.is_available(node) { score } else { Score::BAN }
    }

    /// `Less` if `a` is the better node, with the tie-break if it took one.
    pub(super) fn compare_nodes(
        &self,
        a: Candidate,
        b: Candidate,
        current: Option<NodeId>,
    ) -> (Ordering, Option<TieBreak>) {
        let by_score = self.usable_score(b).cmp(&self.usable_score(a));
        if by_score.is_ne() {
            return (by_score, None);
        }
        let tie_breaks: &[TieBreak] = match self.cluster.options.placement {
            PlacementStrategy::Minimal => &[],
            PlacementStrategy::Balanced => &[TieBreak::MostCapacity, TieBreak::FewestResources, TieBreak::AlreadyThere],
            _ => &[TieBreak::FewestResources, TieBreak::AlreadyThere],
        };
        let (a, b) = (a.0, b.0);
        let by = |&tie_break: &TieBreak| {
            let ordering = match tie_break {
                TieBreak::MostCapacity | TieBreak::Roomiest => self.out.capacities.compare(b, a),
                TieBreak::FewestResources => self.load[a].cmp(&self.load[b]),
                TieBreak::AlreadyThere => (Some(b) == current).cmp(&(Some(a) == current)),
                TieBreak::Name => self.cluster.nodes[a].name.cmp(&self.cluster.nodes[b].name),
            };
            ordering.is_ne().then_some((ordering, Some(tie_break)))
        };
        tie_breaks.iter().chain([&TieBreak::Name]).find_map(by).unwrap_or((Ordering::Equal, None))
    }
}
