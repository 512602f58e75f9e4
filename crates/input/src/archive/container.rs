//! Telling what a stream holds, and the members of tar and zip files.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};

use zip::result::ZipError;
use zip::{ExtraField, ZipArchive};

use super::{Fault, supportconfig};
use crate::codec::Codec;

pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// The bytes of a file. A zip file has its directory at the end, so one that comes as a stream is held whole.
pub enum Source<'a> {
    File(&'a mut dyn Seekable),
    Stream(&'a mut dyn Read),
}

/// How much of a file [`is_archive`] needs: the largest block of bzip2.
pub const OPENING_BYTES: usize = 1 << 20;

const BUFFER_BYTES: usize = 64 << 10;
/// How much of the unpacked content tells its format.
const SAMPLE_BYTES: u64 = 16 << 10;
/// The most that is read between the members of a tar file. Long names and extended headers are held whole.
const HEADER_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Tar,
    Zip,
    Sections,
    Other,
}

impl Format {
    pub(super) fn of(sample: &[u8]) -> Format {
        if sample.starts_with(b"PK\x03\x04") || sample.starts_with(b"PK\x05\x06") {
            Format::Zip
        } else if sample.get(..512).is_some_and(is_tar_header) {
            Format::Tar
        } else if supportconfig::is_sectioned(&String::from_utf8_lossy(sample)) {
            Format::Sections
        } else {
            Format::Other
        }
    }
}

/// By its checksum, since the oldest format has no mark.
fn is_tar_header(block: &[u8]) -> bool {
    let given = tar::Header::from_byte_slice(block);
    let mut header = given.clone();
    header.set_cksum();
    block.contains(&0) && given.cksum().is_ok_and(|sum| header.cksum().is_ok_and(|right| sum == right))
}

/// Whether a file that opens so is an archive, and not one text.
pub fn is_archive(mut opening: &[u8]) -> bool {
    let mut format = Format::Other;
    _ = unpacked(&mut opening, &mut |sample, _| {
        format = Format::of(sample);
        Ok(())
    });
    format != Format::Other
}

type Reading<'a> = &'a mut dyn FnMut(&[u8], &mut dyn BufRead) -> Result<(), Fault>;

/// Hands a sample of the content to `read`, and the whole of it. A file is sometimes packed once more for sending.
pub(super) fn unpacked(source: &mut dyn Read, read: Reading) -> Result<(), Fault> {
    unpacked_within(2, source, read)
}

fn unpacked_within(layers: usize, source: &mut dyn Read, read: Reading) -> Result<(), Fault> {
    let mut sample = Vec::new();
    let fault = (&mut *source).take(SAMPLE_BYTES).read_to_end(&mut sample).err();
    let mut whole = BufReader::with_capacity(BUFFER_BYTES, sample.as_slice().chain(Resumed { fault, source }));
    match Codec::of(&sample).filter(|_| layers > 0) {
        Some(codec) => unpacked_within(layers - 1, &mut codec.decoder(&mut whole), read),
        None => read(&sample, &mut whole),
    }
}

/// The rest of a stream, or the fault that sampling it met.
struct Resumed<'a> {
    fault: Option<io::Error>,
    source: &'a mut dyn Read,
}

impl Read for Resumed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &self.fault {
            Some(fault) => Err(fault.raw_os_error().map_or(fault.kind().into(), io::Error::from_raw_os_error)),
            None => self.source.read(buffer),
        }
    }
}

/// One member of a container.
pub(super) struct Entry<'a> {
    pub path: &'a str,
    pub modified: Option<i64>,
    /// As the container declares it.
    pub size: u64,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    File(&'a mut dyn Read),
    Link(&'a str),
    Unreadable(Fault),
    /// A folder or a device.
    None,
}

type Visit<'a> = &'a mut dyn FnMut(Entry) -> Result<(), Fault>;

pub(super) fn tar_entries(source: &mut dyn Read, visit: Visit) -> Result<(), Fault> {
    let allowance = Cell::new(HEADER_BYTES);
    let mut tape = Tape { source, allowance: &allowance };
    for entry in tar::Archive::new(&mut tape).entries()? {
        let mut entry = entry?;
        let (kind, modified) = (entry.header().entry_type(), entry.header().mtime().ok());
        // The holes of a sparse file, such as /var/log/lastlog, take no room.
        let size = if kind.is_gnu_sparse() { entry.header().entry_size()? } else { entry.size() };
        allowance.set(size.saturating_add(HEADER_BYTES));
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let target = entry.link_name_bytes().map(|target| String::from_utf8_lossy(&target).into_owned());
        let content = match &target {
            Some(target) if kind.is_symlink() => Content::Link(target),
            _ if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() => Content::File(&mut entry),
            _ => Content::None,
        };
        let modified = modified.and_then(|seconds| seconds.try_into().ok()).filter(|&seconds| seconds > 0);
        visit(Entry { path: &path, modified, size, content })?;
    }
    // A codec checks its sum at the very end.
    io::copy(&mut tape.source.take(HEADER_BYTES), &mut io::sink())?;
    Ok(())
}

/// A tar file closes with a mark, so an end before that is a fault. The library would take it for the end of a member.
struct Tape<'a> {
    source: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
}

impl Read for Tape<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        self.allowance.set(self.allowance.get().checked_sub(count as u64).ok_or(ErrorKind::InvalidData)?);
        Ok(count)
    }
}

pub(super) fn zip_entries(source: &mut dyn Seekable, visit: Visit) -> Result<(), Fault> {
    source.rewind()?;
    let Ok(mut archive) = ZipArchive::new(&mut *source) else { return salvage_zip(source, visit) };
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let (path, size) = (String::from_utf8_lossy(entry.name_raw()).replace('\\', "/"), entry.size());
        let is_file = entry.is_file();
        let mut opened = archive.by_index(index).map_err(Fault::from);
        let modified = opened.as_ref().ok().and_then(|file| file.extra_data_fields().find_map(unix_time));
        let content = match &mut opened {
            _ if !is_file => Content::None,
            Ok(file) => Content::File(file),
            Err(fault) => Content::Unreadable(fault.clone()),
        };
        visit(Entry { path: &path, modified, size, content })?;
    }
    Ok(())
}

/// A zip file that has lost its end, and so its directory, still has a header before each member.
fn salvage_zip(mut source: &mut dyn Seekable, visit: Visit) -> Result<(), Fault> {
    source.rewind()?;
    while let Ok(Some(mut file)) = zip::read::read_zipfile_from_stream(&mut source) {
        let (path, size) = (String::from_utf8_lossy(file.name_raw()).replace('\\', "/"), file.size());
        let modified = file.extra_data_fields().find_map(unix_time);
        visit(Entry { path: &path, modified, size, content: Content::File(&mut file) })?;
    }
    Err(Fault::CutShort)
}

/// A zip file's other times are local to a zone that it does not name.
fn unix_time(field: &ExtraField) -> Option<i64> {
    match field {
        ExtraField::ExtendedTimestamp(times) => times.mod_time().map(i64::from),
        _ => None,
    }
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Fault {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => Fault::Unsupported,
            _ => Fault::Damaged,
        }
    }
}
