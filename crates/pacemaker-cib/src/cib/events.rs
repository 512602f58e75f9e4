//! The events that crm_simulate can add to a status section.

use std::sync::Arc;

use base::Text;
use base::span::Span;
use compact_str::format_compact;

use super::{Agent, Cib, Execution, NodeStatus, Operation, ResourceHistory, Task, Ticket, TransitionKey, exit_code};
use crate::attribute_set::AttributeSet;
use crate::attributes::Setting;
use crate::time::Instant;
use crate::values::parse_integer;

/// The result of an operation that is to be taken as having happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Injection {
    pub resource: Text,
    pub task: Task,
    pub interval_ms: u32,
    pub node: Text,
    pub exit_code: u8,
}

impl Injection {
    /// Reads `RESOURCE_TASK_INTERVAL@NODE=CODE`.
    pub fn parse(spec: &str) -> Option<Injection> {
        let (key, rest) = spec.split_once('@')?;
        let (node, exit_code) = rest.split_once('=')?;
        let (operation, interval) = key.rsplit_once('_')?;
        let with_underscore = ["migrate_to", "migrate_from"]
            .into_iter()
            .find_map(|task| Some((operation.strip_suffix(task)?.strip_suffix('_')?, task)));
        let (resource, task) = with_underscore.or_else(|| operation.rsplit_once('_'))?;
        Some(Injection {
            resource: resource.into(),
            task: Task::parse(task),
            interval_ms: interval.parse().ok()?,
            node: node.into(),
            exit_code: exit_code.parse().ok()?,
        })
    }
}

impl Cib {
    /// The node joins the cluster.
    pub fn bring_up(&mut self, node: &str) {
        self.set_membership(node, ["true", "online", "member", "member"]);
    }

    /// The node is down and all that it ran is forgotten, so nothing has to be stopped.
    pub fn take_down(&mut self, node: &str) {
        let status = self.set_membership(node, ["false", "offline", "down", "down"]);
        status.attributes.clear();
        (status.history, status.is_abridged) = (Arc::default(), false);
    }

    /// The node drops out of the cluster without warning.
    pub fn fail(&mut self, node: &str) {
        self.set_membership(node, ["false", "online", "member", "member"]);
    }

    pub fn ticket_status(&mut self, id: &str) -> &mut Ticket {
        let new = || Ticket { id: id.into(), ..Ticket::default() };
        find_or_add(&mut self.status.tickets, |ticket| ticket.id == id, new)
    }

    /// Records a result, and counts it as a failure if it is one. `is_fatal` makes the count INFINITY.
    pub fn inject(&mut self, injection: &Injection, agent: &Agent, is_fatal: bool, now: Instant) {
        let Injection { resource, task, interval_ms, node, exit_code } = injection;
        let status = self.node_status(node);
        if *exit_code != exit_code::OK && (*exit_code, *interval_ms) != (exit_code::NOT_RUNNING, 0) {
            let key = format_compact!("{resource}#{}_{interval_ms}", task.name());
            let counter = format_compact!("fail-count-{key}");
            let so_far = status.attribute(&counter).and_then(parse_integer).unwrap_or(0);
            let count = if is_fatal { "INFINITY".into() } else { format_compact!("{}", so_far.saturating_add(1)) };
            status.set_attribute(&counter, &count);
            status.set_attribute(&format_compact!("last-failure-{key}"), &format_compact!("{}", now.0));
        }
        let new = || ResourceHistory { id: resource.clone(), agent: agent.clone(), ..ResourceHistory::default() };
        find_or_add(Arc::make_mut(&mut status.history), |history| history.id == *resource, new).record(injection, now);
    }

    /// The node's entry in the status section, which is added if there is none.
    pub fn node_status(&mut self, name: &str) -> &mut NodeStatus {
        let id = self.nodes.iter().find(|node| node.name == name).map_or_else(|| name.into(), |node| node.id.clone());
        let is_it = |status: &NodeStatus| status.name.as_deref() == Some(name) || status.id.as_ref() == Some(&id);
        let status =
            find_or_add(&mut self.status.nodes, is_it, || NodeStatus { id: Some(id.clone()), ..NodeStatus::default() });
        status.name = Some(name.into());
        status
    }

    fn set_membership(&mut self, node: &str, values: [&str; 4]) -> &mut NodeStatus {
        let status = self.node_status(node);
        [status.member, status.controller, status.join, status.expected] = values.map(|value| Some(value.into()));
        status
    }
}

impl NodeStatus {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        AttributeSet::pairs(&self.attributes).find(|pair| pair.name == name).map(|pair| pair.value.as_str())
    }

    /// Sets a transient attribute.
    pub fn set_attribute(&mut self, name: &str, value: &str) {
        self.remove_attributes(&|it| it == name);
        let set = find_or_add(&mut self.attributes, |set| set.rule.is_none(), AttributeSet::default);
        set.pairs.push(Setting { name: name.into(), value: value.into(), span: Span::NOWHERE });
    }

    pub fn remove_attributes(&mut self, is_meant: &dyn Fn(&str) -> bool) {
        self.attributes.iter_mut().for_each(|set| set.pairs.retain(|pair| !is_meant(&pair.name)));
    }
}

impl ResourceHistory {
    /// The history has room for the last one-off operation, the last failure, and each recurring operation.
    fn record(&mut self, injection: &Injection, now: Instant) {
        let Injection { resource, task, interval_ms, exit_code, .. } = injection;
        let own = format_compact!("{resource}_{}_{interval_ms}", task.name());
        let (last, last_failure) = (format_compact!("{resource}_last_0"), format_compact!("{resource}_last_failure_0"));
        let ids = match (*exit_code == exit_code::OK, *interval_ms > 0) {
            _ if matches!(task, Task::MigrateTo | Task::MigrateFrom) => vec![own],
            (true, true) => vec![own],
            (true, false) => vec![last],
            (false, true) => vec![last_failure],
            (false, false) => vec![last_failure, last],
        };
        let call_id = self.operations.iter().map(|op| op.call_id).max().unwrap_or(0).max(0).saturating_add(1);
        for id in ids {
            // An entry that is reused keeps its digests.
            let op = find_or_add(&mut self.operations, |op| op.id == id, Operation::default);
            *op = Operation {
                id,
                task: task.clone(),
                interval_ms: *interval_ms,
                call_id,
                execution: Some(Execution::Done),
                exit_code: Some(*exit_code),
                expected_exit_code: Some(exit_code::OK),
                changed_at: Some(now),
                on_node: Some(injection.node.to_ascii_lowercase()),
                transition: Some(TransitionKey { controller: 0, number: -1 }),
                recorded: std::mem::take(&mut op.recorded),
                ..Operation::default()
            };
        }
    }
}

fn find_or_add<T>(items: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let index = items.iter().position(is_it).unwrap_or(items.len());
    if index == items.len() {
        items.push(new());
    }
    &mut items[index]
}
