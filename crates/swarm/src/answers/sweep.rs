//! What each failure of nodes would take down.

use base::diagnostic::Diagnostic;

use base::words::{count, list_of_any};
use report::{Aftermath, Assumption, Fate, Impact, QuorumRule, Scenario, Sweep, SweepOptions, Topic, scenarios};

use crate::answers::placement::{Placed, Placement};
use crate::answers::status::NO_PROMOTION;
use crate::model::constraint::{Key, Label};
use crate::model::filter::{Filter, no_suitable_node};
use crate::model::node::State;
use crate::model::verdict::FilterResult;
use crate::schedule::Tasks;
use crate::schedule::chance::{Chance, Dice};
use crate::schedule::ledger::Ledger;

/// In nodes looked at, for each failure.
const BUDGET: usize = 100_000;
const MOST_STARTS: usize = 100;

/// Where the tasks could be when a failure comes: as shown, and then as other tie-breaks would have them.
#[derive(Debug)]
pub struct Starts(Vec<(Ledger, Tasks)>);

impl Starts {
    pub fn new(placement: &Placement) -> Starts {
        let problem = &placement.problem;
        let number = (BUDGET / (problem.cost() + problem.start.size() + 1)).clamp(1, MOST_STARTS);
        let mut dice = Dice::new(3);
        let order = placement.scheduled();
        let tasks = std::iter::once(placement.tasks.clone()).chain((1..number).map(|_| problem.run(order, &mut dice)));
        Starts(tasks.map(|tasks| (problem.ledger_of(&tasks), tasks)).collect())
    }
}

pub fn sweep(placement: &Placement, starts: &Starts, options: &SweepOptions) -> Result<Sweep, Diagnostic> {
    let site = options.by.as_deref().map(|by| match Key::parse(by) {
        Key::Unknown(_) => Key::Label(Label::named(by)),
        key => key,
    });
    let up = placement.cluster.nodes.iter().filter(|node| node.state != State::Down);
    let nodes: Vec<_> = up.map(|node| (node.name.as_str(), site.as_ref().and_then(|key| key.value_on(node)))).collect();
    let scenarios = scenarios::failures(&nodes, options)?;
    let quorum = placement.cluster.quorum(&[]);
    let quorum = match options.quorum {
        QuorumRule::Always => "The managers are taken to keep their majority, whatever fails.".to_owned(),
        _ if quorum.managers == 0 || !quorum.holds() => {
            "The input shows no majority of managers, so they are taken to be elsewhere and well.".to_owned()
        }
        _ if quorum.managers == 1 => "Tasks are replaced only while the one manager can be reached.".to_owned(),
        _ => format!(
            "Tasks are replaced only while {} of the {} can be reached.",
            quorum.managers / 2 + 1,
            count(quorum.managers, "manager")
        ),
    };
    let luck = format!(
        "Swarm breaks ties at random, so each failure is tried on {}, and the worst counts.",
        count(starts.0.len(), "possible placement")
    );
    let mut assumptions = vec![Assumption { topic: Topic::Quorum, text: quorum }];
    let presumes = placement.services().any(|placed| placed.presumes_workers());
    let promotion = if presumes { Some(NO_PROMOTION.to_owned()) } else { None };
    let others = [data_left_behind(placement), promotion, Some(luck)];
    assumptions.extend(others.into_iter().flatten().map(|text| Assumption { topic: Topic::Other, text }));
    let (running, idle): (Vec<_>, Vec<_>) = placement.services().partition(|placed| placed.sound() > 0);
    let name = |placed: &Placed<'_>| placed.name().to_owned();
    let stopped = idle.iter().filter(|placed| placed.outcome().is_trouble()).map(name).collect();
    Ok(Sweep { assumptions, services: running.iter().map(name).collect(), stopped, scenarios })
}

/// A task that moves counts as saved, which its data may not be.
fn data_left_behind(placement: &Placement) -> Option<String> {
    let may_move =
        |placed: &Placed<'_>| placed.sound() > 0 && !placed.demand.is_global() && placed.demand.usable.len() > 1;
    let loss = |placed: Placed<'_>| Some(format!("{} leaves {}", placed.name(), placed.service.local_data()?));
    let losses = list_of_any(placement.services().filter(may_move).filter_map(loss))?;
    Some(format!("Data does not move with a task, unless the storage is shared: {losses}."))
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
    let leaderless = options.quorum != QuorumRule::Always
        && (cluster.leaderless || (cluster.quorum(&[]).holds() && !quorum.holds()));
    let mut down = vec![false; cluster.nodes.len()];
    for &node in &failed {
        down[node] = true;
    }
    let failure = NodeLoss { placement, failed, down, leaderless };

    let mut worst: Vec<Option<Impact>> = vec![None; placement.tasks.len()];
    let mut dice = Dice::new(4);
    for (turn, (ledger, tasks)) in starts.0.iter().enumerate() {
        failure.recover(tasks, ledger.clone(), &mut dice, &mut |recovery| {
            let (fate, index) = (recovery.fate(), recovery.placed.index);
            let known = worst[index].as_ref().map_or(Fate::Stays, |impact| impact.fate);
            if recovery.placed.sound() > 0 && gravity(fate) > gravity(known) {
                let luck = match tasks[index].iter().position(|&tasks| tasks > 0) {
                    _ if turn == 0 => String::new(),
                    Some(host) if recovery.placed.running() == 1 && (leaderless || fate == Fate::Moves) => {
                        format!("if it runs on {}, ", cluster.nodes[host].name)
                    }
                    _ => "if ties fall another way, ".to_owned(),
                };
                let reason = format!("{luck}{}", recovery.reason(&failure));
                worst[index] = Some(Impact { name: recovery.placed.name().to_owned(), fate, reason });
            }
        });
    }
    let note = match quorum.managers {
        _ if !leaderless => None,
        1 => Some("quorum is lost with the only manager".to_owned()),
        managers => Some(format!("quorum is lost, with {} of {managers} managers left", quorum.reachable)),
    };
    Ok(Aftermath {
        scenario: scenario.clone(),
        note,
        impacts: worst.into_iter().flatten().collect(),
        outcomes: Vec::new(),
    })
}

fn gravity(fate: Fate) -> u8 {
    match fate {
        Fate::Lost => 4,
        Fate::Unknown => 3,
        Fate::Degraded => 2,
        Fate::Stays => 0,
        _ => 1,
    }
}

struct NodeLoss<'a> {
    placement: &'a Placement,
    failed: Vec<usize>,
    /// By node.
    down: Vec<bool>,
    leaderless: bool,
}

/// What became of one service that had tasks on the failed nodes.
struct ServiceRecovery<'a> {
    placed: Placed<'a>,
    hit: u32,
    replaced: Vec<(usize, u32)>,
    /// By node, afterwards.
    tasks: &'a [u32],
    ledger: &'a Ledger,
}

impl NodeLoss<'_> {
    fn recover(&self, tasks: &Tasks, mut ledger: Ledger, dice: &mut Dice, report: &mut dyn FnMut(ServiceRecovery<'_>)) {
        let hit = |service: usize| self.failed.iter().map(|&node| tasks[service][node]).sum::<u32>();
        let mut order: Vec<usize> = (0..tasks.len()).filter(|&service| hit(service) > 0).collect();
        dice.shuffle(&mut order);
        for service in order {
            let placed = self.placement.service(service);
            let mut own = tasks[service].clone();
            self.failed.iter().for_each(|&node| own[node] = 0);
            let is_replaced = !(self.leaderless || placed.demand.is_global() || placed.service.abandons_tasks());
            let missing = if is_replaced { hit(service) } else { 0 };
            let up = |node: usize| !self.down[node];
            let assignment = self.placement.problem.assign_among(
                placed.demand,
                &own,
                missing,
                up,
                &mut ledger,
                &mut Chance::Random(dice),
            );
            let replaced: Vec<(usize, u32)> = assignment.placed().collect();
            for &(node, new) in &replaced {
                own[node] += new;
            }
            report(ServiceRecovery { placed, hit: hit(service), replaced, tasks: &own, ledger: &ledger });
        }
    }
}

impl ServiceRecovery<'_> {
    fn fate(&self) -> Fate {
        if self.tasks.iter().all(|&tasks| tasks == 0) {
            Fate::Lost
        } else if self.replaced.iter().map(|(_, tasks)| tasks).sum::<u32>() < self.hit {
            Fate::Degraded
        } else if self.replaced.iter().any(|&(node, _)| self.is_in_doubt(node)) {
            Fate::Unknown
        } else {
            Fate::Moves
        }
    }

    /// Whether the input lacks a fact that could rule the node out.
    fn is_in_doubt(&self, node: usize) -> bool {
        let (demand, placement) = (self.placed.demand, self.placed.placement);
        (placement.strangers[node] && !demand.needs.is_empty())
            || placement.problem.judge(demand, 0, &placement.problem.start, node).overall() < FilterResult::Likely
    }

    fn reason(&self, failure: &NodeLoss<'_>) -> String {
        let (placed, placement) = (self.placed, self.placed.placement);
        let left: u32 = self.tasks.iter().sum();
        if let fate @ (Fate::Moves | Fate::Unknown) = self.fate() {
            let subject = match self.hit {
                1 if left == 1 => "its only task starts".to_owned(),
                1 => format!("1 of {left} tasks starts"),
                hit => format!("{hit} of {left} tasks start"),
            };
            let hosts = placement.cluster.node_list(self.replaced.iter().map(|&(node, _)| node));
            let volume =
                placed.service.local_data().map(|data| format!(", without the data of {data}")).unwrap_or_default();
            return format!(
                "{subject} again on {hosts}{volume}{}",
                if fate == Fate::Unknown { ", if facts that the input lacks allow it" } else { "" }
            );
        }
        let cause = if placed.demand.is_global() {
            "a global service's task belongs to its node".to_owned()
        } else if failure.leaderless && placement.cluster.quorum(&[]).managers == 1 {
            "no task is replaced without the only manager".to_owned()
        } else if failure.leaderless {
            "without quorum no task is replaced".to_owned()
        } else if placed.service.abandons_tasks() {
            "its restart condition is `none`".to_owned()
        } else {
            let blamed = |node: usize| {
                if failure.down[node] {
                    Some(Filter::Ready)
                } else {
                    placement.problem.judge(placed.demand, self.tasks[node], self.ledger, node).blamed()
                }
            };
            no_suitable_node(placement.nodes().filter_map(blamed))
        };
        if left == 0 { cause } else { format!("{} left: {cause}", count(left as usize, "task")) }
    }
}
