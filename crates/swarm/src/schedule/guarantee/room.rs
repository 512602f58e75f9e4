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
    /// The most that they take of all the nodes together, in whole nodes.
    total: f64,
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
            let smallest = nodes.iter().filter_map(|&node| amounts[node]).filter(|&amount| amount > 0).min();
            let unit = smallest.unwrap_or(i64::MAX);
            room.resources.push(Contested {
                need: *need,
                taken: (0..amounts.len()).map(taken).collect(),
                grain: Need::grain(needs),
                total: 0.0,
                unit: unit as f64,
                amounts,
            });
        }
        for (_, tenant) in others() {
            if room.resources.iter().all(|it| tenant.takes(it.need.resource) == 0) {
                continue;
            }
            let (tasks, mut largest) = (f64::from(tenant.most_on(nodes)), 0.0);
            for resource in &mut room.resources {
                let share = tasks * tenant.takes(resource.need.resource) as f64 / resource.unit;
                resource.total += share;
                largest = share.max(largest);
            }
            room.crowding += largest;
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
        let loads = |&node: &usize| self.resources.iter().map(|it| it.filling_load(node, tasks)).collect();
        let loads: Vec<Vec<f64>> = nodes.iter().filter_map(loads).collect();
        // Either count errs on the safe side: the one lets a task fill by each resource, the other by its largest.
        let by_each =
            |(at, resource): (usize, &Contested)| filled(loads.iter().map(|it| it[at]).collect(), resource.total);
        let by_each: usize = self.resources.iter().enumerate().map(by_each).sum();
        let lightest = loads.iter().map(|loads| loads.iter().copied().fold(f64::INFINITY, f64::min));
        (loads.len() - by_each.min(filled(lightest.collect(), self.crowding))) as u32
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
}

impl Contested {
    /// The least load, in whole nodes, that leaves a node without room for so many tasks. It is infinite if the others
    /// cannot put that much there, and `None` if the node may lack the room even when it is empty.
    fn filling_load(&self, node: usize, tasks: u32) -> Option<f64> {
        let needed = self.need.takes.saturating_mul((tasks - 1).into()).saturating_add(self.need.least);
        let spare = self.amounts[node]?.checked_sub(needed).filter(|&spare| spare >= 0)?;
        let load = (spare - spare % self.grain).saturating_add(self.grain) as f64 / self.unit;
        Some(if self.taken[node] > spare { load } else { f64::INFINITY })
    }
}

/// How many of the loads can be made up from a total.
fn filled(mut loads: Vec<f64>, total: f64) -> usize {
    loads.sort_by(f64::total_cmp);
    let mut left = total + ROUNDING;
    let is_made_up = |load: &f64| {
        left -= load;
        left >= 0.0
    };
    loads.into_iter().take_while(is_made_up).count()
}
