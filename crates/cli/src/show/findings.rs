//! Findings, in the `file:line:column` form that editors follow.

use std::collections::HashSet;

use whynode_engine::report::{Finding, Problems, Severity};

use super::Files;
use crate::hints;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

/// More would push the answer off the screen.
const MOST_REMARKS: usize = 5;

pub(crate) fn error(screen: &mut Screen, message: &str) {
    screen.line(&StyledLine::new(Style::Bad, "error").add(Style::Plain, format!(": {message}")));
}

/// A remedy is told once.
pub(crate) fn findings(screen: &mut Screen, findings: &[Finding], files: &Files) {
    let mut told = HashSet::new();
    for each in findings {
        statement(screen, each, files);
        if told.insert((each.code, &each.remedy)) {
            remedy(screen, each);
        }
    }
}

fn statement(screen: &mut Screen, finding: &Finding, files: &Files) {
    let style = match finding.severity {
        Severity::Error => Style::Bad,
        Severity::Warning => Style::Changed,
        Severity::Notice => Style::Plain,
    };
    let place = finding.place.map(|place| format!("{}:{}:{}: ", files.name(place), place.line, place.column));
    let line = StyledLine::new(Style::Strong, place.unwrap_or_default()).add(style, finding.severity.label());
    let line = line.add(Style::Plain, format!(": {}", finding.message));
    screen.item("", &line.add(Style::Faint, format!(" [{}]", finding.code)));
}

fn remedy(screen: &mut Screen, finding: &Finding) {
    for line in finding.remedy.iter().flat_map(|remedy| remedy.lines()).chain(hints::flag_for(finding)) {
        screen.item("  ", &StyledLine::plain(line));
    }
}

/// Findings that follow another answer, each once.
pub(crate) fn remarks(screen: &mut Screen, all: &[Finding], files: &Files) {
    let mut seen = HashSet::new();
    let mut distinct = all.iter().filter(|it| seen.insert((&it.message, it.place.map(|at| (at.file, at.from)))));
    findings(screen, &distinct.by_ref().take(MOST_REMARKS).cloned().collect::<Vec<_>>(), files);
    let rest = distinct.count();
    if rest > 0 {
        screen.say(Style::Faint, format!("and {rest} more, which `whynode check` lists"));
    }
}

pub(crate) fn check(screen: &mut Screen, all: &[Finding], files: &Files) {
    screen.say(if all.is_empty() { Style::Good } else { Style::Strong }, Problems::of(all.to_vec()).headline);
    for finding in all {
        screen.gap();
        findings(screen, std::slice::from_ref(finding), files);
    }
}
