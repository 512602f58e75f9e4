//! How much the reading has cost, against the limits on a whole archive.

use std::cell::Cell;
use std::io::{self, Read};

use base::diagnostic::Diagnostic;
use base::limits::{ARCHIVE_MEGABYTES, ARCHIVE_MEMBERS, ARCHIVE_RATIO, ARCHIVE_STATES, HELD_MEGABYTES, Limit};
use base::span::Span;

use super::Fault;

pub(super) const MEGABYTE: u64 = 1_000_000;

/// Streams within one another all count towards it, so it changes through shared references.
#[derive(Default)]
pub(super) struct Budget {
    members: Cell<u64>,
    states: Cell<u64>,
    /// The sizes of the files themselves, and as much of a pipe as has come.
    packed_bytes: Cell<u64>,
    has_pipe: Cell<bool>,
    /// The sizes of all members, as their containers declare them.
    declared_bytes: Cell<u64>,
    /// The share of scheduler inputs in that. A series of them packs a thousandfold.
    input_bytes: Cell<u64>,
    /// What has come out of the codecs as containers, with their headers.
    container_bytes: Cell<u64>,
    /// What was read of logs and lists. A log may be packed within its container.
    line_bytes: Cell<u64>,
    /// The text of the packed states that had to be unpacked whole.
    state_bytes: Cell<u64>,
    held_bytes: Cell<u64>,
    /// Unlike a member's own fault, this ends the reading.
    passed: Cell<Option<Limit>>,
}

/// Gives the new sum.
fn add(sum: &Cell<u64>, more: u64) -> u64 {
    sum.set(sum.get().saturating_add(more));
    sum.get()
}

impl Budget {
    pub(super) fn check(&self, limit: Limit, count: u64) -> Result<(), Fault> {
        if count > limit.most as u64 && !self.is_spent() {
            self.passed.set(Some(limit));
        }
        self.passed.get().map_or(Ok(()), |limit| Err(Fault::Past(limit)))
    }

    pub(super) fn is_spent(&self) -> bool {
        self.passed.get().is_some()
    }

    pub(super) fn verdict(&self) -> Result<(), Diagnostic> {
        self.passed.get().map_or(Ok(()), |limit| Err(limit.refusal(Span::NOWHERE)))
    }

    pub(super) fn count_file(&self, bytes: u64) {
        add(&self.packed_bytes, bytes);
    }

    /// The same stream, which counts as a file as far as it has been read.
    pub(super) fn pipe<'a>(&'a self, source: &'a mut dyn Read) -> impl Read + 'a {
        self.has_pipe.set(true);
        let count = |bytes| {
            self.count_file(bytes);
            Ok(())
        };
        Counted { source, count }
    }

    /// The same stream, which breaks off once it has unpacked to too much.
    pub(super) fn container<'a>(&'a self, source: &'a mut dyn Read) -> impl Read + 'a {
        Counted { source, count: |bytes| self.count_unpacked(bytes) }
    }

    pub(super) fn count_unpacked(&self, bytes: u64) -> Result<(), Fault> {
        self.check_ratio(add(&self.container_bytes, bytes).saturating_sub(self.input_bytes.get()))
    }

    pub(super) fn count_member(&self) -> Result<(), Fault> {
        self.check(ARCHIVE_MEMBERS, add(&self.members, 1))
    }

    pub(super) fn count_state(&self) -> Result<(), Fault> {
        self.check(ARCHIVE_STATES, add(&self.states, 1))
    }

    /// So much of what is declared next is a scheduler input.
    pub(super) fn excuse_input(&self, bytes: u64) {
        add(&self.input_bytes, bytes);
    }

    pub(super) fn count_declared(&self, bytes: u64) -> Result<(), Fault> {
        let declared = add(&self.declared_bytes, bytes);
        self.check(ARCHIVE_MEGABYTES, declared.div_ceil(MEGABYTE))?;
        // The packed bytes of the member have yet to come through a pipe.
        if self.has_pipe.get() { Ok(()) } else { self.check_ratio(declared.saturating_sub(self.input_bytes.get())) }
    }

    pub(super) fn count_line(&self, bytes: usize) -> Result<(), Fault> {
        /// A shorter line is as much work.
        const LEAST_BYTES: usize = 32;
        let read = add(&self.line_bytes, bytes.max(LEAST_BYTES) as u64);
        self.check(ARCHIVE_MEGABYTES, read.div_ceil(MEGABYTE))?;
        self.check_ratio(read)
    }

    pub(super) fn count_state_text(&self, bytes: usize) -> Result<(), Fault> {
        self.check(ARCHIVE_MEGABYTES, add(&self.state_bytes, bytes as u64).div_ceil(MEGABYTE))
    }

    pub(super) fn count_held(&self, bytes: usize) -> Result<(), Fault> {
        self.check(HELD_MEGABYTES, add(&self.held_bytes, bytes as u64).div_ceil(MEGABYTE))
    }

    /// A small file that unpacks to a vast size is refused long before the limit on that size.
    fn check_ratio(&self, unpacked_bytes: u64) -> Result<(), Fault> {
        self.check(ARCHIVE_RATIO, unpacked_bytes.saturating_sub(1000 * MEGABYTE) / self.packed_bytes.get().max(1))
    }
}

struct Counted<'a, F> {
    source: &'a mut dyn Read,
    count: F,
}

impl<F: Fn(u64) -> Result<(), Fault>> Read for Counted<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.source.read(buffer)?;
        (self.count)(bytes as u64).map(|()| bytes).map_err(|_| io::ErrorKind::FileTooLarge.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_held_is_limited() {
        let budget = Budget::default();
        assert_eq!(budget.count_held(1_000_000_000), Ok(()));
        assert_eq!(budget.count_held(1), Err(Fault::Past(HELD_MEGABYTES)));
        assert_eq!(budget.verdict().unwrap_err().code, base::limits::CODE);
    }

    #[test]
    fn a_pipe_counts_as_far_as_it_has_come() {
        let budget = Budget { container_bytes: Cell::new(1000 * MEGABYTE), ..Budget::default() };
        io::copy(&mut budget.pipe(&mut &[0; 10][..]), &mut io::sink()).unwrap();
        let unpack = |bytes| io::copy(&mut budget.container(&mut io::repeat(0).take(bytes)), &mut io::sink()).is_ok();
        assert!(unpack(2009) && !unpack(1));
        assert_eq!(budget.passed.get(), Some(ARCHIVE_RATIO));
    }

    #[test]
    fn a_packed_log_counts_by_its_lines() {
        let budget = Budget { line_bytes: Cell::new(1000 * MEGABYTE), ..Budget::default() };
        assert_eq!((0..6).try_for_each(|_| budget.count_line(1)), Ok(()));
        assert_eq!(budget.count_line(1), Err(Fault::Past(ARCHIVE_RATIO)));
    }
}
