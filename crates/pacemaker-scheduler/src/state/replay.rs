//! Going through one resource's operations on one node, oldest first.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Execution, Operation, Task, exit_code};
use pacemaker_cib::ids::{FailureId, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::outcome::{OperationResult, is_unusable_probe};
use super::{AffectedCells, Blocked, Demand, Failure, ResourceHealth, ResourceState, State};
use crate::board::{Cause, FailureBan, ScoreChange};
use crate::cluster::{Cluster, OnFail, Settings};

/// What the failures that still stand call for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recovery {
    pub on_fail: OnFail,
    pub failure: Option<FailureId>,
}

pub(super) struct HistoryReplay<'a> {
    pub cluster: &'a Cluster,
    pub state: &'a mut State,
    pub resource: ResourceId,
    pub node: NodeId,
    recovery: Recovery,
    last_failure: Option<&'a Operation>,
}

impl State {
    /// Leaves the resource in the role that it has on `node`.
    pub(super) fn replay(
        &mut self,
        cluster: &Cluster,
        resource: ResourceId,
        node: NodeId,
        history: &[&Operation],
    ) -> Recovery {
        let mut replay =
            HistoryReplay { cluster, state: self, resource, node, recovery: Recovery::default(), last_failure: None };
        for op in history {
            replay.step(op);
        }
        replay.recovery
    }
}

impl<'a> HistoryReplay<'a> {
    pub(super) fn own(&mut self) -> &mut ResourceState {
        &mut self.state.resources[self.resource]
    }

    pub(super) fn settings(&self) -> &'a Settings {
        &self.cluster.resources[self.resource].settings
    }

    fn step(&mut self, op: &'a Operation) {
        let cib = &self.cluster.cib;
        let outcome = OperationResult::of(op, self.own().is_managed(), cib.behaviours);
        let Some(outcome) = outcome.filter(|_| self.bears_on_state(&op.task)) else { return };
        let expired = self.settle_expiry(op);

        // Inside a bundle, an agent that seems to be missing is a real failure.
        if is_unusable_probe(op)
            && cib.has(Behaviour::UnusableProbeMeansStopped)
            && self.cluster.bundle_of(self.resource).is_none()
        {
            return self.unusable_probe(op, outcome, expired);
        }
        let is_dropped = expired && Some(outcome.exit_code) != op.expected_exit_code && self.drop_expired_failure(op);
        if !is_dropped || cib.has(Behaviour::ExpiredFailureTellsRole) {
            self.believe_agent(op, outcome, expired && cib.has(Behaviour::ExpiredFailureIsHarmless));
        }
        match outcome.execution {
            _ if is_dropped => {}
            Execution::Pending => self.pending(op),
            Execution::Done => self.success(op, Some(outcome.exit_code)),
            _ => self.failure(op, outcome),
        }
    }

    fn bears_on_state(&self, task: &Task) -> bool {
        match task {
            Task::Other(name) if self.cluster.cib.has(Behaviour::CustomOperationsAreIgnored) => name == "asyncmon",
            Task::Other(name) => name != "notify" && name != "meta-data",
            _ => true,
        }
    }

    /// Some answers tell the role outright, whatever was asked.
    fn believe_agent(&mut self, op: &Operation, outcome: OperationResult, expired: bool) {
        match (outcome.exit_code, outcome.execution) {
            _ if !outcome.answered => {}
            (exit_code::NOT_RUNNING, Execution::Done) => {
                self.own().role = Role::Stopped;
                self.forgive();
            }
            _ if expired && op.expected_exit_code != Some(exit_code::PROMOTED) => {}
            (exit_code::PROMOTED, _) => self.own().role = Role::Promoted,
            _ if expired => {}
            (exit_code::FAILED_PROMOTED | exit_code::DEGRADED_PROMOTED, _) => self.own().role = Role::Promoted,
            (_, Execution::HardError) if op.task == Task::Stop && !self.state.can_fence(self.cluster, self.node) => {
                self.own().block(Blocked::Failure);
            }
            _ => {}
        }
    }

    fn unusable_probe(&mut self, op: &Operation, outcome: OperationResult, expired: bool) {
        self.believe_agent(op, OperationResult::NOT_RUNNING, expired);
        if expired && op.exit_code != op.expected_exit_code {
            // Forgetting the result gets the node probed again.
            self.own().role = Role::Unknown;
        } else {
            let failure = self.record(op, outcome, OnFail::Ignore);
            self.ban_here(self.cluster.answerable_for(self.resource), failure, FailureBan::FailedProbe);
        }
    }

    /// An expired failure of a recurring operation stands until that operation can be run again.
    fn drop_expired_failure(&mut self, op: &Operation) -> bool {
        let can_repeat = op.interval_ms > 0 && self.state.nodes[self.node].is_sound();
        if can_repeat {
            self.state.demands.push(Demand::Repeat(self.resource, self.node));
        }
        can_repeat || op.interval_ms == 0
    }

    fn pending(&mut self, op: &Operation) {
        let has_failed_since =
            self.last_failure.is_some_and(|failure| failure.repeats(op) && failure.changed_at >= op.changed_at);
        if has_failed_since && self.cluster.cib.has(Behaviour::FailureEndsPendingOperation) {
            return;
        }
        match op.task {
            Task::Start => {
                self.own().start_pending = true;
                self.own().role = self.running_role();
            }
            Task::Promote => self.own().role = Role::Promoted,
            // The source is lost, so nobody will tell whether the resource arrived.
            Task::MigrateTo if self.state.nodes[self.node].unclean => {
                let target = op.migration_target.as_ref().and_then(|name| self.cluster.node_named(name));
                self.state.demands.extend(target.map(|node| Demand::Stop(self.resource, node)));
            }
            _ => {}
        }
        if !op.is_probe() {
            let node = self.node;
            self.own().pending_on.get_or_insert(node);
        }
    }

    fn success(&mut self, op: &'a Operation, exit_code: Option<u8>) {
        let role = self.own().role;
        let at_least_running = if role.is_active() { role } else { self.running_role() };
        let (role, mends) = match (&op.task, exit_code) {
            (_, Some(exit_code::NOT_INSTALLED)) => (Role::Stopped, false),
            (_, Some(exit_code::NOT_RUNNING)) => (role, true),
            (Task::Monitor, _) => (at_least_running, self.last_failure.is_some_and(|failure| failure.repeats(op))),
            (Task::Start | Task::MigrateFrom, _) => (Role::Started, true),
            (Task::Stop, _) => (Role::Stopped, true),
            (Task::Promote, _) => (Role::Promoted, true),
            (Task::Demote, _) => (Role::Unpromoted, self.recovery.on_fail == OnFail::Demote),
            (Task::MigrateTo, _) => return self.sent(op),
            (Task::Other(_), _) => (at_least_running, false),
        };
        self.own().role = role;
        let outlasts_success = match self.recovery.on_fail {
            OnFail::Stop | OnFail::Ban | OnFail::Standby | OnFail::Fence => true,
            OnFail::ResetRemote => self.settings().waits_to_reconnect,
            _ => false,
        };
        if mends && !outlasts_success {
            self.forgive();
        }
    }

    fn forgive(&mut self) {
        self.recovery = Recovery::default();
        (self.own().next_role, self.own().held_by) = (Role::Unknown, None);
    }

    fn failure(&mut self, op: &'a Operation, outcome: OperationResult) {
        let (cluster, resource) = (self.cluster, self.resource);
        if outcome.execution == Execution::NotConnected
            && let Some(connection) = cluster.nodes[self.node].connection().map(|id| &mut self.state.resources[id])
            && connection.is_managed()
        {
            connection.worsen(ResourceHealth::Broken);
        }
        let on_fail = cluster.on_fail(resource, &op.task, op.interval_ms, self.own().management);
        let failure = self.record(op, outcome, on_fail);
        // Restarting the container stops what is inside, so a failed stop is no worse than a successful one.
        let is_excused = on_fail == OnFail::Ignore || (on_fail == OnFail::RestartContainer && op.task == Task::Stop);
        if is_excused && outcome.execution != Execution::NotInstalled {
            self.success(op, op.expected_exit_code);
            self.own().ignores_failure = true;
            if on_fail == OnFail::RestartContainer && self.recovery.on_fail <= OnFail::Restart {
                self.recovery = Recovery { on_fail, failure: Some(failure) };
            }
            return;
        }

        self.last_failure = Some(op);
        if is_excused && on_fail == OnFail::Ignore {
            self.recovery = Recovery { on_fail: OnFail::Ban, failure: Some(failure) };
        } else if on_fail > self.recovery.on_fail {
            self.recovery = Recovery { on_fail, failure: Some(failure) };
        }
        self.role_after_failure(op, outcome, on_fail, failure);
        self.hold_after_failure(op, on_fail, failure);
        let answerable = cluster.answerable_for(resource);
        match outcome.execution {
            Execution::HardError | Execution::NotInstalled => self.ban_here(answerable, failure, FailureBan::HardError),
            Execution::FatalError => {
                self.state.ban_everywhere(answerable, Cause::Failure(failure, FailureBan::FatalError));
            }
            _ => {}
        }
    }

    /// Assumes the most that the failed operation could have left running.
    fn role_after_failure(&mut self, op: &'a Operation, outcome: OperationResult, on_fail: OnFail, failure: FailureId) {
        match op.task {
            Task::Stop => self.ban_here(self.resource, failure, FailureBan::FailedStop),
            Task::MigrateTo => self.failed_to_send(op),
            Task::MigrateFrom => self.failed_to_receive(op),
            Task::Promote => self.own().role = Role::Promoted,
            Task::Demote if on_fail == OnFail::Block => {
                self.own().role = Role::Promoted;
                self.own().hold(Role::Stopped, Cause::Failure(failure, FailureBan::OnFailStop));
            }
            Task::Demote if outcome.exit_code == exit_code::NOT_RUNNING => self.own().role = Role::Stopped,
            Task::Demote => self.own().role = Role::Unpromoted,
            _ => {}
        }
        if op.is_probe() && outcome.exit_code == exit_code::NOT_INSTALLED {
            self.own().role = Role::Stopped;
        } else if !self.own().role.is_active() {
            self.own().role = self.running_role();
        }
    }

    fn hold_after_failure(&mut self, op: &Operation, on_fail: OnFail, failure: FailureId) {
        let stays_down =
            on_fail == OnFail::Stop || (on_fail == OnFail::ResetRemote && self.settings().waits_to_reconnect);
        let (role, ban) = match self.configured_role_after_failure(op) {
            _ if stays_down => (Role::Stopped, FailureBan::OnFailStop),
            Some(role) => (role, FailureBan::RoleAfterFailure),
            None if op.task == Task::Promote => (Role::Unpromoted, FailureBan::FailedPromotion),
            None => return,
        };
        let cause = Cause::Failure(failure, ban);
        if role != Role::Started && self.own().next_role < role {
            self.own().hold(role, cause);
        }
        if role == Role::Stopped {
            let outermost = self.cluster.outermost(self.resource);
            let anonymous = self.cluster.resources[outermost].is_anonymous_clone();
            self.state.ban_own_row(if anonymous { outermost } else { self.resource }, cause);
        }
    }

    fn configured_role_after_failure(&self, op: &Operation) -> Option<Role> {
        if self.cluster.cib.has(Behaviour::LegacyFeaturesAreDropped) {
            return None;
        }
        Role::parse(self.cluster.operation_meta(self.resource, &op.task, op.interval_ms).get("role_after_failure")?)
    }

    fn running_role(&self) -> Role {
        if self.cluster.can_be_promoted(self.resource) { Role::Unpromoted } else { Role::Started }
    }

    fn ban_here(&mut self, resource: ResourceId, failure: FailureId, ban: FailureBan) {
        self.state.affect(resource, AffectedCells::Node(self.node), ScoreChange::BAN, Cause::Failure(failure, ban));
    }

    fn record(&mut self, op: &Operation, outcome: OperationResult, on_fail: OnFail) -> FailureId {
        self.state.failures.push(Failure {
            resource: self.resource,
            node: self.node,
            task: op.task.clone(),
            interval_ms: op.interval_ms,
            execution: outcome.execution,
            exit_code: outcome.exit_code,
            exit_reason: op.exit_reason.clone(),
            on_fail,
            at: op.changed_at,
            span: op.span,
        })
    }
}
