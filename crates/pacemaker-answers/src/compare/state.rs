//! The differences in state between two CIBs.

use std::sync::Arc;

use base::span::Span;
use itertools::Itertools;
use pacemaker_cib::cib::{Cib, NodeStatus, Ticket};
use pacemaker_cib::compared::Compared;
use pacemaker_scheduler::state::Standby;
use pacemaker_simulate::situation::Situation;

use super::fencings::fencing_of;
use super::histories::of_histories;
use super::patch::{Patch, counted_resource, pairs, ticket};
use super::wording::NamedSetting;
use super::{ComparedCib, WordedDifference};

pub(super) fn differences(
    earlier: &ComparedCib,
    later: &ComparedCib,
    compared: &Compared<'_>,
) -> Vec<(Patch, WordedDifference)> {
    let (old, new) = (&*earlier.situation.cib, &*later.situation.cib);
    let mut found = of_cluster(&earlier.situation, &later.situation);
    let mut steady = Vec::new();
    for node in
        old.status.nodes.iter().chain(&new.status.nodes).filter_map(|it| it.name.as_deref()).sorted_unstable().dedup()
    {
        let (was, is) = (membership(earlier, node), membership(later, node));
        if was == is {
            found.extend(of_attributes(node, old.status.node(node), new.status.node(node), compared));
            steady.push(node.into());
        } else {
            let span = new.status.node(node).or(old.status.node(node)).map_or(Span::NOWHERE, |status| status.span);
            let fenced = fencing_of(&earlier.fencings, node).filter(|_| fencing_of(&later.fencings, node).is_none());
            let fenced = fenced.map(|it| format!("; it was to be fenced, as {}", it.cause)).unwrap_or_default();
            let text = format!("{node} is {is}, and was {was}{fenced}");
            found.push((Patch::Node(node.into()), WordedDifference { text, span }));
        }
    }
    found.extend(of_histories(earlier, later, &Arc::new(steady)));
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

fn of_cluster(earlier: &Situation, later: &Situation) -> Vec<(Patch, WordedDifference)> {
    let (old, new) = (&*earlier.cib, &*later.cib);
    let time = |situation: &Situation| situation.clock.zone.format(situation.clock.now);
    let dc = new.nodes.iter().find(|node| Some(&node.id) == new.dc_id.as_ref()).map_or("no node", |node| &node.name);
    let release = new.behaviours.release();
    let facts = [
        (
            old.have_quorum != new.have_quorum,
            Patch::Quorum,
            format!("quorum is {}", if new.have_quorum { "regained" } else { "lost" }),
        ),
        (
            earlier.clock.now != later.clock.now,
            Patch::Time,
            format!("the time is {}, and was {}", time(later), time(earlier)),
        ),
        (
            old.behaviours.differences(new.behaviours).next().is_some(),
            Patch::Release,
            format!("the CIB is now read as Pacemaker {release} reads it"),
        ),
        (old.dc_id != new.dc_id, Patch::Dc, format!("{dc} is now the DC")),
    ];
    let facts = facts.into_iter().filter(|(differs, ..)| *differs);
    let mut found: Vec<_> =
        facts.map(|(_, patch, text)| (patch, WordedDifference { text, span: Span::NOWHERE })).collect();
    for id in
        old.status.tickets.iter().chain(&new.status.tickets).map(|ticket| ticket.id.as_str()).sorted_unstable().dedup()
    {
        let standing = |cib: &Cib| match ticket(cib, id) {
            Some(Ticket { granted: true, standby: false, .. }) => "granted",
            Some(Ticket { granted: true, standby: true, .. }) => "granted but in standby",
            _ => "not granted",
        };
        if standing(old) != standing(new) {
            let span = ticket(new, id).or(ticket(old, id)).map_or(Span::NOWHERE, |ticket| ticket.span);
            let text = format!("ticket {id} is {}, and was {}", standing(new), standing(old));
            found.push((Patch::Ticket(id.into()), WordedDifference { text, span }));
        }
    }
    found
}

/// What its own entry says of a node. A remote node's coming and going is in its connection's history.
fn membership(side: &ComparedCib, node: &str) -> &'static str {
    let (cluster, state) = (&side.analysis.schedule.cluster, &side.analysis.schedule.state);
    let (Some(id), Some(status)) = (cluster.node_named(node), cluster.cib.status.node(node)) else { return "unknown" };
    let has_left_cleanly = status.expected.as_deref().is_none_or(|expected| expected == "down");
    match &state.nodes[id] {
        _ if !cluster.nodes[id].is_cluster() && status.fenced => "fenced",
        _ if !cluster.nodes[id].is_cluster() => "not fenced",
        state if state.standby == Some(Standby::Pending) => "joining",
        state if state.online => "online",
        _ if has_left_cleanly => "offline",
        _ => "lost",
    }
}

fn of_attributes(
    node: &str,
    old: Option<&NodeStatus>,
    new: Option<&NodeStatus>,
    compared: &Compared<'_>,
) -> Vec<(Patch, WordedDifference)> {
    let names = pairs(old).chain(pairs(new)).map(|pair| pair.name.as_str()).sorted_unstable().dedup().collect_vec();
    let mut found = Vec::new();
    for name in names.into_iter().filter(|name| counted_resource(name).is_none()) {
        let [was, is] = [old, new].map(|status| status?.attribute(name));
        let text = match name {
            _ if was == is => continue,
            "shutdown" if is.is_some_and(|since| since != "0") => format!("{node} is shutting down"),
            _ => NamedSetting { whose: format!("{node}'s transient attribute "), name, kind: compared.kind_of(name) }
                .changing(was, is),
        };
        let span = pairs(new).chain(pairs(old)).find(|pair| pair.name == name).map_or(Span::NOWHERE, |pair| pair.span);
        found.push((Patch::Attribute(node.into(), name.into()), WordedDifference { text, span }));
    }
    found
}
