//! What holds in every outcome, found without playing any: a swarm of a dozen services has too many to try.
//!
//! The bounds are carried from phase to phase. They hold whatever the facts that the input lacks, and rest on two rules:
//! a task waits only while every node that it may use is full, and it goes to a node with few of its kind. Where neither
//! helps, they are merely wide.

mod placing;
mod room;

use std::sync::Arc;

use self::placing::{Errand, Placing};
use self::room::Crowd;
use crate::model::filter::Filter;
use crate::model::node::{Availability, State};
use crate::model::revision::Revision;
use crate::model::task::{Ending, UpdateStatus};
use crate::model::verdict::FilterResult;
use crate::schedule::fit::Fit;
use crate::schedule::range::Range;
use crate::schedule::spread::Spread;
use crate::schedule::timeline::{Lineage, Phase, Standing, Submission, Timeline};
use crate::schedule::world::{Roster, Slot, TaskState};

/// The bounds of one service narrow those of the others, so they are worked out more than once.
const PASSES: usize = 3;

#[derive(Clone, Debug)]
pub struct Guarantees {
    pub nodes: Vec<Standing>,
    /// By service. Copies share those that neither has changed.
    pub services: Vec<Arc<Guarantee>>,
}

/// The bounds on one service's tasks.
#[derive(Clone, Debug)]
pub struct Guarantee {
    /// By node, the tasks that run.
    pub nodes: Vec<Range>,
    /// The fewest that run in all.
    pub running: u32,
    exists: bool,
    version: usize,
    fit: usize,
    /// From the slots that are sure to run a task or wait for a node, to the most tasks that there can be. A global
    /// service is sure of all its slots or of none.
    slots: Range,
    /// By spread group, the most tasks.
    groups: Vec<u32>,
    /// The most attempts that a slot has spent.
    restarts: u32,
    /// Within each spread group, the nodes that have room differ by one task at most.
    is_level: bool,
    /// An update may be under way, so any task may stop, and one of an earlier version may go anywhere.
    is_unpredictable: bool,
}

impl Guarantees {
    /// At the end of a timeline.
    pub fn new(timeline: &Timeline) -> Guarantees {
        let listed =
            |(lineage, roster): (&Lineage, &Arc<Roster>)| Arc::new(Guarantee::of_listed(timeline, lineage, roster));
        let services = timeline.services.iter().zip(&timeline.opening.rosters).map(listed).collect();
        let mut guarantees = Guarantees { nodes: timeline.opening.nodes.clone(), services };
        timeline.phases.iter().for_each(|phase| guarantees.pass(timeline, phase));
        guarantees
    }

    /// Moves on to when the swarm has settled after a phase.
    pub fn pass(&mut self, timeline: &Timeline, phase: &Phase) {
        let is_calm = self.is_calm(phase);
        phase.nodes.iter().for_each(|&(node, standing)| self.nodes[node] = standing);
        for (service, guarantee) in self.services.iter_mut().enumerate().filter(|(_, it)| it.exists) {
            if !is_calm || phase.nodes.iter().any(|&(node, _)| guarantee.nodes[node].high > 0) {
                let guarantee = Arc::make_mut(guarantee);
                guarantee.is_level &= is_calm;
                guarantee.suffer(timeline, service, phase);
            }
        }
        let mut errands = vec![Errand::Refill; self.services.len()];
        for &(service, status) in &phase.resumptions {
            errands[service] = Arc::make_mut(&mut self.services[service]).resume(timeline, service, status);
        }
        for &submission in &phase.submissions {
            let guarantee = Arc::make_mut(&mut self.services[submission.service]);
            errands[submission.service] = guarantee.submit(timeline, submission);
        }
        if phase.has_leader {
            self.place(timeline, &errands, is_calm);
        } else {
            // An update waits for a leader, and goes on among whatever happens then.
            for (guarantee, _) in self.services.iter_mut().zip(errands).filter(|&(_, it)| it == Errand::Update) {
                Arc::make_mut(guarantee).give_up();
            }
        }
    }

    /// Whether no node gains room: none comes into use, and no task stops on one that stays in use.
    fn is_calm(&self, phase: &Phase) -> bool {
        phase.nodes.iter().all(|(_, standing)| !standing.takes_tasks())
            && phase.submissions.iter().all(|submission| !self.services[submission.service].exists)
            && phase.refits.is_empty()
            && phase.volumes.is_empty()
            && phase.removals.is_empty()
            && phase.resumptions.is_empty()
            && phase.failures.is_empty()
    }

    fn place(&mut self, timeline: &Timeline, errands: &[Errand], is_calm: bool) {
        let placing = |(service, before): (usize, &Arc<Guarantee>)| {
            Placing::new(timeline, &self.nodes, service, Arc::clone(before), errands[service], is_calm)
        };
        let placings: Vec<Placing<'_>> = self.services.iter().enumerate().filter_map(placing).collect();
        for placing in &placings {
            self.services[placing.service] = Arc::new(placing.widest());
        }
        let is_contended = placings.iter().any(Placing::needs_room);
        for _ in 0..if is_contended { PASSES } else { 1 } {
            let crowd = if is_contended { Crowd::new(timeline, &self.services) } else { Crowd::default() };
            for placing in &placings {
                self.services[placing.service] = Arc::new(placing.narrowest(&crowd));
            }
        }
    }
}

impl Guarantee {
    /// The most tasks that run in all.
    pub fn most(&self) -> u32 {
        self.nodes.iter().fold(0, |sum: u32, range| sum.saturating_add(range.high)).min(self.slots.high)
    }

    fn absent(nodes: usize) -> Guarantee {
        Guarantee {
            nodes: vec![Range::exactly(0); nodes],
            running: 0,
            exists: false,
            version: 0,
            fit: 0,
            slots: Range::exactly(0),
            groups: Vec::new(),
            restarts: 0,
            is_level: false,
            is_unpredictable: false,
        }
    }

    fn of_listed(timeline: &Timeline, lineage: &Lineage, roster: &Roster) -> Guarantee {
        if !roster.exists {
            return Guarantee::absent(roster.own.len());
        }
        let is_sound = |slot: &&Slot| match slot.tasks[..] {
            [task] => {
                task.state == TaskState::Running || (task.state, task.version) == (TaskState::Pending, roster.version)
            }
            _ => false,
        };
        let occupants = || roster.slots.iter().flat_map(|slot| slot.occupants(lineage));
        let fit = roster.fits[roster.version];
        let mut guarantee = Guarantee {
            nodes: roster.own.iter().copied().map(Range::exactly).collect(),
            running: roster.running,
            exists: true,
            version: roster.version,
            fit,
            slots: Range { low: roster.slots.iter().filter(is_sound).count() as u32, high: occupants().count() as u32 },
            groups: timeline.fits[fit].spread.totals(&roster.own),
            restarts: occupants().map(|task| task.restarts).max().unwrap_or(0),
            is_level: false,
            is_unpredictable: false,
        };
        if roster.slots.iter().any(|slot| slot.tasks.len() > 1) {
            guarantee.give_up();
        }
        guarantee
    }

    fn give_up(&mut self) {
        self.nodes.iter_mut().for_each(|range| range.low = 0);
        (self.running, self.slots.low, self.is_unpredictable) = (0, 0, true);
    }

    /// All that a phase does to the tasks that exist.
    fn suffer(&mut self, timeline: &Timeline, service: usize, phase: &Phase) {
        let lineage = &timeline.services[service];
        let refit = phase.refits.iter().rfind(|&&(other, _)| other == service).map_or(self.fit, |&(_, fit)| fit);
        self.evict(timeline, lineage, &timeline.fits[refit], phase);
        if refit != self.fit {
            self.change_fit(timeline, refit);
        }
        for _ in phase.failures.iter().filter(|&&other| other == service) {
            self.nodes.iter_mut().for_each(|range| range.low = range.low.saturating_sub(1));
            self.lose(lineage, 1);
        }
        if !phase.volumes.is_empty() && lineage.versions.iter().any(|version| !version.claims.is_empty()) {
            self.give_up();
        }
        if phase.removals.contains(&service) {
            *self = Guarantee::absent(self.nodes.len());
        }
    }

    fn evict(&mut self, timeline: &Timeline, lineage: &Lineage, fit: &Fit, phase: &Phase) {
        let is_job = lineage.versions[self.version].mode.is_job();
        let mut at_risk = vec![0; self.nodes.len()];
        for &(node, standing) in &phase.nodes {
            let meets = fit.fixed.get(node).is_some_and(|fixed| fixed.get(Filter::Constraint) >= FilterResult::Likely);
            if standing.keeps_tasks() && meets {
                continue;
            }
            let is_unwelcome =
                !standing.keeps_tasks() || (standing.availability == Availability::Active && fit.is_barred(node));
            let is_emptied = standing.state == State::Down || (is_unwelcome && phase.has_leader && !is_job);
            let range = &mut self.nodes[node];
            at_risk[node] = at_risk[node].max(range.high);
            *range = Range { low: 0, high: if is_emptied { 0 } else { range.high } };
        }
        let lost = self.most_among(&timeline.fits[self.fit].spread, Spread::ROOT, &at_risk);
        if lost > 0 {
            self.lose(lineage, lost);
        }
    }

    /// The most tasks that a spread group can have, if its nodes have at most these.
    fn most_among(&self, spread: &Spread, group: usize, nodes: &[u32]) -> u32 {
        let children = &spread.groups[group].children;
        let sum = if children.is_empty() {
            spread.members(group).iter().map(|&node| nodes[node]).fold(0, u32::saturating_add)
        } else {
            children.iter().map(|&child| self.most_among(spread, child, nodes)).fold(0, u32::saturating_add)
        };
        sum.min(self.groups[group])
    }

    /// At most so many tasks end, and their restart policy decides whether others follow.
    fn lose(&mut self, lineage: &Lineage, tasks: u32) {
        let spared = self.nodes.iter().map(|range| range.low).sum();
        self.running = self.running.saturating_sub(tasks).max(spared);
        let mut policies = lineage.versions.iter().map(|version| version.restart);
        if policies.clone().any(|policy| policy.objection(Ending::Failed, self.restarts).is_some()) {
            let is_global = lineage.versions[self.version].mode.is_global();
            self.slots.low = if is_global { 0 } else { self.slots.low.saturating_sub(tasks) };
        }
        self.restarts = self.restarts.saturating_add(policies.any(|policy| policy.remembers_attempts()).into());
    }

    fn change_fit(&mut self, timeline: &Timeline, fit: usize) {
        (self.fit, self.groups) = (fit, vec![self.slots.high; timeline.fits[fit].spread.groups.len()]);
    }

    /// Takes over the tasks that the input lists.
    fn resume(&mut self, timeline: &Timeline, service: usize, status: UpdateStatus) -> Errand {
        let lineage = &timeline.services[service];
        let mut occupants = timeline.opening.rosters[service].slots.iter().flat_map(|slot| slot.occupants(lineage));
        let is_outdated = occupants.any(|task| task.version != self.version);
        if is_outdated && (status == UpdateStatus::Paused || self.running < self.slots.high) {
            self.give_up();
        }
        self.resize(lineage);
        if is_outdated { Errand::Update } else { Errand::Refill }
    }

    fn submit(&mut self, timeline: &Timeline, Submission { service, version, fit }: Submission) -> Errand {
        let lineage = &timeline.services[service];
        let settings = &lineage.versions[version];
        let is_new = !self.exists || settings.mode.is_job();
        if is_new {
            *self = Guarantee { exists: true, ..Guarantee::absent(self.nodes.len()) };
        } else if self.running < if settings.mode.is_global() { self.most() } else { self.slots.high } {
            // A task that is pending gets one more try with its old settings, and is then dropped.
            self.give_up();
        }
        self.version = version;
        self.change_fit(timeline, fit);
        self.resize(lineage);
        match settings.revisions.iter().any(|&(_, revision)| revision != Revision::Same) {
            _ if is_new => Errand::Create,
            true => Errand::Update,
            false => Errand::Refill,
        }
    }

    /// Makes or drops slots until there are as many as the mode asks for.
    fn resize(&mut self, lineage: &Lineage) {
        let settings = &lineage.versions[self.version];
        let is_refilled = settings.is_defined && !settings.mode.is_job() && !self.is_unpredictable;
        let Some(wanted) = settings.mode.tasks() else {
            let is_sure = is_refilled && self.slots.low >= self.slots.high;
            self.slots = Range { low: if is_sure { u32::MAX } else { 0 }, high: u32::MAX };
            return;
        };
        let wanted = u32::try_from(wanted).unwrap_or(u32::MAX);
        let (dropped, idle) = (self.slots.high.saturating_sub(wanted), self.slots.high - self.slots.low);
        self.nodes.iter_mut().for_each(|range| range.low = range.low.saturating_sub(dropped));
        self.running = self.running.saturating_sub(dropped);
        self.slots = match is_refilled {
            true => Range { low: wanted.saturating_sub(idle), high: wanted },
            // Under `start-first` each slot may hold two tasks.
            false if self.is_unpredictable => Range { low: 0, high: self.slots.high.max(wanted).saturating_mul(2) },
            false => Range { low: 0, high: self.slots.high.max(wanted) },
        };
    }
}
