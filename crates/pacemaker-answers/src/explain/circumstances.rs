//! What the state of the cluster has to say: nodes that are out, failures, health, and what is not managed.

use base::prefixes::promotion_score_name;
use base::shell::option;
use base::words;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::Task;
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::score::Score;
use pacemaker_cib::shown::{FENCING_QUERY, StateSource};
use pacemaker_logs::ExitReason;
use pacemaker_scheduler::assign::promotion_attribute;
use pacemaker_scheduler::cluster::{AttributeTarget, Management, OnFail};
use pacemaker_scheduler::state::{Blocked, FailRecord, Failure, Standby, Unavailable};
use report::Change;

use super::names::holds;
use super::{Explainer, Fact, Telling};
use crate::fencing_words;
use crate::phrase::ours;

/// A sentence on the agent's exit reason. Agents put whole command lines there, so only its common words are quoted.
pub(super) fn exit_reason(failure: &Failure) -> Option<String> {
    let words = ExitReason::of(failure.exit_reason.as_ref()?);
    Some(if words.says_anything() {
        format!("The agent's exit reason, in full on that line, reads \"{words}\".")
    } else {
        "The agent's exit reason is on that line.".to_owned()
    })
}

impl<'a> Explainer<'a> {
    /// Such as `alder and birch are in standby`. The place and the what-if are those of the first.
    pub(super) fn unavailable(self, nodes: &[NodeId], why: Unavailable) -> Fact {
        let Some(&node) = nodes.first() else { return Fact::default() };
        let attribute = |name: &str| self.cluster.nodes[node].attributes.entry(name).map(|setting| setting.span);
        let online = Change::Online { node: self.node_name(node).to_owned() };
        let (span, undo) = match why {
            Unavailable::ShuttingDown => (attribute("shutdown"), online),
            Unavailable::Maintenance => (attribute("maintenance"), self.set_attribute(node, "maintenance", None)),
            Unavailable::Standby(Standby::Requested) => (attribute("standby"), online),
            Unavailable::Standby(Standby::AfterFailure(failed)) => {
                (self.failures(failed, Some(node)).last().map(|failure| failure.span), self.cleanup(failed, node))
            }
            Unavailable::Unclean | Unavailable::Offline | Unavailable::Standby(Standby::Pending) => (None, online),
        };
        let is_lost = |&node: &NodeId| {
            let status = self.cluster.cib.status.node(self.node_name(node));
            !self.before.nodes[node].online && status.is_some_and(|status| status.member.is_some())
        };
        let state = match (why, self.telling) {
            (Unavailable::Unclean, Telling::Story) if nodes.iter().all(is_lost) => "lost".to_owned(),
            (Unavailable::Unclean, Telling::Story) => "marked for fencing".to_owned(),
            _ => self.state_words(why),
        };
        let status = self.cluster.cib.status.node(self.node_name(node)).map(|status| status.span);
        Fact::new(format!("{} {} {state}", self.node_list(nodes), if nodes.len() == 1 { "is" } else { "are" }))
            .at(span.or(status).unwrap_or(self.cluster.nodes[node].span))
            .undo(undo)
    }

    /// What follows "is".
    pub(super) fn state_words(self, why: Unavailable) -> String {
        match why {
            Unavailable::Unclean => "unclean".to_owned(),
            Unavailable::Offline => "offline".to_owned(),
            Unavailable::ShuttingDown => "shutting down".to_owned(),
            Unavailable::Maintenance => "in maintenance".to_owned(),
            Unavailable::Standby(Standby::Requested) => "in standby".to_owned(),
            Unavailable::Standby(Standby::Pending) => "still joining the cluster".to_owned(),
            Unavailable::Standby(Standby::AfterFailure(failed)) => {
                format!("in standby since {} failed with on-fail=standby", self.name(failed))
            }
        }
    }

    /// Why an unclean node must be fenced.
    pub(super) fn fencing(self, node: NodeId) -> Fact {
        self.why_unclean(node).map_text(|cause| format!("It must be fenced because {cause}."))
    }

    /// The failures of the resource or, in an anonymous clone, of any instance of it.
    pub(super) fn failures(self, resource: ResourceId, node: Option<NodeId>) -> impl Iterator<Item = &'a Failure> {
        let name = self.cluster.resources[resource].base_name();
        self.before.failures.iter().filter(move |failure| {
            let failed = &self.cluster.resources[failure.resource];
            node.is_none_or(|node| node == failure.node)
                && (failure.resource == resource || (!failed.settings.unique && failed.base_name() == name))
        })
    }

    /// The `fail-count-` attributes of the resource, and of what it has launched.
    pub(super) fn fail_counts(self, resource: ResourceId, node: NodeId) -> Vec<&'a FailRecord> {
        let is_bundled = self.cluster.bundle_of(resource).is_some();
        let launched = if is_bundled { &[] } else { &self.cluster.resources[resource].launched[..] };
        let counted = std::iter::once(&resource)
            .chain(launched)
            .filter(|&&id| !self.before.fail_count(self.cluster, id, node).is_zero());
        let records = counted.flat_map(|&id| self.before.fail_records(self.cluster, id, node));
        records.filter(|record| record.value.count.is_positive()).collect()
    }

    /// The fail counts against the threshold, the failure behind them, and how long they last.
    pub(super) fn too_many_failures(self, failed: ResourceId, node: NodeId, mut fact: Fact) -> Fact {
        let records = self.fail_counts(failed, node);
        // One from a what-if has no place in the input.
        let lacks_counts = self.cluster.cib.status.shown.source == StateSource::OutputWithoutCounts;
        let is = |record: &FailRecord| if lacks_counts && !record.span.is_nowhere() { "is taken to be" } else { "is" };
        let counts = words::list(records.iter().map(|it| format!("{} {} {}", it.attribute, is(it), it.value.count)));
        let mut threshold = self.meta(failed, "migration-threshold").text;
        if self.cluster.resources[failed].meta("migration-threshold").is_none() {
            threshold.push_str(" of INFINITY");
        }
        let label = self.node_label(node);
        fact = fact.saying(format!(
            "On {label}, {counts}, which reaches {threshold} and bans the node. No constraint shows this ban."
        ));
        if let Some(failure) = self.failures(failed, Some(node)).last() {
            let is_fatal = failure.task == Task::Start && records.iter().any(|it| it.value.count == Score::INFINITY);
            let mut cause = self.failure_in_full(failure);
            if is_fatal && self.cluster.options.start_failure_is_fatal {
                cause = cause.and("One failed start sets the count to INFINITY (start-failure-is-fatal).");
            }
            fact.because.push(cause);
        }
        fact.because([self.expiry(failed, node)])
    }

    pub(super) fn failure_in_full(self, failure: &Failure) -> Fact {
        let when = failure.at.filter(|at| at.0 > 0).map(|at| format!(" at {}", self.time(at))).unwrap_or_default();
        let fact = self.failed_operation(failure).followed_by(&when).stated().aside();
        exit_reason(failure).into_iter().fold(fact, Fact::and).because(self.modelled_failure(failure))
    }

    /// As the message of a finding at its line.
    pub(crate) fn listed_failure(self, failure: &Failure) -> String {
        let said = match failure.exit_reason.as_deref().map(ExitReason::of) {
            Some(words) if words.says_anything() => {
                format!("; its exit reason, in full on this line, reads \"{words}\"")
            }
            Some(_) => "; its exit reason is on this line".to_owned(),
            None => String::new(),
        };
        format!("{}{said}", self.failed_operation(failure).text)
    }

    /// Whether only status output tells of the resource, so that its options are not known.
    fn is_unconfigured(self, resource: ResourceId) -> bool {
        self.cluster.cib.status.shown.lacks_configuration_of(&self.cluster.resources[self.cluster.root(resource)].name)
    }

    /// Whether status output has no list of node attributes, and nothing else gives the instance a promotion score.
    pub(super) fn is_score_unshown(self, instance: ResourceId, node: NodeId) -> bool {
        self.cluster.cib.status.coverage == Coverage::NoAttributes && self.promotion_settings(instance, node).is_empty()
    }

    /// When the failures of a resource on a node stop counting.
    pub(super) fn expiry(self, failed: ResourceId, node: NodeId) -> Fact {
        let resource = option("--resource", &self.configured_id(failed));
        let command = format!("`crm_resource --cleanup {resource} {}`", option("--node", self.node_name(node)));
        let (timeout, settings) = (self.meta(failed, "failure-timeout"), &self.cluster.resources[failed].settings);
        match self.before.failures_expire(self.cluster, failed, node).filter(|&at| at > self.cluster.clock.now) {
            Some(at) => {
                let by = if settings.waits_to_reconnect { "reconnect_interval".into() } else { timeout.text };
                Fact::new(format!("It lapses at {}, by {by}.", self.moment(at))).at(timeout.span).lapsing(at)
            }
            None if settings.failure_timeout_s.is_some() => Fact::new(format!("A cleanup ends it: {command}.")),
            None if self.is_unconfigured(failed) => Fact::new(format!(
                "Unless it has a failure-timeout, which the status does not show, it lasts until a cleanup: {command}."
            )),
            None => Fact::new(format!("With no failure-timeout, it lasts until a cleanup: {command}.")),
        }
    }

    /// The `#health` attributes that count for something.
    pub(super) fn health_attributes(self, node: NodeId) -> Vec<&'a Setting> {
        let counts = |it: &&Setting| self.cluster.options.score(&it.value).is_some_and(|score| score != Score::ZERO);
        self.cluster.nodes[node].attributes.iter().filter(|it| it.name.starts_with("#health")).filter(counts).collect()
    }

    /// `allow-unhealthy-nodes` counts on a top-level resource only.
    pub(super) fn misplaced_tolerance(self, resource: ResourceId) -> Option<Fact> {
        const NAME: &str = "allow-unhealthy-nodes";
        let whole = self.cluster.root(resource);
        let inner = self.cluster.subtree(whole).find(|&id| self.cluster.resources[id].settings.is_true(NAME))?;
        let (inner_name, whole) = (self.configured_id(inner), self.configured_id(whole));
        let text = format!("{NAME} is set on {inner_name}, where it has no effect. It must be set on {whole}.");
        let undo = Change::Meta { resource: whole, name: NAME.to_owned(), value: Some("true".to_owned()) };
        Some(self.meta(inner, NAME).saying(text).undo(undo))
    }

    /// Why the cluster leaves a resource alone, as a clause.
    pub(super) fn unmanaged(self, resource: ResourceId) -> Fact {
        let is_left = |&id: &ResourceId| !self.assignment.state.resources[id].is_managed();
        let resource = self.cluster.primitives_in(resource).find(is_left).unwrap_or(resource);
        let (name, settings, state) =
            (self.name(resource), &self.cluster.resources[resource].settings, &self.before.resources[resource]);
        let resting = state.active_on.iter().copied().find(|&node| self.before.nodes[node].maintenance);
        let not_managed = |by: &str| {
            self.meta(resource, by).map_text(|it| ours(format!("the cluster does not manage {name} ({it})")))
        };
        match (state.blocked, settings.management, resting) {
            _ if self.cluster.options.maintenance => {
                self.switch("maintenance-mode", "false", ours("the cluster is in maintenance-mode"))
            }
            (_, Management::Maintenance, _) => not_managed("maintenance"),
            (_, Management::Unmanaged, _) => not_managed("is-managed"),
            (_, _, Some(node)) => {
                self.unavailable(&[node], Unavailable::Maintenance).followed_by(&format!(", so {name} is left alone"))
            }
            (Some(Blocked::Failure), ..) => match self
                .failures(resource, None)
                .max_by_key(|it| it.on_fail == OnFail::Block)
            {
                Some(failure) if failure.task == Task::Stop && !self.before.can_fence(self.cluster, failure.node) => {
                    let why = fencing_words::why_no_fencing(self.cluster);
                    self.failed_operation(failure).followed_by(&format!(", which blocks {name}, as {why}"))
                }
                Some(failure) if self.is_unconfigured(resource) => self
                    .failed_operation(failure)
                    .followed_by(&format!(", and the status shows {name} blocked by that")),
                Some(failure) => self.failed_operation(failure).followed_by(", with on-fail=block"),
                None => Fact::new(ours(format!("a failure has blocked {name}"))),
            },
            (Some(Blocked::MultipleActive), ..) => {
                self.meta(resource, "multiple-active").followed_by(" blocks what is active on several nodes")
            }
            (Some(Blocked::Ticket), ..) => {
                Fact::new(ours(format!("a ticket that {name} needs was lost, with loss-policy=freeze")))
            }
            _ if self.cluster.resources[resource].is_orphan() => self.switch(
                "stop-removed-resources",
                "true",
                format!("{name} is no longer configured, and the cluster is set to leave such resources running"),
            ),
            _ if self.cluster.options.fencing
                && !self.cluster.has_fence_device
                && self.cluster.cib.status.shown.is_fencing_presumed =>
            {
                let text = "most likely fencing is on, as it is by default (stonith-enabled), and with no fence device the cluster manages nothing";
                let query = format!("The input does not show that option. `{FENCING_QUERY}` settles it.");
                self.option("fencing-enabled", ours(text)).because([Fact::new(query)])
            }
            _ if self.cluster.options.fencing && !self.cluster.has_fence_device => self.option(
                "fencing-enabled",
                ours("the cluster has fencing enabled (stonith-enabled) but no fence device, so it manages nothing"),
            ),
            _ => Fact::new(ours(format!("the cluster does not manage {name}"))),
        }
    }

    /// An attribute that is missing only because the input cannot show it.
    pub(super) fn unseen(self, name: &str, node: NodeId, on: &str) -> Fact {
        let (unseen, lack) = (self.analysis.unseen(), self.cluster.cib.status.coverage.lack());
        let advice = unseen.advice_on(self.node_name(node), name);
        Fact::new(format!(
            "An agent sets {name}, and the input has no {lack} to show it. So it is unknown {on}. {advice}"
        ))
        .ground(format!(", as the input has no {lack} to show {name}"))
        .undo(self.set_attribute(node, name, unseen.healthy_value(name)))
    }

    /// Whether a promotion score stands in for one that status output does not show.
    pub(super) fn is_score_assumed(self, instance: ResourceId, node: NodeId) -> bool {
        // One from the configuration is not transient, and one from a what-if has no place in the input.
        let is_made_up =
            |it: &&Setting| self.is_transient(self.attribute_holder(instance, node), it) && !it.span.is_nowhere();
        self.cluster.cib.status.coverage == Coverage::NoAttributes
            && self.promotion_settings(instance, node).iter().any(is_made_up)
    }

    /// The `master-` attributes of an instance on a node, as a phrase.
    pub(super) fn promotion_attribute(self, instance: ResourceId, node: NodeId) -> Fact {
        let settings = self.promotion_settings(instance, node);
        let holder = self.attribute_holder(instance, node);
        let Some(first) = settings.first() else {
            let name = promotion_score_name(self.name(self.lead(instance)));
            let undo = self.set_attribute(holder, &name, Some("1"));
            return Fact::new(ours(format!("no node attribute {name}"))).undo(undo);
        };
        let is_negative = self.cluster.options.score(&first.value).is_some_and(Score::is_negative);
        let model = self.modelled_attribute(holder, &first.name);
        let assumed = match model {
            Some(_) => "modelled ",
            None if self.is_score_assumed(instance, node) => "assumed ",
            None => "",
        };
        Fact::new(ours(format!(
            "{assumed}node attribute {}",
            words::list(settings.iter().map(|setting| &setting.name))
        )))
        .at(first.span)
        .undo(self.set_attribute(holder, &first.name, if is_negative { Some("1") } else { None }))
        .because(model)
    }

    pub(super) fn promotion_settings(self, instance: ResourceId, node: NodeId) -> Vec<&'a Setting> {
        let holder = self.attribute_holder(instance, node);
        let members = self.cluster.primitives_in(instance);
        members.filter_map(|id| promotion_attribute(self.cluster, self.before, id, holder)).collect()
    }

    pub(super) fn attribute_holder(self, resource: ResourceId, node: NodeId) -> NodeId {
        let goes_by_host = self.cluster.resources[resource].settings.attribute_target == AttributeTarget::Host;
        if goes_by_host { self.host(node).unwrap_or(node) } else { node }
    }

    /// Whether the attribute stands in the status section, where agents put theirs.
    pub(super) fn is_transient(self, node: NodeId, setting: &Setting) -> bool {
        self.cluster.cib.status.node(self.node_name(node)).is_some_and(|status| holds(&status.attributes, setting))
    }
}
