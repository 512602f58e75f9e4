//! Findings, in the `file:line:column` form that editors follow.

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

pub(crate) fn findings(screen: &mut Screen, findings: &[Finding], files: &Files) {
    for finding in findings {
        let style = match finding.severity {
            Severity::Error => Style::Bad,
            Severity::Warning => Style::Changed,
            Severity::Notice => Style::Plain,
        };
        let place = finding.place.map(|place| format!("{}:{}:{}: ", files.name(place), place.line, place.column));
        let line = StyledLine::new(Style::Strong, place.unwrap_or_default()).add(style, finding.severity.label());
        let line = line.add(Style::Plain, format!(": {}", finding.message));
        screen.item("", &line.add(Style::Faint, format!(" [{}]", finding.code)));
        for remedy in finding.remedy.iter().flat_map(|remedy| remedy.lines()).chain(hints::flag_for(finding)) {
            screen.item("  ", &StyledLine::plain(remedy));
        }
    }
}

/// Findings that come beside another answer.
pub(crate) fn remarks(screen: &mut Screen, all: &[Finding], files: &Files) {
    let (shown, rest) = all.split_at(all.len().min(MOST_REMARKS));
    findings(screen, shown, files);
    if !rest.is_empty() {
        screen.say(Style::Faint, format!("and {} more, which `whynode check` lists", rest.len()));
    }
    screen.gap();
}

pub(crate) fn check(screen: &mut Screen, all: &[Finding], files: &Files) {
    for finding in all {
        findings(screen, std::slice::from_ref(finding), files);
        screen.gap();
    }
    screen.say(if all.is_empty() { Style::Good } else { Style::Strong }, Problems::of(all.to_vec()).headline);
}
