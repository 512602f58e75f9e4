//! A primitive's operations. pcs adds those that the agent's metadata advises, of which only a monitor can be assumed.

use input::element::Element;
use pacemaker_cib::role::Role;

use super::PcsCommand;
use super::creation::CLAUSES;
use crate::commands::{Applied, Editor, Fault, Promotion, refuse};
use crate::text::{Read, Words, put, put_operation_options};

/// `NAME options [NAME options]...`
pub(super) fn read(words: &mut Words<'_>) -> Read<Vec<Element>> {
    let mut operations = Vec::new();
    while let Some(name) = words.name_except(CLAUSES) {
        let mut operation =
            Element::new("op", name.span).with("interval", if name.is("monitor") { "60s" } else { "0s" });
        put(&mut operation, "name", name);
        put_operation_options(&mut operation, words);
        operation.span = words.since(name.span);
        operations.push(operation);
    }
    if operations.is_empty() { Err(words.expected("an operation")) } else { Ok(operations) }
}

fn is_monitor(operation: &Element) -> bool {
    operation.get("name") == Some("monitor")
}

/// The monitor that stands for those of the metadata has the place of its whole primitive.
fn is_assumed(operation: &Element, primitive: &Element) -> bool {
    operation.span == primitive.span
}

fn is_alike(a: &Element, b: &Element) -> bool {
    let role = |operation: &Element| operation.get("role").and_then(Role::parse);
    a.get("name") == b.get("name") && role(a) == role(b)
}

fn all(primitive: &Element) -> impl Iterator<Item = &Element> {
    primitive.children_named("operations").flat_map(|operations| &operations.children)
}

pub(super) fn furnish(primitive: &mut Element, mut operations: Vec<Element>) {
    if !operations.iter().any(is_monitor) {
        operations.push(Element::new("op", primitive.span).with("name", "monitor").with("interval", "60s"));
    }
    primitive.section("operations").children = operations;
}

/// Each replaces the first of its name and role.
pub(super) fn replace(primitive: &mut Element, operations: Vec<Element>) {
    for operation in operations {
        let existing = &mut primitive.section("operations").children;
        match existing.iter_mut().find(|old| is_alike(old, &operation)) {
            Some(old) => *old = operation,
            None => existing.push(operation),
        }
    }
}

pub(super) fn add(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let id = command.words.name("a resource")?;
    let operations = read(&mut command.words)?;
    command.words.finish()?;
    for operation in &operations {
        editor.note(operation);
    }
    let primitive = editor.resource_of_kind(&id.text, "primitive")?;
    // The advised monitors of a promotable agent have roles, and a check level tells two monitors apart.
    let clashes = |old: &Element, new: &Element| {
        let is_apart = is_assumed(old, primitive) && Promotion::of(primitive) == Promotion::Possible;
        is_alike(old, new) && !is_apart && old.children.is_empty() && new.children.is_empty()
    };
    if !command.is_forced() && all(primitive).any(|old| operations.iter().any(|new| clashes(old, new))) {
        return refuse(format!("`{}` has such an operation already", id.text));
    }
    editor.resource_mut(&id.text)?.section("operations").children.extend(operations);
    Ok(())
}

/// `ID`, or `RESOURCE NAME [options]` for each operation that has the name and the options.
pub(super) fn remove(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let (first, name) = (command.words.name("a resource")?, command.words.name_except(&[]));
    let options = command.closing_pairs()?;
    let Some(name) = name else { return remove_by_id(editor, &first.text) };
    let primitive = editor.resource_of_kind(&first.text, "primitive")?;
    let is_meant = |operation: &Element| {
        let agrees = |option: &Element| option.get("name").and_then(|key| operation.get(key)) == option.get("value");
        operation.get("name") == Some(&name.text) && (options.iter().all(agrees) || is_assumed(operation, primitive))
    };
    let kept: Vec<Element> = all(primitive).filter(|operation| !is_meant(operation)).cloned().collect();
    if kept.len() == all(primitive).count() && name.is("monitor") {
        return refuse(format!("`{}` has no such monitor", first.text));
    }
    editor.resource_mut(&first.text)?.section("operations").children = kept;
    Ok(())
}

fn remove_by_id(editor: &mut Editor<'_>, id: &str) -> Applied {
    let mut is_found = false;
    editor.configuration.section("resources").walk_mut(&mut |primitive| {
        let (owner, span) = (primitive.id().to_owned(), primitive.span);
        let Some(operations) = primitive.child_mut("operations") else { return };
        operations.children.retain(|operation| {
            let stem = format!("{owner}-{}-interval-", operation.get("name").unwrap_or_default());
            let is_its_interval = |interval| operation.span == span || operation.get("interval") == Some(interval);
            let is_meant = operation.id() == id || id.strip_prefix(&stem).is_some_and(is_its_interval);
            is_found |= is_meant;
            !is_meant
        });
    });
    if is_found { Ok(()) } else { Err(Fault::Missing("operation", id.into())) }
}

pub(super) fn switch_monitors(primitive: &mut Element, is_enabled: bool) {
    let operations = primitive.child_mut("operations").into_iter().flat_map(|operations| &mut operations.children);
    for monitor in operations.filter(|operation| is_monitor(operation)) {
        monitor.remove("enabled");
        if !is_enabled {
            monitor.set("enabled", "false");
        }
    }
}
