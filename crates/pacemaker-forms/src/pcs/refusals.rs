//! What pcs finds wrong with a new item by itself, whether a command or Ansible's role asks for it.

use base::words::{clip, is_among};
use input::element::Element;
use itertools::Itertools;
use pacemaker_cib::values::parse_interval_ms;

use crate::commands::{Applied, refuse};
use crate::meta;

const BOOLEANS: &[&str] = &["true", "false"];
const ROLES: &[&str] = &["Started", "Stopped", "Promoted", "Unpromoted", "Master", "Slave"];
const ACTIONS: &[&str] = &["start", "stop", "promote", "demote"];
/// The attributes of constraints, their sets and operations that take only some values.
const CHOICES: &[(&[&str], &[&str])] = &[
    (&["kind"], &["Mandatory", "Optional", "Serialize"]),
    (&["symmetrical", "sequential"], BOOLEANS),
    (&["role", "rsc-role", "with-rsc-role"], ROLES),
    (&["action", "first-action", "then-action"], ACTIONS),
    (&["loss-policy"], &["stop", "demote", "fence", "freeze"]),
    (&["resource-discovery"], &["always", "never", "exclusive"]),
    (&["on-fail"], &["ignore", "block", "demote", "stop", "restart", "standby", "fence", "restart-container"]),
];

/// Whether a word stands for something else, as `$NAME`, `{{ name }}`, `<name>` and `@NAME@` do.
fn is_placeholder(word: &str) -> bool {
    word.contains(['$', '{', '<', '@', '%', '[', '`'])
}

pub(crate) fn check_id(id: &str) -> Applied {
    let is_valid = id.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && id.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'));
    if is_valid || is_placeholder(id) {
        return Ok(());
    }
    refuse("an id must begin with a letter or `_`, and hold only letters, digits, `_`, `-` and `.`")
}

fn check_choices(item: &Element) -> Applied {
    let attributes = item.descendants().flat_map(|element| &element.attributes);
    for attribute in attributes.filter(|attribute| !is_placeholder(&attribute.value)) {
        let choices = CHOICES.iter().find(|(names, _)| is_among(&attribute.name, names));
        if let Some((_, values)) = choices
            && !values.iter().any(|value| value.eq_ignore_ascii_case(&attribute.value))
        {
            return refuse(format!("`{}` has no such value", attribute.name));
        }
    }
    Ok(())
}

pub(crate) fn check_constraint(constraint: &Element) -> Applied {
    check_choices(constraint)?;
    let allowed: &[&str] = match constraint.name.as_str() {
        _ if constraint.child("resource_set").is_none() => return Ok(()),
        "rsc_colocation" => &["id", "score"],
        "rsc_order" => &["id", "kind", "symmetrical"],
        _ => &["id", "ticket", "loss-policy"],
    };
    match constraint.attributes.iter().find(|attribute| !is_among(&attribute.name, allowed)) {
        Some(other) => refuse(format!("a constraint between sets has no option `{}`", clip(&other.name))),
        None => Ok(()),
    }
}

pub(crate) fn check_primitive(primitive: &Element) -> Applied {
    check_id(primitive.id())?;
    let operations = || primitive.children_named("operations").flat_map(|operations| &operations.children);
    operations().try_for_each(check_choices)?;
    let timed = operations().filter_map(|op| Some((op.get("name")?, parse_interval_ms(op.get("interval")?)?)));
    match timed.duplicates().next() {
        Some((name, _)) => refuse(format!("two `{}` operations have the same interval", clip(name))),
        None => Ok(()),
    }
}

/// `agent` is as it is written.
pub(crate) fn check_agent(agent: &str) -> Applied {
    let is_whole = |rest: &str| rest.split_once(':').is_some_and(|(provider, _)| !provider.is_empty());
    if agent.strip_prefix("ocf:").is_none_or(is_whole) || is_placeholder(agent) {
        return Ok(());
    }
    refuse("an OCF agent is written `ocf:PROVIDER:TYPE`")
}

/// Why pcs 0.11 wants `--force` for a resource that older releases took as it is.
pub(crate) fn objection(resource: &Element) -> Option<&'static str> {
    let operations = resource.children_named("operations").flat_map(Element::descendants);
    let mut options = operations.filter(|element| element.name == "nvpair").filter_map(|pair| pair.get("name"));
    if resource.name == "clone" {
        let holds_device = resource.descendants().any(|inner| inner.get("class") == Some("stonith"));
        holds_device.then_some("it clones a fence device")
    } else if resource.get("provider") == Some("pacemaker") && resource.get("type") == Some("remote") {
        Some("a remote node is made with `pcs cluster node add-remote`")
    } else if meta(resource, "remote-node").is_some() {
        Some("a guest node is made with `pcs cluster node add-guest`")
    } else if options.any(|name| !is_among(name, &["OCF_CHECK_LEVEL", "trace_ra", "trace_file"])) {
        Some("an operation has an option that pcs does not know")
    } else {
        None
    }
}
