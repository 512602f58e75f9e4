//! The expressions of a rule. The two tools spell them almost alike, so one grammar takes both.

use base::limits;
use base::words::is_among;
use input::element::Element;

use super::{Read, Unread, Word, Words, put, put_options, spanning};

const TYPES: &[&str] = &["string", "integer", "number", "version"];
const DATE_FIELDS: &[&str] = &[
    "years", "weekyears", "months", "weeks", "days", "yeardays", "monthdays", "weekdays", "hours", "minutes",
    "seconds", "moon",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValueLength {
    OneWord,
    /// pcs prints one expression a line, and before 0.11.6 leaves values with spaces unquoted.
    ToEndOfLine,
}

/// Fills the rule. As in pcs, `and` and `or` bind equally, from the left.
pub(crate) fn read_expressions(rule: &mut Element, words: &mut Words<'_>) -> Read<()> {
    chain(rule, words, 1).map(drop)
}

/// Returns the rule's height.
fn chain(rule: &mut Element, words: &mut Words<'_>, depth: usize) -> Read<usize> {
    let start = words.here();
    let mut height = operand(rule, words, depth)?;
    let mut joiner = None;
    loop {
        let so_far = words.since(start);
        let Some(next) = ["and", "or"].into_iter().find(|joiner| words.eat(joiner)) else { break };
        if let Some(previous) = joiner.replace(next).filter(|previous| *previous != next) {
            let children = std::mem::take(&mut rule.children);
            rule.children.push(Element { children, ..Element::new("rule", so_far).with("boolean-op", previous) });
            height += 1;
        }
        height = height.max(operand(rule, words, depth)?);
        check_nesting(height)?;
    }
    if let Some(joiner) = joiner {
        rule.set("boolean-op", joiner);
    }
    Ok(height)
}

fn operand(rule: &mut Element, words: &mut Words<'_>, depth: usize) -> Read<usize> {
    check_nesting(depth)?;
    let mut nested = Element::new("rule", words.here());
    if !words.eat("(") {
        rule.children.push(read_expression(words, ValueLength::OneWord)?);
        return Ok(1);
    }
    let height = chain(&mut nested, words, depth + 1)?;
    words.expect(")")?;
    nested.span = words.since(nested.span);
    rule.children.push(nested);
    Ok(height + 1)
}

fn check_nesting(levels: usize) -> Read<()> {
    let most = limits::NESTING.most;
    if levels > most { Err(Unread(format!("its rule passes the limit of {most} levels of nesting"))) } else { Ok(()) }
}

pub(crate) fn read_expression(words: &mut Words<'_>, values: ValueLength) -> Read<Element> {
    let first = words.name("an expression")?;
    let names_attribute = comparison(words.peek()).is_some();
    let mut expression = Element::new("expression", first.span);
    match first.text.to_ascii_lowercase().as_str() {
        "date" if !is_among(words.peek(), &["eq", "ne"]) => date(&mut expression, words, values)?,
        _ if names_attribute => compare(&mut expression, first, words, values)?,
        operation @ ("defined" | "not_defined") => {
            put(&mut expression, "attribute", words.name("an attribute")?);
            expression.set("operation", operation);
        }
        "date-spec" => date_spec(&mut expression, words)?,
        "resource" => agent(&mut expression, words.any("an agent")?),
        "op" => {
            expression.name = "op_expression".into();
            put(&mut expression, "name", words.name("an operation")?);
            words.option("interval").inspect(|interval| put(&mut expression, "interval", interval));
        }
        _ => return Err(words.expected("a comparison such as `eq`")),
    }
    expression.span = words.since(first.span);
    Ok(expression)
}

/// `gt`, or crmsh's `number:gt`, as type and operation.
fn comparison(word: &str) -> Option<(String, String)> {
    let (kind, operation) = word.split_once(':').unwrap_or(("", word));
    let (kind, operation) = (kind.to_ascii_lowercase(), operation.to_ascii_lowercase());
    (is_among(&operation, &["eq", "ne", "lt", "lte", "gt", "gte"]) && (kind.is_empty() || is_among(&kind, TYPES)))
        .then_some((kind, operation))
}

fn compare(expression: &mut Element, attribute: &Word, words: &mut Words<'_>, values: ValueLength) -> Read<()> {
    let (mut kind, operation) = comparison(&words.any("a comparison")?.text).unwrap_or_default();
    put(expression, "attribute", attribute);
    expression.set("operation", &operation);
    if words.rest().get(1).is_some_and(|next| !is_among(&next.text, &["and", "or", "rule", ")"]))
        && is_among(words.peek(), TYPES)
    {
        kind = words.any("a type")?.text.to_string();
    }
    if !kind.is_empty() {
        expression.set("type", &kind);
    }
    let mut value = value(words, values, "")?;
    let sourced = value.text.strip_suffix('}').and_then(|text| text.split_once('{'));
    if let Some((source, name)) = sourced.filter(|(source, _)| is_among(source, &["literal", "param", "meta"])) {
        expression.set("value-source", source);
        value = value.part(name);
    }
    put(expression, "value", &value);
    Ok(())
}

fn value(words: &mut Words<'_>, values: ValueLength, until: &str) -> Read<Word> {
    let mut value = words.any("a value")?.clone();
    while let Some(more) = words.take_if(&|word| values == ValueLength::ToEndOfLine && word != until) {
        value.text.extend([" ", more.text.as_str()]);
        value.span = spanning(value.span, more.span);
    }
    Ok(value)
}

fn date(expression: &mut Element, words: &mut Words<'_>, values: ValueLength) -> Read<()> {
    expression.name = "date_expression".into();
    if words.eat("spec") || words.eat("date_spec") {
        return date_spec(expression, words);
    }
    if words.eat("in") || words.eat("in_range") {
        return date_range(expression, words, values);
    }
    let one_sided = [("gt", "start"), ("lt", "end")].into_iter().find(|(operation, _)| words.eat(operation));
    let (operation, bound) = one_sided.ok_or_else(|| words.expected("`gt`, `lt`, `in_range` or `spec`"))?;
    expression.set("operation", operation);
    let date = words.option(bound).map_or_else(|| value(words, values, ""), Ok)?;
    put(expression, bound, &date);
    Ok(())
}

/// crmsh writes `start=A end=B`, and pcs `A to B`.
fn date_range(expression: &mut Element, words: &mut Words<'_>, values: ValueLength) -> Read<()> {
    expression.set("operation", "in_range");
    if words.peek().contains('=') {
        for bound in ["start", "end", "start"] {
            words.option(bound).inspect(|date| put(expression, bound, date));
        }
    } else {
        if words.peek() != "to" {
            put(expression, "start", &value(words, values, "to")?);
        }
        if words.eat("to") && !words.eat("duration") {
            put(expression, "end", &value(words, values, "")?);
        }
    }
    expression
        .children
        .extend(Some(date_fields("duration", words)?).filter(|duration| !duration.attributes.is_empty()));
    Ok(())
}

fn date_spec(expression: &mut Element, words: &mut Words<'_>) -> Read<()> {
    expression.name = "date_expression".into();
    expression.set("operation", "date_spec");
    let spec = date_fields("date_spec", words)?;
    if spec.attributes.is_empty() {
        return Err(words.expected("a range such as `hours=9-16`"));
    }
    expression.children.push(spec);
    Ok(())
}

/// Takes only the names of date fields, since crmsh lets parameters follow a rule.
fn date_fields(tag: &str, words: &mut Words<'_>) -> Read<Element> {
    let mut fields = Element::new(tag, words.here());
    while let Some(word) =
        words.take_if(&|word| word.split_once('=').is_some_and(|(name, _)| is_among(name, DATE_FIELDS)))
    {
        put_options(&mut fields, &mut Words::new(std::slice::from_ref(word)))?;
    }
    fields.span = words.since(fields.span);
    Ok(fields)
}

/// `class:provider:type`, where any part may be empty.
fn agent(expression: &mut Element, agent: &Word) {
    expression.name = "rsc_expression".into();
    for (name, part) in ["class", "provider", "type"].into_iter().zip(agent.text.splitn(3, ':')) {
        if !part.is_empty() {
            put(expression, name, &agent.part(part));
        }
    }
}
