//! Finds what a CIB holds, as it was written, that schema 4.0 has no place for.

use base::Text;
use base::span::Span;
use input::element::Element;
use rustc_hash::FxHashSet;

use super::name;
use super::removed::{removed_kind, removed_setting};
use crate::unread::version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legacy {
    pub kind: LegacyKind,
    /// The id of the resource, constraint or node that this is, or is in. Empty for options and defaults.
    pub owner: Text,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LegacyKind {
    /// `validate-with` is missing, or names a schema that is gone.
    Schema,
    /// It names this template or bundled primitive, which the upgrade removes while it keeps the reference.
    Dangling(Text),
    /// A resource or template of this class or container runtime.
    Resource(Text),
    /// The `o2cb` agent, which is no longer shipped.
    Agent,
    /// A setting or a fencing level, in words.
    Setting(String),
    Moon,
    LocationLifetime,
    /// That of a colocation or an ordering.
    Lifetime,
    PingNode,
    /// The upgrade writes it another way, with the same meaning.
    Spelling {
        old: &'static str,
        new: &'static str,
    },
}

pub(crate) fn find(cib: &Element) -> Vec<Legacy> {
    let mut finder = Finder::default();
    // Only XML from a cluster has an epoch. Other forms do not show their schema.
    if cib.get("epoch").is_some() && !cib.get("validate-with").is_some_and(is_lasting_schema) {
        let opening = Span { end: cib.span.start, ..cib.span };
        finder.add(LegacyKind::Schema, "", cib.attribute("validate-with").map_or(opening, |schema| schema.span));
    }
    if let Some(configuration) = cib.child("configuration") {
        finder.search(configuration, "cib", "");
        if !finder.vanishing.is_empty() {
            finder.search_references(configuration);
        }
    }
    finder.found
}

fn is_lasting_schema(schema: &str) -> bool {
    let is_numbered = || matches!(version(schema)[..], [major, minor] if major > 0 && (major, minor) != (1, 1));
    schema == "none" || (schema.starts_with("pacemaker-") && is_numbered())
}

#[derive(Default)]
struct Finder<'a> {
    found: Vec<Legacy>,
    /// The ids that the upgrade removes without removing what names them.
    vanishing: FxHashSet<&'a str>,
}

impl<'a> Finder<'a> {
    fn add(&mut self, kind: LegacyKind, owner: &str, span: Span) {
        self.found.push(Legacy { kind, owner: owner.into(), span });
    }

    fn search(&mut self, holder: &'a Element, above: &str, owner: &str) {
        for element in &holder.children {
            let owner = match element.name.as_str() {
                "node" => element.get("uname").unwrap_or(element.id()),
                "primitive" | "template" | "group" | "clone" | "master" | "bundle" | "rsc_location"
                | "rsc_colocation" | "rsc_order" => element.id(),
                _ => owner,
            };
            if let Some(setting) = removed_setting((above, &holder.name), element) {
                self.add(LegacyKind::Setting(setting), owner, element.span);
            } else if let Some(kind) = self.kind_of(element, holder) {
                self.add(kind, owner, element.span);
            }
            self.search(element, &holder.name, owner);
        }
    }

    fn kind_of(&mut self, element: &'a Element, holder: &Element) -> Option<LegacyKind> {
        if let Some(kind) = removed_kind(element) {
            let vanishing = if element.name == "template" { Some(element) } else { element.child("primitive") };
            self.vanishing.extend(vanishing.map(Element::id));
            return Some(LegacyKind::Resource(kind.to_ascii_lowercase().into()));
        }
        let has = |attribute: &str, value: &str| element.get(attribute) == Some(value);
        let (old, new) = match element.name.as_str() {
            "primitive" if has("type", "o2cb") && has("provider", "pacemaker") => return Some(LegacyKind::Agent),
            "date_spec" if element.get("moon").is_some() => return Some(LegacyKind::Moon),
            "lifetime" if holder.name == "rsc_location" => return Some(LegacyKind::LocationLifetime),
            "lifetime" => return Some(LegacyKind::Lifetime),
            "node" if has("type", "ping") => return Some(LegacyKind::PingNode),
            "master" => ("`<master>`", "a clone with `promotable=true`"),
            "docker" | "podman" if element.get("masters").is_some() => ("`masters`", "`promoted-max`"),
            "rsc_location" if element.children_named("rule").count() > 1 => {
                ("a list of several rules", "a constraint for each rule, with new ids")
            }
            "nvpair" if element.get("id-ref").is_some() && element.get("name").is_some() => {
                ("an `id-ref` with a name of its own", "a copy of the value")
            }
            "nvpair" if holder.name == "cluster_property_set" => match name(element) {
                "crmd-finalization-timeout" => ("`crmd-finalization-timeout`", "`join-finalization-timeout`"),
                "crmd-integration-timeout" => ("`crmd-integration-timeout`", "`join-integration-timeout`"),
                "crmd-transition-delay" => ("`crmd-transition-delay`", "`transition-delay`"),
                "stonith-action" if has("value", "poweroff") => ("`stonith-action=poweroff`", "`off`"),
                _ => return None,
            },
            _ => return None,
        };
        Some(LegacyKind::Spelling { old, new })
    }

    fn search_references(&mut self, configuration: &Element) {
        for holder in configuration.children_named("constraints").flat_map(|section| &section.children) {
            if let Some(id) = names_in(holder).find(|id| self.vanishing.contains(id)) {
                self.add(LegacyKind::Dangling(id.into()), holder.id(), holder.span);
            }
        }
    }
}

/// The resources, templates and tags that a constraint names.
pub fn names_in(holder: &Element) -> impl Iterator<Item = &str> {
    let listed = holder.descendants().filter(|part| part.name == "resource_ref");
    ["rsc", "with-rsc", "first", "then"].into_iter().filter_map(|key| holder.get(key)).chain(listed.map(Element::id))
}
