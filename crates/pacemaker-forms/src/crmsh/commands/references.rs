//! What crmsh does to the constraints on a resource that is grouped, cloned, renamed or deleted.

use input::element::Element;
use rustc_hash::FxHashSet;

use crate::commands::{Applied, Editor, PARTIES, is_clone, named_by, refuse};
use crate::text::Word;

/// crmsh commits only what `crm_verify` passes, which sees no status, and so finds no resource inside a clone. `more` are
/// the resources that a command would name in a constraint, and `cloned` those that it would put inside a clone.
pub(super) fn verify(editor: &Editor<'_>, more: &[&str], cloned: &[&str]) -> Applied {
    let clones = editor.items("resources").iter().filter(|resource| is_clone(resource));
    let inner =
        clones.flat_map(|clone| clone.descendants().skip(1)).filter(|it| matches!(&*it.name, "primitive" | "group"));
    let inner: FxHashSet<&str> = inner.map(Element::id).chain(cloned.iter().copied()).collect();
    let mut named = editor.items("constraints").iter().flat_map(named_by).chain(more.iter().copied());
    match named.find(|id| inner.contains(id)) {
        Some(id) => refuse(format!("a constraint would name `{id}`, which is inside a clone")),
        None => Ok(()),
    }
}

/// Makes a new container the subject of the constraints on its members. One that then relates it to itself goes.
pub(super) fn hand_over(editor: &mut Editor<'_>, members: &[Word], container: &str) {
    for member in members {
        rename(editor, &member.text, container);
    }
    if !members.is_empty() {
        editor.remove_constraints(&|old| named_by(old).any(|id| id == container) && is_pointless(old, container));
    }
}

pub(super) fn rename(editor: &mut Editor<'_>, old: &str, new: &str) {
    for constraint in editor.items_mut("constraints").iter_mut().filter(|it| named_by(it).any(|id| id == old)) {
        rename_parties(constraint, old, new);
        let sets = constraint.children_named("resource_set").count();
        // Of what is then named twice, the last stays.
        let mut count = named_by(constraint).filter(|id| *id == old || *id == new).count();
        retain_members(constraint, &mut |member| {
            if member.id() != old && member.id() != new {
                return true;
            }
            member.set("id", new);
            count -= 1;
            count == 0
        });
        simplify(constraint, sets);
    }
}

/// The constraints on a container pass to its `heir`, which is its first member, but not those with sets.
pub(super) fn forget(editor: &mut Editor<'_>, id: &str, heir: Option<&str>) {
    editor.remove_from_tags(id);
    editor.items_mut("constraints").retain_mut(|constraint| {
        if named_by(constraint).all(|name| name != id) {
            return true;
        } else if constraint.child("resource_set").is_none() {
            return heir.inspect(|heir| rename_parties(constraint, id, heir)).is_some();
        }
        retain_members(constraint, &mut |member| member.id() != id);
        let is_unordered = |set: &Element| set.get("sequential") == Some("false") && set.children.len() > 1;
        if !constraint.children.iter().any(is_unordered) {
            simplify(constraint, constraint.children.len());
        }
        !is_pointless(constraint, id)
    });
}

fn rename_parties(constraint: &mut Element, old: &str, new: &str) {
    let parties = constraint.attributes.iter_mut().filter(|attribute| PARTIES.contains(&attribute.name.as_str()));
    parties.filter(|party| party.value == old).for_each(|party| party.value = new.into());
}

fn retain_members(constraint: &mut Element, keeps: &mut dyn FnMut(&mut Element) -> bool) {
    constraint.children.retain_mut(|set| {
        if set.name == "resource_set" {
            set.children.retain_mut(&mut *keeps);
        }
        set.name != "resource_set" || !set.children.is_empty()
    });
}

fn is_pointless(constraint: &Element, id: &str) -> bool {
    let needed = if matches!(constraint.name.as_str(), "rsc_order" | "rsc_colocation") { 2 } else { 1 };
    named_by(constraint).count() < needed || (needed == 2 && named_by(constraint).all(|name| name == id))
}

/// Sets that have come down to two resources give way to a plain constraint, even if they were not sequential. The
/// direction of a colocation goes by how many `sets` there were.
fn simplify(constraint: &mut Element, sets: usize) {
    let (parties, qualifier) = match constraint.name.as_str() {
        _ if sets == 0 || named_by(constraint).count() != 2 => return,
        "rsc_order" => (["first", "then"], "action"),
        "rsc_colocation" if sets == 1 => (["with-rsc", "rsc"], "role"),
        "rsc_colocation" => (["rsc", "with-rsc"], "role"),
        _ => return,
    };
    let sets = std::mem::take(&mut constraint.children);
    let members = sets.iter().flat_map(|set| set.children.iter().map(move |member| (set, member)));
    for (party, (set, member)) in parties.into_iter().zip(members) {
        constraint.set(party, member.id());
        set.get(qualifier).inspect(|value| constraint.set(&format!("{party}-{qualifier}"), value));
    }
}
