//! What each failure of nodes would take down.
//!
//! The cluster settles once. Each failure starts from there, shares all that it leaves alone, and settles again.

mod agents;
mod assumptions;
mod impact;

use base::diagnostic::Diagnostic;
use base::words::{count, list_of_any};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_simulate::lookup::node_named;
use pacemaker_simulate::what_if::layout::Unit;
use pacemaker_simulate::what_if::{Settled, Votes};
use report::{Aftermath, Fate, Impact, Outcome, Scenario, Sweep, SweepOptions, scenarios};

use self::assumptions::assumptions;
use self::impact::Outage;

/// A guest node is no machine of its own, and fails with its host.
pub fn sweep(start: &Settled, options: &SweepOptions) -> Result<Sweep, Diagnostic> {
    let (cluster, state) = (&start.analysis.schedule.cluster, &start.analysis.schedule.state);
    let up = cluster.nodes_by_name().iter().filter(|&&id| state.nodes[id].online).map(|&id| &cluster.nodes[id]);
    let (machines, by) = (up.filter(|node| !node.is_guest()), options.by.as_deref());
    let nodes: Vec<_> = machines.map(|node| (node.name.as_str(), by.and_then(|by| node.attributes.get(by)))).collect();
    Ok(Sweep {
        scenarios: scenarios::failures(&nodes, options)?,
        assumptions: assumptions(start, options),
        services: services(start).map(|units| units[0].service.to_string()).collect(),
        stopped: stopped(start),
    })
}

pub fn aftermath(start: &Settled, scenario: &Scenario, options: &SweepOptions) -> Result<Aftermath, Diagnostic> {
    let cluster = &start.analysis.schedule.cluster;
    let failed = scenario.nodes.iter().map(|name| Ok(cluster.nodes[node_named(cluster, name)?].name.clone()));
    let failed = failed.collect::<Result<Vec<_>, Diagnostic>>()?;
    let mut situation = start.situation.clone();
    situation.journal.quorum_rule = options.quorum;
    situation.journal.fencing_rule = options.fencing;
    situation.crash(&failed)?;
    if Votes::of(&situation.cib).present == 0 {
        let reason = "no cluster node is left";
        let lost =
            |units: &[Unit]| Impact { name: units[0].service.to_string(), fate: Fate::Lost, reason: reason.into() };
        let impacts = services(start).map(lost).collect();
        return Ok(Aftermath { scenario: scenario.clone(), note: Some(reason.into()), impacts });
    }
    let end = situation.settled()?;
    let outage = Outage { failed: &failed, end: &end };
    let note = note(start, &outage);
    let impact = |units: &[Unit]| match (outage.impact(units), doubt(start, units)) {
        // What is lost to quorum or fencing is lost whatever the attribute that the input lacks.
        (Some(impact), Some(_)) if impact.fate == Fate::Lost && note.is_some() => Some(impact),
        (_, Some(doubt)) => {
            Some(Impact { name: units[0].service.to_string(), fate: Fate::Unknown, reason: format!("it {doubt}") })
        }
        (impact, None) => impact,
    };
    let impacts = services(start).filter_map(impact).collect();
    Ok(Aftermath { scenario: scenario.clone(), note, impacts })
}

/// Those that run, or may. Fence devices and connections serve the cluster, and their loss shows in what depends on them.
fn services(start: &Settled) -> impl Iterator<Item = &[Unit]> {
    let cluster = &start.analysis.schedule.cluster;
    start.layout.services().filter(|units| may_run(start, units) && !is_plumbing(cluster, &units[0].service))
}

/// Those that should run, and do not even before a failure.
fn stopped(start: &Settled) -> Vec<String> {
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
    let Votes { present, total } = Votes::of(cib);
    let machines = schedule.cluster.node_ids().filter(|&id| !schedule.cluster.nodes[id].is_guest());
    let machines: Vec<_> = machines.map(|id| (&schedule.cluster.nodes[id].name, &schedule.state.nodes[id])).collect();
    let unclean = machines.iter().filter(|(name, state)| state.unclean && outage.failed.contains(name));
    let before = &start.analysis.schedule;
    let was_up = |name: &str| before.cluster.node_named(name).is_some_and(|id| before.state.nodes[id].online);
    let others = machines.iter().filter(|(name, state)| !state.online && was_up(name) && !outage.failed.contains(name));
    let mut clauses = Vec::new();
    if start.situation.cib.have_quorum && !cib.have_quorum {
        clauses.push(format!("quorum is lost, with {present} of {} left", count(total, "node")));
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
