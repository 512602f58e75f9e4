//! A plain file of requirements. It is known by what most of its lines look like, so that a typo does not hide it.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};
use base::words::{nearest, prefix};

use crate::margin::{Line, LineKind, Lines};
use crate::requirement::{Requirement, is_requirement, read_line, sentence};
use crate::shape::Shape;
use crate::split::split;

/// How many lines that say something tell what a text is.
const SURVEYED_LINES: usize = 40;
const SURVEYED_BYTES: usize = 1 << 16;

/// One line that says something: its requirement, or why it is none.
pub type Entry = Result<Requirement, Diagnostic>;

/// Every line that says something. Nothing if the text is in another form.
pub fn read(text: &str, file: FileId) -> Option<Vec<Entry>> {
    if !is_requirements(text) {
        return None;
    }
    let mut entries = Vec::new();
    for bytes in sentences(text) {
        let span = Span::new(file, bytes.clone());
        if let Err(refusal) = limits::REQUIREMENTS.check(entries.len() + 1, span) {
            entries.push(Err(refusal));
            break;
        }
        entries.extend(read_line(&text[bytes], span).transpose());
    }
    Some(entries)
}

/// One line that is given beside the files, perhaps as it stood in one. Nothing if it says nothing.
pub fn read_loose(line: &str) -> Result<Option<Requirement>, Diagnostic> {
    read_line(sentences(line).next().map_or("", |bytes| &line[bytes]), Span::NOWHERE)
}

pub fn is_requirements(text: &str) -> bool {
    if text.trim_start().starts_with("<cib") {
        return false;
    }
    let opening = prefix(text, SURVEYED_BYTES);
    let lines: Vec<&str> = sentences(opening).take(SURVEYED_LINES).map(|bytes| &opening[bytes]).collect();
    let sound = lines.iter().filter(|line| is_requirement(line)).count();
    let alike = lines.iter().filter(|line| is_requirement(line) || is_mistyped(line)).count();
    let is_other_form = || {
        split(text, FileId::default())
            .is_ok_and(|parts| !parts.elements.is_empty() || parts.stretches.iter().any(|it| it.is_plain(text)))
    };
    match lines.len() {
        // All of them are switched off.
        0 => {
            opening.len() == text.len() && text.lines().any(|line| is_requirement(line.trim_start_matches(['#', ' '])))
        }
        all => 2 * sound > all || (2 * alike >= all && (alike == all || !is_other_form())),
    }
}

/// The lines among some that belong to a configuration, and so cannot be passed over in silence.
pub(crate) fn foreign_lines(text: &str, entries: &[Entry]) -> Vec<Span> {
    let is_foreign = |line: &str| !is_mistyped(line) && Shape::begun_by(line).is_some();
    let bad = entries.iter().filter_map(|entry| entry.as_ref().err()).map(|error| error.span);
    bad.filter(|span| is_foreign(&text[span.bytes()])).collect()
}

fn sentences(text: &str) -> impl Iterator<Item = Range<usize>> {
    Lines::new(text).starting_at(0).filter_map(|line| sentence_of(text, &line))
}

/// Without the line's margin, the mark of a list and a comment. What is typed at a prompt shows the file.
fn sentence_of(text: &str, line: &Line<'_>) -> Option<Range<usize>> {
    let whole = line.unquoted..line.from + line.content.len();
    let bytes = match line.role {
        LineKind::Text => line.bytes(),
        LineKind::Typed if is_requirement(&text[whole.clone()]) => whole,
        LineKind::Typed | LineKind::Fence => return None,
    };
    let words = text[bytes.clone()].trim_start();
    let words = words.strip_prefix("- ").or(words.strip_prefix("* ")).unwrap_or(words).trim_start();
    let start = bytes.end - words.len();
    Some(start..start + sentence(words).len()).filter(|bytes| !bytes.is_empty())
}

/// Whether a line that is no requirement has the outline of one.
fn is_mistyped(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(8).collect();
    let is_near = |word: &str, known: &[&'static str]| nearest(word, known.iter().copied()).is_some();
    match words[..] {
        [only] => only.chars().all(char::is_alphabetic) && is_near(only, &["quorum"]),
        // Many names are a letter away from `on`.
        [name, verb, ..] if words.len() < 8 && !name.ends_with(':') => {
            let verb = verb.split(['>', '<', '=']).next().unwrap_or(verb);
            let is_statement = || Shape::begun_by(line).is_some_and(|shape| shape != Shape::Constraints);
            (is_near(verb, &["runs", "with", "apart"]) || matches!(verb, "on" | "in" | "at" | "no")) && !is_statement()
        }
        _ => false,
    }
}
