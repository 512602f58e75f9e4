//! Letting the models of agents take part in what-ifs and in settling.

use base::diagnostic::Diagnostic;
use base::words::list_of_any;
use pacemaker_cib::cib::{Task, exit_code};
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::values::parse_score;
use pacemaker_scheduler::plan::Event;
use pacemaker_scheduler::schedule::Schedule;
use report::{Change, Operation};

use super::Situation;
use super::history::HistoryEntry;
use crate::agents::{Action, Agents, Reason, holder};

/// An operation that a model makes fail.
struct Refusal {
    instance: ResourceId,
    node: NodeId,
    task: Task,
    reason: Reason,
}

impl Situation {
    /// Gives an input that cannot show what agents set the values of a healthy cluster.
    pub(crate) fn assume_healthy_agents(&mut self) {
        let coverage = self.cib.status.coverage;
        if coverage == Coverage::Full || !self.journal.agents.await_reading(&self.cib) {
            return;
        }
        // What keeps it from being scheduled is told when an answer is asked for.
        let Ok(schedule) = self.schedule() else { return };
        self.journal.agents = Agents::assume_healthy(&schedule, &mut self.cib);
        if let Some(names) = list_of_any(self.journal.agents.assumed_healthy()) {
            let message = format!(
                "with no {}, the copies of {names} are taken to be healthy and synchronised, unless the configuration says otherwise",
                coverage.lack()
            );
            self.notice("replication-assumed", message, Some("For the real scores, give the output of `cibadmin -Q`."));
        }
    }

    /// The models have to see the cluster as it was given, before a what-if changes it.
    pub(crate) fn introduce_agents(&mut self) -> Result<(), Diagnostic> {
        if self.journal.agents.await_reading(&self.cib) {
            self.journal.agents = Agents::read(&self.schedule()?);
        }
        Ok(())
    }

    pub(super) fn tell_agents_of(&mut self, change: &Change) -> Result<(), Diagnostic> {
        self.journal.agents.restore_permanent(&mut self.cib);
        let (node, name, value) = match change {
            _ if self.journal.agents.all().is_empty() => return Ok(()),
            Change::Attribute { node, name, value } => (Some(self.node_name(node)?), name, value),
            Change::Property { name, value } => (None, name, value),
            _ => return Ok(()),
        };
        for replication in self.journal.agents.all_mut() {
            if replication.overrule(node.as_deref(), name, value.as_deref()) {
                replication.write(&mut self.cib);
            }
        }
        Ok(())
    }

    /// The monitor that finds an instance dead may change its score before it reports.
    pub(super) fn tell_agent_of_failure(&mut self, schedule: &Schedule, instance: ResourceId, node: NodeId) {
        let Some(position) = self.position_of(schedule, instance) else { return };
        self.journal.agents.observe(schedule);
        let replication = &mut self.journal.agents.all_mut()[position];
        let at = replication.member(&schedule.cluster.nodes[holder(schedule, instance, node, Action::Stop)].name);
        replication.fail(at);
        replication.write(&mut self.cib);
    }

    /// Leaves in `events` those that happen. A failure or a new promotion score makes the cluster plan again.
    pub(super) fn carry_out_with_agents(&mut self, schedule: &Schedule, events: &mut Vec<Event>) {
        if !self.observe_agents(schedule) {
            return self.carry_out(schedule, events);
        }
        let refusal = self.let_agents_act(schedule, events);
        self.carry_out(schedule, events);
        if let Some(refusal) = refusal {
            let entry = HistoryEntry::new(&schedule.cluster, &schedule.state, refusal.instance, refusal.node);
            self.write(&entry, refusal.task.clone(), 0, exit_code::ERROR);
            self.note_refusal(schedule, refusal);
        }
        self.run_monitors(schedule);
    }

    /// What the agents' monitors find while nothing else happens. Tells whether they change anything.
    pub(super) fn agents_monitor(&mut self, schedule: &Schedule) -> bool {
        self.observe_agents(schedule) && self.run_monitors(schedule)
    }

    /// Tells whether there are any.
    fn observe_agents(&mut self, schedule: &Schedule) -> bool {
        if self.journal.agents.await_reading(&self.cib) {
            self.journal.agents = Agents::read(schedule);
        }
        let has_any = !self.journal.agents.all().is_empty();
        if has_any {
            self.journal.agents.observe(schedule);
        }
        has_any
    }

    fn let_agents_act(&mut self, schedule: &Schedule, events: &mut Vec<Event>) -> Option<Refusal> {
        let mut has_acted = vec![false; self.journal.agents.all().len()];
        for index in 0..events.len() {
            let Event::Run(instance, node, task) = events[index].clone() else { continue };
            let Some((action, position)) = Action::of(&task).zip(self.position_of(schedule, instance)) else {
                continue;
            };
            let replication = &mut self.journal.agents.all_mut()[position];
            let holder = &schedule.cluster.nodes[holder(schedule, instance, node, action)];
            let at = replication.member(&holder.name);
            let seen = holder.attributes.get(replication.score_name()).and_then(parse_score);
            if action == Action::Promote && has_acted[position] && replication.puts_choice_in_doubt(at, seen) {
                events.truncate(index);
                return None;
            }
            has_acted[position] |= action != Action::Promote;
            replication.seat(at, instance, node);
            if let Err(reason) = replication.act(at, action) {
                replication.fail(at);
                events.truncate(index);
                return Some(Refusal { instance, node, task, reason });
            }
        }
        None
    }

    fn run_monitors(&mut self, schedule: &Schedule) -> bool {
        let (mut has_changed, mut failing) = (false, Vec::new());
        for replication in self.journal.agents.all_mut() {
            failing.extend(replication.monitor());
            has_changed |= replication.write(&mut self.cib);
        }
        for &(instance, node, reason) in &failing {
            self.record_failure(&schedule.cluster, &schedule.state, instance, node, Operation::Monitor);
            self.note_refusal(schedule, Refusal { instance, node, task: Task::Monitor, reason });
        }
        has_changed || !failing.is_empty()
    }

    fn note_refusal(&mut self, schedule: &Schedule, Refusal { instance, node, task, reason }: Refusal) {
        if let Some(position) = self.position_of(schedule, instance) {
            let node = schedule.cluster.nodes[node].name.clone();
            self.journal.agents.all_mut()[position].note_failure(node, task, reason);
        }
    }

    fn position_of(&self, schedule: &Schedule, instance: ResourceId) -> Option<usize> {
        self.journal.agents.position(schedule.cluster.resources[instance].base_name())
    }
}
