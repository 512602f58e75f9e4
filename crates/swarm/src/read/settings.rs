//! The settings of a task that placement does not read, and where each form has them. A change to any replaces tasks.

use self::Kind::{Capabilities, Duration, Grants, Hosts, Members, Number, Pairs, Plain, Switch, Ulimits, Words};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Setting {
    /// As `docker service create` has it. `docker service update` adds `-add` or `-rm` to that of a collection.
    pub flag: &'static str,
    pub noun: &'static str,
    pub kind: Kind,
    /// Its path below a service in a stack file. Empty if it has none there.
    pub in_stack: &'static [&'static str],
    /// Its path below `TaskTemplate`.
    pub inspected: &'static [&'static str],
    /// What `docker service inspect` shows, in the form that is compared, if it was never set.
    pub default: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Plain,
    Number,
    Duration,
    Switch,
    /// A command line, in one text or in several.
    Words,
    /// `NAME=value`.
    Pairs,
    Members,
    Capabilities,
    Hosts,
    Ulimits,
    /// Secrets or configs.
    Grants,
}

impl Kind {
    pub(super) fn is_collection(self) -> bool {
        !matches!(self, Plain | Number | Duration | Switch | Words)
    }
}

const fn setting(
    flag: &'static str,
    noun: &'static str,
    kind: Kind,
    in_stack: &'static [&'static str],
    inspected: &'static [&'static str],
) -> Setting {
    Setting { flag, noun, kind, in_stack, inspected, default: "" }
}

impl Setting {
    const fn or(self, default: &'static str) -> Setting {
        Setting { default, ..self }
    }

    pub(super) fn named(flag: &str) -> Option<&'static Setting> {
        SETTINGS.iter().find(|setting| setting.flag == flag)
    }
}

const CONTAINER: &str = "ContainerSpec";
const HEALTH: &str = "health check";

pub(super) const ENVIRONMENT: Setting = setting("env", "environment", Pairs, &["environment"], &[CONTAINER, "Env"]);
pub(super) const ARGUMENTS: Setting = setting("args", "command", Words, &["command"], &[CONTAINER, "Args"]);
pub(super) const LABELS: Setting =
    setting("container-label", "container labels", Pairs, &["labels"], &[CONTAINER, "Labels"]);
pub(super) const LOG_OPTIONS: Setting =
    setting("log-opt", "log options", Pairs, &["logging", "options"], &["LogDriver", "Options"]);
pub(super) const HEALTH_TEST: Setting =
    setting("health-cmd", HEALTH, Words, &["healthcheck", "test"], &[CONTAINER, "Healthcheck", "Test"]);
/// A stack file has these under names of its own, which its reader resolves.
pub(super) const SECRETS: Setting = setting("secret", "secrets", Grants, &[], &[CONTAINER, "Secrets"]);
pub(super) const CONFIGS: Setting = setting("config", "configs", Grants, &[], &[CONTAINER, "Configs"]);
pub(super) const NETWORKS: Setting = setting("network", "networks", Members, &[], &[]);
pub(super) const MOUNTS: Setting = setting("mount", "mounts", Pairs, &[], &[]);

#[rustfmt::skip]
pub(super) const SETTINGS: &[Setting] = &[
    ENVIRONMENT, ARGUMENTS, LABELS, LOG_OPTIONS, HEALTH_TEST, SECRETS, CONFIGS, NETWORKS,
    setting("entrypoint", "entrypoint", Words, &["entrypoint"], &[CONTAINER, "Command"]),
    setting("hostname", "hostname", Plain, &["hostname"], &[CONTAINER, "Hostname"]),
    setting("user", "user", Plain, &["user"], &[CONTAINER, "User"]),
    setting("group", "groups", Members, &[], &[CONTAINER, "Groups"]),
    setting("workdir", "working directory", Plain, &["working_dir"], &[CONTAINER, "Dir"]),
    setting("stop-signal", "stop signal", Plain, &["stop_signal"], &[CONTAINER, "StopSignal"]),
    setting("stop-grace-period", "grace period", Duration, &["stop_grace_period"], &[CONTAINER, "StopGracePeriod"])
        .or("10000000000"),
    setting("isolation", "isolation", Plain, &["isolation"], &[CONTAINER, "Isolation"]).or("default"),
    setting("tty", "terminal", Switch, &["tty"], &[CONTAINER, "TTY"]),
    setting("", "standard input", Switch, &["stdin_open"], &[CONTAINER, "OpenStdin"]),
    setting("read-only", "read-only setting", Switch, &["read_only"], &[CONTAINER, "ReadOnly"]),
    setting("init", "init process", Switch, &["init"], &[CONTAINER, "Init"]),
    setting("host", "extra hosts", Hosts, &["extra_hosts"], &[CONTAINER, "Hosts"]),
    setting("dns", "DNS servers", Members, &["dns"], &[CONTAINER, "DNSConfig", "Nameservers"]),
    setting("dns-search", "DNS domains", Members, &["dns_search"], &[CONTAINER, "DNSConfig", "Search"]),
    setting("dns-option", "DNS options", Members, &[], &[CONTAINER, "DNSConfig", "Options"]),
    setting("sysctl", "sysctls", Pairs, &["sysctls"], &[CONTAINER, "Sysctls"]),
    setting("ulimit", "ulimits", Ulimits, &["ulimits"], &[CONTAINER, "Ulimits"]),
    setting("cap-add", "capabilities", Capabilities, &["cap_add"], &[CONTAINER, "CapabilityAdd"]),
    setting("cap-drop", "capabilities", Capabilities, &["cap_drop"], &[CONTAINER, "CapabilityDrop"]),
    // An inspection has the ID of a config where the other forms have its name, so only a command can be seen to change it.
    setting("credential-spec", "credentials", Plain, &[], &[]),
    // The client reads `oom_score_adj` in a stack file and then loses it.
    setting("oom-score-adj", "OOM score", Number, &[], &[CONTAINER, "OomScoreAdj"]),
    setting("limit-pids", "limits", Number, &["deploy", "resources", "limits", "pids"], &["Resources", "Limits", "Pids"]),
    setting("restart-delay", "restart delay", Duration, &["deploy", "restart_policy", "delay"], &["RestartPolicy", "Delay"])
        .or("5000000000"),
    setting("health-retries", HEALTH, Number, &["healthcheck", "retries"], &[CONTAINER, "Healthcheck", "Retries"]),
    setting("health-interval", HEALTH, Duration, &["healthcheck", "interval"], &[CONTAINER, "Healthcheck", "Interval"]),
    setting("health-timeout", HEALTH, Duration, &["healthcheck", "timeout"], &[CONTAINER, "Healthcheck", "Timeout"]),
    setting("health-start-period", HEALTH, Duration, &["healthcheck", "start_period"], &[CONTAINER, "Healthcheck", "StartPeriod"]),
    setting("health-start-interval", HEALTH, Duration, &["healthcheck", "start_interval"], &[CONTAINER, "Healthcheck", "StartInterval"]),
];
