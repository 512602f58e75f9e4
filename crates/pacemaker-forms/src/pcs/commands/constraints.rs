//! `pcs constraint`, but for locations.

use base::Text;
use base::words::is_among;
use input::element::Element;
use input::tools::REPORTS;
use itertools::Itertools;
use pacemaker_cib::role::Role;

use super::{PcsCommand, locations, pass_over, unknown, unused_id};
use crate::commands::{Applied, Editor, Fault, is_clone, named_by, refuse};
use crate::pcs::{constraints as phrase, refusals};
use crate::text::{Words, put, put_options};

pub(super) fn run(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let kind = command.words.name("a subcommand")?.text.as_str();
    if command.words.is_empty() || is_among(command.words.peek(), REPORTS) {
        return pass_over(editor, command, "arguments");
    }
    if is_among(kind, &["delete", "remove"]) || (is_among(kind, &["location", "rule"]) && command.eat_removal()) {
        let ids = command.words.names("a constraint")?;
        let outcomes: Vec<Applied> = ids.iter().map(|id| remove(editor, kind, &id.text)).collect();
        return outcomes.into_iter().collect();
    }
    let mut constraint = Element::new(&format!("rsc_{kind}"), editor.span);
    match kind {
        "location" => return locations::run(editor, constraint, command),
        "rule" if command.words.eat("add") => return locations::add_rule(editor, command),
        "colocation" | "order" | "ticket" if command.words.peek() == "set" => {
            if kind == "colocation" {
                constraint.set("score", "INFINITY");
            }
            phrase::sets(&mut constraint, &mut command.words)?;
        }
        "colocation" | "order" | "ticket" if command.eat_removal() => return remove_between(editor, kind, command),
        "colocation" if command.words.eat("add") => phrase::colocation(&mut constraint, &mut command.words)?,
        "order" => {
            phrase::order(&mut constraint, &mut command.words)?;
            // Unlike the CIB, pcs does not let the second action default to the first.
            if constraint.get("then-action").is_none() && constraint.get("first-action").is_some_and(|it| it != "start")
            {
                constraint.set("then-action", "start");
            }
            if let Some(word) = command.words.take_if(&|word| is_among(word, &["symmetrical", "nonsymmetrical"])) {
                constraint.set("symmetrical", if word.is("symmetrical") { "true" } else { "false" });
            }
        }
        "ticket" if command.words.eat("add") => {
            put(&mut constraint, "ticket", command.words.name("a ticket")?);
            phrase::ticket_holder(&mut constraint, &mut command.words)?;
        }
        _ => return unknown(),
    }
    put_options(&mut constraint, &mut command.words)?;
    command.words.finish()?;
    phrase::respell(&mut constraint);
    editor.note(&constraint);
    add(editor, kind, constraint, command)
}

/// Refuses a constraint that pcs would not add without `--force`.
pub(crate) fn check_addition(editor: &Editor<'_>, constraint: &Element) -> Applied {
    check(editor, constraint, &PcsCommand { words: Words::new(&[]), flags: &[], output: None })
}

fn check(editor: &Editor<'_>, constraint: &Element, command: &PcsCommand<'_>) -> Applied {
    check_parties(editor, constraint, command)?;
    if constraint.name == "rsc_order" {
        let group_of = |id| Some(editor.parent(id).filter(|it| it.name == "group")?.id());
        if let Some(group) = named_by(constraint).unique().filter_map(group_of).duplicates().next() {
            return refuse(format!("`{group}` orders its own members"));
        }
    }
    // A location for a node replaces its twin.
    if constraint.get("node").is_none() {
        check_new(editor, constraint, command)?;
    }
    constraint.get("id").map_or(Ok(()), |id| editor.check_new_id(id))
}

fn add(editor: &mut Editor<'_>, kind: &str, mut constraint: Element, command: &PcsCommand<'_>) -> Applied {
    check(editor, &constraint, command)?;
    if constraint.get("id").is_none() {
        constraint.set("id", &unused_id(editor, &usual_id(kind, &constraint)));
    }
    editor.items_mut("constraints").push(constraint);
    Ok(())
}

fn usual_id(kind: &str, constraint: &Element) -> String {
    let get = |name| constraint.get(name).unwrap_or_default();
    match kind {
        _ if constraint.child("resource_set").is_some() => {
            let ends = named_by(constraint).take(3).flat_map(|id| id.chars().take(1).chain(id.chars().last()));
            format!("{kind}_set_{}", ends.collect::<String>())
        }
        "colocation" => format!("colocation-{}-{}-{}", get("rsc"), get("with-rsc"), get("score")),
        "order" => {
            let strength = constraint.get("kind").or(constraint.get("score")).unwrap_or("mandatory");
            format!("order-{}-{}-{strength}", get("first"), get("then"))
        }
        _ => format!("ticket-{}-{}-{}", get("ticket"), get("rsc"), get("rsc-role")).trim_end_matches('-').into(),
    }
}

/// Refuses a bad id or option, and a resource that is missing or is inside a clone or a bundle.
pub(super) fn check_parties(editor: &Editor<'_>, constraint: &Element, command: &PcsCommand<'_>) -> Applied {
    constraint.get("id").map_or(Ok(()), refusals::check_id)?;
    refusals::check_constraint(constraint)?;
    for id in named_by(constraint) {
        editor.check_resource(id)?;
        let outer = editor.lineage(id).into_iter().skip(1).find(|outer| is_clone(outer) || outer.name == "bundle");
        if let Some(outer) = outer.filter(|_| !command.is_forced()) {
            return refuse(format!("`{id}` is inside `{}`, which a constraint must name instead", outer.id()));
        }
    }
    Ok(())
}

/// Refuses a constraint that says what another does, whatever their scores.
pub(super) fn check_new(editor: &Editor<'_>, constraint: &Element, command: &PcsCommand<'_>) -> Applied {
    let is_twin = |old: &&Element| {
        old.name == constraint.name
            && (old.id() != constraint.id() || constraint.id().is_empty())
            && named_by(old).eq(named_by(constraint))
            && gist(old) == gist(constraint)
    };
    match editor.items("constraints").iter().find(is_twin) {
        Some(twin) if !command.is_forced() => refuse(format!("it repeats `{}`", twin.id())),
        _ => Ok(()),
    }
}

/// What tells a constraint from another on the same resources.
fn gist(constraint: &Element) -> Vec<Text> {
    let role = |name| constraint.get(name).and_then(Role::parse).unwrap_or(Role::Started);
    let mut gist: Vec<Text> = vec![format!("{:?} {:?}", role("rsc-role"), role("with-rsc-role")).into()];
    gist.extend(["first-action", "then-action"].map(|name| constraint.get(name).unwrap_or("start").into()));
    gist.extend(["ticket", "rsc-pattern"].map(|name| constraint.get(name).unwrap_or_default().into()));
    for element in constraint.descendants().skip(1) {
        gist.push(element.name.clone());
        let tells =
            |name: &str| element.name != "resource_set" && !is_among(name, &["id", "score", "score-attribute", "role"]);
        gist.extend(element.attributes.iter().filter(|it| tells(&it.name)).map(|attribute| attribute.value.clone()));
    }
    gist
}

/// Removes a constraint or a rule. A constraint goes with its last rule.
fn remove(editor: &mut Editor<'_>, kind: &str, id: &str) -> Applied {
    let is_of_kind = |old: &Element| kind != "rule" && (kind != "location" || old.name == "rsc_location");
    if editor.remove_constraints(&|old| old.id() == id && is_of_kind(old)) {
        return Ok(());
    }
    let constraints = editor.items_mut("constraints");
    let holder =
        constraints.iter().position(|old| kind != "location" && old.children_named("rule").any(|it| it.id() == id));
    let position = holder.ok_or_else(|| Fault::Missing("constraint", id.into()))?;
    constraints[position].children.retain(|rule| rule.id() != id);
    if constraints[position].child("rule").is_none() {
        constraints.remove(position);
    }
    Ok(())
}

/// `colocation remove A B` in either direction, `order remove RESOURCE...` or `ticket remove TICKET RESOURCE`.
fn remove_between(editor: &mut Editor<'_>, kind: &str, command: &mut PcsCommand<'_>) -> Applied {
    let names: Vec<&str> = command.words.names("a resource")?.iter().map(|word| word.text.as_str()).collect();
    let was_there = match (kind, &names[..]) {
        ("colocation", [a, b]) => editor.remove_constraints(&|old| {
            old.get("rsc").zip(old.get("with-rsc")).is_some_and(|pair| pair == (*a, *b) || pair == (*b, *a))
        }),
        ("ticket", [ticket, id]) => {
            let is_of_ticket = |old: &Element| old.get("ticket") == Some(*ticket);
            editor.remove_constraints(&|old| is_of_ticket(old) && old.get("rsc") == Some(*id))
                | editor.remove_from_sets(id, &is_of_ticket)
        }
        // It takes the resource out of every set, whatever the kind of constraint.
        ("order", _) => names.iter().fold(false, |was_there, id| {
            let is_party = |old: &Element| old.get("first") == Some(*id) || old.get("then") == Some(*id);
            editor.remove_constraints(&is_party) | editor.remove_from_sets(id, &|_| true) | was_there
        }),
        _ => return Err(Fault::unread("it takes two names")),
    };
    if !was_there {
        names.iter().rev().take(1).try_for_each(|id| editor.resource(id).map(drop))?;
        return refuse("there is no such constraint");
    }
    Ok(())
}
