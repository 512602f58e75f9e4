//! Which nodes can really be fenced, and how soon.
//!
//! The scheduler takes any device to be good for any node. The fencer, which does the work, goes by host lists,
//! fencing levels, and where each device is allowed. It tries one level after another until one succeeds.

mod devices;

use std::cell::OnceCell;

use base::Text;
use pacemaker_cib::cib::{FencingLevel, Viewpoint};
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::pattern::Pattern;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::plan::FencingFault;
use pacemaker_scheduler::plan::graph::Method;
use pacemaker_scheduler::schedule::Schedule;
use report::FencingRule;

pub use self::devices::{Delay, Mechanism, TARGET_PARAMETERS, nodes_named};
use self::devices::{Device, devices, seconds};
use crate::environment::Environment;

/// Why the fencer fails on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No enabled device lists it.
    Unlisted,
    /// This device lists it and has `target-role=Stopped`, and no enabled one does.
    Disabled(ResourceId),
    /// The devices that list it are allowed on no other node.
    Banned,
    /// The other nodes on which those are allowed are down, or out of reach.
    NoUserLeft,
    /// Each of its levels needs a device that is missing, disabled or for other nodes. No other device is tried.
    Levels,
    /// All that is left to try needs this device, which a what-if has made fail.
    Fails(ResourceId),
    /// All that is left to try needs this device, which waits for a crash kernel.
    Kdump(ResourceId),
}

/// A fencing that succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub mechanism: Mechanism,
    /// With the time lost on what fails before it.
    pub delay: Delay,
}

/// The fencer passes over a level whose index is not from 1 to this.
const LEVELS: i64 = 9;
/// The device that stands for the nodes' watchdogs, whether it is configured or not.
const WATCHDOG: &str = "watchdog";

/// Who is there to use a device.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Users {
    /// Every node but the target.
    Configured,
    /// The nodes that are up, but for the target.
    Survivors,
    /// The nodes that are up. As a last resort, the target uses a device on itself.
    Living,
}

/// The fencer of one schedule. It looks at the devices only once a node is to be fenced.
pub struct Fencer<'a> {
    schedule: &'a Schedule,
    rule: FencingRule,
    failing: &'a [Text],
    devices: OnceCell<Vec<Device<'a>>>,
    /// One for each level.
    patterns: OnceCell<Vec<Option<Pattern>>>,
}

/// The nodes that the configuration leaves without fencing, even with all others up and every device working.
pub fn gaps(schedule: &Schedule) -> Vec<(NodeId, Gap)> {
    let fencer = Fencer::with(schedule, FencingRule::Works, &[]);
    let gap = |node| Some((node, fencer.attempt(node, Users::Configured).err()?));
    schedule.cluster.node_ids().filter_map(gap).collect()
}

/// The devices that would end one node when they are asked to fence another, each with that node. Levels choose
/// their devices by themselves.
pub fn misaimed(schedule: &Schedule) -> Vec<(ResourceId, NodeId)> {
    let (cluster, fencer) = (&schedule.cluster, Fencer::with(schedule, FencingRule::Works, &[]));
    if cluster.nodes.iter().all(|node| !node.is_cluster() || !fencer.levels_of(&node.name).is_empty()) {
        return Vec::new();
    }
    fencer.devices().iter().filter_map(|device| Some((device.resource, device.wrong_victim(cluster)?))).collect()
}

impl<'a> Fencer<'a> {
    pub fn new(schedule: &'a Schedule, environment: &'a Environment) -> Fencer<'a> {
        Fencer::with(schedule, environment.fencing_rule, &environment.failing_devices)
    }

    fn with(schedule: &'a Schedule, rule: FencingRule, failing: &'a [Text]) -> Fencer<'a> {
        Fencer { schedule, rule, failing, devices: OnceCell::new(), patterns: OnceCell::new() }
    }

    /// Why the fencing or unfencing of the node fails, if it does.
    pub fn fault(&self, node: NodeId, method: Method) -> Option<FencingFault> {
        if method == Method::On {
            return self.unfencing_gap(node).map(|_| FencingFault::Unfencing);
        }
        match self.gap_for(node, Users::Living) {
            _ if self.rule == FencingRule::Fails => Some(FencingFault::Assumed),
            _ if self.has_failed_before(node) => Some(FencingFault::Shown),
            Some(Gap::Fails(_)) => Some(FencingFault::Assumed),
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
        self.gap_for(node, Users::Survivors)
    }

    fn gap_for(&self, node: NodeId, users: Users) -> Option<Gap> {
        match self.schedule.cluster.cib.viewpoint {
            Viewpoint::Cluster => self.attempt(node, users).err(),
            Viewpoint::Simulator => None,
        }
    }

    /// Every fabric device that lists the node must let it back in, and some device must list it.
    pub fn unfencing_gap(&self, node: NodeId) -> Option<Gap> {
        let cluster = &self.schedule.cluster;
        if cluster.cib.viewpoint == Viewpoint::Simulator || cluster.nodes[node].stands_in {
            return None;
        }
        let mut listing = self.devices().iter().filter(|it| it.is_enabled && it.lists(&cluster.nodes[node].name));
        let failing = listing.clone().find(|device| device.mechanism == Mechanism::Fabric && self.fails(device));
        failing.map(|device| Gap::Fails(device.resource)).or(listing.next().is_none().then_some(Gap::Unlisted))
    }

    /// How a node that has left would be fenced, if it can be.
    pub fn shot(&self, node: NodeId) -> Option<Shot> {
        self.attempt(node, Users::Survivors).ok()
    }

    fn devices(&self) -> &[Device<'a>] {
        self.devices.get_or_init(|| devices(self.schedule))
    }

    fn fails(&self, device: &Device) -> bool {
        self.failing.iter().any(|id| id == device.id)
    }

    /// A guest is fenced by stopping it. No device could list a node that only stands in, so it is taken to have one.
    fn attempt(&self, node: NodeId, users: Users) -> Result<Shot, Gap> {
        let target = &self.schedule.cluster.nodes[node];
        if target.is_guest() || target.stands_in {
            return Ok(Shot { mechanism: Mechanism::Power, delay: Delay::default() });
        }
        match self.levels_of(&target.name).as_slice() {
            [] => self.try_any_device(node, users),
            levels => self.try_levels(node, users, levels),
        }
    }

    /// The fencer tries them all, in no order that can be foreseen, and falls back on the watchdog.
    fn try_any_device(&self, node: NodeId, users: Users) -> Result<Shot, Gap> {
        let cluster = &self.schedule.cluster;
        let name = &cluster.nodes[node].name;
        let (mut shot, mut wasted, mut failure) = (None::<Shot>, 0u32, None);
        let usable =
            self.devices().iter().filter(|it| it.mechanism != Mechanism::Watchdog && self.can_use(it, node, users));
        for device in usable {
            let delay = device.delay(cluster, name);
            if let Some(gap) = self.failure_of(device) {
                (wasted, failure) = (wasted.saturating_add(delay.most), failure.or(Some(gap)));
            } else {
                shot = Some(Shot { mechanism: device.mechanism, delay: shot.map_or(delay, |it| it.delay.or(delay)) });
            }
        }
        match shot {
            Some(shot) => {
                let delay = shot.delay + Delay { least: 0, most: wasted } + self.priority_delay(node, users);
                Ok(Shot { delay, ..shot })
            }
            None if self.trusts_watchdog(node, users) => {
                Ok(Shot { mechanism: Mechanism::Watchdog, delay: Delay::default() })
            }
            None => Err(failure.unwrap_or_else(|| self.why_none_is_usable(node))),
        }
    }

    /// A level needs all its devices, and entries with one index make one level.
    fn try_levels(&self, node: NodeId, users: Users, levels: &[&FencingLevel]) -> Result<Shot, Gap> {
        let cluster = &self.schedule.cluster;
        let (mut delay, mut gap) = (Delay::default(), Gap::Levels);
        'levels: for index in 1..=LEVELS {
            let mut mechanism = None;
            let ids = levels.iter().filter(|level| level.index == Some(index)).flat_map(|level| &level.devices);
            for (position, id) in ids.enumerate() {
                let device = self.devices().iter().find(|device| device.id == id);
                if device.map_or(id == WATCHDOG, |device| device.mechanism == Mechanism::Watchdog) {
                    if !self.trusts_watchdog(node, users) {
                        continue 'levels;
                    }
                    mechanism = mechanism.or(Some(Mechanism::Watchdog));
                    continue;
                }
                let Some(device) = device.filter(|device| self.can_use(device, node, users)) else { continue 'levels };
                delay = delay + device.delay(cluster, &cluster.nodes[node].name);
                if (index, position) == (1, 0) {
                    delay = delay + self.priority_delay(node, users);
                }
                if let Some(failure) = self.failure_of(device) {
                    gap = failure;
                    continue 'levels;
                }
                mechanism = mechanism.filter(|&it| it == Mechanism::Power).or(Some(device.mechanism));
            }
            if let Some(mechanism) = mechanism {
                return Ok(Shot { mechanism, delay });
            }
        }
        Err(gap)
    }

    /// A lost node has lost its power or its network, so no crash kernel reports from it.
    fn failure_of(&self, device: &Device) -> Option<Gap> {
        if self.fails(device) {
            Some(Gap::Fails(device.resource))
        } else {
            (device.mechanism == Mechanism::Kdump).then_some(Gap::Kdump(device.resource))
        }
    }

    fn can_use(&self, device: &Device, target: NodeId, users: Users) -> bool {
        device.is_enabled
            && device.lists(&self.schedule.cluster.nodes[target].name)
            && (device.users.iter().any(|&user| self.is_there(user, target, users)) || self.is_alone(target))
    }

    fn is_there(&self, user: NodeId, target: NodeId, users: Users) -> bool {
        (users == Users::Living || user != target)
            && (users == Users::Configured || self.schedule.state.nodes[user].online)
    }

    /// A cluster of one node has nobody to recover anything for.
    fn is_alone(&self, node: NodeId) -> bool {
        let cluster = &self.schedule.cluster;
        !cluster.node_ids().any(|other| other != node && cluster.nodes[other].is_cluster())
    }

    fn why_none_is_usable(&self, node: NodeId) -> Gap {
        let name = &self.schedule.cluster.nodes[node].name;
        let listing = || self.devices().iter().filter(|it| it.mechanism != Mechanism::Watchdog && it.lists(name));
        match listing().next() {
            None => Gap::Unlisted,
            Some(first) if !listing().any(|device| device.is_enabled) => Gap::Disabled(first.resource),
            Some(_) if listing().any(|device| self.can_use(device, node, Users::Configured)) => Gap::NoUserLeft,
            Some(_) => Gap::Banned,
        }
    }

    /// `have-watchdog` is set whenever SBD runs. Only with a timeout is a lost node taken to have fenced itself, and a
    /// device named `watchdog` can narrow that to some nodes.
    fn trusts_watchdog(&self, node: NodeId, users: Users) -> bool {
        let cluster = &self.schedule.cluster;
        let timeout = cluster.options.get("fencing-watchdog-timeout").unwrap_or_default();
        let device = self.devices().iter().find(|device| device.mechanism == Mechanism::Watchdog && device.is_enabled);
        let is_waiting = |user: NodeId| cluster.nodes[user].is_cluster() && self.is_there(user, node, users);
        cluster.options.watchdog
            && timeout.bytes().any(|byte| matches!(byte, b'1'..=b'9'))
            && device.is_none_or(|device| device.lists(&cluster.nodes[node].name) && !self.fails(device))
            && (cluster.node_ids().any(is_waiting) || self.is_alone(node))
    }

    /// The levels of one target count, and never those of several: its name, or else the first pattern or permanent
    /// attribute that takes the node in.
    fn levels_of(&self, node: &str) -> Vec<&'a FencingLevel> {
        let levels = &self.schedule.cluster.cib.fencing_levels;
        let names = |level: &&FencingLevel| level.target.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(node));
        if levels.iter().any(|level| names(&level)) {
            return levels.iter().filter(names).collect();
        }
        let compile = |level: &FencingLevel| Pattern::compile(level.target_pattern.as_ref()?).ok();
        let patterns = self.patterns.get_or_init(|| levels.iter().map(compile).collect());
        let first = levels.iter().zip(patterns).find(|(level, pattern)| {
            pattern.as_ref().is_some_and(|pattern| pattern.matches(node).is_some())
                || level.target_attribute.as_ref().is_some_and(|it| has_attribute(&self.schedule.cluster, node, it))
        });
        let Some((first, _)) = first else { return Vec::new() };
        let shares_target = |level: &&FencingLevel| {
            level.target_pattern == first.target_pattern && level.target_attribute == first.target_attribute
        };
        levels.iter().filter(shares_target).collect()
    }

    /// A side without a majority of the nodes waits before it fences the node that runs the most that matters.
    fn priority_delay(&self, node: NodeId, users: Users) -> Delay {
        let Schedule { cluster, state, .. } = self.schedule;
        let delay = cluster.options.get("priority-fencing-delay").map_or(0, seconds);
        if delay == 0 || users != Users::Survivors || state.nodes[node].online || !cluster.nodes[node].is_cluster() {
            return Delay::default();
        }
        let (priorities, voters) =
            (self.priorities(), || cluster.node_ids().filter(|&it| cluster.nodes[it].is_cluster()));
        let has_majority = voters().filter(|&it| state.nodes[it].online).count() > voters().count() / 2;
        let is_foremost = voters().all(|other| priorities[other] <= priorities[node])
            && voters().any(|other| priorities[other] < priorities[node]);
        Delay::fixed(if is_foremost && !has_majority { delay } else { 0 })
    }

    /// The sum over what runs soundly on each node and in its guests. A promoted instance counts one more.
    fn priorities(&self) -> IndexVec<NodeId, i64> {
        let Schedule { cluster, state, .. } = self.schedule;
        let mut sums: IndexVec<NodeId, i64> = index_vec![0; cluster.nodes.len()];
        for id in cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive()) {
            let (own, priority) = (&state.resources[id], i64::from(cluster.resources[id].settings.priority.value()));
            if priority == 0 || own.has_failed() {
                continue;
            }
            for &node in &own.active_on {
                let hosts = cluster.nodes[node].launcher().into_iter().flat_map(|it| &state.resources[it].active_on);
                for &bearer in hosts.chain([&node]) {
                    sums[bearer] += priority + i64::from(own.role == Role::Promoted);
                }
            }
        }
        sums
    }
}

fn has_attribute(cluster: &Cluster, node: &str, (name, value): &(Text, Text)) -> bool {
    let entry = cluster.cib.nodes.iter().find(|entry| entry.name == node);
    let mut pairs = entry.iter().flat_map(|entry| &entry.attributes).flat_map(|set| &set.pairs);
    pairs.any(|pair| pair.name == *name && pair.value == *value)
}
