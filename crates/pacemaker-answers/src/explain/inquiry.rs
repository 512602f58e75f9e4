//! Following obstacles from resource to resource, down to what a person can change.

use base::words;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::assign::{Promotion, PromotionVerdict};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::state::Unavailable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::{Aim, Obstacle, ObstacleKey, ObstacleKind};
use super::{Explainer, Fact, Topic};

/// How many resources deep a chain is followed, and how many are visited in all.
const DEEPEST: usize = 48;
const MOST_VISITS: usize = 300;
/// A headline counts the nodes if there are more than this.
pub(super) const MOST_NAMED: usize = 3;

/// How much to tell where several obstacles stand on one node, among many nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    /// All of the resource's own, as all must go before it can run.
    All,
    /// One for each node. The others are detail.
    OnePerNode,
}

/// One question, with what has been said in answer to it so far.
pub(super) struct Inquiry<'a> {
    pub ex: Explainer<'a>,
    /// The node that the headline names, and that its reasons therefore call "there".
    pub there: Option<NodeId>,
    pub selection: Selection,
    told: FxHashSet<(ObstacleKey<'a>, NodeId)>,
    /// The resources on the way from the one asked about to the one in hand.
    path: Vec<ResourceId>,
    visits: usize,
}

/// An obstacle as the first of several nodes has it, with all those nodes.
pub(super) struct SharedObstacle {
    pub obstacle: Obstacle,
    pub nodes: Vec<NodeId>,
    /// The resource that was asked about, which may be the group or clone around the one that meets the obstacle.
    pub about: ResourceId,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(ex: Explainer<'a>, there: Option<NodeId>, selection: Selection) -> Inquiry<'a> {
        Inquiry { ex, there, selection, told: FxHashSet::default(), path: Vec::new(), visits: 0 }
    }

    /// Why the resource is not on these nodes, or is not promoted there.
    pub(super) fn kept_off(&mut self, resource: ResourceId, nodes: &[NodeId], aim: Aim) -> Vec<Fact> {
        let ex = self.ex;
        let is_on =
            |promotion: &Promotion, node: NodeId| promotion.node.is_some_and(|at| at == node || ex.site(at) == node);
        let is_in_question = |it: &&Promotion| aim == Aim::Promote && nodes.iter().any(|&node| is_on(it, node));
        let present: Vec<&Promotion> = ex.promotions(resource).filter(is_in_question).collect();
        let is_absent = |&&node: &&NodeId| !ex.runs_on(resource, node) && !present.iter().any(|it| is_on(it, node));

        let (mut obstacles, mut beaten) = (Vec::new(), Vec::new());
        for &node in nodes.iter().filter(is_absent) {
            let own = ex.obstacles(resource, node);
            if own.is_empty() {
                beaten.push(node);
            }
            obstacles.extend(own);
        }
        let mut facts = self.unpromoted(resource, &present);
        facts.extend(self.visiting(resource, |inquiry| {
            [inquiry.outscored(resource, &beaten), inquiry.tell(resource, &obstacles)].concat()
        }));
        facts
    }

    /// Why these instances are not promoted.
    pub(super) fn unpromoted(&mut self, resource: ResourceId, instances: &[&Promotion]) -> Vec<Fact> {
        if instances.is_empty() {
            return Vec::new();
        }
        let obstacles = instances.iter().copied().flat_map(Explainer::promotion_obstacles).collect_vec();
        let outranked = instances.iter().copied().filter(|instance| instance.verdict == PromotionVerdict::Outranked);
        let outranked: Vec<&Promotion> = outranked.collect();
        self.visiting(resource, |inquiry| {
            [inquiry.outranked(resource, &outranked), inquiry.tell(resource, &obstacles)].concat()
        })
    }

    /// Why a dependent's own scores keep it off these nodes.
    pub(super) fn kept_off_alone(&mut self, dependent: ResourceId, nodes: &[NodeId]) -> Vec<Fact> {
        let ex = self.ex;
        let obstacles = nodes.iter().flat_map(|&node| ex.own_obstacles(dependent, ex.site_for(dependent, node)));
        let untold = obstacles.filter(|&it| !self.told.contains(&(ex.obstacle_key(it), it.node))).collect_vec();
        if untold.is_empty() { Vec::new() } else { self.visiting(dependent, |it| it.tell(dependent, &untold)) }
    }

    pub(super) fn visiting(&mut self, resource: ResourceId, visit: impl FnOnce(&mut Self) -> Vec<Fact>) -> Vec<Fact> {
        self.visits += 1;
        let name = self.ex.name(resource);
        if self.path.len() > DEEPEST || self.visits > MOST_VISITS {
            return vec![Fact::new(format!("The chain goes further. Ask about {name} to follow it.")).about(name)];
        }
        self.path.push(resource);
        let facts = visit(self);
        self.path.pop();
        facts
    }

    /// Whether the chain has come back to a resource whose placement it set out to explain.
    pub(super) fn has_passed(&self, resource: ResourceId) -> bool {
        self.path.iter().any(|&passed| passed == resource || self.ex.lead(passed) == resource)
    }

    /// Whether an obstacle of the configuration or the history explains, for each node, why the resource is not there.
    pub(super) fn has_heard(&self, resource: ResourceId, nodes: &[NodeId]) -> bool {
        nodes.iter().all(|&node| self.ex.obstacles(resource, node).iter().any(|obstacle| !obstacle.kind.is_of_node()))
            && !self.has_passed(resource)
    }

    /// The resource's name in a gist. The one that the headline is about is "it".
    pub(super) fn it(&self, name: &'a str) -> &'a str {
        let is_asked_about = self.path.iter().all(|&passed| self.ex.name(passed) == name) && !self.path.is_empty();
        if is_asked_about && self.ex.topic == Topic::Resource { "it" } else { name }
    }

    /// The nodes in a gist.
    pub(super) fn on(&self, nodes: &[NodeId]) -> String {
        match nodes {
            [node] if Some(self.ex.site(*node)) == self.there || Some(*node) == self.there => "there".to_owned(),
            _ if nodes.len() > MOST_NAMED && !self.ex.is_everywhere(nodes) => format!("on {} nodes", nodes.len()),
            _ => self.ex.on(nodes),
        }
    }

    /// A fact for each obstacle that has not been told yet.
    fn tell(&mut self, about: ResourceId, obstacles: &[Obstacle]) -> Vec<Fact> {
        let gathered = self.gather(about, obstacles);
        let (needed, spare) = self.cover(gathered);
        // A spare obstacle only goes in the detail, so it does not count as told: a chain may still need it.
        for shared in spare.iter().filter(|shared| shared.obstacle.kind.is_derived()) {
            let key = self.ex.obstacle_key(shared.obstacle);
            shared.nodes.iter().for_each(|&node| _ = self.told.remove(&(key, node)));
        }
        let mut facts: Vec<Fact> = needed.iter().filter_map(|shared| self.fact(shared)).collect();
        // A fact that only repeats another is kept if no other fact explains the node.
        let is_echo = |fact: &Fact| {
            let Some(obstacle) = fact.obstacle else { return false };
            (is_influence(obstacle) && fact.because.is_empty()) || (self.is_implied(obstacle) && fact.gist.is_none())
        };
        let mut further = Vec::new();
        if facts.iter().any(|fact| fact.gist.is_some() && !is_echo(fact)) {
            (further, facts) = facts.into_iter().partition(is_echo);
            further.retain(|fact| fact.gist.is_some());
        }
        let mut facts = with_dependents_as_one(facts);
        for shared in &spare {
            let is_shown = self.selection == Selection::All
                && !shared.obstacle.kind.is_derived()
                && shared.obstacle.kind != ObstacleKind::BelowZero;
            let list = if is_shown { &mut facts } else { &mut further };
            list.extend(self.fact(shared).filter(|fact| fact.gist.is_some()).map(Fact::aside));
        }
        if let (Some(last), [_, ..]) = (facts.last_mut(), &further[..]) {
            last.detail.push(Fact::new("Further causes stand on the same nodes.").because(further));
        }
        facts
    }

    /// Splits the obstacles into a few that account for all the nodes, in the order to tell them in, and the rest.
    fn cover(&self, gathered: Vec<SharedObstacle>) -> (Vec<SharedObstacle>, Vec<SharedObstacle>) {
        let nodes = gathered.iter().flat_map(|shared| shared.nodes.iter().copied()).unique().count();
        let rank = |shared: &SharedObstacle| match shared.obstacle.kind {
            kind if kind.is_of_node() => 1,
            kind if kind.is_derived() || kind == ObstacleKind::BelowZero => 3,
            _ if shared.nodes.len() == nodes => 0,
            _ => 2,
        };
        let (mut needed, mut spare, mut covered) = (Vec::new(), Vec::new(), FxHashSet::default());
        for shared in gathered.into_iter().sorted_by_key(rank) {
            let before = covered.len();
            covered.extend(shared.nodes.iter().copied());
            let is_needed =
                (nodes == 1 && self.selection == Selection::All) || covered.len() > before || rank(&shared) == 0;
            if is_needed { needed.push(shared) } else { spare.push(shared) }
        }
        // What drives the resource from its present node comes first, and nodes that are out or full come last.
        needed.sort_by_key(|shared| match self.ex.current(shared.about) {
            Some(current) if nodes > 1 && shared.nodes.contains(&current) => 0,
            _ if shared.obstacle.kind == ObstacleKind::Ban(Cause::NodeFull) => 5,
            _ if shared.obstacle.kind.is_of_node() && nodes > 1 => 4,
            _ => 1 + i64::from(shared.obstacle.kind.is_derived()) + i64::from(is_influence(shared.obstacle)),
        });
        (needed, spare)
    }

    /// Nothing for a partner that is missing only from nodes that are out, which is no further cause.
    fn fact(&mut self, shared: &SharedObstacle) -> Option<Fact> {
        let (ex, fact) = (self.ex, self.obstacle_fact(shared));
        let is_out = |&node: &NodeId| !ex.node_obstacles(node).is_empty();
        let is_echo = shared.obstacle.kind.is_derived() && fact.because.is_empty() && shared.nodes.iter().all(is_out);
        let node = if let [node] = shared.nodes[..] { Some(ex.node_name(ex.site(node)).to_owned()) } else { None };
        if is_echo { None } else { Some(Fact { obstacle: Some(shared.obstacle), node, ..fact }) }
    }

    fn is_implied(&self, obstacle: Obstacle) -> bool {
        matches!(obstacle.kind, ObstacleKind::Ban(Cause::Colocation { colocation, .. }) if !self.ex.colocation(colocation).is_explicit())
    }

    fn gather(&mut self, about: ResourceId, obstacles: &[Obstacle]) -> Vec<SharedObstacle> {
        let mut gathered: Vec<SharedObstacle> = Vec::new();
        let mut positions: FxHashMap<_, usize> = FxHashMap::default();
        for &obstacle in obstacles {
            let key = self.ex.obstacle_key(obstacle);
            if !self.told.insert((key, obstacle.node)) {
                continue;
            }
            let only_on = if is_local(obstacle.kind) { Some(obstacle.node) } else { None };
            let position = *positions.entry((key, only_on)).or_insert(gathered.len());
            match gathered.get_mut(position) {
                Some(shared) => shared.nodes.push(obstacle.node),
                None => gathered.push(SharedObstacle { obstacle, nodes: vec![obstacle.node], about }),
            }
        }
        gathered
    }
}

/// Whether the figures behind an obstacle differ from node to node.
fn is_local(kind: ObstacleKind) -> bool {
    match kind {
        ObstacleKind::Ban(Cause::Capacity | Cause::SharedCapacity) => true,
        ObstacleKind::Ban(Cause::FailureLimit(_) | Cause::PromotionAttribute) => true,
        _ => matches!(kind, ObstacleKind::BelowZero | ObstacleKind::Node(Unavailable::Unclean)),
    }
}

fn is_influence(obstacle: Obstacle) -> bool {
    matches!(obstacle.kind, ObstacleKind::Ban(Cause::Influence { .. }))
}

/// Of many dependents that keep a resource away, the first is told in full and the others by name.
fn with_dependents_as_one(facts: Vec<Fact>) -> Vec<Fact> {
    let is_dependent = |fact: &Fact| fact.obstacle.is_some_and(is_influence);
    let [first, _, _, ..] = facts.iter().positions(is_dependent).collect_vec()[..] else { return facts };
    let (mut kept, mut others) = (Vec::new(), Vec::new());
    for (index, fact) in facts.into_iter().enumerate() {
        if index > first && is_dependent(&fact) { others.push(fact) } else { kept.push(fact) }
    }
    let names = words::list(others.iter().filter_map(|fact| fact.subject.as_deref()));
    kept.insert(first + 1, Fact::new(format!("The same goes for {names}.")).detail(others));
    kept
}
