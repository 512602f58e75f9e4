//! Choosing a node, and a role, for every resource.
//!
//! Resources are placed one at a time. Before its turn a resource has those that it follows placed, and it takes in
//! the preferences of those that follow it.

mod budget;
mod bundle;
mod capacity;
mod choice;
mod discovery;
mod following;
mod implicit;
mod influence;
mod instance_order;
mod instances;
mod opening;
mod partners;
mod preferences;
mod primitive;
mod promotion;
mod promotion_scores;
mod table_order;
mod turns;

use base::diagnostic::Diagnostic;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, IndexVec, LocationId, NodeId, ResourceId, index_vec};
use pacemaker_cib::score::Score;
use rustc_hash::FxHashMap;

use self::budget::{Budget, Chain};
use crate::board::{Board, Cause, ScoreChange, Stage, Tally};
use crate::cluster::{Cluster, Kind};
use crate::constraints::{Constraints, HandedDown, Inheritance, Side};
use crate::state::State;

pub use capacity::{Capacities, CapacityShortfall};
pub use choice::TieBreak;
pub use discovery::Discoveries;
pub use promotion::{Promotion, PromotionVerdict};
pub use promotion_scores::promotion_attribute;

#[derive(Clone, Debug)]
pub struct Assignment {
    /// The state as the assignment leaves it: with next roles, and with remote nodes as their connections will be.
    pub state: State,
    /// With the colocations that groups, bundles and containers imply.
    pub constraints: Constraints,
    pub board: Board,
    /// Absent for an instance that its clone had no room for.
    pub placements: IndexVec<ResourceId, Option<Placement>>,
    /// In the order that each clone ranked its instances.
    pub promotions: Vec<Promotion>,
    pub discoveries: Discoveries,
    pub capacities: Capacities,
    /// The top-level resources, in the order of their turns.
    pub turns: Vec<ResourceId>,
    /// Each clone's instances, in the order that they were last ranked in.
    pub instance_order: FxHashMap<ResourceId, Vec<ResourceId>>,
    /// What decided against a node of equal score, wherever that is not the tie-break of the placement.
    pub other_tie_breaks: FxHashMap<ResourceId, Vec<(NodeId, TieBreak)>>,
    priorities: IndexVec<ResourceId, Tally>,
    /// The clones whose instances have been given their own promotion scores.
    in_promotion: IndexVec<ResourceId, bool>,
    /// Only in releases whose colocations are handed down, and not inherited.
    handed_down: Option<HandedDown>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// With what decided between it and a node of equal score, if there was one.
    On(NodeId, Option<TieBreak>),
    /// Not managed, so it stays as it is.
    Left(Option<NodeId>),
    /// No available node has a score of zero or more.
    NoNode,
    /// It must run with an instance of another clone, and none will do.
    NoPartner(ColocationId),
    /// `stop-all-resources` is set.
    AllStopped,
    /// A group, clone or bundle. Its parts have the nodes.
    ByParts,
}

impl Placement {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Placement::On(node, _) => Some(node),
            Placement::Left(node) => node,
            _ => None,
        }
    }
}

impl Assignment {
    pub fn new(cluster: &Cluster, state: State, constraints: Constraints) -> Result<Assignment, Diagnostic> {
        let resources = cluster.resources.len();
        let priority = |id: ResourceId| {
            let mut tally = Tally::default();
            tally.change(ScoreChange::Add(cluster.resources[id].settings.priority), Cause::Priority);
            tally
        };
        let out = Assignment {
            board: Board::new(opening::rows(cluster, &state)),
            state,
            constraints,
            placements: index_vec![None; resources],
            promotions: Vec::new(),
            discoveries: Discoveries::new(cluster),
            capacities: Capacities::new(cluster),
            turns: cluster.top_level.clone(),
            instance_order: FxHashMap::default(),
            other_tie_breaks: FxHashMap::default(),
            priorities: cluster.resource_ids().map(priority).collect(),
            in_promotion: index_vec![false; resources],
            handed_down: if cluster.cib.has(Behaviour::ColocationsAreInherited) {
                None
            } else {
                Some(HandedDown::default())
            },
        };
        let mut assigner = Assigner {
            cluster,
            locations: preferences::by_resource(cluster, &out.constraints),
            out,
            placing: index_vec![false; resources],
            weighing: index_vec![false; resources],
            load: index_vec![0; cluster.nodes.len()],
            instances_on: index_vec![IndexVec::new(); resources],
            budget: Budget::default(),
        };
        assigner.complete_opening();
        assigner.apply_preferences();
        assigner.add_implicit_constraints();
        assigner.take_turns();
        assigner.budget.verdict(cluster.cib.span).map(|()| assigner.out)
    }

    /// The node of a primitive, or the one node that holds all that is placed of a group.
    pub fn node(&self, cluster: &Cluster, resource: ResourceId) -> Option<NodeId> {
        if cluster.resources[resource].is_primitive() {
            return self.placements[resource]?.node();
        }
        let mut nodes = cluster.subtree(resource).filter_map(|id| self.placements[id]?.node());
        nodes.next().filter(|&first| nodes.all(|node| node == first))
    }

    /// The colocations that count for `resource`, inherited ones included.
    pub fn colocations(&self, cluster: &Cluster, resource: ResourceId, side: Side) -> Vec<ColocationId> {
        self.with_inheritance(cluster, |inheritance| inheritance.colocations(resource, side))
    }

    /// Those that the scheduler finds when it asks `resource` now. A group that has handed its own down has none.
    pub fn held_colocations(&self, cluster: &Cluster, resource: ResourceId, side: Side) -> Vec<ColocationId> {
        match &self.handed_down {
            None => self.colocations(cluster, resource, side),
            Some(lists) => lists.held(&self.constraints.colocations, resource, side).to_vec(),
        }
    }

    fn hand_down(&mut self, cluster: &Cluster, hand: impl FnOnce(&mut HandedDown, &Inheritance)) {
        if let Some(mut lists) = self.handed_down.take() {
            self.with_inheritance(cluster, |inheritance| hand(&mut lists, inheritance));
            self.handed_down = Some(lists);
        }
    }

    fn available_nodes(&self, resource: ResourceId) -> usize {
        self.board[resource].scores().filter(|&(node, _)| self.state.nodes[node].is_available()).count()
    }

    fn with_inheritance<T>(&self, cluster: &Cluster, ask: impl FnOnce(&Inheritance) -> T) -> T {
        ask(&Inheritance {
            cluster,
            state: &self.state,
            colocations: &self.constraints.colocations,
            priority: &|id| self.priorities[id].score(),
            awaits_promotion: &|id| match cluster.resources[id].kind {
                Kind::Clone(_) => self.in_promotion[id],
                _ => self.placements[id].is_some(),
            },
            fills_its_nodes: &|id| self.available_nodes(id) <= cluster.resources[id].max_instances(),
        })
    }
}

/// One try at placing a resource.
#[derive(Clone, Copy)]
struct Attempt {
    /// Taken if no node scores higher.
    prefer: Option<NodeId>,
    /// Whether a resource that finds no node is to be stopped, or may get another try.
    is_final: bool,
}

impl Attempt {
    const FINAL: Attempt = Attempt { prefer: None, is_final: true };
}

struct Assigner<'a> {
    cluster: &'a Cluster,
    out: Assignment,
    /// The locations that name each resource, last written first.
    locations: IndexVec<ResourceId, Vec<LocationId>>,
    /// The resources whose placement has begun. Meeting one of them again means a loop of colocations.
    placing: IndexVec<ResourceId, bool>,
    /// Likewise, for those whose preferences are being passed on.
    weighing: IndexVec<ResourceId, bool>,
    /// How many primitives each node has been given.
    load: IndexVec<NodeId, usize>,
    /// How many instances each clone or bundle has on each node. Empty until it is spread.
    instances_on: IndexVec<ResourceId, IndexVec<NodeId, usize>>,
    budget: Budget,
}

impl Assigner<'_> {
    /// Places `resource` unless that is done or under way, and tells its node if it has just one.
    fn place(&mut self, resource: ResourceId, attempt: Attempt) -> Option<NodeId> {
        if !self.budget.descend(Chain::Primaries) {
            return None;
        }
        let node = match &self.cluster.resources[resource].kind {
            Kind::Primitive => self.place_primitive(resource, attempt),
            // A bundle is gone through whenever it is asked for, and Pacemaker reports its scores each time.
            Kind::Bundle(bundle) => self.place_bundle(resource, bundle, attempt),
            _ if self.is_placed(resource) || self.placing[resource] => None,
            Kind::Group(group) => self.place_group(resource, attempt).filter(|_| group.colocated),
            Kind::Clone(cloning) => self.place_clone(resource, *cloning, attempt),
        };
        self.budget.ascend(Chain::Primaries);
        node
    }

    fn place_group(&mut self, group: ResourceId, attempt: Attempt) -> Option<NodeId> {
        let members = &self.cluster.resources[group].children;
        let &first = members.first()?;
        self.placing[group] = true;
        self.out.state.resources[group].role = self.out.state.resources[first].role;
        self.out.hand_down(self.cluster, |lists, rules| lists.hand_to_members(rules, group));
        self.report(Stage::Group, group);
        let node = members.iter().fold(None, |node, &member| node.or(self.place(member, attempt)));
        self.out.state.resources[group].next_role = self.out.state.resources[first].next_role;
        self.finish_parts(group);
        node
    }

    fn finish_parts(&mut self, collective: ResourceId) {
        self.placing[collective] = false;
        self.out.placements[collective] = Some(Placement::ByParts);
    }

    /// Notes the rows of `resource` and all inside it. Pacemaker says nothing of orphans.
    fn report(&mut self, stage: Stage, resource: ResourceId) {
        if !self.is_placed(resource) {
            self.out.board.decide(resource);
        }
        for id in self.cluster.subtree(resource).filter(|&id| !self.cluster.resources[id].is_orphan()) {
            if self.budget.record(self.cluster.nodes.len() / 4) {
                self.out.board.snapshot(stage, id);
            }
        }
    }

    fn is_placed(&self, resource: ResourceId) -> bool {
        self.out.placements[resource].is_some()
    }

    fn node(&self, resource: ResourceId) -> Option<NodeId> {
        self.out.node(self.cluster, resource)
    }

    fn current_node(&self, resource: ResourceId) -> Option<NodeId> {
        self.out.state.current_node(self.cluster, resource)
    }

    fn colocations(&self, resource: ResourceId, side: Side) -> Vec<ColocationId> {
        self.out.held_colocations(self.cluster, resource, side)
    }

    fn has(&self, behaviour: Behaviour) -> bool {
        self.cluster.cib.has(behaviour)
    }

    fn is_available(&self, node: NodeId) -> bool {
        self.out.state.nodes[node].is_available()
    }

    /// Whether the resource's scores leave it any node that can take it.
    fn has_a_node(&self, resource: ResourceId) -> bool {
        self.out.board[resource].scores().any(|(node, score)| !score.is_negative() && self.is_available(node))
    }

    /// Changes a score of `resource` and of all inside it, letting the node into the rows that lack it.
    fn change_throughout(&mut self, resource: ResourceId, node: NodeId, change: ScoreChange, cause: Cause) {
        for id in self.cluster.subtree(resource) {
            let standing = self.out.state.nodes[node].standing;
            let row = &mut self.out.board[id];
            if row.get(node).is_none() && standing != Score::ZERO {
                row.change(node, ScoreChange::Set(standing), Cause::NodeStanding);
            }
            if self.budget.record(1) {
                row.change(node, change, cause);
            }
        }
    }

    fn ban_everywhere(&mut self, resource: ResourceId, cause: Cause) {
        for node in self.cluster.node_ids() {
            self.change_throughout(resource, node, ScoreChange::BAN, cause);
        }
    }
}
