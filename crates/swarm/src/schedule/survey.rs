//! Certainty and luck: the fewest and most tasks that Swarm's tie-breaks can put on each node and in each group.
//!
//! Every outcome is tried for as long as a fixed budget of work lasts, and the services after that are sampled.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::schedule::batch::Seat;
use crate::schedule::chance::{Chance, Dice, Odometer, mix};
use crate::schedule::demand::{Problem, ServiceDemand};
use crate::schedule::ledger::Ledger;
use crate::schedule::range::{Basis, Range, Ranges};
use crate::schedule::{Seating, bounds};

/// Budgets count the nodes looked at, so that the answer is the same on every machine.
const SEARCH_BUDGET: usize = 2_000_000;
const SAMPLE_BUDGET: usize = 6_000_000;
const MOST_SAMPLES: usize = 4000;
/// The fixed cost of a batch, in the same unit.
const BATCH_COST: usize = 30;

impl Ranges {
    fn empty(demand: &ServiceDemand, basis: Basis) -> Ranges {
        let groups = vec![Range::NOTHING; demand.spread.groups.len()];
        Ranges { basis, nodes: vec![Range::NOTHING; demand.kept.len()], groups }
    }

    pub fn of_one(demand: &ServiceDemand, tasks: &[u32]) -> Ranges {
        let exactly = |counts: &[u32]| counts.iter().copied().map(Range::exactly).collect();
        Ranges { basis: Basis::Sampled(1), nodes: exactly(tasks), groups: exactly(&demand.spread.totals(tasks)) }
    }

    /// Covers an outcome, and with it those in which seats that started alike have changed places.
    fn cover(&mut self, demand: &ServiceDemand, mut assignment: Seating, scratch: &mut Vec<Range>) {
        scratch.clear();
        scratch.extend(demand.kept.iter().map(|&kept| Range::exactly(kept)));
        let kept = demand.spread.totals(&demand.kept);
        for (group, stretch) in assignment.stretches.iter().enumerate() {
            let seats = &mut assignment.seats[stretch.clone()];
            let placed: u32 = seats.iter().map(|seat| seat.placed).sum();
            self.groups[group].cover(Range::exactly(kept[group] + placed));
            if placed > 0 && demand.spread.groups[group].children.is_empty() {
                seats.sort_by_key(Seat::start);
                for alike in seats.chunk_by(|a, b| a.start() == b.start()) {
                    let mut range = Range::NOTHING;
                    for seat in alike {
                        range.cover(Range::exactly(seat.own + seat.placed));
                    }
                    for seat in alike {
                        scratch[seat.node] = range;
                    }
                }
            }
        }
        self.nodes.iter_mut().zip(scratch).for_each(|(range, seen)| range.cover(*seen));
    }

    pub fn cover_tasks(&mut self, demand: &ServiceDemand, tasks: &[u32]) {
        self.nodes.iter_mut().zip(tasks).for_each(|(range, &tasks)| range.cover(Range::exactly(tasks)));
        let totals = demand.spread.totals(tasks);
        self.groups.iter_mut().zip(totals).for_each(|(range, tasks)| range.cover(Range::exactly(tasks)));
    }

    /// Nodes that no service can tell apart get the same range.
    fn share_among(&mut self, classes: &Classes) {
        let mut merged = vec![Range::NOTHING; self.nodes.len()];
        self.nodes.iter().zip(&classes.first).for_each(|(&range, &first)| merged[first].cover(range));
        self.nodes.iter_mut().zip(&classes.first).for_each(|(range, &first)| *range = merged[first]);
    }

    /// Which of the fullest nodes loses a task in a scale-down depends on slot numbers, which we do not follow.
    fn cover_shedding(&mut self, demand: &ServiceDemand) {
        let Some(high) = demand.shed_ties.iter().map(|&node| demand.kept[node]).max() else { return };
        let mut tied = vec![0; demand.kept.len()];
        for &node in &demand.shed_ties {
            self.nodes[node] = Range { low: high - 1, high };
            tied[node] = 1;
        }
        let spared: Vec<u32> =
            tied.iter().zip(&demand.kept).map(|(tied, &kept)| tied * u32::from(kept == high)).collect();
        let [all_tied, all_spared] = [&tied, &spared].map(|counts| counts.iter().sum::<u32>());
        for (group, range) in self.groups.iter_mut().enumerate() {
            let here = demand.spread.total(group, &tied);
            let floor = demand.spread.total(group, &demand.kept) - demand.spread.total(group, &spared);
            *range =
                Range { low: floor + all_spared.saturating_sub(all_tied - here), high: floor + all_spared.min(here) };
        }
    }
}

/// The ranges of every service. `shown` is the outcome on display, which they are sure to cover.
pub fn survey(cluster: &Cluster, problem: &Problem, order: &[usize], shown: &[Vec<u32>]) -> Vec<Ranges> {
    let mut ranges: Vec<Ranges> = problem.demands.iter().map(|demand| Ranges::empty(demand, Basis::Exact)).collect();
    let busy: Vec<usize> = order.iter().copied().filter(|&service| problem.demands[service].missing() > 0).collect();
    let waiting = |service: &usize| cluster.services[*service].deployed.is_some();
    // Swarm takes the replicated services that are waiting in no fixed order.
    let racing = busy.partition_point(|service| waiting(service) && problem.demands[*service].is_global())
        ..busy.partition_point(waiting);
    let classes = Classes::new(problem);
    let searchable = if racing.len() > 1 { racing.start } else { busy.len() };
    let searched = search(problem, &busy, searchable, &classes, &mut ranges);
    if searched < busy.len() {
        sample(problem, busy, searched, racing, &mut ranges);
    }
    for ((ranges, demand), shown) in ranges.iter_mut().zip(&problem.demands).zip(shown) {
        ranges.cover_tasks(demand, shown);
        ranges.share_among(&classes);
        ranges.cover_shedding(demand);
    }
    bounds::widen(cluster, problem, order, &mut ranges);
    ranges
}

/// Tries every outcome of the first `searchable` busy services, and gives the number that the budget allowed.
fn search(problem: &Problem, busy: &[usize], searchable: usize, classes: &Classes, ranges: &mut [Ranges]) -> usize {
    let mut budget = SEARCH_BUDGET;
    let mut states = vec![problem.start.clone()];
    let mut scratch = Vec::new();
    for (done, &service) in busy[..searchable].iter().enumerate() {
        let demand = &problem.demands[service];
        let is_last = done + 1 == busy.len();
        let (mut next, mut seen) = (Vec::new(), FxHashSet::default());
        for state in &states {
            // After the last service nothing can tell any nodes apart.
            let twins = if is_last { vec![0; problem.nodes()] } else { classes.fingerprints(state).collect() };
            let mut odometer = Odometer::default();
            loop {
                let Some(rest) = budget.checked_sub(cost(demand) + state.size() / 2) else { return done };
                budget = rest;
                let mut ledger = state.clone();
                let assignment = problem.assign(demand, &mut ledger, &mut Chance::Exhaustive(&mut odometer, &twins));
                ranges[service].cover(demand, assignment, &mut scratch);
                if !is_last && seen.insert(classes.fingerprints(&ledger).fold(0, u64::wrapping_add)) {
                    next.push(ledger);
                }
                if !odometer.advance() {
                    break;
                }
            }
        }
        states = next;
    }
    searchable
}

fn sample(
    problem: &Problem,
    mut busy: Vec<usize>,
    searched: usize,
    racing: std::ops::Range<usize>,
    ranges: &mut [Ranges],
) {
    let run_cost = busy.iter().map(|&service| cost(&problem.demands[service])).sum::<usize>() + problem.start.size();
    let runs = (SAMPLE_BUDGET / run_cost).clamp(1, MOST_SAMPLES);
    let (mut dice, mut scratch) = (Dice::new(1), Vec::new());
    for _ in 0..runs {
        dice.shuffle(&mut busy[racing.clone()]);
        let mut ledger = problem.start.clone();
        for (done, &service) in busy.iter().enumerate() {
            let demand = &problem.demands[service];
            let assignment = problem.assign(demand, &mut ledger, &mut Chance::Random(&mut dice));
            if done >= searched {
                ranges[service].cover(demand, assignment, &mut scratch);
            }
        }
    }
    for &service in &busy[searched..] {
        if !leaves_nothing_to_luck(&problem.demands[service]) {
            ranges[service].basis = Basis::Sampled(runs);
        }
    }
}

/// Whether the service ends the same way whatever the others do.
fn leaves_nothing_to_luck(demand: &ServiceDemand) -> bool {
    let usable = demand.usable.len();
    usable == 0 || (demand.needs.is_empty() && (demand.is_global() || usable == 1))
}

/// The work of placing a service once.
fn cost(demand: &ServiceDemand) -> usize {
    let nodes = demand.kept.len();
    BATCH_COST + nodes + nodes * (demand.needs.len() + demand.spread.labels.len()) / 8 + demand.missing() as usize / 8
}

impl Problem {
    /// The work of placing every service once.
    pub fn cost(&self) -> usize {
        self.demands.iter().map(cost).sum()
    }
}

/// Nodes that no service can tell apart, so that outcomes which only swap them count as one.
struct Classes {
    /// For each node, the first of its class.
    first: Vec<usize>,
}

impl Classes {
    fn new(problem: &Problem) -> Classes {
        let mut hashes: Vec<u64> = (0..problem.nodes()).map(|node| problem.start.fingerprint(node, 0)).collect();
        let mut asked = vec![0_i64; problem.stock.resources.len()];
        for demand in &problem.demands {
            for leaf in demand.spread.leaves() {
                for &node in demand.spread.members(leaf) {
                    let usable = demand.fixed[node].overall().admits();
                    let place = if usable { leaf as u64 + 1 } else { 0 };
                    hashes[node] = mix(hashes[node], place << 32 | u64::from(demand.kept[node]));
                }
            }
            let tasks = i64::from(demand.wanted()) + 1;
            for need in &demand.needs {
                let most = need.least.max(need.takes).saturating_mul(tasks);
                asked[need.resource] = asked[need.resource].saturating_add(most);
            }
        }
        // Amounts beyond all that is asked for are as good as equal.
        for (amounts, &asked) in problem.stock.amounts.iter().zip(&asked) {
            for (hash, amount) in hashes.iter_mut().zip(amounts) {
                *hash = mix(*hash, amount.map_or(asked, |amount| amount.value.min(asked)) as u64);
            }
        }
        let mut firsts = FxHashMap::default();
        Classes { first: hashes.iter().enumerate().map(|(node, &hash)| *firsts.entry(hash).or_insert(node)).collect() }
    }

    fn fingerprints(&self, ledger: &Ledger) -> impl Iterator<Item = u64> {
        self.first.iter().enumerate().map(|(node, &first)| ledger.fingerprint(node, first as u64))
    }
}
