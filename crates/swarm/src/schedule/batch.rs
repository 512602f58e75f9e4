//! One batch of a replicated service's tasks: shared out among the spread groups, then among each group's nodes.

use std::ops::Range;

use crate::schedule::chance::{Chance, Odometer, mix};
use crate::schedule::spread::Spread;

/// A node that can take a task of the service.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub node: usize,
    /// Its tasks of this service, and of all services, before the batch.
    pub own: u32,
    pub total: u32,
    /// How many tasks it could take before the batch, up to the batch's size.
    pub room: u32,
    pub placed: u32,
    /// Equal for seats that are interchangeable. Only the exhaustive search sets it.
    pub twin: u64,
}

impl Seat {
    /// Lower is better: first by tasks of this service, then by all tasks.
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.own + self.placed) << 32 | u64::from(self.total.saturating_add(self.placed))
    }

    fn left(&self) -> u32 {
        self.room - self.placed
    }
}

pub(super) struct Batch<'a> {
    pub spread: &'a Spread,
    /// In the spread's order.
    pub seats: Vec<Seat>,
    /// For each group, its stretch of the seats.
    pub stretches: Vec<Range<usize>>,
    /// For each group, the tasks that the service had there before the batch.
    pub standing: Vec<u32>,
    pub unplaced: u32,
    /// For a single task, seats are looked for only in the groups that are asked.
    pub best_seats: Option<&'a SeatFinder<'a>>,
}

pub(super) type SeatFinder<'a> = dyn Fn(usize, &mut Vec<Seat>) + 'a;

/// What a round aims for: every open group at `level` tasks, and `extra` of them at one more.
struct Round {
    level: i64,
    extra: i64,
}

impl Batch<'_> {
    pub(super) fn run(&mut self, chance: &mut Chance<'_>) {
        while self.unplaced > 0 && self.fill(Spread::ROOT, self.unplaced, chance) > 0 {}
    }

    /// Tries to place `share` tasks in a group, and gives the number placed.
    fn fill(&mut self, group: usize, share: u32, chance: &mut Chance<'_>) -> u32 {
        if self.unplaced == 0 || self.stretches[group].is_empty() {
            0
        } else if self.spread.groups[group].children.is_empty() {
            self.fill_nodes(group, share.min(self.unplaced), chance)
        } else {
            self.fill_groups(group, share, chance)
        }
    }

    /// A group that cannot take its part drops out, and another round shares what is left. Every round counts only
    /// the tasks from before the batch, which is why an unusable group skews the others.
    fn fill_groups(&mut self, parent: usize, share: u32, chance: &mut Chance<'_>) -> u32 {
        let mut open = self.spread.groups[parent].children.clone();
        let mut placed = 0;
        while placed != share && !open.is_empty() && self.unplaced > 0 {
            let standing: i64 = open.iter().map(|&group| i64::from(self.standing[group])).sum();
            // Groups that stand above the level make the others take more than `share`, so this can be negative.
            let (aim, groups) = (standing + i64::from(share) - i64::from(placed), open.len() as i64);
            let mut round = Round { level: aim / groups, extra: aim % groups };
            self.order_groups(&mut open, &round, chance);
            let mut anyone_asked = false;
            open.retain(|&group| {
                let part = round.level + i64::from(round.extra > 0) - i64::from(self.standing[group]);
                let Ok(part @ 1..) = u32::try_from(part) else { return true };
                anyone_asked = true;
                let taken = self.fill(group, part, chance);
                placed += taken;
                round.extra -= i64::from(taken >= part);
                taken >= part
            });
            if !anyone_asked {
                break;
            }
        }
        placed
    }

    fn order_groups(&self, open: &mut [usize], round: &Round, chance: &mut Chance<'_>) {
        match chance {
            Chance::Random(dice) => dice.shuffle(open),
            Chance::Exhaustive(odometer, _) if self.standing[Spread::ROOT] > 0 => {
                odometer.arrange(open, open.len(), |&group| group as u64);
            }
            Chance::Exhaustive(odometer, _) => self.order_empty_groups(open, round, odometer),
        }
    }

    /// For a new service, the order of the groups only decides who gets the extra tasks, and whether a group with
    /// room for just its level is asked for one more and so drops out.
    fn order_empty_groups(&self, open: &mut [usize], round: &Round, odometer: &mut Odometer) {
        let (mut roomy, mut early, mut late) = (Vec::new(), Vec::new(), Vec::new());
        let spare = |group: usize| {
            self.seats[self.stretches[group].clone()].iter().map(|seat| i64::from(seat.left())).sum::<i64>()
                - round.level
        };
        let extra = usize::try_from(round.extra).unwrap_or(0);
        let all_asked = open.iter().filter(|&&group| spare(group) > 0).count() < extra;
        let another_round = open.iter().any(|&group| spare(group) < 0);
        if extra == 0 || all_asked {
            return;
        }
        for &group in open.iter() {
            match spare(group) {
                1.. => roomy.push(group),
                0 if another_round && odometer.below(2) == 1 => early.push(group),
                _ => late.push(group),
            }
        }
        odometer.select(&mut roomy, extra, |&group| group as u64);
        open.copy_from_slice(&[early, roomy, late].concat());
    }

    fn fill_nodes(&mut self, group: usize, share: u32, chance: &mut Chance<'_>) -> u32 {
        if let Some(find) = self.best_seats {
            let start = self.seats.len();
            find(group, &mut self.seats);
            self.stretches[group] = start..self.seats.len();
        }
        let seats = &mut self.seats[self.stretches[group].clone()];
        seats.sort_by_key(|seat| if seat.left() == 0 { u64::MAX } else { seat.rank() });
        let usable = seats.partition_point(|seat| seat.left() > 0);
        let seats = &mut seats[..usable];
        let counts = match chance {
            Chance::Random(dice) => {
                for_leading_ties(seats, share, |tied, places| dice.draw(tied, places));
                walk(seats, share)
            }
            Chance::Exhaustive(odometer, twins) => walk_each_way(seats, share, odometer, twins),
        };
        seats.iter_mut().zip(&counts).for_each(|(seat, count)| seat.placed += count);
        let placed = counts.iter().sum();
        self.unplaced -= placed;
        placed
    }
}

/// Visits each run of equally ranked seats that a walk of `share` tasks can reach, with how far it can reach into it.
fn for_leading_ties(seats: &mut [Seat], share: u32, mut visit: impl FnMut(&mut [Seat], usize)) {
    let mut reach = share as usize;
    for tied in seats.chunk_by_mut(|a, b| a.rank() == b.rank()) {
        if reach == 0 {
            break;
        }
        visit(tied, reach);
        reach = reach.saturating_sub(tied.len());
    }
}

/// How many of `share` tasks each of the ranked seats gets. On the first way down, a seat takes tasks until the next
/// one ranks strictly better. After that it is round robin.
fn walk(seats: &[Seat], mut share: u32) -> Vec<u32> {
    let mut counts = vec![0; seats.len().min(share as usize)];
    for (index, count) in counts.iter_mut().enumerate() {
        let mut seat = seats[index];
        while share > 0 {
            (*count, share, seat.placed) = (*count + 1, share - 1, seat.placed + 1);
            if seat.left() == 0 || seats.get(index + 1).is_none_or(|next| next.rank() < seat.rank()) {
                break;
            }
        }
    }
    let mut lap: Vec<usize> = if share > 0 { (0..counts.len()).collect() } else { Vec::new() };
    while share > 0 && !lap.is_empty() {
        lap.retain(|&index| counts[index] < seats[index].left());
        for &index in lap.iter().take(share as usize) {
            counts[index] += 1;
            share -= 1;
        }
    }
    counts
}

/// One of the walks that give distinct results. Trying every order of tied seats would take factorial time, so this
/// chooses only what can matter: the order of their rooms, and then which seats get which counts.
fn walk_each_way(seats: &mut [Seat], share: u32, odometer: &mut Odometer, twins: &[u64]) -> Vec<u32> {
    // Among seats with equally many of the service's tasks the walk is plain round robin, whatever their order.
    let level = seats.windows(2).all(|pair| pair[0].own + pair[0].placed == pair[1].own + pair[1].placed);
    if !level {
        for seat in seats.iter_mut() {
            seat.twin = seat.left().min(share).into();
        }
        for_leading_ties(seats, share, |tied, places| odometer.arrange(tied, places, |seat| seat.twin));
    }
    let mut counts = walk(seats, share);
    counts.resize(seats.len(), 0);
    let enough = if level { counts.iter().copied().max().unwrap_or(0) } else { share };
    let kind = |seat: &Seat| (seat.rank(), seat.left().min(enough));

    let mut dealt: Vec<(Seat, u32)> = seats.iter().copied().zip(counts.iter().copied()).collect();
    dealt.sort_by_key(|(seat, count)| (kind(seat), std::cmp::Reverse(*count)));
    for (index, (seat, count)) in dealt.into_iter().enumerate() {
        let twin = mix(twins[seat.node], u64::from(seat.placed) << 32 | u64::from(seat.room));
        (seats[index], counts[index]) = (Seat { twin, ..seat }, count);
    }
    let mut start = 0;
    for alike in seats.chunk_by_mut(|a, b| kind(a) == kind(b)) {
        let mut given = 0;
        for equal in counts[start..start + alike.len()].chunk_by(|a, b| a == b) {
            odometer.select(&mut alike[given..], equal.len(), |seat| seat.twin);
            given += equal.len();
        }
        start += given;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walked(seats: &[(u32, u32, u32)], share: u32) -> Vec<u32> {
        let seat = |&(own, total, room): &_| Seat { node: 0, own, total, room, placed: 0, twin: 0 };
        walk(&seats.iter().map(seat).collect::<Vec<_>>(), share)
    }

    #[test]
    fn a_new_service_goes_round_whatever_else_the_nodes_run() {
        assert_eq!(walked(&[(0, 0, 9), (0, 5, 9), (0, 7, 9)], 7), [3, 2, 2]);
    }

    #[test]
    fn a_seat_that_is_behind_catches_up_and_passes_the_next() {
        assert_eq!(walked(&[(0, 0, 9), (2, 2, 9)], 4), [3, 1]);
    }

    #[test]
    fn full_seats_are_passed_over() {
        assert_eq!(walked(&[(0, 0, 1), (0, 0, 9), (0, 0, 2)], 20), [1, 9, 2]);
    }
}
