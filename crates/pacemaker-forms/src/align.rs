//! Holds a configuration that was written as text against a CIB, so that only what was meant to differ does.
//!
//! The text takes from the CIB all that it cannot say itself: the state, what the cluster and its tools add, the ids
//! that they make up, and the order.

use base::Text;
use input::element::Element;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::values::parse_interval_ms;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Document, UNKNOWN_VALUE};

const CLUSTERS_OWN_OPTIONS: &[&str] =
    &["dc-version", "cluster-infrastructure", "have-watchdog", "last-lrm-refresh", "cluster-name"];
const SETS: &[&str] = &["cluster_property_set", "meta_attributes", "instance_attributes", "utilization"];

/// What a text says of a resource's operations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operations {
    All,
    /// pcs, and crmsh from 4.5 on, add those that the agent advises.
    Chosen,
}

pub(crate) fn align(text: &mut Document, cib: &mut Document, operations: Operations) {
    for document in [&mut *text, &mut *cib] {
        document.root.section("configuration").walk_mut(&mut merge_sets);
    }
    let Some(theirs) = cib.root.child("configuration") else { return };
    let has_state = text.root.child("status").is_some_and(|status| Coverage::of(status) != Coverage::NoStatus);
    let ours = text.root.section("configuration");
    if text.diagnostics.iter().any(|it| it.code == "assumed-no-fencing") {
        ours.section("crm_config").walk_mut(&mut |set| set.children.retain(|it| !it.id().starts_with("assumed-")));
    }
    take_options(ours, theirs);
    let lacks_nodes = text.diagnostics.iter().any(|it| matches!(it.code, "assumed-to-exist" | "role-hosts-unknown"));
    take_nodes(ours, theirs, lacks_nodes && !has_state, !has_state);
    let primitives =
        theirs.children_named("resources").flat_map(Element::descendants).filter(|it| it.name == "primitive");
    let primitives: FxHashMap<&str, &Element> = primitives.map(|primitive| (primitive.id(), primitive)).collect();
    ours.section("resources").walk_mut(&mut |resource| {
        if let Some(live) = primitives.get(resource.id()).filter(|_| resource.name == "primitive") {
            take_operations(resource, live, operations);
            take_unknown_values(resource, live);
        }
    });
    for name in ["constraints", "fencing-topology", "resources", "nodes"] {
        if let Some((ours, theirs)) = ours.child_mut(name).zip(theirs.child(name)) {
            take_ids_and_order(ours, theirs);
        }
    }
    if !has_state && let Some(status) = cib.root.child("status") {
        *text.root.section("status") = status.clone();
        text.root.attributes.clone_from(&cib.root.attributes);
        text.behaviours = if text.own_release.is_none() { cib.behaviours } else { text.behaviours };
        let is_moot = |code: &str| matches!(code, "assumed-status" | "assumed-no-fencing" | "role-hosts-unknown");
        text.diagnostics.retain(|it| !(is_moot(it.code) || (it.code == "assumed-to-exist" && it.span.is_nowhere())));
    }
}

/// Forms differ in how they spread settings over sets. Of two with one name, the first counts.
fn merge_sets(holder: &mut Element) {
    let is_plain = |set: &Element| {
        set.get("score").or(set.get("id-ref")).is_none() && set.children.iter().all(|it| it.name == "nvpair")
    };
    for tag in SETS {
        if holder.children_named(tag).nth(1).is_some() && holder.children_named(tag).all(is_plain) {
            let mut sets: Vec<Element> = holder.children.extract_if(.., |set| set.name == tag).collect();
            let mut seen = FxHashSet::default();
            let pairs = sets.iter_mut().flat_map(|set| std::mem::take(&mut set.children));
            let children = pairs.filter(|pair| seen.insert(pair.get("name").map(Text::from))).collect();
            holder.children.push(Element { children, ..sets.swap_remove(0) });
        }
    }
}

fn take_options(ours: &mut Element, theirs: &Element) {
    let pairs = theirs.children_named("crm_config").flat_map(Element::descendants);
    for pair in pairs.filter(|pair| pair.get("name").is_some_and(|name| CLUSTERS_OWN_OPTIONS.contains(&name))) {
        let options = ours.section("crm_config");
        if !options.descendants().any(|own| own.get("name") == pair.get("name")) {
            options.section("cluster_property_set").children.push(pair.clone());
        }
    }
}

/// The status goes by the CIB's ids. Stand-ins give way to the real nodes.
fn take_nodes(ours: &mut Element, theirs: &Element, lacks_nodes: bool, takes_ids: bool) {
    let (nodes, live) =
        (&mut ours.section("nodes").children, || theirs.children_named("nodes").flat_map(|it| &it.children));
    let by_name: FxHashMap<Option<&str>, &Element> = live().map(|node| (node.get("uname"), node)).collect();
    if lacks_nodes {
        nodes.retain(|node| !node.span.is_nowhere());
        let known: FxHashSet<Option<Text>> = nodes.iter().map(|node| node.get("uname").map(Text::from)).collect();
        let missing = live().filter(|node| !known.contains(&node.get("uname").map(Text::from)));
        nodes.extend(missing.map(|node| Element { children: Vec::new(), ..node.clone() }));
    }
    for node in nodes.iter_mut().filter(|_| takes_ids) {
        if let Some(id) = by_name.get(&node.get("uname")).map(|live| Text::from(live.id())) {
            node.set("id", &id);
        }
    }
}

fn take_operations(primitive: &mut Element, live: &Element, operations: Operations) {
    let kind = |op: &Element| (op.get("name").map(Text::from), op.get("role").map(Text::from));
    let interval = |op: &Element| op.get("interval").map_or(Some(0), parse_interval_ms);
    let theirs = || live.children_named("operations").flat_map(|all| &all.children).take(100);
    let ours = &mut primitive.section("operations").children;
    if operations == Operations::Chosen && theirs().any(|op| op.get("name") == Some("monitor")) {
        // pcs falls back on this monitor only where the agent advises none.
        ours.retain(|op| !op.span.is_nowhere());
    }
    for op in ours.iter_mut() {
        let alike = || theirs().filter(|other| kind(other) == kind(op));
        let exact = alike().find(|other| interval(other) == interval(op));
        if let Some(other) = exact.or(alike().next().filter(|_| alike().count() == 1)) {
            op.set("id", other.id());
            exact.and_then(|other| other.get("interval")).inspect(|spelling| op.set("interval", spelling));
        }
    }
    if operations == Operations::Chosen {
        let written: FxHashSet<Option<Text>> = ours.iter().map(|op| kind(op).0).collect();
        ours.extend(theirs().filter(|op| !written.contains(&kind(op).0)).cloned());
    }
}

fn take_unknown_values(primitive: &mut Element, live: &Element) {
    let pairs = live.children_named("instance_attributes").flat_map(|set| &set.children);
    let values: FxHashMap<&str, &str> = pairs.filter_map(|pair| pair.get("name").zip(pair.get("value"))).collect();
    primitive.walk_mut(&mut |pair| {
        if let Some(&value) =
            pair.get("name").and_then(|name| values.get(name)).filter(|_| pair.get("value") == Some(UNKNOWN_VALUE))
        {
            pair.set("value", value);
        }
    });
}

/// An item whose id is not written takes that of the CIB's item about the same things. One that says the same in other
/// words becomes that item.
fn take_ids_and_order(ours: &mut Element, theirs: &Element) {
    let ids: FxHashSet<Text> = ours.children.iter().map(|item| item.id().into()).collect();
    let mut free: FxHashMap<String, Vec<&Element>> = FxHashMap::default();
    theirs
        .children
        .iter()
        .rev()
        .filter(|it| !ids.contains(it.id()))
        .for_each(|it| free.entry(subject(it)).or_default().push(it));
    let positions: FxHashMap<&str, usize> = theirs.children.iter().enumerate().map(|(at, it)| (it.id(), at)).collect();
    let is_constraint = !matches!(&*ours.name, "resources" | "nodes");
    for item in ours.children.iter_mut().filter(|_| is_constraint) {
        let is_made_up = item.attribute("id").is_none_or(|id| id.span == item.span);
        let namesake = positions.get(item.id()).map(|&at| &theirs.children[at]);
        let Some(other) = namesake.or_else(|| free.get_mut(&subject(item)).filter(|_| is_made_up)?.pop()) else {
            continue;
        };
        item.set("id", other.id());
        if meaning(item) == meaning(other) {
            *item = other.clone();
        }
    }
    ours.children.sort_by_key(|item| positions.get(item.id()).copied().unwrap_or(usize::MAX));
}

/// What a constraint is about.
fn subject(item: &Element) -> String {
    const NAMES: [&str; 9] = ["rsc", "rsc-pattern", "with-rsc", "first", "then", "node", "ticket", "target", "index"];
    let members = item.descendants().filter(|part| part.name == "resource_ref").map(Element::id);
    let names = NAMES.iter().map(|name| item.get(name).unwrap_or_default());
    [item.name.as_str()].into_iter().chain(names).chain(members).collect::<Vec<&str>>().join(" ")
}

/// All that it says, without its ids and what goes without saying.
fn meaning(item: &Element) -> Vec<Vec<(&str, &str)>> {
    const DEFAULTS: [(&str, &str); 9] = [
        ("first-action", "start"),
        ("then-action", "start"),
        ("kind", "Mandatory"),
        ("boolean-op", "and"),
        ("rsc-role", "Started"),
        ("with-rsc-role", "Started"),
        ("role", "Started"),
        ("sequential", "true"),
        ("type", "string"),
    ];
    let parts = item.descendants().map(|part| {
        let written = part.attributes.iter().map(|it| (it.name.as_str(), it.value.trim_start_matches('+')));
        // Where the first action is another, the second follows it by default.
        let is_plain = |it: &(&str, &str)| {
            DEFAULTS.contains(it)
                && (it.0 != "then-action" || part.get("first-action").is_none_or(|first| first == "start"))
        };
        let mut said: Vec<(&str, &str)> =
            written.filter(|it| (it.0 != "id" || part.name == "resource_ref") && !is_plain(it)).collect();
        said.sort_unstable();
        said.push(("", &part.name));
        said
    });
    parts.collect()
}
