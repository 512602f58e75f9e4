//! The logs of Pacemaker and Corosync, as typed events.
//!
//! A line is free text and can hold a secret, so it is never kept. What is understood of it is, and that can be written
//! as a line that reads back as itself. This crate knows no CIB and no time zone.

mod event;
mod exit_reason;
mod header;
mod messages;
mod stamp;
#[cfg(test)]
mod tests;

use std::fmt;

use base::Text;
use base::words::split_digits;

pub use self::event::{Client, Daemon, Event, Exit, Fencing, FencingResult, LoggedTask, Method};
pub use self::exit_reason::ExitReason;
pub use self::stamp::Stamp;

/// What is understood of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// From 1.
    pub line: usize,
    pub stamp: Stamp,
    /// The machine that wrote the line. Corosync 1 does not name it.
    pub host: Option<Text>,
    pub event: Event,
}

impl Log {
    /// Takes the next line, in Pacemaker's or Corosync's own format, syslog's, ha_logd's or the journal's. One that is
    /// numbered, as by `grep -n`, keeps that number.
    pub fn read(&mut self, number: usize, text: &str) {
        let (digits, rest) = split_digits(text);
        let (number, text) =
            rest.strip_prefix(':').and_then(|rest| Some((digits.parse().ok()?, rest))).unwrap_or((number, text));
        self.entries.extend(Entry::read(number, text));
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A log of the same events under the same line numbers, and nothing else, with other names for nodes and resources.
    pub fn rewritten(&self, rename: &dyn Fn(&str) -> String) -> String {
        let line = |entry: &Entry| {
            let mut entry = entry.clone();
            entry.host.iter_mut().chain(entry.event.names_mut()).for_each(|name| *name = rename(name).into());
            format!("{}:{entry}\n", entry.line)
        };
        self.entries.iter().map(line).collect()
    }
}

impl Entry {
    fn read(line: usize, text: &str) -> Option<Entry> {
        if let Some((stamp, rest)) = Stamp::read(text) {
            return Entry::stamped(line, stamp, rest);
        }
        // The logging daemon of Heartbeat and cluster-glue names the program first: `crmd[7]: 2013/06/12_12:05:00 info:`.
        let (program, rest) = text.split_once(' ').filter(|(program, _)| program.ends_with(':'))?;
        let (stamp, rest) = Stamp::read(rest)?;
        Entry::stamped(line, stamp, &format!("{program}{rest}"))
    }

    fn stamped(line: usize, stamp: Stamp, rest: &str) -> Option<Entry> {
        let header::Header { host, daemon, message } = header::read(rest)?;
        Some(Entry { line, stamp, event: messages::read(daemon, message)?, host: host.map(Text::from) })
    }
}

/// As syslog has it from a recent release.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.stamp)?;
        if let Some(host) = &self.host {
            write!(f, "{host} ")?;
        }
        write!(f, "{}: {}", self.event.daemon().name(), self.event)
    }
}
