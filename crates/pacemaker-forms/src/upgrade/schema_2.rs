//! What schemas 1.0 to 2.10 allowed, and Pacemaker 2.0 renamed, moved or dropped.

use base::Text;
use base::diagnostic::Diagnostic;
use input::element::{Attribute, Element};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{extract, name, pair};

/// Options that were once spelt with underscores.
const UNDERSCORED: &[&str] = &[
    "cluster-recheck-interval",
    "dc-deadtime",
    "default-action-timeout",
    "default-migration-threshold",
    "default-resource-failure-stickiness",
    "default-resource-stickiness",
    "election-timeout",
    "is-managed-default",
    "no-quorum-policy",
    "remove-after-stop",
    "shutdown-escalation",
    "startup-fencing",
    "stonith-action",
    "stonith-enabled",
    "stop-orphan-actions",
    "stop-orphan-resources",
    "symmetric-cluster",
];

/// Options of an operation that could also stand among its parameters.
const OPERATION_OPTIONS: [&str; 7] =
    ["interval-origin", "start-delay", "enabled", "on-fail", "record-pending", "role", "timeout"];

pub(super) fn upgrade(configuration: &mut Element, diagnostics: &mut Vec<Diagnostic>) {
    let has_stickiness = configuration.descendants().any(is_failure_stickiness);
    let before = if has_stickiness { Some(configuration.clone()) } else { None };
    move_defaults(configuration, diagnostics);
    let shared = shared_requirements(configuration);
    configuration.walk_mut(&mut |element| match element.name.as_str() {
        "node" if element.get("type") == Some("normal") => element.set("type", "member"),
        "rsc_colocation" => element.attributes.retain(|attribute| !attribute.name.starts_with("score-attribute")),
        "primitive" | "template" => upgrade_primitive(element, &shared, diagnostics),
        _ => {}
    });
    // Schema 3.0 does not forbid this one, so Pacemaker converts it only when something else calls for the upgrade.
    if before.is_some_and(|before| before != *configuration) {
        configuration.walk_mut(&mut |primitive| {
            let is_primitive = matches!(primitive.name.as_str(), "primitive" | "template");
            for set in primitive.children.iter_mut().filter(|set| is_primitive && set.name == "meta_attributes") {
                set.children
                    .retain_mut(|pair| !is_failure_stickiness(pair) || convert_failure_stickiness(pair, diagnostics));
            }
        });
    }
}

fn is_failure_stickiness(pair: &Element) -> bool {
    matches!(name(pair), "resource-failure-stickiness" | "resource_failure_stickiness")
}

/// Whether the meta-attribute survives.
fn convert_failure_stickiness(pair: &mut Element, diagnostics: &mut Vec<Diagnostic>) -> bool {
    if !is_minus_infinity(pair) {
        diagnostics.push(dropped(pair));
        return false;
    }
    pair.set("name", "migration-threshold");
    pair.set("value", "1");
    true
}

/// Turns the cluster options that stood for defaults into resource and operation defaults.
fn move_defaults(configuration: &mut Element, diagnostics: &mut Vec<Diagnostic>) {
    let mut moved = Vec::new();
    for set in configuration.child_mut("crm_config").into_iter().flat_map(|options| &mut options.children) {
        set.children.iter_mut().for_each(hyphenate);
        set.children.retain(|option| !describes_old_stack(option));
        let is_conditional = set.child("rule").is_some();
        for mut option in extract(set, &|option| default_for(option).is_some() || is_gone(option)) {
            match default_for(&option).filter(|_| !is_conditional) {
                Some((section, new_name)) => {
                    if new_name == "migration-threshold" {
                        option.set("value", "1");
                    }
                    option.set("name", new_name);
                    moved.push((section, option));
                }
                None => diagnostics.push(dropped(&option)),
            }
        }
    }
    for (section, option) in moved {
        add_unless_set(configuration.section(section), option);
    }
}

fn hyphenate(option: &mut Element) {
    if name(option) == "transition_idle_timeout" {
        option.set("name", "cluster-delay");
    } else if name(option).contains('_') && !name(option).contains('-') {
        let hyphenated = name(option).replace('_', "-");
        if UNDERSCORED.iter().copied().any(|known| known == hyphenated) {
            option.set("name", &hyphenated);
        }
    }
}

/// The section and name of the default that took an old option's place.
fn default_for(option: &Element) -> Option<(&'static str, &'static str)> {
    match name(option) {
        "default-action-timeout" => Some(("op_defaults", "timeout")),
        "default-resource-stickiness" => Some(("rsc_defaults", "resource-stickiness")),
        "is-managed-default" => Some(("rsc_defaults", "is-managed")),
        "default-resource-failure-stickiness" if is_minus_infinity(option) => {
            Some(("rsc_defaults", "migration-threshold"))
        }
        _ => None,
    }
}

/// Whether this is about the messaging and notification of Pacemaker 1.1, which never bore on placement.
fn describes_old_stack(option: &Element) -> bool {
    match name(option) {
        "cluster-infrastructure" => {
            option.get("value").is_some_and(|stack| stack.contains("openais") || matches!(stack, "heartbeat" | "cman"))
        }
        name => matches!(name, "expected-quorum-votes" | "notification-agent" | "notification-recipient"),
    }
}

fn is_gone(option: &Element) -> bool {
    matches!(name(option), "default-migration-threshold" | "default-resource-failure-stickiness")
}

fn is_minus_infinity(pair: &Element) -> bool {
    pair.get("value") == Some("-INFINITY")
}

fn dropped(pair: &Element) -> Diagnostic {
    let message =
        format!("`{}` is from Pacemaker 1.1; the upgrade to 2.0 drops it here, and so does whynode", name(pair));
    Diagnostic::warning("dropped-by-upgrade", pair.span, message).with_remedy(
        "Set the matching meta-attribute, such as `migration-threshold`, on resources or in their defaults.",
    )
}

fn is_plain_meta(set: &Element) -> bool {
    set.name == "meta_attributes" && set.child("rule").is_none() && set.get("id-ref").is_none()
}

/// Adds a meta-attribute, unless a set without a rule has it already.
fn add_unless_set(owner: &mut Element, new: Element) {
    let mut plain = owner.children.iter().filter(|set| is_plain_meta(set));
    if !plain.any(|set| set.children.iter().any(|pair| name(pair) == name(&new))) {
        add_meta(owner, new);
    }
}

fn add_meta(owner: &mut Element, new: Element) {
    if let Some(set) = owner.children.iter_mut().find(|set| is_plain_meta(set)) {
        set.children.push(new);
    } else {
        let set = Element::new("meta_attributes", new.span).with("id", &format!("{}-set", new.id()));
        owner.children.push(set.holding(new));
    }
}

/// The sets that hold `requires` and that something refers to, by id.
type Shared = FxHashMap<Text, Attribute>;

fn shared_requirements(configuration: &Element) -> Shared {
    let requirement =
        |set: &Element| set.children.iter().find(|pair| name(pair) == "requires")?.attribute("value").cloned();
    let sets = || configuration.descendants().filter(|set| set.name.ends_with("_attributes"));
    let referenced: FxHashSet<&str> = sets().filter_map(|set| set.get("id-ref")).collect();
    sets()
        .filter(|set| referenced.contains(set.id()))
        .filter_map(|set| Some((set.id().into(), requirement(set)?)))
        .collect()
}

fn upgrade_primitive(primitive: &mut Element, shared: &Shared, diagnostics: &mut Vec<Diagnostic>) {
    let mut requirements = Vec::new();
    for child in &mut primitive.children {
        match child.name.as_str() {
            "instance_attributes" => child.children.retain_mut(upgrade_fencing_parameter),
            "meta_attributes" => child.children.iter_mut().for_each(|pair| stop_if_isolated(pair, diagnostics)),
            "operations" => {
                requirements.extend(child.children.iter_mut().filter_map(|op| upgrade_operation(op, shared)));
            }
            _ => {}
        }
    }
    if let Some(last) = requirements.pop() {
        add_unless_set(primitive, last);
    }
}

/// Whether the parameter survives.
fn upgrade_fencing_parameter(parameter: &mut Element) -> bool {
    let Some(setting) = name(parameter).strip_prefix("pcmk_") else { return true };
    if let Some(action @ ("list" | "monitor" | "off" | "on" | "reboot" | "status")) = setting.strip_suffix("_cmd") {
        parameter.set("name", &format!("pcmk_{action}_action"));
    } else if setting == "arg_map" {
        let argument = parameter.get("value").and_then(|map| map.strip_prefix("port:"));
        let Some(argument) = argument.filter(|argument| !argument.contains(',')).map(str::to_owned) else {
            return false;
        };
        parameter.set("name", "pcmk_host_argument");
        parameter.set("value", &argument);
    }
    true
}

fn stop_if_isolated(pair: &mut Element, diagnostics: &mut Vec<Diagnostic>) {
    if matches!(name(pair), "isolation" | "isolation-host" | "isolation-instance" | "isolation-wrapper") {
        let message = "isolation wrappers ended with Pacemaker 1.1, and the upgrade stops a resource that has one";
        let warning = Diagnostic::warning("dropped-by-upgrade", pair.span, message);
        diagnostics.push(warning.with_remedy("Run the resource in a bundle."));
        pair.set("name", "target-role");
        pair.set("value", "Stopped");
    }
}

/// Moves an operation's options out of its parameters, and gives the `requires` that now belongs to its resource.
fn upgrade_operation(op: &mut Element, shared: &Shared) -> Option<Element> {
    let owner = Text::from(op.id());
    let mut requires = op.remove("requires").map(|old| pair(&owner, "requires", &old.value, old.span));
    let (mut options, mut conditional) = (Vec::new(), Vec::new());
    for set in &mut op.children {
        // A shared set keeps its `requires`, which means nothing to an operation, for the resources that refer to it.
        let id = set.get("id-ref").unwrap_or(set.id());
        let own = match shared.get(id) {
            Some(value) => Some(pair(&owner, "requires", &value.value, value.span)),
            None => extract(set, &|pair| name(pair) == "requires").pop(),
        };
        requires = requires.or(own);
        if set.name != "instance_attributes" {
            continue;
        }
        let moved = extract(set, &|pair| OPERATION_OPTIONS.contains(&name(pair)));
        match set.child("rule") {
            Some(rule) if !moved.is_empty() => {
                let children = std::iter::once(rule.clone()).chain(moved).collect();
                let attributes = set.attributes.clone();
                conditional.push(Element { attributes, children, ..Element::new("meta_attributes", set.span) });
            }
            _ => {
                // Of two sets, the later has its way.
                options.retain(|earlier: &Element| moved.iter().all(|later| name(later) != name(earlier)));
                options.extend(moved.into_iter().take(OPERATION_OPTIONS.len()));
            }
        }
    }
    for option in options {
        add_meta(op, option);
    }
    op.children.append(&mut conditional);
    if matches!(op.get("name"), Some("start" | "promote")) { requires } else { None }
}
