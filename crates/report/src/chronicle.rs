//! What happened to a cluster, as its archive tells it.

use serde::{Deserialize, Serialize};

/// Which part of a chronicle to tell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct ChronicleQuery {
    /// A local time. An incident that reaches into the span is told whole.
    pub from: Option<String>,
    pub to: Option<String>,
    /// Only what happened to this resource, with what led to it.
    pub resource: Option<String>,
    /// Only the incidents in which this node has a part.
    pub node: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Chronicle {
    /// The answer, in a sentence or two.
    pub headline: String,
    pub from: LocalTime,
    pub to: LocalTime,
    /// What was read, and how the time zone is known.
    pub sources: String,
    /// As the option `time_zone` takes it.
    pub time_zone: String,
    pub incidents: Vec<Incident>,
    /// Of the services that were ever down, the longest first.
    pub downtimes: Vec<Downtime>,
    pub gaps: Vec<RecordGap>,
    /// What still stands in the latest state, whatever span was asked for.
    pub left_behind: Vec<Remnant>,
    /// The nodes, then the services.
    pub lanes: Vec<Lane>,
    /// The states in the span, in order. Any question can be put to each.
    pub states: Vec<RecordedState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct LocalTime {
    /// Seconds since 1970.
    pub unix: i64,
    /// On the cluster's clocks, as `2025-03-01 09:30:00`.
    pub local: String,
}

/// How something is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// A CIB or a log says so.
    #[default]
    Recorded,
    /// whynode concludes it, or estimates its time.
    Inferred,
}

/// A root, and all that followed from it or came while the cluster was still busy with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Incident {
    pub from: LocalTime,
    pub to: LocalTime,
    /// One sentence: the root and the gravest of what followed.
    pub title: String,
    pub happenings: Vec<Happening>,
    /// The outages that began in it.
    pub outages: Vec<ServiceOutage>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Happening {
    pub time: LocalTime,
    pub kind: HappeningKind,
    pub basis: Basis,
    /// A clause, such as `web moves from alder to birch`.
    pub text: String,
    /// What follows "because". It comes from the engine, and so is always inferred.
    pub cause: Option<String>,
    /// The scheduler input that calls for it.
    pub decided_by: Option<Citation>,
    /// The resources that it is about, and the services that hold them.
    pub resources: Vec<String>,
    pub nodes: Vec<String>,
    pub remarks: Vec<Remark>,
    pub citations: Vec<Citation>,
    /// The member of the archive whose scores and plan decided it, or else the first that shows it.
    pub state: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum HappeningKind {
    /// The record begins, with work in hand.
    #[default]
    Beginning,
    Failure,
    Cleanup,
    /// A change of the configuration, or a request to fence.
    Command,
    /// An attribute, a ticket or the time, where that sets something off.
    Circumstance,
    NodeLost,
    NodeLeft,
    NodeJoined,
    Split,
    Quorum,
    NewDc,
    Fencing,
    FencingFailed,
    Start,
    Stop,
    Move,
    Restart,
    Promotion,
    Demotion,
    /// The scheduler calls for it, and the record does not show it done.
    Undone,
}

/// A sentence that adds to a happening.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Remark {
    pub text: String,
    pub basis: Basis,
    pub citation: Option<Citation>,
}

/// Where the archive shows something.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Citation {
    /// The path in the archive.
    pub member: String,
    /// Its name; if that is not enough, with one of its folders, or with more of the path.
    pub label: String,
    /// From 1, after unpacking.
    pub line: Option<usize>,
    /// What was understood of a log's line. The line itself may hold a secret, and is never kept.
    pub understood: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Downtime {
    pub service: String,
    /// Of all its outages that were not asked for, within the span.
    pub seconds: i64,
    /// A clause, such as `db was down for 12 seconds`.
    pub text: String,
    pub basis: Basis,
    pub outages: Vec<ServiceOutage>,
}

/// A time in which a member of a service ran nowhere, or in which nothing was promoted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct ServiceOutage {
    pub service: String,
    pub from: LocalTime,
    /// Absent if it lasts to the end of the record.
    pub to: Option<LocalTime>,
    pub seconds: i64,
    /// The service was disabled.
    pub is_asked_for: bool,
    /// Inferred if either end is an estimate.
    pub basis: Basis,
    /// A clause, such as `db for 12 seconds`.
    pub text: String,
}

/// Something that the archive lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct RecordGap {
    pub text: String,
    /// Absent if it is not about a span of time.
    pub span: Option<[LocalTime; 2]>,
}

/// Something that outlasts the incidents, such as a ban or a fail count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Remnant {
    pub text: String,
    pub remedy: Option<String>,
    pub resources: Vec<String>,
    pub nodes: Vec<String>,
    pub citation: Citation,
}

/// One node or service along the time axis.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Lane {
    pub name: String,
    pub is_node: bool,
    /// In order, each beginning where the last ends. One that is shorter than a second has no length.
    pub stretches: Vec<LaneStretch>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct LaneStretch {
    pub from: LocalTime,
    pub to: LocalTime,
    pub condition: LaneCondition,
    /// Such as `on alder`, `promoted on birch` or `fenced`.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum LaneCondition {
    /// A node is online, or a service runs.
    #[default]
    Up,
    /// A node is in standby or in maintenance.
    Resting,
    /// A node has shut down, or a service is disabled or has yet to start.
    Off,
    /// A node is lost, or a service has an outage.
    Down,
    Fenced,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct RecordedState {
    pub time: LocalTime,
    pub member: String,
}

/// What was understood of one line of a log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct LogEntry {
    pub time: LocalTime,
    pub citation: Citation,
}

impl LocalTime {
    /// As `09:30:00` if it is on the same day as `beside`.
    pub fn beside(&self, beside: &LocalTime) -> &str {
        match self.local.split_once(' ') {
            Some((day, clock)) if beside.local.starts_with(day) => clock,
            _ => &self.local,
        }
    }
}

impl std::fmt::Display for Citation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.label)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}
