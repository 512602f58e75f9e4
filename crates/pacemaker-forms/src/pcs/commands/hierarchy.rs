//! Grouping, cloning, undoing those, and deleting: the commands that move resources, and what they take along.

use base::Text;
use input::element::Element;

use super::PcsCommand;
use super::creation::Cloning;
use crate::commands::{Applied, Editor, META, PARTIES, is_clone, members, named_by, refuse};
use crate::mentioned::node_defined_by;
use crate::text::{Word, named, nvpairs};

pub(super) enum Neighbour {
    Before(Word),
    After(Word),
}

impl Neighbour {
    pub(super) fn from_flags(command: &PcsCommand<'_>) -> Option<Neighbour> {
        let before = command.value("--before").cloned().map(Neighbour::Before);
        before.or(command.value("--after").cloned().map(Neighbour::After))
    }

    fn id(&self) -> &str {
        let (Neighbour::Before(word) | Neighbour::After(word)) = self;
        &word.text
    }
}

/// Refuses a group that is something else, and a neighbour that is not in it.
pub(super) fn check_group(editor: &Editor<'_>, group: &Word, neighbour: Option<&Neighbour>) -> Applied {
    if editor.find(&group.text).is_some() {
        editor.resource_of_kind(&group.text, "group")?;
    } else {
        editor.check_new_id(&group.text)?;
    }
    let Some(id) = neighbour.map(Neighbour::id) else { return Ok(()) };
    editor.resource(id)?;
    if editor.parent(id).is_some_and(|it| it.id() == group.text) {
        Ok(())
    } else {
        refuse(format!("`{id}` is not in `{}`", group.text))
    }
}

pub(super) fn join_group(
    editor: &mut Editor<'_>,
    group: &Word,
    joining: Vec<Element>,
    neighbour: Option<&Neighbour>,
) -> Applied {
    if editor.find(&group.text).is_none() {
        editor.append(named("group", group, editor.span));
    }
    let present = &mut editor.resource_mut(&group.text)?.children;
    let position = neighbour.and_then(|neighbour| {
        let position = present.iter().position(|member| member.id() == neighbour.id())?;
        Some(position + usize::from(matches!(neighbour, Neighbour::After(_))))
    });
    let position = position.unwrap_or(present.len());
    present.splice(position..position, joining);
    Ok(())
}

/// Pacemaker's schema refuses a CIB in which a constraint names a resource that is gone. A tag may.
fn check_unnamed(editor: &Editor<'_>, id: &str) -> Applied {
    let is_named = editor.is_in_constraint(id);
    if is_named { refuse(format!("it would take away `{id}`, which a constraint names")) } else { Ok(()) }
}

/// Members leave the group that they were in. One that this leaves empty goes, with its clone.
pub(super) fn add_to_group(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let (group, joining) = (command.words.name("a group")?, command.words.names("a resource")?);
    let neighbour = Neighbour::from_flags(command);
    check_group(editor, group, neighbour.as_ref())?;
    for member in joining {
        editor.assume_resource(member);
    }
    let is_joining = |id: &str| joining.iter().any(|member| member.text == id);
    let mut emptied: Vec<Text> = Vec::new();
    for (position, member) in joining.iter().enumerate() {
        let id = member.text.as_str();
        editor.resource_of_kind(id, "primitive")?;
        if joining[..position].iter().any(|it| it.text == id) || neighbour.as_ref().is_some_and(|it| it.id() == id) {
            return refuse(format!("it names `{id}` twice"));
        }
        match &editor.lineage(id)[1..] {
            [parent, ..] if parent.name != "group" || (parent.id() == group.text && neighbour.is_none()) => {
                return refuse(format!("`{id}` is in `{}` already", parent.id()));
            }
            outer @ [parent, ..] if members(parent).all(|other| is_joining(other.id())) => {
                emptied.extend(outer.iter().map(|container| Text::from(container.id())));
            }
            _ => {}
        }
    }
    emptied.iter().try_for_each(|id| check_unnamed(editor, id))?;
    let moved = joining.iter().filter_map(|member| editor.detach(&member.text)).collect();
    for id in &emptied {
        editor.detach(id);
    }
    join_group(editor, group, moved, neighbour.as_ref())
}

pub(super) fn ungroup(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let group = command.words.name("a group")?;
    let leaving = if command.words.is_empty() { &[] } else { command.words.names("a resource")? };
    let leaving: Vec<Text> = leaving.iter().map(|member| member.text.clone()).collect();
    leave_group(editor, &group.text, &leaving)
}

/// The members named leave, or all if none is. The only member of a cloned group stays in the clone.
fn leave_group(editor: &mut Editor<'_>, group: &str, named: &[Text]) -> Applied {
    editor.resource_of_kind(group, "group")?;
    let (all, clone) = (editor.member_ids(group), editor.parent(group).map(|clone| Text::from(clone.id())));
    let leaving = if named.is_empty() { &all } else { named };
    if let Some(stranger) = leaving.iter().find(|id| !all.contains(id)) {
        editor.resource(stranger)?;
        return refuse(format!("`{stranger}` is not in `{group}`"));
    } else if clone.is_some() && all.len() > 1 && leaving.len() == all.len() {
        return refuse("a cloned group cannot lose all its members");
    }
    for member in leaving.iter().filter_map(|id| editor.detach(id)).collect::<Vec<Element>>() {
        match &clone {
            Some(clone) if all.len() == 1 => editor.resource_mut(clone)?.children.push(member),
            _ => editor.append(member),
        }
    }
    if editor.member_ids(group).is_empty() {
        editor.detach(group);
        forget(editor, group);
    }
    Ok(())
}

/// `clone RESOURCE [ID] ...`, `promotable RESOURCE [ID] ...` or, before 0.10, `master [ID] RESOURCE ...`.
pub(super) fn clone(editor: &mut Editor<'_>, kind: &str, command: &mut PcsCommand<'_>) -> Applied {
    let (member, id) = match (command.words.name("a resource")?, command.words.name_except(&["meta"])) {
        (id, Some(member)) if kind == "master" => (member, Some(id)),
        names => names,
    };
    let mut meta = nvpairs(&mut command.words);
    command.words.eat("meta");
    meta.extend(command.closing_pairs()?);
    let cloning = Cloning { kind, id, meta: editor.noted("clone", META, meta) };
    editor.assume_resource(member);
    let (resource, lineage) = (editor.resource(&member.text)?, editor.lineage(&member.text));
    if let Some(outer) = lineage.iter().find(|outer| is_clone(outer) || outer.name == "bundle") {
        return refuse(format!("`{}` is a {} already", outer.id(), outer.name));
    }
    let emptied = lineage.get(1).filter(|group| members(group).count() == 1).map(|group| Text::from(group.id()));
    emptied.iter().try_for_each(|group| check_unnamed(editor, group))?;
    let mut clone = cloning.element(editor, resource, command)?;
    clone.children.extend(editor.detach(&member.text));
    emptied.and_then(|group| editor.detach(&group));
    // Sets and tickets go on naming the member.
    for constraint in editor.items_mut("constraints").iter_mut().filter(|it| it.name != "rsc_ticket") {
        let parties = constraint.attributes.iter_mut().filter(|it| PARTIES.contains(&it.name.as_str()));
        parties.filter(|party| party.value == member.text).for_each(|party| party.value = clone.id().into());
    }
    let id = Text::from(clone.id());
    editor.append(clone);
    super::note_objection(editor, &id, command);
    Ok(())
}

/// One of several members of a cloned group leaves it. Otherwise the clone goes, with the constraints on it.
pub(super) fn unclone(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let name = command.words.name("a resource")?;
    command.words.finish()?;
    let resource = editor.resource(&name.text)?;
    let id = Text::from(members(resource).next().filter(|_| is_clone(resource)).unwrap_or(resource).id());
    let outer: Vec<Text> = editor.lineage(&id)[1..].iter().map(|container| container.id().into()).collect();
    let Some(clone) = outer.last().filter(|id| editor.find(id).is_some_and(is_clone)) else {
        return refuse(format!("`{id}` is not cloned"));
    };
    if let [group, _] = &outer[..] {
        if editor.member_ids(group).len() > 1 {
            return leave_group(editor, group, &[id]);
        }
        check_unnamed(editor, group)?;
    }
    forget(editor, clone);
    editor.move_to_top(&id);
    editor.detach(clone);
    Ok(())
}

/// With a resource go its members, a group or clone that it leaves empty, and all that names any of them.
pub(super) fn delete(editor: &mut Editor<'_>, id: &str) -> Applied {
    editor.resource(id)?;
    let is_emptied = |outer: &&&Element| outer.name != "bundle" && members(outer).count() == 1;
    let lineage = editor.lineage(id);
    let top = Text::from(lineage[1..].iter().take_while(is_emptied).last().map_or(id, |outer| outer.id()));
    let family = editor.family(&top);
    let doomed: Vec<Text> = family.iter().map(|resource| resource.id().into()).collect();
    let nodes: Vec<Text> = family.into_iter().filter_map(node_defined_by).map(Text::from).collect();
    if let Some(tagged) = doomed.iter().find(|id| editor.is_in_tag(id)) {
        return refuse(format!("`{tagged}` is in a tag"));
    }
    // pcs leaves the clone of a primitive in the sets that it is in, and so fails halfway.
    let is_clone_of_primitive = editor.find(&top).is_some_and(is_clone) && doomed.len() == 2;
    let is_in_set =
        |constraint: &Element| constraint.child("resource_set").is_some() && named_by(constraint).any(|it| it == top);
    if is_clone_of_primitive && editor.items("constraints").iter().any(is_in_set) {
        forget(editor, &doomed[1]);
        editor.remove_constraints(&|old| PARTIES.iter().any(|party| old.get(party) == Some(&top)));
        return refuse(format!("`{top}` is in a set of a constraint"));
    }
    editor.detach(&top);
    for id in &doomed {
        forget(editor, id);
    }
    editor.remove_constraints(&|old| old.get("node").is_some_and(|node| nodes.iter().any(|it| it == node)));
    Ok(())
}

/// Takes a resource out of all that names it.
fn forget(editor: &mut Editor<'_>, id: &str) {
    for tag in editor.remove_from_tags(id) {
        forget(editor, tag.id());
    }
    editor.remove_constraints(&|old| PARTIES.iter().any(|party| old.get(party) == Some(id)));
    editor.remove_from_sets(id, &|_| true);
    editor.remove_from_levels(id);
}
