//! The fencings that one CIB of a series calls for.

use base::Text;
use pacemaker_simulate::analysis::Analysis;

use crate::explain::Explainer;

pub(super) struct DueFencing {
    pub node: Text,
    /// A clause that calls the node "it".
    pub cause: String,
    pub is_possible: bool,
}

/// A bundle's replicas are left out, since fencing one is only a restart of its container.
pub(super) fn due_fencings(analysis: &Analysis) -> Vec<DueFencing> {
    let explainer = Explainer::new(analysis);
    let due = explainer.machines().filter_map(|node| {
        let cause = explainer.fencing_cause(node)?.text.to_string();
        let mut planned = analysis.plan().into_iter().flat_map(|plan| &plan.fencings);
        let is_possible = planned.any(|fencing| fencing.node == node && fencing.takes_node_down());
        Some(DueFencing { node: explainer.node_name(node).into(), cause, is_possible })
    });
    due.collect()
}

impl DueFencing {
    /// What follows the node's name.
    pub(super) fn predicate(&self) -> String {
        let DueFencing { cause, .. } = self;
        if self.is_possible {
            format!("is fenced, as {cause}")
        } else {
            format!("must be fenced, as {cause}, and cannot be")
        }
    }
}

pub(super) fn fencing_of<'a>(fencings: &'a [DueFencing], node: &str) -> Option<&'a DueFencing> {
    fencings.iter().find(|fencing| fencing.node == node)
}
