//! What a recorded result amounts to.

use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_cib::cib::exit_code::{
    DEGRADED, DEGRADED_PROMOTED, INVALID_PARAMETER, NO_PERMISSION, NOT_CONFIGURED, NOT_INSTALLED, NOT_RUNNING, OK,
    PROMOTED, UNIMPLEMENTED,
};
use pacemaker_cib::cib::{Execution, Operation, Task};

/// A result in its plainest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OperationResult {
    pub execution: Execution,
    pub exit_code: u8,
    /// Whether the exit code is the agent's own word, as opposed to a stand-in after a timeout or the like.
    pub answered: bool,
}

impl OperationResult {
    pub(super) const NOT_RUNNING: OperationResult =
        OperationResult { execution: Execution::Done, exit_code: NOT_RUNNING, answered: true };

    /// An unmanaged resource that is found stopped has not failed: it is not the cluster's to keep running.
    pub(super) fn of(op: &Operation, is_managed: bool, behaviours: Behaviours) -> Option<OperationResult> {
        let may_be_degraded = op.task == Task::Monitor || behaviours.has(Behaviour::AnyOperationMayBeDegraded);
        let exit_code = match op.exit_code? {
            DEGRADED if may_be_degraded => OK,
            DEGRADED_PROMOTED if may_be_degraded => PROMOTED,
            other => other,
        };
        let execution = op.execution?;
        if !matches!(execution, Execution::Done | Execution::Error) {
            return Some(OperationResult { execution, exit_code, answered: false });
        }
        let as_expected = op.expected_exit_code == Some(exit_code);
        let done_if = |holds: bool| if holds { Execution::Done } else { Execution::Error };
        let execution = match exit_code {
            OK => done_if(as_expected || (op.is_probe() && op.expected_exit_code == Some(NOT_RUNNING))),
            NOT_RUNNING => done_if(as_expected || op.is_probe() || !is_managed),
            PROMOTED => done_if(as_expected || op.is_probe()),
            NOT_CONFIGURED => Execution::FatalError,
            UNIMPLEMENTED if op.interval_ms > 0 => Execution::NotSupported,
            UNIMPLEMENTED | NOT_INSTALLED | INVALID_PARAMETER | NO_PERMISSION => Execution::HardError,
            _ => Execution::Error,
        };
        Some(OperationResult { execution, exit_code, answered: true })
    }
}

/// A probe that could not work on its node. It shows that the resource is not running there.
pub(super) fn is_unusable_probe(op: &Operation) -> bool {
    op.is_probe()
        && (matches!(op.exit_code, Some(NOT_INSTALLED | INVALID_PARAMETER))
            || op.execution == Some(Execution::NotInstalled))
}
