//! Whether the managers have their majority, and keep it after one more failure.

use base::diagnostic::Diagnostic;

use crate::model::cluster::{Cluster, Quorum};
use crate::model::what_if::REGAIN_QUORUM;

pub(super) fn unlisted(cluster: &Cluster) -> Option<Diagnostic> {
    let first = cluster.nodes.iter().find(|node| node.is_in_raft()).filter(|_| cluster.lacks_a_manager)?;
    let message =
        "the listed managers have no majority, yet one leads, so another is taken to be missing from the list";
    let remedy =
        "Give all nodes. If there is no other manager, quorum is lost: no change is accepted and no task is replaced.";
    Some(Diagnostic::warning("swarm-manager-unlisted", first.span, message).with_remedy(remedy))
}

pub(super) fn check(cluster: &Cluster) -> Option<Diagnostic> {
    let quorum @ Quorum { managers, reachable } = cluster.quorum(&[]);
    let members = || cluster.nodes.iter().enumerate().filter(|(_, node)| node.is_in_raft());
    let (first, node) = members().find(|(_, node)| !node.votes()).or(members().next())?;
    let absent = cluster.node_list(members().filter(|(_, node)| !node.votes()).map(|(index, _)| index));
    if cluster.assumes_quorum || (Quorum { reachable: reachable.saturating_sub(1), ..quorum }).holds() {
        return None;
    } else if !quorum.holds() {
        let message = format!(
            "quorum is lost: without {absent} the managers have no majority, so no change is accepted and no task is replaced"
        );
        return Some(Diagnostic::error("swarm-quorum-lost", node.span, message).with_remedy(REGAIN_QUORUM));
    }
    let code = "swarm-quorum-at-risk";
    if managers == 1 {
        let message = format!("{} is the only manager, so its failure loses quorum", cluster.nodes[first].name);
        let notice =
            Diagnostic::notice(code, node.span, message).with_remedy("Three managers survive the loss of one.");
        return (cluster.nodes.len() > 1).then_some(notice);
    }
    let message = format!("one more failure of a manager loses quorum: {reachable} of {managers} can be reached");
    let remedy = if absent.is_empty() {
        "Promote a third: two managers survive no more than one does.".to_owned()
    } else {
        format!("Bring back {absent}, or demote what is gone and promote a worker in its place.")
    };
    Some(Diagnostic::warning(code, node.span, message).with_remedy(remedy))
}
