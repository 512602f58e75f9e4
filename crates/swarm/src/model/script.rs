//! What is done to a swarm, in order: pasted commands, the deployment of stack files, and what-ifs.

use base::Text;
use base::span::Span;

use crate::model::node::{Availability, Role};
use crate::model::service::Service;

/// The swarm settles after each.
#[derive(Clone, Debug)]
pub struct Step {
    pub command: Command,
    pub span: Span,
}

/// Services and volumes go by their whole names. The manager may refuse any of these.
#[derive(Clone, Debug)]
pub enum Command {
    /// `docker service create`. If only the tasks of a service of that name are known, this gives its settings.
    Create(Box<Service>),
    /// `docker service update`, `scale` or `rollback`, with the whole of the service as it is to be.
    Update(Box<Service>),
    /// `docker stack deploy`: each service is created or updated, in no fixed order.
    Deploy(Vec<Service>),
    /// `docker service rm`.
    Remove(Text),
    /// `docker node update`, `promote`, `demote` or `rm`. The edits hold together or not at all.
    Node { node: usize, edits: Vec<NodeEdit> },
    /// `docker volume update`.
    Volume { name: Text, availability: Availability },
}

impl Command {
    /// The versions of services that it gives.
    pub fn services(&self) -> &[Service] {
        match self {
            Command::Create(service) | Command::Update(service) => std::slice::from_ref(&**service),
            Command::Deploy(services) => services,
            Command::Remove(_) | Command::Node { .. } | Command::Volume { .. } => &[],
        }
    }

    pub fn services_mut(&mut self) -> &mut [Service] {
        match self {
            Command::Create(service) | Command::Update(service) => std::slice::from_mut(&mut **service),
            Command::Deploy(services) => services,
            Command::Remove(_) | Command::Node { .. } | Command::Volume { .. } => &mut [],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeEdit {
    /// Without a value, removes the label.
    Label {
        name: Text,
        value: Option<Text>,
    },
    Availability(Availability),
    Role(Role),
    /// Only a node that is down can be removed without force.
    Remove {
        force: bool,
    },
}
