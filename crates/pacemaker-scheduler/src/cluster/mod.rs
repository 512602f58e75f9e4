//! The nodes and resources that a CIB describes at one moment.

mod build;
mod bundle;
mod container;
mod implied;
mod node;
mod operations;
mod options;
mod parameters;
mod private;
mod resource;
mod settings;

use std::sync::Arc;

use base::Text;
use pacemaker_cib::agents::AgentAttribute;
use pacemaker_cib::cib::{Cib, Definition};
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::Context;
use pacemaker_cib::time::Clock;
use rustc_hash::FxHashMap;

pub use node::{Node, NodeKind};
pub use operations::OnFail;
pub use options::{HealthStrategy, Options, PlacementStrategy, QuorumPolicy};
pub use parameters::Parameters;
pub use resource::{Bundle, Cloning, Group, Kind, Origin, Part, Replica, ReplicaGuest, Resource};
pub use settings::{AttributeTarget, Management, MultipleActive, Requires, Settings};

#[derive(Clone, Debug)]
pub struct Cluster {
    pub cib: Arc<Cib>,
    pub clock: Clock,
    pub options: Options,
    /// In the order of the configuration.
    pub nodes: IndexVec<NodeId, Node>,
    /// Parents come before their children.
    pub resources: IndexVec<ResourceId, Resource>,
    /// By falling priority, then as configured, with orphans last.
    pub top_level: Vec<ResourceId>,
    /// Whether any resource or fence device asks for nodes to be unfenced.
    pub unfencing: bool,
    /// Whether there is a fence device or a watchdog.
    pub has_fence_device: bool,
    nodes_by_name: Vec<NodeId>,
    node_names: FxHashMap<Text, NodeId>,
    resource_names: FxHashMap<Text, ResourceId>,
    /// Towards `limits::SETTINGS`.
    settings_read: usize,
}

impl Cluster {
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    pub fn resource_ids(&self) -> impl Iterator<Item = ResourceId> + use<> {
        (0..self.resources.len()).map(ResourceId::new)
    }

    /// In the order that Pacemaker lists them: `node2` before `node10`.
    pub fn nodes_by_name(&self) -> &[NodeId] {
        &self.nodes_by_name
    }

    /// Node names ignore case.
    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        self.node_names.get(name.to_ascii_lowercase().as_str()).copied()
    }

    pub fn resource_named(&self, name: &str) -> Option<ResourceId> {
        self.resource_names.get(name).copied()
    }

    /// The node to which `resource` connects, if it is a connection.
    pub fn connected_node(&self, resource: ResourceId) -> Option<NodeId> {
        let resource = &self.resources[resource];
        resource.is_connection().then(|| self.node_named(&resource.name)).flatten()
    }

    /// `resource`, its parent, and so on.
    pub fn lineage(&self, resource: ResourceId) -> impl Iterator<Item = ResourceId> + '_ {
        std::iter::successors(Some(resource), |&child| self.resources[child].parent)
    }

    /// The top-level resource that holds `resource`.
    pub fn root(&self, resource: ResourceId) -> ResourceId {
        self.lineage(resource).last().unwrap_or(resource)
    }

    /// The outermost clone or group that holds `resource`. Unlike `root`, this stops short of a bundle.
    pub fn outermost(&self, resource: ResourceId) -> ResourceId {
        let inside_bundle = self.lineage(resource).take_while(|&id| self.resources[id].as_bundle().is_none());
        inside_bundle.last().unwrap_or(resource)
    }

    /// The bundle that `resource` is inside.
    pub fn bundle_of(&self, resource: ResourceId) -> Option<&Bundle> {
        self.resources[self.root(self.resources[resource].parent?)].as_bundle()
    }

    /// The instance that runs inside a bundle's `container`.
    pub fn instance_inside(&self, container: ResourceId) -> Option<ResourceId> {
        let resource = &self.resources[container];
        let number = resource.number.filter(|_| resource.is_part(Part::Container))?;
        Some(self.bundle_of(container)?.replicas.get(number)?.guest?.instance)
    }

    /// Whether `resource` is, or is inside, a promotable clone.
    pub fn can_be_promoted(&self, resource: ResourceId) -> bool {
        self.resources[self.outermost(resource)].settings.promotable
    }

    /// Whether quorum, or a policy that ignores its loss, lets this partition fence the nodes outside it.
    pub fn may_fence_outsiders(&self) -> bool {
        self.cib.have_quorum || self.options.no_quorum_policy == QuorumPolicy::Ignore
    }

    /// The node attributes that resources set once they run, with repeats. A disabled one measures nothing.
    pub fn agent_attributes(&self) -> Vec<AgentAttribute> {
        let mut attributes = Vec::new();
        for id in self.resource_ids() {
            let resource = &self.resources[id];
            if resource.settings.target_role != Role::Stopped {
                attributes.extend(resource.definition.agent_attribute());
            }
            if resource.is_primitive() && self.can_be_promoted(id) {
                attributes.push(AgentAttribute::promotion_score(&resource.name));
                attributes.push(AgentAttribute::promotion_score(resource.base_name()));
            }
        }
        attributes
    }

    /// Whether an entry that finds `resource` stopped says nothing else: it numbers no instance, and tells of no
    /// migration, container or connection.
    pub fn has_plain_history(&self, id: ResourceId) -> bool {
        let resource = &self.resources[id];
        resource.is_primitive()
            && resource.origin == Origin::Configured
            && resource.number.is_none()
            && resource.launcher.is_none()
            && resource.launched.is_empty()
            && !resource.settings.allow_migrate
            && !resource.is_connection()
            && !resource.is_fence_device()
    }

    /// What a failure of `resource` bans: the instances of an anonymous clone stand or fall together.
    pub fn answerable_for(&self, resource: ResourceId) -> ResourceId {
        if self.resources[resource].settings.unique { resource } else { self.outermost(resource) }
    }

    /// `resource` and everything inside it, parents first.
    pub fn subtree(&self, resource: ResourceId) -> impl Iterator<Item = ResourceId> + '_ {
        let (mut next, mut pending) = (Some(resource), Vec::new());
        std::iter::from_fn(move || {
            let current = next.take().or_else(|| pending.pop())?;
            pending.extend(self.resources[current].children.iter().rev());
            Some(current)
        })
    }

    pub fn primitives_in(&self, resource: ResourceId) -> impl Iterator<Item = ResourceId> + '_ {
        self.subtree(resource).filter(|&id| self.resources[id].is_primitive())
    }

    /// The members of a group, or a primitive by itself.
    pub fn members<'a>(&'a self, resource: &'a ResourceId) -> &'a [ResourceId] {
        let children = &self.resources[*resource].children;
        if children.is_empty() { std::slice::from_ref(resource) } else { children }
    }

    /// The primitive of a clone's `instance` that is configured as `name`.
    pub fn counterpart(&self, instance: ResourceId, name: &str) -> Option<ResourceId> {
        self.members(&instance).iter().copied().find(|&id| self.resources[id].definition.id == name)
    }

    /// What the rules of meta-attributes are judged against.
    fn agent_context<'a>(&'a self, definition: &'a Definition) -> Context<'a> {
        Context { agent: definition.agent(), ..Context::new(&self.clock) }
    }
}
