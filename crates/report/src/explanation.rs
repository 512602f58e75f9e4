//! Answers to "why?".

use serde::Serialize;

use crate::{Change, Outcome, Place};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Explanation {
    /// The answer, in one plain sentence.
    pub headline: String,
    pub evidence: Vec<Evidence>,
    pub contest: Option<Contest>,
}

/// A fact, with the facts that it follows from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Evidence {
    pub text: String,
    pub place: Option<Place>,
    /// The resource or service that this is about, if it can be asked about in turn.
    pub subject: Option<String>,
    /// The node that this is about.
    pub node: Option<String>,
    /// The what-if that takes this cause away.
    pub undo: Option<Change>,
    /// Shown always.
    pub because: Vec<Evidence>,
    /// Shown on request.
    pub detail: Vec<Evidence>,
}

impl Evidence {
    /// Takes private values out of the what-ifs, for an answer that is printed and not acted on.
    pub fn conceal(&mut self) {
        self.undo = self.undo.as_ref().map(Change::concealed_as_proposal);
        self.because.iter_mut().chain(&mut self.detail).for_each(Evidence::conceal);
    }
}

/// The winner of a placement beside a loser.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Contest {
    pub winner: String,
    pub loser: String,
    pub terms: Vec<ContestTerm>,
    /// Such as `alder wins by 50`.
    pub margin: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct ContestTerm {
    pub text: String,
    pub winner: String,
    pub loser: String,
    pub place: Option<Place>,
}

/// The colocations and orderings around one resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Graph {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    /// How many more resources are connected than are shown.
    pub omitted: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Vertex {
    pub name: String,
    pub outcome: Outcome,
    pub status: String,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Edge {
    pub kind: EdgeKind,
    /// The resource that follows, avoids or waits.
    pub from: String,
    /// The resource that is followed, avoided or waited for.
    pub to: String,
    /// The id of the constraint or group.
    pub id: String,
    /// Such as `INFINITY` or `promote, then start`.
    pub label: String,
    pub mandatory: bool,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum EdgeKind {
    #[default]
    With,
    Apart,
    After,
    /// `from` comes after `to` in a group, and so runs with it and after it.
    Group,
}

impl EdgeKind {
    /// The words between the two resources.
    pub fn label(self) -> &'static str {
        match self {
            EdgeKind::With => "with",
            EdgeKind::Apart => "apart from",
            EdgeKind::After => "after",
            EdgeKind::Group => "with and after",
        }
    }
}
