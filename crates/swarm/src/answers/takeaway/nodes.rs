//! Nodes in the shape of `docker node inspect`, without what is unknown.

use crate::model::node::{Labels, Node, Raft, Role};

pub(super) fn inspect(nodes: &[Node]) -> String {
    block('[', ']', nodes.iter().map(node).collect()) + "\n"
}

fn node(node: &Node) -> String {
    let role = match node.role {
        Role::Manager => string("manager"),
        Role::Worker => string("worker"),
        Role::PresumedWorker => None,
    };
    let spec =
        [("Availability", string(node.availability.name())), ("Labels", labels(node.labels.as_ref())), ("Role", role)];
    let status = [("Addr", node.address.as_deref().and_then(string)), ("State", string(node.state.name()))];
    let manager = node.raft.map(|raft| {
        let reach = if raft == Raft::Unreachable { "unreachable" } else { "reachable" };
        object(&[("Leader", Some((raft == Raft::Leader).to_string())), ("Reachability", string(reach))])
    });
    object(&[
        ("Description", Some(description(node))),
        ("ID", string(&node.id)),
        ("ManagerStatus", manager),
        ("Spec", Some(object(&spec))),
        ("Status", Some(object(&status))),
    ])
}

fn description(node: &Node) -> String {
    let plugins = node.plugins.as_ref().map(|plugins| {
        let plugins = plugins.all().iter();
        let plugins =
            plugins.map(|plugin| object(&[("Name", string(&plugin.name)), ("Type", string(plugin.kind.name()))]));
        block('[', ']', plugins.collect())
    });
    let generic = node.generic.as_ref().map(|kinds| {
        let counts =
            kinds.iter().map(|(kind, count)| object(&[("Kind", string(kind)), ("Value", Some(count.to_string()))]));
        block('[', ']', counts.map(|count| object(&[("DiscreteResourceSpec", Some(count))])).collect())
    });
    let [memory, cpus] = [node.memory, node.nano_cpus].map(|amount| amount.map(|amount| amount.value.to_string()));
    let platform = node.platform.as_ref();
    object(&[
        ("Engine", Some(object(&[("Labels", labels(node.engine_labels.as_ref())), ("Plugins", plugins)]))),
        ("Hostname", string(&node.hostname)),
        (
            "Platform",
            platform.map(|own| object(&[("Architecture", string(&own.architecture)), ("OS", string(&own.os))])),
        ),
        ("Resources", Some(object(&[("GenericResources", generic), ("MemoryBytes", memory), ("NanoCPUs", cpus)]))),
    ])
}

fn labels(labels: Option<&Labels>) -> Option<String> {
    let members = labels?.pairs().iter().map(|(name, value)| (name.as_str(), string(value)));
    Some(object(&members.collect::<Vec<_>>()))
}

pub(super) fn string(text: &str) -> Option<String> {
    serde_json::to_string(text).ok()
}

/// Of the members that have a value.
fn object(members: &[(&str, Option<String>)]) -> String {
    let member = |(key, value): &(&str, Option<String>)| Some(format!("{}: {}", string(key)?, value.as_ref()?));
    block('{', '}', members.iter().filter_map(member).collect())
}

fn block(open: char, close: char, items: Vec<String>) -> String {
    if items.is_empty() {
        return format!("{open}{close}");
    }
    format!("{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
}
