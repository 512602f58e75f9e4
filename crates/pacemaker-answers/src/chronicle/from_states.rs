//! What the states alone show to have happened. A state keeps only a resource's latest operation, so some are inferred.

use base::Text;
use pacemaker_cib::time::MINUTE;
use pacemaker_logs::LoggedTask;
use report::Basis;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Command;
use super::occurrence::{Cast, Effect, Note, Occurrence, Rank, Turn, What, standing_after};
use super::record::Record;
use super::sight::{Deed, FailedOperation, NodeSight, Post, Presence, Site, Standing};
use super::step::{News, Step};

/// How long before the first input something can be and still have set it off.
pub(super) const PRELUDE: i64 = 10 * MINUTE;

pub(super) fn occurrences(record: &Record, steps: &[Step]) -> (Vec<Occurrence>, Cast) {
    let mut reader = Reader {
        record,
        steps,
        step: 0,
        first: 0,
        line: None,
        cast: Cast::default(),
        nodes: FxHashMap::default(),
        posts: FxHashMap::default(),
        failures: FxHashSet::default(),
        found: Vec::new(),
    };
    for (number, step) in steps.iter().enumerate() {
        (reader.step, reader.first) = (number, reader.found.len());
        // A node's last operations come before its going, which ends whatever is left.
        let (nodes, others): (Vec<_>, Vec<_>) = step.news.iter().partition(|(news, _)| matches!(news, News::Node(_)));
        for (news, line) in others.into_iter().chain(nodes) {
            reader.line = *line;
            reader.take(news);
        }
        bring_estimates_forward(&mut reader.found[reader.first..], &reader.cast, steps[number.saturating_sub(1)].time);
    }
    (reader.found, reader.cast)
}

struct Reader<'a> {
    record: &'a Record<'a>,
    steps: &'a [Step],
    step: usize,
    /// Where what was found in this step begins.
    first: usize,
    line: Option<usize>,
    cast: Cast,
    nodes: FxHashMap<Text, &'a NodeSight>,
    posts: FxHashMap<Site, (Standing, Option<Deed>)>,
    failures: FxHashSet<(&'a Site, i64, Option<i64>)>,
    found: Vec<Occurrence>,
}

impl<'a> Reader<'a> {
    fn now(&self) -> i64 {
        self.steps[self.step].time
    }

    fn previous(&self) -> i64 {
        self.steps[self.step.saturating_sub(1)].time
    }

    fn is_input(&self) -> bool {
        self.record.index.states[self.steps[self.step].position].is_scheduler_input()
    }

    fn add(&mut self, at: i64, rank: Rank, basis: Basis, what: What) -> &mut Occurrence {
        let sources = vec![self.steps[self.step].source(self.line)];
        let position = self.found.len();
        self.found.push(Occurrence { basis, sources, ..Occurrence::new(self.step, at, rank, what) });
        &mut self.found[position]
    }

    /// Such a thing sets the scheduler off at once, so the input dates it, unless an earlier one is missing, or its
    /// own time is lost.
    fn trigger(&mut self, rank: Rank, what: What) -> &mut Occurrence {
        let step = &self.steps[self.step];
        let is_dated =
            self.is_input() && !step.follows_gap && !self.record.index.states[step.position].is_time_estimated;
        self.add(self.now(), rank, if is_dated { Basis::Recorded } else { Basis::Inferred }, what)
    }

    fn silently(&mut self, effect: Effect) {
        let (at, rank) = match effect {
            _ if self.step == 0 => (i64::MIN, Rank::Premise),
            Effect::Wish(..) if self.steps[self.step].follows_gap => (self.previous(), Rank::Premise),
            _ => (self.now(), Rank::Sequel),
        };
        self.add(at, rank, Basis::Inferred, What::Nothing).effects.push(effect);
    }

    fn take(&mut self, news: &'a News) {
        match news {
            News::Unit(unit) => {
                self.cast.add_unit(unit);
                self.silently(Effect::Wish(unit.name.clone(), unit.wish));
            }
            News::Node(node) => self.node(node),
            News::Post(site, post) => self.post(site, post),
            News::Failure(failure) => self.failure(failure),
            News::Cleared { site, has_expired } => {
                self.trigger(Rank::Trigger, What::Cleared { site: site.clone(), has_expired: *has_expired });
            }
            News::Command(command) => self.command(command),
            News::Circumstance(edit) => _ = self.trigger(Rank::Sequel, What::Circumstance(edit.clone())),
            News::Quorum { is_present } => _ = self.trigger(Rank::Sequel, What::Quorum { is_present: *is_present }),
            // With inputs missing, that is all that is known of it, and the gap says so.
            News::Dc(_) if self.step == 0 || !self.is_input() => {}
            News::Dc(node) => _ = self.trigger(Rank::Sequel, What::NewDc(node.clone())),
        }
    }

    /// While a transition runs, the scheduler waits. So a command can be much older than the input that shows it.
    fn command(&mut self, command: &Command) {
        let written = command.written.and_then(|stamp| self.record.time_of(stamp));
        let written = written.filter(|at| (self.previous()..=self.now()).contains(at));
        let occurrence = self.trigger(Rank::Trigger, What::Command(command.clone()));
        if let Some(at) = written {
            let rank = if at < occurrence.at { Rank::Premise } else { Rank::Trigger };
            (occurrence.at, occurrence.rank, occurrence.basis) = (at, rank, Basis::Recorded);
        }
    }

    fn node(&mut self, node: &'a NodeSight) {
        let NodeSight { name, presence, .. } = node;
        let was = self.nodes.insert(name.clone(), node);
        if was.is_none() {
            self.cast.nodes.push((name.clone(), node.id.clone()));
        }
        let is_fenced = was.is_some_and(|was| was.is_unclean) && *presence == Presence::Offline;
        let is_rebooted = was.is_some_and(|was| was.is_unclean)
            && !node.is_unclean
            && presence.is_up()
            && self.is_recovered_from(name);
        if is_rebooted {
            // The transition that fenced it ran to its end, so no input was written until it came back.
            let effects = vec![Effect::Fenced(name.clone())];
            self.add(self.now(), Rank::Fencing, Basis::Inferred, What::Fenced(name.clone())).effects = effects;
        }
        let was_up =
            !is_rebooted && was.map_or(self.step == 0 && *presence != Presence::Unseen, |was| was.presence.is_up());
        let turn = match (was.map(|was| was.presence), presence) {
            (_, Presence::Lost) if was_up => Some(Turn::IsLost),
            (_, Presence::ShuttingDown) if was.is_none_or(|was| was.presence != *presence) => {
                Some(Turn::BeginsToShutDown)
            }
            _ if was_up == presence.is_up() || self.step == 0 => None,
            _ if presence.is_up() => Some(Turn::Joins),
            (Some(Presence::ShuttingDown), _) => Some(Turn::HasShutDown),
            _ => Some(Turn::DropsOut),
        };
        let mut effects = if presence.is_up() { Vec::new() } else { self.empty(name) };
        if is_fenced {
            effects.push(Effect::Fenced(name.clone()));
            self.add(self.now(), Rank::Fencing, Basis::Inferred, What::Fenced(name.clone())).effects = effects;
            return;
        }
        effects.push(Effect::Node(name.clone(), *presence));
        match turn {
            // No input is written for these, so all that is known is that they came before this one.
            Some(turn @ (Turn::HasShutDown | Turn::DropsOut)) => {
                let at = if turn == Turn::HasShutDown { self.previous() } else { self.now() };
                self.add(at, Rank::Trigger, Basis::Inferred, What::Nodes(turn, vec![name.clone()])).effects = effects;
            }
            Some(turn) => self.trigger(Rank::Trigger, What::Nodes(turn, vec![name.clone()])).effects = effects,
            None => effects.into_iter().for_each(|effect| self.silently(effect)),
        }
    }

    /// Whether something has started on another node in this step, as it does only once an unclean one is fenced.
    fn is_recovered_from(&self, node: &Text) -> bool {
        let mut step = self.found[self.first..].iter();
        step.any(|it| {
            it.rank == Rank::Arrival && awaited_site(&it.what, &self.cast).is_some_and(|site| site.node != *node)
        })
    }

    /// Forgets all that ran on a node.
    fn empty(&mut self, node: &Text) -> Vec<Effect> {
        let mut active: Vec<Site> = Vec::new();
        for (site, (standing, deed)) in self.posts.iter_mut().filter(|(site, _)| site.node == *node) {
            // Calls are numbered anew after a reboot, so only its time tells an operation from a later one.
            deed.take_if(|deed| deed.begun.is_none());
            if std::mem::take(standing) != Standing::Stopped {
                active.push(site.clone());
            }
        }
        active.sort();
        active.into_iter().map(|site| Effect::Post(site, Standing::Stopped)).collect()
    }

    fn post(&mut self, site: &Site, post: &Post) {
        let (was, known) = self.posts.get(site).copied().unwrap_or_default();
        // A node that joins anew reports its history again, with the same calls.
        let deed = post.deed.filter(|deed| {
            known.is_none_or(|it| (it.task, it.call_id, it.begun) != (deed.task, deed.call_id, deed.begun))
        });
        let task = deed.map(|deed| deed.task);
        let was_node_up = self.nodes.get(&site.node).is_some_and(|node| node.presence.is_up());
        let standing = match task {
            _ if post.is_node_up || self.step == 0 => post.standing,
            // Of a node that is down, only what it did before it went is news.
            Some(task) if was_node_up || task == LoggedTask::Stop => standing_after(task),
            _ => return,
        };
        self.posts.insert(site.clone(), (standing, post.deed.or(known)));
        if self.step == 0 {
            return self.silently(Effect::Post(site.clone(), standing));
        }
        let tasks = operations(was, standing, task);
        for &task in tasks {
            self.act(site, task, deed, was_node_up);
        }
        let reached = tasks.last().map_or(was, |&task| standing_after(task));
        if reached == Standing::Stopped && standing.serves() {
            let effects = vec![Effect::Post(site.clone(), standing)];
            self.add(self.now(), Rank::Arrival, Basis::Recorded, What::Found(site.clone())).effects = effects;
        } else if reached != standing {
            self.silently(Effect::Post(site.clone(), standing));
        }
    }

    /// `last` is the operation on record, which is this one or followed it.
    fn act(&mut self, site: &Site, task: LoggedTask, last: Option<Deed>, was_node_up: bool) {
        // A node that comes back from the far side of a split tells what it did there, in the steps that have passed.
        let ended = last.and_then(Deed::ended).filter(|_| !was_node_up);
        let step = ended.map_or(self.step, |at| self.steps.partition_point(|step| step.time < at).clamp(1, self.step));
        let (from, to) = (self.steps[step - 1].time, self.steps[step].time);
        let own = last.filter(|deed| deed.task == task);
        // A transition begins at once, but its starts wait for any fencing.
        let is_arrival = Rank::of(task) == Rank::Arrival;
        let waits = is_arrival && self.nodes.values().any(|node| node.is_unclean);
        let estimate = last.and_then(|it| it.begun).filter(|_| is_arrival).unwrap_or(if waits { to } else { from });
        let (at, basis) = match own.and_then(Deed::ended) {
            Some(at) => (at, Basis::Recorded),
            None if self.steps[self.step].follows_gap => (last.and_then(|it| it.begun).unwrap_or(to), Basis::Inferred),
            None => (estimate, Basis::Inferred),
        };
        let act = self.add(at.clamp(from, to), Rank::of(task), basis, What::Act(site.clone(), task));
        act.step = step;
        act.effects.push(Effect::Post(site.clone(), standing_after(task)));
        // A service is of no use while it stops.
        act.lead = own.filter(|_| matches!(task, LoggedTask::Stop | LoggedTask::Demote)).map_or(0, |deed| deed.seconds);
    }

    fn failure(&mut self, failure: &'a FailedOperation) {
        let FailedOperation { site, deed, is_probe, exit, reason, .. } = failure;
        if !self.failures.insert((site, deed.call_id, deed.begun)) {
            return;
        }
        let (standing, last) = self.posts.get(site).copied().unwrap_or_default();
        let is_standing = standing == Standing::Failed;
        let at = deed.ended().unwrap_or(self.now()).min(self.now());
        let is_old = at < self.previous().saturating_sub(PRELUDE);
        if is_old && !is_standing && self.steps.len() > 1 {
            return;
        }
        // Where an input is missing, the recovery is in the same step.
        let is_recovered = self.step > 0 && last.is_some_and(|last| last.call_id > deed.call_id);
        let (at, rank) = match self.step {
            0 => (at, Rank::Trigger),
            _ => (at.max(self.previous()), if is_standing { Rank::Trigger } else { Rank::Premise }),
        };
        let basis = if deed.begun.is_some() || self.is_input() { Basis::Recorded } else { Basis::Inferred };
        let failed = self.add(
            at,
            rank,
            basis,
            What::Failure { site: site.clone(), task: deed.task, exit: *exit, is_probe: *is_probe },
        );
        failed.notes.extend(reason.clone().map(Note::ExitReason));
        if is_standing || (is_recovered && deed.task == LoggedTask::Monitor) {
            failed.effects.push(Effect::Post(site.clone(), Standing::Failed));
        }
    }
}

/// The operations that lead from one standing to another, where `latest` is the one that is new on record.
fn operations(was: Standing, is: Standing, latest: Option<LoggedTask>) -> &'static [LoggedTask] {
    use Standing::{Failed, Promoted, Running, Stopped};
    match (was, is, latest) {
        (Stopped, Stopped, _) | (Failed, Stopped, None) => &[],
        (Promoted, Stopped, _) => &[LoggedTask::Demote, LoggedTask::Stop],
        (_, Stopped, _) => &[LoggedTask::Stop],
        (_, _, Some(LoggedTask::MigrateFrom)) => &[LoggedTask::MigrateFrom],
        (Stopped, _, Some(LoggedTask::Start)) => &[LoggedTask::Start],
        (Promoted, _, Some(LoggedTask::Start)) => &[LoggedTask::Demote, LoggedTask::Stop, LoggedTask::Start],
        (_, _, Some(LoggedTask::Start)) => &[LoggedTask::Stop, LoggedTask::Start],
        (Stopped, _, Some(LoggedTask::Promote)) => &[LoggedTask::Start, LoggedTask::Promote],
        (Running, _, Some(LoggedTask::Promote)) => &[LoggedTask::Promote],
        (_, _, Some(LoggedTask::Promote)) => &[LoggedTask::Demote, LoggedTask::Promote],
        (Promoted | Failed, Running, Some(LoggedTask::Demote)) => &[LoggedTask::Demote],
        // The stop before a start that failed.
        (Running | Promoted | Failed, Failed, Some(LoggedTask::Stop)) => &[LoggedTask::Stop],
        _ => &[],
    }
}

/// Of an operation that has to wait for any fencing. That of a fence device does not.
fn awaited_site<'a>(what: &'a What, cast: &Cast) -> Option<&'a Site> {
    match what {
        What::Act(site, _) if cast.unit(&site.unit).is_some_and(|unit| !unit.is_fence_device) => Some(site),
        _ => None,
    }
}

/// Nothing is recovered from a node until it is fenced or gone, and a shutdown ends after its last stop.
fn bring_estimates_forward(step: &mut [Occurrence], cast: &Cast, previous: i64) {
    let acts = || step.iter().filter(|it| awaited_site(&it.what, cast).is_some() && it.basis == Basis::Recorded);
    let first_start = acts().filter(|it| it.rank == Rank::Arrival && it.at >= previous).map(|it| it.at).min();
    let last_stop = acts().filter(|it| it.rank <= Rank::Stop && it.at >= previous).map(|it| it.at).max();
    let mut arrivals: FxHashMap<Text, i64> = FxHashMap::default();
    for occurrence in step.iter().filter(|it| it.rank == Rank::Arrival && it.at >= previous) {
        if let What::Act(site, task) = &occurrence.what
            && (*task == LoggedTask::Promote || cast.unit(&site.unit).is_some_and(|it| !it.is_cloned))
        {
            arrivals.insert(site.unit.clone(), occurrence.at);
        }
    }
    for occurrence in step.iter_mut().filter(|it| it.basis == Basis::Inferred) {
        match &occurrence.what {
            What::Act(site, LoggedTask::Stop | LoggedTask::Demote) => {
                occurrence.at = arrivals.get(&site.unit).map_or(occurrence.at, |&arrival| arrival.min(occurrence.at));
            }
            What::Nodes(Turn::HasShutDown, _) => occurrence.at = last_stop.unwrap_or(occurrence.at),
            What::Fenced(_) => {
                occurrence.at = first_start.unwrap_or(occurrence.at);
                // The power can go at any time after the request.
                occurrence.lead = occurrence.at - previous;
            }
            What::Nodes(Turn::IsLost | Turn::DropsOut, _) | What::Command(_) => {
                if let Some(at) = first_start.into_iter().chain(last_stop).min() {
                    (occurrence.at, occurrence.rank) = (at, Rank::Premise);
                }
            }
            _ => {}
        }
    }
}
