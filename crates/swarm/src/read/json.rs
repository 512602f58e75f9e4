//! JSON with places. serde_json keeps none, so it only decodes the strings that have escapes.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{JSON_VALUES, NESTING};
use base::span::{FileId, Span};
use input::value::{DataKind, MapEntry, Value};
use input::{Source, cut_short};

use crate::model::service::Written;

pub enum JsonPart {
    /// An outermost list with more than one item begins.
    Listing,
    Value(Value),
}

/// Reads the values that follow one another in a source. The items of an outermost list come one at a time, so that a
/// long one is never held whole.
pub fn read_parts(source: &Source, take: &mut dyn FnMut(JsonPart) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
    let mut reader = JsonReader { text: &source.text, file: source.file, at: 0, values: 0, entries: Vec::new() };
    while let Some(first) = reader.peek() {
        if first != b'[' {
            take(JsonPart::Value(reader.value(1)?))?;
            continue;
        }
        // A fault in the JSON itself says more than one in an item before it.
        let (mut taken, mut is_first) = (Ok(()), true);
        reader.values += 1;
        reader.sequence(b']', 1, &mut |reader| {
            let item = reader.value(2)?;
            if std::mem::take(&mut is_first) && reader.peek() == Some(b',') {
                taken = take(JsonPart::Listing);
            }
            if taken.is_ok() {
                taken = take(JsonPart::Value(item));
            }
            Ok(())
        })?;
        taken?;
    }
    Ok(())
}

struct JsonReader<'a> {
    text: &'a str,
    file: FileId,
    at: usize,
    values: usize,
    /// The entries so far of each map that is open, so that each is allocated once, at its final size.
    entries: Vec<MapEntry>,
}

impl JsonReader<'_> {
    fn value(&mut self, depth: usize) -> Result<Value, Diagnostic> {
        let first = self.peek();
        let start = self.at;
        self.values += 1;
        JSON_VALUES.check(self.values, self.span_from(start))?;
        let kind = match first {
            Some(b'{') => DataKind::Map(self.map(depth)?),
            Some(b'[') => DataKind::List(self.list(depth)?),
            Some(b'"') => DataKind::Text(self.string()?),
            _ => self.literal()?,
        };
        Ok(Value { kind, span: self.span_from(start) })
    }

    fn map(&mut self, depth: usize) -> Result<Vec<MapEntry>, Diagnostic> {
        let outer = self.entries.len();
        self.sequence(b'}', depth, &mut |reader| reader.entry(depth + 1).map(|entry| reader.entries.push(entry)))?;
        Ok(self.entries.split_off(outer))
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Value>, Diagnostic> {
        let mut items = Vec::new();
        self.sequence(b']', depth, &mut |reader| reader.value(depth + 1).map(|item| items.push(item)))?;
        items.shrink_to_fit();
        Ok(items)
    }

    fn sequence(
        &mut self,
        close: u8,
        depth: usize,
        item: &mut dyn FnMut(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        NESTING.check(depth, self.span_from(self.at))?;
        self.at += 1;
        let mut is_first = true;
        while !self.eat(close) {
            if !std::mem::take(&mut is_first) && !self.eat(b',') {
                return Err(self.expected(&format!("',' or '{}'", char::from(close))));
            }
            item(self)?;
        }
        Ok(())
    }

    fn entry(&mut self, depth: usize) -> Result<MapEntry, Diagnostic> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let start = self.at;
        let key = Written { text: self.string()?, span: self.span_from(start) };
        if !self.eat(b':') {
            return Err(self.expected("':'"));
        }
        Ok(MapEntry { key, value: self.value(depth)? })
    }

    fn string(&mut self) -> Result<Text, Diagnostic> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let mut escaped = false;
        self.at += 1;
        loop {
            match bytes.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => (escaped, self.at) = (true, self.at + 2),
                Some(b'\n') | None => return Err(self.expected("the closing quote")),
                Some(_) => self.at += 1,
            }
        }
        self.at += 1;
        if !escaped {
            return Ok(self.text[start + 1..self.at - 1].into());
        }
        serde_json::from_str::<String>(&self.text[start..self.at]).map(Text::from).map_err(|_| {
            Diagnostic::error("swarm-bad-json", self.span_from(start), "this string has an escape that JSON lacks")
        })
    }

    fn literal(&mut self) -> Result<DataKind, Diagnostic> {
        let rest = &self.text[self.at..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c)).unwrap_or(rest.len());
        let kind = match &rest[..length] {
            "null" => Some(DataKind::Null),
            "true" => Some(DataKind::Bool(true)),
            "false" => Some(DataKind::Bool(false)),
            number => {
                let float = number.parse().ok().filter(|float: &f64| float.is_finite());
                number.parse().ok().map(DataKind::Integer).or(float.map(DataKind::Float))
            }
        };
        if kind.is_some() || rest[length..].trim().is_empty() {
            self.at += length;
        }
        kind.ok_or_else(|| self.expected("a value"))
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text.as_bytes().get(self.at..)?;
        self.at += rest.len() - rest.trim_ascii_start().len();
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.at)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        if self.text.get(self.at..).is_none_or(|rest| rest.trim().is_empty()) {
            let end = self.text.trim_end().len();
            return cut_short(Span::new(self.file, end..end), "it ends in the middle of the JSON");
        }
        Diagnostic::error("swarm-bad-json", self.span_from(self.at), format!("this is not JSON: expected {what}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, values: usize) -> Result<Value, &'static str> {
        JsonReader { text, file: FileId(0), at: 0, values, entries: Vec::new() }.value(1).map_err(|error| error.code)
    }

    #[test]
    fn a_value_knows_its_place_and_loses_its_escapes() {
        let document = read(r#"{"é": "a\u003d\"b"}"#, 0).unwrap();
        assert_eq!((document.get("é").as_text(), document.get("é").span.bytes()), (Some("a=\"b"), 7..19));
    }

    #[test]
    fn an_early_end_is_told_from_a_fault() {
        assert_eq!(["[1, tr", "[\"a\\", "{\"a\":"].map(|text| read(text, 0).err()), [Some("cut-short"); 3]);
        assert_eq!(["[1,]", "[1 2]", "{a: 1}"].map(|text| read(text, 0).err()), [Some("swarm-bad-json"); 3]);
    }

    #[test]
    fn values_are_limited() {
        assert_eq!(read("[0]", JSON_VALUES.most - 2).err(), None);
        assert_eq!(read("[0, 0]", JSON_VALUES.most - 2).err(), Some(base::limits::CODE));
    }
}
