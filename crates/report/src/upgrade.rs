//! What another release of Pacemaker would make of a cluster.

use serde::Serialize;

use crate::{Commands, Outcome, Place, Release};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Upgrade {
    pub from: Release,
    pub to: Release,
    /// What changes, counted.
    pub headline: String,
    /// Whether there is anything but notes without effects.
    pub changes_anything: bool,
    /// The gravest first.
    pub concerns: Vec<Concern>,
    /// What was tried, and what was not.
    pub scope: Vec<String>,
}

/// One thing that the other release treats otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Concern {
    pub kind: ConcernKind,
    pub text: String,
    pub place: Option<Place>,
    /// Several if they only have the effects together.
    pub behaviours: Vec<BehaviourChange>,
    pub effects: Vec<UpgradeEffect>,
    pub rewrite: Option<Rewrite>,
    /// What to do about it, which was not tested.
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum ConcernKind {
    /// The release does not load the configuration.
    Refused,
    Dropped,
    /// It stays in the configuration, with another meaning.
    ReadOtherwise,
    /// The configuration means the same, and the scheduler decides otherwise.
    ScheduledOtherwise,
    /// A spelling that is converted, or a default that changes.
    #[default]
    Note,
}

impl ConcernKind {
    pub fn label(self) -> &'static str {
        match self {
            ConcernKind::Refused => "refused",
            ConcernKind::Dropped => "dropped",
            ConcernKind::ReadOtherwise => "read otherwise",
            ConcernKind::ScheduledOtherwise => "scheduled otherwise",
            ConcernKind::Note => "note",
        }
    }
}

/// A row of the manual's table of differences between releases.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct BehaviourChange {
    pub name: String,
    /// What differs, and since which release.
    pub text: String,
}

/// A resource that ends up otherwise than under today's release, or a node that only one of the two fences.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct UpgradeEffect {
    /// The node after whose loss it happens. With none, it happens at once.
    pub without: Option<String>,
    pub name: String,
    pub outcome: Outcome,
    /// What follows the name.
    pub text: String,
    pub place: Option<Place>,
}

/// An edit to make before the upgrade. With the other rewrites, it was tested to keep today's placement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Rewrite {
    pub text: String,
    /// For the tools of today's release. Empty if the edit is one to make by hand.
    pub commands: Vec<Commands>,
}
