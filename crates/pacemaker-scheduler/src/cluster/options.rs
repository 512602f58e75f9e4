//! Cluster options, as they stand at one moment.

use base::options::{OPTIONS, former_name};
use pacemaker_cib::attributes::{Attributes, Setting};
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::rules::Context;
use pacemaker_cib::score::Score;
use pacemaker_cib::time::{Clock, NextChange};
use pacemaker_cib::values::{parse_bool, parse_interval_ms, parse_score};
use strum::EnumString;

#[derive(Clone, Debug)]
pub struct Options {
    /// Every option that is set, under the name it was given.
    pub set: Attributes,
    pub symmetric: bool,
    pub maintenance: bool,
    pub stop_all: bool,
    pub stop_orphans: bool,
    pub fencing: bool,
    pub startup_fencing: bool,
    pub watchdog: bool,
    pub start_failure_is_fatal: bool,
    pub no_quorum_policy: QuorumPolicy,
    pub placement: PlacementStrategy,
    pub health: Health,
    pub shutdown_lock: bool,
    pub shutdown_lock_limit_s: Option<i64>,
    pub node_pending_timeout_s: Option<i64>,
    knows_new_names: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuorumPolicy {
    Stop,
    Freeze,
    Ignore,
    Demote,
    Fence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum PlacementStrategy {
    /// Capacity is not considered.
    #[default]
    Default,
    Utilization,
    Balanced,
    Minimal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum HealthStrategy {
    #[default]
    None,
    MigrateOnRed,
    OnlyGreen,
    Progressive,
    Custom,
}

#[derive(Clone, Copy, Debug)]
pub struct Health {
    pub strategy: HealthStrategy,
    pub base: Score,
    pub red: Score,
    pub yellow: Score,
    pub green: Score,
}

impl Options {
    pub fn read(cib: &Cib, clock: &Clock) -> Options {
        let mut set = Attributes::default();
        set.fill(&cib.properties, Some("cib-bootstrap-options"), &Context::new(clock), &mut NextChange::default());
        let knows_new_names = cib.has(Behaviour::RenamedOptions);
        if !knows_new_names {
            for option in OPTIONS.iter().filter(|option| option.former_name.is_some()) {
                set.remove(option.name);
            }
        }
        let value = |name: &str| setting(&set, name).map(|setting| setting.value.as_str());
        let flag = |name: &str, default: bool| value(name).and_then(parse_bool).unwrap_or(default);
        let seconds = |name: &str| value(name).and_then(parse_interval_ms).filter(|&ms| ms > 0).map(whole_seconds);
        let fencing = flag("fencing-enabled", true);
        Options {
            symmetric: flag("symmetric-cluster", true),
            maintenance: flag("maintenance-mode", false),
            stop_all: flag("stop-all-resources", false),
            stop_orphans: flag("stop-removed-resources", true),
            fencing,
            startup_fencing: fencing && flag("startup-fencing", true),
            watchdog: flag("have-watchdog", false),
            start_failure_is_fatal: flag("start-failure-is-fatal", true),
            no_quorum_policy: match lowercase(value("no-quorum-policy")).as_str() {
                "ignore" => QuorumPolicy::Ignore,
                "freeze" => QuorumPolicy::Freeze,
                "demote" => QuorumPolicy::Demote,
                "fence" if !cib.has(Behaviour::QuorumPolicyFence) => QuorumPolicy::Stop,
                "fence" | "suicide" if fencing && (cib.have_quorum || cib.had_quorum) => QuorumPolicy::Fence,
                _ => QuorumPolicy::Stop,
            },
            placement: value("placement-strategy").and_then(|name| name.parse().ok()).unwrap_or_default(),
            health: Health::read(&set),
            shutdown_lock: flag("shutdown-lock", false),
            shutdown_lock_limit_s: seconds("shutdown-lock-limit"),
            node_pending_timeout_s: seconds("node-pending-timeout"),
            set,
            knows_new_names,
        }
    }

    /// Looks an option up by its newest name, and finds it under either.
    pub fn setting(&self, name: &str) -> Option<&Setting> {
        setting(&self.set, name)
    }

    /// The name to set an option by, given its newest: the one that is in use, or else one that the release knows.
    pub fn spelling<'a>(&'a self, name: &'a str) -> &'a str {
        match (self.setting(name), former_name(name)) {
            (Some(setting), _) => &setting.name,
            (None, Some(former)) if !self.knows_new_names => former,
            (None, _) => name,
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.setting(name).map(|setting| setting.value.as_str())
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).and_then(parse_bool).unwrap_or(default)
    }

    /// Reads a score. The health colours are valid wherever a score is.
    pub fn score(&self, text: &str) -> Option<Score> {
        let colours = [("red", self.health.red), ("yellow", self.health.yellow), ("green", self.health.green)];
        parse_score(text)
            .or_else(|| colours.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|pair| pair.1))
    }
}

impl Health {
    fn read(set: &Attributes) -> Health {
        let score = |name: &str, default: Score| set.get(name).and_then(parse_score).unwrap_or(default);
        let strategy = set.get("node-health-strategy").and_then(|name| name.parse().ok()).unwrap_or_default();
        let neutral = Health { strategy, base: Score::ZERO, red: Score::ZERO, yellow: Score::ZERO, green: Score::ZERO };
        let configured = Health {
            red: score("node-health-red", Score::BAN),
            yellow: score("node-health-yellow", Score::ZERO),
            green: score("node-health-green", Score::ZERO),
            ..neutral
        };
        match strategy {
            HealthStrategy::None => neutral,
            HealthStrategy::MigrateOnRed => Health { red: Score::BAN, ..neutral },
            HealthStrategy::OnlyGreen => Health { red: Score::BAN, yellow: Score::BAN, ..neutral },
            HealthStrategy::Progressive => Health { base: score("node-health-base", Score::ZERO), ..configured },
            HealthStrategy::Custom => configured,
        }
    }
}

fn setting<'a>(set: &'a Attributes, name: &str) -> Option<&'a Setting> {
    set.entry(name).or_else(|| set.entry(former_name(name)?))
}

pub(super) fn lowercase(value: Option<&str>) -> String {
    value.unwrap_or_default().to_ascii_lowercase()
}

/// To the nearest second, but never down to none.
pub(super) fn whole_seconds(ms: u32) -> i64 {
    ((i64::from(ms) + 500) / 1000).max(1)
}
