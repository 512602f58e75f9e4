//! `ocf:linbit:drbd`, with the handlers `crm-fence-peer.9.sh` and `crm-unfence-peer.9.sh` that LINBIT's guides set up.

use std::sync::Arc;

use base::Text;
use itertools::Itertools;
use pacemaker_cib::rules::Context;
use pacemaker_cib::time::NextChange;

use super::{Action, Data, Given, Member, Model, Primitive, Reason, Replication, Source, Value};

/// The four steps of `adjust_master_score`.
#[derive(Debug)]
struct Drbd {
    consistent: i64,
    remote_data: i64,
    peer_unseen: i64,
    up_to_date: i64,
}

pub(super) fn model(primitive: &Primitive) -> Option<Arc<dyn Model>> {
    let steps = |text: &str| text.split_whitespace().map_while(|step| step.parse::<i64>().ok()).collect_array();
    let [consistent, remote_data, peer_unseen, up_to_date] =
        primitive.parameters.get("adjust_master_score").map_or(Some([0, 10, 1000, 10_000]), steps)?;
    Some(Arc::new(Drbd { consistent, remote_data, peer_unseen, up_to_date }))
}

/// Whether a peer is away that may have written since.
fn misses_a_current_peer(replication: &Replication, member: &Member) -> bool {
    replication.peers(member).any(|peer| !peer.is_active() && matches!(peer.data, Data::InSync | Data::Waiting))
}

impl Model for Drbd {
    fn source(&self) -> Source {
        Source { agent: "DRBD", release: "drbd-utils 9.34.0" }
    }

    fn score(&self, replication: &Replication, member: &Member) -> (Value, Reason) {
        let (score, reason) = match member.data {
            _ if !member.is_active() => (0, Reason::NotRunning),
            _ if member.is_promoted() => (self.up_to_date, Reason::Promoted),
            Data::InSync if !replication.is_new && misses_a_current_peer(replication, member) => {
                (self.peer_unseen, Reason::PeerUnseen)
            }
            Data::InSync => (self.up_to_date, Reason::InSync),
            Data::Waiting => (self.consistent, Reason::NewerDataPossible),
            _ if replication.peers(member).any(Member::runs_in_sync) => (self.remote_data, Reason::OutOfSync),
            _ => (0, Reason::OutOfSync),
        };
        (if score > 0 { Value::score(score) } else { Value::Unset }, reason)
    }

    fn act(&self, replication: &mut Replication, at: usize, action: Action) -> Result<(), Reason> {
        let member = &replication.members[at];
        let is_alone = !replication.peers(member).any(Member::runs_in_sync);
        if action == Action::Start
            && member.data == Data::InSync
            && !replication.is_new
            && is_alone
            && misses_a_current_peer(replication, member)
        {
            replication.members[at].data = Data::Waiting;
        }
        Ok(())
    }

    /// Any copy that is up to date can bring another up to date.
    fn monitor(&self, replication: &mut Replication) -> Vec<(usize, Reason)> {
        let is_confirmed =
            |it: &Member| it.is_running() && it.data == Data::Waiting && !misses_a_current_peer(replication, it);
        if replication.members.iter().any(|member| member.runs_in_sync() || is_confirmed(member)) {
            let is_due =
                |member: &&mut Member| member.is_running() && matches!(member.data, Data::Behind | Data::Waiting);
            replication.members.iter_mut().filter(is_due).for_each(Member::catch_up);
        }
        replication.follow_primary();
        Vec::new()
    }

    /// A peer that leaves in good order marks its own disk as outdated, so that no handler is called.
    fn fence_rule(&self, replication: &Replication) -> Option<Vec<Text>> {
        let is_stale = |member: &Member| matches!(member.data, Data::Behind | Data::Lagging | Data::Diverged);
        if !replication.members.iter().any(|member| member.is_lost && is_stale(member)) {
            return None;
        }
        Some(replication.members.iter().filter(|it| !is_stale(it)).map(|it| it.node.clone()).sorted().collect())
    }

    fn read(&self, replication: &mut Replication, given: &Given) -> Option<()> {
        let constraints = given.cluster.cib.constraints.iter().filter(|it| replication.is_fenced_by(it));
        let rules = constraints.filter_map(|constraint| constraint.rule()).collect_vec();
        for at in 0..replication.members.len() {
            let member = &replication.members[at];
            let context = Context { node: given.attributes(member), ..Context::new(&given.cluster.clock) };
            let is_fenced = rules.iter().any(|rule| rule.holds(&context, &mut NextChange::default()));
            let is_catching_up = self.remote_data < self.peer_unseen
                && given.score(replication, member).is_some_and(|score| i64::from(score.value()) == self.remote_data);
            if is_fenced || is_catching_up {
                replication.put_out_of_sync(at);
                replication.members[at].is_lost = is_fenced;
            }
        }
        Some(())
    }
}
