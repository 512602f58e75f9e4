//! Scores and a Transition Summary, in the short form in which they are kept and compared.

use std::collections::BTreeMap;

/// A line for each resource at each stage of scoring, and then one for each action. Both are sorted.
#[derive(Default, PartialEq, Eq)]
pub struct Answer {
    pub lines: Vec<String>,
}

impl Answer {
    /// Reads what `crm_simulate -Rs` prints. The reasons for actions are left out, since whynode has its own.
    pub fn read(output: &str, release: &str) -> Answer {
        let (scores, summary) = output.split_once("Transition Summary:").unwrap_or((output, ""));
        let mut actions: Vec<String> = summary.lines().filter_map(action).collect();
        actions.sort();
        let keeps_repeats = !release.starts_with("2.");
        Answer { lines: [score_rows(scores, keeps_repeats), actions].concat() }
    }

    /// The lines that `other` lacks, marked `-`, and those that only it has, marked `+`.
    pub fn differences(&self, other: &Answer) -> Vec<String> {
        let mut extra = other.lines.clone();
        let mut differences = Vec::new();
        for line in &self.lines {
            match extra.iter().position(|other| other == line) {
                Some(at) => drop(extra.remove(at)),
                None => differences.push(format!("- {line}")),
            }
        }
        differences.extend(extra.iter().map(|line| format!("+ {line}")));
        differences
    }
}

/// Such as `primitive_assign: db  a=50 b=0,-INFINITY`, where b had two lines.
fn score_rows(text: &str, keeps_repeats: bool) -> Vec<String> {
    let mut rows: BTreeMap<&str, BTreeMap<&str, Vec<&str>>> = BTreeMap::new();
    for (row, node, score) in text.lines().filter_map(score) {
        rows.entry(row).or_default().entry(node).or_default().push(score);
    }
    let cell = |(node, mut scores): (&str, Vec<&str>)| {
        scores.sort_unstable();
        if !keeps_repeats {
            scores.dedup();
        }
        format!(" {node}={}", scores.join(","))
    };
    rows.into_iter().map(|(row, cells)| format!("{row} {}", cells.into_iter().map(cell).collect::<String>())).collect()
}

/// From `pcmk__primitive_assign: db allocation score on a: 50` or `db:0 promotion score on a: 10`.
fn score(line: &str) -> Option<(&str, &str, &str)> {
    let (row, cell) = line.trim_start_matches([' ', '*']).split_once(" score ")?;
    let (node, score) = cell.rsplit_once(": ")?;
    Some((row.trim_start_matches("pcmk__").trim_end_matches(" allocation"), node.trim_start_matches("on "), score))
}

/// From `* Move db ( a -> b ) due to ... (blocked)` or `* Fence (reboot) a 'reason'`.
fn action(line: &str) -> Option<String> {
    let line = line.trim().strip_prefix("* ")?;
    let (head, rest) = line.split_once('(')?;
    let (inside, rest) = rest.split_once(')')?;
    let mut action = format!("* {} ({})", tidy(head), tidy(inside));
    if head.trim() == "Fence" {
        action = format!("{action} {}", rest.split_whitespace().next()?);
    }
    if rest.ends_with("(blocked)") || rest.ends_with(" blocked") {
        action.push_str(" blocked");
    }
    Some(action)
}

fn tidy(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}
