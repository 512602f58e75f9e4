//! Which keys and types a stack file may have in each version, from 3.0 to 3.13.

use crate::read::schema::AllowedShape::{
    Any, Bool, Duration, Either, Integer, List, Literal, Named, Null, Number, OneOf, Record, Set, Since, Text,
};

/// The minor number of the newest version, which also stands for `3` and for no version at all.
pub(super) const NEWEST: u8 = 13;

pub(super) enum AllowedShape {
    Any,
    Null,
    Text,
    Duration,
    OneOf(&'static [&'static str]),
    Integer,
    Number,
    Bool,
    /// A number or truth value that cannot come from a variable.
    Literal(&'static AllowedShape),
    List(&'static AllowedShape),
    /// A list without repeats.
    Set(&'static AllowedShape),
    /// A map with these keys only. The key `x-` stands for all that start so, and `*` for any other.
    Record(&'static [(&'static str, AllowedShape)]),
    /// A map from names of the user's choosing.
    Named(&'static AllowedShape),
    Either(&'static [AllowedShape]),
    /// Allowed from version 3.N on.
    Since(u8, &'static AllowedShape),
}

const TEXTS: AllowedShape = Set(&Text);
const TEXT_OR_TEXTS: AllowedShape = Either(&[Text, TEXTS]);
const COMMAND: AllowedShape = Either(&[Text, List(&Text)]);
const TEXT_OR_NUMBER: AllowedShape = Either(&[Text, Number]);
const OPTIONS: AllowedShape = Record(&[("*", TEXT_OR_NUMBER)]);
const SETTINGS: AllowedShape = Record(&[("*", Either(&[Text, Number, Null]))]);
const PAIRS: AllowedShape = Either(&[SETTINGS, TEXTS]);
const EXTERNAL: AllowedShape = Either(&[Bool, Record(&[("name", Text)])]);
const EXTENSION: (&str, AllowedShape) = ("x-", Since(7, &Any));

pub(super) const FILE: AllowedShape = Record(&[
    ("version", Text),
    ("services", Named(&SERVICE)),
    ("networks", Record(&[("*", Either(&[Null, NETWORK]))])),
    ("volumes", Named(&Either(&[Null, VOLUME]))),
    ("secrets", Since(1, &Named(&SECRET))),
    ("configs", Since(3, &Named(&CONFIG))),
    ("x-", Since(4, &Any)),
]);

const SERVICE: AllowedShape = Record(&[
    ("build", Either(&[Text, BUILD])),
    ("cap_add", TEXTS),
    ("cap_drop", TEXTS),
    ("cgroup_parent", Text),
    ("cgroupns_mode", Since(9, &Text)),
    ("command", COMMAND),
    ("configs", Since(3, &GRANTS)),
    ("container_name", Text),
    ("credential_spec", Since(3, &Record(&[("config", Since(8, &Text)), ("file", Text), ("registry", Text)]))),
    ("depends_on", TEXTS),
    ("deploy", Either(&[Null, DEPLOY])),
    ("devices", TEXTS),
    ("dns", TEXT_OR_TEXTS),
    ("dns_search", TEXT_OR_TEXTS),
    ("domainname", Text),
    ("entrypoint", COMMAND),
    ("env_file", TEXT_OR_TEXTS),
    ("environment", PAIRS),
    ("expose", Set(&TEXT_OR_NUMBER)),
    ("external_links", TEXTS),
    ("extra_hosts", PAIRS),
    ("healthcheck", HEALTHCHECK),
    ("hostname", Text),
    ("image", Text),
    ("init", Since(7, &Literal(&Bool))),
    ("ipc", Text),
    ("isolation", Since(5, &Text)),
    ("labels", PAIRS),
    ("links", TEXTS),
    ("logging", Record(&[("driver", Text), ("options", SETTINGS)])),
    ("mac_address", Text),
    ("network_mode", Text),
    ("networks", Either(&[TEXTS, Named(&Either(&[Null, ATTACHMENT]))])),
    ("oom_score_adj", Since(13, &Integer)),
    ("pid", Either(&[Text, Null])),
    ("ports", Set(&Either(&[Text, Number, Since(2, &PORT)]))),
    ("privileged", Bool),
    ("read_only", Bool),
    ("restart", Text),
    ("secrets", Since(1, &GRANTS)),
    ("security_opt", TEXTS),
    ("shm_size", TEXT_OR_NUMBER),
    ("stdin_open", Bool),
    ("stop_grace_period", Duration),
    ("stop_signal", Text),
    ("sysctls", PAIRS),
    ("tmpfs", TEXT_OR_TEXTS),
    ("tty", Bool),
    ("ulimits", Record(&[("*", Either(&[Integer, Record(&[("soft", Integer), ("hard", Integer)])]))])),
    ("user", Text),
    ("userns_mode", Text),
    ("volumes", List(&Either(&[Text, Since(2, &MOUNT)]))),
    ("working_dir", Text),
    EXTENSION,
]);

const DEPLOY: AllowedShape = Record(&[
    ("mode", Text),
    ("replicas", Integer),
    ("endpoint_mode", Since(2, &Text)),
    ("labels", PAIRS),
    ("placement", PLACEMENT),
    ("resources", Record(&[("limits", LIMITS), ("reservations", RESERVATIONS)])),
    ("restart_policy", RESTART_POLICY),
    ("update_config", ROLLOUT),
    ("rollback_config", Since(7, &ROLLOUT)),
]);

const PLACEMENT: AllowedShape = Record(&[
    ("constraints", List(&Text)),
    ("preferences", Since(3, &List(&Record(&[("spread", Text)])))),
    ("max_replicas_per_node", Since(8, &Integer)),
]);

const LIMITS: AllowedShape = Record(&[("cpus", Text), ("memory", Text), ("pids", Since(9, &Literal(&Integer)))]);
const RESERVATIONS: AllowedShape =
    Record(&[("cpus", Text), ("memory", Text), ("generic_resources", Since(5, &List(&GENERIC)))]);
const GENERIC: AllowedShape =
    Record(&[("discrete_resource_spec", Record(&[("kind", Text), ("value", Literal(&Number))]))]);

const RESTART_POLICY: AllowedShape =
    Record(&[("condition", Text), ("delay", Duration), ("max_attempts", Integer), ("window", Duration)]);

const ROLLOUT: AllowedShape = Record(&[
    ("order", Since(4, &OneOf(&["start-first", "stop-first"]))),
    ("parallelism", Integer),
    ("delay", Duration),
    ("monitor", Duration),
    ("failure_action", Text),
    ("max_failure_ratio", Number),
]);

const PORT: AllowedShape = Record(&[("published", Integer), ("target", Integer), ("protocol", Text), ("mode", Text)]);

const MOUNT: AllowedShape = Record(&[
    ("type", Text),
    ("source", Text),
    ("target", Text),
    ("read_only", Bool),
    ("consistency", Text),
    ("bind", Record(&[("propagation", Text), ("*", Any)])),
    ("volume", Record(&[("nocopy", Bool), ("*", Any)])),
    ("tmpfs", Since(6, &Record(&[("size", Literal(&Integer)), ("*", Any)]))),
]);

const HEALTHCHECK: AllowedShape = Record(&[
    ("test", COMMAND),
    ("disable", Bool),
    ("retries", Number),
    ("interval", Duration),
    ("timeout", Duration),
    ("start_period", Since(4, &Duration)),
    ("start_interval", Since(12, &Duration)),
]);

const BUILD: AllowedShape = Record(&[
    ("context", Text),
    ("dockerfile", Text),
    ("args", PAIRS),
    ("cache_from", Since(2, &TEXTS)),
    ("labels", Since(3, &PAIRS)),
    ("network", Since(4, &Text)),
    ("target", Since(4, &Text)),
    ("shm_size", Since(5, &TEXT_OR_NUMBER)),
    ("extra_hosts", Since(9, &PAIRS)),
    ("*", Since(11, &Any)),
]);

const GRANTS: AllowedShape = List(&Either(&[
    Text,
    Record(&[("source", Text), ("target", Text), ("uid", Text), ("gid", Text), ("mode", Number), ("*", Any)]),
]));

const ATTACHMENT: AllowedShape =
    Record(&[("aliases", TEXTS), ("ipv4_address", Text), ("ipv6_address", Text), ("driver_opts", Since(13, &OPTIONS))]);

const NETWORK: AllowedShape = Record(&[
    ("name", Since(5, &Text)),
    ("driver", Text),
    ("driver_opts", OPTIONS),
    ("ipam", Record(&[("driver", Text), ("config", List(&Record(&[("subnet", Text)])))])),
    ("external", EXTERNAL),
    ("internal", Bool),
    ("attachable", Since(2, &Bool)),
    ("labels", PAIRS),
    EXTENSION,
]);

const VOLUME: AllowedShape = Record(&[
    ("name", Since(4, &Text)),
    ("driver", Text),
    ("driver_opts", OPTIONS),
    ("external", EXTERNAL),
    ("labels", PAIRS),
    EXTENSION,
]);

const SECRET: AllowedShape = Record(&[
    ("name", Since(5, &Text)),
    ("file", Text),
    ("external", EXTERNAL),
    ("labels", PAIRS),
    ("driver", Since(8, &Text)),
    ("driver_opts", Since(8, &OPTIONS)),
    ("template_driver", Since(8, &Text)),
    EXTENSION,
]);

const CONFIG: AllowedShape = Record(&[
    ("name", Since(5, &Text)),
    ("file", Text),
    ("external", EXTERNAL),
    ("labels", PAIRS),
    ("template_driver", Since(8, &Text)),
    EXTENSION,
]);
