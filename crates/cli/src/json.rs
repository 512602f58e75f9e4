//! Indented JSON that is safe to show on a terminal.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

use crate::console::BUFFER_BYTES;
use crate::line::steers_terminal;

pub(crate) fn write(stream: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, Harmless(stream));
    value.serialize(&mut Serializer::with_formatter(&mut buffer, Indented::default()))?;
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

/// The layout of serde_json's pretty printer, which is slow because it writes each level of indentation by itself.
struct Indented {
    /// A comma, a line end, and the present indentation.
    separator: Vec<u8>,
    is_empty: bool,
}

impl Default for Indented {
    fn default() -> Indented {
        Indented { separator: b",\n".to_vec(), is_empty: true }
    }
}

impl Indented {
    const STEP: &[u8; 2] = b"  ";

    #[inline]
    fn open<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: u8) -> io::Result<()> {
        self.separator.extend_from_slice(Indented::STEP);
        self.is_empty = true;
        writer.write_all(&[bracket])
    }

    #[inline]
    fn next<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.is_empty = false;
        writer.write_all(&self.separator[usize::from(first)..])
    }

    #[inline]
    fn close<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: u8) -> io::Result<()> {
        self.separator.truncate(self.separator.len() - Indented::STEP.len());
        if !std::mem::take(&mut self.is_empty) {
            writer.write_all(&self.separator[1..])?;
        }
        writer.write_all(&[bracket])
    }
}

impl Formatter for Indented {
    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b'[')
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.next(writer, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b']')
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b'{')
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.next(writer, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b'}')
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
    fn the_layout_is_serde_jsons() {
        let value = json!({"a": [], "b": [[], {}, [1, {"c": null}]], "d": {"e": {}}, "f": "é\n"});
        assert_eq!(written(&value), format!("{value:#}\n"));
    }

    #[test]
    fn characters_stay_whole_and_harmless_across_buffers() {
        let value = json!(vec!["東\u{9b}\u{7f}\u{202e}".repeat(1001); BUFFER_BYTES / 1000]);
        let text = written(&value);
        assert!(!text.contains(['\u{9b}', '\u{7f}', '\u{202e}']));
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }
}
