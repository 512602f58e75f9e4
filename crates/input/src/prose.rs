//! Points to the lines around statements that are not read, since one of them could be a mistyped statement.
//! None is quoted: nothing tells which of its words is a password.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list;

use crate::shape;

pub(crate) const PACEMAKER_REMEDY: &str =
    "If it is part of the configuration, give the XML from `pcs cluster cib` instead.";
pub(crate) const SWARM_REMEDY: &str =
    "Begin a command with `docker`, and write a constraint as `KEY==VALUE` or `KEY!=VALUE`.";
pub(crate) const COMMENT_REMEDY: &str = "If it was run, take away the `#`.";
const DOCKER_REMEDY: &str = "If it changes a service or a node, make that change as a what-if.";

/// A warning for each line that could be a statement. The sentences share a notice, so as not to drown those.
pub(crate) fn findings(text: &str, lines: &[Span], remedy: &str) -> Vec<Diagnostic> {
    let (mut findings, mut sentences) = (Vec::new(), Vec::new());
    for &line in lines {
        if is_plainly_prose(&text[line.bytes()]) {
            sentences.push(line);
        } else {
            let message = "this line is taken for prose and not read";
            let is_docker = shape::invoked(&text[line.bytes()]).starts_with("docker ");
            let remedy = if is_docker { DOCKER_REMEDY } else { remedy };
            findings.push(Diagnostic::unread("unread-line", line, message).with_remedy(remedy));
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

/// A few words in lower case could be a statement, even with an article among them.
fn is_plainly_prose(line: &str) -> bool {
    let is_terse = line.starts_with(char::is_lowercase) && line.ends_with(char::is_alphanumeric) && line.len() < 40;
    shape::is_sentence(line) && !is_terse
}
