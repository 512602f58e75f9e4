//! The cluster options that a report shows, or without which its state could not be.

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use pacemaker_cib::shown::FENCING_QUERY;

use super::lend::parts;
use super::report::{Listing, Presence, Report};
use crate::{meta, set_of};

impl Report {
    /// Sets those that the configuration is silent on.
    pub(super) fn lend_options(&self, configuration: &mut Element) -> Option<Diagnostic> {
        let is_watched = self.has_watchdog && !has_device(configuration);
        let allows_any = configuration.descendants().any(|element| {
            element.name == "rsc_location" && element.get("score").is_none_or(|score| !score.starts_with('-'))
        });
        for option in &self.options {
            match (option.name.as_str(), option.value.as_str()) {
                // Without the constraints that let them in, all resources would stop.
                ("symmetric-cluster", _) if !allows_any => {}
                ("stonith-enabled", "true") if is_watched => {}
                (name, value) => _ = set(configuration, name, value, option.span),
            }
        }
        let ignores_quorum = self.quorum == Some(false)
            && self.runs_on_online_node()
            && set(configuration, "no-quorum-policy", "ignore", Span::NOWHERE);
        let message = "resources run without quorum, so no-quorum-policy is likely to be ignore, and is taken to be";
        let remedy = "`crm_attribute --query --name no-quorum-policy` settles it.";
        ignores_quorum.then(|| Diagnostic::unconfigured("quorum-policy-likely", self.span, message).with_remedy(remedy))
    }

    /// Turns fencing on if the configuration is silent on it and the state is as if it were, with no device.
    pub(super) fn presume_fencing(&self, configuration: &mut Element) -> Option<Diagnostic> {
        let evidence = if has_device(configuration) { None } else { self.sign_of_fencing(configuration) }?;
        if !set(configuration, "stonith-enabled", "true", Span::NOWHERE) {
            return None;
        }
        let message = format!("{evidence}, so fencing is likely to be on, as it is by default, with no fence device");
        let remedy = format!("`{FENCING_QUERY}` settles it: fencing is on unless that prints false.");
        Some(Diagnostic::unconfigured("fencing-likely", self.span, message).with_remedy(remedy))
    }

    /// Without quorum, only a policy other than the default leaves resources running for long.
    fn runs_on_online_node(&self) -> bool {
        let is_online = |name| self.nodes.iter().all(|node| node.name != name || node.presence == Presence::Online);
        self.instances().flat_map(|instance| &instance.nodes).take(100).any(is_online)
    }

    /// How many instances the summary could count of these resources.
    fn most_instances(&self, configuration: &Element) -> usize {
        let instances = |resource: &Element| {
            let primitives = parts(resource).filter(|part| part.name == "primitive").count();
            if resource.name == "clone" { primitives * self.nodes.len() } else { primitives }
        };
        configuration.children_named("resources").flat_map(|resources| &resources.children).map(instances).sum()
    }

    /// What shows that fencing is on, in a cluster that is known to have no device.
    fn sign_of_fencing(&self, configuration: &Element) -> Option<&'static str> {
        let all = || configuration.children_named("resources").flat_map(parts);
        let is_complete =
            self.instance_count.map_or(self.listing == Listing::All, |it| it <= self.most_instances(configuration));
        // A clone's summary does not show its agent.
        let may_be_device =
            |it: &Element| ["fenc", "stonith", "sbd"].iter().any(|word| it.id().to_lowercase().contains(word));
        if !is_complete || self.has_watchdog || self.dc.as_deref() == Some("NONE") || all().any(may_be_device) {
            return None;
        }
        if self.nodes.iter().any(|node| matches!(node.presence, Presence::Lost | Presence::Unseen)) {
            return Some("a node that is gone is shown as unclean");
        }
        let is_wanted = |resource: &Element| {
            parts(resource)
                .all(|it| ["target-role", "is-managed", "maintenance"].iter().all(|name| meta(it, name).is_none()))
        };
        let could_run = self.quorum != Some(false)
            && self.options.is_empty()
            && self.nodes.iter().any(|node| node.presence == Presence::Online && node.mode.is_none())
            && configuration.children_named("resources").flat_map(|resources| &resources.children).any(is_wanted);
        let is_untried = self.instances().all(|instance| instance.nodes.is_empty()) && self.failures.is_empty();
        (could_run && is_untried).then_some("nothing has been started on a healthy cluster")
    }
}

fn has_device(configuration: &Element) -> bool {
    configuration.descendants().any(|element| element.get("class") == Some("stonith"))
}

/// Tells whether the configuration was silent on the option.
fn set(configuration: &mut Element, name: &str, value: &str, span: Span) -> bool {
    let options = configuration.section("crm_config");
    let is_named = |it: &str| it == name || (name == "stonith-enabled" && it == "fencing-enabled");
    let is_unset = !options.descendants().any(|pair| pair.get("name").is_some_and(is_named));
    if is_unset {
        options.children.push(set_of("cluster_property_set", "shown", (name, value), span));
    }
    is_unset
}
