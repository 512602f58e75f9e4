//! When an entry of the history is too old to count, and when failures are to be cleared.

use pacemaker_cib::cib::{Execution, Operation, Task, Viewpoint, exit_code};

use super::Demand;
use super::failcount::is_blocking_failure;
use super::replay::HistoryReplay;

impl HistoryReplay<'_> {
    /// Tells whether `op` has expired, and asks for failures to be cleared if their time has come.
    pub(super) fn settle_expiry(&mut self, op: &Operation) -> bool {
        // A missing agent does not come back by waiting.
        if op.execution == Some(Execution::NotInstalled) {
            return false;
        }
        let (cluster, resource, node) = (self.cluster, self.resource, self.node);
        let is_old = self.is_past_timeout(op);
        let on_record = self.state.recorded_failures(cluster, resource, node);
        if on_record.count.is_positive() && is_blocking_failure(cluster, resource, op) {
            self.own().failure_timeout_s = None;
        }
        let still_counts = !self.state.fail_count(cluster, resource, node).is_zero();
        if let Some(expiry) = self.state.failures_expire(cluster, resource, node).filter(|_| still_counts) {
            self.state.next_expiry.note(expiry);
        }

        let expired = is_old && !still_counts;
        let must_clear = if expired {
            !on_record.is_zero() || (op.is_last_failure() && self.settings().waits_to_reconnect)
        } else {
            self.failed_with_other_parameters(op)
        };
        if must_clear {
            self.state.demands.push(Demand::ClearFailures(resource, node));
        }
        expired && !tells_state(op)
    }

    fn is_past_timeout(&self, op: &Operation) -> bool {
        let deadline = op.changed_at.zip(self.state.resources[self.resource].failure_timeout_s);
        deadline.is_some_and(|(at, timeout)| self.cluster.clock.now >= at.plus(timeout)) && !self.awaits_fencing(op)
    }

    /// A lost remote node is not tried again until it has been fenced.
    fn awaits_fencing(&self, op: &Operation) -> bool {
        self.settings().waits_to_reconnect
            && self.cluster.options.fencing
            && op.task == Task::Monitor
            && op.interval_ms > 0
            && self.cluster.connected_node(self.resource).is_some_and(|remote| !self.state.nodes[remote].was_fenced)
    }

    /// New parameters may have mended the fault. An address that depends on the placement is compared after it.
    fn failed_with_other_parameters(&self, op: &Operation) -> bool {
        let (cluster, resource, node) = (self.cluster, self.resource, self.node);
        if !op.is_last_failure()
            || !matches!(op.task, Task::Start | Task::Monitor)
            || cluster.connects_to_host(resource)
        {
            return false;
        }
        let parameters = cluster.operation_parameters(resource, node, &op.task, op.interval_ms);
        // Here crm_simulate takes even a mask for a new value.
        let heeds_masks = cluster.cib.viewpoint == Viewpoint::Cluster;
        parameters.differ_from(&op.recorded)
            && !(heeds_masks && cluster.differ_by_masks(resource, node, &parameters, &op.recorded))
    }
}

/// A probe that found the resource running or stopped is all that we know of it, however old.
fn tells_state(op: &Operation) -> bool {
    use exit_code::{DEGRADED, DEGRADED_PROMOTED, NOT_RUNNING, OK, PROMOTED};
    op.is_probe() && matches!(op.exit_code, Some(OK | NOT_RUNNING | PROMOTED | DEGRADED | DEGRADED_PROMOTED))
}
