//! Which resource a history belongs to. The instances of an anonymous clone get their numbers here.

use base::diagnostic::Diagnostic;
use compact_str::format_compact;
use pacemaker_cib::cib::ResourceHistory;
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};

use super::State;
use crate::board::Cause;
use crate::cluster::Cluster;

impl State {
    /// The primitive whose history on `node` this is. If the configuration has none, it becomes an orphan.
    pub(super) fn identify(
        &mut self,
        cluster: &mut Cluster,
        node: NodeId,
        history: &ResourceHistory,
    ) -> Result<Option<ResourceId>, Diagnostic> {
        // An entry with no operations can still hold a shutdown lock.
        let is_empty = history.operations.is_empty();
        if is_empty && !cluster.options.shutdown_lock {
            return Ok(None);
        }
        let Some(resource) = self.configured(cluster, node, &history.id)? else {
            return if is_empty { Ok(None) } else { self.adopt_orphan(cluster, history).map(Some) };
        };
        let state = &mut self.resources[resource];
        if cluster.resources[resource].name != history.id && state.history_name.as_ref() != Some(&history.id) {
            state.history_name = Some(history.id.clone());
            self.aliases.entry(history.id.clone()).or_default().push(resource);
        }
        Ok(Some(resource))
    }

    fn configured(
        &mut self,
        cluster: &mut Cluster,
        node: NodeId,
        name: &str,
    ) -> Result<Option<ResourceId>, Diagnostic> {
        let first_instance = || {
            let first = cluster.resource_named(&format_compact!("{}:0", base_name(name)));
            first.filter(|&id| !cluster.resources[id].settings.unique)
        };
        let found = cluster.resource_named(name).or_else(first_instance);
        let Some(found) = found.filter(|&id| cluster.resources[id].is_primitive()) else { return Ok(None) };
        let clone = cluster.outermost(found);
        if !cluster.resources[clone].is_anonymous_clone() {
            return Ok(Some(found));
        }
        if let Some(bundle) = cluster.bundle_of(clone) {
            return Ok(bundle.guests().find(|guest| guest.node == node).map(|guest| guest.instance));
        }
        let name = base_name(name);
        if let Some(instance) = self.instance_for(cluster, clone, name, node) {
            return Ok(Some(instance));
        }
        let extra = cluster.add_instance(clone)?;
        self.cover(cluster);
        Ok(cluster.counterpart(extra, name))
    }

    /// The instance that is already on `node`, or else the first that is nowhere.
    fn instance_for(&self, cluster: &Cluster, clone: ResourceId, name: &str, node: NodeId) -> Option<ResourceId> {
        // A resource that needs no fencing may be started elsewhere while its lost node is still unclean. Its
        // history there then must not use up an instance, unless there is one for every node anyway.
        let is_lost = !self.nodes[node].is_sound() && !cluster.nodes[node].is_guest();
        let has_one_per_node = cluster.resources[clone].as_clone().is_some_and(|it| it.max == cluster.nodes.len());
        let usable = |&id: &ResourceId| cluster.resources[id].settings.needs_fencing() || !is_lost || has_one_per_node;

        let (mut idle, mut runs_twice) = (None, false);
        for &instance in &cluster.resources[clone].children {
            match self.whereabouts(cluster, instance) {
                Some(at) if at == node => match cluster.counterpart(instance, name) {
                    Some(primitive) if self.resources[primitive].is_active() => runs_twice = true,
                    found => return found.filter(usable),
                },
                None if idle.is_none() && self.resources[instance].blocked.is_none() => idle = Some(instance),
                _ => {}
            }
        }
        idle.filter(|_| !runs_twice).and_then(|instance| cluster.counterpart(instance, name)).filter(usable)
    }

    /// The first node on which any part of `instance` is active or has an operation pending.
    fn whereabouts(&self, cluster: &Cluster, instance: ResourceId) -> Option<NodeId> {
        cluster.members(&instance).iter().find_map(|&id| {
            let state = &self.resources[id];
            state.active_on.first().copied().or(state.pending_on)
        })
    }

    fn adopt_orphan(&mut self, cluster: &mut Cluster, history: &ResourceHistory) -> Result<ResourceId, Diagnostic> {
        let orphan = cluster.add_orphan(history)?;
        self.cover(cluster);
        if let Some(node) = cluster.connected_node(orphan).map(|node| &mut self.nodes[node]) {
            node.unclean = cluster.options.startup_fencing;
            node.shutting_down = true;
        }
        if cluster.options.stop_orphans {
            self.ban_everywhere(orphan, Cause::Orphan);
        } else {
            self.resources[orphan].stop_managing();
        }
        Ok(orphan)
    }
}
