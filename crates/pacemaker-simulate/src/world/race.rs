//! Settling a world: the sides race to fence each other, and those that live then settle by themselves.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;

use super::{Ending, World};
use crate::analysis::Analysis;
use crate::environment::{Casualty, Death};
use crate::fencer::{Delay, Mechanism, Shot};
use crate::situation::Situation;

/// A side that shoots this much sooner always wins. With less, the other's shot may be under way when it dies.
pub const LEAD_SECONDS: u32 = 3;

/// The shots of one side at the living nodes of the others. They are taken to land together.
#[derive(Clone, Debug)]
pub struct Volley {
    pub shooters: Vec<Text>,
    pub targets: Vec<(Text, Mechanism)>,
    pub delay: Delay,
}

impl Volley {
    fn may_land_before(&self, other: &Volley) -> bool {
        self.delay.least < other.delay.most.saturating_add(LEAD_SECONDS)
    }

    /// Storage takes one reservation at a time, so of two such fencings the second fails.
    fn is_exclusive(&self) -> bool {
        self.targets.iter().all(|&(_, mechanism)| mechanism == Mechanism::Fabric)
    }
}

impl World {
    /// Each way in which it can come to rest.
    pub fn settled(self) -> Result<Vec<Ending>, Diagnostic> {
        let (mut pending, mut endings) = (vec![self], Vec::<Ending>::new());
        let mut rounds = 0;
        while let Some(world) = pending.pop() {
            rounds += 1;
            limits::RACE_ROUNDS.check(rounds, Span::NOWHERE)?;
            let volleys = world.volleys()?;
            for landing in possible_landings(&volleys).into_iter().rev() {
                pending.push(world.clone().hit_by(&landing)?);
            }
            if !volleys.is_empty() {
                continue;
            }
            let ending = Ending { sides: world.sides.into_iter().map(Situation::settled).collect::<Result<_, _>>()? };
            match ending.next_round()? {
                Some(world) => pending.push(world),
                None if endings.iter().any(|other| other.has_same_casualties(&ending)) => {}
                None => endings.push(ending),
            }
        }
        Ok(endings)
    }

    /// What each side's next plan would do to the others.
    pub fn volleys(&self) -> Result<Vec<Volley>, Diagnostic> {
        let living = || self.sides.iter().filter(|side| side.environment.is_alive());
        let mut volleys = Vec::new();
        if living().count() > 1 {
            for side in living() {
                volleys.extend(self.volley_of(&side.analyse()?)?);
            }
        }
        Ok(volleys)
    }

    /// Trusting a watchdog harms nobody.
    fn volley_of(&self, side: &Analysis) -> Result<Option<Volley>, Diagnostic> {
        let (cluster, fencer) = (&side.schedule.cluster, side.fencer());
        let (mut targets, mut delays) = (Vec::new(), Vec::new());
        for fencing in side.plan()?.fencings.iter().filter(|fencing| fencing.takes_node_down()) {
            let node = &cluster.nodes[fencing.node];
            let at_once = Shot { mechanism: Mechanism::Power, delay: Delay::default() };
            let shot = fencer.shot(fencing.node).unwrap_or(at_once);
            let is_alive = || self.is_alive(&node.name, node.is_cluster());
            if !side.environment.holds(&node.name) && shot.mechanism != Mechanism::Watchdog && is_alive() {
                targets.push((node.name.clone(), shot.mechanism));
                delays.push(shot.delay);
            }
        }
        let shooters = side.environment.members().cloned().collect();
        Ok(delays.into_iter().reduce(Delay::or).map(|delay| Volley { shooters, targets, delay }))
    }

    fn is_alive(&self, node: &str, is_member: bool) -> bool {
        let Some(side) = self.sides.iter().map(|side| &side.environment).find(|side| side.holds(node)) else {
            return false;
        };
        if is_member {
            side.members().any(|member| member == node)
        } else {
            side.casualties.iter().all(|casualty| casualty.node != node)
        }
    }

    fn hit_by(mut self, volleys: &[&Volley]) -> Result<World, Diagnostic> {
        let targets = || volleys.iter().flat_map(|volley| volley.targets.iter().map(move |target| (volley, target)));
        self.crash(&targets().map(|(_, (node, _))| node.clone()).collect::<Vec<Text>>())?;
        for (volley, (node, mechanism)) in targets() {
            let shooters = volley.shooters.clone();
            let death =
                if *mechanism == Mechanism::Fabric { Death::Disconnected(shooters) } else { Death::Shot(shooters) };
            for side in self.sides.iter_mut().filter(|side| side.environment.holds(node)) {
                side.environment.casualties.retain(|casualty| casualty.node != *node);
                side.environment.casualties.push(Casualty { node: node.clone(), death: death.clone() });
            }
        }
        Ok(self)
    }
}

impl Ending {
    /// The world that has yet to settle, if what a side did on its way to rest bears on another.
    fn next_round(&self) -> Result<Option<World>, Diagnostic> {
        if self.sides.len() == 1 {
            return Ok(None);
        }
        let mut world = self.world();
        let mut late = Vec::new();
        for transition in self.sides.iter().flat_map(|side| &side.transitions) {
            late.extend(world.volley_of(transition)?.filter(|volley| !volley.shooters.is_empty()));
        }
        if late.is_empty() {
            return Ok(world.tell_sides_of_each_other().then_some(world));
        }
        world.hit_by(&late.iter().collect::<Vec<&Volley>>()).map(Some)
    }
}

/// Each volley that can land first, and then all of those at once.
fn possible_landings(volleys: &[Volley]) -> Vec<Vec<&Volley>> {
    let first: Vec<&Volley> =
        volleys.iter().filter(|it| volleys.iter().all(|other| it.may_land_before(other))).collect();
    let mut landings: Vec<Vec<&Volley>> = first.iter().map(|&volley| vec![volley]).collect();
    if first.len() > 1 && !first.iter().all(|volley| volley.is_exclusive()) {
        landings.push(first);
    }
    landings
}
