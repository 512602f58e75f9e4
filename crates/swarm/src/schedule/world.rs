//! The slots and tasks of every service at one moment, in one outcome.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::model::policy::Abandonment;
use crate::model::revision::Revision;
use crate::model::task::Ending;
use crate::schedule::ledger::Ledger;
use crate::schedule::timeline::{Lineage, Standing, Submission};
use crate::schedule::volumes::VolumeUse;

#[derive(Clone, Debug, Default)]
pub struct World {
    /// By service. Copies of a world share those that neither has changed.
    pub rosters: Vec<Arc<Roster>>,
    pub nodes: Vec<Standing>,
    pub ledger: Ledger,
    pub volumes: Vec<VolumeUse>,
    /// How many tasks have been given a node.
    pub serial: u32,
    /// How many phases have begun.
    pub phase: usize,
    /// In nodes and tasks looked at, so that budgets end alike on every machine.
    pub work: usize,
    pub(super) has_leader: bool,
    /// Tasks that were told to stop, and whose agents have not yet reported that they have.
    pub(super) stopping: Vec<Holder>,
    /// Tasks on nodes that are down, which never report it.
    pub(super) lost: Vec<Holder>,
    pub(super) unsubmitted: VecDeque<Submission>,
    /// The services whose updates have both a free worker and a slot for it.
    pub(super) movable: VecDeque<usize>,
    /// The services that have tasks in the scheduler's queue.
    pub(super) waiting: Vec<usize>,
    /// The nodes that may have gained room since the scheduler last ran.
    pub(super) freed: Vec<usize>,
    /// Whether something has happened that makes the scheduler run.
    pub(super) is_tick_due: bool,
    /// The nodes that have changed while there was no leader to act on it.
    pub(super) unreviewed: Vec<usize>,
}

/// The slots of one service.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub exists: bool,
    pub version: usize,
    /// In order of number. A global service has one for every node, which may be empty.
    pub slots: Vec<Slot>,
    /// By node, the tasks that run.
    pub own: Vec<u32>,
    pub running: u32,
    /// Of its latest update.
    pub progress: Option<Progress>,
    /// Whether a task has been made or stopped since the input was taken.
    pub is_touched: bool,
    /// By version.
    pub(super) fits: Vec<usize>,
    pub(super) silent: u32,
    /// The slots that may have a task in the scheduler's queue.
    pub(super) queued: Vec<usize>,
    /// The scheduler has found no node for those.
    pub(super) is_tried: bool,
    pub(super) updater: Option<Updater>,
}

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub number: u32,
    /// Those that should run: one, or under `start-first` the old and the new.
    pub tasks: Vec<Task>,
    /// The one that ended last.
    pub last: Option<(Task, Ending)>,
    pub(super) turn: Turn,
}

/// A slot's part in the update that is under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Turn {
    #[default]
    Over,
    ToCome,
    /// It is to come, but the task that the update means to replace has been stopped by other means.
    Overtaken,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Task {
    pub version: usize,
    /// A global service's task has its node from the start.
    pub node: Option<usize>,
    pub state: TaskState,
    /// How many tasks were given a node before it.
    pub serial: u32,
    /// How many of `max_attempts` its slot has spent.
    pub restarts: u32,
    /// A worker of the update waits for it to run.
    pub is_awaited: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskState {
    #[default]
    Pending,
    /// Pending, and dropped by the scheduler, which gives a task of an earlier version only one more try.
    Stranded,
    Running,
    /// Its node is down, or it has failed with no leader to hear of it, and Swarm has not replaced it.
    Silent,
}

/// A task that no longer counts, and still holds its reservations, ports and volumes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Holder {
    pub service: usize,
    pub version: usize,
    pub node: usize,
    pub serial: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Updater {
    /// The slots whose turn is to come.
    pub slots: Vec<usize>,
    pub idle_workers: usize,
    pub busy_workers: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The version that it leads to.
    pub version: usize,
    /// How many tasks ran when it began, and the fewest since.
    pub before: u32,
    pub fewest: u32,
}

/// A service's tasks that do not simply run, by kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// The stranded ones too.
    pub pending: u32,
    pub stranded: u32,
    pub silent: u32,
    /// They run with other settings than the service's.
    pub old: u32,
}

impl Roster {
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.slots.iter().flat_map(|slot| &slot.tasks)
    }

    /// Once the swarm has settled, an update that is not over waits for a task that finds no node.
    pub fn is_stalled(&self) -> bool {
        self.updater.is_some()
    }

    pub fn census(&self, lineage: &Lineage) -> Census {
        let (mut census, current) = (Census::default(), &lineage.versions[self.version]);
        for task in self.tasks() {
            match task.state {
                TaskState::Pending => census.pending += 1,
                TaskState::Stranded => (census.pending, census.stranded) = (census.pending + 1, census.stranded + 1),
                TaskState::Silent => census.silent += 1,
                TaskState::Running => census.old += u32::from(current.revision_of(task.version) != Revision::Same),
            }
        }
        census
    }

    /// Each node that has tasks, with their number.
    pub fn hosts(&self) -> Vec<(usize, u32)> {
        self.own.iter().copied().enumerate().filter(|&(_, tasks)| tasks > 0).collect()
    }
}

impl Slot {
    /// Why it stays empty. It is the policy of the task that ended which decides, and not the service's.
    pub fn abandonment(&self, lineage: &Lineage) -> Option<Abandonment> {
        let (task, ending) = self.last.filter(|_| self.tasks.is_empty())?;
        let version = &lineage.versions[task.version];
        match ending {
            Ending::Completed if version.mode.is_job() => Some(Abandonment::Completed),
            _ => version.restart.objection(ending, task.restarts),
        }
    }

    /// The tasks that stand for it: those that should run, or else the one that is not restarted.
    pub(super) fn occupants(&self, lineage: &Lineage) -> &[Task] {
        match &self.last {
            Some((task, _)) if self.abandonment(lineage).is_some() => std::slice::from_ref(task),
            _ => &self.tasks,
        }
    }
}

impl Task {
    pub fn is_waiting(&self) -> bool {
        matches!(self.state, TaskState::Pending | TaskState::Stranded)
    }

    /// Its node, if it runs.
    pub fn host(&self) -> Option<usize> {
        self.node.filter(|_| self.state == TaskState::Running)
    }
}

impl World {
    pub(super) fn roster_mut(&mut self, service: usize) -> &mut Roster {
        Arc::make_mut(&mut self.rosters[service])
    }

    /// Whether all that has begun is over.
    pub fn is_at_rest(&self) -> bool {
        self.unsubmitted.is_empty() && (self.movable.is_empty() || !self.has_leader)
    }

    /// How many numbers a copy of it holds, beside the slots.
    pub fn size(&self) -> usize {
        let users: usize = self.volumes.iter().map(|volume| 1 + volume.users.len()).sum();
        self.ledger.size() + 2 * self.rosters.len() + self.unsubmitted.len() + users
    }
}
