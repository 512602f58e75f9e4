//! The words of commands as they are written, so that one can be replaced whole, with its quotes.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits::DOCKER_WORDS;
use base::shell::{Dialect, Lexer, StandardInput, Statement};
use base::span::FileId;

use super::addresses::runs;
use super::edits::Edits;
use super::judge::{COMMENTS, Judge, MASK};

pub(super) struct Word {
    pub bytes: Range<usize>,
    /// Without quotes and escapes. In docker commands, a dollar sign that stands for itself is doubled.
    pub text: String,
}

/// The commands in a text. What stands between their words is replaced on the way.
pub(super) fn commands(
    text: &str,
    dialect: Dialect,
    judge: &mut Judge,
    edits: &mut Edits,
) -> Result<Vec<Vec<Word>>, Diagnostic> {
    let statements = Lexer::new(text, 0..text.len(), FileId::default(), dialect).statements(DOCKER_WORDS)?;
    let mut commands: Vec<Vec<Word>> = Vec::new();
    for statement in &statements {
        commands.push(words(statement, dialect));
        let is_crm = statement.words.iter().any(|word| input::script_line::program(&word.text) == "crm");
        if let Some(StandardInput::Document { bytes, .. }) = statement.input.as_ref().filter(|_| is_crm) {
            let typed = Lexer::new(text, bytes.clone(), FileId::default(), Dialect::Crmsh).statements(DOCKER_WORDS)?;
            commands.extend(typed.iter().map(|statement| words(statement, Dialect::Crmsh)));
        }
    }
    commands.sort_by_key(|words| extent(words).start);
    let mut at = 0;
    for word in commands.iter().flatten() {
        redact_between(text, at..word.bytes.start, judge, edits);
        at = word.bytes.end;
    }
    redact_between(text, at..text.len(), judge, edits);
    Ok(commands)
}

fn words(statement: &Statement, dialect: Dialect) -> Vec<Word> {
    let mut substitutions = statement.substitutions.iter().peekable();
    let word = |(position, (word, written)): (usize, (&base::shell::Word, &base::span::Span))| {
        if dialect != Dialect::Docker {
            return Word { bytes: written.bytes(), text: word.text.to_string() };
        }
        let (mut text, mut at) = (String::new(), 0);
        while let Some(substitution) = substitutions.next_if(|it| it.word == position) {
            let end = substitution.offset + substitution.span.bytes().len();
            text.extend([&word.text[at..substitution.offset].replace('$', "$$"), &word.text[substitution.offset..end]]);
            at = end;
        }
        Word { bytes: written.bytes(), text: text + &word.text[at..].replace('$', "$$") }
    };
    statement.words.iter().zip(&statement.written).enumerate().map(word).collect()
}

/// Replaces comments, and the targets of redirections.
fn redact_between(text: &str, bytes: Range<usize>, judge: &mut Judge, edits: &mut Edits) {
    let mut start = bytes.start;
    for line in text[bytes].split_inclusive('\n') {
        let marks = line.split('#').next().unwrap_or(line);
        if marks.len() < line.len() {
            redact_comment(text, start + marks.len()..start + line.trim_end().len(), judge, edits);
        }
        for run in runs(marks, |c| !c.is_whitespace() && !";&|<>\\`^\"'".contains(c)) {
            if !matches!(&marks[run.clone()], "1" | "2" | "/dev/null" | "EOF") && judge.removes("arguments") {
                edits.replace(start + run.start..start + run.end, MASK);
            }
        }
        start += line.len();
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
