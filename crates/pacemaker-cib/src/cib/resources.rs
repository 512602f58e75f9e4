//! Resource definitions.

use std::sync::Arc;

use base::Text;
use base::span::Span;
use input::element::Element;
use rustc_hash::FxHashMap;
use strum::{AsRefStr, VariantArray};

use super::{CibReader, flag, text};
use crate::agents::{Agent, AgentAttribute};
use crate::attribute_set::AttributeSet;
use crate::attributes::Attributes;
use crate::role::Role;
use crate::values::{parse_integer, parse_interval_ms};

#[derive(Clone, Debug)]
pub struct Definition {
    pub id: Text,
    pub kind: DefinitionKind,
    pub template: Option<Text>,
    pub meta: Vec<AttributeSet>,
    pub parameters: Vec<AttributeSet>,
    pub utilization: Vec<AttributeSet>,
    pub operations: Vec<OperationDef>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DefinitionKind {
    Primitive(Agent),
    Group(Vec<Arc<Definition>>),
    Clone(Arc<Definition>),
    Bundle(Box<BundleDef>),
}

#[derive(Clone, Debug, Default)]
pub struct OperationDef {
    pub name: Text,
    pub interval_ms: u32,
    pub role: Option<Role>,
    pub enabled: bool,
    /// The attributes of the `<op>` element itself, which outrank its meta-attributes.
    pub settings: Attributes,
    pub meta: Vec<AttributeSet>,
    pub parameters: Vec<AttributeSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Runtime {
    Docker,
    Podman,
    /// Only before 3.0.
    Rkt,
}

#[derive(Clone, Debug)]
pub struct BundleDef {
    pub runtime: Runtime,
    pub replicas: usize,
    pub replicas_per_host: usize,
    pub promoted_max: usize,
    pub image: Option<Text>,
    pub run_command: Option<Text>,
    pub run_options: Option<Text>,
    pub container_network: Option<Text>,
    pub ip_range_start: Option<Text>,
    pub host_netmask: Option<Text>,
    pub host_interface: Option<Text>,
    pub control_port: Option<Text>,
    pub add_host: bool,
    pub ports: Vec<PortMapping>,
    pub mounts: Vec<Mount>,
    pub primitive: Option<Arc<Definition>>,
}

#[derive(Clone, Debug)]
pub struct PortMapping {
    pub outside: Text,
    pub inside: Text,
}

#[derive(Clone, Debug)]
pub struct Mount {
    pub source: Text,
    /// Each replica gets a folder of its own under `source`.
    pub per_replica: bool,
    pub target: Text,
    pub options: Option<Text>,
}

impl Definition {
    pub fn new(id: impl Into<Text>, kind: DefinitionKind, span: Span) -> Definition {
        Definition {
            id: id.into(),
            kind,
            template: None,
            meta: Vec::new(),
            parameters: Vec::new(),
            utilization: Vec::new(),
            operations: Vec::new(),
            span,
        }
    }

    pub fn agent(&self) -> Option<&Agent> {
        match &self.kind {
            DefinitionKind::Primitive(agent) => Some(agent),
            _ => None,
        }
    }

    /// The node attribute that this primitive sets once it runs, apart from a promotion score.
    pub fn agent_attribute(&self) -> Option<AgentAttribute> {
        AgentAttribute::set_by(&self.id, &self.agent()?.kind, &|name| {
            AttributeSet::pairs(&self.parameters).find(|pair| pair.name == name).map(|pair| pair.value.as_str())
        })
    }

    /// The definitions directly inside this one.
    pub fn inner(&self) -> &[Arc<Definition>] {
        match &self.kind {
            DefinitionKind::Primitive(_) => &[],
            DefinitionKind::Group(members) => members,
            DefinitionKind::Clone(inner) => std::slice::from_ref(inner),
            DefinitionKind::Bundle(bundle) => bundle.primitive.as_slice(),
        }
    }

    /// Whether this definition, or one inside it, satisfies `test`.
    pub fn any(&self, test: &dyn Fn(&Definition) -> bool) -> bool {
        test(self) || self.inner().iter().any(|inner| inner.any(test))
    }
}

impl OperationDef {
    /// An operation that Pacemaker adds to a resource of its own making.
    pub fn implicit(name: &str, interval_ms: u32, timeout: Option<&str>) -> OperationDef {
        let mut settings = Attributes::default();
        if let Some(timeout) = timeout {
            settings.set("timeout", timeout, Span::NOWHERE);
        }
        OperationDef { name: name.into(), interval_ms, enabled: true, settings, ..OperationDef::default() }
    }

    /// A resource's operation replaces its template's whatever the interval, if the name and the role agree.
    fn replaces(&self, inherited: &OperationDef) -> bool {
        let role = |op: &OperationDef| op.role.filter(|role| !matches!(role, Role::Started | Role::Unpromoted));
        self.name == inherited.name && role(self) == role(inherited)
    }
}

type Templates<'a> = FxHashMap<&'a str, (&'a Element, Definition)>;

const IGNORED: &str = "resource-ignored";

impl<'a> CibReader<'a> {
    pub(super) fn resources(&mut self, section: &'a Element) -> Vec<Arc<Definition>> {
        let templates: Templates<'a> = section
            .children_named("template")
            .map(|template| {
                let kind = DefinitionKind::Primitive(Agent::read(template));
                (template.id(), (template, self.definition(template, kind)))
            })
            .collect();
        self.resources_in(section, &["primitive", "group", "clone", "bundle"], &templates)
    }

    fn resources_in(&mut self, parent: &'a Element, kinds: &[&str], templates: &Templates<'a>) -> Vec<Arc<Definition>> {
        let children = parent.children.iter().filter(|child| kinds.contains(&child.name.as_str()));
        children.filter_map(|child| self.resource(child, templates)).map(Arc::new).collect()
    }

    fn resource(&mut self, element: &'a Element, templates: &Templates<'a>) -> Option<Definition> {
        if element.id().is_empty() {
            return self.ignore(IGNORED, element, "it has no id");
        }
        let kind = match element.name.as_str() {
            "group" => DefinitionKind::Group(self.resources_in(element, &["primitive"], templates)),
            "clone" => match self.resources_in(element, &["primitive", "group"], templates).into_iter().next() {
                Some(inner) => DefinitionKind::Clone(inner),
                None => return self.ignore(IGNORED, element, "it has nothing to clone"),
            },
            "bundle" => DefinitionKind::Bundle(Box::new(self.bundle(element, templates)?)),
            _ => DefinitionKind::Primitive(Agent::read(element)),
        };
        let own = self.definition(element, kind);
        let Some(name) = element.get("template") else { return Some(own) };
        match templates.get(name) {
            Some((source, template)) => self.references.share(source, element.span).map(|_| derive(template, own)),
            None => self.ignore(IGNORED, element, &format!("there is no template named {name}")),
        }
    }

    fn definition(&mut self, element: &'a Element, kind: DefinitionKind) -> Definition {
        let operations = element.child("operations").and_then(|operations| self.references.resolve(operations));
        Definition {
            meta: self.sets(element, "meta_attributes"),
            parameters: self.sets(element, "instance_attributes"),
            utilization: self.sets(element, "utilization"),
            operations: operations.iter().flat_map(|list| list.children_named("op")).map(|op| self.op(op)).collect(),
            ..Definition::new(element.id(), kind, element.span)
        }
    }

    fn op(&mut self, op: &'a Element) -> OperationDef {
        let mut settings = Attributes::default();
        for attribute in op.attributes.iter().filter(|attribute| !matches!(attribute.name.as_str(), "id" | "name")) {
            settings.set(attribute.name.as_str(), attribute.value.as_str(), attribute.span);
        }
        OperationDef {
            name: text(op, "name").unwrap_or_default(),
            interval_ms: op.get("interval").and_then(parse_interval_ms).unwrap_or(0),
            role: op.get("role").and_then(Role::parse),
            enabled: flag(op, "enabled").unwrap_or(true),
            settings,
            meta: self.sets(op, "meta_attributes"),
            parameters: self.sets(op, "instance_attributes"),
        }
    }

    fn bundle(&mut self, bundle: &'a Element, templates: &Templates<'a>) -> Option<BundleDef> {
        let found = Runtime::VARIANTS.iter().find_map(|&runtime| Some((runtime, bundle.child(runtime.as_ref())?)));
        let Some((runtime, container)) = found else {
            return self.ignore(IGNORED, bundle, "it names no container runtime");
        };
        let absent = Element::default();
        let network = bundle.child("network").unwrap_or(&absent);
        let count = |name: &str| {
            container
                .get(name)
                .map(|value| usize::try_from(parse_integer(value).unwrap_or(0).max(0)).unwrap_or(usize::MAX))
        };
        let promoted_max = count("promoted-max").or(count("masters")).unwrap_or(0);
        let definition = BundleDef {
            runtime,
            replicas: count("replicas").unwrap_or(promoted_max).max(1),
            replicas_per_host: count("replicas-per-host").unwrap_or(1).max(1),
            promoted_max,
            image: text(container, "image"),
            run_command: text(container, "run-command"),
            run_options: text(container, "options"),
            container_network: text(container, "network"),
            ip_range_start: text(network, "ip-range-start"),
            host_netmask: text(network, "host-netmask"),
            host_interface: text(network, "host-interface"),
            control_port: text(network, "control-port"),
            add_host: flag(network, "add-host").unwrap_or(true),
            ports: network.children_named("port-mapping").filter_map(read_port).collect(),
            mounts: bundle.child("storage").iter().flat_map(|list| &list.children).filter_map(read_mount).collect(),
            primitive: self.resources_in(bundle, &["primitive"], templates).into_iter().next(),
        };
        if definition.primitive.is_some() && definition.ip_range_start.is_none() && definition.control_port.is_none() {
            return self.ignore(IGNORED, bundle, "a bundle with a primitive needs ip-range-start or control-port");
        }
        Some(definition)
    }
}

/// The template gives the agent. Its attribute sets stand before the resource's own.
fn derive(template: &Definition, own: Definition) -> Definition {
    let inherited = template.operations.iter().filter(|op| !own.operations.iter().any(|mine| mine.replaces(op)));
    Definition {
        kind: template.kind.clone(),
        template: Some(template.id.clone()),
        meta: [&template.meta[..], &own.meta].concat(),
        parameters: [&template.parameters[..], &own.parameters].concat(),
        utilization: [&template.utilization[..], &own.utilization].concat(),
        operations: own.operations.iter().chain(inherited).cloned().collect(),
        ..own
    }
}

fn read_port(mapping: &Element) -> Option<PortMapping> {
    let outside = text(mapping, "port").or_else(|| text(mapping, "range")).filter(|port| !port.is_empty())?;
    let inside = mapping.get("port").and(text(mapping, "internal-port")).unwrap_or_else(|| outside.clone());
    Some(PortMapping { outside, inside })
}

fn read_mount(mapping: &Element) -> Option<Mount> {
    let shared = text(mapping, "source-dir");
    Some(Mount {
        per_replica: shared.is_none(),
        source: shared.or_else(|| text(mapping, "source-dir-root"))?,
        target: text(mapping, "target-dir")?,
        options: text(mapping, "options"),
    })
}
