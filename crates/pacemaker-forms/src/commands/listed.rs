//! A listing among commands tells how they turned out, so what it shows replaces what they made.

use base::Text;
use base::span::Span;
use input::element::Element;

use super::tree::is_resource;
use super::{Editor, PARTIES, members, named_by};
use crate::fragment;

impl Editor<'_> {
    pub(crate) fn take_listed(&mut self, section: &str, item: Element, span: Span) {
        self.defines_nodes |= section == "nodes";
        self.note_listed(&item, span);
        self.adopt(section, item);
    }

    pub(crate) fn note_listed(&mut self, item: &Element, span: Span) {
        for named in item.descendants().filter(|element| is_resource(element)).chain([item]) {
            self.listed.insert(named.get("uname").unwrap_or(named.id()).into(), span);
        }
    }

    /// Adds an item to its section, in place of the one that it is another version of.
    pub(super) fn adopt(&mut self, section: &str, item: Element) {
        match section {
            "resources" => self.adopt_resource(item),
            "constraints" => {
                let constraints = self.items_mut(section);
                let is_twin = |old: &Element| old.children.len() == item.children.len() && old.child("rule").is_none();
                let position = constraints.iter().position(|old| old.id() == item.id() && is_alike(old, &item));
                let position =
                    position.or_else(|| constraints.iter().position(|old| is_alike(old, &item) && is_twin(old)));
                if let Some(position) = position {
                    // A listing may leave out the id, which a later command may need.
                    constraints[position] = item.with("id", &Text::from(constraints[position].id()));
                } else {
                    constraints.retain(|old| old.id() != item.id());
                    constraints.push(item);
                }
            }
            "fencing-topology" => {
                let is_same =
                    |old: &Element| ["target", "target-pattern", "index"].iter().all(|it| old.get(it) == item.get(it));
                self.items_mut(section).retain(|old| !is_same(old));
                self.items_mut(section).push(item);
            }
            _ => fragment::merge(self.configuration.section(section), Element::default().holding(item)),
        }
    }

    fn adopt_resource(&mut self, resource: Element) {
        let is_new = self.find(resource.id()).is_none();
        for inner in resource.descendants().skip(1).filter(|element| is_resource(element)) {
            if is_new || self.lineage(inner.id()).iter().all(|outer| outer.id() != resource.id()) {
                self.detach(inner.id());
            }
        }
        match self.resource_mut(resource.id()) {
            Ok(old) => *old = resource,
            Err(_) => self.append(resource),
        }
        let is_emptied = |it: &Element| matches!(&*it.name, "group" | "clone") && members(it).next().is_none();
        self.items_mut("resources").retain(|resource| !is_emptied(resource));
    }
}

/// Whether two constraints are about the same things.
fn is_alike(a: &Element, b: &Element) -> bool {
    let action = |constraint: &'_ Element, name| Text::from(constraint.get(name).unwrap_or("start"));
    let sorted = |constraint| {
        let mut names: Vec<&str> = named_by(constraint).collect();
        names.sort_unstable();
        names
    };
    a.name == b.name
        && PARTIES.iter().chain(&["node", "ticket", "rsc-pattern"]).all(|name| a.get(name) == b.get(name))
        && ["first-action", "then-action"].into_iter().all(|name| action(a, name) == action(b, name))
        && sorted(a) == sorted(b)
}
