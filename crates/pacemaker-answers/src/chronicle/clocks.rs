//! The cluster's time zone. An input is dated in UTC, and the line that announces it by the wall clock.

use base::span::FileId;
use base::words::is_same_host;
use input::archive::{Index, State};
use itertools::Itertools;
use pacemaker_cib::ids::base_name;
use pacemaker_cib::time::{DAY, HOUR, Instant, MINUTE, TimeZone};
use pacemaker_logs::{Entry, Event, Log, Stamp};
use rustc_hash::FxHashMap;

/// Every zone is a whole number of these from UTC.
const QUARTER_HOUR: i64 = 15 * MINUTE;
const FARTHEST_ZONE: i64 = 14 * HOUR;
/// How long after the date of its input the scheduler's line can come.
const SCHEDULING_SECONDS: i64 = 30;
/// How far a log whose lines have no year is taken to outlast the last state.
const LOGS_OUTLAST: i64 = 90 * DAY;
const MOST_WRITES_TRIED: usize = 8;
/// One zone for each common way of changing the clocks.
const CHANGING_ZONES: [&str; 14] = [
    "Europe/Berlin", "Europe/London", "Europe/Helsinki", "America/New_York", "America/Chicago", "America/Denver",
    "America/Los_Angeles", "America/Halifax", "America/Anchorage", "America/Santiago", "Australia/Sydney",
    "Australia/Adelaide", "Pacific/Auckland", "Asia/Jerusalem",
];

/// How an archive's wall clocks stand to UTC.
#[derive(Clone, Debug, Default)]
pub struct Clocks {
    /// As `TimeZone::parse` reads it.
    pub zone: Option<String>,
    pub(super) source: ZoneSource,
    /// For each log that is known not to keep that zone's time, its seconds east of UTC.
    own_offsets: Vec<Option<i64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ZoneSource {
    #[default]
    Unknown,
    Named,
    MatchedLines,
    Stamps,
    LastWritten,
}

/// At this time the clocks were so many seconds east of UTC.
#[derive(Clone, Copy)]
struct Reading {
    at: i64,
    offset: i64,
}

impl Reading {
    /// `wall` is what the clocks showed up to `lag` seconds after `at`.
    fn of(at: i64, wall: i64, lag: i64) -> Option<Reading> {
        let difference = wall.checked_sub(at).filter(|it| it.abs() <= FARTHEST_ZONE + lag)?;
        let offset = (difference + QUARTER_HOUR / 2).div_euclid(QUARTER_HOUR) * QUARTER_HOUR;
        (-2..=lag).contains(&(difference - offset)).then_some(Reading { at, offset })
    }

    fn fits(self, zone: &TimeZone) -> bool {
        zone.offset_at(Instant(self.at)) == self.offset
    }
}

impl Clocks {
    pub fn infer(index: &Index, logs: &[Log]) -> Clocks {
        let inputs = index.states.iter().into_group_map_by(|state| state.file_name());
        let inputs: FxHashMap<&str, Vec<&State>> = inputs.into_iter().collect();
        let by_log: Vec<Vec<Reading>> = logs.iter().map(|log| matched_lines(log, &inputs)).collect();
        let (mut readings, mut source) = (by_log.concat(), ZoneSource::MatchedLines);
        if readings.is_empty() {
            readings = index.states.last().and_then(|state| matched_operations(state, logs)).unwrap_or_default();
        }
        if readings.is_empty() && index.zone.is_none() {
            (readings, source) = (logs.iter().flat_map(stated_offsets).collect(), ZoneSource::Stamps);
            if readings.is_empty() {
                (readings, source) = (last_writes(&index.states), ZoneSource::LastWritten);
            }
        }
        let fitting = |name: &str| {
            TimeZone::parse(name).map_or(0, |zone| readings.iter().filter(|reading| reading.fits(&zone)).count())
        };
        let (zone, source) = match (&index.zone, commonest(&readings)) {
            (Some(named), _) if fitting(named) * 2 >= readings.len() => (named.clone(), ZoneSource::Named),
            (_, Some(offset)) => {
                let is_steady = readings.iter().all(|reading| reading.offset == offset);
                let changing = CHANGING_ZONES.into_iter().find(|name| !is_steady && fitting(name) == readings.len());
                (changing.map_or_else(|| offset_name(offset), str::to_owned), source)
            }
            (_, None) => return Clocks::default(),
        };
        let own_offsets = own_offsets(index, &by_log, &TimeZone::parse(&zone).unwrap_or_default());
        Clocks { zone: Some(zone), source, own_offsets }
    }

    /// When a line of a log was written. `zone` is that of the logs, and `latest` the [`latest_line`].
    pub(super) fn time_of(&self, log: usize, stamp: Stamp, zone: &TimeZone, latest: i64) -> Option<i64> {
        let wall = wall_seconds(stamp, latest)?;
        let offset = stamp.offset.map(i64::from).or(self.own_offsets.get(log).copied().flatten());
        Some(offset.map_or_else(|| zone.instant_of(wall).0, |offset| wall - offset))
    }
}

/// The latest wall clock that a line without a year is taken to show. With no state, a log ends when it was `written`.
pub(super) fn latest_line(last_state: Option<i64>, written: Option<i64>) -> i64 {
    match last_state {
        Some(time) => time.saturating_add(LOGS_OUTLAST),
        None => written.map_or(LOGS_OUTLAST, |time| time.saturating_add(DAY)),
    }
}

fn wall_seconds(stamp: Stamp, latest: i64) -> Option<i64> {
    Some(stamp.wall_ms(latest.saturating_mul(1000))?.div_euclid(1000))
}

fn matched_lines(log: &Log, inputs: &FxHashMap<&str, Vec<&State>>) -> Vec<Reading> {
    let matched = |entry: &Entry| {
        let Event::Calculated { input, .. } = &entry.event else { return None };
        let is_writers =
            |state: &&&State| state.node.as_ref().zip(entry.host.as_ref()).is_none_or(|(a, b)| is_same_host(a, b));
        inputs.get(input.as_str())?.iter().filter(is_writers).find_map(|state| {
            Reading::of(state.time?, wall_seconds(entry.stamp, state.time?.saturating_add(DAY))?, SCHEDULING_SECONDS)
        })
    };
    without_strays(log.entries.iter().filter_map(matched).collect())
}

/// A node that was never DC has no inputs, but a CIB dates the last operation of each resource.
fn matched_operations(state: &State, logs: &[Log]) -> Option<Vec<Reading>> {
    let mut last_lines = FxHashMap::default();
    for entry in logs.iter().flat_map(|log| &log.entries) {
        if let Event::Operation { resource, task, node, .. } = &entry.event {
            last_lines.insert((resource.as_str(), task.name(), node.as_deref().or(entry.host.as_deref())), entry.stamp);
        }
    }
    let text = (!last_lines.is_empty()).then(|| state.text().ok())??;
    let cib = input::xml::parse(&text, FileId::default()).ok()?;
    let mut readings = Vec::new();
    let nodes = cib.descendants().filter(|element| element.name == "node_state");
    let parts = nodes.flat_map(|node| node.descendants().map(move |part| (node.get("uname"), part)));
    for (node, history) in parts.filter(|(_, part)| part.name == "lrm_resource") {
        readings.extend(history.children.iter().filter_map(|operation| {
            let number = |name| operation.get(name)?.parse::<u32>().ok().map(i64::from);
            let ended = number("last-rc-change")? + number("exec-time").unwrap_or_default() / 1000;
            // Older releases name no node in an operation.
            let node = operation.get("on_node").or(node);
            let stamp = last_lines.get(&(base_name(history.id()), operation.get("operation")?, node))?;
            Reading::of(ended, wall_seconds(*stamp, ended + DAY)?, 2)
        }));
    }
    Some(without_strays(readings))
}

/// A few lines match by chance. Summer time is the only true difference.
fn without_strays(mut readings: Vec<Reading>) -> Vec<Reading> {
    let usual = commonest(&readings).unwrap_or_default();
    readings.retain(|reading| [0, HOUR].contains(&(reading.offset - usual).abs()));
    readings
}

fn stated_offsets(log: &Log) -> impl Iterator<Item = Reading> {
    log.entries.iter().filter_map(|entry| {
        let offset = i64::from(entry.stamp.offset?);
        Some(Reading { at: wall_seconds(entry.stamp, 0)? - offset, offset })
    })
}

/// A change of the configuration is stamped by the wall clock, and sets the scheduler off at once.
fn last_writes(states: &[State]) -> Vec<Reading> {
    let is_fresh = |&position: &usize| {
        let (state, before) = (&states[position], position.checked_sub(1).map(|before| &states[before]));
        let is_changed = before.map_or(state.epoch.num_updates == 0, |before| before.epoch.epoch != state.epoch.epoch);
        state.is_scheduler_input() && is_changed
    };
    let reading = |position: usize| {
        let (at, text) = (states[position].time?, states[position].text().ok()?);
        let (stamp, _) = Stamp::read(text.split_once("cib-last-written=\"")?.1)?;
        Reading::of(at, wall_seconds(stamp, at)? + SCHEDULING_SECONDS, SCHEDULING_SECONDS)
    };
    let fresh: Vec<usize> = (0..states.len()).filter(is_fresh).collect();
    fresh.iter().rev().step_by(fresh.len().div_ceil(MOST_WRITES_TRIED).max(1)).copied().filter_map(reading).collect()
}

fn commonest(readings: &[Reading]) -> Option<i64> {
    let counts = readings.iter().map(|reading| reading.offset).sorted_unstable().dedup_with_count();
    counts.max().map(|(_, offset)| offset)
}

/// A node may keep another time than the rest. Its logs that name no input go by those that do.
fn own_offsets(index: &Index, by_log: &[Vec<Reading>], zone: &TimeZone) -> Vec<Option<i64>> {
    let own = |readings: &[Reading]| commonest(readings).filter(|_| !readings.iter().any(|it| it.fits(zone)));
    let logs = || index.logs.iter().zip(by_log);
    let of_nodes = logs().filter(|(_, readings)| !readings.is_empty());
    let of_nodes: FxHashMap<&String, Option<i64>> =
        of_nodes.filter_map(|(log, readings)| Some((log.node.as_ref()?, own(readings)))).collect();
    logs()
        .map(|(log, readings)| if readings.is_empty() { *of_nodes.get(log.node.as_ref()?)? } else { own(readings) })
        .collect()
}

fn offset_name(offset: i64) -> String {
    let minutes = offset.abs() / MINUTE;
    format!("{}{:02}:{:02}", if offset < 0 { '-' } else { '+' }, minutes / 60, minutes % 60)
}
