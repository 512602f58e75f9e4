//! A report archive: a lazy index above the sessions of its single states.

mod chronicle;
mod diff;
mod reader;
mod snapshot;

use std::fmt;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::archive::{Index, Unreadable};
use pacemaker_answers::chronicle::Clocks;
use pacemaker_logs::Log;
use report::{Finding, Locator, Refusal};

pub use self::reader::ArchiveReader;
pub use input::archive::{Progress, is_scheduler_input};

/// What the archives of crm_report, crm report, hb_report, sos and supportconfig hold about a cluster, or a folder or a
/// series of scheduler inputs. An [`ArchiveReader`] makes one. The states stay packed until one is asked for.
pub struct Archive {
    pub(crate) index: Index,
    /// What is understood of each of the index's logs.
    pub(crate) logs: Vec<Log>,
    clocks: Clocks,
}

/// Shows no content, which may hold passwords.
impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("states", &self.index.states.len()).finish_non_exhaustive()
    }
}

impl Archive {
    /// How much of a file [`Archive::opens`] needs.
    pub const OPENING_BYTES: usize = input::archive::OPENING_BYTES;

    /// Whether a file that begins with these bytes is an archive, and not a text for a [`Session`](crate::Session).
    pub fn opens(opening: &[u8]) -> bool {
        input::archive::is_archive(opening)
    }

    /// The paths of the states, in order of time.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &str> {
        self.index.states.iter().map(|state| state.member.as_str())
    }

    /// A warning for each member that could not be read.
    pub fn findings(&self) -> Vec<Finding> {
        self.index.unreadable.iter().map(unreadable).collect()
    }

    /// The cluster's time zone, as far as the archive tells it, in a form that `Options::time_zone` takes.
    pub fn zone(&self) -> Option<String> {
        self.clocks.zone.clone()
    }
}

fn unreadable(Unreadable { member, reason }: &Unreadable) -> Finding {
    let message = format!("{member} {reason}, so something may be missing from the record");
    published(&Diagnostic::warning("unreadable-member", Span::NOWHERE, message))
}

fn published(diagnostic: &Diagnostic) -> Finding {
    Locator::default().finding(diagnostic)
}

pub(crate) fn refused(diagnostic: Diagnostic) -> Refusal {
    crate::session::refusal(&Locator::default(), &diagnostic)
}
