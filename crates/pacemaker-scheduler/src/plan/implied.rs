//! The orderings that come with the kind of a resource, and those that keep resources out of each other's way.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ActionId, ResourceId};
use pacemaker_cib::role::Role;

use super::graph::ActionKind::{self, Demote, Demoted, Promote, Promoted, Start, Started, Stop, Stopped};
use super::graph::Effects;
use super::graph::LinkEffect::{Demotes, Enables, MakesWay, Precedes, Restarts, Triggers};
use super::planner::Planner;
use super::{Implied, Reason};
use crate::cluster::{Bundle, Cloning, Group, Kind, PlacementStrategy, Requires};

type Named = (ResourceId, ActionKind);

impl Planner<'_> {
    pub(super) fn link_implied(&mut self) {
        let (cluster, constraints) = (self.cluster, &self.schedule.assignment.constraints);
        for colocation in constraints.colocations.all.iter().filter(|colocation| colocation.score.is_ban()) {
            let dependent = (colocation.dependent, colocation.dependent_role);
            let primary = (colocation.primary, colocation.primary_role);
            self.keep_apart(dependent, primary);
            self.keep_apart(primary, dependent);
        }
        cluster.top_level.iter().for_each(|&resource| self.link_inside(resource));
    }

    fn imply(&mut self, first: Named, then: Named, effects: Effects, implied: Implied) {
        self.link(first.into(), then.into(), effects, implied.into());
    }

    fn own(&mut self, first: Named, then: Named, effects: Effects) {
        self.imply(first, then, effects, Implied::Own);
    }

    /// One gives up its role on a node before the other takes its own there.
    fn keep_apart(&mut self, leaver: (ResourceId, Role), comer: (ResourceId, Role)) {
        let ways = |role: Role| -> [&[ActionKind]; 2] {
            match role {
                Role::Promoted => [&[Demote], &[Promote]],
                Role::Unpromoted => [&[Stop, Promote], &[Start, Demote]],
                _ => [&[Stop], &[Start]],
            }
        };
        let ([ways_out, _], [_, ways_in]) = (ways(leaver.1), ways(comer.1));
        for &out in ways_out {
            for &step in ways_in {
                self.imply((leaver.0, out), (comer.0, step), &[], Implied::Room);
            }
        }
    }

    fn link_inside(&mut self, id: ResourceId) {
        match &self.cluster.resources[id].kind {
            Kind::Primitive if self.state.resources[id].is_managed() => self.link_primitive(id),
            Kind::Primitive => {}
            Kind::Group(group) => self.link_group(id, *group),
            Kind::Clone(cloning) => self.link_clone(id, *cloning),
            Kind::Bundle(bundle) => self.link_bundle(id, bundle),
        }
    }

    fn link_primitive(&mut self, id: ResourceId) {
        let resource = &self.cluster.resources[id];
        for stop in self.graph.all(id, Stop).collect::<Vec<ActionId>>() {
            // Tidying up after a migration that has arrived is no reason to start again.
            let tidies_up =
                self.graph[stop].node.is_some_and(|it| self.state.resources[id].left_behind_on.contains(&it));
            let effects: Effects = if tidies_up { &[Restarts, Precedes] } else { &[Triggers, Restarts, Precedes] };
            self.link(stop.into(), (id, Start).into(), effects, Implied::Own.into());
        }
        if self.cluster.can_be_promoted(id) || self.state.resources[id].role == Role::Promoted {
            self.own((id, Demote), (id, Stop), &[Demotes]);
            self.own((id, Start), (id, Promote), &[Enables]);
        }
        if self.cluster.unfencing && resource.settings.requires == Requires::Unfencing {
            self.restart_around_unfencing(id);
        }
        if self.cluster.options.placement != PlacementStrategy::Default && !resource.settings.utilization.is_empty() {
            self.wait_for_capacity(id);
        }
        // What runs on a guest node is ordered through that node's connection instead.
        if let Some(launcher) = resource.launcher
            && (resource.is_connection() || !self.is_or_launches_connection(launcher))
        {
            self.imply((launcher, Start), (id, Start), &[Triggers, Enables], Implied::Launcher);
            self.imply((id, Stop), (launcher, Stop), &[MakesWay], Implied::Launcher);
        }
    }

    pub(super) fn is_or_launches_connection(&self, id: ResourceId) -> bool {
        let resources = &self.cluster.resources;
        resources[id].is_connection() || resources[id].launched.iter().any(|&it| resources[it].is_connection())
    }

    fn wait_for_capacity(&mut self, id: ResourceId) {
        let room = Reason::Implied(Implied::Room);
        for node in self.state.resources[id].active_on.clone() {
            let vacated = self.node_action(node, ActionKind::Vacated);
            self.link((id, Stop).into(), vacated.into(), &[], room);
        }
        if let Some(node) = self.targets[id] {
            let vacated = self.node_action(node, ActionKind::Vacated);
            self.link(vacated.into(), (id, Start).into(), &[], room);
        }
    }

    fn link_group(&mut self, id: ResourceId, group: Group) {
        let members = &self.cluster.resources[id].children;
        let promotable = self.cluster.can_be_promoted(id);
        self.own((id, Stop), (id, Stopped), &[Enables]);
        self.own((id, Stopped), (id, Start), &[Precedes]);
        self.own((id, Start), (id, Started), &[Enables]);
        let stages: &[(ActionKind, ActionKind)] =
            if promotable { &[(Demote, Promote), (Stop, Start)] } else { &[(Stop, Start)] };
        let pulls_last = group.ordered && self.cluster.cib.has(Behaviour::GroupGoesDownFromLastMember);
        let mut last_active = None;
        for (position, &member) in members.iter().enumerate() {
            self.link_inside(member);
            let finishes: Effects = if position == 0 && group.ordered { &[Triggers] } else { &[] };
            let begins: Effects = if position + 1 == members.len() && pulls_last { &[Triggers] } else { &[] };
            for &(down, up) in stages {
                self.imply(
                    (id, down),
                    (member, down),
                    begins,
                    if begins.is_empty() { Implied::Own } else { Implied::Group },
                );
                self.own((member, down), (id, down.completion()), finishes);
                self.own((id, up), (member, up), &[]);
                self.own((member, up), (id, up.completion()), &[Triggers, Enables]);
            }
            if let Some(&previous) = members[..position].last().filter(|_| group.ordered) {
                self.link_neighbours(previous, member, promotable);
            }
            // Members stop in order even across a gap.
            if group.ordered
                && self.state.resources[member].is_active()
                && let Some(earlier) = last_active.replace(member)
            {
                self.imply((member, Stop), (earlier, Stop), &[Precedes], Implied::Group);
            }
        }
    }

    fn link_neighbours(&mut self, previous: ResourceId, member: ResourceId, promotable: bool) {
        self.imply((previous, Start), (member, Start), &[Triggers, Enables], Implied::Group);
        self.imply((member, Stop), (previous, Stop), &[Restarts, Precedes], Implied::Group);
        // A member that runs without the one before it must stop before that one starts.
        let is_out_of_order = self.state.resources[member].is_active() && !self.state.resources[previous].is_active();
        if is_out_of_order && self.cluster.cib.has(Behaviour::MemberWaitsForNextToStop) {
            self.imply((member, Stop), (previous, Start), &[MakesWay, Enables], Implied::Group);
        }
        if promotable {
            self.imply((previous, Promote), (member, Promote), &[Triggers, Enables], Implied::Group);
            self.imply((member, Demote), (previous, Demote), &[Precedes], Implied::Group);
        }
    }

    fn link_clone(&mut self, id: ResourceId, cloning: Cloning) {
        let clone = &self.cluster.resources[id];
        let stages = [(Stop, Start), (Demote, Promote)];
        self.own((id, Stopped), (id, Start), &[Precedes]);
        self.own((id, Start), (id, Started), &[Enables]);
        self.own((id, Stop), (id, Stopped), &[Enables]);
        if clone.settings.promotable {
            self.own((id, Started), (id, Promote), &[Enables]);
        }
        for &instance in &clone.children {
            self.link_inside(instance);
            self.enclose(id, instance, Start, &[Enables]);
            self.enclose(id, instance, Stop, &[]);
        }
        if clone.settings.promotable {
            self.link_role_changes(id);
            for &instance in &clone.children {
                self.own((instance, Demote), (instance, Promote), &[Precedes]);
                self.enclose(id, instance, Promote, &[]);
                self.enclose(id, instance, Demote, &[]);
            }
        }
        for pair in clone.children.windows(2).filter(|_| cloning.ordered) {
            for &(down, up) in &stages[..=usize::from(clone.settings.promotable)] {
                self.imply((pair[0], up), (pair[1], up), &[Precedes], Implied::Instances);
                self.imply((pair[1], down), (pair[0], down), &[Precedes], Implied::Instances);
            }
        }
    }

    /// Puts a part's step between the beginning and the end of that step of the whole.
    fn enclose(&mut self, whole: ResourceId, part: ResourceId, step: ActionKind, effects: Effects) {
        self.own((whole, step), (part, step), effects);
        self.own((part, step), (whole, step.completion()), &[]);
    }

    /// All demotions come before all stops, then come the starts, and then the promotions.
    fn link_role_changes(&mut self, id: ResourceId) {
        let order = [(Demote, Demoted), (Demoted, Stop), (Stopped, Start), (Started, Promote), (Promote, Promoted)];
        let shortcuts = [(Stopped, Promote), (Demoted, Start), (Demoted, Promote)];
        order.into_iter().chain(shortcuts).for_each(|(first, then)| self.own((id, first), (id, then), &[Precedes]));
    }

    fn link_bundle(&mut self, id: ResourceId, bundle: &Bundle) {
        for replica in &bundle.replicas {
            let container = replica.container;
            self.link_inside(container);
            self.enclose(id, container, Start, &[Enables]);
            self.enclose(id, container, Stop, &[]);
            if let Some(address) = replica.address {
                self.link_inside(address);
                self.imply((address, Start), (container, Start), &[Enables], Implied::Address);
                self.imply((container, Stop), (address, Stop), &[MakesWay], Implied::Address);
            }
            if let Some(guest) = replica.guest {
                self.own((id, Stop), (guest.instance, Stop), &[]);
                self.link_inside(guest.connection);
            }
        }
        let Some(clone) = bundle.clone else { return };
        self.enclose(id, clone, Start, &[]);
        self.enclose(id, clone, Stop, &[]);
        self.link_inside(clone);
        if self.cluster.resources[clone].settings.promotable {
            self.link_role_changes(id);
            self.enclose(id, clone, Demote, &[]);
            self.enclose(id, clone, Promote, &[]);
        }
    }
}
