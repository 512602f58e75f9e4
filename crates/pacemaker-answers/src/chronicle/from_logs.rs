//! What the logs add: they date and bear out what the states show, and tell what no state can.

use std::mem::discriminant;

use base::Text;
use base::words::is_same_host;
use itertools::Itertools;
use pacemaker_cib::time::{HOUR, MINUTE};
use pacemaker_logs::{Client, Daemon, Event, Exit, Fencing, FencingResult, LoggedTask};
use report::Basis;
use rustc_hash::FxHashMap;

use super::from_states::PRELUDE;
use super::occurrence::{Cast, Effect, Note, Occurrence, Rank, Turn, What, standing_after};
use super::record::{Line, Record, Source};
use super::sight::{Presence, Site, Standing};
use super::step::Step;

/// How far apart two records of one thing can be, as the clocks of nodes differ.
const SLACK: i64 = 5;
/// For so long after it starts, a node tells of all its peers as if they had just come.
const STARTING: i64 = MINUTE;
/// How long before a loss, a timeout or a fencing a line can be that bears on it.
const RUN_UP: i64 = 3 * MINUTE;
const MOST_LINES_IN_RUN_UP: usize = 2000;

/// What makes two records be of the same thing, if their times agree.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Done(Site, LoggedTask),
    Failed(Site, LoggedTask),
    Gone(Text),
    Joined(Text),
    ShutsDown(Text),
    Quorum(bool),
    FencingAsked(Text),
    Fenced(Text),
    FencingFailed(Text),
}

pub(super) fn add(record: &Record, steps: &[Step], cast: &Cast, occurrences: &mut Vec<Occurrence>) {
    let mut shown: FxHashMap<Key, Vec<(i64, usize)>> = FxHashMap::default();
    for (position, occurrence) in occurrences.iter().enumerate() {
        if let Some(key) = key(&occurrence.what) {
            shown.entry(key).or_default().push((occurrence.at, position));
        }
    }
    for times in shown.values_mut() {
        times.sort_unstable();
    }
    let (heard, starts, last_lines) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    let mut listener = Listener { record, steps, cast, occurrences, shown, heard, starts, last_lines };
    for (number, line) in record.lines.iter().enumerate() {
        listener.notice_break(number);
        for what in listener.claims(line) {
            listener.take(number, what);
        }
    }
    for occurrence in occurrences {
        add_run_up(record, occurrence);
    }
}

fn key(what: &What) -> Option<Key> {
    Some(match what {
        What::Act(site, task) => Key::Done(site.clone(), *task),
        What::Failure { site, task, .. } => Key::Failed(site.clone(), *task),
        What::Nodes(Turn::Joins, nodes) => Key::Joined(nodes.first()?.clone()),
        What::Nodes(Turn::BeginsToShutDown, nodes) => Key::ShutsDown(nodes.first()?.clone()),
        What::Nodes(_, nodes) => Key::Gone(nodes.first()?.clone()),
        What::Quorum { is_present } => Key::Quorum(*is_present),
        What::FencingAsked(node, _) => Key::FencingAsked(node.clone()),
        What::Fenced(node) | What::FencingConfirmed(node) => Key::Fenced(node.clone()),
        What::FencingFailed(node) => Key::FencingFailed(node.clone()),
        _ => return None,
    })
}

struct Listener<'a> {
    record: &'a Record<'a>,
    steps: &'a [Step],
    cast: &'a Cast,
    occurrences: &'a mut Vec<Occurrence>,
    /// What the states show: its time, and its position.
    shown: FxHashMap<Key, Vec<(i64, usize)>>,
    /// What was last heard: when, and its position.
    heard: FxHashMap<Key, (i64, usize)>,
    /// When Pacemaker last started on each node.
    starts: FxHashMap<Text, i64>,
    /// The last line of each node's Pacemaker, unless that has begun to shut down.
    last_lines: FxHashMap<&'a str, Option<usize>>,
}

impl<'a> Listener<'a> {
    /// As the CIB spells it.
    fn node(&self, name: &str) -> Text {
        let known = self.cast.nodes.iter().map(|(known, _)| known);
        let found =
            known.clone().find(|known| *known == name).or_else(|| known.clone().find(|it| is_same_host(it, name)));
        found.map_or_else(|| name.into(), Text::clone)
    }

    /// A node cannot log its own loss. But its log breaks off, and Pacemaker starts again.
    fn notice_break(&mut self, number: usize) {
        let line = &self.record.lines[number];
        let Some(writer) = self.record.writer(line).filter(|_| line.entry.event.daemon() != Daemon::Corosync) else {
            return;
        };
        let last = self.last_lines.entry(writer).or_insert(Some(number));
        let before = match line.entry.event {
            Event::PacemakerShutsDown => return *last = None,
            Event::PacemakerStarts => last.replace(number),
            _ => return *last = last.map(|_| number),
        };
        let Some(before) = before.filter(|&before| self.record.lines[before].at + SLACK < line.at) else { return };
        let (node, since) = (self.node(writer), self.record.lines[before].at);
        let key = Key::Gone(node.clone());
        let is_within = |at: i64| (since - SLACK..=line.at + STARTING).contains(&at);
        if self
            .heard
            .get(&key)
            .into_iter()
            .chain(self.shown.get(&key).into_iter().flatten())
            .any(|&(at, _)| is_within(at))
        {
            return;
        }
        // It was gone by the time that another node took over from it.
        let is_takeover = |it: &&Occurrence| {
            it.rank == Rank::Arrival
                && (since + 1..line.at).contains(&it.at)
                && matches!(&it.what, What::Act(site, _) if site.node != node)
        };
        let at = self.occurrences.iter().filter(is_takeover).map(|it| it.at).min().unwrap_or(line.at - 1);
        if let Some(position) = self.add_unshown(at, &What::Nodes(Turn::DropsOut, vec![node])) {
            let loss = &mut self.occurrences[position];
            (loss.basis, loss.rank) = (Basis::Inferred, Rank::Premise);
            loss.sources.push(Source::Line(number));
            loss.notes.push(Note::BreaksOff(before));
        }
    }

    fn claims(&mut self, line: &Line<'a>) -> Vec<What> {
        let writer = self.record.writer(line).map(|name| self.node(name));
        let started = writer.as_ref().and_then(|writer| self.starts.get(writer));
        let is_starting = started.is_some_and(|&at| line.at - at <= STARTING);
        let turn = |turn, node: Text| What::Nodes(turn, vec![node]);
        let what = match &line.entry.event {
            Event::Operation { resource, task, node, exit } => {
                let node = node.as_ref().map(|node| self.node(node)).or(writer);
                let is_known = self.steps.is_empty() || self.cast.unit(resource).is_some();
                let Some(site) = node.filter(|_| is_known).map(|node| Site { unit: resource.clone(), node }) else {
                    return Vec::new();
                };
                match (*task, *exit) {
                    (LoggedTask::MigrateTo, Exit::OK) => return Vec::new(),
                    (task, Exit::OK) => What::Act(site, task),
                    (task, exit) => What::Failure { site, task, exit, is_probe: false },
                }
            }
            Event::PacemakerStarts => {
                self.starts.extend(writer.map(|writer| (writer, line.at)));
                return Vec::new();
            }
            Event::PacemakerShutsDown => {
                return writer.map(|it| turn(Turn::BeginsToShutDown, it)).into_iter().collect();
            }
            Event::NodeLost(node) => turn(Turn::DropsOut, self.node(node)),
            Event::NodeJoined(node) if !is_starting || writer == Some(self.node(node)) => {
                turn(Turn::Joins, self.node(node))
            }
            Event::Membership { left, .. } => {
                let named = |id: &u32| self.cast.nodes.iter().find(|(_, known)| known.parse() == Ok(*id));
                return left.iter().filter_map(named).map(|(node, _)| turn(Turn::DropsOut, node.clone())).collect();
            }
            Event::Quorum { is_present } if !is_starting => What::Quorum { is_present: *is_present },
            Event::FencingAsked(Fencing { target, client, .. }) if *client != Client::Controller => {
                What::FencingAsked(self.node(target), *client)
            }
            Event::FencingEnded { fencing, result: FencingResult::Done, .. } => {
                What::Fenced(self.node(&fencing.target))
            }
            Event::FencingEnded { fencing: Fencing { target, .. }, .. } | Event::FencingGivenUp(target) => {
                What::FencingFailed(self.node(target))
            }
            Event::FencingConfirmed(node) => What::FencingConfirmed(self.node(node)),
            _ => return Vec::new(),
        };
        vec![what]
    }

    fn take(&mut self, number: usize, what: What) {
        let (Some(key), at) = (key(&what), self.record.lines[number].at) else { return };
        let patience = if matches!(key, Key::FencingFailed(_)) { HOUR } else { SLACK };
        let repeated = self.heard.get(&key).filter(|(last, _)| at - last <= patience).map(|&(_, position)| position);
        let Some(position) = self.shown_at(&key, at).or(repeated).or_else(|| self.add_unshown(at, &what)) else {
            return;
        };
        let (step, occurrence) = (self.occurrences[position].step, &mut self.occurrences[position]);
        if !occurrence.is_logged() {
            let from = step.checked_sub(1).map_or(i64::MIN, |before| self.steps[before].time);
            (occurrence.at, occurrence.basis) =
                (at.clamp(from, self.steps.get(step).map_or(i64::MAX, |it| it.time)), Basis::Recorded);
            occurrence.sources.push(Source::Line(number));
        } else if matches!(what, What::FencingFailed(_)) {
            let is_given_up = |line: usize| matches!(self.record.lines[line].entry.event, Event::FencingGivenUp(_));
            let note = if is_given_up(number) { Note::Line(number) } else { Note::LastFailure(number) };
            occurrence.notes.retain(|known| discriminant(known) != discriminant(&note));
            occurrence.notes.push(note);
        }
        if matches!(what, What::FencingConfirmed(_)) {
            occurrence.what = what;
        }
        if let Key::Fenced(node) | Key::Joined(node) = &key {
            self.heard.remove(&Key::FencingFailed(node.clone()));
        }
        self.heard.insert(key, (at, position));
    }

    /// The nearest that the states show, if its step covers the time.
    fn shown_at(&self, key: &Key, at: i64) -> Option<usize> {
        let times = self.shown.get(key)?;
        let next = times.partition_point(|&(time, _)| time < at);
        let covers = |&&(time, position): &&(i64, usize)| {
            let Occurrence { step, what, basis, .. } = &self.occurrences[position];
            let is_dated = *basis == Basis::Recorded && matches!(what, What::Act(..) | What::Failure { .. });
            let (from, to) = match step.checked_sub(1) {
                Some(before) if !(is_dated && self.steps[*step].follows_gap) => {
                    (self.steps[before].time, self.steps[*step].time)
                }
                None if !is_dated => (time - PRELUDE, time),
                _ => (time, time),
            };
            (from.saturating_sub(SLACK)..=to.saturating_add(SLACK)).contains(&at)
        };
        let neighbours = times[next.saturating_sub(1)..].iter().take(2);
        neighbours.filter(covers).min_by_key(|(time, _)| time.abs_diff(at)).map(|&(_, position)| position)
    }

    fn add_unshown(&mut self, at: i64, what: &What) -> Option<usize> {
        let step = self.steps.partition_point(|step| step.time <= at);
        let is_covered = step > 0 && self.steps.get(step).is_some_and(|step| !step.follows_gap);
        let (rank, effect) = match what {
            // The states have all changes of membership. Any other is the view from the far side of a split.
            What::Nodes(..) | What::Quorum { .. } if is_covered => return None,
            What::Nodes(Turn::Joins, nodes) => (Rank::Trigger, Some(Effect::Node(nodes[0].clone(), Presence::Online))),
            What::Nodes(Turn::DropsOut, nodes) => (Rank::Trigger, Some(Effect::Node(nodes[0].clone(), Presence::Lost))),
            What::Act(site, task) => (Rank::of(*task), Some(Effect::Post(site.clone(), standing_after(*task)))),
            What::Failure { site, .. } => (Rank::Premise, Some(Effect::Post(site.clone(), Standing::Failed))),
            What::Fenced(node) | What::FencingConfirmed(node) => (Rank::Fencing, Some(Effect::Fenced(node.clone()))),
            _ => (Rank::Premise, None),
        };
        let effects = effect.into_iter().collect();
        self.occurrences.push(Occurrence { effects, ..Occurrence::new(step, at, rank, what.clone()) });
        Some(self.occurrences.len() - 1)
    }
}

/// Adds the last line of each kind that bears on it.
fn add_run_up(record: &Record, occurrence: &mut Occurrence) {
    let (at, what) = (occurrence.at, &occurrence.what);
    if !matches!(what, What::Failure { .. } | What::Nodes(..) | What::Fenced(_) | What::FencingFailed(_)) {
        return;
    }
    let has_reason = occurrence.notes.iter().any(|note| matches!(note, Note::ExitReason(_)));
    let bears = |&number: &usize| {
        let line = &record.lines[number];
        let is_by = |node: &Text| record.writer(line).is_none_or(|writer| is_same_host(writer, node));
        match (what, &line.entry.event) {
            (What::Failure { site, task, .. }, Event::Excuse { resource, task: excused, reason }) => {
                let is_its = (resource, excused) == (&site.unit, task) && is_by(&site.node) && at - line.at <= SLACK;
                is_its && !has_reason && reason.says_anything()
            }
            (What::Failure { site, exit: Exit::TimedOut, .. }, Event::HighLoad) => is_by(&site.node),
            (What::Nodes(Turn::IsLost | Turn::DropsOut, nodes), Event::TokenLost { .. }) => {
                !is_by(&nodes[0]) || record.writer(line).is_none()
            }
            (What::Nodes(Turn::IsLost | Turn::DropsOut, nodes), Event::Starved { .. } | Event::HighLoad) => {
                is_by(&nodes[0])
            }
            (What::Nodes(Turn::Joins, nodes), Event::PacemakerStarts) => is_by(&nodes[0]),
            (
                What::Fenced(node),
                Event::DeviceRan { target, has_succeeded: true, .. }
                | Event::FencingDelayed { target, .. }
                | Event::FencingAsked(Fencing { target, client: Client::Controller, .. }),
            )
            | (What::FencingFailed(node), Event::DeviceRan { target, has_succeeded: false, .. }) => {
                is_same_host(target, node) && line.at <= at + 1
            }
            _ => false,
        }
    };
    let lines = record.lines_within(at.saturating_sub(RUN_UP), at.saturating_add(1)).rev().take(MOST_LINES_IN_RUN_UP);
    let lines: Vec<usize> = lines.filter(bears).unique_by(|&it| discriminant(&record.lines[it].entry.event)).collect();
    for &number in lines.iter().rev() {
        let line = &record.lines[number];
        occurrence.lead = match line.entry.event {
            Event::TokenLost { timeout_ms } => at - line.at + i64::from(timeout_ms.unwrap_or(0) / 1000),
            Event::FencingAsked(_) => (at - line.at).max(0),
            Event::FencingDelayed { seconds, .. } => (at - line.at - i64::from(seconds)).max(0),
            _ => occurrence.lead,
        };
    }
    occurrence.notes.splice(..0, lines.into_iter().rev().map(Note::Line));
}
