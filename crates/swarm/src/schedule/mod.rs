//! The scheduler: one possible outcome, and the range of all of them.

mod batch;
pub mod bounds;
pub mod chance;
pub mod demand;
pub mod ledger;
pub mod range;
mod size;
pub mod spread;
pub mod survey;

use batch::{Batch, Seat};
use chance::{Chance, Dice};
use demand::{Goal, Problem, ServiceDemand};
use ledger::Ledger;

use crate::model::filter::{Filter, FilterResults};
use crate::model::verdict::FilterResult;

/// Tasks by service, then by node.
pub type Tasks = Vec<Vec<u32>>;

/// Where a service's new tasks went in one run.
pub struct Seating {
    seats: Vec<Seat>,
    /// For each spread group, its stretch of the seats.
    stretches: Vec<std::ops::Range<usize>>,
}

impl Seating {
    /// Each node that got tasks, with their number.
    pub fn placed(&self) -> impl Iterator<Item = (usize, u32)> {
        self.seats.iter().filter(|seat| seat.placed > 0).map(|seat| (seat.node, seat.placed))
    }
}

impl Problem {
    /// One outcome, with the services taken in `order`.
    pub fn run(&self, order: &[usize], dice: &mut Dice) -> Tasks {
        let mut ledger = self.start.clone();
        let mut tasks: Tasks = self.demands.iter().map(|demand| demand.kept.clone()).collect();
        for &service in order {
            let assignment = self.assign(&self.demands[service], &mut ledger, &mut Chance::Random(dice));
            assignment.placed().for_each(|(node, placed)| tasks[service][node] += placed);
        }
        tasks
    }

    /// The order of the input, except that tasks which are waiting already come before those of new services, and
    /// among them the global ones first.
    pub fn order(&self, deployed: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.demands.len()).collect();
        let rank = |service: usize| if deployed(service) { u8::from(!self.demands[service].is_global()) } else { 2 };
        order.sort_by_key(|&it| rank(it));
        order
    }

    /// Places the tasks that a service lacks, and enters them in the ledger.
    fn assign(&self, demand: &ServiceDemand, ledger: &mut Ledger, chance: &mut Chance<'_>) -> Seating {
        self.assign_among(demand, &demand.kept, demand.missing(), |_| true, ledger, chance)
    }

    /// Places `missing` tasks beside the service's `own`, on nodes that are `up`.
    pub fn assign_among(
        &self,
        demand: &ServiceDemand,
        own: &[u32],
        missing: u32,
        up: impl Fn(usize) -> bool,
        ledger: &mut Ledger,
        chance: &mut Chance<'_>,
    ) -> Seating {
        let spread = &*demand.spread;
        let usable = if missing > 0 { &demand.usable[..] } else { &[] };
        let mut seats = Vec::with_capacity(usable.len());
        for node in usable.iter().map(|&node| node as usize).filter(|&node| up(node)) {
            let room = self.room(demand, own[node], ledger, node).min(missing);
            if room > 0 {
                seats.push(Seat { node, own: own[node], total: ledger.tasks[node], room, placed: 0, twin: 0 });
            }
        }
        let seats_before = |position: usize| seats.partition_point(|seat| spread.positions[seat.node] < position);
        let stretches = spread.groups.iter().map(|group| &group.members);
        let stretches = stretches.map(|members| seats_before(members.start)..seats_before(members.end)).collect();
        let standing = spread.totals(own);
        let mut batch = Batch { spread, seats, stretches, standing, unplaced: missing };
        if demand.is_global() {
            batch.seats.iter_mut().for_each(|seat| seat.placed = 1);
        } else {
            batch.run(chance);
        }
        let assignment = Seating { seats: batch.seats, stretches: batch.stretches };
        assignment.placed().for_each(|(node, placed)| ledger.add(&demand.needs, node, placed));
        assignment
    }

    /// How many more of a service's tasks a node has room for, beside its `own`.
    pub fn room(&self, demand: &ServiceDemand, own: u32, ledger: &Ledger, node: usize) -> u32 {
        let cap = match &demand.goal {
            Goal::Replicas(_) => demand.cap,
            Goal::Global(tied) => u32::from(tied[node]),
        };
        ledger.room(&self.stock, &demand.needs, node).min(cap.saturating_sub(own))
    }

    /// Every filter's verdict on one more task of a service, on a node that has `own` of them.
    pub fn judge(&self, demand: &ServiceDemand, own: u32, ledger: &Ledger, node: usize) -> FilterResults {
        let mut verdicts = demand.fixed[node];
        for need in &demand.needs {
            verdicts.record(self.stock.resources[need.resource].filter(), ledger.judge(&self.stock, need, node, 0));
        }
        verdicts.record(Filter::MaxReplicas, FilterResult::of(own < demand.cap));
        verdicts
    }

    /// The load of all these tasks.
    pub fn ledger_of(&self, tasks: &[Vec<u32>]) -> Ledger {
        let mut ledger = Ledger::empty(self.nodes(), &self.stock);
        self.demands.iter().zip(tasks).for_each(|(demand, tasks)| ledger.add_all(&demand.needs, tasks.iter().copied()));
        ledger
    }
}
