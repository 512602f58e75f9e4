//! Several outputs in one input: a later listing of the same thing replaces the earlier.

use base::Text;
use base::diagnostic::Diagnostic;
use input::element::Element;
use input::{Source, two_clusters};
use pacemaker_cib::cib::Execution;
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Entry, FailureLine, Heading, Presence, Remark, Report};
use super::{text, xml};

impl Report {
    /// What all the outputs come to, in text and in XML.
    pub(crate) fn read(sources: &[Source], documents: &[Element]) -> Result<Option<Report>, Diagnostic> {
        let mut outputs = text::read(sources)?;
        outputs.extend(documents.iter().map(xml::read));
        outputs.sort_by_key(|output| output.span);
        let mut outputs = outputs.into_iter();
        let Some(first) = outputs.next() else { return Ok(None) };
        let mut report = outputs.try_fold(first, Report::followed_by)?;
        report.drop_replaced_entries();
        report.place_failed_probes()?;
        report.tell_unseen_from_lost();
        Ok(Some(report))
    }

    /// A summary, such as that of `pcs cluster status`, leaves the resources as they were.
    fn followed_by(mut self, later: Report) -> Result<Report, Diagnostic> {
        let names: FxHashSet<&Text> = self.nodes.iter().map(|node| &node.name).collect();
        if self.lists_nodes() && later.lists_nodes() && !later.nodes.iter().any(|node| names.contains(&node.name)) {
            return Err(two_clusters(later.span, "a second status begins here, with other nodes"));
        }
        let repeat = Some(later.span);
        if later.lists_resources() {
            return Ok(Report { repeat, version: later.version.or(self.version), ..later });
        }
        self.nodes.extend(later.nodes);
        self.unread.extend(later.unread);
        self.failures.extend(later.failures);
        Ok(Report {
            repeat,
            quorum: later.quorum.or(self.quorum),
            dc: later.dc.or(self.dc),
            attributes: later.attributes.or(self.attributes),
            fail_counts: later.fail_counts.or(self.fail_counts),
            ..self
        })
    }

    /// A list such as that of `pcs resource` has no summary to tell that it is a second one, but repeats an id.
    fn drop_replaced_entries(&mut self) {
        let (mut listed, mut under_nodes) = (FxHashSet::default(), FxHashSet::default());
        let mut last_lines: FxHashMap<&str, usize> = FxHashMap::default();
        let mut is_replaced = vec![false; self.entries.len()];
        for (entry, is_replaced) in self.entries.iter().zip(&mut is_replaced).rev().filter(|it| !it.0.is_removed()) {
            *is_replaced = entry.ids().any(|id| listed.contains(id));
            match entry.heading {
                Heading::Resources => {
                    *is_replaced |= entry.ids().any(|id| under_nodes.contains(id));
                    listed.extend(entry.ids());
                }
                Heading::Node(line) => {
                    *is_replaced |= *last_lines.entry(&self.nodes[line].name).or_insert(line) != line;
                    under_nodes.insert(entry.id.as_str());
                }
                Heading::Inactive => {}
            }
        }
        let mut is_replaced = is_replaced.into_iter();
        let replaced: Vec<Entry> = self.entries.extract_if(.., |_| is_replaced.next() == Some(true)).collect();
        if let Some(first) = replaced.first() {
            self.repeat = self.repeat.or(self.entries.iter().map(|entry| entry.span).find(|&span| span > first.span));
        }
        for instance in replaced.into_iter().flat_map(|entry| entry.instances) {
            self.named_nodes.extend(instance.nodes.into_iter().map(|node| (node, instance.span)));
        }
        let mut seen = FxHashSet::default();
        self.nodes.reverse();
        self.nodes.retain(|line| seen.insert(line.name.clone()));
        self.nodes.reverse();
    }

    /// Both are shown as unclean. A cluster starts nothing until it has seen or fenced every node.
    fn tell_unseen_from_lost(&mut self) {
        let has_run = self.instances().any(|instance| !instance.nodes.is_empty())
            || self.tallies.iter().any(|tally| tally.active > 0)
            || !self.failures.is_empty();
        if !has_run && (self.lists_resources() || self.dc.as_deref() == Some("NONE")) {
            for node in self.nodes.iter_mut().filter(|node| node.presence == Presence::Lost && !node.is_remote) {
                node.presence = Presence::Unseen;
            }
        }
    }

    /// A primitive's line does not say where its probe failed. It would have started if a node were left.
    fn place_failed_probes(&mut self) -> Result<(), Diagnostic> {
        for instance in self.entries.iter().flat_map(|entry| &entry.instances) {
            for remark in &instance.remarks {
                let &Remark::FailedProbe(exit_code) = remark else { continue };
                let nodes = self.nodes.iter().filter(|node| node.presence == Presence::Online && !node.is_remote);
                self.failures.extend(nodes.map(|node| FailureLine {
                    resource: instance.id.clone(),
                    node: node.name.clone(),
                    action: "monitor".into(),
                    interval_ms: 0,
                    execution: Execution::Done,
                    exit_code,
                    exit_reason: None,
                    span: instance.span,
                }));
                base::limits::STATUS_RECORDS.check(self.failures.len(), instance.span)?;
            }
        }
        Ok(())
    }
}
