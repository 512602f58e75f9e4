//! A node, as far as the input shows it. `None` always means that the input does not say.

use base::Text;
use base::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub id: Text,
    /// The hostname, or the ID where that is empty or repeated.
    pub name: Text,
    pub hostname: Text,
    pub state: State,
    pub availability: Availability,
    pub role: Role,
    /// Its standing among the managers, if it is one of them.
    pub raft: Option<Raft>,
    pub address: Option<Text>,
    pub platform: Option<Platform>,
    pub labels: Option<Labels>,
    /// Where `labels` is unknown, those that a command or a what-if has set. One that was removed is empty.
    pub assigned_labels: Labels,
    pub engine_labels: Option<Labels>,
    pub nano_cpus: Option<Amount>,
    pub memory: Option<Amount>,
    /// How many it has of each generic resource, in order of kind.
    pub generic: Option<Vec<(Text, i64)>>,
    pub plugins: Option<Plugins>,
    /// The segments of its topology, for each CSI plugin that reports some.
    pub topologies: Option<Vec<(Text, Labels)>>,
    /// `docker node rm` has taken it out of the swarm. It is down too.
    pub is_removed: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Ready,
    Down,
    Disconnected,
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Availability {
    #[default]
    Active,
    Pause,
    Drain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Manager,
    #[default]
    Worker,
    /// The form shows no manager status. A node that was just promoted has none either.
    PresumedWorker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raft {
    Leader,
    Reachable,
    Unreachable,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    pub os: Text,
    pub architecture: Text,
}

/// A quantity that may have been rounded for display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    pub value: i64,
    /// How far the truth can lie from `value`, either way.
    pub rounding: i64,
}

/// Each name with its value, in order of name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels(Vec<(Text, Text)>);

/// By kind, then by name, as Docker lists them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plugins(Vec<Plugin>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    pub kind: PluginKind,
    pub name: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PluginKind {
    Log,
    Other,
    Volume,
}

impl Node {
    pub fn takes_tasks(&self) -> bool {
        self.state == State::Ready && self.availability == Availability::Active
    }

    /// Whether the tasks that it has are left there.
    pub fn keeps_tasks(&self) -> bool {
        self.state != State::Down && self.availability != Availability::Drain
    }

    /// Without a value, removes the label.
    pub fn set_label(&mut self, name: &str, value: Option<&str>) {
        match &mut self.labels {
            Some(labels) => labels.set(name, value),
            None => self.assigned_labels.set(name, value.or(Some(""))),
        }
    }

    /// A node that is down joins the other managers only when it is back.
    pub fn promote(&mut self) {
        self.role = Role::Manager;
        self.raft = self.raft.or((self.state != State::Down).then_some(Raft::Reachable));
    }

    /// Whether it is one of the managers of whom a majority is needed.
    pub fn is_in_raft(&self) -> bool {
        self.role == Role::Manager && (self.raft.is_some() || self.state != State::Down)
    }

    /// A manager votes as long as the others reach it, even while its agent is down.
    pub fn votes(&self) -> bool {
        self.is_in_raft() && self.raft != Some(Raft::Unreachable)
    }

    /// `active`, or the one word that says why it takes no tasks.
    pub fn condition(&self) -> &'static str {
        match (self.state, self.availability) {
            _ if self.is_removed => "removed",
            (State::Down, _) => "down",
            (_, Availability::Drain) => "drained",
            (State::Disconnected, _) => "disconnected",
            (State::Unknown, _) => "not reporting",
            (State::Ready, Availability::Pause) => "paused",
            (State::Ready, Availability::Active) => "active",
        }
    }
}

impl State {
    pub fn parse(word: &str) -> Option<State> {
        [State::Ready, State::Down, State::Disconnected, State::Unknown]
            .into_iter()
            .find(|known| known.name().eq_ignore_ascii_case(word))
    }

    pub fn name(self) -> &'static str {
        match self {
            State::Ready => "ready",
            State::Down => "down",
            State::Disconnected => "disconnected",
            State::Unknown => "unknown",
        }
    }
}

impl Availability {
    pub fn parse(word: &str) -> Option<Availability> {
        [Availability::Active, Availability::Pause, Availability::Drain]
            .into_iter()
            .find(|known| known.name().eq_ignore_ascii_case(word))
    }

    pub fn name(self) -> &'static str {
        match self {
            Availability::Active => "active",
            Availability::Pause => "pause",
            Availability::Drain => "drain",
        }
    }
}

impl Raft {
    pub fn parse(word: &str) -> Option<Raft> {
        match word.to_ascii_lowercase().as_str() {
            "leader" => Some(Raft::Leader),
            "reachable" => Some(Raft::Reachable),
            "unreachable" | "unavailable" | "unknown" => Some(Raft::Unreachable),
            _ => None,
        }
    }
}

impl Platform {
    /// Whether an image built for this platform runs on `node`. An empty field fits anything.
    pub fn fits(&self, node: &Platform) -> bool {
        (self.os.is_empty() || self.os == node.os)
            && (self.architecture.is_empty() || image_name(&self.architecture) == image_name(&node.architecture))
    }
}

/// The name that images use for an architecture. These are the only two aliases that Swarm knows.
pub fn image_name(architecture: &str) -> &str {
    match architecture {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    }
}

impl std::fmt::Display for Platform {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [os, architecture] = [&self.os, &self.architecture].map(|part| if part.is_empty() { "*" } else { part });
        write!(f, "{os}/{architecture}")
    }
}

impl Amount {
    pub fn exact(value: i64) -> Amount {
        Amount { value, rounding: 0 }
    }
}

impl Labels {
    /// Of two values for one name, the later counts.
    pub fn new(mut pairs: Vec<(Text, Text)>) -> Labels {
        pairs.reverse();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        Labels(pairs)
    }

    pub fn pairs(&self) -> &[(Text, Text)] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name).ok().map(|at| self.0[at].1.as_str())
    }

    /// Without a value, removes the label.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        let place = self.find(name).map_or_else(|at| at..at, |at| at..at + 1);
        self.0.splice(place, value.map(|value| (name.into(), value.into())));
    }

    fn find(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(name))
    }
}

impl PluginKind {
    pub fn parse(word: &str) -> PluginKind {
        match word {
            "Volume" => PluginKind::Volume,
            "Log" => PluginKind::Log,
            _ => PluginKind::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            PluginKind::Log => "Log",
            PluginKind::Other => "Other",
            PluginKind::Volume => "Volume",
        }
    }
}

impl Plugins {
    pub fn new(mut plugins: Vec<Plugin>) -> Plugins {
        plugins.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        plugins.dedup();
        Plugins(plugins)
    }

    pub fn all(&self) -> &[Plugin] {
        &self.0
    }

    pub fn of(&self, kind: PluginKind) -> &[Plugin] {
        let from_these = &self.0[self.0.partition_point(|plugin| plugin.kind < kind)..];
        &from_these[..from_these.partition_point(|plugin| plugin.kind == kind)]
    }

    pub fn provide(&self, kind: PluginKind, driver: &str) -> bool {
        let listed = self.of(kind);
        let has = |name: &str| listed.binary_search_by(|plugin| plugin.name.as_str().cmp(name)).is_ok();
        has(driver) || has(&(Text::from(driver) + ":latest"))
    }
}
