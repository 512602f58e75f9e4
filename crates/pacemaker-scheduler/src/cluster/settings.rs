//! What a resource's meta-attributes mean.

use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_cib::cib::Agent;
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::values::{parse_bool, parse_integer, parse_interval_ms};

use super::options::{Options, QuorumPolicy, lowercase, whole_seconds};

#[derive(Clone, Debug)]
pub struct Settings {
    /// Its own, then its ancestors', then the defaults.
    pub meta: Attributes,
    pub utilization: Attributes,
    pub management: Management,
    /// `Unknown` unless it holds the resource back.
    pub target_role: Role,
    pub priority: Score,
    pub stickiness: Score,
    /// Zero means that no number of failures bans a node.
    pub migration_threshold: Score,
    pub failure_timeout_s: Option<i64>,
    /// Whether a remote node's connection has a `reconnect_interval`.
    pub waits_to_reconnect: bool,
    pub requires: Requires,
    pub multiple_active: MultipleActive,
    pub attribute_target: AttributeTarget,
    /// False only inside an anonymous clone.
    pub unique: bool,
    pub promotable: bool,
    pub critical: bool,
    pub allow_migrate: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Management {
    #[default]
    Managed,
    Unmanaged,
    /// Unmanaged, and not monitored either.
    Maintenance,
}

/// What must hold before a resource may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requires {
    Nothing,
    Quorum,
    Fencing,
    Unfencing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MultipleActive {
    StopStart,
    StopOnly,
    StopUnexpected,
    Block,
}

/// Whose node attributes count for a resource on a guest node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeTarget {
    Node,
    Host,
}

/// Where a resource stands, as far as that changes what its meta-attributes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nesting {
    Alone,
    /// A clone, or something inside one.
    Cloned {
        can_be_unique: bool,
        promotable: bool,
    },
}

/// What holds for all the resources of a cluster.
pub(super) struct Conventions<'a> {
    pub options: &'a Options,
    pub behaviours: Behaviours,
    pub unfencing: bool,
}

impl Settings {
    pub(super) fn new(meta: Attributes, agent: Option<&Agent>, position: Nesting, cluster: &Conventions) -> Settings {
        let flag = |name: &str| meta.get(name).map(|value| parse_bool(value).unwrap_or(false));
        let score = |name: &str| meta.get(name).and_then(|value| cluster.options.score(value));
        let connects_remote_node = agent.is_some_and(Agent::is_remote_connection) && meta.get("container").is_none();
        let several_per_node = meta.get("clone-node-max").and_then(parse_integer).is_some_and(|max| max > 1);
        let has = |behaviour| cluster.behaviours.has(behaviour);
        Settings {
            utilization: Attributes::default(),
            management: management(&meta, cluster.options),
            target_role: match (meta.get("target-role").and_then(Role::parse), position) {
                (Some(Role::Stopped), _) => Role::Stopped,
                (Some(Role::Unpromoted), Nesting::Cloned { promotable: true, .. }) => Role::Unpromoted,
                _ => Role::Unknown,
            },
            priority: match meta.get("priority") {
                Some(value) if !has(Behaviour::PriorityIsAScore) => Score::new(parse_integer(value).unwrap_or(-1)),
                _ => score("priority").unwrap_or_default(),
            },
            stickiness: score("resource-stickiness").unwrap_or_default(),
            migration_threshold: match score("migration-threshold") {
                Some(threshold) if !threshold.is_negative() => threshold,
                Some(_) if !has(Behaviour::NegativeThresholdIsIgnored) => Score::new(1),
                _ => Score::INFINITY,
            },
            failure_timeout_s: meta.get("failure-timeout").and_then(timeout_seconds),
            waits_to_reconnect: false,
            requires: requires(meta.get("requires"), agent, cluster),
            multiple_active: match lowercase(meta.get("multiple-active")).as_str() {
                "stop_only" => MultipleActive::StopOnly,
                "stop_unexpected" if has(Behaviour::StopUnexpected) => MultipleActive::StopUnexpected,
                "block" => MultipleActive::Block,
                _ => MultipleActive::StopStart,
            },
            attribute_target: match meta.get("container-attribute-target") {
                Some(target) if target.eq_ignore_ascii_case("host") => AttributeTarget::Host,
                _ => AttributeTarget::Node,
            },
            unique: match position {
                Nesting::Alone => true,
                Nesting::Cloned { can_be_unique, .. } => {
                    can_be_unique
                        && flag("globally-unique")
                            .unwrap_or(several_per_node && has(Behaviour::SeveralPerNodeImpliesUnique))
                }
            },
            promotable: position != Nesting::Alone && flag("promotable").unwrap_or(false),
            critical: flag("critical").unwrap_or(true) || !has(Behaviour::InfluenceIsOptional),
            allow_migrate: flag("allow-migrate").unwrap_or(connects_remote_node),
            meta,
        }
    }

    /// A remote node's `reconnect_interval` takes the place of its connection's `failure-timeout`.
    pub(super) fn reconnect_after(&mut self, interval: &str) {
        self.failure_timeout_s = timeout_seconds(interval);
        self.waits_to_reconnect = self.failure_timeout_s.is_some();
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.meta.get(name).and_then(parse_bool).unwrap_or(false)
    }

    pub fn needs_fencing(&self) -> bool {
        self.requires >= Requires::Fencing
    }
}

fn timeout_seconds(interval: &str) -> Option<i64> {
    parse_interval_ms(interval).filter(|&ms| ms > 0).map(whole_seconds)
}

fn management(meta: &Attributes, options: &Options) -> Management {
    let is_managed = meta.get("is-managed").filter(|value| !value.eq_ignore_ascii_case("default"));
    if options.maintenance || meta.get("maintenance").and_then(parse_bool) == Some(true) {
        Management::Maintenance
    } else if is_managed.is_some_and(|value| parse_bool(value) != Some(true)) {
        Management::Unmanaged
    } else {
        Management::Managed
    }
}

fn requires(value: Option<&str>, agent: Option<&Agent>, cluster: &Conventions) -> Requires {
    let is_fence_device = agent.is_some_and(Agent::is_fence_device);
    let can_unfence = cluster.options.fencing && !is_fence_device;
    let unfencing = if can_unfence { Requires::Unfencing } else { Requires::Quorum };
    match lowercase(value).as_str() {
        "nothing" => Requires::Nothing,
        "quorum" => Requires::Quorum,
        "fencing" => Requires::Fencing,
        "unfencing" => unfencing,
        _ if is_fence_device || agent.is_some_and(Agent::is_remote_connection) => Requires::Quorum,
        _ if cluster.unfencing => unfencing,
        _ if cluster.options.fencing => Requires::Fencing,
        _ if cluster.options.no_quorum_policy == QuorumPolicy::Ignore => Requires::Nothing,
        _ => Requires::Quorum,
    }
}
