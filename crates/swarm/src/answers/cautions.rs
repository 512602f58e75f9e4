//! Harm that a fix may do beyond placement, which no trial can show.

use report::Change;

use crate::answers::lint::constraints::same_architecture;
use crate::answers::placement::{Placed, Placement};
use crate::model::constraint::{Constraint, Key};

/// For changes that put a service on a node, and that lead to `after`.
pub(super) fn cautions(placed: Placed<'_>, node: usize, changes: &[Change], after: &Placement) -> Vec<String> {
    let (name, host) = (placed.name(), &after.cluster.nodes[node]);
    let caution = |change: &Change| match change {
        Change::Disable { constraint, .. } => {
            let Constraint { key, value, .. } = Constraint::parse(constraint).ok()?;
            let is_meant = key.value_on(host).is_some_and(|reported| same_architecture(&value, reported));
            (matches!(key, Key::Os | Key::Architecture) && placed.service.platforms.is_empty() && !is_meant)
                .then(|| format!("The image of {name} may not be built for the platform of {}.", host.name))
        }
        Change::Promote { .. } => {
            let managers = after.cluster.quorum(&[]).managers;
            managers
                .is_multiple_of(2)
                .then(|| format!("Losing {} of {managers} managers loses quorum: keep an odd number.", managers / 2))
        }
        Change::Scale { replicas: 2.., .. } => Some(format!("It must be safe for {name} to run more tasks at once.")),
        _ => None,
    };
    let mut cautions: Vec<String> = changes.iter().filter_map(caution).collect();
    cautions.dedup();
    cautions.extend(after.services().filter_map(data_left_behind));
    cautions
}

fn data_left_behind(placed: Placed<'_>) -> Option<String> {
    placed.departures().next().and(placed.arrivals().next())?;
    let data = placed.service.local_data()?;
    Some(format!("{} starts again without the data of {data}, unless the storage is shared.", placed.name()))
}
