//! The settings of Corosync and SBD that bear on an answer, and the values that they can have.

use base::words::is_among;
use pacemaker_cib::values::parse_bool;

pub(super) enum Verdict {
    Read,
    /// It would be read, with another value.
    Invalid,
    /// It bears on nothing, and tells nothing private.
    Harmless,
    Other,
}

const NUMBERS: &[&str] = &[
    "quorum.two_node", "quorum.wait_for_all", "quorum.last_man_standing", "quorum.auto_tie_breaker",
    "quorum.expected_votes", "quorum.device.votes", "quorum.device.sync_timeout", "runtime.expected_votes",
    "SBD_WATCHDOG_TIMEOUT",
];

/// Timers and counts, by the last part of their keys.
const HARMLESS_NUMBERS: &[&str] = &[
    "version",
    "token",
    "token_coefficient",
    "token_retransmits_before_loss_const",
    "consensus",
    "join",
    "max_messages",
    "ringnumber",
    "linknumber",
    "ttl",
    "timeout",
    "sync_timeout",
    "interval",
    "last_man_standing_window",
    "allow_downscale",
    "knet_link_priority",
    "nodeid",
    "quorum_votes",
    "SBD_DELAY_START",
];

const HARMLESS_WORDS: &[&str] = &[
    "corosync_votequorum", "knet", "udp", "udpu", "on", "off", "yes", "no", "none", "auto", "always", "clean",
    "whitetank",
];

pub(super) fn judge(key: &str, value: &str) -> Verdict {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let is_valid = match key {
        _ if is_among(key, NUMBERS) => is_number(value),
        "quorum.auto_tie_breaker_node" | "quorum.device.net.tie_breaker" => {
            is_among(value, &["lowest", "highest"]) || value.split_whitespace().all(is_number)
        }
        "quorum.device.model" => value == "net",
        "quorum.device.net.algorithm" => is_among(value, &["ffsplit", "lms", "2nodelms"]),
        "quorum.device.heuristics.mode" => is_among(value, &["on", "off", "sync"]),
        "SBD_PACEMAKER" => parse_bool(value).is_some(),
        _ => {
            let is_count = is_among(key.rsplit('.').next().unwrap_or(key), HARMLESS_NUMBERS) && is_number(value);
            return if is_count || is_among(value, HARMLESS_WORDS) { Verdict::Harmless } else { Verdict::Other };
        }
    };
    if is_valid || value.is_empty() { Verdict::Read } else { Verdict::Invalid }
}

/// Whether a pcs command's `name=value` is one about quorum or SBD that must survive redaction.
pub fn is_plain_setting(name: &str, value: &str) -> bool {
    let name = name.trim_start_matches('-');
    let sections = ["", "quorum.", "quorum.device.", "quorum.device.net.", "quorum.device.heuristics."];
    sections.iter().any(|section| matches!(judge(&format!("{section}{name}"), value), Verdict::Read))
}

pub(crate) fn is_read(key: &str) -> bool {
    is_valid(key, "").is_some()
}

/// Nothing if it is no setting that is read.
pub(super) fn is_valid(key: &str, value: &str) -> Option<bool> {
    match judge(key, value) {
        Verdict::Read => Some(true),
        Verdict::Invalid => Some(false),
        Verdict::Harmless | Verdict::Other => None,
    }
}
