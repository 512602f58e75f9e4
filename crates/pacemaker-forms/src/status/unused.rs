//! Status output beside a CIB that has its own status is not used, which matters only if the two differ.

use input::element::Element;
use rustc_hash::FxHashMap;

use super::report::{Presence, Report};

/// Whether the CIB has a node in another state, or a resource stopped where the report has it active.
pub(super) fn contradicts(report: &Report, status: &Element) -> bool {
    let states: FxHashMap<&str, &Element> =
        status.children_named("node_state").filter_map(|state| Some((state.get("uname")?, state))).collect();
    let mut members = report.nodes.iter().filter(|line| !line.is_remote);
    if members.any(|line| states.get(&*line.name).is_none_or(|state| is_up(state) == is_down(line.presence))) {
        return true;
    }
    let mut is_active: FxHashMap<(&str, &str), bool> = FxHashMap::default();
    for (&node, state) in &states {
        let histories = state.descendants().filter(|element| element.name == "lrm_resource");
        is_active.extend(histories.map(|history| ((node, history.id()), ends_active(history))));
    }
    let mut shown = report.instances().flat_map(|it| it.nodes.iter().map(|node| (node.as_str(), it.id.as_str())));
    shown.any(|place| is_active.get(&place) == Some(&false))
}

fn is_down(presence: Presence) -> bool {
    matches!(presence, Presence::Offline | Presence::Lost | Presence::Unseen | Presence::UncleanOnline)
}

fn is_up(state: &Element) -> bool {
    state.get("crmd").is_some_and(|controller| !matches!(controller, "offline" | "0"))
}

fn ends_active(history: &Element) -> bool {
    let last = history.children.iter().max_by_key(|operation| operation.get("call-id")?.parse::<i64>().ok());
    last.is_some_and(|last| match (last.get("operation"), last.get("interval")) {
        (Some("stop"), _) => last.get("rc-code") != Some("0"),
        (Some("monitor"), Some("0")) => last.get("rc-code") != Some("7"),
        _ => true,
    })
}
