//! Finds where JSON begins and ends.

use base::diagnostic::Diagnostic;
use base::span::Span;

use super::{Splitter, Stretch};
use crate::cut_short;
use crate::margin::LineKind;
use crate::shape::Shape;

impl Splitter<'_> {
    /// Takes the JSON values that follow one another from `start`, on a line that begins at `line_start`.
    pub(super) fn json(&mut self, line_start: usize, start: usize) -> Result<usize, Diagnostic> {
        let mut end = start;
        loop {
            let rest = self.text[end..].trim_start();
            let first_line = rest.bytes().take(16).take_while(|&byte| byte != b'\n' && byte.is_ascii()).count();
            if end > start && Shape::begun_by(rest[..first_line].trim_end()) != Some(Shape::Json) {
                break;
            }
            let from = self.text.len() - rest.len();
            match length(rest) {
                Some(bytes) => end = from + bytes,
                // The reader can say what is wrong with a value that at least has an end.
                None if rest.trim_end().ends_with(if rest.starts_with('[') { "\n]" } else { "\n}" }) => {
                    end = self.text.len();
                }
                None => {
                    let opening = Span::new(self.file, from..from + 1);
                    return Err(cut_short(opening, "this bracket is never closed"));
                }
            }
        }
        let after = self.text[end..].trim_start();
        if after.starts_with(['}', ']'])
            || after.strip_prefix(',').is_some_and(|more| more.trim_start().starts_with(['{', '"']))
        {
            return Err(cut_short(Span::new(self.file, start..start + 1), "it begins in the middle of a JSON value"));
        }
        self.keep(Stretch {
            shape: Shape::Json,
            bytes: start..end,
            role: LineKind::Text,
            line: line_start,
            margin: 0,
        })?;
        Ok(end)
    }
}

/// Where JSON begins in a line that has a prompt or prose before it.
pub(super) fn after_prose(words: &str) -> Option<usize> {
    let key = words.find("\"ID\"").or_else(|| words.find("\"Availability\""))?;
    let before = words[..key].trim_end().strip_suffix('{')?;
    Some(before.trim_end().strip_suffix('[').map_or(before.len(), str::len))
}

/// The length of the array or object that begins the text, if it ends.
fn length(text: &str) -> Option<usize> {
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if quoted => escaped = true,
            b'"' => quoted = !quoted,
            b'\n' => quoted = false,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted && depth == 1 => return Some(at + 1),
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
