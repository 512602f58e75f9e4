//! "Then": carrying out one plan after another, until the cluster has nothing left to do.

use std::sync::OnceLock;

use base::diagnostic::Diagnostic;
use base::words::list;
use pacemaker_cib::cib::Task;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::plan::{Event, Plan};
use pacemaker_scheduler::schedule::Schedule;
use report::Change;
use rustc_hash::FxHashSet;

use super::layout::{Layout, interruptions};
use crate::analysis::Analysis;
use crate::edit::Edit;
use crate::situation::Situation;

/// Starting a bundle takes four transitions. A cluster that is still busy after this many is taken never to settle.
const MOST_TRANSITIONS: usize = 12;

/// A cluster that has come to rest, and how it got there.
#[derive(Debug)]
pub struct Settled {
    pub situation: Situation,
    /// Those whose plans were carried out, in order.
    pub transitions: Vec<Analysis>,
    /// Of `situation`. Its plan holds only what is stuck, unless `is_restless`.
    pub analysis: Analysis,
    pub layout: Layout,
    pub is_restless: bool,
    abridged: OnceLock<Situation>,
}

impl Settled {
    /// The situation, in the form that is quickest to schedule. It is for searches: its status cannot be written out.
    pub fn abridged(&self) -> &Situation {
        self.abridged.get_or_init(|| self.situation.abridged(&self.analysis.schedule))
    }

    /// Whether it has stopped changing only because its remaining actions can never run.
    pub fn stalls(&self) -> bool {
        self.analysis.plan().is_ok_and(Plan::stalls)
    }

    /// As the what-if `then` leaves it.
    pub(crate) fn into_situation(self) -> Result<Situation, Diagnostic> {
        let Settled { mut situation, analysis, is_restless, .. } = self;
        if is_restless {
            let busy = analysis.plan()?.entries.iter().filter(|entry| !entry.is_stuck());
            let busy = list(busy.map(|entry| &analysis.schedule.cluster.resources[entry.resource].name));
            let busy = if busy.is_empty() { busy } else { format!(", and goes on acting on {busy}") };
            let message =
                format!("the cluster does not settle{busy}; this is its state after {MOST_TRANSITIONS} transitions");
            situation.notice("never-settles", message, None);
        }
        situation.edit(Edit::Wait);
        Ok(situation)
    }
}

/// How many more runs a search may make of a cluster of this size. It counts work and not time, so that the answer is
/// the same on every machine.
pub fn affordable_trials(analysis: &Analysis, most: usize) -> usize {
    const CELLS: usize = 1_500_000;
    let cluster = &analysis.schedule.cluster;
    let size = cluster.resources.len() * (cluster.nodes.len() + 8) + 4 * cluster.cib.constraints.len();
    (CELLS / size.max(1)).clamp(3, most)
}

impl Situation {
    /// Every action succeeds unless the model of its agent refuses it, and no probe finds what the history does not know.
    pub fn settled(mut self) -> Result<Settled, Diagnostic> {
        let (mut transitions, mut interrupted) = (Vec::new(), Vec::new());
        loop {
            self.let_votes_rest();
            let analysis = self.analyse()?;
            let (schedule, plan) = (&analysis.schedule, analysis.plan()?);
            let mut events = plan.events(schedule);
            if transitions.len() == MOST_TRANSITIONS
                || (events.is_empty() && !self.restore_attributes(schedule) && !self.agents_monitor(schedule))
            {
                let (layout, is_restless) =
                    (Layout::at_present(schedule).with_restarts(interrupted), !events.is_empty());
                return Ok(Settled {
                    situation: self,
                    transitions,
                    analysis,
                    layout,
                    is_restless,
                    abridged: OnceLock::new(),
                });
            }
            if !events.is_empty() {
                self.carry_out_with_agents(schedule, &mut events);
            }
            let acted_on: FxHashSet<ResourceId> = events.iter().filter_map(operation_on).collect();
            interrupted.extend(interruptions(schedule, plan, &|resource| acted_on.contains(&resource)));
            transitions.push(analysis);
        }
    }

    /// With no status nothing runs yet. A race goes by what runs where, and so do the models of agents after a crash.
    pub(crate) fn start_before(&mut self, change: &Change) -> Result<(), Diagnostic> {
        let needs_running_cluster = match change {
            Change::Split { .. } => true,
            Change::Crash { .. } | Change::NodeFail { .. } => self.journal.agents.assumed_healthy().next().is_some(),
            _ => false,
        };
        if needs_running_cluster
            && self.cib.status.coverage == Coverage::NoStatus
            && self.cib.status.nodes.iter().all(|node| node.history.is_empty() && !node.is_abridged)
            && !self.journal.edits.iter().any(|edit| matches!(edit, Edit::Wait))
        {
            self.notice(
                "settled-first",
                "the cluster settles first, since with no status nothing runs yet".into(),
                None,
            );
            self.settle()?;
        }
        Ok(())
    }

    pub(super) fn settle(&mut self) -> Result<(), Diagnostic> {
        *self = self.clone().settled()?.into_situation()?;
        Ok(())
    }

    /// Gives the nodes that are back the attributes that their agents set. Tells whether there were any.
    fn restore_attributes(&mut self, schedule: &Schedule) -> bool {
        let is_back =
            |node: &str| schedule.cluster.node_named(node).is_some_and(|id| schedule.state.nodes[id].is_available());
        let restored: Vec<_> = self.journal.lapsed.extract_if(.., |(node, _)| is_back(node)).collect();
        for (node, it) in &restored {
            self.cib_mut().node_status(node).set_attribute(&it.name, &it.value);
        }
        !restored.is_empty()
    }
}

fn operation_on(event: &Event) -> Option<ResourceId> {
    match event {
        Event::Run(resource, _, task) if *task != Task::Monitor => Some(*resource),
        _ => None,
    }
}
