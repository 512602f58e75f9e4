//! What one failure does to one service, and why.

use base::Text;
use base::words::{count, list};
use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::plan::{Entry, Reason};
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::lookup::resource_named;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::{Layout, Unit, promoted, surplus, unit_name};
use report::{Fate, Impact};

use crate::explain::Explainer;
use crate::plan::PlanWording;

pub(super) struct Outage<'a> {
    pub failed: &'a [Text],
    /// The side that tells why.
    pub end: &'a Settled,
    /// On all sides.
    pub layout: &'a Layout,
}

impl Outage<'_> {
    /// A group fares as the worst off of its members.
    pub(super) fn impact(&self, service: &[Unit]) -> Option<Impact> {
        let ran = service.iter().filter(|unit| !unit.spots.is_empty());
        let fare = |before| {
            let after = self.afterwards(before);
            let fate = fate(before, &after);
            (before, after, fate)
        };
        let fared: Vec<(&Unit, Unit, Fate)> = ran.map(fare).collect();
        let by_gravity = [Fate::Lost, Fate::Moves, Fate::Degraded, Fate::Restarts];
        let (before, after, fate) =
            by_gravity.iter().find_map(|worst| fared.iter().find(|(.., fate)| fate == worst))?;
        let reason = match fate {
            Fate::Lost => self.why_lost(before, after),
            Fate::Restarts => self.why_restarted(after),
            _ => self.where_to(before, after),
        };
        let members = fared.iter().filter(|(.., other)| other == fate).map(|(unit, ..)| &unit.name);
        let reason =
            if members.clone().count() == fared.len() { reason } else { format!("only {}: {reason}", list(members)) };
        Some(Impact { name: before.service.to_string(), fate: *fate, reason })
    }

    /// The cluster may not know that a node in maintenance is gone, but what ran there is gone all the same.
    fn afterwards(&self, before: &Unit) -> Unit {
        let mut after = self.layout.unit(&before.name).cloned().unwrap_or_default();
        after.spots.retain(|spot| !self.failed.contains(&spot.node));
        after
    }

    fn where_to(&self, before: &Unit, after: &Unit) -> String {
        let (leaves, joins) = (surplus(&before.spots, &after.spots), surplus(&after.spots, &before.spots));
        let (was, is) = (promoted(&before.spots), promoted(&after.spots));
        let mut clauses = Vec::new();
        if was != is && !is.is_empty() {
            clauses.push(format!("promoted on {} instead of {}", list(&is), list(&was)));
        }
        if !joins.is_empty() {
            clauses.push(format!("from {} to {}", list(&leaves), list(&joins)));
        }
        if after.spots.len() < before.spots.len() {
            clauses.push(format!("{} of {} left", after.spots.len(), count(before.spots.len(), "instance")));
        }
        if was == is && !after.restarts.is_empty() {
            clauses.push(format!("restarted on {}", list(&after.restarts)));
        }
        let survivor =
            leaves.iter().find(|node| !self.failed.contains(node) && self.end.situation.environment.holds(node));
        match survivor.and_then(|node| self.why_left(before, node)) {
            Some(why) => format!("{}; {why}", clauses.join(", ")),
            None => clauses.join(", "),
        }
    }

    /// Why it does not stay on a node that is still up.
    fn why_left(&self, unit: &Unit, node: &str) -> Option<String> {
        self.end.transitions.iter().find_map(|analysis| {
            let cluster = &analysis.schedule.cluster;
            let entry = entries(analysis, unit).find(|entry| entry.interrupts)?;
            let scores = || {
                let why = Explainer::new(analysis).reason(subject(analysis, unit)?, cluster.node_named(node))?;
                Some(format!("it leaves {node} because {why}"))
            };
            planned_reason(analysis, entry).or_else(scores)
        })
    }

    fn why_restarted(&self, unit: &Unit) -> String {
        let why = self.end.transitions.iter().find_map(|analysis| {
            entries(analysis, unit)
                .filter(|entry| entry.interrupts && entry.from == entry.to)
                .find_map(|entry| planned_reason(analysis, entry))
        });
        format!("on {}{}", list(&unit.restarts), why.map(|why| format!("; {why}")).unwrap_or_default())
    }

    fn why_lost(&self, before: &Unit, after: &Unit) -> String {
        let analysis = &self.end.analysis;
        let blocked = entries(analysis, before)
            .filter(|entry| entry.is_stuck())
            .find_map(|entry| planned_reason(analysis, entry));
        let why = blocked.or_else(|| Explainer::new(analysis).reason(subject(analysis, before)?, None));
        let why = why.unwrap_or_else(|| "the cluster does not recover it".to_owned());
        if after.spots.is_empty() { why } else { format!("no instance is promoted: {why}") }
    }
}

/// A promotable clone without a promoted instance serves nobody.
fn fate(before: &Unit, after: &Unit) -> Fate {
    let (was, is) = (promoted(&before.spots), promoted(&after.spots));
    if after.spots.is_empty() || (!was.is_empty() && is.is_empty()) {
        Fate::Lost
    } else if is.iter().any(|node| !was.contains(node)) {
        Fate::Moves
    } else if after.spots.len() < before.spots.len() {
        if after.restarts.is_empty() { Fate::Degraded } else { Fate::Restarts }
    } else if !surplus(&before.spots, &after.spots).is_empty() {
        Fate::Moves
    } else if after.restarts.is_empty() {
        Fate::Stays
    } else {
        Fate::Restarts
    }
}

/// What to ask the explainer about: a clone or bundle as a whole, or else the primitive.
fn subject(analysis: &Analysis, unit: &Unit) -> Option<ResourceId> {
    let cluster = &analysis.schedule.cluster;
    let id = resource_named(cluster, &unit.name).ok()?;
    Some(if cluster.resources[cluster.root(id)].is_collective() { cluster.root(id) } else { id })
}

fn entries<'a>(analysis: &'a Analysis, unit: &'a Unit) -> impl Iterator<Item = &'a Entry> {
    let entries = analysis.plan().into_iter().flat_map(|plan| &plan.entries);
    entries.filter(|entry| unit_name(&analysis.schedule.cluster, entry.resource) == Some(&unit.name))
}

/// The nearest cause and the root, unless it is only that the scores say so.
fn planned_reason(analysis: &Analysis, entry: &Entry) -> Option<String> {
    let chain = PlanWording::of(analysis)?.why(entry);
    match chain.as_slice() {
        [] => None,
        [first, ..] if matches!(first.reason, Reason::Placement | Reason::Unplaced) => None,
        [first, .., root] if root.reason != Reason::Placement => Some(format!("{}; {}", first.text, root.text)),
        [first, ..] => Some(first.text.to_string()),
    }
}
