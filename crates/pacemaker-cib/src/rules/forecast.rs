//! When a rule's outcome really changes. Pacemaker itself only notices a date spec at its next recheck.

use super::{BooleanOp, Context, Rule, Test};
use crate::time::{Clock, Instant, NextChange};

/// How many expressions one search may judge. It ends the search for a time that never comes, such as 30 February.
const SEARCH_EFFORT: usize = 50_000;

impl Rule {
    /// The next instant at which the outcome changes, or, if it also depends on a node or resource, can change.
    pub fn next_change(&self, clock: &Clock) -> Option<Instant> {
        let context = Context::new(clock);
        if self.walk().all(|expression| matches!(expression.test, Test::Rule(_) | Test::Date(_) | Test::Invalid(_))) {
            return self.next_change_in(&context);
        }
        let mut dates = Rule { boolean_op: self.boolean_op, fault: self.fault.clone(), ..Rule::default() };
        let mut changes = Vec::new();
        for expression in &self.expressions {
            match &expression.test {
                Test::Rule(rule) => changes.push(rule.next_change(clock)),
                Test::Date(_) => dates.expressions.push(expression.clone()),
                _ => {}
            }
        }
        changes.into_iter().chain([dates.next_change_in(&context)]).flatten().min()
    }

    /// The next instant at which the outcome changes, if only time passes.
    pub fn next_change_in(&self, context: &Context<'_>) -> Option<Instant> {
        let at_first = self.outlook(context);
        let mut candidate = at_first.steady_until;
        for _ in 0..SEARCH_EFFORT / (1 + self.walk().count()) {
            let clock = context.clock.at(candidate?);
            let then = self.outlook(&Context { clock: &clock, ..*context });
            if then.holds != at_first.holds {
                return candidate;
            }
            candidate = then.steady_until;
        }
        None
    }

    fn outlook(&self, context: &Context<'_>) -> RuleOutlook {
        if self.fault.is_some() {
            return RuleOutlook { holds: false, steady_until: None };
        }
        // One part with this outcome settles the whole.
        let decisive = self.boolean_op == BooleanOp::Or;
        let parts: Vec<RuleOutlook> =
            self.expressions.iter().map(|expression| expression.test.outlook(context)).collect();
        if parts.iter().all(|part| part.holds != decisive) {
            return RuleOutlook {
                holds: !decisive,
                steady_until: parts.iter().filter_map(|part| part.steady_until).min(),
            };
        }
        let mut deciding = parts.iter().filter(|part| part.holds == decisive);
        let steady_until = deciding.try_fold(context.clock.now, |latest, part| Some(part.steady_until?.max(latest)));
        RuleOutlook { holds: decisive, steady_until }
    }
}

struct RuleOutlook {
    holds: bool,
    /// The outcome cannot change before this; none if it never will.
    steady_until: Option<Instant>,
}

impl Test {
    fn outlook(&self, context: &Context<'_>) -> RuleOutlook {
        let steady_until = match self {
            Test::Rule(rule) => return rule.outlook(context),
            Test::Date(test) => test.steady_until(context.clock),
            _ => None,
        };
        RuleOutlook { holds: self.holds(context, &mut NextChange::default()), steady_until }
    }
}
