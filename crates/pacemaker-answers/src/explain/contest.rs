//! Why one node beats another that the resource could also have.

use base::words;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::{Placement, Promotion, PromotionVerdict, TieBreak};
use pacemaker_scheduler::board::{Cause, ScoreStep};
use pacemaker_scheduler::constraints::ColocationSource;
use report::{Contest, ContestTerm, Locator};

use super::inquiry::Inquiry;
use super::obstacle::{Aim, without_bans};
use super::terms::{MOST_REASONS, Term, TermsByCause};
use super::{Explainer, Fact};

/// The most causes that are set side by side. The smaller ones share a line.
const MOST_TERMS: usize = 6;

/// A primitive or an instance on a node, with its score.
#[derive(Clone)]
pub(super) struct Entrant {
    resource: ResourceId,
    pub node: NodeId,
    score: Score,
    by_cause: TermsByCause,
}

pub(super) struct Duel {
    aim: Aim,
    pub winner: Entrant,
    pub loser: Entrant,
}

impl Entrant {
    fn new(resource: ResourceId, node: NodeId, steps: &[ScoreStep]) -> Entrant {
        let score = steps.last().map_or(Score::ZERO, |step| step.after());
        Entrant { resource, node, score, by_cause: TermsByCause::of(steps) }
    }

    fn promoting(promotion: &Promotion) -> Option<Entrant> {
        Some(Entrant::new(promotion.instance, promotion.node?, promotion.score.steps()))
    }

    fn amount(&self, cause: Cause) -> Score {
        self.by_cause.amount(cause)
    }
}

impl Duel {
    /// The causes that tell the two apart, with the lead that each gives the winner, largest first.
    fn differences(&self) -> Vec<(Cause, i32)> {
        let lead = |cause: Cause| (cause, self.winner.amount(cause).value() - self.loser.amount(cause).value());
        let differences = self.terms().map(|term| term.cause).unique().map(lead).filter(|&(_, lead)| lead != 0);
        differences.sorted_by_key(|&(_, lead)| -i64::from(lead).abs()).collect()
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.winner.by_cause.terms.iter().chain(&self.loser.by_cause.terms)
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
        let rivals = rivals.iter().rev().map(|&node| entrant(node));
        let best = rivals.max_by_key(|it| (it.score, Some(it.node) == self.current(lead)));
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
            terms.push(ContestTerm { place: locator.place(fact.span), ..row(fact.text.to_string(), &[cause]) });
        }
        let counts = |term: &&Term| term.amount != Score::ZERO && !shown.contains(&term.cause);
        let rest = duel.terms().filter(counts).map(|term| term.cause).unique().collect_vec();
        if !rest.is_empty() {
            let is_even = rest.iter().all(|&cause| winner.amount(cause) == loser.amount(cause));
            terms.push(row(if is_even { "what is the same on both" } else { "smaller causes" }.to_owned(), &rest));
        }
        let total = if duel.aim == Aim::Promote { "promotion score" } else { "total" };
        let [won, lost] = [winner, loser].map(|entrant| entrant.score.to_string());
        terms.push(ContestTerm { text: total.to_owned(), winner: won, loser: lost, place: None });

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

    /// The largest causes that favour the winner, each in a few words.
    pub(super) fn advantages_in_brief(self, duel: &Duel) -> Vec<String> {
        let favouring = duel.differences().into_iter().filter(|&(_, lead)| lead > 0).take(MOST_REASONS);
        let brief = |(cause, _): (Cause, i32)| {
            let bearer = duel.bearer(cause);
            let (what, amount) = (self.wording(bearer.resource, bearer.node, cause).text, bearer.amount(cause));
            let sign = if amount.is_positive() { "+" } else { "" };
            format!("{what} ({sign}{amount} on {})", self.node_name(self.site(bearer.node)))
        };
        favouring.map(brief).collect()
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
        let mut others = self.assignment.other_tie_breaks.get(&resource).into_iter().flatten();
        let earlier = others.find(|(rival, _)| *rival == duel.loser.node);
        let decisive =
            if let Some(Placement::On(_, decisive)) = self.assignment.placements[resource] { decisive } else { None };
        match earlier.map(|&(_, tie_break)| tie_break).or(decisive) {
            Some(TieBreak::AlreadyThere) => format!("it is on {winner} already"),
            Some(TieBreak::MostCapacity | TieBreak::Roomiest) => format!("{winner} has more free capacity"),
            Some(TieBreak::FewestResources) => format!("{winner} had been given fewer resources when its turn came"),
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
        let scores = ex.score_list(&others);
        vec![if others.is_empty() { fact } else { fact.and(format!("Elsewhere it scores {scores}.")) }]
    }

    /// Why instances that could be promoted are not. They come best first.
    pub(super) fn outranked(&mut self, resource: ResourceId, losers: &[&Promotion]) -> Vec<Fact> {
        let ex = self.ex;
        let Some(&best) = losers.iter().rev().max_by_key(|promotion| promotion.score.score()) else {
            return Vec::new();
        };
        let Some(duel) = ex.promotion_duel(best) else {
            return vec![ex.meta(best.instance, "promoted-max").followed_by(" allows no promoted instance").stated()];
        };
        let others = losers.iter().filter(|it| it.instance != best.instance);
        let others = others.filter_map(|it| Some((it.node?, it.score.score()))).collect_vec();
        let (fact, scores) = (self.outcome(resource, &duel), ex.score_list(&others));
        vec![if others.is_empty() { fact } else { fact.and(format!("Elsewhere it has {scores}.")) }]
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
            let [first, second] = [winner, loser].map(|entrant| ex.node_name(ex.site(entrant.node)));
            let text = format!("{name} {scores} {score} on both {won} and {lost}. The tie goes to {won}, as {why}.");
            let gist = format!("{it} {scores} {score} on both {first} and {second}, and {why}");
            let mut fact = fact.saying(text).gist(gist);
            if *aim == Aim::Run && score == Score::ZERO && ex.current(resource) == Some(loser.node) {
                fact.because.push(Fact::new("Without resource-stickiness, nothing holds it where it runs."));
            }
            if *aim == Aim::Promote {
                fact.because.extend(ex.modelled_promotion_score(winner.resource, winner.node));
            }
            return fact;
        }
        let lead = ex.lead(resource);
        let by = if lead == resource { String::new() } else { format!(", by its first member {},", ex.name(lead)) };
        let text = format!("{name}{by} {scores} {} on {won}, against {} on {lost}.", winner.score, loser.score);
        let gist = format!("{it} {scores} {} {on_won} against {} {on_lost}", winner.score, loser.score);
        fact.saying(text).gist(gist).because(self.advantages(duel))
    }

    /// The causes that favour the winner, with the stickiness of a group's members as one.
    fn advantages(&mut self, duel: &Duel) -> Vec<Fact> {
        let (ex, winner) = (self.ex, &duel.winner);
        let mut favouring = duel.differences();
        favouring.retain(|&(_, lead)| lead > 0);
        let resources = &ex.cluster.resources;
        let sticks = |cause: Cause| match cause {
            Cause::Stickiness => Some(winner.resource),
            Cause::Influence { colocation, dependent }
                if ex.colocation(colocation).source == ColocationSource::Group
                    && resources[dependent].parent == resources[winner.resource].parent
                    && winner.amount(cause) == resources[dependent].settings.stickiness =>
            {
                Some(dependent)
            }
            _ => None,
        };
        let positive = winner.by_cause.terms.iter().filter(|term| term.amount.is_positive());
        let members = positive.filter_map(|term| Some((term.cause, sticks(term.cause)?))).collect_vec();
        let mut facts: Vec<(i32, Fact)> = Vec::new();
        if members.len() > 1 {
            favouring.retain(|&(cause, _)| sticks(cause).is_none());
            let sum = members.iter().fold(Score::ZERO, |sum, &(cause, _)| sum + winner.amount(cause));
            let names = words::list(members.iter().map(|&(_, member)| ex.name(member)));
            let node = ex.node_name(winner.node);
            let fact = ex
                .wording(winner.resource, winner.node, Cause::Stickiness)
                .followed_by(&format!(" counts once for each running member ({names}): {sum} in all on {node}."))
                .ground(format!(", as the stickiness of the group's members adds up to {sum}"));
            facts.push((sum.value(), fact));
        }
        for (cause, lead) in favouring.into_iter().take(MOST_REASONS) {
            let bearer = duel.bearer(cause);
            facts.push((lead, self.term(bearer.resource, bearer.node, Term { cause, amount: bearer.amount(cause) })));
        }
        facts.into_iter().sorted_by_key(|&(lead, _)| -i64::from(lead)).map(|(_, fact)| fact).collect()
    }
}
