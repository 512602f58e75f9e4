//! Nodes in the shape of `docker node inspect`, without what is unknown.

use base::Text;
use serde_json::{Value, json};

use crate::model::node::{Labels, Node, Plugin, Raft, Role};

pub fn inspect(nodes: &[Node]) -> String {
    let mut nodes: Vec<Value> = nodes.iter().filter(|node| !node.is_removed).map(node).collect();
    nodes.iter_mut().for_each(drop_unknown);
    format!("{:#}\n", Value::Array(nodes))
}

fn node(node: &Node) -> Value {
    let role = match node.role {
        Role::Manager => Some("manager"),
        Role::Worker => Some("worker"),
        Role::PresumedWorker => None,
    };
    let manager = node.raft.map(|raft| {
        let reach = if raft == Raft::Unreachable { "unreachable" } else { "reachable" };
        json!({ "Leader": raft == Raft::Leader, "Reachability": reach })
    });
    json!({
        "Description": description(node),
        "ID": node.id.as_str(),
        "ManagerStatus": manager,
        "Spec": { "Availability": node.availability.name(), "Labels": node.labels.as_ref().map(labels), "Role": role },
        "Status": { "Addr": node.address.as_deref(), "State": node.state.name() },
    })
}

fn description(node: &Node) -> Value {
    let plugin = |plugin: &Plugin| json!({ "Name": plugin.name.as_str(), "Type": plugin.kind.name() });
    let plugins: Option<Value> = node.plugins.as_ref().map(|plugins| plugins.all().iter().map(plugin).collect());
    let offer = |(kind, count): &(Text, i64)| json!({ "DiscreteResourceSpec": { "Kind": **kind, "Value": count } });
    let generic: Option<Value> = node.generic.as_ref().map(|kinds| kinds.iter().map(offer).collect());
    let [memory, cpus] = [node.memory, node.nano_cpus].map(|amount| amount.map(|amount| amount.value));
    let platform = node.platform.as_ref().map(|own| json!({ "Architecture": *own.architecture, "OS": *own.os }));
    let topology = |(plugin, segments): &(Text, Labels)| json!({ "AccessibleTopology": { "Segments": labels(segments) }, "PluginName": **plugin });
    let topologies: Option<Value> = node.topologies.as_ref().map(|plugins| plugins.iter().map(topology).collect());
    json!({
        "CSIInfo": topologies,
        "Engine": { "Labels": node.engine_labels.as_ref().map(labels), "Plugins": plugins },
        "Hostname": node.hostname.as_str(),
        "Platform": platform,
        "Resources": { "GenericResources": generic, "MemoryBytes": memory, "NanoCPUs": cpus },
    })
}

fn labels(labels: &Labels) -> Value {
    labels.pairs().iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
}

fn drop_unknown(value: &mut Value) {
    if let Value::Object(members) = value {
        members.retain(|_, member| !member.is_null());
        members.values_mut().for_each(drop_unknown);
    }
}
