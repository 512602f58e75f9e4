//! What stays in the configuration, and means something else to the other release.
//!
//! No sentence here quotes a value: the place shows it.

use base::span::Span;
use input::element::Element;
use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::OVERLOOKED_FAULT;
use pacemaker_cib::time::WrittenTime;
use pacemaker_cib::values::{parse_bool, parse_integer, parse_score};
use pacemaker_forms::Document;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::situation::Situation;
use report::ConcernKind::{Note, ReadOtherwise};
use rustc_hash::FxHashSet;

use super::edit::{Edit, Proposal};
use super::item::{Item, of};
use crate::differences::missing_score;

/// A meta-attribute of which some values are read in two ways.
struct Ambiguity {
    name: &'static str,
    is_affected: fn(&str) -> bool,
    behaviour: Behaviour,
    /// The value that says outright what a release without the behaviour reads, and what one with it reads.
    readings: [Option<&'static str>; 2],
}

const AMBIGUITIES: [Ambiguity; 6] = [
    Ambiguity {
        name: "migration-threshold",
        is_affected: is_negative,
        behaviour: Behaviour::NegativeThresholdIsIgnored,
        readings: [Some("1"), Some("INFINITY")],
    },
    Ambiguity {
        name: "resource-stickiness",
        is_affected: is_negative,
        behaviour: Behaviour::NegativeStickinessIsIgnored,
        readings: [None, Some("0")],
    },
    Ambiguity {
        name: "priority",
        is_affected: |value| parse_integer(value).is_none(),
        behaviour: Behaviour::PriorityIsAScore,
        readings: [Some("-1"), None],
    },
    Ambiguity {
        name: "multiple-active",
        is_affected: |value| value.eq_ignore_ascii_case("stop_unexpected"),
        behaviour: Behaviour::StopUnexpected,
        readings: [Some("stop_start"), None],
    },
    Ambiguity {
        name: "allow-unhealthy-nodes",
        is_affected: |value| parse_bool(value) == Some(true),
        behaviour: Behaviour::UnhealthyNodesCanBeAllowed,
        readings: [Some("false"), None],
    },
    Ambiguity {
        name: "critical",
        is_affected: |value| parse_bool(value) == Some(false),
        behaviour: Behaviour::InfluenceIsOptional,
        readings: [Some("true"), None],
    },
];

fn is_negative(value: &str) -> bool {
    parse_score(value).is_some_and(pacemaker_cib::score::Score::is_negative)
}

/// `given` and `schedule` are today's, without what-ifs.
pub(super) fn readings(document: &Document, given: &Situation, schedule: &Schedule, new: Behaviours) -> Vec<Item> {
    let faults = given.notices.iter().filter(|notice| notice.code == OVERLOOKED_FAULT);
    let unscored = schedule.assignment.constraints.locations.iter().filter_map(|it| missing_score(schedule, it));
    let mut search = Search {
        schedule,
        old: document.behaviours,
        faults: faults.map(|fault| fault.span).collect(),
        unscored: unscored.map(|notice| notice.span).collect(),
        found: Vec::new(),
    };
    document.root.children_named("configuration").for_each(|configuration| search.within(configuration, ""));
    search.uniqueness();
    search.defaults();
    search.found.retain(|item| item.behaviours.iter().all(|&it| search.old.has(it) != new.has(it)));
    search.found
}

struct Search<'a> {
    schedule: &'a Schedule,
    old: Behaviours,
    /// The invalid parts of rules that today's release overlooks.
    faults: FxHashSet<Span>,
    /// The locations whose `score-attribute` some node lacks.
    unscored: FxHashSet<Span>,
    found: Vec<Item>,
}

impl Search<'_> {
    fn add(&mut self, behaviour: Behaviour, owner: &str, span: Span, text: String, proposal: Option<Proposal>) {
        self.found.push(Item::new(ReadOtherwise, &[behaviour], span, text).within(owner).proposing(proposal));
    }

    fn within(&mut self, holder: &Element, owner: &str) {
        for element in &holder.children {
            let is_owner = matches!(holder.name.as_str(), "resources" | "constraints")
                || matches!(element.name.as_str(), "primitive" | "group");
            let owner = if is_owner { element.id() } else { owner };
            match element.name.as_str() {
                "rsc_location" | "rsc_colocation" | "rsc_ticket" => self.constraint(element),
                "meta_attributes" if !matches!(holder.name.as_str(), "op" | "op_defaults") => {
                    element.children.iter().for_each(|pair| self.meta_attribute(pair, holder));
                    self.nodeless_rule(element, owner);
                }
                "meta_attributes" | "cluster_property_set" => self.nodeless_rule(element, owner),
                "rule" | "expression" | "date_expression" | "date_spec" | "duration" => self.rule_part(element, owner),
                _ => {}
            }
            self.within(element, owner);
        }
    }

    fn meta_attribute(&mut self, pair: &Element, holder: &Element) {
        let Some((name, value)) = pair.get("name").zip(pair.get("value")) else { return };
        let Some(ambiguity) = AMBIGUITIES.iter().find(|it| it.name == name && (it.is_affected)(value)) else { return };
        let owner = holder.id();
        let proposal = ambiguity.readings[usize::from(self.old.has(ambiguity.behaviour))].map(|value| {
            let is_resource = !matches!(holder.name.as_str(), "rsc_defaults" | "template");
            let edit = if is_resource { Edit::meta(owner, name, value) } else { Edit::set(pair, "value", Some(value)) };
            Proposal::new(format!("Write `{name}={value}`, which is how it is read today."), vec![edit])
        });
        let text = format!("The value of `{name}`{} gets another meaning.", of(owner));
        self.add(ambiguity.behaviour, owner, pair.span, text, proposal);
    }

    /// Options and meta-attributes are worked out with no node at hand.
    fn nodeless_rule(&mut self, set: &Element, owner: &str) {
        let holds_unset = |part: &&Element| matches!(part.get("operation"), Some("ne" | "not_defined"));
        if let Some(test) = set.children_named("rule").flat_map(Element::descendants).find(holds_unset) {
            let text = format!("A rule{} tests a node attribute where there is no node.", of(owner));
            self.add(Behaviour::NodeTestsNeedNoNode, owner, test.span, text, None);
        }
    }

    fn constraint(&mut self, constraint: &Element) {
        let id = constraint.id();
        let parts = constraint.children.iter().filter(|part| matches!(part.name.as_str(), "rule" | "resource_set"));
        for part in std::iter::once(constraint).chain(parts) {
            for attribute in &part.attributes {
                let (name, options) = (attribute.name.as_str(), &self.schedule.cluster.options);
                let (rewrite, value) = match name {
                    "score" if options.score(&attribute.value).is_none() => {
                        ("Write a score of 0".to_owned(), Some("0"))
                    }
                    "role" | "rsc-role" | "with-rsc-role" if Role::parse(&attribute.value).is_none() => {
                        (format!("Remove `{name}`"), None)
                    }
                    _ => continue,
                };
                let rewrite = format!("{rewrite}, or correct it if that is not what was meant.");
                let proposal = Proposal::new(rewrite, vec![Edit::set(part, name, value)]);
                let text = format!("The `{name}` of {id} is not valid.");
                self.add(Behaviour::StrictConstraints, id, attribute.span, text, Some(proposal));
            }
        }
        if self.unscored.contains(&constraint.span)
            && let Some(rule) = constraint.child("rule")
            && let Some(attribute) = rule.get("score-attribute")
        {
            let text = format!("{id} takes its score from `{attribute}`, which some nodes lack.");
            let proposal = ban_of_lacking_nodes(constraint, rule, attribute);
            self.add(Behaviour::MissingScoreAttributeIsIgnored, id, constraint.span, text, Some(proposal));
        }
    }

    fn rule_part(&mut self, part: &Element, owner: &str) {
        let rule = format!("a rule{}", of(owner));
        let mut is_blamed = false;
        for attribute in &part.attributes {
            let (name, span) = (attribute.name.as_str(), attribute.span);
            // In a text form, every attribute may have the span of its element.
            if span != part.span && self.faults.contains(&span) {
                let proposal = Proposal::new(
                    format!("Remove `{name}`, or correct it if it was meant to count."),
                    vec![Edit::set(part, name, None)],
                );
                let text = format!("`{name}` in {rule} is not valid.");
                self.add(Behaviour::StrictRules, owner, span, text, Some(proposal));
                is_blamed = true;
            } else if name == "value" && attribute.value.is_empty() {
                let text = format!("The `value` in {rule} is empty.");
                self.add(Behaviour::EmptyRuleValueIsCompared, owner, span, text, None);
            } else if matches!(name, "start" | "end")
                && let Some(at) = WrittenTime::joined_offset(&attribute.value)
            {
                let (local, offset) = attribute.value.split_at(at);
                let (rewrite, value) = if self.old.has(Behaviour::JoinedOffsetIsHeeded) {
                    ("Put a space before the offset.", format!("{local} {offset}"))
                } else {
                    ("Remove the offset, which has no effect today.", local.to_owned())
                };
                let proposal = Proposal::new(rewrite, vec![Edit::set(part, name, Some(&value))]);
                let text = format!("`{name}` in {rule} has an offset with no space before it.");
                self.add(Behaviour::JoinedOffsetIsHeeded, owner, span, text, Some(proposal));
            }
        }
        if !is_blamed && self.faults.remove(&part.span) {
            self.add(Behaviour::StrictRules, owner, part.span, format!("A part of {rule} is not valid."), None);
        }
    }

    fn uniqueness(&mut self) {
        let resources = self.schedule.cluster.resources.iter();
        for clone in resources.filter(|it| it.as_clone().is_some() && it.parent.is_none()) {
            let (meta, name) = (&clone.settings.meta, &clone.name);
            if let Some(node_max) = meta.entry("clone-node-max").filter(|it| parse_integer(&it.value) > Some(1))
                && meta.entry("globally-unique").is_none_or(|it| it.span.is_nowhere())
            {
                let unique = clone.settings.unique.to_string();
                let edit = Edit::meta(name, "globally-unique", &unique);
                let proposal = Proposal::new(format!("Set `globally-unique={unique}` on {name}."), vec![edit]);
                let text = format!("{name} has a `clone-node-max` above 1, and does not set `globally-unique`.");
                self.add(Behaviour::SeveralPerNodeImpliesUnique, name, node_max.span, text, Some(proposal));
            }
        }
    }

    fn defaults(&mut self) {
        let cluster = &self.schedule.cluster;
        let has_remote = cluster.nodes.iter().any(pacemaker_scheduler::cluster::Node::is_remote);
        let options = [
            ("concurrent-fencing", Behaviour::ConcurrentFencingByDefault, true),
            ("fence-remote-without-quorum", Behaviour::RemoteFencingNeedsQuorumByDefault, has_remote),
        ];
        for (name, behaviour, applies) in options {
            if applies && cluster.options.fencing && cluster.options.get(name).is_none() {
                let span = cluster.cib.properties.first().map_or(Span::NOWHERE, |set| set.span);
                let text = format!("`{name}` is not set, and its default changes.");
                self.found.push(Item::new(Note, &[behaviour], span, text));
            }
        }
    }
}

/// Says outright what a missing `score-attribute` used to mean.
fn ban_of_lacking_nodes(location: &Element, rule: &Element, attribute: &str) -> Proposal {
    let id = format!("{}-unset", location.id());
    let lacks = Element::new("expression", Span::NOWHERE).with("attribute", attribute).with("operation", "not_defined");
    let mut ban = Element::new("rule", Span::NOWHERE).with("id", &format!("{id}-rule")).with("score", "-INFINITY");
    ban.attributes.extend(rule.attribute("role").cloned());
    let mut copy = location.clone().with("id", &id);
    copy.children.retain(|child| child.name != "rule");
    let text = format!(
        "Add a copy of {} that scores -INFINITY, and whose rule also asks for `not_defined {attribute}`.",
        location.id()
    );
    Proposal::new(text, vec![Edit::AddConstraint(copy.holding(ban.holding(rule.clone()).holding(lacks)))])
}
