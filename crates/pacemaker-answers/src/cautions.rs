//! The harm that a change may do to data or services, which the scheduler knows nothing of.

use pacemaker_cib::agents::Measure;
use pacemaker_cib::cib::{Cib, Constraint, ConstraintKind};
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::Test;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::constraints::{Colocation, ColocationSource};
use pacemaker_simulate::analysis::Analysis;
use report::{Change, TicketAction};

/// For changes that are made to `cluster`, and lead to the CIB `after`.
pub fn of_changes(cluster: &Cluster, changes: &[Change], after: &Cib) -> Vec<String> {
    let mut cautions = Vec::new();
    for change in changes {
        let own = match change {
            Change::Disable { constraint, .. } | Change::Rescore { constraint, .. } => {
                of_constraint(cluster, constraint)
            }
            Change::Attribute { node, name, value } => of_attribute(cluster, node, name, value.as_deref(), after),
            Change::Ticket { ticket, action: TicketAction::Grant | TicketAction::Activate } => {
                Some(format!("Make sure first that no other site uses {ticket}."))
            }
            _ => None,
        };
        cautions.extend(own.filter(|caution| !cautions.contains(caution)));
    }
    cautions
}

/// Only for an attribute that is an agent's to set. Deleting it overrules the agent as much as setting it does.
fn of_attribute(cluster: &Cluster, node: &str, name: &str, value: Option<&str>, after: &Cib) -> Option<String> {
    let mut attributes = cluster.agent_attributes();
    attributes.retain(|attribute| attribute.name == name);
    if attributes.is_empty() {
        return None;
    }
    let harm = if attributes.iter().any(|attribute| attribute.measures == Measure::FitnessForPromotion) {
        format!("The resource agent sets {name} by how current each copy of the data is. Overruling it can lose data.")
    } else {
        let doing = if value.is_some() { "Setting" } else { "Deleting" };
        format!("A resource agent sets {name} by what it finds. {doing} it by hand hides a fault, and mends none.")
    };
    let entry = after.nodes.iter().find(|entry| entry.name.eq_ignore_ascii_case(node));
    let mut permanent = entry.iter().flat_map(|entry| &entry.attributes).flat_map(|set| &set.pairs);
    if value.is_some() && permanent.any(|pair| pair.name == name) {
        return Some(format!(
            "{harm} Set this way, it is permanent: it stays on {node} through reboots until you remove it."
        ));
    }
    Some(harm)
}

fn of_constraint(cluster: &Cluster, id: &str) -> Option<String> {
    let constraint = cluster.cib.constraints.iter().find(|constraint| constraint.id == id)?;
    match &constraint.kind {
        _ if constraint.is_drbd_fence() => Some(format!(
            "{id} keeps DRBD from promoting stale data. Remove it only if `drbdadm status` shows the peer UpToDate."
        )),
        ConstraintKind::Location(_) => {
            let name = constraint.rule()?.walk().find_map(|expression| match &expression.test {
                Test::Node(test) if !test.attribute.starts_with('#') => Some(&test.attribute),
                _ => None,
            })?;
            Some(format!(
                "{id} tests {name}, and may keep the resource off nodes where it cannot work. Check {name} first."
            ))
        }
        _ if awaits_promotion(constraint) => Some(format!(
            "{id} ties a resource to a promoted instance. Without it, that can start on a read-only or stale copy of the data."
        )),
        _ => Some(format!("{id} may be there because one resource cannot work without, or beside, the other.")),
    }
}

fn awaits_promotion(constraint: &Constraint) -> bool {
    let own = match &constraint.kind {
        ConstraintKind::Colocation(it) if !it.score.as_ref().is_some_and(|score| score.starts_with('-')) => {
            &it.primary_role
        }
        ConstraintKind::Order(it) => &it.first_action,
        _ => return false,
    };
    let of_sets = constraint.sets.iter().flat_map(|set| [&set.role, &set.action]);
    of_sets.chain([own]).any(|word| matches!(word.as_deref(), Some("Promoted" | "promote")))
}

/// Whether there can be any [`partings`], which cost letting the cluster settle.
pub fn may_part(analysis: &Analysis) -> bool {
    analysis.schedule.assignment.constraints.colocations.all.iter().any(is_wish_for_promoted)
}

fn is_wish_for_promoted(colocation: &Colocation) -> bool {
    colocation.primary_role == Role::Promoted && colocation.score.is_positive() && !colocation.is_mandatory()
}

/// A finite colocation lets an address stay behind when the promoted role moves. Both analyses are of settled clusters.
pub fn partings(before: &Analysis, after: &Analysis) -> Vec<String> {
    let known = apart_from_promoted(before);
    apart_from_promoted(after).into_iter().filter(|parting| !known.contains(parting)).collect()
}

fn apart_from_promoted(analysis: &Analysis) -> Vec<String> {
    let cluster = &analysis.schedule.cluster;
    let parting = |colocation: &Colocation| {
        let ColocationSource::Constraint(id) = colocation.source else { return None };
        let [dependent, primary] = [colocation.dependent, cluster.root(colocation.primary)];
        let posts = &analysis.fate(dependent).next;
        let is_met = || posts.iter().any(|post| analysis.fate(primary).will_run_on(post.node) == Some(Role::Promoted));
        (is_wish_for_promoted(colocation) && !posts.is_empty() && !is_met()).then(|| {
            let [dependent, primary] = [dependent, primary].map(|id| &cluster.resources[id].name);
            format!(
                "{dependent} then runs apart from the promoted {primary}, despite {}.",
                cluster.cib.constraints[id].id
            )
        })
    };
    analysis.schedule.assignment.constraints.colocations.all.iter().filter_map(parting).collect()
}
