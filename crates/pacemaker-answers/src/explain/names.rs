//! From the names that people use to resources and nodes, and back.

use base::diagnostic::Diagnostic;
use base::words;
use base::words::unknown_name;
use itertools::Itertools;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::time::{Civil, Instant, describe_seconds};
use pacemaker_scheduler::cluster::{Origin, Part};
use pacemaker_simulate::lookup::node_named;

use super::Explainer;

impl<'a> Explainer<'a> {
    /// The name of what a clone or a bundle contains finds that clone or bundle.
    pub fn find(self, name: &str) -> Result<ResourceId, Diagnostic> {
        let cluster = self.cluster;
        let inside = || cluster.resource_named(&format!("{name}:0")).map(|first| cluster.root(first));
        let known = cluster.resources.iter().map(|resource| resource.definition.id.as_str());
        cluster.resource_named(name).or_else(inside).ok_or_else(|| unknown_name("resource", name, known.unique()))
    }

    pub fn find_node(self, name: &str) -> Result<NodeId, Diagnostic> {
        node_named(self.cluster, name)
    }

    /// The name that its owner knows a resource by. Anonymous instances are all alike, and a container is its bundle.
    pub fn name(self, id: ResourceId) -> &'a str {
        let resource = &self.cluster.resources[id];
        match resource.origin {
            Origin::BundlePart(Part::Container | Part::Clone) => &self.cluster.resources[self.cluster.root(id)].name,
            _ if resource.settings.unique => &resource.name,
            _ => resource.base_name(),
        }
    }

    /// The id that a command or a what-if takes for this resource.
    pub(super) fn configured_id(self, id: ResourceId) -> String {
        let is_implied = matches!(self.cluster.resources[id].origin, Origin::BundlePart(_));
        self.cluster.resources[if is_implied { self.cluster.root(id) } else { id }].definition.id.to_string()
    }

    pub fn node_name(self, node: NodeId) -> &'a str {
        &self.cluster.nodes[node].name
    }

    /// The machine under a guest node: where its launcher is going to run, or else where it runs now.
    pub(super) fn host(self, node: NodeId) -> Option<NodeId> {
        let launcher = self.cluster.nodes[node].launcher()?;
        self.placed(launcher).or_else(|| self.current(launcher))
    }

    /// The node that people would say a thing is on. For the inside of a bundle, that is the host.
    pub(super) fn site(self, node: NodeId) -> NodeId {
        if self.cluster.nodes[node].is_replica() { self.host(node).unwrap_or(node) } else { node }
    }

    /// A node's name, with its host if it is a guest.
    pub(super) fn node_label(self, node: NodeId) -> String {
        let name = self.node_name(node);
        match self.host(node).map(|host| self.node_name(host)) {
            Some(host) if self.cluster.nodes[node].is_replica() => format!("{host} (in {name})"),
            Some(host) => format!("{name} (a guest on {host})"),
            None => name.to_owned(),
        }
    }

    pub(super) fn node_list(self, nodes: &[NodeId]) -> String {
        match nodes {
            [node] => self.node_label(*node),
            _ => words::list(nodes.iter().map(|&node| self.node_name(self.site(node))).unique()),
        }
    }

    /// Such as `on alder and birch`, or `on every node`.
    pub(super) fn on(self, nodes: &[NodeId]) -> String {
        if self.is_everywhere(nodes) { "on every node".to_owned() } else { format!("on {}", self.node_list(nodes)) }
    }

    pub(super) fn is_everywhere(self, nodes: &[NodeId]) -> bool {
        nodes.len() > 1 && self.machines().all(|node| nodes.contains(&node))
    }

    /// The nodes other than the insides of bundles.
    pub fn machines(self) -> impl Iterator<Item = NodeId> + 'a {
        self.cluster.nodes_by_name().iter().copied().filter(move |&node| !self.cluster.nodes[node].is_replica())
    }

    /// The resource on which a meta-attribute that `resource` has is written, unless it is a default.
    pub(super) fn setter(self, resource: ResourceId, setting: &Setting) -> Option<ResourceId> {
        self.cluster.lineage(resource).find(|&id| holds(&self.cluster.resources[id].definition.meta, setting))
    }

    /// Such as `on grp-web`.
    pub(super) fn where_set(self, resource: ResourceId, setting: &Setting) -> String {
        match self.setter(resource, setting) {
            Some(setter) => format!("on {}", self.configured_id(setter)),
            None if holds(&self.cluster.cib.resource_defaults, setting) => "in the resource defaults".to_owned(),
            None => "by default".to_owned(),
        }
    }

    /// Such as `2025-03-12 14:30:00 UTC (in 2 hours)`.
    pub(super) fn moment(self, instant: Instant) -> String {
        let clock = &self.cluster.clock;
        let (time, span) = (self.time(instant), describe_seconds(instant.0.saturating_sub(clock.now.0)));
        if instant > clock.now { format!("{time} (in {span})") } else { format!("{time} ({span} ago)") }
    }

    pub(super) fn time(self, instant: Instant) -> String {
        let zone = &self.cluster.clock.zone;
        if zone.offset_at(instant) == 0 {
            format!("{} UTC", Civil::from_seconds(instant.0))
        } else {
            zone.format(instant)
        }
    }
}

pub(super) fn holds(sets: &[AttributeSet], setting: &Setting) -> bool {
    sets.iter().any(|set| set.pairs.contains(setting))
}
