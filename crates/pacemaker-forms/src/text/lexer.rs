//! From text to statements of words.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits::{Limit, NAME};
use base::span::{FileId, Span};

use super::Word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Quotes, backslashes and comments as in a shell.
    Crmsh,
    /// The same, and `;`, `&&` and `||` end a statement.
    Shell,
    /// A rule in one argument, where parentheses are words.
    Rule,
    /// What pcs prints: quotes surround whole words or values, and nothing else is special.
    Listing,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub words: Vec<Word>,
    pub span: Span,
    /// It ends inside quotes, or the text ends after its backslash.
    pub is_unfinished: bool,
    /// Its first `$name` or `$(command)` that a shell would replace.
    pub expansion: Option<Span>,
}

pub(crate) struct Lexer<'a> {
    text: &'a str,
    file: FileId,
    dialect: Dialect,
    at: usize,
    is_unfinished: bool,
    expansion: Option<Span>,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str, bytes: Range<usize>, file: FileId, dialect: Dialect) -> Lexer<'a> {
        Lexer { text: &text[..bytes.end], file, dialect, at: bytes.start, is_unfinished: false, expansion: None }
    }

    /// The statements that have words, of which there may be `limit` in all.
    pub(crate) fn statements(mut self, limit: Limit) -> Result<Vec<Statement>, Diagnostic> {
        let mut statements = Vec::new();
        let mut count = 0;
        while self.at < self.text.len() {
            self.skip_blanks(true);
            let (start, mut end) = (self.at, self.at);
            let mut words = Vec::new();
            while !self.take_separator() {
                let word = self.word();
                count += 1;
                limit.check(count, word.span)?;
                if word.text.len() > NAME.most {
                    // A value may be long, and so may a rule or XML in quotes.
                    NAME.check(word.text.find(['=', ' ']).unwrap_or(word.text.len()), word.span)?;
                }
                words.push(word);
                end = self.at;
                self.skip_blanks(false);
            }
            let (is_unfinished, expansion) = (std::mem::take(&mut self.is_unfinished), self.expansion.take());
            if !words.is_empty() {
                statements.push(Statement { words, span: Span::new(self.file, start..end), is_unfinished, expansion });
            }
        }
        Ok(statements)
    }

    /// All the words, wherever lines end.
    pub(crate) fn words(self, limit: Limit) -> Result<Vec<Word>, Diagnostic> {
        Ok(self.statements(limit)?.into_iter().flat_map(|statement| statement.words).collect())
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn separator(&self) -> Option<usize> {
        match (self.rest().as_bytes(), self.dialect) {
            ([], _) => Some(0),
            ([b'\n', ..], _) | ([b';', ..], Dialect::Shell) => Some(1),
            ([b'&', b'&', ..] | [b'|', b'|', ..], Dialect::Shell) => Some(2),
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
            if let Some(after) =
                rest.strip_prefix('\\').filter(|after| after.chars().next().is_none_or(char::is_whitespace))
            {
                // Mail adds spaces or blank lines after a backslash, or takes away the line break.
                let next = after.trim_start();
                let gap = &after[..after.len() - next.len()];
                let ends_statement = gap.ends_with('\n') && gap.matches('\n').count() > 1;
                self.is_unfinished |= next.is_empty();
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

    fn word(&mut self) -> Word {
        let mut word = WordBuilder::default();
        let start = self.at;
        while let Some(c) = self.rest().chars().next().filter(|c| !is_blank(*c) && self.separator().is_none()) {
            match (c, self.dialect) {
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
                _ => self.copy_expandable(&mut word),
            }
        }
        word.finish(self.file, self.at)
    }

    /// Quotes close on their own line, so that an apostrophe in prose cannot swallow what follows.
    fn quoted(&mut self, quote: char, word: &mut WordBuilder) {
        self.at += 1;
        let escapable = if self.dialect == Dialect::Shell { "\"\\$`" } else { "\"" };
        loop {
            let mut chars = self.rest().chars();
            match (chars.next(), chars.next()) {
                (None | Some('\n'), _) => return self.is_unfinished = true,
                (Some(c), _) if c == quote => {
                    word.close_quote(self.at);
                    return self.at += 1;
                }
                _ if quote == '\'' => self.copy(word, 0),
                (Some('\\'), Some('\n')) => self.at += 2,
                (Some('\\'), Some('\r')) if chars.next() == Some('\n') => self.at += 3,
                (Some('\\'), Some(next)) if escapable.contains(next) => self.copy(word, 1),
                _ => self.copy_expandable(word),
            }
        }
    }

    fn copy_expandable(&mut self, word: &mut WordBuilder) {
        if matches!(self.rest().as_bytes(), [b'`', ..] | [b'$', b'(' | b'{' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..])
        {
            self.expansion.get_or_insert(Span::new(self.file, self.at..self.at + 1));
        }
        self.copy(word, 0);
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

#[derive(Default)]
struct WordBuilder {
    text: base::Text,
    bytes: Option<Range<usize>>,
    has_equals: bool,
    value: Option<Range<usize>>,
}

impl WordBuilder {
    fn push(&mut self, c: char, bytes: Range<usize>) {
        if self.has_equals {
            self.value.get_or_insert(bytes.clone()).end = bytes.end;
        }
        self.has_equals |= c == '=';
        self.bytes.get_or_insert(bytes.clone()).end = bytes.end;
        self.text.push(c);
    }

    /// Gives an empty word or value its place between the quotes.
    fn close_quote(&mut self, at: usize) {
        self.bytes.get_or_insert(at..at);
        if self.has_equals {
            self.value.get_or_insert(at..at);
        }
    }

    fn is_before_value(&self) -> bool {
        self.has_equals && self.value.is_none()
    }

    fn finish(self, file: FileId, end: usize) -> Word {
        let span = |bytes: Option<Range<usize>>| Span::new(file, bytes.unwrap_or(end..end));
        Word { text: self.text, span: span(self.bytes), value_span: span(self.value) }
    }
}

fn is_blank(c: char) -> bool {
    c != '\n' && (c.is_whitespace() || c == '\u{feff}')
}
