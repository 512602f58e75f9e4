//! Which tasks are made and stopped when a service or a node changes.

use std::mem::take;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::node::{Availability, State};
use crate::model::policy::Abandonment;
use crate::model::service::Mode;
use crate::model::task::{Ending, UpdateStatus};
use crate::schedule::play::Play;
use crate::schedule::timeline::{Standing, Submission};
use crate::schedule::world::{Holder, Slot, Task, TaskState};

/// Up to this many slots, the sort that Swarm scales down by leaves equals in their order.
const STABLY_SORTED: usize = 12;

impl Play<'_> {
    pub(super) fn submit(&mut self, Submission { service, version, fit }: Submission) {
        let (nodes, mode) = (self.world.nodes.len(), self.timeline.version(service, version).mode);
        if mode.is_job() {
            // Any update runs a job again from the start.
            self.remove(service);
        }
        let roster = self.world.roster_mut(service);
        roster.fits.resize(version + 1, fit);
        (roster.exists, roster.version, roster.is_tried) = (true, version, false);
        if mode.is_global() {
            roster.slots.resize(nodes, Slot::default());
        }
        let slots = self.reconcile(service);
        self.begin_update(service, &slots);
    }

    /// Takes over a service whose tasks the input lists.
    pub(super) fn resume_service(&mut self, service: usize, status: UpdateStatus) {
        let slots = self.reconcile(service);
        self.world.is_tick_due = true;
        if status != UpdateStatus::Paused {
            self.resume_update(service, &slots, status);
        }
    }

    pub(super) fn remove(&mut self, service: usize) {
        self.cancel_update(service);
        (0..self.world.rosters[service].slots.len()).for_each(|slot| self.stop_slot(service, slot));
        let roster = self.world.roster_mut(service);
        (roster.exists, roster.progress, roster.slots) = (false, None, Vec::new());
        self.requeue(service);
    }

    /// Makes and stops tasks until there are as many slots as the mode asks for. Gives those that an update may replace.
    fn reconcile(&mut self, service: usize) -> Vec<usize> {
        self.cancel_update(service);
        self.world.work += self.world.rosters[service].slots.len();
        let mode = self.current(service).mode;
        let Some(wanted) = mode.tasks() else {
            self.requeue(service);
            return (0..self.world.nodes.len()).filter(|&node| self.reconcile_node(service, node)).collect();
        };
        let lineage = &self.timeline.services[service];
        let slots = &mut self.world.roster_mut(service).slots;
        slots.retain(|slot| !slot.occupants(lineage).is_empty());
        slots.sort_by_key(|slot| slot.number);
        let is_done = |slot: &&Slot| mode.is_job() && slot.abandonment(lineage) == Some(Abandonment::Completed);
        let wanted = (wanted + slots.iter().filter(is_done).count() as u64).min(mode.completions().unwrap_or(wanted));
        let wanted = usize::try_from(wanted).unwrap_or(usize::MAX);
        if slots.len() > wanted && !mode.is_job() {
            self.scale_down(service, wanted);
        }
        let slots = &mut self.world.roster_mut(service).slots;
        let taken: FxHashSet<u32> = slots.iter().map(|slot| slot.number).collect();
        let numbers = (u32::from(!mode.is_job())..u32::MAX).filter(|number| !taken.contains(number));
        let missing = wanted.saturating_sub(slots.len());
        slots.extend(numbers.take(missing).map(|number| Slot { number, ..Slot::default() }));
        slots.sort_by_key(|slot| slot.number);
        let (new, old): (Vec<usize>, Vec<usize>) =
            (0..slots.len()).partition(|&slot| slots[slot].occupants(lineage).is_empty());
        self.requeue(service);
        for slot in new {
            self.make_task(service, slot, Task::default());
        }
        if mode.is_job() { Vec::new() } else { old }
    }

    /// Makes the scheduler's queue anew, as the slots have changed places.
    fn requeue(&mut self, service: usize) {
        self.world.waiting.retain(|&other| other != service);
        let roster = self.world.roster_mut(service);
        let is_queued = |slot: &Slot| slot.tasks.iter().any(|task| task.state == TaskState::Pending);
        roster.queued = roster.slots.iter().positions(is_queued).collect();
        if !roster.queued.is_empty() {
            self.world.waiting.push(service);
        }
    }

    /// Keeps each node's first slot, then each node's second, and so on. Slots without a single node come last.
    fn scale_down(&mut self, service: usize, wanted: usize) {
        let (lineage, slots) = (&self.timeline.services[service], &self.world.rosters[service].slots);
        // A task on a node that is down was last heard to be running.
        let is_heard_running = |task: &Task| {
            task.state == TaskState::Silent && task.node.is_some_and(|node| self.world.nodes[node].is_silent())
        };
        let is_idle = |slot: &Slot| {
            slot.tasks.iter().all(|task| task.host().is_none()) && !slot.occupants(lineage).iter().any(is_heard_running)
        };
        let mut seen: FxHashMap<usize, usize> = FxHashMap::default();
        let mut depth = |slot: usize| match slots[slot].occupants(lineage) {
            [Task { node: Some(node), .. }] => *seen.entry(*node).and_modify(|depth| *depth += 1).or_default(),
            _ => usize::MAX,
        };
        let by_health = (0..slots.len()).sorted_by_key(|&slot| is_idle(&slots[slot]));
        let mut ranked: Vec<(usize, usize)> = by_health.map(|slot| (depth(slot), slot)).collect();
        ranked.sort_by_key(|&(depth, _)| depth);
        if ranked.len() > STABLY_SORTED {
            let cut = ranked[wanted].0;
            let tied = ranked.partition_point(|it| it.0 < cut)..ranked.partition_point(|it| it.0 <= cut);
            let spared = wanted - tied.start;
            self.luck.select(&mut ranked[tied], spared, |&(_, slot)| slot as u64);
        }
        for &(_, slot) in &ranked[wanted..] {
            self.stop_slot(service, slot);
            self.world.roster_mut(service).slots[slot].last = None;
        }
        self.world.roster_mut(service).slots.retain(|slot| !slot.occupants(lineage).is_empty());
    }

    /// Brings a global service's slot in line. Gives whether an update may replace its task.
    fn reconcile_node(&mut self, service: usize, node: usize) -> bool {
        let (standing, current) = (self.world.nodes[node], self.current(service));
        if !standing.keeps_tasks() || self.current_fit(service).is_barred(node) {
            self.stop_slot(service, node);
            return false;
        }
        let slot = &self.world.rosters[service].slots[node];
        let is_occupied = !slot.occupants(&self.timeline.services[service]).is_empty();
        if !is_occupied && self.is_offered(service, node) {
            self.make_task(service, node, Task::default());
        }
        is_occupied && standing.availability == Availability::Active && !current.mode.is_job()
    }

    fn is_offered(&self, service: usize, node: usize) -> bool {
        let current = self.current(service);
        current.is_defined
            && gets_global_task(self.world.nodes[node], current.mode)
            && self.current_fit(service).meets_constraints(node)
    }

    pub(super) fn change_nodes(&mut self, changes: &[(usize, Standing)]) {
        for &(node, standing) in changes {
            self.world.nodes[node] = standing;
            self.world.unreviewed.push(node);
        }
        if self.world.unreviewed.is_empty() {
            return;
        }
        let mut nodes = take(&mut self.world.unreviewed);
        nodes.sort_unstable();
        nodes.dedup();
        let services = 0..self.world.rosters.len();
        services.clone().for_each(|service| self.silence(service, &nodes));
        if !self.world.has_leader {
            self.world.unreviewed = nodes;
            return;
        }
        let standings = &self.world.nodes;
        let ended = self.world.lost.extract_if(.., |holder| !standings[holder.node].is_silent()).collect_vec();
        for holder in ended {
            self.release(holder);
        }
        self.release_strangers();
        services.for_each(|service| self.review(service, &nodes));
        self.world.freed.extend(nodes);
        self.world.is_tick_due = true;
    }

    /// The slots that may have a task on one of the nodes.
    fn slots_on(&mut self, service: usize, nodes: &[usize]) -> Vec<usize> {
        self.world.work += nodes.len();
        let roster = &self.world.rosters[service];
        if !roster.exists {
            return Vec::new();
        } else if self.current(service).mode.is_global() {
            return nodes.to_vec();
        } else if roster.silent == 0 && nodes.iter().all(|&node| roster.own[node] == 0) {
            return Vec::new();
        }
        let is_there = |task: &Task| task.node.is_some_and(|node| nodes.binary_search(&node).is_ok());
        self.world.work += roster.slots.len();
        roster.slots.iter().positions(|slot| slot.tasks.iter().any(is_there)).collect()
    }

    /// Tasks on a node that is down serve nobody, whether or not there is a leader to notice.
    fn silence(&mut self, service: usize, nodes: &[usize]) {
        for slot in self.slots_on(service, nodes) {
            for position in 0..self.world.rosters[service].slots[slot].tasks.len() {
                let task = self.world.rosters[service].slots[slot].tasks[position];
                if task.host().is_some_and(|node| self.world.nodes[node].state == State::Down) {
                    let holder = self.mark_silent(service, slot, position);
                    self.world.lost.extend(holder);
                }
            }
        }
    }

    fn mark_silent(&mut self, service: usize, slot: usize, position: usize) -> Option<Holder> {
        let task = self.world.rosters[service].slots[slot].tasks[position];
        let holder = self.retire(service, slot, &task);
        let roster = self.world.roster_mut(service);
        roster.slots[slot].tasks[position].state = TaskState::Silent;
        (roster.silent, roster.is_touched) = (roster.silent + 1, true);
        holder
    }

    /// Any update of a node has its tasks held against the service's newest constraints.
    fn review(&mut self, service: usize, nodes: &[usize]) {
        for slot in self.slots_on(service, nodes) {
            let mode = self.current(service).mode;
            for position in (0..self.world.rosters[service].slots[slot].tasks.len()).rev() {
                let task = self.world.rosters[service].slots[slot].tasks[position];
                let Some(node) = task.node.filter(|node| nodes.binary_search(node).is_ok()) else { continue };
                let standing = self.world.nodes[node];
                // The orchestrator of jobs does not watch nodes.
                let is_watched = !mode.is_job() || !standing.is_member || (mode.is_global() && standing.is_silent());
                if !standing.keeps_tasks() && is_watched {
                    self.restart(service, slot, position, Ending::Stopped);
                } else if standing.is_silent() {
                    // Its task counts until the node is back or removed.
                } else if task.state == TaskState::Silent
                    || (standing.availability == Availability::Active && self.current_fit(service).is_barred(node))
                {
                    self.reject(service, slot, position);
                }
            }
            if mode == Mode::Global && self.is_offered(service, slot) {
                self.renew_node(service, slot);
            }
        }
    }

    /// An outdated global task is replaced as soon as its node is updated, whatever the update's settings say.
    fn renew_node(&mut self, service: usize, node: usize) {
        let occupants = self.world.rosters[service].slots[node].occupants(&self.timeline.services[service]);
        let has_clean = occupants.iter().any(|task| !self.is_dirty(service, task));
        for position in (0..self.world.rosters[service].slots[node].tasks.len()).rev() {
            if self.is_dirty(service, &self.world.rosters[service].slots[node].tasks[position]) {
                self.stop_task(service, node, position, Ending::Stopped);
            }
        }
        if !has_clean {
            self.make_task(service, node, Task::default());
        }
    }

    /// Any one of the tasks that run exits with an error. Only a leader replaces it.
    pub(super) fn fail_task(&mut self, service: usize) {
        let roster = &self.world.rosters[service];
        self.world.work += roster.slots.len();
        let mut slots: Vec<usize> =
            roster.slots.iter().positions(|slot| slot.tasks.iter().any(|task| task.host().is_some())).collect();
        let count = slots.len().min(1);
        let Some(&slot) = self.choose_slots(service, &mut slots, count).first() else { return };
        let tasks = &self.world.rosters[service].slots[slot].tasks;
        let Some((position, &task)) = tasks.iter().find_position(|task| task.host().is_some()) else { return };
        if self.world.has_leader {
            self.reject(service, slot, position);
        } else if let Some(holder) = self.mark_silent(service, slot, position) {
            self.release(holder);
            self.world.unreviewed.extend(task.node);
        }
    }

    /// The manager itself declares the task ended, so what it held is free at once.
    pub(super) fn reject(&mut self, service: usize, slot: usize, position: usize) {
        let stopping = self.world.stopping.len();
        self.restart(service, slot, position, Ending::Failed);
        self.world.stopping.split_off(stopping).into_iter().for_each(|holder| self.release(holder));
    }

    /// Stops a task, and makes its successor from the newest version if its own restart policy allows.
    fn restart(&mut self, service: usize, slot: usize, position: usize, ending: Ending) {
        let task = self.stop_task(service, slot, position, ending);
        let (current, policy) = (self.current(service), self.timeline.version(service, task.version).restart);
        if policy.objection(ending, task.restarts).is_some()
            || (current.mode.is_global() && !self.is_offered(service, slot))
        {
            return;
        }
        // Attempts are counted for each version by itself.
        let spent = if task.version == self.world.rosters[service].version { task.restarts } else { 0 };
        let restarts = if current.restart.remembers_attempts() { spent.saturating_add(1) } else { 0 };
        self.make_task(service, slot, Task { restarts, ..Task::default() });
    }
}

/// Whether a node that meets the constraints gets a task of a global service, which may then have to wait.
pub(super) fn gets_global_task(standing: Standing, mode: Mode) -> bool {
    standing.availability == Availability::Active
        && if mode.is_job() { standing.state == State::Ready } else { standing.state != State::Down }
}
