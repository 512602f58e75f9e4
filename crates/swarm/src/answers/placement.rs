//! A cluster with one possible outcome, and the facts that every report is made from.

use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use report::Change;

use crate::answers::requirement::{Probe, When};
use crate::model::cluster::Cluster;
use crate::model::filter::{Filter, FilterResults, complaint, no_suitable_node};
use crate::model::script::Step;
use crate::model::service::{Rejection, Service};
use crate::model::verdict::FilterResult;
use crate::model::what_if::Subject;
use crate::schedule::bounds;
use crate::schedule::chance::{Dice, Luck};
use crate::schedule::demand::{Demands, ServiceDemand};
use crate::schedule::ledger::{Ledger, Need};
use crate::schedule::manager::{Verdicts, manage};
use crate::schedule::play::{Journal, Play};
use crate::schedule::range::{Basis, Range, Ranges};
use crate::schedule::survey::{sample_size, sampled, survey};
use crate::schedule::timeline::{Existence, Lineage, Timeline};
use crate::schedule::world::{Roster, Task, World};

/// Outcome 1 is the one that is usually shown, and each later number is that of a seed.
pub(super) const FIRST_SAMPLED_OUTCOME: usize = 2;

#[derive(Debug)]
pub struct Placement {
    /// The nodes and services as they are in the end.
    pub cluster: Cluster,
    pub timeline: Timeline,
    /// The outcome that is shown. It is the same on every run.
    pub world: World,
    /// As that outcome leaves them, and as a further what-if would go on throwing them.
    pub dice: Dice,
    /// That outcome before the what-ifs, or without any, the tasks that the input lists.
    pub before: World,
    pub demands: Demands,
    /// The services in the order in which they are last placed.
    pub order: Vec<usize>,
    /// By service, its position in `order`.
    pub turns: Vec<usize>,
    /// The load of the tasks that run in the end.
    pub end: Ledger,
    /// By resource, the services that take some, with their needs.
    pub takers: Vec<Vec<(usize, Need)>>,
    /// By node, whether it runs tasks whose reservations and ports the input does not show.
    pub strangers: Vec<bool>,
    pub scope: Scope,
    /// What playing the commands has to say.
    pub notes: Vec<Diagnostic>,
    story: Story,
    /// By service, the nodes that had its tasks `before`.
    had: Vec<Option<Vec<(usize, u32)>>>,
    ranges: OnceLock<Vec<Ranges>>,
}

/// All that a placement follows from.
#[derive(Clone, Debug)]
struct Story {
    given: Arc<(Cluster, Vec<Step>)>,
    /// Each series of what-ifs, in turn.
    series: Vec<Vec<Change>>,
    /// Of a sampled outcome that is shown in place of the usual one.
    seed: Option<usize>,
}

impl Story {
    fn play<'a>(&self, timeline: &'a Timeline) -> Play<'a> {
        self.seed.map_or_else(|| Play::new(timeline, Luck::Shown(Dice::new(0))), |seed| sampled(timeline, seed))
    }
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
    pub fn new(cluster: Cluster, script: Vec<Step>, scope: Scope) -> Result<Placement, Diagnostic> {
        Placement::tell(Story { given: Arc::new((cluster, script)), series: Vec::new(), seed: None }, scope)
    }

    /// The placement after these changes too.
    pub fn after(&self, changes: &[Change], scope: Scope) -> Result<Placement, Diagnostic> {
        let mut story = self.story.clone();
        story.series.push(changes.to_vec());
        for change in changes {
            if let Change::Outcome { number } = change {
                story.seed = number.checked_sub(FIRST_SAMPLED_OUTCOME);
            }
        }
        Placement::tell(story, scope)
    }

    /// The placement if the input had held these changes from the start.
    pub fn amended(&self, changes: &[Change], scope: Scope) -> Result<Placement, Diagnostic> {
        let ((mut cluster, mut script), mut changed) = ((*self.story.given).clone(), self.cluster.clone());
        for change in changes {
            let subject = changed.subject(change)?;
            changed.apply(change)?;
            let services = match (subject, change) {
                (Subject::Services(services), _) => services,
                (Subject::Node(node), Change::InstallDriver { .. }) => {
                    cluster.nodes[node].plugins.clone_from(&changed.nodes[node].plugins);
                    continue;
                }
                _ => {
                    cluster.apply(change)?;
                    continue;
                }
            };
            for service in services.into_iter().map(|index| &changed.services[index]) {
                let stepped = script.iter_mut().rev().flat_map(|step| step.command.services_mut());
                if let Some(latest) = stepped.chain(&mut cluster.services).find(|it| it.name == service.name) {
                    *latest = Service { deployed: latest.deployed.take(), ..service.clone() };
                }
            }
        }
        Placement::new(cluster, script, scope)
    }

    fn tell(story: Story, scope: Scope) -> Result<Placement, Diagnostic> {
        let Verdicts { cluster, timeline, turning_point, notes } =
            manage(&story.given.0, &story.given.1, &story.series)?;
        let mut play = story.play(&timeline);
        play.until(turning_point)?;
        let before = play.world.clone();
        play.until(timeline.phases.len())?;
        let Play { world, luck, .. } = play;
        let dice = match luck {
            Luck::Shown(dice) | Luck::Drawn(dice) => dice,
            Luck::Exhaustive(..) => Dice::new(0),
        };
        let demands = Demands::new(&timeline, &world, before.serial);
        let order = order(&timeline, &demands);
        let mut turns = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &service)| turns[service] = turn);
        let mut end = demands.start.clone();
        let mut takers = vec![Vec::new(); timeline.stock.resources.len()];
        for (service, (demand, roster)) in demands.services.iter().zip(&world.rosters).enumerate() {
            end.add_all(&demand.needs, roster.own.iter().zip(&demand.kept).map(|(tasks, kept)| tasks - kept));
            let earlier = demand.outdated.iter().flat_map(|&(_, version)| &timeline.version(service, version).needs);
            for need in demand.needs.iter().chain(earlier).filter(|need| need.takes > 0 && roster.exists) {
                let takers: &mut Vec<(usize, Need)> = &mut takers[need.resource];
                takers.extend(takers.last().is_none_or(|last| last.0 != service).then_some((service, *need)));
            }
        }
        let had = before.rosters.iter().map(|roster| roster.exists.then(|| roster.hosts())).collect();
        let (strangers, ranges) = (bounds::strangers(&timeline, &world), OnceLock::new());
        Ok(Placement {
            cluster,
            timeline,
            world,
            dice,
            before,
            demands,
            order,
            turns,
            end,
            takers,
            strangers,
            scope,
            notes,
            story,
            had,
            ranges,
        })
    }

    /// Plays the outcome that is shown again, and notes what a service's latest update does.
    pub fn journal(&self, service: usize) -> Result<Journal, Diagnostic> {
        let mut play = self.story.play(&self.timeline);
        play.journal = Some(Journal { service, ..Journal::default() });
        play.until(self.timeline.phases.len())?;
        Ok(play.journal.unwrap_or_default())
    }

    pub fn has_what_ifs(&self) -> bool {
        !self.story.series.is_empty()
    }

    /// The work of making one outcome.
    pub fn cost(&self) -> usize {
        self.world.work + self.world.size() + 1
    }

    pub fn service(&self, index: usize) -> Placed<'_> {
        let (service, demand) = (&self.cluster.services[index], &self.demands.services[index]);
        Placed { placement: self, index, service, demand, tasks: &self.world.rosters[index].own }
    }

    pub fn services(&self) -> impl Iterator<Item = Placed<'_>> {
        (0..self.cluster.services.len()).map(|index| self.service(index))
    }

    pub fn find(&self, name: &str) -> Result<Placed<'_>, Diagnostic> {
        Ok(self.service(self.cluster.find_service(name)?))
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.cluster.nodes.len()
    }

    /// The nodes that have not been removed.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.nodes().filter(|&node| !self.cluster.nodes[node].is_removed)
    }

    fn ranges(&self) -> &[Ranges] {
        self.ranges.get_or_init(|| {
            let (timeline, world) = (&self.timeline, &self.world);
            if self.scope == Scope::OneOutcome {
                let of_one = |placed: Placed<'_>| Ranges::of_one(timeline, world, placed.index, Basis::Sampled(1));
                return self.services().map(of_one).collect();
            }
            let mut ranges = survey(timeline, world);
            if !self.cluster.leaderless {
                bounds::widen(timeline, world, &self.order, &mut ranges);
            }
            ranges
        })
    }
}

/// Those that are never submitted come first, and among them the global ones.
fn order(timeline: &Timeline, demands: &Demands) -> Vec<usize> {
    let mut ranks: Vec<usize> = demands.services.iter().map(|demand| usize::from(!demand.is_global())).collect();
    for (turn, submission) in timeline.phases.iter().flat_map(|phase| &phase.submissions).enumerate() {
        ranks[submission.service] = 2 + turn;
    }
    let mut order: Vec<usize> = (0..ranks.len()).collect();
    order.sort_by_key(|&service| ranks[service]);
    order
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
            reached.push((0, LoadBefore { shown: placement.demands.start.clone(), extremes: None }));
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

    pub fn roster(self) -> &'a Roster {
        &self.placement.world.rosters[self.index]
    }

    pub fn lineage(self) -> &'a Lineage {
        &self.placement.timeline.services[self.index]
    }

    /// Why the manager refuses to create it.
    pub fn rejection(self) -> Option<&'a Rejection> {
        if let Existence::Refused(rejection) = &self.lineage().existence { Some(rejection) } else { None }
    }

    pub fn refused_update(self) -> Option<&'a Rejection> {
        self.lineage().refused_update.as_ref()
    }

    pub fn can_be_scaled(self) -> bool {
        !self.demand.is_global() && !self.is_removed()
    }

    pub fn is_removed(self) -> bool {
        matches!(self.lineage().existence, Existence::Removed)
    }

    /// The placement with another outcome shown, if its update stalls in that and not in this one.
    pub fn witness(self) -> Option<Placement> {
        let Placement { timeline, world, story, .. } = self.placement;
        let stalls =
            |&seed: &usize| sampled(timeline, seed).finish().is_ok_and(|it| it.rosters[self.index].is_stalled());
        let samples = if self.may_stall() && !self.is_stalled() { sample_size(world) } else { 0 };
        Placement::tell(Story { seed: Some((0..samples).find(stalls)?), ..story.clone() }, Scope::OneOutcome).ok()
    }

    pub fn running(self) -> u32 {
        self.roster().running
    }

    pub fn pending(self) -> u32 {
        self.demand.census.pending
    }

    /// How many tasks were asked for, those that will not be restarted included.
    pub fn asked(self) -> u32 {
        self.demand.wanted + self.demand.abandoned
    }

    /// Each node that has tasks, with their number.
    pub fn hosts(self) -> impl Iterator<Item = (usize, u32)> {
        self.tasks.iter().copied().enumerate().filter(|&(_, tasks)| tasks > 0)
    }

    /// Its tasks as the input or the outcome before the what-ifs has them, in the order of the nodes.
    pub fn had(self) -> Option<&'a [(usize, u32)]> {
        self.placement.had[self.index].as_deref()
    }

    pub fn had_on(self, node: usize) -> u32 {
        self.placement.before.rosters[self.index].own[node]
    }

    /// How much of a resource so many of its tasks on a node hold, of which the outdated ones are the first.
    pub fn holding(self, resource: usize, node: usize, tasks: u32) -> i64 {
        let takes = |needs: &[Need]| needs.iter().find(|need| need.resource == resource).map_or(0, |need| need.takes);
        if tasks == 0 {
            return 0;
        }
        let outdated = &self.demand.outdated[self.demand.outdated.partition_point(|it| it.0 < node)..];
        let outdated = &outdated[..outdated.partition_point(|it| it.0 == node)];
        let current = takes(&self.demand.needs).saturating_mul(tasks.saturating_sub(outdated.len() as u32).into());
        outdated
            .iter()
            .map(|&(_, version)| takes(&self.lineage().versions[version].needs))
            .fold(current, i64::saturating_add)
    }

    /// The nodes that have fewer of its tasks than they had, with the difference.
    pub fn departures(self) -> impl Iterator<Item = (usize, u32)> {
        let gone = move |&(node, had): &(usize, u32)| (node, had.saturating_sub(self.tasks[node]));
        self.had().unwrap_or_default().iter().map(gone).filter(|&(_, gone)| gone > 0)
    }

    /// The nodes that have more of its tasks than they had.
    pub fn arrivals(self) -> impl Iterator<Item = usize> {
        self.hosts().filter(move |&(node, tasks)| tasks > self.had_on(node)).map(|(node, _)| node)
    }

    pub fn ranges(self) -> &'a Ranges {
        &self.placement.ranges()[self.index]
    }

    pub fn running_range(self) -> Range {
        self.ranges().groups[0]
    }

    /// Whether a node passes the filters that do not depend on load.
    pub fn may_use(self, node: usize) -> bool {
        self.demand.fit.fixed[node].overall().admits()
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
        let mut verdicts = self.demand.fit.fixed[node];
        for need in &self.demand.needs {
            let filter = self.placement.timeline.stock.resources[need.resource].filter();
            verdicts.record(filter, self.judge_need(need, moment, node));
        }
        if !self.lineage().latest().claims.is_empty() {
            let probe = Probe { placed: self, when: When::Before(moment) };
            let mounts = self.service.cluster_volumes();
            mounts.for_each(|mount| verdicts.record(Filter::ClusterVolume, probe.judge_volume(mount, node)));
        }
        verdicts
    }

    pub fn judge_need(self, need: &Need, moment: &LoadBefore, node: usize) -> FilterResult {
        let own = self.holding(need.resource, node, self.demand.kept[node]);
        let judge = |ledger: &Ledger| ledger.judge(&self.placement.timeline.stock, need, node, own);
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
        self.demand.judge_in(&self.placement.timeline, &self.placement.world, self.index, node)
    }

    /// Whether a global service's task is tied to a node and cannot start there.
    pub fn waits_on(self, node: usize) -> bool {
        self.pending() > 0
            && self.demand.is_global()
            && self.roster().slots.get(node).is_some_and(|slot| slot.tasks.iter().any(Task::is_waiting))
    }

    /// What Swarm would say of a replicated service's pending tasks. It tries them again as the cluster changes, so a
    /// later service can rewrite this.
    pub fn message(self) -> Option<String> {
        if let Some(waiting) = self.service.stranded() {
            return waiting.error.as_ref().map(|error| error.to_string());
        }
        if self.demand.is_global() || self.pending() == self.demand.census.stranded || self.placement.cluster.leaderless
        {
            return None;
        }
        Some(no_suitable_node(self.placement.members().filter_map(|node| self.final_verdicts(node).blamed())))
    }

    /// What Swarm would say of a global service's pending task.
    pub fn message_on(self, node: usize) -> Option<String> {
        if self.waits_on(node) { Some(complaint(self.final_verdicts(node).blamed()?, 1)) } else { None }
    }
}
