//! A script's commands, with the variables that the user gives filled in.

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::DOCKER_WORDS;
use base::shell::Dialect;
use base::span::Span;
use base::words::is_among;
use input::line::{DECLARATIONS, is_assignment};
use input::script::{Certainty, Command, Piece, PieceKind, ScriptWord};
use input::script_line::is_chore;
use input::shape::is_chatter;
use input::{Source, cut_short};

use crate::model::service::Written;
use crate::read::variables::{Lack, VariableUse, Variables};

pub(super) struct Shell<'a> {
    source: &'a Source,
    /// Those still to come, once the source has been read.
    commands: Option<std::vec::IntoIter<Command>>,
    /// The commands that may or may not have run.
    pub doubts: Vec<Diagnostic>,
    /// How many words have been read, of any source.
    words: &'a mut usize,
    variables: &'a mut Variables,
    /// Where the latest command's uses of variables begin.
    first_use: usize,
}

impl<'a> Shell<'a> {
    pub(super) fn new(source: &'a Source, words: &'a mut usize, variables: &'a mut Variables) -> Shell<'a> {
        Shell { source, commands: None, doubts: Vec::new(), words, variables, first_use: 0 }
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

    fn next_command(&mut self) -> Result<Option<Command>, Diagnostic> {
        if self.commands.is_none() {
            let passages = self.variables.script.read(self.source, Dialect::Docker)?;
            self.commands = Some(passages.into_iter().flat_map(|it| it.commands).collect::<Vec<Command>>().into_iter());
        }
        Ok(self.commands.as_mut().and_then(Iterator::next))
    }

    /// At least one, up to the end of a command that may bear on placement.
    fn words(&mut self) -> Result<Option<Vec<Written>>, Diagnostic> {
        while let Some(command) = self.next_command()? {
            if let (true, Some(last)) = (command.is_unfinished, command.words.last()) {
                return Err(unfinished(last));
            }
            let opening: Vec<Text> = command.invocation().iter().take(8).map(ScriptWord::text).collect();
            if is_chore(opening.iter().map(Text::as_str))
                || (command.program() == "docker" && is_chatter(&opening.join(" ")))
            {
                continue;
            }
            let mut doubt =
                |message: String| self.doubts.push(Diagnostic::unread("swarm-command-skipped", command.span, message));
            match command.certainty {
                Certainty::Conditional if !opening.is_empty() => {
                    doubt(
                        "this is taken to have run, though that depends on a condition which whynode cannot judge"
                            .into(),
                    );
                }
                Certainty::Skipped(reason) => {
                    doubt(format!("this is left out, because {reason}"));
                    continue;
                }
                _ => {}
            }
            let mut words = Vec::new();
            command.words.iter().try_for_each(|word| self.expand(word, &mut words))?;
            if !words.is_empty() {
                return Ok(Some(words));
            }
        }
        Ok(None)
    }

    /// Adds what one word as it is written stands for: with a variable outside quotes, that may be none or several.
    fn expand(&mut self, word: &ScriptWord, words: &mut Vec<Written>) -> Result<(), Diagnostic> {
        let (span, first_use) = (word.written, self.variables.uses.len());
        let declares = |first: &Written| is_among(&first.text, DECLARATIONS) || self.is_assignment(first);
        let assigns = word.is_assignment && words.first().is_none_or(declares);
        let (text, breaks) = self.substituted(&word.pieces)?;
        let uses = &mut self.variables.uses[first_use..];
        for used in uses.iter_mut() {
            used.span = span;
        }
        let is_whole = assigns
            || uses.iter().any(|used| used.lack == Some(Lack::Output) || (used.lack.is_some() && text.is_empty()))
            || (breaks.is_empty() && word.has_quotes);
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
    fn substituted(&mut self, pieces: &[Piece]) -> Result<(Text, Vec<usize>), Diagnostic> {
        let (mut text, mut breaks) = (Text::default(), Vec::new());
        for piece in pieces {
            let PieceKind::Reference { is_quoted } = piece.kind else {
                text += &piece.text;
                continue;
            };
            let value = self.value(&piece.text, piece.span)?;
            if !is_quoted {
                let spaces = value.bytes().zip(text.len()..).filter(|(byte, _)| byte.is_ascii_whitespace());
                breaks.extend(spaces.map(|(_, at)| at));
                DOCKER_WORDS.check(breaks.len(), piece.span)?;
            }
            text += &value;
        }
        Ok((text, breaks))
    }

    /// What a `$` and what follows it stand for. A command in brackets cannot be run, and stays as it is written.
    fn value(&mut self, written: &str, span: Span) -> Result<Text, Diagnostic> {
        self.variables.count_signs(1, span)?;
        if written.starts_with("$(") {
            self.variables.uses.push(VariableUse { name: Text::default(), lack: Some(Lack::Output), span });
            return Ok(written.into());
        }
        match written.strip_prefix("${").and_then(|braced| braced.strip_suffix('}')).unwrap_or(&written[1..]) {
            "" | "@" | "*" => Ok(written.into()),
            position if position.starts_with(|c: char| c.is_ascii_digit()) => Ok(written.into()),
            reference => self.variables.look_up(reference, span),
        }
    }
}

fn unfinished(last: &ScriptWord) -> Diagnostic {
    let lacking = |piece: &Piece| {
        let (_, close) = [("$(", ')'), ("${", '}')].into_iter().find(|(open, _)| piece.text.starts_with(open))?;
        (!piece.text.ends_with(close)).then_some((piece.span, close))
    };
    match last.pieces.last().and_then(lacking) {
        Some((span, close)) => cut_short(Span { end: span.start + 2, ..span }, &format!("it lacks a closing {close}")),
        None => cut_short(last.written, "it ends inside quotes"),
    }
}
