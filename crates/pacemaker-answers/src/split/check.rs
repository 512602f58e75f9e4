//! Trying a split for `check`: can the sides shoot each other, or run something twice?

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list;
use itertools::Itertools;
use pacemaker_cib::cib::Viewpoint;
use pacemaker_scheduler::cluster::{Cluster, QuorumPolicy};
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::environment::{Death, RuleSource};
use pacemaker_simulate::what_if::{Settled, affordable_trials};
use pacemaker_simulate::world::{Ending, LEAD_SECONDS, Volley, World};
use report::Change;

use crate::quorum_words::SUPPLY_COROSYNC;

pub(super) const PREVENT_DOUBLING: &str =
    "Fence with a device that ends the other side, or let only one side have quorum and stop the other.";
const MOST_TRIALS: usize = 5;

/// Whether both sides of some split would go on. It spares most clusters the trial.
pub fn may_come_to_harm(analysis: &Analysis) -> bool {
    let (cluster, environment) = (&analysis.schedule.cluster, &analysis.environment);
    let members: Vec<_> = environment.members().collect();
    // In a fragment, fencing is only taken to be off.
    let is_known = cluster.options.fencing || !switch(cluster).is_nowhere();
    let both_go_on = || match cluster.options.no_quorum_policy {
        QuorumPolicy::Ignore => true,
        QuorumPolicy::Freeze if !cluster.options.fencing => true,
        _ => environment.votequorum.is_never_lost || environment.votequorum.two_node,
    };
    // Status output shows no device's delay.
    let lacks_devices = cluster
        .resource_ids()
        .filter(|&id| cluster.resources[id].is_fence_device())
        .any(|device| cluster.cib.status.shown.lacks_configuration_of(&cluster.resources[cluster.root(device)].name));
    members.len() > 1
        && !lacks_devices
        && is_known
        && cluster.cib.viewpoint == Viewpoint::Cluster
        && cluster.nodes.iter().all(|node| !node.stands_in)
        && both_go_on()
}

/// Cuts off one node after another, until one shows the harm.
pub fn check(start: &Settled) -> Result<Vec<Diagnostic>, Diagnostic> {
    let members: Vec<String> = start.situation.environment.members().map(ToString::to_string).collect();
    let trials = match members.len() {
        0 | 1 => 0,
        2 => 1,
        _ => affordable_trials(&start.analysis, MOST_TRIALS),
    };
    for node in members.iter().take(trials) {
        let split = World::from(start.situation.clone()).after(&[Change::Split { nodes: vec![node.clone()] }])?;
        let (volleys, endings) = (split.worlds[0].volleys()?, split.endings()?);
        let findings = [race(start, node, &volleys, &endings), doubling(start, node, &endings)];
        if findings.iter().any(Option::is_some) {
            return Ok(findings.into_iter().flatten().map(|finding| with_assumption(start, finding)).collect());
        }
    }
    Ok(Vec::new())
}

pub(crate) fn give_a_lead() -> String {
    format!(
        "Give one side a lead of at least {LEAD_SECONDS} s, with pcmk_delay_base or priority-fencing-delay, or add a quorum device."
    )
}

fn race(start: &Settled, node: &str, volleys: &[Volley], endings: &[Ending]) -> Option<Diagnostic> {
    let is_mutual =
        |it: &&Ending| it.living().count() == 0 && it.casualties().all(|it| matches!(it.death, Death::Shot(_)));
    endings.iter().find(is_mutual).filter(|_| volleys.len() > 1)?;
    let cluster = &start.analysis.schedule.cluster;
    let span = cluster.resources.iter().find(|it| it.is_fence_device()).map_or(Span::NOWHERE, |it| it.definition.span);
    let opening = format!("if {node} is cut off, both sides can fence each other");
    let finding = if volleys.iter().any(|volley| volley.delay.most - volley.delay.least >= LEAD_SECONDS) {
        Diagnostic::notice("fence-race", span, format!("{opening}; a random delay makes it unlikely that both die"))
    } else {
        Diagnostic::warning("fence-race", span, format!("{opening} at once, as no delay sets them apart"))
    };
    Some(finding.with_remedy(give_a_lead()))
}

fn doubling(start: &Settled, node: &str, endings: &[Ending]) -> Option<Diagnostic> {
    let services = endings.iter().flat_map(Ending::doubled).map(|it| it.service).unique().collect_vec();
    let verb = if services.len() == 1 { "runs" } else { "run" };
    let message = format!("if {node} is cut off, {} {verb} twice", list(&services));
    let span = switch(&start.analysis.schedule.cluster);
    (!services.is_empty()).then(|| Diagnostic::warning("runs-twice", span, message).with_remedy(PREVENT_DOUBLING))
}

fn with_assumption(start: &Settled, mut finding: Diagnostic) -> Diagnostic {
    let rules = &start.situation.environment.votequorum;
    let is_ignored = start.analysis.schedule.cluster.options.no_quorum_policy == QuorumPolicy::Ignore;
    if rules.source == RuleSource::Assumed && rules.two_node && !is_ignored {
        finding.message += " (two_node is taken to be set)";
        finding.remedy = finding.remedy.map(|remedy| format!("{remedy} {SUPPLY_COROSYNC}"));
    }
    finding
}

/// Where fencing is turned on or off.
fn switch(cluster: &Cluster) -> Span {
    cluster.options.setting("fencing-enabled").map_or(Span::NOWHERE, |setting| setting.span)
}
