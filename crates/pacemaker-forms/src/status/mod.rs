//! The state of a cluster whose CIB has no status: from what `crm_mon` and its kin print, or else assumed.

mod brief;
mod caveats;
mod definitions;
mod history;
mod lend;
mod options;
mod outputs;
mod records;
mod report;
mod text;
mod unused;
mod write;
mod xml;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use input::outline::Extent;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::shown::{FENCING_QUERY, Shown, StateSource};
use rustc_hash::FxHashSet;

pub(crate) use self::lend::CONFIGURATION_REMEDY;
pub(crate) use self::report::Report;
use self::report::{Listing, NodeLine, Presence};
pub use self::text::{StatusLine, status_lines};

/// A report beside one configuration.
pub(crate) struct Joined {
    report: Report,
    shown: Shown,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Notes where the last command that changes the cluster stands.
    pub(crate) fn before_change_at(mut self, change: Option<Span>) -> Report {
        self.is_outdated = change > Some(self.span);
        // Guides show the status in the seconds before the first election, and then go on to configure the cluster.
        let is_unseen = |node: &NodeLine| matches!(node.presence, Presence::Unseen | Presence::Offline);
        if self.is_outdated
            && self.dc.as_deref() == Some("NONE")
            && self.nodes.iter().all(|node| is_unseen(node) && Some(node.span) < change)
        {
            self.nodes.iter_mut().for_each(|node| node.presence = Presence::Online);
            (self.dc, self.quorum, self.has_formed_since) = (None, None, true);
        }
        self
    }

    /// Each top-level resource that it lists, as a configuration would define it.
    pub(crate) fn resources(&self) -> Vec<Element> {
        definitions::definitions(self, &[])
    }

    /// The warning that it is of another cluster than a whole `<cib>`, if it is.
    pub(crate) fn mismatch_with(&self, cib: &Element) -> Option<Diagnostic> {
        let known: FxHashSet<&str> = cib.descendants().filter_map(crate::node_defined_by).collect();
        let stranger = self.nodes.iter().find(|node| !node.is_remote && !known.contains(&*node.name))?;
        let message = format!("the commands set up no node {}, so this status is not used", stranger.name);
        let warning = Diagnostic::unread("status-mismatch", stranger.span, message);
        Some(warning.with_remedy("Use the same names in both, or give one without the other."))
    }

    /// A configuration that is only a part takes what it lacks from the report.
    pub(crate) fn join(&self, configuration: &mut Element, extent: Extent) -> Result<Joined, Diagnostic> {
        let (mut report, mut shown) = (self.clone(), Shown::default());
        let mut diagnostics = Vec::from_iter(brief::resolve(&mut report, configuration)?);
        if extent == Extent::Partial {
            diagnostics.extend(report.lend(configuration, &mut shown));
            shown.hides_resources = report.hides_resources(configuration);
            diagnostics.extend(shown.hides_resources.then(|| report.lack_of_resources()).transpose()?);
            diagnostics.extend(report.lend_options(configuration));
            let presumption = report.presume_fencing(configuration);
            shown.is_fencing_presumed = presumption.is_some();
            diagnostics.extend(presumption);
        }
        if !report.is_outdated && (extent == Extent::Partial || report.fail_counts.is_none()) {
            let changed: FxHashSet<&str> =
                caveats::unlisted_members(&report, configuration).into_iter().map(|(group, _)| group).collect();
            shown.resources = report.covered(configuration);
            shown.resources.retain(|(id, _)| !changed.contains(id.as_str()));
            shown.has_whole_configuration = extent == Extent::Whole;
        }
        shown.source =
            if report.fail_counts.is_some() { StateSource::Output } else { StateSource::OutputWithoutCounts };
        shown.failed = report.instances().filter(|instance| instance.is_failed).map(|instance| instance.span).collect();
        let is_unclean = |presence| matches!(presence, Presence::Lost | Presence::Unseen | Presence::UncleanOnline);
        let unclean = report.nodes.iter().filter(|it| is_unclean(it.presence));
        shown.failed_fencings =
            unclean.map(|it| it.name.clone()).filter(|it| report.failed_fencings.contains(it)).collect();
        Ok(Joined { report, shown, diagnostics })
    }

    fn hides_resources(&self, configuration: &Element) -> bool {
        let sections = configuration.children.iter().filter(|it| matches!(&*it.name, "resources" | "constraints"));
        let has_none = self.instance_count.map_or(self.listing == Listing::All, |count| count == 0);
        !has_none && sections.flat_map(|section| &section.children).next().is_none()
    }

    /// A warning if there is something to say about the nodes, and else a refusal.
    fn lack_of_resources(&self) -> Result<Diagnostic, Diagnostic> {
        const MESSAGE: &str = "this status names no resource";
        if self.quorum == Some(false)
            || self.nodes.iter().any(|it| it.presence != Presence::Online || it.mode.is_some())
        {
            return Ok(
                Diagnostic::unconfigured("status-alone", self.span, MESSAGE).with_remedy(lend::CONFIGURATION_REMEDY)
            );
        }
        if self.listing != Listing::Active {
            return Err(input::no_configuration(self.span, MESSAGE));
        }
        let cause = "a likely cause is that fencing is on, as it is by default, with no fence device";
        let remedy =
            format!("`{FENCING_QUERY}` tells whether it is on, and `crm_mon -1rf` lists the inactive resources.");
        Err(input::no_configuration(self.span, &format!("{MESSAGE}, since none is active; {cause}"))
            .with_remedy(remedy))
    }
}

/// Gives the CIB a status if it has none, and says where that came from.
pub(crate) fn supply(cib: &mut Element, joined: Option<Joined>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let own = cib.child("status").map(|status| (status.span, status.child("node_state").is_some()));
    Ok(match (own, joined) {
        (Some((_, true)), Some(joined)) if unused::contradicts(&joined.report, cib.section("status")) => {
            let message = "this output differs from the CIB's own status, which says more, and is not used";
            vec![Diagnostic::notice("status-unused", joined.report.span, message)]
        }
        (Some((_, true)), _) => Vec::new(),
        (Some((span, false)), None) => {
            let message = "the status is empty, which Pacemaker takes to mean that it has not yet seen any node";
            vec![
                Diagnostic::notice("status-empty", span, message)
                    .with_remedy("Delete <status/> to take every node as up."),
            ]
        }
        (_, Some(Joined { ref report, ref shown, mut diagnostics })) => {
            let configuration = &*cib.section("configuration");
            let records = records::Records::gather(report, configuration)?;
            let mut status = write::status(report, configuration, &records)?;
            shown.mark(&mut status);
            diagnostics.extend(caveats::caveats(report, configuration, &records));
            let nodes = &cib.section("configuration").section("nodes").children;
            let dc = nodes.iter().find(|node| report.dc.is_some() && node.get("uname") == report.dc.as_deref());
            if let Some(id) = dc.map(|node| Text::from(node.id())) {
                cib.set("dc-uuid", &id);
            }
            cib.set("have-quorum", if report.quorum == Some(false) { "0" } else { "1" });
            *cib.section("status") = status;
            diagnostics
        }
        (None, None) => {
            let nodes = cib.section("configuration").section("nodes").children.iter();
            let states = nodes.filter(|node| !write::is_remote(node));
            let states = states.map(|node| write::node_state(node, Presence::Online, Span::NOWHERE)).collect();
            cib.section("status").children = states;
            Coverage::NoStatus.mark(cib.section("status"));
            cib.set("have-quorum", "1");
            let message = "there is no status, so every node is taken to be up and nothing to be running";
            let remedy = "For the real state, add the output of `crm_mon -1ARcfr`, or give that of `cibadmin -Q`. \
                A what-if changes any node's state.";
            vec![Diagnostic::notice("assumed-status", Span::NOWHERE, message).with_remedy(remedy)]
        }
    })
}
