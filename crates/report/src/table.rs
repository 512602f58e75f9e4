//! Tables: a tree of resources or services, by nodes.

use std::borrow::Cow;

pub use base::outcome::Outcome;
use serde::{Deserialize, Serialize};

use crate::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    /// Resources or services, by nodes.
    #[default]
    Placement,
    /// Swarm: one service's filters and constraints, by nodes.
    Filters,
    /// Swarm: the CPU and memory reserved on each node.
    Reservations,
    /// Swarm: one service's spread groups, with their shares.
    Spread,
}

/// Which table, and which part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct TableQuery {
    pub kind: TableKind,
    /// The service of a table that is about one. By default the first.
    pub service: Option<String>,
    /// Only rows whose name holds this, in any case, with those above and below them in the tree.
    pub search: String,
    /// Only rows that do not simply stay as they are, with those above them in the tree.
    pub problems_only: bool,
    /// Start from a tree with nothing folded.
    pub unfold: bool,
    /// The keys of rows to fold if they would be open, and to open if they would be folded.
    pub toggled: Vec<String>,
    /// Keep the columns that say nothing about the rows shown.
    pub all_columns: bool,
    /// The first row wanted.
    pub offset: usize,
    /// The most rows wanted. By default all.
    pub limit: Option<usize>,
    /// In place of a window, only the row with this key, name or subject; or the nearest above it that shows.
    pub find: Option<String>,
    /// How much each cell says.
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Detail {
    #[default]
    Full,
    /// Cells may lack their notes, which take most of the time of a large table.
    Bare,
}

impl TableQuery {
    /// The placement table, with every row and every column.
    pub fn whole() -> TableQuery {
        TableQuery { unfold: true, all_columns: true, ..TableQuery::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Table {
    pub kind: TableKind,
    pub title: String,
    /// The heading over the rows' names.
    pub corner: String,
    pub columns: Vec<Column>,
    /// The rows asked for, each before those below it in the tree.
    pub rows: Vec<Row>,
    /// The position of the first of `rows` among `total`.
    pub offset: usize,
    /// How many rows the search, the filter and the folds leave.
    pub total: usize,
    /// How many columns were left out for saying nothing.
    pub hidden_columns: usize,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Column {
    /// Unique in its table.
    pub name: String,
    pub kind: ColumnKind,
    /// The node that a guest node runs on.
    pub host: Option<String>,
    /// Why the node can run nothing, such as `standby`.
    pub unavailable: Option<String>,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnKind {
    #[default]
    Node,
    Remote,
    /// Left out unless it says something about a row that is shown.
    Guest,
    /// Not a node but a figure, such as a share.
    Figure,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Row {
    /// Unique in its table, and the same after an edit or a what-if.
    pub key: String,
    pub name: String,
    /// The resource or service to ask about, for an explanation of this row.
    pub subject: Option<String>,
    pub kind: RowKind,
    /// 0 at the top of the tree.
    pub depth: usize,
    pub fold: Fold,
    pub outcome: Outcome,
    /// The outcome in a few words, such as `alder → birch` or `3 of 4 running`.
    pub status: String,
    /// The one place that `status` starts from, as `alder` in `alder → birch` and in `alder, restarts`.
    #[serde(skip)]
    pub origin: Option<String>,
    /// The status without the what-ifs, where it differs.
    pub before: Option<String>,
    /// Why this row may be wrong.
    pub doubt: Option<String>,
    pub place: Option<Place>,
    /// One for each column.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum RowKind {
    #[default]
    Primitive,
    Group,
    Clone,
    Instance,
    Bundle,
    Replica,
    /// The promotion scores of the row above it in the tree.
    Promotion,
    Service,
    Filter,
    Constraint,
    Reservation,
    SpreadGroup,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Fold {
    /// It has no rows below it.
    #[default]
    Leaf,
    Open,
    Folded,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Cell {
    pub verdict: Verdict,
    /// What to show: a score, a count of tasks, a node's value, or a word such as `standby`.
    pub text: Cow<'static, str>,
    /// The score that decided, where INFINITY is 1,000,000.
    pub score: Option<i32>,
    /// The fewest and most tasks that random tie-breaks can give, where those differ.
    pub range: Option<[u64; 2]>,
    /// It runs here now.
    pub current: bool,
    /// One line more, such as what was asked and what the node has.
    pub note: Option<String>,
    /// The text without the what-ifs, where it or the verdict differs.
    pub before: Option<String>,
    /// The cluster's own figure, where its scores were given and differ from ours.
    pub reported: Option<String>,
}

/// What a cell means. A score alone would mislead: a node in standby scores 0 and can run nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// The row has nothing to do with this node.
    #[default]
    #[strum(serialize = "")]
    Blank,
    Chosen,
    /// Chosen for the promoted role.
    Promoted,
    /// It could run here; or a filter that the node passes.
    Eligible,
    Outscored,
    #[strum(serialize = "lost a tie")]
    LostTie,
    /// It may not run here; or a filter that the node fails.
    Banned,
    Unavailable,
    #[strum(serialize = "no capacity")]
    NoCapacity,
    Blocked,
    /// The input holds too little to judge.
    Unknown,
}

impl Verdict {
    /// The verdict in a word or two.
    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// How one cell came to be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Steps {
    /// Such as `ip-web on cedar`.
    pub title: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Step {
    pub kind: StepKind,
    pub text: String,
    /// What an `add` step adds.
    pub amount: Option<i32>,
    /// The score after this step. Swarm has none.
    pub total: Option<i32>,
    pub place: Option<Place>,
    /// Another resource, whose score or placement this step brings in.
    pub subject: Option<String>,
    /// The what-if that takes this step away.
    pub undo: Option<crate::Change>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    #[default]
    Add,
    /// Replaces the score.
    Set,
    /// Changes nothing: Pacemaker prints the score at this point.
    Stage,
    /// A test that the node passes.
    Pass,
    /// A test that the node fails.
    Fail,
    Unknown,
}

/// The part of the placement table that a place in the input is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Target {
    /// A row's key.
    pub row: Option<String>,
    /// A column's name.
    pub column: Option<String>,
}
