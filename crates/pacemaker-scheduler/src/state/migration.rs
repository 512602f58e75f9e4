//! Live migrations that failed or have not finished. Each leaves entries on two nodes, which must be read together.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Execution, Operation, Task, exit_code};
use pacemaker_cib::ids::NodeId;
use pacemaker_cib::role::Role;

use super::replay::HistoryReplay;
use super::{Migration, ResourceHealth};

/// What one end of a migration has on record for the resource.
#[derive(Clone, Copy)]
struct MigrationEnd<'a> {
    name: &'a str,
    operations: &'a [Operation],
}

impl<'a> MigrationEnd<'a> {
    /// The operation that passes `test`, if there is exactly one.
    fn only(self, test: impl Fn(&Operation) -> bool) -> Option<&'a Operation> {
        let mut found = self.operations.iter().filter(|op| test(op));
        found.next().filter(|_| found.next().is_none())
    }

    fn sending_to(self, target: MigrationEnd) -> Option<&'a Operation> {
        self.only(|op| op.task == Task::MigrateTo && op.migration_target.as_deref() == Some(target.name))
    }

    fn receiving_from(self, source: MigrationEnd) -> Option<&'a Operation> {
        self.only(|op| op.task == Task::MigrateFrom && op.migration_source.as_deref() == Some(source.name))
    }

    /// Whether the node has never reported on the resource, not even by a probe.
    fn is_unknown(self) -> bool {
        self.operations.iter().all(|op| op.exit_code.is_none_or(|code| code == exit_code::UNKNOWN))
    }

    /// Whether a stop has succeeded after `reference`, which is of the same node. Without one, any stop will do.
    fn stopped_after(self, reference: Option<&Operation>) -> bool {
        let stop = self.only(|op| op.task == Task::Stop).filter(|op| ended_with(op, exit_code::OK));
        stop.is_some_and(|stop| reference.is_none_or(|reference| stop.call_id > reference.call_id))
    }

    fn acted_after(self, reference: &Operation) -> bool {
        let acts = |op: &&Operation| matches!(op.task, Task::Start | Task::Stop | Task::MigrateTo | Task::MigrateFrom);
        self.operations.iter().filter(acts).any(|op| op.compare_age(reference).is_gt())
    }

    /// Whether something later says more about the resource on this node than `reference` does.
    fn has_news_after(self, reference: &Operation) -> bool {
        let found_stopped =
            self.only(|op| op.task == Task::Monitor).filter(|op| ended_with(op, exit_code::NOT_RUNNING));
        self.acted_after(reference) || found_stopped.is_some_and(|op| op.compare_age(reference).is_gt())
    }
}

fn ended_with(op: &Operation, code: u8) -> bool {
    op.execution == Some(Execution::Done) && op.exit_code == Some(code)
}

impl<'a> HistoryReplay<'a> {
    /// After a successful `migrate_to` on this node.
    pub(super) fn sent(&mut self, op: &'a Operation) {
        let Some((source, target)) = self.ends(op).filter(|(source, _)| self.is_here(*source)) else { return };
        let arrival = target.receiving_from(source);
        let heeds_all = self.heeds_all_results();
        let source_moved_on = heeds_all && source.acted_after(op);
        let target_moved_on = heeds_all && target.has_news_after(arrival.unwrap_or(op));
        if (source_moved_on && (arrival.is_some() || target_moved_on)) || (!heeds_all && source.stopped_after(Some(op)))
        {
            return;
        }
        let node = self.node;
        if arrival.is_some_and(|arrival| ended_with(arrival, exit_code::OK)) {
            self.own().role = Role::Stopped;
            return self.own().left_behind_on.push(node);
        }

        self.own().role = Role::Started;
        let arrival_failed = arrival.is_some_and(|arrival| arrival.execution != Some(Execution::Pending));
        let awaits_probe = target.is_unknown() && self.cluster.cib.has(Behaviour::CleanedMigrationTargetIsProbed);
        match self.online(target) {
            Some(_) if !arrival_failed && awaits_probe => {}
            Some(target) if !target_moved_on => {
                self.state.activate(self.cluster, self.resource, target);
                if !arrival_failed && self.state.nodes[node].online {
                    self.own().migration = Some(Migration { source: node, target });
                }
            }
            _ if arrival_failed && !heeds_all => {}
            _ if arrival_failed || !source_moved_on => {
                self.own().worsen(ResourceHealth::Broken);
                self.own().can_migrate = false;
            }
            _ => {}
        }
    }

    /// After a failed `migrate_to` on this node: the resource may be on both ends.
    pub(super) fn failed_to_send(&mut self, op: &'a Operation) {
        let Some((source, target)) = self.ends(op).filter(|(source, _)| self.is_here(*source)) else { return };
        self.own().role = Role::Started;
        let arrival = target.receiving_from(source).filter(|arrival| ended_with(arrival, exit_code::OK));
        if self.may_still_hold(target, arrival, op) {
            self.activate_on(target);
        } else if !source.acted_after(op) && (arrival.is_none() || self.heeds_all_results()) {
            let node = self.node;
            self.own().left_behind_on.push(node);
        }
    }

    /// After a failed `migrate_from` on this node: likewise.
    pub(super) fn failed_to_receive(&mut self, op: &'a Operation) {
        let Some((source, target)) = self.ends(op).filter(|(_, target)| self.is_here(*target)) else { return };
        self.own().role = Role::Started;
        let departure = source.sending_to(target).filter(|departure| ended_with(departure, exit_code::OK));
        if self.may_still_hold(source, departure, op) {
            self.activate_on(source);
        }
    }

    /// Whether the resource may be on the other end of a failed migration, given what that end did toward it.
    fn may_still_hold(&self, end: MigrationEnd, its_part: Option<&Operation>, failure: &Operation) -> bool {
        if self.heeds_all_results() {
            !end.is_unknown() && !end.has_news_after(its_part.unwrap_or(failure))
        } else {
            !end.stopped_after(its_part)
        }
    }

    fn heeds_all_results(&self) -> bool {
        self.cluster.cib.has(Behaviour::LaterResultsEndMigration)
    }

    fn ends(&self, op: &'a Operation) -> Option<(MigrationEnd<'a>, MigrationEnd<'a>)> {
        let cluster = self.cluster;
        let end = |name: &'a str| {
            let history = cluster.cib.status.history(name, &cluster.resources[self.resource].name);
            MigrationEnd { name, operations: history.map_or(&[], |history| &history.operations) }
        };
        Some((end(op.migration_source.as_ref()?), end(op.migration_target.as_ref()?)))
    }

    fn is_here(&self, end: MigrationEnd) -> bool {
        end.name.eq_ignore_ascii_case(&self.cluster.nodes[self.node].name)
    }

    fn online(&self, end: MigrationEnd) -> Option<NodeId> {
        self.cluster.node_named(end.name).filter(|&node| self.state.nodes[node].online)
    }

    fn activate_on(&mut self, end: MigrationEnd) {
        if let Some(node) = self.online(end) {
            self.state.activate(self.cluster, self.resource, node);
        }
    }
}
