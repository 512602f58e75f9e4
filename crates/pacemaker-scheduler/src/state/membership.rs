//! Whether each node is up.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::NodeStatus;
use pacemaker_cib::ids::NodeId;
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_cib::time::Instant;
use pacemaker_cib::values::{parse_bool, parse_integer};

use super::failcount::fail_records;
use super::{FenceReason, Standby, State};
use crate::board::Cause;
use crate::cluster::{Cluster, Node, QuorumPolicy};

/// A cluster node's entry, decoded.
struct NodeEntry<'a> {
    member: Membership,
    controller_up: bool,
    join: &'a str,
    /// What the cluster expects `join` to be.
    expected: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Membership {
    NeverSeen,
    Gone,
    Since(Instant),
}

/// What is to be made of a node's presence.
enum PresenceVerdict {
    AsItIs,
    Pending,
    Fence(FenceReason),
}

impl State {
    pub(super) fn read_membership(&mut self, cluster: &mut Cluster, node: NodeId, status: &NodeStatus) {
        if !cluster.nodes[node].is_cluster() {
            self.nodes[node].was_fenced = status.fenced;
            return;
        }
        self.read_attributes(cluster, node, status);
        let state = &mut self.nodes[node];
        (state.unclean, state.seen) = (false, true);
        state.shutting_down = cluster.nodes[node].wants_to_shut_down();

        let presence = NodeEntry::read(status, cluster.clock.now);
        let (online, verdict) = match (cluster.options.fencing, state.shutting_down) {
            _ if cluster.nodes[node].only_votes => (false, PresenceVerdict::AsItIs),
            (true, true) => (presence.controller_up, PresenceVerdict::AsItIs),
            (true, false) => (presence.is_member(), self.judge_with_fencing(cluster, node, &presence)),
            (false, shutting_down) => presence.judge_without_fencing(shutting_down),
        };
        self.nodes[node].online = online;
        if !online || self.nodes[node].shutting_down {
            self.nodes[node].standing = Score::BAN;
        }
        match verdict {
            PresenceVerdict::AsItIs => {}
            PresenceVerdict::Pending => self.nodes[node].standby = Some(Standby::Pending),
            PresenceVerdict::Fence(reason) => self.fence(cluster, node, reason),
        }
        if online && !cluster.cib.have_quorum && cluster.options.no_quorum_policy == QuorumPolicy::Fence {
            self.fence(cluster, node, FenceReason::NoQuorum);
        }
    }

    fn judge_with_fencing(&mut self, cluster: &Cluster, node: NodeId, presence: &NodeEntry) -> PresenceVerdict {
        let is_gone = !presence.is_member() && !presence.controller_up;
        if presence.member == Membership::NeverSeen {
            PresenceVerdict::Fence(FenceReason::NeverSeen)
        } else if presence.join == "banned" {
            PresenceVerdict::Fence(FenceReason::JoinRefused)
        } else if wants_to_be_fenced(&cluster.nodes[node]) {
            if is_gone && presence.join == "down" {
                PresenceVerdict::AsItIs
            } else {
                PresenceVerdict::Fence(FenceReason::Requested)
            }
        } else if presence.expected == "down" {
            if is_gone { PresenceVerdict::AsItIs } else { self.judge_newcomer(cluster, presence) }
        } else if !presence.is_member() {
            PresenceVerdict::Fence(FenceReason::LeftCluster)
        } else if !presence.controller_up {
            PresenceVerdict::Fence(FenceReason::ControllerDown)
        } else {
            match presence.join {
                "member" => PresenceVerdict::AsItIs,
                "pending" | "down" => PresenceVerdict::Pending,
                _ => PresenceVerdict::Fence(FenceReason::UnknownState),
            }
        }
    }

    /// A node may take until `node-pending-timeout` to start its controller.
    fn judge_newcomer(&mut self, cluster: &Cluster, presence: &NodeEntry) -> PresenceVerdict {
        if let (Membership::Since(joined), Some(timeout)) = (presence.member, cluster.options.node_pending_timeout_s)
            && !presence.controller_up
        {
            if cluster.clock.now >= joined.plus(timeout) {
                return PresenceVerdict::Fence(FenceReason::JoinTimedOut);
            }
            self.next_expiry.note(joined.plus(timeout));
        }
        PresenceVerdict::Pending
    }

    /// Works out whether a remote or guest node is online, from the state of its connection and its launcher.
    pub(super) fn judge_remote_node(&mut self, cluster: &Cluster, node: NodeId) {
        let Some(connection) = cluster.nodes[node].connection().map(|id| &self.resources[id]) else {
            self.nodes[node].online = false;
            return;
        };
        let launcher = cluster.nodes[node].launcher().map(|id| &self.resources[id]);
        let host = launcher.and(connection.only_node()).map(|host| &self.nodes[host]);
        let host_is_lost = host.is_some_and(|host| !host.online && host.unclean);

        let state = &mut self.nodes[node];
        if connection.role == Role::Started {
            state.online = true;
            state.shutting_down |= connection.next_role == Role::Stopped;
        }
        if launcher.is_some_and(|launcher| launcher.has_failed()) {
            (state.online, state.needs_reset) = (false, true);
        } else if connection.has_failed() {
            state.online = false;
        } else if connection.role == Role::Stopped || launcher.is_some_and(|launcher| launcher.role == Role::Stopped) {
            (state.online, state.needs_reset) = (false, false);
        } else if host_is_lost {
            (state.online, state.needs_reset) = (false, true);
        }
    }

    pub(super) fn read_remote_attributes(&mut self, cluster: &mut Cluster, id: NodeId, status: &NodeStatus) {
        self.read_attributes(cluster, id, status);
        let (node, state) = (&cluster.nodes[id], &mut self.nodes[id]);
        if !state.needs_reset {
            (state.unclean, state.seen) = (false, true);
        }
        state.shutting_down |= node.wants_to_shut_down();
        state.maintenance |= node.connection().is_some_and(|connection| !self.resources[connection].is_managed());
        let opts_out = node.attributes.get("resource-discovery-enabled").is_some_and(|on| parse_bool(on) != Some(true));
        state.skips_probes = opts_out && (node.is_guest() || cluster.options.fencing);
        if node.wants_to_shut_down() && !cluster.cib.has(Behaviour::RemoteShutdownHolds) {
            self.close_connection(cluster, id);
        }
    }

    /// A remote node shuts down by having its connection stopped.
    pub(super) fn close_connection(&mut self, cluster: &Cluster, node: NodeId) {
        if let Some(connection) = cluster.nodes[node].connection().map(|id| &mut self.resources[id])
            && connection.next_role != Role::Stopped
        {
            connection.hold(Role::Stopped, Cause::RemoteShutdown);
        }
    }

    fn read_attributes(&mut self, cluster: &mut Cluster, node: NodeId, status: &NodeStatus) {
        cluster.add_transient_attributes(node, status);
        let attributes = &cluster.nodes[node].attributes;
        let is_true = |name: &str| attributes.get(name).and_then(parse_bool).unwrap_or(false);
        let state = &mut self.nodes[node];
        state.standby = state.standby.or(is_true("standby").then_some(Standby::Requested));
        state.maintenance |= is_true("maintenance");
        state.fail_records = fail_records(cluster, node);
    }
}

impl<'a> NodeEntry<'a> {
    fn read(status: &'a NodeStatus, now: Instant) -> NodeEntry<'a> {
        let member = match status.member.as_deref().map(|text| (parse_bool(text), parse_integer(text))) {
            Some((Some(true), _)) => Membership::Since(now),
            Some((Some(false), _)) => Membership::Gone,
            Some((None, Some(since))) if since > 0 => Membership::Since(Instant(since)),
            _ => Membership::NeverSeen,
        };
        let is_up = |text: &str| text.eq_ignore_ascii_case("online") || parse_integer(text).is_some_and(|at| at > 0);
        NodeEntry {
            member,
            controller_up: status.controller.as_deref().is_some_and(is_up),
            join: status.join.as_deref().unwrap_or_default(),
            expected: status.expected.as_deref().unwrap_or("down"),
        }
    }

    fn is_member(&self) -> bool {
        matches!(self.member, Membership::Since(_))
    }

    /// Whether the node is online, and what follows.
    fn judge_without_fencing(&self, shutting_down: bool) -> (bool, PresenceVerdict) {
        let should_be_up = !shutting_down && self.expected.eq_ignore_ascii_case("member");
        match (self.is_member(), self.controller_up) {
            (true, true) => (self.join.eq_ignore_ascii_case("member"), PresenceVerdict::AsItIs),
            (true, false) if should_be_up => (false, PresenceVerdict::Fence(FenceReason::ControllerDown)),
            _ => (false, PresenceVerdict::AsItIs),
        }
    }
}

fn wants_to_be_fenced(node: &Node) -> bool {
    let request = node.attributes.get("terminate");
    request.is_some_and(|value| parse_bool(value).unwrap_or_else(|| parse_integer(value).is_some_and(|at| at > 0)))
}
