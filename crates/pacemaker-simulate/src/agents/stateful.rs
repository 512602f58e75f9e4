//! `ocf:pacemaker:Stateful`, which has no data: its score tells only its role.

use std::sync::Arc;

use super::replication::Activity;
use super::{Member, Model, Primitive, Reason, Replication, Source, Value};

#[derive(Debug)]
struct Stateful;

#[expect(clippy::unnecessary_wraps, reason = "all models are made alike")]
pub(super) fn model(_primitive: &Primitive) -> Option<Arc<dyn Model>> {
    Some(Arc::new(Stateful))
}

impl Model for Stateful {
    fn source(&self) -> Source {
        Source { agent: "Stateful", release: "Pacemaker 3.0.0" }
    }

    fn score(&self, _replication: &Replication, member: &Member) -> (Value, Reason) {
        match member.activity {
            Activity::Promoted => (Value::score(10), Reason::Promoted),
            Activity::Unpromoted => (Value::score(5), Reason::Unpromoted),
            Activity::Stopped => (Value::Unset, Reason::NotRunning),
        }
    }
}
