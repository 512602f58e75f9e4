//! One series from those of all nodes. File numbers say nothing of order: they wrap, and each node has its own.

use std::collections::{BTreeMap, BTreeSet};

use super::state::Dating;
use super::{Epoch, State, StateKind};

/// By time and epoch, each state once.
pub(super) fn merge(states: Vec<State>) -> Vec<State> {
    let (mut inputs, others): (Vec<State>, Vec<State>) = states.into_iter().partition(State::is_scheduler_input);
    let (live, stored): (Vec<State>, Vec<State>) = others.into_iter().partition(|it| it.kind == StateKind::Live);
    mend_lost_times(&mut inputs);
    // A sosreport holds an input twice if it has both Pacemaker's folder and a crm_report.
    inputs.sort_by(|a, b| (order(a), a.node.is_none()).cmp(&(order(b), b.node.is_none())));
    inputs.dedup_by(|a, b| order(a) == order(b));
    add_live(&mut inputs, live);
    if inputs.is_empty() {
        inputs.extend(stored.into_iter().max_by_key(|state| (state.epoch, state.time)));
    }
    inputs
}

fn order(state: &State) -> (Option<i64>, Epoch, StateKind, Option<u32>, &Option<String>) {
    (state.time, state.epoch, state.kind, state.number, &state.dc_uuid)
}

/// Old releases put no date in an input, and crm_report gives those of other nodes the time at which it fetched them.
/// Each then gets the time of the latest operation so far, which is the best that the folder knows.
fn mend_lost_times(inputs: &mut [State]) {
    /// No cluster writes all its inputs within so many seconds, and copying does.
    const COPYING_SECONDS: i64 = 5;
    let mut folders: BTreeMap<String, Vec<&mut State>> = BTreeMap::new();
    for state in inputs.iter_mut().filter(|state| state.dating != Dating::ExecutionDate) {
        let folder = state.member.rsplit_once('/').unwrap_or_default().0.to_owned();
        folders.entry(folder).or_default().push(state);
    }
    for mut series in folders.into_values() {
        let times = || series.iter().map(|state| state.time);
        let span = times().max().flatten().zip(times().min().flatten()).map(|(last, first)| last.saturating_sub(first));
        if span.is_some_and(|span| span > COPYING_SECONDS || series.len() == 1) {
            continue;
        }
        series.sort_by_key(|state| (state.epoch, state.number));
        let operation = |state: &State| match state.dating {
            Dating::File { latest_operation } => latest_operation,
            Dating::ExecutionDate => None,
        };
        let mut latest = series.iter().find_map(|state| operation(state));
        for state in series {
            latest = latest.max(operation(state));
            state.time = latest.or(state.time);
        }
    }
}

/// Each node gives its own copy of the live CIB, and the best stands for the end of the record. One from before the
/// last input belongs to an earlier collection, and takes its place in the series.
fn add_live(series: &mut Vec<State>, mut live: Vec<State>) {
    let (end, last_epoch) = series.last().map(|last| (last.time, last.epoch)).unwrap_or_default();
    // Its file's time may be wrong, where its epoch is not.
    let is_ahead = |state: &State| state.epoch >= last_epoch || state.time >= end;
    // A node that has been away has an older configuration.
    let is_stale = |state: &State| state.epoch < Epoch { num_updates: 0, ..last_epoch };
    live.sort_by_key(|state| (state.time, state.node.is_none()));
    let (closing, earlier): (Vec<State>, Vec<State>) = live.into_iter().partition(is_ahead);
    let mut seen = BTreeSet::new();
    series.extend(earlier.into_iter().filter(|state| state.time.is_some() && seen.insert(state.epoch)));
    series.sort_by_key(|state| (state.time, state.epoch));
    let rank = |state: &State| (Epoch { num_updates: 0, ..state.epoch }, state.has_quorum, state.epoch);
    let best = closing.into_iter().rev().filter(|state| !is_stale(state)).max_by_key(rank);
    series.extend(best.map(|state| State { time: state.time.max(end), ..state }));
}
