//! The limits that keep the work on a cluster, and its tables, within bounds.

use base::diagnostic::Diagnostic;
use base::limits::{
    NAME, REPLICAS, SPREAD_LEVELS, SWARM_CELLS, SWARM_CHECKS, SWARM_NAME, SWARM_NODES, SWARM_SERVICES, SWARM_SETTING,
    SWARM_TASKS,
};

use crate::model::cluster::Cluster;
use crate::model::service::{MountKind, Service};
use crate::schedule::ledger::Need;

pub(super) fn check(cluster: &Cluster) -> Result<(), Diagnostic> {
    for (index, node) in cluster.nodes.iter().enumerate() {
        SWARM_NODES.check(index + 1, node.span)?;
        SWARM_NAME.check(node.hostname.len().max(node.id.len()), node.span)?;
    }
    let nodes = cluster.nodes.len().max(1);
    let (mut tasks, mut checks) = (0, 0);
    for (index, service) in cluster.services.iter().enumerate() {
        let span = service.span;
        SWARM_SERVICES.check(index + 1, span)?;
        SWARM_CELLS.check((index + 1) * nodes, span)?;
        check_texts(service)?;
        SPREAD_LEVELS.check(service.spread.len(), span)?;

        let replicas = service.mode.tasks().map_or(0, |tasks| usize::try_from(tasks).unwrap_or(usize::MAX));
        REPLICAS.check(replicas, span)?;
        tasks += replicas;
        SWARM_TASKS.check(tasks, span)?;

        let listed = service.constraints.len() + service.spread.len() + service.platforms.len();
        let mounts = service.volume_drivers().count() + service.cluster_volumes().count();
        let cells = (listed + mounts + Need::asked_by(service).len()).saturating_mul(nodes);
        SWARM_CELLS.check(cells, span)?;
        checks += cells;
        SWARM_CHECKS.check(checks, span)?;
    }
    Ok(())
}

fn check_texts(service: &Service) -> Result<(), Diagnostic> {
    SWARM_NAME.check(service.name.len(), service.span)?;
    let mut volumes = service.mounts.iter().filter(|mount| !matches!(mount.kind, MountKind::Bind | MountKind::Other));
    volumes.try_for_each(|volume| NAME.check(volume.source.len(), volume.span))?;
    let written = service.constraints.iter().chain(&service.spread).chain(&service.log_driver);
    let kinds = service.generic.iter().map(|request| (&request.kind, request.span));
    let mut texts = written.map(|written| (&written.text, written.span)).chain(service.volume_drivers()).chain(kinds);
    texts.try_for_each(|(text, span)| SWARM_SETTING.check(text.len(), span))
}
