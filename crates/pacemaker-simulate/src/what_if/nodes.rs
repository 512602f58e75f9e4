//! The what-ifs that take nodes away and bring them back.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::prefixes::scored_resource;
use base::words::unknown_name;
use base::{Text, words};
use compact_str::format_compact;
use itertools::Itertools;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::ResourceHistory;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::values::parse_bool;
use pacemaker_scheduler::cluster::{Cluster, NodeKind};
use pacemaker_scheduler::state::{Standby, State};
use report::Operation;

use super::configuration::checked_setting;
use super::{Situation, refusal};
use crate::edit::{Edit, Owner};
use crate::lookup::node_named;

const BUILT_IN: [&str; 6] = ["#uname", "#id", "#kind", "#is_dc", "#cluster-name", "#site-name"];

impl Situation {
    /// Changes the attribute where the node keeps it. A new one is permanent.
    pub(super) fn set_attribute(&mut self, node: &str, name: &str, value: Option<&str>) -> Result<(), Diagnostic> {
        let (value, node) = (checked_setting(name, value)?, self.node_name(node)?);
        if BUILT_IN.contains(&name) {
            return Err(refusal(format!("{name} is set by Pacemaker itself")));
        }
        let is_transient = self.cib.status.node(&node).is_some_and(|status| status.attribute(name).is_some());
        let entry = self.cib.nodes.iter().find(|entry| entry.name == node);
        let mut permanent = entry.iter().flat_map(|entry| &entry.attributes).flat_map(|set| &set.pairs);
        let (is_listed, is_permanent) = (entry.is_some(), permanent.any(|pair| pair.name == name));
        let lapsed =
            self.journal.lapsed.extract_if(.., |(of, setting)| *of == node && setting.name == name).count() > 0;
        if value.is_none() && !is_transient && !is_permanent && !lapsed {
            return Err(refusal(format!("{node} has no attribute {name} to remove")));
        }
        let goes_to_status = is_transient || (lapsed && value.is_some());
        if goes_to_status {
            self.edit(Edit::set(Owner::NodeStatus(node.clone()), name, value));
        }
        let goes_to_configuration = if value.is_some() { !goes_to_status } else { is_permanent };
        if goes_to_configuration {
            if !is_listed {
                self.edit(Edit::AddNode { name: node.clone(), is_remote: true });
            }
            self.edit(Edit::set(Owner::Node(node), name, value));
        }
        Ok(())
    }

    pub(super) fn shut_down(&mut self, name: &str) -> Result<(), Diagnostic> {
        let command = self.ask_to_leave(name)?;
        self.edit(command);
        Ok(())
    }

    /// Gives the edit by which an administrator would ask it.
    pub(super) fn ask_to_leave(&mut self, name: &str) -> Result<Edit, Diagnostic> {
        let (cluster, state) = self.state()?;
        let id = node_named(&cluster, name)?;
        let node = &cluster.nodes[id];
        if let Some(launcher) = node.launcher() {
            let launcher = &cluster.resources[launcher];
            let refused = refusal(format!("{} is a guest node, which the cluster starts and stops", node.name));
            return Err(refused.with_remedy(format!("Stop {} instead.", launcher.name)));
        }
        if !state.nodes[id].online {
            return Err(refusal(format!("{} is not up, so it cannot shut down", node.name)));
        }
        let now = format_compact!("{}", self.clock.now.0.max(1));
        self.cib_mut().node_status(&node.name).set_attribute("shutdown", &now);
        Ok(if node.is_cluster() { Edit::StopNode(node.name.clone()) } else { Edit::StopRemote(node.name.clone()) })
    }

    /// The nodes are lost together, without warning, and stay down. A guest is only as lost as its machine.
    pub fn crash(&mut self, names: &[impl AsRef<str>]) -> Result<(), Diagnostic> {
        for name in names {
            match self.cib.nodes.iter().find(|node| node.name == name.as_ref() && !node.is_remote) {
                Some(node) => self.lose_member(&node.name.clone()),
                None => self.lose(name.as_ref())?,
            }
        }
        self.recount();
        Ok(())
    }

    /// A node that has left in good order cannot leave again.
    pub(crate) fn lose_member(&mut self, name: &str) {
        let status = self.cib_mut().node_status(name);
        (status.member, status.controller) = (Some("false".into()), Some("offline".into()));
    }

    pub(crate) fn lose(&mut self, name: &str) -> Result<(), Diagnostic> {
        let (cluster, state) = self.state()?;
        let node = &cluster.nodes[node_named(&cluster, name)?];
        if node.is_cluster() {
            self.lose_member(&node.name);
        }
        let Some(resource) = node.launcher().or(node.connection()) else { return Ok(()) };
        if let Some(&host) = state.resources[resource].active_on.first() {
            self.record_failure(&cluster, &state, resource, host, Operation::Monitor);
        }
        if node.is_remote() {
            self.cut_off(&cluster, resource);
        }
        Ok(())
    }

    /// A remote node that is down is tried from every cluster node in turn. This is how that ends.
    pub(super) fn cut_off(&mut self, cluster: &Cluster, connection: ResourceId) {
        let (name, now) = (&cluster.resources[connection].name, format_compact!("{}", self.clock.now.0));
        for node in cluster.nodes.iter().filter(|node| node.is_cluster()) {
            if self.cib.status.node(&node.name).is_some() {
                let status = self.cib_mut().node_status(&node.name);
                status.set_attribute(&format_compact!("fail-count-{name}#start_0"), "INFINITY");
                status.set_attribute(&format_compact!("last-failure-{name}#start_0"), &now);
            }
        }
    }

    pub(super) fn bring_back(&mut self, name: &str) -> Result<(), Diagnostic> {
        let (cluster, state) = self.state()?;
        let id = node_named(&cluster, name)?;
        let (node, before) = (&cluster.nodes[id], &state.nodes[id]);
        if before.is_available() {
            self.notice("already-so", format!("{} is online already", node.name), None);
            return Ok(());
        }
        if before.shutting_down && before.is_sound() {
            self.cib_mut().node_status(&node.name).remove_attributes(&|name| name == "shutdown");
        } else if !before.is_sound() {
            self.restart(&cluster, &state, id)?;
        }
        match before.standby {
            Some(Standby::Pending) => self.cib_mut().bring_up(&node.name),
            Some(Standby::AfterFailure(failed)) if before.is_sound() => {
                self.clean_up(&cluster.resources[failed].name, Some(&node.name))?;
            }
            _ => {}
        }
        let (cluster, _) = self.state()?;
        let attributes = &cluster.nodes[node_named(&cluster, name)?].attributes;
        let is_on = |mode: &&str| attributes.get(mode).and_then(parse_bool) == Some(true);
        ["standby", "maintenance"].into_iter().filter(is_on).try_for_each(|mode| self.set_attribute(name, mode, None))
    }

    /// The node has booted: nothing runs on it, and it remembers nothing.
    fn restart(&mut self, cluster: &Cluster, state: &State, id: NodeId) -> Result<(), Diagnostic> {
        let node = &cluster.nodes[id];
        self.environment.casualties.retain(|casualty| casualty.node != node.name);
        match node.kind {
            NodeKind::Cluster => {
                if !self.environment.is_alive() {
                    self.forget_all_nodes(cluster);
                }
                self.wipe(&node.name);
                self.cib_mut().bring_up(&node.name);
                self.edit(Edit::StartNode(node.name.clone()));
                self.recount();
            }
            NodeKind::Remote { connection: None } => {
                return Err(refusal(format!("no resource connects the cluster to {}", node.name)));
            }
            NodeKind::Remote { connection: Some(resource) }
            | NodeKind::Guest { launcher: resource, .. }
            | NodeKind::Replica { launcher: resource, .. } => {
                let name = &cluster.resources[resource].name;
                if node.is_remote() {
                    self.wipe(&node.name);
                    self.cib_mut().node_status(&node.name).fenced = true;
                }
                self.clean_up(name, None)?;
                if cluster.resources[resource].settings.target_role != Role::Unknown {
                    self.start(name)?;
                }
            }
        }
        self.tell_of_missing_attributes(cluster, state, id);
        Ok(())
    }

    /// The status lives in the nodes' memory, so the first node to start again has seen no other.
    fn forget_all_nodes(&mut self, cluster: &Cluster) {
        for node in cluster.nodes.iter().filter(|node| self.cib.status.node(&node.name).is_some()).collect_vec() {
            self.let_attributes_lapse(&node.name);
        }
        self.cib_mut().status.nodes.clear();
    }

    /// The device fails whenever it is used, though its monitor succeeds.
    pub(super) fn fail_device(&mut self, name: &str) -> Result<(), Diagnostic> {
        let cluster = self.cluster()?;
        let devices = cluster.resources.iter().filter(|resource| resource.is_fence_device() && !resource.is_orphan());
        let ids = devices.map(|device| device.definition.id.as_str()).dedup();
        if !ids.clone().any(|id| id == name) {
            return Err(unknown_name("fence device", name, ids));
        }
        self.environment.failing_devices.push(name.into());
        Ok(())
    }

    /// Erases a node's history and transient attributes, as fencing and rejoining do. Shutdown locks stay.
    pub(super) fn wipe(&mut self, node: &str) {
        self.let_attributes_lapse(node);
        let status = self.cib_mut().node_status(node);
        let locked = status.history.iter().filter(|history| history.locked_since.is_some()).cloned();
        let locked = locked.map(|history| ResourceHistory { operations: Vec::new(), ..history });
        (status.history, status.is_abridged) = (Arc::new(locked.collect()), false);
    }

    pub(super) fn let_attributes_lapse(&mut self, node: &str) {
        let sets = std::mem::take(&mut self.cib_mut().node_status(node).attributes);
        let agents = &mut self.journal.agents;
        agents.forget(node);
        let measured =
            sets.into_iter().flat_map(|set| set.pairs).filter(|it| is_measured(it) && !agents.sets(&it.name));
        self.journal.lapsed.extend(measured.map(|setting| (node.into(), setting)));
    }

    fn tell_of_missing_attributes(&mut self, cluster: &Cluster, state: &State, id: NodeId) {
        let node = &cluster.nodes[id].name;
        let lapsed = self.journal.lapsed.iter().filter(|(of, _)| of == node);
        let lapsed: Vec<Text> = lapsed.map(|(_, setting)| setting.name.clone()).collect();
        let peers = cluster.node_ids().filter(|&peer| state.nodes[peer].online && peer != id);
        let peers = peers.filter(|&peer| cluster.nodes[peer].is_cluster() == cluster.nodes[id].is_cluster());
        let sets =
            peers.filter_map(|peer| self.cib.status.node(&cluster.nodes[peer].name)).flat_map(|it| &it.attributes);
        let of_agents =
            sets.flat_map(|set| &set.pairs).filter(|it| is_measured(it) || scored_resource(&it.name).is_some());
        let unknown =
            of_agents.filter(|setting| !lapsed.contains(&setting.name) && !self.journal.agents.sets(&setting.name));
        let unknown = words::list(unknown.map(|setting| setting.name.as_str()).sorted_unstable().dedup());
        if !lapsed.is_empty() {
            let names = words::list(lapsed);
            let message = format!("{node} is back without {names}; the old values return once the cluster has settled");
            self.notice("attributes-unknown", message, None);
        }
        if !unknown.is_empty() {
            let message = format!("{node} is back without {unknown}, which agents set on the other nodes");
            self.notice("attributes-unknown", message, Some("Add a what-if that sets the value you expect."));
        }
    }
}

/// Whether an agent would set this transient attribute to the same value after a reboot, as with `pingd`. What the
/// cluster itself notes does not return, and a promotion score depends on what has happened since.
fn is_measured(setting: &Setting) -> bool {
    const NOTES: [&str; 5] = ["shutdown", "terminate", "standby", "maintenance", "probe_complete"];
    const PREFIXES: [&str; 3] = ["fail-count-", "last-failure-", "#"];
    let name = setting.name.as_str();
    name.starts_with("#health")
        || !(NOTES.contains(&name)
            || scored_resource(name).is_some()
            || PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}
