//! Plays a timeline, one move at a time. A move is a version that is submitted, or a round of a rolling update.

use std::mem::take;

use base::diagnostic::Diagnostic;
use base::limits::SWARM_WORK;
use base::span::Span;

use crate::model::node::State;
use crate::model::revision::Revision;
use crate::model::task::Ending;
use crate::schedule::chance::Luck;
use crate::schedule::fit::Fit;
use crate::schedule::timeline::{Phase, Standing, Timeline, Version};
use crate::schedule::world::{Holder, Task, TaskState, Turn, World};

/// The fixed work of a move, and of making or stopping a task.
const MOVE_WORK: usize = 30;
const TASK_WORK: usize = 4;

pub struct Play<'a> {
    pub timeline: &'a Timeline,
    pub world: World,
    pub luck: Luck<'a>,
    /// By service, its place among those that are deployed together, instead of the input's.
    pub ranks: Option<&'a [usize]>,
    pub journal: Option<Journal>,
}

/// What happens to one service's tasks during its latest update.
#[derive(Debug, Default)]
pub struct Journal {
    pub service: usize,
    /// The tasks that ran when it began.
    pub before: Vec<Entry>,
    pub pending_before: u32,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub event: TaskEvent,
    pub slot: u32,
    pub node: Option<usize>,
    /// It has other settings than the service.
    pub is_old: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskEvent {
    Made,
    Waits,
    Starts,
    Stops,
    /// It is given up before it found a node.
    Dropped,
}

impl<'a> Play<'a> {
    pub fn new(timeline: &'a Timeline, luck: Luck<'a>) -> Play<'a> {
        Play::resume(timeline, timeline.opening.clone(), luck)
    }

    pub fn resume(timeline: &'a Timeline, world: World, luck: Luck<'a>) -> Play<'a> {
        Play { timeline, world, luck, ranks: None, journal: None }
    }

    /// Plays on until so many phases are over.
    pub fn until(&mut self, phases: usize) -> Result<(), Diagnostic> {
        while self.world.phase < phases || !self.world.is_at_rest() {
            self.advance();
            SWARM_WORK.check(self.world.work, Span::NOWHERE)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<World, Diagnostic> {
        self.until(self.timeline.phases.len())?;
        Ok(self.world)
    }

    /// Has these nodes fail at once, when the timeline is over.
    pub fn fail(mut self, nodes: &[usize], has_leader: bool) -> Result<World, Diagnostic> {
        let down = |&node: &usize| (node, Standing { state: State::Down, ..self.world.nodes[node] });
        let phase = Phase { has_leader, nodes: nodes.iter().map(down).collect(), ..Phase::default() };
        self.world.work = 0;
        self.begin(&phase);
        self.finish()
    }

    /// Makes one move. Gives the service that was submitted, if one was.
    pub fn advance(&mut self) -> Option<usize> {
        self.world.work += MOVE_WORK;
        if self.world.is_at_rest() {
            let phase = self.timeline.phases.get(self.world.phase)?;
            self.world.phase += 1;
            self.begin(phase);
        }
        let movable = if self.world.has_leader { self.world.movable.len() } else { 0 };
        let choice = self.luck.below(self.world.unsubmitted.len() + movable);
        if let Some(submission) = self.world.unsubmitted.remove(choice) {
            self.submit(submission);
            self.settle();
            return Some(submission.service);
        }
        if movable > 0 {
            let service = self.world.movable.remove(choice - self.world.unsubmitted.len())?;
            self.update_round(service);
        }
        None
    }

    fn begin(&mut self, phase: &Phase) {
        self.world.has_leader = phase.has_leader;
        for &(service, fit) in &phase.refits {
            let roster = self.world.roster_mut(service);
            let former = roster.fits[roster.version];
            roster.fits.iter_mut().filter(|each| **each == former).for_each(|each| *each = fit);
        }
        self.change_nodes(&phase.nodes);
        phase.volumes.iter().for_each(|&(volume, availability)| self.change_volume(volume, availability));
        phase.failures.iter().for_each(|&service| self.fail_task(service));
        phase.removals.iter().for_each(|&service| self.remove(service));
        phase.resumptions.iter().for_each(|&(service, status)| self.resume_service(service, status));
        self.world.unsubmitted.extend(&phase.submissions);
        if let Some(ranks) = self.ranks {
            self.world.unsubmitted.make_contiguous().sort_by_key(|submission| ranks[submission.service]);
        }
        self.settle();
    }

    /// Runs the scheduler, and lets the tasks end that were told to. Which comes first is up to the agents' speed.
    pub(super) fn settle(&mut self) {
        while self.world.has_leader && self.world.work <= SWARM_WORK.most {
            let mut stopping = take(&mut self.world.stopping);
            if self.is_contested(&stopping) && self.luck.below(2) == 1 {
                for holder in take(&mut stopping) {
                    self.release(holder);
                }
            }
            self.tick();
            if !stopping.is_empty() {
                for holder in stopping {
                    self.release(holder);
                }
                self.tick();
            }
            // A worker does not wait for the old task to end before it takes the next slot.
            let goes_on = |holder: &Holder| {
                !self.current(holder.service).update.has_delay && self.world.movable.contains(&holder.service)
            };
            if self.world.stopping.iter().all(goes_on) {
                break;
            }
        }
    }

    fn is_contested(&self, stopping: &[Holder]) -> bool {
        let matters = |holder: &Holder| {
            let version = self.timeline.version(holder.service, holder.version);
            !version.claims.is_empty() || (!version.needs.is_empty() && self.world.nodes[holder.node].takes_tasks())
        };
        !self.world.waiting.is_empty() && stopping.iter().any(matters)
    }

    pub(super) fn current(&self, service: usize) -> &'a Version {
        self.timeline.version(service, self.world.rosters[service].version)
    }

    pub(super) fn fit(&self, service: usize, version: usize) -> &'a Fit {
        &self.timeline.fits[self.world.rosters[service].fits[version]]
    }

    pub(super) fn current_fit(&self, service: usize) -> &'a Fit {
        self.fit(service, self.world.rosters[service].version)
    }

    /// Puts a task of the current version in a slot, and in the scheduler's queue.
    pub(super) fn make_task(&mut self, service: usize, slot: usize, model: Task) {
        let is_global = self.current(service).mode.is_global();
        let roster = self.world.roster_mut(service);
        let task = Task { version: roster.version, node: is_global.then_some(slot), ..model };
        roster.slots[slot].tasks.reserve_exact(1);
        roster.slots[slot].tasks.push(task);
        roster.is_touched = true;
        self.enqueue(service, slot);
        self.record(service, slot, &task, TaskEvent::Made);
    }

    pub(super) fn enqueue(&mut self, service: usize, slot: usize) {
        let roster = self.world.roster_mut(service);
        roster.queued.push(slot);
        roster.is_tried = false;
        if roster.queued.len() == 1 {
            self.world.waiting.push(service);
        }
        self.world.is_tick_due |= !self.current(service).mode.is_global();
        self.world.work += TASK_WORK;
    }

    /// Tells a task to stop. It no longer counts on its node, but holds what it has until it is released.
    pub(super) fn stop_task(&mut self, service: usize, slot: usize, position: usize, ending: Ending) -> Task {
        let roster = self.world.roster_mut(service);
        let own = &mut roster.slots[slot];
        let task = own.tasks.remove(position);
        own.last = Some((task, ending));
        if own.turn == Turn::ToCome {
            own.turn = Turn::Overtaken;
        }
        roster.is_touched = true;
        roster.silent -= u32::from(task.state == TaskState::Silent);
        self.world.work += TASK_WORK;
        if let Some(holder) = self.retire(service, slot, &task) {
            self.world.stopping.push(holder);
        } else if task.is_waiting() {
            self.record(service, slot, &task, TaskEvent::Dropped);
        }
        task
    }

    pub(super) fn stop_slot(&mut self, service: usize, slot: usize) {
        while !self.world.rosters[service].slots[slot].tasks.is_empty() {
            self.stop_task(service, slot, 0, Ending::Stopped);
        }
    }

    /// Takes a task that ran out of the counts.
    pub(super) fn retire(&mut self, service: usize, slot: usize, task: &Task) -> Option<Holder> {
        let node = task.host()?;
        let roster = self.world.roster_mut(service);
        roster.own[node] -= 1;
        roster.running -= 1;
        if let Some(progress) = roster.progress.as_mut().filter(|_| roster.updater.is_some()) {
            progress.fewest = progress.fewest.min(roster.running);
        }
        self.world.ledger.tasks[node] -= 1;
        self.world.freed.push(node);
        self.record(service, slot, task, TaskEvent::Stops);
        Some(Holder { service, version: task.version, node, serial: task.serial })
    }

    pub(super) fn release(&mut self, holder: Holder) {
        let version = self.timeline.version(holder.service, holder.version);
        self.world.ledger.release(&version.needs, holder.node);
        self.detach(version, holder.serial);
        self.world.freed.push(holder.node);
        self.world.is_tick_due = true;
    }

    pub(super) fn entry(&self, service: usize, slot: usize, task: &Task, event: TaskEvent) -> Entry {
        let is_old = self.current(service).revision_of(task.version) != Revision::Same;
        Entry { event, slot: self.world.rosters[service].slots[slot].number, node: task.node, is_old }
    }

    pub(super) fn is_journalled(&self, service: usize) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.service == service)
            && self.world.rosters[service].updater.is_some()
    }

    pub(super) fn record(&mut self, service: usize, slot: usize, task: &Task, event: TaskEvent) {
        if self.is_journalled(service) {
            let entry = self.entry(service, slot, task, event);
            self.journal.iter_mut().for_each(|journal| journal.entries.push(entry));
        }
    }
}
