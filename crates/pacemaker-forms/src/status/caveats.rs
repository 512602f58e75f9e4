//! Says what a report leaves out, and what stands in for it.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{list, list_of_any};
use input::element::Element;
use rustc_hash::FxHashSet;

use super::lend::parts;
use super::records::Records;
use super::report::{Entry, EntryKind, Listing, Report};

const MOST_UNREAD_LINES: usize = 50;

pub(super) fn caveats(report: &Report, configuration: &Element, records: &Records<'_>) -> Vec<Diagnostic> {
    let message = "the state comes from this status output, which does not show when a failure will expire, \
        whether a node is shutting down, or whether a resource runs with older parameters";
    let mut caveats = vec![
        Diagnostic::notice("status-from-text", report.span, message).with_remedy("`cibadmin -Q` gives all of it."),
    ];
    let mut lacks = |message: &str| {
        let remedy = "Give the output of `crm_mon -1ARcfr` or `pcs status --full`.";
        caveats.push(Diagnostic::warning("status-incomplete", report.span, message).with_remedy(remedy));
    };
    if report.nodes.is_empty() {
        lacks("this status lists no nodes, so every node is taken to be up");
    }
    if !report.lists_resources() && !report.failures.is_empty() {
        lacks("this status lists only failures, so the table takes resources to be stopped that may be running");
    }
    let all = || records.nodes.iter().flat_map(|node| &node.resources);
    if all().any(|record| records.lacks_promotion_score(record)) {
        lacks("this status shows no promotion scores, so they are made up from the roles, as in a healthy cluster");
    }
    if !records.unpromoted.is_empty() {
        let names = list(records.unpromoted.clone());
        lacks(&format!(
            "this status shows no promoted instance of {names} and no promotion score, so the agent has probably set none"
        ));
    }
    if report.attributes.is_none() && configuration.descendants().any(reads_attribute) {
        let ping = if all().any(|record| record.connectivity().is_some()) {
            ", and a ping's, which is made up as if all its hosts answer wherever it runs"
        } else {
            ""
        };
        lacks(&format!("this status shows no node attributes, so rules see only those in the configuration{ping}"));
    }
    if report.fail_counts.is_none() && !report.failures.is_empty() {
        lacks("this status shows no fail counts, so a failed start or stop counts INFINITY and another failure 1");
    }
    if report.tickets.is_none() && configuration.descendants().any(|element| element.name == "rsc_ticket") {
        lacks("this status shows no tickets, so none is taken to be granted");
    }
    let listed = report.instances().count();
    if let Some(count) = report.instance_count.filter(|&count| count > listed && report.listing == Listing::Active)
        && configuration.descendants().filter(|element| element.name == "primitive").count() <= listed
    {
        lacks(&format!("this status lists only the {listed} resource instances that are active, of {count}"));
    }
    if let Some(first) = records.unknown.first() {
        let names: Vec<&str> = records.unknown.iter().map(|activity| activity.id.as_str()).collect();
        let message = format!("the configuration lacks these resources, which are left out: {}", list(names));
        caveats.push(Diagnostic::unconfigured("status-mismatch", first.span, message));
    }
    for orphan in report.entries.iter().filter(|entry| entry.is_removed()) {
        if orphan.instances.iter().any(|instance| !instance.nodes.is_empty()) {
            let message = format!("{} is no longer configured and still active, and is left out", orphan.id);
            let remedy = "The cluster stops it, unless a failure blocks that. `cibadmin -Q` shows which.";
            caveats.push(Diagnostic::unread("unread-line", orphan.span, message).with_remedy(remedy));
        }
    }
    caveats.extend(cut_short(report, configuration));
    let unlisted = unlisted_members(report, configuration);
    if let Some(names) = list_of_any(unlisted.iter().map(|(_, member)| *member)) {
        let message = format!("the status lists a group without these members, which are taken to be new: {names}");
        let warning = Diagnostic::unconfigured("status-mismatch", report.span, message);
        caveats.push(warning.with_remedy("Take both from the cluster at the same time."));
    }
    if report.quorum == Some(false) {
        let message = "this status shows a partition without quorum, which by default runs no resource; the nodes that \
            it shows as gone may be up, and cut off from it";
        let remedy = "Compare `corosync-quorumtool -s` on every node, and check Corosync's links between them.";
        caveats.push(Diagnostic::warning("quorum-lost", report.span, message).with_remedy(remedy));
    }
    if report.has_formed_since {
        let message = "this status is from before the cluster formed, so every node is taken to have come up since";
        caveats.push(Diagnostic::notice("assumed-status", report.span, message));
    }
    let message = "the status is shown more than once, and the last lists of nodes and of resources are used";
    caveats.extend(report.repeat.map(|span| Diagnostic::notice("status-repeated", span, message)));
    caveats.extend(report.unread.iter().take(MOST_UNREAD_LINES).map(|&span| unread(span)));
    caveats
}

/// A full list that has lost its end would pass off the resources there as stopped.
fn cut_short(report: &Report, configuration: &Element) -> Option<Diagnostic> {
    let is_short = report.listing == Listing::All
        && report.unread.is_empty()
        && report.instance_count > Some(report.instances().count());
    let shown: FxHashSet<&str> = report.entries.iter().flat_map(Entry::ids).collect();
    let resources = configuration.children_named("resources").flat_map(|resources| &resources.children);
    let missing = resources.filter(|resource| parts(resource).all(|part| !shown.contains(part.id())));
    let names = list_of_any(missing.filter(|_| is_short && !report.is_outdated).map(Element::id))?;
    let message = format!(
        "the status lists fewer resources than it counts, and those that it lacks are taken to be stopped: {names}"
    );
    Some(Diagnostic::unread("status-mismatch", report.span, message).with_remedy("Give the whole output."))
}

/// The members that a full list leaves out of a group that it shows, each after its group. It does not show them stopped.
pub(super) fn unlisted_members<'a>(report: &Report, configuration: &'a Element) -> Vec<(&'a str, &'a str)> {
    if report.listing != Listing::All || report.is_outdated || !report.unread.is_empty() {
        return Vec::new();
    }
    let shown: FxHashSet<&str> = report.entries.iter().flat_map(Entry::ids).collect();
    let listed = report.entries.iter().filter(|entry| entry.kind == EntryKind::Group);
    let listed: FxHashSet<&str> = listed.map(|entry| entry.id.as_str()).collect();
    let groups = configuration.children_named("resources").flat_map(|resources| resources.children_named("group"));
    groups
        .filter(|group| listed.contains(group.id()))
        .flat_map(|group| group.children_named("primitive").map(move |member| (group.id(), member.id())))
        .filter(|(_, member)| !shown.contains(member))
        .collect()
}

fn reads_attribute(element: &Element) -> bool {
    element.get("attribute").or(element.get("score-attribute")).is_some_and(|name| !name.starts_with('#'))
}

fn unread(span: Span) -> Diagnostic {
    Diagnostic::unread("unread-line", span, "this line of the status is not read")
        .with_remedy("If it matters, give the XML from `pcs cluster cib` or `cibadmin -Q` instead.")
}
