//! Settings of Corosync and SBD that do not do what they seem to.

use base::span::Span;
use pacemaker_cib::environment::{Origin, SBD};
use pacemaker_scheduler::cluster::QuorumPolicy;
use pacemaker_simulate::environment::RuleSource;
use pacemaker_simulate::environment::sbd::is_diskless;

use super::Linter;

/// How long Corosync waits for a quorum device's vote, and SBD for a sign of life, unless told otherwise.
const SYNC_TIMEOUT_MS: u32 = 30_000;
const WATCHDOG_SECONDS: u32 = 5;

pub(super) fn check(linter: &mut Linter<'_>) {
    if linter.analysis.environment.votequorum.source != RuleSource::Asked {
        conflicts(linter);
        pair(linter);
        slow_device(linter);
        silent_device(linter);
    }
}

fn conflicts(linter: &mut Linter<'_>) {
    let environment = &linter.analysis.environment;
    let (settings, rules) = (&environment.settings, &environment.votequorum);
    let mut warn = |name: &str, is_wrong: bool, fault: &str, remedy: &str| {
        let entry = settings.entry(&format!("quorum.{name}")).filter(|it| it.origin == Origin::File && it.value != "0");
        if let Some(entry) = entry.filter(|_| is_wrong) {
            linter.warn("quorum-setting", entry.span, format!("{name} {fault}"), remedy);
        }
    };
    for name in ["two_node", "auto_tie_breaker", "last_man_standing"] {
        warn(
            name,
            rules.device.is_some(),
            "does not go with a quorum device, so Corosync refuses to start",
            "Remove it.",
        );
    }
    if let Some(device) = &rules.device {
        let remedy = "Set `votes: 1` for the device, and give every node one vote.";
        return warn("device.model", !device.runs, "is net with ffsplit, which with these votes never votes", remedy);
    }
    warn("two_node", !rules.two_node, "is ignored beside auto_tie_breaker", "Keep one of the two.");
    let is_large = rules.two_node && rules.voters.len() > 2;
    warn("two_node", is_large, "gives quorum to any one or two nodes of this larger cluster", "Remove it.");
    let fault = "is ignored with an odd number of votes, unless wait_for_all is set";
    warn("auto_tie_breaker", rules.tie_breaker.is_none(), fault, "Remove it, or set wait_for_all.");
    warn("last_man_standing", !rules.last_man_standing, "is ignored, since a node has several votes", "Remove it.");
}

fn pair(linter: &mut Linter<'_>) {
    let (cluster, environment) = (linter.cluster, &linter.analysis.environment);
    let rules = &environment.votequorum;
    if rules.voters.len() != 2 || rules.device.is_some() || rules.tie_breaker.is_some() {
        return;
    }
    if rules.two_node && cluster.options.watchdog && is_diskless(&cluster.cib, &environment.settings) {
        let span = cluster.options.setting("have-watchdog").map_or(Span::NOWHERE, |setting| setting.span);
        let assumed = if rules.source == RuleSource::Assumed { ", which is taken to be set," } else { "" };
        let message =
            format!("with SBD without disks, and two_node{assumed} each node resets itself when the other goes");
        linter.warn("diskless-pair", span, message, "Add a quorum device, or give SBD a disk.");
    } else if let RuleSource::Given(span) = rules.source
        && !rules.two_node
        && rules.voters[0].votes == rules.voters[1].votes
        && rules.expected_votes > 1
        && cluster.options.no_quorum_policy != QuorumPolicy::Ignore
    {
        let message = "two_node is not set, so neither of these two nodes has quorum without the other";
        linter.warn("quorum-setting", span, message.into(), "Set `two_node: 1`, or add a quorum device.");
    }
}

fn slow_device(linter: &mut Linter<'_>) {
    let (cluster, settings) = (linter.cluster, &linter.analysis.environment.settings);
    let (Some(sbd), Some(_)) = (settings.entry(SBD), &linter.analysis.environment.votequorum.device) else { return };
    let wait = settings.number("quorum.device.sync_timeout").unwrap_or(SYNC_TIMEOUT_MS) / 1000;
    let watchdog = settings.number("SBD_WATCHDOG_TIMEOUT").unwrap_or(WATCHDOG_SECONDS);
    if cluster.options.watchdog && is_diskless(&cluster.cib, settings) && wait > watchdog {
        let message = format!(
            "the quorum device may take {wait} s to vote and SBD's watchdog allows {watchdog} s, so SBD does not trust quorum"
        );
        linter.warn("quorum-setting", sbd.span, message, "Raise SBD_WATCHDOG_TIMEOUT above the device's sync_timeout.");
    }
}

fn silent_device(linter: &mut Linter<'_>) {
    if let Some(span) = linter.analysis.environment.votequorum.device.as_ref().and_then(|device| device.silence) {
        let message = "the quorum device casts no vote, so only the nodes' own votes can keep quorum";
        let remedy = "See why with `corosync-qdevice-tool -sv`: its server may be down or out of reach.";
        linter.warn("quorum-device-silent", span, message.into(), remedy);
    }
}
