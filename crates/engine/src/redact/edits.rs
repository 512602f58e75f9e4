//! Replacements in a text, gathered in any order.

use std::cmp::Reverse;
use std::ops::Range;

#[derive(Debug, Default)]
pub(super) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub(super) fn replace(&mut self, bytes: Range<usize>, with: impl Into<String>) {
        self.0.push((bytes, with.into()));
    }

    /// Replaces the bytes, if there is something to replace them with.
    pub(super) fn offer(&mut self, bytes: Range<usize>, with: Option<String>) {
        self.0.extend(with.map(|with| (bytes, with)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where edits overlap, all that they cover gives way to the text of the one that begins first.
    pub(super) fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(bytes, _)| (bytes.start, Reverse(bytes.end)));
        let mut edited = String::with_capacity(text.len());
        let mut at = 0;
        for (bytes, with) in &self.0 {
            if let Some(before) = text.get(at..bytes.start) {
                edited.push_str(before);
                edited.push_str(with);
            }
            at = at.max(bytes.end);
        }
        edited.push_str(text.get(at..).unwrap_or_default());
        edited.shrink_to_fit();
        edited
    }
}
