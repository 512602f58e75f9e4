//! The values that the models of agents read. Each is public only in the shape that its agent gives it.

use super::is_number;

/// An SAP system's id has three characters, and is part of the names of its attributes.
pub fn is_system_id(value: &str) -> bool {
    value.len() == 3 && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub(super) fn is_read_by_agent_model(parameter: &str, value: &str) -> bool {
    match parameter {
        "SID" => is_system_id(value),
        "PREFER_SITE_TAKEOVER" | "AUTOMATED_REGISTER" | "wait_last_known_master" | "two_node_mode" => {
            is_among(value, &["true", "false", "yes", "no", "y", "n", "on", "off", "1", "0", "never"])
        }
        "rep_mode" => is_among(value, &["sync", "async", "slave", "none"]),
        "adjust_master_score" => value.split_whitespace().all(is_number),
        _ => false,
    }
}

/// Whether it is a node attribute or cluster property in which an agent records the state of replication.
pub(super) fn is_replication_record(name: &str, value: &str) -> bool {
    let of_system = |prefix: &str| {
        let (sid, record) = name.strip_prefix(prefix)?.split_once('_')?;
        is_system_id(sid).then_some(record)
    };
    match of_system("hana_").or_else(|| of_system("lpa_")) {
        // It is part of the names of the site's properties.
        Some("site") => is_plain_name(value),
        Some("roles") => value.split(':').all(|part| part.len() <= 1 || is_among(part, HANA_ROLES)),
        Some(record) if record == "lpt" || record.starts_with("site_lpt_") => is_number(value),
        Some(_) => is_among(value, HANA_STATES),
        // The redis agent keeps the name of a node there.
        None if name.ends_with("_REPL_INFO") => {
            value.starts_with(char::is_alphabetic) && value.split('.').all(is_plain_name)
        }
        None => name.ends_with("-status") && is_among(value, PGSQL_STATES),
    }
}

fn is_plain_name(value: &str) -> bool {
    value.len() <= 63 && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

fn is_among(value: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(value))
}

const HANA_ROLES: &[&str] = &["master", "master1", "master2", "master3", "slave", "worker", "standby", "shtdown"];

const HANA_STATES: &[&str] = &[
    "P", "S", "PRIM", "SOK", "SFAIL", "SWAIT", "PROMOTED", "DEMOTED", "UNDEFINED", "WAITING4REG", "WAITING4LPA",
    "WAITING4PRIM",
];

const PGSQL_STATES: &[&str] = &[
    "LATEST", "DISCONNECT", "STREAMING|SYNC", "STREAMING|ASYNC", "STREAMING|POTENTIAL", "PRI", "STOP", "HS:alone",
    "HS:sync", "HS:async", "HS:potential", "HS:connected",
];
