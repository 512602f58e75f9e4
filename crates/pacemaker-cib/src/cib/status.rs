//! The status section: membership, transient attributes, operation history and tickets.

use std::cmp::Ordering;
use std::sync::Arc;

use base::Text;
use base::span::Span;
use input::element::Element;

use super::{Agent, CibReader, flag, number, text};
use crate::attribute_set::AttributeSet;
use crate::behaviour::{Behaviour, Behaviours};
use crate::coverage::Coverage;
use crate::shown::Shown;
use crate::sort::merge_sort;
use crate::time::Instant;
use crate::values::parse_integer;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub nodes: Vec<NodeStatus>,
    pub tickets: Vec<Ticket>,
    pub coverage: Coverage,
    pub shown: Shown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeStatus {
    pub id: Option<Text>,
    pub name: Option<Text>,
    /// `in_ccm`: a boolean, or when the node joined the cluster layer.
    pub member: Option<Text>,
    /// `crmd`: `online`, `offline`, or when the node's controller came up.
    pub controller: Option<Text>,
    pub join: Option<Text>,
    pub expected: Option<Text>,
    /// A remote node that has been fenced.
    pub fenced: bool,
    pub attributes: Vec<AttributeSet>,
    /// Capacities that the configuration leaves open.
    pub utilization: Vec<AttributeSet>,
    pub history: Arc<Vec<ResourceHistory>>,
    /// The history leaves out the plain resources that a probe found stopped. No input has this: a search sets it.
    pub is_abridged: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ticket {
    pub id: Text,
    pub granted: bool,
    pub standby: bool,
    pub span: Span,
}

/// What one node has done with one resource.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceHistory {
    pub id: Text,
    pub agent: Agent,
    pub container: Option<Text>,
    pub locked_since: Option<Instant>,
    pub operations: Vec<Operation>,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Operation {
    pub id: Text,
    pub task: Task,
    pub interval_ms: u32,
    /// -1 while the operation is pending.
    pub call_id: i64,
    /// Absent if the record is unusable, or the operation was cancelled.
    pub execution: Option<Execution>,
    pub exit_code: Option<u8>,
    pub expected_exit_code: Option<u8>,
    pub changed_at: Option<Instant>,
    /// How long it ran.
    pub duration_ms: u32,
    pub on_node: Option<Text>,
    pub transition: Option<TransitionKey>,
    pub exit_reason: Option<Text>,
    pub migration_source: Option<Text>,
    pub migration_target: Option<Text>,
    pub recorded: Recorded,
    pub span: Span,
}

/// What an operation recorded of the parameters that it ran with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recorded {
    pub feature_set: Option<Text>,
    pub digest: Option<Text>,
    /// Of the parameters that cannot change without a restart.
    pub restart_digest: Option<Text>,
    pub restart_parameters: Option<Text>,
    /// Of all but the private parameters.
    pub public_digest: Option<Text>,
    pub private_parameters: Option<Text>,
}

impl Recorded {
    /// With no list on record, a change of any parameter needs a restart.
    pub fn restarts_for(&self, parameter: &str) -> bool {
        self.restart_parameters.as_ref().is_none_or(|list| list.split(' ').any(|name| name == parameter))
    }

    pub fn calls_private(&self, parameter: &str) -> bool {
        self.private_parameters.as_ref().is_some_and(|list| list.split(' ').any(|name| name == parameter))
    }
}

/// The transition that asked for an operation. Numbers can be compared only under one controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransitionKey {
    pub controller: u64,
    pub number: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum Task {
    #[default]
    Monitor,
    Start,
    Stop,
    Promote,
    Demote,
    MigrateTo,
    MigrateFrom,
    #[strum(default, transparent)]
    Other(Text),
}

/// Whether the agent could be run at all, as opposed to what it answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    Pending,
    Done,
    TimedOut,
    NotSupported,
    Error,
    /// Will not work on this node.
    HardError,
    /// Will not work on any node.
    FatalError,
    NotInstalled,
    NotConnected,
    Invalid,
}

/// What an agent answers.
pub mod exit_code {
    pub const OK: u8 = 0;
    pub const ERROR: u8 = 1;
    pub const INVALID_PARAMETER: u8 = 2;
    pub const UNIMPLEMENTED: u8 = 3;
    pub const NO_PERMISSION: u8 = 4;
    pub const NOT_INSTALLED: u8 = 5;
    pub const NOT_CONFIGURED: u8 = 6;
    pub const NOT_RUNNING: u8 = 7;
    pub const PROMOTED: u8 = 8;
    pub const FAILED_PROMOTED: u8 = 9;
    pub const DEGRADED: u8 = 190;
    pub const DEGRADED_PROMOTED: u8 = 191;
    pub const UNKNOWN: u8 = 193;
}

impl Status {
    pub fn node(&self, name: &str) -> Option<&NodeStatus> {
        self.nodes.iter().find(|node| node.name.as_deref() == Some(name))
    }

    pub fn history(&self, node: &str, resource: &str) -> Option<&ResourceHistory> {
        self.node(node)?.history.iter().find(|history| history.id == resource)
    }
}

impl ResourceHistory {
    /// The operations, oldest first.
    pub fn in_order(&self) -> Vec<&Operation> {
        let mut operations: Vec<&Operation> = self.operations.iter().rev().collect();
        merge_sort(&mut operations, &mut |a, b| a.compare_age(b));
        operations
    }
}

impl Task {
    pub fn parse(name: &str) -> Task {
        Task::from(name)
    }

    pub fn name(&self) -> &str {
        self.as_ref()
    }
}

impl Execution {
    fn from_code(code: i64) -> Option<Execution> {
        Some(match code {
            -1 => Execution::Pending,
            0 => Execution::Done,
            2 => Execution::TimedOut,
            3 => Execution::NotSupported,
            4 => Execution::Error,
            // A missing fence device or secret rules the node out as well.
            5 | 10 | 11 => Execution::HardError,
            6 => Execution::FatalError,
            7 => Execution::NotInstalled,
            8 => Execution::NotConnected,
            9 => Execution::Invalid,
            _ => return None,
        })
    }
}

impl Operation {
    pub fn is_probe(&self) -> bool {
        self.task == Task::Monitor && self.interval_ms == 0
    }

    /// The entry that keeps the latest failure after later operations have succeeded.
    pub fn is_last_failure(&self) -> bool {
        self.id.ends_with("_last_failure_0")
    }

    pub fn repeats(&self, other: &Operation) -> bool {
        self.task == other.task && self.interval_ms == other.interval_ms
    }

    /// `Greater` if this is the newer one. Call ids order one node's operations, clocks order those of different
    /// nodes, and a pending operation has only its transition to go by.
    pub fn compare_age(&self, other: &Operation) -> Ordering {
        let same_node = self.on_node == other.on_node;
        if (same_node && self.id == other.id) || (self.call_id < 0 && other.call_id < 0) {
            return Ordering::Equal;
        }
        if self.call_id >= 0 && other.call_id >= 0 {
            let by_call = if same_node { self.call_id.cmp(&other.call_id) } else { Ordering::Equal };
            return by_call.then(self.changed_at.zip(other.changed_at).map_or(Ordering::Equal, |(a, b)| a.cmp(&b)));
        }
        let Some((mine, theirs)) = self.transition.zip(other.transition) else { return Ordering::Equal };
        if mine.controller != theirs.controller || mine.number == theirs.number {
            return (self.call_id < 0).cmp(&(other.call_id < 0));
        }
        (mine.number < 0, mine.number).cmp(&(theirs.number < 0, theirs.number))
    }
}

impl<'a> CibReader<'a> {
    pub(super) fn status(&mut self, section: &'a Element) -> Status {
        let tickets = section.children_named("tickets").flat_map(|list| list.children_named("ticket_state"));
        Status {
            nodes: section.children_named("node_state").map(|node| self.node_status(node)).collect(),
            tickets: tickets.map(read_ticket).collect(),
            coverage: Coverage::of(section),
            shown: Shown::of(section),
        }
    }

    fn node_status(&mut self, node: &'a Element) -> NodeStatus {
        let behaviours = self.behaviours;
        let resources = node.child("lrm").and_then(|lrm| lrm.child("lrm_resources"));
        let history = resources
            .iter()
            .flat_map(|list| list.children_named("lrm_resource"))
            .filter_map(|resource| read_history(resource, node, behaviours));
        let transient = node.child("transient_attributes");
        NodeStatus {
            id: text(node, "id"),
            name: text(node, "uname"),
            member: text(node, "in_ccm"),
            controller: text(node, "crmd"),
            join: text(node, "join"),
            expected: text(node, "expected"),
            fenced: number(node, "node_fenced").is_some_and(|when| when > 0),
            attributes: transient.map(|list| self.sets(list, "instance_attributes")).unwrap_or_default(),
            utilization: transient.map(|list| self.sets(list, "utilization")).unwrap_or_default(),
            history: Arc::new(history.collect()),
            is_abridged: false,
            span: node.span,
        }
    }
}

fn read_ticket(ticket: &Element) -> Ticket {
    Ticket {
        id: ticket.id().into(),
        granted: flag(ticket, "granted").unwrap_or(false),
        standby: flag(ticket, "standby").unwrap_or(false),
        span: ticket.span,
    }
}

fn read_history(resource: &Element, node: &Element, behaviours: Behaviours) -> Option<ResourceHistory> {
    Some(ResourceHistory {
        id: text(resource, "id")?,
        agent: Agent::read(resource),
        container: text(resource, "container"),
        locked_since: number(resource, "shutdown-lock").filter(|&since| since != 0).map(Instant),
        operations: resource.children_named("lrm_rsc_op").map(|op| read_operation(op, node, behaviours)).collect(),
        span: resource.span,
    })
}

/// These are most of a CIB, so their attributes are read in one pass.
fn read_operation(element: &Element, node: &Element, behaviours: Behaviours) -> Operation {
    let task = Task::Other(Text::default());
    let mut op = Operation { task, call_id: -1, span: element.span, ..Operation::default() };
    for attribute in &element.attributes {
        let value = &attribute.value;
        let integer = || parse_integer(value);
        match attribute.name.as_str() {
            "id" => op.id.clone_from(value),
            "operation" => op.task = Task::parse(value),
            "interval" => op.interval_ms = integer().and_then(|ms| ms.try_into().ok()).unwrap_or(0),
            "call-id" => op.call_id = integer().unwrap_or(-1),
            "op-status" => op.execution = integer().and_then(Execution::from_code),
            "rc-code" => op.exit_code = integer().and_then(|code| code.try_into().ok()),
            "last-rc-change" => op.changed_at = integer().map(Instant),
            "exec-time" => op.duration_ms = integer().and_then(|ms| ms.try_into().ok()).unwrap_or(0),
            "on_node" => op.on_node = Some(value.to_ascii_lowercase()),
            "transition-key" => op.expected_exit_code = read_key(value).map(|(_, expected)| expected),
            "transition-magic" => op.transition = value.split_once(';').and_then(|(_, key)| Some(read_key(key)?.0)),
            "exit-reason" if !value.is_empty() => op.exit_reason = Some(value.clone()),
            "migrate_source" => op.migration_source = Some(value.clone()),
            "migrate_target" => op.migration_target = Some(value.clone()),
            "crm_feature_set" => op.recorded.feature_set = Some(value.clone()),
            "op-digest" => op.recorded.digest = Some(value.clone()),
            "op-restart-digest" => op.recorded.restart_digest = Some(value.clone()),
            "op-force-restart" => op.recorded.restart_parameters = Some(value.clone()),
            "op-secure-digest" => op.recorded.public_digest = Some(value.clone()),
            "op-secure-params" => op.recorded.private_parameters = Some(value.clone()),
            _ => {}
        }
    }
    if op.on_node.is_none() && !behaviours.has(Behaviour::ResultsNeedTheirNode) {
        op.on_node = node.get("uname").map(|name| name.to_ascii_lowercase().into());
    }
    if !behaviours.has(Behaviour::InvalidExitCodeIsIgnored) {
        op.exit_code.get_or_insert(exit_code::ERROR);
    }
    op
}

/// A transition key is `action:transition:expected exit code:controller`.
fn read_key(key: &str) -> Option<(TransitionKey, u8)> {
    let mut fields = key.splitn(4, ':').skip(1);
    let number = fields.next()?.parse().ok()?;
    let expected = fields.next()?.parse().ok()?;
    let controller = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, fields.next()?);
    Some((TransitionKey { controller, number }, expected))
}
