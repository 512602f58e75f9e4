//! What has been found so far, and how much it has cost.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base::limits::{ARCHIVE_MEGABYTES, ARCHIVE_MEMBERS, ARCHIVE_STATES, HELD_MEGABYTES, Limit};

use super::layout::node_of;
use super::{Companion, CompanionKind, Fault, Index, Member, State, Unreadable, merge, parallel_map};

pub(super) const MEGABYTE: u64 = 1_000_000;
/// States are read in batches, on every core. A batch ends at so many, or at so many bytes.
const BATCH_STATES: usize = 256;
const BATCH_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Found {
    pub index: Index,
    batch: Vec<(Member, Vec<u8>)>,
    members: usize,
    /// The sizes of all members, as their containers declare them.
    declared_bytes: u64,
    /// What was read of logs and lists, after unpacking. A log may be packed within its container.
    streamed_bytes: u64,
    held_bytes: u64,
    /// Unlike a member's own fault, this ends the reading.
    pub passed: Option<Limit>,
}

impl Found {
    pub(super) fn check(&mut self, limit: Limit, count: u64) -> Result<(), Fault> {
        if count > limit.most as u64 {
            self.passed.get_or_insert(limit);
        }
        self.passed.map_or(Ok(()), |limit| Err(Fault::Past(limit)))
    }

    pub(super) fn count_member(&mut self) -> Result<(), Fault> {
        self.members += 1;
        self.check(ARCHIVE_MEMBERS, self.members as u64)
    }

    pub(super) fn count_declared(&mut self, bytes: u64) -> Result<(), Fault> {
        self.declared_bytes = self.declared_bytes.saturating_add(bytes);
        self.check(ARCHIVE_MEGABYTES, self.declared_bytes.div_ceil(MEGABYTE))
    }

    pub(super) fn count_streamed(&mut self, bytes: usize) -> Result<(), Fault> {
        self.streamed_bytes += bytes as u64;
        self.check(ARCHIVE_MEGABYTES, self.streamed_bytes.div_ceil(MEGABYTE))
    }

    pub(super) fn count_held(&mut self, bytes: usize) -> Result<(), Fault> {
        self.held_bytes += bytes as u64;
        self.check(HELD_MEGABYTES, self.held_bytes.div_ceil(MEGABYTE))
    }

    pub(super) fn add_fault(&mut self, member: &str, reason: Fault) {
        self.index.unreadable.push(Unreadable { member: member.to_owned(), reason });
    }

    pub(super) fn add_companion(&mut self, kind: CompanionKind, member: &Member, bytes: Vec<u8>) -> Result<(), Fault> {
        self.count_held(bytes.len())?;
        let companion = Companion { kind, member: member.name.clone(), node: None, modified: member.modified, bytes };
        self.index.companions.push(companion);
        Ok(())
    }

    pub(super) fn add_state(&mut self, member: &Member, bytes: Vec<u8>) -> Result<(), Fault> {
        self.batch.push((member.clone(), bytes));
        self.check(ARCHIVE_STATES, (self.index.states.len() + self.batch.len()) as u64)?;
        let bytes: usize = self.batch.iter().map(|(_, bytes)| bytes.len()).sum();
        if self.batch.len() < BATCH_STATES && bytes < BATCH_BYTES { Ok(()) } else { self.read_batch() }
    }

    fn read_batch(&mut self) -> Result<(), Fault> {
        let batch = std::mem::take(&mut self.batch);
        for ((member, _), state) in batch.iter().zip(parallel_map(&batch, |(member, bytes)| State::read(member, bytes)))
        {
            match state {
                Ok(state) => {
                    self.count_held(state.packed.len())?;
                    self.index.states.push(state);
                }
                Err(fault) => self.add_fault(&member.name, fault),
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Index, Limit> {
        _ = self.read_batch();
        if let Some(limit) = self.passed {
            return Err(limit);
        }
        let mut index = self.index;
        let nodes = nodes(&index.states);
        let node = |member: &str| node_of(member, &nodes).cloned();
        index.states.iter_mut().for_each(|state| state.node = node(&state.member));
        index.logs.iter_mut().for_each(|log| log.node = node(&log.member));
        index.companions.iter_mut().for_each(|companion| companion.node = node(&companion.member));
        index.companions.sort_by_key(|companion| Reverse(companion.modified));
        index.states = merge::merge(index.states);
        Ok(index)
    }
}

/// Those that the latest state of each folder names.
fn nodes(states: &[State]) -> Vec<String> {
    let mut latest: BTreeMap<&str, &State> = BTreeMap::new();
    for state in states {
        let known = latest.entry(state.member.rsplit_once('/').unwrap_or_default().0).or_insert(state);
        if state.epoch > known.epoch {
            *known = state;
        }
    }
    let latest: Vec<&State> = latest.into_values().collect();
    let mut nodes = parallel_map(&latest, |state| state.nodes()).concat();
    nodes.sort();
    nodes.dedup();
    nodes
}
