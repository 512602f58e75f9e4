//! Counting the votes of one side, with all that votequorum remembers from one change of membership to the next.
//!
//! Members are positions among [`Votequorum::voters`], in order.

use std::cmp::Ordering;

use pacemaker_cib::cib::Cib;
use pacemaker_cib::values::{parse_bool, parse_integer};
use rustc_hash::FxHashSet;

use super::{Algorithm, QuorumDevice, TieBreaker, Votequorum};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tally {
    pub members: Vec<usize>,
    /// The members before the last change. What happens before the cluster settles is one change.
    previous: Vec<usize>,
    is_at_rest: bool,
    /// The members when they last had a majority. The tie breaker is the lowest or highest of them.
    electorate: Vec<usize>,
    expected_votes: u32,
    /// Under `wait_for_all`: quorum was lost or never had, and returns only with every vote.
    is_waiting: bool,
    pub suffices: bool,
}

/// Another side, as a quorum device sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rival {
    pub members: Vec<usize>,
    pub has_quorum: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// With the device's, if it votes for this side.
    pub present: u32,
    pub expected: u32,
    pub needed: u32,
    pub standing: Standing,
}

/// Why a side has quorum, or lacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Majority,
    /// A majority, but only with the quorum device.
    Device,
    TwoNode,
    WonTie,
    NeverLost,
    Minority,
    LostTie,
    Waiting,
    NoMembers,
}

impl Count {
    pub fn suffices(self) -> bool {
        !matches!(self.standing, Standing::Minority | Standing::LostTie | Standing::Waiting | Standing::NoMembers)
    }
}

impl Tally {
    /// What the CIB's own word on quorum shows of Corosync's memory.
    pub(super) fn new(rules: &Votequorum, cib: &Cib) -> Tally {
        let (members, everyone) = (Tally::members_of(cib), rules.voters.len());
        let device_votes = rules.device.as_ref().map_or(0, |device| device.votes);
        let present = rules.votes_of(&members).saturating_add(device_votes);
        let has_shrunk = rules.last_man_standing && cib.have_quorum;
        let mut tally = Tally {
            previous: members.clone(),
            is_at_rest: true,
            electorate: if cib.have_quorum { members.clone() } else { (0..everyone).collect() },
            expected_votes: rules
                .reported_votes
                .unwrap_or(if has_shrunk { 0 } else { rules.expected_votes })
                .max(present),
            is_waiting: rules.wait_for_all && !cib.have_quorum && members.len() < everyone,
            members,
            suffices: false,
        };
        // Quorum with too few votes means that somebody has lowered those expected.
        if cib.have_quorum && !tally.members.is_empty() && !tally.count(rules, &[]).suffices() {
            tally.expected_votes = tally.count(rules, &[]).present;
        }
        tally.suffices = tally.count(rules, &[]).suffices();
        tally
    }

    pub(crate) fn members_of(cib: &Cib) -> Vec<usize> {
        let is_member = |text: &str| parse_bool(text).unwrap_or_else(|| parse_integer(text).is_some_and(|at| at > 0));
        let members = cib.status.nodes.iter().filter(|status| status.member.as_deref().is_some_and(is_member));
        let members: FxHashSet<_> = members.filter_map(|status| status.id.as_ref()).collect();
        let voters = cib.nodes.iter().filter(|node| !node.is_remote).enumerate();
        voters.filter(|(_, node)| members.contains(&node.id)).map(|(voter, _)| voter).collect()
    }

    /// Counts again, with these members.
    pub(crate) fn change(&mut self, rules: &Votequorum, members: Vec<usize>, rivals: &[Rival]) -> Count {
        if members != self.members {
            let before = std::mem::replace(&mut self.members, members);
            if std::mem::take(&mut self.is_at_rest) {
                self.previous = before;
            }
        }
        if self.members.is_empty() {
            // What Corosync remembers dies with its last node.
            *self = Tally { expected_votes: rules.expected_votes, ..Tally::default() };
        }
        let device_votes = rules.device.as_ref().map_or(0, |device| device.votes);
        self.expected_votes = self.expected_votes.max(rules.votes_of(&self.members).saturating_add(device_votes));
        let count = self.count(rules, rivals);
        self.suffices = count.suffices();
        self.is_waiting = rules.wait_for_all && !self.suffices;
        count
    }

    /// Time passes, and with it `last_man_standing_window`.
    pub(crate) fn rest(&mut self, rules: &Votequorum, rivals: &[Rival]) {
        if std::mem::replace(&mut self.is_at_rest, true) || !self.suffices {
            return;
        }
        let has_majority = self.count(rules, rivals).standing != Standing::WonTie;
        let has_lost_nodes = self.previous.iter().any(|voter| !self.members.contains(voter));
        let shrinks = rules.last_man_standing
            && has_lost_nodes
            && (has_majority || self.holds_favourite(rules, &TieBreaker::Lowest, &self.electorate));
        if shrinks {
            self.expected_votes = rules.votes_of(&self.members);
        }
        if shrinks || has_majority {
            self.electorate.clone_from(&self.members);
        }
    }

    /// Takes in what the nodes of another side remember, when the two meet again.
    pub(crate) fn meet(&mut self, other: &Tally) {
        if !self.suffices && !other.members.is_empty() {
            self.expected_votes = self.expected_votes.max(other.expected_votes);
        }
    }

    pub(super) fn count(&self, rules: &Votequorum, rivals: &[Rival]) -> Count {
        let own = rules.votes_of(&self.members);
        let device = rules.device.as_ref().filter(|device| self.wins_device(rules, device, rivals));
        let present = own.saturating_add(device.map_or(0, |device| device.votes));
        let (expected, majority) = (self.expected_votes, self.expected_votes / 2 + 1);
        let needed = if rules.two_node && self.members.len() <= 2 { 1 } else { majority };
        let standing = match &rules.tie_breaker {
            _ if self.members.is_empty() => Standing::NoMembers,
            _ if rules.is_never_lost => Standing::NeverLost,
            _ if self.is_waiting && present != expected => Standing::Waiting,
            _ if own >= majority => Standing::Majority,
            _ if present >= majority => Standing::Device,
            _ if present >= needed => Standing::TwoNode,
            Some(rule) if present == expected / 2 && self.wins_tie(rules, rule, needed) => Standing::WonTie,
            Some(_) if present == expected / 2 => Standing::LostTie,
            _ => Standing::Minority,
        };
        Count { present, expected, needed, standing }
    }

    /// Not if so many have left that they could have quorum by themselves.
    fn wins_tie(&self, rules: &Votequorum, rule: &TieBreaker, needed: u32) -> bool {
        let has = |voters: &[usize], id: u32| voters.iter().any(|&voter| rules.voters[voter].id == id);
        let is_favoured = match rule {
            // The first of the list that was there a moment ago, or is now, must be on this side.
            TieBreaker::Listed(ids) => (ids.iter().find(|&&id| has(&self.members, id) || has(&self.previous, id)))
                .is_some_and(|&id| has(&self.members, id)),
            _ => self.holds_favourite(rules, rule, &self.electorate),
        };
        is_favoured && self.previous.len().saturating_sub(self.members.len()) < needed as usize
    }

    fn holds_favourite(&self, rules: &Votequorum, rule: &TieBreaker, among: &[usize]) -> bool {
        let favourite = rule.favourite(among.iter().map(|&voter| rules.voters[voter].id));
        self.members.iter().any(|&voter| Some(rules.voters[voter].id) == favourite)
    }

    /// Every side is taken to reach the device, and to fare alike in its heuristics.
    fn wins_device(&self, rules: &Votequorum, device: &QuorumDevice, rivals: &[Rival]) -> bool {
        let size = self.members.len();
        let is_large_enough = device.algorithm == Algorithm::LastManStanding || 2 * size >= rules.voters.len();
        let beats = |rival: &Rival| match size.cmp(&rival.members.len()).then(self.suffices.cmp(&rival.has_quorum)) {
            Ordering::Equal => {
                let living = rivals.iter().flat_map(|rival| &rival.members).chain(&self.members);
                self.holds_favourite(rules, &device.tie_breaker, &living.copied().collect::<Vec<usize>>())
            }
            order => order == Ordering::Greater,
        };
        device.runs && device.silence.is_none() && size > 0 && is_large_enough && rivals.iter().all(beats)
    }
}
