//! What happens to a swarm, with all that takes no luck worked out once.

use std::sync::Arc;

use crate::model::node::{Availability, Node, State};
use crate::model::policy::{Restart, Update};
use crate::model::revision::Revision;
use crate::model::service::{Mode, Rejection};
use crate::model::task::UpdateStatus;
use crate::schedule::fit::Fit;
use crate::schedule::ledger::{Need, Stock};
use crate::schedule::volumes::{Claim, Reach};
use crate::schedule::world::World;

#[derive(Debug, Default)]
pub struct Timeline {
    /// By service.
    pub services: Vec<Lineage>,
    pub fits: Vec<Arc<Fit>>,
    pub stock: Stock,
    /// By cluster volume.
    pub volumes: Vec<Reach>,
    /// The tasks that the input lists.
    pub opening: World,
    pub phases: Vec<Phase>,
}

/// The versions of one service, and how it stands in the end.
#[derive(Debug, Default)]
pub struct Lineage {
    /// There is at least one.
    pub versions: Vec<Version>,
    /// That of its last version, on the nodes as they are in the end.
    pub fit: usize,
    pub existence: Existence,
    /// Why the manager refused its latest update, if it did.
    pub refused_update: Option<Rejection>,
    /// It is scaled down at some time, which goes by the numbers of its slots.
    pub is_scaled_down: bool,
    /// At some time the input did not say whether a node suited it.
    pub was_guessed: bool,
}

#[derive(Debug, Default)]
pub enum Existence {
    #[default]
    Exists,
    Refused(Rejection),
    Removed,
}

/// What the orchestrators and the scheduler read in one version of a service.
#[derive(Debug)]
pub struct Version {
    pub mode: Mode,
    pub is_defined: bool,
    pub update: Update,
    pub restart: Restart,
    pub needs: Vec<Need>,
    /// The most tasks on one node.
    pub cap: u32,
    /// One for each mount of a cluster volume that the input describes.
    pub claims: Vec<Claim>,
    /// How it differs from each earlier run of versions with the same tasks, which goes by the version after it.
    pub revisions: Arc<[(usize, Revision)]>,
}

/// What happens at one time. The swarm settles before the next.
#[derive(Debug, Default)]
pub struct Phase {
    pub has_leader: bool,
    /// The nodes that are updated in any way.
    pub nodes: Vec<(usize, Standing)>,
    /// The services that see the nodes otherwise now, each with its new fit.
    pub refits: Vec<(usize, usize)>,
    pub volumes: Vec<(usize, Availability)>,
    pub removals: Vec<usize>,
    /// One running task of each of these services fails.
    pub failures: Vec<usize>,
    /// The services whose tasks the input lists.
    pub resumptions: Vec<(usize, UpdateStatus)>,
    /// These come last, and in no fixed order.
    pub submissions: Vec<Submission>,
}

/// A version of a service that the manager has accepted.
#[derive(Clone, Copy, Debug)]
pub struct Submission {
    pub service: usize,
    pub version: usize,
    pub fit: usize,
}

/// Whether a node takes and keeps tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub state: State,
    pub availability: Availability,
    pub is_member: bool,
}

impl Timeline {
    pub fn version(&self, service: usize, version: usize) -> &Version {
        &self.services[service].versions[version]
    }

    /// The first of the last phases, which do nothing but create services. A task that is placed in them stays.
    pub fn tail(&self) -> usize {
        self.phases.iter().rposition(|phase| !phase.only_creates()).map_or(0, |phase| phase + 1)
    }

    /// By service, whether it is created in the tail.
    pub fn newcomers(&self) -> Vec<bool> {
        let mut newcomers = vec![false; self.services.len()];
        let submissions = self.phases[self.tail()..].iter().flat_map(|phase| &phase.submissions);
        submissions.for_each(|submission| newcomers[submission.service] = true);
        newcomers
    }
}

impl Lineage {
    pub fn latest(&self) -> &Version {
        &self.versions[self.versions.len() - 1]
    }

    pub fn exists(&self) -> bool {
        matches!(self.existence, Existence::Exists)
    }
}

impl Version {
    /// How it differs from the version that a task was made from.
    pub fn revision_of(&self, version: usize) -> Revision {
        let run = self.revisions.partition_point(|&(end, _)| end <= version);
        self.revisions.get(run).map_or(Revision::Same, |&(_, revision)| revision)
    }

    /// Whether its tasks hold anything that another could want.
    pub fn holds_anything(&self) -> bool {
        !self.needs.is_empty() || !self.claims.is_empty()
    }
}

impl Phase {
    pub(super) fn changes_what_exists(&self) -> bool {
        !(self.nodes.is_empty()
            && self.volumes.is_empty()
            && self.removals.is_empty()
            && self.resumptions.is_empty()
            && self.failures.is_empty())
    }

    pub(super) fn only_creates(&self) -> bool {
        !self.changes_what_exists() && self.submissions.iter().all(|submission| submission.version == 0)
    }
}

impl Standing {
    /// Of a node that has not joined yet.
    pub const ABSENT: Standing = Standing { state: State::Down, availability: Availability::Active, is_member: false };

    pub fn of(node: &Node) -> Standing {
        Standing { state: node.state, availability: node.availability, is_member: !node.is_removed }
    }

    pub fn takes_tasks(self) -> bool {
        self.state == State::Ready && self.availability == Availability::Active
    }

    pub fn keeps_tasks(self) -> bool {
        self.state != State::Down && self.availability != Availability::Drain
    }

    /// It is down, and Swarm still waits to hear that its tasks have ended.
    pub fn is_silent(self) -> bool {
        self.is_member && self.state == State::Down
    }
}
