//! What people and agents have set between two states: the configuration, attributes and tickets.

use base::Text;
use base::prefixes::{LeftBy, scored_resource};
use base::words::{is_among, prefix};
use input::element::Element;
use itertools::Itertools;
use pacemaker_cib::compared::Compared;
use pacemaker_cib::ids::base_name;

use pacemaker_logs::Stamp;

use super::sight::Sight;
use super::step::News;
use crate::compare::{self, ConfigurationEdit, NamedSetting};

/// What the cluster writes into its own configuration.
const OWN_OPTIONS: [&str; 6] = [
    "dc-version", "cluster-infrastructure", "cluster-name", "have-watchdog", "last-lrm-refresh",
    "expected-quorum-votes",
];
/// The attributes of a node that are orders. Agents keep notes in the others.
const ORDERS: [&str; 3] = ["standby", "maintenance", "terminate"];
const LONGEST_PROGRAM: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Edit {
    /// A clause.
    pub text: String,
    pub resources: Vec<Text>,
    pub nodes: Vec<Text>,
}

/// All that was ordered between two states.
#[derive(Clone, Debug)]
pub(super) struct Command {
    pub edits: Vec<Edit>,
    /// The program that wrote last, and its node.
    pub author: Option<(Text, Text)>,
    /// When it did so, by the wall clock.
    pub written: Option<Stamp>,
}

pub(super) fn between(old: &Sight, new: &Sight) -> Vec<(News, Option<usize>)> {
    let mut found = Found { old, new, orders: Vec::new(), line: None, circumstances: Vec::new() };
    found.add_configuration();
    let root = &new.open.document.root;
    let field = |name| root.get(name).map(|value| Text::from(prefix(value, LONGEST_PROGRAM)));
    let author = field("update-client").zip(field("update-origin")).filter(|_| !found.orders.is_empty());
    let written =
        root.get("cib-last-written").filter(|_| !found.orders.is_empty()).and_then(Stamp::read).map(|it| it.0);
    found.add_transient_attributes();
    found.add_tickets();
    let Found { orders, line, mut circumstances, .. } = found;
    if !orders.is_empty() {
        circumstances.push((News::Command(Command { edits: orders, author, written }), line));
    }
    circumstances
}

struct Found<'a> {
    old: &'a Sight,
    new: &'a Sight,
    orders: Vec<Edit>,
    /// Of the first order.
    line: Option<usize>,
    circumstances: Vec<(News, Option<usize>)>,
}

impl<'a> Found<'a> {
    fn order(&mut self, edit: Edit, line: Option<usize>) {
        self.orders.push(edit);
        self.line = self.line.or(line);
    }

    fn attribute(&mut self, name: &str, mut edit: Edit, line: Option<usize>) {
        let reads_it = |element: &Element| {
            ["attribute", "score-attribute", "node-attribute"].iter().any(|key| element.get(key) == Some(name))
        };
        let scored = scored_resource(name).map(base_name);
        if is_among(name, &ORDERS) {
            self.order(edit, line);
        } else if scored.is_some()
            || name.starts_with("#health")
            || configuration(self.new).is_some_and(|it| it.descendants().any(reads_it))
        {
            edit.resources.extend(scored.map(Text::from));
            self.circumstances.push((News::Circumstance(edit), line));
        }
    }

    fn compared(&self) -> Compared<'a> {
        Compared::in_cibs([&self.old.open.document.root, &self.new.open.document.root])
    }

    fn add_configuration(&mut self) {
        let Some((old, new)) = configuration(self.old).zip(configuration(self.new)) else { return };
        if self.old.open.text.get(old.span.bytes()) == self.new.open.text.get(new.span.bytes()) {
            return;
        }
        let compared = self.compared();
        for change in compare::configuration_edits(old, new, &compared) {
            let Some(element) = change.new.or(change.old) else { continue };
            let line = change.new.and_then(|element| self.new.open.line_of(element.span));
            let is_in = |tag: &str| change.path.iter().any(|it| it.name == tag);
            match element.get("name").filter(|_| element.name == "nvpair") {
                Some(name) if is_in("crm_config") && is_among(name, &OWN_OPTIONS) => {}
                Some(name) if is_in("node") && is_in("instance_attributes") => {
                    self.attribute(name, edit(&change, element), line);
                }
                // A node enters itself when it first joins.
                None if element.name == "node" && change.old.is_none() && element.children.is_empty() => {}
                _ => self.order(edit(&change, element), line),
            }
        }
    }

    fn add_transient_attributes(&mut self) {
        let (old, new) = (self.old, self.new);
        for node in new.nodes.iter().filter(|node| node.presence.is_up() && old.is_up(&node.name)) {
            let [before, after] = [old, new].map(|sight| sight.cluster.cib.status.node(&node.name));
            let pairs =
                after.into_iter().chain(before).flat_map(|status| &status.attributes).flat_map(|set| &set.pairs);
            for pair in pairs.unique_by(|pair| &pair.name) {
                let name = pair.name.as_str();
                let [was, is] = [before, after].map(|status| status?.attribute(name));
                if was == is || compare::counted_resource(name).is_some() {
                    continue;
                }
                let whose = format!("{}'s transient attribute ", node.name);
                let text = NamedSetting { whose, name, kind: self.compared().kind_of(name) }.changing(was, is);
                let line = is.and_then(|_| new.open.line_of(pair.span));
                self.attribute(name, Edit { text, resources: Vec::new(), nodes: vec![node.name.clone()] }, line);
            }
        }
    }

    fn add_tickets(&mut self) {
        let [before, after] = [self.old, self.new].map(|sight| &sight.cluster.cib.status.tickets);
        for ticket in after.iter().chain(before).unique_by(|ticket| &ticket.id) {
            let [was, is] =
                [before, after].map(|all| all.iter().any(|it| it.id == ticket.id && it.granted && !it.standby));
            if was != is {
                let text = format!("ticket {} is {}", ticket.id, if is { "granted" } else { "withdrawn" });
                let line = self.new.open.line_of(ticket.span).filter(|_| after.contains(ticket));
                self.order(Edit { text, resources: Vec::new(), nodes: Vec::new() }, line);
            }
        }
    }
}

fn configuration(sight: &Sight) -> Option<&Element> {
    sight.open.document.root.child("configuration")
}

fn edit(change: &ConfigurationEdit, element: &Element) -> Edit {
    let (mut resources, mut nodes) = (Vec::<Text>::new(), Vec::<Text>::new());
    for part in change.path.iter().copied().chain(element.descendants()) {
        match part.name.as_str() {
            "primitive" | "group" | "clone" | "bundle" | "resource_ref" => resources.push(part.id().into()),
            "node" => nodes.extend(part.get("uname").map(Text::from)),
            "expression" if part.get("attribute") == Some("#uname") => nodes.extend(part.get("value").map(Text::from)),
            "rsc_location" | "rsc_colocation" | "rsc_order" | "rsc_ticket" => {
                resources
                    .extend(["rsc", "with-rsc", "first", "then"].iter().filter_map(|it| part.get(it)).map(Text::from));
                nodes.extend(part.get("node").map(Text::from));
            }
            _ => {}
        }
    }
    let id = element.id();
    let text = match (LeftBy::of(id).filter(|_| element.name == "rsc_location"), change.new, &resources[..], &nodes[..])
    {
        (Some(LeftBy::Move), Some(_), [resource], [node]) => format!("{resource} is told to move to {node} ({id})"),
        (Some(LeftBy::Ban), Some(_), [resource], [node]) if element.get("role") == Some("Promoted") => {
            format!("{resource} is banned from being promoted on {node} ({id})")
        }
        (Some(LeftBy::Ban), Some(_), [resource], [node]) => format!("{resource} is banned from {node} ({id})"),
        (Some(_), None, ..) => format!("{id} is cleared"),
        _ => change.text.clone(),
    };
    Edit { text, resources, nodes }
}
