//! Why the cluster did each thing. Only here is the scheduler run, and only on the states that decided something told.

use std::collections::BTreeMap;

use base::Text;
use base::words::{list, list_of_any};
use input::archive::{Progress, parallel_map};
use itertools::Itertools;
use pacemaker_cib::cib::{Task, Viewpoint};
use pacemaker_scheduler::cluster::OnFail;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::lookup::resource_named;
use pacemaker_simulate::what_if::layout::{Layout, promoted};

use super::incidents::SEQUEL;
use super::occurrence::{Cast, Occurrence, Rank, Shift, ShiftKind, What};
use super::record::Record;
use super::step::Step;
use crate::explain::Explainer;

/// How many states are scheduled between two reports of progress.
const BATCH: usize = if cfg!(target_family = "wasm") { 16 } else { 256 };

/// One state, scheduled.
pub(super) struct Decision {
    pub analysis: Analysis,
    before: Layout,
    after: Layout,
}

/// Asks each occurrence's suspects in turn, until one's plan calls for it.
pub(super) fn find(
    record: &Record,
    steps: &[Step],
    cast: &Cast,
    occurrences: &mut [&mut Occurrence],
    progress: &mut dyn FnMut(Progress),
) {
    let is_input = |&step: &usize| record.index.states[steps[step].position].is_scheduler_input();
    for it in &mut *occurrences {
        let is_of_a_state = matches!(it.what, What::StaysDown { .. });
        // Where inputs are missing, one that calls for the same thing long before proves nothing.
        let is_covered = steps.get(it.step).is_some_and(|step| !step.follows_gap);
        let is_near = |&step: &usize| is_covered || it.at <= steps[step].time.saturating_add(SEQUEL);
        let suspects = it
            .suspects
            .iter()
            .copied()
            .unique()
            .filter(|step| is_of_a_state || (is_input(step) && is_near(step)))
            .collect();
        it.suspects = suspects;
    }
    for round in 0.. {
        let mut by_step: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (position, occurrence) in occurrences.iter().enumerate().filter(|(_, it)| it.cause.is_none()) {
            if let Some(&step) = occurrence.suspects.get(round) {
                by_step.entry(step).or_default().push(position);
            }
        }
        if by_step.is_empty() {
            return;
        }
        let by_step: Vec<(usize, Vec<usize>)> = by_step.into_iter().collect();
        for (number, batch) in by_step.chunks(BATCH).enumerate() {
            progress(Progress::States { done: (number * BATCH) as u64, total: by_step.len() as u64 });
            let asked: &[&mut Occurrence] = occurrences;
            let answers = parallel_map(batch, |(step, positions)| {
                let Some(decision) = Decision::at(record, &steps[*step]) else { return Vec::new() };
                let called_for = positions.iter().filter(|&&it| decision.calls_for(&asked[it].what));
                called_for.map(|&it| (it, (*step, decision.reason(&asked[it].what, cast)))).collect()
            });
            answers.into_iter().flatten().for_each(|(position, cause)| occurrences[position].cause = Some(cause));
        }
    }
}

impl Decision {
    /// Nothing past a limit.
    pub(super) fn at(record: &Record, step: &Step) -> Option<Decision> {
        let mut situation = record.open_with_settings(step.position).ok()?.situation;
        let mut analysis = situation.analyse().ok()?;
        // The question is what the scheduler decided. Whether a fencing then worked is for the record to say.
        if analysis.plan().ok()?.failed_fencings().next().is_some() {
            situation.cib_mut().viewpoint = Viewpoint::Simulator;
            analysis = situation.analyse().ok()?;
        }
        Some(Decision { before: Layout::at_present(&analysis.schedule), after: Layout::of(&analysis).ok()?, analysis })
    }

    /// All that it calls for, as the last step of a record that shows nothing after.
    pub(super) fn plans(&self, number: usize, step: &Step, cast: &Cast) -> Vec<Occurrence> {
        let cluster = &self.analysis.schedule.cluster;
        let fencings =
            self.analysis.plan().into_iter().flat_map(|plan| &plan.fencings).filter(|it| it.takes_node_down());
        let nodes = fencings.map(|fencing| &cluster.nodes[fencing.node]).filter(|node| !node.is_replica());
        let shifts = self.before.shifts_to(&self.after).into_iter();
        let shifts = shifts.map(|shift| What::Planned { name: shift.name, predicate: shift.text });
        let planned = |what: What| Occurrence {
            basis: report::Basis::Inferred,
            sources: vec![step.source(None)],
            cause: Some((number, self.reason(&what, cast))),
            ..Occurrence::new(number, step.time, Rank::Sequel, what)
        };
        nodes.map(|node| What::FencingDue(node.name.clone())).chain(shifts).map(planned).collect()
    }

    fn calls_for(&self, what: &What) -> bool {
        let schedule = &self.analysis.schedule;
        match what {
            What::Shift(shift) => shift.nodes.iter().any(|node| self.shifts(shift, &shift.units[0], node)),
            What::Fenced(node) | What::FencingFailed(node) | What::FencingConfirmed(node) => {
                schedule.cluster.node_named(node).is_some_and(|node| schedule.state.nodes[node].unclean)
            }
            _ => true,
        }
    }

    /// It is then stopped everywhere, and started anew.
    fn runs_twice(&self, unit: &str) -> bool {
        let Schedule { cluster, state, .. } = &self.analysis.schedule;
        cluster.resource_named(unit).is_some_and(|id| state.resources[id].active_on.len() > 1)
            && self.after.spots(unit).len() <= 1
    }

    fn shifts(&self, shift: &Shift, unit: &Text, node: &Text) -> bool {
        let runs = |layout: &Layout| layout.unit(unit).is_some_and(|unit| unit.runs_on(node));
        let leads = |layout: &Layout| promoted(layout.spots(unit)).contains(&node);
        let restarts = self.after.unit(unit).is_some_and(|unit| unit.restarts.contains(node)) || self.runs_twice(unit);
        match shift.kind {
            ShiftKind::Start => runs(&self.after) && (!runs(&self.before) || restarts),
            // A restart on that node, before it left and came back, is another matter.
            ShiftKind::Move | ShiftKind::Migration => {
                runs(&self.after) && (!runs(&self.before) || self.runs_twice(unit))
            }
            ShiftKind::Restart => restarts || (runs(&self.after) && !runs(&self.before)),
            ShiftKind::Stop => runs(&self.before) && (!runs(&self.after) || restarts),
            ShiftKind::Promotion => leads(&self.after) && (!leads(&self.before) || restarts),
            ShiftKind::Demotion => leads(&self.before) && (!leads(&self.after) || restarts),
        }
    }

    fn reason(&self, what: &What, cast: &Cast) -> Option<String> {
        let (explainer, cluster) = (Explainer::new(&self.analysis).for_a_story(), &self.analysis.schedule.cluster);
        let state = &self.analysis.schedule.state;
        let named = |name: &str| resource_named(cluster, name).ok();
        match what {
            What::Shift(Shift { kind, units, nodes, from }) => {
                let is_cloned = cast.unit(&units[0]).is_some_and(|unit| unit.is_cloned);
                let whole = named(cast.service_of(&units[0])).filter(|_| is_cloned || cast.is_whole_service(units));
                let resource = whole.or_else(|| named(&units[0]))?;
                match kind {
                    ShiftKind::Stop | ShiftKind::Restart if self.runs_twice(&units[0]) => Some(format!(
                        "it is active on {} at once",
                        list(self.before.spots(&units[0]).iter().map(|spot| &spot.node))
                    )),
                    // Why there is an instance on each node is no question.
                    ShiftKind::Start if is_cloned => None,
                    ShiftKind::Stop | ShiftKind::Restart | ShiftKind::Demotion if is_cloned => {
                        explainer.reason(resource, cluster.node_named(&nodes[0]))
                    }
                    _ => {
                        let is_down = |node: &&Text| {
                            cluster
                                .node_named(node)
                                .map(|it| &state.nodes[it])
                                .is_some_and(|it| !it.online && !it.unclean)
                        };
                        // The scheduler has forgotten a node that is safely down, and sees a mere start.
                        let cause = explainer.cause(resource);
                        match from.as_ref().filter(is_down) {
                            Some(node) if *kind == ShiftKind::Move => Some(format!(
                                "{node} is offline{}",
                                cause.map(|it| format!(", and {it}")).unwrap_or_default()
                            )),
                            _ => cause,
                        }
                    }
                }
            }
            What::Planned { name, .. } => {
                let resource = named(name)?;
                let fate = self.analysis.fate(resource);
                // Why each instance is where it is does not tell why it restarts there.
                let only_restarts = cluster.resources[resource].as_clone().is_some() && fate.now == fate.next;
                if only_restarts { None } else { explainer.cause(resource) }
            }
            What::StaysDown { service } => self.why_down(explainer, service),
            What::Fenced(node) | What::FencingFailed(node) | What::FencingDue(node) => {
                let node = cluster.node_named(node)?;
                let fatal = state
                    .failures
                    .iter()
                    .find(|it| it.node == node && it.on_fail == OnFail::Fence && state.nodes[node].online);
                let rule = match fatal.map(|failure| &failure.task) {
                    Some(Task::Stop) => ", and what cannot be stopped may still be running",
                    Some(_) => ", and that operation has on-fail=fence",
                    None => "",
                };
                Some(format!("{}{rule}", explainer.fencing_cause(node)?.text))
            }
            _ => None,
        }
    }

    fn why_down(&self, explainer: Explainer, service: &str) -> Option<String> {
        let (cluster, state) = (&self.analysis.schedule.cluster, &self.analysis.schedule.state);
        let resource = resource_named(cluster, service).ok()?;
        let fate = self.analysis.fate(resource);
        if !fate.next.is_empty()
            && cluster.resources[resource].as_group().is_some()
            && let Some(member) = cluster.primitives_in(resource).find(|&id| self.analysis.fate(id).next.is_empty())
        {
            return Some(format!("{} cannot run: {}", cluster.resources[member].name, explainer.reason(member, None)?));
        }
        if fate.next.is_empty() || fate.shortfall.is_some() || fate.outcome.is_trouble() {
            return explainer.reason(resource, None);
        }
        let unclean = fate.now.iter().filter(|post| state.nodes[post.node].unclean);
        list_of_any(unclean.map(|post| &cluster.nodes[post.node].name))
            .map(|nodes| format!("it waits for the fencing of {nodes}"))
    }
}
