//! From definitions to nodes and resources.

use std::cmp::Reverse;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use compact_str::format_compact;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Agent, Cib, Definition, DefinitionKind, NodeDef, NodeStatus, ResourceHistory};
use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId};
use pacemaker_cib::rules::Context;
use pacemaker_cib::score::Score;
use pacemaker_cib::time::{Clock, NextChange};
use pacemaker_cib::values::{compare_node_names, parse_bool, parse_integer};

use super::container::host_entries;
use super::implied::{guest_connections, implicit_set, usable};
use super::settings::{Conventions, Nesting};
use super::{Cloning, Cluster, Group, Kind, Node, NodeKind, Options, Origin, Resource, Settings};

/// Where a new resource goes.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub parent: Option<ResourceId>,
    pub origin: Origin,
    pub number: Option<usize>,
    pub position: Nesting,
}

impl Slot {
    fn top_level(origin: Origin) -> Slot {
        Slot { parent: None, origin, number: None, position: Nesting::Alone }
    }
}

impl Cluster {
    /// The cluster as configured. Reading the history adds its orphans.
    pub fn build(cib: Arc<Cib>, clock: Clock, diagnostics: &mut Vec<Diagnostic>) -> Result<Cluster, Diagnostic> {
        let options = Options::read(&cib, &clock);
        let mut cluster = Cluster {
            unfencing: asks_for_unfencing(&cib),
            has_fence_device: options.watchdog,
            cib: Arc::clone(&cib),
            clock,
            options,
            nodes: IndexVec::new(),
            resources: IndexVec::new(),
            top_level: Vec::new(),
            nodes_by_name: Vec::new(),
            node_names: Default::default(),
            resource_names: Default::default(),
            settings_read: 0,
        };
        limits::NODES.check(cib.nodes.len(), cib.span)?;
        limits::HOST_ENTRIES.check(host_entries(&cib), cib.span)?;
        for node in &cib.nodes {
            cluster.add_configured_node(node);
        }
        let configured = cib.resources.iter().filter_map(|definition| usable(definition, diagnostics));
        let guests = cib.resources.iter().flat_map(guest_connections);
        let definitions: Vec<(Arc<Definition>, Origin)> = configured
            .map(|definition| (definition, Origin::Configured))
            .chain(guests.map(|connection| (connection, Origin::GuestConnection)))
            .collect();
        for (definition, _) in &definitions {
            if definition.agent().is_some_and(Agent::is_remote_connection) {
                cluster.remote_node(&definition.id, definition.span)?;
            }
        }
        for (definition, origin) in &definitions {
            let resource = cluster.add_resource(definition, Slot::top_level(*origin))?;
            cluster.top_level.push(resource);
        }
        for id in cluster.resource_ids() {
            cluster.link_launcher(id);
        }
        let resources = &cluster.resources;
        cluster.top_level.sort_by_key(|&id| Reverse(resources[id].settings.priority));
        Ok(cluster)
    }

    fn add_configured_node(&mut self, definition: &NodeDef) {
        let kind = if definition.is_remote { NodeKind::Remote { connection: None } } else { NodeKind::Cluster };
        let id = self.add_node(&definition.id, &definition.name, kind, definition.span);
        self.nodes[id].score = definition.score.as_ref().and_then(|text| self.options.score(text)).unwrap_or_default();
        self.nodes[id].stands_in = definition.stands_in;
        self.nodes[id].only_votes = definition.only_votes;
        self.add_built_in_attributes(id);
        let (context, next) = (Context::new(&self.clock), &mut NextChange::default());
        self.nodes[id].attributes.fill(&definition.attributes, None, &context, next);
        self.nodes[id].capacity.fill(&definition.utilization, None, &context, next);
        self.add_site_name(id);
    }

    fn add_node(&mut self, id: &str, name: &str, kind: NodeKind, span: Span) -> NodeId {
        let mut attributes = Attributes::default();
        attributes.set("#kind", if kind == NodeKind::Cluster { "cluster" } else { "remote" }, Span::NOWHERE);
        let added = self.nodes.next_idx();
        let rank =
            self.nodes_by_name.partition_point(|&other| compare_node_names(&self.nodes[other].name, name).is_lt());
        self.nodes_by_name.insert(rank, added);
        self.node_names.insert(name.to_ascii_lowercase().into(), added);
        self.nodes.push(Node {
            id: id.into(),
            name: name.into(),
            kind,
            attributes,
            capacity: Attributes::default(),
            score: Score::ZERO,
            stands_in: false,
            only_votes: false,
            known_from: self.resources.len(),
            span,
        })
    }

    /// The node that a connection leads to. It need not be listed among the nodes.
    pub(super) fn remote_node(&mut self, name: &str, span: Span) -> Result<NodeId, Diagnostic> {
        limits::NODES.check(self.nodes.len(), span)?;
        let unlinked = NodeKind::Remote { connection: None };
        Ok(self.node_named(name).unwrap_or_else(|| self.add_node(name, name, unlinked, span)))
    }

    /// Transient attributes override permanent ones. An unlisted remote node gets its built-in ones only now.
    pub(crate) fn add_transient_attributes(&mut self, node: NodeId, status: &NodeStatus) {
        self.add_built_in_attributes(node);
        let (context, next) = (Context::new(&self.clock), &mut NextChange::default());
        if self.cib.has(Behaviour::TransientUtilization) {
            self.nodes[node].capacity.fill(&status.utilization, None, &context, next);
        }
        let mut transient = Attributes::default();
        transient.fill(&status.attributes, None, &context, next);
        self.nodes[node].attributes.overrule(&transient);
        self.add_site_name(node);
    }

    fn add_built_in_attributes(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        let is_dc = self.cib.dc_id.as_ref().is_some_and(|dc| dc.eq_ignore_ascii_case(&node.id));
        node.attributes.set("#uname", node.name.clone(), Span::NOWHERE);
        node.attributes.set("#id", node.id.clone(), Span::NOWHERE);
        node.attributes.set("#is_dc", if is_dc { "true" } else { "false" }, Span::NOWHERE);
        if let Some(name) = self.options.setting("cluster-name") {
            node.attributes.set("#cluster-name", name.value.clone(), name.span);
        }
    }

    fn add_site_name(&mut self, node: NodeId) {
        let attributes = &mut self.nodes[node].attributes;
        if let Some(site) = attributes.entry("site-name").or(self.options.setting("cluster-name")).cloned() {
            attributes.set_default("#site-name", site.value, site.span);
        }
    }

    pub(super) fn add_resource(&mut self, definition: &Arc<Definition>, slot: Slot) -> Result<ResourceId, Diagnostic> {
        self.count_settings(definition, slot.parent)?;
        let meta = self.inherited_meta(definition, slot.parent);
        let position = match &definition.kind {
            DefinitionKind::Clone(inner) => Nesting::Cloned {
                can_be_unique: !inner.any(&|part| part.agent().is_some_and(|agent| !agent.can_be_unique())),
                promotable: meta.get("promotable").and_then(parse_bool).unwrap_or(false),
            },
            _ => slot.position,
        };
        let conventions =
            Conventions { options: &self.options, behaviours: self.cib.behaviours, unfencing: self.unfencing };
        let mut settings = Settings::new(meta, definition.agent(), position, &conventions);
        let context = Context::new(&self.clock);
        settings.utilization.fill(&definition.utilization, None, &context, &mut NextChange::default());

        let id = self.push(Arc::clone(definition), Arc::new(settings), Slot { position, ..slot })?;
        let inside = Slot { parent: Some(id), origin: Origin::Configured, number: slot.number, position };
        match &definition.kind {
            DefinitionKind::Primitive(agent) => self.finish_primitive(id, agent),
            DefinitionKind::Group(members) => self.add_members(id, members, inside)?,
            DefinitionKind::Clone(inner) => self.add_instances(id, inner, inside)?,
            DefinitionKind::Bundle(bundle) => self.add_replicas(id, bundle)?,
        }
        Ok(id)
    }

    fn push(
        &mut self,
        definition: Arc<Definition>,
        settings: Arc<Settings>,
        slot: Slot,
    ) -> Result<ResourceId, Diagnostic> {
        let id = self.resources.next_idx();
        limits::RESOURCES.check(id.index() + 1, definition.span)?;
        limits::SCORE_CELLS.check((id.index() + 1).saturating_mul(self.nodes.len()), definition.span)?;
        let name = match (slot.number, slot.origin) {
            (None, _) | (_, Origin::BundlePart(_)) => definition.id.clone(),
            (Some(number), _) => format_compact!("{}:{number}", definition.id),
        };
        self.resource_names.entry(name.clone()).or_insert(id);
        if let Some(parent) = slot.parent {
            self.resources[parent].children.push(id);
        }
        self.resources.push(Resource {
            name,
            kind: Kind::Primitive,
            origin: slot.origin,
            definition,
            settings,
            parent: slot.parent,
            children: Vec::new(),
            number: slot.number,
            launcher: None,
            launched: Vec::new(),
        });
        Ok(id)
    }

    /// Every resource goes through the defaults, and through all that its ancestors set.
    fn count_settings(&mut self, definition: &Definition, parent: Option<ResourceId>) -> Result<(), Diagnostic> {
        let ancestors =
            parent.iter().flat_map(|&parent| self.lineage(parent)).map(|id| &*self.resources[id].definition);
        let written = ancestors.chain([definition]).map(|holder| &holder.meta);
        let sets = written.chain([&self.cib.resource_defaults, &self.cib.operation_defaults]).flatten();
        self.settings_read += sets.map(AttributeSet::size).sum::<usize>();
        limits::SETTINGS.check(self.settings_read, definition.span)
    }

    /// Its own, then what its ancestors set, then the defaults, then what its parent ended up with.
    fn inherited_meta(&self, definition: &Definition, parent: Option<ResourceId>) -> Attributes {
        let (context, next) = (self.agent_context(definition), &mut NextChange::default());
        let mut meta = Attributes::default();
        meta.fill(&definition.meta, None, &context, next);
        let mut from_ancestors = Attributes::default();
        for ancestor in parent.iter().flat_map(|&parent| self.lineage(parent)) {
            from_ancestors.fill(&self.resources[ancestor].definition.meta, None, &context, next);
        }
        match parent {
            Some(parent) if !self.cib.has(Behaviour::OwnDefaultsBeatParents) => {
                meta.inherit(&self.resources[parent].settings.meta);
            }
            _ => meta.inherit(&from_ancestors),
        }
        meta.fill(&self.cib.resource_defaults, None, &context, next);
        if let Some(parent) = parent {
            meta.inherit(&self.resources[parent].settings.meta);
        }
        meta
    }

    pub(super) fn settings_mut(&mut self, resource: ResourceId) -> &mut Settings {
        Arc::make_mut(&mut self.resources[resource].settings)
    }

    fn finish_primitive(&mut self, id: ResourceId, agent: &Agent) {
        self.has_fence_device |= agent.is_fence_device();
        if agent.is_remote_connection()
            && self.resources[id].meta("container").is_none()
            && let Some(interval) = self.parameters(id, None).get("reconnect_interval")
        {
            self.settings_mut(id).reconnect_after(interval);
        }
    }

    fn add_members(&mut self, group: ResourceId, members: &[Arc<Definition>], slot: Slot) -> Result<(), Diagnostic> {
        let unless_false = |name: &str| self.resources[group].meta(name).and_then(parse_bool).unwrap_or(true);
        self.resources[group].kind =
            Kind::Group(Group { ordered: unless_false("ordered"), colocated: unless_false("collocated") });
        members.iter().try_for_each(|member| self.add_resource(member, slot).map(drop))
    }

    fn add_instances(&mut self, clone: ResourceId, inner: &Arc<Definition>, slot: Slot) -> Result<(), Diagnostic> {
        let cloning = self.cloning(clone, slot.position);
        limits::INSTANCES.check(cloning.max, self.resources[clone].definition.span)?;
        self.resources[clone].kind = Kind::Clone(cloning);

        // Instances stick a little by default, so that they do not trade places.
        let settings = self.settings_mut(clone);
        settings.meta.set_default("resource-stickiness", "1", Span::NOWHERE);
        settings.meta.set_default("globally-unique", if settings.unique { "true" } else { "false" }, Span::NOWHERE);

        let first = self.add_resource(inner, Slot { number: Some(0), ..slot })?;
        if cloning.max == 0 {
            for id in self.subtree(first).collect::<Vec<_>>() {
                self.resources[id].origin = Origin::Orphan;
            }
        }
        (1..cloning.max).try_for_each(|_| self.add_instance(clone).map(drop))
    }

    fn cloning(&self, clone: ResourceId, position: Nesting) -> Cloning {
        let settings = &self.resources[clone].settings;
        let count = |name: &str| {
            let value = parse_integer(settings.meta.get(name)?).unwrap_or(0);
            Some(usize::try_from(value.max(0)).unwrap_or(usize::MAX))
        };
        let max = count("clone-max").unwrap_or(self.nodes.len().max(1));
        let node_max = count("clone-node-max").unwrap_or(1);
        let made_anonymous = matches!(position, Nesting::Cloned { can_be_unique: false, .. })
            && (settings.is_true("globally-unique")
                || (node_max > 1 && settings.meta.get("globally-unique").is_none()));
        Cloning {
            max: if made_anonymous { max.min(self.nodes.len()) } else { max },
            node_max: if settings.unique { node_max } else { node_max.min(1) },
            promoted_max: count("promoted-max").or(count("master-max")).unwrap_or(1),
            promoted_node_max: count("promoted-node-max").or(count("master-node-max")).unwrap_or(1),
            ordered: settings.is_true("ordered"),
        }
    }

    /// Adds the clone's next instance, which is an orphan if it is past `clone-max`.
    pub(crate) fn add_instance(&mut self, clone: ResourceId) -> Result<ResourceId, Diagnostic> {
        let resource = &self.resources[clone];
        let number = resource.children.len();
        let wanted = resource.as_clone().is_some_and(|cloning| number < cloning.max);
        let origin = if wanted { Origin::Configured } else { Origin::Orphan };
        let first = resource.children.first().copied().unwrap_or(clone);
        self.copy(first, Slot { parent: Some(clone), origin, number: Some(number), position: Nesting::Alone })
    }

    fn copy(&mut self, model: ResourceId, slot: Slot) -> Result<ResourceId, Diagnostic> {
        let Resource { definition, settings, kind, children, .. } = self.resources[model].clone();
        let id = self.push(definition, settings, slot)?;
        self.resources[id].kind = kind;
        children.into_iter().try_for_each(|member| self.copy(member, Slot { parent: Some(id), ..slot }).map(drop))?;
        Ok(id)
    }

    /// Adds a resource that only the history knows.
    pub(crate) fn add_orphan(&mut self, history: &ResourceHistory) -> Result<ResourceId, Diagnostic> {
        let kind = DefinitionKind::Primitive(history.agent.clone());
        let meta = vec![implicit_set(&[("container", history.container.as_deref())])];
        let definition = Definition { meta, ..Definition::new(history.id.clone(), kind, history.span) };
        let orphan = self.add_resource(&Arc::new(definition), Slot::top_level(Origin::Orphan))?;
        self.top_level.push(orphan);
        if history.agent.is_remote_connection() {
            self.remote_node(&history.id, history.span)?;
            self.link_node(orphan);
        }
        Ok(orphan)
    }

    /// Ties a primitive to the resource that its `container` names, and a connection to its node.
    pub(crate) fn link_launcher(&mut self, id: ResourceId) {
        let resource = &self.resources[id];
        let named = resource.meta("container").filter(|_| resource.is_primitive() && resource.launcher.is_none());
        if let Some(launcher) = named.and_then(|name| self.resource_named(name)).filter(|&launcher| launcher != id) {
            self.resources[id].launcher = Some(launcher);
            self.resources[launcher].launched.push(id);
        }
        if self.resources[id].parent.is_none() {
            self.link_node(id);
        }
    }

    fn link_node(&mut self, connection: ResourceId) {
        let Some(node) = self.connected_node(connection).map(|node| &mut self.nodes[node]) else { return };
        match self.resources[connection].launcher {
            _ if node.is_cluster() => {}
            None => node.kind = NodeKind::Remote { connection: Some(connection) },
            Some(launcher) => {
                node.kind = NodeKind::Guest { connection, launcher };
                node.attributes.set("#kind", "container", Span::NOWHERE);
            }
        }
    }
}

fn asks_for_unfencing(cib: &Cib) -> bool {
    let asks = |sets: &[AttributeSet]| {
        AttributeSet::pairs(sets)
            .any(|pair| matches!(pair.name.as_str(), "provides" | "requires") && pair.value == "unfencing")
    };
    asks(&cib.resource_defaults) || cib.resources.iter().any(|resource| resource.any(&|part| asks(&part.meta)))
}
