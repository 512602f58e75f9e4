//! The bounds on one service once the scheduler has placed what it can.

use std::sync::Arc;

use super::Guarantee;
use super::room::{Crowd, Room};
use crate::model::policy::UpdateOrder;
use crate::schedule::fit::Fit;
use crate::schedule::ledger::Need;
use crate::schedule::spread::Spread;
use crate::schedule::timeline::{Standing, Timeline, Version};

/// What the scheduler has to do for a service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    /// Place all its tasks, in one batch.
    Create,
    /// Replace its tasks, a few at a time.
    Update,
    /// Place those that wait.
    Refill,
}

pub(super) struct Placing<'a> {
    pub service: usize,
    timeline: &'a Timeline,
    standings: &'a [Standing],
    version: &'a Version,
    fit: &'a Fit,
    before: Arc<Guarantee>,
    errand: Errand,
    /// No node gains room for the service meanwhile.
    is_calm: bool,
}

impl<'a> Placing<'a> {
    /// Nothing if no task of the service can be waiting.
    pub(super) fn new(
        timeline: &'a Timeline,
        standings: &'a [Standing],
        service: usize,
        before: Arc<Guarantee>,
        errand: Errand,
        is_calm: bool,
    ) -> Option<Placing<'a>> {
        if !before.exists || (errand == Errand::Refill && before.running >= before.slots.high) {
            return None;
        }
        let (version, fit) = (timeline.version(service, before.version), &*timeline.fits[before.fit]);
        let is_calm = is_calm || version.needs.is_empty();
        Some(Placing { service, timeline, standings, version, fit, before, errand, is_calm })
    }

    pub(super) fn needs_room(&self) -> bool {
        !self.version.needs.is_empty()
    }

    /// The bounds if any task may go to any node that suits it.
    pub(super) fn widest(&self) -> Guarantee {
        let mut after = (*self.before).clone();
        if self.errand == Errand::Update {
            after.nodes.iter_mut().for_each(|range| range.low = 0);
            (after.running, after.slots.high) = (0, after.slots.high.saturating_add(self.overlap()));
        }
        let (waiting, tasks) = (after.slots.high.saturating_sub(after.running), after.slots.high);
        let cap = match (self.version.mode.is_global(), after.is_unpredictable) {
            (true, true) => 2,
            (true, false) => 1 + self.overlap().min(1),
            (false, true) => tasks,
            (false, false) => self.version.cap.min(tasks),
        };
        for (node, range) in after.nodes.iter_mut().enumerate() {
            if self.may_use(node) || (self.before.is_unpredictable && self.standings[node].takes_tasks()) {
                range.high = range.high.max(range.high.saturating_add(waiting).min(cap).min(self.most_on(node)));
            }
        }
        after.groups.iter_mut().for_each(|most| *most = most.saturating_add(waiting).min(tasks));
        after
    }

    /// The bounds among other services that are within theirs.
    pub(super) fn narrowest(&self, crowd: &Crowd) -> Guarantee {
        let mut after = self.widest();
        if after.is_unpredictable {
            return after;
        }
        let sure = self.sure_nodes(Spread::ROOT);
        let room = crowd.room(self.timeline, self.service, self.version, &sure);
        if self.errand == Errand::Update {
            if !self.is_update_sure(&room, &sure) {
                after.give_up();
                return after;
            }
            self.finish_update(&mut after);
        } else if !self.version.mode.is_global() && self.is_calm && self.fit.spread.is_known {
            self.level(&room, &mut after);
        }
        self.fill(&room, &sure, &mut after);
        after
    }

    /// How many tasks the node could hold if it had no others. Those of another version may take less.
    fn most_on(&self, node: usize) -> u32 {
        let fitting = |need: &Need| {
            let amount = self.timeline.stock.amounts[need.resource][node]?;
            u32::try_from(amount.value.saturating_add(amount.rounding).checked_div(need.takes)?).ok()
        };
        let has_one_version = self.timeline.services[self.service].versions.len() == 1;
        self.version.needs.iter().filter(|_| has_one_version).filter_map(fitting).min().unwrap_or(u32::MAX)
    }

    fn may_use(&self, node: usize) -> bool {
        self.standings[node].takes_tasks() && self.fit.suits(node)
    }

    /// Those of a spread group that take a task whenever they have room. A cluster volume may be in use elsewhere.
    fn sure_nodes(&self, group: usize) -> Vec<usize> {
        let is_sure =
            |&node: &usize| self.may_use(node) && self.fit.surely_suits(node) && self.version.claims.is_empty();
        self.fit.spread.members(group).iter().copied().filter(is_sure).collect()
    }

    /// How many new tasks run beside old ones during an update.
    fn overlap(&self) -> u32 {
        let (update, slots) = (self.version.update, self.before.slots.high);
        match u32::try_from(update.parallelism) {
            _ if self.errand != Errand::Update || update.order == UpdateOrder::StopFirst => 0,
            Ok(workers @ 1..) => workers.min(slots),
            _ => slots,
        }
    }

    /// Whether each new task finds a node, whichever old ones are left.
    fn is_update_sure(&self, room: &Room, sure: &[usize]) -> bool {
        if !self.version.mode.is_global() {
            let tasks = self.before.slots.high.saturating_add(self.overlap());
            return self.before.slots.is_certain() && room.capacity(sure, tasks) >= tasks;
        }
        let is_offered = |&node: &usize| self.standings[node].keeps_tasks() && !self.fit.is_barred(node);
        let offered = (0..self.standings.len()).filter(is_offered).count();
        self.before.slots.low > 0 && room.nodes_with_room(sure, 1 + self.overlap().min(1)) as usize == offered
    }

    fn finish_update(&self, after: &mut Guarantee) {
        after.slots = self.before.slots;
        let cap = if self.version.mode.is_global() { 1 } else { after.slots.high };
        for (node, range) in after.nodes.iter_mut().enumerate() {
            // On a node that is paused, a task that is up to date stays even against its constraints.
            let is_emptied = self.fit.is_barred(node) && self.standings[node].takes_tasks();
            range.high = if is_emptied { 0 } else { range.high.min(cap) };
        }
    }

    /// Lowers the most tasks on each node: it gets one only while the others of its group, if they have room, have
    /// nearly as many. Unless they were level, a batch may leave one node behind for each further task in it.
    fn level(&self, room: &Room, after: &mut Guarantee) {
        if self.errand == Errand::Create {
            after.is_level = self.version.claims.is_empty();
            self.share_out(room, Spread::ROOT, after.slots.high, Some(1), &mut after.groups);
        }
        let waiting = after.slots.high.saturating_sub(self.before.running);
        let uncounted = if after.is_level { 1 } else { waiting };
        for leaf in self.fit.spread.leaves() {
            let sure = self.sure_nodes(leaf);
            let (mut most, mut left) = (0, after.groups[leaf]);
            while left > 0 {
                most += 1;
                let others = room.nodes_with_room(&sure, most).saturating_sub(uncounted);
                if others == 0 {
                    most += left - 1;
                    break;
                }
                left = left.saturating_sub(1 + others);
            }
            for &node in self.fit.spread.members(leaf) {
                after.nodes[node].high = after.nodes[node].high.min(most).max(self.before.nodes[node].high);
            }
        }
    }

    /// Bounds the groups of a new service. If each group that can take a task has room for its part, they get equal
    /// parts but for one task in each round; a group that can take none costs a second round. `batches` is how often
    /// this group is given a share, if that is known.
    fn share_out(&self, room: &Room, group: usize, share: u32, batches: Option<u32>, groups: &mut [u32]) {
        groups[group] = groups[group].min(share);
        let (spread, children) = (&self.fit.spread, &self.fit.spread.groups[group].children);
        let is_open = |&child: &usize| spread.members(child).iter().any(|&node| self.may_use(node));
        let open: Vec<usize> = children.iter().copied().filter(is_open).collect();
        let ways = open.len() as u32;
        let has_second_round = open.len() < children.len() && share > ways;
        let rounds = batches.map(|batches| batches << u32::from(has_second_round));
        let part = rounds.and_then(|rounds| share.saturating_add(rounds * ways.checked_sub(1)?).checked_div(ways));
        let has_room = |&part: &u32| open.iter().all(|&child| room.capacity(&self.sure_nodes(child), part) >= part);
        let part = part.map(|part| part.min(share)).filter(has_room);
        for &child in &open {
            self.share_out(room, child, part.unwrap_or(share), part.and(rounds), groups);
        }
    }

    /// Raises the fewest tasks: either none waits, or every node that it may use is full.
    fn fill(&self, room: &Room, sure: &[usize], after: &mut Guarantee) {
        let lows = |nodes: &mut dyn Iterator<Item = usize>| nodes.map(|node| after.nodes[node].low).sum::<u32>();
        let elsewhere = lows(&mut (0..after.nodes.len())) - lows(&mut sure.iter().copied());
        if self.version.mode.is_global() {
            if after.slots.low > 0 {
                for &node in sure {
                    after.nodes[node].low = after.nodes[node].low.max(room.nodes_with_room(&[node], 1));
                }
                let placed = after.nodes.iter().map(|range| range.low).sum();
                after.running = after.running.max(elsewhere + room.nodes_with_room(sure, 1)).max(placed);
            }
            return;
        }
        let capacity = room.capacity(sure, after.slots.low).saturating_add(elsewhere);
        after.running = after.running.max(capacity.min(after.slots.low));
        let (running, all) = (u64::from(after.running), after.nodes.iter().map(|it| u64::from(it.high)).sum::<u64>());
        for range in &mut after.nodes {
            range.low = range.low.max(running.saturating_sub(all - u64::from(range.high)) as u32);
        }
    }
}
