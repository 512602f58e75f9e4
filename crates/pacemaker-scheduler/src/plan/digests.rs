//! The digests that the present configuration gives, to compare with those on record.

use base::span::Span;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Operation, Recorded, Task};
use pacemaker_cib::ids::{NodeId, ResourceId};

use crate::cluster::{Cluster, Parameters};
use crate::schedule::Schedule;

pub(super) const ALL_DIGESTS: &str = "#digests-all";
pub(super) const PUBLIC_DIGESTS: &str = "#digests-secure";
/// An unfencing has no history entry to list the private parameters.
const PRIVATE_WHEN_UNFENCING: &str = "passwd password user";
const ONCE_PRIVATE_WHEN_UNFENCING: &str = "passwd password";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digests {
    pub all: String,
    /// Of the parameters that cannot change without a restart.
    pub restart: String,
    /// Of all but the private parameters.
    pub public: String,
}

/// What `op` would record if it were run now.
pub fn operation(schedule: &Schedule, resource: ResourceId, node: NodeId, op: &Operation) -> Digests {
    let parameters = parameters(schedule, resource, node, &op.task, op.interval_ms);
    Digests {
        all: parameters.digest(&|_| true),
        restart: parameters.digest(&|name| op.recorded.restarts_for(name)),
        public: schedule.cluster.public_digest(resource, node, &parameters, &op.recorded),
    }
}

/// What unfencing `node` with `device` would record.
pub fn unfencing(schedule: &Schedule, device: ResourceId, node: NodeId) -> Digests {
    let hides_user = schedule.cluster.cib.has(Behaviour::PublicDigestOfResourceAlone);
    let private = if hides_user { PRIVATE_WHEN_UNFENCING } else { ONCE_PRIVATE_WHEN_UNFENCING };
    let recorded = Recorded { private_parameters: Some(private.into()), ..Recorded::default() };
    let task = Task::Other("stonith-on".into());
    operation(schedule, device, node, &Operation { task, recorded, ..Operation::default() })
}

/// The fence devices whose digests a node records when it is unfenced.
pub fn unfencing_devices(cluster: &Cluster) -> Vec<ResourceId> {
    let provides_unfencing = |&id: &ResourceId| {
        let resource = &cluster.resources[id];
        resource.is_fence_device() && resource.meta("provides").is_some_and(|it| it.eq_ignore_ascii_case("unfencing"))
    };
    cluster.resource_ids().filter(provides_unfencing).collect()
}

/// A bundle's connection without an address goes to the host that its container is placed on.
pub fn parameters(
    schedule: &Schedule,
    resource: ResourceId,
    node: NodeId,
    task: &Task,
    interval_ms: u32,
) -> Parameters {
    let cluster = &schedule.cluster;
    let mut parameters = cluster.operation_parameters(resource, node, task, interval_ms);
    let container = cluster.resources[resource].launcher.filter(|_| cluster.connects_to_host(resource));
    let host = |id| schedule.assignment.node(cluster, id).or_else(|| schedule.state.current_node(cluster, id));
    if let Some(host) = container.and_then(host) {
        parameters.0.set("addr", cluster.nodes[host].name.clone(), Span::NOWHERE);
    }
    parameters
}

/// The attributes with which a node remembers the devices that it was unfenced with.
pub fn unfencing_attributes(schedule: &Schedule, node: NodeId) -> [(&'static str, String); 2] {
    let (mut all, mut public) = (String::new(), String::new());
    for device in unfencing_devices(&schedule.cluster) {
        let digests = unfencing(schedule, device, node);
        all.extend([&unfencing_entry(&schedule.cluster, device, &digests.all), ","]);
        public.extend([&unfencing_entry(&schedule.cluster, device, &digests.public), ","]);
    }
    [(ALL_DIGESTS, all), (PUBLIC_DIGESTS, public)]
}

pub(super) fn unfencing_entry(cluster: &Cluster, device: ResourceId, digest: &str) -> String {
    let device = &cluster.resources[device];
    format!("{}:{}:{digest}", device.name, device.agent().map_or("", |agent| &agent.kind))
}
