//! The resources and nodes that a bundle stands for.

use std::net::Ipv4Addr;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::{Text, limits};
use compact_str::format_compact;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Agent, BundleDef, Definition, DefinitionKind, OperationDef};
use pacemaker_cib::ids::ResourceId;

use super::build::Slot;
use super::container::{DEFAULT_PORT, container_parameters};
use super::implied::{connection, implicit_set};
use super::settings::Nesting;
use super::{Bundle, Cluster, Kind, NodeKind, Origin, Part, Replica, ReplicaGuest};

/// A bundle on its way to becoming resources.
pub(super) struct Blueprint<'a> {
    pub id: ResourceId,
    pub name: Text,
    pub definition: &'a BundleDef,
    /// One for each replica, if the bundle has an address range.
    pub addresses: Vec<Text>,
    pub span: Span,
}

impl Cluster {
    pub(super) fn add_replicas(&mut self, id: ResourceId, definition: &BundleDef) -> Result<(), Diagnostic> {
        let (name, span) = (self.resources[id].name.clone(), self.resources[id].definition.span);
        limits::INSTANCES.check(definition.replicas, span)?;
        let blueprint = Blueprint { id, name, definition, addresses: addresses(definition), span };
        // Replicas on one host could not share a control port.
        let shares_port = definition.primitive.is_some() && definition.ip_range_start.is_none();
        let per_host = if shares_port { 1 } else { definition.replicas_per_host };
        self.resources[id].kind = Kind::Bundle(Bundle::default());
        self.settings_mut(id).unique = definition.replicas_per_host > 1;

        let clone = definition.primitive.as_ref().map(|primitive| self.add_clone(&blueprint, primitive, per_host));
        let clone = clone.transpose()?;
        let replicas = (0..definition.replicas).map(|number| self.add_replica(&blueprint, number, clone));
        let replicas = replicas.collect::<Result<_, _>>()?;
        self.resources[id].kind = Kind::Bundle(Bundle { replicas, per_host, clone });
        if clone.is_some() {
            self.resources[id].children.rotate_left(1);
        }
        Ok(())
    }

    fn add_clone(
        &mut self,
        bundle: &Blueprint,
        primitive: &Arc<Definition>,
        per_host: usize,
    ) -> Result<ResourceId, Diagnostic> {
        let promoted_max = Some(bundle.definition.promoted_max).filter(|&max| max > 0).map(|max| max.to_string());
        let meta = implicit_set(&[
            ("ordered", Some("true")),
            ("clone-max", Some(&bundle.definition.replicas.to_string())),
            ("clone-node-max", Some(&per_host.to_string())),
            ("globally-unique", Some(if per_host > 1 { "true" } else { "false" })),
            ("promotable", promoted_max.as_ref().and(Some("true"))),
            ("promoted-max", promoted_max.as_deref()),
        ]);
        let name = format_compact!("{}-{}", bundle.name, if promoted_max.is_some() { "master" } else { "clone" });
        let kind = DefinitionKind::Clone(Arc::clone(primitive));
        let definition = Definition { meta: vec![meta], ..Definition::new(name, kind, bundle.span) };
        let clone = self.add_part(bundle, Part::Clone, None, definition)?;

        // The primitive's choice of whose attributes count holds for the whole bundle.
        let first = self.resources[clone].children.first().map(|&first| Arc::clone(&self.resources[first].settings));
        if let Some(first) = first
            && let Some(target) = first.meta.entry("container-attribute-target")
        {
            for holder in [bundle.id, clone] {
                let settings = self.settings_mut(holder);
                settings.meta.set(target.name.clone(), target.value.clone(), target.span);
                settings.attribute_target = first.attribute_target;
            }
        }
        Ok(clone)
    }

    fn add_replica(
        &mut self,
        bundle: &Blueprint,
        number: usize,
        clone: Option<ResourceId>,
    ) -> Result<Replica, Diagnostic> {
        let runtime = bundle.definition.runtime.as_ref();
        let name = format_compact!("{}-{runtime}-{number}", bundle.name);
        let container = bundle.monitored(&name, runtime, container_parameters(bundle, number));
        let container = self.add_part(bundle, Part::Container, Some(number), container)?;

        let address = bundle.addresses.get(number).map(|address| {
            let parameters = implicit_set(&[
                ("ip", Some(address)),
                ("nic", bundle.definition.host_interface.as_deref()),
                ("cidr_netmask", bundle.definition.host_netmask.as_deref().or(Some("32"))),
            ]);
            let definition = bundle.monitored(&format_compact!("{}-ip-{address}", bundle.name), "IPaddr2", parameters);
            self.add_part(bundle, Part::Address, Some(number), definition)
        });
        let address = address.transpose()?;
        let instance = clone.and_then(|clone| self.resources[clone].children.get(number).copied());
        let guest = instance.map(|instance| self.add_guest(bundle, number, container, instance)).transpose()?;
        Ok(Replica { container, address, guest })
    }

    fn add_guest(
        &mut self,
        bundle: &Blueprint,
        number: usize,
        container: ResourceId,
        instance: ResourceId,
    ) -> Result<ReplicaGuest, Diagnostic> {
        let mut name = format_compact!("{}-{number}", bundle.name);
        if self.resource_named(&name).is_some() {
            name = format_compact!("pcmk-internal-{}-remote-{number}", self.resources[instance].name);
        }
        let node = self.remote_node(&name, bundle.span)?;
        let address = bundle.addresses.get(number).map_or("#uname", Text::as_str);
        let port = bundle.definition.control_port.as_deref().unwrap_or(DEFAULT_PORT);
        let definition = connection(name, &self.resources[container].definition, Some(address), Some(port));
        let connection = self.add_part(bundle, Part::Connection, Some(number), definition)?;
        self.nodes[node].kind = NodeKind::Replica { connection, launcher: container };
        self.nodes[node].attributes.set("#kind", "container", Span::NOWHERE);

        // The host provides what the primitive needs, so the container asks for it.
        if self.cib.has(Behaviour::BundleUtilization) {
            let utilization = std::mem::take(&mut self.settings_mut(instance).utilization);
            self.settings_mut(container).utilization = utilization;
        }
        Ok(ReplicaGuest { node, connection, instance })
    }

    fn add_part(
        &mut self,
        bundle: &Blueprint,
        part: Part,
        number: Option<usize>,
        definition: Definition,
    ) -> Result<ResourceId, Diagnostic> {
        let slot = Slot { parent: Some(bundle.id), origin: Origin::BundlePart(part), number, position: Nesting::Alone };
        self.add_resource(&Arc::new(definition), slot)
    }
}

impl Blueprint<'_> {
    fn monitored(&self, name: &str, agent: &str, parameters: AttributeSet) -> Definition {
        let kind = DefinitionKind::Primitive(Agent::ocf("heartbeat", agent));
        Definition {
            parameters: vec![parameters],
            operations: vec![OperationDef::implicit("monitor", 60_000, None)],
            ..Definition::new(name.replace([':', '#'], "."), kind, self.span)
        }
    }
}

/// Consecutive addresses, leaving out those that end in 255 and 0.
fn addresses(bundle: &BundleDef) -> Vec<Text> {
    let next = |previous: &Text| {
        let [a, b, c, d] = previous.parse::<Ipv4Addr>().ok()?.octets();
        let (c, d) = if d < 254 { (c, d + 1) } else { (c.checked_add(1)?, 1) };
        Some(format_compact!("{a}.{b}.{c}.{d}"))
    };
    std::iter::successors(bundle.ip_range_start.clone(), next).take(bundle.replicas).collect()
}
