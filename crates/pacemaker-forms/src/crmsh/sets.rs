//! Lists of `name=value`, and the rules that guard them.

use base::words::is_among;
use input::element::Element;

use crate::text::{Draft, Read, Word, Words, is_score, nvpair, put, read_expressions, spanning};

/// The words that end a list, where any other bare word is a name without a value.
const LIST_ENDS: &[&str] = &[
    "params", "meta", "utilization", "attributes", "operations", "op", "op_params", "op_meta", "rule", "network",
    "storage", "primitive",
];

pub(super) fn description(element: &mut Element, words: &mut Words<'_>) {
    words.option("description").inspect(|description| put(element, "description", description));
}

/// Reads a set if one comes next, given the keywords and their tags. The first keyword may be left out.
pub(super) fn attribute_set(owner: &mut Element, words: &mut Words<'_>, kinds: &[(&str, &str)]) -> Read<bool> {
    let start = words.here();
    let is_implied = words.peek().contains('=');
    let Some((_, tag)) = kinds.iter().find(|(keyword, _)| is_implied || words.eat(keyword)) else { return Ok(false) };
    let before = words.rest().len();
    let mut set = Element::new(tag, start);
    identify(&mut set, words);
    fill(&mut set, words)?;
    set.span = words.since(start);
    owner.children.push(set);
    Ok(!is_implied || words.rest().len() < before)
}

/// `property`, `rsc_defaults` or `op_defaults`.
pub(super) fn options(draft: &mut Draft, section: &str, words: &mut Words<'_>) -> Read<()> {
    let (tag, usual_id) = match section {
        "crm_config" => ("cluster_property_set", "cib-bootstrap-options"),
        "rsc_defaults" => ("meta_attributes", "rsc-options"),
        _ => ("meta_attributes", "op-options"),
    };
    let mut set = Element::new(tag, words.span()).with("id", usual_id);
    words.label().inspect(|id| put(&mut set, "id", id));
    identify(&mut set, words);
    fill(&mut set, words)?;
    words.finish()?;
    // Typed commands add to the set before, and there the first pair of a name wins.
    let is_plain = |set: &Element| {
        set.children.last().is_some_and(|child| child.name == "nvpair") && set.children[0].name != "rule"
    };
    match draft.section(section).children.last_mut() {
        Some(earlier)
            if earlier.id() == set.id()
                && is_plain(earlier)
                && is_plain(&set)
                && earlier.children.len() < MAX_MERGED =>
        {
            earlier.children.splice(..0, set.children);
            earlier.span = spanning(earlier.span, set.span);
        }
        _ => draft.add(section, set),
    }
    Ok(())
}

/// Keeps the cost of merging small. Beyond it, a later set overrides an earlier one just the same.
const MAX_MERGED: usize = 200;

/// `$id=ID` or `$id-ref=ID`.
pub(super) fn identify(element: &mut Element, words: &mut Words<'_>) {
    if let Some(id) = words.option("$id") {
        put(element, "id", &id);
    } else if let Some(id) = words.option("$id-ref") {
        element.remove("id");
        put(element, "id-ref", &id);
    }
}

/// `[score:] [rule ...] name=value...`
fn fill(set: &mut Element, words: &mut Words<'_>) -> Read<()> {
    words.label().inspect(|label| put(set, "score", &score(label)));
    rules(set, words)?;
    while let Some(word) = words.take_if(&|word| word.contains('=') || !(word.is_empty() || is_among(word, LIST_ENDS)))
    {
        set.children.push(pair(word));
    }
    Ok(())
}

/// `name=value`, `$id:name=value`, `@id`, `@id:name`, or a name alone.
fn pair(word: &Word) -> Element {
    let mut pair = Element::new("nvpair", word.span);
    if let Some((name, value)) = word.pair() {
        let Some((id, name)) = name.strip_prefix('$').and_then(|name| name.split_once(':')) else {
            return nvpair(name, &value, word.span);
        };
        return nvpair(name, &value, word.span).with("id", id);
    }
    let Some(reference) = word.text.strip_prefix('@') else { return pair.with("name", &word.text) };
    let (id, name) = word.part(reference).split(':');
    put(&mut pair, "id-ref", &id);
    name.inspect(|name| put(&mut pair, "name", name));
    pair
}

/// Any number of `rule [$id=ID] [$role=ROLE] [score:] expression`.
pub(super) fn rules(owner: &mut Element, words: &mut Words<'_>) -> Read<()> {
    while words.eat("rule") {
        let mut rule = Element::new("rule", words.last_span());
        identify(&mut rule, words);
        words.option("$role").or_else(|| words.option("role")).inspect(|role| put(&mut rule, "role", role));
        if rule.get("id-ref").is_none() {
            match words.label().map(|label| score(&label)) {
                Some(score) if is_score(&score.text) => put(&mut rule, "score", &score),
                Some(attribute) => put(&mut rule, "score-attribute", &attribute),
                None => rule.set("score", "INFINITY"),
            }
            read_expressions(&mut rule, words)?;
        }
        rule.span = words.since(rule.span);
        owner.children.push(rule);
    }
    Ok(())
}

/// Respells crmsh's own words for scores.
pub(super) fn score(word: &Word) -> Word {
    match word.text.to_ascii_lowercase().as_str() {
        "inf" | "+inf" | "infinity" | "+infinity" | "mandatory" => word.part("INFINITY"),
        "-inf" | "-infinity" => word.part("-INFINITY"),
        "advisory" => word.part("0"),
        _ => word.clone(),
    }
}
