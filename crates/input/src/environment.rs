//! How the lines of corosync.conf, of reports on quorum, and of SBD's settings look.

use base::words::is_among;

use crate::line::is_assignment;

/// The sections at the top of corosync.conf.
const SECTIONS: &[&str] = &[
    "totem", "quorum", "nodelist", "logging", "system", "resources", "qb", "uidgid", "nozzle", "service", "amf",
    "aisexec",
];

/// The headings of `corosync-quorumtool` and `corosync-qdevice-tool`, which `pcs quorum` passes on.
pub const REPORT_HEADINGS: &[&str] = &[
    "Quorum information", "Votequorum information", "Membership information", "Qdevice information",
    "Qdevice-net information",
];

/// Whether this line can begin one of them, whatever stands around it.
pub(crate) fn begins(words: &str) -> bool {
    words.split_once('{').is_some_and(|(name, _)| is_among(name.trim_end(), SECTIONS))
        || is_among(words, REPORT_HEADINGS)
        || words.starts_with("compatibility: whitetank")
}

/// Whether these two lines begin the output of `pcs quorum config`, whose headings could be anybody's.
pub(crate) fn begins_listing(words: &str, next: &str) -> bool {
    const OPENINGS: &[&str] = &[
        "Options", "Device", "Model", "votes", "timeout", "sync_timeout", "wait_for_all", "auto_tie_breaker",
        "last_man_standing", "last_man_standing_window",
    ];
    let follows = next.split_once(':').is_some_and(|(key, _)| is_among(key, OPENINGS));
    (is_among(words, &["Quorum:", "Options:", "Device:"]) && follows) || (words == "Options:" && next.is_empty())
}

pub fn is_sbd_setting(words: &str) -> bool {
    let assignment = words.strip_prefix("export ").unwrap_or(words);
    assignment.starts_with("SBD_") && is_assignment(assignment)
}
