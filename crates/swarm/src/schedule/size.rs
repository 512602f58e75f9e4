//! The limits that keep the work on a cluster, and its tables, within bounds.

use base::diagnostic::Diagnostic;
use base::limits::{
    NAME, REPLICAS, SPREAD_GROUPS, SPREAD_LEVELS, SWARM_CELLS, SWARM_CHECKS, SWARM_NAME, SWARM_NODES, SWARM_SERVICES,
    SWARM_SETTING, SWARM_TASKS, SWARM_VOLUMES,
};
use base::span::Span;

use crate::model::cluster::Cluster;
use crate::model::service::{MountKind, Service};
use crate::schedule::ledger::Need;

/// The sums over all services, of which only the latest version counts.
#[derive(Default)]
pub(super) struct Size {
    tasks: Sum,
    checks: Sum,
    groups: Sum,
    mounts: usize,
}

#[derive(Default)]
struct Sum {
    parts: Vec<usize>,
    total: usize,
}

impl Sum {
    fn with(&mut self, service: usize, part: usize) -> usize {
        self.parts.resize(self.parts.len().max(service + 1), 0);
        self.total = self.total - std::mem::replace(&mut self.parts[service], part) + part;
        self.total
    }
}

pub(super) fn check_nodes(cluster: &Cluster) -> Result<(), Diagnostic> {
    for (index, node) in cluster.nodes.iter().enumerate() {
        SWARM_NODES.check(index + 1, node.span)?;
        SWARM_NAME.check(node.hostname.len().max(node.id.len()), node.span)?;
    }
    let span = cluster.volumes.last().map_or(Span::NOWHERE, |volume| volume.span);
    SWARM_VOLUMES.check(cluster.volumes.len() * cluster.nodes.len(), span)
}

impl Size {
    pub(super) fn add(&mut self, cluster: &Cluster, index: usize, service: &Service) -> Result<(), Diagnostic> {
        let (nodes, span) = (cluster.nodes.len().max(1), service.span);
        SWARM_SERVICES.check(index + 1, span)?;
        SWARM_CELLS.check((index + 1) * nodes, span)?;
        check_texts(service)?;
        SPREAD_LEVELS.check(service.spread.len(), span)?;

        let replicas = service.mode.tasks().map_or(0, |tasks| usize::try_from(tasks).unwrap_or(usize::MAX));
        REPLICAS.check(replicas, span)?;
        SWARM_TASKS.check(self.tasks.with(index, replicas), span)?;

        self.mounts += service.cluster_volumes().count();
        SWARM_VOLUMES.check(self.mounts.saturating_mul(cluster.volumes.len()), span)?;
        let listed = service.constraints.len() + service.spread.len() + service.platforms.len();
        let volumes: usize = service.cluster_volumes().map(|mount| cluster.volumes_for(mount).count().max(1)).sum();
        let settings = listed + service.volume_drivers().count() + volumes + Need::asked_by(service).len();
        SWARM_CELLS.check(settings.saturating_mul(nodes), span)?;
        SWARM_CHECKS.check(self.checks.with(index, settings * nodes), span)
    }

    pub(super) fn add_groups(&mut self, index: usize, groups: usize, span: Span) -> Result<(), Diagnostic> {
        SPREAD_GROUPS.check(self.groups.with(index, groups), span)
    }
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
