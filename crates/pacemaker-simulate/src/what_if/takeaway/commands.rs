//! Edits as `pcs` and `crm` commands. Where a shell has no command for one, Pacemaker's own tools stand in.

use base::shell::shell_word;
use base::span::Span;
use input::element::Element;
use pacemaker_cib::cib::{Agent, Cib, DefinitionKind};
use report::{Commands, TicketAction};

use super::print::opening_tag;
use crate::situation::Situation;
use crate::what_if::edit::{Edit, Owner, Pin, PinKind};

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
    let of_tool = |(at, tool): (usize, &str)| Commands {
        tool: tool.into(),
        lines: lines.iter().map(|both| both[at].clone()).collect(),
    };
    ["pcs", "crm"].into_iter().enumerate().filter(|_| !lines.is_empty()).map(of_tool).collect()
}

fn command(edit: &Edit, cib: &Cib) -> Option<Both> {
    Some(match edit {
        Edit::Set { owner: Owner::Cluster, name, .. } if name == "have-watchdog" => return None,
        Edit::Set { owner, name, value } => setting(owner, name, value.as_deref(), cib),
        Edit::AddNode { .. } => return None,
        Edit::Pin(pin) => pinning(pin, cib),
        Edit::RemoveConstraint(id) => [line("pcs constraint remove", &[id]), line("crm configure delete", &[id])],
        Edit::Amend { tag, id, attribute, value } => {
            let element = Element::new(tag, Span::NOWHERE).with("id", id).with(attribute, value);
            alike(line("cibadmin --modify --xml-text", &[&format!("{}/>", opening_tag(&element))]))
        }
        Edit::Cleanup { resource, node } => {
            let pcs = format!("pcs {} cleanup", family(cib, resource));
            match node {
                Some(node) => {
                    [line(&pcs, &[resource, &format!("node={node}")]), line("crm resource cleanup", &[resource, node])]
                }
                None => [line(&pcs, &[resource]), line("crm resource cleanup", &[resource])],
            }
        }
        Edit::StartNode(node) => [line("pcs cluster start", &[node]), line("crm cluster start", &[node])],
        Edit::StopNode(node) => [line("pcs cluster stop", &[node]), line("crm cluster stop", &[node])],
        Edit::StopRemote(node) => alike(line("ssh --", &[node, "systemctl", "stop", "pacemaker_remote"])),
        Edit::Ticket(ticket, TicketAction::Grant) => {
            [line("pcs booth ticket grant", &[ticket]), line("booth grant", &[ticket])]
        }
        Edit::Ticket(ticket, TicketAction::Revoke) => {
            [line("pcs booth ticket revoke", &[ticket]), line("booth revoke", &[ticket])]
        }
        Edit::Ticket(ticket, TicketAction::Standby) => alike(line("crm_ticket --standby --ticket", &[ticket])),
        Edit::Ticket(ticket, TicketAction::Activate) => alike(line("crm_ticket --activate --ticket", &[ticket])),
        Edit::Wait => alike(line("crm_resource --wait", &[])),
    })
}

fn setting(owner: &Owner, name: &str, value: Option<&str>, cib: &Cib) -> Both {
    match (owner, name, value) {
        (Owner::Node(node), "standby", Some("on")) => {
            [line("pcs node standby", &[node]), line("crm node standby", &[node])]
        }
        (Owner::Node(node), "standby", None) => [line("pcs node unstandby", &[node]), line("crm node online", &[node])],
        (Owner::Node(node), "maintenance", None) => {
            [line("pcs node unmaintenance", &[node]), line("crm node ready", &[node])]
        }
        (Owner::Resource(id), "target-role", Some("Stopped")) => {
            [line(&format!("pcs {} disable", family(cib, id)), &[id]), line("crm resource stop", &[id])]
        }
        (Owner::Resource(id), "target-role", Some("Started")) if !inherits_target_role(cib) => {
            [line(&format!("pcs {} enable", family(cib, id)), &[id]), line("crm resource start", &[id])]
        }
        _ => [pcs_setting(owner, name, value, cib), crm_setting(owner, name, value)],
    }
}

fn pcs_setting(owner: &Owner, name: &str, value: Option<&str>, cib: &Cib) -> String {
    let assignment = format!("{name}={}", value.unwrap_or_default());
    match owner {
        Owner::Cluster => line("pcs property set", &[&assignment]),
        Owner::Node(node) => line("pcs node attribute", &[node, &assignment]),
        Owner::NodeStatus(_) => plain_setting(owner, name, value),
        Owner::Resource(id) if is_bundle(cib, id) => line("pcs resource bundle update", &[id, "meta", &assignment]),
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
        Owner::Node(node) => line("crm_attribute --node", &[node]),
        Owner::NodeStatus(node) => line("crm_attribute --lifetime reboot --node", &[node]),
        Owner::Resource(id) => line("crm_resource --meta --resource", &[id]),
    };
    match (owner, value) {
        (Owner::Resource(_), Some(value)) => {
            line(&command, &["--set-parameter", name, &format!("--parameter-value={value}")])
        }
        (Owner::Resource(_), None) => line(&command, &["--delete-parameter", name]),
        (_, Some(value)) => line(&command, &["--name", name, &format!("--update={value}")]),
        (_, None) => line(&command, &["--name", name, "--delete"]),
    }
}

/// `pcs resource move` takes its constraint away again, since pcs 0.11, and no pcs command moves every bundle.
fn pinning(pin: &Pin, cib: &Cib) -> Both {
    let Pin { resource, node, .. } = pin;
    let by_pacemaker = |command: &str| line(command, &[resource, "--node", node]);
    match pin.kind {
        PinKind::Move if is_bundle(cib, resource) => alike(by_pacemaker("crm_resource --move --resource")),
        PinKind::MovePromoted if is_bundle(cib, resource) => {
            alike(by_pacemaker("crm_resource --move --promoted --resource"))
        }
        PinKind::Move => {
            [line("pcs resource move-with-constraint", &[resource, node]), line("crm resource move", &[resource, node])]
        }
        PinKind::MovePromoted => [
            line("pcs resource move-with-constraint", &[resource, node, "--promoted"]),
            by_pacemaker("crm_resource --move --promoted --resource"),
        ],
        PinKind::Prefer => [
            line("pcs constraint location", &[resource, "prefers", node]),
            line("crm configure location", &[&pin.id(), resource, "inf:", node]),
        ],
        PinKind::Ban => [line("pcs resource ban", &[resource, node]), line("crm resource ban", &[resource, node])],
    }
}

/// `pcs resource enable` only removes `target-role`, which is not enough if a default or a template sets one.
fn inherits_target_role(cib: &Cib) -> bool {
    let mut defaults = cib.resource_defaults.iter().flat_map(|set| &set.pairs);
    !cib.templates.is_empty() || defaults.any(|pair| pair.name == "target-role")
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

fn alike(line: String) -> Both {
    [line.clone(), line]
}
