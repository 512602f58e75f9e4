//! Names that match nothing.

use base::Text;
use base::span::Span;
use pacemaker_cib::agents::differ_beyond_digits;
use pacemaker_cib::cib::{ConstraintKind, Preference, Subject};
use pacemaker_cib::rules::{Comparison, Rule, Test, ValueSource};
use rustc_hash::FxHashSet;

use super::Linter;
use super::leftovers::has_expired;

pub(super) fn check(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let mut attributes = KnownAttributes::of(linter);
    let ignored: FxHashSet<Span> = linter.analysis.schedule.diagnostics.iter().map(|finding| finding.span).collect();
    for (constraint, location) in linter.locations().filter(|(constraint, _)| !ignored.contains(&constraint.span)) {
        if let Preference::Node { name, .. } = &location.preference {
            node(linter, &constraint.id, name, constraint.span);
        }
        if let Some(rule) = constraint.rule().filter(|rule| !has_expired(rule, &cluster.clock)) {
            in_rule(linter, &mut attributes, &constraint.id, rule);
        }
        pattern(linter, &constraint.id, &location.subject, constraint.span);
    }
    for constraint in cluster.cib.constraints.iter() {
        if let ConstraintKind::Colocation(colocation) = &constraint.kind
            && let Some(name) = &colocation.node_attribute
        {
            attributes.check(linter, &constraint.id, name, constraint.span);
        }
    }
    fencing_levels(linter);
}

fn fencing_levels(linter: &mut Linter<'_>) {
    let cluster = linter.cluster;
    let defined: FxHashSet<&str> = linter.definitions().iter().map(|(definition, _)| definition.id.as_str()).collect();
    for level in &cluster.cib.fencing_levels {
        if let Some(target) = level.target.as_ref().filter(|target| cluster.node_named(target).is_none()) {
            let message = format!("this fencing level is for the node {target}, which the cluster does not have");
            linter.notice("no-such-node", level.span, message, "Correct the name, or remove this if the node is gone.");
        }
        for device in level.devices.iter().filter(|device| !defined.contains(device.as_str()) && *device != "watchdog")
        {
            let message = format!(
                "this fencing level needs the device {device}, which is not defined, so the level always fails"
            );
            let remedy = remedy(
                linter.nearest(device, &mut defined.iter().copied()),
                "Define the device, or take it out of the level.",
            );
            linter.warn("no-such-device", level.span, message, &remedy);
        }
    }
}

fn in_rule(linter: &mut Linter<'_>, attributes: &mut KnownAttributes, owner: &str, rule: &Rule) {
    if let Some(name) = &rule.score_attribute {
        attributes.check(linter, owner, name, rule.span);
    }
    for expression in rule.walk() {
        let Test::Node(test) = &expression.test else { continue };
        attributes.check(linter, owner, &test.attribute, expression.span);
        if test.attribute == "#uname"
            && test.source == ValueSource::Literal
            && matches!(test.comparison, Comparison::Eq | Comparison::Ne)
            && let Some(name) = &test.value
        {
            node(linter, owner, name, expression.span);
        }
    }
}

fn node(linter: &mut Linter<'_>, owner: &str, name: &str, span: Span) {
    let cluster = linter.cluster;
    if cluster.node_named(name).is_none() {
        let names = || cluster.nodes.iter().map(|node| node.name.as_str());
        let host = |name: &str| name.split('.').next().map(str::to_ascii_lowercase);
        let near = linter.nearest(name, &mut names());
        let near = if linter.has_enough("no-such-node") {
            None
        } else {
            names().find(|known| host(known) == host(name)).or(near)
        };
        let remedy = remedy(near, "Correct the name, or remove this if the node is gone.");
        let message = format!("{owner} names the node {name}, which the cluster does not have");
        linter.warn("no-such-node", span, message, &remedy);
    }
}

fn pattern(linter: &mut Linter<'_>, id: &str, subject: &Subject, span: Span) {
    let Subject::Matching(pattern) = subject else { return };
    let cluster = linter.cluster;
    let matches = |name: &str| pattern.matches(name).is_some();
    if cluster.top_level.iter().any(|&resource| matches(&cluster.resources[resource].name)) {
        return;
    }
    let holder = cluster.cib.resources.iter().find(|top| top.any(&|inner| matches(&inner.id)));
    let remedy = holder.map_or_else(
        || "Correct the pattern, or remove the constraint.".into(),
        |holder| format!("A pattern is tried on top-level resources only. Make it match {}.", holder.id),
    );
    linter.warn("pattern-matches-nothing", span, format!("the pattern of {id} matches no resource"), &remedy);
}

/// The node attributes that exist, or that a resource sets once it runs.
struct KnownAttributes {
    known: FxHashSet<Text>,
    reported: FxHashSet<Text>,
}

impl KnownAttributes {
    fn of(linter: &Linter<'_>) -> KnownAttributes {
        let cluster = linter.cluster;
        let mut known: FxHashSet<Text> =
            cluster.nodes.iter().flat_map(|node| node.attributes.iter()).map(|setting| setting.name.clone()).collect();
        known
            .extend(linter.definitions().iter().filter_map(|(definition, _)| Some(definition.agent_attribute()?.name)));
        KnownAttributes { known, reported: FxHashSet::default() }
    }

    /// Agents set attributes of their own, so one that is missing is only suspect if it looks like a slip.
    fn check(&mut self, linter: &mut Linter<'_>, owner: &str, name: &Text, span: Span) {
        if self.known.contains(name)
            || name.contains('%')
            || name.starts_with("fail-count-")
            || !self.reported.insert(name.clone())
        {
            return;
        }
        let message = format!("{owner} uses the attribute {name}, which no node has");
        match linter
            .nearest(name, &mut self.known.iter().map(Text::as_str))
            .filter(|near| differ_beyond_digits(near, name))
        {
            Some(near) => linter.warn("no-such-attribute", span, message, &remedy(Some(near), "")),
            None => linter.notice("no-such-attribute", span, message, "Set it on the nodes, unless an agent will."),
        }
    }
}

fn remedy(near: Option<&str>, otherwise: &str) -> String {
    near.map_or_else(|| otherwise.into(), |near| format!("Did you mean {near}?"))
}
