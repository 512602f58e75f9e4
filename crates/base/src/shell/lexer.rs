//! From text to statements of words.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::limits::{DOLLAR_SIGNS, Limit, NAME};
use crate::span::{FileId, Span};

use super::word::{Word, WordBuilder};

/// Whose text it is. Pacemaker's come through mail and stand among prose, so no quote in them runs past its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Quotes, backslashes and comments as in a shell.
    Crmsh,
    /// The same, and `;`, `&&` and `||` end a statement.
    Pcs,
    /// A script for a POSIX shell, PowerShell or cmd. A pipe ends a statement too, and redirections are left out.
    Docker,
    /// A rule in one argument, where parentheses are words.
    Rule,
    /// What pcs prints: quotes surround whole words or values, and nothing else is special.
    Listing,
}

#[derive(Debug, Default)]
pub struct Statement {
    pub words: Vec<Word>,
    /// The place of each word with its quotes.
    pub written: Vec<Span>,
    pub span: Span,
    /// It ends inside quotes, or the text ends after its backslash.
    pub is_unfinished: bool,
    /// Only [`Dialect::Docker`] gives them all, and whole. The others give the sign that begins the first.
    pub substitutions: Vec<Substitution>,
}

/// A `$name`, `${name}` or `$(command)` that a shell would replace. It stands in its word as it is written.
#[derive(Debug)]
pub struct Substitution {
    /// The word's position in its statement.
    pub word: usize,
    /// Where it begins in the word's text.
    pub offset: usize,
    pub span: Span,
    pub is_quoted: bool,
    /// The bracket that should close it, if the text ends without one.
    pub lacks: Option<char>,
}

pub struct Lexer<'a> {
    text: &'a str,
    file: FileId,
    dialect: Dialect,
    at: usize,
    /// How many words have been read.
    count: usize,
    /// The statement that has not ended yet.
    open: Statement,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, bytes: Range<usize>, file: FileId, dialect: Dialect) -> Lexer<'a> {
        Lexer { text: &text[..bytes.end], file, dialect, at: bytes.start, count: 0, open: Statement::default() }
    }

    /// The next statement that has words, of which there may be `limit` in the whole text.
    pub fn statement(&mut self, limit: Limit) -> Result<Option<Statement>, Diagnostic> {
        while self.at < self.text.len() {
            self.skip_blanks(true);
            let (start, mut end) = (self.at, self.at);
            while !self.take_separator() {
                self.take_word(limit)?;
                end = self.at;
                self.skip_blanks(false);
            }
            let statement = std::mem::take(&mut self.open);
            if !statement.words.is_empty() {
                return Ok(Some(Statement { span: Span::new(self.file, start..end), ..statement }));
            }
        }
        Ok(None)
    }

    pub fn statements(mut self, limit: Limit) -> Result<Vec<Statement>, Diagnostic> {
        std::iter::from_fn(|| self.statement(limit).transpose()).collect()
    }

    /// All the words, wherever lines end.
    pub fn words(self, limit: Limit) -> Result<Vec<Word>, Diagnostic> {
        Ok(self.statements(limit)?.into_iter().flat_map(|statement| statement.words).collect())
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn separator(&self) -> Option<usize> {
        match (self.rest().as_bytes(), self.dialect) {
            ([], _) => Some(0),
            ([b'&', b'>', ..], Dialect::Docker) => None,
            ([b';' | b'&' | b'|', ..], Dialect::Docker) | ([b'\n', ..], _) | ([b';', ..], Dialect::Pcs) => Some(1),
            ([b'&', b'&', ..] | [b'|', b'|', ..], Dialect::Pcs) => Some(2),
            _ => None,
        }
    }

    fn take_separator(&mut self) -> bool {
        self.separator().inspect(|length| self.at += length).is_some()
    }

    fn skip_blanks(&mut self, at_start: bool) {
        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            self.at = self.text.len() - rest.len();
            if matches!(self.dialect, Dialect::Rule | Dialect::Listing) {
                return;
            }
            if let Some(length) = self.continuation() {
                self.at += length;
            } else if self.dialect == Dialect::Docker {
                if rest.starts_with('#') {
                    self.at += rest.find('\n').unwrap_or(rest.len());
                }
                return;
            } else if let Some(after) =
                rest.strip_prefix('\\').filter(|after| after.chars().next().is_none_or(char::is_whitespace))
            {
                // Mail adds spaces or blank lines after a backslash, or takes away the line break.
                let next = after.trim_start();
                let gap = &after[..after.len() - next.len()];
                let ends_statement = gap.ends_with('\n') && gap.matches('\n').count() > 1;
                self.open.is_unfinished |= next.is_empty();
                self.at = self.text.len() - next.len() - usize::from(ends_statement);
            } else {
                // `#uname` in the middle of a statement is a word.
                if rest.strip_prefix('#').is_some_and(|after| at_start || after.starts_with(char::is_whitespace)) {
                    self.at += rest.find('\n').unwrap_or(rest.len());
                }
                return;
            }
        }
    }

    /// The length of a mark that continues a script's command on the next line.
    fn continuation(&self) -> Option<usize> {
        if self.dialect != Dialect::Docker {
            return None;
        }
        let rest = self.rest().strip_prefix(['\\', '`', '^'])?.trim_start_matches([' ', '\t', '\r']);
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix('\n')? };
        Some(self.rest().len() - rest.len())
    }

    fn take_word(&mut self, limit: Limit) -> Result<(), Diagnostic> {
        let is_script = self.dialect == Dialect::Docker;
        let redirection = if is_script { redirection(self.rest()) } else { None };
        self.at += redirection.unwrap_or(0);
        let (start, substitutions) = (self.at, self.open.substitutions.len());
        let word = self.word();
        self.count += 1;
        limit.check(self.count, word.span)?;
        DOLLAR_SIGNS.check(self.open.substitutions.len(), word.span)?;
        // A target that is cut short stays, to be refused as any such word is.
        let is_cut_short =
            self.open.is_unfinished || self.open.substitutions.last().is_some_and(|it| it.lacks.is_some());
        if redirection.is_some() && !is_cut_short {
            self.open.substitutions.truncate(substitutions);
            return Ok(());
        }
        self.open.written.push(Span::new(self.file, start..self.at));
        if !is_script && word.text.len() > NAME.most {
            // A value may be long, and so may a rule or XML in quotes.
            NAME.check(word.text.find(['=', ' ']).unwrap_or(word.text.len()), word.span)?;
        }
        self.open.words.push(word);
        Ok(())
    }

    fn word(&mut self) -> Word {
        let mut word = WordBuilder::default();
        let start = self.at;
        while let Some(c) = self.rest().chars().next().filter(|c| !is_blank(*c) && self.separator().is_none()) {
            if let Some(length) = self.continuation() {
                self.at += length;
                continue;
            }
            match (c, self.dialect) {
                // It begins the redirection `&>`.
                ('&', Dialect::Docker) => break,
                ('\\', Dialect::Docker) => self.copy(&mut word, 1),
                ('(' | ')', Dialect::Rule) => {
                    if self.at == start {
                        self.copy(&mut word, 0);
                    }
                    break;
                }
                ('"' | '\'', Dialect::Listing) if self.at == start || word.is_before_value() => {
                    self.quoted(c, &mut word);
                }
                (_, Dialect::Listing) | ('\\', Dialect::Rule) => self.copy(&mut word, 0),
                ('"' | '\'', _) => self.quoted(c, &mut word),
                ('\\', _) if self.rest()[1..].chars().next().is_none_or(|next| next == '\n' || next == '\r') => break,
                ('\\', _) => self.copy(&mut word, 1),
                _ => self.copy_expandable(&mut word, None),
            }
        }
        word.finish(self.file, self.at)
    }

    fn quoted(&mut self, quote: char, word: &mut WordBuilder) {
        self.at += 1;
        let escapable = if matches!(self.dialect, Dialect::Pcs | Dialect::Docker) { "\"\\$`" } else { "\"" };
        loop {
            if let (Some(length), '"') = (self.continuation(), quote) {
                self.at += length;
                continue;
            }
            let mut chars = self.rest().chars();
            match (chars.next(), chars.next()) {
                (Some('\n'), _) if self.dialect == Dialect::Docker => self.copy(word, 0),
                (None | Some('\n'), _) => return self.open.is_unfinished = true,
                (Some(c), _) if c == quote => {
                    word.close_quote(self.at);
                    return self.at += 1;
                }
                _ if quote == '\'' => self.copy(word, 0),
                (Some('\\'), Some('\n')) => self.at += 2,
                (Some('\\'), Some('\r')) if chars.next() == Some('\n') => self.at += 3,
                (Some('\\'), Some(next)) if escapable.contains(next) => self.copy(word, 1),
                _ => self.copy_expandable(word, Some(quote)),
            }
        }
    }

    fn copy_expandable(&mut self, word: &mut WordBuilder, quote: Option<char>) {
        let (length, lacks) = match (self.rest().as_bytes(), self.dialect) {
            ([b'$', ..], Dialect::Docker) => substitution(self.rest()),
            (_, Dialect::Docker) => return self.copy(word, 0),
            _ if !self.open.substitutions.is_empty() => return self.copy(word, 0),
            ([b'`', ..] | [b'$', b'(' | b'{' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..], _) => (1, None),
            _ => return self.copy(word, 0),
        };
        let span = Span::new(self.file, self.at..self.at + length);
        // One past the limit is enough to be refused.
        if self.open.substitutions.len() <= DOLLAR_SIGNS.most {
            let (offset, is_quoted) = (word.text.len(), quote.is_some());
            self.open.substitutions.push(Substitution { word: self.open.words.len(), offset, span, is_quoted, lacks });
        }
        while self.at < span.bytes().end {
            self.copy(word, 0);
        }
    }

    /// Copies the character after `escape` bytes.
    fn copy(&mut self, word: &mut WordBuilder, escape: usize) {
        let start = self.at;
        self.at += escape;
        if let Some(c) = self.rest().chars().next() {
            self.at += c.len_utf8();
            word.push(c, start..self.at);
        }
    }
}

/// The length of what a `$` begins, and the closing bracket that it lacks.
fn substitution(text: &str) -> (usize, Option<char>) {
    let (open, close) = match text.as_bytes() {
        [_, b'(', ..] => ('(', ')'),
        [_, b'{', ..] => ('{', '}'),
        _ => return (1 + name_length(&text[1..]), None),
    };
    let mut depth = 0;
    let is_last = |c: char| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    };
    text[1..].find(is_last).map_or((text.len(), Some(close)), |last| (last + 2, None))
}

/// The length of the variable's name that a text begins with.
pub fn name_length(text: &str) -> usize {
    let length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c: char| c.is_ascii_digit()) { 0 } else { length }
}

/// The length of a mark such as `>` or `2>&`, with the space between it and its target.
fn redirection(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['1', '2', '&']).unwrap_or(text).strip_prefix('>')?;
    let rest = rest.strip_prefix(['>', '&']).unwrap_or(rest).trim_start_matches([' ', '\t']);
    Some(text.len() - rest.len())
}

fn is_blank(c: char) -> bool {
    c != '\n' && (c.is_whitespace() || c == '\u{feff}')
}
