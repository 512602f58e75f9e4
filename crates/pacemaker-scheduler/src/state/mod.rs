//! The state of nodes and resources, as the status section tells it.

mod activity;
mod aftermath;
mod demand;
mod expiry;
mod failcount;
mod fencing;
mod history;
mod identity;
mod locks;
mod membership;
mod migration;
mod node_set;
mod outcome;
mod replay;

pub use demand::{Demand, FenceReason};
pub use failcount::FailRecord;
pub use node_set::NodeSet;

use base::Text;
use base::span::Span;
use pacemaker_cib::cib::{Execution, Task};
use pacemaker_cib::ids::{FailureId, IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::time::{Instant, NextChange};
use rustc_hash::FxHashMap;

use crate::board::{Cause, ScoreChange};
use crate::cluster::{AttributeTarget, Cluster, Management, OnFail};

#[derive(Clone, Debug, Default)]
pub struct State {
    pub nodes: IndexVec<NodeId, NodeState>,
    pub resources: IndexVec<ResourceId, ResourceState>,
    pub failures: IndexVec<FailureId, Failure>,
    /// What the history calls for wherever things are placed, in the order that it came up.
    pub demands: Vec<Demand>,
    /// What the history does to scores, in order.
    pub effects: Vec<Effect>,
    /// When a failure, a lock or the wait for a pending node next runs out.
    pub next_expiry: NextChange,
    /// The instances that have gone by each name in the history.
    aliases: FxHashMap<Text, Vec<ResourceId>>,
}

#[derive(Clone, Debug, Default)]
pub struct NodeState {
    pub online: bool,
    /// Its state is unknown, so it must be fenced before anything is recovered from it.
    pub unclean: bool,
    pub shutting_down: bool,
    pub maintenance: bool,
    pub standby: Option<Standby>,
    /// The status section has an entry for it that can be trusted.
    pub seen: bool,
    /// A remote or guest node that must be fenced or restarted.
    pub needs_reset: bool,
    /// A remote node that has been fenced already.
    pub was_fenced: bool,
    /// `resource-discovery-enabled` is false.
    pub skips_probes: bool,
    /// The score that the node starts with when it is added to the scores of a resource that did not allow it.
    pub standing: Score,
    /// The primitives that are active on it.
    pub running: Vec<ResourceId>,
    pub fail_records: Vec<FailRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standby {
    /// The `standby` attribute.
    Requested,
    /// Still joining the cluster.
    Pending,
    /// `on-fail="standby"`.
    AfterFailure(ResourceId),
}

/// Why a node can run nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unavailable {
    Unclean,
    Offline,
    ShuttingDown,
    Maintenance,
    Standby(Standby),
}

#[derive(Clone, Debug, Default)]
pub struct ResourceState {
    pub role: Role,
    /// The role that it is held to, or has been given. `Unknown` leaves that to the assignment.
    pub next_role: Role,
    /// Why `next_role` is what it is, if it holds the resource back.
    pub held_by: Option<Cause>,
    /// A parent lists a node once for each unmanaged child on it.
    pub active_on: Vec<NodeId>,
    /// Where its state is known.
    pub probed_on: NodeSet,
    pub management: Management,
    /// Why the cluster has stopped managing it, against the configuration's wish.
    pub blocked: Option<Blocked>,
    pub health: ResourceHealth,
    /// A failure was taken for a success, by `on-fail`.
    pub ignores_failure: bool,
    pub failure_timeout_s: Option<i64>,
    pub can_migrate: bool,
    pub start_pending: bool,
    /// Where an operation other than a probe is under way.
    pub pending_on: Option<NodeId>,
    pub migration: Option<Migration>,
    /// Nodes that it has migrated away from, and on which it has yet to be stopped.
    pub left_behind_on: Vec<NodeId>,
    pub lock: Option<Lock>,
    /// The name under which the history knows this instance, if that is not its own.
    pub history_name: Option<Text>,
}

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResourceHealth {
    #[default]
    Sound,
    /// Failed, but it is to be demoted or left alone.
    Failed,
    /// Failed, and it must be stopped.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocked {
    /// `on-fail="block"`, or a failed stop with no way to fence.
    Failure,
    MultipleActive,
    /// `loss-policy="freeze"`.
    Ticket,
}

/// A live migration that has left its source and not yet arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Migration {
    pub source: NodeId,
    pub target: NodeId,
}

#[derive(Clone, Copy, Debug)]
pub struct Lock {
    pub node: NodeId,
    pub since: Instant,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub resource: ResourceId,
    pub node: NodeId,
    pub task: Task,
    pub interval_ms: u32,
    pub execution: Execution,
    pub exit_code: u8,
    pub exit_reason: Option<Text>,
    pub on_fail: OnFail,
    pub at: Option<Instant>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub resource: ResourceId,
    pub reach: AffectedCells,
    pub change: ScoreChange,
    pub cause: Cause,
}

/// The cells that an effect touches. A count of nodes leaves out those that the history adds later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AffectedCells {
    /// The resource and all inside it, on one node.
    Node(NodeId),
    /// The resource and all inside it, on all nodes.
    Everywhere { nodes: usize },
    /// The resource's own row, on all nodes.
    OwnRow { nodes: usize },
}

impl NodeState {
    pub fn unavailable(&self) -> Option<Unavailable> {
        let reasons = [
            (self.unclean, Unavailable::Unclean),
            (!self.online, Unavailable::Offline),
            (self.shutting_down, Unavailable::ShuttingDown),
            (self.maintenance, Unavailable::Maintenance),
        ];
        let first = reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason));
        first.or(self.standby.map(Unavailable::Standby))
    }

    pub fn is_available(&self) -> bool {
        self.is_sound() && !self.shutting_down && !self.maintenance && self.standby.is_none()
    }

    /// Online, and in a known state.
    pub fn is_sound(&self) -> bool {
        self.online && !self.unclean
    }
}

impl ResourceState {
    pub fn is_managed(&self) -> bool {
        self.management == Management::Managed
    }

    pub fn is_active(&self) -> bool {
        !self.active_on.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        self.health != ResourceHealth::Sound
    }

    /// The node, if it is active on exactly one.
    pub fn only_node(&self) -> Option<NodeId> {
        if let [node] = self.active_on[..] { Some(node) } else { None }
    }

    pub fn stop_managing(&mut self) {
        if self.is_managed() {
            self.management = Management::Unmanaged;
        }
    }

    pub fn hold(&mut self, role: Role, cause: Cause) {
        (self.next_role, self.held_by) = (role, Some(cause));
    }

    pub(crate) fn block(&mut self, why: Blocked) {
        self.stop_managing();
        self.blocked = Some(why);
    }

    fn worsen(&mut self, health: ResourceHealth) {
        self.health = self.health.max(health);
    }
}

impl State {
    /// The node that counts as the resource's own, when it is active on several.
    pub fn current_node(&self, cluster: &Cluster, resource: ResourceId) -> Option<NodeId> {
        let state = &self.resources[resource];
        let needs_fencing = cluster.resources[resource].settings.needs_fencing();
        let of_containers: Vec<NodeId>;
        let nodes = match cluster.resources[resource].as_bundle() {
            Some(bundle) => {
                of_containers = bundle.containers().flat_map(|id| &self.resources[id].active_on).copied().collect();
                &of_containers
            }
            None => &state.active_on,
        };
        let preferred = nodes.iter().find(|&&node| match state.migration {
            Some(migration) => node == migration.source,
            None => needs_fencing || self.nodes[node].is_sound(),
        });
        preferred.or(nodes.first()).copied()
    }

    /// The most active role of the primitives in `resource`. A bundle has none.
    pub fn role(&self, cluster: &Cluster, resource: ResourceId) -> Role {
        self.highest(cluster, resource, |state| state.role)
    }

    pub fn next_role(&self, cluster: &Cluster, resource: ResourceId) -> Role {
        self.highest(cluster, resource, |state| state.next_role)
    }

    fn highest(&self, cluster: &Cluster, resource: ResourceId, role: fn(&ResourceState) -> Role) -> Role {
        let has_roles = cluster.resources[resource].as_bundle().is_none();
        let roles = cluster.primitives_in(resource).map(|id| role(&self.resources[id]));
        roles.max().filter(|_| has_roles).unwrap_or_default()
    }

    /// Whether `resource`, or anything inside it, satisfies `test`.
    pub fn any_in(&self, cluster: &Cluster, resource: ResourceId, test: fn(&ResourceState) -> bool) -> bool {
        cluster.subtree(resource).any(|id| test(&self.resources[id]))
    }

    /// The node whose attributes count on `node` as things run now: itself, or its host.
    pub fn attribute_holder(&self, cluster: &Cluster, node: NodeId, target: AttributeTarget) -> Option<NodeId> {
        match cluster.nodes[node].launcher().filter(|_| target == AttributeTarget::Host) {
            Some(launcher) => self.resources[launcher].active_on.first().copied(),
            None => Some(node),
        }
    }

    /// The first resource that has this name, or that the history knows by it.
    pub fn resource_known_as(&self, cluster: &Cluster, name: &str) -> Option<ResourceId> {
        let aliased = self.aliases.get(name).into_iter().flatten().copied();
        let still_aliased = aliased.filter(|&id| self.resources[id].history_name.as_deref() == Some(name));
        still_aliased.chain(cluster.resource_named(name)).min()
    }

    fn affect(&mut self, resource: ResourceId, reach: AffectedCells, change: ScoreChange, cause: Cause) {
        self.effects.push(Effect { resource, reach, change, cause });
    }

    pub(crate) fn ban_everywhere(&mut self, resource: ResourceId, cause: Cause) {
        self.affect(resource, AffectedCells::Everywhere { nodes: self.nodes.len() }, ScoreChange::BAN, cause);
    }

    /// Bans the resource's own row, and leaves those inside it alone.
    fn ban_own_row(&mut self, resource: ResourceId, cause: Cause) {
        self.affect(resource, AffectedCells::OwnRow { nodes: self.nodes.len() }, ScoreChange::Set(Score::BAN), cause);
    }
}
