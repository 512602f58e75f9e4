//! The manager accepts or refuses each command and what-if. That takes no luck, so it is done once for all outcomes.

use std::mem::{replace, take};
use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::SWARM_WORK;
use base::span::Span;
use report::Change;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::admission::{self, Register};
use crate::model::cluster::Cluster;
use crate::model::constraint::{Label, LabelOwner};
use crate::model::node::{Availability, Role, State};
use crate::model::revision::Revision;
use crate::model::script::{Command, NodeEdit, Step};
use crate::model::service::{Rejection, Service};
use crate::model::task::Plight;
use crate::model::volume::Volume;
use crate::model::what_if::{self, Subject};
use crate::schedule::fit::Fitter;
use crate::schedule::opening::{self, Listed};
use crate::schedule::size::{self, Size};
use crate::schedule::timeline::{Existence, Lineage, Phase, Standing, Submission, Timeline, Version};
use crate::schedule::volumes::{Claim, Reach};

/// The work of comparing two versions, for each of their settings.
const COMPARISON_WORK: usize = 10;

/// What has come of a swarm, its script and the what-ifs.
#[derive(Debug)]
pub struct Verdicts {
    /// The nodes and services as they are in the end.
    pub cluster: Cluster,
    pub timeline: Timeline,
    /// How many phases come before the last series of what-ifs.
    pub turning_point: usize,
    pub notes: Vec<Diagnostic>,
}

#[derive(Default)]
pub(super) struct Manager {
    pub cluster: Cluster,
    pub timeline: Timeline,
    pub fitter: Fitter,
    pub phase: Phase,
    pub listed: Vec<Listed>,
    pub notes: Vec<Diagnostic>,
    /// By service, the settings of each earlier run of versions with the same tasks, and the version after it.
    pub earlier: Vec<Vec<(usize, Service)>>,
    pub register: Register,
    pub size: Size,
    /// The services that exist or were removed.
    pub names: FxHashMap<Text, usize>,
    /// What services see of the nodes has changed in this phase: some labels, or anything.
    relabelled: Vec<Label>,
    is_redescribed: bool,
    /// The nodes and services that this phase has changed.
    changed_nodes: FxHashSet<usize>,
    changed_services: FxHashSet<usize>,
    /// The services whose last version a file, a command or a what-if has yet to roll out.
    pub foreseen: FxHashSet<usize>,
}

pub fn manage(cluster: &Cluster, script: &[Step], series: &[Vec<Change>]) -> Result<Verdicts, Diagnostic> {
    size::check_nodes(cluster)?;
    let mut manager = Manager { cluster: cluster.clone(), ..Manager::default() };
    manager.cluster.count_managers();
    let described = manager.open(script)?;
    for (index, step) in script.iter().enumerate() {
        manager.command(step, &|position| described.contains(&(index, position)))?;
        manager.close()?;
    }
    let mut turning_point = 0;
    for changes in series {
        turning_point = manager.timeline.phases.len();
        what_if::steps(changes).try_for_each(|step| manager.what_if(step))?;
        manager.close()?;
    }
    manager.finish(cluster, turning_point)
}

fn no_leader(span: Span) -> Rejection {
    let (words, remedy) = ("the swarm does not have a leader".to_owned(), what_if::REGAIN_QUORUM.to_owned());
    Rejection { words, verbatim: None, remedy, span }
}

impl Manager {
    /// `is_described` tells which of the step's services have only given their settings to tasks that are listed.
    fn command(&mut self, step: &Step, is_described: &dyn Fn(usize) -> bool) -> Result<(), Diagnostic> {
        for (_, service) in step.command.services().iter().enumerate().filter(|(at, _)| !is_described(*at)) {
            let existing = self.existing(&service.name);
            let is_defined = |&index: &usize| self.cluster.services[index].is_defined();
            match (&step.command, existing) {
                (Command::Create(_), _) if existing.as_ref().is_none_or(is_defined) => self.create(service)?,
                (Command::Update(_), None) => self.skip(step.span, &format!("{} was not created", service.name)),
                (Command::Deploy(_), Some(index)) => self.redeploy(index, service)?,
                (_, Some(index)) => self.update(index, service.clone())?,
                (_, None) => self.create(service)?,
            }
        }
        match &step.command {
            Command::Create(_) | Command::Update(_) | Command::Deploy(_) => {}
            _ if self.cluster.leaderless => self.skip(step.span, "without a majority of managers Swarm would refuse"),
            Command::Remove(name) => self.remove(name),
            Command::Node { node, edits } => match self.objection(*node, edits) {
                Some(objection) => self.skip(step.span, &format!("Swarm would refuse to {objection}")),
                None => self.edit_node(*node, edits),
            },
            Command::Volume { name, availability } => {
                if let Some(volume) = self.cluster.volumes.iter().position(|volume| volume.name == *name) {
                    self.cluster.volumes[volume].availability = *availability;
                    self.phase.volumes.push((volume, *availability));
                }
            }
        }
        Ok(())
    }

    fn skip(&mut self, span: Span, cause: &str) {
        self.notes.push(Diagnostic::warning(
            "swarm-command-skipped",
            span,
            format!("{cause}, so the command has no effect"),
        ));
    }

    fn existing(&self, name: &str) -> Option<usize> {
        self.names.get(name).copied().filter(|&index| self.timeline.services[index].exists())
    }

    /// A service that was removed gives its place to a new one of its name.
    fn create(&mut self, service: &Service) -> Result<(), Diagnostic> {
        let removed = self.names.get(&service.name).copied().filter(|&index| !self.timeline.services[index].exists());
        let index = removed.unwrap_or(self.cluster.services.len());
        if removed.is_none() {
            self.cluster.services.push(Service::default());
            self.timeline.services.push(Lineage::default());
            self.earlier.push(Vec::new());
        }
        self.create_at(index, service.clone())
    }

    fn create_at(&mut self, index: usize, service: Service) -> Result<(), Diagnostic> {
        self.refit()?;
        self.admit(index, &service)?;
        self.add_version(index, service);
        if self.timeline.services[index].exists() {
            self.submit(index);
        }
        Ok(())
    }

    /// Settles whether a new service exists, and how the nodes suit it.
    pub(super) fn admit(&mut self, index: usize, service: &Service) -> Result<(), Diagnostic> {
        self.size.add(&self.cluster, index, service)?;
        let is_new = index >= self.listed.len() || !self.timeline.services[index].versions.is_empty();
        let verdict = if self.cluster.leaderless && is_new {
            Err(no_leader(service.span))
        } else {
            self.register.create(&self.cluster.services, index, service)
        };
        if verdict.is_ok() {
            self.names.insert(service.name.clone(), index);
        }
        let lineage = &mut self.timeline.services[index];
        (lineage.existence, lineage.refused_update) =
            (verdict.map_or_else(Existence::Refused, |()| Existence::Exists), None);
        self.fit(index, service)
    }

    fn fit(&mut self, index: usize, service: &Service) -> Result<(), Diagnostic> {
        let lineage = &mut self.timeline.services[index];
        lineage.fit = self.fitter.fit(&self.cluster, service, !matches!(lineage.existence, Existence::Refused(_)))?;
        let fit = &self.fitter.fits[lineage.fit];
        lineage.was_guessed |= service.is_defined() && fit.rests_on_a_guess;
        SWARM_WORK.check(self.fitter.work, service.span)?;
        self.size.add_groups(index, fit.spread.groups.len() - 1, service.span)
    }

    /// Makes these the settings of the service, which keeps what the input says of its tasks.
    pub(super) fn add_version(&mut self, index: usize, mut service: Service) {
        service.deployed = self.cluster.services[index].deployed.take();
        let former = replace(&mut self.cluster.services[index], service);
        let (service, lineage) = (&self.cluster.services[index], &mut self.timeline.services[index]);
        let mut revisions: Arc<[(usize, Revision)]> = Arc::default();
        if let Some(latest) = lineage.versions.last() {
            lineage.is_scaled_down |= service.mode.tasks() < latest.mode.tasks();
            revisions = Arc::clone(&latest.revisions);
            if Revision::between(&former, service) != Revision::Same {
                let earlier = &mut self.earlier[index];
                earlier.push((lineage.versions.len(), former));
                let settings = 50 + service.constraints.len() + service.mounts.len() + service.ports.len();
                self.fitter.work += earlier.len() * settings * COMPARISON_WORK;
                revisions = earlier.iter().map(|(end, old)| (*end, Revision::between(old, service))).collect();
            }
        }
        let claim = |mount| Claim { volumes: self.cluster.volumes_for(mount).collect(), read_only: mount.read_only };
        let version = Version {
            mode: service.mode,
            is_defined: service.is_defined(),
            update: service.update.unwrap_or_default(),
            restart: service.restart,
            needs: if lineage.exists() { self.timeline.stock.needs(service) } else { Vec::new() },
            cap: u32::try_from(service.max_per_node.value).ok().filter(|&cap| cap > 0).unwrap_or(u32::MAX),
            claims: service.cluster_volumes().map(claim).filter(|claim| !claim.volumes.is_empty()).collect(),
            revisions,
        };
        lineage.versions.push(version);
    }

    pub(super) fn submit(&mut self, service: usize) {
        let lineage = &self.timeline.services[service];
        self.phase.submissions.push(Submission { service, version: lineage.versions.len() - 1, fit: lineage.fit });
        self.changed_services.insert(service);
    }

    /// A stack file that changes nothing is taken to describe what runs.
    fn redeploy(&mut self, index: usize, service: &Service) -> Result<(), Diagnostic> {
        let running = &self.cluster.services[index];
        let revision = Revision::between(running, service);
        let updates_alike = running.update.unwrap_or_default().is_same(service.update.unwrap_or_default());
        let is_as_many = (running.mode.name(), running.mode.tasks()) == (service.mode.name(), service.mode.tasks());
        if revision == Revision::Same && updates_alike && is_as_many && admission::is_sound(service) {
            let deployed = self.cluster.services[index].deployed.take();
            self.cluster.services[index] = Service { deployed, ..service.clone() };
            return Ok(());
        }
        self.update(index, service.clone())?;
        if let (Revision::Task(setting), None) = (revision, &self.timeline.services[index].refused_update) {
            self.notes.push(opening::replaced(service, &format!("the stack file changes its {setting}")));
        }
        Ok(())
    }

    fn update(&mut self, index: usize, service: Service) -> Result<(), Diagnostic> {
        self.refit()?;
        self.size.add(&self.cluster, index, &service)?;
        let verdict = if self.cluster.leaderless {
            Err(no_leader(service.span))
        } else {
            self.register.update(&self.cluster.services, index, &service)
        };
        self.timeline.services[index].refused_update = verdict.err();
        if self.timeline.services[index].refused_update.is_some() {
            return Ok(());
        }
        self.fit(index, &service)?;
        let running = &mut self.cluster.services[index];
        if Revision::between(running, &service).replaces_all() {
            // What the old tasks suffered is past.
            running.deployed.iter_mut().for_each(|deployed| deployed.setback = None);
        }
        self.add_version(index, service);
        self.submit(index);
        self.foreseen.insert(index);
        Ok(())
    }

    fn remove(&mut self, name: &str) {
        let Some(index) = self.existing(name) else { return };
        self.register.remove(index, &self.cluster.services[index]);
        self.cluster.services[index].deployed.iter_mut().for_each(|it| (it.waiting, it.setback) = (None, None));
        self.timeline.services[index].existence = Existence::Removed;
        self.phase.removals.push(index);
    }

    fn objection(&self, index: usize, edits: &[NodeEdit]) -> Option<String> {
        let node = &self.cluster.nodes[index];
        let (name, is_manager, quorum) = (&node.name, node.role == Role::Manager, self.cluster.quorum(&[index]));
        edits.iter().find_map(|edit| match edit {
            _ if node.is_removed => Some(format!("change {name}, which was removed")),
            NodeEdit::Role(Role::Worker) if node.is_in_raft() && quorum.managers == 1 => {
                Some("demote its last manager".to_owned())
            }
            NodeEdit::Role(Role::Worker) if node.is_in_raft() && quorum.reachable * 2 < quorum.managers => {
                Some(format!("demote {name}, as the other managers would have no majority"))
            }
            NodeEdit::Remove { .. } if is_manager => Some(format!("remove {name} before it is demoted")),
            NodeEdit::Remove { force: false } if node.state == State::Ready => {
                Some(format!("remove {name}, which is not down"))
            }
            _ => None,
        })
    }

    fn edit_node(&mut self, index: usize, edits: &[NodeEdit]) {
        let node = &mut self.cluster.nodes[index];
        for edit in edits {
            match edit {
                NodeEdit::Label { name, value } => {
                    node.set_label(name, value.as_deref());
                    self.relabelled.push(Label { owner: LabelOwner::Node, name: name.clone() });
                }
                NodeEdit::Availability(availability) => node.availability = *availability,
                NodeEdit::Role(Role::Manager) => node.promote(),
                NodeEdit::Role(_) => (node.role, node.raft) = (Role::Worker, None),
                NodeEdit::Remove { .. } => (node.is_removed, node.state) = (true, State::Down),
            }
            self.is_redescribed |= matches!(edit, NodeEdit::Role(_) | NodeEdit::Remove { .. });
        }
        self.touch(index);
    }

    fn touch(&mut self, node: usize) {
        self.fitter.forget();
        self.cluster.leaderless = !self.cluster.has_leader(&[]);
        self.phase.nodes.push((node, Standing::of(&self.cluster.nodes[node])));
        self.changed_nodes.insert(node);
    }

    /// What-ifs happen together, but for one that changes a node or service again, or a node after a service.
    fn what_if(&mut self, step: &[Change]) -> Result<(), Diagnostic> {
        let Some(first) = step.first() else { return Ok(()) };
        let subject = self.cluster.subject(first)?;
        let is_apart = match &subject {
            Subject::Nothing | Subject::Task(_) => true,
            Subject::Node(node) => self.changed_nodes.contains(node) || !self.changed_services.is_empty(),
            Subject::Services(services) => services.iter().any(|service| self.changed_services.contains(service)),
        };
        if is_apart {
            self.close()?;
        }
        match subject {
            Subject::Task(service) => {
                self.phase.failures.push(service);
                self.close()
            }
            Subject::Nothing => {
                self.foreseen.clear();
                self.cluster.apply(first)
            }
            Subject::Node(node) => self.change_node(node, first),
            Subject::Services(_) if self.cluster.leaderless => Err(what_if::refused_without_quorum(first)),
            Subject::Services(services) => self.change_services(&services, step),
        }
    }

    fn change_node(&mut self, node: usize, change: &Change) -> Result<(), Diagnostic> {
        let was_leaderless = self.cluster.leaderless;
        let was_active = self.cluster.nodes.get(node).is_some_and(|node| node.availability == Availability::Active);
        self.cluster.apply(change)?;
        self.touch(node);
        // What is done on the machine itself needs no manager.
        let is_refused = match change {
            Change::NodeFail { .. } | Change::InstallDriver { .. } => false,
            Change::Attribute { name, .. } => was_leaderless && Label::named(name).owner == LabelOwner::Node,
            Change::Online { .. } => self.cluster.leaderless && !was_active,
            _ => was_leaderless,
        };
        match change {
            _ if is_refused => return Err(what_if::refused_without_quorum(change)),
            Change::Attribute { name, .. } => self.relabelled.push(Label::named(name)),
            Change::NodeFail { .. } | Change::Standby { .. } | Change::Online { .. } => {}
            _ => self.is_redescribed = true,
        }
        if matches!(change, Change::AddNode { .. }) { size::check_nodes(&self.cluster) } else { Ok(()) }
    }

    fn change_services(&mut self, services: &[usize], step: &[Change]) -> Result<(), Diagnostic> {
        if let ([Change::UpdateOrder { order, .. }], &[index]) = (step, services)
            && self.foreseen.contains(&index)
            && let Some(version) = self.timeline.services[index].versions.last_mut().filter(|it| !it.mode.is_job())
        {
            // Another order alone is asked of the update that is foreseen, and not made once that has stalled.
            version.update.order = *order;
            return self.cluster.apply(&step[0]);
        }
        self.refit()?;
        let running: Vec<Service> = services.iter().map(|&index| self.cluster.services[index].clone()).collect();
        step.iter().try_for_each(|change| self.cluster.apply(change))?;
        for (&index, running) in services.iter().zip(running) {
            let edited = replace(&mut self.cluster.services[index], running);
            match self.timeline.services[index].existence {
                Existence::Exists => self.update(index, edited)?,
                Existence::Refused(_) => self.create_at(index, edited)?,
                Existence::Removed if services.len() > 1 => {}
                Existence::Removed => return Err(what_if::refused(format!("{} has been removed", edited.name))),
            }
        }
        Ok(())
    }

    /// Judges the nodes anew for the services that can see how they have changed.
    fn refit(&mut self) -> Result<(), Diagnostic> {
        let (labels, is_redescribed) = (take(&mut self.relabelled), take(&mut self.is_redescribed));
        if labels.is_empty() && !is_redescribed {
            return Ok(());
        }
        for index in 0..self.timeline.services.len() {
            let service = &self.cluster.services[index];
            self.fitter.work += COMPARISON_WORK * labels.len() * (1 + service.constraints.len());
            SWARM_WORK.check(self.fitter.work, service.span)?;
            let sees = is_redescribed || labels.iter().any(|label| service.compares(label));
            if sees && self.timeline.services[index].exists() {
                self.fit_again(index)?;
                self.phase.refits.push((index, self.timeline.services[index].fit));
            }
        }
        Ok(())
    }

    fn fit_again(&mut self, index: usize) -> Result<(), Diagnostic> {
        let service = take(&mut self.cluster.services[index]);
        let fitted = self.fit(index, &service);
        self.cluster.services[index] = service;
        fitted
    }

    /// Ends the phase, so that the swarm settles.
    pub(super) fn close(&mut self) -> Result<(), Diagnostic> {
        self.refit()?;
        self.changed_nodes.clear();
        self.changed_services.clear();
        let phase = Phase { has_leader: !self.cluster.leaderless, ..take(&mut self.phase) };
        if !phase.only_creates() && !self.timeline.phases.is_empty() {
            self.forget_listed_troubles(&phase);
        }
        if phase.changes_what_exists() || !phase.submissions.is_empty() {
            self.timeline.phases.push(phase);
        }
        Ok(())
    }

    /// A change may end a wait or a stall that a task list shows, but not what makes a task fail where it is.
    fn forget_listed_troubles(&mut self, phase: &Phase) {
        let is_general = phase.changes_what_exists();
        let submitted: FxHashSet<usize> = phase.submissions.iter().map(|submission| submission.service).collect();
        for (index, service) in self.cluster.services.iter_mut().enumerate().take(self.listed.len()) {
            let is_meant = submitted.contains(&index) || (is_general && service.is_defined());
            if let Some(deployed) = service.deployed.as_mut().filter(|_| is_meant) {
                deployed.waiting = None;
                deployed.setback.take_if(|stuck| stuck.plight != Plight::Failing);
            }
        }
    }

    fn finish(mut self, given: &Cluster, turning_point: usize) -> Result<Verdicts, Diagnostic> {
        (0..self.timeline.services.len()).try_for_each(|index| self.fit_again(index))?;
        let Manager { cluster, mut timeline, fitter, listed, notes, .. } = self;
        let reached = |volume: &Volume| Reach {
            scope: volume.scope,
            sharing: volume.sharing,
            nodes: cluster.nodes.iter().map(|node| volume.is_reached_from(node)).collect(),
        };
        timeline.volumes = cluster.volumes.iter().map(reached).collect();
        timeline.fits = fitter.fits;
        timeline.stock.measure(&cluster.nodes);
        timeline.opening = opening::world(&timeline, given, &listed, cluster.nodes.len());
        Ok(Verdicts { cluster, timeline, turning_point, notes })
    }
}
