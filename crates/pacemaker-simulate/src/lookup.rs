//! Finding what a person has named, or saying what they may have meant.

use base::diagnostic::Diagnostic;
use base::words::unknown_name;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::cluster::{Cluster, Origin};

pub fn node_named(cluster: &Cluster, name: &str) -> Result<NodeId, Diagnostic> {
    let known = cluster.nodes.iter().map(|node| node.name.as_str());
    cluster.node_named(name).ok_or_else(|| unknown_name("node", name, known))
}

/// The name of something inside a clone stands for its first instance.
pub fn resource_named(cluster: &Cluster, name: &str) -> Result<ResourceId, Diagnostic> {
    let configured =
        cluster.resources.iter().filter(|it| it.origin == Origin::Configured && it.number.unwrap_or(0) == 0);
    let found = cluster.resource_named(name).or_else(|| cluster.resource_named(&format!("{name}:0")));
    found.ok_or_else(|| unknown_name("resource", name, configured.map(|resource| resource.definition.id.as_str())))
}
