//! Completes a fragment: the nodes and resources that it only mentions are taken to exist.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list;
use input::element::{Attribute, Element};
use rustc_hash::FxHashSet;

use crate::{meta, set_of};

/// Marks the `<crm_config>` of a part that lacks only nodes.
pub(crate) const ALL_OPTIONS: &str = "__all-options";

pub(crate) fn has_all_options(configuration: &Element) -> bool {
    configuration.child("crm_config").is_some_and(|options| options.get(ALL_OPTIONS).is_some())
}

/// Defines all that is mentioned, and says what was assumed.
pub(crate) fn define(configuration: &mut Element, status_lists_nodes: bool) -> Vec<Diagnostic> {
    let (resources, mut nodes) = (mentioned_resources(configuration), mentioned_nodes(configuration));
    let defined = configuration.descendants().filter_map(node_defined_by).count();
    let members = configuration.section("nodes").children.iter().filter(|it| it.get("type") != Some("remote")).count();
    let may_lack_nodes = members < 2 && !status_lists_nodes;
    // A device may know the nodes by other names, so its hosts are a last resort.
    if may_lack_nodes && members + nodes.len() < 2 {
        add_fence_targets(configuration, &mut nodes);
    }
    let is_alone = may_lack_nodes && defined + nodes.len() == 1;
    let mut notices = Vec::new();
    let mut assume = |items: &[Element], message: &str| {
        let names: Vec<&str> = items.iter().map(Element::id).collect();
        notices.extend(items.first().map(|first| {
            Diagnostic::notice("assumed-to-exist", first.span, format!("{message}: {}", list(names)))
                .with_remedy("Add their definitions, or give the whole CIB from `cibadmin -Q`.")
        }));
    };
    assume(&resources, "these resources are only mentioned, and are taken to exist with no options of their own");
    assume(&nodes, "these nodes are only mentioned, and are taken to be cluster nodes with no attributes");
    if nodes.is_empty() && members == 0 {
        nodes = ["node1", "node2"].map(|name| node(name, Span::NOWHERE)).into();
        assume(&nodes, "no node is named, so two stand in");
    } else if is_alone && defined == 0 {
        // With one node, a ban would leave a resource nowhere to run, which is unlikely to be meant.
        nodes.push(node(if nodes[0].id() == "other-node" { "another-node" } else { "other-node" }, Span::NOWHERE));
        assume(&nodes[1..], "only one node is named and the others are not known, so one stands in for them");
    } else if is_alone {
        assume(&configuration.section("nodes").children, "any other nodes are not known, so there is taken to be only");
    }
    configuration.section("resources").children.extend(resources);
    configuration.section("nodes").children.extend(nodes);
    notices.extend(assume_fencing(configuration));
    notices
}

pub(crate) fn node(name: &str, span: Span) -> Element {
    Element::new("node", span).with("id", name).with("uname", name)
}

/// A resource that does nothing, to stand for one of which we know only the name.
pub(crate) fn stand_in(id: &str, span: Span) -> Element {
    Element::new("primitive", span)
        .with("id", id)
        .with("class", "ocf")
        .with("provider", "pacemaker")
        .with("type", "Dummy")
}

/// One that pcs has created has an operation.
pub(crate) fn is_stand_in(primitive: &Element) -> bool {
    let has_our_agent = primitive.get("provider") == Some("pacemaker") && primitive.get("type") == Some("Dummy");
    has_our_agent && primitive.child("operations").is_none()
}

/// The ids that constraints and tags name, and nothing defines.
pub(crate) fn undefined_resources(configuration: &Element) -> Vec<Text> {
    mentioned_resources(configuration).iter().map(|resource| resource.id().into()).collect()
}

fn mentioned_resources(configuration: &Element) -> Vec<Element> {
    let mut mentions: Vec<(&Attribute, Option<&str>)> = Vec::new();
    let sections = configuration.children.iter().filter(|section| matches!(&*section.name, "constraints" | "tags"));
    for element in sections.flat_map(Element::descendants) {
        let own_role = element.get("role").or(element.get("action"));
        let role = own_role.or_else(|| element.child("rule")?.get("role"));
        for (key, role_key) in
            [("rsc", "rsc-role"), ("with-rsc", "with-rsc-role"), ("first", "first-action"), ("then", "then-action")]
        {
            mentions.extend(element.attribute(key).map(|name| (name, element.get(role_key).or(role))));
        }
        let members = element.children.iter().filter(|member| matches!(&*member.name, "resource_ref" | "obj_ref"));
        mentions.extend(members.filter_map(|member| Some((member.attribute("id")?, own_role))));
    }
    let has_roles = |role: Option<&str>| matches!(role, Some("Promoted" | "Unpromoted" | "promote" | "demote"));
    let promotable: FxHashSet<&str> =
        mentions.iter().filter(|(_, role)| has_roles(*role)).map(|(name, _)| name.value.as_str()).collect();
    let defines =
        |element: &&Element| matches!(&*element.name, "primitive" | "group" | "clone" | "bundle" | "template" | "tag");
    let mut known: FxHashSet<&str> = configuration.descendants().filter(defines).map(Element::id).collect();
    let unknown = mentions.into_iter().map(|(name, _)| name).filter(|name| known.insert(&name.value));
    unknown
        .map(|Attribute { value: id, span, .. }| {
            let clone = Element::new("clone", *span).with("id", id);
            let instance = || stand_in(&format!("{id}-instance"), *span);
            if promotable.contains(id.as_str()) {
                clone.holding(set_of("meta_attributes", id, ("promotable", "true"), *span)).holding(instance())
            } else if id.ends_with("-clone") {
                // So pcs names every clone, unless it is told otherwise.
                clone.holding(instance())
            } else {
                stand_in(id, *span)
            }
        })
        .collect()
}

fn mentioned_nodes(configuration: &Element) -> Vec<Element> {
    let mut known: FxHashSet<String> =
        configuration.descendants().filter_map(node_defined_by).map(str::to_lowercase).collect();
    let mentions = configuration.descendants().filter_map(|element| match element.name.as_str() {
        "rsc_location" => element.attribute("node"),
        "fencing-level" => element.attribute("target"),
        "expression"
            if element.get("attribute") == Some("#uname")
                && element.get("value-source").is_none_or(|source| source == "literal") =>
        {
            if matches!(element.get("operation"), Some("eq" | "ne")) { element.attribute("value") } else { None }
        }
        _ => None,
    });
    mentions
        .filter(|name| known.insert(name.value.as_str().to_lowercase()))
        .map(|name| node(&name.value, name.span))
        .collect()
}

/// Adds the hosts that fence devices list. A device may know a node with or without its domain.
fn add_fence_targets(configuration: &Element, nodes: &mut Vec<Element>) {
    let short = |name: &str| name.split('.').next().unwrap_or_default().to_lowercase();
    let named = configuration.descendants().filter_map(node_defined_by).chain(nodes.iter().map(Element::id));
    let mut known: FxHashSet<String> = named.map(short).collect();
    let lists =
        configuration.descendants().filter(|it| matches!(it.get("name"), Some("pcmk_host_list" | "pcmk_host_map")));
    for Attribute { value, span, .. } in lists.filter_map(|pair| pair.attribute("value")) {
        let hosts =
            value.split([' ', ';']).flat_map(|entry| entry.split([':', '=']).next().unwrap_or_default().split(','));
        // A script may have a variable or a command here.
        for host in hosts.filter(|host| host.starts_with(char::is_alphabetic) && !value.contains(['$', '`', '<', '{']))
        {
            if known.insert(short(host)) {
                nodes.push(node(host, *span));
            }
        }
    }
}

/// The name of the cluster, remote or guest node that this element defines.
pub fn node_defined_by(element: &Element) -> Option<&str> {
    match element.name.as_str() {
        "node" => element.get("uname"),
        "primitive" if element.get("provider") == Some("pacemaker") && element.get("type") == Some("remote") => {
            element.get("id")
        }
        "primitive" => meta(element, "remote-node"),
        _ => None,
    }
}

/// With fencing on and no device, Pacemaker starts nothing. A fragment that is silent on both hardly means that.
fn assume_fencing(configuration: &mut Element) -> Option<Diagnostic> {
    let speaks_of_fencing = |element: &Element| {
        element.get("class") == Some("stonith")
            || matches!(element.get("name"), Some("stonith-enabled" | "fencing-enabled"))
    };
    if configuration.section("crm_config").remove(ALL_OPTIONS).is_some()
        || configuration.descendants().any(speaks_of_fencing)
    {
        return None;
    }
    let options = set_of("cluster_property_set", "assumed", ("stonith-enabled", "false"), Span::NOWHERE);
    configuration.section("crm_config").children.push(options);
    let message = "this part of a configuration has no fence device, so fencing is taken to be off";
    Some(
        Diagnostic::notice("assumed-no-fencing", Span::NOWHERE, message)
            .with_remedy("Add the cluster's options and fence devices."),
    )
}
