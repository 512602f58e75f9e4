//! What the colocations say of two resources that are required to be together, or apart.

use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::constraints::{Colocation, ColocationSource, NODE_NAME};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::lookup::resource_named;
use requirements::{Demand, Remark, Subject};

use super::reach::Ties;

/// Why the configuration does not guarantee the demand, if its colocations tell.
pub(super) fn shortcoming(schedule: &Schedule, demand: &Demand) -> Option<Remark> {
    let (Demand::With(first, second) | Demand::Apart(first, second)) = demand else { return None };
    let (cluster, is_apart) = (&schedule.cluster, matches!(demand, Demand::Apart(..)));
    let root = |subject: &Subject| resource_named(cluster, &subject.name).ok().map(|id| cluster.root(id));
    let pair = [root(first)?, root(second)?];
    let joins = |it: &&Colocation| {
        let ends = [it.dependent, it.primary].map(|id| cluster.root(id));
        it.is_explicit() && it.score.is_negative() == is_apart && (ends == pair || ends == [pair[1], pair[0]])
    };
    let strongest =
        schedule.assignment.constraints.colocations.all.iter().filter(joins).max_by_key(|it| it.score.value().abs());
    let Some(colocation) = strongest else {
        let text = if is_apart {
            format!("No colocation keeps {first} apart from {second}.")
        } else {
            format!("No colocation ties {first} to {second}.")
        };
        return (!are_connected(schedule, pair)).then_some(Remark { text, span: Default::default() });
    };
    let ColocationSource::Constraint(id) = colocation.source else { return None };
    let constraint = &cluster.cib.constraints[id];
    let fault = if !colocation.is_mandatory() {
        format!("has a score of {}, which is only a preference", colocation.score)
    } else if is_apart {
        return None;
    } else if cluster.root(colocation.dependent) != pair[0] {
        format!("makes {} follow {}, and not the other way round", second.name, first.name)
    } else if colocation.attribute != NODE_NAME {
        format!("asks only for the same {}", colocation.attribute)
    } else if second.role.is_some() && colocation.primary_role == Role::Unknown {
        format!("names no role of {}, so any instance will do", second.name)
    } else {
        return None;
    };
    Some(Remark { text: format!("Colocation {} {fault}.", constraint.id), span: constraint.span })
}

/// Perhaps by way of others.
fn are_connected(schedule: &Schedule, [first, second]: [ResourceId; 2]) -> bool {
    Ties::colocated(schedule).reach([first]).contains(&second)
}
