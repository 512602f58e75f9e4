//! Reads `crm_mon -1`, `pcs status` and `crm status`, as Pacemaker 1.1 to 3.0 print them.

mod failures;
mod lines;
mod nodes;
mod resources;
mod summary;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::is_among;
use base::{Text, limits};
use input::Source;
use input::line::is_sentence;

pub(super) use self::failures::{execution, operation, telling_reason};
use self::lines::{Line, lines};
use self::resources::Holder;
use super::report::{Heading, Listing, Report, ShownRole};

/// What a line of status output is to its reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusLine {
    /// A heading, or a line about the cluster, a node or a resource.
    State,
    Attribute,
    Failure,
    Ticket,
    /// Only its first `bytes` are read.
    Opening {
        bytes: usize,
    },
    Unread,
}

/// Lines about nodes, resources and failures are known in any section. The others need their heading.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Main,
    Attributes,
    FailCounts,
    /// `pcs resource failcount show`, for this resource.
    FailCountsOf(Text),
    Failures,
    Tickets,
    /// `pcs status nodes`.
    NodeStates {
        is_remote: bool,
    },
    /// One with no bearing on placement.
    Other,
}

#[derive(Default)]
struct StatusReader {
    done: Vec<Report>,
    report: Report,
    /// crm_simulate goes on to what would be.
    is_forecast: bool,
    section: Section,
    heading: Heading,
    /// The node that attributes and fail counts belong to.
    node: Text,
    /// The group, clone or bundle that the following lines are in, which is the last entry.
    holder: Option<Holder>,
    /// That of the line being read.
    span: Span,
}

pub(super) fn read(sources: &[Source]) -> Result<Vec<Report>, Diagnostic> {
    let mut reader = StatusReader::default();
    for source in sources {
        let words = source.text.split_ascii_whitespace().take(limits::TEXT_WORDS.most + 1);
        limits::TEXT_WORDS.check(words.count(), Span::new(source.file, 0..0))?;
        if reader.is_forecast {
            reader.end_output();
        }
        reader.enter(Section::Main);
        for line in lines(source) {
            reader.read(&line);
        }
    }
    reader.end_output();
    Ok(reader.done)
}

pub fn status_lines(source: &Source) -> Vec<(StatusLine, Span)> {
    let mut reader = StatusReader::default();
    lines(source).iter().map(|line| (reader.read(line), line.span)).collect()
}

impl StatusReader {
    fn end_output(&mut self) {
        let mut report = std::mem::take(&mut self.report);
        // Only a whole output has both its beginning and its list of resources.
        if report.dc.is_some() && report.lists_resources() {
            report.listing = report.listing.max(Listing::Active);
        }
        if !std::mem::take(&mut self.is_forecast) && !report.span.is_nowhere() {
            self.done.push(report);
        }
        self.enter(Section::Main);
    }

    fn enter(&mut self, section: Section) {
        (self.section, self.heading, self.node, self.holder) = (section, Heading::Resources, Text::default(), None);
    }

    fn read(&mut self, line: &Line<'_>) -> StatusLine {
        self.span = line.span;
        self.holder.take_if(|holder| holder.ends_before(line.indent));
        let kind = self.known(line);
        if kind.is_none() && self.could_bear(line.words) {
            self.report.unread.push(line.span);
        }
        self.report.span = self.report.span.min(line.span);
        kind.unwrap_or(StatusLine::Unread)
    }

    fn known(&mut self, line: &Line<'_>) -> Option<StatusLine> {
        let words = line.words;
        let state = (self.section_heading(words))
            .or_else(|| self.summary(words))
            .or_else(|| self.node_line(words))
            .or_else(|| self.resource_line(line))
            .or_else(|| self.ban(words));
        if state.is_some() {
            return Some(StatusLine::State);
        }
        let anywhere = self.failure(words).or_else(|| self.failed_fencing(words)).or_else(|| self.warning(words));
        anywhere.or_else(|| match self.section.clone() {
            Section::Attributes => self.node_heading(words).or_else(|| self.attribute(words)),
            Section::FailCounts => self.node_heading(words).or_else(|| self.fail_count(words)),
            Section::FailCountsOf(resource) => self.fail_count_of(&resource, words),
            Section::Tickets => self.ticket(words),
            Section::NodeStates { is_remote } => self.nodes_in_state(words, is_remote),
            Section::Main | Section::Failures | Section::Other => None,
        })
    }

    fn section_heading(&mut self, line: &str) -> Option<()> {
        if let Some(resource) = line.strip_prefix("Failcounts for ") {
            let resource = resource.trim_start_matches("resource ").split(' ').next()?.trim_matches('\'');
            self.enter(Section::FailCountsOf(resource.into()));
            return Some(());
        }
        let title = line.strip_suffix(':')?.to_ascii_lowercase();
        // Grouped by node, each node has this heading under its own.
        if title == "resources" && matches!(self.heading, Heading::Node(_)) {
            return Some(());
        }
        let section = self.begin_section(&title)?;
        self.enter(section);
        if title == "inactive resources" {
            self.heading = Heading::Inactive;
        }
        Some(())
    }

    /// A section that comes again replaces the earlier.
    fn begin_section(&mut self, title: &str) -> Option<Section> {
        match title {
            "cluster summary" | "cluster status" | "current cluster status" => self.begin_summary(),
            "full list of resources" => self.begin_listing(Listing::All),
            "active resources" => self.begin_listing(Listing::Active),
            "inactive resources" => self.report.listing = Listing::All,
            "node list" | "resources" => {}
            "transition summary" | "revised cluster status" => {
                self.end_output();
                self.is_forecast = true;
            }
            _ => return self.begin_later_section(title),
        }
        Some(Section::Main)
    }

    fn begin_later_section(&mut self, title: &str) -> Option<Section> {
        const OTHERS: &[&str] = &[
            "daemon status", "pcsd status", "warnings", "fencing history", "failed fencing actions",
            "pending fencing actions", "negative location constraints", "fencing constraints", "corosync nodes",
            "fencing levels",
        ];
        Some(match title {
            "node attributes" => {
                self.report.attributes = Some(Vec::new());
                Section::Attributes
            }
            "migration summary" | "operations" => {
                self.report.fail_counts = Some(Vec::new());
                Section::FailCounts
            }
            "failed resource actions" | "failed actions" => {
                // A clone shows failed probes in its own lines.
                self.report.failures.retain(|failure| failure.action == "monitor" && failure.interval_ms == 0);
                Section::Failures
            }
            "tickets" => {
                self.report.tickets = Some(Vec::new());
                Section::Tickets
            }
            "pacemaker nodes" => Section::NodeStates { is_remote: false },
            "pacemaker remote nodes" => Section::NodeStates { is_remote: true },
            _ if is_among(title, OTHERS) => Section::Other,
            _ => return None,
        })
    }

    fn begin_listing(&mut self, listing: Listing) {
        let report = &mut self.report;
        if !report.entries.is_empty() {
            report.repeat = Some(self.span);
        }
        (report.listing, report.entries, report.tallies) = (listing, Vec::new(), Vec::new());
    }

    fn ticket(&mut self, line: &str) -> Option<StatusLine> {
        let has = |word: &str| line.split_whitespace().any(|shown| shown == word);
        let id = line.split_whitespace().next().filter(|_| has("granted") || has("revoked"))?;
        self.report.add_ticket(id.trim_end_matches(':'), has("granted"), has("[standby]"), self.span);
        Some(StatusLine::Ticket)
    }

    /// Reads `ID prevents RESOURCE from running [in Promoted role] on NODE`.
    fn ban(&mut self, line: &str) -> Option<()> {
        let words: Vec<&str> = line.split_whitespace().take(11).collect();
        let [id, "prevents", resource, "from", "running", ref rest @ ..] = words[..] else { return None };
        let (role, node) = match *rest {
            ["on", node] | ["on", node, _] => (ShownRole::Started, node),
            ["in", _, "role", "on", node, ..] | ["as", "Master", "on", node, ..] => (ShownRole::Promoted, node),
            _ => return None,
        };
        self.report.add_ban([id, resource, nodes::without_host(node)], role, self.span);
        Some(())
    }

    /// Whether a line that is not understood may be a damaged one, or a mark of omission, as opposed to a remark.
    fn could_bear(&self, line: &str) -> bool {
        let bare = line.trim_matches(['[', ']', '(', ')', '<', '>', ' ']);
        let is_omission = bare.starts_with("...") || bare.starts_with('…') || bare.starts_with("snip");
        let is_state =
            |word: &str| ShownRole::named(word).is_some() || is_among(word, &["FAILED", "OFFLINE", "UNCLEAN"]);
        let has_marks = line.contains("):") || line.contains(": [") || line.contains("fail-count=");
        match self.section {
            Section::Main if is_omission => !self.report.entries.is_empty(),
            Section::Main => has_marks || (line.split([' ', '\t', ':']).any(is_state) && line.split(' ').count() <= 4),
            Section::Failures => line.contains("call=") || (line.contains(" on ") && !is_sentence(line)),
            Section::FailCounts => line.contains("fail-count="),
            _ => false,
        }
    }
}
