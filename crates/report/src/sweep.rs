//! The failure sweep: what each failure would take down.

use base::words::count;
use serde::{Deserialize, Serialize};

use crate::{Assumption, Change};

/// Which failures to try, and what to assume of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct SweepOptions {
    /// Also fail each pair of nodes.
    pub pairs: bool,
    /// Fail together the nodes that share a value of this attribute or label, instead of each alone.
    pub by: Option<String>,
    /// Pacemaker: also split the network.
    pub splits: bool,
    /// Unless it is the default, this and `fencing` overrule the session's own.
    pub quorum: QuorumRule,
    pub fencing: FencingRule,
}

/// When the survivors keep quorum. For Pacemaker this is configured outside the CIB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum QuorumRule {
    /// What the files say, or else what such a cluster usually has: `two-node` for two Pacemaker nodes, else `majority`.
    #[default]
    Auto,
    Majority,
    /// One of two nodes is enough.
    TwoNode,
    /// A quorum device adds a vote.
    Device,
    /// Quorum is never lost.
    Always,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum FencingRule {
    /// Fencing that is configured works.
    #[default]
    Works,
    Fails,
}

/// The failures to try. Each is computed apart, so that a caller can show progress, stop, or use threads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Sweep {
    pub assumptions: Vec<Assumption>,
    /// The resources or services that run before any failure.
    pub services: Vec<String>,
    /// Those that should run, and do not even before a failure.
    pub stopped: Vec<String>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Scenario {
    /// Such as `alder`, `alder + birch` or `site=east`.
    pub name: String,
    /// The nodes that fail, or are cut off.
    pub nodes: Vec<String>,
    #[serde(default)]
    pub kind: ScenarioKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum ScenarioKind {
    #[default]
    Crash,
    /// The nodes live on, apart from the rest.
    Split,
}

/// What the failures of a sweep come to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Conclusion {
    /// One sentence.
    pub headline: String,
    pub prospect: Prospect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Prospect {
    NothingRuns,
    NoLoss,
    /// No loss is certain, but the input holds too little to rule one out.
    Doubt,
    Loss,
    RunsTwice,
}

impl Conclusion {
    /// `services` is the number of the sweep's services.
    pub fn of(services: usize, failures: &[Aftermath]) -> Conclusion {
        let tried = count(failures.len(), "failure");
        let share = |some: usize| {
            if failures.len() == 1 { "the one failure".to_owned() } else { format!("{some} of the {tried}") }
        };
        let number = |test: fn(&Aftermath) -> bool| failures.iter().filter(|failure| test(failure)).count();
        let stranding = number(Aftermath::leaves_data);
        let doubling = number(Aftermath::doubles_service);
        let (prospect, headline) = match (number(Aftermath::loses_service), number(Aftermath::leaves_doubt)) {
            _ if services == 0 => (Prospect::NothingRuns, "Nothing runs, so nothing can be lost.".to_owned()),
            _ if doubling > 0 => (Prospect::RunsTwice, format!("A service runs twice in {} tried.", share(doubling))),
            (0, _) if stranding > 0 => {
                (Prospect::Loss, format!("A service leaves its data behind in {} tried.", share(stranding)))
            }
            (0, 0) => (Prospect::NoLoss, format!("No service is lost in the {tried} tried.")),
            (0, open) => (Prospect::Doubt, format!("The input holds too little to judge {} tried.", share(open))),
            (losing, _) => (Prospect::Loss, format!("A service is lost in {} tried.", share(losing))),
        };
        Conclusion { headline, prospect }
    }
}

/// What one failure does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Aftermath {
    pub scenario: Scenario,
    /// What it does to the cluster as a whole, such as `quorum is lost`.
    pub note: Option<String>,
    /// The services that do not simply stay. Where chance decides, each has the worst of its possible fates.
    pub impacts: Vec<Impact>,
    /// Where chance decides, each possible outcome in words.
    #[serde(default)]
    pub outcomes: Vec<String>,
    /// The what-ifs that show this failure, when they are added to those in effect.
    #[serde(default)]
    pub replay: Vec<Change>,
    /// The services whose fate is the worst of several that chance can give. The replay may show a milder one.
    #[serde(default)]
    pub by_chance: Vec<String>,
}

impl Aftermath {
    pub fn loses_service(&self) -> bool {
        self.impacts.iter().any(|impact| impact.fate == Fate::Lost)
    }

    pub fn leaves_data(&self) -> bool {
        self.impacts.iter().any(|impact| impact.fate == Fate::LeavesData)
    }

    pub fn doubles_service(&self) -> bool {
        self.impacts.iter().any(|impact| impact.fate == Fate::RunsTwice)
    }

    pub fn leaves_doubt(&self) -> bool {
        self.impacts.iter().any(|impact| impact.fate == Fate::Unknown)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Impact {
    /// One of the sweep's services.
    pub name: String,
    pub fate: Fate,
    /// Where it goes, or why it is lost.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Fate {
    #[default]
    Stays,
    Moves,
    Restarts,
    /// It runs on, with fewer instances or tasks.
    Degraded,
    /// It starts again on another node, without the data of its local volume or bind mount.
    #[strum(serialize = "leaves data")]
    LeavesData,
    Lost,
    /// It is active, or promoted, on several sides of a split.
    #[strum(serialize = "runs twice")]
    RunsTwice,
    /// It may move or be lost: the input holds too little to judge.
    Unknown,
}

impl Fate {
    pub fn label(self) -> &'static str {
        self.into()
    }
}
