//! Where things are as a colocation sees it, and which instance of a primary an instance pairs with.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, IndexVec, NodeId, ResourceId, index_vec};

use super::Assigner;
use super::following::Tie;
use crate::cluster::{AttributeTarget, Part};
use crate::constraints::{Colocation, Colocations};

impl Assigner<'_> {
    /// Numbers the places that `resource` can be in. Inside a guest node, the place may be that of its host.
    pub(super) fn place_of(&self, id: ColocationId, resource: ResourceId) -> impl Fn(Option<NodeId>) -> usize + '_ {
        let cluster = self.cluster;
        let places = self.out.constraints.colocations.places(id);
        let goes_by_host = cluster.resources[resource].settings.attribute_target == AttributeTarget::Host;
        let may_go_by_host = self.may_go_by_host(resource);
        move |node| {
            let holder = node.and_then(|node| match may_go_by_host.then(|| cluster.nodes[node].launcher()).flatten() {
                Some(launcher) if goes_by_host || cluster.nodes[node].is_replica() => self.own_node(launcher),
                _ => Some(node),
            });
            holder.and_then(|node| places.get(node.index()).copied()).unwrap_or(Colocations::NO_PLACE)
        }
    }

    fn may_go_by_host(&self, resource: ResourceId) -> bool {
        let resources = &self.cluster.resources;
        let is_bundled = resources[self.cluster.outermost(resource)].is_part(Part::Clone);
        self.has(Behaviour::ColocationsSeeIntoBundles)
            && (is_bundled || resources[resource].settings.attribute_target == AttributeTarget::Host)
    }

    /// Whether each node is a place of its own to `resource`, as it mostly is.
    pub(super) fn is_by_node(&self, id: ColocationId, resource: ResourceId) -> bool {
        self.out.constraints.colocations.tells_all_nodes_apart(id) && !self.may_go_by_host(resource)
    }

    /// A clone's instances in their present order, or a bundle's containers.
    pub(super) fn instances(&self, collective: ResourceId) -> Vec<ResourceId> {
        let resource = &self.cluster.resources[collective];
        match resource.as_bundle() {
            Some(bundle) => bundle.containers().collect(),
            None => self.out.instance_order.get(&collective).unwrap_or(&resource.children).clone(),
        }
    }

    /// Nothing may rely on an instance that is blocked.
    pub(super) fn usable_node(&self, instance: ResourceId) -> Option<NodeId> {
        self.node(instance).filter(|_| !self.out.state.any_in(self.cluster, instance, |state| state.blocked.is_some()))
    }

    pub(super) fn is_interleaved(&self, colocation: &Colocation) -> bool {
        let (dependent, primary) =
            (&self.cluster.resources[colocation.dependent], &self.cluster.resources[colocation.primary]);
        dependent.is_collective()
            && dependent.settings.is_true("interleave")
            && dependent.max_per_node() == primary.max_per_node()
    }

    pub(super) fn partner_instance(&self, tie: Tie) -> Option<ResourceId> {
        let by_node = self.instance_by_node(tie.primary);
        self.best_partner(tie.dependent, self.node(tie.dependent), &|node| by_node[node])
    }

    pub(super) fn partner_container(&self, tie: Tie) -> Option<ResourceId> {
        let by_node = self.instance_by_node(tie.primary);
        let host = |node: NodeId| match self.cluster.nodes[node].container() {
            Some(container) if self.has(Behaviour::ColocationsSeeIntoBundles) => self.node(container),
            _ => Some(node),
        };
        let placed_on = self.node(tie.dependent).filter(|&node| host(node).is_some());
        self.best_partner(tie.dependent, placed_on, &|node| by_node[host(node)?])
    }

    /// The instance that has the colocation's role, in the same place as the dependent.
    pub(super) fn partner_in_role(&self, tie: Tie) -> Option<ResourceId> {
        let mut holders = self.instances(tie.primary);
        holders.retain(|&instance| self.out.state.next_role(self.cluster, instance) == self.terms(tie).primary_role);
        let by_attribute = self.has(Behaviour::PromotedRolesPairByAttribute);
        let beside = |node: NodeId| {
            holders.iter().copied().find(|&instance| {
                let place_of = self.place_of(tie.id, instance);
                self.usable_node(instance).is_some_and(|host| {
                    if by_attribute { place_of(Some(host)) == place_of(Some(node)) } else { host == node }
                })
            })
        };
        self.best_partner(tie.dependent, self.node(tie.dependent), &beside)
    }

    fn instance_by_node(&self, collective: ResourceId) -> IndexVec<NodeId, Option<ResourceId>> {
        let mut by_node = index_vec![None; self.cluster.nodes.len()];
        for instance in self.instances(collective) {
            if let Some(node) = self.usable_node(instance) {
                by_node[node].get_or_insert(instance);
            }
        }
        by_node
    }

    /// The partner on the dependent's node, or else the one on the node that it likes best.
    fn best_partner(
        &self,
        dependent: ResourceId,
        placed_on: Option<NodeId>,
        partner_on: &dyn Fn(NodeId) -> Option<ResourceId>,
    ) -> Option<ResourceId> {
        let candidates = self.out.board[dependent].scores().filter(|&(node, _)| partner_on(node).is_some());
        partner_on(placed_on.or_else(|| Some(self.best_of(candidates, None)?.0))?)
    }
}
