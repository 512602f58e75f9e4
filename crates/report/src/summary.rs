//! What to read first.

use serde::Serialize;

use crate::{Doubt, Finding, Outcome, Split};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Scheduler {
    #[default]
    Pacemaker,
    Swarm,
}

/// What is stopped, what moves, and what the answer rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Summary {
    pub scheduler: Scheduler,
    /// Such as `Pacemaker 3.0: 3 nodes, 12 resources`.
    pub title: String,
    /// One sentence, such as `2 resources are stopped and 1 moves.`
    pub headline: String,
    /// Set if something that could bear on placement is unread or missing. The headline then says so.
    pub doubt: Option<Doubt>,
    /// What does not simply stay where it is, worst first.
    pub highlights: Vec<Highlight>,
    pub assumptions: Vec<Assumption>,
    /// What reading the input had to say, limits of the model included. The checks of the configuration come apart.
    pub findings: Vec<Finding>,
    /// Each what-if in effect, in words and in order.
    pub changes: Vec<String>,
    /// Harm that the what-ifs may do beyond placement, were they made on the cluster.
    pub cautions: Vec<String>,
    /// Pacemaker: the sides and the outcomes, if a what-if has split the network.
    pub split: Option<Split>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Highlight {
    /// The resource or service.
    pub name: String,
    pub outcome: Outcome,
    /// What follows the name, such as `moves from alder to birch`.
    pub text: String,
}

/// Something that the input does not say and the answer depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Assumption {
    /// The setting that changes it.
    pub topic: Topic,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Release,
    Time,
    TimeZone,
    /// Which nodes are up, and what runs on them.
    State,
    Quorum,
    Fencing,
    Stack,
    Variables,
    #[default]
    Other,
}
