//! The actions that take one primitive from where it is to where it belongs.

use super::graph::LinkEffect::{FallsBack, MakesWay, Migrates, Precedes, Triggers};
use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};
use pacemaker_cib::role::Role;

use super::graph::{ActionKind, LinkEffect};
use super::planner::Planner;
use super::{Implied, Reason};
use crate::cluster::{Management, MultipleActive, QuorumPolicy, Requires};
use crate::state::{Migration, ResourceHealth};

/// What the actions of one role change share, such as the demotion and stop of a promoted instance.
#[derive(Clone, Copy)]
struct Leg {
    primitive: ResourceId,
    /// Absent if the actions are only there for an ordering to call on.
    need: Option<Reason>,
    /// The node on which it goes on running undisturbed, by `multiple-active="stop_unexpected"`.
    spared: Option<NodeId>,
}

/// The steps from one role to another.
fn steps(from: Role, to: Role) -> &'static [ActionKind] {
    match (from, to) {
        (Role::Stopped, Role::Started | Role::Unpromoted) => &[ActionKind::Start],
        (Role::Stopped, Role::Promoted) => &[ActionKind::Start, ActionKind::Promote],
        (Role::Started | Role::Unpromoted, Role::Stopped) => &[ActionKind::Stop],
        (Role::Started | Role::Unpromoted, Role::Promoted) => &[ActionKind::Promote],
        (Role::Unpromoted, Role::Started) => &[ActionKind::Stop, ActionKind::Start],
        (Role::Promoted, Role::Unpromoted) => &[ActionKind::Demote],
        (Role::Promoted, Role::Stopped) => &[ActionKind::Demote, ActionKind::Stop],
        (Role::Promoted, Role::Started) => &[ActionKind::Demote, ActionKind::Stop, ActionKind::Start],
        _ => &[],
    }
}

impl Planner<'_> {
    /// Every active primitive gets a full restart, needed or not, and then the steps to its next role.
    pub(super) fn add_primitive_actions(&mut self, primitive: ResourceId) {
        let (current, target) = (self.current_node(primitive), self.targets[primitive]);
        if self.schedule.assignment.placements[primitive].is_some() && target.is_none() {
            self.strand(primitive, Reason::Unplaced);
        }
        let role_reason = self.settle_next_role(primitive);
        for node in self.state.resources[primitive].left_behind_on.clone() {
            self.action(primitive, ActionKind::Stop, Some(node), Some(Reason::UnfinishedMigration));
        }

        let state = &self.state.resources[primitive];
        let (role, next_role) = (state.role, state.next_role);
        let journey = current.zip(target).map(|(source, target)| Migration { source, target });
        let journey = journey.filter(|it| it.source != it.target && next_role.is_active());
        let mut migration = journey.filter(|&journey| self.can_migrate(primitive, journey));
        let mut leg = Leg { primitive, need: None, spared: None };
        if state.migration.is_some() && (state.migration != migration || state.active_on.len() != 2) {
            (migration, self.state.resources[primitive].migration) = (None, None);
            leg.need = Some(Reason::UnfinishedMigration);
        } else if state.migration.is_none() && self.state.is_multiply_active(self.cluster, primitive) {
            let policy = self.cluster.resources[primitive].settings.multiple_active;
            let restarts = matches!(policy, MultipleActive::StopStart | MultipleActive::StopUnexpected);
            leg.need =
                restarts.then_some(if next_role == Role::Stopped { role_reason } else { Reason::MultipleActive });
            leg.spared = target.filter(|_| policy == MultipleActive::StopUnexpected && next_role.is_active());
        }
        if self.state.resources[primitive].start_pending {
            self.action(primitive, ActionKind::Start, target, None);
        }
        leg.need = leg.need.or(self.reason_to_restart(primitive, journey));

        self.take(steps(role, Role::Stopped), leg);
        if role <= next_role && self.state.resources[primitive].blocked.is_none() {
            self.return_to_role(leg, journey.is_some());
        }
        self.take(steps(role, next_role), Leg { primitive, need: Some(role_reason), spared: None });
        if self.will_be_monitored(primitive) {
            self.action(primitive, ActionKind::Start, target, None);
        }
        if let Some(migration) = migration {
            self.migrate(primitive, migration);
        }
    }

    /// Takes a primitive's node away, so that it stops and cannot start.
    pub(super) fn strand(&mut self, primitive: ResourceId, reason: Reason) {
        self.targets[primitive] = None;
        self.state.resources[primitive].next_role = Role::Stopped;
        for stop in self.graph.all(primitive, ActionKind::Stop).collect::<Vec<ActionId>>() {
            self.graph.require(stop, reason);
        }
        for start in self.graph.all(primitive, ActionKind::Start).collect::<Vec<ActionId>>() {
            self.graph.block(start, reason);
        }
    }

    /// Tells why the primitive changes its role, if it does.
    fn settle_next_role(&mut self, primitive: ResourceId) -> Reason {
        let demotes = !self.cluster.cib.have_quorum
            && self.cluster.options.no_quorum_policy == QuorumPolicy::Demote
            && self.cluster.resources[primitive].settings.requires > Requires::Nothing;
        let is_placed = self.targets[primitive].is_some();
        let state = &mut self.state.resources[primitive];
        let (next_role, reason) = match state.next_role {
            Role::Promoted if demotes && state.role >= Role::Unpromoted => (Role::Unpromoted, Reason::NoQuorum),
            Role::Unknown if is_placed => (Role::Started, Reason::Placement),
            Role::Unknown | Role::Stopped => (Role::Stopped, Reason::Unplaced),
            Role::Unpromoted if state.role == Role::Promoted => (Role::Unpromoted, Reason::NotPromoted),
            role => (role, Reason::Placement),
        };
        state.next_role = next_role;
        reason
    }

    fn reason_to_restart(&mut self, primitive: ResourceId, journey: Option<Migration>) -> Option<Reason> {
        let state = &self.state.resources[primitive];
        let is_lost = |node: NodeId| self.state.nodes[node].unclean || self.state.nodes[node].needs_reset;
        match (journey, state.health) {
            (Some(journey), _) if is_lost(journey.source) => Some(Reason::NodeLost(journey.source)),
            (_, ResourceHealth::Broken) => Some(self.failure_of(primitive)),
            (Some(_), _) => Some(Reason::Placement),
            (None, ResourceHealth::Failed) => None,
            _ if state.blocked.is_some() => Some(Reason::Unmanaged),
            _ if state.role > Role::Started && state.is_active() => {
                let start = self.action(primitive, ActionKind::Start, Some(self.targets[primitive]?), None);
                self.graph[start].need.map(|why| why.reason)
            }
            _ => None,
        }
    }

    /// After `on-fail="demote"`, an instance that keeps its rank is promoted again without a restart.
    fn return_to_role(&mut self, leg: Leg, is_moving: bool) {
        let state = &self.state.resources[leg.primitive];
        let was_demoted = state.health == ResourceHealth::Failed && state.next_role == Role::Promoted && !is_moving;
        for &step in steps(Role::Stopped, state.role) {
            let repromotion = (step == ActionKind::Promote && was_demoted).then(|| self.failure_of(leg.primitive));
            self.take(&[step], Leg { need: leg.need.or(repromotion), ..leg });
        }
    }

    fn take(&mut self, steps: &[ActionKind], leg: Leg) {
        for &step in steps {
            match step {
                ActionKind::Start => self.start(leg),
                ActionKind::Promote => self.promote(leg),
                _ => self.go_down(step, leg),
            }
        }
    }

    /// A demotion or a stop, wherever the primitive is active.
    fn go_down(&mut self, step: ActionKind, Leg { primitive, need, spared }: Leg) {
        let state = &self.state.resources[primitive];
        let arriving_on = state.migration.map(|it| it.target).filter(|_| step == ActionKind::Stop);
        let is_managed = state.is_managed();
        for node in state.active_on.clone().into_iter().filter(|&node| ![spared, arriving_on].contains(&Some(node))) {
            let action = self.action(primitive, step, Some(node), need);
            if step == ActionKind::Stop && !is_managed {
                self.graph.block(action, Reason::Unmanaged);
            }
            if step == ActionKind::Stop && self.cluster.resources[primitive].settings.requires == Requires::Unfencing {
                let unfencing = self.unfencing(node);
                self.graph.link(action, unfencing, &[MakesWay], Implied::Unfencing.into());
            }
        }
    }

    /// A start that cannot run is not needed, so that it does not restart what is ordered after it.
    fn start(&mut self, Leg { primitive, need, spared }: Leg) {
        let target = self.targets[primitive];
        let start = self.action(primitive, ActionKind::Start, target, None);
        if let Some(unfencing) = target.and_then(|node| self.unfence_for(primitive, node)) {
            self.graph.link(unfencing, start, &[Triggers], Implied::Unfencing.into());
        }
        if let Some(reason) = need.filter(|_| self.graph[start].can_run()) {
            self.graph.require(start, reason);
        }
        self.graph[start].is_notional |= spared.is_some();
    }

    fn promote(&mut self, Leg { primitive, need, spared }: Leg) {
        let target = self.targets[primitive];
        let start = target.and_then(|node| self.graph.latest(primitive, ActionKind::Start, Some(node)));
        if start.is_none_or(|start| self.graph[start].can_run()) {
            let promote = self.action(primitive, ActionKind::Promote, target, need);
            self.graph[promote].is_notional |= spared.is_some();
        }
    }

    fn will_be_monitored(&self, primitive: ResourceId) -> bool {
        let state = &self.state.resources[primitive];
        state.blocked.is_none()
            && state.management != Management::Maintenance
            && self.targets[primitive].is_some_and(|node| !self.state.nodes[node].maintenance)
            && (state.next_role != Role::Stopped || !state.is_managed())
    }

    fn can_migrate(&self, primitive: ResourceId, journey: Migration) -> bool {
        let state = &self.state.resources[primitive];
        let is_fit = state.can_migrate && state.is_managed() && !state.has_failed() && !state.start_pending;
        is_fit && !self.state.nodes[journey.source].unclean && !self.state.nodes[journey.target].unclean
    }

    /// The stop and the start stay, for orderings to act on and to fall back on.
    fn migrate(&mut self, primitive: ResourceId, Migration { source, target }: Migration) {
        const STAGE: &[LinkEffect] = &[Migrates, Precedes];
        let start = self.action(primitive, ActionKind::Start, Some(target), None);
        let stop = self.action(primitive, ActionKind::Stop, Some(source), None);
        let has_left = self.state.resources[primitive].migration.is_some();
        let departure = (!has_left).then(|| self.action(primitive, ActionKind::MigrateTo, Some(source), None));
        let arrival = self.action(primitive, ActionKind::MigrateFrom, Some(target), None);
        for action in [start, stop, arrival].into_iter().chain(departure) {
            self.graph[action].migrates = true;
        }
        self.graph[start].is_notional = true;
        if let Some(departure) = departure {
            self.postpone(departure, arrival, STAGE, Implied::Own);
        }
        self.postpone(arrival, (primitive, ActionKind::Stop), STAGE, Implied::Own);
        self.postpone(arrival, start, &[Migrates, FallsBack, Precedes], Implied::Own);
    }
}
