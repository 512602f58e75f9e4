//! Harm that a change may do beyond placement, which no trial can show.

use report::Change;

use crate::answers::lint::constraints::same_architecture;
use crate::answers::placement::{Placed, Placement};
use crate::model::constraint::{Constraint, Key, same_constraint};
use crate::model::service::Mode;
use crate::model::verdict::FilterResult;

/// For changes that lead from `before` to `after`.
pub fn cautions(before: &Placement, changes: &[Change], after: &Placement) -> Vec<String> {
    let mut cautions = Vec::new();
    for change in changes {
        match change {
            Change::Disable { constraint, service } => {
                let only = service.as_deref().and_then(|name| before.find(name).ok());
                let affected = before.services().filter(|placed| only.is_none_or(|only| only.index == placed.index));
                cautions.extend(affected.filter_map(|placed| foreign_platform(placed, constraint, after)));
            }
            Change::Promote { .. } => cautions.extend(even_managers(after)),
            Change::Scale { service, replicas } => {
                cautions.extend(before.find(service).ok().and_then(|placed| more_tasks(placed, *replicas)));
            }
            _ => {}
        }
    }
    cautions.dedup();
    cautions.extend(after.services().filter_map(data_left_behind));
    cautions
}

/// With no platforms on record, a constraint is all that keeps an image off machines that cannot run it.
fn foreign_platform(placed: Placed<'_>, dropped: &str, after: &Placement) -> Option<String> {
    let constraint = Constraint::parse(dropped).ok()?;
    let was_guard = matches!(constraint.key, Key::Os | Key::Architecture)
        && placed.service.platforms.is_empty()
        && placed.service.constraints.iter().any(|written| same_constraint(&written.text, dropped));
    if !was_guard {
        return None;
    }
    let is_foreign = |&node: &usize| {
        let host = &after.cluster.nodes[node];
        let is_meant =
            constraint.key.value_on(host).is_some_and(|reported| same_architecture(&constraint.value, reported));
        after.service(placed.index).may_use(node) && constraint.judge(host) == FilterResult::Fail && !is_meant
    };
    let hosts = after.cluster.node_list(after.nodes().filter(is_foreign));
    let caution = format!("The image of {} may not be built for the platform of {hosts}.", placed.name());
    if hosts.is_empty() { None } else { Some(caution) }
}

fn even_managers(after: &Placement) -> Option<String> {
    let managers = after.cluster.quorum(&[]).managers;
    let caution = format!("Losing {} of {managers} managers loses quorum: keep an odd number.", managers / 2);
    if managers.is_multiple_of(2) { Some(caution) } else { None }
}

fn more_tasks(placed: Placed<'_>, wanted: u64) -> Option<String> {
    let Mode::Replicated { replicas } = placed.service.mode else { return None };
    let caution = format!("It must be safe for {} to run more tasks at once.", placed.name());
    if wanted > replicas.unwrap_or(1).max(1) { Some(caution) } else { None }
}

fn data_left_behind(placed: Placed<'_>) -> Option<String> {
    let data = placed.data_left()?;
    Some(format!("{} starts again without the data of {data}, unless the storage is shared.", placed.name()))
}
