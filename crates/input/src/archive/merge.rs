//! One series from those of all nodes. File numbers say nothing of order: they wrap, and each node has its own.

use std::collections::BTreeMap;

use super::state::{Dating, Standing};
use super::{Epoch, State, StateKind};

const HOUR: i64 = 3600;

/// By time and epoch, each state once.
pub(super) fn merge(mut states: Vec<State>) -> Vec<State> {
    let is_loose = |state: &State| state.standing != Standing::Named && state.number.is_none();
    if states.len() > 1 && states.iter().all(is_loose) && states.iter().any(|it| it.dating != Dating::ExecutionDate) {
        if states.iter().all(|state| state.standing == Standing::Guessed) {
            states.sort_by_key(|state| (state.epoch, state.time));
        }
        return in_their_order(states);
    }
    let (mut inputs, others): (Vec<State>, Vec<State>) = states.into_iter().partition(State::is_scheduler_input);
    let (live, stored): (Vec<State>, Vec<State>) = others.into_iter().partition(|it| it.kind == StateKind::Live);
    mend_lost_times(&mut inputs, &live);
    // A sosreport holds an input twice if it has both Pacemaker's folder and a crm_report.
    inputs.sort_by(|a, b| (order(a), a.node.is_none()).cmp(&(order(b), b.node.is_none())));
    inputs.dedup_by(|a, b| order(a) == order(b) && (a.number.is_some() || a.packed == b.packed));
    mend_skewed_clocks(&mut inputs);
    add_live(&mut inputs, live);
    if inputs.is_empty() {
        inputs.extend(stored.into_iter().max_by_key(|state| (state.epoch, state.time)));
    }
    inputs
}

/// CIBs that somebody saved one by one. Their files' times count only if they agree with the order.
fn in_their_order(mut states: Vec<State>) -> Vec<State> {
    if !states.is_sorted_by_key(|state| state.time) {
        for state in states.iter_mut().filter(|state| state.dating != Dating::ExecutionDate) {
            (state.time, state.is_time_estimated) = (state.latest_operation().or(state.time), true);
        }
        keep_time_from_going_back(&mut states);
    }
    states.into_iter().map(|state| State { kind: StateKind::Input, ..state }).collect()
}

/// A state that is dated before its predecessor gets the time of that.
pub fn keep_time_from_going_back(states: &mut [State]) {
    let mut latest = None;
    for state in states {
        latest = latest.max(state.time);
        state.time = latest;
    }
}

fn order(state: &State) -> (Option<i64>, Epoch, StateKind, Option<u32>, &Option<String>) {
    (state.time, state.epoch, state.kind, state.number, &state.dc_uuid)
}

/// Releases before 1.1.14 put no date in an input, and crm_report gives those of other nodes the time at which it fetched them.
/// Each then gets the time of the latest operation so far, which is the best that the folder knows.
fn mend_lost_times(inputs: &mut [State], live: &[State]) {
    /// No cluster writes all its inputs within so many seconds, and copying does.
    const COPYING_SECONDS: i64 = 5;
    let mut folders: BTreeMap<String, Vec<&mut State>> = BTreeMap::new();
    for state in inputs.iter_mut().filter(|state| state.dating != Dating::ExecutionDate) {
        folders.entry(state.folder().to_owned()).or_default().push(state);
    }
    let are_close = |a: Option<i64>, b: Option<i64>| apart(a, b).is_none_or(|seconds| seconds.abs() <= COPYING_SECONDS);
    let common_time = |series: &[&mut State]| {
        let first = series.first()?.time;
        series.iter().all(|state| are_close(first, state.time)).then_some(first)
    };
    // One input alone shows nothing, unless it has the time at which others were copied, or a CIB collected.
    let copied = folders.values().filter(|series| series.len() > 1).filter_map(|series| common_time(series));
    let copied: Vec<Option<i64>> = copied.chain(live.iter().map(|state| state.modified)).collect();
    let is_lost = |time: Option<i64>| time.is_none() || copied.iter().any(|&it| it.is_some() && are_close(it, time));
    for mut series in folders.into_values().filter(|series| common_time(series).is_some_and(is_lost)) {
        series.sort_by_key(|state| (state.epoch, state.number));
        let mut latest = series.iter().find_map(|state| state.latest_operation());
        for state in series {
            latest = latest.max(state.latest_operation());
            (state.time, state.is_time_estimated) = (latest.or(state.time), true);
        }
    }
}

/// A report that was unpacked and copied long after it was made would seem to last until that day.
fn mend_copied_times(live: &mut [State], last_input: &State) {
    const WEEK: i64 = 7 * 24 * HOUR;
    for state in live {
        let is_copied = apart(last_input.modified, state.time).is_some_and(|seconds| seconds.abs() <= HOUR);
        if is_copied && apart(last_input.time, state.time).is_some_and(|seconds| seconds > WEEK) {
            (state.time, state.is_time_estimated) = (state.latest_operation().max(last_input.time), true);
        }
    }
}

/// The seconds from one time to another, if both are known.
fn apart(from: Option<i64>, to: Option<i64>) -> Option<i64> {
    Some(to?.saturating_sub(from?).max(-i64::MAX))
}

/// If a new DC's clock is behind, its first inputs seem older than the last of the DC before it, and only the epochs
/// tell. In a split cluster two DCs do write at once, but then neither counts the other as a member.
fn mend_skewed_clocks(inputs: &mut [State]) {
    const MOST_OVERTAKERS: usize = 200;
    for at in 1..inputs.len() {
        let state = &inputs[at];
        let overtakes = |other: &&State| other.dc_uuid != state.dc_uuid && other.epoch > state.epoch;
        let overtakers = inputs[..at].iter().rev().take(MOST_OVERTAKERS).take_while(overtakes).count();
        let first = at - overtakers;
        // Epochs also fall when the whole cluster starts anew.
        let continues = |before: &State| before.dc_uuid == state.dc_uuid && before.epoch <= state.epoch;
        if overtakers > 0
            && inputs[..first].last().is_some_and(continues)
            && inputs[first].dc_uuid.as_ref().is_some_and(|successor| state.has_member(successor))
        {
            inputs[first..=at].rotate_right(1);
        }
    }
    keep_time_from_going_back(inputs);
}

/// Each node gives its own copy of the live CIB, and the best stands for all that were collected together.
fn add_live(series: &mut Vec<State>, mut live: Vec<State>) {
    let configuration = |epoch: Epoch| Epoch { num_updates: 0, ..epoch };
    if let Some(last) = series.last() {
        mend_copied_times(&mut live, last);
    }
    live.sort_by_key(|state| (state.time, state.node.is_none()));
    for collection in live.chunk_by(|a, b| apart(a.time, b.time).is_none_or(|seconds| seconds <= HOUR)) {
        let best = collection.iter().rev().max_by_key(|it| (configuration(it.epoch), it.has_quorum, it.epoch));
        let Some(best) = best.cloned() else { continue };
        // Its file's time is by another node's clock, or is lost, where its epoch is right.
        let ends = |last: &State| {
            best.epoch >= last.epoch && apart(best.time, last.time).is_none_or(|seconds| seconds <= HOUR)
        };
        let at = match series.last() {
            Some(last) if best.time.is_some() && !ends(last) => series.partition_point(|it| it.time <= best.time),
            _ => series.len(),
        };
        let before = series[..at].last();
        // A node that has been away has an older configuration.
        if before.is_none_or(|before| best.epoch >= configuration(before.epoch)) {
            let time = best.time.max(before.and_then(|before| before.time));
            series.insert(at, State { time, ..best });
        }
    }
}
