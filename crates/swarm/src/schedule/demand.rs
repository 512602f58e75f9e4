//! What each service asks of the cluster, with everything that does not depend on load worked out once.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::limits::SPREAD_GROUPS;
use rustc_hash::FxHashMap;

use crate::model::admission::Manager;
use crate::model::cluster::Cluster;
use crate::model::constraint::{Constraint, Label};
use crate::model::filter::{Filter, FilterResults, has_driver, runs_image};
use crate::model::node::{Availability, Node, State};
use crate::model::service::Rejection;
use crate::model::service::{Mode, Service};
use crate::model::verdict::FilterResult;
use crate::schedule::ledger::{Ledger, Need, Reservable, Stock};
use crate::schedule::size;
use crate::schedule::spread::Spread;

#[derive(Debug)]
pub struct ServiceDemand {
    pub rejection: Option<Rejection>,
    /// One for each of the service's, unless it is rejected.
    pub constraints: Vec<Constraint>,
    /// By constraint, then by node.
    pub matches: Vec<Arc<[FilterResult]>>,
    /// By node, under the filters that do not depend on load.
    pub fixed: Vec<FilterResults>,
    /// The nodes that pass those filters, in the spread's order.
    pub usable: Vec<u32>,
    pub needs: Vec<Need>,
    /// The most tasks on one node.
    pub cap: u32,
    pub spread: Arc<Spread>,
    /// By node, the tasks that the service has already and that stay.
    pub kept: Vec<u32>,
    pub goal: Goal,
    /// Replicas that were stopped, and that the restart policy does not replace.
    pub abandoned: u32,
    /// The nodes that could equally have lost a task when it was scaled down.
    pub shed_ties: Vec<usize>,
}

#[derive(Debug)]
pub enum Goal {
    /// So many tasks in all.
    Replicas(u32),
    /// By node, whether a task is tied to it.
    Global(Vec<bool>),
}

impl ServiceDemand {
    /// How many tasks should run.
    pub fn wanted(&self) -> u32 {
        match &self.goal {
            Goal::Replicas(replicas) => *replicas,
            Goal::Global(tied) => tied.iter().map(|&tied| u32::from(tied)).sum(),
        }
    }

    /// How many tasks the scheduler has to find a node for.
    pub fn missing(&self) -> u32 {
        self.wanted().saturating_sub(self.kept.iter().sum())
    }

    pub fn is_global(&self) -> bool {
        matches!(self.goal, Goal::Global(_))
    }
}

/// A cluster, made ready to be scheduled again and again.
#[derive(Debug)]
pub struct Problem {
    pub demands: Vec<ServiceDemand>,
    pub stock: Stock,
    /// The load of the tasks that stay.
    pub start: Ledger,
}

impl Problem {
    pub fn new(cluster: &Cluster) -> Result<Problem, Diagnostic> {
        size::check(cluster)?;
        let mut builder = DemandBuilder { nodes: &cluster.nodes, ..DemandBuilder::default() };
        let demands: Vec<ServiceDemand> =
            cluster.services.iter().map(|service| builder.demand(service)).collect::<Result<_, _>>()?;
        let mut start = Ledger::empty(cluster.nodes.len(), &builder.stock);
        builder.stock.takers = vec![Vec::new(); builder.stock.resources.len()];
        for (service, demand) in demands.iter().enumerate() {
            start.add_all(&demand.needs, demand.kept.iter().copied());
            for need in demand.needs.iter().filter(|need| need.takes > 0) {
                builder.stock.takers[need.resource].push((service, *need));
            }
        }
        Ok(Problem { demands, stock: builder.stock, start })
    }

    pub fn nodes(&self) -> usize {
        self.start.tasks.len()
    }
}

/// Services tend to share constraints, spreads and resources, so each is worked out once.
#[derive(Default)]
struct DemandBuilder<'a> {
    nodes: &'a [Node],
    manager: Manager<'a>,
    stock: Stock,
    resources: FxHashMap<Reservable, usize>,
    matches: FxHashMap<&'a str, Arc<[FilterResult]>>,
    spreads: FxHashMap<Vec<Label>, Arc<Spread>>,
    groups: usize,
}

impl<'a> DemandBuilder<'a> {
    fn demand(&mut self, service: &'a Service) -> Result<ServiceDemand, Diagnostic> {
        let (constraints, rejection) = match self.manager.admit(service) {
            Ok(constraints) => (constraints, None),
            Err(rejection) => (Vec::new(), Some(rejection)),
        };
        let accepted = rejection.is_none();
        let matches = self.matches(service, &constraints);
        let (fixed, spread) = (self.fixed_verdicts(service, &matches), self.spread(service)?);
        let usable = spread.order.iter().filter(|&&node| fixed[node].overall().admits());
        let mut demand = ServiceDemand {
            usable: usable.map(|&node| node as u32).collect(),
            needs: if accepted { self.needs(service) } else { Vec::new() },
            cap: u32::try_from(service.max_per_node.value).ok().filter(|&cap| cap > 0).unwrap_or(u32::MAX),
            kept: vec![0; self.nodes.len()],
            goal: Goal::Replicas(0),
            abandoned: 0,
            shed_ties: Vec::new(),
            constraints,
            matches,
            fixed,
            spread,
            rejection,
        };
        let stopped = keep_tasks(&mut demand, service, self.nodes);
        if accepted {
            set_goal(&mut demand, service, self.nodes, stopped);
        }
        Ok(demand)
    }

    fn matches(&mut self, service: &'a Service, constraints: &[Constraint]) -> Vec<Arc<[FilterResult]>> {
        let judged = constraints.iter().zip(&service.constraints).map(|(constraint, written)| {
            let judge = || self.nodes.iter().map(|node| constraint.judge(node)).collect();
            self.matches.entry(&written.text).or_insert_with(judge).clone()
        });
        judged.collect()
    }

    fn fixed_verdicts(&self, service: &Service, matches: &[Arc<[FilterResult]>]) -> Vec<FilterResults> {
        let mut common = FilterResults::PASS;
        if !service.is_defined() {
            common.record(Filter::Constraint, FilterResult::Unknown);
        }
        if service.cluster_volumes().next().is_some() {
            common.record(Filter::ClusterVolume, FilterResult::Unknown);
        }
        let mut fixed = vec![common; self.nodes.len()];
        let mut record = |filter: Filter, judge: &dyn Fn(&Node) -> FilterResult| {
            fixed.iter_mut().zip(self.nodes).for_each(|(verdicts, node)| verdicts.record(filter, judge(node)));
        };
        record(Filter::Ready, &|node| FilterResult::of(node.takes_tasks()));
        for (kind, driver, _) in service.drivers() {
            record(Filter::Plugin, &|node| has_driver(node, kind, driver));
        }
        if !service.platforms.is_empty() {
            record(Filter::Platform, &|node| runs_image(node, service));
        }
        for matched in matches {
            fixed
                .iter_mut()
                .zip(&**matched)
                .for_each(|(verdicts, &verdict)| verdicts.record(Filter::Constraint, verdict));
        }
        fixed
    }

    fn needs(&mut self, service: &Service) -> Vec<Need> {
        let mut needs: Vec<Need> = Vec::new();
        let mut positions: FxHashMap<usize, usize> = FxHashMap::default();
        for (resource, least, takes, span) in Need::asked_by(service) {
            let resource = *self.resources.entry(resource).or_insert_with_key(|resource| {
                self.stock.amounts.push(self.nodes.iter().map(|node| resource.amount_on(node)).collect());
                self.stock.resources.push(resource.clone());
                self.stock.resources.len() - 1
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

    fn spread(&mut self, service: &Service) -> Result<Arc<Spread>, Diagnostic> {
        let descriptors = if service.mode.is_global() { &[] } else { &service.spread[..] };
        let labels: Vec<Label> = descriptors.iter().filter_map(|descriptor| Label::parse(&descriptor.text)).collect();
        let spread = match self.spreads.get(&labels) {
            Some(known) => known.clone(),
            None => Arc::new(Spread::new(labels.clone(), self.nodes)?),
        };
        self.spreads.insert(labels, spread.clone());
        self.groups += spread.groups.len() - 1;
        SPREAD_GROUPS.check(self.groups, service.span)?;
        Ok(spread)
    }
}

/// Leaves the tasks that Swarm would leave, and gives the number that it stops.
fn keep_tasks(demand: &mut ServiceDemand, service: &Service, nodes: &[Node]) -> u32 {
    let mut stopped = 0;
    for &(index, tasks) in service.deployed.iter().flat_map(|deployed| &deployed.tasks) {
        let node = &nodes[index];
        // Nobody looks at a paused node's replicas.
        let watched = node.availability == Availability::Active || service.mode.is_global();
        if node.keeps_tasks() && !(watched && demand.fixed[index].get(Filter::Constraint) == FilterResult::Fail) {
            demand.kept[index] = if service.mode.is_global() { 1 } else { tasks };
        } else {
            stopped += tasks;
        }
    }
    stopped
}

fn set_goal(demand: &mut ServiceDemand, service: &Service, nodes: &[Node], stopped: u32) {
    let Some(replicas) = service.mode.tasks() else {
        let tied = |(index, node): (usize, &Node)| {
            let offered = service.is_defined() && demand.fixed[index].get(Filter::Constraint).admits();
            demand.kept[index] > 0 || (offered && gets_global_task(node, service.mode))
        };
        demand.goal = Goal::Global(nodes.iter().enumerate().map(tied).collect());
        return;
    };
    let replicas = u32::try_from(replicas).unwrap_or(u32::MAX);
    if service.abandons_tasks() {
        let earlier = service.deployed.as_ref().map_or(0, |deployed| deployed.abandoned);
        demand.abandoned = (earlier + stopped).min(replicas.saturating_sub(demand.kept.iter().sum()));
    }
    demand.goal = Goal::Replicas(replicas - demand.abandoned);
    demand.shed_ties = shed(&mut demand.kept, replicas);
}

/// Whether a node that meets the constraints gets a task of a global service, which may then have to wait.
pub fn gets_global_task(node: &Node, mode: Mode) -> bool {
    node.availability == Availability::Active
        && if mode.is_job() { node.state == State::Ready } else { node.state != State::Down }
}

/// Scales down, always from a node with the most tasks. Gives the nodes among which the last choice was open.
fn shed(kept: &mut [u32], replicas: u32) -> Vec<usize> {
    let mut excess = kept.iter().sum::<u32>().saturating_sub(replicas) as usize;
    while excess > 0 {
        let most = kept.iter().copied().max().unwrap_or(0);
        let next = kept.iter().copied().filter(|&tasks| tasks < most).max().unwrap_or(0);
        let fullest: Vec<usize> = (0..kept.len()).filter(|&node| kept[node] == most).collect();
        let rounds = (excess / fullest.len()).min((most - next) as usize);
        if rounds == 0 {
            fullest.iter().rev().take(excess).for_each(|&node| kept[node] -= 1);
            return fullest;
        }
        for &node in &fullest {
            kept[node] -= rounds as u32;
        }
        excess -= rounds * fullest.len();
    }
    Vec::new()
}
