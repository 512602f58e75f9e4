//! Places in the input, as people and editors count them.

use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use base::span::Span;
use memchr::{memchr_iter, memrchr};
use serde::Serialize;

use crate::Finding;

/// A stretch of one input file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Place {
    /// The file's position among those given, from 0.
    pub file: usize,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The start, in UTF-16 units of the decoded text.
    pub from: usize,
    /// The end, in UTF-16 units of the decoded text.
    pub to: usize,
}

/// Turns the engine's byte spans into published places.
#[derive(Debug, Default)]
pub struct Locator {
    files: Vec<Located>,
}

#[derive(Debug)]
struct Located {
    name: String,
    text: Arc<String>,
    marks: OnceLock<Marks>,
}

/// The position at every `STRIDE` bytes. Lines would not do, since a whole CIB can be on one.
#[derive(Debug)]
struct Marks {
    alphabet: Alphabet,
    positions: Vec<Position>,
}

const STRIDE: usize = 512;

#[derive(Clone, Copy, Debug, Default)]
struct Position {
    line: usize,
    column: usize,
    utf16: usize,
}

impl Position {
    fn after(self, bytes: &[u8], alphabet: Alphabet) -> Position {
        let last_break = memrchr(b'\n', bytes);
        let last_line = &bytes[last_break.map_or(0, |at| at + 1)..];
        Position {
            line: self.line + memchr_iter(b'\n', bytes).count(),
            column: last_break.map_or(self.column, |_| 0) + alphabet.characters(last_line),
            utf16: self.utf16 + alphabet.utf16_units(bytes),
        }
    }
}

/// Nearly every file is plain ASCII, where nothing needs counting.
#[derive(Clone, Copy, Debug)]
enum Alphabet {
    Ascii,
    Unicode,
}

impl Alphabet {
    fn characters(self, bytes: &[u8]) -> usize {
        match self {
            Alphabet::Ascii => bytes.len(),
            Alphabet::Unicode => bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count(),
        }
    }

    /// A character of four bytes takes two units.
    fn utf16_units(self, bytes: &[u8]) -> usize {
        match self {
            Alphabet::Ascii => bytes.len(),
            Alphabet::Unicode => self.characters(bytes) + bytes.iter().filter(|&&byte| byte >= 0xF0).count(),
        }
    }
}

impl Marks {
    fn of(text: &[u8]) -> Marks {
        let alphabet = if text.is_ascii() { Alphabet::Ascii } else { Alphabet::Unicode };
        let mut positions = vec![Position::default()];
        for (index, chunk) in text.chunks(STRIDE).enumerate() {
            positions.push(positions[index].after(chunk, alphabet));
        }
        Marks { alphabet, positions }
    }
}

impl Located {
    fn position(&self, offset: u32) -> Position {
        let bytes = self.text.as_bytes();
        let marks = self.marks.get_or_init(|| Marks::of(bytes));
        let offset = (offset as usize).min(bytes.len());
        marks.positions[offset / STRIDE].after(&bytes[offset - offset % STRIDE..offset], marks.alphabet)
    }
}

impl Locator {
    /// Adds the next file, with the decoded text that its spans point into.
    pub fn add(&mut self, name: &str, text: impl Into<Arc<String>>) {
        self.files.push(Located { name: name.to_owned(), text: text.into(), marks: OnceLock::new() });
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.text.as_str())
    }

    pub fn name(&self, file: usize) -> &str {
        self.files.get(file).map_or("", |file| &file.name)
    }

    pub fn text(&self, file: usize) -> &str {
        self.files.get(file).map_or("", |file| &file.text)
    }

    /// `None` for what no file holds.
    pub fn place(&self, span: Span) -> Option<Place> {
        let file = span.file.0 as usize;
        let located = self.files.get(file)?;
        let (start, end) = (located.position(span.start), located.position(span.end));
        Some(Place { file, line: start.line + 1, column: start.column + 1, from: start.utf16, to: end.utf16 })
    }

    pub fn finding(&self, diagnostic: &Diagnostic) -> Finding {
        let mut message = diagnostic.message.clone();
        if let Some(other) = self.place(diagnostic.other) {
            let file = if diagnostic.other.file == diagnostic.span.file { "this file" } else { self.name(other.file) };
            message += &format!(", here and on line {} of {file}", other.line);
        }
        Finding {
            severity: diagnostic.severity,
            code: diagnostic.code,
            message,
            remedy: diagnostic.remedy.clone(),
            place: self.place(diagnostic.span),
            gap: diagnostic.gap,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::span::FileId;

    fn place_of(needle: &str, text: &str) -> Place {
        let mut locator = Locator::default();
        locator.add("a", text.to_owned());
        let start = text.find(needle).unwrap();
        locator.place(Span::new(FileId(0), start..start + needle.len())).unwrap()
    }

    #[test]
    fn columns_count_characters_and_offsets_count_utf16() {
        assert_eq!(place_of("web", "é\r\n😀 web"), Place { file: 0, line: 2, column: 3, from: 6, to: 9 });
    }

    #[test]
    fn characters_that_straddle_a_mark_count_once() {
        let place = place_of("web", &format!("a{}web", "😀".repeat(1000)));
        assert_eq!((place.line, place.column, place.from), (1, 1002, 2001));
    }

    #[test]
    fn nowhere_has_no_place() {
        assert_eq!(Locator::default().place(Span::NOWHERE), None);
    }
}
