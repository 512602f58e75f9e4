//! A service's rolling update: how it ends, what is in its way, and each of its steps.

use base::diagnostic::Diagnostic;
use base::words::count;
use itertools::Itertools;
use report::{Locator, NodeTasks, Rollout, RolloutStep, RolloutStepKind, Stall, UpdateOrder, UpdateRun, UpdateState};

use crate::answers::cause;
use crate::answers::explain::ServiceExplainer;
use crate::answers::placement::{Placed, Placement};
use crate::schedule::play::{Entry, Journal, TaskEvent};
use crate::schedule::range::{Basis, Range};

const MOST_STEPS: usize = 400;
/// Steps times nodes.
const MOST_CELLS: usize = 100_000;

fn tasks(number: u32) -> String {
    count(number as usize, "task")
}

impl Placed<'_> {
    /// In the outcome that is shown.
    pub fn is_stalled(self) -> bool {
        self.roster().is_stalled()
    }

    pub fn may_stall(self) -> bool {
        self.ranges().update.may_stall
    }

    /// Whether an update has moved on since the input was taken, or since the what-ifs began.
    pub fn is_updated(self) -> bool {
        let before = &self.placement.before.rosters[self.index];
        self.roster().progress.is_some_and(|progress| {
            before.is_stalled() || before.progress.is_none_or(|earlier| earlier.version != progress.version)
        })
    }

    pub fn update(self) -> Option<UpdateRun> {
        let ranges = self.ranges();
        Some(UpdateRun {
            state: if ranges.update.may_stall { UpdateState::Stalled } else { UpdateState::Completed },
            certain: !(ranges.update.may_stall && ranges.update.may_pass) && ranges.basis != Basis::Bounded,
            old_range: ranges.old.ends(),
            fewest_running: ranges.update.fewest?,
        })
    }

    /// What is in the way of an update that is stalled, as a clause.
    pub fn stall_cause(self) -> String {
        let census = self.demand.census;
        if self.placement.cluster.leaderless {
            return "the managers have lost their majority".to_owned();
        } else if census.pending == 0 {
            return "it waits for a task that was given up before it could start".to_owned();
        }
        let obstacles = cause::obstacles(self);
        let is_own_doing = self.lineage().latest().update.order == UpdateOrder::StartFirst
            && census.old > 0
            && obstacles.iter().any(|cause| cause.is_held_by(self));
        let old = if is_own_doing { "under start-first the old tasks keep their place, and " } else { "" };
        format!("{old}{}", cause::shortfall(self, &obstacles))
    }

    /// Such as `2 old tasks still serve`.
    pub fn old_tasks(self) -> String {
        match self.ranges().old {
            Range { high: 0, .. } => "no old task is left".to_owned(),
            Range { low: 1, high: 1 } => "1 old task still serves".to_owned(),
            old => format!("{old} old tasks still serve"),
        }
    }

    /// Such as `at least 2 tasks run at any moment`.
    pub fn low_point(self) -> String {
        let update = self.ranges().update;
        match update.fewest.unwrap_or(0) {
            0 if update.may_leave_a_gap && self.running() > 0 => "for a time no task runs".to_owned(),
            0 if self.running() > 0 => "no task ran when it began".to_owned(),
            0 => "no task runs".to_owned(),
            1 => "at least 1 task runs at any moment".to_owned(),
            fewest => format!("at least {fewest} tasks run at any moment"),
        }
    }

    fn update_headline(self) -> String {
        let (name, ranges) = (self.name(), self.ranges());
        let hedge = if ranges.basis == Basis::Bounded { "As far as the input shows, the" } else { "The" };
        match (ranges.update.may_stall, ranges.update.may_pass) {
            (true, false) => {
                format!("{hedge} update of {name} stalls: {}, and {}.", self.old_tasks(), self.low_point())
            }
            (true, true) => format!("{hedge} update of {name} can stall, as chance falls, and {}.", self.low_point()),
            _ if ranges.old.high > 0 => {
                format!("{hedge} update of {name} completes: {}, and {}.", self.old_tasks(), self.low_point())
            }
            _ => format!("{hedge} update of {name} completes, and {}.", self.low_point()),
        }
    }

    /// The steps are those of one outcome, in which the new task may happen to find its data.
    fn data_warning(self) -> Option<String> {
        let data = self.data_left().or_else(|| self.data_at_risk())?;
        Some(format!(" It may start on another node, without the data of {data}."))
    }

    fn why_no_update(self) -> String {
        let name = self.name();
        match self.rejection().or(self.refused_update()) {
            Some(rejection) => format!("The manager refuses the change to {name}: {}.", rejection.words),
            None if self.service.mode.is_job() => format!("{name} is a job, which is run again and not updated."),
            None if self.ranges().old.high > 0 => format!("No update of {name} begins, and {}.", self.old_tasks()),
            None => format!("No task of {name} is replaced by an update."),
        }
    }
}

/// Of the service that is named, or else of the first whose update stalls, or the first that is updated.
pub fn rollout(placement: &Placement, name: Option<&str>, locator: &Locator) -> Result<Rollout, Diagnostic> {
    let updated = placement.services().filter(|placed| placed.update().is_some());
    let updated = updated.sorted_by_key(|placed| !placed.may_stall()).collect_vec();
    let services = updated.iter().map(|placed| placed.name().to_owned()).collect();
    let Some(placed) = name.map(|name| placement.find(name)).transpose()?.or(updated.first().copied()) else {
        let headline = "No service is updated: add a changed stack file, or a `docker service update` line.".to_owned();
        return Ok(Rollout { headline, ..Rollout::default() });
    };
    let Some(update) = placed.update() else {
        return Ok(Rollout { services, headline: placed.why_no_update(), ..Rollout::default() });
    };
    let witness = placed.witness();
    let told = witness.as_ref().map_or(placed, |witness| witness.service(placed.index));
    let journal = told.placement.journal(told.index)?;
    let hosts = journal.before.iter().chain(&journal.entries).filter_map(|entry| entry.node);
    let nodes = hosts.sorted_unstable().dedup().collect_vec();
    let (steps, omitted) = steps(told, &journal, &nodes);
    let stall = told.is_stalled().then(|| Stall {
        cause: format!("The new task finds no node: {}.", told.stall_cause()),
        evidence: ServiceExplainer::new(told, locator).obstacles(),
    });
    Ok(Rollout {
        services,
        service: Some(placed.name().to_owned()),
        headline: placed.update_headline() + &placed.data_warning().unwrap_or_default(),
        update: Some(update),
        nodes: nodes.iter().map(|&node| placement.cluster.nodes[node].name.to_string()).collect(),
        steps,
        omitted,
        stall,
    })
}

/// The steps, and how many are left out before the last.
fn steps(placed: Placed<'_>, journal: &Journal, nodes: &[usize]) -> (Vec<RolloutStep>, usize) {
    let mut now = RolloutStep {
        pending: journal.pending_before,
        nodes: vec![NodeTasks::default(); nodes.len()],
        ..RolloutStep::default()
    };
    for entry in &journal.before {
        now.pending += 1;
        apply(&mut now, entry, nodes);
    }
    let update = placed.lineage().latest().update;
    let pace = match update.parallelism {
        0 => "all at once".to_owned(),
        slots => format!("{slots} at a time"),
    };
    let text = format!("With {} running, the update begins: {}, {pace}.", tasks(now.running), update.order.name());
    let mut steps = vec![RolloutStep { text, ..now.clone() }];
    let (most, mut omitted) = (MOST_STEPS.min(MOST_CELLS / nodes.len().max(1)), 0);
    for entry in &journal.entries {
        apply(&mut now, entry, nodes);
        match told(placed, entry) {
            Some(_) if steps.len() >= most => omitted += 1,
            Some((kind, text)) => steps.push(RolloutStep { kind, text, ..now.clone() }),
            None => {}
        }
    }
    let (kind, text) = if placed.is_stalled() {
        (
            RolloutStepKind::Stall,
            "The update stalls. Swarm sets no limit to the wait, and does not roll back.".to_owned(),
        )
    } else {
        (RolloutStepKind::Done, format!("The update is complete, with {} running.", tasks(now.running)))
    };
    steps.push(RolloutStep { kind, text, ..now });
    (steps, omitted)
}

fn apply(now: &mut RolloutStep, entry: &Entry, nodes: &[usize]) {
    let (running, pending) = match entry.event {
        TaskEvent::Made => (0, 1),
        TaskEvent::Waits => (0, 0),
        TaskEvent::Starts => (1, -1),
        TaskEvent::Stops => (-1, 0),
        TaskEvent::Dropped => (0, -1),
    };
    (now.running, now.pending) =
        (now.running.saturating_add_signed(running), now.pending.saturating_add_signed(pending));
    if let Some(at) = entry.node.and_then(|node| nodes.binary_search(&node).ok()) {
        let tasks = if entry.is_old { &mut now.nodes[at].old } else { &mut now.nodes[at].new };
        *tasks = tasks.saturating_add_signed(running);
    }
}

fn told(placed: Placed<'_>, entry: &Entry) -> Option<(RolloutStepKind, String)> {
    let age = if entry.is_old { "old" } else { "new" };
    let task = if placed.demand.is_global() {
        format!("The {age} task")
    } else {
        format!("The {age} {}.{}", placed.name(), entry.slot)
    };
    let host = entry.node.map(|node| &placed.placement.cluster.nodes[node].name);
    Some(match (entry.event, host) {
        (TaskEvent::Made, _) => return None,
        (TaskEvent::Starts, _) => (RolloutStepKind::Start, format!("{task} starts on {}.", host?)),
        (TaskEvent::Stops, _) => (RolloutStepKind::Stop, format!("{task} stops on {}.", host?)),
        (TaskEvent::Dropped, _) => (RolloutStepKind::Stop, format!("{task}, which is pending, is given up.")),
        (TaskEvent::Waits, Some(host)) => (RolloutStepKind::Wait, format!("{task} cannot start on {host}, and waits.")),
        (TaskEvent::Waits, None) => (RolloutStepKind::Wait, format!("{task} finds no node, and waits.")),
    })
}
