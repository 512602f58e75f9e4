//! Gets past a part that cannot be read, such as abridged XML, so that the rest of a guide can be answered.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;

use super::{Parts, Splitter};
use crate::margin::{Line, LineKind};
use crate::script_line::{document_opened_by, is_chore};
use crate::shape::{self, Shape};

/// Telling what is wrong with a part can take a pass over the whole file.
const MOST_ODDITIES: usize = 50;

/// A part that has the file refused, unless something else in it tells of a Pacemaker cluster.
pub(super) struct Oddity {
    refusal: Diagnostic,
    /// Nothing if it cannot bear on placement.
    warning: Option<Diagnostic>,
}

impl<'a> Splitter<'a> {
    /// Takes whatever begins on this line, or passes over it if it is broken, and gives the offset after it.
    pub(super) fn take_or_pass_over(&mut self, line: Line<'a>) -> Result<usize, Diagnostic> {
        let elements = self.parts.elements.len();
        let refusal = match self.take(line) {
            Err(refusal) if refusal.code != limits::CODE => refusal,
            taken => return taken,
        };
        self.parts.elements.truncate(elements);
        let is_data = matches!(Shape::begun_by(line.words()), Some(Shape::Json | Shape::Yaml));
        let end = match document_opened_by(line.words()) {
            Some(_) => {
                self.lines_from(line.next).find(|it| it.role != LineKind::Text).map_or(self.text.len(), |it| it.start)
            }
            None if is_data => line.next,
            None => self.after_markup(line),
        };
        let warning = (!is_data).then(|| self.warning(line.bytes(), "what begins here is not whole, and is not read"));
        self.note_oddity(refusal, warning, end).map(|()| end)
    }

    /// A text that ends in the odd part has been cut short.
    pub(super) fn note_oddity(
        &mut self,
        refusal: Diagnostic,
        warning: Option<Diagnostic>,
        end: usize,
    ) -> Result<(), Diagnostic> {
        if self.text[end..].trim().is_empty() || self.oddities.len() == MOST_ODDITIES {
            return Err(self.oddities.first().map_or(refusal, |first| first.refusal.clone()));
        }
        self.oddities.push(Oddity { refusal, warning });
        Ok(())
    }

    pub(super) fn warning(&self, bytes: Range<usize>, message: &str) -> Diagnostic {
        Diagnostic::unread("unread-part", Span::new(self.file, bytes), message)
            .with_remedy("If it matters, give the XML from `cibadmin -Q` instead.")
    }

    /// The offset after this line and the XML that follows it.
    fn after_markup(&self, first: Line<'a>) -> usize {
        let is_markup = |line: &Line<'_>| {
            let words = line.words();
            let has_marks = words.starts_with('<') || words.ends_with('>') || words.contains("=\"");
            line.role == LineKind::Text
                && (has_marks || !words.contains(char::is_alphanumeric))
                && Shape::begun_by(words).is_none()
        };
        self.lines_from(first.next).take_while(is_markup).last().unwrap_or(first).next
    }

    /// Takes a command such as `sed` with XML between its quotes, and gives the offset after it. That XML is only a
    /// pattern or a piece, and what the command makes of it may reach the cluster.
    pub(super) fn quoted_markup(&mut self, first: Line<'a>) -> Option<usize> {
        let command = shape::invoked(first.words());
        let before = &command[..command.find('<')?];
        let quote = before.chars().find(|c| matches!(c, '\'' | '"'))?;
        if before.matches(quote).count().is_multiple_of(2) || !is_chore(command.split_whitespace()) {
            return None;
        }
        let mut quotes = 0;
        let is_own = |line: &Line<'_>| line.start == first.start || line.role == LineKind::Text;
        let last = self.lines_from(first.start).take_while(is_own).find(|line| {
            quotes += line.content.matches(quote).count();
            quotes.is_multiple_of(2)
        })?;
        let bytes = first.bytes().start..last.bytes().end;
        let has_room = self.parts.unread.len() < MOST_ODDITIES;
        if has_room && !command.starts_with("grep ") && !matches!(self.first_tag(bytes.clone()), Ok(None)) {
            let warning = self.warning(bytes, "this command writes XML of a CIB, and is not read");
            self.parts.unread.push(warning);
        }
        Some(last.next)
    }

    pub(super) fn finish(self) -> Result<Parts, Diagnostic> {
        let Splitter { text, xml, mut parts, oddities, .. } = self;
        if let Some(first) = oddities.first()
            && !parts.stretches.iter().any(|stretch| stretch.tells_of_resources(text))
        {
            return Err(first.refusal.clone());
        }
        parts.unread.extend(oddities.into_iter().filter_map(|oddity| oddity.warning));
        Ok(Parts { stray: xml.stray_text(), ..parts })
    }
}
