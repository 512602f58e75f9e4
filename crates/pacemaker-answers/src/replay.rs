//! The what-ifs that show what a search has found.

use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::Layout;
use report::Change;

/// A search begins once the cluster has settled, and a what-if at once.
pub(crate) fn from_rest(start: &Settled, events: impl IntoIterator<Item = Change>) -> Vec<Change> {
    let is_at_rest = start.transitions.is_empty();
    let opening = if is_at_rest { None } else { Some(Change::Then) };
    opening.into_iter().chain(events).collect()
}

/// A what-if shows one transition, which need not lead as far as `end`.
pub(crate) fn until_rest(mut changes: Vec<Change>, end: &Settled) -> Vec<Change> {
    if let [first, _, ..] = &end.transitions[..]
        && !Layout::of(first).is_ok_and(|layout| is_placed_alike(&layout, &end.layout))
    {
        changes.push(Change::Then);
    }
    changes
}

pub(crate) fn is_placed_alike(one: &Layout, other: &Layout) -> bool {
    let covers = |one: &Layout, other: &Layout| one.units.iter().all(|unit| unit.spots == other.spots(&unit.name));
    covers(one, other) && covers(other, one)
}
