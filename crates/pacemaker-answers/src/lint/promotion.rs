//! Promotable clones that have no promoted instance, or none to take over from it.

use base::shell::operand;
use base::words::list;
use itertools::Itertools;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::assign::{Promotion, PromotionVerdict};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::fate::Shortfall;

use super::Linter;
use crate::explain::Explainer;

pub(super) fn check(linter: &mut Linter<'_>) {
    let (analysis, cluster) = (linter.analysis, linter.cluster);
    let promotions = &analysis.schedule.assignment.promotions;
    for own in promotions.chunk_by(|a, b| cluster.root(a.instance) == cluster.root(b.instance)) {
        let whole = cluster.root(own[0].instance);
        // Without a status, the agents' word is missing and not bad.
        if analysis.unseen().doubt(cluster, whole).is_none() {
            nothing_promoted(linter, whole, own);
            no_takeover(linter, whole, own);
        }
    }
}

fn nothing_promoted(linter: &mut Linter<'_>, whole: ResourceId, promotions: &[Promotion]) {
    let (analysis, resource) = (linter.analysis, &linter.cluster.resources[whole]);
    let mut steps = promotions.iter().flat_map(|it| it.score.steps());
    let is_meant = steps.any(|step| matches!(step.cause, Cause::Ticket(_) | Cause::TargetRole));
    if analysis.fate(whole).shortfall != Some(Shortfall::Promotion)
        || is_meant
        || !promotions.iter().any(|it| is_established(linter, it))
    {
        return;
    }
    let reason =
        if linter.has_enough("nothing-promoted") { None } else { Explainer::new(analysis).reason(whole, None) };
    let because = reason.map_or_else(String::new, |reason| format!(", because {reason}"));
    let remedy = format!("`whynode explain FILE {}` gives every cause.", operand(&resource.name));
    let message = format!("{} will have no promoted instance{because}", resource.name);
    linter.warn("nothing-promoted", resource.definition.span, message, &remedy);
}

/// A ban by a constraint is the administrator's own choice, so only the agent's word counts.
fn no_takeover(linter: &mut Linter<'_>, whole: ResourceId, promotions: &[Promotion]) {
    let cluster = linter.cluster;
    let is_unfit = |it: &Promotion| {
        let opening = it.score.steps().first().filter(|step| step.after().is_negative());
        it.verdict == PromotionVerdict::Negative
            && opening.is_some_and(|step| matches!(step.cause, Cause::PromotionAttribute | Cause::NoPromotionAttribute))
            && is_established(linter, it)
    };
    let standbys = || promotions.iter().filter(|it| it.node.is_some() && it.verdict != PromotionVerdict::Promoted);
    let nodes = list(standbys().filter_map(|it| Some(cluster.nodes[it.node?].name.as_str())).sorted_unstable().dedup());
    let fate = linter.analysis.fate(whole);
    let promoted = || fate.next.iter().filter(|post| post.role == Role::Promoted);
    // With the role on a second node, the loss of one is no outage.
    let stays_on_one_node =
        promoted().next().is_some_and(|first| fate.now.contains(first) && promoted().all(|it| it.node == first.node));
    if stays_on_one_node && !nodes.is_empty() && standbys().all(is_unfit) {
        let resource = &cluster.resources[whole];
        let message = format!(
            "no instance of {} could take over the promoted role, as its promotion score is negative or not set on {nodes}",
            resource.name
        );
        let remedy = "The agent sets that score. Check that replication is in sync.";
        linter.warn("no-takeover", resource.definition.span, message, remedy);
    }
}

/// Whether the instance runs on its node already. An agent gives one that is yet to start no score.
fn is_established(linter: &Linter<'_>, promotion: &Promotion) -> bool {
    promotion.node.is_some_and(|node| linter.analysis.fate(promotion.instance).runs_on(node))
}
