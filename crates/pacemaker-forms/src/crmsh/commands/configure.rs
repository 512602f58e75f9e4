//! The commands of `crm configure` that change or remove what is defined.

use base::Text;
use base::words::is_among;
use input::element::Element;

use super::definitions::load;
use super::{Delivery, FILE_NOT_GIVEN, Session, completed, pass_over, references, unknown};
use crate::commands::{Applied, Editor, Fault, PARAMETERS, refuse};
use crate::text::{Word, Words, nvpair, put};

const VERBS: &[&str] = &["delete", "rm", "rename", "modgroup", "set", "load", "edit", "erase", "upgrade", "schema"];

pub(super) fn run(editor: &mut Editor<'_>, session: &mut Session<'_>, verb: &str, words: &mut Words<'_>) -> Applied {
    let verb = completed(verb, VERBS).unwrap_or_default();
    if session.delivery == Delivery::Alone && is_among(verb, &["rename", "modgroup", "set"]) {
        let joining = match words.rest() {
            [group, add, member, ..] if add.is("add") && editor.parent(&group.text).is_some() => {
                Some(member.text.as_str())
            }
            _ => None,
        };
        references::verify(editor, &[], joining.as_slice())?;
    }
    match verb {
        "delete" | "rm" => {
            let names = words.names("an id")?.iter().filter(|word| !word.text.starts_with('-'));
            delete_all(editor, names.map(|word| word.text.as_str()).collect())
        }
        "rename" => rename(editor, words),
        "modgroup" => modify_group(editor, words),
        "set" => set(editor, words),
        "erase" => {
            words.finish()?;
            erase(editor);
            Ok(())
        }
        "load" => {
            words.eat("xml");
            let method = words.take_if(&|word| is_among(word, &["update", "replace", "push"]));
            let is_update = method.ok_or_else(|| words.expected("`update`, `replace` or `push`"))?.is("update");
            let Some(statements) = session.input.take() else { return take_from_elsewhere(editor, words) };
            words.expect("-")?;
            if !is_update {
                erase(editor);
            }
            load(editor, statements);
            Ok(())
        }
        "edit" => take_from_elsewhere(editor, words),
        "upgrade" | "schema" => pass_over(editor, words),
        _ => unknown(),
    }
}

/// Guides show the statements beside the command that takes them in, and there they are read.
fn take_from_elsewhere(editor: &mut Editor<'_>, words: &mut Words<'_>) -> Applied {
    if editor.premises.has_company { pass_over(editor, words) } else { Err(Fault::unread(FILE_NOT_GIVEN)) }
}

fn erase(editor: &mut Editor<'_>) {
    for section in editor.configuration.children.iter_mut().filter(|section| section.name != "nodes") {
        section.children.clear();
    }
}

/// Constraints go first and primitives last. A name that is missing does not save the others.
fn delete_all(editor: &mut Editor<'_>, mut ids: Vec<&str>) -> Applied {
    let is_there =
        |id: &str| editor.has_id(id) || other_items(editor).any(|item| item.get("uname").unwrap_or(item.id()) == id);
    let missing = ids.iter().find(|id| !is_there(id)).map(|id| Fault::Missing("item", (*id).into()));
    ids.sort_by_key(|id| match editor.find(id).map(|resource| resource.name.as_str()) {
        Some("template") => 0,
        Some("primitive") => 1,
        Some("group") => 2,
        Some(_) => 3,
        None => 4,
    });
    for id in ids.into_iter().rev() {
        delete(editor, id);
    }
    missing.map_or(Ok(()), Err)
}

fn other_items<'a>(editor: &'a Editor<'_>) -> impl Iterator<Item = &'a Element> {
    ["nodes", "crm_config", "rsc_defaults", "op_defaults"].into_iter().flat_map(|section| editor.items(section))
}

/// A container that is deleted leaves its members behind. One that would be left empty is deleted first.
fn delete(editor: &mut Editor<'_>, id: &str) {
    if editor.find(id).is_none() {
        for section in &mut editor.configuration.children {
            section.children.retain(|item| item.get("uname").unwrap_or(item.id()) != id);
        }
        return;
    }
    if let Some(parent) = editor.parent(id).map(|parent| Text::from(parent.id()))
        && editor.member_ids(&parent).len() == 1
    {
        delete(editor, &parent);
    }
    let members = editor.member_ids(id);
    for member in &members {
        editor.move_to_top(member);
    }
    editor.detach(id);
    references::forget(editor, id, members.first().map(Text::as_str));
}

fn rename(editor: &mut Editor<'_>, words: &mut Words<'_>) -> Applied {
    let (old, new) = (words.name("an id")?, words.name("a new id")?);
    words.finish()?;
    editor.check_new_id(&new.text)?;
    if let Some(constraint) = editor.items_mut("constraints").iter_mut().find(|it| it.id() == old.text) {
        put(constraint, "id", new);
        return Ok(());
    }
    put(editor.resource_mut(&old.text)?, "id", new);
    references::rename(editor, &old.text, &new.text);
    Ok(())
}

/// `GROUP add RESOURCE [before|after MEMBER]` or `GROUP remove RESOURCE`. Constraints stay as they are.
pub(super) fn modify_group(editor: &mut Editor<'_>, words: &mut Words<'_>) -> Applied {
    let (group, verb, member) = (words.name("a group")?, words.name("`add` or `remove`")?, words.name("a resource")?);
    let side = words.take_if(&|word| is_among(word, &["before", "after"]));
    let neighbour = side.map(|_| words.name("a member")).transpose()?;
    words.finish()?;
    editor.resource_of_kind(&group.text, "group")?;
    let is_member = |word: &Word| editor.member_ids(&group.text).contains(&word.text);
    if verb.is("remove") && is_member(member) && editor.member_ids(&group.text).len() > 1 {
        editor.move_to_top(&member.text);
        return Ok(());
    } else if !verb.is("add") || neighbour.is_some_and(|neighbour| !is_member(neighbour)) {
        return refuse(format!("`{}` has no such member, or no other", group.text));
    }
    editor.assume_resource(member);
    editor.resource_of_kind(&member.text, "primitive")?;
    if let Some(parent) = editor.parent(&member.text) {
        return refuse(format!("`{}` is in `{}` already", member.text, parent.id()));
    }
    let joining = editor.detach(&member.text);
    let present = &mut editor.resource_mut(&group.text)?.children;
    let position = neighbour.and_then(|neighbour| present.iter().position(|old| old.id() == neighbour.text));
    let position = position.map_or(present.len(), |at| at + usize::from(side.is_some_and(|side| side.is("after"))));
    present.splice(position..position, joining);
    Ok(())
}

/// `ID.NAME VALUE` for the one pair of that name anywhere in an item, or `ID.OPERATION[.INTERVAL].NAME VALUE`.
fn set(editor: &mut Editor<'_>, words: &mut Words<'_>) -> Applied {
    let (path, value) = (words.name("a path")?, words.any("a value")?);
    words.finish()?;
    let parts: Vec<&str> = path.text.split('.').collect();
    let [id, operation @ .., name] = &parts[..] else { return Err(Fault::unread("its path names no attribute")) };
    editor.noted("primitive", PARAMETERS, vec![nvpair(name, value, editor.span)]);
    let is_meant = |element: &Element| match operation {
        [] => element.name == "nvpair" && element.get("name") == Some(*name),
        [action, interval @ ..] => {
            let has_interval = |interval: &&str| {
                element.get("interval").is_some_and(|it| it.trim_end_matches('s') == interval.trim_end_matches('s'))
            };
            element.name == "op" && element.get("name") == Some(*action) && interval.iter().all(has_interval)
        }
    };
    let item = if editor.find(id).is_some() {
        editor.resource_mut(id)?
    } else {
        let mut items = editor.configuration.children.iter_mut().flat_map(|section| &mut section.children);
        items
            .find(|item| item.get("uname").unwrap_or(item.id()) == *id)
            .ok_or_else(|| Fault::Missing("item", (*id).into()))?
    };
    if item.descendants().filter(|element| is_meant(element)).count() != 1 {
        return refuse(format!("`{id}` has no such setting, or several"));
    }
    item.walk_mut(&mut |element| {
        if is_meant(element) {
            put(element, if operation.is_empty() { "value" } else { name }, value);
        }
    });
    Ok(())
}
