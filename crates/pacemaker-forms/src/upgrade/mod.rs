//! Rewrites what older schemas allowed, so that the reader meets only the spellings of schema 4.0.
//!
//! The meaning is that of Pacemaker's own upgrade. A fragment claims no schema, and is taken to be as old as what it
//! holds. Constraints keep their ids, as those are what people search for.

mod constraints;
pub(crate) mod legacy;
mod removed;
mod schema_2;

use base::diagnostic::Diagnostic;
use input::element::Element;
use pacemaker_cib::behaviour::Behaviours;

use crate::unread::version;
use crate::{pair, set_of};

/// Upgrades a `<cib>` in place, and tells where releases 2.1 and 3.0 would read it differently.
///
/// Where it is honoured, a `<lifetime>` stays in a colocation or an ordering, which has no other way to hold a rule.
pub fn upgrade(cib: &mut Element, behaviours: Behaviours) -> Vec<Diagnostic> {
    // From schema 3.0 on, the names that Pacemaker 1.1 knew are names like any other, and mean nothing.
    let is_old = cib.get("validate-with").is_none_or(|schema| schema != "none" && version(schema).first() < Some(&3));
    let Some(configuration) = cib.child_mut("configuration") else { return Vec::new() };
    let mut diagnostics = Vec::new();
    if is_old {
        schema_2::upgrade(configuration, &mut diagnostics);
    }
    constraints::resolve_renaming_references(configuration);
    configuration.walk_mut(&mut respell);
    constraints::upgrade(configuration, behaviours, &mut diagnostics);
    removed::remove(configuration, behaviours, &mut diagnostics);
    diagnostics
}

/// Changes the spellings that mean the same in every release.
fn respell(element: &mut Element) {
    match element.name.as_str() {
        "master" => {
            element.name = "clone".into();
            let set = set_of("meta_attributes", element.id(), ("promotable", "true"), element.span);
            element.children.insert(0, set.with("score", "INFINITY"));
        }
        "node" if element.get("type") == Some("normal") => element.set("type", "member"),
        "docker" | "podman" | "rkt" => rename_attribute(element, "masters", "promoted-max"),
        "op" | "rule" | "resource_set" | "rsc_location" | "rsc_colocation" | "rsc_ticket" => {
            let roles = element.attributes.iter_mut().filter(|attribute| attribute.name.ends_with("role"));
            roles.for_each(|role| respell_role(&mut role.value));
        }
        "meta_attributes" => {
            let roles = element.children.iter_mut().filter(|pair| matches!(name(pair), "target-role" | "role"));
            let values = roles.flat_map(|pair| &mut pair.attributes).filter(|attribute| attribute.name == "value");
            values.for_each(|role| respell_role(&mut role.value));
        }
        "cluster_property_set" => element.children.iter_mut().for_each(respell_option),
        _ => {}
    }
    element.children.retain(|child| child.name != "nvpair" || child.get("value").or(child.get("id-ref")).is_some());
}

fn respell_role(role: &mut base::Text) {
    if role.eq_ignore_ascii_case("Master") {
        *role = "Promoted".into();
    } else if role.eq_ignore_ascii_case("Slave") {
        *role = "Unpromoted".into();
    }
}

fn respell_option(option: &mut Element) {
    match name(option) {
        "crmd-finalization-timeout" => option.set("name", "join-finalization-timeout"),
        "crmd-integration-timeout" => option.set("name", "join-integration-timeout"),
        "crmd-transition-delay" => option.set("name", "transition-delay"),
        "stonith-action" if option.get("value") == Some("poweroff") => option.set("value", "off"),
        _ => {}
    }
}

fn rename_attribute(element: &mut Element, old: &str, new: &str) {
    if element.get(new).is_none() {
        element.attributes.iter_mut().filter(|attribute| attribute.name == old).for_each(|old| old.name = new.into());
    }
}

/// The name of an `<nvpair>`.
fn name(pair: &Element) -> &str {
    pair.get("name").unwrap_or_default()
}

/// Takes out the children that are `unwanted`, in order.
fn extract(parent: &mut Element, unwanted: &dyn Fn(&Element) -> bool) -> Vec<Element> {
    parent.children.extract_if(.., |child| unwanted(child)).collect()
}

#[cfg(test)]
mod tests;
