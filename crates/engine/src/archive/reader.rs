//! From files to an [`Archive`], as a stream.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, SeekFrom};

use base::diagnostic::Diagnostic;
use base::limits::LOG_EVENTS;
use base::span::Span;
use base::words::prefix;
use input::archive::{CompanionKind, Fault, Index, Indexer, LogLine, Member, Origin, Source, Unreadable};
use pacemaker_answers::chronicle::Clocks;
use pacemaker_cib::time::TimeZone;
use pacemaker_logs::Log;
use report::{Content, File, Options, Refusal};

use super::snapshot::describes_a_cluster;
use super::{Archive, Progress, refused};
use crate::{Session, recognise};

/// Reads any number of archives and loose files as one record. It holds no file whole, save a zip file in a stream.
///
/// A member that cannot be read is named in [`Archive::findings`]. Only a limit on the whole refuses the reading.
pub struct ArchiveReader<'a> {
    indexer: Indexer,
    logs: Logs,
    meter: Meter<'a>,
}

/// What is understood of the logs.
#[derive(Default)]
struct Logs {
    understood: Vec<Log>,
    events: usize,
    /// The positions of the logs that were not read to their end.
    cut_off: BTreeSet<usize>,
}

impl Logs {
    fn log_line(&mut self, LogLine { log, number, text }: LogLine) {
        if self.events >= LOG_EVENTS.most {
            self.cut_off.insert(log);
            return;
        }
        self.understood.resize_with(self.understood.len().max(log + 1), Log::default);
        let log = &mut self.understood[log];
        let known = log.entries.len();
        log.read(number, text);
        self.events += log.entries[known..].iter().map(|entry| entry.event.weight()).sum::<usize>();
    }

    fn finish(mut self, index: &mut Index) -> Vec<Log> {
        let cut_off = self.cut_off.iter().filter_map(|&log| index.logs.get(log));
        index
            .unreadable
            .extend(cut_off.map(|log| Unreadable { member: log.member.clone(), reason: Fault::Past(LOG_EVENTS) }));
        self.understood.resize_with(index.logs.len(), Log::default);
        self.understood
    }
}

impl<'a> ArchiveReader<'a> {
    /// `total` is the size of all the files in bytes, or 0 if it is not known.
    pub fn new(total: u64, progress: &'a mut dyn FnMut(Progress)) -> ArchiveReader<'a> {
        ArchiveReader { indexer: Indexer::default(), logs: Logs::default(), meter: Meter { done: 0, total, progress } }
    }

    /// Adds to the size of all the files, for those of a folder.
    pub fn expect(&mut self, bytes: u64) {
        self.meter.total = self.meter.total.saturating_add(bytes);
    }

    /// Adds a file that the user named: an archive, a CIB, a log, or anything that a session reads beside a CIB.
    /// `modified` is in seconds since 1970.
    pub fn add(&mut self, name: &str, modified: Option<i64>, file: impl Read + Seek) -> Result<(), Refusal> {
        self.add_file(&Member { name: name.to_owned(), modified }, Origin::Given, file)
    }

    /// As [`ArchiveReader::add`], for a pipe.
    pub fn add_stream(&mut self, name: &str, modified: Option<i64>, stream: impl Read) -> Result<(), Refusal> {
        let source = Source::Stream(&mut Metered { source: stream, meter: &mut self.meter });
        let member = Member { name: name.to_owned(), modified };
        self.indexer.add(&member, Origin::Given, source, &mut |line| self.logs.log_line(line)).map_err(refused)
    }

    /// Whether a file in a folder is worth opening, by its path with `/` between the parts.
    pub fn wants(path: &str) -> bool {
        input::archive::bears_on_the_cluster(path)
    }

    /// Adds a file that lies in a folder.
    pub fn add_member(&mut self, path: &str, modified: Option<i64>, file: impl Read + Seek) -> Result<(), Refusal> {
        self.add_file(&Member { name: path.to_owned(), modified }, Origin::Found, file)
    }

    /// Counts something in a folder that is not opened. What a link is named and points to may tell the time zone.
    pub fn pass_over(&mut self, path: &str, link_target: Option<&str>) -> Result<(), Refusal> {
        self.indexer.pass_over(path, link_target).map_err(refused)
    }

    /// Notes something in a folder that could not be opened.
    pub fn add_unreadable(&mut self, path: &str, error: io::Error) {
        self.indexer.add_unreadable(path, error.into());
    }

    pub fn finish(self) -> Result<Archive, Refusal> {
        let mut index = self.indexer.finish().map_err(refused)?;
        index.zone.take_if(|zone| TimeZone::parse(zone).is_err());
        drop_unreadable_companions(&mut index);
        let logs = self.logs.finish(&mut index);
        let clocks = Clocks::infer(&index, &logs);
        clocks.redate(&mut index, &logs);
        let archive = Archive { index, logs, clocks };
        let has_events = archive.logs.iter().any(|log| !log.is_empty());
        if archive.index.states.is_empty()
            && !has_events
            && !archive.index.companions.iter().any(|it| describes_a_cluster(it.kind))
        {
            let mut refusal = refused(no_cluster());
            refusal.findings.extend(archive.findings());
            return Err(refusal);
        }
        Ok(archive)
    }

    fn add_file(&mut self, member: &Member, origin: Origin, file: impl Read + Seek) -> Result<(), Refusal> {
        let source = Source::File(&mut Metered { source: file, meter: &mut self.meter });
        self.indexer.add(member, origin, source, &mut |line| self.logs.log_line(line)).map_err(refused)
    }
}

pub(super) fn no_cluster() -> Diagnostic {
    Diagnostic::error("no-configuration", Span::NOWHERE, "this holds no CIB and no scheduler input").with_remedy(
        "Make a report on a cluster node, as with `crm_report --from \"2025-03-01 09:00\"`, or give the folder \
         /var/lib/pacemaker/pengine of the node that was DC.",
    )
}

/// A bad corosync.conf must not cost the answer. A listing may be no more than a tool's complaint, which is no loss.
fn drop_unreadable_companions(Index { companions, unreadable, .. }: &mut Index) {
    /// An archive may hold many listings, and how each begins tells what it is.
    const TELLING_BYTES: usize = 16 << 10;
    const EMPTY_CIB: &str = "<cib><configuration><crm_config/><nodes/><resources/><constraints/></configuration></cib>";
    companions.retain(|companion| {
        let content = || recognise(prefix(&String::from_utf8_lossy(&companion.bytes), TELLING_BYTES));
        match companion.kind {
            CompanionKind::Given => true,
            CompanionKind::Listing => content() == Content::Configuration,
            CompanionKind::Status => content() == Content::Status,
            CompanionKind::Corosync | CompanionKind::Sbd => {
                let files = [File::new("", EMPTY_CIB), File::new(&companion.member, companion.bytes.as_slice())];
                let Err(refusal) = Session::open(files, &Options::default()) else { return true };
                unreadable
                    .push(Unreadable { member: companion.member.clone(), reason: Fault::Refused(refusal.to_string()) });
                false
            }
        }
    });
}

struct Meter<'a> {
    done: u64,
    total: u64,
    progress: &'a mut dyn FnMut(Progress),
}

/// Tells of every byte that is read.
struct Metered<'a, 'b, R> {
    source: R,
    meter: &'a mut Meter<'b>,
}

impl<R: Read> Read for Metered<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let Meter { done, total, progress } = self.meter;
        *done += count as u64;
        // The opening of a file is read twice.
        progress(Progress::Reading { done: if *total == 0 { *done } else { (*done).min(*total) }, total: *total });
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<'_, '_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.source.seek(position)
    }
}
