//! Resources, with clones and bundles unfolded into their instances and parts.

use std::sync::Arc;

use base::Text;
use pacemaker_cib::cib::{Agent, Definition};
use pacemaker_cib::ids::base_name;
use pacemaker_cib::ids::{NodeId, ResourceId};

use super::settings::Settings;

#[derive(Clone, Debug)]
pub struct Resource {
    /// With the instance number, inside a clone: `db:1`.
    pub name: Text,
    pub kind: Kind,
    pub origin: Origin,
    pub definition: Arc<Definition>,
    /// Shared by the instances of a clone.
    pub settings: Arc<Settings>,
    pub parent: Option<ResourceId>,
    pub children: Vec<ResourceId>,
    /// The instance or replica that this is, or is a part of.
    pub number: Option<usize>,
    /// The virtual machine or container in which this runs, or to which it connects.
    pub launcher: Option<ResourceId>,
    pub launched: Vec<ResourceId>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Primitive,
    Group(Group),
    Clone(Cloning),
    Bundle(Bundle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Configured,
    /// Known only from the history: removed from the configuration, or beyond `clone-max`.
    Orphan,
    /// The connection that a `remote-node` meta-attribute implies.
    GuestConnection,
    BundlePart(Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Container,
    Address,
    Connection,
    /// The clone of the bundle's primitive.
    Clone,
}

#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub ordered: bool,
    pub colocated: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Cloning {
    pub max: usize,
    pub node_max: usize,
    pub promoted_max: usize,
    pub promoted_node_max: usize,
    pub ordered: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub replicas: Vec<Replica>,
    pub per_host: usize,
    pub clone: Option<ResourceId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Replica {
    pub container: ResourceId,
    pub address: Option<ResourceId>,
    /// Present if the bundle has a primitive.
    pub guest: Option<ReplicaGuest>,
}

#[derive(Clone, Copy, Debug)]
pub struct ReplicaGuest {
    pub node: NodeId,
    pub connection: ResourceId,
    pub instance: ResourceId,
}

impl Resource {
    /// The name without an instance number.
    pub fn base_name(&self) -> &str {
        base_name(&self.name)
    }

    pub fn agent(&self) -> Option<&Agent> {
        self.definition.agent()
    }

    pub fn meta(&self, name: &str) -> Option<&str> {
        self.settings.meta.get(name)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self.kind, Kind::Primitive)
    }

    pub fn is_orphan(&self) -> bool {
        self.origin == Origin::Orphan
    }

    pub fn is_part(&self, part: Part) -> bool {
        self.origin == Origin::BundlePart(part)
    }

    pub fn is_fence_device(&self) -> bool {
        self.agent().is_some_and(Agent::is_fence_device)
    }

    pub fn is_connection(&self) -> bool {
        self.agent().is_some_and(Agent::is_remote_connection)
    }

    pub fn as_group(&self) -> Option<Group> {
        if let Kind::Group(group) = self.kind { Some(group) } else { None }
    }

    pub fn as_clone(&self) -> Option<Cloning> {
        if let Kind::Clone(cloning) = self.kind { Some(cloning) } else { None }
    }

    pub fn as_bundle(&self) -> Option<&Bundle> {
        if let Kind::Bundle(bundle) = &self.kind { Some(bundle) } else { None }
    }

    /// A clone or a bundle: something that runs on several nodes at once.
    pub fn is_collective(&self) -> bool {
        matches!(self.kind, Kind::Clone(_) | Kind::Bundle(_))
    }

    pub fn is_anonymous_clone(&self) -> bool {
        self.as_clone().is_some() && !self.settings.unique
    }

    pub fn max_instances(&self) -> usize {
        match &self.kind {
            Kind::Primitive | Kind::Group(_) => 1,
            Kind::Clone(cloning) => cloning.max,
            Kind::Bundle(bundle) => bundle.replicas.len(),
        }
    }

    pub fn max_per_node(&self) -> usize {
        match &self.kind {
            Kind::Primitive | Kind::Group(_) => 1,
            Kind::Clone(cloning) => cloning.node_max,
            Kind::Bundle(bundle) => bundle.per_host,
        }
    }
}

impl Bundle {
    pub fn containers(&self) -> impl Iterator<Item = ResourceId> + '_ {
        self.replicas.iter().map(|replica| replica.container)
    }

    pub fn guests(&self) -> impl Iterator<Item = ReplicaGuest> + '_ {
        self.replicas.iter().filter_map(|replica| replica.guest)
    }
}
