//! The fewest and the most tasks that chance can give.

use crate::schedule::timeline::Timeline;
use crate::schedule::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: u32,
    pub high: u32,
}

impl Range {
    pub(super) const NOTHING: Range = Range { low: u32::MAX, high: 0 };

    pub fn exactly(count: u32) -> Range {
        Range { low: count, high: count }
    }

    pub fn ends(self) -> [u32; 2] {
        [self.low, self.high]
    }

    pub fn is_certain(self) -> bool {
        self.low == self.high
    }

    pub(super) fn cover(&mut self, other: Range) {
        *self = Range { low: self.low.min(other.low), high: self.high.max(other.high) };
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_certain() { write!(f, "{}", self.low) } else { write!(f, "{} to {}", self.low, self.high) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Every outcome was tried.
    Exact,
    /// So many outcomes were drawn. Rare ones may lie outside the ranges.
    Sampled(usize),
    /// The input lacks facts, so the ranges hold whatever those turn out to be, and may be wider than need be.
    Bounded,
}

/// One service's ranges.
#[derive(Clone, Debug)]
pub struct Ranges {
    pub basis: Basis,
    pub nodes: Vec<Range>,
    /// By spread group. The first is the whole cluster.
    pub groups: Vec<Range>,
    pub pending: Range,
    /// The tasks that run with other settings than the service's.
    pub old: Range,
    pub update: UpdateRanges,
}

/// How a service's latest update goes, over all outcomes.
#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateRanges {
    /// The fewest tasks that run at any moment of it. `None` if none begins.
    pub fewest: Option<u32>,
    pub may_stall: bool,
    /// In some outcome it completes, or does not begin.
    pub may_pass: bool,
    /// In some outcome it stops every task that ran.
    pub may_leave_a_gap: bool,
}

impl Ranges {
    pub fn of_one(timeline: &Timeline, world: &World, service: usize, basis: Basis) -> Ranges {
        let groups = vec![Range::NOTHING; timeline.fits[timeline.services[service].fit].spread.groups.len()];
        let (nodes, update) = (vec![Range::NOTHING; world.nodes.len()], UpdateRanges::default());
        let mut ranges = Ranges { basis, nodes, groups, pending: Range::NOTHING, old: Range::NOTHING, update };
        ranges.cover(timeline, world, service);
        ranges
    }

    pub(super) fn cover(&mut self, timeline: &Timeline, world: &World, service: usize) {
        let (lineage, roster) = (&timeline.services[service], &world.rosters[service]);
        self.nodes.iter_mut().zip(&roster.own).for_each(|(range, &tasks)| range.cover(Range::exactly(tasks)));
        let totals = timeline.fits[lineage.fit].spread.totals(&roster.own);
        self.groups.iter_mut().zip(totals).for_each(|(range, tasks)| range.cover(Range::exactly(tasks)));
        let census = roster.census(lineage);
        self.pending.cover(Range::exactly(census.pending));
        self.old.cover(Range::exactly(census.old));
        let update = &mut self.update;
        update.may_stall |= roster.is_stalled();
        update.may_pass |= !roster.is_stalled();
        if let Some(progress) = roster.progress {
            update.fewest = Some(progress.fewest.min(update.fewest.unwrap_or(u32::MAX)));
            update.may_leave_a_gap |= progress.fewest == 0 && progress.before > 0;
        }
    }
}
