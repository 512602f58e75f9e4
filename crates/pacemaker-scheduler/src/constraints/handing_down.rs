//! How colocations reached members and instances before they were inherited: each holder copied its own into its
//! parts as it was placed.
//!
//! So what a resource holds depends on when it is asked. A part holds nothing of its holder's before its turn, a group
//! holds nothing after, and an instance that is tried twice holds its clone's twice.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ColocationId, ResourceId};
use rustc_hash::FxHashMap;

use super::{Colocations, Inheritance, Side};

/// The colocations of each resource that has given or received any. All others have just their own.
#[derive(Clone, Debug, Default)]
pub struct HandedDown(FxHashMap<(ResourceId, Side), Vec<ColocationId>>);

/// Where a newcomer went before lists were kept in rank.
#[derive(Clone, Copy)]
enum ListEnd {
    Front,
    Back,
}

impl HandedDown {
    pub fn held<'a>(&'a self, colocations: &'a Colocations, resource: ResourceId, side: Side) -> &'a [ColocationId] {
        self.0.get(&(resource, side)).map_or(colocations.own(resource, side), Vec::as_slice)
    }

    /// A group gives its colocations away.
    pub fn hand_to_members(&mut self, rules: &Inheritance, group: ResourceId) {
        for side in [Side::Dependent, Side::Primary] {
            let given = self.held(rules.colocations, group, side).to_vec();
            for &member in &rules.cluster.resources[group].children {
                if rules.speaks_for(member, group, side) {
                    self.receive(rules, (member, side), given.iter().copied(), ListEnd::Back);
                } else {
                    let binding = rules.binding_stranded_member(&given, member, group, side);
                    self.receive(rules, (member, side), binding, ListEnd::Front);
                }
            }
            self.0.insert((group, side), Vec::new());
        }
    }

    /// A clone or bundle keeps its colocations, and gives copies.
    pub fn hand_to_instance(&mut self, rules: &Inheritance, collective: ResourceId, instance: ResourceId) {
        for side in [Side::Dependent, Side::Primary] {
            self.receive(rules, (instance, side), rules.passed_to_instance(collective, instance, side), ListEnd::Front);
        }
    }

    fn receive(
        &mut self,
        rules: &Inheritance,
        (heir, side): (ResourceId, Side),
        given: impl Iterator<Item = ColocationId>,
        end: ListEnd,
    ) {
        for id in given {
            let list = self.0.entry((heir, side)).or_insert_with(|| rules.colocations.own(heir, side).to_vec());
            match end {
                _ if rules.cluster.cib.has(Behaviour::InheritedColocationsAreRanked) => {
                    rules.ranking().insert(list, id, side);
                }
                ListEnd::Front => list.insert(0, id),
                ListEnd::Back => list.push(id),
            }
        }
    }
}
