//! Which values may be shown or passed on: those that placement reads, and what is plainly structure.
//!
//! Every way out asks here. Names are always public. A value that nothing below names is private.

mod agents;

pub use self::agents::is_system_id;
use self::agents::{is_read_by_agent_model, is_replication_record};
use crate::options::Home;
use crate::prefixes::scored_resource;

/// Where a named value is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    /// What goes to the agent of a resource, an operation or an alert.
    Parameter,
    /// A meta-attribute of a resource or an operation, or a default for one.
    Meta,
    ClusterOption,
    NodeAttribute,
    Utilization,
    /// Any label in Swarm.
    Label,
    /// Whatever a rule, a colocation, a constraint or a spread preference compares, on either side.
    Compared,
}

/// Whether the value of a setting may be shown.
pub fn is_public(setting: Setting, name: &str, value: &str) -> bool {
    let is_named = match setting {
        Setting::Parameter => is_public_parameter(name, value) || is_read_by_agent_model(name, value),
        Setting::Meta => is_public_meta(name),
        Setting::ClusterOption | Setting::NodeAttribute | Setting::Compared if is_replication_record(name, value) => {
            true
        }
        Setting::ClusterOption => Home::of(name) == Some(Home::Cluster) || FORMER_CLUSTER_OPTIONS.contains(&name),
        Setting::NodeAttribute => is_public_node_attribute(name, value),
        Setting::Utilization => is_number(value),
        Setting::Label => matches!(name, "com.docker.stack.namespace" | "com.docker.stack.image"),
        Setting::Compared => is_public_node_attribute(name, value) || (is_ordinary(value) && !suggests_secret(name)),
    };
    is_named || value.is_empty() || value.eq_ignore_ascii_case("#default")
}

/// The kind of the pairs in a CIB's `set`, such as `meta_attributes`, that stands in the element `holder`.
pub fn setting_in(holder: &str, set: &str) -> Setting {
    match (holder, set) {
        (_, "cluster_property_set") | ("crm_config", _) => Setting::ClusterOption,
        (_, "utilization") => Setting::Utilization,
        (_, "meta_attributes") => Setting::Meta,
        ("node" | "transient_attributes", _) => Setting::NodeAttribute,
        _ => Setting::Parameter,
    }
}

/// Whether the value of an XML attribute in a CIB may be shown. A `value` is not judged here, but by [`is_public`].
pub fn is_public_attribute(element: &str, attribute: &str) -> bool {
    match attribute {
        "operation" | "type" | "name" | "id" | "id-ref" => true,
        _ if matches!(element, "date_spec" | "duration") => DATE_PARTS.contains(&attribute),
        _ if MONITOR_ELEMENTS.contains(&element) && MONITOR_ATTRIBUTES.contains(&attribute) => true,
        _ => STRUCTURE.contains(&attribute) || (element == "op" && is_public_meta(attribute)),
    }
}

/// Whether a value in Docker's output or in a stack file may be shown, by its key or that of its list, in either's
/// spelling. The keys under labels, options and the environment are the user's own, and are not judged here.
pub fn is_public_field(key: &str) -> bool {
    let letters = || key.chars().filter(|c| !matches!(c, '_' | '-')).map(|c| c.to_ascii_lowercase());
    SWARM_FIELDS.iter().any(|field| field.chars().eq(letters()))
}

/// The keys of Swarm's constraints that ask what a node is, and not what somebody has written on it.
pub const BUILT_IN_KEYS: [&str; 6] =
    ["node.id", "node.hostname", "node.ip", "node.role", "node.platform.os", "node.platform.arch"];

pub fn is_built_in_key(key: &str) -> bool {
    BUILT_IN_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// What can be quoted of a task's error: the messages in which Docker repeats none of the task's private settings.
pub fn public_task_error(error: &str) -> Option<&str> {
    if error.starts_with("no suitable node") || error.starts_with("No such image") {
        Some(error)
    } else if error.starts_with("task: non-zero exit (") {
        error.split_inclusive(')').next()
    } else {
        None
    }
}

/// What stands before the registry in `user:password@registry/image`. No image has such a name, but people write it.
pub fn credentials_in(image: &str) -> Option<&str> {
    let (before_path, _) = image.rsplit_once('/')?;
    before_path.rsplit_once('@').map(|(credentials, _)| credentials)
}

/// A whole number, a score, a decimal or a version.
pub fn is_number(value: &str) -> bool {
    let magnitude = value.strip_prefix(['+', '-']).unwrap_or(value);
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    magnitude.eq_ignore_ascii_case("INFINITY") || magnitude.split('.').all(is_digits)
}

fn is_public_parameter(name: &str, value: &str) -> bool {
    match name.strip_prefix("pcmk_").and_then(|rest| rest.split_once('_')) {
        Some(("host", "list" | "map" | "check" | "argument") | ("delay", "base" | "max") | ("action", "limit")) => true,
        Some((_, "action" | "timeout" | "retries")) => true,
        // The address of a bundle's connection may be "wherever its container runs".
        _ => PARAMETERS.contains(&name) || (name == "addr" && value == "#uname") || (name == "delay" && is_wait(value)),
    }
}

/// A few seconds, for which a fence agent waits before it acts.
fn is_wait(value: &str) -> bool {
    value.len() <= 4 && is_number(value.trim_end_matches('s'))
}

fn is_public_meta(name: &str) -> bool {
    let is_meta =
        matches!(Home::of(name), Some(Home::Resource | Home::ResourceOrAgent | Home::CloneOnly | Home::Operation));
    is_meta && !matches!(name, "description" | "remote-addr")
}

fn is_public_node_attribute(name: &str, value: &str) -> bool {
    let is_count = scored_resource(name).is_some()
        || ["fail-count-", "last-failure-", "#health"].iter().any(|it| name.starts_with(it));
    let is_colour = ["red", "yellow", "green"].iter().any(|colour| value.eq_ignore_ascii_case(colour));
    NODE_ATTRIBUTES.contains(&name) || (is_count && (is_number(value) || is_colour))
}

/// Whether a value is made of short words and numbers, as `eu-west-1a`, `DC2` and `PROMOTED` are, and keys are not.
fn is_ordinary(value: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.trim_matches(|c: char| c.is_ascii_digit());
        let is_one_case = letters.chars().skip(1).all(char::is_lowercase) || letters.chars().all(char::is_uppercase);
        word.len() <= 16 && (word.len() <= 4 || is_one_case) && word.chars().all(char::is_alphanumeric)
    };
    // Quotes around a value are a common slip, and four characters hold no more than a number does.
    let value = value.trim_matches(['"', '\'']);
    is_number(value)
        || value.len() <= 4
        || (value.len() <= 40 && value.split(['-', '_', '.', ':', '/', ' ', '|']).all(is_word))
}

/// This only ever hides more: a weak password is an ordinary word.
pub fn suggests_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["pass", "pw", "secret", "token", "key", "auth", "cred"].iter().any(|stem| name.contains(stem))
}

/// What Pacemaker reads among an agent's parameters, and what tells which node attribute an agent sets.
const PARAMETERS: &[&str] =
    &["reconnect_interval", "provides", "stonith-timeout", "OCF_CHECK_LEVEL", "multiplier", "dampen"];

/// Cluster options of old schemas, which are read as the defaults that replaced them.
const FORMER_CLUSTER_OPTIONS: &[&str] = &[
    "default-resource-stickiness", "is-managed-default", "default-action-timeout", "default-migration-threshold",
    "expected-quorum-votes",
];

const NODE_ATTRIBUTES: &[&str] = &[
    "standby", "maintenance", "shutdown", "terminate", "probe_complete", "resource-discovery-enabled", "site-name",
    "#uname", "#id", "#kind", "#is_dc", "#cluster-name", "#site-name", "#feature-set", "#node-unfenced",
];

const DATE_PARTS: &[&str] = &[
    "years", "months", "monthdays", "weeks", "weekdays", "weekyears", "yeardays", "days", "hours", "minutes",
    "seconds", "moon",
];

/// The elements of crm_mon's XML that tell of state, and their attributes that hold a name, a flag or a count.
const MONITOR_ELEMENTS: &[&str] = &[
    "crm_mon", "current_dc", "nodes_configured", "resources_configured", "cluster_options", "node", "resource",
    "group", "clone", "bundle", "resource_history", "failure", "ticket", "ban", "operation_history", "fence_event",
];
const MONITOR_ATTRIBUTES: &[&str] = &[
    "version", "present", "with_quorum", "number", "stonith-enabled", "fencing-enabled", "symmetric-cluster",
    "no-quorum-policy", "maintenance-mode", "stop-all-resources", "online", "standby", "standby_onfail", "maintenance",
    "pending", "unclean", "health", "shutdown", "expected_up", "is_dc", "resources_running", "id_as_resource",
    "cached", "resource_agent", "target_role", "active", "orphaned", "removed", "blocked", "managed", "failed",
    "failure_ignored", "nodes_running_on", "number_resources", "disabled", "multi_state", "unique", "orphan",
    "migration-threshold", "fail-count", "op_key", "exitcode", "exitstatus", "call", "status", "task", "resource",
    "weight", "promoted-only", "master_only", "rc",
];

/// The XML attributes that hold an id, a name, an agent, a keyword, a score or a time.
#[rustfmt::skip]
const STRUCTURE: &[&str] = &[
    // The CIB's own
    "validate-with", "crm_feature_set", "epoch", "num_updates", "admin_epoch", "have-quorum", "no-quorum-panic",
    "dc-uuid", "cib-last-written", "execution-date", "update-origin", "update-client", "remote-tls-port", "remote-clear-port",
    // Nodes and resources
    "uname", "score", "class", "provider", "template", "replicas", "replicas-per-host", "promoted-max", "masters",
    "image", "ip-range-start", "control-port", "host-netmask", "add-host", "port", "internal-port", "range",
    // Constraints, rules and fencing levels
    "rsc", "rsc-pattern", "node", "role", "resource-discovery", "with-rsc", "rsc-role", "with-rsc-role",
    "node-attribute", "influence", "first", "then", "first-action", "then-action", "kind", "symmetrical",
    "require-all", "ticket", "loss-policy", "sequential", "ordering", "action", "score-attribute", "boolean-op",
    "attribute", "value-source", "start", "end", "interval", "index", "devices", "target", "target-pattern",
    "target-attribute", "rsc-instance", "with-rsc-instance", "first-instance", "then-instance",
    // Access control
    "reference", "object-type",
    // The status
    "in_ccm", "crmd", "join", "expected", "ha", "shutdown", "remote_node", "node_fenced", "node_in_maintenance",
    "connection_host", "container", "crm-debug-origin", "operation_key", "transition-key", "transition-magic",
    "on_node", "call-id", "rc-code", "op-status", "last-run", "last-rc-change", "exec-time", "queue-time",
    "op-force-restart", "op-secure-params", "migrate_source", "migrate_target", "shutdown-lock", "granted", "standby",
    "last-granted",
];

/// In lower case, and without the marks between words.
const SWARM_FIELDS: &[&str] = &[
    // Any object
    "id", "name", "index", "version", "createdat", "updatedat", "type", "mode", "state", // Nodes
    "hostname", "role", "availability", "architecture", "os", "nanocpus", "memorybytes", "engineversion", "addr",
    "leader", "reachability", "status", "managerstatus", "self", "kind", // Services
    "image", "replicas", "maxreplicas", "maxreplicaspernode", "maxconcurrent", "totalcompletions", "constraints",
    "spread", "spreaddescriptor", "cpus", "memory", "pids", "driver", "platform", "ports", "protocol", "published",
    "publishedport", "target", "targetport", "publishmode", "endpointmode", "networks", "external", "attachable",
    "runtime", "readonly", "dependson", "restart", "scale", "secrets", "configs", "source", "expose", "oomscoreadj",
    "privileged", "stdinopen", "tty", "disable", "nocopy", "internal", // Updates and restarts
    "parallelism", "delay", "failureaction", "monitor", "maxfailureratio", "order", "condition", "maxattempts",
    "window", "forceupdate", "startedat", "completedat", "stopgraceperiod", "interval", "timeout", "retries",
    "startperiod", "startinterval", // Tasks
    "serviceid", "nodeid", "node", "slot", "desiredstate", "currentstate", "timestamp", "runningtasks", "desiredtasks",
    // What a stack file and an inspection spell differently, and an update turns on
    "capadd", "capdrop", "capabilityadd", "capabilitydrop", "aliases", "secretname", "configname", "uid", "gid",
    "isolation", // Cluster volumes
    "scope", "sharing", "group", "pluginname", "capacitybytes", "requiredbytes", "limitbytes",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_private_unless_placement_reads_it() {
        assert!(is_public(Setting::Parameter, "pcmk_host_list", "alder"));
        assert!(is_public(Setting::NodeAttribute, "master-db", "-INFINITY"));
        assert!(!is_public(Setting::Parameter, "options", "ro"));
        assert!(!is_public(Setting::Parameter, "target-role", "Stopped"));
        assert!(!is_public(Setting::NodeAttribute, "master-password", "hunter2"));
    }

    #[test]
    fn a_compared_value_is_public_if_it_is_ordinary() {
        for value in ["eu-west-1a", "DC2", "PROMOTED", "London", "x86_64", "10.4.1", "-5"] {
            assert!(is_public(Setting::Compared, "site", value), "{value}");
        }
        for value in ["S3cretZ", "9f86d081884c7d65", "bob:pw@host", "aGVsbG8="] {
            assert!(!is_public(Setting::Compared, "site", value), "{value}");
        }
        assert!(!is_public(Setting::Compared, "db_password", "hunter2"));
    }
}
