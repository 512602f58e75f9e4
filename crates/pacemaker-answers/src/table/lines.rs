//! What each row of the table stands for.

use pacemaker_cib::ids::ResourceId;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::fate::Fate;
use pacemaker_simulate::analysis::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Resource(ResourceId),
    /// Of a promotable clone or bundle.
    Promotion(ResourceId),
    /// Of a bundle, by number.
    Replica(ResourceId, usize),
}

impl Line {
    pub fn resource(self) -> ResourceId {
        let (Line::Resource(id) | Line::Promotion(id) | Line::Replica(id, _)) = self;
        id
    }

    /// Ids hold no spaces, so no two keys are alike.
    pub fn key(self, cluster: &Cluster) -> String {
        let name = &cluster.resources[self.resource()].name;
        match self {
            Line::Resource(_) => name.to_string(),
            Line::Promotion(_) => format!("{name} promotion"),
            Line::Replica(_, number) => format!("{name} replica {number}"),
        }
    }

    pub fn from_key(cluster: &Cluster, key: &str) -> Option<Line> {
        if let Some(resource) = cluster.resource_named(key) {
            return Some(Line::Resource(resource));
        }
        if let Some(name) = key.strip_suffix(" promotion") {
            return cluster.resource_named(name).map(Line::Promotion);
        }
        let (name, number) = key.rsplit_once(" replica ")?;
        Some(Line::Replica(cluster.resource_named(name)?, number.parse().ok()?))
    }

    pub(super) fn fate(self, analysis: &Analysis) -> Fate {
        match self {
            Line::Resource(id) | Line::Promotion(id) => analysis.fate(id).clone(),
            Line::Replica(bundle, number) => analysis.replica_fate(bundle, number),
        }
    }
}

/// In the order of the configuration, each with its depth. Orphans that are stopped are left out.
pub(super) fn lines(analysis: &Analysis) -> Vec<(Line, usize)> {
    let mut roots = analysis.schedule.cluster.top_level.clone();
    roots.sort_unstable();
    let mut lines = Vec::new();
    for root in roots {
        add(analysis, root, 0, &mut lines);
    }
    lines
}

fn add(analysis: &Analysis, id: ResourceId, depth: usize, lines: &mut Vec<(Line, usize)>) {
    let cluster = &analysis.schedule.cluster;
    let resource = &cluster.resources[id];
    if resource.is_orphan() && analysis.fate(id).now.is_empty() {
        return;
    }
    lines.push((Line::Resource(id), depth));
    let clone = resource.as_bundle().map_or(resource.as_clone().map(|_| id), |bundle| bundle.clone);
    if clone.is_some_and(|clone| cluster.resources[clone].settings.promotable) {
        lines.push((Line::Promotion(id), depth + 1));
    }
    let Some(bundle) = resource.as_bundle() else {
        return resource.children.iter().for_each(|&child| add(analysis, child, depth + 1, lines));
    };
    for (number, replica) in bundle.replicas.iter().enumerate() {
        lines.push((Line::Replica(id, number), depth + 1));
        let (connection, instance) = replica.guest.map(|guest| (guest.connection, guest.instance)).unzip();
        let parts = [Some(replica.container), replica.address, connection, instance];
        lines.extend(parts.into_iter().flatten().map(|part| (Line::Resource(part), depth + 2)));
    }
}
