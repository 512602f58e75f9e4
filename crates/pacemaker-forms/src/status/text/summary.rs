//! The lines about the cluster as a whole.

use super::{Section, StatusLine, StatusReader};
use crate::status::report::Listing;

/// Releases differ in which of these comes first.
const FIRST_LINES: &[&str] = &["Cluster name:", "Stack:", "Last updated:", "Status of pacemakerd"];
const WITHOUT_BEARING: &[&str] = &["Last change:", "No inactive resources", "Resource management is", "==="];
const NO_FENCE_DEVICE: &str = "no stonith devices and stonith-enabled is not false";

impl StatusReader {
    /// A summary after nodes or resources is that of another output.
    pub(super) fn begin_summary(&mut self) {
        if self.is_forecast || self.report.lists_nodes() || self.report.lists_resources() {
            self.end_output();
        }
        self.enter(Section::Main);
    }

    pub(super) fn summary(&mut self, line: &str) -> Option<()> {
        let begins = |openings: &[&str]| openings.iter().any(|opening| line.starts_with(opening));
        if let Some(rest) = line.strip_prefix("Current DC:") {
            self.dc(rest);
        } else if let Some(version) = line.strip_prefix("Version:") {
            self.report.version.get_or_insert_with(|| version.trim().into());
        } else if begins(FIRST_LINES) {
            self.begin_summary();
        } else if line.starts_with("No active resources") {
            self.begin_listing(Listing::Active);
        } else if line == "No resources" || line == "NO resources configured" {
            self.begin_listing(Listing::All);
        } else if line.starts_with("The cluster will not attempt to start") {
            self.report.set_option("maintenance-mode", "true", self.span);
        } else if line.starts_with("The cluster will keep all resources stopped") {
            self.report.set_option("stop-all-resources", "true", self.span);
        } else if line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" configured") {
            self.counts(line);
        } else if !begins(WITHOUT_BEARING) {
            return None;
        }
        Some(())
    }

    fn dc(&mut self, rest: &str) {
        if self.report.dc.is_some() {
            self.end_output();
        }
        self.begin_summary();
        self.report.dc = rest.split_whitespace().next().map(Into::into);
        let has_none = self.report.dc.as_deref() == Some("NONE");
        // A line that was cut short says nothing of quorum.
        self.report.quorum = (has_none || rest.contains("partition")).then(|| !has_none && !rest.contains("WITHOUT"));
        if let Some((_, version)) = rest.split_once("(version ") {
            self.report.version = Some(version.into());
        }
    }

    /// Reads `2 nodes and 5 resources configured` and its kin.
    fn counts(&mut self, line: &str) {
        let words = || line.split_whitespace();
        let count = words().zip(words().skip(1)).find(|(_, noun)| noun.to_ascii_lowercase().starts_with("resource"));
        self.report.instance_count = count.and_then(|(count, _)| count.parse().ok()).or(self.report.instance_count);
    }

    /// What pcs adds before and after crm_mon's lines.
    pub(super) fn warning(&mut self, line: &str) -> Option<StatusLine> {
        const SBD_RUNS: &str = "sbd: active";
        if line.starts_with(SBD_RUNS) {
            self.report.has_watchdog = true;
            return Some(StatusLine::Opening { bytes: SBD_RUNS.len() });
        }
        line.trim_start_matches("WARNING: ").eq_ignore_ascii_case(NO_FENCE_DEVICE).then(|| {
            self.begin_summary();
            self.report.set_option("stonith-enabled", "true", self.span);
            StatusLine::State
        })
    }
}
