//! The rules by which Corosync's votequorum counts: as the input gives them, or as pcs and crmsh would set them up.

use base::Text;
use base::span::Span;
use pacemaker_cib::cib::{Cib, NodeDef};
use pacemaker_cib::environment::{ListedNode, Origin, QUORUM, SBD, Settings};
use report::QuorumRule;

#[derive(Clone, Debug, Default)]
pub struct Votequorum {
    pub source: RuleSource,
    /// The CIB's cluster nodes, in its order. Remote nodes have no vote.
    pub voters: Vec<Voter>,
    /// When Corosync starts, with the device's.
    pub expected_votes: u32,
    /// What a running Corosync has reported, which may be fewer.
    pub reported_votes: Option<u32>,
    pub is_never_lost: bool,
    pub two_node: bool,
    pub wait_for_all: bool,
    pub last_man_standing: bool,
    pub tie_breaker: Option<TieBreaker>,
    pub device: Option<QuorumDevice>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuleSource {
    #[default]
    Assumed,
    /// By `--assume-quorum`.
    Asked,
    Given(Span),
}

#[derive(Clone, Debug)]
pub struct Voter {
    pub name: Text,
    pub id: u32,
    pub votes: u32,
    /// Where Corosync's list of nodes, or its report, has it.
    pub listed: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TieBreaker {
    Lowest,
    Highest,
    /// Node ids, the most favoured first.
    Listed(Vec<u32>),
}

#[derive(Clone, Debug)]
pub struct QuorumDevice {
    pub votes: u32,
    pub algorithm: Algorithm,
    pub tie_breaker: TieBreaker,
    /// Its daemon refuses to run `ffsplit` unless it and every node have one vote.
    pub runs: bool,
    /// Where a report shows that it casts no vote for a side with quorum. It is taken to stay so.
    pub silence: Option<Span>,
    pub has_heuristics: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    FiftyFifty,
    LastManStanding,
}

impl Votequorum {
    pub(super) fn new(cib: &Cib, settings: &Settings, rule: QuorumRule) -> Votequorum {
        if rule == QuorumRule::Auto {
            return Votequorum::configured(cib, settings);
        }
        let voters = voters(cib, &Settings::default());
        let two_node = rule == QuorumRule::TwoNode && voters.len() == 2;
        let device = (rule == QuorumRule::Device).then_some(QuorumDevice {
            votes: 1,
            algorithm: Algorithm::FiftyFifty,
            tie_breaker: TieBreaker::Lowest,
            runs: true,
            silence: None,
            has_heuristics: false,
        });
        Votequorum {
            source: RuleSource::Asked,
            expected_votes: voters.len() as u32 + u32::from(device.is_some()),
            voters,
            is_never_lost: rule == QuorumRule::Always,
            two_node,
            wait_for_all: two_node,
            device,
            ..Votequorum::default()
        }
    }

    fn configured(cib: &Cib, settings: &Settings) -> Votequorum {
        let (voters, listed) = (voters(cib, settings), settings.node_list());
        let strangers = listed.iter().filter(|node| voters.iter().all(|voter| voter.listed != Some(node.span)));
        let all_votes: Vec<u32> = voters.iter().map(|it| it.votes).chain(strangers.map(|it| it.votes)).collect();
        let node_votes = all_votes.iter().fold(0, |sum: u32, &votes| sum.saturating_add(votes));
        let device = device(settings, &all_votes, node_votes);
        let is_on = |key: &str| device.is_none() && settings.flag(key).unwrap_or(false);

        // pcs turns the tie breaker on when it enables SBD without disks for an even number of nodes.
        let serves_sbd = settings.entry(SBD).is_some_and(|entry| entry.origin == Origin::Commands)
            && settings.get("SBD_DEVICE").is_none()
            && device.is_none()
            && all_votes.len().is_multiple_of(2);
        let breaks_ties = is_on("quorum.auto_tie_breaker") || serves_sbd;
        let is_spelt_out = settings.has(Origin::File, QUORUM) || settings.has(Origin::Report, QUORUM);
        let two_node = if is_spelt_out {
            is_on("quorum.two_node")
        } else {
            all_votes.len() == 2 && device.is_none() && !breaks_ties
        };
        let wait_for_all = settings.flag("quorum.wait_for_all").unwrap_or(two_node);
        // With an odd number of votes, Corosync drops the tie breaker unless it also waits for all.
        let tie_breaker = (breaks_ties && (node_votes.is_multiple_of(2) || wait_for_all))
            .then(|| TieBreaker::read(settings.get("quorum.auto_tie_breaker_node")));
        let last_man_standing = is_on("quorum.last_man_standing") && all_votes.iter().all(|&votes| votes <= 1);
        let reported_votes = settings.number("runtime.expected_votes");
        let expected_votes = (settings.number("quorum.expected_votes").filter(|&votes| votes > 0))
            .unwrap_or(node_votes.saturating_add(device.as_ref().map_or(0, |device| device.votes)));
        Votequorum {
            source: settings.entry(QUORUM).map_or(RuleSource::Assumed, |entry| RuleSource::Given(entry.span)),
            voters,
            expected_votes,
            reported_votes,
            is_never_lost: false,
            two_node: two_node && !breaks_ties,
            wait_for_all,
            last_man_standing,
            tie_breaker,
            device,
        }
    }

    /// Of these voters, by their positions.
    pub(super) fn votes_of(&self, members: &[usize]) -> u32 {
        members.iter().fold(0, |sum, &voter| sum.saturating_add(self.voters[voter].votes))
    }

    pub fn has_silent_device(&self) -> bool {
        self.device.as_ref().is_some_and(|device| device.silence.is_some())
    }

    /// Whether votes and nodes are the same thing.
    pub fn counts_nodes(&self) -> bool {
        self.device.is_none() && self.voters.iter().all(|voter| voter.votes == 1)
    }
}

impl TieBreaker {
    fn read(text: Option<&str>) -> TieBreaker {
        let ids: Vec<u32> = text.unwrap_or_default().split_whitespace().filter_map(|id| id.parse().ok()).collect();
        match text {
            Some("highest") => TieBreaker::Highest,
            _ if ids.is_empty() => TieBreaker::Lowest,
            _ => TieBreaker::Listed(ids),
        }
    }

    /// The id that it favours most among these.
    pub(super) fn favourite(&self, ids: impl Iterator<Item = u32>) -> Option<u32> {
        match self {
            TieBreaker::Lowest => ids.min(),
            TieBreaker::Highest => ids.max(),
            TieBreaker::Listed(listed) => listed.first().copied(),
        }
    }
}

/// A node with no number for an id has its place in the list, as pcs and crmsh number them.
fn voters(cib: &Cib, settings: &Settings) -> Vec<Voter> {
    let voter = |(position, node): (u32, &NodeDef)| {
        let listed = listing_of(node, cib, settings);
        Voter {
            name: node.name.clone(),
            id: listed.and_then(|it| it.id).or_else(|| node.id.parse().ok()).unwrap_or(position),
            votes: listed.map_or(1, |it| it.votes),
            listed: listed.map(|it| it.span),
        }
    };
    (1..).zip(cib.nodes.iter().filter(|node| !node.is_remote)).map(voter).collect()
}

/// By its name, or else by its id, since Corosync may know it by an address alone. The file comes before a report.
fn listing_of<'a>(node: &NodeDef, cib: &Cib, settings: &'a Settings) -> Option<&'a ListedNode> {
    let names = |listed: &ListedNode, node: &NodeDef| base::words::is_same_host(&listed.name, &node.name);
    [Origin::File, Origin::Report].into_iter().find_map(|origin| {
        let mut listed = settings.nodes.iter().filter(|listed| listed.origin == origin);
        let by_name = listed.clone().find(|listed| names(listed, node));
        by_name.or_else(|| {
            let id = node.id.parse().ok()?;
            listed.find(|listed| listed.id == Some(id)).filter(|it| !cib.nodes.iter().any(|other| names(it, other)))
        })
    })
}

fn device(settings: &Settings, all_votes: &[u32], node_votes: u32) -> Option<QuorumDevice> {
    let model = settings.entry("quorum.device.model")?;
    let votes = settings.number("quorum.device.votes");
    let algorithm = match settings.get("quorum.device.net.algorithm") {
        Some("lms" | "2nodelms") => Algorithm::LastManStanding,
        // A report of the votes alone shows the algorithm only by their number.
        None if model.origin == Origin::Report && votes > Some(1) => Algorithm::LastManStanding,
        _ => Algorithm::FiftyFifty,
    };
    let is_fifty_fifty = algorithm == Algorithm::FiftyFifty;
    let votes = votes.or((is_fifty_fifty && model.origin != Origin::File).then_some(1));
    Some(QuorumDevice {
        votes: votes.unwrap_or(node_votes.saturating_sub(1)),
        algorithm,
        tie_breaker: TieBreaker::read(settings.get("quorum.device.net.tie_breaker")),
        runs: !is_fifty_fifty || (votes == Some(1) && all_votes.iter().all(|&votes| votes == 1)),
        silence: settings.entry("runtime.device_is_silent").map(|entry| entry.span),
        has_heuristics: settings.get("quorum.device.heuristics.mode").is_some_and(|mode| mode != "off"),
    })
}
