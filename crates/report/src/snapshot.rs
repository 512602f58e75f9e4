//! What a report archive gives: one of its states, or a copy that can be passed on.

use serde::Serialize;

use crate::{Document, Finding, Options, Redaction, Release};

/// The cluster at one moment of an archive, as plain files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Snapshot {
    /// The CIB, and then what goes with it, such as corosync.conf.
    pub files: Vec<Document>,
    /// The CIB's path in the archive.
    pub member: String,
    /// When it was recorded, in seconds since 1970. It stands for `Options::now`.
    pub unix_time: Option<i64>,
    /// The time that was asked for, if any. It is for `Options::time`, unless the user names another.
    pub time: Option<String>,
    /// For `Options::time_zone` likewise.
    pub time_zone: Option<String>,
    /// For `Options::release` likewise. It is absent if the CIB names its own.
    pub release: Option<Release>,
    /// Which state this is, and which members could not be read.
    pub findings: Vec<Finding>,
}

impl Snapshot {
    /// The options with what they leave open and the archive knows.
    pub fn complete(&self, options: &Options) -> Options {
        Options {
            now: self.unix_time.or(options.now),
            time: options.time.clone().or_else(|| self.time.clone()),
            time_zone: options.time_zone.clone().or_else(|| self.time_zone.clone()),
            release: options.release.or(self.release),
            ..options.clone()
        }
    }
}

/// A small archive that tells the same story, without the private values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct ArchiveRedaction {
    /// A `.tar.gz` file.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The paths in it.
    pub members: Vec<String>,
    /// What was done. It holds no files.
    pub account: Redaction,
}
