//! The `NAME=value` lines of a `.env` file.

use crate::line::is_assignment;
use crate::margin::{LineKind, Lines};

/// The assignments in order, if the text holds some and nothing else but comments and prompts. Values are taken as
/// they are written: a `$` in one is not expanded.
pub fn assignments(text: &str) -> Option<Vec<(String, String)>> {
    let mut found = Vec::new();
    for line in Lines::new(text).starting_at(0) {
        let words = line.words();
        let assignment = words.strip_prefix("export ").unwrap_or(words).trim_start();
        if is_assignment(assignment) {
            let (name, value) = assignment.split_once('=')?;
            found.push((name.to_owned(), unquoted(value.trim())?.to_owned()));
        } else if line.role == LineKind::Text && !words.is_empty() && !words.starts_with('#') {
            return None;
        }
    }
    // SBD keeps its settings in such a file too.
    found.iter().any(|(name, _)| !name.starts_with("SBD_")).then_some(found)
}

/// Nothing if a quote is left open, or more than a comment follows it.
fn unquoted(value: &str) -> Option<&str> {
    let Some(quote) = value.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return Some(value.split_once(" #").map_or(value, |(value, _comment)| value.trim_end()));
    };
    let (inside, after) = value[1..].split_once(quote)?;
    (after.is_empty() || after.trim_start().starts_with('#')).then_some(inside)
}
