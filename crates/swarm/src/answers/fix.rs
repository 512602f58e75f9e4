//! The smallest sets of changes that put a service on a node. Each is tried before it is offered.

use base::words::{count, list};
use report::{Change, Fix, Fixes, Highlight, Outcome};

use crate::answers::cautions::cautions;
use crate::answers::lint::catalogue::Catalogue;
use crate::answers::lint::constraints::same_architecture;
use crate::answers::placement::{Placed, Placement, Scope};
use crate::answers::requirement::{Probe, Requirement, When};
use crate::answers::takeaway::commands;
use crate::model::constraint::{Constraint, Key, LabelOwner, Operator, identifying};
use crate::model::node::{Node, Role};
use crate::model::quantity::{NANO, cpu_number, memory_argument};
use crate::model::service::Mode;
use crate::model::verdict::FilterResult;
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

pub fn fixes(placed: Placed<'_>, node: usize) -> Fixes {
    let (name, host) = (placed.name(), &placed.placement.cluster.nodes[node].name);
    let none = |headline: String| Fixes { headline, fixes: Vec::new() };
    if let Some(rejection) = &placed.demand.rejection {
        return none(format!("The manager refuses {name}, so mend that first: {}.", rejection.words));
    } else if let Some(stuck) = placed.failing_on(node) {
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
    Fixes::found(name, host, search(placed, node, &obstacles))
}

/// Takes one remedy for each obstacle, the mildest sets first.
fn search(placed: Placed<'_>, node: usize, obstacles: &[Vec<Remedy>]) -> Vec<Fix> {
    let mut candidates: Vec<Remedy> = vec![Vec::new()];
    for remedies in obstacles {
        let extend = |so_far: &Remedy| remedies.iter().map(|remedy| union(so_far, remedy)).collect::<Vec<_>>();
        candidates = candidates.iter().flat_map(extend).collect();
        if candidates.len() > MOST_TRIALS {
            candidates = mildest_first(candidates);
            candidates.truncate(MOST_TRIALS);
        }
    }
    let trial_cost = 8 * placed.placement.problem.cost();
    let (mut budget, mut surveys) = (BUDGET.max(trial_cost * 8), MOST_SURVEYS);
    let mut found: Vec<Fix> = Vec::new();
    for changes in mildest_first(candidates).into_iter().filter(|changes| !changes.is_empty()) {
        if found.iter().any(|fix| fix.changes.iter().all(|change| changes.contains(change))) {
            continue;
        }
        let cost = trial_cost * changes.len();
        if cost > budget || found.len() >= MOST_FIXES || surveys == 0 {
            break;
        }
        budget -= cost;
        let Some(trials) =
            trials(placed, &changes).filter(|trials| trials.iter().all(|trial| trial.tasks[placed.index][node] > 0))
        else {
            continue;
        };
        surveys -= 1;
        if trials.iter().all(|trial| trial.service(placed.index).ranges().nodes[node].low > 0) {
            let script = commands::script(&placed.placement.cluster, &changes);
            let fix = Fix {
                cautions: cautions(placed.placement, &changes, &trials[0]),
                text: list(changes.iter().map(Change::to_string)),
                effects: effects(placed, node, &trials[0]),
                commands: vec![script.commands],
                notes: script.notes,
                changes,
            };
            let is_safe = |fix: &Fix| fix.cautions.is_empty();
            found.insert(if is_safe(&fix) { found.partition_point(is_safe) } else { found.len() }, fix);
        }
    }
    found
}

/// Scaling comes last, as it changes what runs and not only where.
fn mildest_first(mut remedies: Vec<Remedy>) -> Vec<Remedy> {
    let rank = |remedy: &Remedy| (remedy.iter().any(|change| matches!(change, Change::Scale { .. })), remedy.len());
    remedies.sort_by_key(rank);
    remedies
}

fn union(first: &[Change], second: &[Change]) -> Remedy {
    first.iter().chain(second.iter().filter(|change| !first.contains(change))).cloned().collect()
}

/// The changes made to the cluster as shown, and, if the service is not deployed yet, made before it is.
fn trials(placed: Placed<'_>, changes: &[Change]) -> Option<Vec<Placement>> {
    let mut trials = vec![placed.placement.after(changes, Scope::AllOutcomes).ok()?];
    if placed.service.deployed.is_none() {
        let mut cluster = placed.placement.cluster.clone();
        changes.iter().try_for_each(|change| cluster.apply(change)).ok()?;
        trials.push(Placement::new(cluster, Scope::AllOutcomes).ok()?);
    }
    Some(trials)
}

/// How the services' tasks differ afterwards, beyond what was wished for.
fn effects(fixed: Placed<'_>, wanted: usize, after: &Placement) -> Vec<Highlight> {
    let effect = |(old, new): (Placed<'_>, Placed<'_>)| {
        let nodes = |differs: fn(u32, u32) -> bool| {
            after.cluster.node_list(after.nodes().filter(|&node| differs(old.tasks[node], new.tasks[node])))
        };
        let (left, entered) = (nodes(|old, new| new < old), nodes(|old, new| new > old));
        let tally = format!("{} of {}", new.running(), count(new.asked() as usize, "task"));
        let (outcome, text) = match (left.is_empty(), entered.is_empty()) {
            (true, true) => return None,
            (true, false) if new.index == fixed.index && new.pending() == 0 && new.arrivals().eq([wanted]) => {
                return None;
            }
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
    fixed.placement.services().zip(after.services()).filter_map(effect).collect()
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
            [suit_node(constraint, node).map(|change| vec![change]), reworded, undo].into_iter().flatten().collect()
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
        Requirement::Cap(..) | Requirement::Platform | Requirement::Unlisted | Requirement::ClusterVolume(_) => {
            Vec::new()
        }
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
    let meant = match Catalogue::new(&placed.placement.cluster.nodes).intended_key(&constraint.key) {
        Some(key) => Constraint { key, ..constraint.clone() },
        None if constraint.key == Key::Architecture && constraint.operator == Operator::Equal => {
            let reported =
                constraint.key.value_on(node).filter(|reported| same_architecture(&constraint.value, reported))?;
            Constraint { value: reported.into(), ..constraint.clone() }
        }
        None => return None,
    };
    let change = Change::Constrain { service: placed.name().to_owned(), constraint: meant.to_string() };
    if meant.judge(node) == FilterResult::Pass { Some(change) } else { None }
}

/// The largest round reservation that fits beside the other services.
fn smaller_reservation(probe: Probe<'_>, need: &Need, resource: &Reservable, node: usize) -> Option<Change> {
    let placed = probe.placed;
    let others = probe.holders(need, node).filter(|(holder, _)| holder.index != placed.index);
    let total = placed.placement.problem.stock.amounts[need.resource][node]?;
    // The system and the daemon need memory too, and reserve none.
    let spared = if *resource == Reservable::Memory { total.value / 10 } else { total.rounding };
    let free = others.fold(total.value.saturating_sub(spared), |free, (_, held)| free.saturating_sub(held));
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
