//! Placing a bundle: its containers, then what belongs to each, and last the clone inside them.

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::instances::InstanceSpread;
use super::{Assigner, Attempt};
use crate::board::{Cause, ScoreChange, Stage};
use crate::cluster::{Bundle, ReplicaGuest};
use crate::constraints::{Colocation, ColocationSource};

impl Assigner<'_> {
    pub(super) fn place_bundle(&mut self, id: ResourceId, bundle: &Bundle, attempt: Attempt) -> Option<NodeId> {
        self.placing[id] = true;
        self.report(Stage::Bundle, id);
        let containers = self.in_order_of_claim(id);
        self.spread(&containers, InstanceSpread { collective: id, max: containers.len(), node_max: bundle.per_host });

        for replica in &bundle.replicas {
            if let Some(address) = replica.address {
                self.place(address, attempt);
            }
            if let Some(guest) = replica.guest {
                self.connect(guest.connection, replica.container, attempt);
                self.place_inside(guest, attempt);
            }
        }
        if let Some(clone) = bundle.clone {
            let is_own =
                |node: NodeId| self.cluster.nodes[node].launcher().is_some_and(|it| self.cluster.root(it) == id);
            let score = |node: NodeId| if is_own(node) { Score::ZERO } else { Score::BAN };
            self.out.board[clone].change_each(|node| Some((ScoreChange::Set(score(node)), Cause::OwnReplica)));
            self.place(clone, attempt);
        }
        self.finish_parts(id);
        None
    }

    fn connect(&mut self, connection: ResourceId, container: ResourceId, attempt: Attempt) {
        if let Some(to_host) = self.own_node(container).and_then(|host| self.cluster.nodes[host].connection()) {
            self.colocate(Colocation::implicit(ColocationSource::ReplicaHost, connection, to_host));
        }
        self.place(connection, attempt);
    }

    /// Whatever its scores were, an instance runs in its own replica unless it has failed there too often.
    fn place_inside(&mut self, guest: ReplicaGuest, attempt: Attempt) {
        let worn_out = self.out.state.reached_threshold(self.cluster, guest.instance, guest.node);
        self.out.board[guest.instance].change_each(|node| {
            if node == guest.node {
                (!worn_out).then_some((ScoreChange::Set(Score::INFINITY), Cause::OwnReplica))
            } else {
                Some((ScoreChange::Set(Score::BAN), Cause::OwnReplica))
            }
        });
        let clone = self.cluster.outermost(guest.instance);
        self.placing[clone] = true;
        self.place(guest.instance, Attempt { prefer: Some(guest.node), ..attempt });
        self.placing[clone] = false;
    }
}
