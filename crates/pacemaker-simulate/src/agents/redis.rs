//! `ocf:heartbeat:redis`. It scores an instance once, at its start, and never looks at how current the data is.

use std::sync::Arc;

use base::Text;
use compact_str::format_compact;

use super::{Action, Data, Given, Member, Model, Primitive, Reason, Replication, Source, Value};

#[derive(Debug)]
struct Redis {
    /// The cluster property that names the last primary.
    record: Text,
    waits_for_last_primary: bool,
}

pub(super) fn model(primitive: &Primitive) -> Option<Arc<dyn Model>> {
    let record = format_compact!("{}_REPL_INFO", primitive.id);
    Some(Arc::new(Redis { record, waits_for_last_primary: primitive.is_on("wait_last_known_master")? }))
}

impl Model for Redis {
    fn source(&self) -> Source {
        Source { agent: "redis", release: "resource-agents 4.18.0" }
    }

    fn elects_by_data(&self) -> bool {
        true
    }

    fn score(&self, _replication: &Replication, member: &Member) -> (Value, Reason) {
        // Each client adds one, and at the start the agent is the only client.
        let clients = i64::from(!self.waits_for_last_primary);
        match member.data {
            _ if !member.is_active() => (Value::Unset, Reason::NotRunning),
            Data::Waiting => (Value::Unset, Reason::AwaitsLastPrimary),
            _ if member.is_first_in_line => (Value::score(1000 + clients), Reason::StartedAsLastPrimary),
            _ => (Value::score(1 + clients), Reason::StartedAsReplica),
        }
    }

    fn act(&self, replication: &mut Replication, at: usize, action: Action) -> Result<(), Reason> {
        if action == Action::Start {
            let was_primary = replication.last_primary == Some(at);
            let lacks_primary = replication.last_primary.is_some() && !was_primary && !replication.has_primary();
            let waits = self.waits_for_last_primary && lacks_primary && !replication.is_new;
            let member = &mut replication.members[at];
            (member.is_first_in_line, member.data) = (was_primary, if waits { Data::Waiting } else { Data::InSync });
        }
        Ok(())
    }

    fn read(&self, replication: &mut Replication, given: &Given) -> Option<()> {
        let recorded = given.property(&self.record).and_then(|name| given.cluster.node_named(name));
        if let Some(node) = recorded.filter(|_| replication.last_primary.is_none()) {
            let at = replication.member(&given.cluster.nodes[node].name);
            replication.last_primary = Some(at);
        }
        if let Some(at) = replication.last_primary {
            replication.members[at].is_first_in_line = true;
        }
        Some(())
    }
}
