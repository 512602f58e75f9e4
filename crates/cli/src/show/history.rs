//! Comparisons: one CIB with the next, and our scores with a cluster's own.

use std::collections::BTreeSet;

use whynode_engine::report::{Difference, Transition, Verification};

use super::{Depth, Files, count, event, list, some_names};
use crate::grid::Grid;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

const MOST_DIFFERENCES: usize = 12;

/// What some transitions come to, without holding them.
#[derive(Default)]
pub(crate) struct TransitionTally {
    transitions: usize,
    /// Those with a shift.
    shifting: usize,
    differences: usize,
    shifts: usize,
    first_shift: Option<String>,
    names: BTreeSet<String>,
}

impl TransitionTally {
    pub(crate) fn add(&mut self, Transition { shifts, differences, .. }: &Transition) {
        self.transitions += 1;
        self.shifting += usize::from(!shifts.is_empty());
        self.differences += differences.len();
        self.shifts += shifts.len();
        self.first_shift =
            self.first_shift.take().or_else(|| shifts.first().map(|it| format!("{} {}", it.name, it.text)));
        self.names.extend(shifts.iter().map(|shift| shift.name.clone()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.transitions == 0
    }

    pub(crate) fn differs(&self) -> bool {
        self.differences + self.shifts > 0
    }

    /// With a `resource`, the transitions are only those that moved it.
    pub(crate) fn headline(&self, resource: Option<&str>) -> String {
        let (names, differences) = (some_names(&Vec::from_iter(&self.names)), count(self.differences, "difference"));
        match (&self.first_shift, resource) {
            (None, Some(resource)) => format!("{resource} is placed the same in every file."),
            (None, None) if self.differences == 0 => "Nothing differs.".to_owned(),
            (None, None) => format!("Nothing is placed otherwise, despite {differences}."),
            (Some(only), _) if self.shifts == 1 => format!("{only}."),
            (Some(_), Some(resource)) => {
                format!("{resource} is placed otherwise in {}.", count(self.transitions, "transition"))
            }
            (Some(_), None) if self.transitions == 1 => {
                format!("{differences} between the files, with an effect on {names}.")
            }
            (Some(_), None) => {
                format!("{} of {} transitions have an effect, on {names}.", self.shifting, self.transitions)
            }
        }
    }
}

pub(crate) fn transition(screen: &mut Screen, transition: &Transition, depth: Depth, files: &Files) {
    let Transition { from, to, time, headline, differences, shifts, .. } = transition;
    let time = time.as_ref().map(|time| format!("  at {time}"));
    screen.line(&StyledLine::new(Style::Strong, format!("{from} → {to}")).add(Style::Faint, time.unwrap_or_default()));
    let difference = |difference: &Difference| StyledLine::plain(&difference.text).join(files.cite(difference.place));

    for shift in shifts {
        screen.item("  ", &event(&shift.name, shift.outcome, &shift.text));
        let causes = shift.causes.iter().filter_map(|&cause| differences.get(cause));
        causes.for_each(|cause| screen.item("    because ", &difference(cause)));
    }
    if let Some(headline) = headline {
        screen.say(Style::Faint, format!("  {headline}"));
    }
    let is_cause = |index: &usize| shifts.iter().any(|shift| shift.causes.contains(index));
    let others: Vec<usize> = (0..differences.len()).filter(|index| !is_cause(index)).collect();
    if !others.is_empty() {
        screen.say(
            Style::Faint,
            if others.len() < differences.len() { "  Other differences:" } else { "  Differences:" },
        );
        let lines = others.iter().map(|&index| difference(&differences[index]));
        list(screen, "  - ", lines, depth.most(MOST_DIFFERENCES), "--all lists them");
    }
}

pub(crate) fn verification(screen: &mut Screen, verification: &Verification, files: &Files) {
    screen.say(Style::Strong, &verification.headline);
    if !verification.mismatches.is_empty() {
        scores(screen, verification, files);
    }
    for (is_ours, heading) in [(false, "Only the cluster plans:"), (true, "Only whynode plans:")] {
        let mut actions = verification.action_mismatches.iter().filter(|it| it.is_ours == is_ours).peekable();
        if actions.peek().is_some() {
            screen.gap();
            screen.say(Style::Faint, heading);
        }
        actions.for_each(|it| screen.item("  * ", &StyledLine::plain(&it.action).join(files.cite(it.place))));
    }
    if let Some(explanation) = &verification.explanation {
        screen.gap();
        screen.say(Style::Plain, explanation);
    }
    if let Some(release) = verification.fitting_release {
        screen.say(Style::Faint, format!("`--pacemaker={release}` answers as that release does."));
    }
}

fn scores(screen: &mut Screen, verification: &Verification, files: &Files) {
    screen.gap();
    let values =
        |values: &[String]| StyledLine::plain(if values.is_empty() { "none".to_owned() } else { values.join(", ") });
    let mut grid = Grid::default();
    grid.row(["resource", "node", "whynode", "the cluster"].map(|heading| StyledLine::new(Style::Faint, heading)));
    for mismatch in &verification.mismatches {
        let name =
            StyledLine::plain(&mismatch.name).add(Style::Faint, if mismatch.promotion { " (promotion)" } else { "" });
        let theirs = values(&mismatch.theirs).join(files.cite(mismatch.place));
        grid.row([name, StyledLine::plain(&mismatch.node), values(&mismatch.ours), theirs]);
    }
    grid.draw_whole(screen);
}
