//! What to read first, and the names that questions can use.

use base::Text;
use base::prefixes::scored_resource;
use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::cib::ConstraintKind;
use pacemaker_cib::ids::NodeId;

use pacemaker_cib::time::Instant;
use pacemaker_scheduler::cluster::{Cluster, Origin, Resource};
use pacemaker_scheduler::plan::Plan;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::analysis::Analysis;
use report::{Assumption, Feature, Highlight, Inventory, InventoryNode, Options, Outcome, Release, Summary, Topic};

use crate::fate_words;
use crate::fencing_words;
use crate::quorum_words;
use crate::split::Divided;
use crate::table::unavailable_word;
use crate::timeline::turns::{can_turn, timed_rules};

/// Worst first, with the verb for one resource and for several.
const TELLING: [(Outcome, &str, &str); 10] = [
    (Outcome::Blocked, "is blocked", "are blocked"),
    (Outcome::Stops, "stops", "stop"),
    (Outcome::Stopped, "is stopped", "are stopped"),
    (Outcome::Degraded, "is degraded", "are degraded"),
    (Outcome::Moves, "moves", "move"),
    (Outcome::Restarts, "restarts", "restart"),
    (Outcome::Promoted, "is promoted", "are promoted"),
    (Outcome::Demoted, "is demoted", "are demoted"),
    (Outcome::Starts, "starts", "start"),
    (Outcome::Unmanaged, "is not managed", "are not managed"),
];

pub fn summary(analysis: &Analysis, options: &Options) -> Summary {
    let cluster = &analysis.schedule.cluster;
    let nodes = cluster.nodes.iter().filter(|node| !node.is_replica()).count();
    let resources = configured_resources(cluster);
    let mut highlights = highlights(analysis);
    let caveat = match analysis.unseen().notice(cluster) {
        Some(_) => format!(" Without the {}, that is in doubt.", cluster.cib.status.coverage.lack()),
        None => String::new(),
    };
    let headline = if let Some(resets) = quorum_words::last_resets(&analysis.environment) {
        highlights.clear();
        format!("{resets}. No node is left, so nothing runs.")
    } else {
        quorum_words::loss(analysis).unwrap_or_default() + &doings(analysis, &highlights) + &caveat
    };
    let release = release_name(cluster.cib.behaviours.release());
    Summary {
        title: format!("Pacemaker {release}: {}, {}", count(nodes, "node"), count(resources, "resource")),
        headline,
        highlights,
        assumptions: assumptions(&analysis.schedule, options),
        ..Summary::default()
    }
}

fn configured_resources(cluster: &Cluster) -> usize {
    cluster.top_level.iter().filter(|&&id| cluster.resources[id].origin == Origin::Configured).count()
}

/// The fencings, and then the resources.
pub(crate) fn doings(analysis: &Analysis, highlights: &[Highlight]) -> String {
    let cluster = &analysis.schedule.cluster;
    let fencings = analysis.plan().map(|plan| fencings(cluster, plan)).unwrap_or_default();
    let shown = &cluster.cib.status.shown;
    let fates = if shown.hides_resources && !cluster.cib.have_quorum {
        "The input names no resource, and the cluster has no quorum.".to_owned()
    } else if shown.hides_resources {
        "The input names no resource.".to_owned()
    } else if highlights.is_empty() && !shown.unlisted.is_empty() {
        "The status lists failures, and not where resources run.".to_owned()
    } else {
        headline(highlights, configured_resources(cluster))
    };
    unfenced(analysis) + &fencings + &fates
}

pub(crate) fn highlights(analysis: &Analysis) -> Vec<Highlight> {
    let cluster = &analysis.schedule.cluster;
    let with_outcome = |(outcome, ..): (Outcome, &str, &str)| {
        let affected = cluster.top_level.iter().filter(move |&&id| analysis.fate(id).outcome == outcome);
        let is_unlisted = move |id: &&pacemaker_cib::ids::ResourceId| {
            cluster.cib.status.shown.unlisted.contains(&cluster.resources[**id].name)
        };
        affected.filter(move |id| outcome != Outcome::Starts || !is_unlisted(id)).map(move |&id| Highlight {
            name: cluster.resources[id].name.to_string(),
            outcome,
            text: fate_words::predicate(analysis.fate(id), cluster),
        })
    };
    TELLING.into_iter().flat_map(with_outcome).collect()
}

/// With no device at all the scheduler asks for no fencing, so the plan has no line to tell of it.
fn unfenced(analysis: &Analysis) -> String {
    let (cluster, state) = (&analysis.schedule.cluster, &analysis.schedule.state);
    if !cluster.options.fencing || cluster.has_fence_device {
        return String::new();
    }
    let unclean = cluster.node_ids().filter(|&node| state.nodes[node].unclean);
    match list(unclean.map(|node| &cluster.nodes[node].name)) {
        nodes if nodes.is_empty() => nodes,
        nodes => format!("Nothing is recovered, as there is no fence device for {nodes}. "),
    }
}

fn fencings(cluster: &Cluster, plan: &Plan) -> String {
    let failed = fencing_words::awaits_failed_fencings(plan, cluster);
    let failed = failed.map(|waits| format!("The cluster {waits}. ")).unwrap_or_default();
    let fenced = plan.fencings.iter().filter(|fencing| fencing.takes_node_down());
    let machines = fenced.map(|fencing| &cluster.nodes[fencing.node]).filter(|node| !node.is_replica());
    match machines.map(|node| node.name.as_str()).collect::<Vec<&str>>()[..] {
        [] => failed,
        [node] => format!("{failed}{node} is fenced. "),
        ref nodes => format!("{failed}{} are fenced. ", list(nodes)),
    }
}

pub(crate) fn headline(highlights: &[Highlight], resources: usize) -> String {
    let mut clauses: Vec<String> = Vec::new();
    for (outcome, one, several) in TELLING {
        let number = highlights.iter().filter(|highlight| highlight.outcome == outcome).count();
        let subject = if clauses.is_empty() { count(number, "resource") } else { number.to_string() };
        if number > 0 {
            clauses.push(format!("{subject} {}", if number == 1 { one } else { several }));
        }
    }
    match resources {
        _ if !clauses.is_empty() => format!("{}.", list(clauses)),
        0 => "No resources are configured.".to_owned(),
        _ => "Every resource stays as it is.".to_owned(),
    }
}

pub(crate) fn release_name(release: Release) -> String {
    if release.is_known() {
        release.to_string()
    } else {
        format!("{release} (answered as {}, the nearest known)", release.nearest())
    }
}

/// The clock is told only where something goes by it.
fn assumptions(schedule: &Schedule, options: &Options) -> Vec<Assumption> {
    let cluster = &schedule.cluster;
    let assume = |topic: Topic, text: String| Assumption { topic, text };
    let (clock, release) = (&cluster.clock, cluster.cib.behaviours.release());
    let origin = match cluster.cib.execution_date {
        Some(date) if date == clock.now => ", the CIB's execution date",
        _ => "",
    };
    let turning = next_turn(cluster).map(|at| format!(" The next date rule turns at {}.", clock.zone.format(at)));
    let time = format!("The time is {}{origin}.{}", clock.zone.format(clock.now), turning.unwrap_or_default());
    let (has_date_rule, mut assumptions) = (!timed_rules(&cluster.cib, clock).is_empty(), Vec::new());
    if has_date_rule || can_turn(schedule) {
        assumptions.push(assume(Topic::Time, time));
    }
    if has_date_rule && options.time_zone.is_none() && clock.offset() == 0 {
        assumptions.push(assume(Topic::TimeZone, "The cluster's time zone is taken to be UTC.".to_owned()));
    }
    if options.release.is_none() && release == Release::default() && cluster.options.get("dc-version").is_none() {
        assumptions
            .push(assume(Topic::Release, format!("With no dc-version, the CIB is read as Pacemaker {release} would.")));
    }
    assumptions
}

fn next_turn(cluster: &Cluster) -> Option<Instant> {
    let rules = cluster.cib.constraints.iter().filter_map(|constraint| constraint.rule());
    rules.filter(|rule| rule.depends_on_time()).filter_map(|rule| rule.next_change(&cluster.clock)).min()
}

/// After a split, each node is as its own side sees it.
pub fn inventory(analysis: &Analysis, divided: Option<&Divided>) -> Inventory {
    let (cluster, cib) = (&analysis.schedule.cluster, &analysis.schedule.cluster.cib);
    let node = |&id: &NodeId| {
        let name = &cluster.nodes[id].name;
        let side = &divided.and_then(|divided| divided.side_of(name).ok()).unwrap_or(analysis).schedule;
        let unavailable = side.cluster.node_named(name).and_then(|id| side.state.nodes[id].unavailable());
        InventoryNode { name: name.to_string(), state: unavailable.map_or("online", unavailable_word).to_owned() }
    };
    let configured =
        cluster.resources.iter().filter(|it| it.origin == Origin::Configured && it.number.unwrap_or(0) == 0);
    let tickets = analysis.schedule.assignment.constraints.tickets.iter().map(|rule| &rule.ticket);
    let attributes = cluster.nodes.iter().flat_map(|node| node.attributes.iter()).map(|setting| &setting.name);
    let is_bookkeeping = |name: &str| ["fail-count-", "last-failure-"].iter().any(|prefix| name.starts_with(prefix));
    let is_device = |it: &&Resource| it.is_fence_device() && it.origin == Origin::Configured;
    let attributes = each_once(attributes.filter(|name| !is_bookkeeping(name)));
    Inventory {
        nodes: cluster.nodes_by_name().iter().filter(|&&id| !cluster.nodes[id].is_replica()).map(node).collect(),
        resources: configured.map(|resource| resource.definition.id.to_string()).collect(),
        constraints: cib.constraints.iter().map(|constraint| constraint.id.to_string()).collect(),
        fence_devices: each_once(cluster.resources.iter().filter(is_device).map(|device| &device.definition.id)),
        tickets: each_once(tickets.chain(cib.status.tickets.iter().map(|ticket| &ticket.id))),
        groupings: groupings(analysis, &attributes),
        attributes,
        ..Inventory::default()
    }
}

/// What tells where a node stands. That is not what Pacemaker or an agent sets, and a sweep fails only nodes that are up.
fn groupings(analysis: &Analysis, attributes: &[String]) -> Vec<String> {
    const STATES: [&str; 6] =
        ["standby", "maintenance", "shutdown", "terminate", "probe_complete", "resource-discovery-enabled"];
    let (cluster, state) = (&analysis.schedule.cluster, &analysis.schedule.state);
    let up = cluster.node_ids().filter(|&id| state.nodes[id].online && !cluster.nodes[id].is_guest()).collect_vec();
    let of_agents = cluster.agent_attributes();
    let is_grouping = |name: &&String| {
        !name.starts_with('#')
            && !STATES.contains(&name.as_str())
            && scored_resource(name).is_none()
            && of_agents.iter().all(|attribute| attribute.name != name.as_str())
            && up.iter().any(|&id| cluster.nodes[id].attributes.get(name).is_some_and(|value| !value.is_empty()))
    };
    attributes.iter().filter(is_grouping).cloned().collect()
}

pub fn features(analysis: &Analysis) -> Vec<Feature> {
    let mut kinds = analysis.schedule.cluster.cib.constraints.iter().map(|constraint| &constraint.kind);
    let has_relations = kinds.any(|kind| matches!(kind, ConstraintKind::Colocation(_) | ConstraintKind::Order(_)));
    let found = [(Feature::Deadlines, can_turn(&analysis.schedule)), (Feature::Relations, has_relations)];
    found.into_iter().filter_map(|(feature, is_there)| is_there.then_some(feature)).collect()
}

pub(crate) fn each_once<'a>(names: impl Iterator<Item = &'a Text>) -> Vec<String> {
    names.map(Text::as_str).sorted_unstable().dedup().map(String::from).collect()
}
