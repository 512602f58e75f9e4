//! The tasks that a service has when the input is taken.

use base::Text;
use base::span::Span;
use base::words::count;

use crate::model::service::Service;

#[derive(Clone, Debug, Default)]
pub struct Deployed {
    /// Those that should run, and for a slot with none of those, its newest.
    pub tasks: Vec<KnownTask>,
    /// The service before its last update, if it was inspected.
    pub previous: Option<Box<Service>>,
    pub update: UpdateStatus,
    /// Those that are pending.
    pub waiting: Option<Stuck>,
    /// Those that are stuck in another way.
    pub setback: Option<Stuck>,
}

#[derive(Clone, Debug, Default)]
pub struct KnownTask {
    /// The number after the service's name. `None` if it is not shown, or the task is tied to its node.
    pub slot: Option<u32>,
    /// `None` if it has no node yet, or one that is not among the nodes.
    pub node: Option<usize>,
    pub state: KnownState,
    /// `None` if it is not shown.
    pub image: Option<Text>,
    /// Whether the input shows, by more than the image, that it dates from before the last update.
    pub is_outdated: bool,
    /// How many of its slot's `max_attempts` are known to be spent.
    pub restarts: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KnownState {
    Pending,
    /// It holds its place on a node, even if it is only starting or keeps failing there.
    #[default]
    Running,
    Ended(Ending),
}

/// How a task came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// It exited with status 0.
    Completed,
    /// It failed, or was rejected.
    Failed,
    /// Swarm shut it down.
    Stopped,
}

/// The `UpdateStatus` of an inspected service.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpdateStatus {
    /// None is under way, or the input does not say.
    #[default]
    Quiet,
    Updating,
    Paused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plight {
    Pending,
    /// Pending beside the task that it is to replace.
    Stalled,
    /// It gets a node, and is rejected or fails there.
    Failing,
}

/// Tasks that a task list shows in trouble.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stuck {
    pub plight: Plight,
    pub tasks: u32,
    /// Where they fail, as far as those nodes are known.
    pub nodes: Vec<usize>,
    /// The ERROR column of the first that has one which may be quoted.
    pub error: Option<Text>,
    /// One has another error. That is not quoted: a failed mount's, for one, holds its options and so its password.
    pub has_other_error: bool,
    pub span: Span,
}

impl Stuck {
    /// Such as `Swarm has 1 task of db pending, and says "no suitable node"`.
    pub fn clause(&self, service: &str) -> String {
        let tasks = count(self.tasks as usize, "task");
        match self.plight {
            Plight::Pending => format!("Swarm has {tasks} of {service} pending{}", self.quote(", and")),
            Plight::Stalled | Plight::Failing => format!("{service} {}", self.predicate()),
        }
    }

    /// It follows the name of a service that has a setback.
    pub fn predicate(&self) -> String {
        let (tasks, says) = (count(self.tasks as usize, "task"), self.quote(". Swarm"));
        match self.plight {
            Plight::Failing => {
                format!("has {tasks} failing after a node was found, so placement is not the problem{says}")
            }
            _ => format!("is stalled in an update, with {tasks} pending while the old runs on{says}"),
        }
    }

    fn quote(&self, lead: &str) -> String {
        match &self.error {
            Some(error) => format!("{lead} says \"{error}\""),
            None if self.has_other_error => format!("{lead} gives the error in its list of tasks"),
            None => String::new(),
        }
    }
}
