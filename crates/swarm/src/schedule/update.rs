//! A rolling update: workers take the outdated slots in no fixed order, and each waits until its new task runs.

use itertools::Itertools;

use crate::model::policy::UpdateOrder;
use crate::model::revision::Revision;
use crate::model::task::{Ending, UpdateStatus};
use crate::schedule::play::{Play, TaskEvent};
use crate::schedule::world::{Progress, Task, Turn, Updater};

impl Play<'_> {
    /// Whether an update replaces a task.
    pub(super) fn is_dirty(&self, service: usize, task: &Task) -> bool {
        match self.current(service).revision_of(task.version) {
            Revision::Same => false,
            Revision::Placement => task.node.is_none_or(|node| self.current_fit(service).is_barred(node)),
            Revision::Task(_) | Revision::Forced => true,
        }
    }

    fn dirty_slots(&self, service: usize, slots: &[usize]) -> Vec<usize> {
        let (lineage, roster) = (&self.timeline.services[service], &self.world.rosters[service]);
        let is_dirty = |&slot: &usize| match roster.slots[slot].occupants(lineage) {
            [task] => self.is_dirty(service, task),
            tasks => !tasks.is_empty(),
        };
        slots.iter().copied().rev().filter(is_dirty).collect()
    }

    pub(super) fn begin_update(&mut self, service: usize, slots: &[usize]) {
        let dirty = self.dirty_slots(service, slots);
        if !dirty.is_empty() {
            self.hire(service, dirty, 0);
        }
    }

    /// Where the input shows an update under way, its workers are waiting for the new tasks that are pending.
    pub(super) fn resume_update(&mut self, service: usize, slots: &[usize], status: UpdateStatus) {
        let mut dirty = self.dirty_slots(service, slots);
        if dirty.is_empty() && status != UpdateStatus::Updating {
            return;
        }
        let mut busy_workers = 0;
        for &slot in slots {
            let tasks = &self.world.rosters[service].slots[slot].tasks;
            if let Some(position) = tasks.iter().position(|task| task.is_waiting() && !self.is_dirty(service, task)) {
                self.world.roster_mut(service).slots[slot].tasks[position].is_awaited = true;
                busy_workers += 1;
            }
        }
        dirty.retain(|&slot| !self.world.rosters[service].slots[slot].tasks.iter().any(|task| task.is_awaited));
        if busy_workers > 0 || !dirty.is_empty() {
            self.hire(service, dirty, busy_workers);
        }
    }

    fn hire(&mut self, service: usize, slots: Vec<usize>, busy_workers: usize) {
        let workers = match self.current(service).update.parallelism {
            0 => usize::MAX,
            workers => usize::try_from(workers).unwrap_or(usize::MAX),
        };
        let roster = self.world.roster_mut(service);
        for &slot in &slots {
            roster.slots[slot].turn = Turn::ToCome;
        }
        let idle_workers = workers.saturating_sub(busy_workers).min(slots.len());
        roster.updater = Some(Updater { slots, idle_workers, busy_workers });
        roster.progress = Some(Progress { version: roster.version, before: roster.running, fewest: roster.running });
        if self.is_journalled(service) {
            self.open_journal(service);
        }
        self.carry_on(service);
    }

    fn open_journal(&mut self, service: usize) {
        let slots = self.world.rosters[service].slots.iter().enumerate();
        let tasks = slots.flat_map(|(index, slot)| slot.tasks.iter().map(move |task| (index, task)));
        let pending = tasks.clone().filter(|(_, task)| task.is_waiting()).count() as u32;
        let running = tasks.filter(|(_, task)| task.host().is_some());
        let before = running.map(|(slot, task)| self.entry(service, slot, task, TaskEvent::Starts)).collect();
        if let Some(journal) = &mut self.journal {
            (journal.before, journal.pending_before, journal.entries) = (before, pending, Vec::new());
        }
    }

    /// A new version ends the update to the one before, wherever that has got to.
    pub(super) fn cancel_update(&mut self, service: usize) {
        if self.world.rosters[service].updater.is_none() {
            return;
        }
        self.world.movable.retain(|&other| other != service);
        let roster = self.world.roster_mut(service);
        (roster.updater, roster.progress) = (None, None);
        for slot in &mut roster.slots {
            slot.turn = Turn::Over;
            slot.tasks.iter_mut().for_each(|task| task.is_awaited = false);
        }
    }

    /// Every idle worker takes a slot.
    pub(super) fn update_round(&mut self, service: usize) {
        let mut begun = Vec::new();
        loop {
            let slots = self.next_slots(service);
            if slots.is_empty() {
                break;
            }
            begun.extend(slots.into_iter().filter(|&slot| self.update_slot(service, slot)));
        }
        self.carry_on(service);
        self.settle();
        if self.is_journalled(service) {
            for slot in begun {
                let awaited =
                    self.world.rosters[service].slots[slot].tasks.iter().find(|task| task.is_awaited).copied();
                if let Some(task) = &awaited {
                    self.record(service, slot, task, TaskEvent::Waits);
                }
            }
        }
    }

    fn next_slots(&mut self, service: usize) -> Vec<usize> {
        let Some(updater) = &mut self.world.roster_mut(service).updater else { return Vec::new() };
        let mut slots = std::mem::take(&mut updater.slots);
        let count = updater.idle_workers.min(slots.len());
        let chosen = self.choose_slots(service, &mut slots, count);
        self.world
            .roster_mut(service)
            .updater
            .iter_mut()
            .for_each(|updater| updater.slots = std::mem::take(&mut slots));
        chosen
    }

    /// Gives whether the worker has a new task to wait for.
    fn update_slot(&mut self, service: usize, slot: usize) -> bool {
        let stops_first = self.current(service).update.order == UpdateOrder::StopFirst;
        let turn = std::mem::take(&mut self.world.roster_mut(service).slots[slot].turn);
        let clean = self.world.rosters[service].slots[slot].tasks.iter().position(|task| !self.is_dirty(service, task));
        match (turn, clean) {
            // The worker fails to stop a task that is gone, and that undoes the making of the new one.
            (Turn::Overtaken, _) if stops_first => return false,
            (Turn::ToCome, Some(clean)) => {
                self.stop_others(service, slot, clean);
                return false;
            }
            _ if stops_first => self.stop_slot(service, slot),
            _ => {}
        }
        self.make_task(service, slot, Task { is_awaited: true, ..Task::default() });
        if let Some(updater) = &mut self.world.roster_mut(service).updater {
            updater.idle_workers -= 1;
            updater.busy_workers += 1;
        }
        true
    }

    fn stop_others(&mut self, service: usize, slot: usize, spared: usize) {
        let tasks = self.world.rosters[service].slots[slot].tasks.len();
        for position in (0..tasks).rev().filter(|&position| position != spared) {
            self.stop_task(service, slot, position, Ending::Stopped);
        }
    }

    /// The task that a worker waited for runs.
    pub(super) fn finish_slot(&mut self, service: usize, slot: usize, position: usize) {
        self.stop_others(service, slot, position);
        if let Some(updater) = &mut self.world.roster_mut(service).updater {
            updater.busy_workers -= 1;
            updater.idle_workers += 1;
        }
        self.carry_on(service);
    }

    fn carry_on(&mut self, service: usize) {
        let Some(updater) = &self.world.rosters[service].updater else { return };
        if updater.slots.is_empty() && updater.busy_workers == 0 {
            self.world.roster_mut(service).updater = None;
        } else if !updater.slots.is_empty() && updater.idle_workers > 0 && !self.world.movable.iter().contains(&service)
        {
            self.world.movable.push_back(service);
        }
    }
}
