//! An outcome as answers look at it: what each service asks for in the end, and which of its tasks were there before.

use std::sync::Arc;

use crate::model::filter::{Filter, FilterResults};
use crate::model::node::Availability;
use crate::model::policy::Abandonment;
use crate::model::verdict::FilterResult;
use crate::schedule::fit::Fit;
use crate::schedule::ledger::{Ledger, Need};
use crate::schedule::timeline::Timeline;
use crate::schedule::volumes;
use crate::schedule::world::{Census, Slot, World};

#[derive(Debug)]
pub struct ServiceDemand {
    pub fit: Arc<Fit>,
    pub needs: Vec<Need>,
    /// The most tasks on one node.
    pub cap: u32,
    /// By node, the tasks that were there before and stay.
    pub kept: Vec<u32>,
    /// The node and version of each task that runs and that an update has yet to replace, in order of node.
    pub outdated: Vec<(usize, usize)>,
    pub census: Census,
    /// How many tasks should run.
    pub wanted: u32,
    /// The slots that the restart policy leaves empty, with the reason for the first.
    pub abandoned: u32,
    pub abandonment: Option<Abandonment>,
    /// The tasks of a job that have done their work.
    pub completed: u32,
    is_global: bool,
}

/// Every service's demand, and the load of the tasks that were there before.
#[derive(Debug)]
pub struct Demands {
    pub services: Vec<ServiceDemand>,
    pub start: Ledger,
}

impl ServiceDemand {
    /// How many tasks the scheduler had to find a node for.
    pub fn missing(&self) -> u32 {
        self.wanted.saturating_sub(self.kept.iter().sum())
    }

    pub fn is_global(&self) -> bool {
        self.is_global
    }

    /// Every filter's verdict on one more task but that of volumes in use, on a node that has `own` of them.
    pub fn judge(&self, timeline: &Timeline, own: u32, ledger: &Ledger, node: usize) -> FilterResults {
        let (mut verdicts, stock) = (self.fit.fixed[node], &timeline.stock);
        for need in &self.needs {
            verdicts.record(stock.resources[need.resource].filter(), ledger.judge(stock, need, node, 0));
        }
        verdicts.record(Filter::MaxReplicas, FilterResult::of(own < self.cap));
        verdicts
    }

    /// Every filter's verdict on one more task in a world.
    pub fn judge_in(&self, timeline: &Timeline, world: &World, service: usize, node: usize) -> FilterResults {
        let mut verdicts = self.judge(timeline, world.rosters[service].own[node], &world.ledger, node);
        verdicts.record(Filter::Ready, FilterResult::of(world.nodes[node].takes_tasks()));
        let volumes = volumes::choose(timeline, world, timeline.services[service].latest(), node, &mut |_| 0);
        verdicts.record(Filter::ClusterVolume, FilterResult::of(volumes.is_some()));
        verdicts
    }
}

impl Demands {
    /// The tasks that were there before are the first `serials` that were given a node.
    pub fn new(timeline: &Timeline, world: &World, serials: u32) -> Demands {
        let mut start = Ledger::empty(world.nodes.len(), &timeline.stock);
        let services =
            (0..timeline.services.len()).map(|service| demand(timeline, world, service, serials, &mut start));
        Demands { services: services.collect(), start }
    }
}

fn demand(timeline: &Timeline, world: &World, service: usize, serials: u32, start: &mut Ledger) -> ServiceDemand {
    let (lineage, roster) = (&timeline.services[service], &world.rosters[service]);
    let (latest, fit) = (lineage.latest(), timeline.fits[lineage.fit].clone());
    let (mut kept, mut outdated) = (vec![0; world.nodes.len()], Vec::new());
    for (task, node) in roster.tasks().filter_map(|task| Some((task, task.host()?))) {
        let is_outdated = latest.revision_of(task.version).replaces_all();
        if is_outdated {
            outdated.push((node, task.version));
        }
        if is_outdated || task.serial < serials {
            kept[node] += 1;
            start.add(&lineage.versions[task.version].needs, node, 1);
        }
    }
    outdated.sort_unstable();
    let is_global = latest.mode.is_global();
    let is_meant = |&(node, _): &(usize, &Slot)| {
        let is_offered =
            |node: usize| world.nodes[node].keeps_tasks() && world.nodes[node].availability == Availability::Active;
        !is_global || (is_offered(node) && fit.meets_constraints(node))
    };
    let reasons = roster.slots.iter().enumerate().filter(is_meant).filter_map(|(_, slot)| slot.abandonment(lineage));
    let (done, reasons): (Vec<Abandonment>, Vec<Abandonment>) =
        reasons.partition(|&reason| latest.mode.is_job() && reason == Abandonment::Completed);
    ServiceDemand {
        needs: latest.needs.clone(),
        cap: latest.cap,
        census: roster.census(lineage),
        wanted: roster.slots.iter().filter(|slot| !slot.tasks.is_empty()).count() as u32,
        abandoned: reasons.len() as u32,
        abandonment: reasons.first().copied(),
        completed: done.len() as u32,
        fit,
        kept,
        outdated,
        is_global,
    }
}
