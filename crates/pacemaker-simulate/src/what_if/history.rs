//! Writing results into the operation history, as a node's controller would.

use std::sync::Arc;

use base::Text;
use compact_str::format_compact;
use pacemaker_cib::cib::{Execution, Injection, Operation, Recorded, ResourceHistory, Task, TransitionKey, exit_code};
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::state::State;

use super::Situation;

/// One primitive's history on one node.
pub(super) struct HistoryEntry<'a> {
    pub cluster: &'a Cluster,
    pub resource: ResourceId,
    pub node: NodeId,
    pub id: Text,
}

impl<'a> HistoryEntry<'a> {
    /// An anonymous instance is filed without its number, unless an old release has filed it with one.
    pub(super) fn new(cluster: &'a Cluster, state: &State, resource: ResourceId, node: NodeId) -> HistoryEntry<'a> {
        let own = &cluster.resources[resource];
        let numbered = state.resources[resource].history_name.iter().chain([&own.name]);
        let mut numbered = numbered.filter(|&name| base_name(name) != name);
        let id = if own.settings.unique {
            own.name.clone()
        } else {
            let filed = numbered.find(|name| cluster.cib.status.history(&cluster.nodes[node].name, name).is_some());
            filed.map_or_else(|| own.base_name().into(), Text::clone)
        };
        HistoryEntry { cluster, resource, node, id }
    }

    pub(super) fn node_name(&self) -> &'a Text {
        &self.cluster.nodes[self.node].name
    }

    /// In the CIB that the cluster was built from.
    pub(super) fn is_on_record(&self) -> bool {
        self.cluster.cib.status.history(self.node_name(), &self.id).is_some()
    }

    fn digests(&self, task: &Task, interval_ms: u32) -> Recorded {
        let task = if interval_ms == 0 { &Task::Start } else { task };
        let parameters = self.cluster.operation_parameters(self.resource, self.node, task, interval_ms);
        Recorded { digest: Some(parameters.digest(&|_| true).into()), ..Recorded::default() }
    }
}

/// Whether one failure of the task sets the fail count to INFINITY.
pub(super) fn is_fatal(cluster: &Cluster, task: &Task) -> bool {
    *task == Task::Stop || (*task == Task::Start && cluster.options.start_failure_is_fatal)
}

impl Situation {
    /// Records a result that was to be a success, and counts it if it is a failure.
    pub(super) fn write(&mut self, entry: &HistoryEntry, task: Task, interval_ms: u32, exit_code: u8) {
        let recorded = entry.digests(&task, interval_ms);
        self.write_with(entry, task, interval_ms, exit_code, &recorded);
    }

    pub(super) fn write_with(
        &mut self,
        entry: &HistoryEntry,
        task: Task,
        interval_ms: u32,
        exit_code: u8,
        recorded: &Recorded,
    ) {
        let (is_fatal, now) = (is_fatal(entry.cluster, &task), self.clock.now);
        let injection =
            Injection { resource: entry.id.clone(), task, interval_ms, node: entry.node_name().clone(), exit_code };
        let agent = self.history_mut(entry).agent.clone();
        self.cib_mut().inject(&injection, &agent, is_fatal, now);
        self.amend_newest(entry.node_name(), &entry.id, &|old| old.clone_from(recorded));
    }

    /// A failure is filed twice under one call.
    pub(super) fn amend_newest(&mut self, node: &str, id: &str, amend: &dyn Fn(&mut Recorded)) {
        let histories = Arc::make_mut(&mut self.cib_mut().node_status(node).history);
        let Some(history) = histories.iter_mut().find(|history| history.id == id) else { return };
        let newest = history.operations.iter().map(|op| op.call_id).max();
        history.operations.iter_mut().filter(|op| Some(op.call_id) == newest).for_each(|op| amend(&mut op.recorded));
    }

    /// Records what a probe finds, in the place of the last one-off operation.
    pub(super) fn write_probe(&mut self, entry: &HistoryEntry, finding: u8) {
        let is_running = finding != exit_code::NOT_RUNNING;
        let recorded = if is_running { entry.digests(&Task::Monitor, 0) } else { Recorded::default() };
        let (id, now) = (format_compact!("{}_last_0", entry.id), self.clock.now);
        // A new cluster needs a probe for every resource on every node, so those are not searched for.
        let history = if entry.is_on_record() { self.history_mut(entry) } else { self.begin_history(entry) };
        let operations = &mut history.operations;
        let call_id = operations.iter().map(|op| op.call_id).max().unwrap_or(0).max(0).saturating_add(1);
        operations.retain(|op| op.id != id && op.execution != Some(Execution::Pending));
        operations.reserve_exact(1);
        operations.push(Operation {
            id,
            call_id,
            execution: Some(Execution::Done),
            exit_code: Some(finding),
            expected_exit_code: Some(exit_code::NOT_RUNNING),
            changed_at: Some(now),
            on_node: Some(entry.node_name().to_ascii_lowercase()),
            transition: Some(TransitionKey { controller: 0, number: -1 }),
            recorded,
            ..Operation::default()
        });
    }

    /// The history, which is begun if there is none.
    pub(super) fn history_mut(&mut self, entry: &HistoryEntry) -> &mut ResourceHistory {
        match self.histories_mut(entry).iter().rposition(|history| history.id == entry.id) {
            Some(at) => &mut self.histories_mut(entry)[at],
            None => self.begin_history(entry),
        }
    }

    fn begin_history(&mut self, entry: &HistoryEntry) -> &mut ResourceHistory {
        let (resource, histories) = (&entry.cluster.resources[entry.resource], self.histories_mut(entry));
        let at = histories.len();
        histories.push(ResourceHistory {
            id: entry.id.clone(),
            agent: resource.agent().cloned().unwrap_or_default(),
            container: resource.launcher.map(|launcher| entry.cluster.resources[launcher].name.clone()),
            ..ResourceHistory::default()
        });
        &mut histories[at]
    }

    /// All those of the entry's node.
    pub(super) fn histories_mut(&mut self, entry: &HistoryEntry) -> &mut Vec<ResourceHistory> {
        Arc::make_mut(&mut self.cib_mut().node_status(entry.node_name()).history)
    }
}
