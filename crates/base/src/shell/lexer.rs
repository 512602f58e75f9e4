//! From text to statements of words.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::limits::{DOLLAR_SIGNS, Limit, NAME};
use crate::span::{FileId, Span};
use crate::words::prefix;

use super::word::{Word, WordBuilder};

/// Whose text it is. Pacemaker's come through mail and stand among prose, so no quote in them runs past its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Quotes, backslashes and comments as in a shell.
    Crmsh,
    /// A script of Pacemaker's commands. `;`, `&&`, `||` and a pipe end a statement, and redirections stand apart.
    Pcs,
    /// The same for Docker's, in a POSIX shell, PowerShell or cmd.
    Docker,
    /// A rule in one argument, where parentheses are words.
    Rule,
    /// What pcs prints: quotes surround whole words or values, and nothing else is special.
    Listing,
}

impl Dialect {
    fn is_script(self) -> bool {
        matches!(self, Dialect::Pcs | Dialect::Docker)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub words: Vec<Word>,
    /// The place of each word with its quotes.
    pub written: Vec<Span>,
    pub span: Span,
    /// It ends inside quotes, or the text ends after its backslash.
    pub is_unfinished: bool,
    /// Only a script has any. Those of a redirection's target are not among them.
    pub substitutions: Vec<Substitution>,
    /// The file that its standard output goes to, as it is written.
    pub output: Option<Word>,
    pub input: Option<StandardInput>,
    pub ending: Ending,
}

#[derive(Clone, Debug)]
pub enum StandardInput {
    /// `< FILE`
    File(Word),
    /// `<<< TEXT`
    Text(Word),
    /// The lines of a here-document, and the offset after the word that ends it.
    Document { bytes: Range<usize>, end: usize, is_literal: bool },
}

/// What joins a statement to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Line,
    Semicolon,
    And,
    Or,
    Pipe,
}

/// A `$name`, `${name}` or `$(command)` that a shell would replace. It stands in its word as it is written.
#[derive(Clone, Debug)]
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
    /// The here-documents that follow the line, with their last words.
    documents: Option<Range<usize>>,
    /// One here-document had no end, so the rest of the text is not searched again.
    lacks_document: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, bytes: Range<usize>, file: FileId, dialect: Dialect) -> Lexer<'a> {
        let (text, open) = (&text[..bytes.end], Statement::default());
        Lexer { text, file, dialect, at: bytes.start, count: 0, open, documents: None, lacks_document: false }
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

    fn separator(&self) -> Option<(usize, Ending)> {
        match self.rest().as_bytes() {
            [] => Some((0, Ending::Line)),
            [b'\n', ..] => Some((1, Ending::Line)),
            _ if !self.dialect.is_script() => None,
            [b';', ..] => Some((1, Ending::Semicolon)),
            [b'&', b'&', ..] => Some((2, Ending::And)),
            [b'|', b'|', ..] => Some((2, Ending::Or)),
            [b'&', b'>', ..] => None,
            // People leave out the quotes around a password when they write to each other.
            _ if self.dialect == Dialect::Pcs && !self.text[..self.at].ends_with([' ', '\t', '"', '\'']) => None,
            [b'&', ..] => Some((1, Ending::Semicolon)),
            [b'|', ..] => Some((1, Ending::Pipe)),
            _ => None,
        }
    }

    fn take_separator(&mut self) -> bool {
        let Some((length, ending)) = self.separator() else { return false };
        self.at += length;
        self.open.ending = ending;
        if let Some(documents) = self.documents.take_if(|documents| documents.start <= self.at) {
            self.at = self.at.max(documents.end);
        }
        true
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
        let redirection = if self.dialect.is_script() { redirection(self.rest()) } else { None };
        self.at += redirection.map_or(0, str::len);
        let (start, substitutions) = (self.at, self.open.substitutions.len());
        let word = self.word();
        self.count += 1;
        limit.check(self.count, word.span)?;
        DOLLAR_SIGNS.check(self.open.substitutions.len(), word.span)?;
        // A target that is cut short stays, to be refused as any such word is.
        let is_cut_short =
            self.open.is_unfinished || self.open.substitutions.last().is_some_and(|it| it.lacks.is_some());
        if let Some(mark) = redirection.filter(|_| !is_cut_short) {
            self.open.substitutions.truncate(substitutions);
            let is_quoted = self.at - start != word.text.len();
            match mark.trim_end() {
                ">" | ">>" | "1>" => self.open.output = Some(word),
                "<" => self.open.input = Some(StandardInput::File(word)),
                "<<<" => self.open.input = Some(StandardInput::Text(word)),
                "<<" | "<<-" => self.open.input = self.document(&word.text, is_quoted),
                _ => {}
            }
            return Ok(());
        }
        self.open.written.push(Span::new(self.file, start..self.at));
        if self.dialect != Dialect::Docker && word.text.len() > NAME.most {
            // A value may be long, and so may a rule or XML in quotes.
            NAME.check(word.text.find(['=', ' ']).unwrap_or(word.text.len()), word.span)?;
        }
        self.open.words.push(word);
        Ok(())
    }

    /// Finds the here-document that `last_word` ends.
    fn document(&mut self, last_word: &str, is_literal: bool) -> Option<StandardInput> {
        if self.lacks_document {
            return None;
        }
        self.lacks_document = true;
        let is_line_end = |at: &usize| !self.text[..*at].trim_end_matches('\r').ends_with('\\');
        let start = match &self.documents {
            Some(earlier) => earlier.end,
            None => self.rest().match_indices('\n').map(|(at, _)| self.at + at).find(is_line_end)? + 1,
        };
        let mut after = start;
        let last = self.text[start..].split_inclusive('\n').find(|line| {
            after += line.len();
            line.trim() == last_word
        })?;
        self.lacks_document = false;
        self.documents.get_or_insert(start..after).end = after;
        let end = after - last.len();
        Some(StandardInput::Document { bytes: start..end, end: end + last.trim_end().len(), is_literal })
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
        let escapable = if self.dialect.is_script() { "\"\\$`" } else { "\"" };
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
            ([b'$' | b'`', ..], Dialect::Pcs) => match substitution_in_line(self.rest()) {
                Some(length) => (length, None),
                None => return self.copy(word, 0),
            },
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
        [_, b'1'..=b'9' | b'@' | b'*', ..] => return (2, None),
        _ => return (1 + name_length(&text[1..]), None),
    };
    let mut depth = 0;
    let is_last = |c: char| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    };
    text[1..].find(is_last).map_or((text.len(), Some(close)), |last| (last + 2, None))
}

/// The length of the variable or command that a text begins with, if it is one and ends on this line.
pub fn substitution_in_line(text: &str) -> Option<usize> {
    if text.starts_with('$') && !text[1..].starts_with(['(', '{']) {
        return Some(substitution(text).0).filter(|length| *length > 1);
    }
    let line = prefix(text, NAME.most).split('\n').next()?;
    if let Some(command) = line.strip_prefix('`') {
        return Some(command.find('`')? + 2);
    }
    let (length, lacks) = substitution(line.starts_with('$').then_some(line)?);
    lacks.is_none().then_some(length)
}

/// The length of the variable's name that a text begins with.
pub fn name_length(text: &str) -> usize {
    let length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c: char| c.is_ascii_digit()) { 0 } else { length }
}

/// A mark such as `>`, `2>&` or `<<`, with the space between it and its target. `<node>` is a placeholder.
fn redirection(text: &str) -> Option<&str> {
    let is_placeholder = || prefix(text, NAME.most).split('\n').next().is_some_and(|line| line.contains('>'));
    let rest = match text.strip_prefix(['1', '2', '&']).unwrap_or(text).strip_prefix('>') {
        Some(rest) => rest.strip_prefix(['>', '&']).unwrap_or(rest),
        None if text.starts_with("<<") || text.starts_with("< ") || (text.starts_with('<') && !is_placeholder()) => {
            ["<<<", "<<-", "<<", "<"].iter().find_map(|mark| text.strip_prefix(mark))?
        }
        None => return None,
    };
    Some(&text[..text.len() - rest.trim_start_matches([' ', '\t']).len()])
}

fn is_blank(c: char) -> bool {
    c != '\n' && (c.is_whitespace() || c == '\u{feff}')
}
