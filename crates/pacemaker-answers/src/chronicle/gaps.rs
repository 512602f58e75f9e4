//! What the archive lacks.

use base::words::{count, is_same_host, list, list_of_any};
use input::archive::{State, StateKind, Unreadable};
use itertools::Itertools;
use pacemaker_cib::time::MINUTE;
use pacemaker_logs::Event;
use report::RecordGap;
use rustc_hash::FxHashMap;

use super::clocks::ZoneSource;
use super::occurrence::Cast;
use super::record::Record;
use super::step::{Refused, Step};

/// How far a line can be from the input that it names.
const SLACK: i64 = MINUTE;

/// Scheduler inputs that were written and are not there.
pub(super) struct Hole {
    from: i64,
    to: i64,
    /// It is 0 if it is not known.
    inputs: usize,
}

/// Finds the holes, and marks the steps that follow one.
pub(super) fn find_holes(record: &Record, steps: &mut [Step], refused: &[Refused]) -> Vec<Hole> {
    let states = &record.index.states;
    let mut missing: FxHashMap<usize, usize> = FxHashMap::default();
    for at in announced_and_absent(record) {
        *missing.entry(steps.partition_point(|step| step.time < at)).or_default() += 1;
    }
    let mut latest: FxHashMap<(&str, StateKind), u32> = FxHashMap::default();
    for (position, state) in states.iter().enumerate() {
        let Some(number) = state.number else { continue };
        // Only the ordinary series is dense enough for a jump in it to tell when.
        if let Some(before) =
            latest.insert((state.folder(), state.kind), number).filter(|_| state.kind == StateKind::Input)
        {
            let known = missing.entry(steps.partition_point(|step| step.position < position)).or_default();
            *known = (*known).max(number.saturating_sub(before).saturating_sub(1) as usize);
        }
    }
    for refusal in refused {
        *missing.entry(steps.partition_point(|step| step.position < refusal.position)).or_default() += 1;
    }
    let mut holes = Vec::new();
    for number in 1..steps.len() {
        let [before, state] = [number - 1, number].map(|it| &states[steps[it].position]);
        let inputs = missing.get(&number).copied().unwrap_or_default();
        // A new DC schedules at once.
        if inputs > 0 || (!state.is_scheduler_input() && state.dc_uuid != before.dc_uuid) {
            steps[number].follows_gap = true;
            holes.push(Hole { from: steps[number - 1].time, to: steps[number].time, inputs });
        }
    }
    holes
}

/// The times of the lines that name an input which the archive lacks.
fn announced_and_absent(record: &Record) -> Vec<i64> {
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let present = record.index.states.iter().into_group_map_by(|state| stem(state.file_name()));
    let mut last_named: FxHashMap<String, i64> = FxHashMap::default();
    let (mut times, mut last_of_writer) = (Vec::new(), FxHashMap::default());
    for line in &record.lines {
        let Event::Calculated { input, .. } = &line.entry.event else { continue };
        // An input that has not changed is named again, and one line can be in several logs.
        let is_repeated = last_of_writer.insert(record.writer(line), input) == Some(input)
            || last_named.insert(stem(input), line.at).is_some_and(|at| line.at - at <= SLACK);
        let is_it = |state: &&State| state.time.is_some_and(|time| time.abs_diff(line.at) <= SLACK.unsigned_abs());
        if !is_repeated && !present.get(&stem(input)).is_some_and(|states| states.iter().any(is_it)) {
            times.push(line.at);
        }
    }
    times
}

pub(super) fn of_states(record: &Record, holes: &[Hole], refused: &[Refused]) -> Vec<RecordGap> {
    let of_hole = |&Hole { from, to, inputs }: &Hole| {
        let [from, to] = [from, to].map(|at| record.time(at));
        let what = if inputs == 0 { "the inputs of another DC".to_owned() } else { count(inputs, "scheduler input") };
        let text = format!(
            "The archive lacks {what} between {} and {}, so causes and downtime may be missing there.",
            from.local,
            to.beside(&from)
        );
        RecordGap { text, span: Some([from, to]) }
    };
    let unreadable = record.index.unreadable.iter().map(|Unreadable { member, reason }| format!("{member} {reason}."));
    let refused =
        refused.iter().map(|it| format!("{} cannot be read: {}.", record.index.states[it.position].member, it.why));
    let undated = record.index.states.iter().filter(|state| state.is_time_estimated).count();
    let undated = (undated > 0).then(|| {
        format!(
            "Copying has lost the time of {}, so what is told from there may have come later.",
            count(undated, "file")
        )
    });
    let others = unreadable.chain(refused).chain(undated).map(|text| RecordGap { text, span: None });
    holes.iter().map(of_hole).chain(others).collect()
}

/// `span` is that of all that is told.
pub(super) fn of_coverage(record: &Record, steps: &[Step], cast: &Cast, span: [i64; 2]) -> Vec<RecordGap> {
    let mut gaps = Vec::new();
    let mut add = |text: String, span: Option<[i64; 2]>| {
        gaps.push(RecordGap { text, span: span.map(|span| span.map(|at| record.time(at))) });
    };
    let local = |at: i64| record.time(at).local;
    let is_input = |step: &&Step| record.index.states[step.position].is_scheduler_input();
    let absent = announced_and_absent(record);
    match (steps.iter().find(is_input), steps.last()) {
        (Some(first), Some(last)) => {
            if absent.first().is_some_and(|&at| at < first.time) {
                let text = format!(
                    "The inputs begin at {}. What came before has no cause, and is not counted as downtime.",
                    local(first.time)
                );
                add(text, Some([span[0], first.time]));
            }
            if absent.last().is_some_and(|&at| at > last.time) {
                add(
                    format!("The inputs end at {}. What came after has no cause.", local(last.time)),
                    Some([last.time, span[1]]),
                );
            }
        }
        _ => add(
            "There is no scheduler input, so causes and downtimes are unknown. They are on the node that was DC."
                .to_owned(),
            None,
        ),
    }
    if let Some((first, last)) = record.lines.first().zip(record.lines.last()) {
        if steps.is_empty() && record.lines.iter().any(|line| !line.entry.stamp.has_year()) {
            add("The log's lines have no year, so the one shown is a guess from the file's time.".to_owned(), None);
        }
        let writers: Vec<&str> = record.lines.iter().filter_map(|line| record.writer(line)).unique().collect();
        let silent =
            cast.nodes.iter().map(|(name, _)| name).filter(|it| !writers.iter().any(|writer| is_same_host(writer, it)));
        if let Some(nodes) = list_of_any(silent) {
            add(format!("There is no log of {nodes}."), None);
        }
        if let Some(step) = steps.iter().find(is_input).filter(|step| step.time.saturating_add(SLACK) < first.at) {
            add(format!("The logs begin only at {}.", local(first.at)), Some([step.time, first.at]));
        }
        if let Some(step) = steps.iter().rfind(is_input).filter(|step| step.time.saturating_sub(SLACK) > last.at) {
            add(format!("The logs end at {}.", local(last.at)), Some([last.at, step.time]));
        }
    } else {
        add("There is no log, so the result of a fencing is inferred, and some times are estimates.".to_owned(), None);
    }
    if record.options.time_zone.is_none() && !steps.is_empty() {
        add(
            "Nothing tells the cluster's time zone, so times and date rules are in UTC until you set one.".to_owned(),
            None,
        );
    }
    gaps
}

/// What was read, and how the time zone is known.
pub(super) fn sources(record: &Record) -> String {
    let states = &record.index.states;
    let inputs = states.iter().filter(|state| state.is_scheduler_input()).count();
    let logs = record.lines.iter().map(|line| line.log).unique().count();
    let read = [(inputs, "scheduler input"), (states.len() - inputs, "CIB"), (logs, "log")];
    let read = list(read.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)));
    if states.is_empty() && record.options.time_zone.is_none() {
        return format!("Read from {read}. Times are those of the lines, in a zone that nothing tells.");
    }
    let how = match record.clocks.source {
        _ if record.options.time_zone != record.clocks.zone => "as asked",
        ZoneSource::Unknown => "for want of the cluster's zone",
        ZoneSource::Named => "which the archive names",
        ZoneSource::MatchedLines => "inferred by matching log lines to states",
        ZoneSource::Stamps => "as the logs state",
        ZoneSource::LastWritten => "inferred from when the configuration was written",
    };
    let zone = record.options.time_zone.as_deref().unwrap_or("UTC");
    let zone = if zone.starts_with(['+', '-']) { format!("UTC{zone}") } else { zone.to_owned() };
    format!("Read from {read}. Times are in {zone}, {how}.")
}
