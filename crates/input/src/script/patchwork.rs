//! A text that is put together from pieces of a script, and read again: by the shell behind `ssh`, or by crm.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits::Limit;
use base::shell::{Dialect, Lexer, Statement};
use base::span::{FileId, Span};

use super::{Piece, PieceKind};

pub(super) struct Patchwork {
    pub text: String,
    patches: Vec<Patch>,
}

struct Patch {
    start: usize,
    origin: Span,
    /// Each byte stands in the script as it does here.
    is_exact: bool,
}

impl Patchwork {
    pub(super) fn of(pieces: &[Piece]) -> Patchwork {
        let (mut text, mut patches) = (String::new(), Vec::new());
        for piece in pieces.iter().filter(|piece| !piece.text.is_empty()) {
            let is_exact = piece.kind == PieceKind::Written && piece.span.bytes().len() == piece.text.len();
            patches.push(Patch { start: text.len(), origin: piece.span, is_exact });
            text += &piece.text;
        }
        Patchwork { text, patches }
    }

    /// Where these bytes of the text come from.
    pub(super) fn place(&self, bytes: Range<usize>) -> Span {
        let within = |byte: usize, offset: usize| {
            let patch = &self.patches[self.patches.partition_point(|patch| patch.start <= byte).checked_sub(1)?];
            let at = patch.origin.bytes().start + offset - patch.start;
            Some(if patch.is_exact { Span::new(patch.origin.file, at..at) } else { patch.origin })
        };
        let last_byte = bytes.end.saturating_sub(1).max(bytes.start);
        match (within(bytes.start, bytes.start), within(last_byte, bytes.end)) {
            (Some(first), Some(last)) => Span { end: last.end.max(first.end), ..first },
            _ => Span::NOWHERE,
        }
    }

    /// The statements with their places in this text.
    pub(super) fn statements(&self, dialect: Dialect, limit: Limit) -> Result<Vec<Statement>, Diagnostic> {
        let lexer = Lexer::new(&self.text, 0..self.text.len(), FileId::default(), dialect);
        lexer.statements(limit).map_err(|refusal| Diagnostic { span: self.place(refusal.span.bytes()), ..refusal })
    }

    /// The statements as crm reads them, with their places in the script.
    pub(super) fn for_crm(&self, limit: Limit) -> Result<Vec<Statement>, Diagnostic> {
        let mut statements = self.statements(Dialect::Crmsh, limit)?;
        for statement in &mut statements {
            let words = statement.words.iter_mut().flat_map(|word| [&mut word.span, &mut word.value_span]);
            for span in words.chain(&mut statement.written).chain([&mut statement.span]) {
                *span = self.place(span.bytes());
            }
        }
        Ok(statements)
    }
}
