//! What is done on a remote or guest node needs the connection to it.

use super::graph::LinkEffect::{Enables, MakesWay, Precedes, Triggers};
use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::Implied;
use super::graph::{ActionKind, Effects};
use super::planner::Planner;
use crate::state::FenceReason;

/// What the transition does to a remote node's connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Connection {
    /// It can be used now and will be up afterwards.
    Alive,
    /// It cannot be used until it has been started again, if it ever is.
    Awaited,
    /// It is being closed in good order.
    Closing,
    /// It is lost and cannot be made again.
    Failed,
}

impl Planner<'_> {
    pub(super) fn connection(&self, node: NodeId) -> Option<Connection> {
        let id = self.cluster.nodes[node].connection()?;
        let state = &self.state.resources[id];
        let host = self.current_node(id).map(|host| &self.state.nodes[host]);
        if state.next_role != Role::Stopped && self.targets[id].is_some() {
            let is_migrating = state.migration.is_some() && state.active_on.len() > 1;
            let is_usable = host.is_some_and(|host| host.is_sound()) && !is_migrating;
            return Some(if is_usable { Connection::Alive } else { Connection::Awaited });
        }
        let waits_to_reconnect = self.cluster.resources[id].settings.waits_to_reconnect
            && self.state.nodes[node].was_fenced
            && !self.cluster.nodes[node].wants_to_shut_down();
        Some(match host {
            Some(host) if host.unclean => Connection::Failed,
            _ if !state.has_failed() => Connection::Closing,
            _ if waits_to_reconnect => Connection::Awaited,
            _ => Connection::Failed,
        })
    }

    pub(super) fn order_around_connections(&mut self) {
        for id in self.graph.ids().rev() {
            let action = &self.graph[id];
            let Some((resource, node)) = action.resource.zip(action.node).filter(|_| !action.is_notional) else {
                continue;
            };
            let Some(connection) = self.cluster.nodes[node].connection() else { continue };
            if action.step == ActionKind::Start {
                self.stop_elsewhere_once_connected(resource, node, connection);
            }
            match self.cluster.nodes[node].launcher() {
                Some(launcher) => self.order_on_guest(id, connection, launcher),
                None => self.order_on_remote(id, node, connection),
            }
        }
    }

    /// A resource that moves to the node keeps running where it is until the connection is up.
    fn stop_elsewhere_once_connected(&mut self, resource: ResourceId, node: NodeId, connection: ResourceId) {
        let elsewhere = self.graph.all(resource, ActionKind::Stop).filter(|&stop| self.graph[stop].node != Some(node));
        for stop in elsewhere.collect::<Vec<ActionId>>() {
            self.once_connected(connection, stop, &[Precedes]);
        }
    }

    fn order_on_guest(&mut self, action: ActionId, connection: ResourceId, launcher: ResourceId) {
        match self.graph[action].step {
            ActionKind::Start | ActionKind::Promote => {
                self.postpone((launcher, ActionKind::Start), action, &[Triggers, Enables], Implied::Launcher);
                self.once_connected(connection, action, &[Enables]);
            }
            // Stopping a failed launcher does the job.
            step if leaves(step) && self.state.resources[launcher].has_failed() => {}
            step if leaves(step) => self.before_closing(action, connection, &[]),
            _ => self.once_connected(connection, action, &[Enables]),
        }
    }

    fn order_on_remote(&mut self, action: ActionId, node: NodeId, connection: ResourceId) {
        let Some(fate) = self.connection(node) else { return };
        let stays_down = self.state.resources[connection].next_role == Role::Stopped;
        match (self.graph[action].step, fate) {
            (ActionKind::Start | ActionKind::Promote, Connection::Failed) => {
                self.once_connected(connection, action, &[Triggers, Enables]);
            }
            (ActionKind::Demote, Connection::Alive | Connection::Closing | Connection::Failed) => {}
            (step, Connection::Failed) if leaves(step) || step == ActionKind::Probe => {
                self.state.fence(self.cluster, node, FenceReason::ConnectionLost);
            }
            (step, _) if leaves(step) && step != ActionKind::Demote && (fate == Connection::Alive || stays_down) => {
                self.before_closing(action, connection, &[MakesWay]);
            }
            (ActionKind::Reload, Connection::Closing) if self.state.resources[connection].is_active() => {
                self.before_closing(action, connection, &[Enables]);
            }
            _ => self.once_connected(connection, action, &[Enables]),
        }
    }

    fn once_connected(&mut self, connection: ResourceId, action: ActionId, effects: Effects) {
        self.postpone((connection, ActionKind::Start), action, effects, Implied::Connection);
    }

    fn before_closing(&mut self, action: ActionId, connection: ResourceId, effects: Effects) {
        self.postpone(action, (connection, ActionKind::Stop), effects, Implied::Connection);
    }
}

fn leaves(step: ActionKind) -> bool {
    matches!(step, ActionKind::Stop | ActionKind::Demote | ActionKind::MigrateTo | ActionKind::MigrateFrom)
}
