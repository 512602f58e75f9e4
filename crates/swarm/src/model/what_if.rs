//! What each what-if changes in a cluster.

use base::diagnostic::Diagnostic;
use base::span::Span;
use itertools::Itertools;
use report::{Change, Operation, Scheduler};

use crate::model::cluster::Cluster;
use crate::model::constraint::{Constraint, Label, LabelOwner, same_constraint};
use crate::model::node::{Availability, Labels, Node, Plugin, Plugins, Raft, Role, State};
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{Mode, Service, Written, WrittenNumber};

pub const REGAIN_QUORUM: &str = "Bring managers back until more than half can be reached. \
    If they are gone for good, run `docker swarm init --force-new-cluster` on one that is left.";

/// What a what-if changes.
pub enum Subject {
    Nothing,
    Node(usize),
    Services(Vec<usize>),
    /// Any one task of this service.
    Task(usize),
}

pub fn refused(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("swarm-change-refused", Span::NOWHERE, message)
}

pub fn refused_without_quorum(change: &Change) -> Diagnostic {
    let what = match change {
        Change::Attribute { node, .. } => format!("a label of {node} changes"),
        Change::Disable { .. } | Change::Constrain { .. } => "a constraint changes".to_owned(),
        _ => change.in_words(Scheduler::Swarm),
    };
    refused(format!("without a majority of managers Swarm refuses every change, such as that {what}"))
        .with_remedy(REGAIN_QUORUM)
}

/// The service that a change is given for as a flag of `docker service update`.
fn updated(change: &Change) -> Option<&String> {
    match change {
        Change::Disable { service, .. } => service.as_ref(),
        Change::Constrain { service, .. }
        | Change::MaxPerNode { service, .. }
        | Change::ReserveCpu { service, .. }
        | Change::ReserveMemory { service, .. }
        | Change::UpdateOrder { service, .. }
        | Change::ForceUpdate { service } => Some(service),
        _ => None,
    }
}

/// The changes in the steps that Swarm takes them in. One command can change several settings of a service at once.
pub fn steps(changes: &[Change]) -> impl Iterator<Item = &[Change]> {
    changes.chunk_by(|a, b| updated(a).is_some() && updated(a) == updated(b))
}

impl Cluster {
    pub fn subject(&self, change: &Change) -> Result<Subject, Diagnostic> {
        Ok(match (change, updated(change)) {
            (_, Some(service)) | (Change::Scale { service, .. }, _) => {
                Subject::Services(vec![self.find_service(service)?])
            }
            (Change::Disable { constraint, .. }, _) => {
                let has_it = |it: &Service| it.constraints.iter().any(|own| same_constraint(&own.text, constraint));
                Subject::Services(self.services.iter().positions(has_it).collect())
            }
            (Change::ResourceFail { resource, node: None, operation: Operation::Monitor }, _) => {
                Subject::Task(self.find_service(resource)?)
            }
            (Change::AddNode { .. }, _) => Subject::Node(self.nodes.len()),
            (
                Change::Standby { node }
                | Change::Online { node }
                | Change::NodeFail { node }
                | Change::Attribute { node, .. }
                | Change::Promote { node }
                | Change::InstallDriver { node, .. },
                _,
            ) => Subject::Node(self.find_node(node)?),
            _ => Subject::Nothing,
        })
    }

    /// Changes the nodes' and services' settings. What that does to their tasks is for the schedule.
    pub fn apply(&mut self, change: &Change) -> Result<(), Diagnostic> {
        match change {
            Change::Outcome { number: 0 } => return Err(refused("outcomes are numbered from 1")),
            Change::Then
            | Change::Outcome { .. }
            | Change::ResourceFail { node: None, operation: Operation::Monitor, .. } => {}
            Change::ResourceFail { operation: Operation::Monitor, .. } => {
                return Err(refused("any task of a Swarm service may be the one that fails, so name no node"));
            }
            Change::Standby { node } => self.node_mut(node)?.availability = Availability::Drain,
            Change::Online { node } => {
                let node = self.node_mut(node)?;
                (node.state, node.availability) = (State::Ready, Availability::Active);
                if node.role == Role::Manager && node.raft != Some(Raft::Leader) {
                    node.raft = Some(Raft::Reachable);
                }
            }
            Change::NodeFail { node } => {
                let node = self.node_mut(node)?;
                (node.raft, node.state) = (node.is_in_raft().then_some(Raft::Unreachable), State::Down);
            }
            Change::Attribute { node, name, value } => set_label(self.node_mut(node)?, name, value.as_deref())?,
            Change::Promote { node } => self.node_mut(node)?.promote(),
            Change::InstallDriver { node, driver } => self.install(node, driver)?,
            Change::AddNode { node, like } => self.add_node(node, like.as_deref())?,
            Change::Disable { constraint, service } => self.drop_constraint(constraint, service.as_deref())?,
            Change::Constrain { service, constraint } => {
                Constraint::parse(constraint).map_err(|fault| refused(fault.to_string()))?;
                self.defined_mut(service)?.constraints.push(Written::new(constraint, Span::NOWHERE));
            }
            Change::Scale { service, replicas } => {
                let index = self.find_service(service)?;
                scale(&mut self.services[index], *replicas)?;
            }
            Change::MaxPerNode { service, tasks } => {
                self.defined_mut(service)?.max_per_node = unplaced((*tasks).into());
            }
            Change::ReserveCpu { service, cpus } => {
                self.defined_mut(service)?.reserved.nano_cpus = unplaced(parse_cpus(cpus).map_err(refused)?);
            }
            Change::ReserveMemory { service, memory } => {
                self.defined_mut(service)?.reserved.memory = unplaced(parse_memory(memory).map_err(refused)?);
            }
            Change::UpdateOrder { service, order } => {
                self.defined_mut(service)?.update.get_or_insert_default().order = *order;
            }
            Change::ForceUpdate { service } => {
                let service = self.defined_mut(service)?;
                service.forced = service.forced.wrapping_add(1);
            }
            _ => {
                return Err(refused(format!(
                    "\"what if {change}\" is a question for Pacemaker, and this is Swarm input"
                )));
            }
        }
        Ok(())
    }

    fn node_mut(&mut self, name: &str) -> Result<&mut Node, Diagnostic> {
        let index = self.find_node(name)?;
        let node = &mut self.nodes[index];
        if node.is_removed { Err(refused(format!("{name} has been removed from the swarm"))) } else { Ok(node) }
    }

    fn defined_mut(&mut self, name: &str) -> Result<&mut Service, Diagnostic> {
        let index = self.find_service(name)?;
        let service = &mut self.services[index];
        if service.is_defined() {
            Ok(service)
        } else {
            Err(refused(format!("only the tasks of {name} were given, and not its settings")))
        }
    }

    /// The driver is of whichever kinds the services use it as.
    fn install(&mut self, node: &str, driver: &str) -> Result<(), Diagnostic> {
        let used = self.services.iter().flat_map(Service::drivers).filter(|&(_, name, _)| name == driver);
        let mut added: Vec<Plugin> = used.map(|(kind, ..)| Plugin { kind, name: driver.into() }).collect();
        if added.is_empty() {
            return Err(refused(format!("no service uses the driver {driver}")));
        }
        let plugins = self.node_mut(node)?.plugins.as_mut();
        let plugins = plugins.ok_or_else(|| refused(format!("{node} is listed without its plugins")))?;
        added.extend_from_slice(plugins.all());
        *plugins = Plugins::new(added);
        Ok(())
    }

    fn add_node(&mut self, name: &str, like: Option<&str>) -> Result<(), Diagnostic> {
        if name.is_empty() || self.find_node(name).is_ok() {
            return Err(refused(format!("a new node needs a name of its own, and '{name}' is not one")));
        }
        let model = match like {
            Some(like) => self.node_mut(like)?.clone(),
            None => Node { labels: Some(Labels::default()), ..Node::default() },
        };
        self.nodes.push(Node {
            id: name.into(),
            name: name.into(),
            hostname: name.into(),
            state: State::Ready,
            availability: Availability::Active,
            role: if model.role == Role::Manager { Role::Manager } else { Role::Worker },
            raft: model.raft.map(|_| Raft::Reachable),
            address: None,
            span: Span::NOWHERE,
            ..model
        });
        Ok(())
    }

    fn drop_constraint(&mut self, text: &str, service: Option<&str>) -> Result<(), Diagnostic> {
        let only = service.map(|name| self.find_service(name)).transpose()?;
        let scope = only.map_or(0..self.services.len(), |index| index..index + 1);
        let mut found = false;
        for service in &mut self.services[scope] {
            found |= service.constraints.extract_if(.., |written| same_constraint(&written.text, text)).count() > 0;
        }
        if found {
            Ok(())
        } else {
            Err(refused(format!("{} has no constraint {text}", service.unwrap_or("the input"))))
        }
    }
}

fn set_label(node: &mut Node, name: &str, value: Option<&str>) -> Result<(), Diagnostic> {
    let label = Label::named(name);
    if label.owner == LabelOwner::Node {
        node.set_label(&label.name, value);
        return Ok(());
    }
    let unknown = || {
        refused(format!("{} is listed without its engine labels", node.name))
            .with_remedy("Give the output of `docker node inspect`.")
    };
    node.engine_labels.as_mut().ok_or_else(unknown)?.set(&label.name, value);
    Ok(())
}

fn scale(service: &mut Service, count: u64) -> Result<(), Diagnostic> {
    match &mut service.mode {
        Mode::Replicated { replicas } | Mode::ReplicatedJob { total_completions: replicas, .. } => {
            *replicas = Some(count);
        }
        Mode::Global | Mode::GlobalJob => {
            return Err(refused(format!("{} is global, and cannot be scaled", service.name)));
        }
    }
    Ok(())
}

fn unplaced(value: i64) -> WrittenNumber {
    WrittenNumber { value, span: Span::NOWHERE }
}
