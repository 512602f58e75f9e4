//! Ranges where the input lacks facts. They must hold whatever the missing facts are.

use crate::model::filter::Filter;
use crate::model::revision::Revision;
use crate::model::verdict::FilterResult;
use crate::schedule::demand::{Demands, ServiceDemand};
use crate::schedule::ledger::Ledger;
use crate::schedule::orchestrate::gets_global_task;
use crate::schedule::range::{Basis, Range, Ranges};
use crate::schedule::timeline::{Lineage, Timeline};
use crate::schedule::world::World;

/// Widens the ranges of the first service that depends on a missing fact, and of all after it, to safe bounds.
pub fn widen(timeline: &Timeline, shown: &World, order: &[usize], ranges: &mut [Ranges]) {
    // Only the tasks that the input lists are where they are whatever the facts.
    let Demands { services, start } = &Demands::new(timeline, shown, timeline.opening.serial);
    let (strangers, newcomers) = (&strangers(timeline, shown), timeline.newcomers());
    let mut heaviest = start.clone();
    let mut in_doubt = false;
    for &index in order {
        let (lineage, demand) = (&timeline.services[index], &services[index]);
        let outlook = Outlook { timeline, shown, lineage, demand, start, strangers, is_new: newcomers[index] };
        let is_busy = demand.missing() > 0 || demand.is_global() || outlook.may_lose_any();
        if lineage.exists() && lineage.latest().is_defined && is_busy {
            let was_guessed = lineage.was_guessed && !outlook.is_new && shown.rosters[index].is_touched;
            let own_doubt = was_guessed || outlook.lacks_facts(&heaviest, &ranges[index]);
            in_doubt |= own_doubt;
            if in_doubt {
                outlook.bound(&heaviest, &mut ranges[index]);
                let is_settled = !own_doubt && ranges[index].nodes.iter().all(|range| range.is_certain());
                ranges[index].basis = if is_settled { Basis::Exact } else { Basis::Bounded };
            }
        }
        let added = ranges[index].nodes.iter().zip(&demand.kept).map(|(range, &kept)| range.high.saturating_sub(kept));
        heaviest.add_all(&demand.needs, added);
    }
}

/// By node, whether it runs tasks whose reservations and ports the input does not show.
pub fn strangers(timeline: &Timeline, world: &World) -> Vec<bool> {
    let mut strangers = vec![false; world.nodes.len()];
    for (_, roster) in timeline.services.iter().zip(&world.rosters).filter(|(it, _)| !it.latest().is_defined) {
        strangers.iter_mut().zip(&roster.own).for_each(|(stranger, &tasks)| *stranger |= tasks > 0);
    }
    strangers
}

struct Outlook<'a> {
    timeline: &'a Timeline,
    shown: &'a World,
    lineage: &'a Lineage,
    demand: &'a ServiceDemand,
    start: &'a Ledger,
    strangers: &'a [bool],
    /// Its tasks are placed in one batch, and nothing stops them.
    is_new: bool,
}

impl Outlook<'_> {
    /// Whether an update could replace the tasks that stay on a node in the outcome that is shown.
    fn may_lose(&self, node: usize) -> bool {
        let is_open = self.demand.fit.fixed[node].get(Filter::Constraint) == FilterResult::Unknown;
        let is_placed_otherwise = self.lineage.latest().revisions.iter().any(|it| it.1 == Revision::Placement);
        self.demand.kept[node] > 0 && (!self.demand.outdated.is_empty() || (is_open && is_placed_otherwise))
    }

    fn may_lose_any(&self) -> bool {
        self.lineage.versions.len() > 1 && (0..self.shown.nodes.len()).any(|node| self.may_lose(node))
    }

    fn lacks_facts(&self, heaviest: &Ledger, ranges: &Ranges) -> bool {
        let open = |node: usize| {
            let fixed = self.demand.fit.fixed[node].overall();
            self.utmost(node) > 0 && (fixed.is_open() || self.room_is_open(node, heaviest, ranges.nodes[node].high))
        };
        !self.demand.fit.spread.is_known || (0..self.shown.nodes.len()).any(open)
    }

    /// Whether a missing or rounded amount could change how many tasks fit, up to one more than `tasks`.
    fn room_is_open(&self, node: usize, heaviest: &Ledger, tasks: u32) -> bool {
        let tried = tasks.saturating_add(1).min(if self.demand.is_global() { 1 } else { self.demand.missing() });
        self.demand.needs.iter().filter(|need| need.least > 0).any(|need| {
            let Some(amount) = self.timeline.stock.amounts[need.resource][node] else { return true };
            let fitting = |total: i64, load: &Ledger| {
                (total.saturating_sub(load.used(need.resource, node)) / need.least).clamp(0, tried.into())
            };
            let fewest = fitting(amount.value.saturating_sub(amount.rounding), heaviest);
            let most = fitting(amount.value.saturating_add(amount.rounding), self.start);
            self.strangers[node] || (amount.rounding > 0 && fewest < most)
        })
    }

    /// The most new tasks that a node could take.
    fn utmost(&self, node: usize) -> u32 {
        let (demand, mode) = (self.demand, self.lineage.latest().mode);
        let allowed = if demand.fit.fixed[node].overall() == FilterResult::Fail {
            0
        } else if demand.is_global() {
            u32::from(gets_global_task(self.shown.nodes[node], mode) && demand.kept[node] == 0)
        } else {
            demand.cap.saturating_sub(demand.kept[node])
        };
        allowed.min(self.start.utmost_room(&self.timeline.stock, &demand.needs, node))
    }

    /// Whether the node is sure to have room for one more task.
    fn is_sure(&self, node: usize, heaviest: &Ledger) -> bool {
        let verdicts = self.demand.judge(self.timeline, self.demand.kept[node], heaviest, node);
        let hidden_load = self.strangers[node] && !self.demand.needs.is_empty();
        self.utmost(node) > 0
            && self.lineage.latest().claims.is_empty()
            && !hidden_load
            && Filter::ALL.iter().all(|&filter| verdicts.get(filter) == FilterResult::Pass)
    }

    fn bound(&self, heaviest: &Ledger, ranges: &mut Ranges) {
        let (demand, spread, nodes) = (self.demand, &self.demand.fit.spread, 0..self.shown.nodes.len());
        let utmost: Vec<u32> = nodes.clone().map(|node| self.utmost(node)).collect();
        let sure: Vec<u32> = nodes.clone().map(|node| self.is_sure(node, heaviest).into()).collect();
        let loose: Vec<u32> =
            nodes.clone().map(|node| if self.may_lose(node) { demand.kept[node] } else { 0 }).collect();
        let (possible, all_loose) =
            (utmost.iter().map(|&room| u32::from(room > 0)).sum::<u32>(), loose.iter().sum::<u32>());
        let tasks = if demand.is_global() { possible } else { demand.missing() + all_loose };
        let (certain, unlimited) = (sure.iter().sum::<u32>(), demand.needs.is_empty());
        // A new service without spread or reservations goes round the usable nodes evenly.
        let even = self.is_new && unlimited && spread.labels.is_empty();
        let added = |node: usize| match utmost[node] {
            0 => Range::exactly(0),
            _ if demand.is_global() => Range { low: sure[node], high: 1 },
            room if even => Range {
                low: sure[node] * (tasks / possible).min(room),
                high: tasks.div_ceil(certain + 1 - sure[node]).min(room),
            },
            room => Range { low: 0, high: tasks.min(room) },
        };
        let (low, high): (Vec<u32>, Vec<u32>) = nodes.clone().map(added).map(|it| (it.low, it.high)).unzip();
        let firm: Vec<u32> = demand.kept.iter().zip(&loose).map(|(kept, loose)| kept - loose).collect();
        let sure_room = |node: usize| sure[node] * if unlimited { utmost[node] } else { 1 };
        let sure_total = nodes.clone().map(sure_room).fold(0, u32::saturating_add).min(tasks);
        let all_high = high.iter().copied().fold(0, u32::saturating_add);
        for node in nodes {
            // What is sure of a node, and finds no other, comes here.
            let left_over = if demand.is_global() { 0 } else { sure_total.saturating_sub(all_high - high[node]) };
            ranges.nodes[node]
                .cover(Range { low: firm[node] + low[node].max(left_over), high: demand.kept[node] + high[node] });
        }
        let most = if demand.is_global() { u32::MAX } else { demand.wanted };
        for (group, range) in ranges.groups.iter_mut().enumerate() {
            let [firm, kept, low, high] = [&firm, &demand.kept, &low, &high].map(|it| spread.total(group, it));
            let is_whole = spread.members(group).len() == spread.order.len();
            range.cover(Range {
                low: firm + if is_whole { sure_total } else { low },
                high: (kept + high.min(tasks)).min(most),
            });
        }
        let running = ranges.groups[0];
        let wanted = if demand.is_global() { running.high } else { demand.wanted };
        ranges
            .pending
            .cover(Range { low: wanted.saturating_sub(running.high), high: wanted.saturating_sub(running.low) });
    }
}
