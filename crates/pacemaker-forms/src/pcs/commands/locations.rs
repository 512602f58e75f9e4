//! `pcs constraint location` and `pcs constraint rule add`.

use base::limits;
use input::element::Element;

use super::constraints::{check_new, check_parties};
use super::{PcsCommand, rule_expressions, unused_id};
use crate::commands::{Applied, Editor, Fault};
use crate::pcs::constraints as phrase;
use crate::text::{Read, Unread, Words, looks_like_score, put, put_options};

/// `add ID RESOURCE NODE SCORE`, `RESOURCE prefers|avoids NODE[=SCORE]...` or `RESOURCE rule ...`
pub(super) fn run(editor: &mut Editor<'_>, mut location: Element, command: &mut PcsCommand<'_>) -> Applied {
    let words = &mut command.words;
    if words.eat("add") {
        put(&mut location, "id", words.name("an id")?);
        subject(&mut location, words)?;
        put(&mut location, "node", words.name("a node")?);
        location.set("score", "INFINITY");
        words.name_except(&[]).inspect(|score| put(&mut location, "score", score));
        put_options(&mut location, words)?;
        words.finish()?;
        return place(editor, vec![location], command);
    }
    let stem = format!("location-{}", subject(&mut location, words)?);
    if words.eat("rule") {
        let rule = rule(&mut location, words)?;
        match location.get("id") {
            Some(id) => editor.check_new_id(id)?,
            None => location.set("id", &unused_id(editor, &stem)),
        }
        let location = with_rule(editor, location, rule, command)?;
        editor.items_mut("constraints").push(location);
        return Ok(());
    }
    let avoids = words.eat("avoids");
    if !avoids {
        words.expect("prefers")?;
    }
    let mut placed = Vec::new();
    while placed.is_empty() || !words.is_empty() {
        let (node, score) = words.any("a node")?.split('=');
        let score = score.unwrap_or_else(|| node.part("INFINITY"));
        if !looks_like_score(&score.text) {
            return Err(Fault::unread("a score is not an integer or INFINITY"));
        }
        let score = if avoids { phrase::negated(&score) } else { score };
        let id = format!("{stem}-{}-{}", node.text, score.text)
            .replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "");
        let mut location = location.clone().with("id", &id);
        put(&mut location, "node", &node);
        put(&mut location, "score", &score);
        placed.push(location);
    }
    place(editor, placed, command)
}

/// pcs keeps one such constraint for an id, and one for a resource and a node.
fn place(editor: &mut Editor<'_>, locations: Vec<Element>, command: &PcsCommand<'_>) -> Applied {
    for location in locations {
        editor.note(&location);
        check_parties(editor, &location, command)?;
        let is_replaced = |old: &Element| {
            let is_for_same = ["rsc", "rsc-pattern", "node"].iter().all(|key| old.get(key) == location.get(key));
            old.name == location.name && (is_for_same || old.id() == location.id())
        };
        if !editor.items("constraints").iter().any(|old| old.id() == location.id() && is_replaced(old)) {
            editor.check_new_id(location.id())?;
        }
        editor.remove_constraints(&is_replaced);
        editor.items_mut("constraints").push(location);
    }
    Ok(())
}

/// Gives the resource's id, or the pattern.
fn subject<'a>(location: &mut Element, words: &mut Words<'a>) -> Read<&'a str> {
    let word = words.any("a resource")?;
    limits::PATTERN_BYTES.check(word.text.len(), word.span).map_err(|refusal| Unread(refusal.message))?;
    let (attribute, text) = match word.text.split_once('%') {
        Some(("regexp", pattern)) => ("rsc-pattern", pattern),
        Some(("resource" | "", id)) => ("rsc", id),
        _ => ("rsc", word.text.as_str()),
    };
    put(location, attribute, &word.part(text));
    Ok(base::words::prefix(text, 100))
}

pub(super) fn add_rule(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let id = command.words.name("a constraint")?;
    let rule = rule(&mut Element::new("rsc_location", editor.span), &mut command.words)?;
    let position = editor.items("constraints").iter().position(|old| old.id() == id.text && old.name == "rsc_location");
    let Some(position) = position else {
        editor.note(&rule);
        return Err(Fault::Missing("location constraint", id.text.clone()));
    };
    let location = editor.items("constraints")[position].clone();
    editor.items_mut("constraints")[position] = with_rule(editor, location, rule, command)?;
    Ok(())
}

/// A constraint that gets a rule loses its node.
fn with_rule(
    editor: &mut Editor<'_>,
    mut location: Element,
    mut rule: Element,
    command: &PcsCommand<'_>,
) -> Applied<Element> {
    editor.note(&rule);
    if !editor.has_id(location.id()) {
        check_parties(editor, &location, command)?;
    }
    match rule.get("id") {
        Some(id) => editor.check_new_id(id)?,
        None => rule.set("id", &unused_id(editor, &format!("{}-rule", location.id()))),
    }
    location.remove("node");
    location.remove("score");
    location.children.push(rule);
    check_new(editor, &location, command).map(|()| location)
}

/// `[options] expression`. Some of the options are the constraint's.
fn rule(location: &mut Element, words: &mut Words<'_>) -> Read<Element> {
    let mut rule = Element::new("rule", location.span);
    while words.peek().split_once('=').is_some_and(|(name, _)| !name.contains(' ')) {
        match words.pair() {
            Some(("constraint-id", id)) => put(location, "id", &id),
            Some((name @ "resource-discovery", value)) => put(location, name, &value),
            Some((name @ ("id" | "role" | "score-attribute"), value)) => put(&mut rule, name, &value),
            // Older pcs takes a score that is not one as the name of an attribute.
            Some(("score", value)) => {
                put(&mut rule, if looks_like_score(&value.text) { "score" } else { "score-attribute" }, &value);
            }
            _ => return Unread::because("a rule has no such option"),
        }
    }
    if rule.get("score").or(rule.get("score-attribute")).is_none() {
        rule.set("score", "INFINITY");
    }
    rule_expressions(&mut rule, words)?;
    phrase::respell(&mut rule);
    Ok(rule)
}
