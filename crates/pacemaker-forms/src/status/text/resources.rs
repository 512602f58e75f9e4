//! The lines about resources.

use base::Text;
use input::status::ResourceLine;
use pacemaker_cib::cib::{Execution, exit_code};
use pacemaker_cib::ids::base_name;

use super::lines::Line;
use super::nodes::bracketed;
use super::{Section, StatusReader};
use crate::status::report::{Entry, EntryKind, FailureLine, Heading, Instance, Remark, Scope, ShownRole, Tally};

/// The line that heads a group, clone or bundle.
pub(super) struct Holder {
    indent: usize,
    /// How far the first line under it is indented. If no further than itself, the text has lost its indentation.
    inner_indent: Option<usize>,
    /// It has a line for each part of a replica, whose ids tell nothing.
    lists_parts: bool,
}

impl Holder {
    pub(super) fn ends_before(&mut self, indent: usize) -> bool {
        *self.inner_indent.get_or_insert(indent) > self.indent && indent <= self.indent
    }

    fn is_flat(&self) -> bool {
        self.inner_indent <= Some(self.indent)
    }
}

impl StatusReader {
    pub(super) fn resource_line(&mut self, line: &Line<'_>) -> Option<()> {
        if line.words.starts_with("Replica[") {
            return self.holder.as_mut().map(|holder| holder.lists_parts = true);
        }
        if let Some(primitive) = ResourceLine::of(line.words) {
            self.resume();
            return self.tally(&primitive).or_else(|| self.primitive(&primitive));
        }
        let (label, rest) = line.words.split_once(':')?;
        self.collective(label, rest, line.indent).or_else(|| self.instances(label, rest))
    }

    /// A list of resources may follow any section, with no heading.
    fn resume(&mut self) {
        if self.section != Section::Main {
            self.enter(Section::Main);
        }
    }

    /// The entry whose lines are being read.
    fn open_entry(&mut self) -> Option<&mut Entry> {
        self.holder.as_ref().and(self.report.entries.last_mut())
    }

    fn collective(&mut self, label: &str, rest: &str, indent: usize) -> Option<()> {
        let id = rest.split_whitespace().next()?.trim_end_matches(':');
        let inside = || Some(Text::from(rest.split_once('[')?.1.split_once(']')?.0.trim()));
        let kind = match label.trim_end_matches(" set") {
            "Clone Set" | "Master/Slave Set" => EntryKind::Clone { inner: inside()?, holds_group: false },
            "Resource Group" => {
                if let Some(Entry { kind: EntryKind::Clone { inner, holds_group }, .. }) = self.open_entry()
                    && inner == base_name(id)
                {
                    *holds_group = true;
                    return Some(());
                }
                EntryKind::Group
            }
            label if label.ends_with(" container") || label == "Container bundle" => {
                EntryKind::Bundle { image: inside()? }
            }
            _ => return None,
        };
        self.resume();
        if self.heading != Heading::Inactive {
            self.heading = Heading::Resources;
        }
        let mut entry = Entry::new(id, kind, self.heading, self.span);
        entry.remarks = remarks(rest);
        entry.remarks.extend((label == "Master/Slave Set").then_some(Remark::Promotable));
        self.report.entries.push(entry);
        self.holder = Some(Holder { indent, inner_indent: None, lists_parts: false });
        Some(())
    }

    /// Reads a clone's line such as `Promoted: [ alder ]` or `Stopped (disabled): [ birch ]`.
    fn instances(&mut self, label: &str, list: &str) -> Option<()> {
        let (role, span) = (ShownRole::named(label.split(' ').next()?)?, self.span);
        let (names, remarks) = (bracketed(list)?, remarks(label));
        let entry = self.holder.as_ref().and(self.report.entries.last_mut())?;
        let EntryKind::Clone { inner: id, .. } = &entry.kind else { return None };
        for name in names {
            if role != ShownRole::Stopped {
                entry.instances.push(Instance {
                    id: id.clone(),
                    nodes: vec![name.into()],
                    role,
                    span,
                    ..Instance::default()
                });
                continue;
            }
            // Before 1.1.8, it listed the instances and not the nodes.
            if base_name(name) == id {
                continue;
            }
            self.report.named_nodes.push((name.into(), span));
            if let [Remark::FailedProbe(exit_code)] = remarks[..] {
                let (resource, node, action, execution) = (id.clone(), name.into(), "monitor".into(), Execution::Done);
                self.report.failures.push(FailureLine {
                    resource,
                    node,
                    action,
                    interval_ms: 0,
                    execution,
                    exit_code,
                    exit_reason: None,
                    span,
                });
            }
        }
        entry.remarks.extend(remarks);
        Some(())
    }

    /// Reads the brief layout's `2/3 (ocf:heartbeat:IPaddr2): Active alder`.
    fn tally(&mut self, line: &ResourceLine<'_>) -> Option<()> {
        let node = line.state.strip_prefix("Active")?.trim();
        let (active, total) =
            line.id.split_once('/').map_or((line.id, None), |(active, all)| (active, all.parse().ok()));
        let (node, scope) = match (self.heading, self.open_entry()) {
            (_, Some(Entry { kind: EntryKind::Group, id, .. })) => (node.into(), Scope::Group(id.clone())),
            (_, Some(Entry { kind: EntryKind::Clone { holds_group: true, .. }, id, .. })) => {
                (node.into(), Scope::Clone(id.clone()))
            }
            (_, Some(_)) => return None,
            (Heading::Node(line), None) if node.is_empty() => (self.report.nodes[line].name.clone(), Scope::All),
            (_, None) => (node.into(), Scope::TopLevel),
        };
        let (agent, active) = (line.agent.into(), active.parse().ok()?);
        self.report.tallies.push(Tally { agent, active, total, node, scope, span: self.span });
        Some(())
    }

    fn primitive(&mut self, line: &ResourceLine<'_>) -> Option<()> {
        let is_replica = matches!(self.open_entry(), Some(Entry { kind: EntryKind::Bundle { .. }, .. }));
        let mut instance = Instance {
            id: line.id.into(),
            agent: line.agent.into(),
            address: line.address.map(Into::into),
            span: self.span,
            ..state(line.state)?
        };
        let mut heading = self.heading;
        match heading {
            _ if instance.role == ShownRole::Stopped && !is_replica => instance.nodes.clear(),
            // Grouped by node, a line does not repeat its node.
            Heading::Node(line) if instance.nodes.is_empty() => {
                instance.nodes.push(self.report.nodes[line].name.clone());
            }
            _ if instance.nodes.is_empty() && instance.role != ShownRole::Stopped && !instance.is_failed => {
                return None;
            }
            _ => {}
        }
        // The oldest layout has no heading between its last node and its resources.
        if matches!(heading, Heading::Node(_)) && (instance.nodes.is_empty() || !state(line.state)?.nodes.is_empty()) {
            (heading, self.heading) = (Heading::Resources, Heading::Resources);
        }
        self.add_instance(instance, heading);
        Some(())
    }

    fn add_instance(&mut self, instance: Instance, heading: Heading) {
        match (&self.holder, self.report.entries.last_mut()) {
            (Some(holder), Some(entry)) if !holder.is_flat() || holder.lists_parts || may_hold(entry, &instance) => {
                if holder.is_flat() && entry.kind == EntryKind::Group && !entry.instances.is_empty() {
                    entry.doubtful_member.get_or_insert(instance.span);
                }
                entry.instances.push(instance);
            }
            _ => {
                self.holder = None;
                self.report.entries.push(Entry::of_primitive(instance, heading));
            }
        }
    }
}

/// Without indentation, what follows a group, clone or bundle may be outside it.
fn may_hold(entry: &Entry, instance: &Instance) -> bool {
    match &entry.kind {
        EntryKind::Clone { inner, holds_group } => *holds_group || inner == base_name(&instance.id),
        EntryKind::Bundle { .. } => instance.id.starts_with(entry.id.as_str()),
        _ => entry.instances.last().is_none_or(|last| {
            let is_device = |instance: &Instance| instance.agent.starts_with("stonith");
            is_device(last) == is_device(instance) && (instance.nodes.is_empty() || instance.nodes == last.nodes)
        }),
    }
}

/// Reads what follows the agent: words, remarks in parentheses, and a list in brackets, in any order.
fn state(text: &str) -> Option<Instance> {
    let mut instance = Instance { remarks: remarks(text), ..Instance::default() };
    let (mut has_state, mut rest) = (false, text);
    while !rest.is_empty() {
        let (words, after) = rest.split_at(rest.find(['(', '[']).unwrap_or(rest.len()));
        for word in words.split_whitespace() {
            match (word, ShownRole::named(word)) {
                ("FAILED", _) => (has_state, instance.is_failed) = (true, true),
                ("ORPHANED" | "REMOVED", _) => instance.remarks.push(Remark::Removed),
                (_, Some(role)) if instance.nodes.is_empty() => (has_state, instance.role) = (true, role),
                _ if has_state && instance.nodes.is_empty() => instance.nodes.push(word.into()),
                _ => {}
            }
        }
        let closing = if after.starts_with('[') { ']' } else { ')' };
        if closing == ']' && instance.nodes.is_empty() {
            instance.nodes.extend(bracketed(after)?.map(Text::from));
        }
        rest = after.split_once(closing).map_or("", |(_, rest)| rest);
    }
    has_state.then_some(instance)
}

/// What stands in parentheses. A description stands there too.
fn remarks(text: &str) -> Vec<Remark> {
    let groups = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let remark = |words: &str| {
        Some(match words.trim().to_ascii_lowercase().as_str() {
            "promotable" => Remark::Promotable,
            "unique" => Remark::Unique,
            "disabled" | "target-role:stopped" => Remark::Disabled,
            "target-role" | "target-role:slave" | "target-role:unpromoted" => Remark::KeptUnpromoted,
            "unmanaged" => Remark::Unmanaged,
            "maintenance" => Remark::Maintenance,
            "blocked" => Remark::Blocked,
            "orphaned" => Remark::Removed,
            "not installed" => Remark::FailedProbe(exit_code::NOT_INSTALLED),
            "invalid parameter" => Remark::FailedProbe(exit_code::INVALID_PARAMETER),
            _ => return None,
        })
    };
    groups.flat_map(|group| group.split(',')).filter_map(remark).collect()
}
