//! Shortening the history for a search, which reads it again for every event.
//!
//! Every node has an entry for every resource, and nearly all of them say only that a probe found nothing.

use std::sync::Arc;

use base::Text;
use pacemaker_cib::cib::{Execution, NodeStatus, Operation, ResourceHistory, Task, exit_code};
use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::schedule::Schedule;
use rustc_hash::FxHashSet;

use crate::situation::Situation;

impl Situation {
    /// The scheduler makes the same of it. `schedule` is its own, and has nothing left to do.
    pub(crate) fn abridged(&self, schedule: &Schedule) -> Situation {
        let (cluster, mut abridged) = (&schedule.cluster, self.clone());
        let plain = cluster.resource_ids().filter(|&id| cluster.has_plain_history(id)).count();
        let plain_subject = |history: &ResourceHistory| {
            cluster
                .resource_named(&history.id)
                .filter(|&id| cluster.has_plain_history(id) && !history.operations.is_empty())
        };
        // The end of a migration is judged by the histories of other nodes.
        let all = self.cib.status.nodes.iter().flat_map(|status| status.history.iter());
        let has_migrated = |history: &&ResourceHistory| {
            history.operations.iter().any(|op| matches!(op.task, Task::MigrateTo | Task::MigrateFrom))
        };
        let migrated: FxHashSet<&Text> = all.filter(has_migrated).map(|history| &history.id).collect();
        for status in &mut abridged.cib_mut().status.nodes {
            let mut subjects: Vec<ResourceId> = status.history.iter().filter_map(plain_subject).collect();
            let entries = subjects.len();
            subjects.sort_unstable();
            subjects.dedup();
            if (entries, subjects.len()) == (plain, plain) {
                let is_kept = |history: &&ResourceHistory| {
                    plain_subject(history).is_none()
                        || migrated.contains(&history.id)
                        || tells_more(schedule, status, history)
                };
                status.history = Arc::new(status.history.iter().filter(is_kept).cloned().collect());
                status.is_abridged = true;
            }
        }
        abridged
    }
}

/// Than that the resource was looked for, and not found.
fn tells_more(Schedule { cluster, state, .. }: &Schedule, status: &NodeStatus, history: &ResourceHistory) -> bool {
    let Some(node) = status.name.as_ref().and_then(|name| cluster.node_named(name)) else { return true };
    let found_nothing = |probe: &Operation| {
        probe.is_probe()
            && !probe.is_last_failure()
            && probe.execution == Some(Execution::Done)
            && [probe.exit_code, probe.expected_exit_code] == [Some(exit_code::NOT_RUNNING); 2]
    };
    !matches!(&history.operations[..], [only] if found_nothing(only))
        || history.locked_since.is_some()
        || state.nodes[node].fail_records.iter().any(|record| record.resource == history.id)
}
