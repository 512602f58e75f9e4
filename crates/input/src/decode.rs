//! Bytes to text: encodings, and the characters that mail programs and web pages put in.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};
use memchr::memchr;

use crate::unpack::unpack;

/// The text of a file. Spans point into what this returns.
pub fn decode(bytes: impl Into<Vec<u8>>, file: FileId) -> Result<String, Diagnostic> {
    let start = Span::new(file, 0..0);
    let bytes = unpack(bytes.into(), start)?;
    limits::INPUT_BYTES.check(bytes.len(), start)?;
    let text = characters(bytes);
    if memchr(0, text.as_bytes()).is_some() {
        return Err(Diagnostic::error(
            "not-text",
            start,
            "this file holds NUL bytes, so it is not text, nor text packed with bzip2 or gzip",
        )
        .with_remedy("If it is an archive, such as a crm_report, unpack it and give a pe-input or cib.xml file."));
    }
    Ok(retype(without_colours(text)))
}

/// Undoes what typesetting did to a paste. Each character becomes one other, so lines, columns and UTF-16 offsets
/// in the result hold for the text as it was given.
pub fn retype(mut text: String) -> String {
    if !text.contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    if text.is_ascii() {
        return text;
    }
    if text.contains("=“") || text.contains("=”") || text.contains("”:") {
        text = text.replace(['“', '”', '″'], "\"");
    }
    // One that only ever stands between quotes is part of a value, which a digest may cover.
    if text.lines().any(|line| line.split('"').step_by(2).any(|unquoted| unquoted.contains(NO_BREAK_SPACES))) {
        text = text.replace(NO_BREAK_SPACES, " ");
    }
    text
}

const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

fn characters(bytes: Vec<u8>) -> String {
    match *bytes {
        [0xff, 0xfe, ..] => utf16(&bytes[2..], u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(&bytes[2..], u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0, 1..=255, 0, 1..=255, ..] => utf16(&bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => utf8_or_latin1(bytes[3..].to_vec()),
        _ => utf8_or_latin1(bytes),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

fn utf8_or_latin1(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}

/// Removes the control sequences that a recorded terminal session holds.
fn without_colours(text: String) -> String {
    if memchr(0x1b, text.as_bytes()).is_none() {
        return text;
    }
    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c| matches!(c, '0'..='?'));
        plain.push_str(rest.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(rest));
    }
    plain
}
