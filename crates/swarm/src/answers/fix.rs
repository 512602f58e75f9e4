//! The smallest sets of changes that put a service on a node, or end its stall. Each is tried, on all services,
//! before it is offered.

use base::words::{count, list, nearest};
use itertools::Itertools;
use report::{Change, Fix, Fixes, Highlight, Outcome, UpdateOrder};

use crate::answers::cause;
use crate::answers::cautions::cautions;
use crate::answers::lint::catalogue::Catalogue;
use crate::answers::lint::constraints::same_architecture;
use crate::answers::placement::{Placed, Placement, Scope};
use crate::answers::requirement::{Probe, Requirement, When};
use crate::answers::takeaway::commands;
use crate::model::constraint::{Constraint, Key, LabelOwner, Operator, identifying};
use crate::model::node::{Node, Role};
use crate::model::quantity::{NANO, cpu_number, memory_argument};
use crate::model::service::{Mode, ServiceForm};
use crate::model::verdict::FilterResult;
use crate::model::what_if::{Subject, steps};
use crate::schedule::ledger::{Need, Reservable};

const MOST_FIXES: usize = 4;
const MOST_OBSTACLES: usize = 20;
/// In nodes looked at, for trials of one outcome.
const BUDGET: usize = 6_000_000;
const MOST_TRIALS: usize = 400;
/// Trials that go on to find the ranges, which costs far more.
const MOST_SURVEYS: usize = 24;

/// The changes that one remedy takes.
type Remedy = Vec<Change>;

/// How many nodes are tried for each obstacle to an update.
const MOST_NODES: usize = 3;

/// What a fix has to bring about, in every outcome.
#[derive(Clone, Copy)]
enum Goal {
    RunsOn(usize),
    /// No task is pending, and no slot is empty.
    RunsWhole,
}

fn none(headline: String) -> Fixes {
    Fixes { headline, fixes: Vec::new() }
}

/// A stall comes before the wish for a node.
pub fn fixes(placed: Placed<'_>, node: Option<usize>) -> Fixes {
    let name = placed.name();
    if let Some(rejection) = placed.rejection().or(placed.refused_update()) {
        return none(format!("The manager refuses {name}, so mend that first: {}.", rejection.words));
    } else if placed.is_removed() {
        return none(format!("{name} is removed."));
    } else if placed.placement.cluster.leaderless {
        return none(
            "Without a majority of managers Swarm accepts no change, so bring managers back first.".to_owned(),
        );
    }
    match node {
        Some(node) if !placed.may_stall() => put_on(placed, node),
        _ if !placed.may_stall() && placed.running_range().low >= placed.asked() && !placed.is_idle() => {
            none(format!("All tasks of {name} run already. Name a node to put it on."))
        }
        _ => make_whole(placed, node),
    }
}

fn make_whole(placed: Placed<'_>, node: Option<usize>) -> Fixes {
    let witness = placed.witness();
    let stuck = witness.as_ref().map_or(placed, |witness| witness.service(placed.index));
    let service = || placed.name().to_owned();
    let mut ways: Vec<Remedy> = Vec::new();
    let starts_first = placed.may_stall() && placed.lineage().latest().update.order == UpdateOrder::StartFirst;
    if starts_first {
        ways.push(vec![Change::UpdateOrder { service: service(), order: UpdateOrder::StopFirst }]);
    }
    ways.extend(ways_to_place(stuck, node));
    ways.push(Remedy::new());
    // A task that is pending when its service changes is dropped, unless the update replaces it.
    let force = vec![Change::ForceUpdate { service: service() }];
    let fixes = search(placed, Goal::RunsWhole, &[ways, vec![Remedy::new(), force]]);
    let aim = if placed.may_stall() { "complete the update of" } else { "run all tasks of" };
    let headline = match fixes.len() {
        0 if starts_first && placed.setback().is_some() => format!(
            "The stuck task of {} can take the room that a change frees: end this update with `docker service rollback`, \
             and deploy again with `order: stop-first`.",
            placed.name()
        ),
        0 => format!("None of the changes that were tried is sure to {aim} {} and harm nothing else.", placed.name()),
        1 => format!("1 way to {aim} {} was tried and works.", placed.name()),
        ways => format!("{ways} ways to {aim} {} were tried and work.", placed.name()),
    };
    Fixes { headline, fixes }
}

/// What might let a pending task start, untried. Those for the `preferred` node come first.
pub(super) fn ways_to_place(placed: Placed<'_>, preferred: Option<usize>) -> Vec<Remedy> {
    let (probe, mut ways) = (Probe { placed, when: When::After }, Vec::new());
    for cause in cause::obstacles(placed).iter().take(MOST_OBSTACLES) {
        let nodes = cause.nodes.iter().copied().sorted_by_key(|&each| Some(each) != preferred);
        ways.extend(nodes.take(MOST_NODES).flat_map(|node| remedies(probe, cause.requirement, node)));
    }
    ways
}

fn put_on(placed: Placed<'_>, node: usize) -> Fixes {
    let (name, host) = (placed.name(), &placed.placement.cluster.nodes[node].name);
    if let Some(stuck) = placed.failing_on(node) {
        return none(format!("Swarm puts it on {host} already. {}.", stuck.clause(name)));
    } else if placed.ranges().nodes[node].low > 0 {
        return none(format!("{name} runs on {host} already."));
    }
    let moment = placed.moment();
    let (before, after) = (Probe { placed, when: When::Before(&moment) }, Probe { placed, when: When::After });
    let mut obstacles = Vec::new();
    for requirement in placed.requirements() {
        let verdict = before.judge(requirement, node);
        // Room that is there in this outcome may be gone in another, so its remedies are worth a try too.
        if verdict == FilterResult::Pass && !matches!(requirement, Requirement::Resource(..)) {
            continue;
        }
        if obstacles.len() == MOST_OBSTACLES {
            return none(format!("Too many things may keep {name} off {host} to search for a fix."));
        }
        let (remedies, contrast) = (remedies(after, requirement, node), before.contrast(requirement, node));
        obstacles.push(match verdict {
            FilterResult::Pass => [vec![Remedy::new()], remedies].concat(),
            _ if !remedies.is_empty() => remedies,
            FilterResult::Fail => return none(format!("No change that whynode can try would do: {name} {contrast}.")),
            _ => return none(format!("The input holds too little to test a fix: {name} {contrast}.")),
        });
    }
    obstacles.push(nudges(placed, node));
    if placed.demand.census.stranded + placed.demand.abandoned > 0 {
        obstacles.push(vec![Remedy::new(), vec![Change::ForceUpdate { service: name.to_owned() }]]);
    }
    Fixes::found(name, host, search(placed, Goal::RunsOn(node), &obstacles))
}

/// Takes one remedy for each obstacle, the mildest sets first.
fn search(placed: Placed<'_>, goal: Goal, obstacles: &[Vec<Remedy>]) -> Vec<Fix> {
    let mut candidates: Vec<Remedy> = vec![Vec::new()];
    for remedies in obstacles {
        let extend = |so_far: &Remedy| remedies.iter().map(|remedy| union(so_far, remedy)).collect::<Vec<_>>();
        candidates = candidates.iter().flat_map(extend).collect();
        if candidates.len() > MOST_TRIALS {
            candidates = mildest_first(candidates);
            candidates.truncate(MOST_TRIALS);
        }
    }
    let trial_cost = 4 * placed.placement.cost() + 20 * placed.placement.nodes().len();
    let (mut budget, mut surveys) = (BUDGET.max(trial_cost * 8), MOST_SURVEYS);
    let mut found: Vec<Fix> = Vec::new();
    for changes in mildest_first(candidates).into_iter().filter(|changes| !changes.is_empty()) {
        if found.iter().any(|fix| fix.changes.iter().all(|change| goes_as_far(&changes, change))) {
            continue;
        }
        let cost = trial_cost * changes.len();
        if cost > budget || found.len() >= MOST_FIXES || surveys == 0 {
            break;
        }
        budget -= cost;
        let Some(trials) = trials(placed, &changes) else { continue };
        if !trials.iter().all(|trial| goal.is_met_as_shown(trial.service(placed.index)))
            || stops_others(placed, &trials[0])
        {
            continue;
        }
        surveys -= 1;
        if trials.iter().all(|trial| goal.is_met(trial.service(placed.index)) && !does_harm(placed, trial)) {
            // A stack file that stalls would stall all the same.
            let note = (placed.may_stall() && edits_stack(placed, &changes)).then_some(IN_THE_STACK_TOO);
            let wish = if let Goal::RunsOn(node) = goal { Some((placed.index, node)) } else { None };
            let mut fix = described(placed.placement, changes, &trials[0], wish);
            fix.notes.extend(note.map(str::to_owned));
            let is_safe = |fix: &Fix| fix.cautions.is_empty();
            found.insert(if is_safe(&fix) { found.partition_point(is_safe) } else { found.len() }, fix);
        }
    }
    found
}

/// Changes that lead from `before` to `after`. That a service gets to the node that is wished for is no side effect.
pub(super) fn described(before: &Placement, changes: Remedy, after: &Placement, wish: Option<(usize, usize)>) -> Fix {
    let mut script = commands::script(&before.cluster, &changes);
    script.notes.extend(timing(&changes).map(str::to_owned));
    Fix {
        cautions: cautions(before, &changes, after),
        text: list(changes.iter().map(Change::to_string)),
        effects: effects(before, after, wish),
        commands: vec![script.commands],
        notes: script.notes,
        changes,
    }
}

/// Whether a remedy makes this change, or raises the same cap further.
fn goes_as_far(remedy: &[Change], change: &Change) -> bool {
    remedy.iter().any(|own| match (own, change) {
        (Change::MaxPerNode { service, tasks }, Change::MaxPerNode { service: other, tasks: enough }) => {
            service == other && tasks >= enough
        }
        _ => own == change,
    })
}

pub(super) const IN_THE_STACK_TOO: &str =
    "Make this change in the stack file too: deploying it as it is would undo the command.";

/// Whether the changes alter settings of a service that its stack file would put back.
pub(super) fn edits_stack(placed: Placed<'_>, changes: &[Change]) -> bool {
    let edits_service = |change: &Change| matches!(placed.placement.cluster.subject(change), Ok(Subject::Services(all)) if all.contains(&placed.index));
    placed.service.origin == ServiceForm::Stack && changes.iter().any(edits_service)
}

/// When the commands have to be run, if that matters.
fn timing(changes: &[Change]) -> Option<&'static str> {
    match changes {
        [Change::UpdateOrder { .. }] => {
            Some("Set this before the update begins. In a stack file, that is `order` under `update_config`.")
        }
        [_, .., Change::ForceUpdate { .. }] => {
            Some("`--force` replaces the task that is stuck. Before anything is deployed it is not needed.")
        }
        _ => None,
    }
}

impl Goal {
    fn is_met_as_shown(self, placed: Placed<'_>) -> bool {
        !placed.is_stalled()
            && match self {
                Goal::RunsOn(node) => placed.tasks[node] > 0,
                Goal::RunsWhole => placed.running() >= placed.asked().max(1),
            }
    }

    fn is_met(self, placed: Placed<'_>) -> bool {
        !placed.may_stall()
            && match self {
                Goal::RunsOn(node) => placed.ranges().nodes[node].low > 0,
                Goal::RunsWhole => placed.running_range().low >= placed.asked().max(1),
            }
    }
}

/// Whether another service has fewer tasks afterwards in the outcome that is shown, or leaves its data behind.
fn stops_others(fixed: Placed<'_>, after: &Placement) -> bool {
    let mut others = fixed.placement.services().zip(after.services()).filter(|(old, _)| old.index != fixed.index);
    others.any(|(old, new)| new.running() < old.running() || new.data_left().is_some())
}

/// Whether any service can end with fewer tasks than it could before, or in a stall that it was safe from.
fn does_harm(fixed: Placed<'_>, after: &Placement) -> bool {
    fixed.placement.services().zip(after.services()).any(|(old, new)| {
        let (was, is) = (old.running_range(), new.running_range());
        let is_other = old.index != fixed.index;
        (is.low < was.low.min(new.asked()))
            || (is_other
                && (is.low < was.low
                    || is.high < was.high
                    || (new.data_at_risk().is_some() && old.data_at_risk().is_none())))
            || (new.may_stall() && !old.may_stall())
            || (new.refused_update().is_some() && old.refused_update().is_none())
    })
}

/// Scaling comes last, as it changes what runs and not only where. Before it comes dropping a constraint uncorrected.
pub(super) fn mildest_first(remedies: Vec<Remedy>) -> Vec<Remedy> {
    let rank = |remedy: &Remedy| {
        let has = |wanted: fn(&Change) -> bool| remedy.iter().any(wanted);
        let is_corrected =
            |at: usize| matches!(remedy.get(at + 1), Some(Change::Constrain { constraint, .. }) if !is_pin(constraint));
        let drops =
            remedy.iter().positions(|change| matches!(change, Change::Disable { .. })).any(|at| !is_corrected(at));
        let forces = has(|change| matches!(change, Change::ForceUpdate { .. }));
        (has(|change| matches!(change, Change::Scale { .. })), drops, steps(remedy).count(), forces)
    };
    let mut distinct: Vec<Remedy> = Vec::new();
    for remedy in remedies {
        if !distinct.contains(&remedy) {
            distinct.push(remedy);
        }
    }
    distinct.sort_by_cached_key(rank);
    distinct
}

fn is_pin(constraint: &str) -> bool {
    Constraint::parse(constraint).is_ok_and(|constraint| matches!(constraint.key, Key::Id | Key::Hostname))
}

fn union(first: &[Change], second: &[Change]) -> Remedy {
    first.iter().chain(second.iter().filter(|change| !first.contains(change))).cloned().collect()
}

/// The changes made to the cluster as shown, and, if the service is not deployed yet, made before it is.
fn trials(placed: Placed<'_>, changes: &[Change]) -> Option<Vec<Placement>> {
    let mut trials = vec![placed.placement.after(changes, Scope::AllOutcomes).ok()?];
    if placed.had().is_none() && !placed.placement.has_what_ifs() {
        trials.push(placed.placement.amended(changes, Scope::AllOutcomes).ok()?);
    }
    Some(trials)
}

/// How the services' tasks differ afterwards, beyond what was wished for.
fn effects(before: &Placement, after: &Placement, wish: Option<(usize, usize)>) -> Vec<Highlight> {
    let is_wished =
        |new: Placed<'_>| wish.is_some_and(|(service, node)| new.index == service && new.arrivals().eq([node]));
    let effect = |(old, new): (Placed<'_>, Placed<'_>)| {
        let nodes = |differs: fn(u32, u32) -> bool| {
            after.cluster.node_list(after.nodes().filter(|&node| differs(old.tasks[node], new.tasks[node])))
        };
        let (left, entered) = (nodes(|old, new| new < old), nodes(|old, new| new > old));
        let tally = format!("{} of {}", new.running(), count(new.asked() as usize, "task"));
        let (outcome, text) = match (left.is_empty(), entered.is_empty()) {
            (true, true) if new.is_updated() && !new.is_stalled() && old.running() > 0 => {
                (Outcome::Restarts, format!("is updated, and {}", new.low_point()))
            }
            (true, true) => return None,
            (true, false) if new.pending() == 0 && is_wished(new) => return None,
            (true, false) => (Outcome::Starts, format!("starts on {entered}, and runs {tally}")),
            (false, true) if new.running() == 0 => (Outcome::Stops, format!("stops on {left}")),
            (false, true) => (Outcome::Degraded, format!("leaves {left}, and runs {tally}")),
            (false, false) if new.running() < old.running() => {
                (Outcome::Degraded, format!("moves from {left} to {entered}, and runs only {tally}"))
            }
            (false, false) => (Outcome::Moves, format!("moves from {left} to {entered}")),
        };
        Some(Highlight { name: new.name().to_owned(), outcome, text })
    };
    before.services().zip(after.services()).filter_map(effect).collect()
}

/// Ways to make a node meet one requirement.
fn remedies(probe: Probe<'_>, requirement: Requirement<'_>, index: usize) -> Vec<Remedy> {
    let (placed, node) = (probe.placed, &probe.placed.placement.cluster.nodes[index]);
    let undo = placed.undo(requirement, Some(index)).map(|change| vec![change]);
    match requirement {
        Requirement::Ready => undo.into_iter().collect(),
        Requirement::Driver(_, driver, _) => {
            vec![vec![Change::InstallDriver { node: node.name.to_string(), driver: driver.into() }]]
        }
        Requirement::Constraint(constraint, ..) => {
            let reworded = reworded(placed, constraint, node)
                .zip(undo.clone())
                .map(|(added, dropped)| [dropped, vec![added]].concat());
            [reworded, suit_node(constraint, node).map(|change| vec![change]), undo].into_iter().flatten().collect()
        }
        Requirement::Resource(need, resource) => {
            let evict = |(holder, _): (Placed<'_>, i64)| {
                let constraint = identifying(node, Operator::NotEqual)?;
                Some(Change::Constrain { service: holder.name().to_owned(), constraint })
            };
            let others = probe.holders(need, index).filter(|(holder, _)| holder.index != placed.index);
            let evictions: Vec<Change> = others.filter_map(evict).take(4).collect();
            let together = if evictions.len() > 1 { Some(evictions.clone()) } else { None };
            let singly = smaller_reservation(probe, need, resource, index).into_iter().chain(evictions);
            singly.map(|change| vec![change]).chain(together).collect()
        }
        Requirement::Cap(cap, _) => {
            let needed = placed.asked().div_ceil(placed.usable().count().max(1) as u32);
            let raised = [cap + 1, needed.max(cap) + 1].into_iter().dedup();
            raised.map(|tasks| vec![Change::MaxPerNode { service: placed.name().to_owned(), tasks }]).collect()
        }
        Requirement::Platform | Requirement::Unlisted | Requirement::ClusterVolume(_) => Vec::new(),
    }
}

/// The change to a node that makes it meet a constraint.
fn suit_node(constraint: &Constraint, host: &Node) -> Option<Change> {
    let node = host.name.to_string();
    match &constraint.key {
        Key::Label(label) if label.owner == LabelOwner::Node => {
            let value = if constraint.operator == Operator::Equal { Some(constraint.value.to_string()) } else { None };
            Some(Change::Attribute { node, name: label.name.to_string(), value })
        }
        Key::Role if host.role != Role::Manager => Some(Change::Promote { node }),
        _ => None,
    }
}

/// The constraint that its author may have meant, if the node meets that.
fn reworded(placed: Placed<'_>, constraint: &Constraint, node: &Node) -> Option<Change> {
    let nodes = &placed.placement.cluster.nodes;
    let (catalogue, key) = (Catalogue::new(nodes), &constraint.key);
    let is_unmet =
        constraint.operator == Operator::Equal && nodes.iter().all(|it| constraint.judge(it) == FilterResult::Fail);
    let meant = match (catalogue.intended_key(key), key, key.value_on(node)) {
        (Some(key), ..) => Constraint { key, ..constraint.clone() },
        (None, Key::Architecture, Some(reported)) if constraint.operator == Operator::Equal => {
            same_architecture(&constraint.value, reported)
                .then(|| Constraint { value: reported.into(), ..constraint.clone() })?
        }
        (None, Key::Label(label), Some("")) if is_unmet => {
            Constraint { key: Key::Label(catalogue.intended_label(label)?), ..constraint.clone() }
        }
        (None, _, Some(own)) if is_unmet && key.shown(own) == own => {
            Constraint { value: nearest(&constraint.value, [own])?.into(), ..constraint.clone() }
        }
        _ => return None,
    };
    let change = Change::Constrain { service: placed.name().to_owned(), constraint: meant.to_string() };
    if meant.judge(node) == FilterResult::Pass { Some(change) } else { None }
}

/// The largest round reservation that fits beside the other services.
fn smaller_reservation(probe: Probe<'_>, need: &Need, resource: &Reservable, node: usize) -> Option<Change> {
    let placed = probe.placed;
    let others = probe.holders(need, node).filter(|(holder, _)| holder.index != placed.index);
    let total = placed.placement.timeline.stock.amounts[need.resource][node]?;
    // The system and the daemon need memory too, and reserve none.
    let spared = if *resource == Reservable::Memory { total.value / 10 } else { total.rounding };
    let mut free = others.fold(total.value.saturating_sub(spared), |free, (_, held)| free.saturating_sub(held));
    if placed.is_stalled() && placed.lineage().latest().update.order == UpdateOrder::StartFirst {
        free = free.saturating_sub(placed.holding(need.resource, node, placed.tasks[node]));
    }
    let rounded = |step: i64| Some(free - free % step).filter(|&amount| amount > 0 && amount < need.least);
    let service = placed.name().to_owned();
    match resource {
        Reservable::Cpu => Some(Change::ReserveCpu { service, cpus: cpu_number(rounded(NANO / 20)?) }),
        Reservable::Memory => Some(Change::ReserveMemory { service, memory: memory_argument(rounded(64 << 20)?) }),
        Reservable::Generic(_) | Reservable::Port(_) => None,
    }
}

/// Ways to make Swarm choose a node that it could use: do nothing, tie the service to it, or add tasks.
fn nudges(placed: Placed<'_>, node: usize) -> Vec<Remedy> {
    let service = || placed.name().to_owned();
    let mut nudges = vec![Vec::new()];
    if let Mode::Replicated { replicas } = placed.service.mode {
        let usable = placed.placement.nodes().filter(|&other| other == node || placed.may_use(other)).count() as u64;
        let replicas = replicas.unwrap_or(1);
        // A second task would work on the same data, or on a copy of its own.
        let is_single = replicas <= 1 && placed.service.keeps_data();
        let enough = if is_single { 1 } else { usable.max(replicas.saturating_add(1)) };
        if enough > replicas {
            nudges.push(vec![Change::Scale { service: service(), replicas: enough }]);
        }
    }
    if !placed.demand.is_global() {
        let pin = identifying(&placed.placement.cluster.nodes[node], Operator::Equal);
        nudges.extend(pin.map(|constraint| vec![Change::Constrain { service: service(), constraint }]));
    }
    nudges
}
