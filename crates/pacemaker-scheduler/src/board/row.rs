//! One resource's scores, and the steps that made them.

use std::ops::Range;

use pacemaker_cib::ids::{IndexSlice, IndexVec, NodeId, index_vec};
use pacemaker_cib::score::Score;

use super::Cause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScoreChange {
    Add(Score),
    Set(Score),
}

impl ScoreChange {
    pub const BAN: ScoreChange = ScoreChange::Add(Score::BAN);

    pub fn applied_to(self, before: Score) -> Score {
        match self {
            ScoreChange::Add(score) => before + score,
            ScoreChange::Set(score) => score,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreStep {
    /// Absent if this step lets the node into the row.
    pub before: Option<Score>,
    pub change: ScoreChange,
    pub cause: Cause,
}

impl ScoreStep {
    pub fn after(self) -> Score {
        self.change.applied_to(self.before.unwrap_or_default())
    }
}

/// A moment in the life of a row: how many steps it had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(usize);

/// One step, taken on neighbouring nodes in turn. Most steps are the same on most nodes, so they are kept as runs.
#[derive(Clone, Copy, Debug)]
struct Run {
    step: ScoreStep,
    first: NodeId,
    length: u32,
    /// How many steps the row had before it.
    start: u32,
}

impl Run {
    /// The positions of the nodes that it reached from one moment to another.
    fn nodes(&self, from: Mark, to: Mark) -> Range<usize> {
        let reached =
            |mark: Mark| self.first.index() + mark.0.saturating_sub(self.start as usize).min(self.length as usize);
        reached(from)..reached(to).max(reached(from))
    }
}

/// A score for each node that the resource is allowed on.
#[derive(Clone, Debug)]
pub struct ScoreRow {
    cells: IndexVec<NodeId, Option<Score>>,
    runs: Vec<Run>,
    step_count: u32,
}

impl ScoreRow {
    pub fn new(nodes: usize) -> ScoreRow {
        ScoreRow { cells: index_vec![None; nodes], runs: Vec::new(), step_count: 0 }
    }

    /// The one way to change a score.
    #[inline]
    pub fn change(&mut self, node: NodeId, change: ScoreChange, cause: Cause) {
        let step = ScoreStep { before: self.cells[node], change, cause };
        if step.before.is_some() && change == ScoreChange::Add(Score::ZERO) {
            return;
        }
        self.cells[node] = Some(step.after());
        match self.runs.last_mut() {
            Some(run) if run.first + run.length as usize == node && run.step == step => run.length += 1,
            _ => self.runs.push(Run { step, first: node, length: 1, start: self.step_count }),
        }
        self.step_count += 1;
    }

    /// Changes the score of every allowed node for which `change` gives something.
    pub fn change_each(&mut self, mut change: impl FnMut(NodeId) -> Option<(ScoreChange, Cause)>) {
        for node in self.cells.indices() {
            if let Some((change, cause)) = self.cells[node].and_then(|_| change(node)) {
                self.change(node, change, cause);
            }
        }
    }

    pub fn get(&self, node: NodeId) -> Option<Score> {
        self.cells[node]
    }

    /// Whether the score alone would let the resource run there.
    pub fn admits(&self, node: NodeId) -> bool {
        self.cells[node].is_some_and(|score| !score.is_negative())
    }

    pub fn cells(&self) -> &IndexSlice<NodeId, [Option<Score>]> {
        &self.cells
    }

    pub fn scores(&self) -> impl Iterator<Item = (NodeId, Score)> + '_ {
        self.cells.iter_enumerated().filter_map(|(node, cell)| Some((node, (*cell)?)))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.step_count())
    }

    pub fn step_count(&self) -> usize {
        self.step_count as usize
    }

    /// Undoes every step since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        let mark = mark.min(self.mark());
        undo(&mut self.cells, &self.runs, mark);
        self.step_count = mark.0 as u32;
        self.runs.truncate(self.runs.partition_point(|run| run.start < self.step_count));
        if let Some(run) = self.runs.last_mut() {
            run.length = self.step_count - run.start;
        }
    }

    /// The same scores with no steps, for trying changes out.
    pub fn draft(&self) -> ScoreRow {
        ScoreRow { cells: self.cells.clone(), runs: Vec::new(), step_count: 0 }
    }

    /// Takes over the steps of a draft.
    pub fn adopt(&mut self, draft: &ScoreRow) {
        for run in &draft.runs {
            for node in run.nodes(Mark::default(), draft.mark()) {
                self.change(NodeId::new(node), run.step.change, run.step.cause);
            }
        }
    }

    /// A cell's steps from one moment to another.
    pub fn steps(&self, node: NodeId, from: Mark, to: Mark) -> impl Iterator<Item = ScoreStep> + '_ {
        let runs = self.runs.iter().filter(move |run| to <= self.mark() && run.nodes(from, to).contains(&node.index()));
        runs.map(|run| run.step)
    }

    /// The scores as they were at `mark`.
    pub fn scores_at(&self, mark: Mark) -> IndexVec<NodeId, Option<Score>> {
        let mut cells = self.cells.clone();
        undo(&mut cells, &self.runs, mark);
        cells
    }
}

/// Sets the cells back to what they were at `mark`.
fn undo(cells: &mut IndexVec<NodeId, Option<Score>>, runs: &[Run], mark: Mark) {
    for run in runs.iter().rev().take_while(|run| (run.start + run.length) as usize > mark.0) {
        cells.raw[run.nodes(mark, Mark(usize::MAX))].fill(run.step.before);
    }
}

/// A single score with its steps: a priority, or a promotion score.
#[derive(Clone, Debug, Default)]
pub struct Tally(Vec<ScoreStep>);

impl Tally {
    pub fn change(&mut self, change: ScoreChange, cause: Cause) {
        if change != ScoreChange::Add(Score::ZERO) {
            self.0.push(ScoreStep { before: self.0.last().map(|step| step.after()), change, cause });
        }
    }

    pub fn score(&self) -> Score {
        self.0.last().map_or(Score::ZERO, |step| step.after())
    }

    pub fn steps(&self) -> &[ScoreStep] {
        &self.0
    }
}
