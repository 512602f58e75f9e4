//! Puts XML fragments where they belong in a CIB, and joins one CIB to another.

use base::diagnostic::{Diagnostic, Severity};
use base::span::Span;
use base::{Text, limits};
use input::element::Element;
use input::outline::Extent;
use input::{cut_short, two_clusters};
use rustc_hash::FxHashMap;

use crate::Piece;

/// The elements that lie between `<cib>` and an element of this name, if it can stand alone.
pub(crate) fn home(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "configuration" | "status" => &[],
        "crm_config" | "nodes" | "resources" | "constraints" | "rsc_defaults" | "op_defaults" | "fencing-topology"
        | "tags" | "acls" | "alerts" => &["configuration"],
        "cluster_property_set" => &["configuration", "crm_config"],
        "node" => &["configuration", "nodes"],
        "primitive" | "group" | "clone" | "master" | "bundle" | "template" => &["configuration", "resources"],
        "rsc_location" | "rsc_colocation" | "rsc_order" | "rsc_ticket" => &["configuration", "constraints"],
        "fencing-level" => &["configuration", "fencing-topology"],
        "tag" => &["configuration", "tags"],
        "alert" => &["configuration", "alerts"],
        "node_state" | "tickets" => &["status"],
        _ => return None,
    })
}

pub(crate) const WHOLE_XML_REMEDY: &str = "If it matters, give the XML from `cibadmin -Q` instead.";

/// Takes out the elements that mean nothing by themselves, such as an `<nvpair>` that a text quotes, and warns of the first.
pub(crate) fn take_quotations(elements: &mut Vec<Element>) -> Option<Diagnostic> {
    let is_quotation = |element: &Element| element.name != "cib" && home(&element.name).is_none();
    let Element { name, span, .. } = elements.iter().find(|element| is_quotation(element))?;
    let message = format!("this <{name}> stands without the element that it belongs to, and is not read");
    let warning = Diagnostic::unread("unread-part", *span, message).with_remedy(WHOLE_XML_REMEDY);
    elements.retain(|element| !is_quotation(element));
    Some(warning)
}

/// A piece for each `<cib>` or `<configuration>`, and one for all the smaller elements together.
pub(crate) fn gather(elements: Vec<Element>) -> Result<Vec<Piece>, Diagnostic> {
    let mut pieces = Vec::new();
    let mut rest = Element::new("cib", Span::NOWHERE);
    for element in elements {
        limits::PARTS.check(pieces.len() + 1, element.span)?;
        match (element.name.as_str(), home(&element.name)) {
            ("cib", _) => pieces.push(whole(element)?),
            ("configuration", _) => pieces.push(whole(Element::new("cib", element.span).holding(element))?),
            (_, Some(path)) => {
                let parent = path.iter().fold(&mut rest, |parent, name| parent.section(name));
                match parent.child_mut(&element.name) {
                    Some(section) if is_section(&element.name) => section.children.extend(element.children),
                    _ => parent.children.push(element),
                }
            }
            (name, None) => {
                let evidence = format!("this <{name}> stands without the element that it belongs to");
                return Err(cut_short(element.span, &evidence));
            }
        }
    }
    if !rest.children.is_empty() {
        refuse_repeats(&rest)?;
        pieces.push(Piece::of(rest, Extent::Partial));
    }
    Ok(pieces)
}

fn is_section(name: &str) -> bool {
    home(name).is_some_and(|path| path.is_empty() || path == ["configuration"])
}

fn whole(root: Element) -> Result<Piece, Diagnostic> {
    if let Some(second) = root.children_named("configuration").nth(1).or(root.child("cib")) {
        return Err(two_clusters(second.span, "a second configuration begins here"));
    }
    // Pacemaker writes these two sections even when they are empty, so a CIB that lacks one was cut down by hand.
    let has = |section: &str| root.child("configuration").is_some_and(|all| all.child(section).is_some());
    let extent = Extent::whole_if(has("nodes") && has("resources"));
    Ok(Piece::of(root, extent))
}

/// Refuses a piece that numbers two nodes alike or defines a resource twice, as two pasted configurations do.
pub(crate) fn refuse_repeats(cib: &Element) -> Result<(), Diagnostic> {
    let sections = cib.child("configuration").into_iter().flat_map(|configuration| &configuration.children);
    for section in sections.filter(|section| matches!(section.name.as_str(), "nodes" | "resources")) {
        match first_repeat(&mut section.children.iter()) {
            Some((_, again)) if again.name == "node" => {
                return Err(two_clusters(again.span, &format!("node {} is defined again here", again.id())));
            }
            Some((first, again)) => return Err(defined_twice(first, again)),
            None => {}
        }
    }
    Ok(())
}

/// Warns of two resources with one id, at any depth. Pacemaker's schema forbids that, but its scheduler goes on.
pub(crate) fn repeated_resource(configuration: &Element) -> Option<Diagnostic> {
    let all = configuration.child("resources")?.descendants();
    let mut resources = all.filter(|element| home(&element.name) == Some(&["configuration", "resources"]));
    let (first, again) = first_repeat(&mut resources)?;
    Some(Diagnostic { severity: Severity::Warning, ..defined_twice(first, again) })
}

fn first_repeat<'a>(items: &mut dyn Iterator<Item = &'a Element>) -> Option<(&'a Element, &'a Element)> {
    let mut seen: FxHashMap<&str, &Element> = FxHashMap::default();
    items.filter(|item| !item.id().is_empty()).find_map(|item| Some((seen.insert(item.id(), item)?, item)))
}

pub(crate) fn defined_twice(first: &Element, again: &Element) -> Diagnostic {
    let refusal = Diagnostic::error("defined-twice", again.span, format!("{} is defined twice", again.id()));
    Diagnostic { other: first.span, ..refusal }.with_remedy("Keep one, or give each its own id.")
}

/// Adds the content of `extra` to `base`, two elements of the same kind. An item replaces one with its id.
pub(crate) fn merge(base: &mut Element, extra: Element) {
    let key = |item: &Element| Text::from(item.get("uname").unwrap_or(item.id()));
    let items = base.children.iter().enumerate().filter(|(_, item)| !item.id().is_empty());
    let positions: FxHashMap<Text, usize> = items.map(|(position, item)| (key(item), position)).collect();
    for child in extra.children {
        if is_section(&child.name) {
            merge(base.section(&child.name), child);
            continue;
        }
        match positions.get(&key(&child)).map(|&position| &mut base.children[position]) {
            Some(set) if matches!(set.name.as_str(), "cluster_property_set" | "meta_attributes") => {
                merge_pairs(set, child);
            }
            Some(node) if node.name == "node" => merge_sets(node, child),
            Some(item) => *item = child,
            None => base.children.push(child),
        }
    }
}

/// A node keeps its id, which its status goes by, and the values that are not set anew.
fn merge_sets(node: &mut Element, extra: Element) {
    let is_unconditional = |set: &Element| set.child("rule").is_none();
    for set in extra.children {
        let is_like = |old: &&mut Element| old.name == set.name && is_unconditional(old) && is_unconditional(&set);
        match node.children.iter_mut().find(is_like) {
            Some(old) => merge_pairs(old, set),
            None => node.children.push(set),
        }
    }
}

fn merge_pairs(set: &mut Element, extra: Element) {
    let is_replaced = |old: &Element| extra.children.iter().any(|new| new.get("name") == old.get("name"));
    set.children.retain(|old| !is_replaced(old));
    set.children.extend(extra.children);
}
