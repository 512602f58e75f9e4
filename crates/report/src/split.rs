//! A cluster whose network has split: its sides, and what can come of it.

use serde::Serialize;

use crate::Highlight;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Split {
    /// Each living side as it stands, with its own plan. Empty if chance has already made that uncertain.
    pub sides: Vec<Side>,
    /// How it ends. There are several if chance decides; the what-if `outcome` takes one by its number, from 1.
    pub outcomes: Vec<SplitOutcome>,
}

/// Nodes that reach each other, and schedule for themselves. The what-if `side` puts every question to one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Side {
    /// Those that are up.
    pub nodes: Vec<String>,
    pub has_quorum: bool,
    /// What it does, such as `alder is fenced. 2 resources move.`
    pub headline: String,
    pub highlights: Vec<Highlight>,
    /// What runs on its nodes before it does that.
    pub running: Vec<Running>,
}

/// A primitive, with all its instances on one side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Running {
    pub name: String,
    pub nodes: Vec<String>,
    /// Those of `nodes` on which it is promoted.
    pub promoted: Vec<String>,
}

/// One way in which a split ends, once every side has settled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct SplitOutcome {
    /// Such as `alder is fenced, and birch lives on.`
    pub headline: String,
    /// Those that live.
    pub sides: Vec<Side>,
    /// The nodes that were fenced or reset themselves, and are still down.
    pub casualties: Vec<Casualty>,
    /// The resources that are active, or promoted, on several sides.
    pub runs_twice: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Casualty {
    pub node: String,
    /// What follows its name, such as `is fenced by birch and cedar`.
    pub text: String,
}
