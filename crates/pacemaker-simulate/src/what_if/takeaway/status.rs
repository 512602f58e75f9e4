//! A changed status, written back as XML. Entries that did not change stay as they were.

use input::element::Element;
use pacemaker_cib::cib::{NodeStatus, Operation, ResourceHistory, Status, Ticket};

use super::tree::{FreshIds, SettingBlocks, element};

/// crm_simulate's own stand-in for the controller in a transition key.
const NO_CONTROLLER: &str = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// `section` is what `old` was read from. What-ifs add nodes and tickets only at the end, but a cold start forgets all.
pub(super) fn write(section: &mut Element, old: &Status, new: &Status, ids: &mut FreshIds) {
    let are_kept =
        old.nodes.len() <= new.nodes.len() && old.nodes.iter().zip(&new.nodes).all(|(old, new)| old.id == new.id);
    let old_nodes = if are_kept { &old.nodes[..] } else { &[] };
    section.children.retain(|child| are_kept || child.name != "node_state");
    let added = new.nodes.iter().skip(old_nodes.len());
    section.children.extend(added.map(|_| element("node_state")));
    let entries = section.children.iter_mut().filter(|child| child.name == "node_state");
    let blank = NodeStatus::default();
    for ((entry, new), old) in entries.zip(&new.nodes).zip(old_nodes.iter().chain(std::iter::repeat(&blank))) {
        if old != new {
            write_node(entry, old, new, ids);
        }
    }
    for ticket in new.tickets.iter().filter(|ticket| !old.tickets.contains(ticket)) {
        write_ticket(section.section("tickets"), ticket);
    }
}

fn write_node(entry: &mut Element, old: &NodeStatus, new: &NodeStatus, ids: &mut FreshIds) {
    let membership =
        [("in_ccm", &new.member), ("crmd", &new.controller), ("join", &new.join), ("expected", &new.expected)];
    for (name, value) in [("id", &new.id), ("uname", &new.name)].into_iter().chain(membership) {
        if let Some(value) = value {
            entry.set(name, value);
        }
    }
    if old.fenced != new.fenced {
        entry.set("node_fenced", if new.fenced { "1" } else { "0" });
    }
    let id = new.id.as_deref().unwrap_or_default();
    let pairs = old.attributes.iter().chain(&new.attributes).flat_map(|set| &set.pairs);
    for pair in pairs.filter(|pair| old.attribute(&pair.name) != new.attribute(&pair.name)) {
        let sets = SettingBlocks { tag: "instance_attributes", new_id: &format!("status-{id}"), home: None };
        sets.assign(section_of(entry, "transient_attributes", id), &pair.name, new.attribute(&pair.name), ids);
    }
    if old.history != new.history {
        let resources = &mut section_of(entry, "lrm", id).section("lrm_resources").children;
        let mut written = std::mem::take(resources);
        for history in new.history.iter() {
            let known = written.iter().position(|entry| entry.id() == history.id).map(|at| written.remove(at));
            resources.push(write_history(known, history));
        }
    }
}

fn section_of<'a>(entry: &'a mut Element, tag: &str, id: &str) -> &'a mut Element {
    let section = entry.section(tag);
    if section.id().is_empty() {
        section.set("id", id);
    }
    section
}

fn write_history(known: Option<Element>, history: &ResourceHistory) -> Element {
    let mut entry = known.unwrap_or_else(|| element("lrm_resource").with("id", &history.id));
    let agent = &history.agent;
    let named = [("class", Some(&agent.class)), ("provider", agent.provider.as_ref()), ("type", Some(&agent.kind))];
    for (name, value) in named.into_iter().chain([("container", history.container.as_ref())]) {
        if let Some(value) = value {
            entry.set(name, value);
        }
    }
    match history.locked_since {
        Some(since) => entry.set("shutdown-lock", &since.0.to_string()),
        None => drop(entry.remove("shutdown-lock")),
    }
    let mut written = std::mem::take(&mut entry.children);
    for op in &history.operations {
        let known =
            written.iter().position(|entry| entry.id() == op.id && entry.span == op.span && !op.span.is_nowhere());
        entry.children.push(known.map_or_else(|| operation(&history.id, op), |at| written.remove(at)));
    }
    entry
}

/// Only what-ifs write operations, and each that they write has run to its end.
fn operation(resource: &str, op: &Operation) -> Element {
    let (task, code) = (op.task.name(), op.exit_code.unwrap_or_default());
    let key = format!("{}:-1:{}:{NO_CONTROLLER}", op.call_id, op.expected_exit_code.unwrap_or_default());
    let mut entry = element("lrm_rsc_op")
        .with("id", &op.id)
        .with("operation_key", &format!("{resource}_{task}_{}", op.interval_ms))
        .with("operation", task)
        .with("transition-key", &key)
        .with("transition-magic", &format!("0:{code};{key}"))
        .with("call-id", &op.call_id.to_string())
        .with("rc-code", &code.to_string())
        .with("op-status", "0")
        .with("interval", &op.interval_ms.to_string());
    let (recorded, changed_at) = (&op.recorded, op.changed_at.map(|at| at.0.to_string().into()));
    let optional = [
        ("last-rc-change", &changed_at),
        ("on_node", &op.on_node),
        ("crm_feature_set", &recorded.feature_set),
        ("op-digest", &recorded.digest),
        ("op-force-restart", &recorded.restart_parameters),
        ("op-restart-digest", &recorded.restart_digest),
        ("op-secure-params", &recorded.private_parameters),
        ("op-secure-digest", &recorded.public_digest),
    ];
    for (name, value) in optional {
        if let Some(value) = value {
            entry.set(name, value);
        }
    }
    entry
}

fn write_ticket(tickets: &mut Element, ticket: &Ticket) {
    if tickets.children.iter().all(|entry| entry.id() != ticket.id) {
        tickets.children.push(element("ticket_state").with("id", &ticket.id));
    }
    for entry in tickets.children.iter_mut().filter(|entry| entry.id() == ticket.id) {
        entry.set("granted", &ticket.granted.to_string());
        entry.set("standby", &ticket.standby.to_string());
    }
}
