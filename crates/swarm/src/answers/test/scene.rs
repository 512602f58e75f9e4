//! A swarm after a sequence of events, in all its outcomes.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use base::Text;
use base::diagnostic::Diagnostic;
use base::words::count;
use report::{Change, EventKind};
use requirements::{Arrival, Demand, Doubled, Event, Instance, Outcomes, Scene, Witness};
use rustc_hash::FxBuildHasher;

use super::claim::Claim;
use super::{events, facts, remedies};
use crate::answers::placement::{FIRST_SAMPLED_OUTCOME, Placement, Scope};
use crate::model::cluster::{Cluster, Quorum};
use crate::model::constraint::Key;
use crate::model::node::Node;
use crate::model::what_if::Subject;
use crate::schedule::guarantee::Guarantees;
use crate::schedule::survey::{every_outcome, sampled};
use crate::schedule::timeline::{Phase, Standing};
use crate::schedule::world::World;

/// Outcomes are drawn in two lots: a few, which show most breaches, and then many.
const FEW_SAMPLES: usize = 24;
const MOST_SAMPLES: usize = 2_000;
/// In nodes and tasks looked at, for the second lot after one event. Longer sequences are many, and each gets less.
const SAMPLE_BUDGET: usize = 8_000_000;
/// How many are drawn to find the number of an outcome that is known to exist.
const MOST_DRAWS: usize = 20_000;

/// The swarm before any event.
struct Start {
    placement: Placement,
    /// A first event has to wait until they have settled.
    has_what_ifs: bool,
    lacking: Vec<Option<String>>,
    /// If its own outcomes are too many to try, so are those after any event.
    is_small: OnceLock<bool>,
}

#[derive(Clone)]
pub(super) struct SwarmScene {
    start: Arc<Start>,
    /// The what-ifs of the events so far.
    changes: Vec<Change>,
    events: usize,
    /// The nodes as they stand, without their descriptions.
    members: Cluster,
    guarantees: Guarantees,
    played: Arc<OnceLock<Result<Played, Diagnostic>>>,
    /// Set if it stands for this one outcome.
    outcome: Option<World>,
}

/// The outcomes of a scene, played as its what-ifs would play them.
struct Played {
    placement: Placement,
    /// Each by its seed.
    few: Vec<World>,
    many: OnceLock<Vec<World>>,
    all: OnceLock<Option<Vec<World>>>,
}

impl SwarmScene {
    pub(super) fn start(placement: Placement, has_what_ifs: bool) -> SwarmScene {
        let bare = |&Node { ref name, state, availability, role, raft, is_removed, .. }: &Node| Node {
            name: name.clone(),
            state,
            availability,
            role,
            raft,
            is_removed,
            ..Node::default()
        };
        let Cluster { ref nodes, assumes_quorum, lacks_a_manager, .. } = placement.cluster;
        let nodes = nodes.iter().map(bare).collect();
        SwarmScene {
            changes: Vec::new(),
            events: 0,
            members: Cluster { nodes, assumes_quorum, lacks_a_manager, ..Cluster::default() },
            guarantees: Guarantees::new(&placement.timeline),
            played: Arc::default(),
            outcome: None,
            start: Arc::new(Start {
                lacking: facts::lacking(&placement),
                placement,
                has_what_ifs,
                is_small: OnceLock::new(),
            }),
        }
    }

    pub(super) fn into_outcomes(self) -> Outcomes {
        Outcomes { arrivals: vec![Arrival { scene: Box::new(self), settling: Vec::new() }], gap: None }
    }

    fn given(&self) -> &Cluster {
        &self.start.placement.cluster
    }

    fn played(&self) -> Result<&Played, Diagnostic> {
        let play = || {
            let placement = self.start.placement.after(&self.changes, Scope::OneOutcome)?;
            let few = draw(&placement, FEW_SAMPLES.min(SAMPLE_BUDGET / placement.cost()));
            Ok(Played { placement, few, many: OnceLock::new(), all: OnceLock::new() })
        };
        self.played.get_or_init(play).as_ref().map_err(Diagnostic::clone)
    }

    /// Nothing if there are too many.
    fn every_outcome(&self, played: &Played, claim: &Claim) -> Option<Vec<World>> {
        let is_small = self.start.is_small.get_or_init(|| every_outcome(&self.start.placement.timeline, &[]).is_some());
        let timeline = &played.placement.timeline;
        match claim.marks() {
            _ if !is_small => None,
            Some(marks) => every_outcome(timeline, &marks),
            None => played.all.get_or_init(|| every_outcome(timeline, &[])).clone(),
        }
    }

    /// For a claim that the bounds do not prove.
    fn search(&self, claim: &Claim) -> Result<Witness, Diagnostic> {
        let (lacking, is_refuted) = (&self.start.lacking, claim.is_refuted(&self.guarantees));
        if let Some(lack) =
            claim.services().iter().find_map(|&service| lacking[service].clone()).filter(|_| !is_refuted)
        {
            return Ok(Witness::Unknown(lack));
        }
        let played = self.played()?;
        let (placement, shown) = (&played.placement, &played.placement.world);
        let many = || {
            let budget = SAMPLE_BUDGET >> (3 * self.events.saturating_sub(1));
            played.many.get_or_init(|| draw(placement, (budget / placement.cost()).min(MOST_SAMPLES)))
        };
        let breaking = |worlds: &[World]| {
            let seed = worlds.iter().position(|world| claim.is_broken_in(world))?;
            Some(self.found(&worlds[seed], Some(seed), true))
        };
        if claim.is_broken_in(shown) {
            let is_spared = |worlds: &[World]| worlds.iter().any(|world| !claim.is_broken_in(world));
            return Ok(self.found(shown, None, !is_refuted && (is_spared(&played.few) || is_spared(many()))));
        } else if let Some(witness) = breaking(&played.few) {
            return Ok(witness);
        }
        let Some(all) = self.every_outcome(played, claim) else {
            let tried = count(1 + many().len().max(played.few.len()), "outcome");
            let doubt = format!("Swarm's ties can fall in too many ways to try all, and it holds in the {tried} drawn");
            return Ok(breaking(many()).unwrap_or(Witness::Unknown(doubt)));
        };
        let Some(rare) = all.iter().find(|world| claim.is_broken_in(world)) else {
            return Ok(self.doubt_beside(claim).map_or(Witness::None, Witness::Unknown));
        };
        let drawn = (0..MOST_DRAWS.min(SAMPLE_BUDGET / placement.cost())).find_map(|seed| {
            let world = sampled(&placement.timeline, seed).finish().ok().filter(|world| claim.is_broken_in(world))?;
            Some(self.found(&world, Some(seed), true))
        });
        Ok(drawn.unwrap_or_else(|| self.found(rare, None, true)))
    }

    /// Ties go by the load on each node, so a guess about any service can decide where another goes.
    fn doubt_beside(&self, claim: &Claim) -> Option<String> {
        let is_unlabelled = matches!(claim, Claim::On(_, allowed) if allowed.contains(&None));
        let unlabelled = "the input does not show the labels of all nodes, which `docker node inspect` tells";
        self.start.lacking.iter().flatten().next().cloned().or_else(|| is_unlabelled.then(|| unlabelled.to_owned()))
    }

    fn found(&self, world: &World, seed: Option<usize>, is_by_chance: bool) -> Witness {
        let scene = Box::new(SwarmScene { outcome: Some(world.clone()), ..self.clone() });
        Witness::Found { arrival: Arrival { scene, settling: seed.map(outcome).into_iter().collect() }, is_by_chance }
    }
}

fn outcome(seed: usize) -> Change {
    Change::Outcome { number: FIRST_SAMPLED_OUTCOME + seed }
}

/// One for each seed from 0, for as long as none passes the limit on work.
fn draw(placement: &Placement, samples: usize) -> Vec<World> {
    (0..samples).map_while(|seed| sampled(&placement.timeline, seed).finish().ok()).collect()
}

impl Scene for SwarmScene {
    /// Those of the outcome that is shown, unless it stands for another.
    fn instances(&self, service: &str) -> Vec<Instance> {
        let world = self.outcome.as_ref().or_else(|| Some(&self.played().ok()?.placement.world));
        let Some((world, service)) = world.zip(self.given().find_service(service).ok()) else { return Vec::new() };
        let on = |(node, tasks): (usize, u32)| {
            let instance = Instance { node: self.given().nodes[node].name.clone(), is_promoted: false, is_sound: true };
            std::iter::repeat_n(instance, tasks as usize)
        };
        world.rosters[service].hosts().into_iter().flat_map(on).collect()
    }

    fn witness(&self, demand: &Demand) -> Witness {
        match Claim::of(demand, self.given()) {
            None => Witness::Itself,
            Some(claim) if claim.is_proven(&self.guarantees, &self.start.placement.timeline) => Witness::None,
            Some(claim) => self.search(&claim).unwrap_or_else(|refusal| Witness::Unknown(refusal.message)),
        }
    }

    fn attribute(&self, node: &str, name: &str) -> Option<Text> {
        let node = &self.given().nodes[self.given().find_node(node).ok()?];
        Key::named(name).value_on(node).filter(|value| !value.is_empty()).map(Text::from)
    }

    fn lack_of_quorum(&self) -> Option<String> {
        match self.members.quorum(&[]) {
            _ if self.members.has_leader(&[]) => None,
            Quorum { managers: 1, .. } => Some("The only manager cannot be reached.".to_owned()),
            Quorum { managers, reachable } => Some(format!(
                "Only {reachable} of the {managers} managers can be reached, and a leader needs {}.",
                managers / 2 + 1
            )),
        }
    }

    /// A slot has one task that Swarm knows to run, but for a moment under `start-first`.
    fn doubled(&self) -> Option<Doubled> {
        None
    }

    /// Two orders of the same events can have other outcomes, so each sequence is a state of its own.
    fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one(report::flags(&self.changes))
    }

    fn events(&self, scope: &requirements::Scope) -> Vec<Event> {
        let mut events = events::possible(self.given(), &self.members, &self.guarantees, scope);
        if self.events > 0 || self.start.has_what_ifs {
            for event in &mut events {
                event.changes.insert(0, Change::Then);
            }
        }
        events
    }

    fn after(&self, event: &Event) -> Result<Outcomes, Diagnostic> {
        let mut next = SwarmScene { events: self.events + 1, played: Arc::default(), outcome: None, ..self.clone() };
        let mut phase = Phase::default();
        for change in &event.changes {
            next.members.apply(change)?;
            next.changes.push(change.clone());
            match self.given().subject(change)? {
                Subject::Node(node) => phase.nodes.push((node, Standing::of(&next.members.nodes[node]))),
                Subject::Task(service) => phase.failures.push(service),
                Subject::Nothing | Subject::Services(_) => {}
            }
        }
        phase.has_leader = next.members.has_leader(&[]);
        next.guarantees.pass(&self.start.placement.timeline, &phase);
        Ok(next.into_outcomes())
    }

    /// A task that fails makes room for no other, unless it held something.
    fn harmless(&self, events: &[Event], watched: &[&str]) -> Vec<bool> {
        let mut matters: Vec<bool> = (self.start.placement.timeline.services.iter())
            .map(|lineage| lineage.versions.len() > 1 || lineage.latest().holds_anything())
            .collect();
        watched.iter().flat_map(|name| self.given().find_service(name)).for_each(|service| matters[service] = true);
        let is_idle = |name: &Text| self.given().find_service(name).is_ok_and(|service| !matters[service]);
        events
            .iter()
            .map(|event| event.kind == EventKind::Fail && event.subject.as_ref().is_some_and(is_idle))
            .collect()
    }

    fn safeguards(&self, demand: &Demand) -> Vec<Vec<Change>> {
        remedies::safeguards(self.given(), demand)
    }

    fn remedies(&self, service: &str) -> Vec<Vec<Change>> {
        let (Ok(played), Ok(service)) = (self.played(), self.given().find_service(service)) else { return Vec::new() };
        let running = |world: &World| world.rosters[service].running;
        let worst = (0..played.few.len()).min_by_key(|&seed| running(&played.few[seed]));
        let worse = worst.filter(|&seed| running(&played.few[seed]) < running(&played.placement.world));
        let worse = worse.and_then(|seed| played.placement.after(&[outcome(seed)], Scope::OneOutcome).ok());
        remedies::remedies(self.given(), worse.as_ref().unwrap_or(&played.placement).service(service))
    }
}
