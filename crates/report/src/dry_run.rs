//! Swarm's placement in full, as `whynode place --json` prints it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::{Finding, UpdateRun};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct DryRun {
    /// The name that the stack file's services are placed under, whether given or guessed.
    pub stack: Option<String>,
    pub services: Vec<ServiceRun>,
    /// What reading the input had to say, limits of the model included.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct ServiceRun {
    pub name: String,
    /// `replicated`, `global`, `replicated-job` or `global-job`.
    pub mode: &'static str,
    /// The manager's own words, if it refuses to create the service, which then has no `nodes`, or to update it.
    pub error: Option<String>,
    pub settings: Settings,
    pub running: u32,
    pub pending: u32,
    /// The fewest and most tasks that can be running.
    pub running_range: [u32; 2],
    pub pending_range: [u32; 2],
    /// Its latest rolling update, if one began.
    pub update: Option<UpdateRun>,
    pub ranges: RangeBasis,
    /// The ERROR column of `docker service ps --no-trunc`.
    pub message: Option<String>,
    /// Every node, in the order of the input.
    pub nodes: Vec<NodeRun>,
    /// Each group before those within it.
    pub spread_groups: Vec<GroupRun>,
}

/// How a service's ranges were found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum RangeBasis {
    /// Every outcome was tried.
    #[default]
    Exact,
    /// Outcomes were drawn with a fixed seed, and a rare one may lie outside.
    Sampled,
    /// The input lacks facts. The ranges hold whatever those are, and may be wider than need be.
    Bounded,
    /// Ranges were not asked for, and only repeat the one outcome.
    Skipped,
}

/// What was set, of all that bears on placement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[ts(optional_fields)]
pub struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_concurrent: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_completions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraints: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_replicas_per_node: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserve_nano_cpus: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserve_memory_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserve_generic: Option<BTreeMap<String, i64>>,
    /// In order of published port.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ports: Option<Vec<PublishedPort>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume_drivers: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_driver: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct PublishedPort {
    pub published: u32,
    pub protocol: &'static str,
    pub mode: &'static str,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct NodeRun {
    /// Its hostname, or its ID if that is empty or repeated.
    pub name: Arc<str>,
    /// Every filter that it fails, just before this service is placed.
    #[ts(as = "Vec<Filter>")]
    pub fails: Filters,
    /// The filters that the input holds too little to judge.
    #[ts(as = "Vec<Filter>")]
    pub unknown: Filters,
    /// In one possible outcome, the same on every run.
    pub tasks: u32,
    /// The fewest and most that Swarm's random tie-breaks can give.
    pub range: [u32; 2],
    /// In the global modes, why this node's task waits.
    pub message: Option<Box<str>>,
}

/// A test that a node must pass. Swarm applies them in this order, and blames a node on the first that it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    Ready,
    Resources,
    Plugin,
    Constraint,
    Platform,
    HostPort,
    MaxReplicas,
    ClusterVolume,
}

impl Filter {
    #[doc(hidden)]
    pub const ALL: [Filter; 8] = [
        Filter::Ready,
        Filter::Resources,
        Filter::Plugin,
        Filter::Constraint,
        Filter::Platform,
        Filter::HostPort,
        Filter::MaxReplicas,
        Filter::ClusterVolume,
    ];
}

/// A set of filters. In JSON it is a list, in their order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Filters(u8);

impl Filters {
    #[doc(hidden)]
    pub fn matching(wanted: impl Fn(Filter) -> bool) -> Filters {
        Filters(Filter::ALL.iter().fold(0, |set, &filter| set | u8::from(wanted(filter)) << filter as u8))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, filter: Filter) -> bool {
        self.0 & 1 << filter as u8 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Filter> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let first = *Filter::ALL.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(first)
        })
    }
}

impl fmt::Debug for Filters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Filters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct GroupRun {
    /// Its nodes' value of each label so far, which is empty where they lack it.
    pub values: Vec<Arc<str>>,
    pub tasks: u32,
    pub range: [u32; 2],
}
