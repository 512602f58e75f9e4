//! Orderings that wait for each other.

use base::diagnostic::Diagnostic;
use base::words::list;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{ConstraintId, ResourceId};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::plan::orderings::{self, Needs, OrderKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linter;

/// Only starts and promotions are followed: a loop among stops is nearly always their mirror.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum OrderedAction {
    Start(ResourceId),
    Promote(ResourceId),
}

/// What waits for each step, and by which constraint. Groups and promotion order things without one.
type Followers = FxHashMap<OrderedAction, Vec<(OrderedAction, Option<ConstraintId>)>>;

pub(super) fn check(linter: &mut Linter<'_>) -> Result<(), Diagnostic> {
    let followers = followers(linter)?;
    let mut done = FxHashSet::default();
    for resource in linter.cluster.resource_ids() {
        if let Some(circle) = find_loop(&followers, OrderedAction::Start(resource), &mut done) {
            report(linter, &circle);
        }
    }
    Ok(())
}

fn followers(linter: &Linter<'_>) -> Result<Followers, Diagnostic> {
    let cluster = linter.cluster;
    let mut followers = Followers::default();
    for ordering in orderings::resolve(&linter.analysis.schedule, &mut Vec::new())? {
        let is_binding = ordering.kind != OrderKind::Serialize && !matches!(ordering.needs, Needs::AnyOf(_));
        if is_binding
            && let Some(first) = step(cluster, &ordering.first, <[ResourceId]>::last)
            && let Some(then) = step(cluster, &ordering.then, <[ResourceId]>::first)
        {
            followers.entry(first).or_default().push((then, Some(ordering.constraint)));
        }
    }
    for &id in &cluster.top_level {
        let resource = &cluster.resources[id];
        if resource.is_collective() {
            followers.entry(OrderedAction::Start(id)).or_default().push((OrderedAction::Promote(id), None));
        } else if resource.as_group().is_some_and(|group| group.ordered) {
            resource.children.windows(2).for_each(|pair| {
                followers.entry(OrderedAction::Start(pair[0])).or_default().push((OrderedAction::Start(pair[1]), None));
            });
        }
    }
    Ok(followers)
}

/// A group begins to start with its first member, and has started with its last.
fn step(
    cluster: &Cluster,
    (resource, task): &(ResourceId, Task),
    end: fn(&[ResourceId]) -> Option<&ResourceId>,
) -> Option<OrderedAction> {
    let whole = &cluster.resources[*resource];
    let resource = *whole.as_group().and_then(|_| end(&whole.children)).unwrap_or(resource);
    match task {
        Task::Start => Some(OrderedAction::Start(resource)),
        Task::Promote => Some(OrderedAction::Promote(resource)),
        _ => None,
    }
}

/// Searches in depth, without recursion. Each step of the loop comes with the constraint that leads to it.
fn find_loop(
    followers: &Followers,
    from: OrderedAction,
    done: &mut FxHashSet<OrderedAction>,
) -> Option<Vec<(OrderedAction, Option<ConstraintId>)>> {
    let mut path = if done.insert(from) { vec![(from, None, 0)] } else { Vec::new() };
    let mut depths: FxHashMap<OrderedAction, usize> = path.iter().map(|&(step, ..)| (step, 0)).collect();
    while let Some((step, _, tried)) = path.last_mut() {
        let Some(&(next, constraint)) = followers.get(step).and_then(|all| all.get(*tried)) else {
            depths.remove(step);
            path.pop();
            continue;
        };
        *tried += 1;
        if let Some(&depth) = depths.get(&next) {
            return Some(
                path[depth + 1..]
                    .iter()
                    .map(|&(step, constraint, _)| (step, constraint))
                    .chain([(next, constraint)])
                    .collect(),
            );
        }
        if done.insert(next) {
            depths.insert(next, path.len());
            path.push((next, constraint, 0));
        }
    }
    None
}

fn report(linter: &mut Linter<'_>, circle: &[(OrderedAction, Option<ConstraintId>)]) {
    let cluster = linter.cluster;
    let mut constraints: Vec<ConstraintId> = circle.iter().filter_map(|(_, constraint)| *constraint).collect();
    constraints.dedup();
    let Some(&closing) = constraints.last() else { return };
    let name = |&(step, _): &(OrderedAction, _)| match step {
        OrderedAction::Start(id) => cluster.resources[id].name.to_string(),
        OrderedAction::Promote(id) => format!("the promotion of {}", cluster.resources[id].name),
    };
    let waiting = if circle.len() == 1 { "waits for itself" } else { "wait for each other" };
    let message = format!(
        "{} {waiting}, through {}",
        list(circle.iter().map(name)),
        list(constraints.iter().map(|&id| &cluster.cib.constraints[id].id))
    );
    let remedy = "Remove or reverse one of these orderings. A group orders its members too.";
    linter.warn("ordering-loop", cluster.cib.constraints[closing].span, message, remedy);
}
