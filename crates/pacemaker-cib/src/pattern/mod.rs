//! The POSIX extended regular expressions of `rsc-pattern`, as glibc reads them.

#[cfg(test)]
mod tests;
mod translate;

use std::ops::Range;

use base::Text;
use base::limits::PATTERN_BYTES;
use regex_lite::{Captures, Regex, RegexBuilder};
use translate::{Translation, translate};

/// In longer names, which no cluster has, the first match stands in for the longest.
const MAX_SEARCHED_NAME: usize = 256;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub source: String,
    /// Its bytes, with counted repeats written out. Searching a name takes up to this many steps for each of its bytes.
    pub size: usize,
    first: Regex,
    longest: Option<Longest>,
    /// Clauses about the pattern: where our reading may differ from Pacemaker's, or both from the author's.
    pub disagreements: Vec<String>,
}

/// POSIX takes the longest match where regex-lite takes the first. These look for a match with a given end.
#[derive(Clone, Debug)]
struct Longest {
    whole_name: Regex,
    /// For a name cut short, where the pattern's own `$` must not match.
    cut_name: Regex,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// Pacemaker refuses it too.
    Invalid(&'static str),
    /// Pacemaker reads it, and we cannot.
    Unsupported(&'static str),
    /// It passes `PATTERN_BYTES`.
    TooLarge,
}

impl Pattern {
    /// A leading `!` is not special here: it belongs to the constraint.
    pub fn compile(source: &str) -> Result<Pattern, PatternError> {
        if source.len() > PATTERN_BYTES.most {
            return Err(PatternError::TooLarge);
        }
        let Translation { regex, size, has_choice, has_word_boundary, mut surprises } = translate(source, "$")?;
        let mut longest = None;
        if has_choice && has_word_boundary {
            surprises.push("it mixes word boundaries with choices, so %0 to %9 may differ from Pacemaker's".into());
        } else if has_choice {
            let cut = translate(source, r"[^\s\S]")?.regex;
            longest = Some(Longest {
                whole_name: build(&format!("(?:{regex})$"))?,
                cut_name: build(&format!("(?:{cut})$"))?,
            });
        }
        Ok(Pattern { source: source.to_owned(), size, first: build(&regex)?, longest, disagreements: surprises })
    }

    /// Searches anywhere in the name.
    pub fn matches(&self, name: &str) -> Option<Submatches> {
        let first = self.first.captures(name)?;
        let found = first.get(0)?.range();
        let captures = self.longest.as_ref().and_then(|longest| longest.beyond(name, found)).unwrap_or(first);
        Some(Submatches(
            captures.iter().take(10).map(|group| group.map_or("", |group| group.as_str()).into()).collect(),
        ))
    }
}

impl Longest {
    fn beyond<'a>(&self, name: &'a str, first: Range<usize>) -> Option<Captures<'a>> {
        if name.len() > MAX_SEARCHED_NAME {
            return None;
        }
        (first.end + 1..=name.len()).rev().find_map(|end| {
            let regex = if end == name.len() { &self.whole_name } else { &self.cut_name };
            let captures = regex.captures_at(name.get(..end)?, first.start)?;
            (captures.get(0)?.start() == first.start).then_some(captures)
        })
    }
}

fn build(regex: &str) -> Result<Regex, PatternError> {
    let built = RegexBuilder::new(regex).dot_matches_new_line(true).build();
    built.map_err(|_| PatternError::Unsupported("its groups and repeats nest too deeply"))
}

/// The text that a pattern and its groups matched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Submatches(Vec<Text>);

impl Submatches {
    /// Replaces `%0` with the whole match and `%1` to `%9` with the groups, or with nothing where there is none.
    pub fn expand(&self, template: &str) -> Text {
        let mut expanded = Text::default();
        let mut chars = template.chars().peekable();
        while let Some(c) = chars.next() {
            match chars.next_if(|next| c == '%' && next.is_ascii_digit()).and_then(|digit| digit.to_digit(10)) {
                Some(group) => expanded.push_str(self.0.get(group as usize).map_or("", Text::as_str)),
                None => expanded.push(c),
            }
        }
        expanded
    }
}
