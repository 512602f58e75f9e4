//! Expressions on a node's attributes.

use std::cmp::Ordering;

use base::Text;
use strum::{EnumString, VariantNames};

use super::Context;
use crate::values::{compare_ignoring_case, compare_versions, parse_integer, parse_number};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeTest {
    /// May hold `%0` to `%9`.
    pub attribute: Text,
    pub comparison: Comparison,
    pub value: Option<Text>,
    pub source: ValueSource,
    pub value_type: Option<ValueType>,
    /// It fails where there is no node, whatever it compares.
    pub needs_node: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Comparison {
    Defined,
    NotDefined,
    Eq,
    Ne,
    Lt,
    Lte,
    Gt,
    Gte,
}

/// Whether the expression's value is meant as it stands, or names one of the resource's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum ValueSource {
    Literal,
    #[strum(serialize = "param")]
    Parameter,
    Meta,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum ValueType {
    String,
    Integer,
    Number,
    Version,
    /// 2.1 finds any two values of an unknown type equal.
    #[strum(disabled)]
    Unknown,
}

impl Comparison {
    pub fn takes_value(self) -> bool {
        !matches!(self, Comparison::Defined | Comparison::NotDefined)
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Comparison::Lt | Comparison::Lte | Comparison::Gt | Comparison::Gte)
    }
}

impl ValueType {
    /// Nothing if either value is not of this type.
    fn compare(self, a: &str, b: &str) -> Option<Ordering> {
        Some(match self {
            ValueType::String => compare_ignoring_case(a, b),
            ValueType::Integer => parse_integer(a)?.cmp(&parse_integer(b)?),
            ValueType::Number => parse_number(a)?.partial_cmp(&parse_number(b)?).unwrap_or(Ordering::Equal),
            ValueType::Version => compare_versions(a, b),
            ValueType::Unknown => Ordering::Equal,
        })
    }
}

impl NodeTest {
    pub fn holds(&self, context: &Context<'_>) -> bool {
        if self.needs_node && context.node.is_none() {
            return false;
        }
        let (actual, reference) = (self.actual(context), self.reference(context));
        let order = actual.zip(reference).map(|(actual, reference)| self.compare(actual, reference));
        let equal = order.map_or(actual == reference, Ordering::is_eq);
        match self.comparison {
            Comparison::Defined => actual.is_some(),
            Comparison::NotDefined => actual.is_none(),
            Comparison::Eq => equal,
            Comparison::Ne => !equal,
            Comparison::Lt => order.is_some_and(Ordering::is_lt),
            Comparison::Lte => order.is_some_and(Ordering::is_le),
            Comparison::Gt => order.is_some_and(Ordering::is_gt),
            Comparison::Gte => order.is_some_and(Ordering::is_ge),
        }
    }

    pub fn attribute_name(&self, context: &Context<'_>) -> Text {
        context.submatches.map_or_else(|| self.attribute.clone(), |submatches| submatches.expand(&self.attribute))
    }

    /// The node's value.
    pub fn actual<'a>(&self, context: &Context<'a>) -> Option<&'a str> {
        match context.submatches {
            Some(submatches) => context.node?.get(&submatches.expand(&self.attribute)),
            None => context.node?.get(&self.attribute),
        }
    }

    /// What the node's value is compared with.
    pub fn reference<'a>(&'a self, context: &Context<'a>) -> Option<&'a str> {
        let value = self.value.as_deref()?;
        let settings = match self.source {
            ValueSource::Literal => return Some(value),
            ValueSource::Parameter => context.parameters,
            ValueSource::Meta => context.meta,
        };
        settings.and_then(|settings| settings.get(value)).or(context.unset_is_literal.then_some(value))
    }

    /// How these values are compared. Where either is not the number that it should be, both are taken as text.
    pub fn effective_type(&self, actual: &str, reference: &str) -> ValueType {
        let wanted = self.wanted_type(actual, reference);
        wanted.compare(actual, reference).map_or(ValueType::String, |_| wanted)
    }

    fn wanted_type(&self, actual: &str, reference: &str) -> ValueType {
        self.value_type.unwrap_or_else(|| match self.comparison.is_ordering() {
            true if actual.bytes().chain(reference.bytes()).any(|byte| byte == b'.') => ValueType::Number,
            true => ValueType::Integer,
            false => ValueType::String,
        })
    }

    fn compare(&self, actual: &str, reference: &str) -> Ordering {
        let order = self.wanted_type(actual, reference).compare(actual, reference);
        order.unwrap_or_else(|| compare_ignoring_case(actual, reference))
    }
}
