//! Carrying one plan out: writing into the status what its events would leave there.

use std::sync::Arc;

use compact_str::format_compact;
use pacemaker_cib::cib::{Recorded, Task, exit_code};
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::plan::{Event, digests};
use pacemaker_scheduler::schedule::Schedule;

use super::failures::is_failure;
use super::history::HistoryEntry;
use crate::environment::{Casualty, Death};
use crate::situation::Situation;

impl Situation {
    pub(super) fn carry_out(&mut self, schedule: &Schedule, events: &[Event]) {
        let Schedule { cluster, state, .. } = schedule;
        for event in events {
            match *event {
                Event::Run(resource, node, ref task) => self.run(schedule, resource, node, task),
                Event::Reload(resource, node) => {
                    let task = match state.resources[resource].role {
                        Role::Promoted => Task::Promote,
                        _ => Task::Start,
                    };
                    self.succeed(schedule, &HistoryEntry::new(cluster, state, resource, node), task);
                }
                Event::ClearFailures(resource, node) => {
                    self.forget_fail_counts(cluster, state, resource, node);
                    let entry = HistoryEntry::new(cluster, state, resource, node);
                    if entry.is_on_record() {
                        self.history_mut(&entry).operations.retain(|op| !op.is_last_failure());
                    }
                }
                Event::ClearHistory(resource, node) => {
                    let entry = HistoryEntry::new(cluster, state, resource, node);
                    self.histories_mut(&entry).retain(|history| history.id != entry.id);
                }
                Event::Fence(node) => {
                    if state.nodes[node].online && cluster.nodes[node].is_cluster() {
                        let node = cluster.nodes[node].name.clone();
                        self.environment.casualties.push(Casualty { node, death: Death::FencedByOwnSide });
                    }
                    self.take_away(schedule, node);
                }
                Event::Shutdown(node) => self.see_off(schedule, node),
                Event::Unfence(node) => {
                    let now = format_compact!("{}", self.clock.now.0.max(1));
                    let status = self.cib_mut().node_status(&cluster.nodes[node].name);
                    status.set_attribute("#node-unfenced", &now);
                    for (name, value) in &digests::unfencing_attributes(schedule, node) {
                        status.set_attribute(name, value);
                    }
                }
            }
        }
        if events.iter().any(|event| matches!(event, Event::Fence(_) | Event::Shutdown(_))) {
            self.recount();
        }
    }

    /// A migration is recorded as the stop and the start that it amounts to.
    fn run(&mut self, schedule: &Schedule, resource: ResourceId, node: NodeId, task: &Task) {
        let Schedule { cluster, state, .. } = schedule;
        let entry = HistoryEntry::new(cluster, state, resource, node);
        match task {
            Task::Monitor => return self.write_probe(&entry, exit_code::NOT_RUNNING),
            Task::MigrateTo => return,
            Task::MigrateFrom => self.succeed(schedule, &entry, Task::Start),
            task => self.succeed(schedule, &entry, task.clone()),
        }
        if cluster.can_be_promoted(resource)
            && self.journal.agents.source_of(cluster.resources[resource].base_name()).is_none()
        {
            let name = &cluster.resources[cluster.root(resource)].name;
            let message =
                format!("the promotion scores of {name} are left as they were, though its agent may change them");
            self.notice("attributes-unknown", message, Some("Add a what-if that sets the value you expect."));
        }
        match cluster.connected_node(resource) {
            Some(remote) if *task != Task::Stop => {
                self.cib_mut().node_status(&cluster.nodes[remote].name).fenced = false;
            }
            Some(remote) if cluster.nodes[remote].wants_to_shut_down() => {
                self.see_off(schedule, remote);
                self.cut_off(cluster, resource);
            }
            _ => {}
        }
    }

    /// Records a success. Of the earlier history, only a failure is kept.
    fn succeed(&mut self, schedule: &Schedule, entry: &HistoryEntry, task: Task) {
        let agent = if task == Task::Start { entry.cluster.resources[entry.resource].agent() } else { None };
        self.drop_leftovers(entry, &task);
        let history = self.history_mut(entry);
        history.operations.retain(|op| op.is_last_failure() && is_failure(op));
        if let Some(agent) = agent {
            (history.agent, history.locked_since) = (agent.clone(), None);
        }
        let digest = digests::parameters(schedule, entry.resource, entry.node, &Task::Start, 0).digest(&|_| true);
        let recorded = Recorded { digest: Some(digest.into()), ..Recorded::default() };
        self.write_with(entry, task, 0, exit_code::OK, &recorded);
    }

    /// Other entries that would be misread without this one's past: the far end of a migration, and those in which
    /// an old release has filed an anonymous instance under other numbers.
    fn drop_leftovers(&mut self, entry: &HistoryEntry, task: &Task) {
        let arrivals = self.history_mut(entry).operations.iter().filter(|op| op.task == Task::MigrateFrom);
        for source in
            arrivals.filter_map(|op| entry.cluster.node_named(op.migration_source.as_ref()?)).collect::<Vec<_>>()
        {
            let departure = HistoryEntry { node: source, id: entry.id.clone(), ..*entry };
            self.history_mut(&departure).operations.retain(|op| op.task != Task::MigrateTo);
        }
        if *task == Task::Start && !entry.cluster.resources[entry.resource].settings.unique {
            self.histories_mut(entry)
                .retain(|other| other.id == entry.id || base_name(&other.id) != base_name(&entry.id));
        }
    }

    fn see_off(&mut self, schedule: &Schedule, node: NodeId) {
        let Schedule { cluster, state, .. } = schedule;
        for resource in cluster.resource_ids() {
            if let Some(lock) = state.resources[resource].lock.filter(|lock| lock.node == node) {
                self.history_mut(&HistoryEntry::new(cluster, state, resource, node)).locked_since = Some(lock.since);
            }
        }
        self.take_away(schedule, node);
    }

    /// A node stays down after fencing, until a what-if brings it back.
    fn take_away(&mut self, schedule: &Schedule, id: NodeId) {
        let (cluster, node) = (&schedule.cluster, &schedule.cluster.nodes[id]);
        self.wipe(&node.name);
        let cib = self.cib_mut();
        if !node.is_cluster() {
            cib.node_status(&node.name).fenced = node.is_remote();
            return;
        }
        let locks = Arc::clone(&cib.node_status(&node.name).history);
        cib.take_down(&node.name);
        cib.node_status(&node.name).history = locks;
        if cib.dc_id.as_ref() == Some(&node.id) {
            let is_fit = |&other: &NodeId| {
                cluster.nodes[other].is_cluster() && other != id && schedule.state.nodes[other].is_sound()
            };
            cib.dc_id = cluster.node_ids().find(is_fit).map(|dc| cluster.nodes[dc].id.clone()).or(cib.dc_id.take());
        }
    }
}
