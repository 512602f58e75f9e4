//! Styled text. All input passes through [`StyledLine::push`] or [`harmless`], so none can send an escape code.

use std::borrow::Cow;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Style {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Changed,
    Bad,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StyledLine {
    text: String,
    /// Each change of style, with its offset in the text.
    changes: Vec<(u32, Style)>,
    width: usize,
}

impl StyledLine {
    pub(crate) fn new(style: Style, text: impl AsRef<str>) -> StyledLine {
        StyledLine::default().add(style, text)
    }

    pub(crate) fn with_capacity(bytes: usize) -> StyledLine {
        StyledLine { text: String::with_capacity(bytes), ..StyledLine::default() }
    }

    pub(crate) fn plain(text: impl AsRef<str>) -> StyledLine {
        StyledLine::new(Style::Plain, text)
    }

    pub(crate) fn push(&mut self, style: Style, text: &str) {
        if text.is_empty() {
            return;
        }
        self.switch_to(style);
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.width += text.len();
            self.text.push_str(text);
        } else {
            let safe = escaped(text, |_, letter| steers_terminal(letter));
            self.width += safe.width();
            self.text.push_str(&safe);
        }
    }

    /// A sign of our own, one column wide, and a space.
    pub(crate) fn push_mark(&mut self, style: Style, mark: char) {
        self.switch_to(style);
        self.text.push(mark);
        self.text.push(' ');
        self.width += 2;
    }

    fn switch_to(&mut self, style: Style) {
        if self.changes.last().is_none_or(|&(_, last)| last != style)
            && let Ok(offset) = self.text.len().try_into()
        {
            self.changes.push((offset, style));
        }
    }

    pub(crate) fn append(&mut self, other: &StyledLine) {
        for (style, text) in other.runs(other.all()) {
            self.switch_to(style);
            self.text.push_str(text);
        }
        self.width += other.width;
    }

    #[must_use]
    pub(crate) fn add(mut self, style: Style, text: impl AsRef<str>) -> StyledLine {
        self.push(style, text.as_ref());
        self
    }

    #[must_use]
    pub(crate) fn join(mut self, other: StyledLine) -> StyledLine {
        self.append(&other);
        self
    }

    /// In columns of a terminal.
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn all(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// Each stretch of one style among some bytes of the text.
    pub(crate) fn runs(&self, Range { start, end }: Range<usize>) -> impl Iterator<Item = (Style, &str)> {
        let offset =
            move |change: usize| self.changes.get(change).map_or(end, |&(at, _)| (at as usize).clamp(start, end));
        let first = self.changes.partition_point(|&(at, _)| at as usize <= start).saturating_sub(1);
        let changes = (first..self.changes.len()).take_while(move |&change| offset(change) < end);
        changes.map(move |change| (self.changes[change].1, &self.text[offset(change)..offset(change + 1)]))
    }
}

/// Control characters, and those that reorder what follows them.
pub(crate) fn steers_terminal(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(text: &str, is_unsafe: impl Fn(usize, char) -> bool) -> Cow<'_, str> {
    if !text.char_indices().any(|(at, letter)| is_unsafe(at, letter)) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        if is_unsafe(at, letter) { safe.extend(letter.escape_default()) } else { safe.push(letter) }
    }
    Cow::Owned(safe)
}

/// A whole document, with its line ends and tabs kept.
pub(crate) fn harmless(text: &str) -> Cow<'_, str> {
    #[expect(clippy::needless_bitwise_bool, reason = "with no early exit, this vectorises")]
    if text.bytes().fold(true, |plain, byte| plain & (matches!(byte, b' '..=b'~') | (byte == b'\n'))) {
        return Cow::Borrowed(text);
    }
    escaped(text, |at, letter| match letter {
        '\n' | '\t' => false,
        '\r' => !text[at..].starts_with("\r\n"),
        _ => steers_terminal(letter),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_are_shown_and_not_obeyed() {
        let line = StyledLine::plain("a\x1b[2J\u{9b}b\u{202e}\nc");
        assert_eq!((line.text(), line.width()), ("a\\u{1b}[2J\\u{9b}b\\u{202e}\\nc", 28));
        assert_eq!(harmless("a\r\n\tb\rc\x07"), "a\r\n\tb\\rc\\u{7}");
    }
}
