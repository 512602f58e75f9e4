//! Names the lines around statements that are not read, since one of them could be a mistyped statement.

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
    let opening = |line: Span| text[line.bytes()].chars().take(60).take_while(|&c| c != '\n').collect::<String>();
    let (mut findings, mut sentences) = (Vec::new(), Vec::new());
    for &line in lines {
        if is_plainly_prose(&text[line.bytes()]) {
            sentences.push(line);
        } else {
            let message = format!("this line is taken for prose and not read: {}", opening(line));
            let is_docker = shape::invoked(&text[line.bytes()]).starts_with("docker ");
            let remedy = if is_docker { DOCKER_REMEDY } else { remedy };
            findings.push(Diagnostic::warning("unread-line", line, message).with_remedy(remedy));
        }
    }
    if let Some(&first) = sentences.first() {
        let quoted = list(sentences.iter().map(|&line| format!("`{}`", opening(line))));
        let message = format!("this is taken for prose and not read: {quoted}");
        findings.push(Diagnostic::notice("unread-prose", first, message).with_remedy(remedy));
    }
    findings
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
