//! The input without its private values, ready to be passed on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Change, Document, StackFile};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[serde(default)]
pub struct RedactOptions {
    /// Also rename hosts and addresses.
    pub rename: bool,
    /// The names whose values stay as they are, as [`Values::name`] spells them.
    pub keep: Vec<String>,
    pub setup: Setup,
}

/// What was given beside the files, and can hold a private value or name a host. The fields are those of `Options`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(default)]
pub struct Setup {
    pub variables: BTreeMap<String, String>,
    pub stack: Option<String>,
    pub stacks: Vec<StackFile>,
    pub only: Option<String>,
    pub constraints: Vec<String>,
    /// The what-ifs.
    pub changes: Vec<Change>,
    /// Those of `TestOptions`, line for line. A comment, or a line that is no requirement, comes back empty.
    pub requirements: Vec<String>,
    /// The attribute or label of `TestOptions` that tells a node's site.
    pub by: Option<String>,
}

/// The input without its private values. Its files and its setup together give the same answers as before.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Redaction {
    /// One for each file given.
    pub files: Vec<Document>,
    /// Without the variables that the files no longer use.
    pub setup: Setup,
    /// What was replaced, by kind and then by name.
    pub removed: Vec<Values>,
    /// The settings whose values stay, likewise. Ids, names, agents, scores and times stay too, and are not listed.
    pub kept: Vec<Values>,
    /// Each old name with its new one. It is for the user alone.
    pub renamed: Vec<[String; 2]>,
    /// What could not be kept the same, in whole sentences.
    pub caveats: Vec<String>,
}

/// The values of one name that were treated alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Values {
    /// What `keep` takes. Text that has no name is `comments` or `unread-lines`.
    pub name: String,
    pub kind: ValueKind,
    pub treatment: Treatment,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum ValueKind {
    Parameter,
    MetaAttribute,
    ClusterOption,
    NodeAttribute,
    Label,
    /// Of a shell, a stack file or a container.
    Variable,
    /// Any other XML attribute, key or flag, such as `description` or `command`.
    Field,
    /// Comments, and lines that were not read.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Treatment {
    /// Placement does not read it.
    Removed,
    /// Placement compares it, but it looks secret. It is replaced by a value that compares alike.
    StandIn,
    /// It stays, as placement reads it.
    Read,
    /// It stays, as `keep` names it.
    Requested,
}
