//! Gives each service the tasks that it has already.

use std::cmp::Reverse;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{SWARM_NAME, SWARM_SERVICES};
use base::span::Span;
use base::words::prefix;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::model::node::Node;
use crate::model::policy::Restart;
use crate::model::revision::Revision;
use crate::model::service::{Mode, Service, ServiceForm};
use crate::model::task::{Deployed, Ending, KnownState, KnownTask, Plight, Stuck, UpdateStatus};
use crate::read::inspect::Inspected;
use crate::read::listing::{ListedTask, Phase, is_real_id};
use crate::read::nodes;

/// How many unknown nodes in a task list are named.
const MOST_STRAYS: usize = 20;
/// Enough for a complaint of every filter.
const MOST_ERROR_BYTES: usize = 500;
const MINUTE: u64 = 60;
const HOUR: u64 = 3600;
const FAILED: Phase = Phase::Ended(Ending::Failed);

/// The tasks of one slot, the newest first.
type History<'a> = Vec<&'a ListedTask>;

/// Gives the cluster its services: those that are inspected, and then without settings those that only have tasks.
/// Files and commands have `described` some of these. Returns the last row that lists a task of each.
pub(super) fn attach<'a>(
    cluster: &mut Cluster,
    inspected: &[Inspected],
    described: impl Iterator<Item = &'a Service>,
    tasks: &[ListedTask],
    notes: &mut Vec<Diagnostic>,
) -> Result<FxHashMap<Text, Span>, Diagnostic> {
    tasks.iter().try_for_each(|task| SWARM_NAME.check(task.node.len(), task.span))?;
    cluster.services = inspected.iter().map(|it| it.spec.service.clone()).collect();
    let mut positions: FxHashMap<&str, usize> = FxHashMap::default();
    for (index, Inspected { spec, .. }) in inspected.iter().enumerate().rev() {
        positions.extend(spec.service.id.iter().chain([&spec.service.name]).map(|name| (name.as_str(), index)));
    }
    let described: FxHashMap<&str, &Service> =
        described.unique_by(|it| &it.name).map(|service| (service.name.as_str(), service)).collect();
    let hosts = Hosts { nodes: &cluster.nodes, positions: nodes::by_name(&cluster.nodes) };
    notes.extend(hosts.strays(tasks));

    let mut listed = FxHashMap::default();
    let own_name = |task: &ListedTask| positions.get(task.service.as_str()).map(|&at| &inspected[at].spec.service.name);
    for slots in grouped(histories(tasks), |history| own_name(history[0]).unwrap_or(&history[0].service).clone()) {
        let first = slots[0][0];
        let position = positions.get(first.service.as_str()).copied();
        let inspection = position.map(|at| &inspected[at]);
        let settings = inspection.map(|it| &it.spec.service).or(described.get(first.service.as_str()).copied());
        let previous = inspection.and_then(|it| it.previous.as_ref()).map(|spec| Box::new(spec.service.clone()));
        let deployed =
            Deployed { previous, update: inspection.map(|it| it.update).unwrap_or_default(), ..Deployed::default() };
        let deployed = Tasks { hosts: &hosts, settings, deployed }.read(&slots);
        let name = settings.map_or(&first.service, |service| &service.name);
        listed.extend(slots.iter().flatten().map(|task| task.span).max().map(|last| (name.clone(), last)));
        if let Some(position) = position {
            cluster.services[position].deployed = Some(deployed);
        } else if !deployed.tasks.is_empty() {
            let service = known_by(&slots, deployed);
            notes.extend(service.waiting().filter(|_| settings.is_none()).map(|stuck| not_given(name, stuck)));
            cluster.services.push(service);
            SWARM_SERVICES.check(cluster.services.len(), first.span)?;
        }
    }
    Ok(listed)
}

/// A session may list a service's tasks, run a command, and list them again. Only the last listing counts.
pub(super) fn drop_outdated_rows(tasks: &mut Vec<ListedTask>, commands: &[Span]) {
    let last_rows: FxHashMap<Text, Span> = tasks.iter().map(|task| (task.service.clone(), task.span)).collect();
    tasks.retain(|task| {
        let last = last_rows[&task.service];
        let command = commands[..commands.partition_point(|&command| command < last)].last();
        command.is_none_or(|&command| command.file != last.file || command < task.span)
    });
}

/// In the order in which their keys first occur.
fn grouped<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> Text) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), FxHashMap::default());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

/// Of a task that is listed twice, the later row counts.
fn histories(tasks: &[ListedTask]) -> Vec<History<'_>> {
    let mut seen = FxHashSet::default();
    let mut rows = tasks.iter().rev().collect_vec();
    rows.retain(|task| match task.id.get(..12).filter(|_| is_real_id(&task.id)) {
        Some(id) => seen.insert((&task.slot, id, None)),
        None => !task.is_wanted || seen.insert((&task.slot, task.node.as_str(), Some(task.phase))),
    });
    let mut histories = grouped(rows.into_iter().rev().filter(|task| task.phase != Phase::Gone), |it| it.slot.clone());
    for history in &mut histories {
        history.sort_by_key(|&task| (!task.is_wanted, Reverse(&task.created)));
    }
    histories
}

struct Hosts<'a> {
    nodes: &'a [Node],
    positions: FxHashMap<&'a str, usize>,
}

impl Hosts<'_> {
    fn of(&self, task: &ListedTask) -> Option<usize> {
        if task.node.is_empty() { None } else { self.positions.get(task.node.as_str()).copied() }
    }

    fn strays(&self, tasks: &[ListedTask]) -> Vec<Diagnostic> {
        let is_stray =
            |task: &&ListedTask| matches!(task.phase, Phase::Starting | Phase::Running) && self.of(task).is_none();
        let warn = |task: &ListedTask| {
            let message = format!("tasks on {} are left out, as it is not among the nodes", task.node);
            Diagnostic::warning("swarm-task-node-unknown", task.span, message)
                .with_remedy("Give all nodes: `docker node inspect $(docker node ls -q)`.")
        };
        tasks.iter().filter(is_stray).unique_by(|task| &task.node).take(MOST_STRAYS).map(warn).collect()
    }
}

/// One service's tasks, while they are read.
struct Tasks<'a> {
    hosts: &'a Hosts<'a>,
    settings: Option<&'a Service>,
    deployed: Deployed,
}

impl Tasks<'_> {
    fn read(mut self, slots: &[History<'_>]) -> Deployed {
        let (living, dead): (Vec<&History<'_>>, Vec<_>) =
            slots.iter().partition(|it| it.iter().any(|task| is_alive(task)));
        let stalled_for =
            living.iter().filter(|it| it.len() > 1 && it[0].phase == Phase::Waiting).filter_map(|it| it[0].age).max();
        for history in &living {
            self.add_living(history, stalled_for);
        }
        let mut slots = living.len() as u64;
        for history in dead {
            let has_finished = self.settings.is_none() && history[0].phase == Phase::Ended(Ending::Completed);
            if (has_finished && (living.is_empty() || history[0].is_wanted)) || !self.has_outlived(history[0], slots) {
                self.add_dead(history);
                slots += 1;
            }
        }
        self.deployed
    }

    fn add_living(&mut self, history: &History<'_>, stalled_for: Option<u64>) {
        let is_occupied = history.iter().any(|task| task.phase == Phase::Running);
        for (nth, &task) in history.iter().enumerate().filter(|(_, task)| is_alive(task)) {
            let is_waiting = task.phase == Phase::Waiting;
            if is_waiting && is_occupied && !task.error.is_empty() {
                add(&mut self.deployed.setback, Plight::Stalled, task);
            } else if is_waiting {
                add(&mut self.deployed.waiting, Plight::Pending, task);
            }
            let is_being_replaced = task.phase == Phase::Running && history[..nth].iter().any(|newer| is_alive(newer));
            let state = if is_waiting { KnownState::Pending } else { KnownState::Running };
            let known = self.known(task, state, history);
            let is_outdated = is_being_replaced || self.is_outdated(task, stalled_for);
            self.deployed.tasks.push(KnownTask { is_outdated, ..known });
        }
        if let Some(failure) = recent_failure(history) {
            add(&mut self.deployed.setback, Plight::Failing, failure).nodes.extend(self.hosts.of(history[0]));
        }
    }

    fn add_dead(&mut self, history: &History<'_>) {
        let task = history[0];
        let Phase::Ended(ending) = task.phase else { return };
        let mut known = self.known(task, KnownState::Ended(ending), history);
        let policy = self.settings.map(|service| service.restart).unwrap_or_default();
        // Swarm makes a successor at once, so the lack of one shows that the attempts are spent.
        if !task.is_wanted && policy.objection(ending, 0).is_none() {
            known.restarts = known.restarts.max(u32::try_from(policy.max_attempts).unwrap_or(u32::MAX));
        }
        if ending == Ending::Failed {
            add(&mut self.deployed.setback, Plight::Failing, task).nodes.extend(known.node);
            if policy.objection(ending, known.restarts).is_none() {
                known.state = KnownState::Running;
            }
        }
        self.deployed.tasks.push(known);
    }

    fn known(&self, task: &ListedTask, state: KnownState, history: &History<'_>) -> KnownTask {
        // A job counts its slots from 0, and docker then prints the node in place of the number.
        let is_counted_job = self.settings.is_some_and(|it| matches!(it.mode, Mode::ReplicatedJob { .. }));
        KnownTask {
            slot: task.number.or(is_counted_job.then_some(0)),
            node: self.hosts.of(task),
            state,
            image: Some(task.image.clone()).filter(|image| !image.is_empty()),
            is_outdated: false,
            restarts: restarts(task, history, self.settings.map(|service| service.restart).unwrap_or_default()),
        }
    }

    /// An inspected task tells what it was made from. In a table, one is old that is much older than a stalled update.
    fn is_outdated(&self, task: &ListedTask, stalled_for: Option<u64>) -> bool {
        let Some(service) = self.settings.filter(|service| service.origin == ServiceForm::Inspect) else {
            return false;
        };
        if let Some(version) = &task.version {
            let version = Service { ports: service.ports.clone(), endpoint: service.endpoint, ..(**version).clone() };
            return Revision::between(&version, service) != Revision::Same;
        }
        let is_older = |(age, stall): (u64, u64)| age > stall.saturating_mul(2).saturating_add(10 * MINUTE);
        self.deployed.update != UpdateStatus::Quiet && task.age.zip(stalled_for).is_some_and(is_older)
    }

    /// Whether the slot of a task that has ended is no longer wanted, beside so many `others`.
    fn has_outlived(&self, dead: &ListedTask, others: u64) -> bool {
        let is_on_lost_node = !self.hosts.of(dead).is_some_and(|node| self.hosts.nodes[node].keeps_tasks());
        match self.settings.map(|service| service.mode) {
            Some(Mode::ReplicatedJob { .. }) => false,
            Some(Mode::Replicated { replicas }) => replicas.unwrap_or(1) <= others,
            // A global service's history outlives the node that it is about.
            Some(Mode::Global | Mode::GlobalJob) => is_on_lost_node,
            // Without settings, only a recent failure says anything.
            None => {
                dead.phase != FAILED
                    || (dead.number.is_none() && is_on_lost_node)
                    || (others > 0 && dead.age.is_some_and(|age| age >= HOUR))
            }
        }
    }
}

fn is_alive(task: &ListedTask) -> bool {
    matches!(task.phase, Phase::Waiting | Phase::Starting | Phase::Running)
}

/// The attempts that a slot is seen to have spent: its tasks just before this one that exited, with the same image.
fn restarts(task: &ListedTask, history: &History<'_>, policy: Restart) -> u32 {
    let counts = |earlier: &&&ListedTask| {
        let is_in_window = policy.window_seconds == 0 || earlier.age.is_some_and(|age| age < policy.window_seconds);
        matches!(earlier.phase, FAILED | Phase::Ended(Ending::Completed)) && earlier.image == task.image && is_in_window
    };
    if std::ptr::eq(task, history[0]) { history[1..].iter().take_while(counts).count() as u32 } else { 0 }
}

/// The latest failure in a slot that keeps failing, though it has a task.
fn recent_failure<'a>(history: &History<'a>) -> Option<&'a ListedTask> {
    let is_recent = |task: &&ListedTask| task.phase == FAILED && task.age.is_none_or(|age| age < HOUR);
    let just_failed = |nth: usize| history.get(nth).copied().filter(is_recent);
    match history[0].phase {
        Phase::Starting => just_failed(1),
        // A crash loop is often caught in the seconds for which its task runs.
        Phase::Running if history[0].age.is_some_and(|age| age < MINUTE) => just_failed(2).and(just_failed(1)),
        _ => None,
    }
}

/// Counts a task among those in the same plight. Only a service's first setback is told.
fn add<'a>(stuck: &'a mut Option<Stuck>, plight: Plight, task: &ListedTask) -> &'a mut Stuck {
    let stuck = stuck.get_or_insert(Stuck {
        plight,
        tasks: 0,
        nodes: Vec::new(),
        error: None,
        has_other_error: false,
        span: task.span,
    });
    stuck.tasks += u32::from(stuck.plight == plight);
    match base::privacy::public_task_error(&task.error) {
        Some(error) => _ = stuck.error.get_or_insert_with(|| prefix(error, MOST_ERROR_BYTES).into()),
        None => stuck.has_other_error |= !task.error.is_empty(),
    }
    stuck
}

/// A service of which nothing else is known has as many replicas as it has slots.
fn known_by(slots: &[History<'_>], deployed: Deployed) -> Service {
    let first = slots[0][0];
    let numbers = deployed.tasks.iter().filter_map(|task| task.slot).unique().count() as u64;
    let tasks = Some(deployed.tasks.len() as u64);
    // Only a job's task is wanted after it has completed.
    let is_job =
        slots.iter().any(|history| history[0].is_wanted && history[0].phase == Phase::Ended(Ending::Completed));
    let mode = match (numbers, is_job) {
        (0, false) => Mode::Global,
        (_, false) => Mode::Replicated { replicas: Some(numbers) },
        (_, true) => Mode::ReplicatedJob { max_concurrent: tasks, total_completions: tasks },
    };
    // A task that has finished and has no successor rules out the default.
    let has_finished = deployed.tasks.iter().any(|task| task.state == KnownState::Ended(Ending::Completed));
    let restart = Restart::from_condition(if has_finished { "on-failure" } else { "any" });
    let (name, origin) = (first.service.clone(), ServiceForm::Tasks);
    Service { name, mode, origin, restart, deployed: Some(deployed), span: first.span, ..Service::default() }
}

fn not_given(name: &str, waiting: &Stuck) -> Diagnostic {
    let command = format!("docker service inspect {}", base::shell::operand(name));
    let remedy = format!("For each node's reason, add its stack file or the output of `{command}`.");
    Diagnostic::warning("swarm-service-not-given", waiting.span, waiting.clause(name)).with_remedy(remedy)
}
