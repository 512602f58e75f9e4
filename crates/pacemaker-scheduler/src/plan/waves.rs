//! Putting the lines of the plan in an order in which they can finish.

use pacemaker_cib::ids::{ActionId, IndexVec, index_vec};

use super::graph::{ActionGraph, ActionKind};
use super::{Entry, Plan};

impl Plan {
    pub(super) fn arrange_in_waves(&mut self) {
        let entries = self.entries.iter_mut().map(|it| (it.last_action, it.blocked, &mut it.wave));
        let fencings = self.fencings.iter_mut().map(|it| (Some(it.action), it.blocked, &mut it.wave));
        let shutdowns = self.shutdowns.iter_mut().map(|it| (Some(it.action), it.blocked, &mut it.wave));
        let (blocked, lines): (Vec<_>, Vec<_>) = entries.chain(fencings).chain(shutdowns).partition(|line| line.1);

        let mut ends_line = index_vec![false; self.graph.ids().len()];
        lines.iter().filter_map(|line| line.0).for_each(|action| ends_line[action] = true);
        let mut depths = Depths::new(&self.graph, ends_line);
        let mut after_all = 0;
        for (action, _, wave) in lines {
            *wave = action.map_or(0, |action| depths.of(action));
            after_all = after_all.max(*wave + 1);
        }
        for (.., wave) in blocked {
            *wave = after_all;
        }
        self.entries.sort_by_key(|it| it.wave);
    }

    /// By entry that takes a service down, the longest chain of others that must go down before it.
    pub fn stop_waves(&self) -> Vec<Option<usize>> {
        let going_down = |entry: &Entry| {
            let steps = [ActionKind::Demote, ActionKind::Stop].into_iter();
            let mut actions = steps.filter_map(|step| self.graph.find(entry.resource, step, entry.from));
            actions.find(|&id| entry.interrupts && self.graph[id].completes() && !self.graph[id].is_notional)
        };
        let stops: Vec<Option<ActionId>> = self.entries.iter().map(going_down).collect();
        let mut ends_line = index_vec![false; self.graph.ids().len()];
        stops.iter().flatten().for_each(|&stop| ends_line[stop] = true);
        let mut depths = Depths::new(&self.graph, ends_line);
        stops.into_iter().map(|stop| stop.map(|stop| depths.of(stop))).collect()
    }

    /// The actions that are carried out, each after all that it waits for.
    pub(super) fn sequence(&self) -> Vec<ActionId> {
        let mut depths = Depths::new(&self.graph, index_vec![true; self.graph.ids().len()]);
        let mut actions: Vec<ActionId> = self.graph.ids().filter(|&id| self.graph[id].completes()).collect();
        for &action in &actions {
            _ = depths.of(action);
        }
        actions.sort_by_key(|&it| depths.depth(it));
        actions
    }
}

/// For each action, the longest chain of lines that must finish before it.
struct Depths<'a> {
    graph: &'a ActionGraph,
    ends_line: IndexVec<ActionId, bool>,
    visits: IndexVec<ActionId, Visit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Begun,
    Depth(usize),
}

impl Depths<'_> {
    fn new(graph: &ActionGraph, ends_line: IndexVec<ActionId, bool>) -> Depths<'_> {
        Depths { graph, visits: index_vec![Visit::NotYet; ends_line.len()], ends_line }
    }

    /// A link that would close a loop is passed over.
    fn of(&mut self, action: ActionId) -> usize {
        let mut pending = vec![(action, false)];
        while let Some((action, has_inputs)) = pending.pop() {
            let inputs = self.graph.awaited(action);
            if has_inputs {
                let depth = inputs.filter_map(|it| Some(self.depth(it.first)? + usize::from(self.ends_line[it.first])));
                self.visits[action] = Visit::Depth(depth.max().unwrap_or(0));
            } else if self.visits[action] == Visit::NotYet {
                self.visits[action] = Visit::Begun;
                pending.push((action, true));
                pending.extend(inputs.map(|input| (input.first, false)));
            }
        }
        self.depth(action).unwrap_or(0)
    }

    fn depth(&self, action: ActionId) -> Option<usize> {
        if let Visit::Depth(depth) = self.visits[action] { Some(depth) } else { None }
    }
}
