//! Finding and moving resources by their ids, and setting their attributes.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;

use super::{Applied, Editor, Fault, META, refuse};
use crate::mentioned::stand_in;
use crate::text::Word;

pub(crate) fn is_clone(resource: &Element) -> bool {
    matches!(resource.name.as_str(), "clone" | "master")
}

pub(super) fn is_resource(element: &Element) -> bool {
    is_clone(element) || matches!(element.name.as_str(), "primitive" | "group" | "bundle" | "template")
}

/// The resources directly inside one.
pub(crate) fn members(resource: &Element) -> impl Iterator<Item = &Element> {
    resource.children.iter().filter(|child| is_resource(child))
}

/// The positions that lead to a resource, innermost first.
fn path(container: &Element, id: &str) -> Option<Vec<usize>> {
    container.children.iter().enumerate().filter(|(_, child)| is_resource(child)).find_map(|(position, child)| {
        let mut path = match child.id() == id {
            true => Vec::new(),
            false if child.name == "primitive" => return None,
            false => path(child, id)?,
        };
        path.push(position);
        Some(path)
    })
}

pub(crate) fn pair_of(name: &str, value: &str, span: Span) -> Element {
    Element::new("nvpair", span).with("name", name).with("value", value)
}

/// Puts the pairs in the owner's first set with this tag, in place of those of their names. An empty value removes one.
pub(crate) fn set_pairs(owner: &mut Element, tag: &str, pairs: Vec<Element>) {
    for mut pair in pairs {
        let is_removal = pair.get("value") == Some("");
        if is_removal && owner.child(tag).is_none() {
            continue;
        }
        let set = &mut owner.section(tag).children;
        match set.iter().position(|old| old.name == "nvpair" && old.get("name") == pair.get("name")) {
            Some(position) if is_removal => _ = set.remove(position),
            Some(position) => {
                set[position].get("id").inspect(|id| pair.set("id", id));
                set[position] = pair;
            }
            None if is_removal => {}
            None => set.push(pair),
        }
    }
}

/// Removes a name from all of the owner's sets with this tag.
pub(crate) fn take_pairs(owner: &mut Element, tag: &str, name: &str) {
    for set in owner.children.iter_mut().filter(|set| set.name == tag) {
        set.children.retain(|pair| pair.get("name") != Some(name));
    }
}

impl Editor<'_> {
    /// The resource and all that it is inside, from the inside out. It is empty if there is no such resource.
    pub(crate) fn lineage(&self, id: &str) -> Vec<&Element> {
        let Some(mut element) = self.configuration.child("resources") else { return Vec::new() };
        let mut lineage = Vec::new();
        for position in path(element, id).unwrap_or_default().into_iter().rev() {
            element = &element.children[position];
            lineage.insert(0, element);
        }
        lineage
    }

    pub(crate) fn find(&self, id: &str) -> Option<&Element> {
        self.lineage(id).first().copied()
    }

    pub(crate) fn parent(&self, id: &str) -> Option<&Element> {
        self.lineage(id).get(1).copied()
    }

    pub(crate) fn resource(&self, id: &str) -> Applied<&Element> {
        self.find(id).ok_or_else(|| Fault::Missing("resource", id.into()))
    }

    /// Refuses a resource of another kind.
    pub(crate) fn resource_of_kind(&self, id: &str, kind: &'static str) -> Applied<&Element> {
        let resource = self.find(id).ok_or_else(|| Fault::Missing("resource", id.into()))?;
        if resource.name == kind { Ok(resource) } else { refuse(format!("`{id}` is not a {kind}")) }
    }

    /// What holds the resource, and its position in that.
    fn holder_mut(&mut self, id: &str) -> Option<(&mut Element, usize)> {
        let section = self.configuration.section("resources");
        let path = path(section, id)?;
        Some((path[1..].iter().rev().fold(section, |element, position| &mut element.children[*position]), path[0]))
    }

    pub(crate) fn resource_mut(&mut self, id: &str) -> Applied<&mut Element> {
        let (holder, position) = self.holder_mut(id).ok_or_else(|| Fault::Missing("resource", id.into()))?;
        Ok(&mut holder.children[position])
    }

    pub(crate) fn detach(&mut self, id: &str) -> Option<Element> {
        self.holder_mut(id).map(|(holder, position)| holder.children.remove(position))
    }

    /// Adds a resource after all others, which is where ties go against it.
    pub(crate) fn append(&mut self, resource: Element) {
        self.items_mut("resources").push(resource);
    }

    pub(crate) fn move_to_top(&mut self, id: &str) {
        let resource = self.detach(id);
        self.items_mut("resources").extend(resource);
    }

    /// In a part of a configuration, a resource that a container takes is one that exists already.
    pub(crate) fn assume_resource(&mut self, name: &Word) {
        if !self.is_whole() && self.find(&name.text).is_none() {
            let message = format!("{} is only mentioned, and is taken to exist with no options of its own", name.text);
            self.draft.note_loss(Diagnostic::notice("assumed-to-exist", name.span, message));
            self.append(stand_in(&name.text, name.span));
        }
    }

    pub(crate) fn member_ids(&self, id: &str) -> Vec<Text> {
        self.find(id).into_iter().flat_map(members).map(|member| member.id().into()).collect()
    }

    /// The resource and all inside it.
    pub(crate) fn family(&self, id: &str) -> Vec<&Element> {
        self.find(id).into_iter().flat_map(Element::descendants).filter(|element| is_resource(element)).collect()
    }

    pub(crate) fn is_promotable(&self, id: &str) -> bool {
        let is_set = |clone| crate::meta(clone, "promotable").and_then(pacemaker_cib::values::parse_bool) == Some(true);
        self.find(id).is_some_and(|clone| clone.name == "master" || (clone.name == "clone" && is_set(clone)))
    }

    pub(crate) fn set_meta(&mut self, id: &str, name: &str, value: &str) -> Applied {
        let pair = pair_of(name, value, self.span);
        self.resource_mut(id).map(|resource| set_pairs(resource, META, vec![pair]))
    }

    /// The resources that some names stand for, any of which may be a tag's.
    pub(crate) fn expand_tags(&self, names: &[Word]) -> Applied<Vec<Text>> {
        let mut ids = Vec::new();
        for name in names {
            match self.items("tags").iter().find(|tag| tag.id() == name.text) {
                Some(tag) => {
                    ids.extend(tag.children.iter().filter_map(|it| self.find(it.id())).map(|it| it.id().into()));
                }
                None => ids.push(self.resource(&name.text)?.id().into()),
            }
        }
        Ok(ids)
    }

    pub(crate) fn has_id(&self, id: &str) -> bool {
        let constraints = self.items("constraints").iter();
        let rules = constraints.clone().flat_map(|constraint| constraint.children_named("rule"));
        constraints.chain(rules).chain(self.items("tags")).any(|item| item.id() == id) || self.find(id).is_some()
    }

    pub(crate) fn check_new_id(&self, id: &str) -> Applied {
        if self.has_id(id) { refuse(format!("`{id}` exists already")) } else { Ok(()) }
    }
}
