//! Placing after a story of what-ifs, and telling it again with other luck.

use base::diagnostic::Diagnostic;
use report::Change;

use super::{Placed, Placement, Scope};
use crate::answers::story::{Story, steps};
use crate::model::verdict::FilterResult;
use crate::schedule::chance::Dice;
use crate::schedule::range::{Basis, Ranges};

/// In nodes looked at, for telling a story again with other luck.
const BUDGET: usize = 3_000_000;
const MOST_TELLINGS: usize = 300;

impl Placement {
    /// The placement after each change in turn.
    pub fn after(&self, changes: &[Change], scope: Scope) -> Result<Placement, Diagnostic> {
        let is_guess = |placed: Placed<'_>| {
            placed.arrivals().any(|node| placed.demand.fixed[node].overall() == FilterResult::Unknown)
        };
        let guessed = self.services().map(is_guess).collect();
        let mut story = Story { opening: self.settled(), guessed, changes: changes.to_vec(), lucky: Vec::new() };
        let (mut placement, lucky) = story.tell(scope, &mut Dice::new(0))?;
        story.lucky = lucky;
        placement.story = Some(story);
        Ok(placement)
    }
}

impl Story {
    fn tell(&self, scope: Scope, dice: &mut Dice) -> Result<(Placement, Vec<bool>), Diagnostic> {
        let mut lucky = vec![false; self.opening.services.len()];
        let mut cluster = self.opening.clone();
        for (index, step) in steps(&self.changes).enumerate() {
            if index > 0 {
                let between = Placement::drawn(cluster, scope, dice)?;
                for placed in between.services().filter(|placed| !placed.demand.is_global()) {
                    lucky[placed.index] |= placed.demand.missing() > 0 && placed.demand.usable.len() > 1;
                }
                cluster = between.settled();
            }
            step.iter().try_for_each(|change| cluster.apply(change))?;
        }
        Ok((Placement::drawn(cluster, scope, dice)?, lucky))
    }

    /// The ranges of the last step start from one outcome of the steps before. This adds a sample of their others.
    pub fn cover_earlier_luck(&self, shown: &Placement, ranges: &mut [Ranges]) {
        if !self.lucky.contains(&true) {
            return;
        }
        let telling_cost = 10 * self.changes.len() * shown.problem.cost();
        let tellings = (BUDGET / telling_cost).clamp(1, MOST_TELLINGS);
        let mut dice = Dice::new(5);
        for (other, _) in (0..tellings).filter_map(|_| self.tell(Scope::OneOutcome, &mut dice).ok()) {
            for (placed, tasks) in shown.services().zip(&other.tasks) {
                let is_open = self.lucky[placed.index] || placed.demand.missing() > 0 || tasks != placed.tasks;
                let ranges = &mut ranges[placed.index];
                ranges.cover_tasks(placed.demand, tasks);
                if is_open && ranges.basis == Basis::Exact {
                    ranges.basis = Basis::Sampled(tellings);
                }
            }
        }
    }
}
