//! Which of an archive's other files go with a state.

use super::{Companion, CompanionKind, Index, State, StateKind};

const SETTINGS: [CompanionKind; 2] = [CompanionKind::Corosync, CompanionKind::Sbd];

impl Index {
    /// What is read with a state: one file of each kind that it lacks, from its own node if that has one, and then all
    /// that the user gave. A corosync.conf or SBD's settings among those take the place of the archive's.
    pub fn companions_of(&self, state: Option<&State>) -> Vec<&Companion> {
        let kinds: &[CompanionKind] = match state.map(|state| state.kind) {
            None => &[CompanionKind::Listing, CompanionKind::Status, CompanionKind::Corosync, CompanionKind::Sbd],
            Some(StateKind::Stored) => &[CompanionKind::Status, CompanionKind::Corosync, CompanionKind::Sbd],
            Some(_) => &SETTINGS,
        };
        let of_kind = |kind| self.companions.iter().filter(move |companion| companion.kind == kind);
        let is_given = |kind| of_kind(CompanionKind::Given).any(|given| given.seems_to_be(kind));
        let node = state.and_then(|state| state.node.as_ref());
        let best = |&kind| of_kind(kind).min_by_key(|companion| companion.node.as_ref() != node);
        kinds.iter().filter(|&&kind| !is_given(kind)).filter_map(best).chain(of_kind(CompanionKind::Given)).collect()
    }
}

impl Companion {
    /// Whether it is a corosync.conf or SBD's file, found or given.
    pub fn holds_settings(&self) -> bool {
        let is_given_as = |kind| self.kind == CompanionKind::Given && self.seems_to_be(kind);
        SETTINGS.into_iter().any(|kind| self.kind == kind || is_given_as(kind))
    }

    fn seems_to_be(&self, kind: CompanionKind) -> bool {
        let mark = match kind {
            CompanionKind::Corosync => "totem",
            CompanionKind::Sbd => "SBD_",
            _ => return false,
        };
        String::from_utf8_lossy(&self.bytes).contains(mark)
    }
}
