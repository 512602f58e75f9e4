//! A script's commands, with its variables assigned and replaced.

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::DOCKER_WORDS;
use base::shell::{Dialect, Lexer, Substitution};
use base::span::Span;
use base::words::is_among;
use input::shape::{DECLARATIONS, is_assignment};
use input::{Source, cut_short};

use crate::model::service::Written;
use crate::read::variables::{Lack, VariableUse, Variables};

pub(super) struct Shell<'a> {
    source: &'a Source,
    lexer: Lexer<'a>,
    /// How many words have been read, of any source.
    words: &'a mut usize,
    variables: &'a mut Variables,
    /// Where the latest command's uses of variables begin.
    first_use: usize,
}

impl<'a> Shell<'a> {
    pub(super) fn new(source: &'a Source, words: &'a mut usize, variables: &'a mut Variables) -> Shell<'a> {
        let lexer = Lexer::new(&source.text, 0..source.text.len(), source.file, Dialect::Docker);
        Shell { source, lexer, words, variables, first_use: 0 }
    }

    /// The next command, which has at least one word. Assignments before it are carried out.
    pub(super) fn command(&mut self) -> Result<Option<Vec<Written>>, Diagnostic> {
        loop {
            self.first_use = self.variables.uses.len();
            let Some(words) = self.words()? else { return Ok(None) };
            let operands = &words[usize::from(is_among(&words[0].text, DECLARATIONS))..];
            if operands.iter().all(|word| self.is_assignment(word)) {
                self.assign(operands);
            }
            if words[0].text == "export" {
                let names = operands.iter().map(|word| word.text.split('=').next().unwrap_or("").to_owned());
                self.variables.exported.extend(names);
            } else if !operands.iter().all(|word| self.is_assignment(word)) && words[0].text != "set" {
                return Ok(Some(words));
            }
        }
    }

    /// The uses of variables in the latest command.
    pub(super) fn uses(&self) -> &[VariableUse] {
        &self.variables.uses[self.first_use..]
    }

    /// What a program that the script runs now gets from it.
    pub(super) fn environment(&self) -> BTreeMap<String, String> {
        self.variables.environment()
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
        while let Some(statement) = self.lexer.statement(DOCKER_WORDS)? {
            if let Some(Substitution { span, lacks: Some(close), .. }) = statement.substitutions.last() {
                return Err(cut_short(Span { end: span.start + 2, ..*span }, &format!("it lacks a closing {close}")));
            } else if let (true, Some(&last)) = (statement.is_unfinished, statement.written.last()) {
                return Err(cut_short(last, "it ends inside quotes"));
            }
            let (mut words, mut later) = (Vec::new(), statement.substitutions.as_slice());
            for (index, (word, &span)) in statement.words.iter().zip(&statement.written).enumerate() {
                let own;
                (own, later) = later.split_at(later.partition_point(|substitution| substitution.word == index));
                self.expand(&word.text, span, own, &mut words)?;
            }
            if !words.is_empty() {
                return Ok(Some(words));
            }
        }
        Ok(None)
    }

    /// Adds what one word as it is written stands for: with a variable outside quotes, that may be none or several.
    fn expand(
        &mut self,
        word: &str,
        span: Span,
        substitutions: &[Substitution],
        words: &mut Vec<Written>,
    ) -> Result<(), Diagnostic> {
        let first_use = self.variables.uses.len();
        let declares = |first: &Written| is_among(&first.text, DECLARATIONS) || self.is_assignment(first);
        let assigns = is_assignment(&self.source.text[span.bytes()]) && words.first().is_none_or(declares);
        let (text, breaks) = self.substituted(word, substitutions)?;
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
    fn substituted(&mut self, word: &str, substitutions: &[Substitution]) -> Result<(Text, Vec<usize>), Diagnostic> {
        let (mut text, mut breaks, mut copied) = (Text::default(), Vec::new(), 0);
        for &Substitution { offset, span, is_quoted, .. } in substitutions {
            text += &word[copied..offset];
            copied = offset + span.bytes().len();
            let value = self.value(&word[offset..copied], span)?;
            if !is_quoted {
                let spaces = value.bytes().zip(text.len()..).filter(|(byte, _)| byte.is_ascii_whitespace());
                breaks.extend(spaces.map(|(_, at)| at));
                DOCKER_WORDS.check(breaks.len(), span)?;
            }
            text += &value;
        }
        Ok((text + &word[copied..], breaks))
    }

    /// What a `$` and what follows it stand for. A command in brackets cannot be run, and stays as it is written.
    fn value(&mut self, written: &str, span: Span) -> Result<Text, Diagnostic> {
        self.variables.count_signs(1, span)?;
        if written.starts_with("$(") {
            self.variables.uses.push(VariableUse { name: Text::default(), lack: Some(Lack::Output), span });
            return Ok(written.into());
        }
        match written.strip_prefix("${").and_then(|braced| braced.strip_suffix('}')).unwrap_or(&written[1..]) {
            "" => Ok(written.into()),
            reference => self.variables.look_up(reference, span),
        }
    }
}
