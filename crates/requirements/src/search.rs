//! Breadth first through the sequences of events, so that the first counterexample is a shortest.
//!
//! A state is gone on from once, however many sequences lead to it. Between two depths only the way to each state is
//! kept, and the state is made again when its turn comes: memory then grows by a few bytes for each.

use std::ops::ControlFlow;

use base::diagnostic::Diagnostic;
use input::archive::parallel_map;
use input::requirement::Demand;
use report::{Change, TestProgress};
use rustc_hash::FxHashSet;

use crate::judge::{Violation, violation};
use crate::model::{Arrival, Event, Outcomes, Scene, Witness};
use crate::scope::Scope;

/// How many states are in memory at once, and how many steps lie between two reports of progress. Neither depends on
/// the number of cores, so the answer does not.
const STATES_AT_ONCE: usize = 16;
const STEPS_AT_ONCE: usize = 96;
/// Once all is broken, going on can only add counterexamples of the same length.
const STEPS_FOR_VARIETY: usize = 1_000;
const MOST_BREACHES: usize = 400;

/// Is told of progress, and can cancel.
pub type Observer<'a> = &'a mut dyn FnMut(TestProgress) -> ControlFlow<()>;

/// A sequence of events, with how it came out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// Where the scheduler lists each: the start, and then for each event its position and that of its outcome.
    trail: Trail,
    pub events: Vec<Event>,
    pub changes: Vec<Change>,
    pub is_by_chance: bool,
}

#[derive(Clone, Debug, Default)]
struct Trail {
    start: usize,
    turns: Vec<(u32, u32)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Breach {
    pub route: Route,
    pub violation: Violation,
    pub has_quorum: bool,
}

/// A sequence of events, and as a clause, why not all of its outcomes are known.
pub(crate) type Gap = (Vec<Event>, String);

/// The counterexamples to one demand. All have the same length.
#[derive(Clone, Debug, Default)]
pub(crate) struct Breaches {
    pub kept: Vec<Breach>,
    pub omitted: usize,
    /// The first sequence after which it is not known whether the demand holds.
    pub gap: Option<Gap>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum End {
    /// Every sequence up to the depth is covered.
    #[default]
    Depth,
    /// No event leads to a new state, so sequences of any length are covered.
    NoNewState,
    AllBroken,
    OutOfSteps,
    Cancelled,
}

#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// For each demand.
    pub breaches: Vec<Breaches>,
    /// The first, of those that bear on every demand.
    pub gap: Option<Gap>,
    pub end: End,
    pub completed_depth: usize,
    pub steps: usize,
    pub spared: usize,
    pub states: usize,
}

impl Findings {
    /// Whether a demand without a counterexample holds.
    pub(crate) fn are_complete(&self) -> bool {
        self.gap.is_none() && matches!(self.end, End::Depth | End::NoNewState)
    }
}

pub(crate) struct Search<'a> {
    pub start: &'a Outcomes,
    pub demands: &'a [Demand],
    pub scope: &'a Scope,
    pub most_steps: usize,
}

/// What changes while a search runs.
struct Ledger<'a> {
    findings: Findings,
    seen: FxHashSet<u64>,
    /// The states to go on from at the next depth.
    next: Vec<Trail>,
    steps_since_all_broke: usize,
    observer: Observer<'a>,
}

/// A state whose turn has come.
struct Junction {
    route: Route,
    /// Absent for a start, which the search holds.
    scene: Option<Box<dyn Scene>>,
    /// Those to play, with their positions among all.
    events: Vec<(usize, Event)>,
    spared: usize,
}

/// What is kept of a scene that a step has led to.
struct Sighting {
    fingerprint: u64,
    settling: Vec<Change>,
    /// By the position of the demand.
    troubles: Vec<(usize, Trouble)>,
    /// Asked only if there are some.
    has_quorum: bool,
}

enum Trouble {
    /// With the what-ifs that lead from the scene to the outcome in which it is seen.
    Violation {
        violation: Violation,
        settling: Vec<Change>,
        is_by_chance: bool,
    },
    Unknown(String),
}

impl Search<'_> {
    pub(crate) fn run(&self, observer: Observer) -> Result<Findings, Diagnostic> {
        let findings = Findings { breaches: vec![Breaches::default(); self.demands.len()], ..Findings::default() };
        let mut ledger =
            Ledger { findings, seen: FxHashSet::default(), next: Vec::new(), steps_since_all_broke: 0, observer };
        let all: Vec<usize> = (0..self.demands.len()).collect();
        for (position, arrival) in self.start.arrivals.iter().enumerate() {
            ledger.enter(self.opening(position), self.sight(arrival, &all), self.scope.depth > 0);
        }
        ledger.findings.gap = self.start.gap.clone().map(|gap| (Vec::new(), gap));
        ledger.findings.end = loop {
            if ledger.open_demands().is_empty() {
                break End::AllBroken;
            } else if ledger.findings.completed_depth == self.scope.depth {
                break End::Depth;
            } else if ledger.next.is_empty() {
                break End::NoNewState;
            } else if let ControlFlow::Break(end) = self.deepen(&mut ledger)? {
                break end;
            }
            ledger.findings.completed_depth += 1;
        };
        Ok(Findings { states: ledger.seen.len(), ..ledger.findings })
    }

    /// Plays every event from each state that the last depth has found.
    fn deepen(&self, ledger: &mut Ledger) -> Result<ControlFlow<End>, Diagnostic> {
        let (frontier, open) = (std::mem::take(&mut ledger.next), ledger.open_demands());
        let depth = ledger.findings.completed_depth + 1;
        let goes_on = depth < self.scope.depth;
        for (batch, trails) in frontier.chunks(STATES_AT_ONCE).enumerate() {
            // A harmless event can prepare the harm of a later one, so only the last of a sequence is spared.
            let watched = (!goes_on).then(|| self.watched(&open));
            let junctions = parallel_map(trails, |trail| self.junction(trail, watched.as_deref()));
            let junctions: Vec<Junction> = junctions.into_iter().collect::<Result<_, _>>()?;
            ledger.findings.spared += junctions.iter().map(|junction| junction.spared).sum::<usize>();
            let steps: Vec<(&Junction, &(usize, Event))> =
                junctions.iter().flat_map(|it| it.events.iter().map(move |event| (it, event))).collect();
            for (chunk, at_once) in steps.chunks(STEPS_AT_ONCE).enumerate() {
                let done = 100 * batch * STATES_AT_ONCE + 100 * trails.len() * chunk * STEPS_AT_ONCE / steps.len();
                let progress = TestProgress { depth, percent: done / frontier.len(), steps: ledger.findings.steps };
                if let Some(end) = ledger.reason_to_stop(progress, self.most_steps) {
                    return Ok(ControlFlow::Break(end));
                }
                let played = parallel_map(at_once, |(junction, (_, event))| self.play(junction, event, &open));
                for ((junction, (position, event)), (sightings, gap)) in at_once.iter().zip(played) {
                    ledger.note_step(&junction.route, event, gap);
                    let outcomes = sightings.len();
                    for (outcome, sighting) in sightings.into_iter().enumerate() {
                        let route = junction.route.then(event, (*position, outcome), outcomes, &sighting.settling);
                        ledger.enter(route, sighting, goes_on);
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn watched(&self, open: &[usize]) -> Vec<&str> {
        open.iter().flat_map(|&demand| self.demands[demand].subjects()).map(|subject| subject.name.as_str()).collect()
    }

    fn opening(&self, start: usize) -> Route {
        Route {
            trail: Trail { start, turns: Vec::new() },
            events: Vec::new(),
            changes: self.start.arrivals[start].settling.clone(),
            is_by_chance: self.start.arrivals.len() > 1,
        }
    }

    fn junction(&self, trail: &Trail, watched: Option<&[&str]>) -> Result<Junction, Diagnostic> {
        let mut junction = self.follow(trail)?;
        let scene = self.scene_of(&junction);
        let events = scene.events(self.scope);
        let harmless = watched.map_or_else(Vec::new, |watched| scene.harmless(&events, watched));
        junction.spared = harmless.iter().filter(|&&is_harmless| is_harmless).count();
        junction.events = events.into_iter().enumerate().filter(|(at, _)| harmless.get(*at) != Some(&true)).collect();
        Ok(junction)
    }

    /// Makes a state again. The scheduler is a pure function, so the positions mean what they did.
    fn follow(&self, trail: &Trail) -> Result<Junction, Diagnostic> {
        let mut junction = Junction { route: self.opening(trail.start), scene: None, events: Vec::new(), spared: 0 };
        for &(position, outcome) in &trail.turns {
            let (scene, turn) = (self.scene_of(&junction), (position as usize, outcome as usize));
            let event = scene.events(self.scope).swap_remove(turn.0);
            let mut arrivals = scene.after(&event)?.arrivals;
            junction.route = junction.route.then(&event, turn, arrivals.len(), &arrivals[turn.1].settling);
            junction.scene = Some(arrivals.swap_remove(turn.1).scene);
        }
        Ok(junction)
    }

    /// Puts a question to the scene in which a route ends.
    pub(crate) fn ask<T>(&self, route: &Route, question: &dyn Fn(&dyn Scene) -> T) -> Result<T, Diagnostic> {
        self.follow(&route.trail).map(|junction| question(self.scene_of(&junction)))
    }

    fn scene_of<'a>(&'a self, junction: &'a Junction) -> &'a dyn Scene {
        junction.scene.as_deref().unwrap_or(&*self.start.arrivals[junction.route.trail.start].scene)
    }

    fn play(&self, junction: &Junction, event: &Event, open: &[usize]) -> (Vec<Sighting>, Option<String>) {
        match self.scene_of(junction).after(event) {
            Ok(Outcomes { arrivals, gap }) => (arrivals.iter().map(|it| self.sight(it, open)).collect(), gap),
            Err(refusal) => (Vec::new(), Some(refusal.message)),
        }
    }

    fn sight(&self, Arrival { scene, settling }: &Arrival, open: &[usize]) -> Sighting {
        let judged = open.iter().filter_map(|&demand| Some((demand, trouble(&self.demands[demand], &**scene)?)));
        let troubles: Vec<(usize, Trouble)> = judged.collect();
        let has_quorum = troubles.is_empty() || scene.lack_of_quorum().is_none();
        Sighting { fingerprint: scene.fingerprint(), settling: settling.clone(), troubles, has_quorum }
    }
}

fn trouble(demand: &Demand, scene: &dyn Scene) -> Option<Trouble> {
    let (violation, settling, is_by_chance) = match scene.witness(demand) {
        Witness::None => return None,
        Witness::Unknown(why) => return Some(Trouble::Unknown(why)),
        Witness::Itself => (violation(demand, scene)?, Vec::new(), false),
        Witness::Found { arrival, is_by_chance } => {
            (violation(demand, &*arrival.scene)?, arrival.settling, is_by_chance)
        }
    };
    Some(Trouble::Violation { violation, settling, is_by_chance })
}

impl Route {
    fn then(&self, event: &Event, turn: (usize, usize), outcomes: usize, settling: &[Change]) -> Route {
        let mut route = self.clone();
        route.trail.turns.push((turn.0 as u32, turn.1 as u32));
        route.events.push(event.clone());
        route.changes.extend(event.changes.iter().chain(settling).cloned());
        route.is_by_chance |= outcomes > 1;
        route
    }
}

impl Ledger<'_> {
    fn open_demands(&self) -> Vec<usize> {
        let breaches = self.findings.breaches.iter().enumerate();
        breaches.filter(|(_, breaches)| breaches.kept.is_empty()).map(|(demand, _)| demand).collect()
    }

    fn enter(&mut self, route: Route, sighting: Sighting, goes_on: bool) {
        for (demand, trouble) in sighting.troubles {
            let breaches = &mut self.findings.breaches[demand];
            match trouble {
                Trouble::Unknown(why) => _ = breaches.gap.get_or_insert_with(|| (route.events.clone(), why)),
                Trouble::Violation { .. } if breaches.kept.len() >= MOST_BREACHES => breaches.omitted += 1,
                Trouble::Violation { violation, settling, is_by_chance } => {
                    let mut route = route.clone();
                    route.changes.extend(settling);
                    route.is_by_chance |= is_by_chance;
                    breaches.kept.push(Breach { route, violation, has_quorum: sighting.has_quorum });
                }
            }
        }
        if self.seen.insert(sighting.fingerprint) && goes_on {
            self.next.push(route.trail);
        }
    }

    fn note_step(&mut self, route: &Route, event: &Event, gap: Option<String>) {
        self.findings.steps += 1;
        if let (Some(gap), None) = (gap, &self.findings.gap) {
            self.findings.gap = Some((route.events.iter().chain([event]).cloned().collect(), gap));
        }
    }

    fn reason_to_stop(&mut self, progress: TestProgress, most_steps: usize) -> Option<End> {
        let is_all_broken = self.open_demands().is_empty();
        if is_all_broken {
            self.steps_since_all_broke += STEPS_AT_ONCE;
        }
        let end = if (self.observer)(progress).is_break() {
            End::Cancelled
        } else if self.findings.steps >= most_steps || self.steps_since_all_broke > STEPS_FOR_VARIETY {
            End::OutOfSteps
        } else {
            return None;
        };
        Some(if is_all_broken && end == End::OutOfSteps { End::AllBroken } else { end })
    }
}
