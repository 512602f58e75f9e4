//! `pgsqlms`, of PostgreSQL Automatic Failover. The primary scores all nodes, and for good.

use std::sync::Arc;

use super::{Action, Data, Given, Lifetime, Member, Model, Primitive, Reason, Replication, Source, Value};

#[derive(Debug)]
struct Pgsqlms;

#[expect(clippy::unnecessary_wraps, reason = "all models are made alike")]
pub(super) fn model(_primitive: &Primitive) -> Option<Arc<dyn Model>> {
    Some(Arc::new(Pgsqlms))
}

impl Model for Pgsqlms {
    fn source(&self) -> Source {
        Source { agent: "pgsqlms", release: "PAF 2.3.0" }
    }

    fn elects_by_data(&self) -> bool {
        true
    }

    fn score(&self, replication: &Replication, member: &Member) -> (Value, Reason) {
        match member.data {
            Data::Diverged => (Value::score(-1000), Reason::NeedsRebuilding),
            _ if member.is_promoted() => (Value::score(1001), Reason::Promoted),
            Data::InSync if replication.is_new && member.is_active() => (Value::score(1000), Reason::InSync),
            _ if !member.is_up || !replication.has_primary() => (Value::Kept, Reason::InSync),
            _ if !member.is_running() => (Value::score(-1000), Reason::NotRunning),
            Data::InSync => {
                // Standbys that are equally far are ranked by name.
                let is_ahead = |it: &&Member| it.runs_in_sync() && !it.is_promoted() && it.node < member.node;
                (Value::score(1000 - 10 * replication.members.iter().filter(is_ahead).count() as i64), Reason::InSync)
            }
            _ => (Value::score(-1000), Reason::OutOfSync),
        }
    }

    fn lifetime_of_score(&self) -> Lifetime {
        Lifetime::Forever
    }

    /// A primary that was shut down in good order has sent all that it wrote. One that crashed may not have.
    fn act(&self, replication: &mut Replication, at: usize, action: Action) -> Result<(), Reason> {
        if let Some(former) = replication.last_primary.filter(|&former| action == Action::Promote && former != at)
            && replication.members[former].is_lost
        {
            replication.members[former].data = Data::Diverged;
        }
        Ok(())
    }

    fn read(&self, replication: &mut Replication, given: &Given) -> Option<()> {
        replication.last_primary = replication.last_primary.or(given.favourite(replication, 1));
        // A node keeps this score only by being away when another took over from it.
        for at in (0..replication.members.len()).filter(|&at| replication.last_primary != Some(at)).collect::<Vec<_>>()
        {
            let member = &replication.members[at];
            let was_primary = given.score(replication, member).is_some_and(|score| score.value() == 1001);
            if was_primary && !member.is_up && replication.has_primary() {
                replication.members[at].data = Data::Diverged;
            }
        }
        Some(())
    }
}
