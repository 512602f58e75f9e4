//! The scores that depend on no other resource's placement: locations, stickiness and fail counts.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{IndexVec, LocationId, NodeId, ResourceId, index_vec};
use pacemaker_cib::score::Score;
use rustc_hash::FxHashSet;

use super::Assigner;
use crate::board::{Cause, ScoreChange};
use crate::cluster::{Cluster, Kind};
use crate::constraints::{Constraints, Discovery};
use crate::state::Demand;

/// Last written first, which is the order in which Pacemaker adds them up.
pub(super) fn by_resource(cluster: &Cluster, constraints: &Constraints) -> IndexVec<ResourceId, Vec<LocationId>> {
    let mut lists = index_vec![Vec::new(); cluster.resources.len()];
    for (id, location) in constraints.locations.iter_enumerated().rev() {
        lists[location.resource].push(id);
    }
    lists
}

/// What a location means for a resource inside the one that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Share {
    Score,
    /// It lets the nodes in and adds nothing.
    Admission,
}

impl Assigner<'_> {
    pub(super) fn apply_preferences(&mut self) {
        let cluster = self.cluster;
        for id in self.out.constraints.locations.indices().rev() {
            let location = &self.out.constraints.locations[id];
            if location.discovery == Discovery::Exclusive {
                self.out.discoveries.make_exclusive(location.resource);
            }
            self.apply_location(location.resource, id, Share::Score);
        }
        let primitives = || cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive());
        primitives().for_each(|primitive| self.apply_stickiness(primitive));
        self.apply_shown_state();

        let clearing: FxHashSet<(ResourceId, NodeId)> = self.out.state.demands.iter().filter_map(cleared).collect();
        for node in cluster.node_ids() {
            if self.out.state.nodes[node].fail_records.is_empty() {
                continue;
            }
            for primitive in primitives() {
                if self.out.state.reached_threshold(cluster, primitive, node) && !clearing.contains(&(primitive, node))
                {
                    let answerable = cluster.answerable_for(primitive);
                    self.change_throughout(answerable, node, ScoreChange::BAN, Cause::FailureLimit(primitive));
                }
            }
        }
        cluster.top_level.iter().for_each(|&resource| self.apply_exclusive_discovery(resource));
    }

    fn apply_location(&mut self, id: ResourceId, location_id: LocationId, share: Share) {
        let location = &self.out.constraints.locations[location_id];
        if location.role.covers(self.out.state.resources[id].next_role) && self.budget.record(location.scores.len()) {
            for &(node, score) in &location.scores {
                let score = if share == Share::Score { score } else { Score::ZERO };
                self.out.board[id].change(node, ScoreChange::Add(score), Cause::Location(location_id));
                if location.adds_standing && share == Share::Score {
                    let standing = self.out.state.nodes[node].standing;
                    self.out.board[id].change(node, ScoreChange::Add(standing), Cause::NodeStanding);
                }
                self.out.discoveries.raise(id, node, location.discovery);
            }
        }
        let resource = &self.cluster.resources[id];
        match &resource.kind {
            Kind::Primitive => {}
            // The other members follow the first, and would count the score again through their influence on it.
            Kind::Group(group) => resource.children.iter().enumerate().for_each(|(position, &member)| {
                let share = if group.colocated && position > 0 { Share::Admission } else { Share::Score };
                self.apply_location(member, location_id, share);
            }),
            Kind::Clone(_) => {
                resource.children.iter().for_each(|&child| self.apply_location(child, location_id, share));
            }
            Kind::Bundle(bundle) => {
                let parts = bundle.replicas.iter().flat_map(|replica| [Some(replica.container), replica.address]);
                parts.flatten().for_each(|part| self.apply_location(part, location_id, share));
            }
        }
    }

    /// In an opt-in cluster, running on a node does not earn the right to stay there.
    fn apply_stickiness(&mut self, primitive: ResourceId) {
        let (state, stickiness) =
            (&self.out.state.resources[primitive], self.cluster.resources[primitive].settings.stickiness);
        let counts =
            stickiness.is_positive() || (stickiness.is_negative() && !self.has(Behaviour::NegativeStickinessIsIgnored));
        if let Some(node) = state.only_node().filter(|_| state.is_managed() && counts)
            && (self.cluster.options.symmetric || self.out.board[primitive].get(node).is_some())
        {
            self.change_throughout(primitive, node, ScoreChange::Add(stickiness), Cause::Stickiness);
        }
    }

    /// The least that keeps resources as status output shows them, where the configuration is only a part.
    fn apply_shown_state(&mut self) {
        let (cluster, shown) = (self.cluster, &self.cluster.cib.status.shown);
        if shown.has_whole_configuration {
            return;
        }
        let resources = shown.resources.iter().filter_map(|(name, _)| cluster.resource_named(name));
        for primitive in resources.flat_map(|resource| cluster.primitives_in(resource)) {
            let state = &self.out.state.resources[primitive];
            if let Some(node) = state.only_node().filter(|_| state.is_managed())
                && cluster.resources[primitive].meta("resource-stickiness").is_none()
                && self.out.board[primitive].get(node).is_some()
            {
                self.change_throughout(primitive, node, ScoreChange::Add(Score::new(1)), Cause::ShownRunning);
            }
        }
        for (resource, node) in &shown.absences {
            if let Some((resource, node)) = cluster.resource_named(resource).zip(cluster.node_named(node)) {
                self.change_throughout(resource, node, ScoreChange::BAN, Cause::ShownStopped);
            }
        }
    }

    /// Pacemaker does not look inside a resource that is not exclusive itself.
    fn apply_exclusive_discovery(&mut self, resource: ResourceId) {
        let (cluster, discoveries) = (self.cluster, &self.out.discoveries);
        if discoveries.is_exclusive(resource) || discoveries.is_exclusive(cluster.outermost(resource)) {
            let is_left_out = |node: NodeId| discoveries.mode(cluster, resource, node) != Discovery::Exclusive;
            self.out.board[resource]
                .change_each(|node| is_left_out(node).then_some((ScoreChange::BAN, Cause::ExclusiveDiscovery)));
            cluster.resources[resource].children.iter().for_each(|&child| self.apply_exclusive_discovery(child));
        }
    }
}

fn cleared(demand: &Demand) -> Option<(ResourceId, NodeId)> {
    if let Demand::ClearFailures(resource, node) = *demand { Some((resource, node)) } else { None }
}
