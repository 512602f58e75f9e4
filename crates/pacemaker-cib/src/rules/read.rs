//! Reading rules. Where a part is invalid, 3.0 fails its expression, and 2.1 usually carries on without the part.

use std::str::FromStr;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::NESTING;
use base::span::Span;
use input::element::Element;
use strum::{VariantArray, VariantNames};

use super::date_spec::{Field, FieldRange};
use super::{
    AgentTest, BooleanOp, Comparison, DateSpec, DateTest, Expression, NodeTest, OperationTest, RangeEnd, Rule, Test,
    ValueSource, ValueType,
};
use crate::behaviour::{Behaviour, Behaviours};
use crate::references::References;
use crate::time::{Duration, WrittenTime};
use crate::values::{parse_integer, parse_interval_ms};

/// The code of the warning about an invalid part that this release carries on without.
pub const OVERLOOKED_FAULT: &str = "rule-fails-in-3";

impl Rule {
    pub fn read<'a>(
        element: &'a Element,
        references: &References<'a>,
        behaviours: Behaviours,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Rule {
        Reader { references, behaviours, diagnostics, enclosing: Vec::new() }.rule(element)
    }
}

/// What is wrong, as a clause, and where.
struct RuleFault(String, Span);

struct Reader<'r, 'a> {
    references: &'r References<'a>,
    behaviours: Behaviours,
    diagnostics: &'r mut Vec<Diagnostic>,
    enclosing: Vec<&'a Element>,
}

impl<'a> Reader<'_, 'a> {
    fn rule(&mut self, written: &'a Element) -> Rule {
        let Some(element) = self.references.follow(written, self.diagnostics) else {
            let id = written.get("id-ref").unwrap_or_default().into();
            return Rule { id, span: written.span, fault: Some("it refers to no rule".into()), ..Rule::default() };
        };
        let mut rule = Rule {
            id: element.id().into(),
            span: element.span,
            score: text(element, "score"),
            score_attribute: text(element, "score-attribute"),
            role: text(element, "role"),
            ..Rule::default()
        };
        rule.fault = self.fill(&mut rule, element).err().map(|fault| self.report("invalid-rule", element, fault));
        rule
    }

    fn fill(&mut self, rule: &mut Rule, element: &'a Element) -> Result<(), RuleFault> {
        if self.enclosing.iter().any(|outer| std::ptr::eq(*outer, element)) {
            return Err(RuleFault("it refers to itself".into(), element.span));
        }
        if let Err(refusal) = NESTING.check(self.enclosing.len() + 1, element.span) {
            self.references.give_up(refusal);
            return Ok(());
        }
        rule.boolean_op = self.tolerate(keyword(element, "boolean-op"), None)?.unwrap_or_default();
        if element.children.is_empty() && self.behaviours.has(Behaviour::EmptyRuleHolds) {
            rule.boolean_op = BooleanOp::And;
        }
        self.enclosing.push(element);
        rule.expressions = element.children.iter().map(|child| self.expression(child)).collect();
        self.enclosing.pop();
        Ok(())
    }

    fn expression(&mut self, element: &'a Element) -> Expression {
        let test = match element.name.as_str() {
            "rule" => Ok(Test::Rule(Box::new(self.rule(element)))),
            "expression" => self.node_test(element).map(Test::Node),
            "date_expression" => self.date_test(element).map(Test::Date),
            "op_expression" => operation_test(element).map(Test::Operation),
            "rsc_expression" => Ok(Test::Agent(AgentTest {
                provider_is_exact: !self.behaviours.has(Behaviour::OmittedProviderMatchesAny),
                class: text(element, "class"),
                provider: text(element, "provider"),
                kind: text(element, "type"),
            })),
            _ => Err(RuleFault("it is not a kind of expression".into(), element.span)),
        };
        let test = test.unwrap_or_else(|fault| Test::Invalid(self.report("invalid-expression", element, fault)));
        Expression { id: element.id().into(), span: element.span, test }
    }

    fn node_test(&mut self, element: &Element) -> Result<NodeTest, RuleFault> {
        let attribute = text(element, "attribute").ok_or_else(|| missing(element, "attribute"))?;
        let comparison: Comparison = keyword(element, "operation")?.ok_or_else(|| missing(element, "operation"))?;
        let source = self.tolerate(keyword(element, "value-source"), None)?.unwrap_or(ValueSource::Literal);
        let value_type = self.tolerate(keyword(element, "type"), Some(ValueType::Unknown))?;
        let value = match (element.attribute("value"), comparison.takes_value()) {
            (None, true) => Err(missing(element, "value")),
            (Some(value), false) => Err(RuleFault("`defined` and `not_defined` take no value".into(), value.span)),
            _ => Ok(text(element, "value")),
        };
        let keeps_empty = self.behaviours.has(Behaviour::EmptyRuleValueIsCompared);
        let value = self.tolerate(value, None)?.filter(|value| !value.is_empty() || keeps_empty);
        let needs_node = !self.behaviours.has(Behaviour::NodeTestsNeedNoNode);
        Ok(NodeTest { attribute, comparison, value, source, value_type, needs_node })
    }

    fn date_test(&mut self, element: &Element) -> Result<DateTest, RuleFault> {
        let mut required = |name: &str| self.moment(element, name)?.ok_or_else(|| missing(element, name));
        match element.get("operation").unwrap_or("in_range").to_ascii_lowercase().as_str() {
            "in_range" => self.date_range(element),
            "gt" => required("start").map(DateTest::After),
            "lt" => required("end").map(DateTest::Before),
            "date_spec" => {
                let spec = element.child("date_spec").ok_or_else(|| missing(element, "date_spec"))?;
                self.date_spec(spec).map(DateTest::Spec)
            }
            other => {
                Err(RuleFault(format!("operation `{other}` is not one of in_range, gt, lt, date_spec"), element.span))
            }
        }
    }

    fn date_range(&mut self, element: &Element) -> Result<DateTest, RuleFault> {
        let (start, end) = (self.moment(element, "start"), self.moment(element, "end"));
        let start = self.tolerate(start, None)?;
        let end = match (self.tolerate(end, None)?, element.child("duration")) {
            (Some(end), _) => Some(RangeEnd::At(end)),
            _ if start.is_none() => return Err(missing(element, "start or end")),
            (None, Some(duration)) => Some(RangeEnd::AfterStart(self.duration(duration)?)),
            (None, None) => None,
        };
        Ok(DateTest::InRange { start, end })
    }

    fn moment(&mut self, element: &Element, name: &str) -> Result<Option<WrittenTime>, RuleFault> {
        let moment = parsed(element, name, "an ISO 8601 date", |text| WrittenTime::parse(text).ok())?;
        let Some(written) = element.attribute(name) else { return Ok(None) };
        let Some(at) = WrittenTime::joined_offset(&written.value) else { return Ok(moment) };
        let (local, offset) = written.value.split_at(at);
        let message = format!("Pacemaker before 3.0.2 overlooks the offset {offset} here, and takes the time as local");
        let warning = Diagnostic::warning("date-offset-overlooked", written.span, message);
        self.diagnostics.push(warning.with_remedy(format!("Write `{local} {offset}`, with a space.")));
        Ok(if self.behaviours.has(Behaviour::JoinedOffsetIsHeeded) { moment } else { WrittenTime::parse(local).ok() })
    }

    fn duration(&mut self, element: &Element) -> Result<Duration, RuleFault> {
        let mut amounts = [0; 7];
        for (amount, unit) in amounts.iter_mut().zip(Duration::UNITS) {
            let parsed = parsed(element, unit, "an integer", |text| parse_integer(text)?.try_into().ok());
            *amount = self.tolerate(parsed, None)?.unwrap_or(0);
        }
        Ok(Duration::from_units(amounts))
    }

    fn date_spec(&mut self, element: &Element) -> Result<DateSpec, RuleFault> {
        let mut ranges = Vec::new();
        for &field in Field::VARIANTS {
            let Some(written) = element.attribute(field.as_ref()) else { continue };
            if field == Field::Moon && self.behaviours.has(Behaviour::MoonIsIgnored) {
                let message = "Pacemaker 3.0 ignores `moon`, which 2.1 evaluated";
                self.diagnostics
                    .push(Diagnostic::warning("moon-ignored", written.span, message).with_remedy("Remove it."));
                continue;
            }
            let range = parsed(element, field.as_ref(), "a number or one range", |text| FieldRange::parse(field, text));
            ranges.extend(self.tolerate(range, None)?);
        }
        Ok(DateSpec { ranges })
    }

    /// Under 2.1, turns a fault into a warning and the value that 2.1 carries on with.
    fn tolerate<T>(&mut self, read: Result<T, RuleFault>, fallback: T) -> Result<T, RuleFault> {
        let fault = match read {
            Err(fault) if !self.behaviours.has(Behaviour::StrictRules) => fault,
            _ => return read,
        };
        let message = format!("Pacemaker 2.1 overlooks a fault in this rule that will fail it under 3.0: {}", fault.0);
        self.diagnostics
            .push(Diagnostic::warning(OVERLOOKED_FAULT, fault.1, message).with_remedy("Correct it before upgrading."));
        Ok(fallback)
    }

    fn report(&mut self, code: &'static str, element: &Element, RuleFault(reason, span): RuleFault) -> String {
        let message = format!("{} {} never holds, because {reason}", element.name, element.id());
        self.diagnostics.push(Diagnostic::error(code, span, message).with_remedy("Correct it, or remove it."));
        reason
    }
}

fn operation_test(element: &Element) -> Result<OperationTest, RuleFault> {
    let name = text(element, "name").ok_or_else(|| missing(element, "name"))?;
    Ok(OperationTest { name, interval_ms: parsed(element, "interval", "a duration", parse_interval_ms)? })
}

fn text(element: &Element, name: &str) -> Option<Text> {
    element.get(name).map(Text::from)
}

fn keyword<T: FromStr + VariantNames>(element: &Element, name: &str) -> Result<Option<T>, RuleFault> {
    parsed(element, name, "one of ", |text| text.parse().ok()).map_err(|RuleFault(reason, span)| {
        let words: Vec<&str> = T::VARIANTS.iter().copied().filter(|word| word.parse::<T>().is_ok()).collect();
        RuleFault(reason + &words.join(", "), span)
    })
}

fn parsed<T>(
    element: &Element,
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, RuleFault> {
    let Some(written) = element.attribute(name) else { return Ok(None) };
    parse(&written.value)
        .map(Some)
        .ok_or_else(|| RuleFault(format!("{name} `{}` is not {expected}", written.value), written.span))
}

fn missing(element: &Element, what: &str) -> RuleFault {
    RuleFault(format!("it has no {what}"), element.span)
}
