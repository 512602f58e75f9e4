//! What each what-if changes in a cluster.

use base::diagnostic::Diagnostic;
use base::span::Span;
use report::Change;

use crate::model::cluster::Cluster;
use crate::model::constraint::{Constraint, Label, LabelOwner, same_constraint};
use crate::model::node::{Availability, Labels, Node, Plugin, Plugins, Raft, Role, State};
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{Deployed, Mode, Service, Written, WrittenNumber};

fn refused(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("swarm-change-refused", Span::NOWHERE, message)
}

impl Cluster {
    pub fn apply(&mut self, change: &Change) -> Result<(), Diagnostic> {
        let had_quorum = self.quorum(&[]).holds();
        match change {
            Change::Then => {}
            Change::Standby { node } => self.node_mut(node)?.availability = Availability::Drain,
            Change::Online { node } => {
                let node = self.node_mut(node)?;
                (node.state, node.availability) = (State::Ready, Availability::Active);
                node.raft = node.raft.map(|raft| if raft == Raft::Unreachable { Raft::Reachable } else { raft });
            }
            Change::NodeFail { node } => self.node_mut(node)?.state = State::Down,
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
                self.replaced_mut(service)?.reserved.nano_cpus = unplaced(parse_cpus(cpus).map_err(refused)?);
            }
            Change::ReserveMemory { service, memory } => {
                self.replaced_mut(service)?.reserved.memory = unplaced(parse_memory(memory).map_err(refused)?);
            }
            _ => {
                return Err(refused(format!(
                    "\"what if {change}\" is a question for Pacemaker, and this is Swarm input"
                )));
            }
        }
        // Docker answers only with quorum, so an input with too few managers shows only a part of the cluster.
        self.leaderless = (self.leaderless || had_quorum) && !self.quorum(&[]).holds();
        Ok(())
    }

    fn node_mut(&mut self, name: &str) -> Result<&mut Node, Diagnostic> {
        let index = self.find_node(name)?;
        Ok(&mut self.nodes[index])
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

    /// A service that is about to change in a way that replaces all its tasks.
    fn replaced_mut(&mut self, name: &str) -> Result<&mut Service, Diagnostic> {
        let service = self.defined_mut(name)?;
        service.deployed = service.deployed.take().map(|_| Deployed::default());
        Ok(service)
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
    service.deployed.iter_mut().for_each(|deployed| deployed.waiting = None);
    Ok(())
}

fn unplaced(value: i64) -> WrittenNumber {
    WrittenNumber { value, span: Span::NOWHERE }
}
