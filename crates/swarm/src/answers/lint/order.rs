//! `docker stack deploy` creates services in no fixed order, and nothing is moved to make room for a later one.

use base::diagnostic::Diagnostic;
use base::words::{count, list};

use crate::answers::placement::Placement;
use crate::schedule::chance::{Dice, Luck};
use crate::schedule::play::Play;
use crate::schedule::range::Basis;

/// In nodes looked at.
const BUDGET: usize = 1_500_000;
const MOST_ORDERS: usize = 48;
const RUNS_PER_ORDER: usize = 12;

/// Tries the given order, its reverse, the hungriest first and last, and some at random. An order counts as fitting
/// if every run of it places all tasks.
pub(super) fn check(placement: &Placement) -> Option<Diagnostic> {
    let (demands, given) = (&placement.demands.services, &placement.order);
    let competes = |service: &usize| !demands[*service].needs.is_empty() && demands[*service].missing() > 0;
    let mut deployments = placement.timeline.phases.iter().filter(|phase| phase.submissions.len() > 1);
    let deployed = deployments.next_back()?.submissions.iter().filter(|submission| submission.version == 0);
    let new: Vec<usize> = deployed.map(|submission| submission.service).collect();
    let is_short = |service: &usize| placement.service(*service).ranges().pending.high > 0;
    let is_bounded = || placement.services().any(|placed| placed.ranges().basis == Basis::Bounded);
    if new.iter().filter(|service| competes(service)).count() < 2 || !given.iter().any(is_short) || is_bounded() {
        return None;
    }
    let runs = BUDGET / placement.cost();
    let orders = (runs / RUNS_PER_ORDER).clamp(4, MOST_ORDERS);
    let mut dice = Dice::new(2);
    let mut trials = Vec::new();
    for turn in 0..orders {
        let mut order = new.clone();
        let appetite = |service: usize| demands[service].needs.iter().rev().map(|need| need.takes);
        match turn {
            0 => {}
            1 => order.reverse(),
            2 => order.sort_by(|&a, &b| appetite(a).cmp(appetite(b))),
            3 => order.sort_by(|&a, &b| appetite(b).cmp(appetite(a))),
            _ => dice.shuffle(&mut order),
        }
        let outcomes = (0..(runs / orders).clamp(1, RUNS_PER_ORDER)).map(|seed| shortfalls(placement, &order, seed));
        let worst = outcomes.max_by_key(|short| short.iter().map(|(_, tasks)| tasks).sum::<u32>())?;
        trials.push((order, worst));
    }
    let (good, _) = trials.iter().find(|(_, short)| short.is_empty())?;
    let (bad, short) = trials.iter().find(|(_, short)| !short.is_empty())?;
    let name = |service: &usize| placement.service(*service).name();
    let sequence = |order: &[usize]| {
        let names: Vec<&str> = order.iter().filter(|service| competes(service)).map(name).collect();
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
fn shortfalls(placement: &Placement, order: &[usize], seed: usize) -> Vec<(usize, u32)> {
    let (timeline, start) = (&placement.timeline, &placement.demands.start);
    let mut ranks = vec![0; timeline.services.len()];
    order.iter().enumerate().for_each(|(rank, &service)| ranks[service] = rank);
    let play = Play { ranks: Some(&ranks), ..Play::new(timeline, Luck::Shown(Dice::new(seed as u64))) };
    let Ok(world) = play.finish() else { return Vec::new() };
    let short = |&service: &usize| {
        let placed = placement.service(service);
        let (demand, pending) = (placed.demand, world.rosters[service].census(placed.lineage()).pending);
        let cap = if demand.is_global() { 1 } else { demand.cap };
        let room =
            |node: usize| start.room(&timeline.stock, &demand.needs, node).min(cap.saturating_sub(demand.kept[node]));
        let room_alone = || placed.usable().map(room).fold(0, u32::saturating_add);
        (pending > 0 && room_alone() >= demand.missing()).then_some((service, pending))
    };
    order.iter().filter_map(short).collect()
}
