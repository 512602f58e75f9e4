//! Quorum and SBD in words: why a side has quorum or lacks it, who is down, and what had to be assumed.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{count, list, list_of_any};
use itertools::Itertools;
use pacemaker_cib::environment::SBD;
use pacemaker_scheduler::cluster::QuorumPolicy;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::environment::sbd::Reset;
use pacemaker_simulate::environment::{Casualty, Count, Death, Environment, RuleSource, Standing, Votequorum};

pub(crate) const SUPPLY_COROSYNC: &str = "Add /etc/corosync/corosync.conf, or the output of `corosync-quorumtool -s`.";
pub(crate) const SUPPLY_SBD: &str = "Add /etc/sysconfig/sbd, or the output of `pcs stonith sbd config`.";

/// Such as `1 of 3 nodes`, or `2 of 5 votes` where the two differ.
pub(crate) fn share(rules: &Votequorum, tally: Count) -> String {
    format!("{} {}", tally.present, whole(rules, tally))
}

/// Such as `of 3 nodes`.
pub(crate) fn whole(rules: &Votequorum, tally: Count) -> String {
    let is_by_node = rules.counts_nodes() && tally.expected as usize == rules.voters.len();
    format!("of {}", count(tally.expected as usize, if is_by_node { "node" } else { "vote" }))
}

/// What follows `it has`, about a side.
pub(crate) fn standing(rules: &Votequorum, tally: Count) -> String {
    let (share, needed) = (share(rules, tally), tally.needed);
    let implied = if rules.two_node { ", which two_node implies," } else { "" };
    match tally.standing {
        Standing::Majority | Standing::NeverLost => share,
        Standing::Device => format!("{share}, with the quorum device's"),
        Standing::TwoNode => format!("{share}, which two_node lets suffice"),
        Standing::WonTie => format!("{share}, with the node that auto_tie_breaker favours"),
        Standing::LostTie => format!("{share}, without the node that auto_tie_breaker favours"),
        Standing::Waiting => format!("{share}, and wait_for_all{implied} wants them all at once"),
        Standing::Minority if rules.has_silent_device() => {
            format!("{share}, as the quorum device casts none, and needs {needed}")
        }
        Standing::Minority if rules.device.is_some() => {
            format!("{share}, counting the quorum device, and needs {needed}")
        }
        Standing::Minority | Standing::NoMembers => format!("{share}, and needs {needed}"),
    }
}

/// Why there is no quorum, if the count tells it.
pub(crate) fn why_no_quorum(environment: &Environment) -> Option<String> {
    let tally = environment.count();
    (environment.is_alive() && !tally.suffices()).then(|| standing(&environment.votequorum, tally))
}

/// What follows the names of so many nodes.
pub(crate) fn death(death: &Death, nodes: usize) -> String {
    let (is, s, itself) = if nodes == 1 { ("is", "s", "itself") } else { ("are", "", "themselves") };
    match death {
        Death::Shot(shooters) => format!("{is} fenced by {}", list(shooters)),
        Death::Disconnected(shooters) => format!("{is} cut off from storage by {}", list(shooters)),
        Death::FencedByOwnSide => format!("{is} fenced"),
        Death::Reset(Reset::DisklessWithoutQuorum) => format!("reset{s} {itself}, as SBD without disks needs quorum"),
        Death::Reset(Reset::DisklessAlone) => {
            format!("reset{s} {itself}, as SBD without disks needs both nodes of a pair")
        }
        Death::Reset(Reset::Policy) => format!("reset{s} {itself} through SBD, as no-quorum-policy says"),
    }
}

/// A clause for each kind of death.
pub(crate) fn deaths<'a>(casualties: impl Iterator<Item = &'a Casualty>) -> Vec<String> {
    let casualties: Vec<&Casualty> = casualties.collect();
    let clause = |alike: &[&Casualty]| {
        format!("{} {}", list(alike.iter().map(|it| &it.node)), death(&alike[0].death, alike.len()))
    };
    casualties.chunk_by(|a, b| a.death == b.death).map(clause).collect()
}

/// The resets that have ended the last nodes, if that is what has happened.
pub(crate) fn last_resets(environment: &Environment) -> Option<String> {
    let resets = environment.casualties.iter().filter(|casualty| matches!(casualty.death, Death::Reset(_)));
    list_of_any(deaths(resets)).filter(|_| !environment.is_alive())
}

/// A clause about a node that SBD has reset, which calls it "it".
pub(crate) fn reset_of(environment: &Environment, node: &str) -> Option<String> {
    let casualty = environment.casualties.iter().find(|it| it.node == node && matches!(it.death, Death::Reset(_)))?;
    Some(format!("it {}", death(&casualty.death, 1)))
}

/// The sentence that opens a summary when a what-if has cost quorum.
pub(crate) fn loss(analysis: &Analysis) -> Option<String> {
    let environment = &analysis.environment;
    environment.deciding_count.filter(|_| !analysis.schedule.cluster.cib.have_quorum)?;
    Some(format!("The cluster has no quorum: it has {}. ", why_no_quorum(environment)?))
}

/// What is assumed of Corosync and SBD, where the answer hangs on it; and where their settings do not fit the CIB.
pub fn notices(analysis: &Analysis) -> Vec<Diagnostic> {
    let environment = &analysis.environment;
    let was_reset =
        |it: &Casualty| matches!(it.death, Death::Reset(Reset::DisklessAlone | Reset::DisklessWithoutQuorum));
    let is_reset = environment.casualties.iter().any(was_reset);
    let is_moot = analysis.schedule.cluster.options.no_quorum_policy == QuorumPolicy::Ignore && !is_reset;
    let mut notices: Vec<Diagnostic> = strangers(environment).into_iter().collect();
    if let Some(tally) = environment.deciding_count
        && environment.votequorum.source == RuleSource::Assumed
        && !is_moot
    {
        let message = assumed_count(&environment.votequorum, tally);
        notices.push(Diagnostic::notice("quorum-assumed", Span::NOWHERE, message).with_remedy(SUPPLY_COROSYNC));
    }
    if is_reset && environment.settings.get(SBD).is_none() {
        let message = "no fence device uses a disk, so SBD is taken to have none";
        notices.push(Diagnostic::notice("sbd-assumed", Span::NOWHERE, message).with_remedy(SUPPLY_SBD));
    }
    notices
}

fn assumed_count(rules: &Votequorum, tally: Count) -> String {
    let pair = "two_node is taken to be set, as pcs and crmsh set it for two nodes";
    match tally.standing {
        Standing::TwoNode => format!("{pair}, so one node keeps quorum"),
        Standing::Waiting if rules.two_node => format!("{pair}, so a node that starts alone waits for the other"),
        _ if tally.suffices() => format!("with {} up, quorum is taken to be regained", share(rules, tally)),
        _ => format!("with {} up, quorum is taken to be lost", share(rules, tally)),
    }
}

/// The nodes that only one of the CIB and corosync.conf has.
fn strangers(environment: &Environment) -> Option<Diagnostic> {
    let (listed, voters) = (environment.settings.node_list(), &environment.votequorum.voters);
    let span = listed.first().filter(|_| environment.votequorum.source != RuleSource::Asked)?.span;
    let unknown = listed.iter().filter(|node| voters.iter().all(|voter| voter.listed != Some(node.span)));
    let name = |name: &Text, id: Option<u32>| {
        if name.is_empty() { format!("node {}", id.unwrap_or(0)) } else { name.to_string() }
    };
    let unknown = list_of_any(unknown.map(|node| name(&node.name, node.id)));
    let unlisted = list_of_any(voters.iter().filter(|voter| voter.listed.is_none()).map(|voter| &voter.name));
    let clauses = [
        unknown.map(|nodes| format!("the CIB lacks {nodes}, whose votes are expected and taken to be missing")),
        unlisted.map(|nodes| format!("corosync.conf lacks {nodes}, for which one vote each is assumed")),
    ];
    let message = Some(clauses.into_iter().flatten().join("; ")).filter(|message| !message.is_empty())?;
    let remedy = "Give the CIB and the corosync.conf of one cluster, from the same time.";
    Some(Diagnostic::warning("corosync-nodes-differ", span, message).with_remedy(remedy))
}
