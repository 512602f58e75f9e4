//! Sorts the lines of a report by node, and matches them with the configured resources.

use std::cmp::Reverse;

use base::diagnostic::Diagnostic;
use base::prefixes::scored_resource;
use base::span::Span;
use base::{Text, limits};
use compact_str::format_compact;
use input::element::Element;
use itertools::Itertools;
use pacemaker_cib::agents::{AgentAttribute, Measure};
use pacemaker_cib::ids::base_name;
use pacemaker_cib::values::{parse_bool, parse_score};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::RUNTIMES;
use super::report::{
    Entry, EntryKind, FailureLine, Instance, NodeLine, NodeValue, Presence, Remark, Report, ShownRole,
};
use crate::{meta, setting};

/// What is known of one resource on one node.
#[derive(Default)]
pub(super) struct StatusRecord<'a> {
    /// As the history has it, which may be with an instance number.
    pub id: Text,
    /// `None` for the parts that Pacemaker makes for a bundle or a guest node.
    pub primitive: Option<&'a Element>,
    /// The line that shows it active.
    pub activity: Option<&'a Instance>,
    pub is_promoted: bool,
    pub is_failed: bool,
    pub failure: Option<&'a FailureLine>,
    pub fail_count: Option<&'a NodeValue>,
}

impl StatusRecord<'_> {
    /// The node attribute that a running ping sets.
    pub(super) fn connectivity(&self) -> Option<AgentAttribute> {
        if self.activity.is_none() || self.is_failed {
            return None;
        }
        let primitive = self.primitive?;
        let parameter = |name| setting(primitive, "instance_attributes", name);
        let attribute = AgentAttribute::set_by(primitive.id(), primitive.get("type")?, &parameter);
        attribute.filter(|it| it.measures == Measure::Connectivity)
    }
}

/// What is known of one node.
#[derive(Default)]
pub(super) struct NodeRecord<'a> {
    pub name: Text,
    pub line: Option<&'a NodeLine>,
    pub attributes: Vec<&'a NodeValue>,
    pub resources: Vec<StatusRecord<'a>>,
    positions: FxHashMap<Text, usize>,
}

#[derive(Default)]
pub(super) struct Records<'a> {
    pub nodes: Vec<NodeRecord<'a>>,
    /// The lines about resources that the configuration lacks.
    pub unknown: Vec<&'a Instance>,
    /// The promotable clones and bundles that are active, and of which neither a promoted instance nor a score is shown.
    pub unpromoted: Vec<&'a str>,
    positions: FxHashMap<Text, usize>,
    configured: FxHashMap<&'a str, &'a Element>,
    /// The primitives of those that have a promoted instance, if the report does not show their promotion scores.
    unscored: FxHashSet<&'a str>,
    count: usize,
}

impl<'a> Records<'a> {
    pub(super) fn gather(report: &'a Report, configuration: &'a Element) -> Result<Records<'a>, Diagnostic> {
        let all = || configuration.children_named("resources").flat_map(Element::descendants);
        let defined = all().filter(|element| matches!(&*element.name, "primitive" | "group" | "bundle"));
        let mut records =
            Records { configured: defined.map(|resource| (resource.id(), resource)).collect(), ..Records::default() };
        report.nodes.iter().for_each(|line| records.node_mut(&line.name).line = Some(line));
        for attribute in report.attributes.iter().flatten() {
            records.node_mut(&attribute.node).attributes.push(attribute);
        }
        // A node keeps the scores of instances that it has had, so the best is taken for that of the present one.
        for attribute in report.attributes.iter().flatten().sorted_by_key(|it| Reverse(parse_score(&it.value))) {
            let instance = scored_resource(&attribute.name).filter(|id| id.contains(':'));
            instance.inspect(|instance| _ = records.numbered(&attribute.node, instance));
        }
        for count in report.fail_counts.iter().flatten() {
            records.numbered(&count.node, &count.name).fail_count = Some(count);
        }
        for failure in &report.failures {
            // A failed stop is the last thing that happened, wherever it is listed.
            let record = records.numbered(&failure.node, &failure.resource);
            record.failure = record.failure.filter(|earlier| earlier.action == "stop").or(Some(failure));
            records.check(failure.span)?;
        }
        for instance in report.instances() {
            instance.nodes.iter().for_each(|node| records.add_activity(instance, node));
            records.check(instance.span)?;
        }
        for bundle in report.entries.iter().filter(|entry| matches!(entry.kind, EntryKind::Bundle { .. })) {
            records.add_unlisted_connections(bundle);
        }
        if report.attributes.is_none() {
            records.sort_promotables(&mut all().filter(|holder| is_promotable(holder)));
        }
        records.add_probes(report, configuration);
        Ok(records)
    }

    pub(super) fn node(&self, name: &str) -> Option<&NodeRecord<'a>> {
        self.positions.get(name).map(|&position| &self.nodes[position])
    }

    pub(super) fn lacks_promotion_score(&self, record: &StatusRecord<'_>) -> bool {
        record.activity.is_some() && self.unscored.contains(base_name(&record.id))
    }

    /// Only a promoted instance shows that an agent has set promotion scores.
    fn sort_promotables(&mut self, holders: &mut dyn Iterator<Item = &'a Element>) {
        let (mut active, mut promoted) = (FxHashSet::default(), FxHashSet::default());
        for record in self.nodes.iter().flat_map(|node| &node.resources).filter(|record| record.activity.is_some()) {
            if record.is_promoted { &mut promoted } else { &mut active }.insert(base_name(&record.id));
        }
        for holder in holders {
            if primitives(holder).any(|primitive| promoted.contains(primitive.id())) {
                self.unscored.extend(primitives(holder).map(Element::id));
            } else if primitives(holder).any(|primitive| active.contains(primitive.id())) {
                self.unpromoted.push(holder.id());
            }
        }
    }

    fn check(&self, span: Span) -> Result<(), Diagnostic> {
        limits::STATUS_RECORDS.check(self.count, span)
    }

    fn node_mut(&mut self, name: &str) -> &mut NodeRecord<'a> {
        let position = *self.positions.entry(name.into()).or_insert(self.nodes.len());
        if position == self.nodes.len() {
            self.nodes.push(NodeRecord { name: name.into(), ..NodeRecord::default() });
        }
        &mut self.nodes[position]
    }

    fn record(&mut self, node: &str, id: &str) -> &mut StatusRecord<'a> {
        let primitive = self.configured.get(base_name(id)).copied().filter(|resource| resource.name == "primitive");
        self.count += 1;
        let node = self.node_mut(node);
        let position = *node.positions.entry(id.into()).or_insert(node.resources.len());
        if position == node.resources.len() {
            node.resources.push(StatusRecord { id: id.into(), primitive, ..StatusRecord::default() });
        }
        &mut node.resources[position]
    }

    /// Older releases number an anonymous instance in its attributes and failures, but not in the list of resources.
    fn numbered(&mut self, node: &str, id: &str) -> &mut StatusRecord<'a> {
        let on_node = self.node_mut(node);
        let position = on_node.positions.get(id).copied().unwrap_or(on_node.resources.len());
        if base_name(id) != id {
            on_node.positions.entry(base_name(id).into()).or_insert(position);
        }
        self.record(node, id)
    }

    /// A running cluster has looked for each resource on each node, and the scores of clone instances depend on that.
    fn add_probes(&mut self, report: &Report, configuration: &Element) {
        let is_numbered = |holder: &Element| {
            holder.name == "bundle" || meta(holder, "globally-unique").and_then(parse_bool) == Some(true)
        };
        let top_level = configuration.children_named("resources").flat_map(|resources| &resources.children);
        let probed: Vec<&Element> = top_level.filter(|holder| !is_numbered(holder)).flat_map(primitives).collect();
        let nodes = report.nodes.iter().filter(|line| !line.is_remote && line.presence == Presence::Online);
        if nodes.clone().count().saturating_mul(probed.len()) <= limits::STATUS_RECORDS.most {
            for node in nodes {
                for primitive in &probed {
                    _ = self.record(&node.name, primitive.id());
                }
            }
        }
    }

    /// Records the resource that a line is about.
    fn add_subject(&mut self, node: &str, id: &str, activity: &'a Instance) {
        if activity.role != ShownRole::Stopped {
            let record = self.record(node, id);
            record.activity = Some(activity);
            (record.is_promoted, record.is_failed) = (activity.role == ShownRole::Promoted, activity.is_failed);
        }
    }

    fn add_activity(&mut self, activity: &'a Instance, node: &str) {
        let id = activity.id.as_str();
        let Some(resource) = self.configured.get(base_name(id)).copied() else {
            if self.add_replica(activity, node).is_none() && !activity.has(Remark::Removed) {
                self.unknown.push(activity);
            }
            return;
        };
        let instance = &id[base_name(id).len()..];
        for primitive in primitives(resource) {
            self.add_subject(node, &format_compact!("{}{instance}", primitive.id()), activity);
            if let Some(guest) = meta(primitive, "remote-node") {
                self.record(node, guest).activity = Some(activity);
            }
        }
    }

    /// What runs inside a replica shows that its connection is up, also where that line was trimmed away.
    fn add_unlisted_connections(&mut self, bundle: &'a Entry) {
        let lines: FxHashMap<&str, &Instance> = bundle.instances.iter().map(|it| (it.id.as_str(), it)).collect();
        let nodes = bundle.instances.iter().flat_map(|instance| &instance.nodes);
        for guest in nodes.filter(|node| !lines.contains_key(node.as_str())) {
            let Some((stem, number)) = guest.rsplit_once('-').filter(|&(stem, _)| stem == bundle.id.as_str()) else {
                continue;
            };
            let line_of = |runtime: &str| lines.get(format!("{stem}-{runtime}-{number}").as_str()).copied();
            if let Some(container) = RUNTIMES.into_iter().find_map(line_of)
                && let Some(host) = container.nodes.first()
            {
                self.record(host, guest).activity = Some(container);
            }
        }
    }

    /// Records what a bundle's line stands for: `BUNDLE-N` a whole replica, `BUNDLE-podman-N` its container.
    fn add_replica(&mut self, activity: &'a Instance, host: &str) -> Option<()> {
        let id = activity.id.as_str();
        if let Some(bundle) = id.split_once("-ip-").and_then(|(stem, _)| self.configured.get(stem).copied()) {
            if has_addresses(bundle) {
                self.add_subject(host, id, activity);
            }
            return container(bundle).map(drop);
        }
        let (stem, number) = id.rsplit_once('-')?;
        let bundle = self.configured.get(stem).or_else(|| self.configured.get(stem.rsplit_once('-')?.0)).copied()?;
        let container = container(bundle)?;
        if let Some(address) = activity.address.as_ref().filter(|_| has_addresses(bundle)) {
            self.record(host, &format!("{}-ip-{}", bundle.id(), address.replace(':', "-"))).activity = Some(activity);
        }
        match bundle.child("primitive").filter(|_| bundle.id() == stem && !activity.is_connection()) {
            Some(inner) => {
                self.record(host, &format!("{stem}-{}-{number}", container.name)).activity = Some(activity);
                self.record(host, id).activity = Some(activity);
                let is_unique = container.get("replicas-per-host").is_some_and(|most| most != "1");
                let instance = if is_unique { format!(":{number}") } else { String::new() };
                self.add_subject(id, &format!("{}{instance}", inner.id()), activity);
            }
            None => self.add_subject(host, id, activity),
        }
        Some(())
    }
}

fn primitives(resource: &Element) -> impl Iterator<Item = &Element> {
    resource.descendants().filter(|element| element.name == "primitive")
}

fn container(bundle: &Element) -> Option<&Element> {
    bundle.children.iter().find(|child| matches!(&*child.name, "docker" | "podman" | "rkt"))
}

fn has_addresses(bundle: &Element) -> bool {
    bundle.child("network").is_some_and(|network| network.get("ip-range-start").is_some())
}

fn is_promotable(holder: &Element) -> bool {
    meta(holder, "promotable").and_then(parse_bool) == Some(true)
        || container(holder).and_then(|container| container.get("promoted-max")).is_some_and(|most| most != "0")
}
