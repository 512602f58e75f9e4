//! The words of commands as they are written, so that one can be replaced whole, with its quotes.
//!
//! Unlike the readers, this expands nothing and refuses nothing.

use std::ops::Range;

use input::shape::Shape;

use super::edits::Edits;
use super::judge::{COMMENTS, Judge, MASK};

pub(super) struct Word {
    pub bytes: Range<usize>,
    /// Without quotes and escapes. In docker commands, a dollar sign that stands for itself is doubled.
    pub text: String,
}

/// The commands in a text of this shape. Their comments are replaced on the way.
pub(super) fn commands(text: &str, shape: Shape, judge: &mut Judge, edits: &mut Edits) -> Vec<Vec<Word>> {
    let (mut commands, mut words, mut at) = (Vec::new(), Vec::new(), 0);
    loop {
        at += gap(&text[at..], shape);
        let rest = &text[at..];
        // To Pacemaker's tools, `#uname` in the middle of a command is a word.
        let begins_comment = |after: &str| {
            words.is_empty()
                || shape == Shape::DockerCommands
                || after.is_empty()
                || after.starts_with(char::is_whitespace)
        };
        if rest.strip_prefix('#').is_some_and(begins_comment) {
            let length = rest.find('\n').unwrap_or(rest.len());
            redact_comment(text, at..at + rest[..length].trim_end().len(), judge, edits);
            at += length;
        } else if let Some(length) = separator(rest, shape) {
            if !words.is_empty() {
                commands.push(std::mem::take(&mut words));
            }
            if rest.is_empty() {
                return commands;
            }
            at += length;
        } else {
            let word = word(text, at, shape);
            at = word.bytes.end;
            words.push(word);
        }
    }
}

/// Replaces a comment that begins with `#`.
pub(super) fn redact_comment(text: &str, bytes: Range<usize>, judge: &mut Judge, edits: &mut Edits) {
    if super::remainder::says_something(&text[bytes.clone()]) && judge.removes(COMMENTS) {
        edits.replace(bytes, format!("# {MASK}"));
    }
}

/// From the first of some words to the last.
pub(super) fn extent(words: &[Word]) -> Range<usize> {
    words.first().zip(words.last()).map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
}

pub(super) fn is_redirection(text: &str, word: &Word) -> bool {
    text[word.bytes.clone()].trim_start_matches(['1', '2', '&']).starts_with(['>', '<', '|'])
}

/// A word for a shell, in which variables still count.
pub(super) fn written(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:/=@%+".contains(c)) {
        return text.to_owned();
    }
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('`', r"\`").replace("$$", r"\$"))
}

fn separator(text: &str, shape: Shape) -> Option<usize> {
    match (text.as_bytes(), shape) {
        ([] | [b'\n', ..], _)
        | ([b';', ..], Shape::PcsCommands)
        | ([b';' | b'&' | b'|', ..], Shape::DockerCommands) => Some(1),
        ([b'&', b'&', ..] | [b'|', b'|', ..], Shape::PcsCommands) => Some(2),
        _ => None,
    }
}

/// The length of the space before a word, with the marks that continue a line.
fn gap(text: &str, shape: Shape) -> usize {
    let is_space = |c: char| c.is_whitespace() && c != '\n';
    let mut rest = text.trim_start_matches(is_space);
    while let Some(length) = continuation(rest, shape) {
        rest = rest[length..].trim_start_matches(is_space);
    }
    text.len() - rest.len()
}

/// Docker is also run from PowerShell and cmd.
fn continuation(text: &str, shape: Shape) -> Option<usize> {
    let marks: &[char] = if shape == Shape::DockerCommands { &['\\', '`', '^'] } else { &['\\'] };
    let rest = text.strip_prefix(marks)?.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(text.len() - rest.len())
}

fn word(source: &str, start: usize, shape: Shape) -> Word {
    let is_docker = shape == Shape::DockerCommands;
    let (mut text, mut at, mut quote, mut depth) = (String::new(), start, None, 0_usize);
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at..];
        if let Some(length) = continuation(rest, shape).filter(|_| quote != Some('\'')) {
            let is_followed = rest[length..].starts_with(|c: char| !c.is_whitespace());
            if quote.is_none() && !(is_docker && is_followed) {
                break;
            }
            at += length;
            continue;
        }
        let ends = c.is_whitespace() || (separator(rest, shape).is_some() && !source[..at].ends_with('>'));
        if (ends && quote.is_none() && depth == 0) || (c == '\n' && !is_docker) {
            break;
        }
        at += c.len_utf8();
        let escaped = source[at..].chars().next().filter(|next| quote.is_none() || "\"\\$`".contains(*next));
        match (quote, c, escaped) {
            (None, '"' | '\'', _) if depth == 0 => quote = Some(c),
            (Some(open), ..) if open == c && depth == 0 => quote = None,
            (None | Some('"'), '\\', Some(next)) => {
                text.extend(std::iter::repeat_n(next, 1 + usize::from(is_docker && next == '$')));
                at += next.len_utf8();
            }
            (Some('\''), '$', _) if is_docker => text.push_str("$$"),
            _ => {
                let is_substitution = is_docker && quote != Some('\'') && (depth > 0 || text.ends_with('$'));
                match c {
                    '(' | '{' if is_substitution => depth += 1,
                    ')' | '}' if depth > 0 => depth -= 1,
                    _ => {}
                }
                text.push(c);
            }
        }
    }
    Word { bytes: start..at, text }
}
