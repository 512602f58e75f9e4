//! The scores that resources start with, and what the history does to them.

use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::Assigner;
use crate::board::{Cause, ScoreChange, ScoreRow};
use crate::cluster::{Cluster, NodeKind, Part};
use crate::state::{AffectedCells, Effect, State};

/// What a bundle's instance starts with inside its own replica.
const OWN_REPLICA: i64 = 500;

/// Most resources open alike, and get copies of one row.
pub(super) fn rows(cluster: &Cluster, state: &State) -> IndexVec<ResourceId, ScoreRow> {
    let are_nodes_ordinary = cluster.nodes.iter().all(|node| !node.is_replica());
    let all_known_from = cluster.nodes.iter().map(|node| node.known_from).max().unwrap_or(0);
    let mut usual = None;
    let row = |id: ResourceId| {
        let resource = &cluster.resources[id];
        if are_nodes_ordinary && id.index() >= all_known_from && !resource.is_orphan() && !resource.is_connection() {
            usual.get_or_insert_with(|| opening_row(cluster, state, id)).clone()
        } else {
            opening_row(cluster, state, id)
        }
    };
    cluster.resource_ids().map(row).collect()
}

fn opening_row(cluster: &Cluster, state: &State, id: ResourceId) -> ScoreRow {
    let mut row = ScoreRow::new(cluster.nodes.len());
    let is_in_replica =
        cluster.resources[id].parent.is_some_and(|parent| cluster.resources[parent].is_part(Part::Clone));
    for node in cluster.node_ids().filter(|&node| !is_in_replica && cluster.nodes[node].known_from <= id.index()) {
        if let Some((score, cause)) = opening_score(cluster, state, id, node) {
            row.change(node, ScoreChange::Set(score), cause);
        }
    }
    row
}

fn opening_score(cluster: &Cluster, state: &State, id: ResourceId, node: NodeId) -> Option<(Score, Cause)> {
    let resource = &cluster.resources[id];
    let opening = if resource.is_orphan() { state.nodes[node].standing } else { cluster.nodes[node].score };
    let connects_guest = || resource.is_connection() && resource.meta("container").is_some();
    Some(match (cluster.nodes[node].kind, cluster.options.symmetric) {
        (NodeKind::Replica { .. }, false) if connects_guest() => (Score::BAN, Cause::ForeignReplica),
        (_, false) if connects_guest() => (opening, Cause::GuestConnection),
        (_, false) => return None,
        // A replica's node that is listed among the nodes looks like any other until its bundle is read.
        (NodeKind::Replica { connection, .. }, true) => match cluster.root(connection) {
            bundle if id >= connection || id == bundle => return None,
            bundle if cluster.root(id) == bundle => (opening, Cause::SymmetricCluster),
            _ => (Score::BAN, Cause::ForeignReplica),
        },
        (_, true) => (opening, Cause::SymmetricCluster),
    })
}

impl Assigner<'_> {
    pub(super) fn complete_opening(&mut self) {
        let cluster = self.cluster;
        for bundle in cluster.top_level.iter().filter_map(|&id| cluster.resources[id].as_bundle()) {
            for (guest, clone) in bundle.guests().zip(bundle.clone.into_iter().cycle()) {
                let opening = ScoreChange::Set(Score::new(OWN_REPLICA));
                self.out.board[guest.instance].change(guest.node, opening, Cause::OwnReplica);
                self.out.board[clone].change(guest.node, ScoreChange::Set(Score::BAN), Cause::NodeStanding);
                self.keep_to_cluster_nodes(guest.connection, |kind| kind != NodeKind::Cluster);
            }
        }
        for effect in std::mem::take(&mut self.out.state.effects) {
            self.apply_effect(effect);
        }
    }

    fn apply_effect(&mut self, Effect { resource, reach, change, cause }: Effect) {
        match reach {
            AffectedCells::Node(node) => self.change_throughout(resource, node, change, cause),
            AffectedCells::Everywhere { nodes } => {
                (0..nodes).for_each(|node| self.change_throughout(resource, NodeId::new(node), change, cause));
            }
            AffectedCells::OwnRow { nodes } if self.budget.record(nodes) => {
                (0..nodes).for_each(|node| self.out.board[resource].change(NodeId::new(node), change, cause));
            }
            AffectedCells::OwnRow { .. } => {}
        }
    }

    pub(super) fn keep_to_cluster_nodes(&mut self, resource: ResourceId, is_barred: fn(NodeKind) -> bool) {
        let nodes = &self.cluster.nodes;
        let ban = |node: NodeId| is_barred(nodes[node].kind).then_some((ScoreChange::BAN, Cause::ClusterNodesOnly));
        self.out.board[resource].change_each(ban);
    }
}
