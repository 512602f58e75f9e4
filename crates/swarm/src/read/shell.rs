//! The words of shell commands.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::DOCKER_WORDS;
use base::span::Span;
use base::words::is_among;
use input::shape::{DECLARATIONS, is_assignment};
use input::{Source, cut_short};

use crate::model::service::Written;
use crate::read::variables::{Lack, Use, Variables, name_length};

pub(super) struct Shell<'a> {
    pub source: &'a Source,
    /// Where the next word is looked for.
    pub at: usize,
    /// How many words have been read, of any source.
    pub words: &'a mut usize,
    pub variables: &'a mut Variables,
    /// Where the latest command's uses of variables begin.
    pub first_use: usize,
}

impl Shell<'_> {
    /// The next command, which has at least one word. Assignments before it are carried out.
    pub(super) fn command(&mut self) -> Result<Option<Vec<Written>>, Diagnostic> {
        loop {
            self.first_use = self.variables.uses.len();
            let Some(words) = self.words()? else { return Ok(None) };
            let operands = &words[usize::from(is_among(&words[0].text, DECLARATIONS))..];
            if operands.iter().all(|word| self.is_assignment(word)) {
                self.assign(operands);
            } else if words[0].text != "set" {
                return Ok(Some(words));
            }
        }
    }

    /// The uses of variables in the latest command.
    pub(super) fn uses(&self) -> &[Use] {
        &self.variables.uses[self.first_use..]
    }

    fn is_assignment(&self, word: &Written) -> bool {
        is_assignment(&self.source.text[word.span.bytes()])
    }

    fn assign(&mut self, words: &[Written]) {
        let lacks_value = self.uses().iter().any(|used| used.lack == Some(Lack::Value));
        for (name, value) in words.iter().filter_map(|word| word.text.split_once('=')) {
            // A copy of a variable that has no value is asked for in its turn.
            if !(value.is_empty() && lacks_value) {
                self.variables.assigned.insert(name.to_owned(), value.to_owned());
            }
        }
    }

    /// At least one, up to the end of a command.
    fn words(&mut self) -> Result<Option<Vec<Written>>, Diagnostic> {
        let mut words = Vec::new();
        loop {
            let rest = &self.source.text[self.at..];
            if let Some(length) = continuation(rest) {
                self.at += length;
                continue;
            } else if let Some(length) = redirection(rest) {
                self.at += length;
                self.word(&mut Vec::new())?;
                continue;
            }
            match rest.chars().next() {
                None | Some('\n' | ';' | '&' | '|') if !words.is_empty() => return Ok(Some(words)),
                None => return Ok(None),
                Some('#') => self.at += rest.find('\n').unwrap_or(rest.len()),
                Some(gap) if gap.is_whitespace() || ";&|".contains(gap) => self.at += gap.len_utf8(),
                Some(_) => self.word(&mut words)?,
            }
        }
    }

    /// Adds what one word as it is written stands for: with a variable outside quotes, that may be none or several.
    fn word(&mut self, words: &mut Vec<Written>) -> Result<(), Diagnostic> {
        let (start, first_use) = (self.at, self.variables.uses.len());
        let declares = |first: &Written| is_among(&first.text, DECLARATIONS) || self.is_assignment(first);
        let assigns = is_assignment(&self.source.text[start..]) && words.first().is_none_or(declares);
        let (text, breaks) = self.text()?;
        let span = self.span_from(start);
        let uses = &mut self.variables.uses[first_use..];
        for used in uses.iter_mut() {
            used.span = span;
        }
        let is_whole = assigns
            || uses.iter().any(|used| used.lack == Some(Lack::Output) || (used.lack.is_some() && text.is_empty()))
            || (breaks.is_empty() && self.source.text[span.bytes()].contains(['"', '\'']));
        let mut from = 0;
        for end in breaks.into_iter().filter(|_| !is_whole).chain([text.len()]) {
            *self.words += 1;
            DOCKER_WORDS.check(*self.words, span)?;
            if is_whole || end > from {
                words.push(Written::new(&text[from..end], span));
            }
            from = end + 1;
        }
        Ok(())
    }

    /// A word's text, with the offsets of the spaces that variables outside quotes have put in.
    fn text(&mut self) -> Result<(Text, Vec<usize>), Diagnostic> {
        let start = self.at;
        let (mut text, mut breaks) = (Text::default(), Vec::new());
        let mut quote = None;
        loop {
            let rest = &self.source.text[self.at..];
            let Some(c) = rest.chars().next() else { break };
            if let Some(length) = continuation(rest).filter(|_| quote != Some('\'')) {
                self.at += length;
                continue;
            }
            if quote.is_none() && (c.is_whitespace() || ";&|".contains(c)) {
                break;
            }
            self.at += c.len_utf8();
            let next = self.source.text[self.at..].chars().next();
            match (quote, c, next) {
                (None, '\'' | '"', _) => quote = Some(c),
                (Some(open), ..) if open == c => quote = None,
                (None, '\\', Some(next)) | (Some('"'), '\\', Some(next @ ('"' | '\\' | '$' | '`'))) => {
                    text.push(next);
                    self.at += next.len_utf8();
                }
                (None | Some('"'), '$', _) => {
                    let value = self.substitution()?;
                    let spaces = value.bytes().zip(text.len()..).filter(|(byte, _)| byte.is_ascii_whitespace());
                    breaks.extend(spaces.map(|(_, at)| at).filter(|_| quote.is_none()));
                    DOCKER_WORDS.check(breaks.len(), self.span_from(start))?;
                    text += &value;
                }
                _ => text.push(c),
            }
        }
        match quote {
            Some(_) => Err(cut_short(self.span_from(start), "it ends inside quotes")),
            None => Ok((text, breaks)),
        }
    }

    /// What follows a `$`. A command in brackets cannot be run, and stays as it is written.
    fn substitution(&mut self) -> Result<Text, Diagnostic> {
        let (start, rest) = (self.at - 1, &self.source.text[self.at..]);
        self.variables.count_signs(1, self.span_from(start))?;
        let closed = |open: char, close: char| {
            let mut depth = 0;
            let is_last = |c: char| {
                depth += i32::from(c == open) - i32::from(c == close);
                depth == 0
            };
            let unclosed =
                || cut_short(Span::new(self.source.file, start..start + 2), &format!("it lacks a closing {close}"));
            rest.find(is_last).ok_or_else(unclosed)
        };
        let (reference, length) = match rest.chars().next() {
            Some('(') => ("", closed('(', ')')? + 1),
            Some('{') => closed('{', '}').map(|end| (&rest[1..end], end + 1))?,
            _ => (&rest[..name_length(rest)], name_length(rest)),
        };
        self.at += length;
        let span = self.span_from(start);
        if rest.starts_with('(') {
            self.variables.uses.push(Use { name: Text::default(), lack: Some(Lack::Output), span });
        }
        if reference.is_empty() {
            return Ok(self.source.text[span.bytes()].into());
        }
        self.variables.look_up(reference, span)
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.source.file, start..self.at)
    }
}

/// The length of a mark that continues a command on the next line, in a POSIX shell, PowerShell or cmd.
fn continuation(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['\\', '`', '^'])?.trim_start_matches([' ', '\t', '\r']);
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix('\n')? };
    Some(text.len() - rest.len())
}

/// The length of a mark such as `>` or `2>&`, with the space between it and its target.
fn redirection(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['1', '2', '&']).unwrap_or(text).strip_prefix('>')?;
    let rest = rest.strip_prefix(['>', '&']).unwrap_or(rest).trim_start_matches([' ', '\t']);
    Some(text.len() - rest.len())
}
