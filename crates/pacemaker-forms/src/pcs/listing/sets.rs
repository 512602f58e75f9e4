//! Lists of settings, and rules.

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use pacemaker_cib::time::WrittenTime;

use super::{ListingLine, each, leaf, unexpected};
use crate::text::{Draft, Read, ValueLength, Word, Words, nvpair, put, put_options, read_expression, spanning};

/// `Attributes: ID [score=N]` above its pairs or, before 0.11, `Attributes: name=value...`.
pub(super) fn attribute_set(draft: &mut Draft, tag: &str, line: &ListingLine<'_>) -> Read<Element> {
    let mut set = Element::new(tag, line.extent());
    let mut words = line.words();
    if let Some(id) = words.name_except(&[]) {
        put(&mut set, "id", id);
        put_options(&mut set, &mut words)?;
    }
    set.children = loose_pairs(words.rest())?;
    each(draft, line, &mut |draft, inner| add_setting(draft, &mut set, inner));
    Ok(set)
}

pub(super) fn defaults(draft: &mut Draft, section: &str, heading: &ListingLine<'_>) {
    let mut loose = Element::new("meta_attributes", heading.extent()).with("id", &format!("{section}-options"));
    each(draft, heading, &mut |draft, line| match line.label {
        "Meta Attrs" | "Meta Attributes" => {
            attribute_set(draft, "meta_attributes", line).map(|set| draft.add(section, set))
        }
        _ => add_setting(draft, &mut loose, line),
    });
    if !loose.children.is_empty() {
        draft.add(section, loose);
    }
}

pub(super) fn properties(draft: &mut Draft, heading: &ListingLine<'_>) {
    let mut set = Element::new("cluster_property_set", heading.extent()).with("id", "cib-bootstrap-options");
    let mut words = heading.words();
    words.name_except(&[]).inspect(|id| put(&mut set, "id", id));
    words.option("score").inspect(|score| put(&mut set, "score", score));
    each(draft, heading, &mut |draft, line| add_setting(draft, &mut set, line));
    draft.add("crm_config", set);
}

/// `node: name=value...`, where values are not quoted.
pub(super) fn node_settings(draft: &mut Draft, tag: &str, line: &ListingLine<'_>) -> Read<()> {
    if line.label.is_empty() {
        return unexpected();
    }
    let set = Element { children: loose_pairs(&line.words)?, ..Element::new(tag, line.span) };
    let span = Span { end: line.span.start + line.label.len() as u32, ..line.span };
    draft.node(&Word { text: line.label.into(), span, value_span: span }).children.push(set);
    leaf(draft, line);
    Ok(())
}

/// `name=value [(id: ID)]`, `name: value`, or a rule.
fn add_setting(draft: &mut Draft, set: &mut Element, line: &ListingLine<'_>) -> Read<()> {
    if line.label == "Rule" {
        return rule(draft, line).map(|rule| set.children.push(rule));
    }
    let pair = match line.label {
        "" => {
            let (words, id) = split_id(&line.words);
            let Some(mut pair) = loose_pair(words) else { return unexpected() };
            id.inspect(|id| put(&mut pair, "id", id));
            pair
        }
        name if name.contains(' ') => return unexpected(),
        name => nvpair(name, &joined(Word::default(), &line.words), line.span),
    };
    set.children.push(Element { span: line.span, ..pair });
    leaf(draft, line);
    Ok(())
}

/// Older pcs does not quote a value with spaces, so each runs to the next `name=`.
fn loose_pairs(words: &[Word]) -> Read<Vec<Element>> {
    words.chunk_by(|_, next| next.pair().is_none()).map(|words| loose_pair(words).map_or_else(unexpected, Ok)).collect()
}

fn loose_pair(words: &[Word]) -> Option<Element> {
    let (first, more) = words.split_first()?;
    let (name, value) = first.pair()?;
    Some(nvpair(name, &joined(value, more), Words::new(words).span()))
}

fn joined(mut value: Word, more: &[Word]) -> Word {
    for word in more {
        if value.span.is_nowhere() {
            value = word.clone();
        } else {
            value.text.extend([" ", word.text.as_str()]);
            value.span = spanning(value.span, word.span);
        }
    }
    value
}

/// The words without their closing `(id: ID)`, and that id.
fn split_id(words: &[Word]) -> (&[Word], Option<Word>) {
    match words.split_last() {
        Some((last, rest)) if last.text.starts_with("id=") && last.span.bytes().len() != last.text.len() => {
            (rest, last.pair().map(|(_, id)| id))
        }
        _ => (words, None),
    }
}

/// A rule with a line that cannot be read is not read at all, since the rest would mean something else.
pub(super) fn rule(draft: &mut Draft, line: &ListingLine<'_>) -> Read<Element> {
    let mut rule = Element::new("rule", line.extent());
    let mut words = line.words();
    put_options(&mut rule, &mut words)?;
    words.finish()?;
    if rule.get("id-ref").is_some() {
        rule.remove("id");
    }
    for part in &line.children {
        rule.children.push(match part.label {
            "Rule" => self::rule(draft, part)?,
            "Expression" => expression(draft, part)?,
            _ => return unexpected(),
        });
    }
    Ok(rule)
}

fn expression(draft: &mut Draft, line: &ListingLine<'_>) -> Read<Element> {
    let (words, id) = split_id(&line.words);
    let mut expression = Element::new("date_expression", line.span).with("operation", "date_spec");
    if !words.is_empty() {
        let mut words = Words::new(words);
        expression = read_expression(&mut words, ValueLength::ToEndOfLine)?;
        words.finish()?;
    }
    id.inspect(|id| put(&mut expression, "id", id));
    // Newer pcs prints a date without the space before its offset.
    for date in expression.attributes.iter_mut().filter(|bound| matches!(bound.name.as_str(), "start" | "end")) {
        WrittenTime::joined_offset(&date.value).inspect(|at| date.value.insert(*at, ' '));
    }
    for part in &line.children {
        let mut fields = match part.label {
            "Date Spec" => Element::new("date_spec", part.span),
            "Duration" => Element::new("duration", part.span),
            _ => return unexpected(),
        };
        put_options(&mut fields, &mut part.words())?;
        expression.children.push(fields);
    }
    if expression.get("operation") == Some("in_range") && !words.iter().any(|word| word.is("to")) {
        let message =
            "older pcs prints a range with only a start just as one with only an end; this date is taken as the start";
        draft.note_loss(Diagnostic::warning("pcs-range-ambiguous", line.span, message));
    }
    Ok(Element { span: line.extent(), ..expression })
}
