//! A word, with the places of its parts in the input.

use std::ops::Range;

use crate::Text;
use crate::limits::NAME;
use crate::span::{FileId, Span};

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Without its quotes and escapes.
    pub text: Text,
    /// Without its outer quotes.
    pub span: Span,
    /// The place of what follows its first `=`, without quotes.
    pub value_span: Span,
}

impl Word {
    /// A word derived from this one. A slice of its text gets its own place, if that can be told.
    pub fn part(&self, text: &str) -> Word {
        let offset = text.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let is_exact = self.span.bytes().len() == self.text.len() && offset <= self.text.len();
        let start = self.span.bytes().start.wrapping_add(offset);
        let span = if is_exact { Span::new(self.span.file, start..start + text.len()) } else { self.span };
        Word { text: text.into(), span, value_span: span }
    }

    pub fn pair(&self) -> Option<(&str, Word)> {
        let (name, value) = self.text.split_once('=').filter(|(name, _)| (1..=NAME.most).contains(&name.len()))?;
        Some((name, Word { text: value.into(), span: self.value_span, value_span: self.value_span }))
    }

    /// The parts on either side of the first separator, or the whole and nothing.
    pub fn split(&self, separator: char) -> (Word, Option<Word>) {
        match self.text.split_once(separator) {
            Some((before, after)) => (self.part(before), Some(self.part(after))),
            None => (self.clone(), None),
        }
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }
}

#[derive(Default)]
pub(super) struct WordBuilder {
    pub(super) text: Text,
    bytes: Option<Range<usize>>,
    has_equals: bool,
    value: Option<Range<usize>>,
}

impl WordBuilder {
    pub(super) fn push(&mut self, c: char, bytes: Range<usize>) {
        if self.has_equals {
            self.value.get_or_insert(bytes.clone()).end = bytes.end;
        }
        self.has_equals |= c == '=';
        self.bytes.get_or_insert(bytes.clone()).end = bytes.end;
        self.text.push(c);
    }

    /// Gives an empty word or value its place between the quotes.
    pub(super) fn close_quote(&mut self, at: usize) {
        self.bytes.get_or_insert(at..at);
        if self.has_equals {
            self.value.get_or_insert(at..at);
        }
    }

    pub(super) fn is_before_value(&self) -> bool {
        self.has_equals && self.value.is_none()
    }

    pub(super) fn finish(self, file: FileId, end: usize) -> Word {
        let span = |bytes: Option<Range<usize>>| Span::new(file, bytes.unwrap_or(end..end));
        Word { text: self.text, span: span(self.bytes), value_span: span(self.value) }
    }
}
