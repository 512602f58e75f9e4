//! Edits as `pcs` and `crm` commands, in the words of the shells that come with the cluster's release. Where a shell has
//! no command for one, Pacemaker's own tools stand in.
//!
//! They also stand in for a name that begins with a dash. `--` would not do: both shells hand the name on to those
//! tools as a word by itself, where it is read as options.

use base::shell::{looks_like_option, operand, option, shell_word};
use base::span::Span;
use input::element::Element;
use pacemaker_cib::behaviour::{Behaviour, Pcs};
use pacemaker_cib::cib::{Agent, Cib, ConstraintKind, Definition, DefinitionKind, LocationDef, Preference, Subject};
use pacemaker_cib::role::Role;
use report::{Commands, TicketAction};

use super::print::opening_tag;
use crate::edit::{Edit, Owner, Pin, PinKind};
use crate::situation::Situation;

/// One edit in the words of `pcs`, and of `crm`.
type Both = [String; 2];

/// The commands that lead from `before` to `after`, which what-ifs have made of it.
pub fn commands(before: &Situation, after: &Situation) -> Vec<Commands> {
    let edits = after.journal.edits.iter().skip(before.journal.edits.len());
    let mut lines: Vec<Both> = edits.filter_map(|edit| command(edit, &after.cib)).collect();
    // There is nothing to wait for before the first command, or after the last.
    let wait = command(&Edit::Wait, &after.cib);
    lines.dedup_by(|a, b| a == b && Some(&*a) == wait.as_ref());
    lines.pop_if(|last| Some(&*last) == wait.as_ref());
    if lines.first() == wait.as_ref() && !lines.is_empty() {
        lines.remove(0);
    }
    by_tool(&lines)
}

/// The commands that add location constraints, each of which names a resource and a node.
pub fn location_commands(locations: &[&Element]) -> Vec<Commands> {
    let add = |location: &&Element| {
        let [id, resource, node, score] = ["id", "rsc", "node", "score"].map(|it| location.get(it).unwrap_or_default());
        if location.get("role").is_some() || [resource, node].into_iter().any(looks_like_option) {
            return alike(create_constraint(location));
        }
        [
            line("pcs constraint location add", &[id, resource, node, score]),
            line("crm configure location", &[id, resource, &format!("{score}:"), node]),
        ]
    };
    by_tool(&locations.iter().map(add).collect::<Vec<Both>>())
}

pub(super) fn pcs_of(cib: &Cib) -> Pcs {
    let version = cib.properties.iter().flat_map(|set| &set.pairs).find(|pair| pair.name == "dc-version");
    cib.behaviours.pcs(version.map(|pair| pair.value.as_str()))
}

fn by_tool(lines: &[Both]) -> Vec<Commands> {
    let of_tool = |(at, tool): (usize, &str)| Commands {
        lacks_stack: false,
        tool: tool.into(),
        lines: lines.iter().map(|both| both[at].clone()).collect(),
    };
    if lines.is_empty() { Vec::new() } else { ["pcs", "crm"].into_iter().enumerate().map(of_tool).collect() }
}

fn command(edit: &Edit, cib: &Cib) -> Option<Both> {
    Some(match edit {
        Edit::Set { owner: Owner::Cluster, name, .. } if name == "have-watchdog" => return None,
        Edit::Set { owner: owner @ Owner::Resource(_), name, value: Some(value) } if name == "target-role" => {
            let role = Role::parse(value).map_or(value.as_str(), |role| role.name(cib.behaviours));
            setting(owner, name, Some(role), cib)
        }
        Edit::Set { owner, name, value } => setting(owner, name, value.as_deref(), cib),
        Edit::AddNode { .. } => return None,
        Edit::Pin(pin) if pin.is_there || looks_like_option(&pin.resource) || looks_like_option(&pin.node) => {
            alike(plain_pinning(pin, cib))
        }
        Edit::Pin(pin) => pinning(pin, cib),
        Edit::RemoveConstraint(id) if looks_like_option(id) => {
            alike(line("cibadmin --delete --xpath", &[&format!("//constraints/*[@id={}]", xpath_string(id))]))
        }
        Edit::RemoveConstraint(id) => [line("pcs constraint remove", &[id]), line("crm configure delete", &[id])],
        Edit::Amend { tag, id, attribute, value } => {
            let element = Element::new(tag, Span::NOWHERE).with("id", id).with(attribute, value);
            alike(line("cibadmin --modify --xml-text", &[&format!("{}/>", opening_tag(&element))]))
        }
        Edit::Cleanup { resource, node } => cleanup(resource, node.as_deref(), cib),
        Edit::StartNode(node) if looks_like_option(node) => alike(on_node(node, "systemctl start pacemaker")),
        Edit::StopNode(node) if looks_like_option(node) => alike(on_node(node, "systemctl stop pacemaker corosync")),
        Edit::StartNode(node) => cluster_service("start", node, cib),
        Edit::StopNode(node) => cluster_service("stop", node, cib),
        Edit::StopRemote(node) => alike(on_node(node, "systemctl stop pacemaker_remote")),
        Edit::Ticket(ticket, TicketAction::Grant) => booth("grant", ticket),
        Edit::Ticket(ticket, TicketAction::Revoke) => booth("revoke", ticket),
        Edit::Ticket(ticket, TicketAction::Standby) => alike(tool("crm_ticket --standby", &[("--ticket", ticket)])),
        Edit::Ticket(ticket, TicketAction::Activate) => alike(tool("crm_ticket --activate", &[("--ticket", ticket)])),
        Edit::Wait => alike(line("crm_resource --wait", &[])),
    })
}

/// crmsh takes a node here from 4.4 on, which is newer than Pacemaker 2.0.
fn cluster_service(verb: &str, node: &str, cib: &Cib) -> Both {
    let crm = format!("crm cluster {verb}");
    let crm = if cib.has(Behaviour::PromotedRoleNames) { line(&crm, &[node]) } else { on_node(node, &crm) };
    [line("pcs cluster", &[verb, node]), crm]
}

fn cleanup(resource: &str, node: Option<&str>, cib: &Cib) -> Both {
    let pcs = format!("pcs {} cleanup", family(cib, resource));
    match node {
        Some(node) if looks_like_option(resource) || looks_like_option(node) => {
            alike(tool("crm_resource --cleanup", &[("--resource", resource), ("--node", node)]))
        }
        None if looks_like_option(resource) => alike(tool("crm_resource --cleanup", &[("--resource", resource)])),
        Some(node) => {
            [line(&pcs, &[resource, &format!("node={node}")]), line("crm resource cleanup", &[resource, node])]
        }
        None => [line(&pcs, &[resource]), line("crm resource cleanup", &[resource])],
    }
}

fn booth(verb: &str, ticket: &str) -> Both {
    let direct = format!("booth {verb} {}", operand(ticket));
    if looks_like_option(ticket) { alike(direct) } else { [line("pcs booth ticket", &[verb, ticket]), direct] }
}

fn setting(owner: &Owner, name: &str, value: Option<&str>, cib: &Cib) -> Both {
    let subject = match owner {
        Owner::Cluster => "",
        Owner::Node(subject) | Owner::NodeStatus(subject) | Owner::Resource(subject) => subject,
    };
    // The tools make an exception for a negative score.
    let is_negative_score = |value: &str| {
        value == "-INFINITY" || value.parse::<i64>().is_ok_and(|number| number < 0 && !value.starts_with("-0"))
    };
    let text = value.filter(|value| !is_negative_score(value)).unwrap_or_default();
    if [subject, name, text].into_iter().any(looks_like_option) {
        return alike(plain_setting(owner, name, value));
    }
    match (owner, name, value) {
        (Owner::Node(node), "standby", Some("on")) => {
            [line("pcs node standby", &[node]), line("crm node standby", &[node])]
        }
        (Owner::Node(node), "standby", None) => [line("pcs node unstandby", &[node]), line("crm node online", &[node])],
        // crmsh writes this past the daemon that keeps transient attributes, which then has nothing to delete.
        (Owner::NodeStatus(_), "standby", None) => alike(plain_setting(owner, name, Some("off"))),
        (Owner::Node(node), "maintenance", None) => {
            [line("pcs node unmaintenance", &[node]), line("crm node ready", &[node])]
        }
        (Owner::Resource(id), "target-role", Some("Stopped")) => {
            [line(&format!("pcs {} disable", family(cib, id)), &[id]), line("crm resource stop", &[id])]
        }
        (Owner::Resource(id), "target-role", Some("Started")) if !inherits_target_role(cib, id) => {
            [line(&format!("pcs {} enable", family(cib, id)), &[id]), line("crm resource start", &[id])]
        }
        // Both shells look only in the first set, or in the usual one.
        (Owner::Cluster, _, None) if cib.properties.len() > 1 => alike(plain_setting(owner, name, value)),
        (Owner::Resource(id), ..) => {
            let exact = plain_setting(owner, name, value) + " --force";
            let has_several_sets = any_resource(cib, &|it| it.id == *id && it.meta.len() > 1);
            [
                if has_several_sets { exact.clone() } else { pcs_setting(owner, name, value, cib) },
                if reaches_relatives(cib, id, name) { exact } else { crm_setting(owner, name, value) },
            ]
        }
        _ => [pcs_setting(owner, name, value, cib), crm_setting(owner, name, value)],
    }
}

fn any_resource(cib: &Cib, test: &dyn Fn(&Definition) -> bool) -> bool {
    cib.resources.iter().any(|resource| resource.any(test))
}

fn has_meta(resource: &Definition, name: &str) -> bool {
    resource.meta.iter().flat_map(|set| &set.pairs).any(|pair| pair.name == name)
}

/// Unless it is forced, `crm_resource` turns from a clone's member to the clone, and to any member that has the name.
fn reaches_relatives(cib: &Cib, id: &str, name: &str) -> bool {
    any_resource(cib, &|resource| match &resource.kind {
        DefinitionKind::Clone(member) if member.id == id => true,
        _ => resource.id == id && resource.inner().iter().any(|member| member.any(&|it| has_meta(it, name))),
    })
}

fn pcs_setting(owner: &Owner, name: &str, value: Option<&str>, cib: &Cib) -> String {
    let assignment = format!("{name}={}", value.unwrap_or_default());
    match owner {
        Owner::Cluster => line("pcs property set", &[&assignment]),
        Owner::Node(node) => line("pcs node attribute", &[node, &assignment]),
        Owner::NodeStatus(_) => plain_setting(owner, name, value),
        Owner::Resource(id) if is_bundle(cib, id) => line("pcs resource bundle update", &[id, "meta", &assignment]),
        Owner::Resource(id) if pcs_of(cib) == Pcs::V0_10 => line("pcs resource meta", &[id, &assignment]),
        Owner::Resource(id) => line(&format!("pcs {} meta", family(cib, id)), &[id, &assignment]),
    }
}

/// crm parses its arguments once more, so it is given nothing that needs quoting.
fn crm_setting(owner: &Owner, name: &str, value: Option<&str>) -> String {
    let words = value.map_or(vec!["delete", name], |value| vec!["set", name, value]);
    match (owner, value) {
        _ if words.iter().any(|word| shell_word(word) != *word) => plain_setting(owner, name, value),
        (Owner::Cluster, Some(value)) => line("crm configure property", &[&format!("{name}={value}")]),
        (Owner::Node(node), _) => line(&line("crm node attribute", &[node]), &words),
        (Owner::Resource(id), _) => line(&line("crm resource meta", &[id]), &words),
        _ => plain_setting(owner, name, value),
    }
}

/// With Pacemaker's own tools. A value is joined to its flag, since it may begin with a dash.
fn plain_setting(owner: &Owner, name: &str, value: Option<&str>) -> String {
    let command = match owner {
        Owner::Cluster => "crm_attribute".to_owned(),
        Owner::Node(node) => tool("crm_attribute", &[("--node", node)]),
        Owner::NodeStatus(node) => tool("crm_attribute --lifetime reboot", &[("--node", node)]),
        Owner::Resource(id) => tool("crm_resource --meta", &[("--resource", id)]),
    };
    let (name_flag, last) = match (owner, value) {
        (Owner::Resource(_), Some(value)) => ("--set-parameter", format!("--parameter-value={value}")),
        (Owner::Resource(_), None) => return tool(&command, &[("--delete-parameter", name)]),
        (_, Some(value)) => ("--name", format!("--update={value}")),
        (_, None) => ("--name", "--delete".to_owned()),
    };
    line(&tool(&command, &[(name_flag, name)]), &[&last])
}

/// `pcs resource move` takes its constraint away again, since pcs 0.11, and no pcs command moves every bundle.
fn pinning(pin: &Pin, cib: &Cib) -> Both {
    let Pin { resource, node, .. } = pin;
    let (moving, promoted) = match pcs_of(cib) {
        Pcs::V0_10 => ("pcs resource move", "--master"),
        Pcs::V0_11 => ("pcs resource move-with-constraint", "--promoted"),
    };
    match pin.kind {
        PinKind::Move | PinKind::MovePromoted if is_bundle(cib, resource) => alike(plain_pinning(pin, cib)),
        PinKind::Move => [line(moving, &[resource, node]), line("crm resource move", &[resource, node])],
        PinKind::MovePromoted => [line(moving, &[resource, node, promoted]), plain_pinning(pin, cib)],
        PinKind::Prefer => [
            // pcs would take away any other constraint for the same resource and node.
            if has_rival(pin, cib) {
                plain_pinning(pin, cib)
            } else {
                line("pcs constraint location", &[resource, "prefers", node])
            },
            line("crm configure location", &[&pin.id(), resource, "inf:", node]),
        ],
        PinKind::Ban => [line("pcs resource ban", &[resource, node]), line("crm resource ban", &[resource, node])],
    }
}

fn has_rival(pin: &Pin, cib: &Cib) -> bool {
    cib.constraints.iter().filter(|other| other.id != pin.id()).any(|other| match &other.kind {
        ConstraintKind::Location(LocationDef {
            subject: Subject::Named(resource),
            preference: Preference::Node { name, .. },
            ..
        }) => *resource == pin.resource && *name == pin.node,
        _ => false,
    })
}

fn plain_pinning(pin: &Pin, cib: &Cib) -> String {
    let Pin { resource, node, .. } = pin;
    let command = match pin.kind {
        PinKind::Move => "crm_resource --move",
        PinKind::MovePromoted if cib.has(Behaviour::PromotedRoleNames) => "crm_resource --move --promoted",
        PinKind::MovePromoted => "crm_resource --move --master",
        PinKind::Ban => "crm_resource --ban",
        PinKind::Prefer => {
            let location = Element::new("rsc_location", Span::NOWHERE).with("id", &pin.id());
            let location = location.with("rsc", resource).with("node", node).with("score", pin.score());
            return create_constraint(&location);
        }
    };
    tool(command, &[("--resource", resource), ("--node", node)]) + if pin.is_there { " --force" } else { "" }
}

fn create_constraint(constraint: &Element) -> String {
    line("cibadmin --create --scope constraints --xml-text", &[&format!("{}/>", opening_tag(constraint))])
}

/// XPath has no escapes, so an apostrophe is joined in.
fn xpath_string(text: &str) -> String {
    if text.contains(['\'', '"']) {
        format!("concat('{}','')", text.replace('\'', r#"',"'",'"#))
    } else {
        format!("\"{text}\"")
    }
}

/// `pcs resource enable` only removes `target-role`, which is not enough if a default, a template or a parent sets one.
fn inherits_target_role(cib: &Cib, id: &str) -> bool {
    let mut defaults = cib.resource_defaults.iter().flat_map(|set| &set.pairs);
    let is_held = |pair: &pacemaker_cib::attributes::Setting| {
        pair.name == "target-role" && Role::parse(&pair.value) != Some(Role::Started)
    };
    let holds_it_back =
        |outer: &Definition| outer.any(&|it| it.id == id) && outer.meta.iter().flat_map(|set| &set.pairs).any(is_held);
    !cib.templates.is_empty() || defaults.any(|pair| pair.name == "target-role") || any_resource(cib, &holds_it_back)
}

fn is_bundle(cib: &Cib, id: &str) -> bool {
    cib.resources.iter().any(|resource| resource.id == id && matches!(resource.kind, DefinitionKind::Bundle(_)))
}

/// pcs keeps fence devices apart from other resources.
fn family(cib: &Cib, id: &str) -> &'static str {
    let is_device = cib
        .resources
        .iter()
        .any(|it| it.any(&|part| part.id == id && part.agent().is_some_and(Agent::is_fence_device)));
    if is_device { "stonith" } else { "resource" }
}

fn line(command: &str, arguments: &[&str]) -> String {
    arguments.iter().fold(command.to_owned(), |line, argument| line + " " + &shell_word(argument))
}

/// A call of one of Pacemaker's own tools.
fn tool(command: &str, options: &[(&str, &str)]) -> String {
    options.iter().fold(command.to_owned(), |line, (flag, value)| line + " " + &option(flag, value))
}

fn on_node(node: &str, command: &str) -> String {
    format!("ssh -- {} {command}", shell_word(node))
}

fn alike(line: String) -> Both {
    [line.clone(), line]
}
