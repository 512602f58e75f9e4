//! Reads `crm_mon -1`, `pcs status` and `crm status`, as Pacemaker 1.1 to 3.0 print them.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::is_among;
use base::{Text, limits};
use input::element::Element;
use input::{Source, two_clusters};
use pacemaker_cib::ids::base_name;
use pacemaker_cib::values::parse_duration_ms;
use rustc_hash::FxHashMap;

use super::{Activity, FailureLine, NodeLine, NodeValue, Presence, Report, Running};
use crate::{mentioned, set_of};

const STATES: &[&str] = &[
    "Started", "Stopped", "Starting", "Stopping", "Promoted", "Promoting", "Unpromoted", "Demoting", "Master", "Slave",
    "FAILED", "ORPHANED", "Monitoring", "Migrating", "Reloading",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum StatusSection {
    /// The summary, the nodes and the resources, whose lines can be told apart without a heading.
    #[default]
    Main,
    Attributes,
    FailCounts,
    Failures,
    Tickets,
    /// One with no bearing on placement.
    Other,
}

impl StatusSection {
    fn headed(line: &str) -> Option<StatusSection> {
        Some(match line.strip_suffix(':')?.to_ascii_lowercase().as_str() {
            "cluster summary"
            | "cluster status"
            | "current cluster status"
            | "node list"
            | "full list of resources"
            | "active resources"
            | "inactive resources"
            | "resources" => StatusSection::Main,
            "node attributes" => StatusSection::Attributes,
            "migration summary" | "operations" => StatusSection::FailCounts,
            "failed resource actions" | "failed actions" => StatusSection::Failures,
            "tickets" => StatusSection::Tickets,
            "daemon status"
            | "pcsd status"
            | "warnings"
            | "fencing history"
            | "failed fencing actions"
            | "pending fencing actions"
            | "negative location constraints" => StatusSection::Other,
            _ => return None,
        })
    }
}

/// The lines of the summary, and the remarks between sections.
const REMARKS: &str = "Cluster name:|Stack:|Last updated:|Last change:|Version:|Status of pacemakerd|No active resources|\
    No resources|No inactive resources|Resource management is|The cluster will|Replica[|===|WARNING|Stopped";

#[derive(Default)]
struct StatusReader {
    report: Report,
    section: StatusSection,
    /// The node whose heading the following lines are under.
    node: Text,
    /// The group or clone that the following lines are in.
    holder: Option<Holder>,
    span: Span,
    /// The last output that listed resources, before the one being read.
    earlier: Option<Report>,
    /// For each top-level resource as it is listed, where it is active.
    entries: Vec<Vec<Activity>>,
    /// The position in `entries`, by id.
    listed: FxHashMap<Text, usize>,
}

struct Holder {
    /// For a clone, the id of the resource inside it. A bundle's line does not give one.
    id: Option<Text>,
    indent: usize,
    /// How far its first line is indented. If no further than itself, the text has lost its indentation.
    inner_indent: Option<usize>,
    /// Whether it is a clone that lists its groups, whose members have other ids than its own.
    lists_groups: bool,
}

impl Holder {
    fn is_flat(&self) -> bool {
        self.inner_indent <= Some(self.indent)
    }
}

impl Report {
    pub(crate) fn read(sources: &[Source]) -> Result<Option<Report>, Diagnostic> {
        let mut reader = StatusReader::default();
        for source in sources {
            let words = source.text.split_ascii_whitespace().take(limits::TEXT_WORDS.most + 1);
            limits::TEXT_WORDS.check(words.count(), Span::new(source.file, 0..0))?;
            reader.section = StatusSection::Main;
            for (words, indent, span) in lines(source).take_while(|(words, ..)| !begins_forecast(words)) {
                reader.span = span;
                reader.line(words, indent)?;
            }
        }
        reader.end_output();
        Ok(if sources.is_empty() { None } else { reader.earlier })
    }
}

/// Each line that is not blank, without its bullet, with its indentation and its place.
fn lines(source: &Source) -> impl Iterator<Item = (&str, usize, Span)> {
    let mut end = 0;
    source.text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let rest = line.trim_start_matches([' ', '\t', '*', '+']);
        let (start, words) = (end - rest.len(), rest.trim_end());
        (!words.is_empty())
            .then(|| (words, line.len() - rest.len(), Span::new(source.file, start..start + words.len())))
    })
}

/// crm_simulate goes on to what would be.
fn begins_forecast(line: &str) -> bool {
    line.starts_with("Transition Summary") || line.starts_with("Revised ")
}

/// What a line of status output is to its reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusLine {
    /// A heading, or a line about the cluster, a node or a resource.
    State,
    Attribute,
    Failure,
    Ticket,
    Unread,
}

pub fn status_lines(source: &Source) -> Result<Vec<(StatusLine, Span)>, Diagnostic> {
    let mut reader = StatusReader::default();
    let classify = |(words, indent, span)| {
        reader.span = span;
        reader.line(words, indent)?;
        let is_unread = reader.report.unread.pop().is_some();
        let kind = match reader.section {
            _ if StatusSection::headed(words).is_some() || (begins_forecast(words) && words.ends_with(':')) => {
                StatusLine::State
            }
            _ if is_unread || words.starts_with("WARNING") => StatusLine::Unread,
            StatusSection::Attributes if !words.starts_with("Node:") && !words.starts_with("Node ") => {
                StatusLine::Attribute
            }
            StatusSection::FailCounts if !words.starts_with("Node") && !words.contains('=') => StatusLine::Unread,
            StatusSection::Main | StatusSection::Attributes | StatusSection::FailCounts => StatusLine::State,
            StatusSection::Failures => StatusLine::Failure,
            StatusSection::Tickets => StatusLine::Ticket,
            StatusSection::Other => StatusLine::Unread,
        };
        Ok((kind, span))
    };
    lines(source).map(classify).collect()
}

impl StatusReader {
    /// An output replaces the one before it. A summary, such as that of `pcs cluster status`, leaves its resources.
    fn end_output(&mut self) {
        let mut report = std::mem::take(&mut self.report);
        self.entries.iter_mut().for_each(|entry| report.activities.append(entry));
        match &mut self.earlier {
            Some(earlier) if self.entries.is_empty() => {
                (earlier.quorum, earlier.repeat) = (report.quorum, Some(report.span));
                if !report.nodes.is_empty() {
                    earlier.nodes = report.nodes;
                }
            }
            Some(_) => self.earlier = Some(Report { repeat: Some(report.span), ..report }),
            None => self.earlier = Some(report),
        }
        (self.entries, self.listed, self.holder) = Default::default();
    }

    /// Begins a top-level resource. A list has no summary to tell that it is a second one, but repeats an id.
    fn enter(&mut self, id: Option<&str>) {
        if let Some(entry) = id.and_then(|id| self.listed.insert(id.into(), self.entries.len())) {
            self.report.replaced.append(&mut self.entries[entry]);
            self.report.repeat.get_or_insert(self.span);
        }
        self.entries.push(Vec::new());
    }

    fn line(&mut self, line: &str, indent: usize) -> Result<(), Diagnostic> {
        self.report.span = self.report.span.min(self.span);
        self.holder
            .take_if(|holder| *holder.inner_indent.get_or_insert(indent) > holder.indent && indent <= holder.indent);
        // Grouped by node, each node has this heading under its own.
        if line == "Resources:" && !self.node.is_empty() && self.section == StatusSection::Main {
            return Ok(());
        }
        if line.starts_with("No active resources") || line.starts_with("No resources") {
            self.enter(None);
        }
        if let Some(section) = StatusSection::headed(line) {
            (self.section, self.node) = (section, Text::default());
            match section {
                StatusSection::Attributes => _ = self.report.attributes.get_or_insert_default(),
                StatusSection::FailCounts => _ = self.report.fail_counts.get_or_insert_default(),
                StatusSection::Tickets => _ = self.report.tickets.get_or_insert_default(),
                _ => {}
            }
            return Ok(());
        }
        if let Some(dc) = line.strip_prefix("Current DC:") {
            return self.dc(dc);
        }
        let read = match self.section {
            StatusSection::Main => self.node_line(line).or_else(|| self.resource_line(line, indent)).or_else(|| {
                (line.contains(" configured") || REMARKS.split('|').any(|remark| line.starts_with(remark)))
                    .then_some(())
            }),
            StatusSection::Attributes => self.node_heading(line).or_else(|| self.attribute(line)),
            StatusSection::FailCounts => self.node_heading(line).or_else(|| self.fail_count(line)),
            StatusSection::Failures => self.failure(line),
            StatusSection::Tickets => self.ticket(line),
            StatusSection::Other => Some(()),
        };
        if read.is_none() {
            self.report.unread.push(self.span);
        }
        Ok(())
    }

    fn dc(&mut self, rest: &str) -> Result<(), Diagnostic> {
        let dc = rest.split_whitespace().next().map(Text::from);
        if self.report.dc.is_some() {
            if self.report.dc != dc {
                return Err(two_clusters(self.span, "a second status begins here, with another DC"));
            }
            self.end_output();
            self.report.span = self.span;
        }
        self.section = StatusSection::Main;
        self.report.dc = dc;
        self.report.quorum = Some(rest.contains("with quorum"));
        self.report.version = rest.split_once("(version ").map(|(_, version)| version.into());
        Ok(())
    }

    fn node_line(&mut self, line: &str) -> Option<()> {
        let (label, state) = line.split_once(": ")?;
        let (kind, names, state): (&str, Vec<&str>, &str) = match label.split_once(' ') {
            Some((kind @ ("Node" | "RemoteNode" | "GuestNode" | "ContainerNode"), name)) => {
                (kind, name.split(' ').take(1).collect(), state)
            }
            None if label.ends_with("Online") || label.ends_with("OFFLINE") || label == "Containers" => {
                (label, bracketed(state)?.collect(), label)
            }
            _ => return None,
        };
        let presence = match state {
            _ if state.starts_with("UNCLEAN (online") => Presence::UncleanOnline,
            _ if state.starts_with("UNCLEAN") => Presence::Lost,
            _ if state.starts_with("pending") => Presence::Pending,
            _ if state.contains("OFFLINE") => Presence::Offline,
            _ => Presence::Online,
        };
        let mode =
            ["standby", "maintenance"].into_iter().find(|mode| state.contains(mode) && !state.contains("on-fail"));
        let health = [("is RED", "red"), ("is YELLOW", "yellow")]
            .into_iter()
            .find_map(|(shown, colour)| state.contains(shown).then_some(colour));
        let is_remote = !matches!(kind, "Node" | "Online" | "OFFLINE");
        self.node = Text::default();
        for name in names.into_iter().map(without_host) {
            if kind != label {
                self.node = name.into();
            }
            self.report.nodes.push(NodeLine { name: name.into(), is_remote, presence, mode, health, span: self.span });
        }
        Some(())
    }

    fn resource_line(&mut self, line: &str, indent: usize) -> Option<()> {
        let is_primitive = |(before, state): &(&str, &str)| !before.contains(": ") && !state.starts_with(" [");
        if let Some((before, state)) = line.split_once("):").filter(is_primitive) {
            return if before.contains('(') { self.primitive(before, state) } else { None };
        }
        let (label, rest) = line.split_once(':')?;
        let id = rest.split_whitespace().next().unwrap_or_default().trim_end_matches(':');
        let label = label.trim_end_matches(" (target-role)");
        match label {
            "Clone Set" | "Master/Slave Set" => {
                let inner = bracketed(rest)?.next()?;
                self.enter(Some(id));
                let mut clone = Element::new("clone", self.span).with("id", id);
                if label != "Clone Set" || rest.contains("promotable") {
                    clone.children.push(set_of("meta_attributes", id, ("promotable", "true"), self.span));
                }
                self.report.outline.push(clone.holding(mentioned::stand_in(inner, self.span)));
                self.report.instance_orders.push(Vec::new());
                self.hold(Some(inner), indent);
            }
            // An instance of a cloned group has a number.
            "Resource Group" if !id.contains(':') && self.holder.as_ref().is_none_or(|it| indent <= it.indent) => {
                self.enter(Some(id));
                self.report.outline.push(Element::new("group", self.span).with("id", id));
                self.hold(Some(id), indent);
            }
            "Resource Group" => self.holder.iter_mut().for_each(|clone| clone.lists_groups = true),
            "Started" | "Promoted" | "Masters" | "Unpromoted" | "Slaves" => {
                let resource = self.holder.as_ref()?.id.clone()?;
                let state = Running { is_promoted: matches!(label, "Promoted" | "Masters"), ..Running::default() };
                bracketed(rest)?.for_each(|node| self.active(&resource, node, state, None));
            }
            _ if label.contains("bundle") || label.contains("container") => {
                self.enter(Some(id));
                self.hold(None, indent);
            }
            _ => return None,
        }
        Some(())
    }

    fn hold(&mut self, id: Option<&str>, indent: usize) {
        self.holder = Some(Holder { id: id.map(Text::from), indent, inner_indent: None, lists_groups: false });
    }

    /// Reads `ID (AGENT` and the state that follows it. A replica of a bundle may have `(ADDRESS)` after its id.
    fn primitive(&mut self, before: &str, state: &str) -> Option<()> {
        let id = before.split([' ', '\t', '(']).next().filter(|id| !id.is_empty())?;
        let mut brackets = before.split('(');
        brackets.next();
        let agent = brackets.next_back().unwrap_or_default();
        let address = brackets.next().and_then(|address| address.split(')').next());
        self.outline_primitive(id, agent);
        if self.holder.is_none() {
            // The instances of a clone share an id, and stand at the top level if grouped by node or orphaned.
            self.enter(if self.node.is_empty() && !state.contains("ORPHANED") { Some(id) } else { None });
        }

        // Remarks in parentheses follow a single node, but come before a list of several.
        let several = if state.contains("[ ") || state.ends_with(']') { bracketed(state) } else { None };
        let state = state.split(['(', '[']).next().unwrap_or_default();
        let (states, mut nodes): (Vec<&str>, Vec<&str>) =
            state.split_whitespace().partition(|word| is_among(word, STATES));
        nodes.truncate(1);
        nodes.extend(several.into_iter().flatten());
        let is_hollow = states.contains(&"Stopped");
        if states.is_empty() || (is_hollow && nodes.is_empty()) {
            return Some(());
        }
        // Grouped by node, a line does not repeat its node.
        let heading = self.node.clone();
        if nodes.is_empty() && !(states.contains(&"FAILED") && heading.is_empty()) {
            nodes.push(Some(&heading).filter(|heading| !heading.is_empty())?);
        }
        let is_promoted = states.iter().any(|state| matches!(*state, "Promoted" | "Master" | "Demoting"));
        let state = Running {
            is_promoted,
            is_failed: states.contains(&"FAILED"),
            is_hollow,
            is_connection: agent.ends_with("pacemaker:remote"),
        };
        if let [node] = nodes[..] {
            self.note_instance(id, node);
        }
        for node in nodes {
            self.active(id, node, state, address);
        }
        Some(())
    }

    /// An instance with a number of its own, as in a unique clone, tells nothing about the others.
    fn note_instance(&mut self, id: &str, node: &str) {
        let is_in_clone = self.holder.as_ref().is_some_and(|holder| holder.id.is_some())
            && self.report.outline.last().is_some_and(|resource| resource.name == "clone");
        if is_in_clone
            && !id.contains(':')
            && let Some(order) = self.report.instance_orders.last_mut()
            && order.last().is_none_or(|last| last != node)
        {
            order.push(node.into());
        }
    }

    fn outline_primitive(&mut self, id: &str, agent: &str) {
        let mut primitive = Element::new("primitive", self.span).with("id", id);
        let parts: Vec<&str> = agent.split(':').filter(|part| !part.is_empty()).collect();
        let keys: &[&str] = if parts.len() > 2 { &["class", "provider", "type"] } else { &["class", "type"] };
        keys.iter().zip(parts).for_each(|(key, part)| primitive.set(key, part));
        match (&self.holder, self.report.outline.last_mut()) {
            (None, _) => self.report.outline.push(primitive),
            (Some(holder), Some(group)) if group.name == "group" && Some(group.id()) == holder.id.as_deref() => {
                if holder.is_flat() && !group.children.is_empty() {
                    self.report.doubtful_members.push(primitive.clone());
                }
                group.children.push(primitive);
            }
            // Without indentation, what follows a clone or a bundle may be outside it. If not, its id shows that.
            (Some(holder), _)
                if holder.is_flat() && !holder.lists_groups && Some(base_name(id)) != holder.id.as_deref() =>
            {
                self.report.outline.push(primitive);
            }
            _ => {}
        }
    }

    fn active(&mut self, resource: &str, node: &str, state: Running, address: Option<&str>) {
        let (resource, node, address) = (resource.into(), node.into(), address.map(Text::from));
        if let Some(entry) = self.entries.last_mut() {
            entry.push(Activity { resource, node, state, address, span: self.span });
        }
    }

    fn node_heading(&mut self, line: &str) -> Option<()> {
        let name = line.strip_prefix("Node:").or_else(|| line.strip_prefix("Node "))?.split_whitespace().next()?;
        self.node = without_host(name.trim_end_matches(':')).into();
        Some(())
    }

    fn value(&self, name: &str, value: &str) -> NodeValue {
        NodeValue { node: self.node.clone(), name: name.trim().into(), value: value.trim().into(), span: self.span }
    }

    fn attribute(&mut self, line: &str) -> Option<()> {
        let (name, value) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
        let attribute = self.value(name, value.split(": Connectivity is").next()?);
        self.report.attributes.as_mut().map(|all| all.push(attribute))
    }

    fn fail_count(&mut self, line: &str) -> Option<()> {
        if let Some((resource, rest)) = line.split_once(": ")
            && let Some(count) = rest.split(' ').find_map(|word| word.strip_prefix("fail-count="))
        {
            let count = self.value(resource, count.trim_end_matches(':'));
            self.report.fail_counts.as_mut()?.push(count);
        }
        Some(())
    }

    /// Reads `web_monitor_10000 on alder 'not running' (7): ...`, `web 10s-interval monitor on alder returned ...`,
    /// or the oldest layout, `web_monitor_10000 (node=alder, call=5, rc=7, status=complete): not running`.
    fn failure(&mut self, line: &str) -> Option<()> {
        if line.starts_with("last-rc-change") {
            return Some(());
        }
        let (what, rest) = line.split_once(" (node=").or_else(|| line.split_once(" on "))?;
        let (node, outcome) = rest.split_once([' ', ','])?;
        let (resource, action, interval_ms) = match what.split(' ').collect::<Vec<&str>>()[..] {
            [resource, "probe"] => (resource, "monitor", 0),
            [resource, action] => (resource, action, 0),
            [resource, interval, action] => (resource, action, readable_interval(interval)?),
            [key] => {
                let (rest, interval) = key.rsplit_once('_')?;
                let migration = ["_migrate_to", "_migrate_from"].into_iter().find(|action| rest.ends_with(action));
                let (resource, action) =
                    rest.split_at(migration.map_or(rest.rfind('_'), |end| Some(rest.len() - end.len()))?);
                (resource, &action[1..], interval.parse().ok()?)
            }
            _ => return None,
        };
        let (resource, node, action) = (resource.into(), node.into(), action.into());
        let exit_code = exit_code(outcome);
        self.report.failures.push(FailureLine { resource, node, action, interval_ms, exit_code, span: self.span });
        Some(())
    }

    fn ticket(&mut self, line: &str) -> Option<()> {
        let id = line.split_whitespace().next()?.trim_end_matches(':');
        let has = |word: &str| if line.split([' ', '\t']).any(|shown| shown == word) { "true" } else { "false" };
        let ticket = Element::new("ticket_state", self.span).with("id", id);
        self.report.tickets.as_mut()?.push(ticket.with("granted", has("granted")).with("standby", has("[standby]")));
        Some(())
    }
}

fn bracketed(text: &str) -> Option<impl Iterator<Item = &str>> {
    Some(text.split_once('[')?.1.split_once(']')?.0.split_whitespace())
}

/// A guest node is shown as `NAME@HOST`.
fn without_host(name: &str) -> &str {
    name.split('@').next().unwrap_or(name)
}

/// Reads `1m30s-interval`.
fn readable_interval(text: &str) -> Option<u32> {
    let text = text.strip_suffix("-interval")?;
    let parts = if text.ends_with("ms") { vec![text] } else { text.split_inclusive(['h', 'm', 's']).collect() };
    let total = parts.into_iter().try_fold(0_i64, |total, part| total.checked_add(parse_duration_ms(part)?))?;
    total.try_into().ok()
}

fn exit_code(outcome: &str) -> u8 {
    const MEANINGS: [(&str, u8); 8] = [
        ("invalid parameter", 2),
        ("unimplemented", 3),
        ("insufficient privileges", 4),
        ("not installed", 5),
        ("not configured", 6),
        ("not running", 7),
        ("promoted (failed)", 9),
        ("master (failed)", 9),
    ];
    let outcome = outcome.to_ascii_lowercase();
    let said = if outcome.starts_with("could not") { &outcome } else { outcome.split('\'').nth(1).unwrap_or(&outcome) };
    MEANINGS.iter().find(|(meaning, _)| said.contains(meaning)).map_or(1, |&(_, code)| code)
}
