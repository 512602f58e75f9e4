//! The user's own preference, where it has lost. Whoever wrote it expects it to work.

use base::words;
use pacemaker_cib::cib::Constraint;
use pacemaker_cib::ids::{LocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::constraints::Side;

use super::cause_wording::cite;
use super::contest::Duel;
use super::obstacle::Aim;
use super::{Explainer, Fact};

/// Location constraints that, taken alone, would have put a resource or its promoted role on another node.
#[derive(Clone, Copy)]
pub(super) struct LostPreference<'a> {
    /// The one that does most for `favoured`.
    constraint: &'a Constraint,
    /// What it gives, and to which node: it draws to the favoured one, or keeps from the chosen one.
    gives: (Score, NodeId),
    pub favoured: NodeId,
}

impl<'a> Explainer<'a> {
    pub(super) fn lost_preference(
        self,
        resource: ResourceId,
        chosen: NodeId,
        others: &[NodeId],
        aim: Aim,
    ) -> Option<LostPreference<'a>> {
        let (all, whole) = (&self.assignment.constraints.locations, self.cluster.root(resource));
        let counts = |&id: &LocationId| {
            self.cluster.root(all[id].resource) == whole
                && (aim == Aim::Promote || all[id].role != Role::Promoted)
                && self.constraint_of(id).is_some()
        };
        let locations: Vec<LocationId> = all.indices().filter(counts).collect();
        let score = |id: LocationId, node: NodeId| all[id].score_on(node).unwrap_or_default();
        let total = |node: NodeId| locations.iter().fold(Score::ZERO, |sum, &id| sum + score(id, node));
        let favoured = others.iter().rev().copied().max_by_key(|&node| total(node))?;
        if total(favoured) <= total(chosen) {
            return None;
        }
        let lead = |&id: &LocationId| score(id, favoured).value() - score(id, chosen).value();
        let id = locations.iter().rev().copied().max_by_key(lead)?;
        let node = if score(id, favoured).is_positive() { favoured } else { chosen };
        Some(LostPreference { constraint: self.constraint_of(id)?, gives: (score(id, node), node), favoured })
    }

    /// The location that gives a node most, among those of a dependent that has no score of its own and of all that follow it.
    pub(super) fn origin_of_influence(self, dependent: ResourceId, node: NodeId) -> Option<Fact> {
        const MOST_FOLLOWERS: usize = 50;
        let (mut followers, mut next) = (vec![dependent], 0);
        while let Some(&primary) = followers.get(next).filter(|_| followers.len() < MOST_FOLLOWERS) {
            for id in self.assignment.colocations(self.cluster, primary, Side::Primary) {
                let colocation = self.colocation(id);
                if colocation.score.is_positive() && !followers.contains(&colocation.dependent) {
                    followers.push(colocation.dependent);
                }
            }
            next += 1;
        }
        let locations = followers.iter().take(MOST_FOLLOWERS).flat_map(|&follower| self.locations(follower));
        let scored = locations.filter_map(|id| Some((self.location(id).score_on(node)?, self.constraint_of(id)?, id)));
        let (score, constraint, id) = scored.filter(|it| it.0.is_positive()).min_by_key(|it| -it.0)?;
        let (name, label) = (self.name(self.location(id).resource), self.node_name(node));
        let text = format!("That goes back to {}, which gives {name} {score} on {label}.", constraint.id);
        Some(cite(constraint, text).ground(format!(", owing to {} on {name}", constraint.id)))
    }

    /// What a verdict ends in, such as ` despite web-on-birch (+50 on birch)`.
    pub(super) fn despite(self, lost: Option<LostPreference>) -> String {
        lost.map(|lost| format!(" despite {} ({})", lost.constraint.id, self.amount(lost))).unwrap_or_default()
    }

    fn amount(self, LostPreference { gives: (score, node), .. }: LostPreference) -> String {
        format!("{}{score} on {}", if score.is_positive() { "+" } else { "" }, self.node_name(node))
    }

    /// `duel` is the one that the favoured node has lost. There is none if it could not take part.
    pub(super) fn outweighed(self, lost: LostPreference, duel: Option<&Duel>) -> Fact {
        let favoured = self.node_name(lost.favoured);
        let outcome = match duel.map(|duel| words::list_of_any(self.advantages_in_brief(duel))) {
            Some(Some(causes)) => format!("is outweighed by {causes}"),
            Some(None) => format!("only draws level on {favoured}"),
            None => format!("counts for nothing while {favoured} is ruled out"),
        };
        Fact::new(format!("The preference {} ({}) {outcome}.", lost.constraint.id, self.amount(lost)))
            .at(lost.constraint.span)
    }
}
