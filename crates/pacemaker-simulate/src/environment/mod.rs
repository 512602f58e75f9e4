//! What stands beside the CIB: Corosync's count of votes, SBD, the state of fence devices, and the network.
//!
//! Each side of a split has an environment of its own.

mod rules;
pub mod sbd;
mod tally;

use std::sync::Arc;

use base::Text;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::environment::Settings;
use report::{FencingRule, QuorumRule};

pub use self::rules::{Algorithm, QuorumDevice, RuleSource, TieBreaker, Votequorum, Voter};
pub use self::tally::{Count, Standing};
pub(crate) use self::tally::{Rival, Tally};

#[derive(Clone, Debug)]
pub struct Environment {
    pub settings: Arc<Settings>,
    pub quorum_rule: QuorumRule,
    pub votequorum: Arc<Votequorum>,
    pub(crate) tally: Tally,
    /// The last count on which something hung, if a what-if has led to one.
    pub deciding_count: Option<Count>,
    pub fencing_rule: FencingRule,
    /// The ids of the fence devices that fail whenever they are used.
    pub failing_devices: Vec<Text>,
    /// The machines on the other sides of a split.
    pub beyond: Vec<Text>,
    pub(crate) rivals: Vec<Rival>,
    /// The nodes of this side that were up, and that the cluster itself has taken down.
    pub casualties: Vec<Casualty>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Casualty {
    pub node: Text,
    pub death: Death,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Death {
    /// By these nodes of another side.
    Shot(Vec<Text>),
    /// By these nodes of another side. It lives on without its storage, which counts as being down.
    Disconnected(Vec<Text>),
    FencedByOwnSide,
    Reset(sbd::Reset),
}

impl Environment {
    pub fn new(cib: &Cib, settings: Arc<Settings>, quorum_rule: QuorumRule, fencing_rule: FencingRule) -> Environment {
        let votequorum = Arc::new(Votequorum::new(cib, &settings, quorum_rule));
        Environment {
            tally: Tally::new(&votequorum, cib),
            settings,
            quorum_rule,
            votequorum,
            deciding_count: None,
            fencing_rule,
            failing_devices: Vec::new(),
            beyond: Vec::new(),
            rivals: Vec::new(),
            casualties: Vec::new(),
        }
    }

    /// For a CIB of which nothing more is known.
    pub fn assumed(cib: &Cib) -> Environment {
        Environment::new(cib, Arc::default(), QuorumRule::Auto, FencingRule::Works)
    }

    /// Counts by that rule from now on, as if it had always held.
    pub fn count_by(&mut self, rule: QuorumRule, cib: &Cib) {
        self.quorum_rule = rule;
        self.votequorum = Arc::new(Votequorum::new(cib, &self.settings, rule));
        self.tally = Tally::new(&self.votequorum, cib);
    }

    /// The cluster nodes that are up and on this side.
    pub fn members(&self) -> impl Iterator<Item = &Text> {
        self.tally.members.iter().map(|&voter| &self.votequorum.voters[voter].name)
    }

    pub fn is_alive(&self) -> bool {
        !self.tally.members.is_empty()
    }

    /// Whether the node is on this side, be it up or down. A guest is on whichever side runs it.
    pub fn holds(&self, node: &str) -> bool {
        !self.beyond.iter().any(|other| other.eq_ignore_ascii_case(node))
    }

    pub fn count(&self) -> Count {
        self.tally.count(&self.votequorum, &self.rivals)
    }

    /// What the count would be if these nodes were lost at once.
    pub fn count_without(&self, nodes: &[impl AsRef<str>]) -> Count {
        let is_left = |&voter: &usize| nodes.iter().all(|node| node.as_ref() != self.votequorum.voters[voter].name);
        let mut tally = self.tally.clone();
        tally.change(&self.votequorum, self.tally.members.iter().copied().filter(is_left).collect(), &self.rivals)
    }
}
