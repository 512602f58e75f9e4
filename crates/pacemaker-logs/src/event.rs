//! What a line can tell, and how that is written back.

use std::fmt;

use base::Text;

use crate::ExitReason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Daemon {
    Controller,
    Scheduler,
    Fencer,
    Executor,
    Launcher,
    Corosync,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// The scheduler has run, and saved its input under this name.
    Calculated {
        transition: u32,
        input: Text,
    },
    /// With no node, it ran on the writer's own. Probes and sound monitors are left out.
    Operation {
        resource: Text,
        task: LoggedTask,
        node: Option<Text>,
        exit: Exit,
    },
    /// What an agent said of its failure.
    Excuse {
        resource: Text,
        task: LoggedTask,
        reason: ExitReason,
    },

    NodeLost(Text),
    NodeJoined(Text),
    Quorum {
        is_present: bool,
    },
    PacemakerStarts,
    PacemakerShutsDown,
    HighLoad,

    FencingAsked(Fencing),
    FencingDelayed {
        target: Text,
        seconds: u32,
    },
    DeviceRan {
        target: Text,
        device: Text,
        has_succeeded: bool,
    },
    /// `by` is the node that ran the device.
    FencingEnded {
        fencing: Fencing,
        by: Option<Text>,
        result: FencingResult,
    },
    /// Somebody has vouched that the node is off.
    FencingConfirmed(Text),
    FencingGivenUp(Text),

    /// By Corosync's node ids.
    Membership {
        joined: Vec<u32>,
        left: Vec<u32>,
    },
    TokenLost {
        timeout_ms: Option<u32>,
    },
    LinkDown {
        node_id: u32,
        link: u32,
    },
    /// Corosync got no processor time for this long.
    Starved {
        milliseconds: u32,
    },
}

/// The operations that are read from a log. A CIB's history knows others too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoggedTask {
    Monitor,
    Start,
    Stop,
    Promote,
    Demote,
    MigrateTo,
    MigrateFrom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    Code(u8),
    TimedOut,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fencing {
    pub target: Text,
    pub method: Method,
    pub client: Client,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Reboot,
    Off,
}

/// Who asks for a fencing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Client {
    Controller,
    /// `stonith_admin`, which pcs and crmsh call.
    Command,
    /// Some other program, such as DLM.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FencingResult {
    Done,
    NoDevice,
    TimedOut,
    Failed,
}

impl Daemon {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Daemon::Controller => "pacemaker-controld",
            Daemon::Scheduler => "pacemaker-schedulerd",
            Daemon::Fencer => "pacemaker-fenced",
            Daemon::Executor => "pacemaker-execd",
            Daemon::Launcher => "pacemakerd",
            Daemon::Corosync => "corosync",
        }
    }
}

impl LoggedTask {
    pub(crate) const ALL: [LoggedTask; 7] = [
        LoggedTask::Monitor,
        LoggedTask::Start,
        LoggedTask::Stop,
        LoggedTask::Promote,
        LoggedTask::Demote,
        LoggedTask::MigrateTo,
        LoggedTask::MigrateFrom,
    ];

    pub fn named(name: &str) -> Option<LoggedTask> {
        LoggedTask::ALL.into_iter().find(|task| task.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            LoggedTask::Monitor => "monitor",
            LoggedTask::Start => "start",
            LoggedTask::Stop => "stop",
            LoggedTask::Promote => "promote",
            LoggedTask::Demote => "demote",
            LoggedTask::MigrateTo => "migrate_to",
            LoggedTask::MigrateFrom => "migrate_from",
        }
    }
}

impl Exit {
    pub const OK: Exit = Exit::Code(0);

    /// What the OCF standard means by it, if anything.
    pub fn meaning(self) -> Option<&'static str> {
        const BY_CODE: [&str; 10] = [
            "ok", "error", "invalid parameter", "unimplemented", "insufficient privileges", "not installed",
            "not configured", "not running", "promoted", "failed in promoted role",
        ];
        match self {
            Exit::Code(code) => BY_CODE.get(usize::from(code)).copied(),
            Exit::TimedOut => Some("timed out"),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.meaning(), self) {
            (None, Exit::Code(code)) => write!(f, "{code}"),
            (meaning, _) => f.write_str(meaning.unwrap_or_default()),
        }
    }
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::Reboot => "reboot",
            Method::Off => "off",
        }
    }
}

impl Client {
    fn name(self) -> &'static str {
        match self {
            Client::Controller => "pacemaker-controld",
            Client::Command => "stonith_admin",
            Client::Other => "stonith-api",
        }
    }
}

impl FencingResult {
    fn name(self) -> &'static str {
        match self {
            FencingResult::Done => "OK",
            FencingResult::NoDevice => "No such device",
            FencingResult::TimedOut => "Timed out",
            FencingResult::Failed => "Error",
        }
    }
}

impl Event {
    pub fn daemon(&self) -> Daemon {
        match self {
            Event::Calculated { .. } => Daemon::Scheduler,
            Event::Operation { .. }
            | Event::NodeLost(_)
            | Event::NodeJoined(_)
            | Event::Quorum { .. }
            | Event::HighLoad
            | Event::FencingGivenUp(_) => Daemon::Controller,
            Event::Excuse { .. } => Daemon::Executor,
            Event::PacemakerStarts | Event::PacemakerShutsDown => Daemon::Launcher,
            Event::FencingAsked(_)
            | Event::FencingDelayed { .. }
            | Event::DeviceRan { .. }
            | Event::FencingEnded { .. }
            | Event::FencingConfirmed(_) => Daemon::Fencer,
            Event::Membership { .. } | Event::TokenLost { .. } | Event::LinkDown { .. } | Event::Starved { .. } => {
                Daemon::Corosync
            }
        }
    }

    /// How many events it counts for towards the limit on them. Only a list of members has no bound of its own.
    pub fn weight(&self) -> usize {
        const IDS_PER_EVENT: usize = 16;
        match self {
            Event::Membership { joined, left } => 1 + (joined.len() + left.len()) / IDS_PER_EVENT,
            _ => 1,
        }
    }

    /// Every name of a node or a resource.
    pub fn names_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Event::Operation { resource, node, .. } => node.iter_mut().chain([resource]).collect(),
            Event::Excuse { resource: name, .. }
            | Event::NodeLost(name)
            | Event::NodeJoined(name)
            | Event::FencingAsked(Fencing { target: name, .. })
            | Event::FencingDelayed { target: name, .. }
            | Event::FencingConfirmed(name)
            | Event::FencingGivenUp(name) => vec![name],
            Event::DeviceRan { target, device, .. } => vec![target, device],
            Event::FencingEnded { fencing, by, .. } => by.iter_mut().chain([&mut fencing.target]).collect(),
            Event::Calculated { .. }
            | Event::Quorum { .. }
            | Event::PacemakerStarts
            | Event::PacemakerShutsDown
            | Event::HighLoad
            | Event::Membership { .. }
            | Event::TokenLost { .. }
            | Event::LinkDown { .. }
            | Event::Starved { .. } => Vec::new(),
        }
    }
}

/// Near enough to the daemons' own messages that `messages::read` needs no case for ours.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Event::Calculated { transition, input } => {
                write!(f, "Calculated transition {transition}, saving inputs in {input}")
            }
            Event::Operation { resource, task, node, exit } => {
                let on = node.as_ref().map(|node| format!(" on {node}")).unwrap_or_default();
                write!(f, "Result of {} operation for {resource}{on}: {exit}", task.name())
            }
            Event::Excuse { resource, task, reason } => {
                write!(f, "{resource}_{}_0:stderr [ ocf-exit-reason:{reason} ]", task.name())
            }
            Event::NodeLost(node) => write!(f, "Node {node} state is now lost"),
            Event::NodeJoined(node) => write!(f, "Node {node} state is now member"),
            Event::Quorum { is_present } => f.write_str(if *is_present { "Quorum acquired" } else { "Quorum lost" }),
            Event::PacemakerStarts => f.write_str("Starting Pacemaker"),
            Event::PacemakerShutsDown => f.write_str("Shutting down Pacemaker"),
            Event::HighLoad => f.write_str("High CPU load detected"),
            Event::FencingAsked(Fencing { target, method, client }) => {
                write!(f, "Client {} wants to fence ({}) {target}", client.name(), method.name())
            }
            Event::FencingDelayed { target, seconds } => write!(f, "Delaying action targeting {target} for {seconds}s"),
            Event::DeviceRan { target, device, has_succeeded } => {
                write!(f, "Operation 'fence' targeting {target} using {device} returned {}", u8::from(!has_succeeded))
            }
            Event::FencingEnded { fencing: Fencing { target, method, client }, by, result } => {
                let (method, by) = (method.name(), by.as_deref().unwrap_or("<no-one>"));
                write!(f, "Operation '{method}' targeting {target} by {by} for {}: {}", client.name(), result.name())
            }
            Event::FencingConfirmed(node) => write!(f, "Received manual confirmation that {node} has been fenced"),
            Event::FencingGivenUp(node) => write!(f, "Too many failures to fence {node}, giving up"),
            Event::Membership { joined, left } => {
                f.write_str("A new membership was formed. Members")?;
                for (label, ids) in [("joined", joined), ("left", left)].iter().filter(|(_, ids)| !ids.is_empty()) {
                    write!(f, " {label}:")?;
                    ids.iter().try_for_each(|id| write!(f, " {id}"))?;
                }
                Ok(())
            }
            Event::TokenLost { timeout_ms: None } => f.write_str("A processor failed"),
            Event::TokenLost { timeout_ms: Some(ms) } => write!(f, "A processor failed: token timed out ({ms}ms)"),
            Event::LinkDown { node_id, link } => write!(f, "link: host: {node_id} link: {link} is down"),
            Event::Starved { milliseconds } => {
                write!(f, "Corosync main process was not scheduled for {milliseconds} ms")
            }
        }
    }
}
