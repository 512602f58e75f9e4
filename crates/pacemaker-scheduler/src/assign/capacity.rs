//! Utilization: what nodes have left, and what a resource and all that must run with it need.

use std::cmp::Ordering;

use base::Text;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_integer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Assigner;
use super::table_order::in_table_order;
use crate::board::{Cause, ScoreChange};
use crate::cluster::{Cluster, Group, Kind, PlacementStrategy};
use crate::constraints::{Colocation, Side};

/// Amounts by the name of the utilization attribute. What is absent is zero.
pub(super) type Amounts = FxHashMap<Text, i64>;

#[derive(Clone, Debug)]
pub struct Capacities {
    /// What each node has left.
    pub remaining: IndexVec<NodeId, Amounts>,
    pub needs: IndexVec<ResourceId, Amounts>,
    /// What was asked for and what was left, wherever a node was found too small.
    pub shortfalls: FxHashMap<(ResourceId, NodeId), CapacityShortfall>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CapacityShortfall {
    pub attribute: Text,
    pub needed: i64,
    pub left: i64,
}

fn amounts(attributes: &Attributes) -> Amounts {
    let amount = |value: &str| parse_integer(value).unwrap_or(0).clamp(i32::MIN.into(), i32::MAX.into());
    attributes.iter().map(|setting| (setting.name.clone(), amount(&setting.value))).collect()
}

fn add(to: &mut Amounts, amounts: &Amounts, sign: i64) {
    for (name, amount) in amounts {
        *to.entry(name.clone()).or_default() += sign * amount;
    }
}

impl Capacities {
    pub(super) fn new(cluster: &Cluster) -> Capacities {
        Capacities {
            remaining: cluster.nodes.iter().map(|node| amounts(&node.capacity)).collect(),
            needs: cluster.resources.iter().map(|resource| amounts(&resource.settings.utilization)).collect(),
            shortfalls: FxHashMap::default(),
        }
    }

    pub(super) fn consume(&mut self, node: NodeId, resource: ResourceId) {
        add(&mut self.remaining[node], &self.needs[resource], -1);
    }

    pub(super) fn release(&mut self, node: NodeId, resource: ResourceId) {
        add(&mut self.remaining[node], &self.needs[resource], 1);
    }

    /// `Greater` if `a` has more left than `b` of more things than the other way round.
    pub(super) fn compare(&self, a: NodeId, b: NodeId) -> Ordering {
        let only_of_b = self.remaining[b].keys().filter(|name| !self.remaining[a].contains_key(*name));
        let votes = self.remaining[a].keys().chain(only_of_b).map(|name| self.left(a, name).cmp(&self.left(b, name)));
        votes.map(|vote| vote as i64).sum::<i64>().cmp(&0)
    }

    fn left(&self, node: NodeId, name: &str) -> i64 {
        self.remaining[node].get(name).copied().unwrap_or(0)
    }

    fn shortfall(&self, node: NodeId, need: &Amounts) -> Option<CapacityShortfall> {
        let lacking = need.iter().filter(|&(name, &needed)| needed > self.left(node, name));
        lacking
            .map(|(name, &needed)| CapacityShortfall { attribute: name.clone(), needed, left: self.left(node, name) })
            .min()
    }
}

impl Assigner<'_> {
    /// Bans the nodes without room for the primitive and all that must run with it. If that would be all of them, it
    /// asks only for its own room, and the roomiest node is returned as the one to prefer.
    pub(super) fn ban_full_nodes(&mut self, primitive: ResourceId) -> Option<NodeId> {
        if self.cluster.options.placement == PlacementStrategy::Default {
            return None;
        }
        let shared_need = self.shared_need(primitive);
        let row = &self.out.board[primitive];
        let nodes: Vec<NodeId> =
            self.cluster.node_ids().filter(|&node| row.admits(node) && self.is_available(node)).collect();
        let capacities = &self.out.capacities;
        let fits_somewhere = nodes.iter().any(|&node| capacities.shortfall(node, &shared_need).is_none());
        let roomiest = if fits_somewhere { None } else { self.roomiest(primitive) };

        for node in nodes {
            let capacities = &mut self.out.capacities;
            let own = capacities.shortfall(node, &capacities.needs[primitive]).map(|short| (short, Cause::Capacity));
            let shared = || capacities.shortfall(node, &shared_need);
            let lacking =
                if fits_somewhere { shared().map(|short| own.unwrap_or((short, Cause::SharedCapacity))) } else { own };
            if let Some((shortfall, cause)) = lacking {
                capacities.shortfalls.insert((primitive, node), shortfall);
                self.out.board[primitive].change(node, ScoreChange::BAN, cause);
            }
        }
        roomiest
    }

    fn roomiest(&self, primitive: ResourceId) -> Option<NodeId> {
        let row = &self.out.board[primitive];
        let admitted: Vec<NodeId> =
            self.cluster.nodes_by_name().iter().copied().filter(|&node| row.admits(node)).collect();
        let nodes = in_table_order(self.cluster, &admitted).into_iter().filter(|&node| self.is_available(node));
        nodes.reduce(|best, node| if self.out.capacities.compare(node, best).is_gt() { node } else { best })
    }

    fn shared_need(&mut self, primitive: ResourceId) -> Amounts {
        let company = self.company(primitive);
        self.budget.spend(company.len() * 16);
        let mut need = Amounts::default();
        for &resource in &company {
            self.add_need(&mut need, resource, &company);
        }
        need
    }

    /// All that mandatory colocations tie to `primitive`, directly or not.
    fn company(&self, primitive: ResourceId) -> FxHashSet<ResourceId> {
        let resources = &self.cluster.resources;
        let mut company = FxHashSet::default();
        let mut pending = vec![primitive];
        while let Some(id) = pending.pop() {
            if !company.insert(id) {
                continue;
            }
            let inherit = self.has(Behaviour::ColocationsAreInherited);
            if self.runs_as_one(id) {
                pending.extend(&resources[id].children);
                if inherit {
                    continue;
                }
            } else if !inherit && resources[id].as_group().is_some() {
                pending.extend(resources[id].children.first());
            }
            for side in [Side::Dependent, Side::Primary] {
                for colocation in
                    self.colocations(id, side).into_iter().map(|id| &self.out.constraints.colocations.all[id])
                {
                    let partner = colocation.partner(side);
                    let (dependent, primary) = if side == Side::Dependent { (id, partner) } else { (partner, id) };
                    // What depends on a clone could run beside any of its instances.
                    let is_free = side == Side::Primary
                        && resources[id].as_clone().is_some()
                        && resources[partner].as_clone().is_none();
                    if !is_free && self.binds_nodes(colocation, dependent, primary) {
                        pending.push(partner);
                    }
                }
            }
        }
        company
    }

    fn runs_as_one(&self, id: ResourceId) -> bool {
        let resource = &self.cluster.resources[id];
        resource.as_group().is_some_and(|Group { colocated, .. }| colocated || resource.parent.is_some())
    }

    fn binds_nodes(&self, colocation: &Colocation, dependent: ResourceId, primary: ResourceId) -> bool {
        colocation.score == Score::INFINITY
            && !(colocation.dependent_role >= Role::Unpromoted && self.is_up_for_promotion(dependent))
            && self.roles_fit(colocation, dependent, primary)
    }

    /// What is placed already has taken its share. A clone or bundle counts as one of its instances.
    fn add_need(&self, need: &mut Amounts, id: ResourceId, company: &FxHashSet<ResourceId>) {
        if self.is_placed(id) {
            return;
        }
        let resource = &self.cluster.resources[id];
        let outsiders =
            |ids: &[ResourceId]| ids.iter().copied().filter(|id| !company.contains(id)).collect::<Vec<ResourceId>>();
        let standing_in = match &resource.kind {
            Kind::Primitive => return add(need, &self.out.capacities.needs[id], 1),
            Kind::Group(_) if self.runs_as_one(id) => outsiders(&resource.children),
            Kind::Group(_) => outsiders(resource.children.get(..1).unwrap_or_default()),
            Kind::Bundle(bundle) => bundle.containers().take(1).collect(),
            Kind::Clone(_) => {
                let instances = self.instances(id);
                let is_involved =
                    |&instance: &ResourceId| self.cluster.subtree(instance).any(|part| company.contains(&part));
                let involved: Vec<ResourceId> = instances.iter().copied().filter(is_involved).collect();
                if involved.is_empty() { instances.into_iter().take(1).collect() } else { outsiders(&involved) }
            }
        };
        for part in standing_in {
            self.add_need(need, part, company);
        }
    }
}
