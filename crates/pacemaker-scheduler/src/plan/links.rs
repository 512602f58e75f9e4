//! Linking actions that are named by their resource and step, as constraints name them.

use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{ActionId, ResourceId};
use pacemaker_cib::role::Role;
use rustc_hash::FxHashMap;

use super::graph::{ActionKind, Effects, LinkEffect};
use super::orderings::{Needs, OrderKind, Ordering};
use super::planner::Planner;
use super::{Implied, Reason};

/// One end of a link.
#[derive(Clone, Copy)]
pub(super) enum LinkEnd {
    Action(ActionId),
    /// Every such action that the resource has when the link is made.
    Every(ResourceId, ActionKind),
}

/// A link that waits until those of the configuration have been made.
pub(super) struct Postponed {
    first: LinkEnd,
    then: LinkEnd,
    effects: Effects,
    implied: Implied,
}

impl From<ActionId> for LinkEnd {
    fn from(action: ActionId) -> LinkEnd {
        LinkEnd::Action(action)
    }
}

impl From<(ResourceId, ActionKind)> for LinkEnd {
    fn from((resource, step): (ResourceId, ActionKind)) -> LinkEnd {
        LinkEnd::Every(resource, step)
    }
}

impl Planner<'_> {
    pub(super) fn link_orderings(&mut self, orderings: &[Ordering]) {
        let mut gates: FxHashMap<usize, ActionId> = FxHashMap::default();
        for ordering in orderings {
            if self.is_past_limit() {
                return;
            }
            let (first, then) = (step(&ordering.first), step(&ordering.then));
            let reason = Reason::Ordering(ordering.constraint);
            let (gate, counted) = match ordering.needs {
                Needs::All => {
                    self.link(first.into(), then.into(), effects(ordering), reason);
                    continue;
                }
                Needs::AnyOf(set) => {
                    let gate = gates.entry(set).or_insert_with(|| self.graph.add_moment(ActionKind::Enough(1), None));
                    (*gate, vec![first.0])
                }
                Needs::Instances(count) => {
                    (self.graph.add_moment(ActionKind::Enough(count), None), self.instances(first.0))
                }
            };
            for resource in counted {
                self.link((resource, first.1).into(), gate.into(), &[LinkEffect::Counts], reason);
            }
            self.link(gate.into(), then.into(), effects(ordering), reason);
        }
    }

    pub(super) fn postpone(
        &mut self,
        first: impl Into<LinkEnd>,
        then: impl Into<LinkEnd>,
        effects: Effects,
        implied: Implied,
    ) {
        self.postponed.push(Postponed { first: first.into(), then: then.into(), effects, implied });
    }

    pub(super) fn link_postponed(&mut self) {
        for Postponed { first, then, effects, implied } in std::mem::take(&mut self.postponed) {
            self.link(first, then, effects, implied.into());
        }
    }

    /// If another resource lacks the action that is to come first, it gets one that cannot run.
    pub(super) fn link(&mut self, first: LinkEnd, then: LinkEnd, effects: Effects, reason: Reason) {
        self.progress.spend(1);
        if self.is_past_limit() {
            return;
        }
        if let LinkEnd::Every(resource, step) = first
            && self.graph.find(resource, step, None).is_none()
            && self.resource_at(then) != Some(resource)
            && !self.is_done_already(resource, step)
        {
            self.action(resource, step, None, None);
        }
        let is_for_room = matches!(reason, Reason::Implied(Implied::Room));
        let mut firsts = 0;
        while let Some(first) = self.next_at(first, &mut firsts) {
            let mut thens = 0;
            while let Some(then) = self.next_at(then, &mut thens) {
                let nodes = self.graph[first].node.zip(self.graph[then].node);
                if !is_for_room || nodes.is_none_or(|(one, other)| one == other) {
                    self.graph.link(first, then, effects, reason);
                }
            }
        }
    }

    fn is_done_already(&self, resource: ResourceId, step: ActionKind) -> bool {
        match step {
            ActionKind::Stop => self.state.role(self.cluster, resource) == Role::Stopped,
            ActionKind::Demote => self.state.role(self.cluster, resource) == Role::Unpromoted,
            _ => false,
        }
    }

    fn resource_at(&self, end: LinkEnd) -> Option<ResourceId> {
        match end {
            LinkEnd::Action(action) => self.graph[action].resource,
            LinkEnd::Every(resource, _) => Some(resource),
        }
    }

    /// Goes through the actions at an end. An iterator would hold on to the graph, which is changed meanwhile.
    fn next_at(&self, end: LinkEnd, position: &mut usize) -> Option<ActionId> {
        loop {
            *position += 1;
            match end {
                LinkEnd::Action(action) => return (*position == 1).then_some(action),
                LinkEnd::Every(resource, step) => {
                    let &action = self.graph.of(resource).get(*position - 1)?;
                    if self.graph[action].step == step {
                        return Some(action);
                    }
                }
            }
        }
    }
}

pub(super) fn step((resource, task): &(ResourceId, Task)) -> (ResourceId, ActionKind) {
    let step = match task {
        Task::Stop => ActionKind::Stop,
        Task::Promote => ActionKind::Promote,
        Task::Demote => ActionKind::Demote,
        _ => ActionKind::Start,
    };
    (*resource, step)
}

/// When only some of the first are needed, too few of them block the rest, even in an optional ordering.
fn effects(ordering: &Ordering) -> Effects {
    use LinkEffect::{Enables, Gates, MakesWay, Precedes, Triggers};
    let is_counted = ordering.needs != Needs::All;
    match ordering.kind {
        OrderKind::Serialize | OrderKind::Optional if is_counted => &[Enables, Precedes],
        OrderKind::Serialize => &[],
        OrderKind::Optional => &[Precedes],
        OrderKind::Restarting if ordering.is_inverse => &[MakesWay, Precedes],
        OrderKind::Restarting if is_counted => &[Triggers, Enables, Precedes],
        OrderKind::Restarting => &[Triggers, Precedes],
        OrderKind::Mandatory => match (ordering.is_symmetrical, ordering.is_inverse, is_counted) {
            (false, _, false) => &[Precedes, Gates],
            (false, _, true) => &[Enables, Precedes, Gates],
            (true, true, false) => &[MakesWay, Precedes],
            (true, true, true) => &[MakesWay, Enables, Precedes],
            (true, false, _) if ordering.goes_up || is_counted => &[Triggers, Enables, Precedes],
            (true, false, _) => &[Triggers, Precedes],
        },
    }
}
