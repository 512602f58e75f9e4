//! `ocf:heartbeat:galera`. A promoted instance is a running server, and an unpromoted one only waits to join.

use std::sync::Arc;

use itertools::Itertools;

use super::{Action, Data, Member, Model, Primitive, Reason, Replication, Source, Value};

#[derive(Debug)]
struct Galera {
    /// The agent wants `promoted-max` to be the number of nodes in `wsrep_cluster_address`.
    size: usize,
    lets_one_of_two_go_on: bool,
}

pub(super) fn model(primitive: &Primitive) -> Option<Arc<dyn Model>> {
    let size = primitive.cloning.promoted_max;
    Some(Arc::new(Galera { size, lets_one_of_two_go_on: size == 2 && primitive.is_on("two_node_mode")? }))
}

impl Galera {
    /// The last to have left in good order needs nobody. Any other has to compare its last commit with all.
    fn founder<'a>(&self, replication: &'a Replication) -> Option<&'a Member> {
        let running = || replication.members.iter().filter(|member| member.is_running());
        let can_compare = running().count() >= self.size || self.lets_one_of_two_go_on;
        let newest =
            running().max_by_key(|member| (member.is_first_in_line, member.data == Data::InSync, &member.node));
        newest.filter(|member| member.is_first_in_line || can_compare)
    }
}

/// Whether those that still serve are a majority of the servers that they last knew. If so, they go on as the cluster.
fn keeps_majority(replication: &mut Replication) -> bool {
    let serving = replication.members.iter().filter(|it| it.is_promoted() && !it.has_failed).count();
    let keeps = replication.members.iter().filter(|it| has_just_vanished(it)).count() < serving;
    if keeps {
        give_up_on_vanished(replication);
    }
    keeps
}

fn has_just_vanished(member: &Member) -> bool {
    member.is_lost && member.data == Data::InSync
}

fn give_up_on_vanished(replication: &mut Replication) {
    replication.members.iter_mut().filter(|it| has_just_vanished(it)).for_each(|it| it.data = Data::Behind);
}

impl Model for Galera {
    fn source(&self) -> Source {
        Source { agent: "galera", release: "resource-agents 4.18.0" }
    }

    fn score(&self, replication: &Replication, member: &Member) -> (Value, Reason) {
        let reason = if !member.is_active() {
            return (Value::Unset, Reason::NotRunning);
        } else if member.is_promoted() {
            Reason::Promoted
        } else if replication.is_new {
            Reason::InSync
        } else if replication.has_primary() {
            Reason::JoinsCluster
        } else if self.founder(replication).is_some_and(|founder| founder.node == member.node) {
            Reason::Bootstraps
        } else {
            return (Value::Unset, Reason::AwaitsAllNodes);
        };
        (Value::score(100), reason)
    }

    fn act(&self, replication: &mut Replication, at: usize, action: Action) -> Result<(), Reason> {
        if action == Action::Demote {
            // A minority cannot know that the others have written nothing, however well it is stopped.
            let has_majority = keeps_majority(replication);
            let member = &replication.members[at];
            let is_last = has_majority && !member.has_failed && !replication.peers(member).any(Member::is_promoted);
            replication.members[at].is_first_in_line = is_last;
        } else if action == Action::Promote {
            replication.members.iter_mut().for_each(|member| member.is_first_in_line = false);
        }
        Ok(())
    }

    /// Galera has a quorum of its own: it stops serving when half of its servers or more vanish at once.
    fn monitor(&self, replication: &mut Replication) -> Vec<(usize, Reason)> {
        let serving = replication.members.iter().positions(|it| it.is_promoted() && !it.has_failed).collect_vec();
        for &at in &serving {
            replication.members[at].catch_up();
        }
        if !keeps_majority(replication) {
            give_up_on_vanished(replication);
            return serving.into_iter().map(|at| (at, Reason::MajorityLost)).collect();
        }
        replication.follow_primary();
        Vec::new()
    }
}
