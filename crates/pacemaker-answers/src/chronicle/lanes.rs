//! Each node and service through time, by playing the effects of all occurrences. That gives the outages.

use std::collections::BTreeMap;

use base::Text;
use base::words::list;
use itertools::Itertools;
use pacemaker_logs::LoggedTask;
use report::{Basis, LaneCondition};
use rustc_hash::FxHashMap;

use super::occurrence::{Cast, Effect, Occurrence, What};
use super::sight::{Presence, Site, Standing};
use super::step::Step;

pub(super) struct Track {
    pub name: Text,
    pub is_node: bool,
    /// Each lasts until the next.
    pub phases: Vec<Phase>,
}

pub(super) struct Phase {
    pub from: i64,
    pub condition: LaneCondition,
    pub text: String,
    /// The position of the occurrence that began it.
    pub opened_by: usize,
    pub basis: Basis,
}

pub(super) struct Outage {
    pub service: Text,
    pub from: i64,
    pub to: Option<i64>,
    pub is_asked_for: bool,
    pub basis: Basis,
    /// Positions of occurrences.
    pub opened_by: usize,
    pub closed_by: Option<usize>,
}

#[derive(Clone, Default)]
struct UnitState {
    posts: BTreeMap<Text, Standing>,
    wish: Standing,
    /// The best that it has been since it was last held lower. Anything less is an outage.
    expected: Standing,
}

struct Player<'a> {
    cast: &'a Cast,
    /// The nodes, in the order of the cast, and then the services.
    tracks: Vec<Track>,
    /// By unit. A fence device has none.
    track_of: Vec<Option<usize>>,
    units_of: FxHashMap<usize, Vec<usize>>,
    units: Vec<UnitState>,
    presences: Vec<Presence>,
    /// What puts back the states' own word, where a log has overruled it within a step.
    corrections: Vec<Effect>,
    start: i64,
}

pub(super) fn tracks(occurrences: &[Occurrence], steps: &[Step], cast: &Cast) -> Vec<Track> {
    let Some(first) = steps.first() else { return Vec::new() };
    let is_opening = |it: &&Occurrence| it.step == 0 && it.is_told() && !it.is_hearsay() && !it.effects.is_empty();
    let start = occurrences.iter().filter(is_opening).map(|it| it.at - it.lead).fold(first.time, i64::min);
    let mut player = Player::new(cast, start);
    // The first state's units come one by one, and mean nothing until all are there.
    let premises = occurrences.iter().take_while(|it| it.at == i64::MIN).count();
    let opening: Vec<Effect> = occurrences[..premises].iter().flat_map(|it| it.effects.clone()).collect();
    player.play(&opening, start, 0, 0, Basis::Recorded);
    for (position, occurrence) in occurrences.iter().enumerate().skip(premises) {
        let Occurrence { step, at, lead, basis, what, effects, .. } = occurrence;
        let is_covered = steps.get(*step).is_some_and(|step| !step.follows_gap);
        if occurrence.is_hearsay() {
            if *step > 0
                && (!is_covered
                    || matches!(what, What::Fenced(_) | What::Act(_, LoggedTask::Start | LoggedTask::Promote)))
            {
                let effects = player.with_evictions(effects);
                player.note_corrections(&effects);
                player.play(&effects, *at, *lead, position, Basis::Inferred);
            }
        } else {
            player.corrections.retain(|correction| effects.iter().all(|effect| !is_about_the_same(correction, effect)));
            // No record tells the moment at which a node stopped serving.
            let basis =
                if !is_covered || matches!(what, What::Nodes(..) | What::Fenced(_)) { Basis::Inferred } else { *basis };
            player.play(effects, *at, *lead, position, basis);
        }
        if let Some(ended) =
            steps.get(*step).filter(|_| occurrences.get(position + 1).is_none_or(|next| next.step > *step))
        {
            let corrections = std::mem::take(&mut player.corrections);
            player.play(&corrections, ended.time, 0, position, Basis::Inferred);
        }
    }
    player.tracks
}

fn is_about_the_same(a: &Effect, b: &Effect) -> bool {
    match (a, b) {
        (Effect::Post(a, _), Effect::Post(b, _)) => a == b,
        (Effect::Node(a, _) | Effect::Fenced(a), Effect::Node(b, _) | Effect::Fenced(b)) => a == b,
        _ => false,
    }
}

impl<'a> Player<'a> {
    fn new(cast: &'a Cast, start: i64) -> Player<'a> {
        let track = |name: &Text, is_node| Track { name: name.clone(), is_node, phases: Vec::new() };
        let mut tracks: Vec<Track> = cast.nodes.iter().map(|(name, _)| track(name, true)).collect();
        let (mut by_service, mut units_of) = (FxHashMap::default(), FxHashMap::<usize, Vec<usize>>::default());
        let mut track_of = vec![None; cast.units.len()];
        for (position, unit) in cast.units.iter().enumerate().filter(|(_, unit)| !unit.is_fence_device) {
            let service = cast.service_of(&unit.name);
            let number = *by_service.entry(service).or_insert_with(|| {
                tracks.push(track(service, false));
                tracks.len() - 1
            });
            track_of[position] = Some(number);
            units_of.entry(number).or_default().push(position);
        }
        let (units, presences) =
            (vec![UnitState::default(); cast.units.len()], vec![Presence::Unseen; cast.nodes.len()]);
        Player { cast, tracks, track_of, units_of, units, presences, corrections: Vec::new(), start }
    }

    fn node(&self, name: &Text) -> Option<usize> {
        self.cast.nodes.iter().position(|(known, _)| known == name)
    }

    /// A log's word that a node is gone does not say what ran there.
    fn with_evictions(&self, effects: &[Effect]) -> Vec<Effect> {
        let mut all = effects.to_vec();
        for effect in effects {
            if let Effect::Node(node, Presence::Lost) = effect {
                let units = self.cast.units.iter().zip(&self.units).filter(|(_, state)| state.posts.contains_key(node));
                all.extend(units.map(|(unit, _)| {
                    Effect::Post(Site { unit: unit.name.clone(), node: node.clone() }, Standing::Stopped)
                }));
            }
        }
        all
    }

    fn note_corrections(&mut self, effects: &[Effect]) {
        for effect in effects {
            let correction = match effect {
                _ if self.corrections.iter().any(|known| is_about_the_same(known, effect)) => None,
                Effect::Post(site, _) => self.cast.position(&site.unit).map(|unit| {
                    Effect::Post(site.clone(), self.units[unit].posts.get(&site.node).copied().unwrap_or_default())
                }),
                Effect::Node(node, _) | Effect::Fenced(node) => {
                    self.node(node).map(|at| Effect::Node(node.clone(), self.presences[at]))
                }
                Effect::Wish(..) => None,
            };
            self.corrections.extend(correction);
        }
    }

    fn play(&mut self, effects: &[Effect], at: i64, lead: i64, opened_by: usize, basis: Basis) {
        let mut looks: Vec<(usize, (LaneCondition, String))> = Vec::new();
        let mut touched = Vec::new();
        for effect in effects {
            match effect {
                Effect::Post(Site { unit, .. }, _) | Effect::Wish(unit, _) => {
                    let Some(unit) = self.cast.position(unit) else { continue };
                    self.units[unit].take(effect);
                    touched.extend(self.track_of[unit]);
                }
                Effect::Fenced(node) => {
                    looks.extend(self.node(node).map(|it| (it, (LaneCondition::Fenced, "fenced".into()))));
                }
                Effect::Node(node, presence) => {
                    let Some(node) = self.node(node) else { continue };
                    self.presences[node] = *presence;
                    let is_fenced =
                        self.tracks[node].phases.last().is_some_and(|it| it.condition == LaneCondition::Fenced);
                    if presence.is_up() || !is_fenced {
                        looks.push((node, node_look(*presence)));
                    }
                }
            }
        }
        looks.extend(touched.into_iter().unique().map(|track| (track, self.service_look(track))));
        for (track, (condition, text)) in looks {
            let phases = &mut self.tracks[track].phases;
            if phases.last().is_none_or(|last| (last.condition, &last.text) != (condition, &text)) {
                let from = if track < self.presences.len() { at } else { at - lead };
                let from = from.max(phases.last().map_or(self.start, |last| last.from));
                phases.push(Phase { from, condition, text, opened_by, basis });
            }
        }
    }

    fn service_look(&self, track: usize) -> (LaneCondition, String) {
        let units = || self.units_of[&track].iter().map(|&unit| &self.units[unit]);
        let nodes = |least: Standing| {
            let posts = units().flat_map(|unit| &unit.posts).filter(|(_, standing)| **standing >= least);
            posts.map(|(node, _)| node).sorted().dedup().collect_vec()
        };
        let (running, promoted) = (nodes(Standing::Running), nodes(Standing::Promoted));
        let lacking = units().filter(|unit| unit.best() < unit.expected).map(UnitState::best).min();
        match lacking {
            Some(Standing::Running) => (LaneCondition::Down, "not promoted".to_owned()),
            Some(_) => (LaneCondition::Down, "down".to_owned()),
            None if !promoted.is_empty() => (LaneCondition::Up, format!("promoted on {}", list(promoted))),
            None if !running.is_empty() => (LaneCondition::Up, format!("on {}", list(running))),
            None => (LaneCondition::Off, "stopped".to_owned()),
        }
    }
}

impl UnitState {
    fn best(&self) -> Standing {
        self.posts.values().copied().max().unwrap_or_default()
    }

    fn take(&mut self, effect: &Effect) {
        match effect {
            Effect::Post(site, Standing::Stopped) => _ = self.posts.remove(&site.node),
            Effect::Post(site, standing) => {
                self.posts.insert(site.node.clone(), *standing);
                self.expected = self.expected.max(*standing).max(Standing::Running);
            }
            Effect::Wish(_, wish) => self.wish = *wish,
            Effect::Node(..) | Effect::Fenced(_) => {}
        }
        self.expected = self.expected.min(self.wish);
    }
}

fn node_look(presence: Presence) -> (LaneCondition, String) {
    let (condition, text) = match presence {
        Presence::Online => (LaneCondition::Up, "online"),
        Presence::Standby => (LaneCondition::Resting, "in standby"),
        Presence::Maintenance => (LaneCondition::Resting, "in maintenance"),
        Presence::ShuttingDown => (LaneCondition::Resting, "shutting down"),
        Presence::Lost => (LaneCondition::Down, "lost"),
        Presence::Unseen => (LaneCondition::Off, "not seen"),
        Presence::Offline => (LaneCondition::Off, "offline"),
    };
    (condition, text.to_owned())
}

impl Track {
    /// A service that has yet to run has no outage by being stopped.
    pub(super) fn outages(&self) -> Vec<Outage> {
        let mut outages: Vec<Outage> = Vec::new();
        let changes = self.phases.iter().dedup_by(|a, b| a.condition == b.condition);
        for (number, phase) in changes.enumerate().filter(|_| !self.is_node) {
            if let Some(open) = outages.last_mut().filter(|outage| outage.to.is_none()) {
                (open.to, open.closed_by) = (Some(phase.from), Some(phase.opened_by));
                open.basis = open.basis.max(phase.basis);
            }
            let is_asked_for = phase.condition == LaneCondition::Off;
            if phase.condition == LaneCondition::Down || (is_asked_for && number > 0) {
                let Phase { from, basis, opened_by, .. } = *phase;
                let service = self.name.clone();
                outages.push(Outage { service, from, to: None, is_asked_for, basis, opened_by, closed_by: None });
            }
        }
        outages
    }
}
