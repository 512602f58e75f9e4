//! Gives back its lines to text that is all on one. A line end takes the place of a space, so offsets hold.
//!
//! The readers of crmsh and pcs text finish the job themselves, since it takes their grammar.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::prefix;

use crate::margin::{LineKind, Lines};
use crate::shape::Shape;
use crate::status::{self, begins_with_one_of};

const PRETTY_LINES: &[&str] = &[
    "ID:", "Name:", "Labels:", "Hostname:", "Joined at:", "Status:", "State:", "Message:", "Availability:", "Address:",
    "Manager Status:", "Raft Status:", "Leader:", "Platform:", "Operating System:", "Architecture:", "Resources:",
    "CPUs:", "Memory:", "Plugins:", "Log:", "Network:", "Volume:", "Authorization:", "Engine Version:",
    "Engine Labels:", "TLS Info:", "Service Mode:",
];

/// The longest command that is looked past for the output that follows it.
const COMMAND_WORDS: usize = 12;

/// A terminal session on one line, with line ends around each prompt and its command. Any other text stays as it is.
pub fn session(text: &str) -> Cow<'_, str> {
    let is_one_line = !text.trim().contains('\n');
    let Some(first) = is_one_line.then(|| Lines::new(text).at(0)).flatten().filter(|line| line.role == LineKind::Typed)
    else {
        return text.into();
    };
    let prompt = text[..first.from].trim();
    // A bare `$` is too likely to be something else the second time.
    let is_prompt = |rest: &str| prompt.len() > 2 && rest.starts_with(prompt);
    let mut words_left = COMMAND_WORDS;
    let unfolded = break_lines(text, &mut |line, rest| {
        let ends_command = words_left > 0 && line.len() > prompt.len() && begins_output(line, rest);
        // What follows `pcs constraint` may be its arguments or its output.
        let is_content = |shape| shape != Shape::PacemakerCommands || !prefix(rest, 60).contains("pcs ");
        let has_no_output = words_left > 0 && line.len() == prompt.len() && opening(rest).is_some_and(is_content);
        words_left = match () {
            () if is_prompt(rest) => COMMAND_WORDS,
            () if ends_command || has_no_output => 0,
            () => words_left.saturating_sub(1),
        };
        ends_command || is_prompt(rest)
    });
    unfolded.into()
}

/// The form that begins with the next few words.
fn opening(text: &str) -> Option<Shape> {
    Shape::begun_by(prefix(text, 60))
}

/// Whether a form begins just after this part of a command, as opposed to somewhere in the next few words.
fn begins_output(command: &str, rest: &str) -> bool {
    match opening(rest) {
        Some(Shape::Scores | Shape::Log) => false,
        // Their subcommands are crmsh's keywords too.
        Some(Shape::Crmsh) => !command.contains("docker") && !command.contains("pcs"),
        shape => shape.is_some() || rest.starts_with("ID:"),
    }
}

/// The lines of a form that has been put on one line.
pub fn unfold(line: &str, shape: Shape) -> String {
    match shape {
        Shape::Status => break_lines(line, &mut |line, rest| {
            let is_heading = ["Status:", "WARNINGS:", "ctions:"].iter().any(|end| line.ends_with(end));
            is_heading || (!matches!(line, "*" | "+") && status::begins_line(rest))
        }),
        Shape::DockerPretty => break_lines(line, &mut |line, rest| {
            let is_second_word = matches!(line.trim_start(), "Manager" | "Raft" | "Engine");
            rest.starts_with("- ") || (!is_second_word && begins_with_one_of(rest, PRETTY_LINES))
        }),
        Shape::DockerCommands | Shape::DockerTable | Shape::Constraints => unfold_items(line, shape),
        _ => line.to_owned(),
    }
}

/// Ends a line after each word where `breaks` says so, given the line so far and the text from the next word on.
/// The other spaces between the two words stay, as the next line's indentation.
pub fn break_lines(text: &str, breaks: &mut dyn FnMut(&str, &str) -> bool) -> String {
    const BLANKS: [char; 2] = [' ', '\t'];
    let mut broken = String::with_capacity(text.len());
    let mut rest = text.trim_start();
    let mut line_start = text.len() - rest.len();
    while let Some(length) = rest.find(BLANKS) {
        let gap = text.len() - rest.len() + length;
        rest = rest[length..].trim_start_matches(BLANKS);
        if !rest.is_empty() && breaks(&text[line_start..gap], rest) {
            broken.extend([&text[broken.len()..gap], "\n"]);
            line_start = text.len() - rest.len();
        }
    }
    let unbroken = &text[broken.len()..];
    broken + unbroken
}

/// A line for each command, row or constraint, with no indentation and no lone backslashes.
fn unfold_items(line: &str, shape: Shape) -> String {
    let mut unfolded = String::with_capacity(line.len());
    let (mut quote, mut previous) = (None, "");
    for piece in line.split_inclusive([' ', '\t']) {
        let (word, rest) = (piece.trim_end(), &line[unfolded.len()..]);
        let runs = |tool: &str| previous != "sudo" && rest.strip_prefix("sudo ").unwrap_or(rest).starts_with(tool);
        let begins_line = match shape {
            Shape::DockerCommands => ["docker service ", "docker node ", "docker stack "].into_iter().any(runs),
            Shape::DockerTable => crate::line::is_docker_id(word) && word.contains(|c: char| c.is_ascii_digit()),
            _ => {
                let is_key = word.starts_with("node.") || word.starts_with("engine.");
                is_key && !previous.ends_with(['=', '-']) && previous != "--constraint"
            }
        };
        if quote.is_none() && begins_line && !previous.is_empty() {
            unfolded.pop();
            unfolded.push('\n');
        }
        let is_continuation = word == "\\" && quote.is_none();
        unfolded.extend(if is_continuation { [" ", &piece[1..]] } else { ["", piece] });
        previous = if word.is_empty() || (previous == "sudo" && word.starts_with('-')) { previous } else { word };
        for mark in word.replace("\\\"", "").chars().filter(|c| matches!(c, '"' | '\'')) {
            quote = if quote == Some(mark) { None } else { quote.or(Some(mark)) };
        }
    }
    unfolded
}

/// Refuses block YAML on one line, where indentation cannot be told from blank lines, nor a comment from what follows.
pub fn refuse_folded_yaml(line: &str, span: Span) -> Result<(), Diagnostic> {
    let outside_brackets = line.split(['{', '[']).next().unwrap_or_default();
    if outside_brackets.split_whitespace().filter(|word| word.ends_with(':')).nth(3).is_some() {
        return Err(crate::layout_lost(span, "this YAML has lost its line breaks"));
    }
    Ok(())
}
