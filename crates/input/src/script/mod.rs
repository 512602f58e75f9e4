//! The commands that a shell would run for a script, found without running any.
//!
//! Variables are replaced, loops and functions unrolled, and `sudo`, `ssh` and their kin seen through.

mod expand;
mod patchwork;
mod run;
mod syntax;
mod wrappers;

use base::Text;
use base::shell::{Statement, Word, shell_word};
use base::span::Span;

pub use self::run::Shell;

/// A line of a script, or as many as belong together: a loop, a function, a command with its here-document.
#[derive(Debug)]
pub struct Passage {
    pub span: Span,
    /// What it runs, in order. Assignments are among them.
    pub commands: Vec<Command>,
    pub writing: Writing,
}

/// How far a passage is from the commands that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writing {
    Plain,
    WithVariables,
    /// With a loop, a function, a condition, a here-document or another shell.
    Indirect,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// At least one. Any assignments come first, and then the program.
    pub words: Vec<ScriptWord>,
    pub span: Span,
    /// What crm is given to read.
    pub input: Option<Vec<Statement>>,
    /// The file that its output goes to.
    pub output: Option<Text>,
    /// Where ssh runs it.
    pub host: Option<Text>,
    pub certainty: Certainty,
    /// It ends inside quotes or brackets, or after a backslash.
    pub is_unfinished: bool,
}

/// Whether a command runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    #[default]
    Sure,
    /// It does if a condition holds that only running the script would tell.
    Conditional,
    /// It is left out, for the reason that this clause gives.
    Skipped(&'static str),
}

/// A word in which only what the script does not tell is left to replace.
#[derive(Clone, Debug, Default)]
pub struct ScriptWord {
    pub pieces: Vec<Piece>,
    /// Its place with its quotes.
    pub written: Span,
    pub has_quotes: bool,
    /// It is written as `NAME=value`.
    pub is_assignment: bool,
    span: Span,
    value_span: Span,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub text: Text,
    pub span: Span,
    pub kind: PieceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Written,
    /// A variable's value, or a part of one. Its place is that of the variable.
    Value,
    /// A `$name`, `${name}` or `$(command)`.
    Reference {
        is_quoted: bool,
    },
}

impl Piece {
    fn is_reference(&self) -> bool {
        matches!(self.kind, PieceKind::Reference { .. })
    }
}

impl ScriptWord {
    pub fn text(&self) -> Text {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }

    /// With what is not known as it is written.
    pub fn word(&self) -> Word {
        Word { text: self.text(), span: self.span, value_span: self.value_span }
    }

    /// The place of the first variable or command in it whose value is not known.
    pub fn unknown(&self) -> Option<Span> {
        self.pieces.iter().find(|piece| piece.is_reference()).map(|piece| piece.span)
    }

    fn for_shell(&self) -> String {
        let text = self.text();
        if self.unknown().is_none() {
            return pair_for_shell(&text);
        }
        let piece = |piece: &Piece| match piece.kind {
            PieceKind::Reference { is_quoted: true } => format!("\"{}\"", piece.text),
            // Braces keep a name apart from what follows it.
            PieceKind::Reference { .. } if piece.text[1..].starts_with(char::is_alphabetic) && piece.text != text => {
                format!("${{{}}}", &piece.text[1..])
            }
            PieceKind::Reference { .. } => piece.text.to_string(),
            _ => shell_word(&piece.text),
        };
        self.pieces.iter().map(piece).collect()
    }
}

/// A name stays outside the quotes, or an assignment would be none.
fn pair_for_shell(text: &str) -> String {
    match text.split_once('=') {
        Some((name, value)) if shell_word(name) == name && !value.is_empty() => format!("{name}={}", shell_word(value)),
        _ => shell_word(text),
    }
}

impl Command {
    /// The words from the program on.
    pub fn invocation(&self) -> &[ScriptWord] {
        &self.words[self.words.iter().take_while(|word| word.is_assignment).count()..]
    }

    /// Without its directory. It is empty if the command only assigns.
    pub fn program(&self) -> Text {
        self.invocation().first().map(|word| crate::script_line::program(&word.text()).into()).unwrap_or_default()
    }

    /// The command by itself, on one line but for its input.
    pub fn for_shell(&self) -> String {
        let mut text = self.words.iter().map(ScriptWord::for_shell).collect::<Vec<String>>().join(" ");
        text.extend(self.output.iter().map(|file| format!(" > {}", shell_word(file))));
        if let Some(statements) = &self.input {
            text += " <<'EOF'\n";
            for statement in statements {
                let words: Vec<String> = statement.words.iter().map(|word| pair_for_shell(&word.text)).collect();
                text += &(words.join(" ") + "\n");
            }
            text += "EOF";
        }
        text
    }
}
