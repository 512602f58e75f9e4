//! Putting lists in order.

use std::hash::Hash;

use base::sort::sorted;
use rustc_hash::FxHashSet;

/// The items without repeats, in order of first appearance.
pub(super) fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}

/// Lowest rank first, and equals as they came.
pub(super) fn ranked<T>(items: Vec<T>, rank: &dyn Fn(&T) -> i64) -> Vec<T> {
    sorted(items, &|a, b| rank(a).cmp(&rank(b)))
}
