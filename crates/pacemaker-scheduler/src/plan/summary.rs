//! Summing up the settled actions of each primitive in one verb, as Pacemaker's Transition Summary does.

use base::outcome::Verb;
use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::graph::{ActionFact, ActionKind};
use super::planner::Planner;
use super::{Entry, Fencing, Plan, Shutdown, Stall};
use crate::state::ResourceHealth;

/// The actions that tell what becomes of a primitive.
struct Course {
    primitive: ResourceId,
    from: Option<NodeId>,
    to: Option<NodeId>,
    role: Role,
    next_role: Role,
    start: Option<ActionId>,
    stop: Option<ActionId>,
    promote: Option<ActionId>,
    demote: Option<ActionId>,
    reload: Option<ActionId>,
}

impl Planner<'_> {
    pub(super) fn into_plan(mut self) -> Plan {
        let cluster = self.cluster;
        let mut entries = Vec::new();
        for primitive in cluster.top_level.iter().flat_map(|&id| cluster.primitives_in(id)) {
            if let Some(course) = self.course(primitive) {
                self.sum_up(&course, &mut entries);
            }
        }
        for entry in entries.iter_mut().filter(|entry| !entry.blocked) {
            let stalled = entry.last_action.filter(|&id| self.graph[id].happens() && !self.graph[id].completes());
            entry.cause = stalled.map(ActionFact::Stalled).or(entry.cause);
            if stalled.is_some_and(|action| self.awaits_fencing(action)) {
                entry.blocked = true;
                entry.interrupts &= self.is_taken_down(entry.resource);
            }
        }
        let (mut fencings, mut shutdowns) = (Vec::new(), Vec::new());
        for action in self.graph.ids() {
            let Some((node, why)) = self.graph[action].node.zip(self.graph[action].need) else { continue };
            let blocked = !self.graph[action].can_run();
            match self.graph[action].step {
                ActionKind::Fence(method) => {
                    let stall = self.graph[action].stall;
                    fencings.push(Fencing { node, method, reason: why.reason, blocked, stall, wave: 0, action });
                }
                ActionKind::Shutdown => {
                    shutdowns.push(Shutdown { node, blocked: blocked || self.awaits_fencing(action), wave: 0, action });
                }
                _ => {}
            }
        }
        self.cleared.retain(|&(id, node)| self.state.resources[id].is_managed() && self.state.nodes[node].online);
        self.cleared.sort_unstable();
        self.cleared.dedup();
        let outcomes = self.outcomes();
        let Planner { graph, cleared, diagnostics, .. } = self;
        let mut plan = Plan { entries, fencings, shutdowns, cleared, diagnostics, graph, outcomes };
        plan.arrange_in_waves();
        for (index, entry) in plan.entries.iter().enumerate() {
            plan.outcomes[entry.resource].entries.push(index);
        }
        plan
    }

    fn awaits_fencing(&self, action: ActionId) -> bool {
        matches!(self.graph[action].stall, Some(Stall::Fencing(..)))
    }

    /// The stop of a move needs no fencing, and so can happen though its start never does.
    fn is_taken_down(&self, primitive: ResourceId) -> bool {
        let mut actions = self.graph.of(primitive).iter().map(|&id| &self.graph[id]);
        actions.any(|it| matches!(it.step, ActionKind::Stop | ActionKind::Demote) && it.completes() && !it.is_notional)
    }

    fn course(&self, primitive: ResourceId) -> Option<Course> {
        let state = &self.state.resources[primitive];
        let (from, to) = (self.current_node(primitive), self.targets[primitive]);
        let is_absent = from.is_none() && (to.is_none() || self.cluster.resources[primitive].is_orphan());
        if !state.is_managed() || is_absent {
            return None;
        }
        let find = |step: ActionKind, node: Option<NodeId>| self.graph.find(primitive, step, node);
        let start = find(ActionKind::Start, to);
        // Under `stop_unexpected`, the only stops may be on other nodes.
        let stop = find(ActionKind::Stop, from.filter(|_| self.can_run(start)))
            .or_else(|| find(ActionKind::Stop, None).filter(|_| state.active_on.len() > 1));
        Some(Course {
            primitive,
            from,
            to,
            role: if state.is_active() { state.role.max(Role::Started) } else { state.role },
            next_role: state.next_role,
            start,
            stop,
            promote: find(ActionKind::Promote, to),
            demote: find(ActionKind::Demote, to),
            reload: self.graph.all(primitive, ActionKind::Reload).find(|&id| self.graph[id].is_needed()),
        })
    }

    fn sum_up(&self, course: &Course, entries: &mut Vec<Entry>) {
        let cannot_start = course.start.is_some() && !self.can_run(course.start);
        if course.role == course.next_role {
            entries.extend(course.to.and_then(|_| self.keeping_role(course)));
        } else if course.stop.is_some() && (course.next_role == Role::Stopped || cannot_start) {
            let nodes = self.state.resources[course.primitive].active_on.iter();
            entries.extend(nodes.map(|&node| {
                self.stop_entry(course, Some(node), self.graph.find(course.primitive, ActionKind::Stop, Some(node)))
            }));
        } else {
            entries.extend(self.changing_role(course));
        }
    }

    fn keeping_role(&self, course: &Course) -> Option<Entry> {
        let arrival = self.graph.find(course.primitive, ActionKind::MigrateFrom, course.to);
        let has_failed = self.state.resources[course.primitive].has_failed();
        Some(if course.from.is_some() && self.can_run(arrival) {
            self.entry(course, Verb::Migrate, course.start)
        } else if course.reload.is_some() {
            self.entry(course, Verb::Reload, course.start)
        } else if !self.is_needed(course.start) {
            let repromotes = self.is_needed(course.demote) && self.is_needed(course.promote);
            repromotes.then(|| self.entry(course, Verb::RePromote, course.promote))?
        } else if !self.can_run(course.start) {
            self.stop_entry(course, course.from, course.stop)
        } else if course.is_moving() {
            self.entry(course, if has_failed { Verb::Recover } else { Verb::Move }, course.stop)
        } else if has_failed {
            Entry { to: None, ..self.entry(course, Verb::Recover, course.stop) }
        } else {
            self.entry(course, Verb::Restart, course.start)
        })
    }

    fn changing_role(&self, course: &Course) -> Option<Entry> {
        let is_broken = self.state.resources[course.primitive].health == ResourceHealth::Broken;
        let (verb, action) = match (course.role, course.next_role) {
            _ if course.stop.is_some() && is_broken => (Verb::Recover, course.stop),
            _ if course.is_moving() => (Verb::Move, course.stop),
            _ if course.reload.is_some() => (Verb::Reload, course.start),
            _ if self.is_needed(course.stop) => (Verb::Restart, course.start),
            (Role::Promoted, _) => (Verb::Demote, course.demote),
            (_, Role::Promoted) => (Verb::Promote, course.promote),
            (Role::Stopped, _) => (Verb::Start, course.start),
            _ => return None,
        };
        Some(self.entry(course, verb, action))
    }

    /// A primitive that has a node and stops all the same does so because it cannot start.
    fn stop_entry(&self, course: &Course, from: Option<NodeId>, stop: Option<ActionId>) -> Entry {
        let entry = Entry { from, to: None, last_action: stop, ..self.entry(course, Verb::Stop, stop) };
        let held_back = course.start.filter(|_| course.to.is_some() && !entry.blocked);
        Entry { cause: held_back.map(ActionFact::Blocked).or(entry.cause), ..entry }
    }

    /// The entry is blocked if its `deciding` action is.
    fn entry(&self, course: &Course, verb: Verb, deciding: Option<ActionId>) -> Entry {
        let blocked = deciding.is_some() && !self.can_run(deciding);
        let blocked_start = course.start.filter(|_| verb == Verb::Promote && !self.can_run(course.start));
        let cause = match verb {
            _ if blocked => blocked_start.or(deciding).map(ActionFact::Blocked),
            Verb::Reload => course.reload.map(ActionFact::Needed),
            _ => deciding.map(ActionFact::Needed),
        };
        let happens = |action: &ActionId| self.graph[*action].happens();
        let from_last = [course.promote, course.start, course.reload];
        Entry {
            resource: course.primitive,
            verb,
            from: course.from,
            to: course.to,
            role: course.role,
            next_role: course.next_role,
            blocked,
            interrupts: !blocked && !matches!(verb, Verb::Start | Verb::Promote | Verb::Migrate | Verb::Reload),
            wave: 0,
            cause,
            last_action: from_last.into_iter().flatten().find(happens).or(deciding),
        }
    }

    fn can_run(&self, action: Option<ActionId>) -> bool {
        action.is_some_and(|id| self.graph[id].can_run())
    }

    fn is_needed(&self, action: Option<ActionId>) -> bool {
        action.is_some_and(|id| self.graph[id].is_needed())
    }
}

impl Course {
    fn is_moving(&self) -> bool {
        self.from.zip(self.to).is_some_and(|(from, to)| from != to)
    }
}
