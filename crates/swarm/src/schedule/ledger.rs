//! What the nodes have, and what their tasks have taken of it.

use base::Text;
use base::span::Span;
use rustc_hash::FxHashMap;

use crate::model::filter::Filter;
use crate::model::node::{Amount, Node};
use crate::model::service::{Service, Socket};
use crate::model::verdict::FilterResult;
use crate::schedule::chance::mix;

/// Anything that tasks use up. A host port is a resource of which every node has one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reservable {
    Cpu,
    Memory,
    Generic(Text),
    Port(Socket),
}

impl Reservable {
    pub fn filter(&self) -> Filter {
        if matches!(self, Reservable::Port(_)) { Filter::HostPort } else { Filter::Resources }
    }

    pub fn amount_on(&self, node: &Node) -> Option<Amount> {
        match self {
            Reservable::Cpu => node.nano_cpus,
            Reservable::Memory => node.memory,
            Reservable::Generic(kind) => {
                let offered = node.generic.as_ref()?;
                Some(Amount::exact(offered.binary_search_by(|(own, _)| own.cmp(kind)).map_or(0, |at| offered[at].1)))
            }
            Reservable::Port(_) => Some(Amount::exact(1)),
        }
    }
}

/// What one task asks of one resource.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// Its position in the stock.
    pub resource: usize,
    /// How much must be free.
    pub least: i64,
    /// How much the task then holds.
    pub takes: i64,
    pub span: Span,
}

impl Need {
    /// The `least` of a need that nothing satisfies.
    pub const IMPOSSIBLE: i64 = i64::MAX;

    /// The largest amount of which all that these take is a multiple.
    pub fn grain<'a>(needs: impl Iterator<Item = &'a Need>) -> i64 {
        fn common_divisor(a: i64, b: i64) -> i64 {
            if b <= 0 { a } else { common_divisor(b, a % b) }
        }
        needs.map(|need| need.takes).fold(0, common_divisor).max(1)
    }

    /// Each resource that a service asks for, with the amount that must be free and the amount taken.
    pub fn asked_by(service: &Service) -> Vec<(Reservable, i64, i64, Span)> {
        let mut asked = Vec::new();
        if service.reserves() {
            // Both are tested even if only one is set, which matters on a node that is overcommitted.
            let quota = [(Reservable::Cpu, service.reserved.nano_cpus), (Reservable::Memory, service.reserved.memory)];
            asked.extend(quota.map(|(resource, amount)| (resource, amount.value, amount.value, amount.span)));
        }
        for request in &service.generic {
            let (least, takes) = request.count.map_or((Need::IMPOSSIBLE, 0), |count| (count.max(1), count.max(0)));
            asked.push((Reservable::Generic(request.kind.clone()), least, takes, request.span));
        }
        asked.extend(service.host_ports().map(|port| (Reservable::Port(port.published), 1, 1, port.span)));
        asked
    }
}

/// The resources that some service asks for, and how much of each every node has.
#[derive(Debug, Default)]
pub struct Stock {
    pub resources: Vec<Reservable>,
    /// By resource, then by node.
    pub amounts: Vec<Vec<Option<Amount>>>,
    positions: FxHashMap<Reservable, usize>,
}

impl Stock {
    /// What each of a service's tasks needs. Resources that are new get a position.
    pub(super) fn needs(&mut self, service: &Service) -> Vec<Need> {
        let mut needs: Vec<Need> = Vec::new();
        let mut positions: FxHashMap<usize, usize> = FxHashMap::default();
        for (resource, least, takes, span) in Need::asked_by(service) {
            let resource = *self.positions.entry(resource).or_insert_with_key(|resource| {
                self.resources.push(resource.clone());
                self.resources.len() - 1
            });
            // A kind that is asked for twice is tested twice and taken twice.
            let position = *positions.entry(resource).or_insert(needs.len());
            match needs.get_mut(position) {
                Some(need) => (need.least, need.takes) = (need.least.max(least), need.takes.saturating_add(takes)),
                None => needs.push(Need { resource, least, takes, span }),
            }
        }
        needs
    }

    /// Finds the amounts, once all resources are known.
    pub(super) fn measure(&mut self, nodes: &[Node]) {
        let amounts = |resource: &Reservable| nodes.iter().map(|node| resource.amount_on(node)).collect();
        self.amounts = self.resources.iter().map(amounts).collect();
    }
}

/// The load on every node at one moment.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// Of all services, by node.
    pub tasks: Vec<u32>,
    /// By resource, then by node.
    used: Vec<i64>,
}

impl Ledger {
    pub fn empty(nodes: usize, stock: &Stock) -> Ledger {
        Ledger { tasks: vec![0; nodes], used: vec![0; nodes * stock.resources.len()] }
    }

    /// How many numbers it holds, as a measure of the work of copying it.
    pub fn size(&self) -> usize {
        self.tasks.len() + self.used.len()
    }

    pub fn used(&self, resource: usize, node: usize) -> i64 {
        self.used[resource * self.tasks.len() + node]
    }

    pub fn add(&mut self, needs: &[Need], node: usize, tasks: u32) {
        let nodes = self.tasks.len();
        self.tasks[node] = self.tasks[node].saturating_add(tasks);
        for need in needs {
            let used = &mut self.used[need.resource * nodes + node];
            *used = used.saturating_add(need.takes.saturating_mul(tasks.into()));
        }
    }

    /// Frees what one task held.
    pub(super) fn release(&mut self, needs: &[Need], node: usize) {
        for need in needs {
            let used = &mut self.used[need.resource * self.tasks.len() + node];
            *used = used.saturating_sub(need.takes);
        }
    }

    /// Adds so many tasks on each node.
    pub fn add_all(&mut self, needs: &[Need], tasks: impl IntoIterator<Item = u32>) {
        for (node, tasks) in tasks.into_iter().enumerate().filter(|&(_, tasks)| tasks > 0) {
            self.add(needs, node, tasks);
        }
    }

    /// How many more tasks fit on a node, which is taken to have plenty of whatever the input does not show.
    pub fn room(&self, stock: &Stock, needs: &[Need], node: usize) -> u32 {
        self.room_with(stock, needs, node, |amount| amount.value)
    }

    /// The room that the node has if every rounded amount was rounded down.
    pub fn utmost_room(&self, stock: &Stock, needs: &[Need], node: usize) -> u32 {
        self.room_with(stock, needs, node, |amount| amount.value.saturating_add(amount.rounding))
    }

    fn room_with(&self, stock: &Stock, needs: &[Need], node: usize, read: impl Fn(Amount) -> i64) -> u32 {
        let room = |need: &Need| {
            let total = stock.amounts[need.resource][node].map_or(i64::MAX, &read).min(Need::IMPOSSIBLE - 1);
            let spare = total.saturating_sub(self.used(need.resource, node)).saturating_sub(need.least);
            match spare.checked_div(need.takes) {
                _ if spare < 0 => 0,
                Some(more) => u32::try_from(more).map_or(u32::MAX, |more| more.saturating_add(1)),
                None => u32::MAX,
            }
        };
        needs.iter().map(room).min().unwrap_or(u32::MAX)
    }

    /// Whether one more task's need is met on a node, leaving so much of the load `aside`.
    pub fn judge(&self, stock: &Stock, need: &Need, node: usize, aside: i64) -> FilterResult {
        let used = self.used(need.resource, node).saturating_sub(aside);
        let Some(Amount { value, rounding }) = stock.amounts[need.resource][node] else {
            return match need.least {
                Need::IMPOSSIBLE => FilterResult::Fail,
                0 => FilterResult::Pass,
                _ => FilterResult::Unknown,
            };
        };
        match value.min(Need::IMPOSSIBLE - 1).saturating_sub(used).saturating_sub(need.least) {
            spare if spare >= rounding => FilterResult::Pass,
            0.. => FilterResult::Unknown,
            spare if spare >= -rounding => FilterResult::Unlikely,
            _ => FilterResult::Fail,
        }
    }

    /// Mixes a node's load into a hash.
    pub fn fingerprint(&self, node: usize, hash: u64) -> u64 {
        let used = self.used.iter().skip(node).step_by(self.tasks.len());
        used.fold(mix(hash, self.tasks[node].into()), |hash, &used| mix(hash, used as u64))
    }
}
