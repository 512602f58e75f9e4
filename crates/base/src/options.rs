//! The one table of Pacemaker's options: their names, where they count, and the values that they take.

use self::Home::{CloneOnly, Cluster, FenceDevice, Operation, Resource, ResourceOrAgent};
use self::OptionValues::{Boolean, OneOf, Score};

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

    const fn formerly(self, name: &'static str) -> KnownOption {
        KnownOption { former_name: Some(name), ..self }
    }

    const fn taking(self, values: OptionValues) -> KnownOption {
        KnownOption { values, ..self }
    }
}

impl Home {
    pub fn of(name: &str) -> Option<Home> {
        KnownOption::named(name).map(|option| option.home)
    }
}

const fn option(name: &'static str, home: Home) -> KnownOption {
    KnownOption { name, former_name: None, home, values: OptionValues::Unchecked }
}

pub const OPTIONS: &[KnownOption] = &[
    option("dc-version", Cluster),
    option("cluster-infrastructure", Cluster),
    option("cluster-name", Cluster),
    option("dc-deadtime", Cluster),
    option("cluster-recheck-interval", Cluster),
    option("election-timeout", Cluster),
    option("shutdown-escalation", Cluster),
    option("join-integration-timeout", Cluster),
    option("join-finalization-timeout", Cluster),
    option("transition-delay", Cluster),
    option("no-quorum-policy", Cluster).taking(OneOf(&["stop", "freeze", "ignore", "demote", "fence", "suicide"])),
    option("shutdown-lock", Cluster).taking(Boolean),
    option("shutdown-lock-limit", Cluster),
    option("enable-acl", Cluster),
    option("symmetric-cluster", Cluster).taking(Boolean),
    option("maintenance-mode", Cluster).taking(Boolean),
    option("start-failure-is-fatal", Cluster).taking(Boolean),
    option("enable-startup-probes", Cluster),
    option("fence-remote-without-quorum", Cluster),
    option("have-watchdog", Cluster),
    option("concurrent-fencing", Cluster),
    option("startup-fencing", Cluster).taking(Boolean),
    option("priority-fencing-delay", Cluster),
    option("node-pending-timeout", Cluster),
    option("cluster-delay", Cluster),
    option("load-threshold", Cluster),
    option("node-action-limit", Cluster),
    option("batch-limit", Cluster),
    option("migration-limit", Cluster),
    option("pe-error-series-max", Cluster),
    option("pe-warn-series-max", Cluster),
    option("pe-input-series-max", Cluster),
    option("node-health-strategy", Cluster)
        .taking(OneOf(&["none", "migrate-on-red", "only-green", "progressive", "custom"])),
    option("node-health-base", Cluster),
    option("node-health-green", Cluster),
    option("node-health-yellow", Cluster),
    option("node-health-red", Cluster),
    option("placement-strategy", Cluster).taking(OneOf(&["default", "utilization", "balanced", "minimal"])),
    option("stop-all-resources", Cluster).taking(Boolean),
    option("cluster-ipc-limit", Cluster),
    option("remove-after-stop", Cluster),
    option("last-lrm-refresh", Cluster),
    option("fencing-enabled", Cluster).formerly("stonith-enabled").taking(Boolean),
    option("fencing-action", Cluster).formerly("stonith-action"),
    option("fencing-timeout", Cluster).formerly("stonith-timeout"),
    option("fencing-watchdog-timeout", Cluster).formerly("stonith-watchdog-timeout"),
    option("fencing-max-attempts", Cluster).formerly("stonith-max-attempts"),
    option("fencing-reaction", Cluster).formerly("fence-reaction"),
    option("stop-removed-resources", Cluster).formerly("stop-orphan-resources"),
    option("cancel-removed-actions", Cluster).formerly("stop-orphan-actions"),
    option("target-role", Resource).taking(OneOf(&["started", "stopped", "promoted", "unpromoted"])),
    option("is-managed", Resource).taking(Boolean),
    option("resource-stickiness", Resource).taking(Score),
    option("migration-threshold", Resource).taking(Score),
    option("failure-timeout", Resource),
    option("multiple-active", Resource).taking(OneOf(&["stop_start", "stop_only", "stop_unexpected", "block"])),
    option("allow-migrate", Resource).taking(Boolean),
    option("allow-unhealthy-nodes", Resource).taking(Boolean),
    option("container-attribute-target", Resource),
    option("remote-node", Resource),
    option("remote-addr", Resource),
    option("remote-port", Resource),
    option("remote-connect-timeout", Resource),
    option("remote-allow-migrate", Resource),
    option("priority", ResourceOrAgent).taking(Score),
    option("critical", ResourceOrAgent).taking(Boolean),
    option("maintenance", ResourceOrAgent).taking(Boolean),
    option("requires", ResourceOrAgent).taking(OneOf(&["nothing", "quorum", "fencing", "unfencing"])),
    option("provides", ResourceOrAgent),
    option("container", ResourceOrAgent),
    option("notify", ResourceOrAgent).taking(Boolean),
    option("ordered", ResourceOrAgent),
    option("collocated", ResourceOrAgent),
    option("interleave", ResourceOrAgent).taking(Boolean),
    option("globally-unique", ResourceOrAgent).taking(Boolean),
    option("description", ResourceOrAgent),
    option("restart-type", ResourceOrAgent),
    option("resource-failure-stickiness", ResourceOrAgent),
    option("clone-max", CloneOnly),
    option("clone-node-max", CloneOnly),
    option("clone-min", CloneOnly),
    option("promotable", CloneOnly).taking(Boolean),
    option("promoted-max", CloneOnly),
    option("promoted-node-max", CloneOnly),
    option("master-max", CloneOnly),
    option("master-node-max", CloneOnly),
    option("timeout", Operation),
    option("interval", Operation),
    option("on-fail", Operation),
    option("enabled", Operation),
    option("record-pending", Operation),
    option("start-delay", Operation),
    option("interval-origin", Operation),
    option("role", Operation),
    option("pcmk_host_list", FenceDevice),
    option("pcmk_host_map", FenceDevice),
    option("pcmk_host_check", FenceDevice),
    option("pcmk_host_argument", FenceDevice),
    option("pcmk_delay_max", FenceDevice),
    option("pcmk_delay_base", FenceDevice),
    option("pcmk_action_limit", FenceDevice),
];
