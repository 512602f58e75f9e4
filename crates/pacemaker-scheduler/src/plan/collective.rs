//! The moments of groups, clones and bundles, and what their parts make of them.

use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};

use super::graph::{ActionFact, ActionKind, PlannedAction, Why};
use super::planner::Planner;
use super::{Implied, Reason};
use crate::cluster::Kind;

/// An action as orderings see it. For a moment, the facts may be those of one of its parts.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub needed: Option<ActionId>,
    pub blocked: Option<ActionId>,
    pub migrates: bool,
}

impl Planner<'_> {
    pub(super) fn add_actions(&mut self, id: ResourceId) {
        let resource = &self.cluster.resources[id];
        match &resource.kind {
            Kind::Primitive => self.add_primitive_actions(id),
            Kind::Group(_) => {
                resource.children.iter().for_each(|&member| self.add_actions(member));
                self.add_moments(id, ActionKind::Start, None);
                self.add_moments(id, ActionKind::Stop, None);
                if resource.settings.is_true("promotable") {
                    self.add_moments(id, ActionKind::Demote, None);
                    self.add_moments(id, ActionKind::Promote, None);
                }
            }
            Kind::Clone(_) => {
                resource.children.iter().for_each(|&instance| self.add_actions(instance));
                self.add_instance_moments(id);
                for step in
                    [ActionKind::Promote, ActionKind::Demote].into_iter().filter(|_| resource.settings.promotable)
                {
                    let cause = self.first_in(&resource.children, step, PlannedAction::is_needed);
                    self.add_moments(id, step, cause);
                }
            }
            Kind::Bundle(bundle) => {
                for replica in &bundle.replicas {
                    let parts = [replica.address, Some(replica.container), replica.guest.map(|it| it.connection)];
                    parts.into_iter().flatten().for_each(|part| self.add_actions(part));
                }
                self.add_instance_moments(id);
                if let Some(clone) = bundle.clone {
                    self.add_actions(clone);
                    if self.cluster.resources[clone].settings.promotable {
                        self.add_moments(id, ActionKind::Promote, None);
                        self.add_moments(id, ActionKind::Demote, None);
                    }
                }
            }
        }
    }

    /// The beginning and the end of a step, both needed if there is a `cause` among the parts.
    fn add_moments(&mut self, resource: ResourceId, step: ActionKind, cause: Option<ActionId>) -> [ActionId; 2] {
        [step, step.completion()].map(|step| {
            let moment = self.graph.add_moment(step, Some(resource));
            self.graph[moment].need = cause.map(|cause| Why::after(ActionFact::Needed(cause), Implied::Own));
            moment
        })
    }

    /// A clone or bundle is never up if no instance runs or starts. Its stop bars a migration only if one restarts.
    fn add_instance_moments(&mut self, collective: ResourceId) {
        let instances = self.instances(collective);
        let stops = |stop: &PlannedAction| stop.is_needed() && (stop.can_run() || stop.is_notional);
        let primitives = || instances.iter().flat_map(|instance| self.cluster.members(instance));
        let is_active = primitives().any(|&id| self.state.resources[id].is_active());
        let restarts = primitives().any(|&id| {
            self.first_in(&[id], ActionKind::Start, PlannedAction::happens)
                .and(self.first_in(&[id], ActionKind::Stop, stops))
                .is_some()
        });
        let start = self.first_in(&instances, ActionKind::Start, PlannedAction::happens);
        let blocked_start = self.first_in(&instances, ActionKind::Start, |start| !start.can_run());
        let stop = self.first_in(&instances, ActionKind::Stop, stops);

        let [_, started] = self.add_moments(collective, ActionKind::Start, start);
        if !is_active && start.is_none() {
            self.graph.block(started, because_blocked(blocked_start));
        }
        let [stop, _] = self.add_moments(collective, ActionKind::Stop, stop);
        self.graph[stop].migrates = !restarts;
    }

    fn first_in(
        &self,
        instances: &[ResourceId],
        step: ActionKind,
        test: fn(&PlannedAction) -> bool,
    ) -> Option<ActionId> {
        let primitives = instances.iter().flat_map(|instance| self.cluster.members(instance));
        primitives.flat_map(|&id| self.graph.all(id, step)).find(|&action| test(&self.graph[action]))
    }

    /// A clone's instances, or a bundle's containers.
    pub(super) fn instances(&self, collective: ResourceId) -> Vec<ResourceId> {
        let resource = &self.cluster.resources[collective];
        resource.as_bundle().map_or_else(|| resource.children.clone(), |bundle| bundle.containers().collect())
    }

    /// What a part does toward a moment of its whole.
    pub(super) fn step_of_part(&self, part: ResourceId, step: ActionKind) -> ActionKind {
        if self.cluster.resources[part].is_primitive() { step.operation() } else { step }
    }

    /// Also brings a moment up to date with its parts. With a node, only what happens there counts.
    pub(super) fn standing(&mut self, id: ActionId, node: Option<NodeId>) -> Standing {
        let action = &self.graph[id];
        let Some(whole) = action.resource.map(|id| &self.cluster.resources[id]).filter(|it| !it.is_primitive()) else {
            let (needed, blocked) = (action.is_needed().then_some(id), (!action.can_run()).then_some(id));
            return Standing { needed, blocked, migrates: action.migrates };
        };
        if let Some(&Some((version, standing))) = self.standings.get(id)
            && node.is_none()
            && version == self.graph.version_of(id)
        {
            return standing;
        }
        let standing = match &whole.kind {
            Kind::Bundle(bundle) if action.step.changes_role() && bundle.clone.is_some() => {
                self.standing_of_instances(id, &mut bundle.guests().map(|guest| guest.instance), node)
            }
            Kind::Bundle(bundle) => self.standing_of_instances(id, &mut bundle.containers(), node),
            Kind::Clone(_) => self.standing_of_instances(id, &mut whole.children.iter().copied(), node),
            Kind::Group(_) | Kind::Primitive => self.standing_of_members(id, &whole.children, node),
        };
        if let Some(part) = standing.needed {
            self.graph.require(id, Why::after(ActionFact::Needed(part), Implied::Own));
        }
        if node.is_none() {
            self.standings.resize(self.graph.ids().len(), None);
            self.standings[id] = Some((self.graph.version_of(id), standing));
        }
        standing
    }

    /// A group can begin whatever its members can do, and is done only if all of them are.
    fn standing_of_members(&mut self, id: ActionId, members: &[ResourceId], node: Option<NodeId>) -> Standing {
        let (moment, mut standing) = (self.graph[id].step, Standing::default());
        let step = moment.operation();
        self.progress.spend(2 * members.len());
        for &member in members {
            let Some(part) = self.graph.latest(member, step, node) else {
                standing.blocked =
                    standing.blocked.or((!matches!(step, ActionKind::Stop | ActionKind::Demote)).then_some(id));
                continue;
            };
            standing.needed = standing.needed.or(self.graph[part].is_needed().then_some(part));
            if step != moment && standing.blocked.is_none() && !self.graph[part].can_run() {
                standing.blocked = Some(part);
                self.graph.block(id, because_blocked(Some(part)));
            }
        }
        standing
    }

    /// For a clone or bundle, one instance that can run is enough.
    fn standing_of_instances(
        &mut self,
        id: ActionId,
        instances: &mut dyn Iterator<Item = ResourceId>,
        node: Option<NodeId>,
    ) -> Standing {
        let (mut needed, mut blocked, mut any_can_run) = (None, None, false);
        for instance in instances {
            self.progress.spend(4);
            let on = node.filter(|_| self.cluster.resources[instance].is_primitive());
            let Some(part) = self.graph.latest(instance, self.step_of_part(instance, self.graph[id].step), on) else {
                continue;
            };
            let standing = self.standing(part, node);
            needed = needed.or(standing.needed);
            any_can_run |= standing.blocked.is_none();
            // As the cause to report, prefer a blocked action that has a node: one without is merely unplaced.
            if blocked.is_none_or(|other: ActionId| self.graph[other].node.is_none()) {
                blocked = standing.blocked.filter(|&it| blocked.is_none() || self.graph[it].node.is_some()).or(blocked);
            }
        }
        if !any_can_run && node.is_none() {
            self.graph.block(id, because_blocked(blocked));
        }
        Standing { needed, blocked: (!any_can_run).then_some(blocked.unwrap_or(id)), migrates: false }
    }
}

fn because_blocked(part: Option<ActionId>) -> Why {
    part.map_or(Reason::Unplaced.into(), |part| Why::after(ActionFact::Blocked(part), Implied::Own))
}
