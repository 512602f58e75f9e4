//! Edits, made to the configuration as XML.

use base::Text;
use base::span::Span;
use input::element::Element;
use rustc_hash::FxHashSet;

use crate::edit::{Edit, OPTIONS_SET, Owner};

/// Makes up ids that nothing in the CIB has yet.
pub(super) struct FreshIds(FxHashSet<Text>);

impl FreshIds {
    pub(super) fn of(root: &Element) -> FreshIds {
        FreshIds(root.descendants().map(|element| element.id().into()).collect())
    }

    fn element(&mut self, tag: &str, wish: &str) -> Element {
        let wish = wish.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), ".");
        let mut ids = std::iter::once(wish.clone()).chain((1..).map(|number| format!("{wish}-{number}")));
        element(tag).with("id", &ids.find(|id| self.0.insert(id.into())).unwrap_or_default())
    }
}

pub(super) fn element(tag: &str) -> Element {
    Element::new(tag, Span::NOWHERE)
}

pub(super) fn apply(edit: &Edit, configuration: &mut Element, ids: &mut FreshIds) {
    match edit {
        Edit::Set { owner, name, value } => {
            spell_out_references(configuration, &|pair| pair.get("name") == Some(name), ids);
            set(configuration, owner, name, value.as_deref(), ids);
        }
        Edit::AddNode { name, is_remote } => {
            let node = element("node").with("id", name).with("uname", name);
            configuration.section("nodes").children.push(if *is_remote { node.with("type", "remote") } else { node });
        }
        Edit::Pin(pin) => {
            pin.replaces().iter().for_each(|id| remove_constraint(configuration, id, ids));
            let location =
                element("rsc_location").with("id", &pin.id()).with("rsc", &pin.resource).with("role", pin.role());
            configuration
                .section("constraints")
                .children
                .push(location.with("node", &pin.node).with("score", pin.score()));
        }
        Edit::RemoveConstraint(id) => remove_constraint(configuration, id, ids),
        Edit::Amend { tag, id, attribute, value } => configuration.section("constraints").walk_mut(&mut |element| {
            if element.name == *tag && element.id() == id {
                element.set(attribute, value);
            }
        }),
        Edit::Cleanup { .. }
        | Edit::StartNode(_)
        | Edit::StopNode(_)
        | Edit::StopRemote(_)
        | Edit::Ticket(..)
        | Edit::Wait => {}
    }
}

fn set(configuration: &mut Element, owner: &Owner, name: &str, value: Option<&str>, ids: &mut FreshIds) {
    match owner {
        Owner::Cluster => {
            let options = configuration.section("crm_config");
            if value.is_some() && options.children.iter().all(|set| set.id() != OPTIONS_SET) {
                options.children.push(element("cluster_property_set").with("id", OPTIONS_SET));
            }
            let sets = SettingBlocks { tag: "cluster_property_set", new_id: OPTIONS_SET, home: Some(OPTIONS_SET) };
            sets.assign(options, name, value, ids);
        }
        Owner::Node(node) => {
            let entries = configuration.section("nodes").children.iter_mut();
            for entry in entries.filter(|entry| entry.get("uname").unwrap_or(entry.id()) == node) {
                let new_id = format!("nodes-{}", entry.id());
                SettingBlocks { tag: "instance_attributes", new_id: &new_id, home: None }
                    .assign(entry, name, value, ids);
            }
        }
        Owner::Resource(id) => configuration.section("resources").walk_mut(&mut |resource| {
            if resource.id() == id && matches!(&*resource.name, "primitive" | "group" | "clone" | "master" | "bundle") {
                let new_id = format!("{id}-meta_attributes");
                SettingBlocks { tag: "meta_attributes", new_id: &new_id, home: None }
                    .assign(resource, name, value, ids);
            }
        }),
        // The status is written as a whole, afterwards.
        Owner::NodeStatus(_) => {}
    }
}

/// The sets of names and values, of one kind, that an element holds.
pub(super) struct SettingBlocks<'a> {
    pub tag: &'a str,
    pub new_id: &'a str,
    /// The set that must have the name in the end. By default any set without a rule will do.
    pub home: Option<&'a str>,
}

impl SettingBlocks<'_> {
    pub(super) fn assign(&self, owner: &mut Element, name: &str, value: Option<&str>, ids: &mut FreshIds) {
        let is_it = |pair: &Element| pair.name == "nvpair" && pair.get("name") == Some(name);
        let is_own = |set: &Element| set.name == self.tag && set.get("id-ref").is_none();
        let is_home = |set: &Element| is_own(set) && self.home.map_or(set.child("rule").is_none(), |id| set.id() == id);
        let sets = owner.children.iter_mut().filter(|set| is_own(set));
        let Some(value) = value else { return sets.for_each(|set| set.children.retain(|pair| !is_it(pair))) };
        sets.flat_map(|set| &mut set.children).filter(|pair| is_it(pair)).for_each(|pair| pair.set("value", value));
        if !owner.children.iter().any(is_home) {
            owner.children.push(ids.element(self.tag, self.new_id));
        }
        let is_at_home = owner.children.iter().any(|set| is_home(set) && set.children.iter().any(is_it));
        if let Some(set) = owner.children.iter_mut().rfind(|set| is_home(set) && !is_at_home) {
            let pair = ids.element("nvpair", &format!("{}-{name}", set.id()));
            set.children.push(pair.with("name", name).with("value", value));
        }
    }
}

fn remove_constraint(configuration: &mut Element, id: &str, ids: &mut FreshIds) {
    let constraints = configuration.section("constraints").children.iter().filter(|constraint| constraint.id() == id);
    let parts: Vec<Text> = constraints.flat_map(Element::descendants).map(|part| part.id().into()).collect();
    spell_out_references(configuration, &|target| parts.iter().any(|part| part == target.id()), ids);
    configuration.section("constraints").children.retain(|constraint| constraint.id() != id);
}

/// Puts a copy in the place of each `id-ref` to something that is about to change or go.
fn spell_out_references(configuration: &mut Element, is_affected: &dyn Fn(&Element) -> bool, ids: &mut FreshIds) {
    let named: FxHashSet<&str> = configuration.descendants().filter_map(|element| element.get("id-ref")).collect();
    let targets = configuration.descendants().filter(|target| named.contains(target.id()) && is_affected(target));
    // A copy that held a reference could hold itself.
    let targets: Vec<Element> =
        targets.filter(|it| it.descendants().all(|part| part.get("id-ref").is_none())).cloned().collect();
    configuration.walk_mut(&mut |reference| {
        let is_meant =
            |target: &&Element| target.name == reference.name && reference.get("id-ref") == Some(target.id());
        if reference.get("name").is_none()
            && let Some(target) = targets.iter().find(is_meant)
        {
            let mut copy = target.clone();
            copy.walk_mut(&mut |part| {
                part.span = Span::NOWHERE;
                if part.name != "resource_ref" {
                    part.set("id", ids.element("", part.id()).id());
                }
            });
            *reference = Element { span: reference.span, ..copy };
        }
    });
}
