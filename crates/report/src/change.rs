//! What-ifs. They stack up in order, and leave the input's text alone.

use std::fmt;

use base::conceal;
use base::privacy::Setting;
use base::words::list;
use serde::{Deserialize, Serialize};

use crate::{Scheduler, UpdateOrder};

/// One change to a cluster. Shared links hold these, so a spelling once published stays readable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    /// The node takes no work: standby in Pacemaker, drained in Swarm.
    Standby { node: String },
    /// The node is back and takes work, whether it was down, in standby or drained.
    Online { node: String },
    /// The node is lost without warning. For Pacemaker, crm_simulate's `-f`.
    NodeFail { node: String },
    /// Sets a node attribute, or in Swarm a node label. Without a value, removes it.
    Attribute { node: String, name: String, value: Option<String> },
    /// Switches a constraint off: in Pacemaker by its id, in Swarm by its text, in one service or in all.
    Disable { constraint: String, service: Option<String> },
    /// Carries out the plan, and takes its result as the state that later changes start from.
    Then,

    /// Pacemaker: the node shuts down in good order.
    Shutdown { node: String },
    /// Pacemaker: the node is lost and stays down. Unlike `-f`, this can cost quorum, and takes remote nodes too.
    Crash { node: String },
    /// Pacemaker: these nodes are cut off from the rest, and both sides live on.
    Split { nodes: Vec<String> },
    /// Pacemaker: the network is whole again.
    Heal,
    /// Pacemaker: the cluster settles, and where chance decides, it takes this outcome of the summary's, from 1.
    Outcome { number: usize },
    /// Pacemaker: after a split, questions are put to this node's side alone.
    Side { node: String },
    /// Pacemaker: a fence device fails whenever it is used.
    DeviceFail { device: String },
    /// Pacemaker: crm_simulate's `-u`, which may add the node.
    NodeUp { node: String },
    /// Pacemaker: crm_simulate's `-d`, which erases the node's history.
    NodeDown { node: String },
    /// Pacemaker: crm_simulate's `-i`, as `RESOURCE_TASK_INTERVAL@NODE=RC`.
    Inject { spec: String },
    /// Pacemaker: crm_simulate's `-q`.
    Quorum { present: bool },
    /// Pacemaker: crm_simulate's `-w`.
    Watchdog { present: bool },
    /// Pacemaker: crm_simulate's `-g`, `-r`, `-b` and `-e`.
    Ticket { ticket: String, action: TicketAction },
    /// Pacemaker: an operation fails, by default where the resource runs or would run.
    ResourceFail { resource: String, node: Option<String>, operation: Operation },
    /// Pacemaker: the resource's failures are forgotten, by default on every node.
    Cleanup { resource: String, node: Option<String> },
    /// Pacemaker: `target-role=Stopped`.
    Stop { resource: String },
    /// Pacemaker: `target-role=Started`.
    Start { resource: String },
    /// Pacemaker: as `crm_resource --move`.
    Move { resource: String, node: String },
    /// Pacemaker: as `crm_resource --ban`.
    Ban { resource: String, node: String },
    /// Pacemaker: gives a constraint another score.
    Rescore { constraint: String, score: String },
    /// Pacemaker: sets a meta-attribute. Without a value, removes it.
    Meta { resource: String, name: String, value: Option<String> },
    /// Pacemaker: sets a cluster option. Without a value, removes it.
    Property { name: String, value: Option<String> },
    /// Pacemaker: sets the clock, in any form that Pacemaker reads.
    Time { time: String },

    /// Swarm: a node joins, with the labels, platform and size of another if one is named.
    AddNode { node: String, like: Option<String> },
    /// Swarm: as `docker service scale`.
    Scale { service: String, replicas: u64 },
    /// Swarm: gives a service one more constraint.
    Constrain { service: String, constraint: String },
    /// Swarm: as `--replicas-max-per-node`, where 0 is no limit.
    MaxPerNode { service: String, tasks: u32 },
    /// Swarm: as `--reserve-cpu`, which starts a rolling update.
    ReserveCpu { service: String, cpus: String },
    /// Swarm: as `--reserve-memory`, which starts a rolling update.
    ReserveMemory { service: String, memory: String },
    /// Swarm: as `--update-order`.
    UpdateOrder { service: String, order: UpdateOrder },
    /// Swarm: as `docker service update --force`, which replaces every task.
    ForceUpdate { service: String },
    /// Swarm: a worker becomes a manager.
    Promote { node: String },
    /// Swarm: a node gets a volume or log plugin.
    InstallDriver { node: String, driver: String },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum TicketAction {
    #[default]
    Grant,
    Revoke,
    Standby,
    Activate,
}

/// What a resource fails to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    /// It fails while running.
    #[default]
    Monitor,
    Start,
    Stop,
}

/// A what-if that makes sense for some node or resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Offer {
    pub label: String,
    pub changes: Vec<Change>,
}

impl Offer {
    #[doc(hidden)]
    pub fn new(label: impl Into<String>, change: Change) -> Offer {
        Offer { label: label.into(), changes: vec![change] }
    }
}

impl Change {
    /// The words that follow "what if", in one scheduler's terms.
    pub fn in_words(&self, scheduler: Scheduler) -> String {
        match (self, scheduler) {
            (Change::Standby { node }, Scheduler::Pacemaker) => format!("{node} is in standby"),
            (Change::Standby { node }, Scheduler::Swarm) => format!("{node} is drained"),
            _ => self.to_string(),
        }
    }

    /// The same without a private value, to be shown and never applied. `kind_of` tells what a node attribute or label
    /// is to the cluster, since one that placement compares has less to hide.
    pub fn concealed(&self, kind_of: impl Fn(&str) -> Setting) -> Change {
        let mut change = self.clone();
        match &mut change {
            Change::Attribute { name, value: Some(value), .. } => {
                *value = conceal::value(kind_of(name), name, value).into();
            }
            Change::Meta { name, value: Some(value), .. } => *value = conceal::value(Setting::Meta, name, value).into(),
            Change::Property { name, value: Some(value) } => {
                *value = conceal::value(Setting::ClusterOption, name, value).into();
            }
            Change::Disable { constraint, .. } | Change::Constrain { constraint, .. } => {
                *constraint = conceal::constraint(constraint).into();
            }
            _ => {}
        }
        change
    }

    /// As [`Change::concealed`], for a change that whynode proposes: it sets only attributes that placement compares.
    pub fn concealed_as_proposal(&self) -> Change {
        self.concealed(|_| Setting::Compared)
    }
}

impl fmt::Display for Change {
    /// The words that follow "what if". They hold no value that is private in every cluster.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = |node: &Option<String>| node.as_ref().map(|node| format!(" on {node}")).unwrap_or_default();
        f.write_str(&match &self.concealed_as_proposal() {
            Change::Standby { node } => format!("{node} takes no work"),
            Change::Online { node } => format!("{node} is back"),
            Change::NodeFail { node } => format!("{node} fails"),
            Change::Attribute { node, name, value: Some(value) } => format!("{node} has {name}={value}"),
            Change::Attribute { node, name, value: None } => format!("{node} has no {name}"),
            Change::Disable { constraint, service: None } => format!("{constraint} is switched off"),
            Change::Disable { constraint, service: Some(service) } => format!("{service} drops {constraint}"),
            Change::Then => "the cluster settles".to_owned(),
            Change::Shutdown { node } => format!("{node} shuts down"),
            Change::Crash { node } => format!("{node} crashes"),
            Change::Split { nodes } if nodes.len() == 1 => format!("{} is cut off", list(nodes)),
            Change::Split { nodes } => format!("{} are cut off", list(nodes)),
            Change::Heal => "the network is whole again".to_owned(),
            Change::Outcome { number } => format!("chance takes outcome {number}"),
            Change::Side { node } => format!("it is seen from {node}"),
            Change::DeviceFail { device } => format!("{device} fails to fence"),
            Change::NodeUp { node } => format!("{node} is up"),
            Change::NodeDown { node } => format!("{node} is down"),
            Change::Inject { spec } => format!("the history holds {spec}"),
            Change::Quorum { present: true } => "the cluster has quorum".to_owned(),
            Change::Quorum { present: false } => "quorum is lost".to_owned(),
            Change::Watchdog { present: true } => "the cluster has a watchdog".to_owned(),
            Change::Watchdog { present: false } => "the cluster has no watchdog".to_owned(),
            Change::Ticket { ticket, action: TicketAction::Grant } => format!("ticket {ticket} is granted"),
            Change::Ticket { ticket, action: TicketAction::Revoke } => format!("ticket {ticket} is revoked"),
            Change::Ticket { ticket, action: TicketAction::Standby } => format!("ticket {ticket} is in standby"),
            Change::Ticket { ticket, action: TicketAction::Activate } => format!("ticket {ticket} is active"),
            Change::ResourceFail { resource, node, operation } => match operation {
                Operation::Monitor => format!("{resource} fails{}", on(node)),
                Operation::Start => format!("{resource} fails to start{}", on(node)),
                Operation::Stop => format!("{resource} fails to stop{}", on(node)),
            },
            Change::Cleanup { resource, node } => format!("{resource} is cleaned up{}", on(node)),
            Change::Stop { resource } => format!("{resource} is stopped"),
            Change::Start { resource } => format!("{resource} is started"),
            Change::Move { resource, node } => format!("{resource} is moved to {node}"),
            Change::Ban { resource, node } => format!("{resource} is banned from {node}"),
            Change::Rescore { constraint, score } => format!("{constraint} scores {score}"),
            Change::Meta { resource, name, value: Some(value) } => format!("{resource} has {name}={value}"),
            Change::Meta { resource, name, value: None } => format!("{resource} has no {name}"),
            Change::Property { name, value: Some(value) } => format!("the cluster has {name}={value}"),
            Change::Property { name, value: None } => format!("the cluster has no {name}"),
            Change::Time { time } => format!("the time is {time}"),
            Change::AddNode { node, like: Some(like) } => format!("{node} joins, like {like}"),
            Change::AddNode { node, like: None } => format!("{node} joins"),
            Change::Scale { service, replicas } => format!("{service} is scaled to {replicas}"),
            Change::Constrain { service, constraint } => format!("{service} requires {constraint}"),
            Change::MaxPerNode { service, tasks: 0 } => format!("{service} has no limit per node"),
            Change::MaxPerNode { service, tasks } => format!("{service} runs at most {tasks} per node"),
            Change::ReserveCpu { service, cpus } => format!("{service} reserves {cpus} CPU"),
            Change::ReserveMemory { service, memory } => format!("{service} reserves {memory} of memory"),
            Change::UpdateOrder { service, order } => format!("{service} updates {}", order.name()),
            Change::ForceUpdate { service } => format!("{service} is updated by force"),
            Change::Promote { node } => format!("{node} becomes a manager"),
            Change::InstallDriver { node, driver } => format!("{node} gets the plugin {driver}"),
        })
    }
}
