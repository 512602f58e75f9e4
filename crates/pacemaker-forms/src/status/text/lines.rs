//! The lines of status output, without their bullets.

use base::span::Span;
use input::Source;
use input::status::{BULLETS, ResourceLine, begins_line, opens};

/// Joining and parting look at all of a line, so they have to end somewhere.
const MOST_JOINED_BYTES: usize = 2000;

pub(super) struct Line<'a> {
    pub words: &'a str,
    pub indent: usize,
    pub span: Span,
}

/// Each line that is not blank. One that was plainly broken in two takes in the next.
pub(super) fn lines(source: &Source) -> Vec<Line<'_>> {
    let (mut lines, mut end): (Vec<Line<'_>>, usize) = (Vec::new(), 0);
    for whole in source.text.split_inclusive('\n').flat_map(parted) {
        end += whole.len();
        let rest = whole.trim_start_matches(BULLETS);
        let (start, words) = (end - rest.len(), rest.trim_end().trim_end_matches('`'));
        let (indent, bytes) = (whole.len() - rest.len(), start..start + words.len());
        match lines.last_mut() {
            _ if words.is_empty() => {}
            Some(last) if last.words.len() < MOST_JOINED_BYTES && is_broken(last.words, whole.trim()) => {
                last.span = Span::new(source.file, last.span.bytes().start..bytes.end);
                last.words = &source.text[last.span.bytes()];
            }
            _ => lines.push(Line { words, indent, span: Span::new(source.file, bytes) }),
        }
    }
    lines
}

/// The lines that were glued into this one. Some trackers drop a blank line with the breaks on both sides of it.
fn parted(line: &str) -> Vec<&str> {
    let is_seam = |&at: &usize| {
        let (before, after) = line.split_at(at);
        let is_end = before.ends_with([')', ']']) || before.ends_with(" configured");
        ((is_end && after.starts_with(char::is_uppercase)) || before.ends_with(" resources:")) && opens(after)
    };
    // Other lines may hold a description or an exit reason, which must stay whole to be redacted.
    let is_count = line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" configured");
    if line.len() > MOST_JOINED_BYTES || !(is_count || line.starts_with("Online: [")) {
        return vec![line];
    }
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in line.char_indices().map(|(at, _)| at).filter(is_seam) {
        parts.push(&line[start..at]);
        start = at;
    }
    parts.push(&line[start..]);
    parts
}

fn is_broken(line: &str, next: &str) -> bool {
    let is_open_list = line.split_once(": [").is_some_and(|(_, list)| !list.contains(']'));
    let lacks_end = |line: ResourceLine<'_>| line.state.is_empty() || (line.state == "Started" && !next.contains(' '));
    !begins_line(next) && !next.contains(':') && (is_open_list || ResourceLine::of(line).is_some_and(lacks_end))
}
