//! What each resource has been through between two CIBs.

use std::sync::Arc;

use base::Text;
use base::span::Span;
use base::words::{count, list};
use itertools::Itertools;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{Operation, ResourceHistory};
use pacemaker_cib::ids::base_name;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::state::Failure;
use rustc_hash::FxHashMap;

use super::patch::{Histories, Patch, counted_resource, pairs};
use super::{ComparedCib, WordedDifference};

/// All that one CIB says of one resource.
#[derive(Default)]
struct ResourceRecord<'a> {
    /// On the nodes whose membership is the same in both CIBs, by the node's position among those.
    histories: Vec<(usize, &'a ResourceHistory)>,
    counts: Vec<(&'a Text, &'a Setting)>,
    failures: Vec<(&'a Text, &'a Failure)>,
    places: Vec<String>,
}

fn records<'a>(side: &'a ComparedCib, steady: &'a [Text]) -> FxHashMap<&'a str, ResourceRecord<'a>> {
    let (cluster, state) = (&side.analysis.schedule.cluster, &side.analysis.schedule.state);
    let mut records: FxHashMap<&str, ResourceRecord> = FxHashMap::default();
    for (at, node) in steady.iter().enumerate() {
        let status = cluster.cib.status.node(node);
        for history in status.iter().flat_map(|status| status.history.iter()) {
            records.entry(base_name(&history.id)).or_default().histories.push((at, history));
        }
        for (resource, pair) in pairs(status).filter_map(|pair| Some((counted_resource(&pair.name)?, pair))) {
            records.entry(resource).or_default().counts.push((node, pair));
        }
    }
    for failure in &state.failures {
        let record = records.entry(cluster.resources[failure.resource].base_name()).or_default();
        record.failures.push((&cluster.nodes[failure.node].name, failure));
    }
    for (resource, state) in cluster.resources.iter().zip(&state.resources).filter(|(it, _)| it.is_primitive()) {
        let role = if state.role == Role::Promoted { " (promoted)" } else { "" };
        let places = state.active_on.iter().map(|&node| format!("{}{role}", cluster.nodes[node].name));
        records.entry(resource.base_name()).or_default().places.extend(places);
    }
    records
}

pub(super) fn of_histories(
    earlier: &ComparedCib,
    later: &ComparedCib,
    steady: &Arc<Vec<Text>>,
) -> Vec<(Patch, WordedDifference)> {
    let (old, new, blank) = (records(earlier, steady), records(later, steady), ResourceRecord::default());
    let histories = |resources: Vec<Text>| Histories { resources, nodes: Arc::clone(steady) };
    let (mut found, mut quiet) = (Vec::new(), Vec::new());
    for name in old.keys().chain(new.keys()).copied().sorted_unstable().dedup() {
        let (was, is) = (old.get(name).unwrap_or(&blank), new.get(name).unwrap_or(&blank));
        let (trouble, moved) = (was.trouble_until(is), was.movement_until(is));
        let span = is.failures.last().map(|(_, failure)| failure.span).filter(|_| trouble.is_some());
        let newest = is.histories.iter().flat_map(|(_, history)| &history.operations).max_by_key(|op| op.changed_at);
        let span = span.or(newest.map(|op| op.span)).unwrap_or_default();
        match (trouble, moved) {
            _ if was.says_the_same(is) => {}
            (None, None) => quiet.push(Text::from(name)),
            (None, Some(moved)) => found.push((
                Patch::Activity(histories(vec![name.into()])),
                WordedDifference { text: format!("{name} {moved}"), span },
            )),
            (Some(trouble), moved) => {
                let text =
                    format!("{name} {trouble}{}", moved.map(|moved| format!(", and {moved}")).unwrap_or_default());
                found.push((Patch::Failures(histories(vec![name.into()])), WordedDifference { text, span }));
            }
        }
    }
    if !quiet.is_empty() {
        let text = format!("other operations are on record for {}: {}", count(quiet.len(), "resource"), list(&quiet));
        found.push((Patch::Activity(histories(quiet)), WordedDifference { text, span: Span::NOWHERE }));
    }
    found
}

impl ResourceRecord<'_> {
    fn says_the_same(&self, other: &ResourceRecord) -> bool {
        let same_operation = |a: &Operation, b: &Operation| {
            (&a.id, &a.task, a.call_id, a.execution, a.exit_code, &a.recorded)
                == (&b.id, &b.task, b.call_id, b.execution, b.exit_code, &b.recorded)
        };
        let same_history = |(a, b): (&(usize, &ResourceHistory), &(usize, &ResourceHistory))| {
            (a.0, a.1.locked_since, a.1.operations.len()) == (b.0, b.1.locked_since, b.1.operations.len())
                && a.1.operations.iter().all(|op| b.1.operations.iter().any(|other| same_operation(op, other)))
        };
        self.histories.len() == other.histories.len()
            && self.histories.iter().zip(&other.histories).all(same_history)
            && self.counts.len() == other.counts.len()
            && self.counts.iter().all(|(node, pair)| other.count(node, &pair.name) == Some(&pair.value))
    }

    fn count(&self, node: &Text, name: &str) -> Option<&Text> {
        self.counts.iter().find(|(of, pair)| *of == node && pair.name == name).map(|(_, pair)| &pair.value)
    }

    fn trouble_until(&self, later: &ResourceRecord) -> Option<String> {
        let is_known = |node: &Text, it: &Failure| {
            self.failures.iter().any(|(at, old)| *at == node && (&old.task, old.at) == (&it.task, it.at))
        };
        let fresh = later.failures.iter().filter(|(node, failure)| !is_known(node, failure));
        let fresh: Vec<String> = fresh.map(|(node, failure)| format!("{} on {node}", failure.task.name())).collect();
        let fresh = list(fresh.iter().map(String::as_str).sorted_unstable().dedup());
        let differing = |of: &ResourceRecord, from: &ResourceRecord| {
            let counts = of.counts.iter().filter(|(node, pair)| from.count(node, &pair.name) != Some(&pair.value));
            list(counts.map(|(node, _)| node.as_str()).sorted_unstable().dedup())
        };
        let (changed, gone) = (differing(later, self), differing(self, later));
        match (fresh.is_empty(), changed.is_empty(), gone.is_empty()) {
            (false, ..) => Some(format!("has failed its {fresh}")),
            (_, false, _) => Some(format!("has another fail count on {changed}")),
            (.., false) => Some(format!("has had its failures cleared on {gone}")),
            _ => None,
        }
    }

    fn movement_until(&self, later: &ResourceRecord) -> Option<String> {
        let only_in = |of: &ResourceRecord, other: &ResourceRecord| {
            let places = of.places.iter().filter(|place| !other.places.contains(place));
            list(places.sorted_unstable().dedup())
        };
        let (left, joined) = (only_in(self, later), only_in(later, self));
        match (left.is_empty(), joined.is_empty()) {
            (true, true) => None,
            (true, false) => Some(format!("is now active on {joined}")),
            (false, true) => Some(format!("is no longer active on {left}")),
            (false, false) => Some(format!("is now active on {joined} instead of {left}")),
        }
    }
}
