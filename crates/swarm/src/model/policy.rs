//! How a service's tasks are updated and restarted.

use base::span::Span;
pub use report::UpdateOrder;

use crate::model::task::Ending;

#[derive(Clone, Copy, Debug)]
pub struct Update {
    pub order: UpdateOrder,
    /// How many slots are updated at a time. 0 is all of them.
    pub parallelism: u64,
    /// Whether there is a delay between one slot and the next.
    pub has_delay: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restart {
    pub condition: RestartCondition,
    /// For each slot. 0 is no limit.
    pub max_attempts: u64,
    /// For how long an attempt counts. 0 is for ever.
    pub window_seconds: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RestartCondition {
    #[default]
    Any,
    OnFailure,
    None,
}

/// One change is taken to follow another by this long, which decides whether a window has passed.
const SECONDS_BETWEEN_CHANGES: u64 = 600;

impl Default for Update {
    fn default() -> Update {
        Update { order: UpdateOrder::StopFirst, parallelism: 1, has_delay: false, span: Span::NOWHERE }
    }
}

impl Update {
    /// With the other settings at their defaults.
    pub fn new(order: &str, span: Span) -> Update {
        Update { order: UpdateOrder::parse(order).unwrap_or_default(), span, ..Update::default() }
    }

    pub fn is_same(self, other: Update) -> bool {
        (self.order, self.parallelism, self.has_delay) == (other.order, other.parallelism, other.has_delay)
    }
}

impl Restart {
    /// With no limit on attempts.
    pub fn from_condition(condition: &str) -> Restart {
        let condition = match condition {
            "none" => RestartCondition::None,
            "on-failure" => RestartCondition::OnFailure,
            _ => RestartCondition::Any,
        };
        Restart { condition, ..Restart::default() }
    }

    /// Why a task that has ended gets no successor, after so many `restarts` in its slot.
    pub fn objection(self, ending: Ending, restarts: u32) -> Option<Abandonment> {
        match self.condition {
            RestartCondition::None => Some(Abandonment::Never),
            RestartCondition::OnFailure if ending == Ending::Completed => Some(Abandonment::Completed),
            _ if self.max_attempts > 0 && u64::from(restarts) >= self.max_attempts => {
                Some(Abandonment::AttemptsSpent(self.max_attempts))
            }
            _ => None,
        }
    }

    /// Whether an attempt still counts at the next change.
    pub fn remembers_attempts(self) -> bool {
        self.max_attempts > 0 && (self.window_seconds == 0 || self.window_seconds >= SECONDS_BETWEEN_CHANGES)
    }
}

/// Why a slot stays empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abandonment {
    /// The restart condition is `none`.
    Never,
    /// The task exited with status 0, and the condition is `on-failure`.
    Completed,
    AttemptsSpent(u64),
}
