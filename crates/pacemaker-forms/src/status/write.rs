//! Writes the `<status>` that would make Pacemaker print a given report.

use base::diagnostic::Diagnostic;
use base::limits;
use base::prefixes::promotion_score_name;
use base::span::Span;
use input::element::Element;
use input::two_clusters;
use itertools::Itertools;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::digest::DIGEST_AS_CONFIGURED;
use pacemaker_cib::values::parse_bool;
use rustc_hash::FxHashMap;

use super::records::{NodeRecord, Records};
use super::report::{Entry, EntryKind, Mode, Presence, Report};
use crate::pair;

pub(super) fn status(report: &Report, configuration: &Element, records: &Records<'_>) -> Result<Element, Diagnostic> {
    let nodes = || configuration.children_named("nodes").flat_map(|nodes| &nodes.children);
    let configured: FxHashMap<&str, &Element> = nodes().map(|node| (name_of(node), node)).collect();
    if let Some(stranger) = report.nodes.iter().find(|line| !line.is_remote && !configured.contains_key(&*line.name)) {
        return Err(two_clusters(stranger.span, &format!("the configuration has no node {}", stranger.name)));
    }
    limits::NODES.check(records.nodes.len(), report.span)?;
    let stands_by_on_failure = configuration.descendants().any(|element| element.get("on-fail") == Some("standby"));
    let writer = Writer { report, records, stands_by_on_failure };
    let mut status = Element::new("status", report.span);
    if report.attributes.is_none() {
        Coverage::NoAttributes.mark(&mut status);
    }
    let unmentioned = NodeRecord::default();
    for node in nodes().filter(|node| !is_remote(node)) {
        let record = records.node(name_of(node)).unwrap_or(&unmentioned);
        let state = node_state(node, writer.presence(record), record.span());
        status.children.push(writer.filled(state, record, Some(node)));
    }
    for record in records.nodes.iter().filter(|record| record.line.is_some() || !record.resources.is_empty()) {
        let node = configured.get(&*record.name).copied();
        if node.is_none_or(is_remote) {
            let state = Element::new("node_state", record.span()).with("id", &record.name).with("uname", &record.name);
            status.children.push(writer.filled(state.with("remote_node", "true"), record, node));
        }
    }
    sort_by_instance(&mut status.children, report);
    if let Some(tickets) = &report.tickets {
        status.section("tickets").children.clone_from(tickets);
    }
    Ok(status)
}

/// Anonymous instances are numbered in the order of the status, and their numbers break ties.
fn sort_by_instance(states: &mut [Element], report: &Report) {
    let longest = report.entries.iter().map(instance_order).max_by_key(Vec::len);
    let Some(order) = longest.filter(|order| order.len() > 1) else { return };
    let ranks: FxHashMap<&str, usize> = order.iter().copied().zip(0..order.len()).rev().collect();
    let rank = |state: &Element| ranks.get(name_of(state)).copied().unwrap_or(usize::MAX);
    states.sort_by_key(rank);
}

/// The nodes of a clone's instances that have lines of their own, which come in the order of their numbers.
fn instance_order(entry: &Entry) -> Vec<&str> {
    let is_clone = matches!(entry.kind, EntryKind::Clone { .. });
    // An instance with a number of its own, as in a unique clone, tells nothing about the others.
    let anonymous = entry.instances.iter().filter(|it| is_clone && !it.agent.is_empty() && !it.id.contains(':'));
    anonymous.filter(|it| it.nodes.len() == 1).map(|it| it.nodes[0].as_str()).dedup().collect()
}

fn name_of(node: &Element) -> &str {
    node.get("uname").unwrap_or(node.id())
}

pub(super) fn is_remote(node: &Element) -> bool {
    node.get("type") == Some("remote")
}

pub(super) fn node_state(node: &Element, presence: Presence, span: Span) -> Element {
    let state = Element::new("node_state", span).with("id", node.id()).with("uname", name_of(node));
    let (member, controller, join, expected) = match presence {
        Presence::Unseen => return state,
        Presence::Online => ("true", "online", "member", "member"),
        Presence::Offline => ("false", "offline", "down", "down"),
        Presence::Pending => ("true", "online", "pending", "member"),
        Presence::Lost => ("false", "offline", "member", "member"),
        Presence::UncleanOnline => ("true", "offline", "member", "member"),
    };
    state.with("in_ccm", member).with("crmd", controller).with("join", join).with("expected", expected)
}

impl NodeRecord<'_> {
    fn span(&self) -> Span {
        self.line.map_or(Span::NOWHERE, |line| line.span)
    }
}

struct Writer<'a> {
    report: &'a Report,
    records: &'a Records<'a>,
    /// Whether the configuration can put a node in standby by itself.
    stands_by_on_failure: bool,
}

impl Writer<'_> {
    fn presence(&self, node: &NodeRecord<'_>) -> Presence {
        let mut failures = node.resources.iter().filter_map(|record| record.failure);
        match node.line.map(|line| line.presence) {
            // The failure makes it unclean by itself, and then explains why.
            Some(Presence::UncleanOnline) if failures.any(|failure| failure.action == "stop") => Presence::Online,
            Some(presence) => presence,
            None if self.report.nodes.is_empty() || node.resources.iter().any(|it| it.activity.is_some()) => {
                Presence::Online
            }
            None => Presence::Offline,
        }
    }

    /// The `<node_state>` with its attributes and its history.
    fn filled(&self, state: Element, node: &NodeRecord<'_>, configured: Option<&Element>) -> Element {
        let histories = node.resources.iter().filter_map(|record| record.history(&node.name));
        let history = Element { children: histories.collect(), ..Element::new("lrm_resources", state.span) };
        let section = |name: &str| Element::new(name, state.span).with("id", state.id());
        let attributes = section("transient_attributes").holding(self.attributes(name_of(&state), node, configured));
        let lrm = section("lrm").holding(history);
        state.holding(attributes).holding(lrm)
    }

    /// The node's transient attributes: those shown that the configuration does not give, and those implied.
    fn attributes(&self, name: &str, node: &NodeRecord<'_>, configured: Option<&Element>) -> Element {
        let (id, span) = (format!("status-{name}"), node.span());
        let mut set = Element::new("instance_attributes", span).with("id", &id);
        let mut add = |name: &str, value: &str, span: Span| set.children.push(pair(&id, name, value, span));
        let sets = configured.into_iter().flat_map(|node| node.children_named("instance_attributes"));
        let permanent: FxHashMap<&str, &Element> =
            sets.flat_map(|set| &set.children).filter_map(|pair| Some((pair.get("name")?, pair))).collect();
        let permanent = |name: &str| permanent.get(name)?.get("value");

        if let Some(line) = node.line {
            if line.presence == Presence::Online {
                // Hidden attributes, without which a cluster that uses unfencing would unfence every node again.
                add("#node-unfenced", "1", span);
                add("#digests-all", DIGEST_AS_CONFIGURED, span);
            }
            line.health.inspect(|colour| add("#health", colour, span));
            let mode = match line.mode {
                Some(Mode::Maintenance) => Some("maintenance"),
                Some(Mode::StandbyOnFailure) if self.stands_by_on_failure => None,
                mode => mode.map(|_| "standby"),
            };
            let mode = mode.filter(|mode| permanent(mode).and_then(parse_bool) != Some(true));
            mode.inspect(|mode| add(mode, "on", span));
        }
        for shown in node.attributes.iter().filter(|shown| permanent(&shown.name) != Some(&shown.value)) {
            add(&shown.name, &shown.value, shown.span);
        }
        for record in &node.resources {
            let (action, interval) = record.failure.map_or(("monitor", 0), |it| (&*it.action, it.interval_ms));
            let has_recovered = record.activity.is_some() && !record.is_failed;
            let assumed = if matches!(action, "start" | "stop") && !has_recovered { "INFINITY" } else { "1" };
            let assumed =
                if self.report.fail_counts.is_some() { None } else { record.failure.map(|it| (assumed, it.span)) };
            if let Some((count, span)) = record.fail_count.map(|count| (&*count.value, count.span)).or(assumed) {
                add(&format!("fail-count-{}#{action}_{interval}", record.id), count, span);
            }
            if let Some((ping, activity)) = record.connectivity().zip(record.activity)
                && self.report.attributes.is_none()
            {
                add(&ping.name, &ping.healthy, activity.span);
            }
            if let Some(activity) = record.activity
                && self.records.lacks_promotion_score(record)
            {
                let score = if record.is_promoted { "10" } else { "5" };
                add(&promotion_score_name(&record.id), score, activity.span);
            }
        }
        set
    }
}
