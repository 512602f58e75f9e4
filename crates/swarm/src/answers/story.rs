//! A series of what-ifs. Each is made once the cluster has settled, so tasks stay where Swarm would leave them.

use report::Change;

use crate::model::cluster::Cluster;

#[derive(Debug)]
pub struct Story {
    /// The cluster before the changes, settled.
    pub opening: Cluster,
    /// By service, whether the opening has put it on a node that facts missing from the input could rule out.
    pub guessed: Vec<bool>,
    pub changes: Vec<Change>,
    /// By service, whether a step before the last had a choice of nodes for it.
    pub lucky: Vec<bool>,
}

/// The changes in the steps that Swarm takes them in. One command can change several settings of a service at once.
pub fn steps(changes: &[Change]) -> impl Iterator<Item = &[Change]> {
    fn updated(change: &Change) -> Option<&String> {
        match change {
            Change::Disable { service, .. } => service.as_ref(),
            Change::Constrain { service, .. }
            | Change::MaxPerNode { service, .. }
            | Change::ReserveCpu { service, .. }
            | Change::ReserveMemory { service, .. } => Some(service),
            _ => None,
        }
    }
    changes.chunk_by(|a, b| updated(a).is_some() && updated(a) == updated(b))
}
