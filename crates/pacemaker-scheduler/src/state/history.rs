//! Reading the status section, node by node.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{NodeStatus, ResourceHistory};
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use rustc_hash::FxHashSet;

use super::{Demand, NodeState, ResourceState, State};
use crate::board::Cause;
use crate::cluster::{Cluster, NodeKind};

impl State {
    /// Also adds to `cluster` what only the status section knows: transient attributes and orphans.
    pub fn read(cluster: &mut Cluster) -> Result<State, Diagnostic> {
        let cib = Arc::clone(&cluster.cib);
        let mut state = State::default();
        state.cover(cluster);
        for status in &cib.status.nodes {
            if (status.name.is_some() || cib.has(Behaviour::NamelessNodeIsJoining))
                && let Some(node) = node_of(cluster, status)
            {
                state.read_membership(cluster, node, status);
            }
        }

        // A remote node's history counts only once its connection is known to be up, which other nodes' histories
        // tell. What is left at the end matters only if its node can be fenced.
        let mut unread: Vec<&NodeStatus> = cib.status.nodes.iter().filter(|status| status.name.is_some()).collect();
        let mut reading = HistoryReader::new(cluster, state);
        while reading.pass(cluster, &mut unread, Pass::Reachable)? {}
        if cluster.options.fencing {
            reading.pass(cluster, &mut unread, Pass::Remaining)?;
        }
        Ok(reading.finish(cluster))
    }

    /// Gives a state to every node and resource that has none yet.
    pub(super) fn cover(&mut self, cluster: &Cluster) {
        let nodes = cluster.nodes.iter().skip(self.nodes.len()).map(|node| NodeState {
            unclean: cluster.options.startup_fencing
                && matches!(node.kind, NodeKind::Cluster | NodeKind::Remote { connection: Some(_) }),
            standing: if node.is_replica() { Score::BAN } else { node.score },
            ..NodeState::default()
        });
        self.nodes.extend(nodes);
        let resources = cluster.resources.iter().skip(self.resources.len()).map(|resource| ResourceState {
            role: Role::Stopped,
            next_role: resource.settings.target_role,
            held_by: (resource.settings.target_role != Role::Unknown).then_some(Cause::TargetRole),
            management: resource.settings.management,
            failure_timeout_s: resource.settings.failure_timeout_s,
            can_migrate: resource.settings.allow_migrate,
            ..ResourceState::default()
        });
        self.resources.extend(resources);
    }

    fn is_reachable(&self, cluster: &Cluster, node: NodeId) -> bool {
        let started = |resource: ResourceId| self.resources[resource].role == Role::Started;
        match cluster.nodes[node].kind {
            NodeKind::Cluster => self.nodes[node].online || cluster.options.fencing || cluster.options.shutdown_lock,
            NodeKind::Remote { connection } => {
                connection.is_some_and(|id| cluster.options.shutdown_lock || started(id))
            }
            NodeKind::Guest { connection, launcher } | NodeKind::Replica { connection, launcher } => {
                started(connection) && started(launcher)
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Reachable,
    Remaining,
}

struct HistoryReader {
    state: State,
    read: FxHashSet<NodeId>,
    /// Where a container runs may not be known until every history has been read.
    containers_to_stop: Vec<ResourceId>,
    /// The primitives that an abridged history may leave out, each with the last node that had an entry for it.
    plain: Vec<(ResourceId, Option<NodeId>)>,
}

impl HistoryReader {
    fn new(cluster: &Cluster, state: State) -> HistoryReader {
        let has_abridged = cluster.cib.status.nodes.iter().any(|status| status.is_abridged);
        let plain = cluster.resource_ids().filter(|&id| has_abridged && cluster.has_plain_history(id));
        let plain = plain.map(|id| (id, None)).collect();
        HistoryReader { state, read: FxHashSet::default(), containers_to_stop: Vec::new(), plain }
    }

    /// Reads the histories that can be read by now, and tells whether there were any.
    fn pass(&mut self, cluster: &mut Cluster, unread: &mut Vec<&NodeStatus>, pass: Pass) -> Result<bool, Diagnostic> {
        let read_before = self.read.len();
        for status in std::mem::take(unread) {
            match node_of(cluster, status) {
                Some(node) if self.read.contains(&node) => {}
                Some(node) if pass == Pass::Remaining || self.state.is_reachable(cluster, node) => {
                    self.read.insert(node);
                    self.read_node(cluster, node, status)?;
                }
                _ => unread.push(status),
            }
        }
        Ok(self.read.len() > read_before)
    }

    fn read_node(&mut self, cluster: &mut Cluster, node: NodeId, status: &NodeStatus) -> Result<(), Diagnostic> {
        if !cluster.nodes[node].is_cluster() {
            self.state.judge_remote_node(cluster, node);
            self.state.read_remote_attributes(cluster, node, status);
        }
        let mut launched_orphans = Vec::new();
        for history in status.history.iter() {
            if let Some(resource) = self.state.identify(cluster, node, history)? {
                self.read_resource(cluster, resource, node, history);
                if let Ok(at) = self.plain.binary_search_by_key(&resource, |&(id, _)| id) {
                    self.plain[at].1 = Some(node);
                }
                if history.container.is_some() && cluster.resources[resource].is_orphan() {
                    launched_orphans.push(resource);
                }
            }
        }
        for orphan in launched_orphans {
            cluster.link_launcher(orphan);
        }
        if status.is_abridged {
            self.read_absences(cluster, node);
        }
        Ok(())
    }

    /// What a probe that found nothing would have told, of each resource that has no entry.
    fn read_absences(&mut self, cluster: &Cluster, node: NodeId) {
        for &(resource, _) in self.plain.iter().filter(|(_, last_entry)| *last_entry != Some(node)) {
            let state = &mut self.state.resources[resource];
            state.probed_on.insert(node);
            if state.held_by.is_some() {
                let target_role = cluster.resources[resource].settings.target_role;
                (state.next_role, state.held_by) =
                    (target_role, (target_role != Role::Unknown).then_some(Cause::TargetRole));
            }
        }
    }

    fn read_resource(&mut self, cluster: &Cluster, resource: ResourceId, node: NodeId, history: &ResourceHistory) {
        let state = &mut self.state;
        state.read_lock(cluster, resource, node, history);
        let role_elsewhere = std::mem::take(&mut state.resources[resource].role);
        let recovery = state.replay(cluster, resource, node, &history.in_order());
        self.containers_to_stop.extend(state.conclude(cluster, resource, node, recovery));

        let target_role = cluster.resources[resource].settings.target_role;
        let state = &mut state.resources[resource];
        if target_role != Role::Unknown && (state.next_role == Role::Unknown || target_role < state.next_role) {
            state.hold(target_role, Cause::TargetRole);
        }
        state.role = state.role.max(role_elsewhere);
    }

    fn finish(self, cluster: &Cluster) -> State {
        let HistoryReader { mut state, read, containers_to_stop, .. } = self;
        for container in containers_to_stop.into_iter().rev() {
            let stop = state.current_node(cluster, container).map(|node| Demand::Stop(container, node));
            state.demands.extend(stop);
        }
        for &node in cluster.nodes_by_name().iter().filter(|&&node| !cluster.nodes[node].is_cluster()) {
            if state.nodes[node].shutting_down && cluster.cib.has(Behaviour::RemoteShutdownHolds) {
                state.close_connection(cluster, node);
            }
            if !read.contains(&node) {
                state.judge_remote_node(cluster, node);
            }
        }
        state
    }
}

fn node_of(cluster: &Cluster, status: &NodeStatus) -> Option<NodeId> {
    let id = status.id.as_ref()?;
    let by_name = status.name.as_ref().and_then(|name| cluster.node_named(name));
    let has_id = |&node: &NodeId| cluster.nodes[node].id.eq_ignore_ascii_case(id);
    by_name.filter(has_id).or_else(|| cluster.nodes_by_name().iter().copied().find(has_id)).or(by_name)
}
