//! From statements to what they are nested in: loops, conditions and functions.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::NESTING;
use base::shell::{Ending, StandardInput, Statement, Substitution, Word, name_length, substitution_in_line};
use base::span::Span;
use base::words::is_among;

use super::{Certainty, Piece, PieceKind, ScriptWord};
use crate::line::is_assignment;

pub(super) struct Node {
    pub kind: NodeKind,
    pub span: Span,
    pub ending: Ending,
}

pub(super) enum NodeKind {
    Pipeline(Vec<Simple>),
    Loop { name: Text, items: Vec<ScriptWord>, body: Vec<Node> },
    Branches(Vec<(Certainty, Vec<Node>)>),
    Function { name: Text, body: Rc<[Node]> },
}

/// A command as it is written.
pub(super) struct Simple {
    pub words: Vec<ScriptWord>,
    pub span: Span,
    pub input: Option<Feed>,
    pub output: Option<Vec<Piece>>,
    pub is_unfinished: bool,
    /// The offset after it and its here-document.
    end: u32,
    ending: Ending,
}

pub(super) enum Feed {
    File(Vec<Piece>),
    Text(Vec<Piece>),
}

/// Where some bytes of the text that is read stand in the input.
type Places<'a> = &'a dyn Fn(Range<usize>) -> Span;

pub(super) const UNKNOWN_ROUNDS: Certainty = Certainty::Skipped("it is in a loop whose rounds cannot be told");
const OTHER_BRANCH: Certainty = Certainty::Skipped("it is in a branch that may not be taken");

pub(super) fn parse(text: &str, statements: Vec<Statement>, place: Places<'_>) -> Result<Vec<Node>, Diagnostic> {
    let rest = statements.into_iter().map(|statement| simple(text, &statement, place)).collect();
    Ok(Parser { rest, last: Span::NOWHERE, ending: Ending::Line, depth: 0 }.until(&[])?.0)
}

fn simple(text: &str, statement: &Statement, place: Places<'_>) -> Simple {
    let (mut words, mut later) = (Vec::new(), statement.substitutions.as_slice());
    for (position, (word, written)) in statement.words.iter().zip(&statement.written).enumerate() {
        let own;
        (own, later) = later.split_at(later.partition_point(|substitution| substitution.word == position));
        words.push(ScriptWord {
            pieces: pieces_of_word(word, own, place),
            written: place(written.bytes()),
            has_quotes: text[written.bytes()].contains(['"', '\'']),
            is_assignment: is_assignment(&text[written.bytes()]),
            span: place(word.span.bytes()),
            value_span: place(word.value_span.bytes()),
        });
    }
    let span = place(statement.span.bytes());
    let of_target = |target: &Word| pieces_of_text(&target.text, &|_| place(target.span.bytes()));
    let (input, end) = match &statement.input {
        Some(StandardInput::File(name)) => (Some(Feed::File(of_target(name))), span.end),
        Some(StandardInput::Text(word)) => (Some(Feed::Text(of_target(word))), span.end),
        Some(StandardInput::Document { bytes, end, is_literal }) => {
            let lines = &text[bytes.clone()];
            let pieces = if *is_literal {
                vec![Piece { text: lines.into(), span: place(bytes.clone()), kind: PieceKind::Written }]
            } else {
                pieces_of_text(lines, &|part| place(bytes.start + part.start..bytes.start + part.end))
            };
            (Some(Feed::Text(pieces)), place(bytes.start..*end).end)
        }
        None => (None, span.end),
    };
    let is_unfinished = statement.is_unfinished || statement.substitutions.last().is_some_and(|it| it.lacks.is_some());
    let output = statement.output.as_ref().map(of_target);
    Simple { words, span, input, output, is_unfinished, end, ending: statement.ending }
}

fn pieces_of_word(word: &Word, substitutions: &[Substitution], place: Places<'_>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut add = |text: &str, bytes: Range<usize>, kind: PieceKind| {
        if !text.is_empty() {
            pieces.push(Piece { text: text.into(), span: place(bytes), kind });
        }
    };
    let (mut offset, mut at) = (0, word.span.bytes().start);
    for substitution in substitutions {
        let bytes = substitution.span.bytes();
        add(&word.text[offset..substitution.offset], at..bytes.start, PieceKind::Written);
        (offset, at) = (substitution.offset + bytes.len(), bytes.end);
        add(&word.text[substitution.offset..offset], bytes, PieceKind::Reference { is_quoted: substitution.is_quoted });
    }
    add(&word.text[offset..], at..word.span.bytes().end, PieceKind::Written);
    pieces
}

/// In a here-document quotes mean nothing, and a backslash keeps only `$`, `` ` `` and itself from being special.
fn pieces_of_text(text: &str, place: Places<'_>) -> Vec<Piece> {
    let piece = |bytes: Range<usize>, kind| Piece { text: text[bytes.clone()].into(), span: place(bytes), kind };
    let (mut pieces, mut copied, mut searched) = (Vec::new(), 0, 0);
    while let Some(at) = text[searched..].find(['$', '`', '\\']).map(|at| searched + at) {
        searched = at + 1;
        if let Some(length) = substitution_in_line(&text[at..]) {
            pieces.push(piece(copied..at, PieceKind::Written));
            pieces.push(piece(at..at + length, PieceKind::Reference { is_quoted: true }));
            (copied, searched) = (at + length, at + length);
        } else if text[at..].starts_with('\\') && text[searched..].starts_with(['$', '`', '\\']) {
            pieces.push(piece(copied..at, PieceKind::Written));
            (copied, searched) = (at + 1, at + 2);
        }
    }
    pieces.push(piece(copied..text.len(), PieceKind::Written));
    pieces
}

impl Simple {
    /// The word at a position, unless quotes keep it from being one of the shell's own.
    fn keyword(&self, position: usize) -> Text {
        self.words.get(position).filter(|word| !word.has_quotes).map(ScriptWord::text).unwrap_or_default()
    }

    /// The name of the function that this begins, and how many words say so.
    fn function_heading(&self) -> Option<(Text, usize)> {
        let at = usize::from(self.keyword(0) == "function");
        let word = self.keyword(at);
        let (name, marks) = word.split_at(word.find(['(', '{']).unwrap_or(word.len()));
        let has_brackets_apart = self.keyword(at + 1).starts_with("()");
        let is_heading = (marks.starts_with("()") || has_brackets_apart || at == 1) && !name.contains('=');
        (is_heading && name_length(name) > 0).then(|| (name.into(), at + 1 + usize::from(has_brackets_apart)))
    }
}

struct Parser {
    rest: VecDeque<Simple>,
    /// The place and the ending of what was taken last.
    last: Span,
    ending: Ending,
    depth: usize,
}

impl Parser {
    fn take(&mut self) -> Option<Simple> {
        let simple = self.rest.pop_front()?;
        (self.last, self.ending) = (Span { end: simple.end, ..simple.span }, simple.ending);
        Some(simple)
    }

    fn next_keyword(&self) -> Text {
        self.rest.front().map(|simple| simple.keyword(0)).unwrap_or_default()
    }

    /// Takes the first words of the next statement. What is left of it is a statement of its own.
    fn take_words(&mut self, count: usize) {
        match self.rest.front_mut() {
            Some(simple) if simple.words.len() > count => {
                simple.words.drain(..count);
                simple.span.start = simple.words[0].written.start.min(simple.span.end);
            }
            _ => _ = self.take(),
        }
    }

    /// What stands before one of these keywords, and the keyword, which is empty if the text ends first.
    fn until(&mut self, closers: &[&str]) -> Result<(Vec<Node>, Text), Diagnostic> {
        self.depth += 1;
        NESTING.check(self.depth, self.last)?;
        let mut nodes = Vec::new();
        let closer = loop {
            let Some(start) = self.rest.front().map(|next| next.span) else { break Text::default() };
            let keyword = self.next_keyword();
            if is_among(&keyword, closers) {
                self.take_words(1);
                break keyword;
            }
            let kind = self.node(&keyword)?;
            nodes.push(Node { kind, span: Span { end: self.last.end.max(start.end), ..start }, ending: self.ending });
        };
        self.depth -= 1;
        Ok((nodes, closer))
    }

    fn node(&mut self, keyword: &str) -> Result<NodeKind, Diagnostic> {
        if let Some((name, length)) = self.rest.front().and_then(Simple::function_heading) {
            self.take_words(length);
            if self.next_keyword() == "{" {
                self.take_words(1);
            }
            return Ok(NodeKind::Function { name, body: self.until(&["}"])?.0.into() });
        }
        let is_followed_by = |word: &str| self.rest.iter().take(8).any(|simple| simple.keyword(0) == word);
        Ok(match keyword {
            "for" if is_followed_by("do") => self.for_loop()?,
            "while" | "until" if is_followed_by("do") => {
                self.take_words(1);
                let condition = self.until(&["do"])?.0;
                NodeKind::Branches(vec![(Certainty::Sure, condition), (UNKNOWN_ROUNDS, self.until(&["done"])?.0)])
            }
            "if" if is_followed_by("then") => {
                self.take_words(1);
                let condition = self.until(&["then"])?.0;
                let (body, mut closer) = self.until(&["elif", "else", "fi"])?;
                let mut branches = vec![(Certainty::Sure, condition), (Certainty::Conditional, body)];
                while !is_among(&closer, &["fi", ""]) {
                    let other;
                    (other, closer) = self.until(&["then", "elif", "else", "fi"])?;
                    branches.push((OTHER_BRANCH, other));
                }
                NodeKind::Branches(branches)
            }
            "case" if self.rest.front().is_some_and(|simple| simple.keyword(2) == "in") => {
                self.take_words(3);
                NodeKind::Branches(vec![(OTHER_BRANCH, self.until(&["esac"])?.0)])
            }
            "{" => {
                self.take_words(1);
                NodeKind::Branches(vec![(Certainty::Sure, self.until(&["}"])?.0)])
            }
            _ => {
                let mut pipeline = Vec::from_iter(self.take());
                while self.ending == Ending::Pipe
                    && !is_among(&self.next_keyword(), &["while", "for"])
                    && let Some(next) = self.take()
                {
                    pipeline.push(next);
                }
                self.last.end = pipeline.iter().map(|simple| simple.end).fold(self.last.end, u32::max);
                NodeKind::Pipeline(pipeline)
            }
        })
    }

    fn for_loop(&mut self) -> Result<NodeKind, Diagnostic> {
        let heading = self.take().filter(|heading| heading.keyword(2) == "in");
        self.until(&["do"])?;
        let (body, closer) = self.until(&["done"])?;
        Ok(match heading {
            Some(mut heading) if !closer.is_empty() => {
                NodeKind::Loop { name: heading.keyword(1), items: heading.words.split_off(3), body }
            }
            _ => NodeKind::Branches(vec![(UNKNOWN_ROUNDS, body)]),
        })
    }
}
