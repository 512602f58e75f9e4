//! Links that bear only on the order of what happens. They are added once it is settled what does.

use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::ids::{ActionId, NodeId};
use rustc_hash::FxHashSet;

use super::graph::{ActionKind, LinkEffect, Method};
use super::planner::Planner;
use super::{Implied, Reason};

/// How far to look for a loop before a link that is only desirable is left out.
const LOOP_SEARCH: usize = 500;

impl Planner<'_> {
    pub(super) fn complete_order(&mut self) {
        for id in self.graph.ids() {
            if self.graph[id].is_notional {
                self.standing(id, None);
            }
            self.free_launcher(id);
        }
        for id in self.graph.ids() {
            if self.graph[id].step == ActionKind::MigrateFrom && self.graph[id].happens() {
                self.hold_migration(id);
            }
        }
        self.probe_through_new_connections();
        self.take_controller_down_last();
    }

    /// A virtual machine or container never waits for what is ordered before it and runs inside it.
    fn free_launcher(&mut self, id: ActionId) {
        let Some(launcher) = self.graph[id].resource.filter(|&it| !self.cluster.resources[it].launched.is_empty())
        else {
            return;
        };
        for index in 0..self.graph[id].inputs.len() {
            let first = &self.graph[self.graph[id].inputs[index].first];
            if first.resource.and(first.node).is_some_and(|node| self.cluster.nodes[node].launcher() == Some(launcher))
            {
                self.graph[id].inputs[index].is_replaced = true;
            }
        }
    }

    /// A migration stands for a stop and a start, and so waits for what they wait for.
    fn hold_migration(&mut self, arrival: ActionId) {
        let Some(primitive) = self.graph[arrival].resource else { return };
        let departure = self.graph.latest(primitive, ActionKind::MigrateTo, None).unwrap_or(arrival);
        let stop_and_start = [ActionKind::Stop, ActionKind::Start].map(|step| self.graph.latest(primitive, step, None));
        let inputs: Vec<_> = stop_and_start.iter().flatten().flat_map(|&id| self.graph[id].inputs.clone()).collect();
        for input in inputs.into_iter().filter(|input| !input.is_replaced) {
            let first = &self.graph[input.first];
            // Of two that migrate, the one that starts first goes first.
            let first = match (first.resource.filter(|_| first.migrates && first.node.is_some()), first.step) {
                _ if first.resource == Some(primitive) => None,
                (Some(other), ActionKind::Start) => self.graph.latest(other, ActionKind::MigrateFrom, None),
                (Some(_), _) => None,
                (None, _) => Some(input.first),
            };
            if let Some(first) = first {
                self.prefer_order(first, departure, input.reason);
            }
        }
    }

    /// What has yet to be probed on a remote node starts only after the connection to that node has.
    fn probe_through_new_connections(&mut self) {
        let cluster = self.cluster;
        for node in cluster.node_ids().filter(|&node| cluster.nodes[node].is_remote()) {
            let connecting =
                cluster.nodes[node].connection().and_then(|id| self.graph.latest(id, ActionKind::Start, None));
            let Some(connecting) = connecting.filter(|&start| self.graph[start].happens()) else { continue };
            for primitive in self.unprobed_on(node) {
                if let Some(start) = self.graph.latest(primitive, ActionKind::Start, None) {
                    self.prefer_order(connecting, start, Implied::Probe.into());
                }
            }
        }
    }

    /// The designated controller sees the others out. Without `concurrent-fencing`, they are fenced one by one.
    fn take_controller_down_last(&mut self) {
        let cluster = self.cluster;
        let is_controller = |node: NodeId| cluster.nodes[node].attributes.get("#is_dc") == Some("true");
        let at_once =
            cluster.options.flag("concurrent-fencing", cluster.cib.has(Behaviour::ConcurrentFencingByDefault));
        let (mut others, mut last): (Vec<ActionId>, _) = (Vec::new(), None);
        for &node in cluster.nodes_by_name().iter().filter(|&&node| !cluster.nodes[node].is_guest()) {
            let ways_down = [ActionKind::Fence(Method::Reboot), ActionKind::Fence(Method::Off), ActionKind::Shutdown];
            match ways_down.iter().find_map(|&step| self.node_actions.get(&(node, step))) {
                Some(&action) if is_controller(node) => last = Some(action),
                action => others.extend(action),
            }
        }
        let fencings: Vec<ActionId> =
            others.iter().copied().filter(|&id| self.graph[id].step != ActionKind::Shutdown).collect();
        for pair in fencings.windows(2).filter(|_| !at_once) {
            self.prefer_order(pair[0], pair[1], Implied::Fencing.into());
        }
        if let Some(last) = last {
            let earlier = if self.graph[last].step == ActionKind::Shutdown { others } else { fencings };
            for first in earlier {
                self.prefer_order(first, last, Implied::Shutdown.into());
            }
        }
    }

    /// Links two actions, unless the first waits for the second already.
    fn prefer_order(&mut self, first: ActionId, then: ActionId, reason: Reason) {
        let (mut pending, mut seen) = (vec![first], FxHashSet::default());
        if !self.graph[then].happens() || self.progress.is_spent() {
            return;
        }
        while let Some(action) = pending.pop() {
            self.progress.spend(10 + self.graph[action].inputs.len());
            if action == then || seen.len() > LOOP_SEARCH {
                return;
            }
            pending.extend(self.graph.awaited(action).map(|input| input.first).filter(|&it| seen.insert(it)));
        }
        self.graph.link(first, then, &[LinkEffect::Precedes], reason);
    }
}
