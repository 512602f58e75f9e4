//! The Transition Summary that a cluster printed, against our plan.
//!
//! With `-s`, Pacemaker 2.1 prints it with neither heading nor bullets, so its lines are known by their own shape.

use base::span::{FileId, Span};
use itertools::Itertools;
use pacemaker_cib::role::Role;
use report::{Action, ActionMismatch, Locator, Verb};

const VERBS: [Verb; 12] = [
    Verb::Start,
    Verb::Stop,
    Verb::Move,
    Verb::Migrate,
    Verb::Restart,
    Verb::Recover,
    Verb::Reload,
    Verb::Promote,
    Verb::Demote,
    Verb::RePromote,
    Verb::Fence,
    Verb::Shutdown,
];

/// An action without its reason, which each release words in its own way.
struct Line {
    verb: Verb,
    name: String,
    /// The words in brackets.
    nodes: String,
    is_blocked: bool,
}

pub(super) struct Summary(Vec<(Line, Span)>);

impl Summary {
    /// Nothing if the files show no summary, as after `crm_simulate -Q`.
    pub(super) fn find(locator: &Locator) -> Option<Summary> {
        locator.texts().zip(0..).find_map(|(text, file)| Summary::read(text, FileId(file)))
    }

    fn read(text: &str, file: FileId) -> Option<Summary> {
        let (mut lines, mut has_heading, mut start) = (Vec::new(), false, 0);
        for whole in text.split_inclusive('\n') {
            // Mail quoting, a line number, a bullet.
            let words = whole.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>:-*".contains(c));
            let from = start + whole.len() - words.len();
            start += whole.len();
            has_heading |= words.trim_end() == "Transition Summary:";
            lines.extend(Line::read(words).map(|line| (line, Span::new(file, from..from + words.trim_end().len()))));
        }
        // "Shutdown today" could be anybody's note.
        let is_plain = has_heading || text.contains(" allocation score on ");
        let is_shown = has_heading || lines.iter().any(|(line, _)| is_plain || line.verb != Verb::Shutdown);
        is_shown.then_some(Summary(lines))
    }

    /// How many actions agree, and those that only one side has.
    pub(super) fn compare(&self, plan: &[Action], locator: &Locator) -> (usize, Vec<ActionMismatch>) {
        let ours = plan.iter().map(|action| (Line::of(action), action.place)).collect_vec();
        let mut unmatched = ours.iter().counts_by(|(line, _)| line.key());
        let mut take =
            |line: &Line| unmatched.get_mut(&line.key()).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        let mut mismatches = Vec::new();
        for (line, span) in &self.0 {
            if !take(line) {
                mismatches.push(ActionMismatch { action: line.text(), is_ours: false, place: locator.place(*span) });
            }
        }
        let agreed = self.0.len() - mismatches.len();
        for (line, place) in &ours {
            if take(line) {
                mismatches.push(ActionMismatch { action: line.text(), is_ours: true, place: *place });
            }
        }
        (agreed, mismatches)
    }
}

impl Line {
    fn of(action: &Action) -> Line {
        let nodes = action.nodes.split_whitespace().join(" ");
        Line { verb: action.verb, name: action.name.clone(), nodes, is_blocked: action.blocked }
    }

    fn read(words: &str) -> Option<Line> {
        let (verb, rest) = words.trim_end().split_once([' ', '\t'])?;
        let verb = VERBS.into_iter().find(|known| known.label() == verb)?;
        let is_word = |text: &str| !text.is_empty() && !text.contains(char::is_whitespace);
        let (name, nodes, is_blocked) = if verb == Verb::Shutdown {
            let name = rest.trim_end_matches("(blocked)").trim();
            (name, "", rest.ends_with("(blocked)"))
        } else {
            let (name, rest) = rest.split_once('(')?;
            let (nodes, reason) = rest.split_once(')')?;
            if verb == Verb::Fence {
                (reason.split_whitespace().next().filter(|_| name.trim().is_empty())?, nodes, false)
            } else if nodes.starts_with(' ') && nodes.ends_with(' ') {
                (name.trim(), nodes, reason.ends_with("(blocked)") || reason.trim() == "blocked")
            } else {
                return None;
            }
        };
        is_word(name).then(|| Line {
            verb,
            name: name.to_owned(),
            nodes: nodes.split_whitespace().join(" "),
            is_blocked,
        })
    }

    /// Vendors build 2.1 with either set of role names. Pacemaker never marks a shutdown as blocked.
    fn key(&self) -> (&'static str, String, String, bool) {
        let word = |word: &str| Role::parse(word).map_or_else(|| word.to_owned(), |role| role.to_string());
        let nodes = self.nodes.split(' ').map(word).join(" ");
        (self.verb.label(), self.name.clone(), nodes, self.is_blocked && self.verb != Verb::Shutdown)
    }

    fn text(&self) -> String {
        let Line { verb, name, nodes, is_blocked } = self;
        let action = match verb {
            Verb::Fence => format!("Fence ({nodes}) {name}"),
            Verb::Shutdown => format!("Shutdown {name}"),
            _ => format!("{} {name} ( {nodes} )", verb.label()),
        };
        if *is_blocked { action + " (blocked)" } else { action }
    }
}
