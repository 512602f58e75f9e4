//! A cursor over the words of one statement.

use base::limits::NAME;
use base::span::Span;
use base::words::is_among;

use super::{Read, Unread, Word, spanning};

#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    all: &'a [Word],
    taken: usize,
}

impl<'a> Words<'a> {
    pub(crate) fn new(all: &'a [Word]) -> Words<'a> {
        Words { all, taken: 0 }
    }

    pub(crate) fn rest(&self) -> &'a [Word] {
        &self.all[self.taken..]
    }

    /// The next word, or the empty string.
    pub(crate) fn peek(&self) -> &'a str {
        self.rest().first().map_or("", |word| word.text.as_str())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    pub(crate) fn take(&mut self) -> Option<&'a Word> {
        self.take_if(&|_| true)
    }

    pub(crate) fn take_if(&mut self, wanted: &dyn Fn(&str) -> bool) -> Option<&'a Word> {
        let word = self.rest().first().filter(|word| wanted(&word.text))?;
        self.taken += 1;
        Some(word)
    }

    pub(crate) fn take_rest(&mut self) -> &'a [Word] {
        let rest = self.rest();
        self.taken = self.all.len();
        rest
    }

    pub(crate) fn eat(&mut self, keyword: &str) -> bool {
        self.take_if(&|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    /// Takes a word that `spelling` knows, in the spelling that it gives.
    pub(crate) fn keyword(&mut self, spelling: fn(&str) -> Option<&'static str>) -> Option<Word> {
        let spelt = spelling(self.peek())?;
        self.take().map(|word| word.part(spelt))
    }

    pub(crate) fn pair(&mut self) -> Option<(&'a str, Word)> {
        let pair = self.rest().first()?.pair()?;
        self.taken += 1;
        Some(pair)
    }

    /// Takes `name=value` for this name only.
    pub(crate) fn option(&mut self, name: &str) -> Option<Word> {
        self.peek().strip_prefix(name).filter(|rest| rest.starts_with('='))?;
        self.pair().map(|(_, value)| value)
    }

    /// Takes `label:` and gives the label.
    pub(crate) fn label(&mut self) -> Option<Word> {
        let word = self.take_if(&|word| word.len() > 1 && word.ends_with(':') && !word.contains('='))?;
        Some(word.part(&word.text[..word.text.len() - 1]))
    }

    /// Takes a word that can be an id and is not among the keywords, which spaces separate.
    pub(crate) fn name_except(&mut self, keywords: &[&str]) -> Option<&'a Word> {
        self.take_if(&|word| (1..=NAME.most).contains(&word.len()) && !word.contains('=') && !is_among(word, keywords))
    }

    pub(crate) fn name(&mut self, what: &str) -> Read<&'a Word> {
        self.name_except(&[]).ok_or_else(|| self.expected(what))
    }

    /// Takes the rest, which must be one name or more.
    pub(crate) fn names(&mut self, what: &str) -> Read<&'a [Word]> {
        let names = self.rest();
        self.name(what)?;
        while self.name_except(&[]).is_some() {}
        self.finish().map(|()| names)
    }

    pub(crate) fn any(&mut self, what: &str) -> Read<&'a Word> {
        self.take().ok_or_else(|| self.expected(what))
    }

    pub(crate) fn expect(&mut self, keyword: &str) -> Read<()> {
        if self.eat(keyword) { Ok(()) } else { Err(self.expected(&format!("`{keyword}`"))) }
    }

    pub(crate) fn finish(&self) -> Read<()> {
        if self.is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    pub(crate) fn expected(&self, what: &str) -> Unread {
        let place = match self.all[..self.taken].last().map(Word::pair) {
            _ if self.is_empty() => "at its end".into(),
            None => "at its start".into(),
            Some(Some((name, _))) => format!("after `{name}=`"),
            Some(None) => format!("at word {}", self.taken + 1),
        };
        Unread(format!("{what} was expected {place}"))
    }

    /// The place of the next word.
    pub(crate) fn here(&self) -> Span {
        self.rest().first().map_or_else(|| self.last_span(), |word| word.span)
    }

    /// The place of the word just taken.
    pub(crate) fn last_span(&self) -> Span {
        self.all[..self.taken].last().map_or(Span::NOWHERE, |word| word.span)
    }

    /// From that place to the word just taken.
    pub(crate) fn since(&self, start: Span) -> Span {
        spanning(start, self.last_span())
    }

    /// The place of all the words.
    pub(crate) fn span(&self) -> Span {
        self.all.first().zip(self.all.last()).map_or(Span::NOWHERE, |(first, last)| spanning(first.span, last.span))
    }
}
