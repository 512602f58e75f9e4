//! The constraints and references that schema 4.0 writes another way, with the same meaning.

use base::diagnostic::Diagnostic;
use base::{Text, limits};
use input::element::{Attribute, Element};
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use rustc_hash::FxHashMap;

use super::extract;

/// Gives its value to each `<nvpair>` that borrows another's value under a name of its own.
pub(super) fn resolve_renaming_references(configuration: &mut Element) {
    let renames = |pair: &Element| pair.name == "nvpair" && pair.get("id-ref").is_some() && pair.get("name").is_some();
    if !configuration.descendants().any(renames) {
        return;
    }
    let pairs = configuration.descendants().filter(|element| element.name == "nvpair");
    let values: FxHashMap<Text, Attribute> =
        pairs.filter_map(|pair| Some((pair.id().into(), pair.attribute("value")?.clone()))).collect();
    let mut room = limits::INPUT_BYTES.most;
    configuration.walk_mut(&mut |pair| {
        if renames(pair)
            && let Some(value) = pair.get("id-ref").and_then(|id| values.get(id))
            && let Some(left) = room.checked_sub(value.value.len())
            && let Some(reference) = pair.remove("id-ref")
        {
            room = left;
            pair.set("id", &format!("{}-{}", reference.value, super::name(pair)));
            pair.remove("value");
            pair.attributes.push(value.clone());
        }
    });
}

pub(super) fn upgrade(configuration: &mut Element, behaviours: Behaviours, diagnostics: &mut Vec<Diagnostic>) {
    let nodes = configuration.child_mut("nodes").into_iter().flat_map(|nodes| &mut nodes.children);
    let becomes_member =
        |node: &&mut Element| node.get("type") == Some("ping") && behaviours.has(Behaviour::PingNodesAreMembers);
    let bans: Vec<Element> = nodes.filter(becomes_member).map(ban_from_ping_node).collect();
    let constraints = configuration.section("constraints");
    let mut room = limits::XML_ELEMENTS.most;
    for mut constraint in std::mem::take(&mut constraints.children) {
        if let Some(lifetime) = constraint.child("lifetime") {
            diagnostics.push(lifetime_warning(&constraint, lifetime));
            if behaviours.has(Behaviour::LifetimeIsDropped) {
                // The upgrade wraps a location's rules in one that has no score, which the scheduler then ignores.
                if constraint.name == "rsc_location" {
                    continue;
                }
                constraint.children.retain(|child| child.name != "lifetime");
            }
        }
        if constraint.name != "rsc_location" {
            constraints.children.push(constraint);
            continue;
        }
        let rules = constraint.children_named("rule").count();
        if rules <= 1 {
            constraints.children.push(fold_lifetime(constraint));
            continue;
        }
        let rules = extract(&mut constraint, &|child| child.name == "rule");
        let copied = constraint.descendants().map(weight).sum::<usize>().saturating_mul(rules.len());
        let Some(left) = room.checked_sub(copied) else {
            diagnostics.push(limits::XML_ELEMENTS.refusal(constraint.span));
            return;
        };
        room = left;
        constraints.children.extend(rules.into_iter().map(|rule| fold_lifetime(constraint.clone().holding(rule))));
    }
    constraints.children.extend(bans);
}

/// How many ordinary elements would take the memory that this one does, without its children.
fn weight(element: &Element) -> usize {
    let bytes = element.attributes.iter().map(|attribute| 64 + attribute.name.len() + attribute.value.len());
    1 + (element.name.len() + bytes.sum::<usize>()) / 128
}

/// A ping node is a member on which nothing runs or is probed.
fn ban_from_ping_node(node: &mut Element) -> Element {
    node.set("type", "member");
    let name = node.get("uname").unwrap_or_default();
    Element::new("rsc_location", node.span)
        .with("id", &format!("ping-node-{name}"))
        .with("rsc-pattern", ".*")
        .with("node", name)
        .with("score", "-INFINITY")
        .with("resource-discovery", "never")
}

fn lifetime_warning(constraint: &Element, lifetime: &Element) -> Diagnostic {
    let (loss, remedy) = match constraint.name.as_str() {
        "rsc_location" => ("loses the whole constraint", "Put the dates in the constraint's own rule."),
        _ => ("keeps the constraint for ever", "Remove the constraint when its time is up."),
    };
    let message =
        format!("{} has a <lifetime>, which Pacemaker 2.1 honours; the upgrade to 3.0 {loss}", constraint.id());
    Diagnostic::warning("lifetime-lost", lifetime.span, message).with_remedy(remedy)
}

/// Makes one rule of a location's node or rule and its lifetime, which holds while any of its rules does.
fn fold_lifetime(mut location: Element) -> Element {
    let Some(lifetime) = extract(&mut location, &|child| child.name == "lifetime").pop() else { return location };
    let id = format!("{}-lifetime", location.id());
    let mut both = Element::new("rule", location.span).with("id", &format!("{id}-rule"));
    let condition = if let Some(rule) = extract(&mut location, &|child| child.name == "rule").pop() {
        let outcome = |attribute: &&Attribute| matches!(&*attribute.name, "score" | "score-attribute" | "role");
        both.attributes.extend(rule.attributes.iter().filter(outcome).cloned());
        rule
    } else {
        both.attributes.extend(location.remove("score").into_iter().chain(location.remove("role")));
        let node = location.remove("node").map(|node| Attribute { name: "value".into(), ..node });
        let mut test = Element::new("expression", location.span).with("id", &format!("{id}-node"));
        test.attributes.extend(node);
        test.with("attribute", "#uname").with("operation", "eq")
    };
    let any = Element { name: "rule".into(), ..lifetime }.with("id", &id).with("boolean-op", "or");
    location.holding(both.holding(condition).holding(any))
}
