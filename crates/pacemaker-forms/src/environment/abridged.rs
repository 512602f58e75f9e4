//! A section of corosync.conf that a guide has shortened, or that is never closed, is left out whole.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::is_among;
use input::environment::{REPORT_HEADINGS, is_sbd_setting};
use input::shape::Shape;

use super::{EnvironmentReading, Excerpt, MOST_FINDINGS};

/// A section at the top of the file, with how much had been read before it.
pub(super) struct Section {
    lines: Vec<Span>,
    has_omission: bool,
    could_bear: bool,
    entries: usize,
    nodes: usize,
    diagnostics: usize,
    ignored: usize,
}

/// Whether this line cannot stand inside a section, and so shows that the one before it was left open.
pub(super) fn begins_another(line: &str) -> bool {
    let is_top = |name: &str| is_among(name.trim_end(), &["totem", "quorum", "nodelist", "logging"]);
    line.split_once('{').is_some_and(|(name, _)| is_top(name))
        || is_among(line, REPORT_HEADINGS)
        || is_sbd_setting(line)
}

impl Section {
    pub(super) fn after(reading: &EnvironmentReading) -> Section {
        Section {
            lines: Vec::new(),
            has_omission: false,
            could_bear: false,
            entries: reading.settings.entries.len(),
            nodes: reading.settings.nodes.len(),
            diagnostics: reading.diagnostics.len(),
            ignored: reading.ignored.len(),
        }
    }

    pub(super) fn add(&mut self, line: Excerpt<'_>) {
        const OF_VOTES: &[&str] =
            &["quorum", "nodelist", "two_node", "_votes", "wait_for_all", "tie_breaker", "last_man_standing"];
        self.lines.push(line.span);
        self.has_omission |= line.text.contains("...") || line.text.contains('…');
        // An open section also takes in the commands that are indented below it.
        self.could_bear |= OF_VOTES.iter().any(|word| line.text.contains(word))
            || Shape::begun_by(line.text).is_some_and(|shape| shape != Shape::Environment && shape.is_pacemaker());
    }

    /// Takes back what was read of it, unless it is whole. `unclosed` is where it still lacks a brace.
    pub(super) fn end(self, unclosed: Option<Span>, reading: &mut EnvironmentReading) {
        let Some((&first, rest)) = self.lines.split_first().filter(|_| self.has_omission || unclosed.is_some()) else {
            return;
        };
        if !self.has_omission {
            reading.cut = reading.cut.or(unclosed);
        }
        reading.settings.entries.truncate(self.entries);
        reading.settings.nodes.truncate(self.nodes);
        reading.diagnostics.truncate(self.diagnostics);
        reading.ignored.truncate(self.ignored);
        reading.ignored.extend(rest.iter().map(|&line| ("corosync", line)));
        let fault = if self.has_omission { "abridged" } else { "never closed" };
        if self.could_bear || self.diagnostics + 1 >= MOST_FINDINGS {
            reading.unread(first, &format!("this section is {fault}"));
        } else {
            let message = format!("this section is {fault} and is not read; it shows nothing that bears on quorum");
            reading.diagnostics.push(Diagnostic::notice("section-abridged", first, message));
        }
    }
}
