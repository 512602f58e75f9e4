//! Spread preferences that do nothing, or something other than an even spread.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::count;
use rustc_hash::FxHashMap;

use crate::answers::lint::catalogue::Catalogue;
use crate::answers::placement::Placed;
use crate::model::constraint::{Key, Label};
use crate::model::service::Written;
use crate::schedule::range::Basis;

pub fn check(placed: Placed<'_>, catalogue: &Catalogue<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut depth = 0;
    for written in &placed.service.spread {
        match Label::parse(&written.text).filter(|_| !placed.demand.is_global()) {
            None => found.push(ignored(placed, written, catalogue)),
            Some(_) if !placed.demand.fit.spread.is_known => {}
            Some(label) => {
                let span = written.span;
                let slip = catalogue.label_slip(&label, span).or_else(|| value_case(placed, &label, span));
                found.extend(slip.or_else(|| unlabelled(placed, &label, span)).or_else(|| skew(placed, depth, span)));
                depth += 1;
            }
        }
    }
    found
}

fn ignored(placed: Placed<'_>, written: &Written, catalogue: &Catalogue<'_>) -> Diagnostic {
    const ONLY_LABELS: &str = "only node.labels.NAME and engine.labels.NAME count";
    let (reason, remedy) = match catalogue.intended_key(&Key::parse(&written.text)) {
        _ if placed.demand.is_global() => ("a global service is not spread", "Remove it.".to_owned()),
        Some(meant @ Key::Label(_)) => (ONLY_LABELS, format!("Did you mean {meant}?")),
        _ => (ONLY_LABELS, "Spread by a label, or remove it: tasks spread over nodes anyway.".to_owned()),
    };
    let message = format!("Swarm silently ignores the spread by '{}': {reason}", written.text);
    Diagnostic::warning("swarm-spread-ignored", written.span, message).with_remedy(remedy)
}

fn value_case(placed: Placed<'_>, label: &Label, span: Span) -> Option<Diagnostic> {
    let mut spellings = FxHashMap::default();
    let mut values = placed.placement.cluster.nodes.iter().filter_map(|node| label.value_on(node));
    let (first, second) = values.find_map(|value| {
        let first = *spellings.entry(value.to_lowercase()).or_insert(value);
        (first != value).then_some((first, value))
    })?;
    let [first, second] = [first, second].map(|value| base::conceal::compared(&label.name, value));
    let message = format!(
        "{first} and {second} are separate groups of {label}: unlike a constraint, a spread minds the case of values"
    );
    Some(
        Diagnostic::warning("swarm-label-case", span, message)
            .with_remedy("Spell the value the same way on every node."),
    )
}

fn unlabelled(placed: Placed<'_>, label: &Label, span: Span) -> Option<Diagnostic> {
    let cluster = &placed.placement.cluster;
    let takes_share = |&node: &usize| placed.may_use(node) && label.value_on(&cluster.nodes[node]) == Some("");
    let nodes: Vec<usize> = placed.placement.nodes().filter(takes_share).collect();
    if nodes.is_empty() {
        return None;
    }
    let (name, nodes) = (placed.name(), cluster.node_list(nodes.iter().copied()));
    let message = format!("the nodes without {label} form a group with a full share of {name}: {nodes}");
    let warning = Diagnostic::warning("swarm-spread-unlabelled", span, message);
    Some(warning.with_remedy("Give them the label, or keep the service off them."))
}

/// Among the children of groups at `depth`: one that can get more than an even share, because another falls short.
fn skew(placed: Placed<'_>, depth: usize, span: Span) -> Option<Diagnostic> {
    let (spread, ranges) = (&placed.demand.fit.spread, placed.ranges());
    if ranges.basis == Basis::Bounded || placed.demand.missing() == 0 {
        return None;
    }
    let is_usable = |group: &usize| spread.members(*group).iter().any(|&node| placed.may_use(node));
    let (parent, fullest, usable) =
        (0..spread.groups.len()).filter(|&group| spread.groups[group].depth == depth).find_map(|parent| {
            let usable: Vec<usize> = spread.groups[parent].children.iter().copied().filter(is_usable).collect();
            let even = ranges.groups[parent].high.div_ceil(usable.len().max(1) as u32);
            Some((parent, usable.iter().copied().find(|&group| ranges.groups[group].high > even)?, usable))
        })?;
    let emptiest =
        usable.iter().copied().filter(|&group| group != fullest).min_by_key(|&group| ranges.groups[group].low)?;
    let (cause, remedy) = match spread.groups[parent].children.iter().find(|group| !is_usable(group)) {
        Some(&unusable) => (
            format!(
                "the group with {} ({}) is given a share that it cannot take",
                spread.describe(unusable),
                placed.placement.cluster.node_list(spread.members(unusable).iter().copied())
            ),
            "Give those nodes the label of a group that can take tasks.",
        ),
        None if placed.service.deployed.is_some() => {
            ("its running tasks stay where they are".to_owned(), "`docker service update --force` places them anew.")
        }
        None => ("a group runs out of room".to_owned(), "Add room to the smaller group, or accept the imbalance."),
    };
    let message = format!(
        "{} can be spread unevenly, with {} in {} and as few as {} in {}: {cause}",
        placed.name(),
        count(ranges.groups[fullest].high as usize, "task"),
        spread.describe(fullest),
        ranges.groups[emptiest].low,
        spread.describe(emptiest),
    );
    Some(Diagnostic::warning("swarm-spread-skewed", span, message).with_remedy(remedy))
}
