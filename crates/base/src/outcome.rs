//! What a cluster does to a resource, and what becomes of it.

use serde::Serialize;

/// The first word of a line of the plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    #[default]
    Start,
    Stop,
    Move,
    Migrate,
    Restart,
    Recover,
    Reload,
    Promote,
    Demote,
    #[strum(serialize = "Re-promote")]
    RePromote,
    Fence,
    Shutdown,
}

impl Verb {
    /// As crm_simulate words it.
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// What becomes of a resource or service.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It runs, and nothing happens to it. Also a row with nothing to report.
    #[default]
    Stays,
    Starts,
    Moves,
    Restarts,
    Promoted,
    Demoted,
    /// It runs now, and will not.
    Stops,
    /// It does not run, though it should.
    Stopped,
    /// It does not run, as was asked.
    Disabled,
    /// The cluster does not manage it.
    Unmanaged,
    /// It has a node, but what it needs cannot happen.
    Blocked,
    /// Fewer instances or tasks run than should, or none is promoted.
    Degraded,
    /// It starts again on another node, without the data of its local volume or bind mount.
    LeavesData,
    /// It is active, or promoted, on several sides of a split.
    RunsTwice,
    /// The manager refuses it.
    Refused,
    Unknown,
}

impl Outcome {
    /// Whether something does not run as it should.
    pub fn is_trouble(self) -> bool {
        matches!(self, Outcome::Stops | Outcome::Stopped | Outcome::Blocked | Outcome::Degraded | Outcome::Refused)
            || matches!(self, Outcome::RunsTwice | Outcome::LeavesData)
    }

    /// Whether there is nothing to tell.
    pub fn is_settled(self) -> bool {
        matches!(self, Outcome::Stays | Outcome::Disabled)
    }
}
