//! Joins again the lines that a mail program broke for being too long.

use base::words::is_among;

use crate::environment;
use crate::shape::{self, Shape};
use crate::status;

/// Mail programs wrap somewhere in this range of columns, less the quoting.
const NARROWEST: usize = 66;
const WIDEST: usize = 80;

/// The words that neither begin nor end a shell command.
const CONNECTIVES: &[&str] = &[
    "op", "meta", "with", "then", "prefers", "avoids", "rule", "and", "or", "set", "setoptions", "eq", "ne", "lt",
    "gt", "lte", "gte", "defined", "not_defined", "promote", "demote", "INFINITY", "-INFINITY", "--group",
    "--constraint",
];

/// Whether `next` could be the rest of the line before it, `previous`, in a text that was wrapped at `width` or later.
fn continues(shape: Shape, previous: &str, next: &str, width: usize) -> bool {
    let mut words = next.split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let did_not_fit = previous.len() <= WIDEST && previous.len() + 1 + first.len() > width;
    if !did_not_fit || first.is_empty() || first.starts_with(['\t', '#']) || shape.is_left_open(previous) {
        return false;
    }
    let is_operation = is_among(first, &["monitor", "start", "stop"]) && second.contains('=');
    match shape {
        Shape::Crmsh if environment::is_sbd_setting(next) || environment::begins(next) => false,
        Shape::Crmsh => is_operation || !(shape::begins_crmsh_line(first) || crate::line::is_sentence(next)),
        Shape::PacemakerCommands | Shape::DockerCommands => {
            let is_variable = crate::line::is_assignment(first) && !first.starts_with(char::is_lowercase);
            if is_variable || shape::runs_tool(next) || is_among(next, &["do", "done", "then", "fi", "}", "EOF"]) {
                return false;
            }
            let last = previous.rsplit(' ').next().unwrap_or_default();
            let is_setting =
                shape == Shape::DockerCommands && !last.starts_with('-') && crate::line::is_assignment(next);
            let is_option = first.starts_with("--") || (first.contains('=') && !first.contains("==") && !is_setting);
            is_operation || is_option || is_among(first, CONNECTIVES) || is_among(last, CONNECTIVES)
        }
        Shape::PcsConfig => {
            Shape::begun_by(next).is_none() && !crate::line::is_caption(next) && !crate::line::is_sentence(next)
        }
        Shape::Status => !status::begins_line(next) && !next.contains(" configured") && !next.starts_with("- "),
        _ => false,
    }
}

/// Whether `next` is so plainly a broken-off end that it belongs to its form even if nothing more follows.
pub(crate) fn is_tail(shape: Shape, previous: &str, next: &str) -> bool {
    let has_marks = next.contains('=') || (next.contains(':') && !next.contains(": ") && !next.contains("://"));
    (has_marks || shape != Shape::Crmsh) && shape != Shape::Status && continues(shape, previous, next, NARROWEST)
}

/// Puts a space for each line end that wrapping put in, and gives the offset after the first.
pub(crate) fn rejoin(text: &mut String, shape: Shape) -> Option<usize> {
    // A longer line that could have been wrapped, and was not, shows that none was.
    let breakable = text.lines().map(str::trim_end).filter(|line| line.trim_start().contains(' '));
    let width = breakable.map(str::len).fold(NARROWEST, usize::max);
    // In a listing without indentation, every line would look like the rest of another.
    if width > WIDEST || (shape == Shape::PcsConfig && !text.contains("\n ")) {
        return None;
    }
    let (mut joined, mut first) = (String::with_capacity(text.len()), None);
    let mut previous = "";
    for line in text.split_inclusive('\n') {
        if !previous.is_empty() && !previous.starts_with('#') && continues(shape, previous, line.trim_end(), width) {
            joined.pop();
            joined.push(' ');
            first = first.or(Some(joined.len()));
        }
        joined.push_str(line);
        previous = line.trim_end();
    }
    *text = joined;
    first
}
