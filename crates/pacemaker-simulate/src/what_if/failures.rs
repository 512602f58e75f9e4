//! The what-ifs that make resources fail, and that clean them up.

use std::cmp::Reverse;

use base::diagnostic::Diagnostic;
use pacemaker_cib::cib::{self, Execution, Task, exit_code};
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::{Cluster, OnFail, Origin, Part};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::State;
use report::Operation;

use super::history::HistoryEntry;
use super::{Situation, refusal};
use crate::edit::Edit;
use crate::lookup::{node_named, resource_named};

impl Situation {
    pub(super) fn fail(&mut self, name: &str, node: Option<&str>, operation: Operation) -> Result<(), Diagnostic> {
        let mut schedule = self.schedule()?;
        let mut victim = Victim::find(&schedule, name, node, operation)?;
        if operation != Operation::Start && victim.is_some_and(|victim| !victim.runs_there) {
            self.notice(
                "settled-first",
                format!("the cluster settles first, since {name} does not run there yet"),
                None,
            );
            self.settle()?;
            schedule = self.schedule()?;
            victim = Victim::find(&schedule, name, node, operation)?.filter(|victim| victim.runs_there);
        }
        let Schedule { cluster, state, .. } = &schedule;
        let (resource, node) = match (victim, node) {
            (Some(Victim { resource, node, .. }), _) => (resource, node),
            (None, Some(node)) if operation == Operation::Start => {
                let node = node_named(cluster, node)?;
                if !state.nodes[node].is_sound() {
                    return Err(refusal(format!("{} is not up, so nothing can fail on it", cluster.nodes[node].name)));
                }
                (first_to_start(cluster, resource_named(cluster, name)?), node)
            }
            (None, Some(node)) => {
                return Err(refusal(format!("{name} does not run on {node}, so it cannot fail there")));
            }
            (None, None) => return Err(refusal(format!("{name} runs nowhere, so it cannot fail"))),
        };
        self.record_failure(cluster, state, resource, node, operation);
        if operation == Operation::Monitor {
            self.tell_agent_of_failure(&schedule, resource, node);
        }
        Ok(())
    }

    pub(super) fn record_failure(
        &mut self,
        cluster: &Cluster,
        state: &State,
        resource: ResourceId,
        node: NodeId,
        operation: Operation,
    ) {
        let entry = HistoryEntry::new(cluster, state, resource, node);
        let own = &state.resources[resource];
        match (operation, monitor_interval(cluster, resource, own.role)) {
            (Operation::Monitor, Some(interval)) => self.write(&entry, Task::Monitor, interval, exit_code::NOT_RUNNING),
            (Operation::Monitor, None) => {
                let name = &cluster.resources[resource].definition.id;
                let message = format!("{name} has no monitor in this role, so the cluster would not see it fail");
                self.notice(
                    "not-monitored",
                    message,
                    Some("The answer is for a failure that `crm_resource --fail` reports."),
                );
                self.write(&entry, Task::Other("asyncmon".into()), 0, exit_code::ERROR);
            }
            (Operation::Stop, _) => self.write(&entry, Task::Stop, 0, exit_code::ERROR),
            (Operation::Start, _) => {
                self.write(&entry, Task::Start, 0, exit_code::ERROR);
                // It cannot be active in two places, so the attempt is over and has been tidied away.
                let runs_elsewhere = own.is_active() && !own.active_on.contains(&node);
                if runs_elsewhere && cluster.on_fail(resource, &Task::Start, 0, own.management) != OnFail::Block {
                    self.write(&entry, Task::Stop, 0, exit_code::OK);
                }
            }
        }
    }

    /// As `crm_resource --cleanup`, which takes in the whole group, clone or bundle.
    pub(super) fn clean_up(&mut self, name: &str, only_on: Option<&str>) -> Result<(), Diagnostic> {
        let (cluster, state) = self.state()?;
        let named = resource_named(&cluster, name)?;
        let only_on = only_on.map(|node| node_named(&cluster, node)).transpose()?;
        let is_asked =
            |&node: &NodeId| only_on.is_none_or(|only| only == node || only == host_of(&cluster, &state, node));
        let mut found_any = false;
        for node in cluster.node_ids().filter(is_asked) {
            for resource in cluster.primitives_in(cluster.root(named)) {
                found_any |= self.forget_failures(&HistoryEntry::new(&cluster, &state, resource, node), &state);
            }
        }
        if !found_any {
            self.notice("already-so", format!("{name} has no failure to clean up"), None);
        }
        let resource = match cluster.resources[named].origin {
            Origin::BundlePart(_) => cluster.resources[cluster.root(named)].name.clone(),
            _ => cluster.resources[named].definition.id.clone(),
        };
        self.edit(Edit::Cleanup { resource, node: only_on.map(|node| cluster.nodes[node].name.clone()) });
        Ok(())
    }

    /// Tells whether there were any. If the last operation failed, a probe is recorded in its place.
    fn forget_failures(&mut self, entry: &HistoryEntry, state: &State) -> bool {
        let HistoryEntry { cluster, resource, node, .. } = *entry;
        let counted = self.forget_fail_counts(cluster, state, resource, node);
        let (id, name) = (&entry.id, entry.node_name());
        let Some(history) = self.cib.status.history(name, id).filter(|_| state.nodes[node].online) else {
            return counted;
        };
        if !history.operations.iter().any(is_failure) {
            return counted;
        }
        let finding = history.in_order().last().copied().filter(|op| is_failure(op)).map(probe_after);
        self.history_mut(entry).operations.retain(|op| finding.is_none() && !is_failure(op));
        if let Some(finding) = finding {
            self.write_probe(entry, finding);
            let found = if finding == exit_code::NOT_RUNNING { "stopped" } else { "running" };
            let message = format!("after the cleanup, a probe is taken to find {id} {found} on {name}");
            self.notice("probe-assumed", message, None);
        }
        true
    }

    pub(super) fn forget_fail_counts(
        &mut self,
        cluster: &Cluster,
        state: &State,
        resource: ResourceId,
        node: NodeId,
    ) -> bool {
        let counts: Vec<&str> = state.fail_records(cluster, resource, node).map(|it| it.attribute.as_str()).collect();
        if !counts.is_empty() {
            self.cib_mut().node_status(&cluster.nodes[node].name).remove_attributes(&|name| counts.contains(&name));
        }
        !counts.is_empty()
    }
}

/// The primitive that is to fail, and where.
#[derive(Clone, Copy)]
struct Victim {
    resource: ResourceId,
    node: NodeId,
    runs_there: bool,
}

impl Victim {
    /// Of a clone, the promoted instance; of a group, the member that starts or stops first.
    fn find(
        schedule: &Schedule,
        name: &str,
        on: Option<&str>,
        operation: Operation,
    ) -> Result<Option<Victim>, Diagnostic> {
        let Schedule { cluster, state, assignment, .. } = schedule;
        let named = resource_named(cluster, name)?;
        let on = on.map(|node| node_named(cluster, node)).transpose()?;
        let is_meant = |&id: &ResourceId| id == named || cluster.resources[id].definition.id == name;
        let mut primitives: Vec<ResourceId> =
            cluster.subtree(cluster.root(named)).filter(is_meant).flat_map(|id| cluster.primitives_in(id)).collect();
        if operation == Operation::Stop {
            primitives.reverse();
        }
        let victims = primitives.into_iter().flat_map(|resource| {
            let running = state.resources[resource].active_on.iter().filter(|&&node| state.nodes[node].is_sound());
            let running = running.map(move |&node| Victim { resource, node, runs_there: true });
            let coming =
                assignment.node(cluster, resource).filter(|node| !state.resources[resource].active_on.contains(node));
            running.chain(coming.map(|node| Victim { resource, node, runs_there: false }))
        });
        let is_there = |it: &Victim| on.is_none_or(|on| it.node == on || host_of(cluster, state, it.node) == on);
        Ok(victims.filter(is_there).min_by_key(|victim| {
            let part = &cluster.resources[victim.resource];
            let is_scaffolding = matches!(part.origin, Origin::BundlePart(_));
            let is_due = victim.runs_there != (operation == Operation::Start);
            (!is_due, is_scaffolding, !part.is_part(Part::Container), Reverse(state.resources[victim.resource].role))
        }))
    }
}

/// The node itself, or the one on which its container runs.
fn host_of(cluster: &Cluster, state: &State, node: NodeId) -> NodeId {
    let container = cluster.nodes[node].container();
    container.and_then(|container| state.resources[container].active_on.first().copied()).unwrap_or(node)
}

fn first_to_start(cluster: &Cluster, resource: ResourceId) -> ResourceId {
    let container = cluster.resources[resource].as_bundle().and_then(|bundle| bundle.containers().next());
    container.or_else(|| cluster.primitives_in(resource).next()).unwrap_or(resource)
}

/// Of the monitor that would find it failed in this role.
pub fn monitor_interval(cluster: &Cluster, resource: ResourceId, role: Role) -> Option<u32> {
    let operations = cluster.resources[resource].definition.operations.iter();
    let monitors = operations.filter(|op| op.name == "monitor" && op.interval_ms > 0 && op.enabled);
    let watches = |op: &&cib::OperationDef| match op.role {
        Some(Role::Stopped) => false,
        watched => (watched == Some(Role::Promoted)) == (role == Role::Promoted),
    };
    monitors.filter(watches).map(|op| op.interval_ms).min()
}

/// A probe that finds a resource running is recorded as a last failure, but does not count as one.
pub(super) fn is_failure(op: &cib::Operation) -> bool {
    use exit_code::{DEGRADED, DEGRADED_PROMOTED, NOT_RUNNING, OK, PROMOTED};
    let is_sound = match op.exit_code {
        Some(DEGRADED | DEGRADED_PROMOTED) => true,
        Some(OK | NOT_RUNNING | PROMOTED) if op.is_probe() => true,
        code => code == op.expected_exit_code,
    };
    match op.execution {
        None | Some(Execution::Pending) => false,
        Some(Execution::Done) => !is_sound,
        Some(_) => true,
    }
}

/// What a probe answers once the fault is mended: the failed operation is taken to have changed nothing.
fn probe_after(failed: &cib::Operation) -> u8 {
    match (&failed.task, failed.exit_code) {
        (Task::Start | Task::MigrateFrom, _) | (_, Some(exit_code::NOT_RUNNING)) => exit_code::NOT_RUNNING,
        _ if failed.is_probe() => exit_code::NOT_RUNNING,
        (Task::Demote, _) => exit_code::PROMOTED,
        _ if failed.expected_exit_code == Some(exit_code::PROMOTED) => exit_code::PROMOTED,
        _ => exit_code::OK,
    }
}
