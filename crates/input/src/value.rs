//! A JSON or YAML document in which every value knows its place.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;

/// A text with its place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Written {
    pub text: Text,
    pub span: Span,
}

impl Written {
    pub fn new(text: &str, span: Span) -> Written {
        Written { text: text.into(), span }
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub kind: DataKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DataKind {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Text),
    /// A text that a variable was put into. Unlike any other, it may stand for a number or a truth value.
    Expanded(Text),
    List(Vec<Value>),
    Map(Vec<MapEntry>),
}

#[derive(Clone, Debug)]
pub struct MapEntry {
    pub key: Written,
    pub value: Value,
}

static MISSING: Value = Value { kind: DataKind::Null, span: Span::NOWHERE };

impl Value {
    pub fn entry(&self, key: &str) -> Option<&MapEntry> {
        self.entries().iter().find(|entry| entry.key.text == key)
    }

    /// The value under a key, or null.
    pub fn get(&self, key: &str) -> &Value {
        self.entry(key).map_or(&MISSING, |entry| &entry.value)
    }

    /// How many values it is made of, keys included.
    pub fn size(&self) -> usize {
        1 + match &self.kind {
            DataKind::List(items) => items.iter().map(Value::size).sum(),
            _ => self.entries().iter().map(|entry| 1 + entry.value.size()).sum::<usize>(),
        }
    }

    pub fn is_set(&self) -> bool {
        !matches!(self.kind, DataKind::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self.kind, DataKind::Bool(true))
    }

    /// Empty for anything but a map.
    pub fn entries(&self) -> &[MapEntry] {
        if let DataKind::Map(entries) = &self.kind { entries } else { &[] }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let DataKind::Text(text) | DataKind::Expanded(text) = &self.kind { Some(text) } else { None }
    }

    /// Null reads as empty.
    pub fn text(&self) -> Result<&str, Diagnostic> {
        if self.is_set() { self.as_text().ok_or_else(|| self.unexpected("a string")) } else { Ok("") }
    }

    pub fn written(&self) -> Result<Written, Diagnostic> {
        Ok(Written::new(self.text()?, self.span))
    }

    /// Null reads as empty.
    pub fn items(&self) -> Result<&[Value], Diagnostic> {
        match &self.kind {
            DataKind::List(items) => Ok(items),
            DataKind::Null => Ok(&[]),
            _ => Err(self.unexpected("a list")),
        }
    }

    pub fn list<T>(&self, read: impl Fn(&Value) -> Result<T, Diagnostic>) -> Result<Vec<T>, Diagnostic> {
        self.items()?.iter().map(read).collect()
    }

    /// Null reads as 0.
    pub fn integer(&self) -> Result<i64, Diagnostic> {
        match self.kind {
            DataKind::Integer(number) => Ok(number),
            DataKind::Float(number) if number.fract() == 0.0 => Ok(number as i64),
            DataKind::Null => Ok(0),
            _ => Err(self.unexpected("a whole number")),
        }
    }

    pub fn count(&self) -> Result<Option<u64>, Diagnostic> {
        let count = u64::try_from(self.integer()?).map_err(|_| self.unexpected("a number that is not negative"))?;
        Ok(self.is_set().then_some(count))
    }

    /// One of a few words.
    pub fn word<T>(&self, parse: fn(&str) -> Option<T>, expected: &str) -> Result<T, Diagnostic> {
        parse(self.text()?).ok_or_else(|| self.unexpected(expected))
    }

    pub fn unexpected(&self, expected: &str) -> Diagnostic {
        Diagnostic::error("swarm-bad-value", self.span, format!("expected {expected} here"))
    }
}
