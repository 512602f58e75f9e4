//! The room that a service is sure of, wherever the tasks of the others are.

use std::sync::Arc;

use super::Guarantee;
use crate::schedule::ledger::{Ledger, Need};
use crate::schedule::timeline::{Lineage, Timeline, Version};

/// Makes up for the rounding of sums of fractions, on the safe side.
const ROUNDING: f64 = 1e-9;

/// All services, each with the most tasks that it can have on each node.
#[derive(Default)]
pub(super) struct Crowd {
    /// By service.
    tenants: Vec<Tenant>,
    load: Ledger,
    /// By node, whether it may run tasks whose reservations and ports the input does not show.
    strangers: Vec<bool>,
}

struct Tenant {
    /// The most that a task of any version takes.
    needs: Vec<Need>,
    tasks: u32,
    guarantee: Arc<Guarantee>,
}

pub(super) struct Room {
    cap: u32,
    resources: Vec<Contested>,
    /// How many whole nodes the others' tasks amount to, each counted by the resource that it takes most of.
    crowding: f64,
}

/// One resource that a service needs.
struct Contested {
    need: Need,
    /// By node, how much it is sure to have, if the input tells.
    amounts: Vec<Option<i64>>,
    /// By node, the most that the others take.
    taken: Vec<i64>,
    /// What the others take is a multiple of this.
    grain: i64,
    /// The amount that counts as a whole node.
    unit: f64,
}

impl Tenant {
    fn takes(&self, resource: usize) -> i64 {
        self.needs.iter().find(|need| need.resource == resource).map_or(0, |need| need.takes)
    }

    fn most_on(&self, nodes: &[usize]) -> u32 {
        let mut tasks: u32 = 0;
        for &node in nodes {
            tasks = tasks.saturating_add(self.guarantee.nodes[node].high);
            if tasks >= self.tasks {
                return self.tasks;
            }
        }
        tasks
    }
}

impl Crowd {
    pub(super) fn new(timeline: &Timeline, services: &[Arc<Guarantee>]) -> Crowd {
        let nodes = timeline.opening.nodes.len();
        let mut crowd =
            Crowd { tenants: Vec::new(), load: Ledger::empty(nodes, &timeline.stock), strangers: vec![false; nodes] };
        for (lineage, guarantee) in timeline.services.iter().zip(services) {
            let tenant = Tenant { needs: heaviest(lineage), tasks: guarantee.most(), guarantee: Arc::clone(guarantee) };
            crowd.load.add_all(&tenant.needs, guarantee.nodes.iter().map(|range| range.high));
            if lineage.versions.iter().any(|version| !version.is_defined) {
                crowd.strangers.iter_mut().zip(&guarantee.nodes).for_each(|(stranger, it)| *stranger |= it.high > 0);
            }
            crowd.tenants.push(tenant);
        }
        crowd
    }

    /// The room for a version of a service on some nodes.
    pub(super) fn room(&self, timeline: &Timeline, service: usize, version: &Version, nodes: &[usize]) -> Room {
        let mut room = Room { cap: version.cap, resources: Vec::new(), crowding: 0.0 };
        if version.needs.is_empty() {
            return room;
        }
        // Tasks of an earlier version that take more are as much in the way as any other's.
        let own = &self.tenants[service];
        let is_heavier = version.needs.iter().any(|need| own.takes(need.resource) > need.takes);
        let own = Some(own).filter(|_| !is_heavier);
        let others = || self.tenants.iter().enumerate().filter(|&(other, _)| is_heavier || other != service);
        for need in &version.needs {
            let amounts: Vec<Option<i64>> =
                (0..self.strangers.len()).map(|node| self.amount(timeline, need, node)).collect();
            let taken = |node: usize| {
                let held =
                    |own: &Tenant| own.takes(need.resource).saturating_mul(own.guarantee.nodes[node].high.into());
                match self.load.used(need.resource, node) {
                    _ if need.least == 0 => 0,
                    i64::MAX => i64::MAX,
                    used => used - own.map_or(0, held),
                }
            };
            let versions = others().flat_map(|(other, _)| &timeline.services[other].versions);
            let needs = versions.flat_map(|version| &version.needs).filter(|it| it.resource == need.resource);
            let unit = if need.least == 0 { i64::MAX } else { amounts.iter().flatten().copied().fold(1, i64::max) };
            room.resources.push(Contested {
                need: *need,
                taken: (0..amounts.len()).map(taken).collect(),
                grain: Need::grain(needs),
                unit: unit as f64,
                amounts,
            });
        }
        for (_, tenant) in others() {
            let shares = room.resources.iter().map(|it| tenant.takes(it.need.resource) as f64 / it.unit);
            let share = shares.fold(0.0, f64::max);
            room.crowding += if share > 0.0 { share * f64::from(tenant.most_on(nodes)) } else { 0.0 };
        }
        room
    }

    /// A need of nothing fails only on a node that the listed tasks overcommit.
    fn amount(&self, timeline: &Timeline, need: &Need, node: usize) -> Option<i64> {
        let amount = timeline.stock.amounts[need.resource][node].map(|it| it.value.saturating_sub(it.rounding));
        if need.least > 0 {
            return amount.filter(|_| !self.strangers[node]);
        }
        amount.is_none_or(|amount| timeline.opening.ledger.used(need.resource, node) <= amount).then_some(0)
    }
}

fn heaviest(lineage: &Lineage) -> Vec<Need> {
    let mut needs: Vec<Need> = lineage.versions.iter().flat_map(|version| &version.needs).copied().collect();
    needs.sort_by_key(|need| (need.resource, std::cmp::Reverse(need.takes)));
    needs.dedup_by_key(|need| need.resource);
    needs
}

impl Room {
    /// How many of the nodes are sure to have room for so many tasks each. The others' tasks are taken to fill as many
    /// as they can, the easiest first.
    pub(super) fn nodes_with_room(&self, nodes: &[usize], tasks: u32) -> u32 {
        if tasks > self.cap {
            return 0;
        } else if self.resources.is_empty() {
            return nodes.len() as u32;
        }
        let mut loads: Vec<f64> = nodes.iter().filter_map(|&node| self.filling_load(node, tasks)).collect();
        loads.sort_by(f64::total_cmp);
        let mut left = self.crowding + ROUNDING;
        let is_filled = |load: &&f64| {
            left -= **load;
            left >= 0.0
        };
        (loads.len() - loads.iter().take_while(is_filled).count()) as u32
    }

    /// How many tasks the nodes are sure to have room for together, counted until there are `enough`.
    pub(super) fn capacity(&self, nodes: &[usize], enough: u32) -> u32 {
        let mut capacity: u32 = 0;
        for tasks in 1..=enough {
            let more = self.nodes_with_room(nodes, tasks);
            capacity = capacity.saturating_add(more);
            if more == 0 || capacity >= enough {
                break;
            }
        }
        capacity
    }

    /// The least load, in whole nodes, that leaves a node without room for so many tasks. It is infinite if the others
    /// cannot put that much there, and `None` if the node may lack the room even when it is empty.
    fn filling_load(&self, node: usize, tasks: u32) -> Option<f64> {
        let mut least = f64::INFINITY;
        for Contested { need, amounts, taken, grain, unit } in &self.resources {
            let needed = need.takes.saturating_mul((tasks - 1).into()).saturating_add(need.least);
            let spare = amounts[node]?.checked_sub(needed).filter(|&spare| spare >= 0)?;
            if taken[node] > spare {
                least = least.min((spare - spare % grain).saturating_add(*grain) as f64 / unit);
            }
        }
        Some(least)
    }
}
