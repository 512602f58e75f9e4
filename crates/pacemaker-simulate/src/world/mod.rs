//! The whole cluster, in one way that things can go: a situation for each side of the network.
//!
//! [`World::endings`] leads from a world and some changes to all that can come of them. Each [`Ending`] is a world
//! again, so a sequence of events is that one function, applied again and again.

mod ending;
mod fingerprint;
mod network;
mod race;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use report::Change;

pub use self::ending::{Doubled, Ending};
pub use self::fingerprint::rules_read_failures;
pub use self::race::{LEAD_SECONDS, Volley};
use crate::environment::Environment;
use crate::situation::Situation;
use crate::what_if::refusal;

#[derive(Clone, Debug)]
pub struct World {
    /// Never empty. Every machine is on one side, and a side stays when its nodes are down.
    sides: Vec<Situation>,
}

/// Where some what-ifs lead.
#[derive(Clone, Debug)]
pub struct Possibilities {
    /// Never empty. There are several if chance has decided something on the way.
    pub worlds: Vec<World>,
    /// The node to whose side questions are put.
    pub viewer: Option<Text>,
}

impl From<Situation> for World {
    fn from(situation: Situation) -> World {
        World { sides: vec![situation] }
    }
}

impl World {
    pub fn sides(&self) -> &[Situation] {
        &self.sides
    }

    /// Every way in which the cluster can settle after the changes.
    pub fn endings(self, changes: &[Change]) -> Result<Vec<Ending>, Diagnostic> {
        self.after(changes)?.endings()
    }

    pub fn after(self, changes: &[Change]) -> Result<Possibilities, Diagnostic> {
        let mut possibilities = Possibilities { worlds: vec![self], viewer: None };
        for step in changes.chunk_by(|a, b| matches!((a, b), (Change::Crash { .. }, Change::Crash { .. }))) {
            match step {
                [change] => possibilities.apply(change)?,
                crashes => apply_where_possible(possibilities.worlds.iter_mut(), &|it| it.crash_at_once(crashes))?,
            }
        }
        Ok(possibilities)
    }

    /// The nodes are lost together.
    pub fn crash(&mut self, nodes: &[Text]) -> Result<(), Diagnostic> {
        for side in &mut self.sides {
            let held: Vec<&Text> = nodes.iter().filter(|node| side.environment.holds(node)).collect();
            side.introduce_agents()?;
            side.crash(&held)?;
        }
        self.tell_sides_of_each_other();
        Ok(())
    }

    /// Crashes with nothing between them are one change of membership, which a tie breaker judges otherwise than several.
    fn crash_at_once(&mut self, crashes: &[Change]) -> Result<(), Diagnostic> {
        if let ([whole], [first, ..]) = (&mut self.sides[..], crashes) {
            whole.start_before(first)?;
        }
        let nodes = crashes.iter().filter_map(scene_of).map(|node| self.sides[0].node_name(node));
        let nodes = nodes.collect::<Result<Vec<Text>, Diagnostic>>()?;
        self.crash(&nodes)
    }

    /// What happens on a node reaches its side alone. The administrator's edits are taken to be made on every side.
    fn apply(&mut self, change: &Change) -> Result<(), Diagnostic> {
        if let [whole] = &mut self.sides[..] {
            whole.start_before(change)?;
        }
        match change {
            Change::Split { nodes } => return self.split(nodes),
            Change::Heal => self.heal()?,
            _ if self.sides.len() == 1 => self.sides[0].apply(change)?,
            _ => {
                let scene = scene_of(change).map(|node| self.sides[0].node_name(node)).transpose()?;
                let is_reached = |side: &&mut Situation| scene.as_ref().is_none_or(|node| side.environment.holds(node));
                apply_where_possible(self.sides.iter_mut().filter(is_reached), &|side| side.apply(change))?;
            }
        }
        self.tell_sides_of_each_other();
        Ok(())
    }
}

impl Possibilities {
    fn apply(&mut self, change: &Change) -> Result<(), Diagnostic> {
        match change {
            Change::Then if self.is_divided() => self.settle()?,
            Change::Outcome { number } => {
                self.settle()?;
                let Some(world) = number.checked_sub(1).and_then(|index| self.worlds.get(index)) else {
                    let most = self.worlds.len();
                    let remedy = if most == 1 {
                        "Chance decides nothing here.".into()
                    } else {
                        format!("Name one from 1 to {most}.")
                    };
                    return Err(refusal(format!("there is no outcome {number}")).with_remedy(remedy));
                };
                self.worlds = vec![world.clone()];
            }
            Change::Side { node } => self.viewer = Some(self.worlds[0].sides[0].node_name(node)?),
            _ => apply_where_possible(self.worlds.iter_mut(), &|world| world.apply(change))?,
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Diagnostic> {
        let endings = settle_all(std::mem::take(&mut self.worlds))?;
        self.worlds = endings.into_iter().map(Ending::into_world).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn endings(self) -> Result<Vec<Ending>, Diagnostic> {
        settle_all(self.worlds)
    }

    /// Whether one situation cannot tell it all.
    pub fn is_divided(&self) -> bool {
        self.worlds.len() > 1 || self.worlds[0].sides.len() > 1
    }

    /// The viewer's side, or else the leading one, in the first world.
    pub fn foremost(&self) -> &Situation {
        let sides = &self.worlds[0].sides;
        let viewed = self.viewer.as_ref().and_then(|node| sides.iter().find(|side| side.environment.holds(node)));
        viewed.unwrap_or_else(|| &sides[leader(sides.iter().map(|side| &side.environment))])
    }

    /// The foremost side, unless chance has yet to decide.
    pub(crate) fn into_situation(mut self) -> Result<Situation, Diagnostic> {
        self.must_be_certain()?;
        Ok(if self.is_divided() { self.foremost().clone() } else { self.worlds.swap_remove(0).sides.swap_remove(0) })
    }

    /// Refuses a question that has one answer only once chance has decided.
    pub fn must_be_certain(&self) -> Result<(), Diagnostic> {
        if self.worlds.len() > 1 { Err(chance_decides(self.worlds.len())) } else { Ok(()) }
    }
}

pub fn chance_decides(outcomes: usize) -> Diagnostic {
    let message = format!("chance decides between {outcomes} outcomes, and this question needs one");
    Diagnostic::error("chance-decides", Span::NOWHERE, message)
        .with_remedy("The table lists them. Take one of them as a what-if.")
}

/// The position of the side that speaks for the cluster: the first of the largest, among those with quorum if any has.
pub fn leader<'a>(sides: impl Iterator<Item = &'a Environment>) -> usize {
    let rank = |(_, side): &(usize, &Environment)| std::cmp::Reverse((side.tally.suffices, side.tally.members.len()));
    sides.enumerate().min_by_key(rank).map_or(0, |(position, _)| position)
}

fn settle_all(worlds: Vec<World>) -> Result<Vec<Ending>, Diagnostic> {
    let mut endings = Vec::new();
    for world in worlds {
        endings.extend(world.settled()?);
        limits::OUTCOMES.check(endings.len(), Span::NOWHERE)?;
    }
    Ok(endings)
}

/// The node on which a change happens, if no other side learns of it.
fn scene_of(change: &Change) -> Option<&str> {
    match change {
        Change::Crash { node }
        | Change::Shutdown { node }
        | Change::Online { node }
        | Change::NodeUp { node }
        | Change::NodeDown { node }
        | Change::NodeFail { node }
        | Change::ResourceFail { node: Some(node), .. } => Some(node),
        Change::Inject { spec } => spec.split(['@', '=']).nth(1),
        _ => None,
    }
}

/// A node cannot shut down where it is dead already, nor a resource fail where it does not run. That is an error only
/// if it is so everywhere.
fn apply_where_possible<'a, T: 'a>(
    places: impl Iterator<Item = &'a mut T>,
    apply: &dyn Fn(&mut T) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    places.map(apply).reduce(|first, next| if next.is_ok() { next } else { first }).unwrap_or(Ok(()))
}

impl Situation {
    /// After a split, this is the side that a what-if names, or else the leading one. A [`World`] has them all.
    pub fn after(&self, changes: &[Change]) -> Result<Situation, Diagnostic> {
        World::from(self.clone()).after(changes)?.into_situation()
    }

    /// `pcs resource move` waits until the resource has moved, and then takes its constraint away again.
    pub(crate) fn after_moves(mut self, moves: &[pacemaker_forms::PassingMove]) -> Situation {
        for pacemaker_forms::PassingMove { resource, node, span } in moves {
            let moving = Change::Move { resource: resource.to_string(), node: node.to_string() };
            let clearing = Change::Disable { constraint: base::prefixes::move_id(resource).into(), service: None };
            let notice = match self.after(&[moving, Change::Then, clearing]) {
                Ok(moved) => {
                    self.cib = moved.cib;
                    let message = format!(
                        "{resource} is taken to have moved to {node}; since pcs 0.11, no constraint keeps it there"
                    );
                    let remedy = "Write `move-with-constraint` if one does, or name a release that came with pcs 0.10.";
                    Diagnostic::notice("move-leaves-no-constraint", *span, message).with_remedy(remedy)
                }
                Err(refusal) => {
                    Diagnostic::unread("unread-line", *span, format!("this is left out: {}", refusal.message))
                }
            };
            self.notices.push(notice);
        }
        self
    }
}
