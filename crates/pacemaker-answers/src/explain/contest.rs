//! Why one node beats another that the resource could also have.

use base::words;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::{Placement, Promotion, PromotionVerdict, TieBreak};
use pacemaker_scheduler::board::{Cause, Step};
use pacemaker_scheduler::constraints::ColocationSource;
use report::{Contest, ContestTerm, Locator};

use super::inquiry::Inquiry;
use super::obstacle::{Aim, without_bans};
use super::terms::{MOST_REASONS, Tally, Term};
use super::{Explainer, Fact};

/// The most causes that are set side by side. The smaller ones share a line.
const MOST_TERMS: usize = 6;

/// A primitive or an instance on a node, with its score.
#[derive(Clone)]
pub(super) struct Entrant {
    resource: ResourceId,
    pub node: NodeId,
    score: Score,
    tally: Tally,
}

pub(super) struct Duel {
    aim: Aim,
    pub winner: Entrant,
    pub loser: Entrant,
}

impl Entrant {
    fn new(resource: ResourceId, node: NodeId, steps: &[Step]) -> Entrant {
        Entrant {
            resource,
            node,
            score: steps.last().map_or(Score::ZERO, |step| step.after()),
            tally: Tally::of(steps),
        }
    }

    fn promoting(promotion: &Promotion) -> Option<Entrant> {
        Some(Entrant::new(promotion.instance, promotion.node?, promotion.score.steps()))
    }

    fn amount(&self, cause: Cause) -> Score {
        self.tally.amount(cause)
    }
}

impl Duel {
    /// The causes that tell the two apart, with the lead that each gives the winner, largest first.
    fn differences(&self) -> Vec<(Cause, i32)> {
        let causes =
            self.winner.tally.terms.iter().chain(&self.loser.tally.terms).map(|term| term.cause).unique().collect_vec();
        let lead = |cause: Cause| (cause, self.winner.amount(cause).value() - self.loser.amount(cause).value());
        let mut differences: Vec<(Cause, i32)> = causes.into_iter().map(lead).filter(|&(_, lead)| lead != 0).collect();
        differences.sort_by_key(|&(_, lead)| -i64::from(lead).abs());
        differences
    }

    /// Whether there is anything to set side by side.
    pub(super) fn is_worth_showing(&self) -> bool {
        !self.differences().is_empty()
    }

    /// The side on which a cause weighs more.
    fn bearer(&self, cause: Cause) -> &Entrant {
        let weight = |entrant: &Entrant| entrant.amount(cause).value().abs();
        if weight(&self.winner) >= weight(&self.loser) { &self.winner } else { &self.loser }
    }
}

impl Explainer<'_> {
    /// The chosen node against the best of `rivals`. Among equals, that is the one where the resource runs now.
    pub(super) fn duel(self, resource: ResourceId, rivals: &[NodeId]) -> Option<Duel> {
        let lead = self.lead(resource);
        let entrant = |node: NodeId| Entrant::new(lead, node, &self.steps(lead, node, Aim::Run));
        let best = rivals
            .iter()
            .rev()
            .map(|&node| entrant(node))
            .max_by_key(|it| (it.score, Some(it.node) == self.current(lead)));
        Some(Duel { aim: Aim::Run, winner: entrant(self.placed(lead)?), loser: best? })
    }

    /// An outranked instance against the last that is promoted.
    pub(super) fn promotion_duel(self, loser: &Promotion) -> Option<Duel> {
        let winner = self.promotions(loser.instance).filter(|it| it.verdict == PromotionVerdict::Promoted).last()?;
        Some(Duel { aim: Aim::Promote, winner: Entrant::promoting(winner)?, loser: Entrant::promoting(loser)? })
    }

    pub(super) fn contest(self, duel: &Duel, locator: &Locator) -> Contest {
        let Duel { winner, loser, .. } = duel;
        let signed = |score: Score| if score.is_positive() { format!("+{score}") } else { score.to_string() };
        let row = |text: String, causes: &[Cause]| {
            let sum =
                |entrant: &Entrant| signed(causes.iter().fold(Score::ZERO, |sum, &cause| sum + entrant.amount(cause)));
            ContestTerm { text, winner: sum(winner), loser: sum(loser), place: None }
        };
        let shown: Vec<Cause> = duel.differences().iter().map(|&(cause, _)| cause).take(MOST_TERMS).collect();
        let mut terms = Vec::new();
        for &cause in &shown {
            let bearer = duel.bearer(cause);
            let fact = self.wording(bearer.resource, bearer.node, cause);
            terms.push(ContestTerm { place: locator.place(fact.span), ..row(fact.text, &[cause]) });
        }
        let counts = |term: &&Term| term.amount != Score::ZERO && !shown.contains(&term.cause);
        let rest = winner
            .tally
            .terms
            .iter()
            .chain(&loser.tally.terms)
            .filter(counts)
            .map(|term| term.cause)
            .unique()
            .collect_vec();
        if !rest.is_empty() {
            let is_even = rest.iter().all(|&cause| winner.amount(cause) == loser.amount(cause));
            terms.push(row(if is_even { "what is the same on both" } else { "smaller causes" }.to_owned(), &rest));
        }
        let total = if duel.aim == Aim::Promote { "promotion score" } else { "total" };
        terms.push(ContestTerm {
            text: total.to_owned(),
            winner: winner.score.to_string(),
            loser: loser.score.to_string(),
            place: None,
        });

        let name = |entrant: &Entrant| {
            if self.site(winner.node) == self.site(loser.node) {
                self.cluster.resources[entrant.resource].name.to_string()
            } else {
                self.node_name(self.site(entrant.node)).to_owned()
            }
        };
        let margin = match winner.score.value() - loser.score.value() {
            ..=0 => format!("{} wins the tie", name(winner)),
            _ if winner.score == Score::INFINITY => format!("{} wins with INFINITY", name(winner)),
            margin => format!("{} wins by {margin}", name(winner)),
        };
        Contest { winner: name(winner), loser: name(loser), terms, margin }
    }

    /// Such as `100 on alder, and 0 on birch and cedar`.
    pub(super) fn score_list(self, scores: &[(NodeId, Score)]) -> String {
        let at = |score: Score| {
            let nodes: Vec<NodeId> = scores.iter().filter(|it| it.1 == score).map(|it| it.0).collect();
            format!("{score} {}", self.on(&nodes))
        };
        words::list(scores.iter().map(|&(_, score)| score).unique().map(at))
    }

    /// What settled a tie, as a clause.
    fn tie_break(self, duel: &Duel) -> String {
        let Entrant { resource, node, .. } = duel.winner;
        let winner = self.node_name(self.site(node));
        if duel.aim == Aim::Promote {
            return match self.before.role(self.cluster, resource) {
                Role::Promoted => format!("the instance on {winner} is promoted already"),
                _ => format!("the instance on {winner} comes first in Pacemaker's order"),
            };
        }
        let earlier = self
            .assignment
            .other_tie_breaks
            .get(&resource)
            .into_iter()
            .flatten()
            .find(|(rival, _)| *rival == duel.loser.node);
        let decisive =
            if let Some(Placement::On(_, decisive)) = self.assignment.placements[resource] { decisive } else { None };
        match earlier.map(|&(_, tie_break)| tie_break).or(decisive) {
            Some(TieBreak::AlreadyThere) => format!("it is on {winner} already"),
            Some(TieBreak::MostCapacity | TieBreak::Roomiest) => {
                format!("{winner} has more free capacity")
            }
            Some(TieBreak::FewestResources) => {
                format!("{winner} had been given fewer resources when its turn came")
            }
            _ => format!("{winner} comes first by name"),
        }
    }
}

impl Inquiry<'_> {
    /// Why the resource passes over nodes that could take it.
    pub(super) fn outscored(&mut self, resource: ResourceId, nodes: &[NodeId]) -> Vec<Fact> {
        let (ex, lead) = (self.ex, self.ex.lead(resource));
        let Some(duel) = ex.duel(resource, nodes) else { return Vec::new() };
        let others = nodes.iter().filter(|&&node| node != duel.loser.node);
        let others: Vec<(NodeId, Score)> =
            others.map(|&node| (node, without_bans(&ex.steps(lead, node, Aim::Run)))).collect();
        let fact = self.outcome(resource, &duel).because(ex.near_misses(lead, duel.loser.node));
        vec![if others.is_empty() {
            fact
        } else {
            fact.and(format!("Elsewhere it scores {}.", ex.score_list(&others)))
        }]
    }

    /// Why instances that could be promoted are not. They come best first.
    pub(super) fn outranked(&mut self, resource: ResourceId, losers: &[&Promotion]) -> Vec<Fact> {
        let ex = self.ex;
        let Some(&best) = losers.iter().rev().max_by_key(|promotion| promotion.score.score()) else {
            return Vec::new();
        };
        let Some(duel) = ex.promotion_duel(best) else {
            return vec![
                ex.meta(best.instance, "promoted-max")
                    .map_text(|it| format!("{it} allows no promoted instance"))
                    .stated(),
            ];
        };
        let others =
            losers.iter().filter(|it| it.instance != best.instance).filter_map(|it| Some((it.node?, it.score.score())));
        let (others, fact) = (ex.score_list(&others.collect::<Vec<(NodeId, Score)>>()), self.outcome(resource, &duel));
        vec![if others.is_empty() { fact } else { fact.and(format!("Elsewhere it has {others}.")) }]
    }

    fn outcome(&mut self, resource: ResourceId, duel: &Duel) -> Fact {
        let (ex, Duel { winner, loser, aim }) = (self.ex, duel);
        let (name, it) = (ex.name(resource), self.it(ex.name(resource)));
        let scores = match aim {
            Aim::Run => "scores",
            Aim::Promote if ex.is_score_assumed(winner.resource, winner.node) => "has the assumed promotion score",
            Aim::Promote => "has the promotion score",
        };
        let [won, lost] = [winner, loser].map(|entrant| ex.node_label(entrant.node));
        let [on_won, on_lost] = [winner, loser].map(|entrant| self.on(&[ex.site(entrant.node)]));
        let fact = Fact { node: Some(ex.node_name(ex.site(loser.node)).to_owned()), ..Fact::default() };
        if winner.score <= loser.score {
            let (score, why) = (winner.score, ex.tie_break(duel));
            let gist = format!(
                "{it} {scores} {score} on both {} and {}, and {why}",
                ex.node_name(ex.site(winner.node)),
                ex.node_name(ex.site(loser.node))
            );
            let loose = (*aim == Aim::Run && score == Score::ZERO && ex.current(resource) == Some(loser.node))
                .then(|| Fact::new("Without resource-stickiness, nothing holds it where it runs."));
            return fact
                .saying(format!("{name} {scores} {score} on both {won} and {lost}. The tie goes to {won}, as {why}."))
                .gist(gist)
                .because(loose);
        }
        let by = if ex.lead(resource) == resource {
            String::new()
        } else {
            format!(", by its first member {},", ex.name(ex.lead(resource)))
        };
        let text = format!("{name}{by} {scores} {} on {won}, against {} on {lost}.", winner.score, loser.score);
        let gist = format!("{it} {scores} {} {on_won} against {} {on_lost}", winner.score, loser.score);
        fact.saying(text).gist(gist).because(self.advantages(duel))
    }

    /// The causes that favour the winner, with the stickiness of a group's members as one.
    fn advantages(&mut self, duel: &Duel) -> Vec<Fact> {
        let (ex, winner) = (self.ex, &duel.winner);
        let mut favouring = duel.differences();
        favouring.retain(|&(_, lead)| lead > 0);
        let sticks = |cause: Cause| match cause {
            Cause::Stickiness => Some(winner.resource),
            Cause::Influence { colocation, dependent }
                if ex.colocation(colocation).source == ColocationSource::Group =>
            {
                let is_own_group =
                    ex.cluster.resources[dependent].parent == ex.cluster.resources[winner.resource].parent;
                (is_own_group && winner.amount(cause) == ex.cluster.resources[dependent].settings.stickiness)
                    .then_some(dependent)
            }
            _ => None,
        };
        let members: Vec<(Cause, ResourceId)> = winner
            .tally
            .terms
            .iter()
            .filter_map(|term| Some((term.cause, sticks(term.cause)?)))
            .filter(|&(cause, _)| winner.amount(cause).is_positive())
            .collect();
        let mut facts: Vec<(i32, Fact)> = Vec::new();
        if members.len() > 1 {
            favouring.retain(|&(cause, _)| sticks(cause).is_none());
            let sum = members.iter().fold(Score::ZERO, |sum, &(cause, _)| sum + winner.amount(cause));
            let names = words::list(members.iter().map(|&(_, member)| ex.name(member)));
            let fact = ex.wording(winner.resource, winner.node, Cause::Stickiness);
            let text = format!(
                "{} counts once for each running member ({names}): {sum} in all on {}.",
                fact.text,
                ex.node_name(winner.node)
            );
            facts.push((
                sum.value(),
                fact.saying(text).ground(format!(", as the stickiness of the group's members adds up to {sum}")),
            ));
        }
        for (cause, lead) in favouring.into_iter().take(MOST_REASONS) {
            let bearer = duel.bearer(cause);
            facts.push((lead, self.term(bearer.resource, bearer.node, Term { cause, amount: bearer.amount(cause) })));
        }
        facts.into_iter().sorted_by_key(|&(lead, _)| -i64::from(lead)).map(|(_, fact)| fact).collect()
    }
}
