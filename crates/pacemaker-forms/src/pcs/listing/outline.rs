//! A listing as a tree of lines, by their indentation.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};

use super::layout::ListingLayout;
use super::resources::is_resource;
use crate::text::{Dialect, Draft, Lexer, Word, Words, spanning};

pub(super) struct ListingLine<'a> {
    /// The words before a leading colon, such as `Meta Attributes`, or the empty string.
    pub label: &'a str,
    /// What stands in parentheses at the label's end, such as `expired`.
    pub qualifier: &'a str,
    /// The words after the label. Notes in parentheses become options: `(score:5)` is `score=5`.
    pub words: Vec<Word>,
    pub span: Span,
    pub children: Vec<ListingLine<'a>>,
    indent: usize,
}

impl<'a> ListingLine<'a> {
    pub(super) fn words(&self) -> Words<'_> {
        Words::new(&self.words)
    }

    /// The line and all below it.
    pub(super) fn extent(&self) -> Span {
        self.children.last().map_or(self.span, |last| spanning(self.span, last.extent()))
    }

    /// pcs wraps the agent of a resource at the terminal's width, also after a hyphen.
    fn is_wrapped_before(&self, text: &str, next: &ListingLine<'_>) -> bool {
        let own = &text[self.span.bytes()];
        self.label == "Resource"
            && self.children.is_empty()
            && own.contains("(class=")
            && !own.contains(')')
            && next.label.is_empty()
            && text[next.span.bytes()].ends_with(')')
    }

    /// The line with what follows it up to the offset `end`.
    fn with_rest(self, text: &'a str, end: usize) -> Result<ListingLine<'a>, Diagnostic> {
        let mut line = ListingLine::read(text, self.span.bytes().start..end, self.indent, self.span.file)?;
        // The rest of a name stands alone in the parentheses, as an id would.
        if let [.., head, rest] = &mut line.words[..]
            && head.text.ends_with('-')
            && let Some(tail) = rest.text.strip_prefix("id=")
        {
            head.text.push_str(tail);
            (head.span, head.value_span) =
                (spanning(head.span, rest.value_span), spanning(head.value_span, rest.value_span));
            line.words.pop();
        }
        Ok(line)
    }

    fn read(text: &'a str, bytes: Range<usize>, indent: usize, file: FileId) -> Result<ListingLine<'a>, Diagnostic> {
        let (label, rest) = split_label(&text[bytes.clone()]);
        let (label, qualifier) =
            label.strip_suffix(')').and_then(|label| label.split_once(" (")).unwrap_or((label, ""));
        let words =
            Lexer::new(text, bytes.end - rest.len()..bytes.end, file, Dialect::Listing).words(limits::TEXT_WORDS)?;
        let is_verbatim = matches!(label, "Resource pattern" | "Target" | "Description");
        let words = if is_verbatim { words } else { open_notes(text, words) };
        Ok(ListingLine { label, qualifier, words, span: Span::new(file, bytes), children: Vec::new(), indent })
    }
}

/// The sections and resources at the left edge. Any other line there is named as unread, and ends nothing.
pub(super) fn outline<'a>(
    text: &'a str,
    file: FileId,
    layout: ListingLayout,
    draft: &mut Draft,
) -> Result<Vec<ListingLine<'a>>, Diagnostic> {
    let mut tree = Tree::default();
    let (mut start, mut count) = (0, 0);
    for raw in text.split_inclusive('\n') {
        let content = raw.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let margin = &raw[..raw.len() - content.len()];
        let bytes = start + margin.len()..start + margin.len() + content.trim_end().len();
        start += raw.len();
        if bytes.is_empty() {
            continue;
        }
        let indent = margin.chars().map(|c| if c == '\t' { 8 } else { usize::from(c != '\u{feff}') }).sum();
        let mut line = ListingLine::read(text, bytes.clone(), indent, file)?;
        if let Some(head) = tree.open.pop_if(|head| head.is_wrapped_before(text, &line)) {
            line = head.with_rest(text, bytes.end)?;
        }
        count += line.words.len() + 1;
        limits::TEXT_WORDS.check(count, line.span)?;
        let depth = match layout {
            ListingLayout::Indented => tree.depth_by_indentation(&line),
            _ => Some(layout.depth(&tree.open, &line).ok_or_else(|| super::indentation_lost(line.span))?),
        };
        let Some(depth) = depth else {
            draft.record(line.span, super::unexpected());
            continue;
        };
        tree.close_from(depth);
        limits::NESTING.check(tree.open.len() + 1, line.span)?;
        tree.open.push(line);
    }
    tree.close_from(0);
    Ok(tree.done)
}

#[derive(Default)]
struct Tree<'a> {
    done: Vec<ListingLine<'a>>,
    /// The lines that can still get children, outermost first.
    open: Vec<ListingLine<'a>>,
}

impl Tree<'_> {
    /// How many of the open lines stand above this one. Nothing if it has no place at the left edge.
    fn depth_by_indentation(&self, line: &ListingLine<'_>) -> Option<usize> {
        let is_heading = super::is_heading(line.label);
        match self.open.iter().take_while(|outer| outer.indent < line.indent).count() {
            // A web page may have taken the indentation of the first level only.
            0 if !is_heading
                && self.lists_constraints()
                && (!is_resource(line) || line.words.len() == 1 && line.label == "Resource") =>
            {
                Some(1)
            }
            0 if is_heading || is_resource(line) => Some(0),
            0 => None,
            _ if is_heading && line.words.is_empty() => Some(0),
            depth => Some(depth),
        }
    }

    fn lists_constraints(&self) -> bool {
        self.open.first().is_some_and(|heading| heading.label.ends_with(" Constraints"))
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth {
            let line = self.open.pop();
            self.open.last_mut().map_or(&mut self.done, |parent| &mut parent.children).extend(line);
        }
    }
}

/// The label and the rest. `name: value`, `Node: a` and `Rule (expired):` have labels; `a with b (id: c)` has none.
pub(super) fn split_label(line: &str) -> (&str, &str) {
    let is_label = |(label, rest): &(&str, &str)| {
        !label.contains(['=', '\'', '"'])
            && label.contains('(') == label.ends_with(')')
            && rest.chars().next().is_none_or(char::is_whitespace)
    };
    line.split_once(':').filter(is_label).unwrap_or(("", line))
}

/// Turns each note in parentheses into options. A bare note, as in `port=80 (web-port)`, is an id.
fn open_notes(text: &str, words: Vec<Word>) -> Vec<Word> {
    let mut opened = Vec::new();
    let mut is_inside = false;
    let mut pending_name: Option<Word> = None;
    for word in words {
        let is_quoted = text[..word.span.bytes().start].ends_with(['"', '\'']);
        let starts = !is_quoted && !is_inside && word.text.starts_with('(');
        if !(starts || is_inside) {
            opened.push(word);
            continue;
        }
        let inner = &word.text[usize::from(starts)..];
        is_inside = !inner.ends_with(')');
        let inner = inner.strip_suffix(')').unwrap_or(inner);
        let (name, value) = match (pending_name.take(), inner.split_once([':', '='])) {
            (Some(name), _) => (name.text, inner),
            (None, Some(("Options", ""))) => continue,
            (None, Some((name, ""))) if is_inside && inner.ends_with(':') => {
                pending_name = Some(word.part(name));
                continue;
            }
            (None, Some((name, value))) => (name.into(), value),
            (None, None) if inner == "non-symmetrical" => ("symmetrical".into(), "false"),
            (None, None) if inner == "expired" || inner.is_empty() => continue,
            (None, None) => ("id".into(), inner),
        };
        opened.push(Word { text: name + "=" + value, span: word.span, value_span: word.part(value).span });
    }
    opened
}
