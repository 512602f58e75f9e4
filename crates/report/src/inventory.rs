//! The names that questions can use.

use serde::Serialize;

/// The names in a cluster, for menus and completion.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Inventory {
    /// Pacemaker: the releases that whynode knows, oldest first.
    pub releases: Vec<crate::Release>,
    /// Pacemaker: the one that the input names, whichever the answers follow.
    pub own_release: Option<crate::Release>,
    pub nodes: Vec<InventoryNode>,
    /// Resources or services, as configured.
    pub resources: Vec<String>,
    /// The ids of constraints.
    pub constraints: Vec<String>,
    pub tickets: Vec<String>,
    /// Those of the resources that fence.
    pub fence_devices: Vec<String>,
    /// The names of node attributes; in Swarm, of labels as a constraint writes them.
    pub attributes: Vec<String>,
    /// Those of the attributes that can stand for a site or a rack, so that a sweep can fail its nodes together.
    pub groupings: Vec<String>,
    /// Swarm: the services that have a number of replicas.
    pub scalable: Vec<String>,
    /// The variables that a stack file uses, or that the files for Ansible's role do not set.
    pub variables: Vec<String>,
    pub features: Vec<Feature>,
}

/// Something that the input has, without which a question would have no answer worth showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// Pacemaker: a date rule that will turn, or a failure or lock that may expire.
    Deadlines,
    /// Pacemaker: colocations or orderings.
    Relations,
    /// Pacemaker: the output of `crm_simulate -s`.
    OwnScores,
    /// Swarm: a service that reserves something.
    Reservations,
    /// Swarm: a service with a spread preference.
    Spread,
    /// Swarm: a service that is updated, or that runs already and so can be.
    Updates,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct InventoryNode {
    pub name: String,
    /// Such as `online`, `standby` or `drain`.
    pub state: String,
}
