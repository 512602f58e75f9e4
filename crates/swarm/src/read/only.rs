//! `--only`: one service, beside what runs already.

use base::Text;
use base::diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::model::cluster::Cluster;
use crate::model::script::{Command, Step};
use crate::model::service::Service;

/// Drops every change to another service, and the others that hold nothing. Gives the whole name of the one.
pub(super) fn keep(name: &str, cluster: &mut Cluster, script: &mut Vec<Step>) -> Result<Text, Diagnostic> {
    let versions = cluster.services.iter().chain(script.iter().flat_map(|step| step.command.services()));
    let names = versions.map(|service| &service.name).unique();
    let services = names.map(|name| Service { name: name.clone(), ..Service::default() }).collect();
    let mut all = Cluster { services, ..Cluster::default() };
    let only = all.services.swap_remove(all.find_service(name)?).name;

    cluster.services.retain(|service| service.name == only || service.deployed.is_some() || holds_room(service));
    // A file or a command still tells what the tasks reserve that are only listed.
    let listed = cluster.services.iter().filter(|service| !service.is_defined());
    let mut undescribed: FxHashSet<Text> = listed.map(|service| service.name.clone()).collect();
    let mut is_kept = |service: &mut Service| {
        if service.name == only {
            return true;
        }
        // With another image than its tasks have, it would be updated.
        service.image = None;
        undescribed.remove(&service.name)
    };
    script.retain_mut(|step| match &mut step.command {
        Command::Create(service) => is_kept(service),
        Command::Deploy(services) => {
            services.retain_mut(&mut is_kept);
            !services.is_empty()
        }
        Command::Update(service) => service.name == only,
        Command::Remove(name) => *name == only,
        Command::Node { .. } | Command::Volume { .. } => true,
    });
    Ok(only)
}

fn holds_room(service: &Service) -> bool {
    service.reserves() || service.host_ports().next().is_some() || service.cluster_volumes().next().is_some()
}
