//! One thing that happened, before it is put into words.

use base::Text;
use pacemaker_logs::{Client, Exit, ExitReason, LoggedTask};
use report::Basis;
use rustc_hash::FxHashMap;

use super::edits::{Command, Edit};
use super::record::Source;
use super::sight::{Presence, Site, Standing, Unit};

pub(super) struct Occurrence {
    /// The first step that shows it, or that comes after it.
    pub step: usize,
    pub at: i64,
    pub rank: Rank,
    /// Inferred if no record dates it.
    pub basis: Basis,
    /// How many seconds before `at` its effects began.
    pub lead: i64,
    pub what: What,
    pub effects: Vec<Effect>,
    pub sources: Vec<Source>,
    pub notes: Vec<Note>,
    /// The steps whose scheduling may have decided it, the most telling first.
    pub suspects: Vec<usize>,
    /// The step that did, and the engine's reason.
    pub cause: Option<(usize, Option<String>)>,
}

/// The order within one second of one step. A state shows what the last transition did, and then what set off its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Premise,
    Fencing,
    /// It ends before the stop on its source.
    Migration,
    Demotion,
    Stop,
    /// A start or a promotion.
    Arrival,
    Trigger,
    Sequel,
}

#[derive(Clone, Debug)]
pub(super) enum What {
    /// It has effects, and is not told.
    Nothing,
    Beginning,
    Failure {
        site: Site,
        task: LoggedTask,
        exit: Exit,
        is_probe: bool,
    },
    Cleared {
        site: Site,
        has_expired: bool,
    },
    Command(Command),
    Circumstance(Edit),
    Nodes(Turn, Vec<Text>),
    Quorum {
        is_present: bool,
    },
    NewDc(Text),
    Split {
        dc: Text,
        nodes: Vec<Text>,
        has_quorum: bool,
    },
    FencingAsked(Text, Client),
    Fenced(Text),
    /// Somebody has vouched that it is off.
    FencingConfirmed(Text),
    FencingFailed(Text),
    /// An operation that succeeded. Folding makes shifts of these.
    Act(Site, LoggedTask),
    /// A probe finds it active, and the cluster did not start it.
    Found(Site),
    Shift(Shift),
    StaysDown {
        service: Text,
    },
    /// The last state calls for it.
    Planned {
        name: Text,
        predicate: String,
    },
    FencingDue(Text),
}

/// What a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Turn {
    Joins,
    IsLost,
    /// Nothing tells whether it shut down.
    DropsOut,
    BeginsToShutDown,
    HasShutDown,
}

/// Some units of one service change their places or roles alike.
#[derive(Clone, Debug)]
pub(super) struct Shift {
    pub kind: ShiftKind,
    pub units: Vec<Text>,
    /// Where they are afterwards, or where they stop or are demoted.
    pub nodes: Vec<Text>,
    /// Where they, or the promoted role, were before. For a start, where they still are.
    pub from: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ShiftKind {
    Start,
    Stop,
    Move,
    Migration,
    Restart,
    Promotion,
    Demotion,
}

#[derive(Clone, Debug)]
pub(super) enum Effect {
    Post(Site, Standing),
    Wish(Text, Standing),
    Node(Text, Presence),
    Fenced(Text),
}

/// What adds to an occurrence.
#[derive(Clone, Debug)]
pub(super) enum Note {
    /// A position among the record's lines.
    Line(usize),
    ExitReason(ExitReason),
    /// A fencing fails for the last time at this line.
    LastFailure(usize),
    /// The node's own log has nothing after this line, until it starts again.
    BreaksOff(usize),
    OtherSide,
}

impl Occurrence {
    pub(super) fn new(step: usize, at: i64, rank: Rank, what: What) -> Occurrence {
        let (effects, sources, notes, suspects) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let basis = Basis::Recorded;
        Occurrence { step, at, rank, basis, lead: 0, what, effects, sources, notes, suspects, cause: None }
    }

    pub(super) fn is_told(&self) -> bool {
        !matches!(self.what, What::Nothing)
    }

    /// No state bears it out.
    pub(super) fn is_hearsay(&self) -> bool {
        self.sources.iter().all(|source| matches!(source, Source::Line(_)))
    }

    pub(super) fn is_logged(&self) -> bool {
        self.sources.iter().any(|source| matches!(source, Source::Line(_)))
    }
}

impl What {
    /// Whether the cluster does it of its own accord, in answer to something else.
    pub(super) fn is_consequence(&self) -> bool {
        match self {
            What::Failure { task, is_probe, .. } => *is_probe || *task != LoggedTask::Monitor,
            What::Nodes(turn, _) => *turn == Turn::HasShutDown,
            What::Fenced(_) | What::FencingFailed(_) | What::Act(..) | What::Found(_) | What::Shift(_) => true,
            What::StaysDown { .. } | What::Planned { .. } | What::FencingDue(_) => true,
            _ => false,
        }
    }
}

impl Rank {
    pub(super) fn of(task: LoggedTask) -> Rank {
        match task {
            LoggedTask::Demote => Rank::Demotion,
            LoggedTask::Stop | LoggedTask::MigrateTo => Rank::Stop,
            LoggedTask::MigrateFrom => Rank::Migration,
            LoggedTask::Start | LoggedTask::Monitor | LoggedTask::Promote => Rank::Arrival,
        }
    }
}

/// What a unit is after an operation has succeeded.
pub(super) fn standing_after(task: LoggedTask) -> Standing {
    match task {
        LoggedTask::Stop | LoggedTask::MigrateTo => Standing::Stopped,
        LoggedTask::Promote => Standing::Promoted,
        LoggedTask::Start | LoggedTask::MigrateFrom | LoggedTask::Demote | LoggedTask::Monitor => Standing::Running,
    }
}

/// Every node and unit that the record knows, as it last knew them.
#[derive(Default)]
pub(super) struct Cast {
    /// With their ids.
    pub nodes: Vec<(Text, Text)>,
    pub units: Vec<Unit>,
    positions: FxHashMap<Text, usize>,
}

impl Cast {
    pub(super) fn add_unit(&mut self, unit: &Unit) {
        let at = *self.positions.entry(unit.name.clone()).or_insert(self.units.len());
        if at == self.units.len() {
            self.units.push(unit.clone());
        } else if unit.service.is_some() {
            self.units[at] = unit.clone();
        }
    }

    pub(super) fn position(&self, unit: &str) -> Option<usize> {
        self.positions.get(unit).copied()
    }

    pub(super) fn unit(&self, name: &str) -> Option<&Unit> {
        Some(&self.units[self.position(name)?])
    }

    /// A name that is no unit's stands for itself.
    pub(super) fn service_of<'a>(&'a self, name: &'a Text) -> &'a Text {
        self.unit(name).and_then(|unit| unit.service.as_ref()).unwrap_or(name)
    }

    pub(super) fn is_whole_service(&self, units: &[Text]) -> bool {
        let service = units.first().map(|unit| self.service_of(unit));
        self.units.iter().filter(|unit| unit.service.as_ref() == service).count() == units.len()
    }
}
