//! What lies around the content of a file: prompts, commands, comments, logs and prose.
//!
//! Each line gives way to one that the readers take the same way, so that a warning about an unread line stays.

use std::ops::Range;

use input::margin::{Line, LineKind, Lines};
use input::shape::{self, Shape};
use input::tools::{crm_level, level_of_prompt};

use super::edits::Edits;
use super::judge::{COMMENTS, Judge, MASK, UNREAD_LINES, ValuePlace};
use super::variables::is_usual_name;
use super::words::redact_comment;

/// The words of the commands whose output whynode reads. They tell where one output ends and the next begins.
#[rustfmt::skip]
const TOOL_WORDS: &[&str] = &[
    "sudo", "cat", "pcs", "crm", "cibadmin", "crm_mon", "crm_simulate", "docker", "configure", "config", "show",
    "status", "commit", "cluster", "cib", "constraint", "resource", "node", "service", "stack", "ls", "ps", "inspect",
];

/// Whether a text is more than rules, bullets and dots.
pub(super) fn says_something(text: &str) -> bool {
    text.contains(|c: char| !c.is_whitespace() && !"\\-=#*`~^.…_,".contains(c))
}

/// Puts each variable's quoted value on one line, since its later lines could be taken for anything.
pub(super) fn with_quoted_values_joined(text: &str) -> String {
    let (mut joined, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let whole = open_quote(line).and_then(|quote| rest[line.len()..].find(quote)).map(|end| line.len() + end + 1);
        let (taken, after) = rest.split_at(whole.unwrap_or(line.len()));
        joined += &if whole.is_some() { taken.lines().collect::<Vec<_>>().join(" ") } else { taken.to_owned() };
        rest = after;
    }
    joined
}

/// The quote that a line such as `KEY="begins` leaves open.
fn open_quote(line: &str) -> Option<char> {
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    (is_usual_name(name) && !name.contains(char::is_lowercase) && !value[1..].contains(quote)).then_some(quote)
}

/// Replaces all that is not `covered`, which has an entry for each byte.
pub(super) fn redact(text: &str, covered: &[bool], judge: &mut Judge, edits: &mut Edits) {
    for line in Lines::new(text).starting_at(0) {
        let (bytes, words) = (line.bytes(), line.words());
        if line.role == LineKind::Typed && !judge.is_kept(UNREAD_LINES) {
            // What is typed at crmsh's prompt means something else at each of its levels.
            let prompt = match level_of_prompt(&text[line.start..line.from])
                .filter(|_| covered[bytes.clone()].contains(&true))
            {
                Some(level) => {
                    format!("crm(live){}# ", if level.is_empty() { "" } else { crm_level(level).unwrap_or(MASK) })
                }
                None => "$ ".to_owned(),
            };
            edits.replace(line.start..line.from, "> ".repeat(line.depth) + &prompt);
        } else if line.role == LineKind::Text && line.unquoted < line.from {
            edits.replace(line.unquoted..line.from, "");
        } else if line.role == LineKind::Fence {
            let fence = text[line.start..line.from].trim_start_matches([' ', '>']);
            if (fence.len() > 16 || fence.contains(' ')) && judge.removes(UNREAD_LINES) {
                edits.replace(line.from - fence.len()..line.from, "```");
            }
        }
        if covered[bytes.clone()].contains(&true) {
            redact_beside_content(text, bytes, covered, judge, edits);
        } else if input::line::is_script_setting(words) && redact_assignment(text, bytes.clone(), judge, edits) {
        } else if words.starts_with('#') && !words.starts_with("#!") && !shape::runs_tool(words[1..].trim_start()) {
            redact_comment(text, bytes, judge, edits);
        } else if says_something(words) {
            let new = stand_in(&line);
            if new != words && judge.removes(if words.starts_with(['#', '<']) { COMMENTS } else { UNREAD_LINES }) {
                edits.replace(bytes, new);
            }
        }
    }
}

fn redact_beside_content(text: &str, line: Range<usize>, covered: &[bool], judge: &mut Judge, edits: &mut Edits) {
    let mut start = line.start;
    for run in covered[line].chunk_by(|a, b| a == b) {
        let bytes = start..start + run.len();
        start = bytes.end;
        let piece = text.get(bytes.clone()).filter(|_| !run[0]).unwrap_or_default();
        if says_something(piece) && !is_declaration(piece.trim()) && judge.removes(UNREAD_LINES) {
            // In Markdown, backticks tell where a command begins and ends.
            edits.replace(bytes, piece.matches('`').collect::<Vec<&str>>().join(" "));
        }
    }
}

fn is_declaration(text: &str) -> bool {
    text.starts_with("<?xml ") && text.ends_with("?>") && text.matches('<').count() == 1
}

fn stand_in(line: &Line<'_>) -> String {
    let words = line.words();
    let command = words.trim_start_matches(['#', ' ']);
    let is_stack_command =
        shape::invoked(command).starts_with("docker stack ") && !command.contains(['=', ';', '&', '|', '#', '<']);
    let is_shell_option =
        words.starts_with("set ") && words.split(' ').skip(1).all(|it| it.starts_with('-') || it == "pipefail");
    if is_declaration(words) || is_stack_command || is_shell_option {
        words.to_owned()
    } else if words.starts_with("#!") {
        "#!/bin/sh".to_owned()
    } else if shape::is_change(command) && command != words {
        format!("# {MASK}")
    } else if shape::runs_tool(command) && !input::line::is_sentence(command) && !shape::holds_change(command) {
        let kept: Vec<&str> =
            shape::invoked(command).split(' ').take_while(|word| TOOL_WORDS.contains(word)).take(4).collect();
        let tool = kept.join(" ");
        let tool = if tool.is_empty() || shape::is_change(&tool) { "cat" } else { &tool };
        format!("{}{tool}", &words[..words.len() - command.len()])
    } else if let Some(stamp) = log_stamp(words) {
        format!("{stamp} {MASK}")
    } else if words.starts_with(['#', '<']) {
        format!("# {MASK}")
    } else if line.role == LineKind::Text && shape::is_chatter(words) {
        format!("$ {MASK}")
    } else if line.role == LineKind::Text && input::line::is_sentence(words) {
        "Redacted.".to_owned()
    } else {
        MASK.to_owned()
    }
}

/// The time, the host and the daemon that begin a line of a log.
fn log_stamp(line: &str) -> Option<&str> {
    let mut openings = line.match_indices(' ').take(9).map(|(at, _)| &line[..at]);
    openings.find(|opening| Shape::begun_by(opening) == Some(Shape::Log))
}

/// Replaces the value in a line such as `export NAME=value`, of a script or a `.env` file. False if it is none: the
/// broken end of a key can begin the same way.
pub(super) fn redact_assignment(text: &str, bytes: Range<usize>, judge: &mut Judge, edits: &mut Edits) -> bool {
    let Some((left, written)) = text[bytes.clone()].split_once('=') else { return false };
    let name = left.rsplit(' ').next().unwrap_or(left);
    if !is_usual_name(name) || written.starts_with('=') {
        return false;
    }
    let value = written.split(" #").next().unwrap_or(written).trim_end();
    let new = judge.value(ValuePlace::Variable, name, value.trim_matches(['"', '\'']));
    if new.is_some() || value != written {
        edits.replace(bytes.end - written.len()..bytes.end, new.unwrap_or_else(|| value.to_owned()));
    }
    true
}
