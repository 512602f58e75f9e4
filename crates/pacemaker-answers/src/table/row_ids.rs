//! What each row of the table stands for.

use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::fate::Fate;
use pacemaker_simulate::analysis::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowId {
    Resource(ResourceId),
    /// Of a promotable clone or bundle.
    Promotion(ResourceId),
    /// Of a bundle, by number.
    Replica(ResourceId, usize),
}

impl RowId {
    pub fn resource(self) -> ResourceId {
        let (RowId::Resource(id) | RowId::Promotion(id) | RowId::Replica(id, _)) = self;
        id
    }

    /// Ids hold no spaces, so no two keys are alike.
    pub fn key(self, cluster: &Cluster) -> String {
        let name = &cluster.resources[self.resource()].name;
        match self {
            RowId::Resource(_) => name.to_string(),
            RowId::Promotion(_) => format!("{name} promotion"),
            RowId::Replica(_, number) => format!("{name} replica {number}"),
        }
    }

    pub fn from_key(cluster: &Cluster, key: &str) -> Option<RowId> {
        if let Some(resource) = cluster.resource_named(key) {
            return Some(RowId::Resource(resource));
        }
        if let Some(name) = key.strip_suffix(" promotion") {
            return cluster.resource_named(name).map(RowId::Promotion);
        }
        let (name, number) = key.rsplit_once(" replica ")?;
        Some(RowId::Replica(cluster.resource_named(name)?, number.parse().ok()?))
    }

    pub(super) fn fate(self, analysis: &Analysis) -> Fate {
        match self {
            RowId::Resource(id) | RowId::Promotion(id) => analysis.fate(id).clone(),
            RowId::Replica(bundle, number) => analysis.replica_fate(bundle, number),
        }
    }
}

/// In the order of the configuration, each with its depth. Orphans that are stopped are left out.
pub(super) fn row_ids(analysis: &Analysis) -> Vec<(RowId, usize)> {
    let mut roots = analysis.schedule.cluster.top_level.clone();
    roots.sort_unstable();
    let mut row_ids = Vec::new();
    for root in roots {
        add(analysis, root, 0, &mut row_ids);
    }
    row_ids
}

fn add(analysis: &Analysis, id: ResourceId, depth: usize, row_ids: &mut Vec<(RowId, usize)>) {
    let cluster = &analysis.schedule.cluster;
    let resource = &cluster.resources[id];
    if resource.is_orphan() && analysis.fate(id).now.is_empty() {
        return;
    }
    row_ids.push((RowId::Resource(id), depth));
    let clone = resource.as_bundle().map_or(resource.as_clone().map(|_| id), |bundle| bundle.clone);
    if clone.is_some_and(|clone| cluster.resources[clone].settings.promotable) {
        row_ids.push((RowId::Promotion(id), depth + 1));
    }
    let Some(bundle) = resource.as_bundle() else {
        return resource.children.iter().for_each(|&child| add(analysis, child, depth + 1, row_ids));
    };
    for (number, replica) in bundle.replicas.iter().enumerate() {
        row_ids.push((RowId::Replica(id, number), depth + 1));
        let (connection, instance) = replica.guest.map(|guest| (guest.connection, guest.instance)).unzip();
        let parts = [Some(replica.container), replica.address, connection, instance];
        row_ids.extend(parts.into_iter().flatten().map(|part| (RowId::Resource(part), depth + 2)));
    }
}
