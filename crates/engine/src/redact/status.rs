//! The values in what `crm_mon` and its kin print: node attributes, exit reasons and descriptions.

use std::ops::Range;

use input::Source;
use input::status::exit_reason;
use pacemaker_forms::{StatusLine, status_lines};

use super::edits::Edits;
use super::judge::{Judge, MASK, NODE_ATTRIBUTE, UNREAD_LINES};

/// The words of the remarks in parentheses that follow a resource. Any other is a description.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "promotable", "unique", "unmanaged", "maintenance", "disabled", "blocked", "locked", "failure", "ignored",
    "target-role", "started", "stopped", "promoted", "unpromoted", "master", "slave", "monitoring", "starting",
    "stopping", "promoting", "demoting", "migrating", "reloading", "orphaned", "removed", "invalid", "unclean",
    "not", "installed", "parameter",
];

pub(super) fn redact(source: &Source, judge: &mut Judge, edits: &mut Edits) {
    for (kind, span) in status_lines(source) {
        let (line, start) = (&source.text[span.bytes()], span.bytes().start);
        let (name, bytes) = match kind {
            StatusLine::Attribute => {
                let Some((name, rest)) = line.split_once(": ") else { continue };
                let value = rest.split(": Connectivity is").next().unwrap_or(rest).trim();
                let from = start + line.len() - rest.trim_start().len();
                edits.offer(from..from + value.len(), judge.value(NODE_ATTRIBUTE, name.trim(), value));
                continue;
            }
            StatusLine::Unread => (UNREAD_LINES, Some(0..line.len())),
            StatusLine::Opening { bytes } => (
                UNREAD_LINES,
                Some((bytes + 1).min(line.len())..line.len()).filter(|it| line.is_char_boundary(it.start)),
            ),
            StatusLine::Failure => ("exit-reason", exit_reason(line)),
            StatusLine::Ticket => ("description", line.find('(').map(|at| at + 1..line.trim_end_matches(')').len())),
            StatusLine::State => ("description", description(line)),
        };
        if let Some(bytes) = bytes.filter(|bytes| !bytes.is_empty())
            && judge.removes(name)
        {
            edits.replace(start + bytes.start..start + bytes.end, MASK);
        }
    }
}

/// From the first remark after a resource that is not Pacemaker's own, to the end of the last.
fn description(line: &str) -> Option<Range<usize>> {
    let is_collective = ["Set:", "Group:", "bundle", "container"]
        .iter()
        .any(|label| line.split(": ").next().is_some_and(|it| format!("{it}:").contains(label)));
    let agent_end = line.match_indices("):").map(|(at, _)| at).find(|&at| at + "):".len() < line.len());
    let from = agent_end.filter(|&at| !line[..at].contains(": ")).or(is_collective.then_some(0))?;
    let is_remark = |at: &usize| {
        let words = line[*at..].split(')').next().unwrap_or_default().split([' ', ',', ':']);
        words.filter(|word| !word.is_empty()).all(|word| REMARKS.contains(&word.to_ascii_lowercase().as_str()))
    };
    let start = line[from..].match_indices('(').map(|(at, _)| from + at + 1).find(|at| !is_remark(at))?;
    let closed = line.trim_end_matches(':').strip_suffix(')').unwrap_or(line);
    Some(start..closed.len())
}
