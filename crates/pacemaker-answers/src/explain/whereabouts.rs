//! Where things are going to run, whatever kind of resource they are.

use base::span::Span;
use pacemaker_cib::ids::{ColocationId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::assign::{Placement, Promotion, PromotionVerdict};
use rustc_hash::FxHashSet;

use super::Explainer;

impl<'a> Explainer<'a> {
    pub(super) fn span(self, resource: ResourceId) -> Span {
        self.cluster.resources[resource].definition.span
    }

    /// The primitive that decides where a group goes, or the resource itself.
    pub(super) fn lead(self, resource: ResourceId) -> ResourceId {
        let holder = &self.cluster.resources[resource];
        holder.as_group().and(holder.children.first().copied()).unwrap_or(resource)
    }

    /// Whether it is a member of a group, and not the first.
    pub(super) fn is_follower(self, resource: ResourceId) -> bool {
        let group =
            self.cluster.resources[resource].parent.filter(|&id| self.cluster.resources[id].as_group().is_some());
        group.is_some_and(|group| self.lead(group) != resource)
    }

    /// The node of a primitive, or of a group's first member.
    pub(super) fn placed(self, resource: ResourceId) -> Option<NodeId> {
        if self.goes_down_with_node(resource) { None } else { self.assignment.placements[self.lead(resource)]?.node() }
    }

    /// Whether it is not managed, and its node is about to be fenced. The scores still show it on that node.
    pub(super) fn goes_down_with_node(self, resource: ResourceId) -> bool {
        let Some(Placement::Left(Some(node))) = self.assignment.placements[self.lead(resource)] else { return false };
        let mut fencings = self.analysis.plan().into_iter().flat_map(|plan| &plan.fencings);
        fencings.any(|it| it.node == node && it.takes_node_down())
    }

    pub(super) fn current(self, resource: ResourceId) -> Option<NodeId> {
        self.before.current_node(self.cluster, self.lead(resource))
    }

    /// A clone's instances or a bundle's containers. Anything else is its own only unit.
    pub(super) fn units(self, resource: ResourceId) -> Vec<ResourceId> {
        let holder = &self.cluster.resources[resource];
        let is_wanted = |id: &ResourceId| !self.cluster.resources[*id].is_orphan() || self.placed(*id).is_some();
        match holder.as_bundle() {
            Some(bundle) => bundle.containers().collect(),
            None if holder.is_collective() => holder.children.iter().copied().filter(is_wanted).collect(),
            None => vec![resource],
        }
    }

    pub(super) fn unit_on(self, resource: ResourceId, node: NodeId) -> Option<ResourceId> {
        self.units(resource).into_iter().find(|&unit| self.placed(unit) == Some(node))
    }

    /// The guest node that a bundle's container is.
    pub(super) fn guest_of(self, container: ResourceId) -> Option<NodeId> {
        let number = self.cluster.resources[container].number?;
        Some(self.cluster.bundle_of(container)?.replicas.get(number)?.guest?.node)
    }

    /// Whether all of the resource, or all of one of its instances, is going to run on the node.
    pub(super) fn runs_on(self, resource: ResourceId, node: NodeId) -> bool {
        let is_bundle = self.cluster.resources[resource].as_bundle().is_some();
        self.units(resource).into_iter().any(|unit| {
            let inside = if is_bundle { self.cluster.instance_inside(unit) } else { None };
            self.placed(unit) == Some(node)
                && self.first_absent(unit, node).is_none()
                && inside.is_none_or(|instance| self.placed(instance).is_some())
        })
    }

    /// Those of the clone or bundle that `resource` is, or is in, best first.
    pub(super) fn promotions(self, resource: ResourceId) -> impl Iterator<Item = &'a Promotion> {
        let whole = self.cluster.root(resource);
        self.assignment.promotions.iter().filter(move |promotion| {
            self.cluster.root(promotion.instance) == whole && !self.goes_down_with_node(promotion.instance)
        })
    }

    /// The nodes on which the resource is going to have a role. A bundle is on its hosts.
    pub(super) fn sites(self, resource: ResourceId, role: Role) -> Vec<NodeId> {
        let nodes: FxHashSet<NodeId> = match role {
            Role::Promoted | Role::Unpromoted => {
                let has_role = |it: &&Promotion| (it.verdict == PromotionVerdict::Promoted) == (role == Role::Promoted);
                let has_host =
                    |&node: &NodeId| self.cluster.nodes[node].launcher().is_none_or(|it| self.placed(it).is_some());
                let nodes = self.promotions(resource).filter(has_role).filter_map(|it| it.node).filter(has_host);
                nodes.map(|node| self.site(node)).collect()
            }
            _ => self.units(resource).into_iter().filter_map(|unit| self.placed(unit)).collect(),
        };
        self.cluster.nodes_by_name().iter().copied().filter(|node| nodes.contains(node)).collect()
    }

    /// Such as `on alder`, or `nowhere`.
    pub(super) fn whereabouts(self, resource: ResourceId, role: Role) -> String {
        match &self.sites(resource, role)[..] {
            [] => "nowhere".to_owned(),
            nodes => self.on(nodes),
        }
    }

    /// Whether the node is in the same place as the colocation's primary.
    pub(super) fn is_beside(self, id: ColocationId, node: NodeId) -> bool {
        let (colocation, places) = (self.colocation(id), self.assignment.constraints.colocations.places(id));
        let sites = self.sites(colocation.primary, colocation.primary_role);
        sites.iter().any(|site| places.get(site.index()) == places.get(node.index()))
    }

    /// What follows the name of a colocation's primary: `which runs on alder`.
    pub(super) fn which_runs(self, resource: ResourceId, role: Role) -> String {
        match role {
            Role::Promoted if self.sites(resource, role).is_empty() => "and no instance is promoted".to_owned(),
            _ => format!("which runs {}", self.whereabouts(resource, role)),
        }
    }

    /// The node that counts for `resource` when something that it is colocated with is on `node`.
    pub(super) fn site_for(self, resource: ResourceId, node: NodeId) -> NodeId {
        let is_inside = self.cluster.nodes[node].is_replica() && self.placed(resource) == Some(node);
        if is_inside { node } else { self.site(node) }
    }
}
