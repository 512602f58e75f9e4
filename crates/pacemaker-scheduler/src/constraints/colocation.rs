//! Colocations between pairs of resources, and the order in which each resource considers its own.

use std::cmp::Reverse;
use std::sync::Arc;

use base::Text;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, ConstraintId, IndexVec, NodeId, ResourceId, index_vec};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use rustc_hash::FxHashMap;

use crate::cluster::{Cluster, Kind, Part};
use crate::state::State;

pub const NODE_NAME: &str = "#uname";

#[derive(Clone, Debug)]
pub struct Colocation {
    pub source: ColocationSource,
    /// The resource that follows.
    pub dependent: ResourceId,
    /// The resource that is placed first.
    pub primary: ResourceId,
    pub score: Score,
    /// `Unknown` for any role.
    pub dependent_role: Role,
    pub primary_role: Role,
    /// Two nodes count as the same place if they agree in this attribute.
    pub attribute: Text,
    /// Whether the dependent's preferences may move a primary that is already running.
    pub influence: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColocationSource {
    Constraint(ConstraintId),
    /// Each member of a group follows the one before.
    Group,
    /// A resource, or a guest node's connection, follows its container.
    Launcher,
    /// A replica's address follows its container.
    ReplicaAddress,
    /// A replica on a remote node is connected to from where that node is.
    ReplicaHost,
}

/// The part that a resource plays in a colocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Dependent,
    Primary,
}

impl Colocation {
    pub fn implicit(source: ColocationSource, dependent: ResourceId, primary: ResourceId) -> Colocation {
        Colocation {
            source,
            dependent,
            primary,
            score: Score::INFINITY,
            dependent_role: Role::Unknown,
            primary_role: Role::Unknown,
            attribute: NODE_NAME.into(),
            influence: true,
        }
    }

    pub fn is_explicit(&self) -> bool {
        matches!(self.source, ColocationSource::Constraint(_))
    }

    pub fn is_mandatory(&self) -> bool {
        self.score == Score::INFINITY || self.score.is_ban()
    }

    /// Whether the dependent's scores count in placing `primary`. Even with `influence` off, they do if it is stopped.
    pub fn has_influence(&self, cluster: &Cluster, state: &State, primary: ResourceId) -> bool {
        let state = &state.resources[primary];
        let stays_put = cluster.resources[self.dependent].is_part(Part::Connection)
            && cluster.cib.has(Behaviour::ContainerIgnoresConnection)
            && !state.has_failed()
            && state.only_node().is_some();
        !stays_put && (self.influence || !state.is_active())
    }

    /// The resource across from the one on `side`.
    pub fn partner(&self, side: Side) -> ResourceId {
        match side {
            Side::Dependent => self.primary,
            Side::Primary => self.dependent,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Colocations {
    pub all: IndexVec<ColocationId, Colocation>,
    as_dependent: IndexVec<ResourceId, Vec<ColocationId>>,
    as_primary: IndexVec<ResourceId, Vec<ColocationId>>,
    /// For each attribute that is in use, a number for each node that is equal where the values are.
    places_by_attribute: FxHashMap<Text, Arc<Places>>,
    /// The same, by colocation.
    places: IndexVec<ColocationId, Arc<Places>>,
}

impl Colocations {
    /// The place of the nodes that lack the attribute.
    pub const NO_PLACE: usize = 0;

    pub(super) fn new(cluster: &Cluster) -> Colocations {
        let lists = index_vec![Vec::new(); cluster.resources.len()];
        Colocations {
            all: IndexVec::new(),
            as_dependent: lists.clone(),
            as_primary: lists,
            places_by_attribute: FxHashMap::default(),
            places: IndexVec::new(),
        }
    }

    pub fn add(&mut self, cluster: &Cluster, colocation: Colocation) {
        let known = self.places_by_attribute.entry(colocation.attribute.clone());
        self.places.push(Arc::clone(known.or_insert_with(|| places(cluster, &colocation.attribute))));
        let (dependent, primary) = (colocation.dependent, colocation.primary);
        let id = self.all.push(colocation);
        let ranking = Ranking { cluster, all: &self.all, priority: &|id| cluster.resources[id].settings.priority };
        ranking.insert(&mut self.as_dependent[dependent], id, Side::Dependent);
        ranking.insert(&mut self.as_primary[primary], id, Side::Primary);
    }

    /// Those that name `resource` itself.
    pub fn own(&self, resource: ResourceId, side: Side) -> &[ColocationId] {
        match side {
            Side::Dependent => &self.as_dependent[resource],
            Side::Primary => &self.as_primary[resource],
        }
    }

    /// For each node, a number that it shares with the nodes that count as the same place. At most the node count.
    pub fn places(&self, id: ColocationId) -> &[usize] {
        &self.places[id].numbers
    }

    pub fn tells_all_nodes_apart(&self, id: ColocationId) -> bool {
        self.places[id].are_distinct
    }
}

#[derive(Debug)]
struct Places {
    numbers: Vec<usize>,
    are_distinct: bool,
}

fn places(cluster: &Cluster, attribute: &str) -> Arc<Places> {
    let mut numbers: FxHashMap<String, usize> = FxHashMap::default();
    let place = |node: NodeId| match cluster.nodes[node].attributes.get(attribute) {
        Some(value) => *numbers.entry(value.to_ascii_lowercase()).or_insert(node.index() + 1),
        None => Colocations::NO_PLACE,
    };
    let numbered = cluster.node_ids().map(place).collect();
    Arc::new(Places { numbers: numbered, are_distinct: numbers.len() == cluster.nodes.len() })
}

/// Partners count by priority, then bundles before clones before groups before primitives, then by name.
pub(super) struct Ranking<'a> {
    pub cluster: &'a Cluster,
    pub all: &'a IndexVec<ColocationId, Colocation>,
    pub priority: &'a dyn Fn(ResourceId) -> Score,
}

impl Ranking<'_> {
    /// A newcomer goes before its equals.
    pub(super) fn insert(&self, list: &mut Vec<ColocationId>, id: ColocationId, side: Side) {
        let rank = self.rank(id, side);
        list.insert(list.partition_point(|&other| self.rank(other, side) < rank), id);
    }

    fn rank(&self, id: ColocationId, side: Side) -> (Reverse<(Score, u8)>, &str) {
        let partner = self.all[id].partner(side);
        let resource = &self.cluster.resources[partner];
        let weight = match resource.kind {
            Kind::Primitive => 0,
            Kind::Group(_) => 1,
            Kind::Clone(_) => 2 + u8::from(resource.settings.promotable),
            Kind::Bundle(_) => 4,
        };
        (Reverse(((self.priority)(partner), weight)), &resource.name)
    }
}
