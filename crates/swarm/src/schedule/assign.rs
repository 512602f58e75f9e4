//! One run of the scheduler: the pending tasks of each version of a service are placed as one batch.

use std::mem::take;

use itertools::Itertools;

use crate::schedule::batch::{Batch, Seat};
use crate::schedule::chance::{Chance, Luck};
use crate::schedule::fit::Fit;
use crate::schedule::play::{Play, TaskEvent};
use crate::schedule::symmetry::slot_signature;
use crate::schedule::timeline::{Timeline, Version};
use crate::schedule::volumes;
use crate::schedule::world::{Task, TaskState, World};

/// The fixed work of a batch.
const BATCH_WORK: usize = 30;

/// The pending tasks of one version of a service.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    service: usize,
    version: usize,
}

/// Where the tasks of one version could go, as things stand.
struct Vacancies<'a> {
    timeline: &'a Timeline,
    world: &'a World,
    version: &'a Version,
    fit: &'a Fit,
    own: &'a [u32],
}

impl Group {
    fn holds(self, task: &Task) -> bool {
        task.state == TaskState::Pending && task.version == self.version
    }

    fn kind(self) -> u64 {
        (self.service as u64) << 32 | self.version as u64
    }
}

impl Vacancies<'_> {
    /// How many more tasks a node that suits them has room for.
    fn room(&self, node: usize) -> u32 {
        let Vacancies { timeline, world, version, .. } = self;
        let has_volumes =
            || version.claims.is_empty() || volumes::choose(timeline, world, version, node, &mut |_| 0).is_some();
        if !world.nodes[node].takes_tasks() || !has_volumes() {
            return 0;
        }
        world.ledger.room(&timeline.stock, &version.needs, node).min(version.cap.saturating_sub(self.own[node]))
    }

    fn takes_one(&self, node: usize) -> bool {
        self.fit.suits(node) && self.room(node) > 0
    }

    fn seat(&self, node: usize, room: u32) -> Seat {
        Seat { node, own: self.own[node], total: self.world.ledger.tasks[node], room, placed: 0, twin: 0 }
    }

    /// Adds those of a spread group's nodes that rank first for a single task.
    fn best_seats(&self, group: usize, seats: &mut Vec<Seat>) {
        let (start, mut best) = (seats.len(), u64::MAX);
        for &node in &self.fit.candidates[self.fit.stretches[group].clone()] {
            let seat = self.seat(node as usize, 1);
            if seat.rank() <= best && self.room(seat.node) > 0 {
                if seat.rank() < best {
                    best = seat.rank();
                    seats.truncate(start);
                }
                seats.push(seat);
            }
        }
    }

    /// A node for each of so many tasks, as far as there is room.
    fn place(&self, tasks: u32, chance: &mut Chance<'_>) -> Vec<usize> {
        let spread = &*self.fit.spread;
        let standing = if spread.labels.is_empty() { vec![0] } else { spread.totals(self.own) };
        let best_seats = |group: usize, seats: &mut Vec<Seat>| self.best_seats(group, seats);
        let stretches = self.fit.stretches.clone();
        let mut batch = Batch { spread, seats: Vec::new(), stretches, standing, unplaced: tasks, best_seats: None };
        if tasks == 1 && matches!(chance, Chance::Random(_)) {
            batch.best_seats = Some(&best_seats);
        } else {
            let seat = |&node: &u32| self.seat(node as usize, self.room(node as usize).min(tasks));
            batch.seats.reserve(self.fit.candidates.len());
            batch.seats.extend(self.fit.candidates.iter().map(seat).filter(|seat| seat.room > 0));
            let before = |position: usize| batch.seats.partition_point(|seat| spread.positions[seat.node] < position);
            let members = spread.groups.iter().map(|group| &group.members);
            batch.stretches = members.map(|members| before(members.start)..before(members.end)).collect();
        }
        batch.run(chance);
        batch.seats.iter().flat_map(|seat| std::iter::repeat_n(seat.node, seat.placed as usize)).collect()
    }
}

impl Play<'_> {
    fn vacancies(&self, Group { service, version }: Group) -> Vacancies<'_> {
        let (fit, version) = (self.fit(service, version), self.timeline.version(service, version));
        Vacancies { timeline: self.timeline, world: &self.world, version, fit, own: &self.world.rosters[service].own }
    }

    /// Tasks that are tied to their nodes come first, and then the batches in no fixed order.
    pub(super) fn tick(&mut self) {
        let is_due = take(&mut self.world.is_tick_due);
        let freed = if is_due { take(&mut self.world.freed) } else { Vec::new() };
        self.world.work += self.world.waiting.len() * (1 + freed.len());
        let (mut tied, mut batches) = (Vec::new(), Vec::new());
        for &service in &self.world.waiting {
            let is_global = self.current(service).mode.is_global();
            if (is_due || is_global) && self.is_worth_a_try(service, &freed) {
                (if is_global { &mut tied } else { &mut batches }).extend(self.groups(service));
            }
        }
        let competes = |group: &&Group| self.timeline.version(group.service, group.version).holds_anything();
        if tied.iter().filter(competes).count() > 1 {
            self.luck.arrange(&mut tied, |group| group.kind());
        }
        self.luck.arrange(&mut batches, |group| group.kind());
        for &group in &tied {
            self.confirm(group);
        }
        for &group in &batches {
            self.place(group);
        }
        for service in tied.iter().chain(&batches).map(|group| group.service) {
            let roster = self.world.roster_mut(service);
            let slots = &roster.slots;
            roster.queued.retain(|&slot| slots[slot].tasks.iter().any(|task| task.state == TaskState::Pending));
            roster.is_tried = true;
            if roster.queued.is_empty() {
                self.world.waiting.retain(|&other| other != service);
            }
        }
    }

    fn is_worth_a_try(&self, service: usize, freed: &[usize]) -> bool {
        let (roster, current) = (&self.world.rosters[service], self.current(service));
        let vacancies = self.vacancies(Group { service, version: roster.version });
        !roster.is_tried
            || !current.claims.is_empty()
            || freed.iter().any(|&node| match roster.slots.get(node) {
                Some(slot) if current.mode.is_global() => slot.tasks.iter().any(Task::is_waiting),
                _ => vacancies.takes_one(node),
            })
    }

    fn groups(&self, service: usize) -> impl Iterator<Item = Group> {
        let roster = &self.world.rosters[service];
        let tasks = roster.queued.iter().flat_map(|&slot| &roster.slots[slot].tasks);
        let versions = tasks.filter(|task| task.state == TaskState::Pending).map(|task| task.version);
        versions.dedup().sorted_unstable().dedup().map(move |version| Group { service, version })
    }

    /// The slot of each of a group's tasks.
    fn members(&mut self, group: Group) -> Vec<usize> {
        let roster = self.world.roster_mut(group.service);
        roster.queued.sort_unstable();
        roster.queued.dedup();
        let of_slot =
            |&slot: &usize| roster.slots[slot].tasks.iter().filter(|task| group.holds(task)).map(move |_| slot);
        let members: Vec<usize> = roster.queued.iter().flat_map(of_slot).collect();
        self.world.work += members.len();
        members
    }

    /// Starts each global task whose node has room for it.
    fn confirm(&mut self, group: Group) {
        let mut nodes = self.members(group);
        if volumes::is_contended(self.timeline, self.timeline.version(group.service, group.version)) {
            self.luck.arrange(&mut nodes, |&node| node as u64);
        }
        for node in nodes {
            if self.vacancies(group).takes_one(node) {
                self.start_task(group, node, node);
            }
        }
    }

    fn place(&mut self, group: Group) {
        let mut slots = self.members(group);
        slots.reverse();
        // Where one task's volume can be denied to the next, each sees what those before it have taken.
        let is_contended = volumes::is_contended(self.timeline, self.timeline.version(group.service, group.version));
        while !slots.is_empty() {
            let mut nodes = self.find_nodes(group, if is_contended { 1 } else { slots.len() as u32 });
            let chosen = self.choose_slots(group.service, &mut slots, nodes.len());
            if self.are_told_apart(group, &chosen) {
                self.luck.arrange(&mut nodes, |&node| node as u64);
            }
            chosen.iter().zip(&nodes).for_each(|(&slot, &node)| self.start_task(group, slot, node));
            if nodes.is_empty() || !is_contended {
                break;
            }
        }
        let roster = self.world.roster_mut(group.service);
        if group.version != roster.version {
            for slot in slots {
                let tasks = roster.slots[slot].tasks.iter_mut();
                tasks.filter(|task| group.holds(task)).for_each(|task| task.state = TaskState::Stranded);
            }
        }
    }

    fn find_nodes(&mut self, group: Group, tasks: u32) -> Vec<usize> {
        let (timeline, world) = (self.timeline, &self.world);
        let (fit, version) = (self.fit(group.service, group.version), timeline.version(group.service, group.version));
        let vacancies = Vacancies { timeline, world, version, fit, own: &world.rosters[group.service].own };
        let claimed: usize = version.claims.iter().map(|claim| claim.volumes.len()).sum();
        let mut work = BATCH_WORK + fit.spread.groups.len() + world.nodes.len() * fit.spread.labels.len() / 8;
        work += fit.candidates.len() * (8 + version.needs.len() + 8 * claimed) / if tasks == 1 { 24 } else { 8 };
        let nodes = match &mut self.luck {
            Luck::Shown(dice) | Luck::Drawn(dice) => vacancies.place(tasks, &mut Chance::Random(dice)),
            Luck::Exhaustive(odometer, classes) => {
                let print = classes.fingerprint(timeline, world);
                work += print.work + fit.candidates.len();
                vacancies.place(tasks, &mut Chance::Exhaustive(odometer, &print.nodes))
            }
        };
        self.world.work += work;
        nodes
    }

    /// Takes so many of the slots, which Swarm goes through in no fixed order. The outcome that is shown takes the last.
    pub(super) fn choose_slots(&mut self, service: usize, slots: &mut Vec<usize>, count: usize) -> Vec<usize> {
        let (lineage, roster) = (&self.timeline.services[service], &self.world.rosters[service]);
        if count < slots.len() && matches!(self.luck, Luck::Exhaustive(..)) {
            let kind = |&slot: &usize| (slot_signature(lineage, roster, slot, &|node| node as u64), slot);
            let mut kinds: Vec<(u64, usize)> = slots.iter().map(kind).collect();
            self.world.work += kinds.len();
            self.luck.select(&mut kinds, count, |&(kind, _)| kind);
            *slots = kinds.into_iter().rev().map(|(_, slot)| slot).collect();
        } else if let Luck::Drawn(dice) = &mut self.luck {
            for end in (slots.len() - count..slots.len()).rev() {
                slots.swap(dice.below(end + 1), end);
            }
        }
        slots.drain(slots.len() - count..).rev().collect()
    }

    /// Whether it can matter later which of these slots gets which node.
    fn are_told_apart(&self, group: Group, slots: &[usize]) -> bool {
        let roster = &self.world.rosters[group.service];
        let tasks = slots.iter().flat_map(|&slot| &roster.slots[slot].tasks).filter(|task| group.holds(task));
        self.timeline.services[group.service].is_scaled_down || !tasks.map(|task| task.restarts).all_equal()
    }

    fn start_task(&mut self, group: Group, slot: usize, node: usize) {
        let (service, serial) = (group.service, self.world.serial);
        let roster = self.world.roster_mut(service);
        let Some(position) = roster.slots[slot].tasks.iter().position(|task| group.holds(task)) else { return };
        let task = &mut roster.slots[slot].tasks[position];
        let is_awaited = take(&mut task.is_awaited);
        (task.state, task.node, task.serial) = (TaskState::Running, Some(node), serial);
        let task = *task;
        roster.own[node] += 1;
        (roster.running, roster.is_touched) = (roster.running + 1, true);
        self.world.serial += 1;
        self.world.ledger.add(&self.timeline.version(service, group.version).needs, node, 1);
        self.attach(service, &task, node);
        self.record(service, slot, &task, TaskEvent::Starts);
        if is_awaited {
            self.finish_slot(service, slot, position);
        }
    }
}
