//! How one cell of the table came to be.

use base::diagnostic::Diagnostic;
use base::words::unknown_name;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::assign::Promotion;
use pacemaker_scheduler::board::{self, Mark, ScoreChange, Stage};
use pacemaker_simulate::score_lines::label;
use report::{Locator, Step, StepKind, Steps};

use super::{Explainer, Fact};
use crate::table::{CellSource, RowId, cell_source};

impl Explainer<'_> {
    /// By a row's key and a column's name.
    pub fn cell_steps(self, row: &str, column: &str, locator: &Locator) -> Result<Steps, Diagnostic> {
        let node = self.find_node(column)?;
        if RowId::from_key(self.cluster, row).is_none() {
            return Err(unknown_name("row", row, self.cluster.resources.iter().map(|resource| resource.name.as_str())));
        }
        let (whose, steps) = match cell_source(&self.analysis.schedule, row, column) {
            Some(CellSource::Score { primitive, node }) => {
                (Some(primitive), self.placement_steps(primitive, node, locator))
            }
            Some(CellSource::Promotion(promotion)) => {
                (Some(promotion.instance), self.promotion_steps(promotion, locator))
            }
            None => (None, Vec::new()),
        };
        let speaker = whose.map(|id| &self.cluster.resources[id].name).filter(|name| *name != row);
        let aside = speaker.map(|name| format!(", from the score of {name}")).unwrap_or_default();
        Ok(Steps { title: format!("{row} on {}{aside}", self.node_name(node)), steps })
    }

    /// The steps of the score that decided, with the lines of `crm_simulate -s` where it prints them.
    fn placement_steps(self, resource: ResourceId, node: NodeId, locator: &Locator) -> Vec<Step> {
        let board = &self.assignment.board;
        let mut steps: Vec<Step> = Vec::new();
        let mut stages = self.stages(resource, node).into_iter().peekable();
        let mut deciding = board.deciding_steps(resource, node).enumerate().peekable();
        loop {
            let done = deciding.peek().map_or(usize::MAX, |&(index, _)| index);
            while let Some((_, stage)) = stages.next_if(|&(after, _)| after <= done) {
                let Some(total) = steps.last().and_then(|step| step.total) else { continue };
                let text = format!("crm_simulate prints this as {}", label(stage, self.cluster.cib.behaviours));
                steps.push(Step { kind: StepKind::Stage, text, total: Some(total), ..Step::default() });
            }
            let Some((_, step)) = deciding.next() else { break };
            steps.push(self.step(resource, node, step, locator));
        }
        if steps.is_empty() && !self.cluster.nodes[node].is_replica() {
            let text = "no location constraint allows the node in this opt-in cluster";
            steps.push(publish(StepKind::Fail, self.option("symmetric-cluster", text), locator));
        }
        let failures = self.unavailability(node).into_iter().map(|why| self.unavailable(&[node], why));
        steps.extend(failures.map(|fact| publish(StepKind::Fail, fact, locator)));
        steps
    }

    fn promotion_steps(self, promotion: &Promotion, locator: &Locator) -> Vec<Step> {
        let (instance, Some(node)) = (promotion.instance, promotion.node) else { return Vec::new() };
        let steps = promotion.score.steps().iter().map(|&step| self.step(instance, node, step, locator));
        let (text, total) =
            ("crm_simulate prints this as the promotion score".to_owned(), Some(promotion.score.score().value()));
        steps.chain([Step { kind: StepKind::Stage, text, total, ..Step::default() }]).collect()
    }

    /// The stages at which Pacemaker reports the cell, each with the number of steps before it.
    fn stages(self, resource: ResourceId, node: NodeId) -> Vec<(usize, Stage)> {
        let board = &self.assignment.board;
        let deciding: Vec<board::ScoreStep> = board.deciding_steps(resource, node).collect();
        let own = board.snapshots().iter().filter(|snapshot| snapshot.resource == resource);
        let stages = own.filter_map(|snapshot| {
            let before: Vec<board::ScoreStep> = board[resource].steps(node, Mark::default(), snapshot.mark?).collect();
            if deciding.starts_with(&before) { Some((before.len(), snapshot.stage)) } else { None }
        });
        stages.dedup().collect()
    }

    fn step(self, resource: ResourceId, node: NodeId, step: board::ScoreStep, locator: &Locator) -> Step {
        let fact = self.wording(resource, node, step.cause);
        let (kind, amount) = match step.change {
            ScoreChange::Add(amount) => (StepKind::Add, Some(amount.value())),
            ScoreChange::Set(_) => (StepKind::Set, None),
        };
        Step { amount, total: Some(step.after().value()), ..publish(kind, fact, locator) }
    }
}

fn publish(kind: StepKind, Fact { text, span, subject, undo, .. }: Fact, locator: &Locator) -> Step {
    Step { kind, text: text.to_string(), place: locator.place(span), subject, undo, ..Step::default() }
}
