//! The promotion scores that resource agents leave in node attributes.

use base::prefixes::scored_resource;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;
use rustc_hash::FxHashMap;

use super::Assigner;
use crate::board::{Cause, ScoreChange};
use crate::cluster::{AttributeTarget, Cluster};
use crate::state::State;

/// The attribute of `holder` that gives the primitive's promotion score.
pub fn promotion_attribute<'a>(
    cluster: &'a Cluster,
    state: &State,
    primitive: ResourceId,
    holder: NodeId,
) -> Option<&'a Setting> {
    let resource = &cluster.resources[primitive];
    let named = |name: &str| cluster.nodes[holder].attributes.iter().find(|it| scored_resource(&it.name) == Some(name));
    let own = named(state.resources[primitive].history_name.as_ref().unwrap_or(&resource.name));
    own.or_else(|| named(resource.base_name()).filter(|_| !resource.settings.unique))
}

/// For each primitive of a clone and each node that has reported on it: the instance that is active there, if any.
pub(super) struct Sightings<'a>(FxHashMap<(&'a str, NodeId), Option<ResourceId>>);

impl<'a> Assigner<'a> {
    pub(super) fn sightings(&self, clone: ResourceId) -> Sightings<'a> {
        let mut sightings: FxHashMap<_, Option<ResourceId>> = FxHashMap::default();
        for primitive in self.cluster.primitives_in(clone) {
            let (name, state) = (self.cluster.resources[primitive].base_name(), &self.out.state.resources[primitive]);
            state.probed_on.iter().for_each(|node| _ = sightings.entry((name, node)).or_default());
            for &node in &state.active_on {
                sightings.entry((name, node)).or_default().get_or_insert(primitive);
            }
        }
        Sightings(sightings)
    }

    /// Instances are drawn to the nodes on which they could be promoted, and the likeliest to be get the first pick.
    pub(super) fn prefer_promotable_nodes(&mut self, clone: ResourceId) {
        let sightings = self.sightings(clone);
        for &instance in &self.cluster.resources[clone].children {
            let nodes = self.out.board[instance].scores().map(|(node, _)| node).filter(|&node| self.is_available(node));
            for node in nodes.collect::<Vec<NodeId>>() {
                let score = self.promotion_score(instance, node, &sightings).unwrap_or_default();
                if score.is_positive() {
                    self.out.board[instance].change(node, ScoreChange::Add(score), Cause::PromotionAttribute);
                }
                if score > self.out.priorities[instance].score() {
                    self.out.priorities[instance].change(ScoreChange::Set(score), Cause::PromotionAttribute);
                }
            }
        }
    }

    /// A group's is the plain sum of its members'. Absent if no attribute applies.
    fn promotion_score(&self, instance: ResourceId, node: NodeId, sightings: &Sightings) -> Option<Score> {
        self.member_scores(instance, node, sightings).flatten().reduce(|sum, score| sum + score).map(Score::new)
    }

    /// The score that a placed instance starts with. A member with no attribute used to take 1 off those before it.
    pub(super) fn opening_promotion_score(
        &self,
        instance: ResourceId,
        node: NodeId,
        sightings: &Sightings,
    ) -> Option<Score> {
        let sum = self.promotion_score(instance, node, sightings)?;
        if self.has(Behaviour::GroupPromotionScoreIsSum) {
            return Some(sum);
        }
        let scores = self.member_scores(instance, node, sightings).map(|score| score.unwrap_or(-1));
        scores.reduce(|sum, score| if sum == -1 { score } else { sum + score }).map(Score::new)
    }

    fn member_scores(
        &self,
        instance: ResourceId,
        node: NodeId,
        sightings: &Sightings,
    ) -> impl Iterator<Item = Option<i64>> {
        self.cluster.primitives_in(instance).map(move |member| {
            if !self.attribute_applies(member, node, sightings) {
                return None;
            }
            let attribute = promotion_attribute(self.cluster, &self.out.state, member, self.holder(member, node)?)?;
            Some(self.cluster.options.score(&attribute.value).unwrap_or_default().value().into())
        })
    }

    /// An attribute may be stale until the node has been probed. At the cluster's very start, it is all there is.
    fn attribute_applies(&self, primitive: ResourceId, node: NodeId, sightings: &Sightings) -> bool {
        let (resource, state) = (&self.cluster.resources[primitive], &self.out.state.resources[primitive]);
        let sighting = sightings.0.get(&(resource.base_name(), node)).filter(|_| !resource.settings.unique);
        let is_known =
            sighting.is_some_and(Option::is_none) || state.probed_on.contains(node) || state.active_on.contains(&node);
        let is_new = !state.is_active() && state.probed_on.is_empty();
        (is_known || is_new) && self.out.board[primitive].admits(node)
    }

    fn holder(&self, primitive: ResourceId, node: NodeId) -> Option<NodeId> {
        let target = self.cluster.resources[primitive].settings.attribute_target;
        match self.cluster.nodes[node].launcher() {
            Some(launcher)
                if target == AttributeTarget::Host
                    && self.is_placed(primitive)
                    && self.has(Behaviour::PromotionScoreFromNextHost) =>
            {
                self.own_node(launcher)
            }
            _ => self.out.state.attribute_holder(self.cluster, node, target),
        }
    }
}
