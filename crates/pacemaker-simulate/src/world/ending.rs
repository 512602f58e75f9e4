//! A world in which every side has come to rest.

use std::collections::HashMap;

use base::Text;
use base::diagnostic::Diagnostic;
use itertools::Itertools;
use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::cluster::Cluster;

use super::{World, leader};
use crate::environment::Casualty;
use crate::what_if::Settled;
use crate::what_if::layout::{Layout, Unit, promoted, unit_name};

#[derive(Debug)]
pub struct Ending {
    /// As those of its world.
    pub sides: Vec<Settled>,
}

/// A primitive that is active, or promoted, on several sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubled {
    pub name: Text,
    /// The top-level resource.
    pub service: Text,
    pub nodes: Vec<Text>,
    pub is_promoted: bool,
}

impl Ending {
    /// To go on from here.
    pub fn world(&self) -> World {
        World { sides: self.sides.iter().map(|side| side.situation.clone()).collect() }
    }

    /// The same, as the what-if `then` leaves it.
    pub(super) fn into_world(self) -> Result<World, Diagnostic> {
        Ok(World { sides: self.sides.into_iter().map(Settled::into_situation).collect::<Result<_, _>>()? })
    }

    pub fn living(&self) -> impl Iterator<Item = &Settled> + Clone {
        self.sides.iter().filter(|side| side.situation.environment.is_alive())
    }

    /// The side that speaks for the cluster.
    pub fn leader(&self) -> &Settled {
        &self.sides[leader(self.sides.iter().map(|side| &side.situation.environment))]
    }

    pub fn casualties(&self) -> impl Iterator<Item = &Casualty> {
        self.sides.iter().flat_map(|side| &side.situation.environment.casualties)
    }

    pub(super) fn has_same_casualties(&self, other: &Ending) -> bool {
        let names = |ending: &Ending| ending.casualties().map(|it| it.node.clone()).sorted().collect_vec();
        names(self) == names(other)
    }

    /// Where things really run, on whichever side.
    pub fn layout(&self) -> Layout {
        let mut whole = self.leader().layout.clone();
        for unit in &mut whole.units {
            let parts: Vec<Unit> = self.living().filter_map(|side| own_part(side, &unit.name)).collect();
            unit.spots = parts.iter().flat_map(|part| part.spots.clone()).sorted().collect();
            unit.restarts = parts.into_iter().flat_map(|part| part.restarts).collect();
        }
        whole
    }

    /// A clone is meant to run in many places, so it counts only with more instances than it has, or by its promotion.
    pub fn doubled(&self) -> Vec<Doubled> {
        if self.living().count() < 2 {
            return Vec::new();
        }
        let cluster = &self.leader().analysis.schedule.cluster;
        let instances = instances_of_services(cluster);
        let doubled = |unit: &Unit| {
            let parts: Vec<Unit> = self.living().filter_map(|side| own_part(side, &unit.name)).collect();
            let spots = || parts.iter().flat_map(|part| &part.spots);
            let is_promoted = parts.iter().filter(|part| !promoted(&part.spots).is_empty()).count() > 1;
            let is_too_many = parts.iter().filter(|part| !part.spots.is_empty()).count() > 1
                && spots().count() > *instances.get(&unit.name)?;
            let nodes = spots().filter(|spot| spot.is_promoted || !is_promoted).map(|spot| spot.node.clone());
            (is_promoted || is_too_many).then(|| Doubled {
                name: unit.name.clone(),
                service: unit.service.clone(),
                nodes: nodes.sorted().collect(),
                is_promoted,
            })
        };
        self.leader().layout.units.iter().filter_map(doubled).collect()
    }
}

/// The unit as it runs on the side's own nodes. What a side believes of the others does not count.
fn own_part(side: &Settled, unit: &str) -> Option<Unit> {
    let mut unit = side.layout.unit(unit)?.clone();
    unit.spots.retain(|spot| side.situation.environment.holds(&spot.node));
    Some(unit)
}

/// How many each unit has. Fence devices and connections are left out, since every side needs its own.
fn instances_of_services(cluster: &Cluster) -> HashMap<&Text, usize> {
    let serves = |&id: &ResourceId| {
        let resource = &cluster.resources[id];
        resource.is_primitive() && !resource.is_fence_device() && !resource.is_connection()
    };
    let primitives = cluster.resource_ids().filter(serves).filter(|&id| !cluster.resources[id].is_orphan());
    primitives.filter_map(|id| unit_name(cluster, id)).counts()
}
