//! What a tool puts before every line of another's output: a time, or the name of a host, or both.

use base::words::{is_among, prefix};

use crate::prompt::has_prompt;
use crate::requirement::is_requirement;
use crate::shape::Shape;

/// So many lines in a row must have it, unless the text has fewer.
const RUN: usize = 3;
const LONGEST: usize = 120;
const MONTHS: &[&str] = &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const DAYS: &[&str] = &["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prefix<'a> {
    has_time: bool,
    /// Such as `alder:`, `[alder]` or `alder |`.
    label: Option<&'a str>,
}

impl<'a> Prefix<'a> {
    /// The prefix that hides a form in these lines, which are the first of a text.
    pub(crate) fn survey(lines: &[&'a str]) -> Prefix<'a> {
        let runs = || lines.windows(RUN.min(lines.len()).max(2));
        let has_time = runs().any(|run| run.iter().all(|line| after_time(line).is_some()));
        let untimed = |line: &'a str| Prefix { has_time, label: None }.after_time(line);
        let label = runs().find_map(|run| {
            let label = split_label(untimed(run[0]))?.0;
            let rest = |line: &&'a str| Some(split_label(untimed(line)).filter(|it| it.0 == label)?.1);
            let is_form = |rest: &str| {
                rest.trim_start().starts_with('<')
                    || Shape::begun_by(rest.trim_start()).is_some()
                    || has_prompt(rest)
                    || is_requirement(rest)
                    || rest.contains("ha_cluster_")
                    || rest.contains(" hosts: ")
            };
            (run.iter().all(|line| rest(line).is_some()) && run.iter().filter_map(rest).any(is_form)).then_some(label)
        });
        Prefix { has_time, label }
    }

    /// The line's label, and what follows its prefix. Another host's label must also be on a line next to it.
    pub(crate) fn split(self, line: &'a str, neighbours: &dyn Fn() -> [&'a str; 2]) -> (&'a str, &'a str) {
        let line = self.after_time(line);
        let Some((first, (label, rest))) = self.label.and_then(|first| Some((first, split_label(line)?))) else {
            return ("", line);
        };
        let is_repeated = || neighbours().iter().any(|other| prefix(other, LONGEST).contains(label));
        let is_alike = label.chars().next_back() == first.chars().next_back() && !line.starts_with(' ');
        if label == first || (is_alike && is_repeated()) { (label, rest) } else { ("", line) }
    }

    fn after_time(self, line: &'a str) -> &'a str {
        if self.has_time { after_time(line).unwrap_or(line) } else { line }
    }
}

/// What follows `[2025-03-12 10:00:01.123] `, `2025-03-12T10:00:01Z ` or `Mar 12 10:00:01 `. A log keeps its times.
fn after_time(line: &str) -> Option<&str> {
    let is_part = |word: &str| {
        let word = word.trim_matches(['[', ']', '(', ')', ',']);
        let is_numeric = word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"-/:.,+TZ".contains(&byte));
        is_numeric || word.is_empty() || is_among(word, MONTHS) || is_among(word, DAYS)
    };
    let is_clock = |word: &str| word.contains(':') && !word.trim_end_matches(':').is_empty();
    let start = prefix(line, LONGEST);
    let length = if let Some((inside, _)) = start.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        let words = || inside.split(' ');
        words().any(|word| is_part(word) && is_clock(word)).then_some(inside.len() + "[]".len())?
    } else {
        let words = || start.split(' ').take_while(|word| is_part(word));
        let clock = words().position(is_clock)?;
        words().take(clock + 1).map(|word| word.len() + 1).sum::<usize>() - 1
    };
    let rest = &line[length..];
    (Shape::begun_by(line) != Some(Shape::Log)).then(|| rest.strip_prefix([' ', '\t']).unwrap_or(rest))
}

/// The journal has two words in its label: the host and the program.
fn split_label(line: &str) -> Option<(&str, &str)> {
    const LEVELS: &[&str] = &["info:", "notice:", "warning:", "error:", "debug:"];
    let words = line.trim_start_matches(' ');
    let start = prefix(words, LONGEST);
    let ends_word = |at: usize| matches!(words.as_bytes().get(at + 1), None | Some(b' ' | b'\t'));
    let (end, _) = start.match_indices([':', ']', '|']).find(|&(at, _)| ends_word(at))?;
    let (label, rest) = words.split_at(end + 1);
    let rest = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
    let most_words = if label.ends_with("]:") || label.ends_with('|') { 2 } else { 1 };
    let is_name = label.starts_with(|c: char| c.is_alphanumeric() || (c == '[' && label.ends_with(']')))
        && label.split_whitespace().count() <= most_words
        && !LEVELS.iter().any(|level| label.eq_ignore_ascii_case(level));
    // A line of scores begins with the name of a function.
    let is_own = match Shape::begun_by(words) {
        Some(Shape::Scores) => !rest.split(' ').next().is_some_and(|word| word.ends_with(':')) && label.contains('_'),
        Some(Shape::PcsConfig | Shape::Yaml | Shape::Log | Shape::Status) => true,
        _ => false,
    };
    (is_name && !is_own).then_some((label, rest))
}
