//! What has been found so far.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use base::diagnostic::Diagnostic;
use base::span::Span;

use super::budget::Budget;
use super::layout::node_of;
use super::state::Standing;
use super::{Companion, CompanionKind, Fault, Index, Member, State, StateKind, Unreadable, merge, parallel_map};

/// States are read in batches, on every core. A batch ends at so many, or at so many bytes.
const BATCH_STATES: usize = 64;
const BATCH_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Found {
    pub index: Index,
    pub budget: Rc<Budget>,
    batch: Vec<(Member, Standing, Vec<u8>)>,
}

impl Found {
    pub(super) fn add_fault(&mut self, member: &str, reason: Fault) {
        self.index.unreadable.push(Unreadable { member: member.to_owned(), reason });
    }

    pub(super) fn add_companion(
        &mut self,
        kind: CompanionKind,
        member: &Member,
        mut bytes: Vec<u8>,
    ) -> Result<(), Fault> {
        self.budget.count_held(bytes.len())?;
        bytes.shrink_to_fit();
        let companion = Companion { kind, member: member.name.clone(), node: None, modified: member.modified, bytes };
        self.index.companions.push(companion);
        Ok(())
    }

    pub(super) fn add_state(&mut self, member: &Member, standing: Standing, bytes: Vec<u8>) -> Result<(), Fault> {
        self.batch.push((member.clone(), standing, bytes));
        self.budget.count_state()?;
        let bytes: usize = self.batch.iter().map(|(.., bytes)| bytes.len()).sum();
        if self.batch.len() < BATCH_STATES && bytes < BATCH_BYTES { Ok(()) } else { self.read_batch() }
    }

    fn read_batch(&mut self) -> Result<(), Fault> {
        let batch = std::mem::take(&mut self.batch);
        let states = parallel_map(&batch, |(member, standing, bytes)| {
            let mut unpacked_bytes = 0;
            (State::read(member, *standing, bytes, &mut unpacked_bytes), unpacked_bytes)
        });
        for ((member, standing, _), (state, unpacked_bytes)) in batch.iter().zip(states) {
            self.budget.count_state_text(unpacked_bytes)?;
            match state {
                Ok(state) => {
                    self.budget.count_held(state.packed.len())?;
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
        self.budget.verdict()?;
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
