//! What becomes of running tasks when their service is deployed again.

use base::diagnostic::Diagnostic;
use itertools::Itertools;

use crate::model::cluster::Cluster;
use crate::model::filter::Filter;
use crate::model::image::Image;
use crate::model::service::{Deployed, Quota, Revision, Service, ServiceForm};
use crate::model::settings::settings;
use crate::model::verdict::FilterResult;
use crate::schedule::demand::Problem;
use crate::schedule::ledger::Ledger;

/// Compares only what whynode reads. A change to anything else in a task, such as its environment, goes unseen.
pub(super) fn revision(old: &Service, new: &Service) -> Revision {
    let (before, after) = (settings(old), settings(new));
    let amounts = |quota: Quota| (quota.nano_cpus.value, quota.memory.value);
    let images = old.image.as_deref().zip(new.image.as_deref());
    let reserves_otherwise =
        amounts(old.reserved) != amounts(new.reserved) || before.reserve_generic != after.reserve_generic;
    let differences = [
        (reserves_otherwise, "reservations"),
        (images.is_some_and(|(old, new)| !Image::parse(old).is_same(Image::parse(new))), "image"),
        (amounts(old.limits) != amounts(new.limits), "limits"),
        (before.ports != after.ports || old.endpoint != new.endpoint, "ports"),
        (storage(old) != storage(new), "mounts"),
        (before.log_driver != after.log_driver, "log driver"),
        (old.restart != new.restart, "restart policy"),
    ];
    let is_placed_otherwise = before.constraints != after.constraints
        || before.spread != after.spread
        || old.max_per_node.value != new.max_per_node.value;
    match differences.into_iter().find(|&(differs, _)| differs) {
        _ if old.mode.name() != new.mode.name() => Revision::Mode,
        Some((_, setting)) => Revision::Task(setting),
        None if is_placed_otherwise => Revision::Placement,
        None => Revision::Same,
    }
}

/// The targets and drivers of the mounts. Their sources cannot be compared, as deploying rewrites them.
fn storage(service: &Service) -> Vec<&str> {
    let drivers = service.volume_drivers().map(|(driver, _)| driver.as_str());
    service.mounts.iter().map(|mount| mount.target.as_str()).chain(drivers).sorted_unstable().dedup().collect_vec()
}

/// Takes away the running tasks that cannot have their service's settings, so that they are placed anew.
pub(super) fn replace_outdated(cluster: &mut Cluster, notes: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    for service in cluster.services.iter_mut().filter(|service| service.deployed.is_some()) {
        if let Revision::Task(setting) = service.revision {
            // What the old tasks suffered is past.
            service.deployed = Some(Deployed::default());
            notes.push(replace(service, &format!("the stack file changes its {setting}")));
        }
    }
    let may_misfit = |service: &Service| {
        service.deployed.is_some()
            && (service.reserves() || service.host_ports().next().is_some() || service.drivers().next().is_some())
    };
    if cluster.services.iter().any(may_misfit) {
        for (service, node) in misfits(cluster, &Problem::new(cluster)?) {
            let cause = format!("those on {} would not fit there with these settings", cluster.nodes[node].name);
            notes.push(replace(&mut cluster.services[service], &cause));
        }
    }
    Ok(())
}

/// Each service whose tasks a node cannot hold, with that node. Those known to run as they are given get room first.
fn misfits(cluster: &Cluster, problem: &Problem) -> Vec<(usize, usize)> {
    let as_given = |&index: &usize| {
        let service = &cluster.services[index];
        service.origin == ServiceForm::Inspect || service.revision != Revision::Unknown
    };
    let services = || 0..cluster.services.len();
    let mut ledger = Ledger::empty(problem.nodes(), &problem.stock);
    let mut misfits = Vec::new();
    for service in services().filter(as_given).chain(services().filter(|index| !as_given(index))) {
        let demand = &problem.demands[service];
        let is_short = |&node: &usize| {
            demand.kept[node] > 0
                && (demand.fixed[node].get(Filter::Plugin) == FilterResult::Fail
                    || demand.kept[node] > ledger.utmost_room(&problem.stock, &demand.needs, node))
        };
        match (0..problem.nodes()).find(is_short) {
            Some(node) => misfits.push((service, node)),
            None => ledger.add_all(&demand.needs, demand.kept.iter().copied()),
        }
    }
    misfits
}

fn replace(service: &mut Service, cause: &str) -> Diagnostic {
    service.deployed.iter_mut().for_each(|deployed| deployed.tasks.clear());
    let message = format!("the tasks of {} are placed anew, as {cause}", service.name);
    Diagnostic::notice("swarm-tasks-replaced", service.span, message)
        .with_remedy("To see the cluster as it is, give `docker service inspect` output and no stack file.")
}
