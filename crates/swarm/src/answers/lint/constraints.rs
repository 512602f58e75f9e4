//! Constraints that the manager accepts, and that do not do what their author meant.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{clip, list, nearest};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::answers::lint::catalogue::{Catalogue, MOST_CANDIDATES};
use crate::answers::placement::Placed;
use crate::model::constraint::{Constraint, Key, Operator};
use crate::model::node::image_name;

pub fn check(placed: Placed<'_>, catalogue: &Catalogue<'_>) -> Vec<Diagnostic> {
    let findings = placed.constraints().filter_map(|(constraint, written)| {
        slip(catalogue, constraint, written.span).or_else(|| takes_unlabelled(placed, constraint, written.span))
    });
    findings.chain(contradiction(placed)).collect()
}

/// A likely slip in one constraint.
pub fn slip(catalogue: &Catalogue<'_>, constraint: &Constraint, span: Span) -> Option<Diagnostic> {
    let warning =
        |code, message: String, remedy: String| Some(Diagnostic::warning(code, span, message).with_remedy(remedy));
    let (Constraint { key, value, .. }, nodes) = (constraint, catalogue.nodes);
    if constraint.is_void() {
        let (code, cause) = match key {
            Key::Ip => ("swarm-bad-address", format!("{value} is not an address or a CIDR block")),
            _ => ("swarm-unknown-key", format!("Swarm has no key {key}")),
        };
        let remedy = match catalogue.intended_key(key) {
            _ if *key == Key::Ip => "Write it as 10.0.0.7 or 10.0.0.0/24.".to_owned(),
            Some(meant) => format!("Did you mean {meant}?"),
            None => "For a label, write node.labels.NAME.".to_owned(),
        };
        let message = format!("{cause}, so no node matches, under == or !=");
        return Some(Diagnostic::error(code, span, message).with_remedy(remedy));
    }
    if nodes.is_empty() {
        return None;
    }
    // Nothing can be said of values that the input does not show.
    let values: Vec<&str> = nodes.iter().map(|node| key.value_on(node)).collect::<Option<_>>()?;
    if let Key::Label(label) = key
        && let Some(finding) = catalogue.label_slip(label, span)
    {
        // `!=` on a label that nobody has yet is a common way to keep an exclusion ready.
        let is_typo = finding.code == "swarm-label-case" || catalogue.intended_label(label).is_some();
        return if constraint.operator == Operator::Equal || is_typo { Some(finding) } else { None };
    }
    if values.iter().any(|actual| constraint.names(actual)) || *key == Key::Ip {
        return None;
    }
    let present = values.into_iter().filter(|actual| !actual.is_empty()).sorted_unstable().dedup().collect_vec();
    if *key == Key::Architecture
        && let Some(alias) = present.iter().find(|actual| same_architecture(value, actual))
    {
        let message =
            format!("nodes report this architecture as {alias}, and a constraint knows no aliases such as {value}");
        return warning(
            "swarm-architecture-name",
            message,
            format!("Write {key} {} {alias}.", constraint.operator.symbol()),
        );
    }
    let remedy = match nearest(value, present.iter().copied().take(MOST_CANDIDATES)) {
        _ if value.contains(['*', '|']) => "A value is compared as it is: there are no patterns and no OR.".to_owned(),
        _ if *key == Key::Role && (constraint.names("worker") || constraint.names("manager")) => return None,
        _ if *key == Key::Role => "A role is manager or worker.".to_owned(),
        _ if *key == Key::Id && present.iter().any(|id| id.starts_with(value.as_str())) => {
            "Give the whole ID.".to_owned()
        }
        _ if constraint.operator == Operator::NotEqual => return None,
        Some(near) if key.shown(near) == near => format!("Did you mean {near}?"),
        _ => format!("The nodes have {}.", list(present.iter().map(|value| clip(key.shown(value))))),
    };
    warning("swarm-value-unmatched", format!("no node has {} as its {key}", key.shown(value)), remedy)
}

pub fn same_architecture(written: &str, reported: &str) -> bool {
    let written = written.to_ascii_lowercase();
    image_name(&written) == image_name(reported)
        || (reported.starts_with("armv") && reported.starts_with(written.trim_end_matches("hf")))
}

/// `!=` also matches nodes without the label. Where the label only marks the nodes to avoid, that is the point.
fn takes_unlabelled(placed: Placed<'_>, constraint: &Constraint, span: Span) -> Option<Diagnostic> {
    let (Key::Label(label), Operator::NotEqual) = (&constraint.key, constraint.operator) else { return None };
    let cluster = &placed.placement.cluster;
    let value = |node: usize| label.value_on(&cluster.nodes[node]);
    let is_mark = ["true", "yes", "1"].iter().any(|mark| constraint.names(mark));
    let unlabelled: Vec<usize> = placed.usable().filter(|&node| value(node) == Some("")).collect();
    if is_mark
        || unlabelled.is_empty()
        || !placed.usable().any(|node| value(node).is_some_and(|value| !value.is_empty()))
    {
        return None;
    }
    let message = format!(
        "{constraint} also lets {} run where the label is missing: on {}",
        placed.name(),
        cluster.node_list(unlabelled)
    );
    Some(
        Diagnostic::warning("swarm-not-equal-unlabelled", span, message)
            .with_remedy("Label those nodes, or ask with == for what it needs."),
    )
}

/// Two constraints on one key that no value can meet together.
pub fn contradiction(placed: Placed<'_>) -> Option<Diagnostic> {
    let mut required: FxHashMap<&Key, &Constraint> = FxHashMap::default();
    for (constraint, _) in placed.constraints().filter(|(constraint, _)| constraint.operator == Operator::Equal) {
        // A block of addresses leaves room for other blocks.
        let is_block = constraint.key == Key::Ip && constraint.value.contains('/');
        if !is_block && !constraint.is_void() {
            required.entry(&constraint.key).or_insert(constraint);
        }
    }
    let bars =
        |each: &Constraint, role| each.key == Key::Role && each.operator == Operator::NotEqual && each.names(role);
    let no_workers = placed.constraints().map(|(each, _)| each).find(|each| bars(each, "worker"));
    let (first, second, span) = placed.constraints().find_map(|(second, written)| {
        let clashes = |first: &&Constraint| second.names(&first.value) != (second.operator == Operator::Equal);
        let bars_managers = bars(second, "manager");
        let first = required.get(&second.key).copied().filter(clashes).or(no_workers.filter(|_| bars_managers))?;
        Some((first, second, written.span))
    })?;
    let message = format!("{first} and {second} contradict each other: a node must meet all constraints at once");
    Some(
        Diagnostic::error("swarm-constraints-contradict", span, message)
            .with_remedy("Remove one. Swarm has no OR: to allow several nodes, give them a common label."),
    )
}
