//! Which changes to a service replace its tasks.

use itertools::Itertools;

use crate::model::image::Image;
use crate::model::service::{Endpoint, MountKind, PortMode, Quota, Service, Socket, Written};

/// How one version of a service differs from an earlier one, as a task sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revision {
    Same,
    /// Only in where tasks may go. Swarm leaves those whose nodes meet the new constraints.
    Placement,
    /// In this setting of a task, so Swarm replaces them all.
    Task(&'static str),
    /// In no setting that whynode reads, but the update is forced.
    Forced,
}

impl Revision {
    pub fn between(old: &Service, new: &Service) -> Revision {
        if let Some(setting) = changed_setting(old, new) {
            Revision::Task(setting)
        } else if old.forced != new.forced {
            Revision::Forced
        } else if is_placed_otherwise(old, new) {
            // Swarm looks no further, so a task that is spared keeps its old ports too.
            Revision::Placement
        } else if endpoint(old) != endpoint(new) {
            Revision::Task("ports")
        } else {
            Revision::Same
        }
    }

    pub fn replaces_all(self) -> bool {
        matches!(self, Revision::Task(_) | Revision::Forced)
    }
}

fn changed_setting(old: &Service, new: &Service) -> Option<&'static str> {
    let amounts = |quota: Quota| (quota.nano_cpus.value, quota.memory.value);
    let differences = [
        (amounts(old.reserved) != amounts(new.reserved) || generic(old) != generic(new), "reservations"),
        (has_other_image(old, new), "image"),
        (amounts(old.limits) != amounts(new.limits), "limits"),
        (storage(old) != storage(new), "mounts"),
        (!texts(&old.log_driver).eq(texts(&new.log_driver)), "log driver"),
        (old.restart != new.restart, "restart policy"),
    ];
    let digests = new.digests.iter().map(|&(setting, digest)| {
        (old.digests.iter().any(|&(same, earlier)| same == setting && earlier != digest), setting)
    });
    differences.into_iter().chain(digests).find(|&(differs, _)| differs).map(|(_, setting)| setting)
}

pub fn has_other_image(old: &Service, new: &Service) -> bool {
    let images = old.image.as_deref().zip(new.image.as_deref());
    images.is_some_and(|(old, new)| !Image::parse(old).is_same(Image::parse(new)))
}

fn is_placed_otherwise(old: &Service, new: &Service) -> bool {
    !texts(&old.constraints).eq(texts(&new.constraints))
        || !texts(&old.spread).eq(texts(&new.spread))
        || old.max_per_node.value != new.max_per_node.value
}

fn texts<'a>(written: impl IntoIterator<Item = &'a Written>) -> impl Iterator<Item = &'a str> {
    written.into_iter().map(|written| written.text.as_str())
}

fn generic(service: &Service) -> Vec<(&str, Option<i64>)> {
    service.generic.iter().map(|request| (request.kind.as_str(), request.count)).sorted_unstable().collect()
}

/// The target of each mount, with its driver or cluster volume. Other sources cannot be compared, as deploying rewrites them.
fn storage(service: &Service) -> Vec<(&str, &str, bool)> {
    let mounts = service.mounts.iter().map(|mount| {
        let backing = match &mount.kind {
            MountKind::PluginVolume(driver) => driver.as_str(),
            MountKind::Cluster => mount.source.as_str(),
            _ => "",
        };
        (mount.target.as_str(), backing, mount.read_only)
    });
    mounts.sorted_unstable().collect()
}

fn endpoint(service: &Service) -> (Endpoint, Vec<(Socket, bool)>) {
    let ports = service.published_ports().map(|port| (port.published, port.mode == PortMode::Host));
    (service.endpoint, ports.sorted_unstable().collect())
}
