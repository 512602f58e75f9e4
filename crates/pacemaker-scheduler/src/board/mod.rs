//! Every resource's scores, each with the steps that made it.

mod cause;
mod row;

use std::ops::{Index, IndexMut};

use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::score::Score;
use rustc_hash::FxHashMap;

pub use cause::{Cause, FailureBan};
pub use row::{Mark, ScoreChange, ScoreRow, ScoreStep, Tally};

/// The points of the assignment at which Pacemaker reports scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Bundle,
    Clone,
    Group,
    Primitive,
}

/// A row as it was at one stage.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub stage: Stage,
    pub resource: ResourceId,
    /// Without its steps.
    pub row: ScoreRow,
    /// Absent if the attempt to which the snapshot belongs was taken back.
    pub mark: Option<Mark>,
}

#[derive(Clone, Debug)]
pub struct Board {
    rows: IndexVec<ResourceId, ScoreRow>,
    /// When each row settled its resource's placement. Promotion goes on changing rows afterwards.
    decided: IndexVec<ResourceId, Option<Mark>>,
    /// Rows that settled a placement and were then taken back.
    withdrawn: FxHashMap<ResourceId, ScoreRow>,
    snapshots: Vec<Snapshot>,
}

impl Board {
    pub fn new(rows: IndexVec<ResourceId, ScoreRow>) -> Board {
        Board { decided: index_vec![None; rows.len()], rows, withdrawn: FxHashMap::default(), snapshots: Vec::new() }
    }

    pub fn snapshot(&mut self, stage: Stage, resource: ResourceId) {
        let row = &self.rows[resource];
        self.snapshots.push(Snapshot { stage, resource, row: row.draft(), mark: Some(row.mark()) });
    }

    pub fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    /// Notes that the row, as it is now, decides where the resource goes.
    pub fn decide(&mut self, resource: ResourceId) {
        self.withdrawn.remove(&resource);
        self.decided[resource] = Some(self.rows[resource].mark());
    }

    /// Takes back an attempt to place `resource`, which began at `mark` when there were `snapshots` snapshots.
    pub fn withdraw(&mut self, resource: ResourceId, mark: Mark, snapshots: usize) {
        if self.decided[resource].is_some() {
            self.withdrawn.insert(resource, self.rows[resource].clone());
        }
        self.rows[resource].rewind(mark);
        for snapshot in self.snapshots.iter_mut().skip(snapshots).filter(|snapshot| snapshot.resource == resource) {
            snapshot.mark = None;
        }
    }

    /// The scores that decided the resource's placement, by node.
    pub fn deciding_scores(&self, resource: ResourceId) -> IndexVec<NodeId, Option<Score>> {
        let (row, mark) = self.deciding(resource);
        row.scores_at(mark)
    }

    /// The steps that add up to one of the deciding scores.
    pub fn deciding_steps(&self, resource: ResourceId, node: NodeId) -> impl Iterator<Item = ScoreStep> + '_ {
        let (row, mark) = self.deciding(resource);
        row.steps(node, Mark::default(), mark)
    }

    fn deciding(&self, resource: ResourceId) -> (&ScoreRow, Mark) {
        let row = self.withdrawn.get(&resource).unwrap_or(&self.rows[resource]);
        (row, self.decided[resource].unwrap_or(row.mark()))
    }
}

impl Index<ResourceId> for Board {
    type Output = ScoreRow;

    fn index(&self, resource: ResourceId) -> &ScoreRow {
        &self.rows[resource]
    }
}

impl IndexMut<ResourceId> for Board {
    fn index_mut(&mut self, resource: ResourceId) -> &mut ScoreRow {
        &mut self.rows[resource]
    }
}
