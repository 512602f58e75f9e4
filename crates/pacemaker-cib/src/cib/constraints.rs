//! Constraints as written. Scores and roles stay text, since how they are read depends on the options and the release.

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{ALL_PATTERN_BYTES, PATTERN_BYTES};
use base::span::Span;
use input::element::Element;

use super::{CibReader, flag, text};
use crate::pattern::{Pattern, PatternError};
use crate::rules::{Context, Rule};
use crate::time::{Clock, NextChange};

#[derive(Clone, Debug)]
pub struct Constraint {
    pub id: Text,
    pub kind: ConstraintKind,
    /// When there are any, they stand in for the resources that `kind` names.
    pub sets: Vec<ResourceSet>,
    /// The rules of an old `<lifetime>` element.
    pub lifetime: Vec<Rule>,
    pub span: Span,
}

impl Constraint {
    /// The rule of a location that has one.
    pub fn rule(&self) -> Option<&Rule> {
        match &self.kind {
            ConstraintKind::Location(LocationDef { preference: Preference::Rule(rule), .. }) => Some(rule),
            _ => None,
        }
    }

    /// Whether DRBD's own fencing made it, on losing its peer.
    pub fn is_drbd_fence(&self) -> bool {
        self.id.starts_with("drbd-fence-by-handler-")
    }

    pub fn is_in_force(&self, clock: &Clock) -> bool {
        let holds = |rule: &Rule| rule.holds(&Context::new(clock), &mut NextChange::default());
        self.lifetime.is_empty() || self.lifetime.iter().any(holds)
    }
}

#[derive(Clone, Debug)]
pub enum ConstraintKind {
    Location(LocationDef),
    Colocation(ColocationDef),
    Order(OrderDef),
    Ticket(TicketDef),
}

#[derive(Clone, Debug)]
pub struct LocationDef {
    pub subject: Subject,
    pub role: Option<Text>,
    pub discovery: Option<Text>,
    pub preference: Preference,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// A resource, a tag or a template.
    Named(Text),
    Matching(Arc<Pattern>),
    NotMatching(Arc<Pattern>),
    Sets,
}

#[derive(Clone, Debug)]
pub enum Preference {
    Node { name: Text, score: Option<Text> },
    Rule(Rule),
}

#[derive(Clone, Debug, Default)]
pub struct ColocationDef {
    pub dependent: Option<Text>,
    pub primary: Option<Text>,
    pub dependent_role: Option<Text>,
    pub primary_role: Option<Text>,
    pub score: Option<Text>,
    pub node_attribute: Option<Text>,
    pub influence: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct OrderDef {
    pub first: Option<Text>,
    pub then: Option<Text>,
    pub first_action: Option<Text>,
    pub then_action: Option<Text>,
    pub kind: Option<Text>,
    pub score: Option<Text>,
    pub symmetrical: Option<bool>,
    pub require_all: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct TicketDef {
    pub ticket: Text,
    pub resource: Option<Text>,
    pub role: Option<Text>,
    pub loss_policy: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct ResourceSet {
    pub id: Text,
    pub members: Vec<Text>,
    pub role: Option<Text>,
    pub score: Option<Text>,
    pub sequential: Option<bool>,
    pub require_all: Option<bool>,
    pub action: Option<Text>,
    pub kind: Option<Text>,
    pub symmetrical: Option<bool>,
    /// `group`, the default, or `listed`.
    pub ordering: Option<Text>,
}

const IGNORED: &str = "constraint-ignored";

impl<'a> CibReader<'a> {
    pub(super) fn constraints(&mut self, section: &'a Element) -> Vec<Constraint> {
        section.children.iter().filter_map(|element| self.constraint(element)).collect()
    }

    fn constraint(&mut self, element: &'a Element) -> Option<Constraint> {
        let Some(id) = text(element, "id") else { return self.ignore(IGNORED, element, "it has no id") };
        let kind = match element.name.as_str() {
            "rsc_location" => ConstraintKind::Location(self.location(element)?),
            "rsc_colocation" => ConstraintKind::Colocation(read_colocation(element)),
            "rsc_order" => ConstraintKind::Order(read_order(element)),
            "rsc_ticket" => ConstraintKind::Ticket(self.ticket(element)?),
            other => return self.ignore(IGNORED, element, &format!("<{other}> is not a kind of constraint")),
        };
        let sets = element.children_named("resource_set").map_while(|set| self.references.resolve(set));
        let sets = sets.map(read_set).collect();
        let lifetime = element.children_named("lifetime").flat_map(|lifetime| lifetime.children_named("rule"));
        let lifetime =
            lifetime.map(|rule| Rule::read(rule, &self.references, self.behaviours, self.diagnostics)).collect();
        Some(Constraint { id, kind, sets, lifetime, span: element.span })
    }

    fn location(&mut self, element: &'a Element) -> Option<LocationDef> {
        let rule = element.child("rule").and_then(|rule| self.references.resolve(rule));
        let preference = match (text(element, "node"), rule) {
            (Some(name), rule) if rule.is_none() || element.get("score").is_some() => {
                Preference::Node { name, score: text(element, "score") }
            }
            (_, Some(rule)) => Preference::Rule(Rule::read(rule, &self.references, self.behaviours, self.diagnostics)),
            _ => return self.ignore(IGNORED, element, "it has neither a node nor a rule"),
        };
        Some(LocationDef {
            subject: self.subject(element)?,
            role: text(element, "role"),
            discovery: text(element, "resource-discovery"),
            preference,
        })
    }

    fn subject(&mut self, element: &Element) -> Option<Subject> {
        match (element.child("resource_set"), text(element, "rsc"), element.get("rsc-pattern")) {
            (Some(_), ..) => Some(Subject::Sets),
            (_, Some(name), _) => Some(Subject::Named(name)),
            (_, _, Some(pattern)) => match pattern.strip_prefix('!') {
                Some(inverted) => self.pattern(element, inverted).map(Subject::NotMatching),
                None => self.pattern(element, pattern).map(Subject::Matching),
            },
            _ => self.ignore(IGNORED, element, "it names no resource"),
        }
    }

    fn pattern(&mut self, element: &Element, source: &str) -> Option<Arc<Pattern>> {
        ALL_PATTERN_BYTES.check(self.pattern_bytes, element.span).ok()?;
        match Pattern::compile(source) {
            Ok(pattern) => {
                self.pattern_bytes += pattern.size;
                let total = ALL_PATTERN_BYTES.check(self.pattern_bytes, element.span);
                total.unwrap_or_else(|refusal| self.references.give_up(refusal));
                let warn =
                    |why| Diagnostic::warning("pattern-may-differ", element.span, format!("{}: {why}", element.id()));
                self.diagnostics.extend(pattern.disagreements.iter().map(warn));
                Some(Arc::new(pattern))
            }
            Err(PatternError::TooLarge) => {
                self.references.give_up(PATTERN_BYTES.refusal(element.span));
                None
            }
            Err(PatternError::Invalid(why)) => self.ignore(IGNORED, element, &format!("its pattern is invalid: {why}")),
            Err(PatternError::Unsupported(why)) => {
                self.unsupported.push(element.id().into());
                let message = format!("whynode leaves out {}, which Pacemaker applies: {why}", element.id());
                let remedy = "The scores of the resources that it matches may be wrong. Try a simpler pattern.";
                self.diagnostics
                    .push(Diagnostic::error("pattern-unsupported", element.span, message).with_remedy(remedy));
                None
            }
        }
    }

    fn ticket(&mut self, element: &Element) -> Option<TicketDef> {
        let Some(ticket) = text(element, "ticket") else { return self.ignore(IGNORED, element, "it names no ticket") };
        Some(TicketDef {
            ticket,
            resource: text(element, "rsc"),
            role: text(element, "rsc-role"),
            loss_policy: text(element, "loss-policy"),
        })
    }
}

fn read_colocation(element: &Element) -> ColocationDef {
    ColocationDef {
        dependent: text(element, "rsc"),
        primary: text(element, "with-rsc"),
        dependent_role: text(element, "rsc-role"),
        primary_role: text(element, "with-rsc-role"),
        score: text(element, "score"),
        node_attribute: text(element, "node-attribute"),
        influence: flag(element, "influence"),
    }
}

fn read_order(element: &Element) -> OrderDef {
    OrderDef {
        first: text(element, "first"),
        then: text(element, "then"),
        first_action: text(element, "first-action"),
        then_action: text(element, "then-action"),
        kind: text(element, "kind"),
        score: text(element, "score"),
        symmetrical: flag(element, "symmetrical"),
        require_all: flag(element, "require-all"),
    }
}

fn read_set(set: &Element) -> ResourceSet {
    ResourceSet {
        id: set.id().into(),
        members: set.children_named("resource_ref").map(|member| member.id().into()).collect(),
        role: text(set, "role"),
        score: text(set, "score"),
        sequential: flag(set, "sequential"),
        require_all: flag(set, "require-all"),
        action: text(set, "action"),
        kind: text(set, "kind"),
        symmetrical: flag(set, "symmetrical"),
        ordering: text(set, "ordering"),
    }
}
