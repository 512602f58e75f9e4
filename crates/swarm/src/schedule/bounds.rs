//! Ranges where the input lacks facts. They must hold whatever the missing facts are.

use crate::model::cluster::Cluster;
use crate::model::filter::Filter;
use crate::model::node::Node;
use crate::model::service::Service;
use crate::model::verdict::FilterResult;
use crate::schedule::demand::{Goal, Problem, ServiceDemand, gets_global_task};
use crate::schedule::ledger::Ledger;
use crate::schedule::range::{Basis, Range, Ranges};

/// Replaces the ranges of the first service that depends on a missing fact, and of all after it, by safe bounds.
pub fn widen(cluster: &Cluster, problem: &Problem, order: &[usize], ranges: &mut [Ranges]) {
    let strangers = strangers(cluster, problem);
    let mut heaviest = problem.start.clone();
    let mut in_doubt = false;
    for &index in order {
        let (service, demand) = (&cluster.services[index], &problem.demands[index]);
        let outlook = Outlook { problem, service, demand, nodes: &cluster.nodes, strangers: &strangers };
        if demand.rejection.is_none() && (demand.missing() > 0 || (demand.is_global() && service.is_defined())) {
            let own_doubt = outlook.lacks_facts(&heaviest, &ranges[index]);
            in_doubt |= own_doubt;
            if in_doubt {
                let bounded = outlook.bounds(&heaviest);
                let settled = !own_doubt && bounded.nodes.iter().all(|range| range.is_certain());
                ranges[index] = Ranges { basis: if settled { Basis::Exact } else { Basis::Bounded }, ..bounded };
            }
        }
        let added = ranges[index].nodes.iter().zip(&demand.kept).map(|(range, &kept)| range.high.saturating_sub(kept));
        heaviest.add_all(&demand.needs, added);
    }
}

/// By node, whether it runs tasks whose reservations and ports the input does not show.
pub fn strangers(cluster: &Cluster, problem: &Problem) -> Vec<bool> {
    let mut strangers = vec![false; cluster.nodes.len()];
    for (_, demand) in cluster.services.iter().zip(&problem.demands).filter(|(service, _)| !service.is_defined()) {
        strangers.iter_mut().zip(&demand.kept).for_each(|(stranger, &kept)| *stranger |= kept > 0);
    }
    strangers
}

struct Outlook<'a> {
    problem: &'a Problem,
    service: &'a Service,
    demand: &'a ServiceDemand,
    nodes: &'a [Node],
    strangers: &'a [bool],
}

impl Outlook<'_> {
    fn lacks_facts(&self, heaviest: &Ledger, ranges: &Ranges) -> bool {
        let open = |node: usize| {
            let fixed = self.demand.fixed[node].overall();
            self.utmost(node) > 0 && (fixed.is_open() || self.room_is_open(node, heaviest, ranges.nodes[node].high))
        };
        !self.demand.spread.is_known || (0..self.nodes.len()).any(open)
    }

    /// Whether a missing or rounded amount could change how many tasks fit, up to one more than `tasks`.
    fn room_is_open(&self, node: usize, heaviest: &Ledger, tasks: u32) -> bool {
        let tried = tasks.saturating_add(1).min(if self.demand.is_global() { 1 } else { self.demand.missing() });
        self.demand.needs.iter().filter(|need| need.least > 0).any(|need| {
            let Some(amount) = self.problem.stock.amounts[need.resource][node] else { return true };
            let fitting = |total: i64, load: &Ledger| {
                (total.saturating_sub(load.used(need.resource, node)) / need.least).clamp(0, tried.into())
            };
            let fewest = fitting(amount.value.saturating_sub(amount.rounding), heaviest);
            let most = fitting(amount.value.saturating_add(amount.rounding), &self.problem.start);
            self.strangers[node] || (amount.rounding > 0 && fewest < most)
        })
    }

    /// The most new tasks that a node could take.
    fn utmost(&self, node: usize) -> u32 {
        let Outlook { problem, demand, .. } = *self;
        let allowed = match demand.goal {
            _ if demand.fixed[node].overall() == FilterResult::Fail => 0,
            Goal::Global(_) => {
                u32::from(gets_global_task(&self.nodes[node], self.service.mode) && demand.kept[node] == 0)
            }
            Goal::Replicas(_) => demand.cap.saturating_sub(demand.kept[node]),
        };
        allowed.min(problem.start.utmost_room(&problem.stock, &demand.needs, node))
    }

    /// Whether the node is sure to have room for one more task.
    fn is_sure(&self, node: usize, heaviest: &Ledger) -> bool {
        let verdicts = self.problem.judge(self.demand, self.demand.kept[node], heaviest, node);
        let hidden_load = self.strangers[node] && !self.demand.needs.is_empty();
        self.utmost(node) > 0
            && !hidden_load
            && Filter::ALL.iter().all(|&filter| verdicts.get(filter) == FilterResult::Pass)
    }

    fn bounds(&self, heaviest: &Ledger) -> Ranges {
        let demand = self.demand;
        let utmost: Vec<u32> = (0..self.nodes.len()).map(|node| self.utmost(node)).collect();
        let sure: Vec<u32> = (0..self.nodes.len()).map(|node| self.is_sure(node, heaviest).into()).collect();
        let possible = utmost.iter().map(|&room| u32::from(room > 0)).sum::<u32>();
        let (certain, tasks) = (sure.iter().sum::<u32>(), if demand.is_global() { possible } else { demand.missing() });
        let unlimited = demand.needs.is_empty();
        // A new service without spread or reservations goes round the usable nodes evenly.
        let even = unlimited && demand.spread.labels.is_empty() && demand.kept.iter().all(|&kept| kept == 0);
        let added = |node: usize| match utmost[node] {
            0 => Range::exactly(0),
            _ if demand.is_global() => Range { low: sure[node], high: 1 },
            room if even => Range {
                low: sure[node] * (tasks / possible).min(room),
                high: tasks.div_ceil(certain + 1 - sure[node]).min(room),
            },
            room => Range { low: 0, high: tasks.min(room) },
        };
        let (low, high): (Vec<u32>, Vec<u32>) = (0..self.nodes.len()).map(added).map(|r| (r.low, r.high)).unzip();
        let sure_room = |node: usize| sure[node] * if unlimited { utmost[node] } else { 1 };
        let sure_total = (0..self.nodes.len()).map(sure_room).fold(0, u32::saturating_add).min(tasks);
        let group = |group: usize| {
            let [kept, low, high] = [&demand.kept, &low, &high].map(|counts| demand.spread.total(group, counts));
            let is_whole = demand.spread.members(group).len() == self.nodes.len();
            Range { low: kept + if is_whole { sure_total } else { low }, high: kept + high.min(tasks) }
        };
        let node = |node: usize| Range { low: demand.kept[node] + low[node], high: demand.kept[node] + high[node] };
        Ranges {
            basis: Basis::Bounded,
            nodes: (0..self.nodes.len()).map(node).collect(),
            groups: (0..demand.spread.groups.len()).map(group).collect(),
        }
    }
}
