//! What changed from each state to the next, with only a few unpacked at a time.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::archive::{Fault, Unreadable, parallel_map};
use pacemaker_cib::time::Instant;
use report::{File, Finding, Options, Refusal, Transition};

use super::{Archive, Progress, refused, unreadable};
use crate::Session;

/// How many states one core compares in a row. The one before them is read a second time.
const RUN: usize = 8;
/// How many runs are in hand at once.
const RUNS: usize = 32;

/// What came of comparing some states with those before them.
#[derive(Default)]
struct Compared {
    transitions: Vec<Transition>,
    unreadable: Vec<Unreadable>,
    /// The refusal of a resource's name that none of them knows.
    unknown: Option<Refusal>,
}

impl Archive {
    /// Hands each transition to `take`, in order; or only the one that led to the state `at` a moment, or only those
    /// that moved a `resource`. A place's file is a position in [`Archive::states`]. It gives a warning for each member
    /// that could not be read.
    pub fn diff(
        &self,
        at: Option<&str>,
        resource: Option<&str>,
        options: &Options,
        progress: &mut dyn FnMut(Progress),
        take: &mut dyn FnMut(Transition),
    ) -> Result<Vec<Finding>, Refusal> {
        let options = Options { time_zone: options.time_zone.clone().or_else(|| self.zone()), ..options.clone() };
        let timetable = self.timetable(options.time_zone.as_deref())?;
        let total = at.map_or(Ok(self.index.states.len()), |at| Ok(timetable.until(at)?.0)).map_err(refused)?;
        if total < 2 {
            let message = "a comparison needs two states or more, and the record has no earlier one";
            return Err(refused(Diagnostic::error("needs-two-cibs", Span::NOWHERE, message)));
        }
        let first = if at.is_some() { total - 1 } else { 1 };
        let starts: Vec<usize> = (first..total).step_by(RUN).collect();
        let (mut faults, mut unknown) = (Vec::new(), Vec::new());
        for batch in starts.chunks(RUNS) {
            progress(Progress::States { done: batch[0] as u64, total: total as u64 });
            for compared in
                parallel_map(batch, |&start| self.compare(start..total.min(start + RUN), resource, &options))
            {
                let compared = compared?;
                for mut transition in compared.transitions {
                    // The live CIB has no date of its own.
                    if transition.unix_time.is_none() {
                        let state = self.index.states.iter().rfind(|state| state.member == transition.to);
                        transition.unix_time = state.and_then(|state| state.time);
                        transition.time = transition.unix_time.map(|time| timetable.zone.format(Instant(time)));
                    }
                    take(transition);
                }
                faults.extend(compared.unreadable);
                unknown.extend(compared.unknown);
            }
        }
        if unknown.len() == starts.len() {
            return Err(unknown.pop().unwrap_or_default());
        }
        faults.sort_by(|a, b| a.member.cmp(&b.member));
        faults.dedup();
        Ok(self.findings().into_iter().chain(faults.iter().map(unreadable)).collect())
    }

    /// A state that is refused is left out, and its neighbours are compared with one another.
    fn compare(&self, run: Range<usize>, resource: Option<&str>, options: &Options) -> Result<Compared, Refusal> {
        let states = &self.index.states;
        let mut positions: Vec<usize> = (run.start - 1..run.end).collect();
        let mut compared = Compared::default();
        while let [first, .., last] = positions[..] {
            let (culprit, reason) = match self.files(&positions) {
                Err((culprit, error)) => (culprit, error.message),
                Ok(files) => {
                    let options = Options { focus: Some(0), now: states[last].time.or(options.now), ..options.clone() };
                    let refusal = match Session::open(files, &options).and_then(|session| session.history(resource)) {
                        Ok(history) => {
                            compared.transitions = history.transitions;
                            break;
                        }
                        Err(refusal) => refusal,
                    };
                    match refusal.findings.first() {
                        Some(Finding { code: "unknown-name", .. }) => {
                            compared.unknown = Some(refusal);
                            break;
                        }
                        Some(Finding { place: Some(place), .. }) if place.file < positions.len() => {
                            (place.file, refusal.to_string())
                        }
                        _ => return Err(refusal),
                    }
                }
            };
            let member = states[positions.remove(culprit)].member.clone();
            compared.unreadable.push(Unreadable { member, reason: Fault::Refused(reason) });
            if culprit == 0 && first < run.start && first > 0 {
                positions.insert(0, first - 1);
            }
        }
        let differences = compared.transitions.iter_mut().flat_map(|transition| &mut transition.differences);
        for place in differences.filter_map(|difference| difference.place.as_mut()) {
            place.file = positions[place.file];
        }
        Ok(compared)
    }

    /// The error comes with its position among those asked for.
    fn files(&self, positions: &[usize]) -> Result<Vec<File>, (usize, Diagnostic)> {
        let states = positions.iter().map(|&position| &self.index.states[position]).enumerate();
        states.map(|(at, state)| Ok(File::new(&state.member, state.text().map_err(|error| (at, error))?))).collect()
    }
}
