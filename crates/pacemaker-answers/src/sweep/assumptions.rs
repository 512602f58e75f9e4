//! What a sweep takes for granted, above all about quorum and fencing.

use base::words::{count, list_of_any};
use pacemaker_scheduler::cluster::{Cluster, QuorumPolicy};
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::what_if::{Settled, Votes};
use report::{Assumption, FencingRule, QuorumRule, SweepOptions, Topic};

const WAITS_FOR_FENCING: &str = "Even without a failure it waits for a fencing that no device can do, which blocks every recovery that needs fencing.";
const NEVER_SETTLES: &str =
    "The cluster does not settle even without a failure, so some moves are not the failure's doing.";
const SIMPLIFICATIONS: &str =
    "A failed node stays down, every start succeeds, and fence devices and connections are not counted as services.";

pub(super) fn assumptions(start: &Settled, options: &SweepOptions) -> Vec<Assumption> {
    let cluster = &start.analysis.schedule.cluster;

    let mut assumptions = Vec::new();
    let mut assume = |topic: Topic, text: &str| assumptions.push(Assumption { topic, text: text.to_owned() });
    assume(Topic::Quorum, &quorum(cluster, options.quorum));
    assume(Topic::Fencing, &fencing(&start.analysis, options.fencing));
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
    assume(Topic::Other, SIMPLIFICATIONS);
    assumptions
}

fn quorum(cluster: &Cluster, asked: QuorumRule) -> String {
    let Votes { total, present } = Votes::of(&cluster.cib);
    let votes = |present: usize| Votes { present, total };
    let (needed, nodes) =
        ((1..total).find(|&up| votes(up).are_enough(asked)).unwrap_or(total), count(total, "cluster node"));
    let rule = match votes(present).rule(asked) {
        _ if !cluster.cib.have_quorum => return "The cluster has no quorum to begin with.".to_owned(),
        QuorumRule::Always => return "Quorum is taken never to be lost.".to_owned(),
        _ if !votes(present).are_enough(asked) => {
            return format!(
                "The cluster has quorum with {present} of its {nodes}, so it is taken to keep it whatever fails."
            );
        }
        QuorumRule::TwoNode => "Corosync is taken to have two_node set, so that either node keeps quorum".to_owned(),
        QuorumRule::Device => {
            format!("A quorum device is taken to add one vote, so quorum needs {needed} of the {nodes}")
        }
        _ => format!("Quorum is taken to need {needed} of the {nodes}, with no quorum device"),
    };
    let is_ignored = cluster.options.no_quorum_policy == QuorumPolicy::Ignore;
    format!("{rule}{}.", if is_ignored { ", but no-quorum-policy=ignore makes that moot" } else { "" })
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
