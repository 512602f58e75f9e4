//! Small pieces of English.

use crate::diagnostic::Diagnostic;
use crate::span::Span;

/// Such as `1 node` or `3 nodes`, for nouns whose plural only adds an s.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `a, b and c`. A long list ends in `and 12 more`.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    join(items.into_iter().map(|item| item.as_ref().to_owned()).collect(), "and")
}

/// A [`list`], or nothing if there are no items.
pub fn list_of_any(items: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let mut items = items.into_iter().peekable();
    items.peek()?;
    Some(list(items))
}

/// Such as `a, b or c`.
pub fn alternatives(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    join(items.into_iter().map(|item| item.as_ref().to_owned()).collect(), "or")
}

fn join(mut items: Vec<String>, conjunction: &str) -> String {
    const MOST: usize = 6;
    if items.len() > MOST {
        let more = items.len() - (MOST - 1);
        items.truncate(MOST - 1);
        items.push(format!("{more} more"));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// Unlike `contains`, this takes any kind of text.
pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.contains(&word)
}

/// The digits that the text starts with, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The whole characters among a text's first bytes.
pub fn prefix(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The text, or its start if it is too long to repeat in a table.
pub fn clip(text: &str) -> std::borrow::Cow<'_, str> {
    text.char_indices().nth(120).map_or(text.into(), |(end, _)| format!("{}...", &text[..end]).into())
}

/// The candidate that `typed` is most likely a slip for, if any is close. Case does not count.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 100;
    let allowed = (typed.len() / 3).clamp(1, 4);
    let plausible = |candidate: &&str| typed.len() <= LONGEST && candidate.len().abs_diff(typed.len()) <= allowed;
    let scored = candidates.into_iter().filter(plausible).map(|candidate| (distance(typed, candidate), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, near)| near)
}

/// The error for a name that is not among `known`, with the nearest that is.
pub fn unknown_name<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let known: Vec<&str> = known.into_iter().collect();
    let error = Diagnostic::error("unknown-name", Span::NOWHERE, format!("there is no {kind} named {name}"));
    match nearest(name, known.iter().copied()) {
        Some(nearest) => error.with_remedy(format!("Did you mean {nearest}?")),
        None if known.is_empty() => error,
        None => error.with_remedy(format!("Name one of {}.", list(known))),
    }
}

/// Whether two names are of one machine, although only one of them may have its domain.
pub fn is_same_host(a: &str, b: &str) -> bool {
    let is_short_for =
        |short: &str, long: &str| long.split('.').next().is_some_and(|it| it.eq_ignore_ascii_case(short));
    a.eq_ignore_ascii_case(b) || is_short_for(a, b) || is_short_for(b, a)
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english_and_stay_short() {
        assert_eq!([list(["a"]), list(["a", "b"]), alternatives(["a", "b", "c"])], ["a", "a and b", "a, b or c"]);
        assert_eq!(list("abcdefg".chars().map(String::from)), "a, b, c, d, e and 2 more");
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        let names = ["alder", "birch", "cedar"];
        assert_eq!(
            ["brich", "ALDER", "ceda", "oak"].map(|typed| nearest(typed, names)),
            [Some("birch"), Some("alder"), Some("cedar"), None]
        );
    }
}
