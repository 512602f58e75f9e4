//! Report archives: from a stream of members to an [`Index`] of the cluster's states.
//!
//! Nothing is written, and no link or path is followed: a member's name only tells what it holds. CIBs are kept packed,
//! logs pass by line by line, and all else is skipped.

mod budget;
mod companions;
mod container;
mod export;
mod found;
mod layout;
mod merge;
mod parallel;
mod state;
mod supportconfig;
mod walk;

use std::{fmt, io};

use base::limits::{self, Limit};

pub use self::container::{OPENING_BYTES, Seekable, Source, is_archive};
pub use self::export::Export;
pub use self::layout::{bears_on_the_cluster, is_scheduler_input};
pub use self::merge::keep_time_from_going_back;
pub use self::parallel::parallel_map;
pub use self::state::{Epoch, State, StateKind};
pub use self::walk::{Indexer, Member, Origin};

/// What an archive holds about a cluster.
#[derive(Debug, Default)]
pub struct Index {
    /// Those of all nodes, each once, by time and epoch.
    pub states: Vec<State>,
    pub logs: Vec<LogFile>,
    /// The latest first.
    pub companions: Vec<Companion>,
    /// The release of Pacemaker that is installed, as its vendor spells it.
    pub release: Option<String>,
    /// The time zone, if the archive names it.
    pub zone: Option<String>,
    pub unreadable: Vec<Unreadable>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LogFile {
    pub member: String,
    pub node: Option<String>,
    /// In seconds since 1970.
    pub modified: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub struct LogLine<'a> {
    /// A position in [`Index::logs`].
    pub log: usize,
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

/// A file that is read beside a CIB, or in its stead.
#[derive(Clone, Debug)]
pub struct Companion {
    pub kind: CompanionKind,
    pub member: String,
    pub node: Option<String>,
    pub modified: Option<i64>,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompanionKind {
    Corosync,
    Sbd,
    /// The configuration, as crmsh or pcs lists it.
    Listing,
    /// The output of crm_mon and its kin.
    Status,
    /// A file that was given beside the archive, and may hold anything.
    Given,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub member: String,
    pub reason: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    CutShort,
    Damaged,
    /// A member of a zip file that is encrypted, or packed by a rare method.
    Unsupported,
    NoCib,
    /// A folder of states that share no node with the cluster.
    Foreign,
    Past(Limit),
    /// In the words of the system, or of the reader that refused it.
    Refused(String),
}

/// How far a long piece of work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// In bytes. The total is 0 if it is not known.
    Reading {
        done: u64,
        total: u64,
    },
    States {
        done: u64,
        total: u64,
    },
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        match error.kind() {
            _ if error.raw_os_error().is_some() => Fault::Refused(error.to_string()),
            io::ErrorKind::UnexpectedEof => Fault::CutShort,
            io::ErrorKind::OutOfMemory => Fault::Past(limits::WINDOW_BYTES),
            _ => Fault::Damaged,
        }
    }
}

/// What follows a member's name.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::CutShort => f.write_str("is cut short"),
            Fault::Damaged => f.write_str("is damaged"),
            Fault::Unsupported => f.write_str("is encrypted, or packed by a method other than deflate and bzip2"),
            Fault::NoCib => f.write_str("holds no CIB"),
            Fault::Foreign => f.write_str("is of a cluster with other nodes, and is left out"),
            Fault::Past(limit) => write!(f, "passes whynode's limit of {} {}", limit.most, limit.what),
            Fault::Refused(why) => write!(f, "cannot be read: {why}"),
        }
    }
}

/// The last part of a member's path.
pub fn file_name(member: &str) -> &str {
    member.rsplit('/').next().unwrap_or(member)
}
