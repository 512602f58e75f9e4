//! The swarm as the input finds it. A task list shows slots and nodes, and only hints at which version each task has.

use std::mem::take;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::admission::is_sound;
use crate::model::cluster::Cluster;
use crate::model::filter::Filter;
use crate::model::image::Image;
use crate::model::node::Availability;
use crate::model::revision::Revision;
use crate::model::script::{Command, Step};
use crate::model::service::{PortMode, Quota, Service, ServiceForm};
use crate::model::task::{KnownState, KnownTask, UpdateStatus};
use crate::model::verdict::FilterResult;
use crate::schedule::ledger::{Ledger, Stock};
use crate::schedule::manager::Manager;
use crate::schedule::timeline::{Lineage, Standing, Timeline};
use crate::schedule::volumes::{User, VolumeUse};
use crate::schedule::world::{Roster, Slot, Task, TaskState, World};

/// What is known of one service at the start.
#[derive(Default)]
pub(super) struct Listed {
    /// `None` if its tasks are not listed. Each has its version.
    tasks: Option<Vec<(KnownTask, usize)>>,
    version: usize,
    fit: usize,
}

pub(super) fn replaced(service: &Service, cause: &str) -> Diagnostic {
    let message = format!("the tasks of {} are replaced, as {cause}", service.name);
    Diagnostic::notice("swarm-tasks-replaced", service.span, message).with_remedy("`whynode rollout` shows each step.")
}

fn listed_tasks(service: &Service) -> &[KnownTask] {
    service.deployed.as_ref().map_or(&[], |deployed| &deployed.tasks)
}

fn host(task: &KnownTask) -> Option<usize> {
    task.node.filter(|_| task.state == KnownState::Running)
}

impl Manager {
    /// Writes the first phases: what is listed carries on, and what is inspected without its tasks is placed.
    /// Gives each step, and position within it, that did no more than describe a service whose tasks are listed.
    pub(super) fn open(&mut self, script: &[Step]) -> Result<FxHashSet<(usize, usize)>, Diagnostic> {
        let described = self.describe(script);
        let services = 0..self.cluster.services.len();
        self.timeline.services.resize_with(services.len(), Lineage::default);
        self.earlier.resize_with(services.len(), Vec::new);
        self.listed.resize_with(services.len(), Listed::default);
        for index in services.clone() {
            let service = take(&mut self.cluster.services[index]);
            self.admit(index, &service)?;
            self.cluster.services[index] = service;
        }
        for (index, crowded) in self.crowded_nodes().into_iter().enumerate() {
            self.open_service(index, &crowded);
        }
        if self.cluster.services.iter().any(|service| service.deployed.is_some()) {
            let standings = self.cluster.nodes.iter().map(Standing::of).enumerate();
            self.phase.nodes = standings.filter(|(_, standing)| !standing.keeps_tasks()).collect();
            let availabilities = self.cluster.volumes.iter().map(|volume| volume.availability).enumerate();
            self.phase.volumes = availabilities.filter(|&(_, it)| it == Availability::Drain).collect();
        }
        self.close()?;
        for index in services {
            if self.listed[index].tasks.is_none() && self.timeline.services[index].exists() {
                self.submit(index);
                self.close()?;
            }
        }
        Ok(described)
    }

    /// A service that is known only by its tasks has the settings of the first file or command that would create it.
    fn describe(&mut self, script: &[Step]) -> FxHashSet<(usize, usize)> {
        let undefined = self.cluster.services.iter().enumerate().filter(|(_, service)| !service.is_defined());
        let mut undefined: FxHashMap<_, usize> = undefined.map(|(index, it)| (it.name.clone(), index)).collect();
        let mut described = FxHashSet::default();
        for (step, Step { command, .. }) in script.iter().enumerate() {
            if let Command::Remove(name) = command {
                undefined.remove(name);
            }
            for (position, service) in command.services().iter().enumerate() {
                let Some(index) = undefined.remove(&service.name) else { continue };
                if !matches!(command, Command::Update(_)) && is_sound(service) {
                    let known = &mut self.cluster.services[index];
                    *known = Service { deployed: known.deployed.take(), ..service.clone() };
                    described.insert((step, position));
                }
            }
        }
        described
    }

    /// By service, the nodes that could not hold its tasks if they had its settings. The inspected get room first.
    fn crowded_nodes(&self) -> Vec<Vec<usize>> {
        let (services, nodes) = (&self.cluster.services, &self.cluster.nodes);
        let is_listed = |&index: &usize| services[index].deployed.is_some() && self.timeline.services[index].exists();
        let mut stock = Stock::default();
        let mut listed: Vec<_> =
            (0..services.len()).filter(is_listed).map(|it| (it, stock.needs(&services[it]))).collect();
        listed.sort_by_key(|&(index, _)| services[index].origin != ServiceForm::Inspect);
        stock.measure(nodes);
        let (mut ledger, mut crowded) = (Ledger::empty(nodes.len(), &stock), vec![Vec::new(); services.len()]);
        for (index, needs) in listed {
            let fit = &self.fitter.fits[self.timeline.services[index].fit];
            for node in listed_tasks(&services[index]).iter().filter_map(host).filter(|&it| nodes[it].keeps_tasks()) {
                let lacks_driver = fit.fixed[node].get(Filter::Plugin) == FilterResult::Fail;
                if lacks_driver || ledger.utmost_room(&stock, &needs, node) == 0 {
                    crowded[index].push(node);
                } else {
                    ledger.add(&needs, node, 1);
                }
            }
            crowded[index].sort_unstable();
        }
        crowded
    }

    /// Tasks that cannot have the service's settings are of an earlier version, so an update is under way.
    fn open_service(&mut self, index: usize, crowded: &[usize]) {
        let mut service = self.cluster.services[index].clone();
        let (lineage, nodes) = (&self.timeline.services[index], &self.cluster.nodes);
        let Some(deployed) = service.deployed.take().filter(|_| lineage.exists()) else {
            return self.add_version(index, service);
        };
        let (fit, is_inspected) = (lineage.fit, service.origin == ServiceForm::Inspect);
        let image = service.image.as_deref().filter(|_| !is_inspected || deployed.update != UpdateStatus::Quiet);
        let has_other_image = |task: &KnownTask| {
            image.zip(task.image.as_deref()).is_some_and(|(new, old)| !Image::parse(new).is_same(Image::parse(old)))
        };
        let is_barred = |task: &KnownTask| {
            host(task).is_some_and(|node| nodes[node].takes_tasks() && self.fitter.fits[fit].is_barred(node))
        };
        let is_crowded = |task: &KnownTask| {
            if is_inspected {
                host(task).is_some_and(|it| crowded.binary_search(&it).is_ok())
            } else {
                !crowded.is_empty()
            }
        };
        let is_outdated = |it: &KnownTask| it.is_outdated || has_other_image(it) || is_barred(it) || is_crowded(it);
        let outdated: Vec<bool> = deployed.tasks.iter().map(|it| service.is_defined() && is_outdated(it)).collect();
        let version = usize::from(outdated.contains(&true));
        if version > 0 {
            let old_image =
                deployed.tasks.iter().find(|task| has_other_image(task)).and_then(|task| task.image.clone());
            let cause = match crowded.first() {
                _ if old_image.is_some() && !is_inspected => Some("the stack file changes its image".to_owned()),
                Some(&node) if deployed.update == UpdateStatus::Quiet => {
                    Some(format!("those on {} would not fit there with these settings", nodes[node].name))
                }
                _ => None,
            };
            self.notes.extend(cause.map(|cause| replaced(&service, &cause)));
            let mut earlier = deployed.previous.as_deref().unwrap_or(&service).clone();
            earlier.image = old_image.or(earlier.image);
            if deployed.previous.is_none() && !crowded.is_empty() {
                lighten(&mut earlier);
            }
            if Revision::between(&earlier, &service) == Revision::Same && deployed.tasks.iter().any(is_barred) {
                earlier.constraints.clear();
            }
            if Revision::between(&earlier, &service) == Revision::Same {
                earlier.forced = service.forced.wrapping_add(1);
            }
            self.add_version(index, earlier);
        }
        let status = if service.is_defined() { deployed.update } else { UpdateStatus::Paused };
        let slots = service.mode.tasks().unwrap_or(u64::MAX);
        self.add_version(index, service);
        self.timeline.services[index].is_scaled_down |= slots < deployed.tasks.len() as u64;
        if !outdated.contains(&false) && version > 0 {
            self.foreseen.extend((!is_inspected).then_some(index));
            // What the old tasks suffered is past.
            self.cluster.services[index].deployed.iter_mut().for_each(|it| (it.waiting, it.setback) = (None, None));
        }
        let tasks =
            deployed.tasks.into_iter().zip(outdated).map(|(task, is_old)| (task, if is_old { 0 } else { version }));
        self.listed[index] = Listed { tasks: Some(tasks.collect()), version, fit };
        self.phase.resumptions.push((index, status));
    }
}

/// Takes away all that could keep a task off a node which has room for none of it.
fn lighten(service: &mut Service) {
    (service.reserved, service.log_driver) = (Quota::default(), None);
    service.generic.clear();
    service.ports.retain(|port| port.mode != PortMode::Host);
    service.forced = service.forced.wrapping_add(1);
}

pub(super) fn world(timeline: &Timeline, given: &Cluster, listed: &[Listed], nodes: usize) -> World {
    let empty = Arc::new(Roster { own: vec![0; nodes], ..Roster::default() });
    let unused = |availability| VolumeUse { availability, users: Vec::new() };
    let mut world = World {
        rosters: vec![empty; timeline.services.len()],
        nodes: given.nodes.iter().map(Standing::of).chain(std::iter::repeat(Standing::ABSENT)).take(nodes).collect(),
        ledger: Ledger::empty(nodes, &timeline.stock),
        volumes: given.volumes.iter().map(|volume| unused(volume.availability)).collect(),
        ..World::default()
    };
    for (service, Listed { tasks, version, fit }) in listed.iter().enumerate() {
        let Some(tasks) = tasks else { continue };
        let slots = slots(timeline, given, service, *version, tasks, &mut world);
        let roster = world.roster_mut(service);
        (roster.exists, roster.version, roster.fits, roster.slots) = (true, *version, vec![*fit; version + 1], slots);
    }
    // The task list need not show a task on a node that is down, but the volume is still published there.
    let silent = given.nodes.iter().enumerate().filter(|&(node, _)| world.nodes[node].is_silent());
    let silent: FxHashMap<&str, usize> = silent.map(|(index, node)| (node.id.as_str(), index)).collect();
    for (volume, VolumeUse { users, .. }) in given.volumes.iter().zip(&mut world.volumes) {
        for &node in volume.published.iter().filter_map(|id| silent.get(id.as_str())) {
            if users.iter().all(|user| user.node != node) {
                users.push(User { task: None, node, read_only: false });
            }
        }
    }
    world
}

fn slots(
    timeline: &Timeline,
    given: &Cluster,
    service: usize,
    current: usize,
    tasks: &[(KnownTask, usize)],
    world: &mut World,
) -> Vec<Slot> {
    let settings = timeline.version(service, current);
    let is_global = settings.mode.is_global();
    let mut slots = vec![Slot::default(); if is_global { world.nodes.len() } else { 0 }];
    let mut positions: FxHashMap<u32, usize> = FxHashMap::default();
    let mut spare = tasks.iter().filter_map(|(task, _)| task.slot).max().unwrap_or(0);
    // A job with other settings is run again from the start.
    for (known, version) in tasks.iter().filter(|(_, version)| !settings.mode.is_job() || *version == current) {
        if known.node.is_none() && (is_global || known.state == KnownState::Running) {
            continue;
        }
        let position = known.node.filter(|_| is_global).unwrap_or_else(|| {
            let number = known.slot.unwrap_or_else(|| {
                spare = spare.saturating_add(1);
                spare
            });
            *positions.entry(number).or_insert_with(|| {
                slots.push(Slot { number, ..Slot::default() });
                slots.len() - 1
            })
        });
        let mut task = Task { version: *version, node: known.node, restarts: known.restarts, ..Task::default() };
        match (known.state, known.node) {
            (KnownState::Ended(ending), _) => {
                slots[position].last = Some((task, ending));
                continue;
            }
            (KnownState::Running, Some(node)) => {
                (task.state, task.serial) = (TaskState::Running, world.serial);
                hold(timeline, given, service, &task, node, world);
            }
            // Nothing says where it could go.
            _ if !settings.is_defined => task.state = TaskState::Stranded,
            _ => task.node = known.node.filter(|_| is_global),
        }
        slots[position].tasks.push(task);
    }
    slots
}

/// Enters a task that runs. Of a group's volumes, it has one that is published on its node.
fn hold(timeline: &Timeline, given: &Cluster, service: usize, task: &Task, node: usize, world: &mut World) {
    let version = timeline.version(service, task.version);
    world.serial += 1;
    world.ledger.add(&version.needs, node, 1);
    let roster = world.roster_mut(service);
    roster.own[node] += 1;
    roster.running += 1;
    for claim in &version.claims {
        let unlikeliness = |&volume: &usize| {
            let users = world.volumes[volume].users.iter().copied();
            let hindrance = timeline.volumes[volume].hindrance(Availability::Active, users, node, claim.read_only);
            (hindrance.is_some(), !given.volumes[volume].published.contains(&given.nodes[node].id))
        };
        let likeliest = match claim.volumes[..] {
            [only] => Some(only),
            _ => claim.volumes.iter().copied().min_by_key(unlikeliness),
        };
        let user = User { task: Some((service, task.serial)), node, read_only: claim.read_only };
        if let Some(volume) = likeliest {
            world.volumes[volume].users.push(user);
        }
    }
}
