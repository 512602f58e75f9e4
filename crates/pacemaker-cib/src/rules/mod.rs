//! Rules: conditions on a node, the date, a resource's agent or an operation.

mod date;
mod date_spec;
mod forecast;
mod node;
mod read;
mod trace;

pub use date::{DateTest, RangeEnd};
pub use date_spec::{DateSpec, Field};
pub use node::{Comparison, NodeTest, ValueSource, ValueType};
pub use read::OVERLOOKED_FAULT;
pub use trace::{ExpressionTrace, RuleTrace};

use base::Text;
use base::span::Span;

use crate::agents::Agent;
use crate::attributes::Attributes;
use crate::pattern::Submatches;
use crate::time::{Clock, NextChange};

/// What a rule is judged against. What is absent counts as unset.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub clock: &'a Clock,
    pub node: Option<&'a Attributes>,
    pub agent: Option<&'a Agent>,
    /// The name, and the interval in milliseconds.
    pub operation: Option<(&'a str, u32)>,
    pub parameters: Option<&'a Attributes>,
    pub meta: Option<&'a Attributes>,
    pub submatches: Option<&'a Submatches>,
    /// Whether a value that names an unset parameter or meta-attribute stands for itself.
    pub unset_is_literal: bool,
}

impl<'a> Context<'a> {
    pub fn new(clock: &'a Clock) -> Context<'a> {
        Context {
            clock,
            node: None,
            agent: None,
            operation: None,
            parameters: None,
            meta: None,
            submatches: None,
            unset_is_literal: false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub id: Text,
    pub span: Span,
    pub boolean_op: BooleanOp,
    pub score: Option<Text>,
    pub score_attribute: Option<Text>,
    pub role: Option<Text>,
    pub expressions: Vec<Expression>,
    /// Why Pacemaker cannot use the rule. Such a rule never holds, and 3.0 ignores a constraint that rests on one.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum BooleanOp {
    #[default]
    And,
    Or,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    pub id: Text,
    pub span: Span,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Rule(Box<Rule>),
    Node(NodeTest),
    Date(DateTest),
    Agent(AgentTest),
    Operation(OperationTest),
    /// Never holds, for this reason.
    Invalid(String),
}

/// An `rsc_expression`. A part that it leaves out matches anything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentTest {
    /// Whether leaving the provider out asks for an agent that has none, as it did before 2.1.8.
    pub provider_is_exact: bool,
    pub class: Option<Text>,
    pub provider: Option<Text>,
    pub kind: Option<Text>,
}

/// An `op_expression`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OperationTest {
    pub name: Text,
    pub interval_ms: Option<u32>,
}

impl Rule {
    /// Also notes when Pacemaker would look again, which it does for date ranges but not for date specs.
    pub fn holds(&self, context: &Context<'_>, next: &mut NextChange) -> bool {
        let mut outcomes = self.expressions.iter().map(|expression| expression.test.holds(context, next));
        match self.boolean_op {
            _ if self.fault.is_some() => false,
            BooleanOp::And => outcomes.all(|holds| holds),
            BooleanOp::Or => outcomes.any(|holds| holds),
        }
    }

    /// Every expression in the order written, each nested rule followed by its own.
    pub fn walk(&self) -> impl Iterator<Item = &Expression> {
        let mut pending: Vec<&Expression> = self.expressions.iter().rev().collect();
        std::iter::from_fn(move || {
            let expression = pending.pop()?;
            if let Test::Rule(rule) = &expression.test {
                pending.extend(rule.expressions.iter().rev());
            }
            Some(expression)
        })
    }

    /// Whether both test the nodes in the same way, and nothing else.
    pub fn tests_nodes_as(&self, other: &Rule) -> bool {
        let is_same = |(own, other): (&Expression, &Expression)| {
            matches!(&own.test, Test::Node(test) if test.source == ValueSource::Literal) && own.test == other.test
        };
        (self.boolean_op, &self.fault, self.expressions.len())
            == (other.boolean_op, &other.fault, other.expressions.len())
            && self.expressions.iter().zip(&other.expressions).all(is_same)
    }

    pub fn depends_on_node(&self) -> bool {
        self.has(|test| matches!(test, Test::Node(_)))
    }

    pub fn depends_on_time(&self) -> bool {
        self.has(|test| matches!(test, Test::Date(_)))
    }

    /// Whether it compares with the resource's parameters or meta-attributes.
    pub fn depends_on_resource(&self) -> bool {
        self.has(|test| matches!(test, Test::Node(test) if test.source != ValueSource::Literal))
    }

    /// Asked once for each node, so it does without the stack that `walk` allocates.
    fn has(&self, is_wanted: fn(&Test) -> bool) -> bool {
        self.expressions.iter().any(|expression| match &expression.test {
            Test::Rule(rule) => rule.has(is_wanted),
            test => is_wanted(test),
        })
    }
}

impl Test {
    pub fn holds(&self, context: &Context<'_>, next: &mut NextChange) -> bool {
        match self {
            Test::Rule(rule) => rule.holds(context, next),
            Test::Node(test) => test.holds(context),
            Test::Date(test) => test.holds(context.clock, next),
            Test::Agent(test) => test.holds(context.agent),
            Test::Operation(test) => context.operation.is_some_and(|(name, interval)| {
                test.name == name && test.interval_ms.is_none_or(|wanted| wanted == interval)
            }),
            Test::Invalid(_) => false,
        }
    }
}

impl AgentTest {
    fn holds(&self, agent: Option<&Agent>) -> bool {
        let fits = |wanted: &Option<Text>, actual: Option<&str>| wanted.is_none() || wanted.as_deref() == actual;
        fits(&self.class, agent.map(|agent| agent.class.as_str()))
            && fits(&self.provider, agent.and_then(|agent| agent.provider.as_deref()))
            && !(self.provider_is_exact
                && self.provider.is_none()
                && agent.is_some_and(|agent| agent.provider.is_some()))
            && fits(&self.kind, agent.map(|agent| agent.kind.as_str()))
    }
}
