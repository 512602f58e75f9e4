//! Bytes to text: encodings, and the characters that mail programs and web pages put in.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};
use memchr::{memchr, memchr_iter};

use crate::terminal;
use crate::unpack::unpack;

/// The text of a file. Spans point into what this returns.
pub fn decode(bytes: impl Into<Vec<u8>>, file: FileId) -> Result<String, Diagnostic> {
    let start = Span::new(file, 0..0);
    let bytes = unpack(bytes.into(), start)?;
    limits::INPUT_BYTES.check(bytes.len(), start)?;
    // A byte order mark overrides the encoding.
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    // A shell may send a NUL to its terminal, which ignores it.
    let nuls = memchr_iter(0, text.as_bytes()).count();
    if nuls > 0 && !(text.contains("\x1b[?2004h") && nuls < text.len() / 50) {
        let message = "this file holds NUL bytes, so it is neither UTF-8 nor UTF-16 with a byte order mark";
        return Err(Diagnostic::error("not-text", start, message).with_remedy(
            "If it is text, convert it, as with `iconv -f UTF-16LE -t UTF-8`. Of archives, whynode reads tar and zip.",
        ));
    }
    if is_malformed {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Diagnostic::error("bad-encoding", start, format!("line {line} is not valid {}", encoding.name()))
            .with_remedy("Save the file as UTF-8, or convert it, as with `iconv -f LATIN1 -t UTF-8`."));
    }
    let mut text = with_line_feeds(text.into_owned());
    if terminal::has_controls(&text) {
        text = terminal::replay(&text);
        limits::INPUT_BYTES.check(text.len(), start)?;
    }
    Ok(retype(text))
}

/// Where carriage returns outnumber line feeds by far, they end lines, and move no terminal's cursor.
fn with_line_feeds(text: String) -> String {
    let count = |byte: u8| memchr_iter(byte, text.as_bytes()).count();
    let is_recording = || memchr(0x1b, text.as_bytes()).is_some() && text.trim_end().contains('\n');
    if memchr(b'\r', text.as_bytes()).is_some() && count(b'\r') > 2 * count(b'\n') && !is_recording() {
        return text.replace("\r\n", " \n").replace('\r', "\n");
    }
    text
}

/// Undoes what typesetting did to a paste. Each character becomes one other, so lines, columns and UTF-16 offsets
/// in the result hold for the text as it was given.
pub fn retype(text: String) -> String {
    let mut text = with_line_feeds(text);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_encodings_are_refused() {
        let refusal = |bytes: &[u8]| decode(bytes, FileId(0)).unwrap_err();
        let latin1 = refusal(b"<cib>\n<!-- caf\xe9 -->");
        assert_eq!((latin1.code, &*latin1.message), ("bad-encoding", "line 2 is not valid UTF-8"));
        assert_eq!(refusal(b"\xff\xfe<\0c").code, "bad-encoding");
        assert_eq!([b"<\0c\0i\0b\0", b"\xff\xfe\0\0<\0\0\0"].map(|bytes| refusal(bytes).code), ["not-text"; 2]);
    }
}
