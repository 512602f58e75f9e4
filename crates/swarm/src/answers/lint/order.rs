//! `docker stack deploy` creates services in no fixed order, and nothing is moved to make room for a later one.

use base::diagnostic::Diagnostic;
use base::words::{count, list};

use crate::answers::placement::Placement;
use crate::schedule::chance::Dice;
use crate::schedule::range::Basis;

/// In nodes looked at.
const BUDGET: usize = 1_500_000;
const MOST_ORDERS: usize = 48;
const RUNS_PER_ORDER: usize = 12;

/// Tries the given order, its reverse, the hungriest first and last, and some at random. An order counts as fitting
/// if every run of it places all tasks.
pub(super) fn check(placement: &Placement) -> Option<Diagnostic> {
    let (problem, given) = (&placement.problem, &placement.order);
    let first_new = given.partition_point(|&service| placement.cluster.services[service].deployed.is_some());
    let competes =
        |service: &usize| !problem.demands[*service].needs.is_empty() && problem.demands[*service].missing() > 0;
    let is_bounded = || placement.services().any(|placed| placed.ranges().basis == Basis::Bounded);
    if given[first_new..].iter().filter(|service| competes(service)).count() < 2 || is_bounded() {
        return None;
    }
    let runs = BUDGET / (problem.cost() + problem.start.size());
    let orders = (runs / RUNS_PER_ORDER).clamp(4, MOST_ORDERS);
    let mut dice = Dice::new(2);
    let mut trials = Vec::new();
    for turn in 0..orders {
        let mut order = given.clone();
        let new = &mut order[first_new..];
        let appetite = |service: usize| problem.demands[service].needs.iter().rev().map(|need| need.takes);
        match turn {
            0 => {}
            1 => new.reverse(),
            2 => new.sort_by(|&a, &b| appetite(a).cmp(appetite(b))),
            3 => new.sort_by(|&a, &b| appetite(b).cmp(appetite(a))),
            _ => dice.shuffle(new),
        }
        let outcomes = (0..(runs / orders).clamp(1, RUNS_PER_ORDER)).map(|_| shortfalls(placement, &order, &mut dice));
        let worst = outcomes.max_by_key(|short| short.iter().map(|(_, tasks)| tasks).sum::<u32>())?;
        trials.push((order, worst));
    }
    let (good, _) = trials.iter().find(|(_, short)| short.is_empty())?;
    let (bad, short) = trials.iter().find(|(_, short)| !short.is_empty())?;
    let name = |service: &usize| placement.service(*service).name();
    let sequence = |order: &[usize]| {
        let names: Vec<&str> = order[first_new..].iter().filter(|service| competes(service)).map(name).collect();
        names[..names.len().min(8)].join(", ") + if names.len() > 8 { ", ..." } else { "" }
    };
    if sequence(good) == sequence(bad) {
        return None;
    }
    let pending =
        list(short.iter().map(|(service, tasks)| format!("{} of {}", count(*tasks as usize, "task"), name(service))));
    let message = format!(
        "whether all fits depends on the order of deployment, which `docker stack deploy` does not fix: it fits as {}, but as {} it can leave {pending} pending",
        sequence(good),
        sequence(bad)
    );
    let warning = Diagnostic::warning("swarm-order-matters", placement.service(short[0].0).service.span, message);
    Some(
        warning.with_remedy(
            "Deploy the most demanding service first, or keep the others off its nodes with a constraint.",
        ),
    )
}

/// The services that one run leaves short, with the number of tasks. Those that fit in no order are left out.
fn shortfalls(placement: &Placement, order: &[usize], dice: &mut Dice) -> Vec<(usize, u32)> {
    let problem = &placement.problem;
    let short = |(service, tasks): (usize, Vec<u32>)| {
        let placed = placement.service(service);
        let pending = placed.demand.wanted().saturating_sub(tasks.iter().sum());
        let room_alone = || {
            let rooms = placed.usable();
            rooms
                .map(|node| problem.room(placed.demand, placed.demand.kept[node], &problem.start, node))
                .fold(0, u32::saturating_add)
        };
        (pending > 0 && room_alone() >= placed.demand.missing()).then_some((service, pending))
    };
    problem.run(order, dice).into_iter().enumerate().filter_map(short).collect()
}
