//! What each failure of nodes would take down.

use base::diagnostic::Diagnostic;

use base::words::count;
use report::{
    Aftermath, Assumption, Change, Fate, Impact, QuorumRule, Scenario, Sweep, SweepOptions, Topic, scenarios,
};

use crate::answers::cause::{SILENT_JOB, why_abandoned};
use crate::answers::placement::{Placed, Placement};
use crate::answers::status::NO_PROMOTION;
use crate::model::cluster::Cluster;
use crate::model::constraint::Key;
use crate::model::filter::no_suitable_node;
use crate::model::node::State;
use crate::model::verdict::FilterResult;
use crate::schedule::chance::{Dice, Luck};
use crate::schedule::play::Play;
use crate::schedule::survey::sampled;
use crate::schedule::world::{Roster, World};

/// In nodes looked at, for each failure.
const BUDGET: usize = 100_000;
const MOST_STARTS: usize = 100;

/// Where the tasks could be when a failure comes: as shown, and then as other luck would have them.
#[derive(Debug)]
pub struct Starts(Vec<World>);

impl Starts {
    pub fn new(placement: &Placement) -> Starts {
        let number = (BUDGET / placement.cost()).clamp(1, MOST_STARTS);
        let others = (1..number).filter_map(|seed| sampled(&placement.timeline, seed).finish().ok());
        Starts(std::iter::once(placement.world.clone()).chain(others).collect())
    }
}

pub fn sweep(placement: &Placement, starts: &Starts, options: &SweepOptions) -> Result<Sweep, Diagnostic> {
    let site = options.by.as_deref().map(Key::named);
    let up = placement.cluster.nodes.iter().filter(|node| node.state != State::Down);
    let nodes: Vec<_> = up.map(|node| (node.name.as_str(), site.as_ref().and_then(|key| key.value_on(node)))).collect();
    let scenarios = scenarios::failures(&nodes, options)?;
    let luck = format!(
        "Swarm breaks ties at random, so each failure is tried on {}, and the worst counts.",
        count(starts.0.len(), "possible placement")
    );
    let is_assumed = options.quorum == QuorumRule::Always || placement.cluster.assumes_quorum;
    let mut assumptions = vec![quorum_assumption(&placement.cluster, is_assumed)];
    let presumes = placement.services().any(|placed| placed.presumes_workers());
    let promotion = if presumes { Some(NO_PROMOTION.to_owned()) } else { None };
    let others = [promotion, Some(luck)];
    assumptions.extend(others.into_iter().flatten().map(|text| Assumption { topic: Topic::Other, text }));
    let (running, idle): (Vec<_>, Vec<_>) = placement.services().partition(|placed| placed.sound() > 0);
    let name = |placed: &Placed<'_>| placed.name().to_owned();
    let stopped = idle.iter().filter(|placed| placed.outcome().is_trouble()).map(name).collect();
    Ok(Sweep { assumptions, services: running.iter().map(name).collect(), stopped, scenarios })
}

pub(super) fn quorum_assumption(cluster: &Cluster, is_assumed: bool) -> Assumption {
    let quorum = cluster.quorum(&[]);
    let text = match quorum.managers {
        _ if is_assumed => "The managers are taken to keep their majority, whatever fails.".to_owned(),
        0 => "The input shows no managers, so they are taken to be elsewhere and well.".to_owned(),
        _ if !quorum.holds() => "The managers have lost their majority already, so no task is replaced.".to_owned(),
        1 => "Tasks are replaced only while the one manager can be reached.".to_owned(),
        _ => format!(
            "Tasks are replaced only while {} of the {} can be reached.",
            quorum.managers / 2 + 1,
            count(quorum.managers, "manager")
        ),
    };
    Assumption { topic: Topic::Quorum, text }
}

pub fn aftermath(
    placement: &Placement,
    starts: &Starts,
    scenario: &Scenario,
    options: &SweepOptions,
) -> Result<Aftermath, Diagnostic> {
    let cluster = &placement.cluster;
    let failed: Vec<usize> = scenario.nodes.iter().map(|name| cluster.find_node(name)).collect::<Result<_, _>>()?;
    let quorum = cluster.quorum(&failed);
    let leaderless = options.quorum != QuorumRule::Always && !cluster.has_leader(&failed);

    let mut worst: Vec<Option<Impact>> = vec![None; cluster.services.len()];
    let mut is_by_chance = vec![false; cluster.services.len()];
    for (turn, start) in starts.0.iter().enumerate() {
        // The first turn is the very outcome that the failure shows as a what-if.
        let luck = if turn == 0 { Luck::Shown(placement.dice.clone()) } else { Luck::Drawn(Dice::new(turn as u64)) };
        let play = Play::resume(&placement.timeline, start.clone(), luck);
        let world = &play.fail(&failed, !leaderless)?;
        for placed in placement.services().filter(|placed| placed.sound() > 0) {
            let (before, after) = (&*start.rosters[placed.index], &*world.rosters[placed.index]);
            let hit = failed.iter().map(|&node| before.own[node]).sum();
            if hit == 0 {
                continue;
            }
            let recovery = Recovery { placed, world, before, after, hit, leaderless };
            let (fate, known) = (recovery.fate(), worst[placed.index].as_ref().map_or(Fate::Stays, |it| it.fate));
            if gravity(fate) > gravity(known) {
                let luck = match before.own.iter().position(|&tasks| tasks > 0) {
                    _ if turn == 0 => String::new(),
                    Some(host) if before.running == 1 && (leaderless || after.running > 0) => {
                        format!("if it runs on {}, ", cluster.nodes[host].name)
                    }
                    _ => "if ties fall another way, ".to_owned(),
                };
                let reason = format!("{luck}{}", recovery.reason(fate));
                worst[placed.index] = Some(Impact { name: placed.name().to_owned(), fate, reason });
                is_by_chance[placed.index] = turn > 0;
            }
        }
    }
    let note = match quorum.managers {
        _ if !leaderless => None,
        1 => Some("quorum is lost with the only manager".to_owned()),
        managers => Some(format!("quorum is lost, with {} of {managers} managers left", quorum.reachable)),
    };
    let by_chance = placement.services().filter(|placed| is_by_chance[placed.index]);
    Ok(Aftermath {
        scenario: scenario.clone(),
        note,
        impacts: worst.into_iter().flatten().collect(),
        outcomes: Vec::new(),
        replay: scenario.nodes.iter().map(|node| Change::NodeFail { node: node.clone() }).collect(),
        by_chance: by_chance.map(|placed| placed.name().to_owned()).collect(),
    })
}

fn gravity(fate: Fate) -> u8 {
    match fate {
        Fate::Lost => 5,
        Fate::Unknown => 4,
        Fate::LeavesData => 3,
        Fate::Degraded => 2,
        Fate::Stays => 0,
        _ => 1,
    }
}

/// What became of one service that had tasks on the failed nodes.
struct Recovery<'a> {
    placed: Placed<'a>,
    world: &'a World,
    before: &'a Roster,
    after: &'a Roster,
    hit: u32,
    leaderless: bool,
}

impl Recovery<'_> {
    fn new_hosts(&self) -> impl Iterator<Item = usize> {
        self.placed.placement.nodes().filter(|&node| self.after.own[node] > self.before.own[node])
    }

    fn is_short(&self) -> bool {
        self.after.running < self.before.running
    }

    fn fate(&self) -> Fate {
        if self.after.running == 0 {
            Fate::Lost
        } else if !self.is_short() && self.new_hosts().any(|node| self.is_in_doubt(node)) {
            Fate::Unknown
        } else if self.placed.service.local_data().is_some() && self.new_hosts().next().is_some() {
            Fate::LeavesData
        } else if self.is_short() {
            Fate::Degraded
        } else {
            Fate::Moves
        }
    }

    /// Whether the input lacks a fact that could rule the node out.
    fn is_in_doubt(&self, node: usize) -> bool {
        let (demand, placement) = (self.placed.demand, self.placed.placement);
        let verdict = demand.judge(&placement.timeline, 0, &placement.timeline.opening.ledger, node).overall();
        (placement.strangers[node] && !demand.needs.is_empty()) || (verdict.is_open() && verdict < FilterResult::Likely)
    }

    fn reason(&self, fate: Fate) -> String {
        let (placed, left) = (self.placed, self.after.running);
        if matches!(fate, Fate::Lost | Fate::Degraded) {
            let cause = self.cause();
            return if left == 0 { cause } else { format!("{} left: {cause}", count(left as usize, "task")) };
        }
        let subject = match (left + self.hit).saturating_sub(self.before.running) {
            1 if left == 1 && !self.is_short() => "its only task starts".to_owned(),
            1 => format!("1 of {} tasks starts", self.before.running),
            moved => format!("{moved} of {} tasks start", self.before.running),
        };
        let hosts = placed.placement.cluster.node_list(self.new_hosts());
        let data = placed.service.local_data().map(|data| format!(", without the data of {data}")).unwrap_or_default();
        let doubt = if fate == Fate::Unknown { ", if facts that the input lacks allow it" } else { "" };
        format!("{subject} again on {hosts}{data}{doubt}")
    }

    /// Why a task is not replaced.
    fn cause(&self) -> String {
        let (placed, placement) = (self.placed, self.placed.placement);
        let (census, had_pending) = (self.after.census(placed.lineage()), self.before.census(placed.lineage()).pending);
        let abandonment = self.after.slots.iter().find_map(|slot| slot.abandonment(placed.lineage()));
        match abandonment {
            _ if placed.demand.is_global() => "a global service's task belongs to its node".to_owned(),
            _ if self.leaderless && placement.cluster.quorum(&[]).managers == 1 => {
                "no task is replaced without the only manager".to_owned()
            }
            _ if self.leaderless => "without quorum no task is replaced".to_owned(),
            _ if census.silent > 0 => SILENT_JOB.to_owned(),
            Some(abandonment) if census.pending <= had_pending => why_abandoned(abandonment),
            _ => {
                let blamed =
                    |node| placed.demand.judge_in(&placement.timeline, self.world, placed.index, node).blamed();
                no_suitable_node(placement.members().filter_map(blamed))
            }
        }
    }
}
