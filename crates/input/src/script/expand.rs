//! A script's variables, and the words that a written word stands for.

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::SCRIPT_BYTES;
use base::shell::name_length;
use base::span::Span;

use super::{Piece, PieceKind, ScriptWord};

/// The elements of an array. Any other variable has one.
type Elements = Vec<Vec<Piece>>;

/// What a piece counts for beside its text, which is about what it takes in memory.
const PIECE_BYTES: usize = 32;
/// Of a number that the shell can count with, its sign included.
const MOST_DIGITS: usize = 20;

/// What becomes of a value that the script does not tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unknowns {
    /// The user may still give it, so each variable that depends on it is left to the reader.
    #[default]
    AreAskedFor,
    /// A default applies, and the rest stays as it is written.
    Stay,
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    pub values: BTreeMap<Text, Elements>,
    /// Those of the function that is running.
    pub arguments: Option<Elements>,
    pub unknowns: Unknowns,
    /// How many references have been replaced.
    pub replaced: usize,
    spent: usize,
}

impl Variables {
    /// Counts some work towards the limit.
    pub(super) fn spend(&mut self, pieces: &[Piece], span: Span) -> Result<(), Diagnostic> {
        self.spent += pieces.iter().map(|piece| piece.text.len() + PIECE_BYTES).sum::<usize>().max(PIECE_BYTES);
        SCRIPT_BYTES.check(self.spent, span)
    }

    pub(super) fn set(&mut self, name: &str, mut elements: Elements) {
        let is_known = !elements.iter().flatten().any(Piece::is_reference);
        if is_known || self.unknowns == Unknowns::Stay {
            // What a command prints goes by the name of the variable that holds it.
            for piece in elements.iter_mut().flatten().filter(|piece| piece.is_reference() && is_command(&piece.text)) {
                piece.text = format!("${{{name}}}").into();
            }
            self.values.insert(name.into(), elements);
        } else {
            self.values.remove(name);
        }
    }

    /// Carries out the assignments among some words, which are expanded already.
    pub(super) fn assign(&mut self, words: &[ScriptWord], is_sure: bool) {
        let mut rest = words;
        while let [word, after @ ..] = rest {
            rest = after;
            let Some((name, mut value)) = split_assignment(word) else { continue };
            let mut elements = Vec::new();
            // The bracket of an array follows the `=` with no quote between.
            let is_array = word.value_span.start == word.written.start + name.len() as u32 + 1;
            if let Some(first) = value.first_mut().filter(|first| is_array && first.text.starts_with('(')) {
                first.text.remove(0);
                elements.push(value);
                elements.extend(std::mem::take(&mut rest).iter().map(|word| word.pieces.clone()));
                if let Some(last) = elements.last_mut().and_then(|pieces| pieces.last_mut()) {
                    last.text = last.text.trim_end_matches(')').into();
                }
                elements.retain(|pieces| pieces.iter().any(|piece| !piece.text.is_empty()));
            } else {
                elements.push(value);
            }
            if is_sure {
                self.set(&name, elements);
            } else {
                self.values.remove(&name);
            }
        }
    }

    /// The words that one stands for: with a variable outside quotes, that may be none or several.
    pub(super) fn expand(&mut self, word: &ScriptWord, words: &mut Vec<ScriptWord>) -> Result<(), Diagnostic> {
        let mut fields: Elements = vec![Vec::new()];
        for piece in &word.pieces {
            let Some(elements) = self.look_up(piece)? else {
                fields.last_mut().into_iter().for_each(|field| field.push(piece.clone()));
                continue;
            };
            let splits = piece.kind == PieceKind::Reference { is_quoted: false };
            for (position, element) in elements.into_iter().enumerate() {
                fields.extend((position > 0).then(Vec::new));
                for part in element {
                    append(&mut fields, part, splits);
                }
            }
        }
        let may_be_empty = word.has_quotes && fields.len() == 1 && !word.text().contains('@');
        for pieces in fields.into_iter().filter(|pieces| may_be_empty || !pieces.is_empty()) {
            self.spend(&pieces, word.written)?;
            words.push(ScriptWord { pieces, ..*word });
        }
        Ok(())
    }

    /// The same as one text, as in an assignment or a here-document.
    pub(super) fn joined(&mut self, pieces: &[Piece]) -> Result<Vec<Piece>, Diagnostic> {
        let mut joined = Vec::new();
        for piece in pieces {
            let space = Piece { text: " ".into(), span: piece.span, kind: PieceKind::Value };
            if let Some(elements) = self.look_up(piece)? {
                joined.extend(elements.join(&space).into_iter().filter(|piece| !piece.text.is_empty()));
            } else {
                self.spend(std::slice::from_ref(piece), piece.span)?;
                joined.push(piece.clone());
            }
        }
        Ok(joined)
    }

    /// The words that `node{1,2}` or `{1..3}` stands for, or else the word itself.
    pub(super) fn unbraced(&mut self, word: &ScriptWord) -> Result<Vec<ScriptWord>, Diagnostic> {
        let mut pending = vec![word.clone()];
        let mut words = Vec::new();
        while let Some(word) = pending.pop() {
            let is_open = |piece: &Piece| piece.kind == PieceKind::Written && !word.has_quotes;
            let mut pieces = word.pieces.iter().enumerate().filter(|(_, piece)| is_open(piece));
            let Some((at, (before, choices, after))) = pieces.find_map(|(at, it)| Some((at, braces(&it.text)?))) else {
                words.push(word.clone());
                continue;
            };
            self.replaced += 1;
            let first = pending.len();
            for choice in choices {
                let mut chosen = word.clone();
                chosen.pieces[at].text = format!("{before}{choice}{after}").into();
                self.spend(&chosen.pieces, word.written)?;
                pending.push(chosen);
            }
            pending[first..].reverse();
        }
        Ok(words)
    }

    /// What a reference stands for, if the script tells it.
    fn look_up(&mut self, reference: &Piece) -> Result<Option<Elements>, Diagnostic> {
        if !reference.is_reference() {
            return Ok(None);
        }
        let literal = |text: &str| vec![Piece { text: text.into(), span: reference.span, kind: PieceKind::Value }];
        let mut elements = Vec::new();
        if let Some(numbers) = self.sequence(&reference.text) {
            for number in numbers {
                self.spend(&[], reference.span)?;
                elements.push(literal(&number.to_string()));
            }
        } else if is_command(&reference.text) && self.unknowns == Unknowns::Stay {
            // The command is private, as any other that is not read.
            elements.push(vec![Piece { text: "$(...)".into(), ..reference.clone() }]);
        } else if let Some(value) = self.value(&reference.text, &literal) {
            elements = value;
        } else {
            return Ok(None);
        }
        self.replaced += 1;
        for element in &mut elements {
            self.spend(element, reference.span)?;
            for piece in element {
                piece.kind = if piece.is_reference() { reference.kind } else { PieceKind::Value };
                piece.span = reference.span;
            }
        }
        Ok(Some(elements))
    }

    /// The value of `$NAME`, `${NAME}`, `${NAME[1]}`, `${NAME[@]}`, `$1`, `$@` or `${NAME:-default}`.
    fn value(&self, written: &str, literal: &dyn Fn(&str) -> Vec<Piece>) -> Option<Elements> {
        let written = written.strip_prefix('$')?;
        let inner = written.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(written);
        let length = if inner.starts_with(|c: char| c.is_ascii_digit()) { 1 } else { name_length(inner) };
        let (name, rest) = inner.split_at(length);
        if matches!(inner, "@" | "*") {
            return self.arguments.clone();
        } else if matches!(rest, "[@]" | "[*]") {
            return self.values.get(name).cloned();
        } else if let Some(index) = rest.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return Some(vec![self.values.get(name)?.get(usize::try_from(self.number(index)?).ok()?)?.clone()]);
        }
        let value = match name.parse::<usize>() {
            Ok(position) => self.arguments.as_ref().and_then(|all| all.get(position.checked_sub(1)?)),
            Err(_) => self.values.get(name).and_then(|elements| elements.first()),
        };
        let operation = rest.strip_prefix(':').unwrap_or(rest);
        let is_empty = |value: &[Piece]| rest.starts_with(':') && value.iter().all(|piece| piece.text.is_empty());
        let is_told = value.is_some() || self.unknowns == Unknowns::Stay;
        match (value.filter(|value| !is_empty(value)), operation.strip_prefix(['-', '='])) {
            (Some(value), _) if rest.is_empty() || operation.starts_with(['-', '=', '?']) => Some(vec![value.clone()]),
            (None, Some(default)) if is_told && !default.contains(['$', '`']) => {
                Some(vec![literal(default.trim_matches(['"', '\'']))])
            }
            _ => None,
        }
    }

    /// What `$(seq FIRST LAST)` prints, or the one number that `$((A + B))` comes to.
    fn sequence(&self, written: &str) -> Option<std::ops::RangeInclusive<i64>> {
        if let Some(sum) = written.strip_prefix("$((").and_then(|it| it.strip_suffix("))")) {
            let (first, second) = sum.split_once(['+', '-', '*'])?;
            let (a, b) = (self.number(first)?, self.number(second)?);
            let result = match sum.as_bytes()[first.len()] {
                b'+' => a.checked_add(b),
                b'-' => a.checked_sub(b),
                _ => a.checked_mul(b),
            };
            return Some(result?..=result?);
        }
        let operands = written.strip_prefix("$(seq ").or(written.strip_prefix("`seq "))?.strip_suffix([')', '`'])?;
        let (first, last) = operands.trim().split_once(' ').unwrap_or(("1", operands));
        Some(self.number(first)?..=self.number(last)?)
    }

    /// A number, or a variable that holds one.
    fn number(&self, text: &str) -> Option<i64> {
        let name = text.trim().trim_matches(['$', '{', '}', '"']);
        match self.values.get(name).and_then(|elements| elements.first()) {
            Some(pieces) => {
                let digits: Text = pieces.iter().flat_map(|piece| piece.text.chars()).take(MOST_DIGITS + 1).collect();
                digits.parse().ok().filter(|_| digits.len() <= MOST_DIGITS)
            }
            None => text.trim().parse().ok(),
        }
    }
}

fn is_command(reference: &str) -> bool {
    reference.starts_with("$(") || reference.starts_with('`')
}

fn append(fields: &mut Elements, piece: Piece, splits: bool) {
    let is_break = |c: char| splits && !piece.is_reference() && c.is_ascii_whitespace();
    for (position, text) in piece.text.split(is_break).enumerate() {
        fields.extend((position > 0 && fields.last().is_some_and(|field| !field.is_empty())).then(Vec::new));
        if let Some(field) = fields.last_mut().filter(|_| !text.is_empty()) {
            field.push(Piece { text: text.into(), ..piece });
        }
    }
}

fn split_assignment(word: &ScriptWord) -> Option<(Text, Vec<Piece>)> {
    let (first, others) = word.pieces.split_first().filter(|_| word.is_assignment)?;
    let (name, value) = first.text.split_once('=')?;
    let value = Piece { text: value.into(), ..*first };
    Some((name.into(), [value].into_iter().chain(others.iter().cloned()).collect()))
}

type Choices<'a> = Box<dyn Iterator<Item = String> + 'a>;

/// What stands before the first braces, what they stand for, and what follows them.
fn braces(text: &str) -> Option<(&str, Choices<'_>, &str)> {
    let (before, rest) = text.split_once('{')?;
    let (inner, after) = rest.split_once('}').filter(|(inner, _)| !inner.contains('{'))?;
    if inner.contains(',') {
        return Some((before, Box::new(inner.split(',').map(String::from)), after));
    }
    let (first, last) = inner.split_once("..")?;
    let width = if first.starts_with('0') { first.len().min(MOST_DIGITS) } else { 0 };
    let numbers = first.parse::<u32>().ok()?..=last.parse().ok()?;
    (!numbers.is_empty())
        .then(|| (before, Box::new(numbers.map(move |it| format!("{it:0width$}"))) as Choices<'_>, after))
}
