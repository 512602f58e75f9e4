//! From one CIB to the next: every difference, and those that cause each shift.

use std::sync::Arc;

use base::Text;
use base::span::Span;
use input::element::Element;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::compared::Compared;
use pacemaker_simulate::what_if::affordable_trials;
use pacemaker_simulate::what_if::layout::Layout;
use pacemaker_simulate::what_if::shifts::Shift;
use report::{Difference, DifferenceKind, Locator, Outcome, Transition};

use super::causes::Causes;
use super::configuration::Delta;
use super::fencings::{DueFencing, due_fencings, fencing_of};
use super::patch::Patch;
use super::{ComparedCib, WordedDifference, state};

const MOST_TRIALS: usize = 400;

/// What the scheduler makes of a blend.
struct Trial {
    layout: Layout,
    fencings: Vec<DueFencing>,
}

/// The differences are numbered: first the edits of the configuration, and then the patches.
struct Blender<'a> {
    earlier: &'a ComparedCib<'a>,
    later: &'a ComparedCib<'a>,
    delta: Delta<'a>,
    edits: usize,
    patches: Vec<Patch>,
}

pub(super) fn transition(
    earlier: &ComparedCib,
    later: &ComparedCib,
    shifts: Vec<Shift>,
    locator: &Locator,
) -> Transition {
    let absent = Element::default();
    let [old, new] = [earlier, later].map(|side| side.document.root.child("configuration").unwrap_or(&absent));
    let compared = Compared::in_cibs([&earlier.document.root, &later.document.root]);
    let (delta, edits) = Delta::between(old, new, &compared);
    let (patches, events): (Vec<Patch>, Vec<WordedDifference>) =
        state::differences(earlier, later, &compared).into_iter().unzip();
    let blender = Blender { earlier, later, delta, edits: edits.len(), patches };

    let mut shifts = blender.explain(shifts);
    let publish = |(number, WordedDifference { text, span })| Difference {
        kind: blender.kind(number),
        text,
        place: locator.place(span),
    };
    let mut differences: Vec<Difference> = edits.into_iter().chain(events).enumerate().map(publish).collect();
    drop_idle_clock(&mut differences, &mut shifts);
    let date = later.situation.cib.execution_date;
    let (time, unix_time) = (date.map(|at| later.situation.clock.zone.format(at)), date.map(|at| at.0));
    let headline = if differences.is_empty() { "Nothing differs." } else { "Nothing is placed otherwise." };
    let headline = shifts.is_empty().then(|| headline.to_owned());
    Transition { from: earlier.name(locator), to: later.name(locator), time, unix_time, headline, differences, shifts }
}

impl Blender<'_> {
    fn explain(&self, shifts: Vec<Shift>) -> Vec<report::Shift> {
        let likely = self.edits + self.patches.iter().take_while(|patch| patch.is_likely_cause()).count();
        let (blend, trials) =
            (|chosen: &[usize]| self.blend(chosen), affordable_trials(&self.later.analysis, MOST_TRIALS));
        let mut search = Causes::new(&blend, self.edits + self.patches.len(), likely, trials);
        let is_new = |fencing: &&DueFencing| fencing_of(&self.earlier.fencings, &fencing.node).is_none();
        let fencings = self.later.fencings.iter().filter(is_new).map(|fencing| report::Shift {
            name: fencing.node.to_string(),
            outcome: if fencing.is_possible { Outcome::Stops } else { Outcome::Blocked },
            text: fencing.predicate(),
            causes: search.find(&|trial| fencing_of(&trial.fencings, &fencing.node).is_some()),
        });
        let fencings: Vec<report::Shift> = fencings.collect();
        let explain = |shift: Shift| {
            let causes = search.find(&|trial| reproduces(&trial.layout, &self.later.layout, &shift));
            let caveat = if causes.is_empty() { " (whynode did not find which difference does this)" } else { "" };
            report::Shift { name: shift.name.into(), outcome: shift.outcome, text: shift.text + caveat, causes }
        };
        fencings.into_iter().chain(shifts.into_iter().map(explain)).collect()
    }

    /// Where things run in the earlier CIB with the `chosen` differences, which are in order.
    fn blend(&self, chosen: &[usize]) -> Option<Trial> {
        let (earlier, mut situation) = (self.earlier.document, self.earlier.situation.clone());
        let (edits, patches) = chosen.split_at(chosen.partition_point(|&number| number < self.edits));
        let patches = patches.iter().map(|number| &self.patches[number - self.edits]);
        let is_upgraded = patches.clone().any(|patch| *patch == Patch::Release);
        if is_upgraded || !edits.is_empty() {
            let root = Element {
                attributes: earlier.root.attributes.clone(),
                children: self.delta.blend(edits).into_iter().collect(),
                ..Element::new("cib", Span::NOWHERE)
            };
            let behaviours = if is_upgraded { self.later.document.behaviours } else { earlier.behaviours };
            let status = situation.cib.status.clone();
            situation.cib = Arc::new(Cib { status, ..Cib::read(&root, behaviours, &mut Vec::new()).ok()? });
        }
        patches.for_each(|patch| patch.apply(&mut situation, &self.later.situation));
        let analysis = situation.analyse().ok()?;
        Some(Trial { layout: Layout::of(&analysis).ok()?, fencings: due_fencings(&analysis) })
    }

    fn kind(&self, number: usize) -> DifferenceKind {
        match number.checked_sub(self.edits).map(|patch| &self.patches[patch]) {
            None => DifferenceKind::Configuration,
            Some(Patch::Time) => DifferenceKind::Time,
            Some(_) => DifferenceKind::State,
        }
    }
}

/// A restart counts only where it is the shift itself.
fn reproduces(trial: &Layout, later: &Layout, shift: &Shift) -> bool {
    let restarts = |layout: &Layout, unit: &Text| layout.unit(unit).is_some_and(|unit| !unit.restarts.is_empty());
    shift.units.iter().all(|unit| {
        trial.spots(unit) == later.spots(unit)
            && (shift.outcome != Outcome::Restarts || restarts(trial, unit) == restarts(later, unit))
    })
}

/// Any two CIBs differ in their clocks, so that is told only where it matters.
fn drop_idle_clock(differences: &mut Vec<Difference>, shifts: &mut [report::Shift]) {
    if let Some(time) = differences.iter().position(|difference| difference.kind == DifferenceKind::Time)
        && !shifts.iter().any(|shift| shift.causes.contains(&time))
    {
        differences.remove(time);
        let later_causes = shifts.iter_mut().flat_map(|shift| &mut shift.causes).filter(|cause| **cause > time);
        later_causes.for_each(|cause| *cause -= 1);
    }
}
