//! YAML as the docker client reads it: anchors, merge keys, and go-yaml's idea of a number.

mod layout;

use base::diagnostic::Diagnostic;
use base::limits::{self, INPUT_BYTES, NESTING, YAML_VALUES};
use base::span::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle};

use self::layout::standardise;
use crate::Source;
use crate::value::{DataKind, MapEntry, Value, Written};

/// Reads the first document in a source.
pub fn read(Source { file, text }: &Source) -> Result<Value, Diagnostic> {
    parse(text, *file).or_else(|fault| match fault.code {
        limits::CODE => Err(fault),
        // The reading that gets further has the fault that docker would see, unless it only ran off the end.
        _ => parse(&standardise(text), *file).map_err(|later| {
            let is_further = later.span > fault.span && later.span.bytes().start < text.trim_end().len();
            if is_further { later } else { fault }
        }),
    })
}

/// The text without the spaces at the ends of its lines, and for each line that had some, the offset of its new end with
/// the number gone so far. They stand for carriage returns and margins, and must not get into a text of several lines.
fn without_padding(padded: &str) -> (String, Vec<(usize, usize)>) {
    let (mut text, mut cuts, mut gone) = (String::new(), Vec::new(), 0);
    for line in padded.split_inclusive('\n') {
        let words = line.strip_suffix('\n').unwrap_or(line);
        let kept = words.trim_end_matches(' ');
        text.push_str(kept);
        if kept.len() < words.len() {
            gone += words.len() - kept.len();
            cuts.push((text.len(), gone));
        }
        text.push_str(&line[words.len()..]);
    }
    (text, cuts)
}

fn parse(padded: &str, file: FileId) -> Result<Value, Diagnostic> {
    let (source, cuts) = without_padding(padded);
    let source = source.as_str();
    // The parser counts characters.
    let offsets: Vec<u32> =
        if source.is_ascii() { Vec::new() } else { source.char_indices().map(|(offset, _)| offset as u32).collect() };
    let byte = |index: usize| {
        let offset = match offsets.get(index) {
            Some(&offset) => offset as usize,
            None if offsets.is_empty() => index.min(source.len()),
            None => source.len(),
        };
        offset + cuts[..cuts.partition_point(|&(end, _)| end < offset)].last().map_or(0, |&(_, gone)| gone)
    };
    let mut builder = YamlBuilder::default();
    for event in Parser::new_from_str(source) {
        let (event, marks) = event.map_err(|error| {
            let at = byte(error.marker().index());
            bad_yaml(Span::new(file, at..at), error.info())
        })?;
        let span = Span::new(file, byte(marks.start.index())..byte(marks.end.index()));
        if let Some(document) = builder.take(event, span)? {
            return Ok(document);
        }
    }
    Ok(Value { kind: DataKind::Null, span: Span::new(file, 0..0) })
}

fn bad_yaml(span: Span, cause: &str) -> Diagnostic {
    Diagnostic::error("swarm-bad-yaml", span, format!("this is not valid YAML: {cause}"))
}

/// What a value adds to the document each time that it is used.
#[derive(Clone, Copy, Default)]
struct Weight {
    values: usize,
    bytes: usize,
    depth: usize,
}

/// A list or a map that has begun. A map's keys and values take turns among the items.
struct Open {
    anchor: usize,
    span: Span,
    items: Vec<Value>,
    weight: Weight,
}

#[derive(Default)]
struct YamlBuilder {
    open: Vec<Open>,
    anchors: FxHashMap<usize, (Value, Weight)>,
    spent: Weight,
}

impl YamlBuilder {
    /// Gives the document once it is whole.
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<Option<Value>, Diagnostic> {
        let (value, weight, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                let weight = Weight { values: 1, bytes: text.len(), depth: 0 };
                self.spend(weight, span)?;
                (
                    Value { kind: if is_text { DataKind::Text(text.into()) } else { resolve(&text) }, span },
                    weight,
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let circular = || bad_yaml(span, "this alias stands inside its own anchor");
                let weight = self.anchors.get(&anchor).ok_or_else(circular)?.1;
                self.spend(weight, span)?;
                (self.anchors[&anchor].0.clone(), weight, 0)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let weight = Weight { values: 1, bytes: 0, depth: 1 };
                self.spend(weight, span)?;
                self.open.push(Open { anchor, span, items: Vec::new(), weight });
                return Ok(None);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { anchor, span, items, weight }) = self.open.pop() else { return Ok(None) };
                let kind = if event == Event::MappingEnd { DataKind::Map(pair(items)?) } else { DataKind::List(items) };
                (Value { kind, span }, weight, anchor)
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.spend(weight, span)?;
            self.anchors.insert(anchor, (value.clone(), weight));
        }
        let Some(parent) = self.open.last_mut() else { return Ok(Some(value)) };
        parent.weight = Weight {
            values: parent.weight.values + weight.values,
            bytes: parent.weight.bytes + weight.bytes,
            depth: parent.weight.depth.max(weight.depth + 1),
        };
        parent.items.push(value);
        Ok(None)
    }

    fn spend(&mut self, weight: Weight, span: Span) -> Result<(), Diagnostic> {
        self.spent.values += weight.values;
        self.spent.bytes += weight.bytes;
        YAML_VALUES.check(self.spent.values, span)?;
        INPUT_BYTES.check(self.spent.bytes, span)?;
        NESTING.check(self.open.len() + weight.depth, span)
    }
}

/// Makes a map of alternating keys and values. What `<<` brings in yields to the map's own keys, and is not merged deeper.
fn pair(items: Vec<Value>) -> Result<Vec<MapEntry>, Diagnostic> {
    let (mut entries, mut inherited, mut keys) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut items = items.into_iter();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        let text = match key.kind {
            DataKind::Text(text) => text,
            DataKind::Integer(number) => number.to_string().into(),
            DataKind::Bool(truth) => truth.to_string().into(),
            _ => return Err(bad_yaml(key.span, "a key must be a string")),
        };
        if !keys.insert(text.clone()) {
            return Err(bad_yaml(key.span, &format!("the key '{text}' is given twice")));
        }
        match value.kind {
            DataKind::List(maps) if text == "<<" => inherited = maps,
            _ if text == "<<" => inherited = vec![value],
            _ => entries.push(MapEntry { key: Written { text, span: key.span }, value }),
        }
    }
    for map in inherited {
        let DataKind::Map(theirs) = map.kind else { return Err(bad_yaml(map.span, "only maps can be merged with <<")) };
        entries.extend(theirs.into_iter().filter(|entry| keys.insert(entry.key.text.clone())));
    }
    Ok(entries)
}

/// What an unquoted scalar means.
fn resolve(text: &str) -> DataKind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => return DataKind::Null,
        "true" | "True" | "TRUE" => return DataKind::Bool(true),
        "false" | "False" | "FALSE" => return DataKind::Bool(false),
        _ => {}
    }
    let numeric = text.trim_start_matches(['+', '-', '.']).starts_with(|c: char| c.is_ascii_digit());
    let digits = if numeric { text.replace('_', "") } else { String::new() };
    let number = integer(&digits).map(DataKind::Integer).or_else(|| digits.parse().ok().map(DataKind::Float));
    number.unwrap_or_else(|| DataKind::Text(text.into()))
}

/// An integer as Go writes it, where a leading 0 means octal.
pub fn integer(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let number = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))?;
    Some(if text.starts_with('-') { -number } else { number })
}
