//! A cluster with one possible outcome, and the facts that every report is made from.

mod retelling;

use std::sync::OnceLock;

use base::diagnostic::Diagnostic;

use crate::answers::story::Story;
use crate::model::cluster::Cluster;
use crate::model::filter::{FilterResults, complaint, no_suitable_node};
use crate::model::service::{Deployed, Plight, Service};
use crate::model::verdict::FilterResult;
use crate::schedule::chance::Dice;
use crate::schedule::demand::{Goal, Problem, ServiceDemand};
use crate::schedule::ledger::{Ledger, Need};
use crate::schedule::range::{Basis, Range, Ranges};
use crate::schedule::survey::survey;
use crate::schedule::{Tasks, bounds};

#[derive(Debug)]
pub struct Placement {
    pub cluster: Cluster,
    pub problem: Problem,
    /// The services in the order in which they are placed.
    pub order: Vec<usize>,
    /// By service, its position in `order`.
    pub turns: Vec<usize>,
    /// The outcome that is shown. It is the same on every run.
    pub tasks: Tasks,
    /// The load when all services are in.
    pub end: Ledger,
    /// By node, whether it runs tasks whose reservations and ports the input does not show.
    pub strangers: Vec<bool>,
    pub scope: Scope,
    /// The what-ifs that led here.
    pub story: Option<Story>,
    ranges: OnceLock<Vec<Ranges>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    OneOutcome,
    AllOutcomes,
}

/// The load just before a service is placed.
#[derive(Clone, Debug)]
pub struct LoadBefore {
    pub shown: Ledger,
    /// The lightest and heaviest that it can be, where missing facts leave earlier services in doubt.
    extremes: Option<[Ledger; 2]>,
}

impl Placement {
    pub fn new(cluster: Cluster, scope: Scope) -> Result<Placement, Diagnostic> {
        Placement::drawn(cluster, scope, &mut Dice::new(0))
    }

    pub fn drawn(cluster: Cluster, scope: Scope, dice: &mut Dice) -> Result<Placement, Diagnostic> {
        let problem = Problem::new(&cluster)?;
        let order = problem.order(|service| cluster.services[service].deployed.is_some());
        let mut turns = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &service)| turns[service] = turn);
        let tasks = problem.run(if cluster.leaderless { &[] } else { &order }, dice);
        let (end, strangers) = (problem.ledger_of(&tasks), bounds::strangers(&cluster, &problem));
        Ok(Placement {
            cluster,
            problem,
            order,
            turns,
            tasks,
            end,
            strangers,
            scope,
            story: None,
            ranges: OnceLock::new(),
        })
    }

    pub fn service(&self, index: usize) -> Placed<'_> {
        let (service, demand) = (&self.cluster.services[index], &self.problem.demands[index]);
        Placed { placement: self, index, service, demand, tasks: &self.tasks[index] }
    }

    pub fn services(&self) -> impl Iterator<Item = Placed<'_>> {
        (0..self.tasks.len()).map(|index| self.service(index))
    }

    pub fn find(&self, name: &str) -> Result<Placed<'_>, Diagnostic> {
        Ok(self.service(self.cluster.find_service(name)?))
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.cluster.nodes.len()
    }

    /// The services that get their turn, which takes a leader.
    pub fn scheduled(&self) -> &[usize] {
        if self.cluster.leaderless { &[] } else { &self.order }
    }

    fn ranges(&self) -> &[Ranges] {
        self.ranges.get_or_init(|| {
            if self.scope == Scope::OneOutcome {
                return self.services().map(|placed| Ranges::of_one(placed.demand, placed.tasks)).collect();
            }
            let mut ranges = survey(&self.cluster, &self.problem, self.scheduled(), &self.tasks);
            self.story.iter().for_each(|story| story.cover_earlier_luck(self, &mut ranges));
            ranges
        })
    }

    /// The cluster with the shown outcome as its running tasks.
    pub fn settled(&self) -> Cluster {
        let mut cluster = self.cluster.clone();
        for (service, placed) in cluster.services.iter_mut().zip(self.services()) {
            if placed.demand.rejection.is_none() {
                let (abandoned, waiting) = (placed.demand.abandoned, service.stranded().cloned());
                // A change may end a stall, but not what makes a task fail where it is.
                let setback = placed.setback_of(Plight::Failing).cloned();
                service.deployed = Some(Deployed { tasks: placed.hosts().collect(), abandoned, waiting, setback });
            }
        }
        cluster
    }
}

/// Finds the load that each service meets, without starting from the first service every time.
pub struct LoadReplay<'a> {
    placement: &'a Placement,
    /// Moments reached so far, each with its turn. Services are asked for in input order, which interleaves a few
    /// runs of the order of placement, so a few of these serve them all.
    reached: Vec<(usize, LoadBefore)>,
}

impl LoadReplay<'_> {
    pub fn new(placement: &Placement) -> LoadReplay<'_> {
        LoadReplay { placement, reached: Vec::new() }
    }

    pub fn before(&mut self, service: usize) -> &LoadBefore {
        let LoadReplay { placement, reached } = self;
        let goal = placement.turns[service];
        let nearest = (0..reached.len()).filter(|&at| reached[at].0 <= goal).max_by_key(|&at| reached[at].0);
        let nearest = nearest.unwrap_or_else(|| {
            reached.push((0, LoadBefore { shown: placement.problem.start.clone(), extremes: None }));
            reached.len() - 1
        });
        let (turn, moment) = &mut reached[nearest];
        placement.order[*turn..goal].iter().for_each(|&earlier| moment.pass(placement.service(earlier)));
        *turn = goal;
        moment
    }
}

impl LoadBefore {
    fn pass(&mut self, placed: Placed<'_>) {
        let (ServiceDemand { needs, kept, .. }, ranges) = (placed.demand, placed.ranges());
        if ranges.basis == Basis::Bounded && self.extremes.is_none() {
            self.extremes = Some([self.shown.clone(), self.shown.clone()]);
        }
        if let Some([lightest, heaviest]) = &mut self.extremes {
            lightest.add_all(needs, ranges.nodes.iter().zip(kept).map(|(range, &kept)| range.low.saturating_sub(kept)));
            heaviest
                .add_all(needs, ranges.nodes.iter().zip(kept).map(|(range, &kept)| range.high.saturating_sub(kept)));
        }
        self.shown.add_all(needs, placed.tasks.iter().zip(kept).map(|(tasks, kept)| tasks - kept));
    }
}

/// One service of a placement.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub placement: &'a Placement,
    pub index: usize,
    pub service: &'a Service,
    pub demand: &'a ServiceDemand,
    /// By node.
    pub tasks: &'a [u32],
}

impl<'a> Placed<'a> {
    pub fn name(self) -> &'a str {
        &self.service.name
    }

    pub fn running(self) -> u32 {
        self.tasks.iter().sum()
    }

    pub fn pending(self) -> u32 {
        self.demand.wanted().saturating_sub(self.running()) + self.stranded()
    }

    fn stranded(self) -> u32 {
        self.service.stranded().map_or(0, |waiting| waiting.tasks)
    }

    /// How many tasks were asked for, those that will not be restarted included.
    pub fn asked(self) -> u32 {
        self.demand.wanted() + self.demand.abandoned + self.stranded()
    }

    /// Each node that has tasks, with their number.
    pub fn hosts(self) -> impl Iterator<Item = (usize, u32)> {
        self.tasks.iter().copied().enumerate().filter(|&(_, tasks)| tasks > 0)
    }

    /// Its tasks as the input or the outcome before the what-ifs has them, in the order of the nodes.
    pub fn had(self) -> Option<&'a [(usize, u32)]> {
        let earlier = self.placement.story.as_ref().map_or(self.service, |story| &story.opening.services[self.index]);
        earlier.deployed.as_ref().map(|deployed| &deployed.tasks[..])
    }

    /// The nodes that have fewer of its tasks than they had, with the difference.
    pub fn departures(self) -> impl Iterator<Item = (usize, u32)> {
        let gone = move |&(node, had): &(usize, u32)| (node, had.saturating_sub(self.tasks[node]));
        self.had().unwrap_or_default().iter().map(gone).filter(|&(_, gone)| gone > 0)
    }

    /// The nodes that have more of its tasks than they had.
    pub fn arrivals(self) -> impl Iterator<Item = usize> {
        let had = self.had().unwrap_or_default();
        let had_on = move |node: usize| had.binary_search_by_key(&node, |&(node, _)| node).map_or(0, |at| had[at].1);
        self.hosts().filter(move |&(node, tasks)| tasks > had_on(node)).map(|(node, _)| node)
    }

    pub fn ranges(self) -> &'a Ranges {
        &self.placement.ranges()[self.index]
    }

    pub fn running_range(self) -> Range {
        self.ranges().groups[0]
    }

    /// Whether a node passes the filters that do not depend on load.
    pub fn may_use(self, node: usize) -> bool {
        self.demand.fixed[node].overall().admits()
    }

    /// The nodes that do, in the order of the input.
    pub fn usable(self) -> impl Iterator<Item = usize> {
        self.placement.nodes().filter(move |&node| self.may_use(node))
    }

    pub fn moment(self) -> LoadBefore {
        LoadReplay::new(self.placement).before(self.index).clone()
    }

    /// Whether a node could take a first task of this service.
    #[inline]
    pub fn verdicts(self, moment: &LoadBefore, node: usize) -> FilterResults {
        let mut verdicts = self.demand.fixed[node];
        for need in &self.demand.needs {
            let filter = self.placement.problem.stock.resources[need.resource].filter();
            verdicts.record(filter, self.judge_need(need, moment, node));
        }
        verdicts
    }

    pub fn judge_need(self, need: &Need, moment: &LoadBefore, node: usize) -> FilterResult {
        let judge = |ledger: &Ledger| ledger.judge(&self.placement.problem.stock, need, node, self.demand.kept[node]);
        let shown = judge(&moment.shown);
        let [best, worst] = moment.extremes.as_ref().map_or([shown; 2], |extremes| extremes.each_ref().map(judge));
        let hidden_load = self.placement.strangers[node] && need.least > 0 && self.demand.kept[node] == 0;
        match shown {
            FilterResult::Fail if best != FilterResult::Fail => FilterResult::Unlikely,
            FilterResult::Pass if worst != FilterResult::Pass || hidden_load => FilterResult::Unknown,
            settled => settled,
        }
    }

    /// Whether a node could take one more task, once all services are in.
    pub fn final_verdicts(self, node: usize) -> FilterResults {
        self.placement.problem.judge(self.demand, self.tasks[node], &self.placement.end, node)
    }

    /// Whether a global service's task is tied to a node and cannot start there.
    pub fn waits_on(self, node: usize) -> bool {
        matches!(&self.demand.goal, Goal::Global(tied) if tied[node] && self.tasks[node] == 0)
    }

    /// What Swarm would say of a replicated service's pending tasks. It tries them again as the cluster changes, so a
    /// later service can rewrite this.
    pub fn message(self) -> Option<String> {
        if let Some(waiting) = self.service.stranded() {
            return waiting.error.as_ref().map(|error| error.to_string());
        }
        if self.demand.is_global() || self.pending() == 0 || self.placement.cluster.leaderless {
            return None;
        }
        Some(no_suitable_node(self.placement.nodes().filter_map(|node| self.final_verdicts(node).blamed())))
    }

    /// What Swarm would say of a global service's pending task.
    pub fn message_on(self, node: usize) -> Option<String> {
        if self.waits_on(node) { Some(complaint(self.final_verdicts(node).blamed()?, 1)) } else { None }
    }
}
