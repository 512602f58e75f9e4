//! Checks of the configuration. What Pacemaker ignores outright is reported while scheduling, not here.

mod colocations;
mod failures;
mod fencing;
mod leftovers;
mod loops;
mod names;
mod options;
mod placement;
mod promotion;
mod quorum;

use base::diagnostic::{Diagnostic, Severity};
use base::span::Span;
use base::words::nearest;
use pacemaker_cib::cib::{Constraint, ConstraintKind, Definition, LocationDef};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_simulate::analysis::Analysis;
use rustc_hash::FxHashMap;

use crate::fencing_words;

/// How many findings of one code are spelt out. The last then counts the rest.
pub const MOST_WARNINGS: usize = 50;
const MOST_NOTICES: usize = 3;
/// Looking for a near name costs a pass over all names.
const MOST_SUGGESTIONS: usize = 200;

/// Fails only past a limit.
pub fn check(analysis: &Analysis) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut linter = Linter::new(analysis);
    linter.findings.extend(fencing_words::failed_fencing_warning(analysis.plan()?, linter.cluster));
    failures::check(&mut linter);
    leftovers::check(&mut linter);
    names::check(&mut linter);
    options::check(&mut linter);
    placement::check(&mut linter);
    promotion::check(&mut linter);
    colocations::check(&mut linter);
    loops::check(&mut linter)?;
    fencing::check(&mut linter);
    quorum::check(&mut linter);
    Ok(linter.finish())
}

/// The faults in options that what-ifs have set. Such a what-if does nothing, which would pass for good news.
pub fn check_what_ifs(analysis: &Analysis) -> Vec<Diagnostic> {
    let mut linter = Linter::new(analysis);
    options::check(&mut linter);
    linter.finish().into_iter().filter(|finding| finding.span.is_nowhere()).collect()
}

/// The constraints in force that a move, a ban or DRBD has left behind.
pub(crate) fn left_by_tools(analysis: &Analysis) -> Vec<Diagnostic> {
    let mut linter = Linter::new(analysis);
    for (constraint, location) in linter.locations().filter(|(it, _)| it.is_in_force(&analysis.schedule.cluster.clock))
    {
        leftovers::leftover(&mut linter, constraint, location);
    }
    linter.finish()
}

struct Linter<'a> {
    analysis: &'a Analysis,
    cluster: &'a Cluster,
    findings: Vec<Diagnostic>,
    tallies: FxHashMap<(&'static str, Severity), FindingCount>,
    suggestions: usize,
}

#[derive(Default)]
struct FindingCount {
    shown: usize,
    hidden: usize,
    /// The position of the last finding shown.
    last: usize,
}

impl<'a> Linter<'a> {
    fn new(analysis: &'a Analysis) -> Linter<'a> {
        let cluster = &analysis.schedule.cluster;
        Linter { analysis, cluster, findings: Vec::new(), tallies: FxHashMap::default(), suggestions: 0 }
    }

    fn warn(&mut self, code: &'static str, span: Span, message: String, remedy: &str) {
        self.report(Diagnostic::warning(code, span, message).with_remedy(remedy));
    }

    fn notice(&mut self, code: &'static str, span: Span, message: String, remedy: &str) {
        self.report(Diagnostic::notice(code, span, message).with_remedy(remedy));
    }

    fn report(&mut self, finding: Diagnostic) {
        let tally = self.tallies.entry((finding.code, finding.severity)).or_default();
        if tally.shown >= if finding.severity == Severity::Notice { MOST_NOTICES } else { MOST_WARNINGS } {
            tally.hidden += 1;
        } else {
            (tally.shown, tally.last) = (tally.shown + 1, self.findings.len());
            self.findings.push(finding);
        }
    }

    /// Whether further warnings with this code are only counted, and need no careful words.
    fn has_enough(&self, code: &'static str) -> bool {
        self.tallies.get(&(code, Severity::Warning)).is_some_and(|tally| tally.shown >= MOST_WARNINGS)
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        for tally in self.tallies.values().filter(|tally| tally.hidden > 0) {
            self.findings[tally.last].message += &format!(" (and {} more like this)", tally.hidden);
        }
        self.findings
    }

    fn nearest<'n>(&mut self, typed: &str, candidates: &mut dyn Iterator<Item = &'n str>) -> Option<&'n str> {
        self.suggestions += 1;
        if self.suggestions > MOST_SUGGESTIONS { None } else { nearest(typed, candidates) }
    }

    /// Every resource as configured, each before those inside it, with the one around it.
    fn definitions(&self) -> Vec<(&'a Definition, Option<&'a Definition>)> {
        let mut all: Vec<(&Definition, Option<&Definition>)> =
            self.cluster.cib.resources.iter().map(|top| (&**top, None)).collect();
        let mut next = 0;
        while let Some(&(outer, _)) = all.get(next) {
            all.extend(outer.inner().iter().map(|inner| (&**inner, Some(outer))));
            next += 1;
        }
        all
    }

    fn locations(&self) -> impl Iterator<Item = (&'a Constraint, &'a LocationDef)> + use<'a> {
        self.cluster.cib.constraints.iter().filter_map(|constraint| match &constraint.kind {
            ConstraintKind::Location(location) => Some((constraint, location)),
            _ => None,
        })
    }
}
