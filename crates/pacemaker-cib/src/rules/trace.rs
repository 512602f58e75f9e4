//! Why a rule holds or does not, expression by expression.

use base::span::Span;
use base::{Text, conceal};

use super::{
    AgentTest, BooleanOp, Comparison, Context, DateSpec, DateTest, Expression, NodeTest, OperationTest, Rule, Test,
    ValueSource, ValueType,
};
use crate::time::{Clock, Instant, NextChange};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleTrace {
    pub holds: bool,
    pub sentence: String,
    /// All of them, even those that Pacemaker skips once the outcome is settled.
    pub expressions: Vec<ExpressionTrace>,
    /// When the outcome next changes, if only time passes.
    pub next_change: Option<Instant>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpressionTrace {
    pub id: Text,
    pub span: Span,
    pub holds: bool,
    pub sentence: String,
    /// The expressions of a nested rule.
    pub nested: Vec<ExpressionTrace>,
}

impl Rule {
    pub fn trace(&self, context: &Context<'_>) -> RuleTrace {
        let expressions = self.trace_expressions(context);
        RuleTrace {
            holds: self.holds(context, &mut NextChange::default()),
            sentence: self.sentence(&expressions),
            expressions,
            next_change: self.next_change_in(context),
        }
    }

    /// What it asks for, as `#uname is alder and (pingd is not set or pingd is at most 0)`.
    pub fn describe(&self, clock: &Clock) -> String {
        let context = Context::new(clock);
        let parts: Vec<String> =
            self.expressions.iter().map(|expression| expression.test.condition(&context)).collect();
        match self.boolean_op {
            _ if self.fault.is_some() => "never".into(),
            BooleanOp::And if parts.is_empty() => "always".into(),
            BooleanOp::Or if parts.is_empty() => "never".into(),
            BooleanOp::And => parts.join(" and "),
            BooleanOp::Or => parts.join(" or "),
        }
    }

    fn trace_expressions(&self, context: &Context<'_>) -> Vec<ExpressionTrace> {
        self.expressions.iter().map(|expression| expression.trace(context)).collect()
    }

    fn sentence(&self, parts: &[ExpressionTrace]) -> String {
        let (id, met, all) = (&self.id, parts.iter().filter(|part| part.holds).count(), parts.len());
        let (holds, needed) = match self.boolean_op {
            BooleanOp::And => (met == all, "all"),
            BooleanOp::Or => (met > 0, "one"),
        };
        let verdict = if holds { "holds" } else { "does not hold" };
        match (&self.fault, all) {
            (Some(fault), _) => format!("Rule {id} never holds, because {fault}."),
            (None, 0) => format!("Rule {id} {verdict}: it has no conditions."),
            (None, 1) => format!("Rule {id} {verdict}."),
            (None, _) => format!("Rule {id} {verdict}: it needs {needed} of its {all} conditions, and meets {met}."),
        }
    }
}

impl RuleTrace {
    /// The innermost expressions that settle the outcome.
    pub fn deciding(&self) -> Vec<&ExpressionTrace> {
        let mut deciding = Vec::new();
        let mut pending: Vec<&ExpressionTrace> = self.expressions.iter().rev().collect();
        while let Some(part) = pending.pop() {
            if part.holds == self.holds {
                if part.nested.is_empty() {
                    deciding.push(part);
                }
                pending.extend(part.nested.iter().rev());
            }
        }
        deciding
    }
}

impl Expression {
    fn trace(&self, context: &Context<'_>) -> ExpressionTrace {
        let holds = self.test.holds(context, &mut NextChange::default());
        let actual = self.test.actual(context);
        let shown = actual.as_deref().unwrap_or("none");
        let weigh = |finding: String| {
            let (condition, verdict) = (self.test.condition(context), if holds { "True" } else { "False" });
            format!("{verdict} that {condition}: {finding}.")
        };
        let mut nested = Vec::new();
        let sentence = match &self.test {
            Test::Rule(rule) => {
                nested = rule.trace_expressions(context);
                rule.sentence(&nested)
            }
            Test::Invalid(reason) => format!("Never true, because {reason}."),
            Test::Node(test) => weigh(test.finding(context)),
            Test::Date(DateTest::Spec(spec)) => weigh(format!("it is {shown}{}", spec.misses(context.clock))),
            Test::Date(_) | Test::Agent(_) | Test::Operation(_) => weigh(format!("it is {shown}")),
        };
        ExpressionTrace { id: self.id.clone(), span: self.span, holds, sentence, nested }
    }
}

impl Test {
    fn actual(&self, context: &Context<'_>) -> Option<String> {
        match self {
            Test::Rule(_) | Test::Invalid(_) => None,
            Test::Node(test) => test.shown(test.actual(context)).map(String::from),
            Test::Date(_) => Some(context.clock.zone.format(context.clock.now)),
            Test::Agent(_) => context.agent.map(ToString::to_string),
            Test::Operation(_) => context.operation.map(|(name, interval)| operation(name, Some(interval))),
        }
    }

    fn condition(&self, context: &Context<'_>) -> String {
        match self {
            Test::Rule(rule) => format!("({})", rule.describe(context.clock)),
            Test::Invalid(_) => "an invalid expression holds".into(),
            Test::Node(test) => test.condition(context),
            Test::Date(test) => test.condition(context.clock),
            Test::Agent(AgentTest { class, provider, kind, .. }) => {
                format!("the agent is {}", [class, provider, kind].map(|part| part.as_deref().unwrap_or("*")).join(":"))
            }
            Test::Operation(OperationTest { name, interval_ms }) => {
                format!("the operation is {}", operation(name, *interval_ms))
            }
        }
    }
}

fn operation(name: &str, interval_ms: Option<u32>) -> String {
    match interval_ms {
        None => name.into(),
        Some(interval) if interval % 1000 == 0 => format!("{name} with interval {}s", interval / 1000),
        Some(interval) => format!("{name} with interval {interval}ms"),
    }
}

impl NodeTest {
    fn condition(&self, context: &Context<'_>) -> String {
        let name = self.attribute_name(context);
        let relation = match self.comparison {
            Comparison::Defined => return format!("{name} is set"),
            Comparison::NotDefined => return format!("{name} is not set"),
            Comparison::Eq => "is",
            Comparison::Ne => "is not",
            Comparison::Lt => "is less than",
            Comparison::Lte => "is at most",
            Comparison::Gt => "is more than",
            Comparison::Gte => "is at least",
        };
        let source = match self.source {
            ValueSource::Literal => "",
            ValueSource::Parameter => "the resource's parameter ",
            ValueSource::Meta => "the resource's meta-attribute ",
        };
        let operand =
            if self.source == ValueSource::Literal { self.shown(self.value.as_deref()) } else { self.value.as_deref() };
        format!("{name} {relation} {source}{}", show(operand))
    }

    /// A value on either side of this test, as far as it may be shown.
    pub fn shown<'a>(&self, value: Option<&'a str>) -> Option<&'a str> {
        let conceal = if self.comparison.takes_value() { conceal::compared } else { conceal::tested };
        let value = conceal(&self.attribute, value?);
        match (self.source, &self.value) {
            (ValueSource::Parameter | ValueSource::Meta, Some(setting)) => Some(conceal::compared(setting, value)),
            _ => Some(value),
        }
    }

    fn finding(&self, context: &Context<'_>) -> String {
        let (actual, reference) = (self.actual(context), self.reference(context));
        let mut finding = match context.node {
            Some(_) => format!("here it is {}", show(self.shown(actual))),
            None => "no node's attributes apply here".into(),
        };
        if self.source != ValueSource::Literal {
            finding += &format!(", and the resource's is {}", show(self.shown(reference)));
        }
        let compared_as = actual.zip(reference).map(|(actual, reference)| self.effective_type(actual, reference));
        if self.comparison.is_ordering() {
            finding += match compared_as {
                None => ", and what is not set is neither less nor more than anything",
                Some(ValueType::String) => ", compared as text",
                Some(ValueType::Version) => ", compared as a version",
                Some(_) => "",
            };
        }
        finding
    }
}

fn show(value: Option<&str>) -> &str {
    match value {
        None => "not set",
        Some("") => "empty",
        Some(value) => value,
    }
}

impl DateTest {
    fn condition(&self, clock: &Clock) -> String {
        let time = |instant: Instant| clock.zone.format(instant);
        match self {
            DateTest::After(start) => format!("the time is after {}", time(start.resolve(clock))),
            DateTest::Before(end) => format!("the time is before {}", time(end.resolve(clock))),
            DateTest::Spec(spec) if !spec.ranges.is_empty() => {
                let ranges: Vec<String> = spec.ranges.iter().map(ToString::to_string).collect();
                format!("the time is within {}", ranges.join(", "))
            }
            DateTest::InRange { .. } | DateTest::Spec(_) => match self.window(clock) {
                (Some(from), Some(until)) => format!("the time is from {} to {}", time(from), time(until.plus(-1))),
                (Some(from), None) => format!("the time is {} or later", time(from)),
                (None, Some(until)) => format!("the time is {} or earlier", time(until.plus(-1))),
                (None, None) => "it is any time".into(),
            },
        }
    }
}

impl DateSpec {
    /// A clause on the first range that the time misses, or nothing.
    fn misses(&self, clock: &Clock) -> String {
        let time = clock.local();
        match self.ranges.iter().find(|range| !range.holds(time)) {
            Some(range) if range.can_hold() => format!(", and {} is outside {range}", range.field.value(time)),
            Some(range) => format!(", and no time is within {range}"),
            None => String::new(),
        }
    }
}
