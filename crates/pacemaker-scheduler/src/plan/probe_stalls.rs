//! A probe on a remote node waits for its connection to start again, and that start may in turn wait for the probe.
//!
//! Any other probe waits for nothing that a resource does, and so is on no loop.

use base::diagnostic::Diagnostic;
use pacemaker_cib::ids::{ActionId, NodeId, ResourceId};
use rustc_hash::FxHashSet;

use super::Stall;
use super::graph::ActionKind;
use super::links::step;
use super::orderings::Ordering;
use super::planner::Planner;

impl Planner<'_> {
    pub(super) fn find_probe_stalls(&mut self, orderings: &[Ordering]) {
        let cluster = self.cluster;
        let stalls: Vec<_> = cluster.node_ids().filter_map(|node| self.probe_stall(node, orderings)).collect();
        if let Some(&(_, node, primitive)) = stalls.first() {
            let (node, primitive) = (&cluster.nodes[node], &cluster.resources[primitive]);
            let message = format!(
                "the probe of {} on {} and the connection to that node wait for each other, so the cluster will not \
                 get past them",
                primitive.base_name(),
                node.name
            );
            let remedy = "If it never runs there, ban it from that node with resource-discovery=never.";
            self.diagnostics
                .push(Diagnostic::warning("plan-stalls", primitive.definition.span, message).with_remedy(remedy));
        }
        for (action, node, primitive) in stalls {
            self.stall(action, Stall::Probe(primitive, node));
        }
    }

    /// An action that waits for a probe on the node, and that the connection to the node waits for.
    fn probe_stall(&self, node: NodeId, orderings: &[Ordering]) -> Option<(ActionId, NodeId, ResourceId)> {
        let connection = self.cluster.nodes[node].connection()?;
        let start = self.graph.all(connection, ActionKind::Start).find(|&start| self.graph[start].happens())?;
        let unprobed = Some(self.unprobed_on(node)).filter(|all| !all.is_empty())?;
        let (mut awaited, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(then) = pending.pop() {
            pending.extend(self.graph.awaited(then).map(|input| input.first).filter(|&first| awaited.insert(first)));
        }
        unprobed.into_iter().find_map(|primitive| {
            let mut waiters = self.waiting_for_probe_of(primitive, orderings).into_iter();
            Some((waiters.find(|action| awaited.contains(action) && self.graph[*action].happens())?, node, primitive))
        })
    }

    /// Its start waits for the probe, and so does all that would wait for its stop, since it may be found running.
    fn waiting_for_probe_of(&self, primitive: ResourceId, orderings: &[Ordering]) -> Vec<ActionId> {
        let outermost = self.cluster.outermost(primitive);
        let whole = if self.cluster.resources[outermost].as_clone().is_some() { outermost } else { primitive };
        let parent = self.cluster.resources[primitive].parent.map(|parent| (parent, ActionKind::Stop.completion()));
        let follows_stop = |it: &&Ordering| step(&it.first) == (primitive, ActionKind::Stop) && it.then.0 != primitive;
        let ordered = orderings.iter().filter(follows_stop).map(|it| step(&it.then));
        let steps = [(whole, ActionKind::Start)].into_iter().chain(parent).chain(ordered);
        steps.flat_map(|(resource, kind)| self.graph.all(resource, kind)).collect()
    }
}
