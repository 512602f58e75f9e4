//! A service's data: what keeps it from a cluster volume, and what it leaves behind on a node.

use base::words::list;
use itertools::Itertools;

use crate::answers::placement::Placed;
use crate::answers::requirement::{Observation, Probe, When, observed};
use crate::model::filter::Filter;
use crate::model::node::Availability;
use crate::model::service::Mount;
use crate::model::verdict::FilterResult;
use crate::schedule::volumes::{Hindrance, User};

/// How many of a group's volumes are spoken of.
const MOST_VOLUMES: usize = 3;

impl Probe<'_> {
    /// Each volume that could serve a mount, with what keeps a task on the node from it.
    fn hindrances(self, mount: &Mount, node: usize) -> impl Iterator<Item = (usize, Option<Hindrance>)> {
        let (placement, own) = (self.placed.placement, self.placed.index);
        let counts = move |user: &User| match (self.when, user.task) {
            (When::After, _) | (_, None) => true,
            _ if placement.world.nodes[user.node].is_silent() => true,
            (_, Some((service, serial))) => {
                service != own && (serial < placement.before.serial || placement.turns[service] < placement.turns[own])
            }
        };
        placement.cluster.volumes_for(mount).map(move |volume| {
            let used = &placement.world.volumes[volume];
            let users = used.users.iter().copied().filter(counts);
            (volume, placement.timeline.volumes[volume].hindrance(used.availability, users, node, mount.read_only))
        })
    }

    pub(super) fn judge_volume(self, mount: &Mount, node: usize) -> FilterResult {
        let verdict = |(volume, hindrance): (usize, Option<Hindrance>)| match hindrance {
            Some(_) => FilterResult::Fail,
            None => self.placed.placement.timeline.volumes[volume].nodes[node],
        };
        self.hindrances(mount, node).map(verdict).max().unwrap_or(FilterResult::Unknown)
    }

    pub(super) fn observe_volume(self, mount: &Mount, node: usize) -> Observation {
        let volumes = &self.placed.placement.cluster.volumes;
        match self.judge_volume(mount, node) {
            FilterResult::Pass => return observed("available", "can have it"),
            FilterResult::Fail => {}
            _ if self.hindrances(mount, node).next().is_none() => {
                return observed("not judged", "is not judged on that point, as the volume was not given");
            }
            _ => return observed("unknown", "is listed without its topology"),
        }
        let hindrances = self.hindrances(mount, node).filter_map(|(volume, hindrance)| Some((volume, hindrance?)));
        let hindrances: Vec<(usize, Hindrance)> = hindrances.collect();
        let reason = |&(volume, hindrance): &(usize, Hindrance)| {
            let subject = if volumes[volume].name == mount.source { "it" } else { volumes[volume].name.as_str() };
            format!("{subject} {}", self.describe(hindrance))
        };
        let more = if hindrances.len() > MOST_VOLUMES { "; and so on" } else { "" };
        let reasons = hindrances.iter().take(MOST_VOLUMES).map(reason).join("; ");
        let brief = list(hindrances.iter().map(|&(_, hindrance)| keyword(hindrance)).unique());
        observed(brief, format!("cannot have it: {reasons}{more}"))
    }

    fn describe(self, hindrance: Hindrance) -> String {
        let cluster = &self.placed.placement.cluster;
        let holder = |user: User| {
            let task = user.task.map_or("a task", |(service, _)| cluster.services[service].name.as_str());
            let is_lost = self.placed.placement.world.nodes[user.node].is_silent();
            let until = if is_lost { ", which is down and holds it until it is back or removed" } else { "" };
            format!("{task} on {}{until}", cluster.nodes[user.node].name)
        };
        match hindrance {
            Hindrance::Unavailable(_) => format!("is {}", keyword(hindrance)),
            Hindrance::OutOfReach => "lies in another topology".to_owned(),
            Hindrance::ReadOnly => "admits only read-only mounts".to_owned(),
            Hindrance::OnAnotherNode(user) => format!("serves one node at a time, and is in use by {}", holder(user)),
            Hindrance::Taken(user) => format!("is not shared, and is in use by {}", holder(user)),
            Hindrance::HasWriter(user) => format!("admits one writer, and that is {}", holder(user)),
        }
    }
}

fn keyword(hindrance: Hindrance) -> &'static str {
    match hindrance {
        Hindrance::Unavailable(Availability::Drain) => "drained",
        Hindrance::Unavailable(_) => "paused",
        Hindrance::OutOfReach => "out of reach",
        Hindrance::ReadOnly => "read-only",
        Hindrance::OnAnotherNode(_) | Hindrance::Taken(_) | Hindrance::HasWriter(_) => "in use",
    }
}

impl Placed<'_> {
    /// Whether the input lacks a cluster volume that it mounts.
    pub fn lacks_volume(self) -> bool {
        self.service.cluster_volumes().count() > self.lineage().latest().claims.len()
    }

    /// The data that a task leaves behind as it moves to another node.
    pub fn data_left(self) -> Option<String> {
        self.departures().next().and(self.arrivals().next())?;
        self.service.local_data().filter(|_| !self.demand.is_global())
    }

    /// Whether tasks that it had are gone and others run, as after scaling to 0 and back, or removing and deploying it.
    fn is_started_anew(self) -> bool {
        let kept = &self.demand.kept;
        self.had().unwrap_or_default().iter().any(|&(node, tasks)| kept[node] < tasks)
            && self.hosts().any(|(node, tasks)| tasks > kept[node])
    }

    /// The data that its new tasks leave behind in other outcomes: Swarm does not prefer the old task's node.
    pub fn data_at_risk(self) -> Option<String> {
        let data = self.service.local_data().filter(|_| !self.demand.is_global())?;
        if !self.is_updated() && !self.is_started_anew() {
            return None;
        }
        let ranges = &self.ranges().nodes;
        let may_move = if let Some(had) = self.had() {
            had.iter().any(|&(node, tasks)| ranges[node].low < tasks)
                && self.placement.nodes().any(|node| ranges[node].high > self.had_on(node))
        } else {
            let suits = |&node: &usize| self.demand.fit.fixed[node].get(Filter::Constraint).admits();
            self.placement.nodes().filter(suits).any(|node| ranges[node].low == 0 && ranges[node].high > 0)
        };
        may_move.then_some(data)
    }
}
