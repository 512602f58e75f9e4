//! `pcs constraint`, and the commands that leave constraints behind.

use base::diagnostic::Diagnostic;
use base::limits;
use base::prefixes::{ban_id, move_id};
use base::span::Span;
use base::words::is_among;
use input::element::Element;
use pacemaker_cib::behaviour::Pcs;
use rustc_hash::FxHashSet;

use super::{PcsCommand, REPORTS, rule_expressions, unknown};
use crate::pcs::constraints as phrase;
use crate::text::{Draft, Read, Unread, Word, Words, is_score, put, put_options, usual_id};

pub(super) fn run(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let words = &mut command.words;
    let kind = words.name("a subcommand")?.text.as_str();
    if words.is_empty() || is_among(words.peek(), REPORTS) {
        return Ok(());
    }
    if is_among(kind, &["delete", "remove"]) || (kind == "location" && (words.eat("delete") || words.eat("remove"))) {
        return words.take_rest().iter().try_for_each(|id| position(draft, id).map(|at| _ = all(draft).remove(at)));
    }
    let mut constraint = Element::new(&format!("rsc_{kind}"), command.span);
    match kind {
        "location" if !words.eat("add") => return location(draft, constraint, words),
        "location" => location_by_id(&mut constraint, words)?,
        "rule" if words.eat("add") => {
            let at = position(draft, words.name("a constraint")?)?;
            return add_rule(&mut all(draft)[at], words, command.span);
        }
        "colocation" | "order" | "ticket" if words.peek() == "set" => {
            if kind == "colocation" {
                constraint.set("score", "INFINITY");
            }
            phrase::sets(&mut constraint, words)?;
        }
        "colocation" | "order" if words.eat("delete") || words.eat("remove") => {
            return remove_between(draft, kind, words);
        }
        "colocation" if words.eat("add") => phrase::colocation(&mut constraint, words)?,
        "order" => phrase::order(&mut constraint, words)?,
        "ticket" if words.eat("add") => {
            put(&mut constraint, "ticket", words.name("a ticket")?);
            phrase::ticket_holder(&mut constraint, words)?;
        }
        _ => return unknown(),
    }
    put_options(&mut constraint, words)?;
    words.finish().map(|()| add(draft, constraint))
}

/// `colocation remove DEPENDENT PRIMARY`, or `order remove RESOURCE...`.
fn remove_between(draft: &mut Draft, kind: &str, words: &mut Words<'_>) -> Read<()> {
    let names: Vec<&str> = words.take_rest().iter().map(|word| word.text.as_str()).collect();
    let named: FxHashSet<&str> = names.iter().copied().collect();
    let before = all(draft).len();
    all(draft).retain(|old| match kind {
        "order" => !["first", "then"].iter().any(|party| old.get(party).is_some_and(|id| named.contains(id))),
        _ => old.get("rsc").zip(old.get("with-rsc")).is_none_or(|(dependent, primary)| names != [dependent, primary]),
    });
    if all(draft).len() == before {
        Unread::because("no such constraint outside a set is defined before it")
    } else {
        Ok(())
    }
}

/// Our own attribute of a constraint from `resource move`, until the release of pcs is known.
const PLAIN_MOVE: &str = "whynode-plain-move";

/// Only pcs 0.10 leaves the constraint of a `resource move` behind.
pub(crate) fn settle_moves(cib: &mut Element, pcs: Pcs) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if let Some(constraints) = cib.child_mut("configuration").and_then(|all| all.child_mut("constraints")) {
        constraints.children.retain_mut(|constraint| {
            let is_passing = constraint.remove(PLAIN_MOVE).is_some() && pcs == Pcs::V0_11;
            if is_passing {
                let message = "this is left out: since pcs 0.11, a move leaves no constraint behind";
                let remedy = "Write `move-with-constraint` if it did, or name a release that came with pcs 0.10.";
                warnings.push(Diagnostic::warning("unread-line", constraint.span, message).with_remedy(remedy));
            }
            !is_passing
        });
    }
    warnings
}

/// `ban`, `move`, `move-with-constraint` and `clear`.
pub(super) fn steer(draft: &mut Draft, verb: &str, command: &mut PcsCommand<'_>) -> Read<()> {
    let (resource, node) = (command.words.name("a resource")?, command.words.name_except(&[]));
    if command.words.peek().starts_with("lifetime=") || command.has("--expired") || command.has("--autodelete") {
        return Unread::because("its effect depends on when it was run");
    }
    command.words.finish()?;
    let preference = move_id(&resource.text).into_string();
    let ban = ban_id(&resource.text, node.map_or("", |node| &node.text)).into_string();
    if verb == "clear" {
        let is_on_node = |constraint: &Element| node.is_none_or(|node| constraint.get("node") == Some(&node.text));
        all(draft).retain(|old| !((old.id() == preference || old.id().starts_with(&ban)) && is_on_node(old)));
        return Ok(());
    }
    let node = node.ok_or_else(|| Unread("its effect depends on where the resource was running".into()))?;
    let (id, score) = if verb == "ban" { (&ban, "-INFINITY") } else { (&preference, "INFINITY") };
    all(draft).retain(|old| old.id() != id && old.id() != ban);
    let role = if command.has("--promoted") || command.has("--master") { "Promoted" } else { "Started" };
    let mut location =
        Element::new("rsc_location", command.span).with("id", id).with("role", role).with("score", score);
    put(&mut location, "rsc", resource);
    put(&mut location, "node", node);
    if verb == "move" {
        location.set(PLAIN_MOVE, "");
    }
    add(draft, location);
    Ok(())
}

/// Takes a deleted resource out of the constraints.
pub(super) fn forget(draft: &mut Draft, id: &str) {
    all(draft).retain_mut(|constraint| {
        let had_sets = constraint.child("resource_set").is_some();
        constraint.children.retain_mut(|set| {
            set.children.retain(|member| member.name != "resource_ref" || member.id() != id);
            set.name != "resource_set" || !set.children.is_empty()
        });
        let names_it = ["rsc", "with-rsc", "first", "then"].iter().any(|party| constraint.get(party) == Some(id));
        !names_it && had_sets == constraint.child("resource_set").is_some()
    });
}

fn all(draft: &mut Draft) -> &mut Vec<Element> {
    &mut draft.section("constraints").children
}

fn add(draft: &mut Draft, mut constraint: Element) {
    phrase::respell(&mut constraint);
    all(draft).push(constraint);
}

fn position(draft: &mut Draft, id: &Word) -> Read<usize> {
    let found = all(draft).iter().position(|constraint| usual_id(constraint) == id.text);
    found.ok_or_else(|| Unread(format!("no constraint `{}` is defined before it", id.text)))
}

/// `RESOURCE prefers|avoids NODE[=SCORE]...` or `RESOURCE rule ...`
fn location(draft: &mut Draft, mut location: Element, words: &mut Words<'_>) -> Read<()> {
    subject(&mut location, words)?;
    if words.eat("rule") {
        let span = location.span;
        return add_rule(&mut location, words, span).map(|()| add(draft, location));
    }
    let avoids = words.eat("avoids");
    if !avoids {
        words.expect("prefers")?;
    }
    let mut placed = Vec::new();
    while placed.is_empty() || !words.is_empty() {
        let (node, score) = words.any("a node")?.split('=');
        let score = score.unwrap_or_else(|| node.part("INFINITY"));
        if !is_score(&score.text) {
            return Unread::because("a score is not an integer or INFINITY");
        }
        let mut location = location.clone();
        put(&mut location, "node", &node);
        put(&mut location, "score", &if avoids { phrase::negated(&score) } else { score });
        placed.push(location);
    }
    // pcs keeps one such constraint for a resource and a node.
    let nodes: FxHashSet<Option<&str>> = placed.iter().map(|new| new.get("node")).collect();
    let is_for_same = |old: &Element| ["rsc", "rsc-pattern"].iter().all(|key| old.get(key) == location.get(key));
    all(draft).retain(|old| !(is_for_same(old) && nodes.contains(&old.get("node"))));
    all(draft).extend(placed);
    Ok(())
}

/// `ID RESOURCE NODE [SCORE]`
fn location_by_id(location: &mut Element, words: &mut Words<'_>) -> Read<()> {
    put(location, "id", words.name("an id")?);
    subject(location, words)?;
    put(location, "node", words.name("a node")?);
    location.set("score", "INFINITY");
    words.take_if(&is_score).inspect(|score| put(location, "score", score));
    Ok(())
}

fn subject(location: &mut Element, words: &mut Words<'_>) -> Read<()> {
    let word = words.any("a resource")?;
    limits::PATTERN_BYTES.check(word.text.len(), word.span).map_err(|refusal| Unread(refusal.message))?;
    match word.text.split_once('%') {
        Some(("regexp", pattern)) => put(location, "rsc-pattern", &word.part(pattern)),
        Some(("resource" | "", id)) => put(location, "rsc", &word.part(id)),
        _ => put(location, "rsc", word),
    }
    Ok(())
}

/// `[options] expression`. A constraint that gets a rule loses its node.
fn add_rule(location: &mut Element, words: &mut Words<'_>, span: Span) -> Read<()> {
    let mut rule = Element::new("rule", span);
    while words.peek().split_once('=').is_some_and(|(name, _)| !name.contains(' ')) {
        match words.pair() {
            Some(("constraint-id", id)) => put(location, "id", &id),
            Some((name @ "resource-discovery", value)) => put(location, name, &value),
            Some((name @ ("id" | "role" | "score-attribute"), value)) => put(&mut rule, name, &value),
            // Older pcs takes a score that is not one as the name of an attribute.
            Some(("score", value)) => {
                put(&mut rule, if is_score(&value.text) { "score" } else { "score-attribute" }, &value);
            }
            _ => return Unread::because("a rule has no such option"),
        }
    }
    if rule.get("score").or(rule.get("score-attribute")).is_none() {
        rule.set("score", "INFINITY");
    }
    rule_expressions(&mut rule, words)?;
    phrase::respell(&mut rule);
    location.remove("node");
    location.remove("score");
    location.children.push(rule);
    Ok(())
}
