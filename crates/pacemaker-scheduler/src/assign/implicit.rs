//! The colocations and bans that groups, containers and connections imply.

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;

use super::Assigner;
use crate::board::{Cause, ScoreChange};
use crate::cluster::{Kind, NodeKind, Part};
use crate::constraints::{Colocation, ColocationSource};

/// A replica's connection would rather be on its container's host, but a remote host cannot take it.
const CONNECTION_WITH_CONTAINER: i64 = 10_000;

fn has_connection(kind: NodeKind) -> bool {
    !matches!(kind, NodeKind::Cluster | NodeKind::Remote { connection: None })
}

impl Assigner<'_> {
    pub(super) fn add_implicit_constraints(&mut self) {
        let cluster = self.cluster;
        for id in cluster.top_level.iter().flat_map(|&root| cluster.subtree(root)) {
            let resource = &cluster.resources[id];
            match &resource.kind {
                Kind::Primitive if self.out.state.resources[id].is_managed() => self.constrain_primitive(id),
                Kind::Group(group) if group.colocated => {
                    for (&previous, &member) in resource.children.iter().zip(resource.children.iter().skip(1)) {
                        let influence = cluster.resources[member].settings.critical;
                        self.colocate(Colocation {
                            influence,
                            ..Colocation::implicit(ColocationSource::Group, member, previous)
                        });
                    }
                }
                Kind::Bundle(bundle) => {
                    for (address, container) in
                        bundle.replicas.iter().filter_map(|it| Some((it.address?, it.container)))
                    {
                        self.colocate(Colocation::implicit(ColocationSource::ReplicaAddress, address, container));
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn colocate(&mut self, colocation: Colocation) {
        self.out.constraints.colocations.add(self.cluster, colocation);
    }

    fn constrain_primitive(&mut self, id: ResourceId) {
        let resource = &self.cluster.resources[id];
        if let Some(launcher) = resource.launcher {
            self.keep_with_launcher(id, launcher);
        }
        if resource.is_connection() || resource.is_fence_device() {
            self.keep_to_cluster_nodes(id, has_connection);
        }
    }

    fn keep_with_launcher(&mut self, id: ResourceId, launcher: ResourceId) {
        let (resources, nodes) = (&self.cluster.resources, &self.cluster.nodes);
        let is_connection = |&id: &ResourceId| resources[id].is_connection();
        let with_launcher = Colocation::implicit(ColocationSource::Launcher, id, launcher);
        if resources[id].is_part(Part::Connection) {
            self.colocate(Colocation { score: Score::new(CONNECTION_WITH_CONTAINER), ..with_launcher });
        } else if is_connection(&id) {
            self.keep_to_cluster_nodes(launcher, has_connection);
            self.colocate(with_launcher);
        } else if let Some(connection) =
            [launcher].iter().chain(&resources[launcher].launched).copied().find(is_connection)
        {
            // The launcher is a node, so the resource runs on that node and not beside it.
            let is_elsewhere = |node: NodeId| nodes[node].connection() != Some(connection);
            self.out.board[id]
                .change_each(|node| is_elsewhere(node).then_some((ScoreChange::BAN, Cause::OutsideContainer)));
        } else {
            self.colocate(with_launcher);
        }
    }
}
