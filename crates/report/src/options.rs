//! What a session is opened with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{FencingRule, QuorumRule, Release};

/// An input file. It is recognised by its content; the name only appears in reports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// A file with more bytes is refused, so a caller need not read far past this.
    pub const MOST_BYTES: usize = base::limits::INPUT_BYTES.most;

    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> File {
        File { name: name.into(), bytes: bytes.into() }
    }
}

/// A file, and the stack that it is deployed as.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct StackFile {
    pub name: String,
    /// The file's position among those given, from 0.
    pub file: usize,
}

/// How to read the files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct Options {
    /// The present, in seconds since 1970, for the engine has no clock.
    pub now: Option<i64>,
    /// Pacemaker: the release whose reading applies. By default it follows the CIB's `dc-version`.
    pub release: Option<Release>,
    /// Pacemaker: the clock, in any form that Pacemaker reads. By default the CIB's `execution-date`, else `now`.
    pub time: Option<String>,
    /// Pacemaker: the cluster's time zone. By default UTC.
    pub time_zone: Option<String>,
    /// Pacemaker: the file to look at; if it holds no CIB, the last that does. Several CIBs are refused without this.
    pub focus: Option<usize>,
    /// Pacemaker: answer as crm_simulate would, where the cluster would act otherwise. Scores and their verification
    /// always do.
    pub as_simulator: bool,
    /// How quorum is counted, whatever the files say of Corosync. For Swarm, only `always` makes a difference.
    pub quorum: QuorumRule,
    /// Pacemaker: whether the fencing that is configured works.
    pub fencing: FencingRule,
    /// Swarm: the name of the stack whose files `stacks` does not name.
    pub stack: Option<String>,
    /// Swarm: the stacks that some files belong to. Files of one stack are laid over one another.
    pub stacks: Vec<StackFile>,
    /// Swarm: place this service alone, beside what runs already.
    pub only: Option<String>,
    /// Swarm: further constraints. With no service in the files, they make one of one replica.
    pub constraints: Vec<String>,
    /// Swarm: give one possible outcome, and save the time of working out what else chance could give.
    pub no_ranges: bool,
    /// Pacemaker: two files are two versions to compare, even if one is a script or a part of a configuration.
    pub compare: bool,
    /// The values of a stack file's variables, or of those that the files for Ansible's role do not set.
    pub variables: BTreeMap<String, String>,
}
