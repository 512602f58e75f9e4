//! A Swarm service's rolling update, step by step.

use serde::{Deserialize, Serialize};

use crate::Evidence;

/// Which comes first in each slot: the end of the old task, or the start of the new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum UpdateOrder {
    #[default]
    StopFirst,
    StartFirst,
}

impl UpdateOrder {
    pub fn parse(word: &str) -> Option<UpdateOrder> {
        [UpdateOrder::StopFirst, UpdateOrder::StartFirst].into_iter().find(|order| order.name() == word)
    }

    pub fn name(self) -> &'static str {
        match self {
            UpdateOrder::StopFirst => "stop-first",
            UpdateOrder::StartFirst => "start-first",
        }
    }
}

/// How a service's latest update ends, over all outcomes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct UpdateRun {
    /// `stalled` if it stalls in any outcome.
    pub state: UpdateState,
    /// Whether it ends so in every outcome, and whatever the facts are that the input lacks.
    pub certain: bool,
    /// The fewest and most tasks of an earlier version that run in the end.
    pub old_range: [u32; 2],
    /// The fewest tasks that run at any moment of it, in the worst outcome.
    pub fewest_running: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum UpdateState {
    #[default]
    Completed,
    /// It waits for a task that finds no node, and Swarm sets no limit to that.
    Stalled,
}

/// One service's update, in the outcome that the tables show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Rollout {
    /// Every service that is updated, those that stall first.
    pub services: Vec<String>,
    /// The one that the rest is about. Without one, there is only a headline.
    pub service: Option<String>,
    /// Whether it completes, how many old tasks still serve, and the fewest that run at any moment.
    pub headline: String,
    pub update: Option<UpdateRun>,
    /// The nodes that have one of its tasks at some step, in the order of the input.
    pub nodes: Vec<String>,
    /// From just before the update to the end.
    pub steps: Vec<RolloutStep>,
    /// How many steps of a long update are left out, just before the last.
    pub omitted: usize,
    /// Why the last step is one of kind `stall`.
    pub stall: Option<Stall>,
}

/// What happens next, and the service's tasks afterwards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct RolloutStep {
    pub kind: RolloutStepKind,
    /// One sentence, such as `web.2 stops on alder.`
    pub text: String,
    /// Old and new together.
    pub running: u32,
    pub pending: u32,
    /// One for each of the rollout's nodes.
    pub nodes: Vec<NodeTasks>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum RolloutStepKind {
    /// The tasks before the update.
    #[default]
    Before,
    Stop,
    Start,
    /// A new task finds no node, for now.
    Wait,
    Stall,
    Done,
}

/// The tasks of one service that run on one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct NodeTasks {
    pub old: u32,
    pub new: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Stall {
    /// What is in the way, in one sentence.
    pub cause: String,
    /// The same, node by node and with its lines.
    pub evidence: Vec<Evidence>,
}
