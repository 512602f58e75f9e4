//! The state of a cluster whose CIB has no status: from what `crm_mon` and its kin print, or else assumed.

mod caveats;
mod history;
mod read;
mod records;
mod write;

pub use self::read::{StatusLine, status_lines};
use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use input::layout_lost;
use pacemaker_cib::coverage::Coverage;
use rustc_hash::FxHashSet;

use crate::mentioned;

/// What status output says.
#[derive(Debug, Default)]
pub(crate) struct Report {
    span: Span,
    version: Option<Text>,
    quorum: Option<bool>,
    dc: Option<Text>,
    nodes: Vec<NodeLine>,
    activities: Vec<Activity>,
    /// Those that a later list has replaced, which only show that their nodes exist.
    replaced: Vec<Activity>,
    /// For each clone, the nodes of the instances that have lines of their own, which come in the order of their numbers.
    instance_orders: Vec<Vec<Text>>,
    failures: Vec<FailureLine>,
    /// `None` if the output has no such section, as opposed to an empty one.
    attributes: Option<Vec<NodeValue>>,
    /// By resource.
    fail_counts: Option<Vec<NodeValue>>,
    tickets: Option<Vec<Element>>,
    /// The resources shown, as a configuration would define them.
    outline: Vec<Element>,
    /// The primitives in `outline` that may stand after their group, and not in it.
    doubtful_members: Vec<Element>,
    unread: Vec<Span>,
    /// Where resources are listed again, which replaces what was said of them before.
    repeat: Option<Span>,
}

#[derive(Clone, Debug)]
struct NodeLine {
    name: Text,
    is_remote: bool,
    presence: Presence,
    /// The node attribute that explains the state shown: `standby` or `maintenance`.
    mode: Option<&'static str>,
    /// `red` or `yellow`. The health attributes themselves are never shown.
    health: Option<&'static str>,
    span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Online,
    Offline,
    Pending,
    Lost,
    /// A member that is to be fenced.
    UncleanOnline,
}

/// A resource, or each member of a group, that is active on a node.
#[derive(Clone, Debug)]
struct Activity {
    resource: Text,
    node: Text,
    state: Running,
    /// The address of a bundle's replica.
    address: Option<Text>,
    span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Running {
    is_promoted: bool,
    is_failed: bool,
    /// A bundle's replica is up, but the resource inside it is stopped.
    is_hollow: bool,
    /// The line is about the connection to a node, and so not about all of a replica that has the same name.
    is_connection: bool,
}

#[derive(Clone, Debug)]
struct FailureLine {
    resource: Text,
    node: Text,
    action: Text,
    interval_ms: u32,
    exit_code: u8,
    span: Span,
}

#[derive(Clone, Debug)]
struct NodeValue {
    node: Text,
    name: Text,
    value: Text,
    span: Span,
}

impl Report {
    pub(crate) fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    pub(crate) fn lists_nodes(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Adds the nodes and resources shown to a fragment that does not define them.
    pub(crate) fn lend_definitions(&self, configuration: &mut Element) -> Result<(), Diagnostic> {
        let mut nodes: FxHashSet<Text> =
            configuration.descendants().filter_map(mentioned::node_defined_by).map(Text::from).collect();
        let listed = self.nodes.iter().filter(|node| !node.is_remote).map(|node| (&node.name, node.span));
        // `pcs resource status` lists no nodes, but says where things run.
        let in_use = self.replaced.iter().chain(&self.activities).map(|it| (&it.node, it.span));
        let shown: Vec<_> = if self.nodes.is_empty() { in_use.collect() } else { listed.collect() };
        let new = shown.into_iter().filter(|(name, _)| nodes.insert(Text::clone(name)));
        configuration.section("nodes").children.extend(new.map(|(name, span)| mentioned::node(name, span)));

        let resources = configuration.section("resources");
        let mut ids: FxHashSet<Text> = resources.descendants().map(|element| element.id().into()).collect();
        if let Some(member) = self.doubtful_members.iter().find(|member| !ids.contains(member.id())) {
            let message = "this status has lost its indentation, which tells whether this is in the group above it";
            return Err(layout_lost(member.span, message));
        }
        for resource in &self.outline {
            if resource.descendants().all(|part| !ids.contains(part.id())) {
                ids.extend(resource.descendants().map(|part| Text::from(part.id())));
                resources.children.push(resource.clone());
            }
        }
        Ok(())
    }
}

/// Gives the CIB a status if it has none, and says where that came from.
pub(crate) fn supply(cib: &mut Element, report: Option<&Report>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let own = cib.child("status").map(|status| (status.span, status.child("node_state").is_some()));
    Ok(match (own, report) {
        (Some((_, true)), None) => Vec::new(),
        (Some((_, true)), Some(report)) => {
            let message = "the CIB has a status of its own, which says more, so the status in this output is not used";
            vec![Diagnostic::notice("status-unused", report.span, message)]
        }
        (Some((span, false)), None) => {
            let message = "the status is empty, which Pacemaker takes to mean that it has not yet seen any node";
            vec![
                Diagnostic::notice("status-empty", span, message)
                    .with_remedy("Delete <status/> to take every node as up."),
            ]
        }
        (_, Some(report)) => {
            let configuration = &*cib.section("configuration");
            let records = records::Records::gather(report, configuration)?;
            let status = write::status(report, configuration, &records)?;
            let diagnostics = caveats::caveats(report, configuration, &records);
            let nodes = &cib.section("configuration").section("nodes").children;
            let dc = nodes.iter().find(|node| report.dc.is_some() && node.get("uname") == report.dc.as_deref());
            if let Some(id) = dc.map(|node| Text::from(node.id())) {
                cib.set("dc-uuid", &id);
            }
            cib.set("have-quorum", if report.quorum == Some(false) { "0" } else { "1" });
            *cib.section("status") = status;
            diagnostics
        }
        (None, None) => {
            let nodes = cib.section("configuration").section("nodes").children.iter();
            let states = nodes.filter(|node| !write::is_remote(node));
            let states = states.map(|node| write::node_state(node, Presence::Online, Span::NOWHERE)).collect();
            cib.section("status").children = states;
            Coverage::NoStatus.mark(cib.section("status"));
            cib.set("have-quorum", "1");
            let message = "there is no status, so every node is taken to be up and nothing to be running";
            let remedy = "For the real state, add the output of `crm_mon -1ARcfr`, or give that of `cibadmin -Q`. \
                A what-if changes any node's state.";
            vec![Diagnostic::notice("assumed-status", Span::NOWHERE, message).with_remedy(remedy)]
        }
    })
}
