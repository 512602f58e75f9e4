//! The parts of a text that have no structure to go by.

use std::ops::Range;

use input::shape::Shape;
use input::split::Parts;
use itertools::Itertools;

use super::stack::is_document;

/// All but XML tags, JSON and YAML, and the comments in those.
pub(super) fn free_text(text: &str, parts: &Parts) -> Vec<Range<usize>> {
    let documents = parts.stretches.iter().filter(|stretch| is_document(stretch)).map(|stretch| stretch.bytes.clone());
    let structured = parts.elements.iter().map(|element| element.span.bytes()).chain(documents);
    let mut free = Vec::new();
    let mut at = 0;
    for bytes in structured.sorted_by_key(|bytes| bytes.start) {
        free.push(at..bytes.start.max(at));
        at = bytes.end;
        add_comments(text, bytes, &mut free);
    }
    free.push(at..text.len());
    free
}

fn add_comments(text: &str, Range { start, end }: Range<usize>, free: &mut Vec<Range<usize>>) {
    let (opening, closing) = if text[start..].starts_with('<') { ("<!--", "-->") } else { ("#", "\n") };
    let mut from = start;
    while let Some(at) = text[from..end].find(opening).map(|found| from + found) {
        from = at + opening.len();
        if opening != "#" || text[..at].ends_with(char::is_whitespace) {
            let comment = from;
            from = text[comment..end].find(closing).map_or(end, |length| comment + length);
            free.push(comment..from);
        }
    }
}

/// Comments, prose and logs: the free text less its statements, where a word that looks like a secret may be a name.
pub(super) fn remarks(text: &str, parts: &Parts) -> Vec<Range<usize>> {
    let statements = parts.stretches.iter().filter(|stretch| match stretch.shape {
        Shape::Json | Shape::Yaml | Shape::Log => false,
        // Nothing is read from a service in this form.
        Shape::DockerPretty => !text[stretch.bytes.clone()].contains("Service Mode:"),
        _ => true,
    });
    let mut statements = statements.map(|stretch| &stretch.bytes).peekable();
    let mut remarks = Vec::new();
    for Range { mut start, end } in free_text(text, parts) {
        while let Some(statement) = statements.next_if(|statement| statement.start < end) {
            remarks.push(start..statement.start.max(start));
            start = statement.end;
        }
        remarks.push(start..end.max(start));
    }
    remarks
}
