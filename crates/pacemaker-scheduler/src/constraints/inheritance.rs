//! The colocations that count for a resource: its own, and those of the group, clone or bundle around it.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, ResourceId};
use pacemaker_cib::score::Score;

use super::colocation::Ranking;
use super::{Colocations, Side};
use crate::cluster::{Cluster, Group, Kind, Part};
use crate::state::State;

pub struct Inheritance<'a> {
    pub cluster: &'a Cluster,
    pub state: &'a State,
    pub colocations: &'a Colocations,
    pub priority: &'a dyn Fn(ResourceId) -> Score,
    /// Whether a bundle's clone, or one of its instances, has got as far as promotion.
    pub awaits_promotion: &'a dyn Fn(ResourceId) -> bool,
    /// Whether a clone or bundle has an instance for each of its available nodes.
    pub fills_its_nodes: &'a dyn Fn(ResourceId) -> bool,
}

impl Inheritance<'_> {
    /// Those in which `heir` is on `side`, in the order in which they are applied.
    pub fn colocations(&self, heir: ResourceId, side: Side) -> Vec<ColocationId> {
        let mut list = Vec::new();
        for holder in self.cluster.lineage(heir) {
            let resource = &self.cluster.resources[holder];
            match resource.kind {
                Kind::Group(_) if holder != heir && !self.speaks_for(heir, holder, side) => {
                    for id in self.binding_stranded_member(self.colocations.own(holder, side), heir, holder, side) {
                        self.ranking().insert(&mut list, id, side);
                    }
                    return list;
                }
                Kind::Bundle(_) if holder != heir && !self.shares_in_bundle(heir) => {}
                _ if holder != heir && resource.is_collective() && !self.has(Behaviour::InstancesInheritAll) => {
                    for id in self.passed_to_instance(holder, heir, side) {
                        self.ranking().insert(&mut list, id, side);
                    }
                }
                _ => self.merge(&mut list, holder, side),
            }
        }
        // A group is as tied as any of its members.
        let group = self.cluster.lineage(heir).find(|&id| self.cluster.resources[id].as_group().is_some());
        if let Some(group) = group.map(|id| &self.cluster.resources[id])
            && matches!(group.kind, Kind::Group(Group { colocated: true, .. }))
            && self.has(Behaviour::MemberColocationsBindGroup)
        {
            let others = group.children.iter().filter(|&&member| member != heir);
            for &id in others.flat_map(|&member| self.colocations.own(member, side)) {
                if self.colocations.all[id].is_explicit() {
                    self.ranking().insert(&mut list, id, side);
                }
            }
        }
        list
    }

    /// The first member decides where a group goes, and the last one tells whether all of it runs.
    pub(super) fn speaks_for(&self, member: ResourceId, group: ResourceId, side: Side) -> bool {
        let members = &self.cluster.resources[group].children;
        Some(&member) == if side == Side::Dependent { members.first() } else { members.last() }
    }

    /// A member that is not managed cannot be moved to meet the group's colocations, so those after it must meet them.
    pub(super) fn binding_stranded_member(
        &self,
        of_group: &[ColocationId],
        member: ResourceId,
        group: ResourceId,
        side: Side,
    ) -> impl Iterator<Item = ColocationId> {
        let mut earlier = self.cluster.resources[group].children.iter().take_while(|&&other| other != member);
        let is_stranded = side == Side::Dependent
            && !of_group.is_empty()
            && self.has(Behaviour::ColocationsPassUnmanagedMember)
            && earlier.any(|&other| !self.state.resources[other].is_managed());
        of_group.iter().copied().filter(move |&id| is_stranded && self.colocations.all[id].score == Score::INFINITY)
    }

    /// What an instance inherits. Before 2.1.7, a clone that fills its nodes passed on only what could rule one out.
    pub(super) fn passed_to_instance(
        &self,
        collective: ResourceId,
        heir: ResourceId,
        side: Side,
    ) -> impl Iterator<Item = ColocationId> {
        let own = self.colocations.own(collective, side);
        let takes_all =
            own.is_empty() || self.has(Behaviour::InstancesInheritAll) || !(self.fills_its_nodes)(collective);
        own.iter().copied().filter(move |&id| {
            let colocation = &self.colocations.all[id];
            let counts = takes_all || colocation.score.is_negative();
            match side {
                Side::Dependent => counts || colocation.score == Score::INFINITY,
                Side::Primary => counts && colocation.has_influence(self.cluster, self.state, heir),
            }
        })
    }

    /// A bundle's colocations place its containers, and then choose which of its instances to promote.
    fn shares_in_bundle(&self, heir: ResourceId) -> bool {
        self.cluster.resources[heir].is_part(Part::Container)
            || (self.has(Behaviour::ColocationsSeeIntoBundles)
                && self.cluster.can_be_promoted(heir)
                && (self.awaits_promotion)(heir))
    }

    /// Pacemaker has a slip here, on which its scores depend: when the list has entries already, it adds the
    /// holder's first colocation once for each that the holder has, and none of the others.
    fn merge(&self, list: &mut Vec<ColocationId>, holder: ResourceId, side: Side) {
        let own = self.colocations.own(holder, side);
        if list.is_empty() {
            list.extend(own);
        } else {
            let slips = self.has(Behaviour::FirstColocationIsRepeated);
            for &id in own {
                self.ranking().insert(list, if slips { own[0] } else { id }, side);
            }
        }
    }

    fn has(&self, behaviour: Behaviour) -> bool {
        self.cluster.cib.has(behaviour)
    }

    pub(super) fn ranking(&self) -> Ranking<'_> {
        Ranking { cluster: self.cluster, all: &self.colocations.all, priority: self.priority }
    }
}
