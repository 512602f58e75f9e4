//! The fence devices as the fencer knows them: whom each can fence, who may use it, and how long it waits first.

use std::ops::Add;

use base::Text;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_interval_ms;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::constraints::Location;
use pacemaker_scheduler::schedule::Schedule;

/// How long `fence_kdump` listens for a crash kernel, by default.
const KDUMP_SECONDS: u32 = 60;

/// The parameters with which an agent is told whom it fences, whatever target the fencer names.
pub const TARGET_PARAMETERS: [&str; 4] = ["hostname", "hostlist", "plug", "port"];

/// In seconds. Chance decides where between the two it falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delay {
    pub least: u32,
    pub most: u32,
}

impl Delay {
    pub(super) fn fixed(seconds: u32) -> Delay {
        Delay { least: seconds, most: seconds }
    }

    /// The one, or the other.
    #[must_use]
    pub fn or(self, other: Delay) -> Delay {
        Delay { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

impl Add for Delay {
    type Output = Delay;

    fn add(self, other: Delay) -> Delay {
        Delay { least: self.least.saturating_add(other.least), most: self.most.saturating_add(other.most) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mechanism {
    /// It ends the node.
    Power,
    /// It cuts the node off from its storage, and must let it back in.
    Fabric,
    /// It does nothing, and trusts the node to have reset itself.
    Watchdog,
    /// It does nothing, and succeeds only if a crash kernel reports from the node.
    Kdump,
}

pub(super) struct Device<'a> {
    pub id: &'a str,
    pub resource: ResourceId,
    pub mechanism: Mechanism,
    pub is_enabled: bool,
    /// Absent if only the device itself can tell.
    targets: Option<Vec<Text>>,
    /// The cluster nodes that may use it, wherever it is shown to run.
    pub users: Vec<NodeId>,
}

impl Device<'_> {
    pub(super) fn lists(&self, node: &str) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.iter().any(|target| target.eq_ignore_ascii_case(node)))
    }

    /// The node that its plug is fixed to, if the fencer may use it on another all the same: it asks the agent, which
    /// lists every plug that it can reach.
    pub(super) fn wrong_victim(&self, cluster: &Cluster) -> Option<NodeId> {
        let parameters = cluster.parameters(self.resource, None);
        let victim = ["plug", "port"].iter().find_map(|name| cluster.node_named(parameters.get(name)?))?;
        let is_listed = parameters.get("pcmk_host_list").or(parameters.get("pcmk_host_map")).is_some();
        let may_be_aimed_at = |target: NodeId| {
            target != victim && cluster.nodes[target].is_cluster() && self.users.iter().any(|&user| user != target)
        };
        (self.is_enabled && !is_listed && cluster.node_ids().any(may_be_aimed_at)).then_some(victim)
    }

    /// The fencer's own delay, which `pcmk_delay_max` caps, and then the agent's.
    pub(super) fn delay(&self, cluster: &Cluster, node: &str) -> Delay {
        let parameters = cluster.parameters(self.resource, None);
        let base = parameters.get("pcmk_delay_base").map_or(0, |base| base_delay(cluster, base, node));
        let own = match parameters.get("pcmk_delay_max").map_or(0, seconds) {
            0 => Delay::fixed(base),
            most if most <= base => Delay::fixed(most),
            most => Delay { least: base, most: most - 1 },
        };
        let listening = if self.mechanism == Mechanism::Kdump { KDUMP_SECONDS } else { 0 };
        own + Delay::fixed(parameters.get("delay").map_or(0, seconds)) + Delay::fixed(listening)
    }
}

pub(super) fn seconds(text: &str) -> u32 {
    parse_interval_ms(text).unwrap_or(0) / 1000
}

/// In `node1:0;node10:5` the fencer takes the first name that the node's begins with, so node10 gets no delay.
fn base_delay(cluster: &Cluster, text: &str, node: &str) -> u32 {
    if !text.contains(':') {
        return seconds(text);
    }
    let mut pairs = text.split([';', ' ', '\t']).filter_map(|pair| pair.split_once(':'));
    let begins = |name: &str| node.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let own = pairs.find(|(name, delay)| !name.is_empty() && !delay.is_empty() && begins(name));
    own.filter(|_| cluster.cib.has(Behaviour::DelayCanNameHosts)).map_or(0, |(_, delay)| seconds(delay))
}

pub(super) fn devices(schedule: &Schedule) -> Vec<Device<'_>> {
    let cluster = &schedule.cluster;
    let mut locations: IndexVec<ResourceId, Vec<&Location>> = index_vec![Vec::new(); cluster.resources.len()];
    schedule.assignment.constraints.locations.iter().for_each(|location| locations[location.resource].push(location));
    let is_device = |&id: &ResourceId| {
        let resource = &cluster.resources[id];
        resource.is_fence_device() && !resource.is_orphan() && resource.number.unwrap_or(0) == 0
    };
    let device = |id: ResourceId| Device {
        id: &cluster.resources[id].definition.id,
        resource: id,
        mechanism: mechanism(cluster, id),
        is_enabled: cluster.resources[id].settings.target_role != Role::Stopped,
        targets: targets(cluster, id),
        users: users(cluster, id, &locations),
    };
    cluster.resource_ids().filter(is_device).map(device).collect()
}

fn mechanism(cluster: &Cluster, device: ResourceId) -> Mechanism {
    let resource = &cluster.resources[device];
    match resource.agent().map_or("", |agent| agent.kind.as_str()) {
        "fence_kdump" | "external/kdumpcheck" => Mechanism::Kdump,
        "fence_watchdog" => Mechanism::Watchdog,
        "fence_scsi" | "fence_mpath" => Mechanism::Fabric,
        _ if resource.meta("provides") == Some("unfencing") => Mechanism::Fabric,
        _ => Mechanism::Power,
    }
}

/// The fencer heeds locations alone, and passes over a device whose score is below 0.
fn users(cluster: &Cluster, device: ResourceId, locations: &IndexVec<ResourceId, Vec<&Location>>) -> Vec<NodeId> {
    let mut scores = index_vec![cluster.options.symmetric.then_some(Score::ZERO); cluster.nodes.len()];
    for location in cluster.lineage(device).flat_map(|id| &locations[id]) {
        for &(node, score) in &location.scores {
            scores[node] = Some(scores[node].unwrap_or_default() + score);
        }
    }
    cluster.node_ids().filter(|&node| cluster.nodes[node].is_cluster() && scores[node] >= Some(Score::ZERO)).collect()
}

fn targets(cluster: &Cluster, device: ResourceId) -> Option<Vec<Text>> {
    let parameters = cluster.parameters(device, None);
    let (listed, mapped) = (parameters.get("pcmk_host_list"), parameters.get("pcmk_host_map"));
    if cluster.resources[device].definition.parameters.iter().any(|set| set.rule.is_some()) {
        return None;
    }
    match parameters.get("pcmk_host_check").map(str::to_ascii_lowercase).as_deref() {
        Some("none" | "status" | "dynamic-list") => return agents_own_targets(cluster, device),
        None if listed.or(mapped).is_none() => return agents_own_targets(cluster, device),
        None | Some("static-list") => {}
        // With a check that it does not know, the fencer uses the device for no node.
        Some(_) => return Some(Vec::new()),
    }
    let listed = listed.unwrap_or_default().split([' ', '\t', '\n', ',', ';']);
    let mapped = mapped.unwrap_or_default().split([' ', '\t', '\n', ';']);
    Some(listed.chain(mapped.filter_map(|pair| Some(pair.split_once([':', '='])?.0))).map(Text::from).collect())
}

fn agents_own_targets(cluster: &Cluster, device: ResourceId) -> Option<Vec<Text>> {
    let parameters = cluster.parameters(device, None);
    let mut values = TARGET_PARAMETERS.iter().filter_map(|name| parameters.get(name));
    values.find_map(|value| nodes_named(value, &|name| cluster.node_named(name).is_some()))
}

/// The nodes in one of the [`TARGET_PARAMETERS`]. Nothing if it holds anything else, such as an outlet or a mask.
pub fn nodes_named(value: &str, is_node: &dyn Fn(&str) -> bool) -> Option<Vec<Text>> {
    let names: Vec<Text> = value.split([' ', '\t', ',']).filter(|name| !name.is_empty()).map(Text::from).collect();
    (!names.is_empty() && names.iter().all(|name| is_node(name))).then_some(names)
}
