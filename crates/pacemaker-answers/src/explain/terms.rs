//! The finite parts of a score: what each cause adds, and why.

use base::prefixes::promotion_score_name;
use itertools::Itertools;
use pacemaker_cib::ids::{ColocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::board::{Cause, ScoreChange, ScoreStep};
use pacemaker_scheduler::constraints::Side;
use rustc_hash::FxHashMap;

use super::Fact;

use super::inquiry::Inquiry;
use super::obstacle::{Aim, aim_for};
use crate::phrase::{Phrase, ours};

/// The most causes of one score that are told in sentences.
pub(super) const MOST_REASONS: usize = 3;

/// All that one cause adds to a cell.
#[derive(Clone, Copy)]
pub struct Term {
    pub cause: Cause,
    pub amount: Score,
}

/// The terms of a cell, by cause. A resource can have thousands of constraints.
#[derive(Clone, Default)]
pub(super) struct TermsByCause {
    /// In the order of their first steps.
    pub terms: Vec<Term>,
    positions: FxHashMap<Cause, usize>,
}

impl TermsByCause {
    pub(super) fn of(steps: &[ScoreStep]) -> TermsByCause {
        let mut by_cause = TermsByCause::default();
        for step in steps {
            let position = *by_cause.positions.entry(step.cause).or_insert(by_cause.terms.len());
            if position == by_cause.terms.len() {
                by_cause.terms.push(Term { cause: step.cause, amount: Score::ZERO });
            }
            by_cause.terms[position].amount += match step.change {
                ScoreChange::Add(amount) => amount,
                ScoreChange::Set(score) => {
                    Score::new(i64::from(score.value() - step.before.unwrap_or_default().value()))
                }
            };
        }
        by_cause
    }

    pub(super) fn amount(&self, cause: Cause) -> Score {
        self.positions.get(&cause).map_or(Score::ZERO, |&position| self.terms[position].amount)
    }
}

pub fn terms(steps: &[ScoreStep]) -> Vec<Term> {
    TermsByCause::of(steps).terms
}

/// Leaves out the terms that come to 0.
fn largest_first(steps: &[ScoreStep]) -> Vec<Term> {
    let mut terms = terms(steps);
    terms.retain(|term| term.amount != Score::ZERO);
    terms.sort_by_key(|term| -i64::from(term.amount.value()).abs());
    terms
}

impl Inquiry<'_> {
    /// What one cause adds to a cell, and why.
    pub(super) fn term(&mut self, resource: ResourceId, node: NodeId, Term { cause, amount }: Term) -> Fact {
        let ex = self.ex;
        let (fact, label) = (ex.wording(resource, node, cause), ex.node_name(ex.site(node)));
        let effect = match cause {
            _ if amount.is_negative() => format!("takes {} off on {label}", -amount),
            Cause::Unmanaged(_) => format!("makes the score INFINITY on {label}"),
            _ => format!("adds {amount} on {label}"),
        };
        let says = |fact: Fact, what: Phrase| {
            let ground = format!(", owing to {what}");
            fact.saying(what).followed_by(&format!(" {effect}")).stated().ground(ground)
        };
        match cause {
            Cause::Location(id) => match ex.constraint_of(id) {
                Some(constraint) => {
                    let fact = says(fact, constraint.id.as_str().into());
                    fact.because(ex.workings(id, &[node])).detail(ex.plain_rule(id, &[node]))
                }
                None => says(fact.clone(), ours(format!("the {}", fact.text))),
            },
            Cause::ShownRunning => {
                let text = format!(
                    "{} runs on {label}, and the input does not show why. A score of {amount} stands in for its \
                     stickiness or its constraints.",
                    ex.name(resource)
                );
                fact.saying(text).ground(", which stands in for what the input does not show".to_owned())
            }
            Cause::Stickiness => {
                let text = format!("{} {effect}, where {} runs now.", fact.text, ex.name(resource));
                fact.saying(text).ground(", owing to stickiness".to_owned())
            }
            Cause::Colocation { colocation, primary } => {
                let (source, wish) = (ex.colocation_name(colocation), ex.wish(colocation, primary));
                let dependent = ex.name(ex.colocation(colocation).dependent);
                let text = format!("{source} {effect}: {dependent} would rather be {wish}.");
                fact.saying(text).ground(format!(", owing to {source}"))
            }
            Cause::Influence { colocation, dependent } => self.influence(fact, colocation, dependent, node, &effect),
            Cause::CappedInfluence { colocation, dependent } => {
                self.influence(fact, colocation, dependent, node, &format!("drops the score on {label} to 1"))
            }
            Cause::NoPromotionAttribute => self.no_promotion_attribute(fact, resource, node),
            Cause::PromotionAttribute => says(fact.clone(), ours(format!("the {}", fact.text))),
            Cause::CloneScore => {
                let clone = ex.cluster.outermost(resource);
                self.clone_score(says(fact, ours(format!("the score of {} as a whole", ex.name(clone)))), clone, node)
            }
            Cause::Priority | Cause::InstancePromotion(_) => says(fact.clone(), fact.text),
            // The wording of the other causes is a whole clause.
            _ => {
                let ground = format!(", as {}", fact.text);
                fact.followed_by(&format!(", which {effect}")).stated().ground(ground)
            }
        }
    }

    /// The parts of a clone's own score, of which the headline names the largest. Those from dependents go in the detail.
    fn clone_score(&mut self, fact: Fact, clone: ResourceId, node: NodeId) -> Fact {
        let steps = self.ex.steps(clone, node, Aim::Run);
        let is_theirs = |cause: Cause| matches!(cause, Cause::Influence { .. });
        let (theirs, own): (Vec<ScoreStep>, Vec<ScoreStep>) = steps.iter().partition(|step| is_theirs(step.cause));
        let [own, theirs] = [own, theirs].map(|steps| self.term_facts(clone, node, &steps));
        let Some(first) = theirs.first() else { return fact.leading_to(own) };
        let fact = fact.and("What follows it counts in that too.");
        let fact = match largest_first(&steps).first() {
            Some(largest) if is_theirs(largest.cause) => {
                Fact { gist: first.gist.clone(), ..fact }.because(own.into_iter().map(Fact::aside))
            }
            _ => fact.leading_to(own),
        };
        fact.detail(theirs)
    }

    /// How a dependent's own scores reach the resource that it is colocated with.
    fn influence(&mut self, fact: Fact, id: ColocationId, dependent: ResourceId, node: NodeId, effect: &str) -> Fact {
        let (ex, colocation) = (self.ex, self.ex.colocation(id));
        let (name, source, site) = (ex.name(dependent), ex.colocation_name(id), ex.site_for(dependent, node));
        let relation = if colocation.score.is_negative() { "keeps apart from" } else { "follows" };
        let tie = format!("{relation} {}", ex.in_role(colocation.primary, colocation.primary_role));
        if !ex.own_obstacles(dependent, site).is_empty()
            && ex.own_steps(dependent, site).last().is_none_or(|step| step.after().is_ban())
        {
            let text =
                format!("{name} {tie} and cannot run {}; {source} carries that back, which {effect}.", ex.on(&[site]));
            return fact
                .saying(text)
                .ground(format!(", as {name} {tie}"))
                .because(self.kept_off_alone(dependent, &[node]));
        }
        let pulls: Vec<Fact> = self.pulls(dependent, node).into_iter().map(Fact::aside).collect();
        let counting = largest_first(&ex.own_steps(dependent, site));
        let is_sticky = matches!(counting[..], [Term { cause: Cause::Stickiness, .. }]);
        let what = if is_sticky { "stickiness" } else { "score" };
        let fact = fact.saying(format!("{name} {tie} ({source}), so its {what} counts too, and {effect}."));
        let constraint = counting.first().and_then(|term| match term.cause {
            Cause::Location(id) => ex.constraint_of(id),
            _ => None,
        });
        if counting.is_empty()
            && !colocation.score.is_negative()
            && let Some(origin) = ex.origin_of_influence(dependent, node)
        {
            return fact.leading_to(vec![origin]);
        }
        let cause = constraint.map_or_else(|| format!("the {what} of"), |it| format!("{} on", it.id));
        let fact = fact.ground(format!(", owing to {cause} {name}, which {tie}"));
        if is_sticky { fact.detail(pulls) } else { fact.because(pulls) }
    }

    fn no_promotion_attribute(&self, fact: Fact, instance: ResourceId, node: NodeId) -> Fact {
        let ex = self.ex;
        let (name, label) = (promotion_score_name(ex.name(ex.lead(instance))), ex.node_name(ex.site(node)));
        if ex.promotion_settings(instance, node).is_empty() {
            if ex.analysis.unseen().hides(&name) {
                let holder = ex.attribute_holder(instance, node);
                return ex.unseen(&name, holder, &format!("on {label}, where it counts as -1"));
            }
            let holder = ex.attribute_holder(instance, node);
            if let Some(ground) = ex.modelled_ground(holder, &name) {
                let text = format!("The node attribute {name} is not set on {label}, which counts as -1.");
                return fact.saying(text).ground(ground).because(ex.modelled_attribute(holder, &name));
            }
            if ex.is_score_unshown(instance, node) {
                let text = format!(
                    "The status shows no node attributes, so {name} is taken not to be set on {label}, which counts as \
                     -1. A constraint could have the same effect. `crm_mon -1A` settles it."
                );
                return fact.saying(text).ground(format!(", as its agent has probably not set {name}"));
            }
            let text = format!(
                "The node attribute {name} is not set on {label}, which counts as -1. The resource agent sets it when an instance is fit to be promoted."
            );
            return fact.saying(text).ground(format!(", as its agent has not set {name}"));
        }
        let text = format!(
            "The node attribute {name} does not count until the resource has been probed on {label}. That leaves -1."
        );
        fact.saying(text).undo(None).ground(format!(", as {name} does not count before a probe"))
    }

    /// What a dependent's own score on a node is made of.
    pub(super) fn pulls(&mut self, dependent: ResourceId, node: NodeId) -> Vec<Fact> {
        let site = self.ex.site_for(dependent, node);
        let steps = self.ex.own_steps(dependent, site);
        self.visiting(dependent, |inquiry| inquiry.term_facts(dependent, site, &steps))
    }

    pub(super) fn term_facts(&mut self, resource: ResourceId, node: NodeId, steps: &[ScoreStep]) -> Vec<Fact> {
        largest_first(steps).into_iter().take(MOST_REASONS).map(|term| self.term(resource, node, term)).collect()
    }

    /// Colocations that are mere preferences, and that the resource's node does not meet.
    pub(super) fn unmet_preferences(&mut self, resource: ResourceId, node: NodeId) -> Vec<Fact> {
        let (ex, name) = (self.ex, self.ex.name(resource));
        let mut facts = Vec::new();
        for id in ex.assignment.colocations(ex.cluster, ex.lead(resource), Side::Dependent).into_iter().unique() {
            let colocation = ex.colocation(id);
            let (primary, role, score) = (colocation.primary, colocation.primary_role, colocation.score);

            let is_together = ex.is_beside(id, node);
            if !colocation.is_explicit()
                || colocation.is_mandatory()
                || score == Score::ZERO
                || colocation.dependent_role == Role::Promoted
                || is_together == score.is_positive()
            {
                continue;
            }
            let (source, partner) = (ex.colocation_name(id), ex.in_role(primary, role));
            let (text, causes) = if is_together {
                let text = format!("{source} takes off only {}, so {name} may run beside {partner}.", -score);
                (text + " Only -INFINITY would keep them apart.", Vec::new())
            } else {
                let free = format!("{name} is free to run without {partner}, {}", ex.which_runs(primary, role));
                let causes = self.visiting(resource, |inquiry| inquiry.kept_off(primary, &[node], aim_for(role)));
                (format!("{source} scores only {score}, not INFINITY, so {free}."), causes)
            };
            let insist = if score.is_negative() { Score::BAN } else { Score::INFINITY };
            let undo = report::Change::Rescore { constraint: source, score: insist.to_string() };
            facts.push(ex.colocation_fact(id, text).about(ex.name(primary)).undo(undo).because(causes));
        }
        facts
    }
}
