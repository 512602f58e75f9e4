//! One resource's scores, and the steps that made them.

use pacemaker_cib::ids::{IndexVec, NodeId, index_vec};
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

/// A moment in the life of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(usize);

/// A score for each node that the resource is allowed on.
#[derive(Clone, Debug)]
pub struct ScoreRow {
    cells: IndexVec<NodeId, Option<Score>>,
    steps: Vec<(NodeId, ScoreStep)>,
}

impl ScoreRow {
    pub fn new(nodes: usize) -> ScoreRow {
        ScoreRow { cells: index_vec![None; nodes], steps: Vec::new() }
    }

    /// The one way to change a score.
    pub fn change(&mut self, node: NodeId, change: ScoreChange, cause: Cause) {
        let step = ScoreStep { before: self.cells[node], change, cause };
        if step.before.is_none() || change != ScoreChange::Add(Score::ZERO) {
            self.cells[node] = Some(step.after());
            self.steps.push((node, step));
        }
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

    pub fn scores(&self) -> impl Iterator<Item = (NodeId, Score)> + '_ {
        self.cells.iter_enumerated().filter_map(|(node, cell)| Some((node, (*cell)?)))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.steps.len())
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Undoes every step since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        for (node, step) in self.steps.drain(mark.0.min(self.steps.len())..).rev() {
            self.cells[node] = step.before;
        }
    }

    /// The same scores with no steps, for trying changes out.
    pub fn draft(&self) -> ScoreRow {
        ScoreRow { cells: self.cells.clone(), steps: Vec::new() }
    }

    /// Takes over the steps of a draft.
    pub fn adopt(&mut self, draft: &ScoreRow) {
        for &(node, step) in &draft.steps {
            self.change(node, step.change, step.cause);
        }
    }

    /// A cell's steps from one moment to another.
    pub fn steps(&self, node: NodeId, from: Mark, to: Mark) -> impl Iterator<Item = ScoreStep> + '_ {
        let steps = self.steps.get(from.0..to.0).unwrap_or_default();
        steps.iter().filter(move |(at, _)| *at == node).map(|&(_, step)| step)
    }

    /// The scores as they were at `mark`.
    pub fn scores_at(&self, mark: Mark) -> IndexVec<NodeId, Option<Score>> {
        let mut cells = self.cells.clone();
        for &(node, step) in self.steps.iter().skip(mark.0).rev() {
            cells[node] = step.before;
        }
        cells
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
