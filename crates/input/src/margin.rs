//! Lines, and what stands in the margin before their content: line numbers, mail quoting, prefixes and prompts.

use std::ops::Range;

use base::words::prefix;

use crate::prefix::Prefix;
use crate::prompt::after_prompt;

/// How much of a text shows which margins it has.
const SURVEYED_BYTES: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Text,
    /// A Markdown or wiki code fence.
    Fence,
    /// What was typed at a prompt, which may be nothing.
    Typed,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The offset of the line's first byte.
    pub start: usize,
    /// The offset of `content`.
    pub from: usize,
    /// The offset of the next line.
    pub next: usize,
    /// What follows the margin, with its indentation and without trailing space.
    pub content: &'a str,
    /// How many times over the line is quoted.
    pub depth: usize,
    /// The offset of what follows the quoting: a time, the name of a host or a prompt, or else `content`.
    pub unquoted: usize,
    /// The host whose output this is, if a prefix names one.
    pub host: &'a str,
    pub role: LineKind,
}

impl<'a> Line<'a> {
    pub fn words(&self) -> &'a str {
        self.content.trim_start()
    }

    pub fn indent(&self) -> usize {
        self.content.len() - self.words().len()
    }

    /// The bytes of [`Line::words`].
    pub fn bytes(&self) -> Range<usize> {
        self.from + self.indent()..self.from + self.content.len()
    }
}

/// A text whose lines can be read without their margins.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    text: &'a str,
    numbered: bool,
    /// A bit for each depth of quoting whose `>` has no space of its own after it.
    tight_depths: u8,
    prefix: Prefix<'a>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        let numbers = || text.lines().map(|line| line_number(line).map(|(number, _)| number));
        let steps = numbers().zip(numbers().skip(1)).take(20);
        let rising = steps.filter(|pair| matches!(*pair, (Some(a), Some(b)) if b.checked_sub(a) == Some(1))).count();
        let mut lines = Lines { text, numbered: rising > 0, tight_depths: u8::MAX, prefix: Prefix::default() };
        let surveyed = || prefix(text, SURVEYED_BYTES).lines().take(100);
        let is_tight = |(_, rest): &(usize, &str)| !rest.is_empty() && !rest.starts_with([' ', '\t']);
        lines.tight_depths =
            surveyed().map(|line| lines.unquote(line)).filter(is_tight).fold(0, |all, it| all | depth_bit(it.0));
        lines.prefix = Prefix::survey(&surveyed().map(|line| lines.unquote(line).1).collect::<Vec<&str>>());
        lines
    }

    /// How many times over a line is quoted, and what follows its number and its quoting.
    fn unquote(self, line: &'a str) -> (usize, &'a str) {
        let mut rest = line.trim_end().trim_start_matches('\u{feff}');
        if self.numbered {
            rest = line_number(rest).map_or(rest, |(_, after)| after);
        }
        let mut depth = 0;
        while let Some(after) = rest.trim_start_matches(' ').strip_prefix('>') {
            (depth, rest) = (depth + 1, after);
        }
        let has_space = depth > 0 && self.tight_depths & depth_bit(depth) == 0;
        (depth, rest.strip_prefix(' ').filter(|_| has_space).unwrap_or(rest))
    }

    /// The line, or the rest of one, that begins at `start`.
    pub fn at(self, start: usize) -> Option<Line<'a>> {
        let whole = self.text.get(start..)?.split_inclusive('\n').next()?;
        let (depth, rest) = self.unquote(whole);
        let unquoted = start + whole.trim_end().len() - rest.len();
        let neighbours = || {
            let previous = self.text[..start].trim_end().rsplit('\n').next().unwrap_or_default();
            [previous, self.text[start + whole.len()..].lines().next().unwrap_or_default()]
        };
        let (host, rest) = self.prefix.split(after_pager_prompt(rest), &neighbours);
        let (role, content) = match after_prompt(rest) {
            Some(typed) => (LineKind::Typed, typed),
            None if is_fence(rest.trim_start()) => (LineKind::Fence, ""),
            None => (LineKind::Text, rest),
        };
        let from = start + whole.trim_end().len() - content.len();
        Some(Line { start, from, next: start + whole.len(), content, depth, unquoted, host, role })
    }

    pub fn starting_at(self, start: usize) -> impl Iterator<Item = Line<'a>> {
        std::iter::successors(self.at(start), move |line| self.at(line.next))
    }
}

fn depth_bit(depth: usize) -> u8 {
    1 << depth.min(7)
}

/// Copying from a window can leave `--More--(40%)` before the line that was to replace it.
fn after_pager_prompt(line: &str) -> &str {
    let Some(rest) = line.strip_prefix("--More--") else { return line };
    rest.strip_prefix('(').and_then(|rest| rest.split_once("%)")).map_or(rest, |(_, rest)| rest)
}

/// The number that `cat -n` or `grep -n` put before a line, and the line.
fn line_number(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start_matches(' ');
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    Some((number, if rest.is_empty() { rest } else { rest.strip_prefix(['\t', ':'])? }))
}

fn is_fence(words: &str) -> bool {
    const WIKI: [&str; 7] = ["{code", "{noformat}", "[code]", "[/code]", "<pre>", "</pre>", "{{{"];
    let markdown = (words.starts_with("```") || words.starts_with("~~~"))
        && !words.trim_start_matches('`').contains(['<', '=', '"', '`']);
    markdown || (words.len() < 16 && WIKI.iter().any(|mark| words.starts_with(mark)))
}

/// Builds a text that holds only chosen lines of another, each at its own offset.
///
/// A margin becomes spaces at the end of the line before, so that content starts in the first column, as YAML and
/// tables need, and a span in the result is still a span in the text as it was given.
#[derive(Debug, Default)]
pub struct Stencil {
    text: String,
}

impl Stencil {
    /// Adds `content`, which begins at the offset `from`, past all that was added before.
    pub fn add(&mut self, from: usize, content: &str) {
        if let Some(gap) = from.checked_sub(self.text.len() + 1) {
            // A backslash continues a line only from its very end.
            let continued = self.text.ends_with('\\') && self.text.pop().is_some();
            self.text.extend(std::iter::repeat_n(' ', gap));
            self.text.push_str(if continued { "\\\n" } else { "\n" });
        }
        self.text.push_str(content);
    }

    pub fn finish(self) -> String {
        self.text
    }
}
