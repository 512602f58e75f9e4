//! Who uses each cluster volume, and whom that keeps from it.

use crate::model::node::Availability;
use crate::model::verdict::FilterResult;
use crate::model::volume::{Sharing, VolumeScope};
use crate::schedule::play::Play;
use crate::schedule::timeline::{Timeline, Version};
use crate::schedule::world::{Task, World};

/// What never changes about a volume.
#[derive(Debug)]
pub struct Reach {
    pub scope: VolumeScope,
    pub sharing: Sharing,
    /// By node, whether it lies in the volume's topology.
    pub nodes: Vec<FilterResult>,
}

/// A mount, which any one of these volumes satisfies.
#[derive(Debug)]
pub struct Claim {
    pub volumes: Vec<usize>,
    pub read_only: bool,
}

#[derive(Clone, Debug, Default)]
pub struct VolumeUse {
    pub availability: Availability,
    pub users: Vec<User>,
}

#[derive(Clone, Copy, Debug)]
pub struct User {
    /// The service and the task's serial. `None` if the input shows only that the volume is published on the node.
    pub task: Option<(usize, u32)>,
    pub node: usize,
    pub read_only: bool,
}

/// Why a task on some node cannot have a volume.
#[derive(Clone, Copy, Debug)]
pub enum Hindrance {
    Unavailable(Availability),
    OutOfReach,
    /// Its sharing is `readonly`, and the task would write.
    ReadOnly,
    /// Its scope is `single`.
    OnAnotherNode(User),
    /// Its sharing is `none`.
    Taken(User),
    /// Its sharing is `onewriter`.
    HasWriter(User),
}

impl Reach {
    pub fn hindrance(
        &self,
        availability: Availability,
        mut users: impl Iterator<Item = User> + Clone,
        node: usize,
        read_only: bool,
    ) -> Option<Hindrance> {
        if availability != Availability::Active {
            return Some(Hindrance::Unavailable(availability));
        } else if !self.nodes[node].admits() {
            return Some(Hindrance::OutOfReach);
        }
        let shared = match self.sharing {
            Sharing::None => users.clone().next().map(Hindrance::Taken),
            Sharing::OneWriter if !read_only => users.clone().find(|user| !user.read_only).map(Hindrance::HasWriter),
            Sharing::ReadOnly if !read_only => Some(Hindrance::ReadOnly),
            _ => None,
        };
        match self.scope {
            VolumeScope::SingleNode => {
                shared.or_else(|| users.find(|it| it.node != node).map(Hindrance::OnAnotherNode))
            }
            VolumeScope::MultiNode => shared,
        }
    }
}

/// Whether one task of a version can keep the next from a node.
pub(super) fn is_contended(timeline: &Timeline, version: &Version) -> bool {
    let mut volumes = version.claims.iter().flat_map(|claim| &claim.volumes).map(|&volume| &timeline.volumes[volume]);
    volumes.any(|it| it.scope == VolumeScope::SingleNode || matches!(it.sharing, Sharing::None | Sharing::OneWriter))
}

/// A volume for each of a task's claims, if there is one. `pick` chooses among so many that are free.
pub fn choose(
    timeline: &Timeline,
    world: &World,
    version: &Version,
    node: usize,
    pick: &mut dyn FnMut(usize) -> usize,
) -> Option<Vec<(usize, bool)>> {
    let mut chosen: Vec<(usize, bool)> = Vec::new();
    for claim in &version.claims {
        let is_free = |&volume: &usize| {
            let own = chosen.iter().filter(|(same, _)| *same == volume);
            let own = own.map(|&(_, read_only)| User { task: None, node, read_only });
            let VolumeUse { availability, users } = &world.volumes[volume];
            let users = users.iter().copied().chain(own);
            timeline.volumes[volume].hindrance(*availability, users, node, claim.read_only).is_none()
        };
        let free: Vec<usize> = claim.volumes.iter().copied().filter(is_free).collect();
        chosen.push((*free.get(pick(free.len()))?, claim.read_only));
    }
    Some(chosen)
}

impl Play<'_> {
    pub(super) fn attach(&mut self, service: usize, task: &Task, node: usize) {
        let (timeline, version) = (self.timeline, self.timeline.version(service, task.version));
        let chosen = choose(timeline, &self.world, version, node, &mut |free| self.luck.below(free))
            .or_else(|| choose(timeline, &self.world, version, node, &mut |_| 0));
        for (volume, read_only) in chosen.into_iter().flatten() {
            self.world.volumes[volume].users.push(User { task: Some((service, task.serial)), node, read_only });
        }
    }

    pub(super) fn detach(&mut self, version: &Version, serial: u32) {
        for &volume in version.claims.iter().flat_map(|claim| &claim.volumes) {
            let users = &mut self.world.volumes[volume].users;
            self.world.work += 1 + users.len() / 8;
            users.retain(|user| user.task.is_none_or(|(_, own)| own != serial));
        }
    }

    /// Frees what unlisted tasks held on nodes that were down, and are back or removed.
    pub(super) fn release_strangers(&mut self) {
        let nodes = &self.world.nodes;
        for volume in &mut self.world.volumes {
            volume.users.retain(|user| user.task.is_some() || nodes[user.node].is_silent());
        }
    }

    /// A volume that is paused keeps its tasks, and one that is drained loses them.
    pub(super) fn change_volume(&mut self, volume: usize, availability: Availability) {
        self.world.volumes[volume].availability = availability;
        self.world.is_tick_due = true;
        if availability != Availability::Drain || !self.world.has_leader {
            return;
        }
        let users: Vec<(usize, u32)> = self.world.volumes[volume].users.iter().filter_map(|user| user.task).collect();
        for (service, serial) in users {
            let slots = &self.world.rosters[service].slots;
            self.world.work += slots.len();
            let is_user = |task: &Task| task.host().is_some() && task.serial == serial;
            let found =
                slots.iter().enumerate().find_map(|(at, slot)| Some((at, slot.tasks.iter().position(is_user)?)));
            if let Some((slot, position)) = found {
                self.reject(service, slot, position);
            }
        }
    }
}
