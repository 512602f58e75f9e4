//! One version of a service, cut down to what bears on placement.

use std::fmt;

use base::Text;
use base::span::Span;
use base::words::is_among;
pub use input::value::Written;

use crate::model::constraint::{Constraint, Key, Label};
use crate::model::node::{Platform, PluginKind};
use crate::model::policy::{Restart, Update};
use crate::model::task::{Deployed, Stuck};

#[derive(Clone, Debug, Default)]
pub struct Service {
    pub name: Text,
    /// The stack that it belongs to, if that is known.
    pub stack: Option<Text>,
    pub id: Option<Text>,
    pub origin: ServiceForm,
    pub image: Option<Text>,
    pub mode: Mode,
    pub constraints: Vec<Written>,
    /// The variables without a value in its constraints, each with the place of its constraint.
    pub unset: Vec<Written>,
    pub spread: Vec<Written>,
    pub max_per_node: WrittenNumber,
    pub reserved: Quota,
    pub limits: Quota,
    pub generic: Vec<GenericRequest>,
    /// What the image runs on. Empty if it runs anywhere, or if the form does not say.
    pub platforms: Vec<Platform>,
    pub ports: Vec<Port>,
    pub endpoint: Endpoint,
    pub mounts: Vec<Mount>,
    pub log_driver: Option<Written>,
    pub update: Option<Update>,
    pub restart: Restart,
    /// A word in its restart or update policy that the daemon refuses.
    pub misworded: Option<Box<Rejection>>,
    /// A digest of each other setting of a task, by its name in words, such as `environment`. Two versions are compared
    /// in those that both have.
    pub digests: Vec<(&'static str, u64)>,
    /// Goes up with `--force`, and with any other change that is sure to replace the tasks.
    pub forced: u64,
    /// The tasks that it has already, if the input lists them.
    pub deployed: Option<Deployed>,
    pub span: Span,
}

/// The form that a service was given in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ServiceForm {
    #[default]
    Inspect,
    Stack,
    Command,
    /// Made to try bare constraints.
    Constraints,
    /// Only its tasks were listed, so its settings are unknown.
    Tasks,
}

/// A number with its place. As in Docker's API, 0 stands for "not set".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WrittenNumber {
    pub value: i64,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Quota {
    pub nano_cpus: WrittenNumber,
    pub memory: WrittenNumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Replicated { replicas: Option<u64> },
    ReplicatedJob { max_concurrent: Option<u64>, total_completions: Option<u64> },
    Global,
    GlobalJob,
}

#[derive(Clone, Debug)]
pub struct GenericRequest {
    pub kind: Text,
    /// `None` asks for one by name, which the manager accepts and no node satisfies.
    pub count: Option<i64>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Port {
    /// Its number is 0 if Swarm picks one.
    pub published: Socket,
    pub target: u32,
    pub mode: PortMode,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Socket {
    pub number: u32,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Protocol {
    Tcp,
    Udp,
    Sctp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortMode {
    Ingress,
    Host,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Endpoint {
    #[default]
    VirtualIp,
    DnsRoundRobin,
}

#[derive(Clone, Debug)]
pub struct Mount {
    pub kind: MountKind,
    pub source: Text,
    pub target: Text,
    pub read_only: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MountKind {
    /// A volume whose data stays on the node.
    LocalVolume,
    /// A volume of the local driver that mounts a network file system.
    NetworkVolume,
    PluginVolume(Text),
    Bind,
    /// A CSI volume.
    Cluster,
    Other,
}

/// Why a manager refuses a service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub words: String,
    /// The manager's words in full, where `words` leave out a value that is hidden only for its odd characters.
    pub verbatim: Option<String>,
    pub remedy: String,
    pub span: Span,
}

impl Service {
    pub fn is_defined(&self) -> bool {
        self.origin != ServiceForm::Tasks
    }

    /// Where only its tasks are known, its name must tell.
    pub fn belongs_to(&self, stack: &str) -> bool {
        let has_prefix = || self.name.strip_prefix(stack).is_some_and(|rest| rest.starts_with('_'));
        self.stack.as_deref() == Some(stack) || (!self.is_defined() && has_prefix())
    }

    /// In the swarm its name has a stack's in front, which the input does not give.
    pub fn lacks_stack_name(&self) -> bool {
        self.origin == ServiceForm::Stack && self.stack.is_none() && self.id.is_none()
    }

    pub fn waiting(&self) -> Option<&Stuck> {
        self.deployed.as_ref()?.waiting.as_ref()
    }

    pub fn setback(&self) -> Option<&Stuck> {
        self.deployed.as_ref()?.setback.as_ref()
    }

    /// The pending tasks of a service without settings. Nothing says where they could go, so they are not placed.
    pub fn stranded(&self) -> Option<&Stuck> {
        if self.is_defined() { None } else { self.waiting() }
    }

    pub fn reserves(&self) -> bool {
        self.reserved.nano_cpus.value != 0 || self.reserved.memory.value != 0 || !self.generic.is_empty()
    }

    pub fn published_ports(&self) -> impl Iterator<Item = &Port> {
        self.ports.iter().filter(|port| port.published.number != 0)
    }

    pub fn host_ports(&self) -> impl Iterator<Item = &Port> {
        self.published_ports().filter(|port| port.mode == PortMode::Host)
    }

    pub fn volume_drivers(&self) -> impl Iterator<Item = (&Text, Span)> {
        self.mounts.iter().filter_map(|mount| match &mount.kind {
            MountKind::PluginVolume(driver) => Some((driver, mount.span)),
            _ => None,
        })
    }

    /// The volume drivers, and then the log driver.
    pub fn drivers(&self) -> impl Iterator<Item = (PluginKind, &str, Span)> {
        let volumes = self.volume_drivers().map(|(driver, span)| (PluginKind::Volume, driver.as_str(), span));
        volumes.chain(self.log_driver.iter().map(|driver| (PluginKind::Log, driver.text.as_str(), driver.span)))
    }

    /// Whether a constraint or a spread preference reads this label.
    pub fn compares(&self, label: &Label) -> bool {
        let tested = self.constraints.iter().filter_map(|written| Some(Constraint::parse(&written.text).ok()?.key));
        let mut keys = tested.chain(self.spread.iter().map(|written| Key::parse(&written.text)));
        keys.any(|key| matches!(key, Key::Label(read) if read == *label))
    }

    pub fn keeps_data(&self) -> bool {
        self.mounts.iter().any(Mount::holds_data)
    }

    /// Such as `its local volume data`: what a task leaves behind when it moves to another node.
    pub fn local_data(&self) -> Option<String> {
        self.mounts.iter().filter(|mount| mount.holds_data()).find_map(|mount| match mount.kind {
            MountKind::LocalVolume => Some(format!("its local volume {}", mount.source)),
            MountKind::Bind => Some(format!("its bind mount at {}", mount.target)),
            _ => None,
        })
    }

    pub fn cluster_volumes(&self) -> impl Iterator<Item = &Mount> {
        self.mounts.iter().filter(|mount| mount.kind == MountKind::Cluster)
    }
}

impl Default for Mode {
    fn default() -> Mode {
        Mode::Replicated { replicas: None }
    }
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Mode::Replicated { .. } => "replicated",
            Mode::ReplicatedJob { .. } => "replicated-job",
            Mode::Global => "global",
            Mode::GlobalJob => "global-job",
        }
    }

    /// How many tasks run at a time. `None` in the global modes, where that depends on the nodes.
    pub fn tasks(self) -> Option<u64> {
        match self {
            Mode::Replicated { replicas } => Some(replicas.unwrap_or(1)),
            Mode::ReplicatedJob { max_concurrent, total_completions } => {
                let at_once = max_concurrent.unwrap_or(1);
                Some(at_once.min(total_completions.unwrap_or(at_once)))
            }
            Mode::Global | Mode::GlobalJob => None,
        }
    }

    /// How many tasks of a replicated job have to succeed.
    pub fn completions(self) -> Option<u64> {
        let Mode::ReplicatedJob { max_concurrent, total_completions } = self else { return None };
        total_completions.or(max_concurrent).or(Some(1))
    }

    pub fn is_global(self) -> bool {
        self.tasks().is_none()
    }

    pub fn is_job(self) -> bool {
        matches!(self, Mode::ReplicatedJob { .. } | Mode::GlobalJob)
    }
}

impl Mount {
    /// A bind mount of what every node has, such as Docker's socket, holds none.
    fn holds_data(&self) -> bool {
        // The target tells too, and is all that redaction leaves.
        let is_plumbing = || {
            is_system_path(&self.source)
                || self.target.rsplit('.').next() == Some("sock")
                || is_among(&self.target, &["/etc/localtime", "/etc/timezone"])
        };
        self.kind != MountKind::Other && !(self.kind == MountKind::Bind && is_plumbing())
    }
}

/// However many slashes it is written with: Windows' shells need two at the start.
fn is_system_path(path: &str) -> bool {
    let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
    path.starts_with('/')
        && !matches!(parts[..], ["run", "media", ..])
        && matches!(
            parts[..],
            [] | ["run" | "proc" | "sys" | "dev", ..]
                | ["var", "run", ..]
                | ["etc", "localtime" | "timezone"]
                | ["etc", "ssl", "certs"]
                | ["usr", "bin", "docker"]
                | ["usr", "share", "zoneinfo", ..]
                | ["lib", "modules", ..]
        )
}

impl MountKind {
    /// The kind of a `type=volume` mount. `file_system` is the driver's option `type`.
    pub fn volume(driver: &str, file_system: &str) -> MountKind {
        match driver {
            "" | "local" if is_among(file_system, &["nfs", "nfs4", "cifs", "smb3", "ceph", "glusterfs"]) => {
                MountKind::NetworkVolume
            }
            "" | "local" => MountKind::LocalVolume,
            plugin => MountKind::PluginVolume(plugin.into()),
        }
    }
}

impl Protocol {
    pub fn parse(word: &str) -> Option<Protocol> {
        match word.to_ascii_lowercase().as_str() {
            "" | "tcp" => Some(Protocol::Tcp),
            "udp" => Some(Protocol::Udp),
            "sctp" => Some(Protocol::Sctp),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Protocol::Tcp => "tcp",
            Protocol::Udp => "udp",
            Protocol::Sctp => "sctp",
        }
    }
}

impl PortMode {
    pub fn parse(word: &str) -> Option<PortMode> {
        match word.to_ascii_lowercase().as_str() {
            "" | "ingress" => Some(PortMode::Ingress),
            "host" => Some(PortMode::Host),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            PortMode::Ingress => "ingress",
            PortMode::Host => "host",
        }
    }
}

impl Endpoint {
    pub fn parse(word: &str) -> Option<Endpoint> {
        match word.to_ascii_lowercase().as_str() {
            "" | "vip" => Some(Endpoint::VirtualIp),
            "dnsrr" => Some(Endpoint::DnsRoundRobin),
            _ => None,
        }
    }
}

impl fmt::Display for Socket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.protocol.name())
    }
}
