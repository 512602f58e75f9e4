//! Points to the lines around statements that are not read, since one of them could be a mistyped statement.
//! None is quoted: nothing tells which of its words is a password.

use base::diagnostic::Diagnostic;
use base::privacy::{self, is_public};
use base::span::Span;
use base::words::{is_among, list, nearest, prefix};

use crate::shape::{self, Shape};

pub(crate) const PACEMAKER_REMEDY: &str =
    "If it is part of the configuration, give the XML from `pcs cluster cib` instead.";
pub(crate) const SWARM_REMEDY: &str =
    "Begin a command with `docker`, and write a constraint as `KEY==VALUE` or `KEY!=VALUE`.";
pub(crate) const COMMENT_REMEDY: &str = "If it was run, take away the `#`.";
const DOCKER_REMEDY: &str = "If it changes a service or a node, make that change as a what-if.";

const MOST_SENTENCES: usize = 50;
const MOST_SUSPECTS: usize = 1000;

/// Where a line stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surroundings {
    /// It could be the broken-off end of a statement.
    AmongStatements,
    /// A sentence, a fence or a prompt lies between it and the last statement, as before a file that a guide quotes.
    Apart,
}

/// The lines of a file that no form takes.
#[derive(Debug, Default)]
pub(crate) struct Prose {
    /// Those that could be statements. However long a guide is, its sentences must not crowd them out.
    suspects: Vec<Span>,
    /// The first of the others.
    sentences: Vec<Span>,
}

impl Prose {
    pub(crate) fn add(&mut self, words: &str, line: Span, surroundings: Surroundings) {
        if self.suspects.len() < MOST_SUSPECTS && could_bear(words, surroundings) {
            self.suspects.push(line);
        } else if self.sentences.len() < MOST_SENTENCES {
            self.sentences.push(line);
        }
    }

    /// Around XML and listings, only a command matters.
    pub(crate) fn keep_commands(&mut self, text: &str) {
        for lines in [&mut self.suspects, &mut self.sentences] {
            lines.retain(|line| shape::holds_change(&text[line.bytes()]));
        }
    }
}

/// A warning for each line that could be a statement. The others share a notice, so as not to drown those.
pub(crate) fn findings(text: &str, Prose { mut suspects, sentences }: Prose, remedy: &str) -> Vec<Diagnostic> {
    let (listed, mut sentences): (Vec<Span>, Vec<Span>) =
        sentences.into_iter().partition(|&line| is_part_of_listing(text, line));
    suspects.extend(listed);
    suspects.sort_unstable();
    let warning =
        |line: Span| {
            let is_docker = shape::invoked(&text[line.bytes()]).starts_with("docker ");
            Diagnostic::unread("unread-line", line, "this line is taken for prose and not read")
                .with_remedy(if is_docker { DOCKER_REMEDY } else { remedy })
        };
    let mut findings: Vec<Diagnostic> = suspects.into_iter().map(warning).collect();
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
fn could_bear(line: &str, surroundings: Surroundings) -> bool {
    const KEYWORDS: &[&str] = &[
        "primitive", "location", "colocation", "property", "rsc_defaults", "op_defaults", "rsc_template", "rsc_ticket",
        "fencing_topology", "order", "group", "clone", "bundle", "docker", "cibadmin",
    ];
    const PIECES: &[&str] =
        &["op", "meta", "params", "rule", "attributes", "utilization", "constraint", "resource", "stonith"];
    const MARKS: &[&str] = &["inf:", "INFINITY", "ocf:", "--constraint", "node.labels", "node.role"];
    let line = prefix(shape::invoked(line), 400);
    // The command before a complaint has not done what it says.
    let is_complaint = line.starts_with("Error: ") || line.starts_with("Error performing operation");
    let stops_node = line.starts_with("systemctl stop ") || (line.starts_with("service ") && line.ends_with(" stop"));
    // A table of commands is there to be looked up.
    if line.starts_with('|') && line.matches('|').count() > 2 {
        return false;
    }
    if is_complaint
        || stops_node
        || shape::quotes_primitive(line)
        || (shape::holds_change(line) && !line.ends_with(['?', '!']))
    {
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
    // A sentence puts what it speaks of between backticks.
    let is_spoken_of =
        |mark: &str| line.split('`').skip(1).step_by(2).any(|code| code.contains(mark) && !code.contains(' '));
    let has_mark = !line.starts_with("==") && MARKS.iter().any(|mark| line.contains(mark) && !is_spoken_of(mark));
    let compares = !line.starts_with("==") && (line.contains("==") || line.contains("!="));
    let is_suspect = match surroundings {
        Surroundings::AmongStatements => (is_keyword && !line.ends_with(" {")) || is_option || is_setting || compares,
        Surroundings::Apart => {
            let is_statement = is_keyword && words.next().is_some() && !crate::line::is_foreign_syntax(line);
            is_statement || first.split_once('=').is_some_and(|(name, _)| is_pacemakers_option(name))
        }
    };
    !is_plainly_prose(line) && (is_suspect || has_mark)
}

fn is_pacemakers_option(name: &str) -> bool {
    [privacy::Setting::Meta, privacy::Setting::ClusterOption].into_iter().any(|kind| is_public(kind, name, "1"))
}
