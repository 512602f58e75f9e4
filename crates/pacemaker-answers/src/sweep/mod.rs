//! What each failure of nodes would take down.
//!
//! The cluster settles once. Each failure starts from there, shares all that it leaves alone, and settles again.

mod agents;
mod assumptions;
mod impact;
mod splits;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use base::words::list_of_any;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_simulate::lookup::node_named;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::Unit;
use report::{
    Aftermath, Assumption, Change, Fate, FencingRule, Impact, Outcome, QuorumRule, Scenario, ScenarioKind, Sweep,
    SweepOptions, Topic, scenarios,
};

pub(crate) use self::assumptions::assumptions;
use self::impact::Outage;
use crate::{quorum_words, replay};

const SIMPLIFICATIONS: &str =
    "A failed node stays down, every start succeeds, and fence devices and connections are not counted as services.";
const NOBODY_LEFT: &str = "no cluster node is left";

/// A guest node is no machine of its own, and fails with its host.
pub fn sweep(start: &Settled, options: &SweepOptions) -> Result<Sweep, Diagnostic> {
    let (cluster, state) = (&start.analysis.schedule.cluster, &start.analysis.schedule.state);
    let up = cluster.nodes_by_name().iter().filter(|&&id| state.nodes[id].online).map(|&id| &cluster.nodes[id]);
    let (machines, by) = (up.filter(|node| !node.is_guest()), options.by.as_deref());
    let nodes: Vec<_> = machines.map(|node| (node.name.as_str(), by.and_then(|by| node.attributes.get(by)))).collect();
    let mut scenarios = scenarios::failures(&nodes, options)?;
    if options.splits {
        scenarios.extend(splits::scenarios(start, &scenarios));
        limits::SCENARIOS.check(scenarios.len(), Span::NOWHERE)?;
    }
    let mut assumptions = assumptions(start, &under(start, options).environment, &scenarios);
    assumptions.push(Assumption { topic: Topic::Other, text: SIMPLIFICATIONS.to_owned() });
    Ok(Sweep {
        assumptions,
        scenarios,
        services: services(start).map(|units| units[0].service.to_string()).collect(),
        stopped: stopped(start),
    })
}

/// The start, with what the sweep assumes in the place of what the session does.
fn under(start: &Settled, options: &SweepOptions) -> Situation {
    let mut situation = start.abridged().clone();
    if options.quorum != QuorumRule::Auto && options.quorum != situation.environment.quorum_rule {
        situation.environment.count_by(options.quorum, &situation.cib);
    }
    if options.fencing != FencingRule::Works {
        situation.environment.fencing_rule = options.fencing;
    }
    situation
}

pub fn aftermath(start: &Settled, scenario: &Scenario, options: &SweepOptions) -> Result<Aftermath, Diagnostic> {
    let mut situation = under(start, options);
    if scenario.kind == ScenarioKind::Split {
        return splits::aftermath(start, situation, scenario);
    }
    let cluster = &start.analysis.schedule.cluster;
    let failed = scenario.nodes.iter().map(|name| Ok(cluster.nodes[node_named(cluster, name)?].name.clone()));
    let failed = failed.collect::<Result<Vec<_>, Diagnostic>>()?;
    situation.crash(&failed)?;
    let mut replay = replay::from_rest(start, failed.iter().map(|node| Change::Crash { node: node.to_string() }));
    let (note, impacts) = if situation.environment.is_alive() {
        let end = situation.settled()?;
        replay = replay::until_rest(replay, &end);
        let outage = Outage { failed: &failed, end: &end, layout: &end.layout };
        let note = note(start, &outage);
        let impacts = services(start).filter_map(|units| judged(start, units, outage.impact(units), note.is_some()));
        let impacts = impacts.collect();
        (note, impacts)
    } else {
        (Some(quorum_words::last_resets(&situation.environment).unwrap_or(NOBODY_LEFT.into())), all_lost(start))
    };
    Ok(Aftermath { scenario: scenario.clone(), note, impacts, replay, ..Aftermath::default() })
}

fn all_lost(start: &Settled) -> Vec<Impact> {
    let lost =
        |units: &[Unit]| Impact { name: units[0].service.to_string(), fate: Fate::Lost, reason: NOBODY_LEFT.into() };
    services(start).map(lost).collect()
}

/// What is lost to quorum or fencing is lost whatever the attribute that the input lacks. Any other fate is in doubt.
fn judged(start: &Settled, units: &[Unit], impact: Option<Impact>, is_cluster_hit: bool) -> Option<Impact> {
    match (impact, doubt(start, units)) {
        (Some(impact), Some(_)) if impact.fate == Fate::Lost && is_cluster_hit => Some(impact),
        (_, Some(doubt)) => {
            Some(Impact { name: units[0].service.to_string(), fate: Fate::Unknown, reason: format!("it {doubt}") })
        }
        (impact, None) => impact,
    }
}

/// Those that run, or may. Fence devices and connections serve the cluster, and their loss shows in what depends on them.
pub(crate) fn services(start: &Settled) -> impl Iterator<Item = &[Unit]> {
    let cluster = &start.analysis.schedule.cluster;
    start.layout.services().filter(|units| may_run(start, units) && !is_plumbing(cluster, &units[0].service))
}

/// Those that should run, and do not even before a failure.
pub(crate) fn stopped(start: &Settled) -> Vec<String> {
    let cluster = &start.analysis.schedule.cluster;
    let is_wanted =
        |name: &str| cluster.resource_named(name).is_some_and(|id| start.analysis.fate(id).outcome.is_trouble());
    let idle = start.layout.services().filter(|units| !may_run(start, units)).map(|units| units[0].service.as_str());
    idle.filter(|name| is_wanted(name) && !is_plumbing(cluster, name)).map(String::from).collect()
}

fn may_run(start: &Settled, units: &[Unit]) -> bool {
    units.iter().any(|unit| !unit.spots.is_empty()) || doubt(start, units).is_some()
}

fn doubt(start: &Settled, units: &[Unit]) -> Option<String> {
    let cluster = &start.analysis.schedule.cluster;
    let id = cluster.resource_named(&units[0].service)?;
    if start.analysis.fate(id).outcome == Outcome::Disabled { None } else { start.analysis.unseen().doubt(cluster, id) }
}

fn is_plumbing(cluster: &Cluster, service: &str) -> bool {
    let mut primitives = cluster.resource_named(service).into_iter().flat_map(|id| cluster.primitives_in(id));
    primitives.all(|id| cluster.resources[id].is_fence_device() || cluster.resources[id].is_connection())
}

fn note(start: &Settled, outage: &Outage) -> Option<String> {
    let (cib, schedule) = (&outage.end.situation.cib, &outage.end.analysis.schedule);
    let environment = &outage.end.situation.environment;
    let machines = schedule.cluster.node_ids().filter(|&id| !schedule.cluster.nodes[id].is_guest());
    let machines: Vec<_> = machines.map(|id| (&schedule.cluster.nodes[id].name, &schedule.state.nodes[id])).collect();
    let unclean = machines.iter().filter(|(name, state)| state.unclean && outage.failed.contains(name));
    let before = &start.analysis.schedule;
    let was_up = |name: &str| before.cluster.node_named(name).is_some_and(|id| before.state.nodes[id].online);
    let others = machines.iter().filter(|(name, state)| !state.online && was_up(name) && !outage.failed.contains(name));
    let mut clauses = Vec::new();
    if start.situation.cib.have_quorum && !cib.have_quorum {
        let count = environment.deciding_count.unwrap_or_else(|| environment.count());
        clauses.push(format!("quorum is lost, with {} left", quorum_words::share(&environment.votequorum, count)));
    }
    clauses.extend(list_of_any(unclean.map(|it| it.0)).map(|nodes| format!("{nodes} cannot be fenced")));
    clauses.extend(list_of_any(others.map(|it| it.0)).map(|nodes| format!("the cluster loses {nodes} too")));
    if outage.end.stalls() {
        clauses.push("the recovery stalls".to_owned());
    }
    if outage.end.is_restless {
        clauses.push("the cluster does not settle".to_owned());
    }
    if clauses.is_empty() { None } else { Some(clauses.join("; ")) }
}
