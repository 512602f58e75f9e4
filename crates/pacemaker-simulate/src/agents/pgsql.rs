//! `ocf:heartbeat:pgsql`, with `rep_mode` set to `sync` or `async`.

use std::sync::Arc;

use base::Text;
use compact_str::format_compact;

use super::{Action, Attribute, Data, Given, Lifetime, Member, Model, Primitive, Reason, Replication, Source, Value};

const SYNCHRONOUS: &str = "STREAMING|SYNC";
const ASYNCHRONOUS: &str = "STREAMING|ASYNC";
const POTENTIAL: &str = "STREAMING|POTENTIAL";
const LATEST: &str = "LATEST";

#[derive(Debug)]
struct Pgsql {
    is_synchronous: bool,
    status: Text,
    data_status: Text,
}

pub(super) fn model(primitive: &Primitive) -> Option<Arc<dyn Model>> {
    let is_synchronous = match primitive.parameters.get("rep_mode")? {
        "sync" => true,
        "async" => false,
        _ => return None,
    };
    let id = primitive.id;
    let (status, data_status) = (format_compact!("{id}-status"), format_compact!("{id}-data-status"));
    Some(Arc::new(Pgsql { is_synchronous, status, data_status }))
}

impl Model for Pgsql {
    fn source(&self) -> Source {
        Source { agent: "pgsql", release: "resource-agents 4.18.0" }
    }

    fn score(&self, replication: &Replication, member: &Member) -> (Value, Reason) {
        let is_current = !self.is_synchronous || member.is_first_in_line;
        let has_better = |other: &Member| replication.was_primary(other) && other.runs_in_sync();
        match member.data {
            Data::Diverged => (Value::ban(), Reason::LockFile),
            _ if member.is_promoted() => (Value::score(1000), Reason::Promoted),
            _ if !member.is_active() => (Value::ban(), Reason::NotRunning),
            Data::Behind | Data::Lagging | Data::Waiting => (Value::ban(), Reason::OutOfSync),
            Data::InSync if replication.was_primary(member) => (Value::score(1000), Reason::LastPrimary),
            Data::InSync if replication.members.iter().any(|it| it.is_promoted() || has_better(it)) => {
                // Of several asynchronous standbys, the newest is found only once the primary has gone.
                if is_current && (self.is_synchronous || replication.members.len() <= 2) {
                    (Value::score(100), Reason::InSync)
                } else {
                    (Value::ban(), Reason::NotSynchronous)
                }
            }
            Data::InSync if is_current || replication.is_new => (Value::score(1000), Reason::Successor),
            Data::InSync => (Value::ban(), Reason::NotSynchronous),
        }
    }

    fn attributes(&self, replication: &Replication, member: &Member) -> Vec<Attribute> {
        let (status, data_status) = match member.data {
            _ if member.is_promoted() => ("PRI", LATEST),
            _ if !member.is_active() => ("STOP", "DISCONNECT"),
            Data::Diverged => ("STOP", "DISCONNECT"),
            Data::InSync if !replication.has_primary() => ("HS:alone", ""),
            Data::InSync if self.is_synchronous && member.is_first_in_line => ("HS:sync", SYNCHRONOUS),
            Data::InSync => ("HS:async", ASYNCHRONOUS),
            _ => ("HS:alone", "DISCONNECT"),
        };
        // It is the primary that keeps the data status of all.
        let value = if replication.has_primary() { Value::Set(data_status.into()) } else { Value::Kept };
        vec![
            Attribute::transient(self.status.clone(), Some(status)),
            Attribute { name: self.data_status.clone(), value, lifetime: Lifetime::Forever },
        ]
    }

    /// A promotion leaves a lock file. Only a primary that is stopped after all of its standbys removes it.
    fn act(&self, replication: &mut Replication, at: usize, action: Action) -> Result<(), Reason> {
        let member = &replication.members[at];
        let keeps_lock = match action {
            Action::Start if member.data == Data::Diverged => return Err(Reason::LockFile),
            Action::Demote => member.has_failed || replication.peers(member).any(Member::is_active),
            Action::Vanish => replication.was_primary(member),
            _ => false,
        };
        let member = &mut replication.members[at];
        if keeps_lock {
            member.data = Data::Diverged;
        }
        member.is_first_in_line &= action != Action::Promote;
        Ok(())
    }

    fn monitor(&self, replication: &mut Replication) -> Vec<(usize, Reason)> {
        replication.follow_primary();
        if replication.has_primary() {
            let standbys = replication.members.iter().filter(|it| it.runs_in_sync() && !it.is_promoted());
            let first = standbys.min_by_key(|it| (!it.is_first_in_line, &it.node)).map(|it| it.node.clone());
            for member in &mut replication.members {
                member.is_first_in_line = Some(&member.node) == first.as_ref();
            }
        }
        replication.diverged(Reason::StoppedByDemotion)
    }

    fn read(&self, replication: &mut Replication, given: &Given) -> Option<()> {
        let latest = replication.members.iter().position(|it| given.attribute(it, &self.data_status) == Some(LATEST));
        replication.last_primary = replication.last_primary.or(latest);
        for at in 0..replication.members.len() {
            let member = &replication.members[at];
            let is_first = match given.attribute(member, &self.data_status) {
                Some(status) => status == SYNCHRONOUS,
                None => given.score(replication, member).is_some_and(|score| score.is_positive()),
            };
            replication.members[at].is_first_in_line = is_first && replication.last_primary != Some(at);
        }
        Some(())
    }

    fn mark_of_member(&self) -> Option<Text> {
        Some(self.data_status.clone())
    }

    fn sync_records(&self, _member: &Member) -> Vec<Text> {
        vec![self.data_status.clone()]
    }

    fn is_in_sync_by(&self, value: &str) -> Option<bool> {
        Some([LATEST, SYNCHRONOUS, ASYNCHRONOUS, POTENTIAL].contains(&value))
    }
}
