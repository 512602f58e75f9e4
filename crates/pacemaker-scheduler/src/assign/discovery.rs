//! Where each resource is probed, by `resource-discovery`.

use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId, index_vec};
use rustc_hash::FxHashMap;

use crate::cluster::Cluster;
use crate::constraints::Discovery;

#[derive(Clone, Debug)]
pub struct Discoveries {
    modes: FxHashMap<(ResourceId, NodeId), Discovery>,
    exclusive: IndexVec<ResourceId, bool>,
}

impl Discoveries {
    pub(super) fn new(cluster: &Cluster) -> Discoveries {
        let mut discoveries =
            Discoveries { modes: FxHashMap::default(), exclusive: index_vec![false; cluster.resources.len()] };
        for guest in
            cluster.resources.iter().filter_map(|resource| resource.as_bundle()).flat_map(|bundle| bundle.guests())
        {
            discoveries.raise(guest.instance, guest.node, Discovery::Exclusive);
            discoveries.modes.insert((cluster.outermost(guest.instance), guest.node), Discovery::Exclusive);
        }
        discoveries
    }

    /// Nothing is looked for inside a bundle but its own primitive.
    pub fn mode(&self, cluster: &Cluster, resource: ResourceId, node: NodeId) -> Discovery {
        let default = if cluster.nodes[node].is_replica() { Discovery::Never } else { Discovery::Always };
        self.modes.get(&(resource, node)).copied().unwrap_or(default)
    }

    /// Whether the resource is probed, and may run, only where its mode is exclusive.
    pub fn is_exclusive(&self, resource: ResourceId) -> bool {
        self.exclusive[resource]
    }

    pub(super) fn make_exclusive(&mut self, resource: ResourceId) {
        self.exclusive[resource] = true;
    }

    pub(super) fn raise(&mut self, resource: ResourceId, node: NodeId, mode: Discovery) {
        if mode != Discovery::Always {
            let current = self.modes.entry((resource, node)).or_default();
            *current = mode.max(*current);
            self.exclusive[resource] |= mode == Discovery::Exclusive;
        }
    }
}
