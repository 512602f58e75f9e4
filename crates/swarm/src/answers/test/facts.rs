//! Where the input lacks facts, the outcomes that are played rest on guesses, and decide nothing.

use crate::answers::placement::{Placed, Placement};
use crate::model::filter::Filter;
use crate::schedule::ledger::Need;

/// By service, what is not known of it or of one that it competes with, as a clause.
pub(super) fn lacking(placement: &Placement) -> Vec<Option<String>> {
    let own: Vec<Option<String>> = placement.services().map(own_lack).collect();
    let of_rival = |placed: Placed<'_>| {
        let mut rivals = placed.demand.needs.iter().flat_map(|need| &placement.takers[need.resource]);
        let stranger = || placement.services().find(|other| !other.service.is_defined() && other.running() > 0);
        let rival = rivals.find(|&&(rival, _)| own[rival].is_some()).map(|&(rival, _)| rival);
        own[rival.or_else(|| stranger().filter(|_| !placed.demand.needs.is_empty()).map(|it| it.index))?].clone()
    };
    placement.services().map(|placed| own[placed.index].clone().or_else(|| of_rival(placed))).collect()
}

fn own_lack(placed: Placed<'_>) -> Option<String> {
    const INSPECT: &str = "which `docker node inspect` tells";
    let (name, fit, placement) = (placed.name(), &placed.demand.fit, placed.placement);
    let suitable = || placement.members().filter(|&node| fit.suits(node));
    if !placed.lineage().exists() {
        None
    } else if !placed.service.is_defined() {
        Some(format!("the input has the tasks of {name} without its settings, which `docker service inspect` tells"))
    } else if suitable().any(|node| fit.fixed[node].get(Filter::ClusterVolume).is_open()) {
        Some(format!("the input does not show which nodes can have the cluster volume of {name}"))
    } else if !fit.spread.is_known || suitable().any(|node| !fit.surely_suits(node)) {
        Some(format!("the input does not show which nodes suit {name}, {INSPECT}"))
    } else if suitable().any(|node| placed.demand.needs.iter().any(|need| is_room_open(placement, need, node))) {
        Some(format!("the input does not show exactly how much room the nodes have for {name}, {INSPECT}"))
    } else {
        None
    }
}

/// A rounded amount is as good as exact, unless some sum of reservations can lie within the rounding.
fn is_room_open(placement: &Placement, need: &Need, node: usize) -> bool {
    let Some(amount) = placement.timeline.stock.amounts[need.resource][node] else { return need.least > 0 };
    let is_straddled = || {
        let grain = Need::grain(placement.takers[need.resource].iter().map(|(_, need)| need));
        amount.value.saturating_sub(amount.rounding) / grain != amount.value.saturating_add(amount.rounding) / grain
    };
    need.least > 0 && amount.rounding > 0 && is_straddled()
}
