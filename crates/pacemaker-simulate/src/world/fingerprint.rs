//! Telling whether two settled worlds have the same future.
//!
//! Histories differ with the way by which a state was reached, so they count only by what the scheduler makes of them.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::rules::Test;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::cluster::{Cluster, OnFail};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::FailRecord;

use super::Ending;
use crate::environment::Environment;
use crate::what_if::Settled;

const FAILURE_ATTRIBUTES: [&str; 2] = ["fail-count-", "last-failure-"];

impl Ending {
    /// For worlds with one configuration and one clock, apart from the nodes' attributes.
    pub fn fingerprint(&self) -> u64 {
        let hasher = &mut DefaultHasher::new();
        for Settled { situation, analysis, is_restless, .. } in &self.sides {
            hash_environment(&situation.environment, hasher);
            hash_nodes(&situation.cib, hasher);
            hash_resources(&analysis.schedule, hasher);
            let lapsed = situation.journal.lapsed.iter().map(|(node, it)| (node, &it.name, &it.value));
            (is_restless, lapsed.sorted_unstable().collect_vec(), situation.journal.agents.all()).hash(hasher);
        }
        hasher.finish()
    }
}

/// Whether a rule reads the counts or times of failures, so that every failure can move something.
pub fn rules_read_failures(cib: &Cib) -> bool {
    cib.constraints.iter().filter_map(|constraint| constraint.rule()).any(|rule| {
        let tested =
            rule.walk().filter_map(|it| if let Test::Node(test) = &it.test { Some(&test.attribute) } else { None });
        tested.chain(&rule.score_attribute).any(|name| tells_of_failures(name))
    })
}

fn tells_of_failures(attribute: &str) -> bool {
    FAILURE_ATTRIBUTES.iter().any(|prefix| attribute.starts_with(prefix))
}

fn hash_environment(environment: &Environment, hasher: &mut DefaultHasher) {
    let casualties = environment.casualties.iter().map(|casualty| &casualty.node).collect_vec();
    for names in [environment.failing_devices.iter().collect(), environment.beyond.iter().collect(), casualties] {
        names.into_iter().sorted_unstable().collect_vec().hash(hasher);
    }
    (&environment.tally, &environment.rivals).hash(hasher);
}

fn hash_nodes(cib: &Cib, hasher: &mut DefaultHasher) {
    let keeps_failures = rules_read_failures(cib);
    let hash_attributes = |sets: &[AttributeSet], hasher: &mut DefaultHasher| {
        let counts = |setting: &&Setting| keeps_failures || !tells_of_failures(&setting.name);
        let settings = AttributeSet::pairs(sets).filter(counts).map(|setting| (&setting.name, &setting.value));
        settings.sorted_unstable().collect_vec().hash(hasher);
    };
    (cib.have_quorum, cib.had_quorum, &cib.dc_id).hash(hasher);
    for node in &cib.nodes {
        hash_attributes(&node.attributes, hasher);
    }
    for node in &cib.status.nodes {
        (&node.name, &node.member, &node.controller, &node.join, &node.expected, node.fenced).hash(hasher);
        hash_attributes(&node.attributes, hasher);
    }
}

fn hash_resources(Schedule { cluster, state, .. }: &Schedule, hasher: &mut DefaultHasher) {
    for node in &state.nodes {
        (node.online, node.unclean, node.standby, node.needs_reset, node.was_fenced).hash(hasher);
        let records = node.fail_records.iter().filter(|record| can_reach_threshold(cluster, record));
        records.map(|it| (&it.attribute, it.value.count.value())).sorted_unstable().collect_vec().hash(hasher);
    }
    for it in &state.resources {
        (it.role as u8, it.next_role as u8, it.management as u8, it.health as u8, it.ignores_failure).hash(hasher);
        (&it.active_on, &it.probed_on, &it.left_behind_on, it.pending_on).hash(hasher);
        (it.blocked.map(|why| why as u8), it.lock.map(|lock| lock.node), it.migration.is_some()).hash(hasher);
    }
    let lasting = state.failures.iter().filter(|failure| failure.on_fail > OnFail::Restart);
    lasting
        .map(|it| (it.resource, it.node, it.on_fail))
        .sorted_unstable()
        .for_each(|it| (it.0, it.1, it.2 as u8).hash(hasher));
    state
        .effects
        .iter()
        .map(|effect| (effect.resource, effect.reach))
        .sorted_unstable()
        .dedup()
        .collect_vec()
        .hash(hasher);
}

/// By default a million failures ban a node, and the few of one search come nowhere near that.
fn can_reach_threshold(cluster: &Cluster, record: &FailRecord) -> bool {
    let found = cluster.resource_named(&record.resource);
    let Some(id) = found.or_else(|| cluster.resource_named(&format!("{}:0", record.resource))) else { return true };
    let count = record.value.count.value();
    let is_near = |threshold: Score| threshold.value() - count < Score::INFINITY.value() / 2;
    let answerable = cluster.resources[id].launcher.into_iter().chain([id]);
    answerable.map(|id| cluster.resources[id].settings.migration_threshold).any(is_near)
}
