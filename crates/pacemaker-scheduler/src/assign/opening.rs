//! The scores that resources start with, and what the history does to them.

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::Assigner;
use crate::board::{Cause, ScoreChange};
use crate::cluster::{NodeKind, Part};
use crate::state::{AffectedCells, Effect};

/// What a bundle's instance starts with inside its own replica.
const OWN_REPLICA: i64 = 500;

impl Assigner<'_> {
    pub(super) fn open_rows(&mut self) {
        let cluster = self.cluster;
        for resource in cluster.resource_ids() {
            let is_in_replica =
                cluster.resources[resource].parent.is_some_and(|id| cluster.resources[id].is_part(Part::Clone));
            let known = cluster.node_ids().filter(|&node| cluster.nodes[node].known_from <= resource.index());
            for node in known.filter(|_| !is_in_replica) {
                self.offer(resource, node);
            }
        }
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

    fn offer(&mut self, id: ResourceId, node: NodeId) {
        let cluster = self.cluster;
        let resource = &cluster.resources[id];
        let opening =
            if resource.is_orphan() { self.out.state.nodes[node].standing } else { cluster.nodes[node].score };
        let connects_guest = resource.is_connection() && resource.meta("container").is_some();
        let (score, cause) = match (cluster.nodes[node].kind, cluster.options.symmetric) {
            (NodeKind::Replica { .. }, false) if connects_guest => (Score::BAN, Cause::ForeignReplica),
            (_, false) if connects_guest => (opening, Cause::GuestConnection),
            (_, false) => return,
            // A replica's node that is listed among the nodes looks like any other until its bundle is read.
            (NodeKind::Replica { connection, .. }, true) => match cluster.root(connection) {
                bundle if id >= connection || id == bundle => return,
                bundle if cluster.root(id) == bundle => (opening, Cause::SymmetricCluster),
                _ => (Score::BAN, Cause::ForeignReplica),
            },
            (_, true) => (opening, Cause::SymmetricCluster),
        };
        self.out.board[id].change(node, ScoreChange::Set(score), cause);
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
