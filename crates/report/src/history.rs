//! Comparisons: one CIB with the next, and our scores with a cluster's own.

use serde::Serialize;

use crate::{Outcome, Place, Release};

/// What changed from each CIB to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct History {
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Transition {
    /// The name of the earlier file.
    pub from: String,
    /// The name of the later file.
    pub to: String,
    /// The later file's clock, if it records one.
    pub time: Option<String>,
    /// The same, in seconds since 1970.
    pub unix_time: Option<i64>,
    /// One sentence in place of the shifts, if there are none.
    pub headline: Option<String>,
    pub differences: Vec<Difference>,
    pub shifts: Vec<Shift>,
}

impl Transition {
    pub fn differs(&self) -> bool {
        !self.differences.is_empty() || !self.shifts.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub text: String,
    /// In the later file; for something removed, in the earlier.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum DifferenceKind {
    #[default]
    Configuration,
    State,
    Time,
}

/// A resource that the later CIB places otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Shift {
    pub name: String,
    pub outcome: Outcome,
    /// What follows the name, such as `moves from alder to birch`.
    pub text: String,
    /// The positions of the differences that caused it.
    pub causes: Vec<usize>,
}

/// Our scores and our plan against those that a cluster's own `crm_simulate` printed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Verification {
    /// One sentence.
    pub headline: String,
    /// How many pairs of a resource and a node agree.
    pub agreed: usize,
    /// How many could not be compared, having been cut off.
    pub unknown: usize,
    pub mismatches: Vec<Mismatch>,
    /// How many lines of the Transition Summary agree, if the output has one.
    pub agreed_actions: Option<usize>,
    pub action_mismatches: Vec<ActionMismatch>,
    /// If anything differs: whether another release explains it.
    pub explanation: Option<String>,
    /// The nearest release under which nothing differs.
    pub fitting_release: Option<Release>,
}

impl Verification {
    pub fn differences(&self) -> usize {
        self.mismatches.len() + self.action_mismatches.len()
    }
}

/// A line of the Transition Summary that only one side has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct ActionMismatch {
    /// Such as `Move db ( alder -> birch )`.
    pub action: String,
    /// We plan it and the cluster does not, rather than the other way round.
    pub is_ours: bool,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Mismatch {
    pub name: String,
    pub node: String,
    /// It is about promotion scores.
    pub promotion: bool,
    /// The distinct values that we compute.
    pub ours: Vec<String>,
    /// The distinct values that the cluster printed.
    pub theirs: Vec<String>,
    pub place: Option<Place>,
}
