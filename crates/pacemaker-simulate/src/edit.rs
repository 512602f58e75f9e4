//! What an administrator would do to make a what-if real, with every name resolved.
//!
//! The model, the edited file and the commands are all made from these, so that they cannot drift apart.

use std::sync::Arc;

use base::Text;
use base::prefixes::{ban_id, move_id};
use base::span::Span;
use compact_str::format_compact;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{
    Cib, Constraint, ConstraintKind, Definition, DefinitionKind, LocationDef, NodeDef, Preference, Subject,
};
use report::TicketAction;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// Sets a name and a value, or removes the name.
    Set {
        owner: Owner,
        name: Text,
        value: Option<Text>,
    },
    AddNode {
        name: Text,
        is_remote: bool,
    },
    Pin(Pin),
    RemoveConstraint(Text),
    /// Changes an attribute of a constraint, or of one of its rules or sets.
    Amend {
        tag: &'static str,
        id: Text,
        attribute: &'static str,
        value: Text,
    },

    // These leave the configuration alone.
    Cleanup {
        resource: Text,
        node: Option<Text>,
    },
    StartNode(Text),
    StopNode(Text),
    StopRemote(Text),
    Ticket(Text, TicketAction),
    Wait,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Cluster,
    Node(Text),
    /// A node's transient attributes.
    NodeStatus(Text),
    /// A resource's meta-attributes.
    Resource(Text),
}

/// A location constraint such as `crm_resource` leaves behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pin {
    pub kind: PinKind,
    /// The resource is where a move would take it, which the tools refuse unless they are forced.
    pub is_there: bool,
    pub resource: Text,
    pub node: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PinKind {
    Move,
    MovePromoted,
    /// A clone cannot be moved, but one of its instances can be drawn to a node.
    Prefer,
    Ban,
}

/// The set in which the tools keep cluster options. It outranks all others.
pub(crate) const OPTIONS_SET: &str = "cib-bootstrap-options";

impl Pin {
    pub(crate) fn id(&self) -> Text {
        let Pin { resource, node, .. } = self;
        match self.kind {
            PinKind::Move | PinKind::MovePromoted => move_id(resource),
            PinKind::Prefer => format_compact!("location-{resource}-{node}-INFINITY"),
            PinKind::Ban => ban_id(resource, node),
        }
    }

    pub(crate) fn role(&self) -> &'static str {
        if self.kind == PinKind::MovePromoted { "Promoted" } else { "Started" }
    }

    pub(crate) fn score(&self) -> &'static str {
        if self.kind == PinKind::Ban { "-INFINITY" } else { "INFINITY" }
    }

    /// The constraints that give way to this one. A move lifts the ban of its destination.
    pub(crate) fn replaces(&self) -> Vec<Text> {
        let is_move = matches!(self.kind, PinKind::Move | PinKind::MovePromoted);
        if is_move { vec![Pin { kind: PinKind::Ban, ..self.clone() }.id(), self.id()] } else { vec![self.id()] }
    }

    fn constraint(&self) -> Constraint {
        let location = LocationDef {
            subject: Subject::Named(self.resource.clone()),
            role: Some(self.role().into()),
            discovery: None,
            preference: Preference::Node { name: self.node.clone(), score: Some(self.score().into()) },
        };
        let kind = ConstraintKind::Location(location);
        Constraint { id: self.id(), kind, sets: Vec::new(), lifetime: Vec::new(), span: Span::NOWHERE }
    }
}

impl Edit {
    /// The node that its command names.
    pub(crate) fn node(&self) -> Option<&Text> {
        match self {
            Edit::Set { owner: Owner::Node(node) | Owner::NodeStatus(node), .. }
            | Edit::Pin(Pin { node, .. })
            | Edit::StartNode(node)
            | Edit::StopNode(node)
            | Edit::StopRemote(node) => Some(node),
            Edit::Cleanup { node, .. } => node.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn set(owner: Owner, name: &str, value: Option<&str>) -> Edit {
        Edit::Set { owner, name: name.into(), value: value.map(Text::from) }
    }

    pub(crate) fn apply(&self, cib: &mut Cib) {
        match self {
            Edit::Set { owner, name, value } => set(cib, owner, name, value.as_deref()),
            Edit::AddNode { name, is_remote } => {
                cib.nodes.push(NodeDef {
                    id: name.clone(),
                    name: name.clone(),
                    is_remote: *is_remote,
                    ..NodeDef::default()
                });
            }
            Edit::Pin(pin) => {
                let (constraints, replaced) = (Arc::make_mut(&mut cib.constraints), pin.replaces());
                constraints.retain(|constraint| !replaced.contains(&constraint.id));
                constraints.push(pin.constraint());
            }
            Edit::RemoveConstraint(id) => Arc::make_mut(&mut cib.constraints).retain(|constraint| constraint.id != *id),
            Edit::Amend { id, attribute, value, .. } => {
                let constraints = Arc::make_mut(&mut cib.constraints).iter_mut();
                constraints.for_each(|constraint| amend(constraint, id, attribute, value));
            }
            Edit::Cleanup { .. }
            | Edit::StartNode(_)
            | Edit::StopNode(_)
            | Edit::StopRemote(_)
            | Edit::Ticket(..)
            | Edit::Wait => {}
        }
    }
}

fn set(cib: &mut Cib, owner: &Owner, name: &str, value: Option<&str>) {
    match owner {
        Owner::Cluster => {
            if value.is_some() && cib.properties.iter().all(|set| set.id != OPTIONS_SET) {
                cib.properties.push(AttributeSet { id: OPTIONS_SET.into(), ..AttributeSet::default() });
            }
            assign(&mut cib.properties, &|_| true, &|set| set.id == OPTIONS_SET, name, value);
        }
        Owner::Node(node) => {
            for node in cib.nodes.iter_mut().filter(|it| it.name == *node) {
                assign_within(node.span, &mut node.attributes, name, value);
            }
        }
        Owner::NodeStatus(node) => {
            let status = cib.node_status(node);
            assign_within(status.span, &mut status.attributes, name, value);
        }
        Owner::Resource(id) => set_meta(&mut cib.resources, id, name, value),
    }
}

fn set_meta(definitions: &mut [Arc<Definition>], id: &str, name: &str, value: Option<&str>) {
    let Some(definition) = definitions.iter_mut().find(|it| it.any(&|part| part.id == id)) else { return };
    let definition = Arc::make_mut(definition);
    match &mut definition.kind {
        _ if definition.id == id => assign_within(definition.span, &mut definition.meta, name, value),
        DefinitionKind::Primitive(_) => {}
        DefinitionKind::Group(members) => set_meta(members, id, name, value),
        DefinitionKind::Clone(inner) => set_meta(std::slice::from_mut(inner), id, name, value),
        DefinitionKind::Bundle(bundle) => set_meta(bundle.primitive.as_mut_slice(), id, name, value),
    }
}

/// Whether `set` is written inside its owner, and so is neither a template's nor borrowed by `id-ref`.
pub(crate) fn is_own(owner: Span, set: &AttributeSet) -> bool {
    let is_inside = set.span.file == owner.file && owner.start <= set.span.start && set.span.end <= owner.end;
    is_inside || set.span.is_nowhere() || owner.is_nowhere()
}

fn assign_within(owner: Span, sets: &mut Vec<AttributeSet>, name: &str, value: Option<&str>) {
    assign(sets, &|set| is_own(owner, set), &|set| set.rule.is_none(), name, value);
}

/// Changes the name wherever an `editable` set has it, and sees to it that a `home` set does.
fn assign(
    sets: &mut Vec<AttributeSet>,
    editable: &dyn Fn(&AttributeSet) -> bool,
    home: &dyn Fn(&AttributeSet) -> bool,
    name: &str,
    value: Option<&str>,
) {
    let Some(value) = value else {
        return sets.iter_mut().filter(|set| editable(set)).for_each(|set| set.pairs.retain(|pair| pair.name != name));
    };
    let pair = Setting { name: name.into(), value: value.into(), span: Span::NOWHERE };
    let pairs = sets.iter_mut().filter(|set| editable(set)).flat_map(|set| &mut set.pairs);
    pairs.filter(|old| old.name == name).for_each(|old| old.clone_from(&pair));
    let homes: Vec<&mut AttributeSet> = sets.iter_mut().filter(|set| editable(set) && home(set)).collect();
    if !homes.iter().any(|set| set.pairs.contains(&pair)) {
        match homes.into_iter().next_back() {
            Some(set) => set.pairs.push(pair),
            None => sets.push(AttributeSet { pairs: vec![pair], ..AttributeSet::default() }),
        }
    }
}

fn amend(constraint: &mut Constraint, id: &str, attribute: &str, value: &Text) {
    let is_kind = attribute == "kind";
    for set in constraint.sets.iter_mut().filter(|set| set.id == id) {
        *(if is_kind { &mut set.kind } else { &mut set.score }) = Some(value.clone());
    }
    let field = match &mut constraint.kind {
        ConstraintKind::Location(LocationDef { preference: Preference::Rule(rule), .. }) if rule.id == id => {
            &mut rule.score
        }
        _ if constraint.id != id => return,
        ConstraintKind::Location(LocationDef { preference: Preference::Node { score, .. }, .. }) => score,
        ConstraintKind::Colocation(colocation) => &mut colocation.score,
        ConstraintKind::Order(order) if is_kind => &mut order.kind,
        ConstraintKind::Order(order) => &mut order.score,
        ConstraintKind::Location(_) | ConstraintKind::Ticket(_) => return,
    };
    *field = Some(value.clone());
}
