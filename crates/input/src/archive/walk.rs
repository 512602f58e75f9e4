//! Goes through files and the archives within them, and takes from each member what its role calls for.

use std::io::{BufRead, Cursor, Read, SeekFrom};
use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::limits::{ARCHIVE_NESTING, HELD_MEGABYTES, INPUT_BYTES};
use base::span::FileId;

use super::budget::{Budget, MEGABYTE};
use super::container::{self, Content, Entry, Format, Seekable, Source};
use super::found::Found;
use super::layout::{self, Role};
use super::state::Standing;
use super::supportconfig::{Section, Sections};
use super::{CompanionKind, Fault, Index, LogFile, LogLine};
use crate::shape::Shape;
use crate::xml::holds_cib;

/// The rest of a longer line is skipped.
const LINE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    /// Its path, with `/` between the parts.
    pub name: String,
    /// In seconds since 1970.
    pub modified: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user named this file, so its content tells what it is where its name does not.
    Given,
    /// It lay in a folder or an archive, among much that is of no interest.
    Found,
}

/// Makes one [`Index`] of any number of files. It refuses only what passes a limit on the whole.
#[derive(Default)]
pub struct Indexer {
    found: Found,
}

impl Indexer {
    pub fn add(
        &mut self,
        member: &Member,
        origin: Origin,
        source: Source,
        logs: &mut dyn FnMut(LogLine),
    ) -> Result<(), Diagnostic> {
        let budget = Rc::clone(&self.found.budget);
        let mut walk = Walk { found: &mut self.found, budget: &budget, logs, depth: 0 };
        let outcome = budget.count_member().and_then(|()| match source {
            Source::File(file) => {
                budget.count_file(file.seek(SeekFrom::End(0))?);
                file.rewind()?;
                walk.file(member, origin, Source::File(file))
            }
            Source::Stream(stream) => walk.file(member, origin, Source::Stream(&mut budget.pipe(stream))),
        });
        _ = walk.settle(&member.name, outcome);
        budget.verdict()
    }

    /// Counts a member of a folder that is not read. A link's `target` may name the time zone.
    pub fn pass_over(&mut self, name: &str, target: Option<&str>) -> Result<(), Diagnostic> {
        _ = self.found.budget.count_member();
        if let Some(target) = target {
            note_link(&mut self.found.index, name, target);
        }
        self.found.budget.verdict()
    }

    pub fn add_unreadable(&mut self, name: &str, reason: Fault) {
        self.found.add_fault(name, reason);
    }

    pub fn finish(self) -> Result<Index, Diagnostic> {
        self.found.finish()
    }
}

struct Walk<'a> {
    found: &'a mut Found,
    budget: &'a Budget,
    logs: &'a mut dyn FnMut(LogLine),
    /// How many containers lie around the member in hand.
    depth: u64,
}

impl Walk<'_> {
    /// A member's fault is noted, and costs nothing else.
    fn settle(&mut self, name: &str, outcome: Result<(), Fault>) -> Result<(), Fault> {
        match outcome {
            Err(fault) if self.budget.is_spent() => return Err(fault),
            Err(fault) => self.found.add_fault(name, fault),
            Ok(()) => {}
        }
        Ok(())
    }

    fn file(&mut self, member: &Member, origin: Origin, source: Source) -> Result<(), Fault> {
        let role = Role::of(&member.name);
        if role.is_none() && origin == Origin::Found {
            return Ok(());
        }
        self.budget.count_held(member.name.len())?;
        let source: &mut dyn Read = match source {
            Source::Stream(stream) => stream,
            Source::File(file) => {
                if !matches!(role, Some(Role::State(_))) && is_zip(file)? {
                    return self.members(member, origin, |visit| container::zip_entries(file, visit));
                }
                file
            }
        };
        if let Some(Role::State(_)) = role {
            let bytes = whole(source)?;
            // The tools leave an empty file where the cluster was not running.
            let is_unwritten = bytes.trim_ascii().is_empty() && !layout::is_scheduler_input(&member.name);
            let standing = if origin == Origin::Given { Standing::Given } else { Standing::Named };
            return if is_unwritten { Ok(()) } else { self.found.add_state(member, standing, bytes) };
        }
        let budget = self.budget;
        container::unpacked(source, &mut |sample, content| match (Format::of(sample), role) {
            (Format::Tar, _) => {
                self.members(member, origin, |visit| container::tar_entries(&mut budget.container(content), visit))
            }
            (Format::Zip, _) => {
                let mut held = Vec::new();
                let fault = content.take(HELD_MEGABYTES.most as u64 * MEGABYTE + 1).read_to_end(&mut held).err();
                budget.check(HELD_MEGABYTES, (held.len() as u64).div_ceil(MEGABYTE))?;
                self.members(member, origin, |visit| {
                    container::zip_entries(&mut Cursor::new(held), &mut |entry| {
                        budget.count_unpacked(entry.size).and_then(|()| visit(entry))
                    })
                })?;
                fault.map_or(Ok(()), |fault| Err(fault.into()))
            }
            (_, Some(Role::Log)) => self.log(member, content, &mut |_, _, _| Ok(())),
            (Format::Sections, _) if origin == Origin::Given => self.sections(member, content),
            (_, Some(Role::Sections)) => self.sections(member, content),
            (_, Some(Role::Zone)) => self.setting(member, Role::Zone, content),
            _ if origin == Origin::Given => self.given(member, sample, content),
            (_, Some(Role::PerhapsState)) if holds_cib(&String::from_utf8_lossy(sample)) => {
                self.found.add_state(member, Standing::Guessed, whole(content)?)
            }
            (_, Some(role)) => self.setting(member, role, content),
            (_, None) => Ok(()),
        })
    }

    /// The members of an archive that was given go by their own paths, and those of one inside it by both.
    fn members(
        &mut self,
        container: &Member,
        origin: Origin,
        entries: impl FnOnce(&mut dyn FnMut(Entry) -> Result<(), Fault>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.budget.check(ARCHIVE_NESTING, self.depth + 1)?;
        let prefix = if origin == Origin::Given { String::new() } else { format!("{}/", container.name) };
        self.depth += 1;
        let outcome = entries(&mut |entry| self.entry(&prefix, entry));
        self.depth -= 1;
        outcome
    }

    fn entry(&mut self, prefix: &str, Entry { path, modified, size, content }: Entry) -> Result<(), Fault> {
        self.budget.count_member()?;
        if size <= INPUT_BYTES.most as u64 && layout::is_scheduler_input(path) {
            self.budget.excuse_input(size);
        }
        self.budget.count_declared(size)?;
        let member = Member { name: format!("{prefix}{}", path.trim_start_matches("./")), modified };
        let outcome = match content {
            Content::File(file) => self.file(&member, Origin::Found, Source::Stream(file)),
            Content::Link(target) => {
                note_link(&mut self.found.index, path, target);
                Ok(())
            }
            Content::Unreadable(fault) if layout::bears_on_the_cluster(path) => Err(fault),
            Content::Unreadable(_) | Content::None => Ok(()),
        };
        self.settle(&member.name, outcome)
    }

    /// A file that the user named, and that is no archive.
    fn given(&mut self, member: &Member, sample: &[u8], content: &mut dyn BufRead) -> Result<(), Fault> {
        let sample = String::from_utf8_lossy(sample);
        let shapes: Vec<Shape> = sample.lines().filter_map(Shape::begun_by).collect();
        if !shapes.is_empty() && shapes.iter().all(|&shape| shape == Shape::Log) && !sample.contains("<configuration") {
            return self.log(member, content, &mut |_, _, _| Ok(()));
        }
        let bytes = whole(content)?;
        let text = crate::decode(bytes.as_slice(), FileId::default()).unwrap_or_default();
        if holds_cib(&text) {
            self.found.add_state(member, Standing::Given, bytes)
        } else {
            self.found.add_companion(CompanionKind::Given, member, bytes)
        }
    }

    fn setting(&mut self, member: &Member, role: Role, content: &mut dyn BufRead) -> Result<(), Fault> {
        match role {
            Role::Companion(kind) => self.companion(member, kind, whole(content)?),
            Role::Release => lines(self.found, content, &mut |found, _, line| {
                note(&mut found.index.release, layout::release_in(line));
                Ok(())
            }),
            Role::Zone => lines(self.found, content, &mut |found, _, line| {
                note(&mut found.index.zone, layout::zone_in(line, &member.name));
                Ok(())
            }),
            Role::State(_) | Role::PerhapsState | Role::Log | Role::Sections | Role::Container => Ok(()),
        }
    }

    fn companion(&mut self, member: &Member, kind: CompanionKind, bytes: Vec<u8>) -> Result<(), Fault> {
        let is_sbds = || !bytes.contains(&0) && memchr::memmem::find(&bytes, b"SBD_").is_some();
        if bytes.trim_ascii().is_empty() || (kind == CompanionKind::Sbd && !is_sbds()) {
            return Ok(());
        }
        self.found.add_companion(kind, member, bytes)
    }

    /// Each line goes to `also` too.
    fn log(&mut self, member: &Member, content: &mut dyn BufRead, also: TakeLine) -> Result<(), Fault> {
        let log = self.found.index.logs.len();
        self.found.index.logs.push(LogFile { member: member.name.clone(), node: None, modified: member.modified });
        lines(self.found, content, &mut |found, number, text| {
            (self.logs)(LogLine { log, number, text });
            also(found, number, text)
        })
    }

    /// The file is a log too, as some of its sections are.
    fn sections(&mut self, member: &Member, content: &mut dyn BufRead) -> Result<(), Fault> {
        let (mut sections, mut ended) = (Sections::default(), Vec::new());
        let outcome = self.log(member, content, &mut |found, number, line| {
            note(&mut found.index.release, layout::release_in(line));
            let Some(section) = sections.read(number, line) else { return Ok(()) };
            found.budget.count_held(section.text.len())?;
            ended.push(section);
            Ok(())
        });
        for Section { role, text } in ended.into_iter().chain(sections.finish()) {
            match role {
                Role::Companion(kind) => self.companion(member, kind, text.into_bytes())?,
                // Where the cluster was not running, cibadmin's section holds its complaint.
                _ if text.contains("<cib") => self.found.add_state(member, Standing::Named, text.into_bytes())?,
                _ => {}
            }
        }
        outcome
    }
}

type TakeLine<'a> = &'a mut dyn FnMut(&mut Found, usize, &str) -> Result<(), Fault>;

fn lines(found: &mut Found, content: &mut dyn BufRead, take: TakeLine) -> Result<(), Fault> {
    let (mut bytes, mut number, mut is_continued) = (Vec::new(), 0, false);
    let end = line_end(content.fill_buf()?);
    loop {
        bytes.clear();
        if (&mut *content).take(LINE_BYTES).read_until(end, &mut bytes)? == 0 {
            return Ok(());
        }
        found.budget.count_line(bytes.len())?;
        // A node that loses power leaves a run of NULs, which its first line after booting follows.
        let line = &bytes[memchr::memrchr(0, &bytes).map_or(0, |at| at + 1)..];
        if !is_continued && !line.is_empty() {
            number += 1;
            take(found, number, String::from_utf8_lossy(line).trim_end_matches(['\n', '\r']))?;
        }
        is_continued = (is_continued || !line.is_empty()) && !line.ends_with(&[end]);
    }
}

/// A carriage return ends lines only in a file that has no line feeds. Elsewhere it is an agent's output.
fn line_end(opening: &[u8]) -> u8 {
    let has_only_returns = opening.trim_ascii_end().contains(&b'\r') && !opening.contains(&b'\n');
    if has_only_returns { b'\r' } else { b'\n' }
}

fn whole(content: &mut dyn Read) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    content.take(INPUT_BYTES.most as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > INPUT_BYTES.most { Err(Fault::Past(INPUT_BYTES)) } else { Ok(bytes) }
}

fn is_zip(file: &mut dyn Seekable) -> Result<bool, Fault> {
    let mut mark = Vec::new();
    (&mut *file).take(4).read_to_end(&mut mark)?;
    file.rewind()?;
    Ok(Format::of(&mark) == Format::Zip)
}

fn note_link(index: &mut Index, name: &str, target: &str) {
    note(&mut index.zone, layout::zone_of_link(name, target));
}

/// The first value counts.
fn note(known: &mut Option<String>, value: Option<&str>) {
    if known.is_none() {
        *known = value.map(str::to_owned);
    }
}
