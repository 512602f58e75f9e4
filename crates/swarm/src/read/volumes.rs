//! Cluster volumes, as `docker volume inspect` prints them and as a stack file describes them.

use base::diagnostic::Diagnostic;
use input::value::{MapEntry, Value};

use crate::model::node::{Availability, Labels};
use crate::model::volume::{Sharing, Volume, VolumeScope};
use crate::read::inspect::labels;
use crate::read::stack::declared_name;

const SCOPES: &str = "single or multi";
const SHARINGS: &str = "none, readonly, onewriter or all";

pub(super) fn is_volume(value: &Value) -> bool {
    value.entry("ClusterVolume").is_some() || (value.entry("Mountpoint").is_some() && value.entry("Driver").is_some())
}

/// Nothing for a volume of one node, which bears on no placement.
pub(super) fn inspected(value: &Value) -> Result<Option<Volume>, Diagnostic> {
    let cluster = value.get("ClusterVolume");
    if !cluster.is_set() {
        return Ok(None);
    }
    let (spec, name) = (cluster.get("Spec"), value.get("Name"));
    Ok(Some(Volume {
        name: name.text()?.into(),
        group: spec.get("Group").text()?.into(),
        driver: value.get("Driver").text()?.into(),
        scope: spec.get("AccessMode").get("Scope").word(VolumeScope::parse, SCOPES)?,
        sharing: spec.get("AccessMode").get("Sharing").word(Sharing::parse, SHARINGS)?,
        availability: availability(spec.get("Availability"))?,
        // What was asked for does not count, only what the plugin has made.
        topologies: topologies(cluster.get("Info").get("AccessibleTopology"), "Segments")?,
        published: cluster.get("PublishStatus").list(|status| Ok(status.get("NodeID").text()?.into()))?,
        span: if name.is_set() { name.span } else { value.span },
    }))
}

/// Those that have an `x-cluster-spec`. Each is taken to be reachable wherever it is required to be.
pub(super) fn declared(document: &Value, stack: Option<&str>) -> Result<Vec<Volume>, Diagnostic> {
    let volume = |MapEntry { key, value }: &MapEntry| {
        let spec = value.get("x-cluster-spec");
        Ok(Volume {
            name: declared_name(stack, &key.text, Some(value)),
            group: spec.get("group").text()?.into(),
            driver: value.get("driver").text()?.into(),
            scope: spec.get("access_mode").get("scope").word(VolumeScope::parse, SCOPES)?,
            sharing: spec.get("access_mode").get("sharing").word(Sharing::parse, SHARINGS)?,
            availability: availability(spec.get("availability"))?,
            topologies: topologies(spec.get("accessibility_requirements").get("requisite"), "segments")?,
            published: Vec::new(),
            span: key.span,
        })
    };
    document.get("volumes").entries().iter().filter(|it| it.value.get("x-cluster-spec").is_set()).map(volume).collect()
}

fn availability(value: &Value) -> Result<Availability, Diagnostic> {
    if value.text()?.is_empty() {
        Ok(Availability::Active)
    } else {
        value.word(Availability::parse, "active, pause or drain")
    }
}

fn topologies(list: &Value, key: &str) -> Result<Vec<Labels>, Diagnostic> {
    list.list(|topology| labels(topology.get(key)))
}
