//! Gives each service the tasks that it runs already.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{SWARM_NAME, SWARM_SERVICES};
use base::words::prefix;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::cluster::Cluster;
use crate::model::image::Image;
use crate::model::node::Node;
use crate::model::service::{Deployed, Mode, Plight, Revision, Service, ServiceForm, Stuck};
use crate::read::listing::{Age, ListedTask, Phase, TaskSlot};

/// How many unknown nodes in a task list are named.
const MOST_STRAYS: usize = 20;
/// Enough for a complaint of every filter.
const MOST_ERROR_BYTES: usize = 500;

/// One service's live tasks.
#[derive(Clone, Default)]
struct Live {
    /// The node of each that has one.
    hosts: Vec<usize>,
    waiting: Option<Stuck>,
    setback: Option<Stuck>,
    /// How many of its tasks have the image of its stack file and are stuck, and how many have another.
    stuck_updates: usize,
    outdated: usize,
}

/// A service that is known only by its tasks is added, without settings.
pub(super) fn attach(
    cluster: &mut Cluster,
    tasks: &[ListedTask],
    notes: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    tasks.iter().try_for_each(|task| SWARM_NAME.check(task.node.len(), task.span))?;
    let nodes = nodes_by_name(&cluster.nodes);
    let mut services: FxHashMap<Text, usize> = FxHashMap::default();
    for (index, service) in cluster.services.iter().enumerate().rev() {
        services.extend(service.id.iter().chain([&service.name]).map(|name| (name.clone(), index)));
    }
    let mut live: Vec<Option<Live>> = Vec::new();
    let (mut seen, mut strays) = (FxHashSet::default(), FxHashSet::default());
    let occupied = slots(tasks, |task| task.phase == Phase::Running);
    let living = tasks.iter().filter(|task| !matches!(task.phase, Phase::Failed | Phase::Over));
    let living = living.filter(|task| task.id.is_empty() || seen.insert(task.id.get(..12).unwrap_or(&task.id)));
    for (task, failure) in living.map(|task| (task, None)).chain(failures(tasks)) {
        let node = if task.node.is_empty() { None } else { nodes.get(task.node.as_str()).copied() };
        let is_dead = task.phase == Phase::Failed;
        // A global service's history outlives the node that it is about.
        if is_dead && task.tie == TaskSlot::Node && !node.is_some_and(|node| cluster.nodes[node].keeps_tasks()) {
            continue;
        }
        let index = *services.entry(task.service.clone()).or_insert_with(|| {
            cluster.services.push(known_by(task));
            cluster.services.len() - 1
        });
        SWARM_SERVICES.check(cluster.services.len(), task.span)?;
        live.resize(cluster.services.len(), None);
        let (service, live) = (&cluster.services[index], live[index].get_or_insert_default());
        if is_dead && live.has_outlived(service, task) {
            continue;
        }
        live.compare_image(service, task);
        if let Some(failure) = failure {
            add(&mut live.setback, Plight::Failing, failure).nodes.extend(node);
        }
        match node {
            _ if failure.is_some() && !is_dead => {}
            _ if task.phase == Phase::Waiting && !task.error.is_empty() && occupied.contains(task.slot.as_str()) => {
                add(&mut live.setback, Plight::Stalled, task);
            }
            _ if task.phase == Phase::Waiting => _ = add(&mut live.waiting, Plight::Pending, task),
            Some(node) => live.hosts.push(node),
            None if strays.len() < MOST_STRAYS && strays.insert(task.node.as_str()) => notes.push(stray(task)),
            None => {}
        }
    }
    for (service, live) in cluster.services.iter_mut().zip(live) {
        notes.extend(live.and_then(|live| live.settle(service)));
    }
    Ok(())
}

fn slots(tasks: &[ListedTask], wanted: fn(&ListedTask) -> bool) -> FxHashSet<&str> {
    tasks.iter().filter(|task| wanted(task)).map(|task| task.slot.as_str()).collect()
}

/// The newest task of each slot that keeps failing, with its latest failure. Docker lists a slot's newest task first.
fn failures(tasks: &[ListedTask]) -> impl Iterator<Item = (&ListedTask, Option<&ListedTask>)> {
    let mut settled =
        slots(tasks, |task| task.phase == Phase::Waiting || (task.phase == Phase::Running && task.age != Age::Seconds));
    tasks.chunk_by(|a, b| a.slot == b.slot).filter_map(move |history| {
        let failed = |nth: usize| history.get(nth).filter(|task| task.phase == Phase::Failed);
        let just_failed = |nth: usize| failed(nth).filter(|task| task.age != Age::Old);
        let failure = match history[0].phase {
            Phase::Starting => just_failed(1),
            // A crash loop is often caught in the seconds for which its task runs.
            Phase::Running => just_failed(2).and(just_failed(1)),
            _ => failed(0),
        };
        (settled.insert(history[0].slot.as_str()) && failure.is_some()).then_some((&history[0], failure))
    })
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

fn nodes_by_name(nodes: &[Node]) -> FxHashMap<&str, usize> {
    // A machine that rejoined has left a twin of the same hostname, which is down.
    let by_health = |keeps: bool| nodes.iter().enumerate().filter(move |(_, node)| node.keeps_tasks() == keeps);
    let nodes = by_health(false).chain(by_health(true));
    nodes.flat_map(|(index, node)| [(node.hostname.as_str(), index), (node.id.as_str(), index)]).collect()
}

fn known_by(task: &ListedTask) -> Service {
    let mode = if task.tie == TaskSlot::Node { Mode::Global } else { Mode::Replicated { replicas: Some(0) } };
    Service { name: task.service.clone(), mode, origin: ServiceForm::Tasks, span: task.span, ..Service::default() }
}

fn stray(task: &ListedTask) -> Diagnostic {
    let message = format!("tasks on {} are left out, as it is not among the nodes", task.node);
    Diagnostic::warning("swarm-task-node-unknown", task.span, message)
        .with_remedy("Give all nodes: `docker node inspect $(docker node ls -q)`.")
}

impl Live {
    /// Whether the slot of a task that died is no longer wanted. Without settings, only its age can suggest that.
    fn has_outlived(&self, service: &Service, dead: &ListedTask) -> bool {
        if service.is_defined() {
            service.mode.tasks().is_some_and(|all| all <= self.hosts.len() as u64)
        } else {
            dead.age == Age::Old && !self.hosts.is_empty()
        }
    }

    /// Without an inspection, the image is all that shows whether a stack file has changed.
    fn compare_image(&mut self, service: &Service, task: &ListedTask) {
        let is_open = service.origin == ServiceForm::Stack && service.revision == Revision::Unknown;
        let Some(image) = service.image.as_deref().filter(|_| is_open && !task.image.is_empty()) else { return };
        if !Image::parse(image).is_same(Image::parse(&task.image)) {
            self.outdated += 1;
        } else if matches!(task.phase, Phase::Waiting | Phase::Failed) {
            self.stuck_updates += 1;
        }
    }

    /// Gives a warning if the service has tasks that wait, and no settings to judge them by.
    fn settle(mut self, service: &mut Service) -> Option<Diagnostic> {
        self.hosts.sort_unstable();
        let tasks = self.hosts.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect();
        // A stuck task with the new image shows that the file has been deployed.
        if self.outdated > 0 && self.stuck_updates == 0 {
            service.revision = Revision::Task("image");
        }
        // Under a new placement, why a task waited is past.
        let is_current = |stuck: &Stuck| stuck.plight == Plight::Failing || service.revision != Revision::Placement;
        let (waiting, setback) = (self.waiting.filter(is_current), self.setback.filter(is_current));
        service.deployed = Some(Deployed { tasks, abandoned: 0, waiting, setback });
        if service.is_defined() {
            return None;
        }
        if let Mode::Replicated { replicas } = &mut service.mode {
            *replicas = Some(self.hosts.len() as u64);
        }
        let (name, waiting) = (&service.name, service.waiting()?);
        let command = format!("docker service inspect {}", base::shell::operand(name));
        let remedy = format!("For each node's reason, add its stack file or the output of `{command}`.");
        Some(Diagnostic::warning("swarm-service-not-given", waiting.span, waiting.clause(name)).with_remedy(remedy))
    }
}
