//! Texts that go to and from an editor or a file.

use serde::{Deserialize, Serialize};

/// A text with a file name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Document {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Csv,
    Markdown,
    Json,
    Html,
}

/// A word that an editor can offer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Completion {
    pub label: String,
    /// What it is, such as `node` or `resource`.
    pub kind: &'static str,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    /// A CIB or a part of one, as XML or as crmsh or pcs text.
    Configuration,
    /// The output of `crm_mon` and its kin.
    Status,
    /// The output of `crm_simulate -s`.
    Scores,
    /// What decides quorum and resets: corosync.conf, the output of `corosync-quorumtool` and its kin, SBD's settings.
    Environment,
    Nodes,
    /// Swarm services, or bare constraints.
    Services,
    Tasks,
    /// The output of `docker volume inspect`.
    Volumes,
    /// Docker commands that change what exists.
    Changes,
    /// The `NAME=value` lines of a `.env` file.
    Variables,
    /// What must hold of a cluster, one sentence to a line.
    Requirements,
    #[default]
    Unknown,
}
