//! Following obstacles from resource to resource, down to what a person can change.

use base::words;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::assign::{Promotion, PromotionVerdict};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::state::Unavailable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::{Aim, Bar, Likeness, Obstacle};
use super::{Explainer, Fact};

/// How many resources deep a chain is followed, and how many are visited in all.
const DEEPEST: usize = 48;
const MOST_VISITS: usize = 300;
/// A headline counts the nodes if there are more than this.
pub(super) const MOST_NAMED: usize = 3;

/// How much to tell where several obstacles stand on one node, among many nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// All of the resource's own, as all must go before it can run.
    Every,
    /// One for each node. The others are detail.
    Enough,
}

/// One question, with what has been said in answer to it so far.
pub(super) struct Inquiry<'a> {
    pub ex: Explainer<'a>,
    /// The node that the headline names, and that its reasons therefore call "there".
    pub there: Option<NodeId>,
    pub reach: Reach,
    told: FxHashSet<(Likeness<'a>, NodeId)>,
    /// The resources on the way from the one asked about to the one in hand.
    path: Vec<ResourceId>,
    visits: usize,
}

/// One obstacle, with all the nodes on which it stands.
pub(super) struct Barrier {
    pub bar: Bar,
    pub nodes: Vec<NodeId>,
    /// The resource that was asked about, which may be the group or clone around the one that meets the obstacle.
    pub about: ResourceId,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(ex: Explainer<'a>, there: Option<NodeId>, reach: Reach) -> Inquiry<'a> {
        Inquiry { ex, there, reach, told: FxHashSet::default(), path: Vec::new(), visits: 0 }
    }

    /// Why the resource is not on these nodes, or is not promoted there.
    pub(super) fn kept_off(&mut self, resource: ResourceId, nodes: &[NodeId], aim: Aim) -> Vec<Fact> {
        let ex = self.ex;
        let is_on =
            |promotion: &Promotion, node: NodeId| promotion.node.is_some_and(|at| at == node || ex.site(at) == node);
        let is_in_question = |it: &&Promotion| aim == Aim::Promote && nodes.iter().any(|&node| is_on(it, node));
        let present: Vec<&Promotion> = ex.promotions(resource).filter(is_in_question).collect();
        let is_absent = |&&node: &&NodeId| !ex.runs_on(resource, node) && !present.iter().any(|it| is_on(it, node));

        let (mut bars, mut beaten) = (Vec::new(), Vec::new());
        for &node in nodes.iter().filter(is_absent) {
            let own = ex.bars(resource, node);
            if own.is_empty() {
                beaten.push(node);
            }
            bars.extend(own);
        }
        let mut facts = self.unpromoted(resource, &present);
        facts.extend(self.visiting(resource, |inquiry| {
            [inquiry.outscored(resource, &beaten), inquiry.tell(resource, &bars)].concat()
        }));
        facts
    }

    /// Why these instances are not promoted.
    pub(super) fn unpromoted(&mut self, resource: ResourceId, instances: &[&Promotion]) -> Vec<Fact> {
        if instances.is_empty() {
            return Vec::new();
        }
        let bars: Vec<Bar> = instances.iter().flat_map(|instance| Explainer::promotion_bars(instance)).collect();
        let outranked = instances.iter().copied().filter(|instance| instance.verdict == PromotionVerdict::Outranked);
        let outranked: Vec<&Promotion> = outranked.collect();
        self.visiting(resource, |inquiry| {
            [inquiry.outranked(resource, &outranked), inquiry.tell(resource, &bars)].concat()
        })
    }

    /// Why a dependent's own scores keep it off these nodes.
    pub(super) fn shunned(&mut self, dependent: ResourceId, nodes: &[NodeId]) -> Vec<Fact> {
        let ex = self.ex;
        let bars = nodes.iter().flat_map(|&node| ex.own_bars(dependent, ex.site_for(dependent, node)));
        let bars: Vec<Bar> = bars.filter(|&bar| !self.told.contains(&(ex.likeness(bar), bar.node))).collect();
        if bars.is_empty() { Vec::new() } else { self.visiting(dependent, |inquiry| inquiry.tell(dependent, &bars)) }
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
        nodes.iter().all(|&node| self.ex.bars(resource, node).iter().any(|bar| !bar.obstacle.is_of_node()))
            && !self.has_passed(resource)
    }

    /// The resource's name in a gist. The one that the headline is about is "it".
    pub(super) fn it(&self, name: &'a str) -> &'a str {
        if self.path.iter().all(|&passed| self.ex.name(passed) == name) && !self.path.is_empty() { "it" } else { name }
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
    fn tell(&mut self, about: ResourceId, bars: &[Bar]) -> Vec<Fact> {
        let barriers = self.gather(about, bars);
        let (needed, spare) = self.cover(barriers);
        // A spare obstacle only goes in the detail, so it does not count as told: a chain may still need it.
        for barrier in spare.iter().filter(|barrier| barrier.bar.obstacle.is_derived()) {
            let likeness = self.ex.likeness(barrier.bar);
            barrier.nodes.iter().for_each(|&node| _ = self.told.remove(&(likeness, node)));
        }
        let mut facts: Vec<Fact> = needed.iter().filter_map(|barrier| self.fact(barrier)).collect();
        // A fact that only repeats another is kept if no other fact explains the node.
        let is_echo = |fact: &Fact| {
            fact.bar.is_some_and(|bar| {
                (is_influence(bar) && fact.because.is_empty()) || (self.is_implied(bar) && fact.gist.is_none())
            })
        };
        let mut further = Vec::new();
        if facts.iter().any(|fact| fact.gist.is_some() && !is_echo(fact)) {
            (further, facts) = facts.into_iter().partition(is_echo);
            further.retain(|fact| fact.gist.is_some());
        }
        let mut facts = with_dependents_as_one(facts);
        for barrier in &spare {
            let is_shown = self.reach == Reach::Every
                && !barrier.bar.obstacle.is_derived()
                && barrier.bar.obstacle != Obstacle::BelowZero;
            let list = if is_shown { &mut facts } else { &mut further };
            list.extend(self.fact(barrier).filter(|fact| fact.gist.is_some()).map(Fact::aside));
        }
        if let (Some(last), [_, ..]) = (facts.last_mut(), &further[..]) {
            last.detail.push(Fact::new("Further causes stand on the same nodes.").because(further));
        }
        facts
    }

    /// Splits the obstacles into a few that account for all the nodes, in the order to tell them in, and the rest.
    fn cover(&self, barriers: Vec<Barrier>) -> (Vec<Barrier>, Vec<Barrier>) {
        let nodes = barriers.iter().flat_map(|barrier| barrier.nodes.iter().copied()).unique().count();
        let rank = |barrier: &Barrier| match barrier.bar.obstacle {
            obstacle if obstacle.is_of_node() => 1,
            obstacle if obstacle.is_derived() || obstacle == Obstacle::BelowZero => 3,
            _ if barrier.nodes.len() == nodes => 0,
            _ => 2,
        };
        let (mut needed, mut spare, mut covered) = (Vec::new(), Vec::new(), FxHashSet::default());
        for barrier in barriers.into_iter().sorted_by_key(rank) {
            let before = covered.len();
            covered.extend(barrier.nodes.iter().copied());
            let is_needed = (nodes == 1 && self.reach == Reach::Every) || covered.len() > before || rank(&barrier) == 0;
            if is_needed { needed.push(barrier) } else { spare.push(barrier) }
        }
        // What drives the resource from its present node comes first, and nodes that are out or full come last.
        needed.sort_by_key(|barrier| match self.ex.current(barrier.about) {
            Some(current) if nodes > 1 && barrier.nodes.contains(&current) => 0,
            _ if barrier.bar.obstacle == Obstacle::Ban(Cause::NodeFull) => 5,
            _ if barrier.bar.obstacle.is_of_node() && nodes > 1 => 4,
            _ => 1 + i64::from(barrier.bar.obstacle.is_derived()) + i64::from(is_influence(barrier.bar)),
        });
        (needed, spare)
    }

    /// Nothing for a partner that is missing only from nodes that are out, which is no further cause.
    fn fact(&mut self, barrier: &Barrier) -> Option<Fact> {
        let (ex, fact) = (self.ex, self.barrier(barrier));
        let is_out = |&node: &NodeId| !ex.node_obstacles(node).is_empty();
        let is_echo = barrier.bar.obstacle.is_derived() && fact.because.is_empty() && barrier.nodes.iter().all(is_out);
        let node = if let [node] = barrier.nodes[..] { Some(ex.node_name(ex.site(node)).to_owned()) } else { None };
        if is_echo { None } else { Some(Fact { bar: Some(barrier.bar), node, ..fact }) }
    }

    fn is_implied(&self, bar: Bar) -> bool {
        matches!(bar.obstacle, Obstacle::Ban(Cause::Colocation { colocation, .. }) if !self.ex.colocation(colocation).is_explicit())
    }

    fn gather(&mut self, about: ResourceId, bars: &[Bar]) -> Vec<Barrier> {
        let mut barriers: Vec<Barrier> = Vec::new();
        let mut positions: FxHashMap<_, usize> = FxHashMap::default();
        for &bar in bars {
            let likeness = self.ex.likeness(bar);
            if !self.told.insert((likeness, bar.node)) {
                continue;
            }
            let only_on = if is_local(bar.obstacle) { Some(bar.node) } else { None };
            let position = *positions.entry((likeness, only_on)).or_insert(barriers.len());
            match barriers.get_mut(position) {
                Some(barrier) => barrier.nodes.push(bar.node),
                None => barriers.push(Barrier { bar, nodes: vec![bar.node], about }),
            }
        }
        barriers
    }
}

/// Whether the figures behind an obstacle differ from node to node.
fn is_local(obstacle: Obstacle) -> bool {
    matches!(
        obstacle,
        Obstacle::BelowZero
            | Obstacle::Node(Unavailable::Unclean)
            | Obstacle::Ban(
                Cause::FailureLimit(_) | Cause::Capacity | Cause::SharedCapacity | Cause::PromotionAttribute
            )
    )
}

fn is_influence(bar: Bar) -> bool {
    matches!(bar.obstacle, Obstacle::Ban(Cause::Influence { .. }))
}

/// Of many dependents that keep a resource away, the first is told in full and the others by name.
fn with_dependents_as_one(facts: Vec<Fact>) -> Vec<Fact> {
    let is_dependent = |fact: &Fact| fact.bar.is_some_and(is_influence);
    let [first, _, _, ..] = facts.iter().positions(is_dependent).collect_vec()[..] else { return facts };
    let (mut kept, mut others) = (Vec::new(), Vec::new());
    for (index, fact) in facts.into_iter().enumerate() {
        if index > first && is_dependent(&fact) { others.push(fact) } else { kept.push(fact) }
    }
    let names = words::list(others.iter().filter_map(|fact| fact.subject.as_deref()));
    kept.insert(first + 1, Fact::new(format!("The same goes for {names}.")).detail(others));
    kept
}
