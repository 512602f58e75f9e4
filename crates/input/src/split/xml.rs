//! Finds Pacemaker's elements among other text.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};

use super::Splitter;
use crate::element::Element;
use crate::{cut_short, schema, xml};

/// A line with more of these before its first tag is not searched further.
const MOST_STRAY_BRACKETS: usize = 10_000;

/// The common case, in one pass: a file that is one element and nothing else.
pub(super) fn bare(text: &str, file: FileId) -> Result<Option<Element>, Diagnostic> {
    if !text.trim_start().starts_with('<') || !text.trim_end().ends_with('>') {
        return Ok(None);
    }
    match xml::parse(text, file) {
        Ok(root) => Ok(Some(root).filter(|root| schema::is_element(&root.name))),
        Err(refusal) if refusal.code == limits::CODE => Err(refusal),
        Err(_) => Ok(None),
    }
}

impl Splitter<'_> {
    /// The offset of the first of Pacemaker's tags on a line, leaving out those that a sentence only mentions.
    pub(super) fn first_tag(&self, line: Range<usize>) -> Result<Option<usize>, Diagnostic> {
        for (at, _) in self.text[line.clone()].match_indices('<').take(MOST_STRAY_BRACKETS) {
            let start = line.start + at;
            let tag = &self.text[start + 1..];
            let closes = tag.starts_with('/');
            let tag = &tag[usize::from(closes)..];
            let rest = tag.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_' || c == '-');
            let name = &tag[..tag.len() - rest.len()];
            let is_mention = match rest.strip_prefix('>') {
                Some(after) => !after.trim_start().starts_with('<') && !after.trim_start().is_empty() && at > 0,
                None => !rest.is_empty() && !rest.starts_with([' ', '\t', '\r', '\n', '/']),
            };
            let follows_tag = self.text[line.start..start].trim_end().ends_with('>');
            if !schema::is_element(name) || (is_mention && !follows_tag) {
                continue;
            }
            if closes {
                let span = Span::new(self.file, start..self.text.len() - rest.len());
                return Err(cut_short(span, &format!("the beginning of this <{name}> is missing")));
            }
            return Ok(Some(start));
        }
        Ok(None)
    }

    /// Takes the element at `start`, and those that follow it directly.
    pub(super) fn elements(&mut self, mut start: usize) -> Result<usize, Diagnostic> {
        loop {
            let Some(element) = self.xml.element_from(start).map_err(|error| self.diagnose(error, start))? else {
                return Ok(self.text.len());
            };
            let end = element.span.bytes().end;
            self.parts.elements.push(element);
            let next = self.text.len() - self.text[end..].trim_start().len();
            match self.text[next..].starts_with('<').then(|| self.first_tag(next..next + 1)).transpose()? {
                Some(Some(_)) => start = next,
                _ => return Ok(end),
            }
        }
    }

    /// An element that never ends is cut short, whatever the text after the cut made the parser think.
    fn diagnose(&self, error: Diagnostic, start: usize) -> Diagnostic {
        let rest = &self.text[start + 1..];
        let name = rest.split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default();
        let holds_more =
            name == "cib" || rest.split_once('>').is_some_and(|(tag, _)| !tag.ends_with('/') && !tag.contains('<'));
        if error.code == "malformed-xml" && holds_more && !rest.contains(&format!("</{name}")) {
            return cut_short(error.span, &format!("<{name}> never ends"));
        }
        error
    }
}
