//! Pasting can lose a listing's line breaks or its indentation. Its labels mostly tell where they were.

use std::borrow::Cow;

use base::words::{is_among, prefix};
use input::unfold::break_lines;

use super::outline::{ListingLine, split_label};
use super::resources::is_resource;
use super::{ListingSection, is_heading};
use crate::text::{action, role};

/// What tells which line belongs to which.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListingLayout {
    Indented,
    /// Only the labels, as pcs 0.11 and later print them: primitives first, then groups, clones and bundles.
    Flat,
    /// Only the labels, with resources in the CIB's order, so that nothing tells where a group ends.
    FlatAndUnsorted,
}

type Labels = &'static [&'static str];

const SPACED_LABELS: Labels = &[
    "Meta Attributes", "Meta Attrs", "Port Mapping", "Storage Mapping", "Resource pattern", "Enabled on",
    "Disabled on", "Date Spec", "Resource Sets", "Set Constraint", "Resource Set",
];
const SETS: Labels = &["Attributes", "Meta Attributes", "Meta Attrs", "Utilization"];
const RESOURCE_PARTS: Labels = &[
    "Description", "Attributes", "Meta Attributes", "Meta Attrs", "Utilization", "Operations", "Docker", "Podman",
    "Rkt", "Network", "Port Mapping", "Storage Mapping",
];
/// The labels of parents, and of the children that they can have. An empty label is that of a line without one.
const FAMILIES: [(Labels, Labels); 12] = [
    (&["Resource", "Group", "Clone", "Master", "Bundle"], RESOURCE_PARTS),
    (SETS, &["", "Rule"]),
    (&["Port Mapping", "Storage Mapping", "Resource Sets"], &[""]),
    (&["Resource", "Resource pattern"], &["Enabled on", "Disabled on", "Constraint"]),
    (&["Enabled on", "Disabled on"], &["Node"]),
    (&["", "Constraint", "Set Constraint"], &["Lifetime"]),
    (&["", "Constraint", "Rules", "Lifetime"], &["Rule"]),
    (&[""], &["Rules"]),
    (&["Rule"], &["Expression", "Rule"]),
    (&["Expression"], &["Date Spec", "Duration"]),
    (&["Set Constraint"], &["Resource Set"]),
    (&["Resource Set"], &["Resources"]),
];

/// The text with its line breaks, at the same offsets.
pub(super) fn restore(text: &str) -> (Cow<'_, str>, ListingLayout) {
    let restored: Cow<'_, str> = match text.trim() {
        lines if lines.contains('\n') => text.into(),
        line if line.contains("  ") => break_at_indentation(text).into(),
        _ => break_at_labels(text).into(),
    };
    let mut lines = restored.trim_start().lines().filter(|line| !line.trim().is_empty());
    let is_sorted = |line: &str| line.trim_end() == "Operations:" || line.starts_with("Meta Attributes:");
    let layout = if lines.clone().any(|line| line.starts_with(char::is_whitespace)) {
        ListingLayout::Indented
    } else if lines.any(is_sorted) {
        ListingLayout::Flat
    } else {
        ListingLayout::FlatAndUnsorted
    };
    (restored, layout)
}

/// Where each line break became a space, a line starts at a heading or after a run of spaces.
fn break_at_indentation(text: &str) -> String {
    let mut restored = String::with_capacity(text.len());
    let mut is_quoted = false;
    let mut rest = text;
    while let Some((word, after)) = rest.split_once(' ') {
        rest = after.trim_start_matches(' ');
        let indent = &after[..after.len() - rest.len()];
        is_quoted ^= word.matches('"').count() % 2 == 1;
        restored.push_str(word);
        if is_quoted || rest.starts_with('(') {
            restored.extend([" ", indent]);
        } else if indent.len() <= 1 && opening_label(rest).is_some_and(is_heading) {
            restored.extend([indent, "\n"]);
        } else {
            restored.extend([if indent.is_empty() { " " } else { "\n" }, indent]);
        }
    }
    restored + rest
}

/// The label that begins a text, which may run on past the line's end.
fn opening_label(text: &str) -> Option<&str> {
    const LONGEST: usize = 64;
    let (label, _) = split_label(prefix(text, LONGEST));
    let label = label.split(" (").next().filter(|label| !label.is_empty() && !label.starts_with('('))?;
    let is_one_word = !label.trim_start_matches("Level ").contains(' ');
    (is_one_word || is_heading(label) || is_among(label, SPACED_LABELS)).then_some(label)
}

/// What [`break_at_labels`] has met so far.
#[derive(Default)]
struct Seen {
    quote: Option<char>,
    is_in_note: bool,
    /// Whether the last label was that of a list whose lines are options and an id.
    is_in_mappings: bool,
    has_set_options: bool,
}

/// Where all white space became single spaces, a line starts at a label, after an id, or at a setting.
fn break_at_labels(text: &str) -> String {
    let mut seen = Seen::default();
    break_lines(text, &mut |line, rest| {
        let last = line.rsplit(' ').next().unwrap_or_default();
        seen.pass(last);
        let from_line = &text[text.len() - rest.len() - line.len() - 1..];
        let label = opening_label(from_line).unwrap_or_default();
        if seen.quote.is_some() || seen.is_in_note || line.len() < label.len() || rest.starts_with('(') {
            return false;
        }
        seen.is_in_mappings = if label.is_empty() { seen.is_in_mappings } else { label.ends_with(" Mapping") };
        let breaks = opening_label(rest).is_some() || rest.starts_with("Level ") || seen.ends(line, label, last, rest);
        seen.has_set_options &= !breaks;
        breaks
    })
}

impl Seen {
    fn pass(&mut self, word: &str) {
        for (at, mark) in word.char_indices().filter(|(_, c)| matches!(c, '"' | '\'')) {
            match self.quote {
                None if at == 0 || word[..at].ends_with('=') => self.quote = Some(mark),
                Some(open) if open == mark && !word[..at].ends_with('\\') => self.quote = None,
                _ => {}
            }
        }
        self.is_in_note = (self.is_in_note || word.starts_with('(')) && !word.trim_end_matches(':').ends_with(')');
        self.has_set_options |= word == "setoptions";
    }

    /// Whether a `line` that ends in the word `last` is over, although no label follows.
    fn ends(&self, line: &str, label: &str, last: &str, rest: &str) -> bool {
        let next = rest.split(' ').next().unwrap_or_default();
        let is_qualifier = |word: &str| role(word).or(action(word)).is_some();
        let names_resource = |text: &str| text.starts_with("resource '") || text.starts_with("resource pattern '");
        let begins_constraint =
            |text: &str| names_resource(text.split_once(' ').filter(|it| is_qualifier(it.0)).map_or(text, |it| it.1));
        let words = line.get(label.len()..).unwrap_or_default().split(' ').take(3).count();
        match ListingSection::of(label) {
            Some(ListingSection::Constraints(_) | ListingSection::Defaults(_) | ListingSection::Tags) => true,
            _ if self.is_in_mappings => !label.is_empty() || last.ends_with(')'),
            _ if label == "Resource Sets" => true,
            _ if line.starts_with("set ") => next == "set" && self.has_set_options,
            _ if last.ends_with(')') => true,
            _ if begins_constraint(rest) => !is_among(last, &["with", "then"]) && !is_qualifier(last),
            _ if !next.contains('=') => false,
            _ if label.is_empty() => {
                line.split(' ').next().is_some_and(|it| it.contains('=')) || begins_constraint(line)
            }
            _ if is_among(label, &["Operations", "Target"]) => false,
            _ if is_among(label, &["Set Constraint", "Resources", "Expression"]) => true,
            // The label and an id, to which only a score is added.
            _ => match line.split(' ').nth(label.split(' ').count()) {
                Some(id) if !id.contains('=') => !next.starts_with("score=") || words > 2,
                _ => false,
            },
        }
    }
}

impl ListingLayout {
    /// How many of the `open` lines stand above this one, going by labels alone. Nothing if that is in doubt.
    pub(super) fn depth(self, open: &[ListingLine<'_>], line: &ListingLine<'_>) -> Option<usize> {
        let section = open.first().and_then(|top| ListingSection::of(top.label));
        let lists_resources = section.is_none_or(|section| section == ListingSection::Resources);
        let is_subject = line.label == "Resource" && line.words.len() == 1;
        if (is_heading(line.label) && (line.label != "Resources" || line.words.is_empty()))
            || (is_resource(line) && !is_subject && !lists_resources)
        {
            return Some(0);
        }
        let Some(at) = (0..open.len()).rfind(|&at| holds(open, at, line)) else {
            let is_tag = section == Some(ListingSection::Tags) && !super::says_none(line);
            return if is_tag { None } else { Some(usize::from(section.is_some())) };
        };
        let is_in_doubt = match (open[at].label, line.label) {
            ("Rule", "Rule") => true,
            ("Group", "Resource") => self == ListingLayout::FlatAndUnsorted && has_member(open, at),
            ("Bundle", "Resource") => self == ListingLayout::FlatAndUnsorted,
            // Without ids, one set constraint runs into the next.
            ("Resource Sets", _) => line.words.last().is_none_or(|word| !word.text.starts_with("id=")),
            _ => false,
        };
        if is_in_doubt { None } else { Some(at + 1) }
    }
}

/// Whether the open line at this position can have `line` as its next child.
fn holds(open: &[ListingLine<'_>], at: usize, line: &ListingLine<'_>) -> bool {
    let is_setting = |line: &ListingLine<'_>| line.label.is_empty() && line.words().pair().is_some();
    let (parent, is_operation) = (&open[at], at > 0 && open[at - 1].label == "Operations");
    match (parent.label, line.label) {
        _ if is_setting(parent) => false,
        ("Group", "Resource") => true,
        ("Clone" | "Master", "Resource" | "Group") | ("Bundle", "Resource") => !has_member(open, at),
        ("Operations", label) => !is_resource(line) && !is_among(label, RESOURCE_PARTS),
        ("", _) if is_operation => false,
        (_, label) if is_operation => is_setting(line) || is_among(label, SETS),
        ("" | "Set Constraint" | "Resource Set", "") => is_setting(line),
        ("Target" | "Node", label) if label.starts_with("Level ") || line.words().peek() == "Level" => true,
        (parent, label) => FAMILIES.iter().any(|family| is_among(parent, family.0) && is_among(label, family.1)),
    }
}

/// A resource's members come after its own parts.
fn has_member(open: &[ListingLine<'_>], at: usize) -> bool {
    open.get(at + 1).is_some_and(is_resource)
}
