//! The CIB as typed values. Nothing here depends on the clock or on other parts of the CIB.
//!
//! Large parts are shared, so that a what-if can clone the whole and edit a little.

mod constraints;
mod events;
mod resources;
mod status;

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;

use crate::attribute_set::AttributeSet;
use crate::behaviour::{Behaviour, Behaviours};
use crate::ids::{ConstraintId, IndexVec};
use crate::references::References;
use crate::time::Instant;
use crate::values::{parse_bool, parse_integer};

pub use crate::agents::Agent;
pub use constraints::{
    ColocationDef, Constraint, ConstraintKind, LocationDef, OrderDef, Preference, ResourceSet, Subject, TicketDef,
};
pub use events::Injection;
pub use resources::{BundleDef, Definition, DefinitionKind, Mount, OperationDef, PortMapping, Runtime};
pub use status::{
    Execution, NodeStatus, Operation, Recorded, ResourceHistory, Status, Task, Ticket, TransitionKey, exit_code,
};

/// Whose conduct is predicted, where a live cluster and crm_simulate part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Viewpoint {
    #[default]
    Cluster,
    /// Every fencing succeeds, its events leave quorum alone, and a private parameter that differs was masked.
    Simulator,
}

#[derive(Clone, Debug)]
pub struct Cib {
    pub viewpoint: Viewpoint,
    pub behaviours: Behaviours,
    pub have_quorum: bool,
    /// Set once the cluster has had quorum, so that losing it may fence.
    pub had_quorum: bool,
    pub dc_id: Option<Text>,
    pub execution_date: Option<Instant>,
    pub feature_set: Option<Text>,
    pub properties: Vec<AttributeSet>,
    pub nodes: Vec<NodeDef>,
    /// Top-level resources, with their templates worked in.
    pub resources: Vec<Arc<Definition>>,
    pub templates: Vec<Text>,
    pub constraints: Arc<IndexVec<ConstraintId, Constraint>>,
    /// The ids of constraints that Pacemaker applies and we cannot.
    pub unsupported: Vec<Text>,
    pub tags: Vec<Tag>,
    pub resource_defaults: Vec<AttributeSet>,
    pub operation_defaults: Vec<AttributeSet>,
    pub fencing_levels: Vec<FencingLevel>,
    pub status: Status,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct NodeDef {
    pub id: Text,
    pub name: Text,
    pub is_remote: bool,
    /// It is of type `ping`: there for quorum alone.
    pub only_votes: bool,
    /// It is made up, for the nodes that a fragment does not name.
    pub stands_in: bool,
    pub score: Option<Text>,
    pub attributes: Vec<AttributeSet>,
    pub utilization: Vec<AttributeSet>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub id: Text,
    pub members: Vec<Text>,
}

#[derive(Clone, Debug)]
pub struct FencingLevel {
    pub target: Option<Text>,
    pub target_pattern: Option<Text>,
    /// A name and a value.
    pub target_attribute: Option<(Text, Text)>,
    pub index: Option<i64>,
    pub devices: Vec<Text>,
    pub span: Span,
}

impl Cib {
    #[inline]
    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.behaviours.has(behaviour)
    }

    /// Reads a `<cib>` element in the current schema.
    pub fn read(root: &Element, behaviours: Behaviours, diagnostics: &mut Vec<Diagnostic>) -> Result<Cib, Diagnostic> {
        let absent = Element::default();
        let configuration = root.child("configuration").unwrap_or(&absent);
        let section = |name: &str| configuration.child(name).unwrap_or(&absent);
        let references = References::new(root);
        let mut reader = CibReader { references, behaviours, diagnostics, unsupported: Vec::new(), pattern_bytes: 0 };
        let cib = Cib {
            viewpoint: Viewpoint::default(),
            behaviours,
            have_quorum: flag(root, "have-quorum").unwrap_or(false),
            had_quorum: number(root, "no-quorum-panic").is_some_and(|value| value != 0),
            dc_id: text(root, "dc-uuid"),
            execution_date: number(root, "execution-date").filter(|&seconds| seconds != 0).map(Instant),
            feature_set: text(root, "crm_feature_set"),
            properties: reader.sets(section("crm_config"), "cluster_property_set"),
            nodes: section("nodes").children_named("node").filter_map(|node| reader.node(node)).collect(),
            resources: reader.resources(section("resources")),
            templates: section("resources").children_named("template").map(|template| template.id().into()).collect(),
            constraints: Arc::new(reader.constraints(section("constraints")).into()),
            unsupported: std::mem::take(&mut reader.unsupported),
            tags: section("tags").children_named("tag").map(read_tag).collect(),
            resource_defaults: reader.sets(section("rsc_defaults"), "meta_attributes"),
            operation_defaults: reader.sets(section("op_defaults"), "meta_attributes"),
            fencing_levels: section("fencing-topology").children_named("fencing-level").map(read_level).collect(),
            status: reader.status(root.child("status").unwrap_or(&absent)),
            span: root.span,
        };
        reader.references.verdict().map(|()| cib)
    }
}

struct CibReader<'a> {
    references: References<'a>,
    behaviours: Behaviours,
    diagnostics: &'a mut Vec<Diagnostic>,
    unsupported: Vec<Text>,
    pattern_bytes: usize,
}

impl<'a> CibReader<'a> {
    fn sets(&mut self, parent: &'a Element, tag: &str) -> Vec<AttributeSet> {
        AttributeSet::read_all(parent, tag, &self.references, self.behaviours, self.diagnostics)
    }

    /// Notes that Pacemaker leaves `element` out, and why.
    fn ignore<T>(&mut self, code: &'static str, element: &Element, why: &str) -> Option<T> {
        let name = if element.id().is_empty() { format!("this <{}>", element.name) } else { element.id().to_owned() };
        self.diagnostics.push(Diagnostic::warning(code, element.span, format!("Pacemaker ignores {name}: {why}")));
        None
    }

    fn node(&mut self, node: &'a Element) -> Option<NodeDef> {
        let Some(id) = text(node, "id") else { return self.ignore("node-ignored", node, "it has no id") };
        Some(NodeDef {
            name: text(node, "uname").unwrap_or_else(|| id.clone()),
            id,
            is_remote: node.get("type").is_some_and(|kind| kind.eq_ignore_ascii_case("remote")),
            only_votes: node.get("type") == Some("ping"),
            score: text(node, "score"),
            attributes: self.sets(node, "instance_attributes"),
            utilization: self.sets(node, "utilization"),
            span: node.span,
            stands_in: node.span.is_nowhere(),
        })
    }
}

fn read_tag(tag: &Element) -> Tag {
    Tag { id: tag.id().into(), members: tag.children_named("obj_ref").map(|member| member.id().into()).collect() }
}

fn read_level(level: &Element) -> FencingLevel {
    FencingLevel {
        target: text(level, "target"),
        target_pattern: text(level, "target-pattern"),
        target_attribute: text(level, "target-attribute").zip(text(level, "target-value")),
        index: number(level, "index"),
        devices: level.get("devices").unwrap_or_default().split(',').map(|device| device.trim().into()).collect(),
        span: level.span,
    }
}

fn text(element: &Element, name: &str) -> Option<Text> {
    element.attribute(name).map(|attribute| attribute.value.clone())
}

fn flag(element: &Element, name: &str) -> Option<bool> {
    element.get(name).and_then(parse_bool)
}

fn number(element: &Element, name: &str) -> Option<i64> {
    element.get(name).and_then(parse_integer)
}
