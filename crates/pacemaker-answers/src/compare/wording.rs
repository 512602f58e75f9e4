//! Differences in words. A private value is never shown.

use base::privacy::{self, is_public, is_public_attribute, setting_in};
use base::words::list;
use input::element::Element;
use pacemaker_cib::compared::Compared;

use super::configuration::counts;

/// A name that has a value somewhere, as in `db's parameter port`.
pub(crate) struct NamedSetting<'a> {
    pub whose: String,
    pub name: &'a str,
    pub kind: privacy::Setting,
}

impl<'a> NamedSetting<'a> {
    /// `path` leads to the set that holds the name.
    pub(super) fn at(path: &[&Element], name: &'a str, compared: &Compared<'_>) -> NamedSetting<'a> {
        let whose = match path {
            [.., holder, set] => match (&*holder.name, &*set.name) {
                ("crm_config", _) => "the cluster option ".to_owned(),
                ("rsc_defaults", _) => "the resource default ".to_owned(),
                ("op_defaults", _) => "the operation default ".to_owned(),
                (_, "utilization") => format!("{}'s utilization ", label(holder)),
                (_, "meta_attributes") => format!("{}'s meta-attribute ", label(holder)),
                ("node", _) => format!("{}'s attribute ", label(holder)),
                _ => format!("{}'s parameter ", label(holder)),
            },
            _ => String::new(),
        };
        let kind = match path {
            [.., holder, set] => setting_in(&holder.name, &set.name),
            _ => privacy::Setting::Parameter,
        };
        let kind = if kind == privacy::Setting::NodeAttribute { compared.kind_of(name) } else { kind };
        NamedSetting { whose, name, kind }
    }

    pub(crate) fn changing(&self, old: Option<&str>, new: Option<&str>) -> String {
        let NamedSetting { whose, name, kind } = self;
        let are_public = old.into_iter().chain(new).all(|value| is_public(*kind, name, value));
        whose.clone() + &change(name, old, new, are_public)
    }
}

fn change(name: &str, old: Option<&str>, new: Option<&str>, are_public: bool) -> String {
    match (old, new) {
        (Some(old), Some(new)) if are_public && old != new => {
            format!("{name} changes from {} to {}", shown(old), shown(new))
        }
        (Some(old), None) if are_public => format!("{name}={} is removed", shown(old)),
        (None, Some(new)) if are_public => format!("{name} is set to {}", shown(new)),
        (Some(_), None) => format!("{name} is removed"),
        (None, Some(_)) => format!("{name} is set"),
        _ => format!("{name} changes"),
    }
}

/// Whether an element's own attribute may be shown, as is true of one that it lacks.
fn may_show(element: &Element, attribute: &str) -> bool {
    let Some(value) = element.get(attribute) else { return true };
    let compared_with =
        |name: &str| is_public(privacy::Setting::Compared, element.get(name).unwrap_or_default(), value);
    match (element.name.as_str(), attribute) {
        ("expression", "value") => compared_with("attribute"),
        ("fencing-level", "target-value") => compared_with("target-attribute"),
        (tag, _) => is_public_attribute(tag, attribute),
    }
}

fn shown(value: &str) -> String {
    const LONGEST: usize = 60;
    match value.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None if value.is_empty() => "\"\"".to_owned(),
        None => value.to_owned(),
    }
}

/// An element is added, removed or changed.
pub(super) fn element(path: &[&Element], old: Option<&Element>, new: Option<&Element>) -> String {
    let Some(element) = new.or(old) else { return String::new() };
    let is_owner =
        |it: &&&Element| matches!(&*it.name, "primitive" | "group" | "clone" | "bundle" | "template" | "node");
    let owner = path.iter().rfind(is_owner).map(|owner| format!(" in {}", label(owner))).unwrap_or_default();
    let subject = format!("{} {}", noun(&element.name), label(element));
    let subject = format!("{}{owner}", subject.trim_end());
    let Some((old, new)) = old.zip(new) else {
        return format!("{subject} is {}{}", if new.is_some() { "added" } else { "removed" }, gist(element));
    };
    let mut changes = Vec::new();
    attribute_changes(old, new, &mut changes);
    if changes.is_empty() { format!("{subject} is rewritten") } else { format!("{subject}: {}", list(changes)) }
}

/// Also those of a constraint's rule and sets, as long as they keep their shape.
fn attribute_changes(old: &Element, new: &Element, changes: &mut Vec<String>) {
    let only_old = old.attributes.iter().filter(|it| new.get(&it.name).is_none());
    let names = new.attributes.iter().chain(only_old).map(|it| it.name.as_str());
    let changed = names.filter(|name| counts(new, name) && old.get(name) != new.get(name));
    changes.extend(
        changed.map(|name| change(name, old.get(name), new.get(name), may_show(old, name) && may_show(new, name))),
    );
    let goes_deeper = new.name.starts_with("rsc_") || matches!(&*new.name, "rule" | "date_expression" | "resource_set");
    if goes_deeper && old.children.len() == new.children.len() {
        old.children.iter().zip(&new.children).for_each(|(old, new)| attribute_changes(old, new, changes));
    }
}

pub(super) fn reordering(parent: &Element) -> String {
    match &*parent.name {
        "group" => format!("the members of {} are in another order", parent.id()),
        section => format!("the {section} are in another order"),
    }
}

fn noun(tag: &str) -> &str {
    match tag {
        "rsc_location" => "location",
        "rsc_colocation" => "colocation",
        "rsc_order" => "ordering",
        "rsc_ticket" => "ticket constraint",
        "op" => "operation",
        other => other,
    }
}

fn label(element: &Element) -> &str {
    element.get("uname").or(element.get("id-ref")).unwrap_or(element.id())
}

/// What a constraint or an operation says, in short.
fn gist(element: &Element) -> String {
    let told = element
        .attributes
        .iter()
        .filter(|it| it.name != "id" && (element.name.starts_with("rsc_") || element.name == "op"));
    let told: Vec<String> =
        told.filter(|it| may_show(element, &it.name)).map(|it| format!("{}={}", it.name, shown(&it.value))).collect();
    if told.is_empty() { String::new() } else { format!(" ({})", told.join(" ")) }
}
