//! The one table of Pacemaker's options: their names, where they count, and the values that they take.

use std::sync::LazyLock;

use self::OptionValues::{Boolean, OneOf, Score, Unchecked};

#[derive(Clone, Copy, Debug)]
pub struct KnownOption {
    pub name: &'static str,
    /// Its name before 3.0.2, which still works.
    pub former_name: Option<&'static str>,
    pub home: Home,
    pub values: OptionValues,
}

/// Where an option has an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Cluster,
    /// A meta-attribute whose name no agent has for a parameter.
    Resource,
    /// A meta-attribute whose name an agent or an operation may use too.
    ResourceOrAgent,
    CloneOnly,
    Operation,
    /// A parameter that the fencer reads.
    FenceDevice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionValues {
    Unchecked,
    Boolean,
    Score,
    OneOf(&'static [&'static str]),
}

impl KnownOption {
    /// Under either of its names.
    pub fn named(name: &str) -> Option<&'static KnownOption> {
        OPTIONS.iter().find(|option| option.name == name || option.former_name == Some(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.former_name)
    }
}

impl Home {
    pub fn of(name: &str) -> Option<Home> {
        KnownOption::named(name).map(|option| option.home)
    }
}

pub static OPTIONS: LazyLock<Vec<KnownOption>> = LazyLock::new(|| {
    let option = |name, home| KnownOption { name, former_name: former_name(name), home, values: values(name) };
    NAMES.iter().flat_map(|&(home, names)| names.iter().map(move |&name| option(name, home))).collect()
});

#[rustfmt::skip]
const NAMES: [(Home, &[&str]); 6] = [
    (Home::Cluster, &[
        "dc-version", "cluster-infrastructure", "cluster-name", "dc-deadtime", "cluster-recheck-interval",
        "election-timeout", "shutdown-escalation", "join-integration-timeout", "join-finalization-timeout",
        "transition-delay", "no-quorum-policy", "shutdown-lock", "shutdown-lock-limit", "enable-acl",
        "symmetric-cluster", "maintenance-mode", "start-failure-is-fatal", "enable-startup-probes",
        "fence-remote-without-quorum", "have-watchdog", "concurrent-fencing", "startup-fencing",
        "priority-fencing-delay", "node-pending-timeout", "cluster-delay", "load-threshold", "node-action-limit",
        "batch-limit", "migration-limit", "pe-error-series-max", "pe-warn-series-max", "pe-input-series-max",
        "node-health-strategy", "node-health-base", "node-health-green", "node-health-yellow", "node-health-red",
        "placement-strategy", "stop-all-resources", "cluster-ipc-limit", "remove-after-stop", "last-lrm-refresh",
        "fencing-enabled", "fencing-action", "fencing-timeout", "fencing-watchdog-timeout", "fencing-max-attempts",
        "fencing-reaction", "stop-removed-resources", "cancel-removed-actions",
    ]),
    (Home::Resource, &[
        "target-role", "is-managed", "resource-stickiness", "migration-threshold", "failure-timeout", "multiple-active",
        "allow-migrate", "allow-unhealthy-nodes", "container-attribute-target", "remote-node", "remote-addr",
        "remote-port", "remote-connect-timeout", "remote-allow-migrate",
    ]),
    (Home::ResourceOrAgent, &[
        "priority", "critical", "maintenance", "requires", "provides", "container", "notify", "ordered", "collocated",
        "interleave", "globally-unique", "description", "restart-type", "resource-failure-stickiness",
    ]),
    (Home::CloneOnly, &[
        "clone-max", "clone-node-max", "clone-min", "promotable", "promoted-max", "promoted-node-max", "master-max",
        "master-node-max",
    ]),
    (Home::Operation, &[
        "timeout", "interval", "on-fail", "enabled", "record-pending", "start-delay", "interval-origin", "role",
    ]),
    (Home::FenceDevice, &[
        "pcmk_host_list", "pcmk_host_map", "pcmk_host_check", "pcmk_host_argument", "pcmk_delay_max", "pcmk_delay_base",
        "pcmk_action_limit",
    ]),
];

const BOOLEANS: &[&str] = &[
    "shutdown-lock", "symmetric-cluster", "maintenance-mode", "start-failure-is-fatal", "startup-fencing",
    "stop-all-resources", "fencing-enabled", "is-managed", "allow-migrate", "allow-unhealthy-nodes", "critical",
    "maintenance", "notify", "interleave", "globally-unique", "promotable",
];

pub fn former_name(name: &str) -> Option<&'static str> {
    match name {
        "fencing-enabled" => Some("stonith-enabled"),
        "fencing-action" => Some("stonith-action"),
        "fencing-timeout" => Some("stonith-timeout"),
        "fencing-watchdog-timeout" => Some("stonith-watchdog-timeout"),
        "fencing-max-attempts" => Some("stonith-max-attempts"),
        "fencing-reaction" => Some("fence-reaction"),
        "stop-removed-resources" => Some("stop-orphan-resources"),
        "cancel-removed-actions" => Some("stop-orphan-actions"),
        _ => None,
    }
}

fn values(name: &str) -> OptionValues {
    match name {
        _ if BOOLEANS.contains(&name) => Boolean,
        "resource-stickiness" | "migration-threshold" | "priority" => Score,
        "no-quorum-policy" => OneOf(&["stop", "freeze", "ignore", "demote", "fence", "suicide"]),
        "node-health-strategy" => OneOf(&["none", "migrate-on-red", "only-green", "progressive", "custom"]),
        "placement-strategy" => OneOf(&["default", "utilization", "balanced", "minimal"]),
        "target-role" => OneOf(&["started", "stopped", "promoted", "unpromoted"]),
        "multiple-active" => OneOf(&["stop_start", "stop_only", "stop_unexpected", "block"]),
        "requires" => OneOf(&["nothing", "quorum", "fencing", "unfencing"]),
        _ => Unchecked,
    }
}
