//! Requirements: the broken ones with the ways to break them, then the undecided, then those that hold.

use std::cmp::Reverse;

use whynode_engine::report::{Counterexample, Judgement, Ruling, TestReport};

use super::explanation::evidence;
use super::{Depth, Files, count, highlight, list, remedy};
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

const INDENT: &str = "  ";
const HINT: &str = "--all tells them";

/// So many broken requirements are told in full, and so many of each ruling are named.
const MOST_IN_FULL: usize = 4;
const MOST_NAMED: usize = 20;
const MOST_COUNTEREXAMPLES: usize = 3;
const MOST_CAUSES: usize = 4;
const MOST_ALIKE: usize = 6;

pub(crate) fn test(screen: &mut Screen, report: &TestReport, depth: Depth, files: &Files) {
    screen.say(Style::Strong, &report.headline);
    let mut judgements: Vec<&Judgement> = report.requirements.iter().collect();
    judgements
        .sort_by_key(|judgement| (Reverse(judgement.ruling), judgement.counterexamples.is_empty(), &judgement.doubts));
    let told = judgements.iter().take(depth.most(MOST_IN_FULL)).take_while(|it| !it.counterexamples.is_empty()).count();
    for judgement in &judgements[..told] {
        screen.gap();
        screen.item("", &heading(judgement, files));
        details(screen, judgement, depth, files);
    }
    for alike in judgements[told..].chunk_by(|a, b| (a.ruling, &a.doubts) == (b.ruling, &b.doubts)) {
        screen.gap();
        let line = |judgement: &&Judgement| match judgement.counterexamples.first() {
            Some(first) => heading(judgement, files).add(Style::Plain, format!(": {}", first.headline)),
            None => heading(judgement, files),
        };
        list(screen, "", alike.iter().map(line), depth.most(MOST_NAMED), HINT);
        doubts(screen, alike[0]);
    }
    screen.gap();
    if report.requirements.iter().flat_map(|it| &it.counterexamples).any(|it| !it.flags.is_empty()) {
        screen
            .say(Style::Faint, "To replay a counterexample, add its flags to any command, such as `whynode explain`.");
    }
    if report.is_built_in {
        screen.say(Style::Faint, "To state your own requirements, give --require or a file, which --suggest begins.");
    }
    screen.say(Style::Faint, &report.coverage.text);
    screen.say(Style::Faint, "Assumed:");
    report.assumptions.iter().for_each(|it| screen.item("  - ", &StyledLine::new(Style::Faint, &it.text)));
}

fn heading(judgement: &Judgement, files: &Files) -> StyledLine {
    let (style, weight) = match judgement.ruling {
        Ruling::Holds => (Style::Good, Style::Plain),
        Ruling::Undecided => (Style::Changed, Style::Strong),
        Ruling::Broken => (Style::Bad, Style::Strong),
    };
    let ruling = StyledLine::new(style, judgement.ruling.label()).add(Style::Plain, "  ");
    ruling.add(weight, &judgement.text).join(files.cite(judgement.place))
}

/// All that is known of one requirement, below its heading.
pub(crate) fn details(screen: &mut Screen, judgement: &Judgement, depth: Depth, files: &Files) {
    doubts(screen, judgement);
    let (told, untold) =
        judgement.counterexamples.split_at(judgement.counterexamples.len().min(depth.most(MOST_COUNTEREXAMPLES)));
    for (number, each) in told.iter().enumerate() {
        screen.item(INDENT, &StyledLine::plain(&each.headline));
        let is_new = told[..number].iter().all(|earlier| earlier.cause.headline != each.cause.headline);
        if number == 0 || (depth == Depth::All && is_new) {
            cause(screen, each, depth, files);
        }
        alike(screen, each, depth);
        if !each.flags.is_empty() {
            // It is never broken across lines, so that it can be copied.
            screen.line(&StyledLine::new(Style::Faint, "    Replay: ").add(Style::Plain, &each.flags));
        }
    }
    let others = judgement.omitted + untold.iter().map(|each| 1 + each.alike.len()).sum::<usize>();
    if others > 0 {
        let hint = if untold.is_empty() { String::new() } else { " (--all tells more)".to_owned() };
        let others = format!("And {} of the same length{hint}.", count(others, "more way"));
        screen.item(INDENT, &StyledLine::new(Style::Faint, others));
    }
    if let Some(fix) = &judgement.fix {
        screen.item(INDENT, &StyledLine::new(Style::Good, "Tested fix: ").add(Style::Plain, &fix.text));
        remedy::cautions(screen, "    ", &fix.cautions);
        fix.effects.iter().for_each(|effect| screen.item("    Also: ", &highlight(effect)));
        remedy::commands(screen, "    ", &fix.commands);
        fix.notes.iter().for_each(|note| screen.item("    ", &StyledLine::new(Style::Faint, note)));
    }
}

fn doubts(screen: &mut Screen, judgement: &Judgement) {
    judgement.doubts.iter().for_each(|doubt| screen.item(INDENT, &StyledLine::new(Style::Changed, doubt)));
}

fn cause(screen: &mut Screen, Counterexample { cause, .. }: &Counterexample, depth: Depth, files: &Files) {
    if !cause.headline.is_empty() {
        screen.item("    Why: ", &StyledLine::plain(&cause.headline));
    }
    for fact in cause.evidence.iter().take(depth.most(MOST_CAUSES)) {
        evidence(screen, fact, 3, Depth::Brief, files);
    }
}

fn alike(screen: &mut Screen, Counterexample { alike, .. }: &Counterexample, depth: Depth) {
    let (named, others) = alike.split_at(alike.len().min(depth.most(MOST_ALIKE)));
    if !named.is_empty() {
        let others = if others.is_empty() { String::new() } else { format!("; and {} more", others.len()) };
        screen.item("    Likewise: ", &StyledLine::plain(named.join("; ") + &others));
    }
}
