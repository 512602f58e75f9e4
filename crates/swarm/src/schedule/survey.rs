//! Certainty and luck: the fewest and most tasks that Swarm's random choices can put on each node and in each group.
//!
//! Every outcome is tried for as long as a fixed budget of work lasts, and the services after that are sampled.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::schedule::chance::{Dice, Luck, Odometer};
use crate::schedule::ledger::Ledger;
use crate::schedule::play::Play;
use crate::schedule::range::{Basis, Range, Ranges};
use crate::schedule::symmetry::Classes;
use crate::schedule::timeline::Timeline;
use crate::schedule::world::World;

/// Budgets count the nodes and tasks looked at, so that the answer is the same on every machine.
const SEARCH_BUDGET: usize = 2_000_000;
const SAMPLE_BUDGET: usize = 4_000_000;
/// More services than this, deployed together, have too many orders for the budget.
const MOST_SEARCHED_TOGETHER: usize = 14;
const MOST_SAMPLES: usize = 4000;
/// With fewer samples than this for each node, many nodes are never seen at their fewest or most.
const SAMPLES_PER_NODE: usize = 20;

struct Survey<'a> {
    timeline: &'a Timeline,
    classes: Classes,
    /// By service.
    ranges: Vec<Ranges>,
    /// By service, whether every outcome has been seen.
    is_exact: Vec<bool>,
    budget: usize,
}

/// The ranges of every service. `shown` is the outcome on display, which they are sure to cover.
pub fn survey(timeline: &Timeline, shown: &World) -> Vec<Ranges> {
    let services = 0..timeline.services.len();
    let ranges = services.clone().map(|service| Ranges::of_one(timeline, shown, service, Basis::Exact)).collect();
    let is_exact = timeline.services.iter().map(|lineage| !lineage.exists()).collect();
    let mut survey = Survey { timeline, classes: Classes::new(timeline), ranges, is_exact, budget: SEARCH_BUDGET };
    if survey.search().is_none() {
        survey.sample(shown);
    }
    for ranges in &mut survey.ranges {
        share(&mut ranges.nodes, &survey.classes.first);
    }
    survey.ranges
}

/// Every way in which a timeline can end, but for those that only swap nodes which are alike and have the same mark.
/// `None` if they are too many.
pub fn every_outcome(timeline: &Timeline, marks: &[u64]) -> Option<Vec<World>> {
    let classes = Classes::of_whole_outcomes(timeline, marks);
    let mut survey = Survey { timeline, classes, ranges: Vec::new(), is_exact: Vec::new(), budget: SEARCH_BUDGET };
    timeline.phases.iter().try_fold(vec![timeline.opening.clone()], |worlds, _| survey.search_phase(worlds, false))
}

/// The outcomes that a sample is made of, in turn.
pub fn sampled(timeline: &Timeline, seed: usize) -> Play<'_> {
    Play::new(timeline, Luck::Drawn(Dice::new(seed as u64 + 1)))
}

/// How many outcomes are sampled, if each takes as much work as this one.
pub fn sample_size(shown: &World) -> usize {
    (SAMPLE_BUDGET / (shown.work + shown.size() + shown.rosters.len() * shown.nodes.len() / 2 + 1))
        .clamp(1, MOST_SAMPLES)
}

/// Gives each node the range of all that have the same first.
fn share(ranges: &mut [Range], first: &[usize]) {
    let mut merged = vec![Range::NOTHING; ranges.len()];
    ranges.iter().zip(first).for_each(|(&range, &first)| merged[first].cover(range));
    ranges.iter_mut().zip(first).for_each(|(range, &first)| *range = merged[first]);
}

impl Survey<'_> {
    /// `None` if the budget ran out.
    fn search(&mut self) -> Option<()> {
        let (timeline, tail) = (self.timeline, self.timeline.tail());
        let mut worlds = vec![timeline.opening.clone()];
        for _ in 0..tail {
            worlds = self.search_phase(worlds, false)?;
        }
        for (service, _) in timeline.newcomers().into_iter().enumerate().filter(|&(_, is_new)| !is_new) {
            for world in &worlds {
                self.ranges[service].cover(timeline, world, service);
            }
            self.is_exact[service] = true;
        }
        for phase in &timeline.phases[tail..] {
            worlds = self.search_phase(worlds, true)?;
            phase.submissions.iter().for_each(|submission| self.is_exact[submission.service] = true);
        }
        Some(())
    }

    /// Every distinct way in which the next phase can end.
    fn search_phase(&mut self, mut open: Vec<World>, is_in_tail: bool) -> Option<Vec<World>> {
        let (timeline, mut seen, mut ended) = (self.timeline, FxHashSet::default(), Vec::new());
        if timeline.phases.get(open.first()?.phase)?.submissions.len() > MOST_SEARCHED_TOGETHER {
            return None;
        }
        while let Some(world) = open.pop() {
            let mut odometer = Odometer::default();
            loop {
                let mut play = Play::resume(timeline, world.clone(), Luck::Exhaustive(&mut odometer, &self.classes));
                let submitted = play.advance();
                let next = play.world;
                let print = self.classes.fingerprint(timeline, &next);
                self.budget = self.budget.checked_sub(next.work - world.work + next.size() + print.work)?;
                if let Some(service) = submitted.filter(|_| is_in_tail) {
                    self.ranges[service].cover(timeline, &next, service);
                }
                if seen.insert(print.whole()) {
                    (if next.is_at_rest() { &mut ended } else { &mut open }).push(next);
                }
                if !odometer.advance() {
                    break;
                }
            }
        }
        Some(ended)
    }

    fn sample(&mut self, shown: &World) {
        let (timeline, runs, newcomers) = (self.timeline, sample_size(shown), self.timeline.newcomers());
        // What no outcome has touched stays as the input has it.
        let is_open = |&service: &usize| !self.is_exact[service];
        let open: Vec<usize> = (0..self.ranges.len()).filter(is_open).collect();
        let mut is_touched: Vec<bool> = shown.rosters.iter().map(|roster| roster.is_touched).collect();
        for world in (0..runs).filter_map(|seed| sampled(timeline, seed).finish().ok()) {
            for &service in &open {
                self.ranges[service].cover(timeline, &world, service);
                is_touched[service] |= world.rosters[service].is_touched;
            }
        }
        for service in open {
            let is_foregone = newcomers[service] && leaves_nothing_to_luck(timeline, shown, service);
            if is_foregone || !(is_touched[service] || shown.rosters[service].is_stalled()) {
                continue;
            }
            self.ranges[service].basis = Basis::Sampled(runs);
            if runs < SAMPLES_PER_NODE * shown.nodes.len() {
                let first = self.lookalikes(service, shown);
                share(&mut self.ranges[service].nodes, &first);
            }
        }
    }

    /// For each node, the first that is the same to one service, though others may tell them apart.
    fn lookalikes(&self, service: usize, shown: &World) -> Vec<usize> {
        let (timeline, lineage) = (self.timeline, &self.timeline.services[service]);
        let (fit, needs) = (&timeline.fits[lineage.fit], &lineage.latest().needs);
        let mut first: Vec<usize> = (0..shown.nodes.len()).collect();
        let most = self.ranges[service].nodes.iter().map(|range| range.high).max().unwrap_or(0);
        let start: &Ledger = &timeline.opening.ledger;
        let mut firsts = FxHashMap::default();
        for leaf in fit.spread.leaves() {
            firsts.clear();
            for &node in fit.spread.members(leaf).iter().filter(|&&node| fit.suits(node)) {
                let room = start.room(&timeline.stock, needs, node).min(most);
                let key = (self.classes.histories[node], timeline.opening.rosters[service].own[node], room);
                first[node] = *firsts.entry(key).or_insert(node);
            }
        }
        first
    }
}

/// Whether a new service ends the same way whatever the others do.
fn leaves_nothing_to_luck(timeline: &Timeline, shown: &World, service: usize) -> bool {
    let (fit, version) = (&timeline.fits[timeline.services[service].fit], timeline.services[service].latest());
    let usable = fit.candidates.iter().filter(|&&node| shown.nodes[node as usize].takes_tasks()).count();
    usable == 0 || (!version.holds_anything() && (version.mode.is_global() || usable == 1))
}
