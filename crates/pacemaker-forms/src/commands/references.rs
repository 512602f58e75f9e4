//! What refers to a resource: constraints, tags and fencing levels.

use input::element::Element;

use super::Editor;

/// The attributes of a constraint that name a resource.
pub(crate) const PARTIES: [&str; 4] = ["rsc", "with-rsc", "first", "then"];

/// The resources that a constraint names, in its sets too.
pub(crate) fn named_by(constraint: &Element) -> impl Iterator<Item = &str> {
    let in_sets = constraint.children_named("resource_set").flat_map(|set| &set.children).map(Element::id);
    PARTIES.iter().filter_map(|party| constraint.get(party)).chain(in_sets)
}

impl Editor<'_> {
    pub(crate) fn is_in_constraint(&self, id: &str) -> bool {
        self.items("constraints").iter().flat_map(named_by).any(|name| name == id)
    }

    pub(crate) fn is_in_tag(&self, id: &str) -> bool {
        self.items("tags").iter().flat_map(|tag| &tag.children).any(|member| member.id() == id)
    }

    /// Removes the constraints that are chosen, and tells whether there were any.
    pub(crate) fn remove_constraints(&mut self, is_chosen: &dyn Fn(&Element) -> bool) -> bool {
        let constraints = self.items_mut("constraints");
        let before = constraints.len();
        constraints.retain(|constraint| !is_chosen(constraint));
        constraints.len() < before
    }

    /// Takes a resource out of the sets of the chosen constraints. An empty set goes, and so does a constraint with none.
    pub(crate) fn remove_from_sets(&mut self, id: &str, is_chosen: &dyn Fn(&Element) -> bool) -> bool {
        let mut was_there = false;
        self.items_mut("constraints").retain_mut(|constraint| {
            let has_sets = |constraint: &Element| constraint.child("resource_set").is_some();
            if !has_sets(constraint) || !is_chosen(constraint) || named_by(constraint).all(|name| name != id) {
                return true;
            }
            was_there = true;
            constraint.children.retain_mut(|set| {
                set.children.retain(|member| member.id() != id);
                set.name != "resource_set" || !set.children.is_empty()
            });
            has_sets(constraint)
        });
        was_there
    }

    /// Takes a resource out of all tags, and gives those that this left empty, which go too.
    pub(crate) fn remove_from_tags(&mut self, id: &str) -> Vec<Element> {
        if !self.is_in_tag(id) {
            return Vec::new();
        }
        let tags = self.items_mut("tags");
        for tag in tags.iter_mut() {
            tag.children.retain(|member| member.id() != id);
        }
        tags.extract_if(.., |tag| tag.children.is_empty()).collect()
    }

    pub(crate) fn remove_from_levels(&mut self, device: &str) {
        let Some(topology) = self.configuration.child_mut("fencing-topology") else { return };
        topology.children.retain_mut(|level| {
            let devices = level.get("devices").unwrap_or_default().split(',');
            let left = devices.filter(|other| *other != device).collect::<Vec<&str>>().join(",");
            level.set("devices", &left);
            !left.is_empty()
        });
    }
}
