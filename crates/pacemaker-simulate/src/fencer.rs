//! Which nodes can really be fenced.
//!
//! The scheduler takes any device to be good for any node. The fencer, which does the work, goes by host lists,
//! fencing levels, and where each device is allowed.

use std::cell::OnceCell;

use base::Text;
use pacemaker_cib::cib::{FencingLevel, Viewpoint};
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::pattern::Pattern;
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::constraints::Location;
use pacemaker_scheduler::plan::FencingFault;
use pacemaker_scheduler::schedule::Schedule;
use report::FencingRule;
use rustc_hash::FxHashMap;

/// Why the fencer fails on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No enabled device lists it.
    Unlisted,
    /// This device lists it and has `target-role=Stopped`, and no enabled one does.
    Disabled(ResourceId),
    /// The devices that list it are allowed on no other node.
    Banned,
    /// Each of its levels needs a device that is missing, disabled or for other nodes. No other device is tried.
    Levels,
}

/// The fencer passes over a level whose index is not from 1 to this.
const LEVELS: usize = 9;

struct Device<'a> {
    id: &'a str,
    resource: ResourceId,
    /// Absent if only the device itself can tell.
    targets: Option<Vec<Text>>,
    /// The cluster nodes that may use it, wherever it is shown to run.
    users: Vec<NodeId>,
}

/// `have-watchdog` is set whenever SBD runs. Only with a timeout is a lost node taken to have fenced itself.
fn nodes_fence_themselves(cluster: &Cluster) -> bool {
    let timeout = cluster.options.get("fencing-watchdog-timeout").unwrap_or_default();
    cluster.options.watchdog && timeout.bytes().any(|byte| matches!(byte, b'1'..=b'9'))
}

/// The fencer of one schedule. It looks at the devices only once a node is to be fenced.
pub struct Fencer<'a> {
    schedule: &'a Schedule,
    rule: FencingRule,
    gaps: OnceCell<FxHashMap<NodeId, Gap>>,
}

impl<'a> Fencer<'a> {
    pub fn new(schedule: &'a Schedule, rule: FencingRule) -> Fencer<'a> {
        Fencer { schedule, rule, gaps: OnceCell::new() }
    }

    /// Why the fencing of the node fails, if it does.
    pub fn fault(&self, node: NodeId) -> Option<FencingFault> {
        match self.gap(node) {
            _ if self.rule == FencingRule::Fails => Some(FencingFault::Assumed),
            _ if self.has_failed_before(node) => Some(FencingFault::Shown),
            // As a last resort, a node that is still up uses a device on itself.
            Some(Gap::Banned) if self.schedule.state.nodes[node].online => None,
            gap => gap.map(|_| FencingFault::NoDevice),
        }
    }

    fn has_failed_before(&self, node: NodeId) -> bool {
        let cluster = &self.schedule.cluster;
        cluster.cib.viewpoint == Viewpoint::Cluster
            && cluster.cib.status.shown.failed_fencings.contains(&cluster.nodes[node].name)
    }

    /// What would keep the node from being fenced, were it lost.
    pub fn gap(&self, node: NodeId) -> Option<Gap> {
        match self.schedule.cluster.cib.viewpoint {
            Viewpoint::Cluster => {
                self.gaps.get_or_init(|| gaps(self.schedule).into_iter().collect()).get(&node).copied()
            }
            Viewpoint::Simulator => None,
        }
    }
}

/// A guest is fenced by stopping it. No device could list a node that only stands in, so it is taken to have one.
pub fn gaps(schedule: &Schedule) -> Vec<(NodeId, Gap)> {
    let cluster = &schedule.cluster;
    if nodes_fence_themselves(cluster) {
        return Vec::new();
    }
    let (devices, levels) = (devices(schedule), &cluster.cib.fencing_levels);
    let patterns: Vec<Option<Pattern>> =
        levels.iter().map(|level| Pattern::compile(level.target_pattern.as_ref()?).ok()).collect();
    let mut gaps = Vec::new();
    for node in cluster.node_ids().filter(|&node| !cluster.nodes[node].is_guest() && !cluster.nodes[node].stands_in) {
        let name = &cluster.nodes[node].name;
        let is_alone = !cluster.node_ids().any(|other| other != node && cluster.nodes[other].is_cluster());
        let covering = devices.iter().filter(|device| device.lists(name));
        let listing =
            covering.clone().filter(|it| cluster.resources[it.resource].settings.target_role != Role::Stopped);
        let usable = listing.clone().filter(|device| is_alone || device.users.iter().any(|&user| user != node));
        let able: Vec<&str> = usable.map(|device| device.id).collect();
        let gap = match levels_of(cluster, name, &patterns) {
            own if own.is_empty() && listing.count() == 0 => {
                Some(covering.clone().next().map_or(Gap::Unlisted, |device| Gap::Disabled(device.resource)))
            }
            own if own.is_empty() && able.is_empty() => Some(Gap::Banned),
            own if !own.is_empty() && !some_level_works(&own, &able) => Some(Gap::Levels),
            _ => None,
        };
        gaps.extend(gap.map(|gap| (node, gap)));
    }
    gaps
}

/// If any level names the node, those that match it by a pattern or a permanent attribute do not count.
fn levels_of<'a>(cluster: &'a Cluster, node: &str, patterns: &[Option<Pattern>]) -> Vec<&'a FencingLevel> {
    let entry = cluster.cib.nodes.iter().find(|entry| entry.name == node);
    let has = |(name, value): &(Text, Text)| {
        let mut pairs = entry.iter().flat_map(|entry| &entry.attributes).flat_map(|set| &set.pairs);
        pairs.any(|pair| pair.name == *name && pair.value == *value)
    };
    let (mut naming, mut matching) = (Vec::new(), Vec::new());
    for (level, pattern) in cluster.cib.fencing_levels.iter().zip(patterns) {
        if level.target.as_ref().is_some_and(|target| target.eq_ignore_ascii_case(node)) {
            naming.push(level);
        } else if pattern.as_ref().is_some_and(|pattern| pattern.matches(node).is_some())
            || level.target_attribute.as_ref().is_some_and(has)
        {
            matching.push(level);
        }
    }
    if naming.is_empty() { matching } else { naming }
}

/// A level needs all its devices, and entries with one index make one level.
fn some_level_works(levels: &[&FencingLevel], able: &[&str]) -> bool {
    (1..=LEVELS as i64).any(|index| {
        let mut devices = levels.iter().filter(|it| it.index == Some(index)).flat_map(|it| &it.devices).peekable();
        devices.peek().is_some() && devices.all(|device| able.contains(&device.as_str()))
    })
}

fn devices(schedule: &Schedule) -> Vec<Device<'_>> {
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
        targets: targets(cluster, id),
        users: users(cluster, id, &locations),
    };
    cluster.resource_ids().filter(is_device).map(device).collect()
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
    let depends_on_node = cluster.resources[device].definition.parameters.iter().any(|set| set.rule.is_some());
    let is_static =
        parameters.get("pcmk_host_check").map_or(listed.or(mapped).is_some(), |check| check == "static-list");
    let listed = listed.unwrap_or_default().split([' ', '\t', '\n', ',', ';']);
    let mapped =
        mapped.unwrap_or_default().split([' ', '\t', '\n', ';']).filter_map(|pair| pair.split([':', '=']).next());
    if is_static && !depends_on_node { Some(listed.chain(mapped).map(Text::from).collect()) } else { None }
}

impl Device<'_> {
    fn lists(&self, node: &str) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.iter().any(|target| target.eq_ignore_ascii_case(node)))
    }
}
