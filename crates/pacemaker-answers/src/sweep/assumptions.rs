//! What a sweep takes for granted, above all about quorum and fencing.

use base::words::list_of_any;
use pacemaker_cib::environment::SBD;
use pacemaker_scheduler::cluster::{Cluster, QuorumPolicy};
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::environment::sbd::is_diskless;
use pacemaker_simulate::environment::{Environment, RuleSource, Standing, Votequorum};
use pacemaker_simulate::what_if::Settled;
use report::{Assumption, FencingRule, Scenario, ScenarioKind, Topic};

use crate::quorum_words::{self, SUPPLY_COROSYNC, SUPPLY_SBD};

const WAITS_FOR_FENCING: &str = "Even without a failure it waits for a fencing that no device can do, which blocks every recovery that needs fencing.";
const NEVER_SETTLES: &str =
    "The cluster does not settle even without a failure, so some moves are not the failure's doing.";

pub(crate) fn assumptions(start: &Settled, environment: &Environment, scenarios: &[Scenario]) -> Vec<Assumption> {
    let cluster = &start.analysis.schedule.cluster;

    let mut assumptions = Vec::new();
    let mut assume = |topic: Topic, text: &str| assumptions.push(Assumption { topic, text: text.to_owned() });
    if let Some(text) = quorum(cluster, environment, scenarios) {
        assume(Topic::Quorum, &text);
    }
    assume(Topic::Fencing, &fencing(&start.analysis, environment.fencing_rule));
    if let Some(text) = sbd(cluster, environment, scenarios) {
        assume(Topic::Fencing, &text);
    }
    if start.transitions.iter().any(|it| it.plan().is_ok_and(|plan| !plan.entries.is_empty())) {
        assume(Topic::State, "The cluster first finishes what it is about to do.");
    }
    if start.analysis.plan().is_ok_and(|plan| plan.failed_fencings().next().is_some()) {
        assume(Topic::State, WAITS_FOR_FENCING);
    }
    if start.stalls() {
        assume(Topic::State, "Its plan stalls even without a failure, so some of that is never done.");
    }
    if start.is_restless {
        assume(Topic::State, NEVER_SETTLES);
    }
    for text in super::agents::assumptions(start) {
        assume(Topic::Other, &text);
    }
    assumptions
}

/// With nothing given, the usual rules are told only if a failure brings the count so low that they decide.
fn quorum(cluster: &Cluster, environment: &Environment, scenarios: &[Scenario]) -> Option<String> {
    let (rules, count) = (&environment.votequorum, environment.count());
    if !cluster.cib.have_quorum {
        return Some("The cluster has no quorum to begin with.".to_owned());
    }
    let is_ignored = cluster.options.no_quorum_policy == QuorumPolicy::Ignore && !cluster.options.watchdog;
    let decides = |scenario: &Scenario| {
        let standing = environment.count_without(&scenario.nodes).standing;
        scenario.kind == ScenarioKind::Split || !matches!(standing, Standing::Majority | Standing::NoMembers)
    };
    let needs = format!("{} {}", count.needed, quorum_words::whole(rules, count));
    let rule = match rules.source {
        RuleSource::Given(_) => format!("By Corosync's settings, quorum needs {needs}{}", features(rules)),
        RuleSource::Assumed if is_ignored || !scenarios.iter().any(decides) => return None,
        _ if rules.is_never_lost => return Some("Quorum is taken never to be lost.".to_owned()),
        _ if rules.two_node => "Corosync is taken to have two_node set, so that either node keeps quorum".to_owned(),
        _ if rules.device.is_some() => format!("A quorum device is taken to add one vote, so quorum needs {needs}"),
        _ => format!("Quorum is taken to need {needs}, with no quorum device"),
    };
    Some(match rules.source {
        RuleSource::Assumed => format!("{rule}. {SUPPLY_COROSYNC}"),
        _ if is_ignored => format!("{rule}, but no-quorum-policy=ignore makes that moot."),
        _ => format!("{rule}."),
    })
}

fn features(rules: &Votequorum) -> String {
    let features = [
        (rules.two_node, "two_node"),
        (rules.tie_breaker.is_some(), "auto_tie_breaker"),
        (rules.last_man_standing, "last_man_standing"),
        (rules.has_silent_device(), "a quorum device that is reported to cast no vote"),
        (rules.device.is_some() && !rules.has_silent_device(), "a quorum device that every side is taken to reach"),
    ];
    let names = list_of_any(features.into_iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name));
    names.map(|names| format!(", with {names}")).unwrap_or_default()
}

/// Whether SBD has disks decides only where a failure costs quorum, or leaves one of two.
fn sbd(cluster: &Cluster, environment: &Environment, scenarios: &[Scenario]) -> Option<String> {
    let is_hit = |scenario: &Scenario| {
        let count = environment.count_without(&scenario.nodes);
        scenario.kind == ScenarioKind::Split || !count.suffices() || count.standing == Standing::TwoNode
    };
    let is_assumed = environment.settings.get(SBD).is_none() && is_diskless(&cluster.cib, &environment.settings);
    (cluster.options.watchdog && is_assumed && scenarios.iter().any(is_hit))
        .then(|| format!("No fence device uses a disk, so SBD is taken to have none. {SUPPLY_SBD}"))
}

fn fencing(analysis: &Analysis, rule: FencingRule) -> String {
    let (cluster, fencer) = (&analysis.schedule.cluster, analysis.fencer());
    let unreached = cluster.node_ids().filter(|&node| fencer.gap(node).is_some());
    match list_of_any(unreached.map(|node| &cluster.nodes[node].name)) {
        _ if !cluster.options.fencing => {
            "Fencing is off, so a failed node is taken to be really dead. If it is only cut off, its resources run twice.".to_owned()
        }
        _ if !cluster.has_fence_device => "Fencing is on and there is no fence device, so no node can be fenced.".to_owned(),
        _ if rule == FencingRule::Fails => "Fencing is taken to fail.".to_owned(),
        None => "Fencing is taken to work, even when a node has lost its power.".to_owned(),
        Some(nodes) => format!("Fencing is taken to work, except for {nodes}, which no usable fence device or fencing level covers."),
    }
}
