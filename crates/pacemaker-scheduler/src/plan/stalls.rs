//! Actions that Pacemaker schedules and then never runs, because what they wait for never comes.

use base::diagnostic::Diagnostic;
use base::words;
use pacemaker_cib::ids::{ActionId, ConstraintId, ResourceId, index_vec};
use rustc_hash::FxHashSet;

use super::events::{Event, event};
use super::graph::{ActionGraph, ActionKind, LinkEffect, Prerequisite};
use super::planner::Planner;
use super::{Fencer, Reason, Stall};

/// An action on the way back from one that is due, through what each waits for.
struct Waiter<I> {
    action: ActionId,
    untried: I,
    /// The last ordering constraint on the way here, with the position on the path of the action that it leads to.
    ordering: Option<(usize, ConstraintId)>,
}

#[derive(Clone, Copy)]
enum LoopVisit {
    NotYet,
    OnPath(usize),
    Done,
}

impl Planner<'_> {
    /// Each fencing that fails keeps its own fault, even where it also waits for another.
    pub(super) fn stall_failed_fencings(&mut self, fencer: Fencer) {
        let mut failed = Vec::new();
        for action in self.graph.ids() {
            if self.graph[action].happens()
                && let Some(Event::Fence(node) | Event::Unfence(node)) = event(&self.graph[action])
                && let ActionKind::Fence(method) = self.graph[action].step
                && !self.cluster.nodes[node].is_guest()
                && let Some(fault) = fencer(node, method)
            {
                self.graph[action].stall = Some(Stall::Fencing(node, fault));
                failed.push((action, Stall::Fencing(node, fault)));
            }
        }
        for (action, stall) in failed {
            self.stall(action, stall);
        }
    }

    /// Warns of the first stall of each kind.
    pub(super) fn find_stalls(&mut self) {
        let (loops, first_loop) = loops(&self.graph);
        let waits = endless_waits(&self.graph);
        if let Some(&(_, constraint)) = loops.first() {
            self.warn_of_loop(&first_loop, constraint);
        }
        if let Some(&(then, first, constraint)) = waits.first() {
            self.warn_of_wait(first, then, constraint);
        }
        let unmanaged = self.waits_for_the_unmanaged();
        if let Some(&(then, resource)) = unmanaged.first() {
            self.warn_of_unmanaged(resource, then);
        }
        for (action, resource) in unmanaged {
            self.stall(action, Stall::Unmanaged(resource));
        }
        for (action, constraint) in loops {
            self.stall(action, Stall::Loop(constraint));
        }
        for (action, first, constraint) in waits {
            self.stall(action, Stall::Wait(constraint, first));
        }
    }

    /// Pacemaker leaves the actions of an unmanaged resource out of the transition, but not the waits for them.
    fn waits_for_the_unmanaged(&self) -> Vec<(ActionId, ResourceId)> {
        let unmanaged = |id: ActionId| {
            let action = &self.graph[id];
            action.resource.filter(|&it| !self.state.resources[it].is_managed() && action.step != ActionKind::Probe)
        };
        let mut waits = Vec::new();
        for then in self.graph.ids().filter(|&id| self.graph[id].happens() && unmanaged(id).is_none()) {
            let firsts = self.graph.awaited(then).map(|input| input.first).filter(|&id| self.graph[id].happens());
            waits.extend(firsts.filter_map(unmanaged).take(1).map(|resource| (then, resource)));
        }
        waits
    }

    fn warn_of_unmanaged(&mut self, resource: ResourceId, then: ActionId) {
        let (cluster, resource) = (self.cluster, &self.cluster.resources[resource]);
        let waiter = self.graph[then].resource.map_or("the cluster", |id| &cluster.resources[id].name);
        let message = format!(
            "{waiter} waits for an action of {}, which is not managed, so the cluster will not get past it",
            resource.name
        );
        let span = resource.settings.meta.entry("is-managed").map_or(resource.definition.span, |setting| setting.span);
        let warning = Diagnostic::warning("plan-stalls", span, message);
        self.diagnostics.push(warning.with_remedy("Manage a group or clone together with what is in it, or neither."));
    }

    /// Marks an action and all that waits for it.
    pub(super) fn stall(&mut self, action: ActionId, stall: Stall) {
        let mut pending = vec![action];
        self.graph[action].stall.get_or_insert(stall);
        while let Some(first) = pending.pop() {
            for index in 0..self.graph[first].followers.len() {
                let then = self.graph[first].followers[index];
                if self.graph[then].stall.is_none() && self.graph.awaited(then).any(|input| input.first == first) {
                    self.graph[then].stall = Some(stall);
                    pending.push(then);
                }
            }
        }
    }

    fn warn_of_loop(&mut self, actions: &[ActionId], constraint: ConstraintId) {
        let (cluster, mut seen) = (self.cluster, FxHashSet::default());
        let resources = actions.iter().filter_map(|&action| self.graph[action].resource).map(|id| cluster.root(id));
        let names = words::list(resources.filter(|&id| seen.insert(id)).map(|id| &cluster.resources[id].name));
        let constraint = &cluster.cib.constraints[constraint];
        let message = format!(
            "the actions of {names} wait for each other by way of {}, so the cluster will not get past them",
            constraint.id
        );
        let warning = Diagnostic::warning("plan-stalls", constraint.span, message);
        self.diagnostics.push(warning.with_remedy("Remove or reverse one of the orderings in the loop."));
    }

    fn warn_of_wait(&mut self, first: ActionId, then: ActionId, constraint: ConstraintId) {
        let name = |action: ActionId| self.graph[action].resource.map_or("", |id| &self.cluster.resources[id].name);
        let constraint = &self.cluster.cib.constraints[constraint];
        let message = format!(
            "{} makes {} wait for an action of {} that is blocked, so the cluster will not get past it",
            constraint.id,
            name(then),
            name(first)
        );
        let warning = Diagnostic::warning("plan-stalls", constraint.span, message);
        self.diagnostics.push(warning.with_remedy("Remove what blocks that action, or make the ordering optional."));
    }
}

/// Some orderings do not pass a blockage on, and yet make the later action wait. Each comes with the blocked one.
fn endless_waits(graph: &ActionGraph) -> Vec<(ActionId, ActionId, ConstraintId)> {
    let mut waits = Vec::new();
    for then in graph.ids().filter(|&id| graph[id].happens() && graph[id].resource.is_some()) {
        for input in &graph[then].inputs {
            let first = &graph[input.first];
            let is_binding = !input.is_replaced && input.effects != [LinkEffect::Precedes];
            if is_binding && first.is_needed() && !first.can_run() && first.resource.is_some() {
                waits.extend(constraint_of(input).map(|constraint| (then, input.first, constraint)));
            }
        }
    }
    waits
}

/// An action of each loop that a constraint has a part in, and all the actions of the first such loop.
fn loops(graph: &ActionGraph) -> (Vec<(ActionId, ConstraintId)>, Vec<ActionId>) {
    let (mut found, mut first_loop) = (Vec::new(), Vec::new());
    let (mut visits, mut path) = (index_vec![LoopVisit::NotYet; graph.ids().len()], Vec::new());
    for start in graph.ids().filter(|&id| graph[id].happens()) {
        let mut next = Some((start, None));
        loop {
            match next.map(|(action, ordering)| (action, ordering, visits[action])) {
                Some((action, ordering, LoopVisit::NotYet)) => {
                    visits[action] = LoopVisit::OnPath(path.len());
                    path.push(Waiter { action, untried: graph.awaited(action), ordering });
                }
                Some((action, Some((position, constraint)), LoopVisit::OnPath(since))) if position > since => {
                    if found.is_empty() {
                        first_loop.extend(path[since..].iter().map(|waiter| waiter.action));
                    }
                    found.push((action, constraint));
                }
                _ => {}
            }
            let position = path.len();
            let Some(waiter) = path.last_mut() else { break };
            let input = waiter.untried.next();
            next = input.map(|it| (it.first, constraint_of(it).map(|id| (position, id)).or(waiter.ordering)));
            if next.is_none() {
                visits[waiter.action] = LoopVisit::Done;
                path.pop();
            }
        }
    }
    (found, first_loop)
}

fn constraint_of(input: &Prerequisite) -> Option<ConstraintId> {
    if let Reason::Ordering(id) = input.reason { Some(id) } else { None }
}
