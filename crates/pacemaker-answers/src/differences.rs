//! Where another release of Pacemaker would decide otherwise. What the schema upgrade removes is told on reading.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list;
use pacemaker_cib::cib::{Constraint, ConstraintKind, Preference};
use pacemaker_cib::ids::NodeId;
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::Context;
use pacemaker_cib::score::Score;
use pacemaker_cib::time::NextChange;
use pacemaker_cib::values::parse_integer;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::constraints::{Location, LocationSource};
use pacemaker_scheduler::schedule::Schedule;

pub fn differences(schedule: &Schedule) -> Vec<Diagnostic> {
    let cluster = &schedule.cluster;
    let mut found: Vec<Diagnostic> =
        schedule.assignment.constraints.locations.iter().filter_map(|it| missing_score(schedule, it)).collect();
    found.dedup_by_key(|diagnostic| diagnostic.span);
    found.extend(cluster.cib.constraints.iter().filter_map(|constraint| invalid_value(cluster, constraint)));
    found.extend(uniqueness(cluster));
    found
}

fn differs(span: Span, message: String, remedy: &str) -> Diagnostic {
    Diagnostic::notice("releases-differ", span, message).with_remedy(remedy)
}

pub(crate) fn missing_score(schedule: &Schedule, location: &Location) -> Option<Diagnostic> {
    let cluster = &schedule.cluster;
    let LocationSource::Constraint(id) = location.source else { return None };
    let constraint = &cluster.cib.constraints[id];
    let rule = constraint.rule()?;
    let attribute = location.score_attribute(rule)?;
    let lacks_it = |&node: &NodeId| {
        location.attribute(cluster, &schedule.state, node, &attribute).is_none()
            && schedule.state.nodes[node].online
            && !cluster.nodes[node].is_replica()
            && location
                .in_context(cluster, rule, node, |context: &Context| rule.holds(context, &mut NextChange::default()))
    };
    let is_banned_anyway = |node: NodeId| {
        let others = schedule.assignment.constraints.locations.iter().filter(|it| !std::ptr::eq(*it, location));
        let mut alike = others.filter(|it| it.resource == location.resource && it.role == location.role);
        alike.any(|it| it.scores.contains(&(node, Score::BAN)))
    };
    let lacking = cluster.node_ids().filter(lacks_it).filter(|&node| !is_banned_anyway(node));
    let nodes: Vec<&str> = lacking.map(|node| cluster.nodes[node].name.as_str()).collect();
    let (resource, id) = (&cluster.resources[location.resource].name, &constraint.id);
    (!nodes.is_empty()).then(|| {
        let message = format!(
            "{attribute} is not set on {}: by {id}, Pacemaker 2.1 bans {resource} there and 3.0 does not",
            list(nodes)
        );
        differs(constraint.span, message, "Set the attribute on every node, or say in a rule what its absence means.")
    })
}

fn invalid_value(cluster: &Cluster, constraint: &Constraint) -> Option<Diagnostic> {
    let (score, roles) = match &constraint.kind {
        ConstraintKind::Location(location) => match &location.preference {
            Preference::Node { score, .. } => (score, [&location.role, &None]),
            Preference::Rule(rule) => (&rule.score, [&rule.role, &None]),
        },
        ConstraintKind::Colocation(it) => (&it.score, [&it.dependent_role, &it.primary_role]),
        ConstraintKind::Ticket(ticket) => (&None, [&ticket.role, &None]),
        ConstraintKind::Order(_) => return None,
    };
    let mut scores = constraint.sets.iter().map(|set| &set.score).chain([score]).flatten();
    let mut roles = constraint.sets.iter().map(|set| &set.role).chain(roles).flatten();
    let (value, default) = match scores.find(|score| cluster.options.score(score).is_none()) {
        Some(score) => (score, "0"),
        None => (roles.find(|role| Role::parse(role).is_none())?, "any role"),
    };
    let message =
        format!("Pacemaker 2.1 reads `{value}` in {} as {default}, and 3.0 ignores the constraint", constraint.id);
    Some(differs(constraint.span, message, "Correct the value."))
}

fn uniqueness(cluster: &Cluster) -> impl Iterator<Item = Diagnostic> {
    let clones = cluster.resources.iter().filter(|resource| resource.as_clone().is_some() && resource.parent.is_none());
    clones.filter_map(|clone| {
        let node_max = clone.settings.meta.entry("clone-node-max").filter(|it| parse_integer(&it.value) > Some(1))?;
        let is_left_unsaid = clone.settings.meta.entry("globally-unique").is_none_or(|it| it.span.is_nowhere());
        let message =
            format!("{} has one instance to a node in Pacemaker 2.1, and up to {} in 3.0", clone.name, node_max.value);
        is_left_unsaid.then(|| differs(node_max.span, message, "Set globally-unique to say which is meant."))
    })
}
