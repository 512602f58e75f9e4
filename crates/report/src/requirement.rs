//! Requirements, tried over every sequence of a few events.

use serde::{Deserialize, Serialize};

use crate::{Assumption, Change, Explanation, Fix, Place};

/// What to require, and which events to try.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct TestOptions {
    /// One line each, beside those in the files. Blank lines and comments are skipped. With none at all, what runs now
    /// must keep running, and nothing may run twice.
    pub requirements: Vec<String>,
    /// The most events in one sequence. By default 1.
    pub depth: Option<usize>,
    /// By default all kinds but `site` and `fence-device`.
    pub events: Vec<EventKind>,
    /// Nodes that share a value of this attribute or label are a site. Setting it adds the loss of a site to the events.
    pub by: Option<String>,
}

/// In the order in which they are tried and told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    Crash,
    /// A node is cut off from the rest, and lives on.
    Split,
    /// A node goes into standby, or is drained.
    Standby,
    Shutdown,
    /// A node is back, from any of the above.
    Return,
    /// A running resource or task fails.
    Fail,
    /// Pacemaker: a resource fails to start again where it runs.
    FailStart,
    /// Pacemaker: a resource fails to stop.
    FailStop,
    /// All nodes of a site crash together.
    Site,
    /// Pacemaker: a fence device fails whenever it is used from then on.
    FenceDevice,
}

impl EventKind {
    pub const USUAL: [EventKind; 8] = {
        use EventKind::{Crash, Fail, FailStart, FailStop, Return, Shutdown, Split, Standby};
        [Crash, Split, Standby, Shutdown, Return, Fail, FailStart, FailStop]
    };
}

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ts_rs::TS, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Ruling {
    Holds,
    /// The search was cut short, or rests on something that is not known.
    #[default]
    Undecided,
    Broken,
}

impl Ruling {
    pub fn label(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct TestReport {
    /// Such as `1 of 3 requirements is broken.`
    pub headline: String,
    /// The worst among the requirements.
    pub ruling: Ruling,
    /// Set if none were given, so that the built-in ones apply.
    pub is_built_in: bool,
    /// Those in the files first, and then those of the options.
    pub requirements: Vec<Judgement>,
    pub coverage: TestCoverage,
    pub assumptions: Vec<Assumption>,
}

/// What came of one requirement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Judgement {
    /// The requirement, in its plain spelling.
    pub text: String,
    /// Where it stands, if in a file.
    pub place: Option<Place>,
    /// Its position in the options' requirements, if it came from there.
    pub position: Option<usize>,
    pub ruling: Ruling,
    /// Why it is undecided, or what a broken one still rests on. Whole sentences.
    pub doubts: Vec<String>,
    /// The shortest, so all have the same number of events. An undecided requirement can have some too.
    pub counterexamples: Vec<Counterexample>,
    /// How many more of that length were found, and are not listed.
    pub omitted: usize,
    /// With these changes made first, the same search finds that it holds, and that those which held still do.
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Counterexample {
    /// Such as `If alder crashes and then birch shuts down, web does not run.`
    pub headline: String,
    /// Each in words. There are none if it is broken from the start.
    pub events: Vec<String>,
    /// Such as `web does not run`.
    pub violation: String,
    /// Set if the same events can also end otherwise.
    pub is_by_chance: bool,
    /// What `explain` says after the events.
    pub cause: Explanation,
    /// The what-ifs that replay it, beginning with those that were in effect.
    pub changes: Vec<Change>,
    /// The same as flags of any command, quoted for a POSIX shell.
    pub flags: String,
    /// The same events break it on other nodes too. Each entry names those, in the order of the events.
    pub alike: Vec<String>,
}

/// What was tried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct TestCoverage {
    /// All of this, in sentences.
    pub text: String,
    /// As asked for.
    pub depth: usize,
    /// Every sequence of at most this many events is covered.
    pub completed_depth: usize,
    /// Those of the kinds asked for that this scheduler has.
    pub events: Vec<EventKind>,
    /// How many times an event was played, and the cluster settled.
    pub steps: usize,
    /// How many more were shown to have no bearing on the requirements, without being played.
    pub spared: usize,
    /// How many different states the steps led to, with the start.
    pub states: usize,
}

/// How far a search has come with the sequences of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct TestProgress {
    pub depth: usize,
    /// From 0 to 100.
    pub percent: usize,
    /// Of all lengths so far.
    pub steps: usize,
}
