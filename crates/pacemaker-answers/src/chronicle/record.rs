//! An archive's states and log lines, on one clock.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::archive::{Index, file_name};
use itertools::Itertools;
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::time::{Civil, Instant, TimeZone};
use pacemaker_forms::Document;
use pacemaker_logs::{Entry, Log, Stamp};
use pacemaker_simulate::situation::{Situation, bad_time};
use report::{Citation, LocalTime, LogEntry, Options};
use rustc_hash::FxHashMap;

use super::clocks::{Clocks, latest_line};

pub struct Record<'a> {
    pub(super) index: &'a Index,
    pub(super) clocks: &'a Clocks,
    /// With the zone that times are shown in.
    pub(super) options: Options,
    pub(super) zone: TimeZone,
    /// The zone that the cluster's clocks keep.
    written_in: TimeZone,
    /// Of all logs, in order of time.
    pub(super) lines: Vec<Line<'a>>,
    /// How many members could go by each label.
    labels: FxHashMap<String, usize>,
}

pub(super) struct Line<'a> {
    pub at: i64,
    /// A position among the index's logs.
    pub log: usize,
    pub entry: &'a Entry,
}

pub(super) struct OpenState {
    pub text: String,
    pub document: Document,
    pub situation: Situation,
}

/// Where the record shows something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// By its position among the index's states.
    State { position: usize, line: Option<usize> },
    /// A position in [`Record::lines`].
    Line(usize),
}

impl<'a> Record<'a> {
    /// `logs` are in the order of the index's. Of `options`, the release and the time zone count.
    pub fn new(index: &'a Index, logs: &'a [Log], clocks: &'a Clocks, options: &Options) -> Result<Self, Diagnostic> {
        let time_zone = options.time_zone.clone().or_else(|| clocks.zone.clone());
        let parse = |name: Option<&str>| name.map(TimeZone::parse).transpose().map_err(bad_time);
        let zone = parse(time_zone.as_deref())?.unwrap_or_default();
        // A zone that was asked for changes how times are shown, and not when a line was written.
        let written_in = parse(clocks.zone.as_deref())?.unwrap_or_else(|| zone.clone());
        let last_state = index.states.iter().rev().find_map(|state| state.time);
        let mut lines = Vec::new();
        for (log, (understood, file)) in logs.iter().zip(&index.logs).enumerate() {
            let latest = latest_line(last_state, file.modified.or(options.now));
            let line = |entry: &'a Entry| {
                Some(Line { at: clocks.time_of(log, entry.stamp, &written_in, latest)?, log, entry })
            };
            lines.extend(understood.entries.iter().filter_map(line));
        }
        lines.sort_by_key(|line| line.at);
        let mut counts = FxHashMap::default();
        let members = index.states.iter().map(|it| &it.member).chain(index.logs.iter().map(|it| &it.member));
        members.flat_map(|member| labels(member)).for_each(|label| *counts.entry(label).or_default() += 1);
        let options = Options { time_zone, release: options.release, ..Options::default() };
        Ok(Record { index, clocks, options, zone, written_in, lines, labels: counts })
    }

    /// What was understood of the lines in a span of time, both ends included.
    pub fn log_entries(&self, from: i64, to: i64) -> Vec<LogEntry> {
        let entry = |at: usize| LogEntry { time: self.time(self.lines[at].at), citation: self.cite(Source::Line(at)) };
        self.lines_within(from, to).map(entry).collect()
    }

    pub(super) fn lines_within(&self, from: i64, to: i64) -> std::ops::Range<usize> {
        self.lines.partition_point(|line| line.at < from)..self.lines.partition_point(|line| line.at <= to)
    }

    /// The time of a stamp in a CIB.
    pub(super) fn time_of(&self, stamp: Stamp) -> Option<i64> {
        Some(self.written_in.instant_of(stamp.wall_ms(0)? / 1000).0)
    }

    /// The machine that wrote a line.
    pub(super) fn writer(&self, line: &Line<'a>) -> Option<&'a str> {
        line.entry.host.as_deref().or(self.index.logs[line.log].node.as_deref())
    }

    pub(super) fn open(&self, position: usize) -> Result<OpenState, Diagnostic> {
        self.open_beside(position, &[])
    }

    /// With corosync.conf and SBD's settings, which bear only on what the state calls for. Bad ones cost no state.
    pub(super) fn open_with_settings(&self, position: usize) -> Result<OpenState, Diagnostic> {
        let companions = self.index.companions_of(Some(&self.index.states[position]));
        let settings = companions.into_iter().filter(|companion| companion.holds_settings());
        let settings: Vec<Cow<str>> = settings.map(|companion| String::from_utf8_lossy(&companion.bytes)).collect();
        self.open_beside(position, &settings).or_else(|_| self.open(position))
    }

    fn open_beside(&self, position: usize, others: &[Cow<str>]) -> Result<OpenState, Diagnostic> {
        let state = &self.index.states[position];
        let text = state.text()?;
        let installed = self.index.release.as_ref().filter(|_| !text.contains("dc-version"));
        let release = self.options.release.or_else(|| installed?.parse().ok());
        let no_cib = || Diagnostic::error("no-configuration", Span::NOWHERE, "it holds no CIB");
        let texts: Vec<&str> = std::iter::once(text.as_str()).chain(others.iter().map(|other| &**other)).collect();
        let input::Input::Pacemaker(input) = input::load(&texts)? else { return Err(no_cib()) };
        let document = pacemaker_forms::read(input, release.map(Behaviours::of))?.cibs.pop().ok_or_else(no_cib)?;
        let situation = Situation::read(&document, &Options { now: state.time, ..self.options.clone() })?;
        Ok(OpenState { text, document, situation })
    }

    pub(super) fn time(&self, unix: i64) -> LocalTime {
        let wall = unix.saturating_add(self.zone.offset_at(Instant(unix)));
        LocalTime { unix, local: Civil::from_seconds(wall).to_string() }
    }

    pub(super) fn cite(&self, source: Source) -> Citation {
        let (member, line, understood) = match source {
            Source::State { position, line } => (&self.index.states[position].member, line, None),
            Source::Line(at) => {
                let Line { log, entry, .. } = self.lines[at];
                (&self.index.logs[log].member, Some(entry.line), Some(entry.to_string()))
            }
        };
        let label = labels(member).find(|label| self.labels.get(label) == Some(&1));
        Citation { member: member.clone(), label: label.unwrap_or_else(|| member.clone()), line, understood }
    }
}

impl OpenState {
    pub(super) fn line_of(&self, span: Span) -> Option<usize> {
        let before = self.text.get(..span.bytes().start).filter(|_| !span.is_nowhere())?;
        Some(memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1)
    }
}

/// The shortest first.
fn labels(path: &str) -> impl Iterator<Item = String> {
    /// A label with more folders would be no help.
    const MOST_FOLDERS: usize = 12;
    let name = file_name(path);
    let endings = path.rmatch_indices('/').take(MOST_FOLDERS).map(|(at, _)| path[at + 1..].to_owned());
    let in_folders = path.rsplit('/').skip(1).take(MOST_FOLDERS).map(move |folder| format!("{folder}/{name}"));
    [name.to_owned()].into_iter().chain(in_folders).chain(endings).unique()
}
