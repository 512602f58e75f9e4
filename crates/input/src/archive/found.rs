//! What has been found so far, and how much it has cost.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use base::diagnostic::Diagnostic;
use base::limits::{ARCHIVE_MEGABYTES, ARCHIVE_MEMBERS, ARCHIVE_RATIO, ARCHIVE_STATES, HELD_MEGABYTES, Limit};
use base::span::Span;

use super::layout::node_of;
use super::state::Standing;
use super::{Companion, CompanionKind, Fault, Index, Member, State, StateKind, Unreadable, merge, parallel_map};

pub(super) const MEGABYTE: u64 = 1_000_000;
/// States are read in batches, on every core. A batch ends at so many, or at so many bytes.
const BATCH_STATES: usize = 64;
const BATCH_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Found {
    pub index: Index,
    batch: Vec<(Member, Standing, Vec<u8>)>,
    members: usize,
    states: u64,
    /// The sizes of the files themselves. That of a pipe is not known, and counts as endless.
    pub packed_bytes: u64,
    /// The sizes of all members, as their containers declare them.
    declared_bytes: u64,
    /// The share of CIBs in that. A series of them packs a thousandfold.
    pub declared_cib_bytes: u64,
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
        self.check(ARCHIVE_MEGABYTES, self.declared_bytes.div_ceil(MEGABYTE))?;
        self.check_ratio(self.declared_bytes.saturating_sub(self.declared_cib_bytes))
    }

    pub(super) fn count_line(&mut self, bytes: usize) -> Result<(), Fault> {
        /// A shorter line is as much work.
        const LEAST_BYTES: usize = 32;
        self.streamed_bytes += bytes.max(LEAST_BYTES) as u64;
        self.check(ARCHIVE_MEGABYTES, self.streamed_bytes.div_ceil(MEGABYTE))?;
        self.check_ratio(self.streamed_bytes)
    }

    /// A small file that unpacks to a vast size is refused long before the limit on that size.
    fn check_ratio(&mut self, unpacked_bytes: u64) -> Result<(), Fault> {
        self.check(ARCHIVE_RATIO, unpacked_bytes.saturating_sub(1000 * MEGABYTE) / self.packed_bytes.max(1))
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

    pub(super) fn add_state(&mut self, member: &Member, standing: Standing, bytes: Vec<u8>) -> Result<(), Fault> {
        self.batch.push((member.clone(), standing, bytes));
        self.states += 1;
        self.check(ARCHIVE_STATES, self.states)?;
        let bytes: usize = self.batch.iter().map(|(.., bytes)| bytes.len()).sum();
        if self.batch.len() < BATCH_STATES && bytes < BATCH_BYTES { Ok(()) } else { self.read_batch() }
    }

    fn read_batch(&mut self) -> Result<(), Fault> {
        let batch = std::mem::take(&mut self.batch);
        let states = parallel_map(&batch, |(member, standing, bytes)| State::read(member, *standing, bytes));
        for ((member, standing, _), state) in batch.iter().zip(states) {
            match state {
                Ok(state) => {
                    self.count_held(state.packed.len())?;
                    self.index.states.push(state);
                }
                Err(Fault::NoCib) if *standing == Standing::Guessed => {}
                Err(fault) => self.add_fault(&member.name, fault),
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Index, Diagnostic> {
        _ = self.read_batch();
        if let Some(limit) = self.passed {
            return Err(limit.refusal(Span::NOWHERE));
        }
        let mut index = self.index;
        if index.states.iter().any(|state| state.standing != Standing::Guessed) {
            index.states.retain(|state| state.standing != Standing::Guessed);
        }
        let nodes = keep_one_cluster(&mut index)?;
        let node = |member: &str| node_of(member, &nodes).cloned();
        index.states.iter_mut().for_each(|state| state.node = node(&state.member));
        index.logs.iter_mut().for_each(|log| log.node = node(&log.member));
        index.companions.iter_mut().for_each(|companion| companion.node = node(&companion.member));
        index.companions.sort_by_key(|companion| Reverse(companion.modified));
        index.states = merge::merge(index.states);
        Ok(index)
    }
}

/// Gives the cluster's nodes. A machine that was cloned or moved still holds inputs from its former cluster, which are
/// left out. Reports on two clusters are refused.
fn keep_one_cluster(index: &mut Index) -> Result<Vec<String>, Diagnostic> {
    let is_present = |state: &State| state.kind == StateKind::Live;
    let mut latest: BTreeMap<&str, &State> = BTreeMap::new();
    for state in &index.states {
        let known = latest.entry(source_of(state)).or_insert(state);
        if (is_present(state), state.time, state.epoch) > (is_present(known), known.time, known.epoch) {
            *known = state;
        }
    }
    let mut latest: Vec<&State> = latest.into_values().collect();
    latest.sort_by_key(|state| Reverse((is_present(state), state.time)));
    let (mut nodes, mut foreign) = (BTreeSet::new(), Vec::new());
    for (state, own) in latest.iter().zip(parallel_map(&latest, |state| state.nodes())) {
        let is_related = nodes.is_empty() || own.is_empty() || own.iter().any(|node| nodes.contains(node));
        if is_related || state.standing == Standing::Given {
            nodes.extend(own);
        } else if is_present(state) || state.standing == Standing::Guessed {
            let evidence = format!("{} and {} have no node in common", latest[0].member, state.member);
            return Err(crate::two_clusters(Span::NOWHERE, &evidence).with_remedy("Give one cluster at a time."));
        } else {
            foreign.push(state.folder().to_owned());
        }
    }
    index.states.retain(|state| !foreign.iter().any(|folder| folder == state.folder()));
    index.unreadable.extend(foreign.into_iter().map(|member| Unreadable { member, reason: Fault::Foreign }));
    Ok(nodes.into_iter().collect())
}

/// The states that a tool put in one folder are of one cluster.
fn source_of(state: &State) -> &str {
    if state.standing == Standing::Guessed { &state.member } else { state.folder() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_held_is_limited() {
        let mut found = Found::default();
        assert_eq!(found.count_held(1_000_000_000), Ok(()));
        assert_eq!(found.count_held(1), Err(Fault::Past(HELD_MEGABYTES)));
        assert_eq!(found.finish().unwrap_err().code, base::limits::CODE);
    }

    #[test]
    fn a_packed_log_counts_by_its_lines() {
        let mut found = Found { packed_bytes: 1, streamed_bytes: 1000 * MEGABYTE, ..Found::default() };
        assert_eq!((0..6).try_for_each(|_| found.count_line(1)), Ok(()));
        assert_eq!(found.count_line(1), Err(Fault::Past(ARCHIVE_RATIO)));
    }
}
