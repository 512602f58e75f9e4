//! What follows when the configuration is no longer the one that a resource was started with.

use base::diagnostic::Diagnostic;
use base::words;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Execution, Operation, ResourceHistory, Task, exit_code};
use pacemaker_cib::ids::{NodeId, ResourceId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{ActionKind, LinkEffect};
use super::planner::Planner;
use super::{Implied, Reason, digests};
use crate::cluster::Management;
use crate::state::Demand;

/// How an operation's parameters differ from those that it ran with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ParameterChange {
    /// Only in values that are masked in the file, and so not on the cluster.
    Masked,
    /// Only in parameters that the agent can reload.
    Reloadable,
    Fundamental,
}

impl Planner<'_> {
    pub(super) fn act_on_changes(&mut self) {
        let (cluster, before) = (self.cluster, &self.schedule.state);
        let named = cluster.cib.status.nodes.iter().rev().filter_map(|status| Some((status.name.as_deref()?, status)));
        let statuses: FxHashMap<&str, _> = named.collect();
        let devices: Vec<ResourceId> = cluster.resource_ids().filter(|&id| self.is_unfencing_device(id)).collect();
        let (mut masked, mut histories) = (Vec::new(), FxHashMap::default());
        for &node in cluster.nodes_by_name() {
            let is_examined = before.nodes[node].maintenance || before.nodes[node].is_available();
            let Some(status) = statuses.get(cluster.nodes[node].name.as_str()).filter(|_| is_examined) else {
                continue;
            };
            let recorded = status.history.iter().filter(|history| !history.operations.is_empty());
            histories.clear();
            histories.reserve(status.history.len());
            histories.extend(recorded.map(|history| (history.id.as_str(), history)));
            let idle_devices = devices.iter().filter(|&&id| !before.resources[id].active_on.contains(&node));
            for &resource in before.nodes[node].running.iter().chain(idle_devices) {
                let names = [Some(&cluster.resources[resource].name), before.resources[resource].history_name.as_ref()];
                for history in names.into_iter().flatten().filter_map(|name| histories.get(name.as_str())) {
                    self.examine(resource, node, history, &mut masked);
                }
            }
        }
        self.tell_of_masks(&masked);
        self.repeat_expired_operations();
        self.clear_failures_of_orphans();
    }

    fn examine(&mut self, resource: ResourceId, node: NodeId, history: &ResourceHistory, masked: &mut Vec<ResourceId>) {
        if self.cluster.resources[resource].is_orphan() {
            return;
        }
        let is_active = self.state.resources[resource].active_on.contains(&node);
        if self.cluster.resources[resource].agent() != Some(&history.agent) {
            self.unfence_for_changed_device(resource, node);
            if is_active {
                self.action(resource, ActionKind::Stop, Some(node), Some(Reason::AgentChanged));
                self.state.resources[resource].start_pending = true;
            }
        }
        if !is_active {
            return;
        }
        for op in current_operations(&history.in_order()) {
            let has_changed = if op.interval_ms > 0 {
                self.examine_recurring(resource, node, op)
            } else if matches!(op.task, Task::Monitor | Task::Start | Task::Promote | Task::MigrateFrom) {
                self.examine_start(resource, node, op, masked)
            } else {
                false
            };
            if has_changed && !self.state.fail_count(self.cluster, resource, node).is_zero() {
                self.cleared.push((resource, node));
            }
        }
    }

    /// A probe that found the resource running, a promotion and an arrival all stand in for its start.
    fn examine_start(
        &mut self,
        resource: ResourceId,
        node: NodeId,
        op: &Operation,
        masked: &mut Vec<ResourceId>,
    ) -> bool {
        match self.difference(resource, node, op) {
            None => return false,
            Some(ParameterChange::Masked) => {
                masked.push(resource);
                return false;
            }
            Some(ParameterChange::Reloadable) => self.reload(resource, node),
            Some(ParameterChange::Fundamental) => {
                self.action(resource, ActionKind::Start, None, Some(Reason::DefinitionChanged));
            }
        }
        self.unfence_for_changed_device(resource, node);
        true
    }

    /// A recurring operation is cancelled or begun again by itself, which shows only in unfencing and fail counts.
    fn examine_recurring(&mut self, resource: ResourceId, node: NodeId, op: &Operation) -> bool {
        let can_show = !self.state.nodes[node].fail_records.is_empty() || self.is_unfencing_device(resource);
        if !can_show || self.state.resources[resource].management == Management::Maintenance {
            return false;
        }
        if !self.cluster.operation_entries(resource, &op.task, op.interval_ms).any(|entry| entry.enabled) {
            return true;
        }
        let has_changed = self.difference(resource, node, op).is_some_and(|it| it != ParameterChange::Masked);
        if has_changed {
            self.unfence_for_changed_device(resource, node);
        }
        has_changed
    }

    fn difference(&self, resource: ResourceId, node: NodeId, op: &Operation) -> Option<ParameterChange> {
        let (cluster, recorded) = (self.cluster, &op.recorded);
        let parameters = digests::parameters(self.schedule, resource, node, &op.task, op.interval_ms);
        if recorded.digest.is_some() && !parameters.differ_from(recorded) {
            return None;
        }
        // The operation's own parameters would not be passed to a reload.
        let entry = cluster.operation_entries(resource, &op.task, op.interval_ms).next();
        let has_own = recorded.digest.is_some()
            && cluster.cib.has(Behaviour::OperationParametersForbidReload)
            && entry.is_some_and(|entry| entry.parameters.iter().any(|set| !set.pairs.is_empty()));
        Some(if cluster.differ_by_masks(resource, node, &parameters, recorded) {
            ParameterChange::Masked
        } else if recorded.restart_digest.is_none() || parameters.need_restart(recorded) || has_own {
            ParameterChange::Fundamental
        } else {
            ParameterChange::Reloadable
        })
    }

    fn reload(&mut self, resource: ResourceId, node: NodeId) {
        let state = &self.state.resources[resource];
        if !state.is_managed() || state.has_failed() {
            return;
        }
        if state.start_pending {
            self.action(resource, ActionKind::Stop, Some(node), Some(Reason::DefinitionChanged));
            return;
        }
        let reload = self.action(resource, ActionKind::Reload, Some(node), Some(Reason::DefinitionChanged));
        for step in [ActionKind::Stop, ActionKind::Demote] {
            self.postpone(reload, (resource, step), &[LinkEffect::Precedes, LinkEffect::Supersedes], Implied::Own);
        }
    }

    /// Pacemaker gets such an operation run again by treating its parameters as changed.
    fn repeat_expired_operations(&mut self) {
        for demand in &self.schedule.state.demands {
            if let Demand::Repeat(resource, node) = *demand
                && self.state.resources[resource].active_on.contains(&node)
                && self.schedule.state.nodes[node].is_available()
            {
                self.unfence_for_changed_device(resource, node);
            }
        }
    }

    fn clear_failures_of_orphans(&mut self) {
        let cluster = self.cluster;
        let orphans = cluster.top_level.iter().filter(|&&id| cluster.resources[id].is_orphan());
        for &orphan in orphans.filter(|_| cluster.options.stop_orphans) {
            let has_failed = |&node: &NodeId| {
                self.state.nodes[node].online && !self.state.fail_count(cluster, orphan, node).is_zero()
            };
            self.cleared.extend(cluster.node_ids().filter(has_failed).map(|node| (orphan, node)));
        }
    }

    fn tell_of_masks(&mut self, masked: &[ResourceId]) {
        let managed = masked.iter().filter(|&&id| self.state.resources[id].is_managed());
        let mut seen = FxHashSet::default();
        let definitions = managed.map(|&id| &self.cluster.resources[id].definition);
        let definitions: Vec<_> = definitions.filter(|definition| seen.insert(&definition.id)).collect();
        let Some(first) = definitions.first() else { return };
        let names = words::list(definitions.iter().map(|definition| definition.id.as_str()));
        let message = format!("a parameter of {names} is taken to be masked, and to be unchanged on the cluster");
        let remedy = "If its value has been changed there, expect a restart or a reload.";
        self.diagnostics.push(Diagnostic::notice("private-parameter-differs", first.span, message).with_remedy(remedy));
    }
}

/// Of a history in order, the operations since the resource last became active. None, if it has stopped since.
fn current_operations<'a, 'b>(operations: &'a [&'b Operation]) -> &'a [&'b Operation] {
    let (mut stopped, mut started, mut changed_role, mut found_running) = (None, None, None, None);
    for (index, op) in operations.iter().enumerate().map(|(index, op)| (Some(index), op)) {
        let running = matches!(op.exit_code, Some(exit_code::OK | exit_code::PROMOTED));
        match op.task {
            Task::Stop if op.execution == Some(Execution::Done) => stopped = index,
            Task::Start | Task::MigrateFrom => started = index,
            Task::Monitor if running && found_running <= stopped => found_running = index,
            Task::Promote | Task::Demote => changed_role = index,
            _ => {}
        }
    }
    let since = started.or(changed_role).or(found_running);
    if since < stopped { &[] } else { &operations[since.unwrap_or(0)..] }
}
