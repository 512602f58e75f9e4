//! Indented JSON that is safe to show on a terminal.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::value::RawValue;

use crate::line::steers_terminal;

pub(crate) const BUFFER_BYTES: usize = 64 << 10;

pub(crate) fn write(stream: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, Harmless(stream));
    serde_json::to_writer_pretty(&mut buffer, value)?;
    buffer.write_all(b"\n")?;
    buffer.flush()
}

/// A value as it is laid out within so many lists and objects, to be written there as often as it comes.
pub(crate) fn laid_out(value: &impl Serialize, depth: usize) -> serde_json::Result<Box<RawValue>> {
    let text = serde_json::to_string_pretty(value)?;
    RawValue::from_string(text.replace('\n', &format!("\n{}", "  ".repeat(depth))))
}

/// For what is JSON already.
pub(crate) fn write_text(stream: &mut dyn Write, json: &str) -> io::Result<()> {
    writeln!(Harmless(stream), "{}", json.trim_end())
}

pub(crate) fn write_piece(stream: &mut dyn Write, piece: &str) -> io::Result<()> {
    Harmless(stream).write_all(piece.as_bytes())
}

/// JSON lets some control characters stand bare in a string, and a terminal would obey them. This escapes them, and
/// must be given whole characters.
struct Harmless<'a>(&'a mut dyn Write);

impl Write for Harmless<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // JSON itself escapes all that is lower than a space.
        if bytes.iter().fold(0, |highest, &byte| highest.max(byte)) <= b'~' {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut safe = String::with_capacity(bytes.len());
        for letter in String::from_utf8_lossy(bytes).chars() {
            if letter != '\n' && steers_terminal(letter) {
                safe.push_str(&format!("\\u{:04x}", u32::from(letter)));
            } else {
                safe.push(letter);
            }
        }
        self.0.write_all(safe.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn written(value: &Value) -> String {
        let mut bytes = Vec::new();
        write(&mut bytes, value).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn characters_stay_whole_and_harmless_across_buffers() {
        let value = json!(vec!["東\u{9b}\u{7f}\u{202e}".repeat(1001); BUFFER_BYTES / 1000]);
        let text = written(&value);
        assert!(!text.contains(['\u{9b}', '\u{7f}', '\u{202e}']));
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }
}
