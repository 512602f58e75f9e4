//! Points to the lines around statements that are not read, since one of them could be a mistyped statement.
//! None is quoted: nothing tells which of its words is a password.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{is_among, list, nearest, prefix};

use crate::shape::{self, Shape};

pub(crate) const PACEMAKER_REMEDY: &str =
    "If it is part of the configuration, give the XML from `pcs cluster cib` instead.";
pub(crate) const SWARM_REMEDY: &str =
    "Begin a command with `docker`, and write a constraint as `KEY==VALUE` or `KEY!=VALUE`.";
pub(crate) const COMMENT_REMEDY: &str = "If it was run, take away the `#`.";
const DOCKER_REMEDY: &str = "If it changes a service or a node, make that change as a what-if.";

/// A warning for each line that could be a statement. The others share a notice, so as not to drown those.
pub(crate) fn findings(text: &str, lines: &[Span], remedy: &str) -> Vec<Diagnostic> {
    let (mut findings, mut sentences) = (Vec::new(), Vec::new());
    for &line in lines {
        if could_bear(&text[line.bytes()]) || is_part_of_listing(text, line) {
            let message = "this line is taken for prose and not read";
            let is_docker = shape::invoked(&text[line.bytes()]).starts_with("docker ");
            let remedy = if is_docker { DOCKER_REMEDY } else { remedy };
            findings.push(Diagnostic::unread("unread-line", line, message).with_remedy(remedy));
        } else {
            sentences.push(line);
        }
    }
    if let [first, others @ ..] = sentences.as_mut_slice() {
        let message = match others.len() {
            0 => "this line is taken for prose and not read".to_owned(),
            1 => format!("this line is taken for prose and not read, and so is line {}", line_numbers(text, others)),
            _ => format!("this line is taken for prose and not read, and so are lines {}", line_numbers(text, others)),
        };
        findings.push(Diagnostic::notice("unread-prose", *first, message).with_remedy(remedy));
    }
    findings
}

fn line_numbers(text: &str, lines: &mut [Span]) -> String {
    lines.sort_unstable();
    let (mut number, mut counted) = (1, 0);
    list(lines.iter().map(|line| {
        number += text[counted..line.bytes().start].matches('\n').count();
        counted = line.bytes().start;
        number.to_string()
    }))
}

pub(crate) fn commented_command(line: Span) -> Diagnostic {
    Diagnostic::notice("commented-command", line, "this command is taken for a comment and not read")
        .with_remedy(COMMENT_REMEDY)
}

/// Whether a line that is no sentence touches a statement of crmsh, with no blank line between.
fn is_part_of_listing(text: &str, line: Span) -> bool {
    let (before, after) = (text[..line.bytes().start].rsplit('\n').nth(1), text[line.bytes().end..].split('\n').nth(1));
    let is_statement = |line: &str| {
        let is_continuation = line.starts_with([' ', '\t']) && line.contains('=');
        is_continuation || (Shape::begun_by(line) == Some(Shape::Crmsh) && !shape::runs_tool(line))
    };
    let words = &text[line.bytes()];
    words.starts_with(char::is_lowercase)
        && !is_plainly_prose(words)
        && before.into_iter().chain(after).any(is_statement)
}

/// A few words in lower case could be a statement, even with an article among them.
fn is_plainly_prose(line: &str) -> bool {
    let is_terse = line.starts_with(char::is_lowercase) && line.ends_with(char::is_alphanumeric) && line.len() < 40;
    crate::line::is_sentence(line) && !is_terse
}

/// Whether a line may be a mistyped statement or command, or a piece of one, as opposed to a remark or other output.
fn could_bear(line: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "primitive", "location", "colocation", "property", "rsc_defaults", "op_defaults", "rsc_template", "rsc_ticket",
        "fencing_topology", "order", "group", "clone", "bundle", "docker", "cibadmin",
    ];
    const PIECES: &[&str] =
        &["op", "meta", "params", "rule", "attributes", "utilization", "constraint", "resource", "stonith"];
    const MARKS: &[&str] = &["inf:", "INFINITY", "ocf:", "==", "!=", "--constraint", "node.labels", "node.role"];
    let line = prefix(shape::invoked(line), 400);
    // The command before a complaint has not done what it says.
    let is_complaint = line.starts_with("Error: ") || line.starts_with("Error performing operation");
    let stops_node = line.starts_with("systemctl stop ") || (line.starts_with("service ") && line.ends_with(" stop"));
    if is_complaint || stops_node || (shape::holds_change(line) && !line.ends_with(['?', '!'])) {
        return true;
    }
    let mut words = line.split_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_keyword = shape::begins_crmsh_line(first)
        || (shape::runs_tool(line) && first != "cat")
        || (first.starts_with(char::is_lowercase) && nearest(first, KEYWORDS.iter().copied()).is_some())
        || is_among(first, PIECES)
        || (first.len() <= 4 && is_among(second, &["resource", "constraint", "property", "configure", "stonith"]));
    let is_option = first.starts_with("--") && first.contains(char::is_alphabetic);
    let is_setting = first.starts_with(char::is_lowercase) && first.contains('=');
    let has_mark = !line.starts_with("==") && MARKS.iter().any(|mark| line.contains(mark));
    !is_plainly_prose(line) && (is_keyword || is_option || is_setting || has_mark)
}
