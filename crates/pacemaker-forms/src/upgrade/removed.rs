//! What release 2.1 runs and the upgrade to 3.0 removes.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{extract, name};

/// Warns of each such part, and under 3.0 removes it.
pub(super) fn remove(configuration: &mut Element, behaviours: Behaviours, diagnostics: &mut Vec<Diagnostic>) {
    let drops = behaviours.has(Behaviour::LegacyFeaturesAreDropped);
    let mut warn = |span: Span, what: String| {
        let message = if drops {
            format!("{what} works in Pacemaker 2.1; the upgrade to 3.0 removes it, as whynode has here")
        } else {
            format!("{what} works in Pacemaker 2.1, and the upgrade to 3.0 will remove it")
        };
        let remedy = "Replace it before upgrading. `whynode upgrade --to 3.0` shows what its loss would do.";
        diagnostics.push(Diagnostic::warning("removed-in-3-0", span, message).with_remedy(remedy));
    };
    let resources = configuration.child("resources").map(|all| doomed_resources(all, &mut warn)).unwrap_or_default();
    configuration.walk_mut(&mut |element| {
        if element.name == "date_spec"
            && let Some(moon) = element.attribute("moon")
        {
            warn(moon.span, "the phase of the moon in a rule".into());
            element
                .attributes
                .retain(|attribute| attribute.name != "moon" || !behaviours.has(Behaviour::MoonIsIgnored));
        }
        for holder in &mut element.children {
            holder.children.retain(|item| {
                let setting = removed_setting((&element.name, &holder.name), item).map(|what| warn(item.span, what));
                setting.is_none() || !drops
            });
        }
    });
    if drops && !resources.is_empty() {
        remove_resources(configuration, &resources);
    }
}

/// Describes an item that 3.0 lacks. `within` has the names of its grandparent and its parent.
pub(super) fn removed_setting(within: (&str, &str), item: &Element) -> Option<String> {
    let names: &[&str] = match within {
        (_, "fencing-topology") => {
            let index: u64 = item.get("index")?.parse().ok()?;
            return if index > 9 { Some("a fencing level above 9".into()) } else { None };
        }
        (_, "cluster_property_set") => &["remove-after-stop"],
        ("op" | "op_defaults", "meta_attributes") => &["can_fail", "role_after_failure"],
        (_, "meta_attributes") => &["restart-type"],
        _ => return None,
    };
    if names.contains(&name(item)) { Some(format!("`{}`", name(item))) } else { None }
}

/// The class or container runtime of a resource or template, if 3.0 lacks it.
pub(super) fn removed_kind(resource: &Element) -> Option<&str> {
    match resource.name.as_str() {
        "primitive" | "template" => resource
            .get("class")
            .filter(|class| ["nagios", "upstart"].iter().any(|old| class.eq_ignore_ascii_case(old))),
        "bundle" => resource.child("rkt").map(|_| "rkt"),
        _ => None,
    }
}

/// The ids of the resources and templates of a removed kind, and of the groups and clones that hold nothing else.
fn doomed_resources(resources: &Element, warn: &mut dyn FnMut(Span, String)) -> FxHashSet<Text> {
    let mut doomed = FxHashSet::default();
    for resource in resources.descendants() {
        if let Some(kind) = removed_kind(resource) {
            warn(resource.span, format!("the {kind} resource {}", resource.id()));
            doomed.insert(Text::from(resource.id()));
        }
    }
    if doomed.is_empty() {
        return doomed;
    }
    let uses_doomed = |primitive: &&Element| primitive.get("template").is_some_and(|id| doomed.contains(id));
    let users: Vec<Text> = resources.descendants().filter(uses_doomed).map(|primitive| primitive.id().into()).collect();
    doomed.extend(users);
    for holder in resources.descendants().filter(|holder| matches!(holder.name.as_str(), "group" | "clone")) {
        if holder.descendants().filter(|inner| inner.name == "primitive").all(|inner| doomed.contains(inner.id())) {
            doomed.insert(holder.id().into());
        }
    }
    doomed
}

fn remove_resources(configuration: &mut Element, doomed: &FxHashSet<Text>) {
    let mut removed = Vec::new();
    configuration.section("resources").walk_mut(&mut |holder| {
        let is_resource =
            |child: &Element| matches!(&*child.name, "primitive" | "template" | "group" | "clone" | "bundle");
        removed.extend(extract(holder, &|child| is_resource(child) && doomed.contains(child.id())));
    });
    let constraints = configuration.section("constraints");
    for mut constraint in std::mem::take(&mut constraints.children) {
        let had_sets = constraint.child("resource_set").is_some();
        for set in constraint.children.iter_mut().filter(|set| set.name == "resource_set") {
            set.children.retain(|member| !doomed.contains(member.id()));
        }
        constraint.children.retain(|set| set.name != "resource_set" || !set.children.is_empty() || set.id().is_empty());
        let mut named = ["rsc", "with-rsc", "first", "then"].into_iter().filter_map(|key| constraint.get(key));
        if named.any(|id| doomed.contains(id)) || (had_sets && constraint.child("resource_set").is_none()) {
            removed.push(constraint);
        } else {
            constraints.children.push(constraint);
        }
    }
    rehome_definitions(configuration, &removed);
}

/// Where a removed element held a set or rule that others refer to, the first reference becomes its definition.
fn rehome_definitions(configuration: &mut Element, removed: &[Element]) {
    let mut homeless: FxHashMap<&str, &Element> =
        removed.iter().flat_map(Element::descendants).map(|element| (element.id(), element)).collect();
    rehome(configuration, &mut homeless);
}

fn rehome(element: &mut Element, homeless: &mut FxHashMap<&str, &Element>) {
    match element.get("id-ref").and_then(|id| homeless.remove(id)) {
        Some(definition) => {
            definition.descendants().for_each(|inner| _ = homeless.remove(inner.id()));
            element.clone_from(definition);
        }
        None => element.children.iter_mut().for_each(|child| rehome(child, homeless)),
    }
}
