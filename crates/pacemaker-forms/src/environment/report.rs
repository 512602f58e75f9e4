//! What the tools print: `corosync-quorumtool`, `corosync-qdevice-tool`, `pcs quorum` and `pcs stonith sbd config`.

use base::span::Span;
use base::words::is_among;
use input::environment::REPORT_HEADINGS;
use input::line::is_caption;
use pacemaker_cib::environment::{ListedNode, Origin, QUORUM};

use super::{EnvironmentReading, Excerpt};

/// The flags of a report, with the settings that they show.
const FLAGS: [(&str, &str); 4] = [
    ("2Node", "quorum.two_node"),
    ("WaitForAll", "quorum.wait_for_all"),
    ("LastManStanding", "quorum.last_man_standing"),
    ("AutoTieBreaker", "quorum.auto_tie_breaker"),
];

#[derive(Default)]
pub(super) struct Report {
    section: Section,
    is_quorate: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Other,
    Members,
    /// A part of pcs's listing, with what its keys begin with.
    Listing(&'static str),
    SbdDevices,
}

impl Report {
    pub(super) fn line(&mut self, line: Excerpt<'_>, reading: &mut EnvironmentReading) {
        if is_among(line.text, REPORT_HEADINGS) {
            self.section = if line.text.starts_with("Membership") { Section::Members } else { Section::Other };
        } else if line.text.bytes().all(|byte| byte == b'-') || is_members_heading(line) || is_listed_by_device(line) {
        } else if line.text.starts_with(|c: char| c.is_ascii_digit()) && self.section == Section::Members {
            member(line, self.is_quorate, reading);
        } else if let Some((label, value)) = line.split_once(':').filter(|(label, _)| is_label(label.text)) {
            self.labelled(label, value, line.span, reading);
        } else {
            reading.unread(line.span, "no tool prints such a line here");
        }
    }

    fn labelled(&mut self, label: Excerpt<'_>, value: Excerpt<'_>, line: Span, reading: &mut EnvironmentReading) {
        let mut report = |key: &str, value: &str| reading.settings.set(Origin::Report, key, value, line);
        match (label.text, value.text) {
            ("Quorum" | "Options" | "Device", "") => {
                reading.settings.set(Origin::Listing, QUORUM, "1", line);
                self.section = Section::Listing(if label.text == "Device" { "quorum.device." } else { "quorum." });
            }
            ("Model", "net") => {
                reading.settings.set(Origin::Listing, "quorum.device.model", "net", line);
                self.section = Section::Listing("quorum.device.net.");
            }
            ("Heuristics", "") => self.section = Section::Listing("quorum.device.heuristics."),
            ("Watchdogs", "") => self.section = Section::Other,
            ("Devices", "") => self.section = Section::SbdDevices,
            ("Model", "Net") => report("quorum.device.model", "net"),
            ("Algorithm", "Fifty-Fifty split") => report("quorum.device.net.algorithm", "ffsplit"),
            ("Algorithm", "LMS" | "2 Node LMS") => report("quorum.device.net.algorithm", "lms"),
            ("Tie-breaker", rule) => match tie_breaker(rule) {
                Some(rule) => report("quorum.device.net.tie_breaker", rule),
                None => reading.unread(line, "this setting cannot have such a value"),
            },
            ("Expected votes", _) => reading.take(Origin::Report, "runtime.expected_votes", value, line),
            ("Flags", flags) if flags.split_whitespace().all(is_flag) => {
                let has = |flag: &str| flags.split_whitespace().any(|word| word == flag);
                self.is_quorate = has("Quorate");
                report(QUORUM, "1");
                for (flag, key) in FLAGS {
                    report(key, if has(flag) { "1" } else { "0" });
                }
                report("quorum.device.model", if has("Qdevice") { "net" } else { "" });
            }
            ("Flags", _) => reading.unread(line, "Corosync has no such flag"),
            (key, _) => match self.section {
                Section::Listing(prefix) => reading.take(Origin::Listing, &format!("{prefix}{key}"), value, line),
                Section::SbdDevices => {
                    reading.settings.set(Origin::Report, "SBD_DEVICE", "some", line);
                    reading.ignore("sbd", value);
                }
                Section::Members | Section::Other if is_figure(value.text) => {}
                Section::Members | Section::Other => reading.ignore("corosync", value),
            },
        }
    }
}

fn is_label(text: &str) -> bool {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    (1..=255).contains(&text.len()) && (is_word || is_caption(&format!("{text}:")))
}

fn is_members_heading(line: Excerpt<'_>) -> bool {
    line.words().all(|word| is_among(word.text, &["Nodeid", "Votes", "Qdevice", "Name"]))
}

/// A line of the quorum device's own list of the nodes.
fn is_listed_by_device(line: Excerpt<'_>) -> bool {
    let is_number = |text: &str| text.trim().bytes().all(|byte| byte.is_ascii_digit());
    line.text.split_once("Node ID = ").is_some_and(|(position, id)| is_number(position) && is_number(id))
}

fn is_flag(word: &str) -> bool {
    is_among(word, &["Quorate", "AllowDownscale", "Qdevice"]) || FLAGS.iter().any(|(flag, _)| *flag == word)
}

/// A small count, or one of the tools' own words.
fn is_figure(value: &str) -> bool {
    let is_own = |word: &str| is_among(word, &["Yes", "No", "Activity", "blocked", "corosync_votequorum", "Connected"]);
    value.split_whitespace().all(|word| is_own(word) || word.parse::<u8>().is_ok())
}

fn tie_breaker(text: &str) -> Option<&str> {
    match text.strip_prefix("Node with ")? {
        "lowest node ID" => Some("lowest"),
        "highest node ID" => Some("highest"),
        other => other.strip_prefix("node ID ").filter(|id| id.parse::<u32>().is_ok()),
    }
}

/// `ID VOTES [STATE] NAME [(local)]`. The device has the id 0, and its votes follow its name while it casts none.
fn member(line: Excerpt<'_>, is_quorate: bool, reading: &mut EnvironmentReading) {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    };
    let is_state = |word: &str| word.split(',').all(|it| is_among(it, &["NR", "A", "NA", "V", "NV", "MW", "NMW"]));
    let words: Vec<&str> = line.text.split_whitespace().filter(|word| *word != "(local)" && !is_state(word)).collect();
    let (id, votes) = (words.first().and_then(|id| number(id)), words.get(1).and_then(|votes| number(votes)));
    match (id, votes, words.get(2..).unwrap_or_default()) {
        (Some(0), Some(_), [_]) => reading.settings.set(Origin::Report, "quorum.device.votes", words[1], line.span),
        (Some(0), Some(_), [_, "(votes", votes]) if number(votes.trim_end_matches(')')).is_some() => {
            reading.settings.set(Origin::Report, "quorum.device.votes", votes.trim_end_matches(')'), line.span);
            // A working device withholds its vote only from a side that then has no quorum.
            if is_quorate {
                reading.settings.set(Origin::Report, "runtime.device_is_silent", "1", line.span);
            }
        }
        (Some(id), Some(votes), [name, addresses @ ..]) => {
            let is_address = name.trim_end_matches(',').parse::<std::net::IpAddr>().is_ok();
            let private = addresses.iter().chain(is_address.then_some(name));
            private.for_each(|address| reading.ignore("corosync", line.part(address)));
            let name = if is_address { "" } else { name }.into();
            reading.settings.nodes.push(ListedNode {
                origin: Origin::Report,
                name,
                id: Some(id),
                votes,
                span: line.span,
            });
        }
        _ => reading.unread(line.span, "a member has an id, its votes and a name"),
    }
}
