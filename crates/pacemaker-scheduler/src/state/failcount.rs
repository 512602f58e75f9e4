//! Fail counts, which nodes keep as attributes.

use base::Text;
use base::span::Span;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Operation, Viewpoint};
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};
use pacemaker_cib::score::Score;
use pacemaker_cib::time::Instant;
use pacemaker_cib::values::{compare_versions, parse_integer};

use super::State;
use crate::cluster::Cluster;

/// One `fail-count-` or `last-failure-` attribute.
#[derive(Clone, Debug)]
pub struct FailRecord {
    pub attribute: Text,
    pub resource: Text,
    pub value: FailCount,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FailCount {
    pub count: Score,
    pub last: Option<Instant>,
}

impl FailCount {
    fn plus(self, other: FailCount) -> FailCount {
        FailCount { count: self.count + other.count, last: self.last.max(other.last) }
    }

    pub fn is_zero(self) -> bool {
        self.count == Score::ZERO
    }
}

pub(super) fn fail_records(cluster: &Cluster, node: NodeId) -> Vec<FailRecord> {
    // Counts are kept for each operation, as in `fail-count-db#start_0`. 2.1 reads the older, plain form in a CIB of
    // that age, and only that. A live cluster would go on to write the newer form, as our what-ifs do.
    let is_old = cluster.cib.feature_set.as_ref().is_none_or(|set| compare_versions(set, "3.0.13").is_lt());
    let reads_plain = is_old && !cluster.cib.has(Behaviour::OnlyOperationFailCounts);
    let reads_by_operation = !reads_plain || cluster.cib.viewpoint == Viewpoint::Cluster;
    let records = cluster.nodes[node].attributes.iter().filter_map(|setting| {
        let (subject, value) = if let Some(subject) = setting.name.strip_prefix("fail-count-") {
            (subject, FailCount { count: cluster.options.score(&setting.value)?, last: None })
        } else {
            let subject = setting.name.strip_prefix("last-failure-")?;
            (
                subject,
                FailCount { count: Score::ZERO, last: parse_integer(&setting.value).filter(|&at| at > 0).map(Instant) },
            )
        };
        let resource = match subject.split_once('#') {
            Some((resource, _)) if reads_by_operation => resource,
            None if reads_plain => subject,
            _ => return None,
        };
        Some(FailRecord { attribute: setting.name.clone(), resource: resource.into(), value, span: setting.span })
    });
    records.collect()
}

impl State {
    /// The attributes that count the failures of `resource` on `node`. Anonymous instances share theirs.
    pub fn fail_records<'a>(
        &'a self,
        cluster: &'a Cluster,
        resource: ResourceId,
        node: NodeId,
    ) -> impl Iterator<Item = &'a FailRecord> {
        let name = self.resources[resource].history_name.as_ref().unwrap_or(&cluster.resources[resource].name);
        let unique = cluster.resources[resource].settings.unique;
        self.nodes[node].fail_records.iter().filter(move |record| {
            if unique { record.resource == *name } else { base_name(&record.resource) == base_name(name) }
        })
    }

    /// All failures on record, expired or not.
    pub fn recorded_failures(&self, cluster: &Cluster, resource: ResourceId, node: NodeId) -> FailCount {
        self.fail_records(cluster, resource, node).fold(FailCount::default(), |sum, record| sum.plus(record.value))
    }

    /// The failures that still count. They expire together, when the last one does.
    pub fn fail_count(&self, cluster: &Cluster, resource: ResourceId, node: NodeId) -> FailCount {
        let failures = self.recorded_failures(cluster, resource, node);
        let expired = self.failures_expire(cluster, resource, node).is_some_and(|at| cluster.clock.now >= at);
        if expired { FailCount::default() } else { failures }
    }

    /// The first moment at which the failures of `resource` on `node` no longer count.
    pub fn failures_expire(&self, cluster: &Cluster, resource: ResourceId, node: NodeId) -> Option<Instant> {
        let timeout = self.resources[resource].failure_timeout_s?;
        let failures = self.recorded_failures(cluster, resource, node);
        failures.last.filter(|_| failures.count.is_positive()).map(|last| last.plus(timeout + 1))
    }

    /// Whether `resource`, with all that it has launched, has failed on `node` too often to stay.
    pub fn reached_threshold(&self, cluster: &Cluster, resource: ResourceId, node: NodeId) -> bool {
        let threshold = cluster.resources[resource].settings.migration_threshold;
        if self.nodes[node].fail_records.is_empty()
            || threshold == Score::ZERO
            || self.resources[resource].ignores_failure
        {
            return false;
        }
        let launched = cluster.resources[resource].launched.iter().filter(|_| cluster.bundle_of(resource).is_none());
        let counts = launched.chain([&resource]).map(|&id| self.fail_count(cluster, id, node).count);
        counts.fold(Score::ZERO, |sum, count| sum + count) >= threshold
    }
}

/// Whether `op` is the failure of an operation with `on-fail="block"`. Such a failure switches expiry off.
pub(super) fn is_blocking_failure(cluster: &Cluster, resource: ResourceId, op: &Operation) -> bool {
    let blocks = cluster.resources[resource].definition.operations.iter().any(|entry| {
        entry.name == op.task.name()
            && entry.interval_ms == op.interval_ms
            && entry.settings.get("on-fail") == Some("block")
    });
    blocks && (op.is_last_failure() || (!op.id.ends_with("_last_0") && op.exit_code != op.expected_exit_code))
}
