//! Nodes that no service can tell apart, so that outcomes which only swap them count as one.

use rustc_hash::FxHashMap;

use crate::model::task::Ending;
use crate::schedule::chance::mix;
use crate::schedule::timeline::{Lineage, Standing, Timeline};
use crate::schedule::world::{Roster, Task, World};

pub struct Classes {
    /// For each node, the first of its class.
    pub(super) first: Vec<usize>,
    /// By node, a hash of how it stands at each time.
    pub(super) histories: Vec<u64>,
    tail: usize,
}

/// All of a world that can bear on what is to come.
pub(super) struct Fingerprint {
    pub nodes: Vec<u64>,
    /// What is on no node.
    rest: u64,
    pub work: usize,
}

fn mix_all(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, mix)
}

fn standing_signature(standing: Standing) -> u64 {
    (standing.state as u64) << 16 | (standing.availability as u64) << 8 | u64::from(standing.is_member)
}

/// Equal for slots that will fare alike. `place` gives what counts of a node.
pub(super) fn slot_signature(lineage: &Lineage, roster: &Roster, index: usize, place: &dyn Fn(usize) -> u64) -> u64 {
    let slot = &roster.slots[index];
    let task = |task: &Task| {
        let state = (task.state as u64) << 33 | u64::from(task.is_awaited) << 32 | u64::from(task.restarts);
        mix(mix(state, task.version as u64), task.node.map_or(u64::MAX, place))
    };
    let number = if lineage.is_scaled_down { slot.number } else { 0 };
    let has_completed = slot.tasks.is_empty() && matches!(slot.last, Some((_, Ending::Completed)));
    let marks = [number.into(), slot.turn as u64, slot.tasks.len() as u64, has_completed.into()];
    let own = if lineage.versions[roster.version].mode.is_global() { place(index) } else { 0 };
    mix_all(marks.into_iter().chain([own]).chain(slot.occupants(lineage).iter().map(task)))
}

impl Fingerprint {
    pub(super) fn whole(&self) -> u64 {
        self.nodes.iter().fold(self.rest, |sum, &node| sum.wrapping_add(mix(node, 0)))
    }

    fn add(&mut self, node: Option<usize>, hash: u64) {
        let sum = node.map_or(&mut self.rest, |node| &mut self.nodes[node]);
        *sum = sum.wrapping_add(hash);
    }

    fn add_slots(&mut self, timeline: &Timeline, world: &World, first: &[usize]) {
        for (service, (lineage, roster)) in timeline.services.iter().zip(&world.rosters).enumerate() {
            self.work += 1 + 3 * roster.slots.len();
            let workers = roster.updater.as_ref().map_or(0, |it| mix(it.idle_workers as u64, it.busy_workers as u64));
            let progress = roster.progress.map_or(0, |it| mix(it.before.into(), it.fewest.into()));
            self.add(None, mix_all([service as u64, workers, progress]));
            let is_global = lineage.versions[roster.version].mode.is_global();
            for (index, slot) in roster.slots.iter().enumerate() {
                let hash = mix(service as u64, slot_signature(lineage, roster, index, &|node| first[node] as u64));
                if is_global {
                    self.add(Some(index), hash);
                    continue;
                }
                for (position, task) in slot.occupants(lineage).iter().enumerate() {
                    self.add(task.node, mix(hash, position as u64));
                }
            }
        }
        for holder in world.stopping.iter().chain(&world.lost) {
            self.add(Some(holder.node), mix(holder.service as u64, holder.version as u64));
        }
    }
}

impl Classes {
    /// For the ranges of each service by itself.
    pub fn new(timeline: &Timeline) -> Classes {
        Classes { tail: timeline.tail(), ..Classes::of_whole_outcomes(timeline, &[]) }
    }

    /// For questions about which tasks share a node. Nodes with different marks are told apart.
    pub(super) fn of_whole_outcomes(timeline: &Timeline, marks: &[u64]) -> Classes {
        let mut histories: Vec<u64> = timeline.opening.nodes.iter().copied().map(standing_signature).collect();
        histories.iter_mut().zip(marks).for_each(|(history, &mark)| *history = mix(*history, mark));
        for (index, phase) in timeline.phases.iter().enumerate() {
            for &(node, standing) in &phase.nodes {
                histories[node] = mix_all([histories[node], index as u64, standing_signature(standing)]);
            }
        }
        let mut classes = Classes { first: vec![0; histories.len()], histories, tail: usize::MAX };
        let mut hashes = classes.fingerprint(timeline, &timeline.opening).nodes;
        hashes.iter_mut().zip(&classes.histories).for_each(|(hash, &history)| *hash = mix(*hash, history));
        for fit in &timeline.fits {
            for leaf in fit.spread.leaves() {
                for &node in fit.spread.members(leaf) {
                    let verdicts = [fit.suits(node), fit.meets_constraints(node), fit.is_barred(node)];
                    let place =
                        verdicts.into_iter().fold(leaf as u64, |place, verdict| place << 1 | u64::from(verdict));
                    hashes[node] = mix(hashes[node], place);
                }
            }
        }
        for volume in &timeline.volumes {
            hashes.iter_mut().zip(&volume.nodes).for_each(|(hash, reach)| *hash = mix(*hash, reach.admits().into()));
        }
        // Amounts beyond all that is asked for are as good as equal.
        for (amounts, asked) in timeline.stock.amounts.iter().zip(asked(timeline)) {
            for (hash, amount) in hashes.iter_mut().zip(amounts) {
                *hash = mix(*hash, amount.map_or(asked, |amount| amount.value.min(asked)) as u64);
            }
        }
        let mut firsts = FxHashMap::default();
        classes.first = hashes.iter().enumerate().map(|(node, &hash)| *firsts.entry(hash).or_insert(node)).collect();
        classes
    }

    pub(super) fn fingerprint(&self, timeline: &Timeline, world: &World) -> Fingerprint {
        let load = |(node, &first): (usize, &usize)| world.ledger.fingerprint(node, first as u64);
        let nodes = self.first.iter().enumerate().map(load).collect();
        let mut print = Fingerprint { nodes, rest: world.is_tick_due.into(), work: world.size() / 2 };
        for submission in &world.unsubmitted {
            print.add(None, mix(submission.service as u64, u64::MAX));
        }
        for (index, volume) in world.volumes.iter().enumerate() {
            for user in &volume.users {
                let service = user.task.map_or(u64::MAX, |(service, _)| service as u64);
                print.add(Some(user.node), mix_all([index as u64, service, user.read_only.into()]));
            }
        }
        // Once services are only created, it no longer matters whose tasks make up the load.
        if world.phase <= self.tail {
            print.add_slots(timeline, world, &self.first);
        }
        print
    }
}

/// By resource, more than all tasks could want of one node at a time.
fn asked(timeline: &Timeline) -> Vec<i64> {
    let mut asked = vec![0_i64; timeline.stock.resources.len()];
    for (lineage, roster) in timeline.services.iter().zip(&timeline.opening.rosters) {
        for version in &lineage.versions {
            let tasks = version.mode.tasks().unwrap_or(1) + u64::from(roster.running) + 1;
            for need in &version.needs {
                let most = need.least.max(need.takes).saturating_mul(i64::try_from(tasks).unwrap_or(i64::MAX));
                asked[need.resource] = asked[need.resource].saturating_add(most);
            }
        }
    }
    asked
}
