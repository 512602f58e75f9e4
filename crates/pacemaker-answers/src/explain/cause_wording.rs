//! The few words, the place and the undoing what-if of every cause of a score.

use base::span::Span;
use base::words::list;
use base::{conceal, privacy};
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{Constraint, Execution, Task, exit_code};
use pacemaker_cib::ids::{ColocationId, FailureId, LocationId, NodeId, ResourceId, TicketRuleId};
use pacemaker_cib::role::Role;
use pacemaker_cib::values::parse_integer;
use pacemaker_scheduler::board::{Cause, FailureBan};
use pacemaker_scheduler::cluster::Kind;
use pacemaker_scheduler::constraints::{
    Colocation, ColocationSource, Discovery, Location, LocationSource, TicketState,
};
use pacemaker_scheduler::state::Failure;
use report::{Change, TicketAction};

use super::{Explainer, Fact};
use crate::phrase::{Phrase, ours};

impl<'a> Explainer<'a> {
    /// What `cause` stands for in the score of `resource` on `node`, as a phrase without a capital or a full stop.
    pub fn wording(self, resource: ResourceId, node: NodeId, cause: Cause) -> Fact {
        let (name, node_name) = (self.name(resource), self.node_name(node));
        let whole = self.cluster.root(resource);
        let on_whole = |text: Phrase| Fact::new(text).at(self.span(whole));
        match cause {
            Cause::SymmetricCluster => {
                self.option("symmetric-cluster", ours("every node is allowed (symmetric-cluster)"))
            }
            Cause::GuestConnection => on_whole(ours("a guest node's connection is allowed on every node")),
            Cause::NodeStanding | Cause::NodeUnavailable => self.standing(node),
            Cause::Location(id) => self.location_cause(id, node),
            Cause::Stickiness => self.stickiness(resource),
            Cause::ShownRunning => {
                self.shown(whole, format!("something that the input does not show keeps {name} where it runs"))
            }
            Cause::ShownStopped => {
                self.shown(whole, format!("something that the input does not show keeps {name} away"))
            }
            Cause::ExclusiveDiscovery => self.exclusive_discovery(resource),
            Cause::FailureLimit(failed) => self.failure_limit(failed, node),
            Cause::Failure(id, ban) => self.failure(id, ban),
            Cause::MultipleActive => self
                .meta(resource, "multiple-active")
                .map_text(|it| format!("{name} is active on several nodes, with {it}")),
            Cause::Unmanaged(held) => self.unmanaged(held),
            Cause::Orphan => on_whole(format!("{name} is no longer in the configuration").into()),
            Cause::ShutdownLock(home) => {
                let home = self.node_name(home).to_owned();
                let text = format!("shutdown-lock keeps {name} for {home}, where it ran at that node's shutdown");
                self.option("shutdown-lock", text).undo(Change::Online { node: home })
            }
            Cause::Ticket(id) => self.ticket(id),
            Cause::TargetRole => self.target_role(resource),
            Cause::RemoteShutdown => on_whole(ours(format!("the remote node {name} is shutting down"))),
            Cause::ClusterNodesOnly => on_whole(ours(
                "a fence device, a remote connection or a guest's machine runs on full cluster nodes only",
            )),
            Cause::OutsideContainer => self.meta(resource, "container").followed_by(" keeps it inside that guest"),
            Cause::OwnReplica => on_whole(ours("each instance of a bundle runs in its own replica only")),
            Cause::ForeignReplica => {
                Fact::new(format!("{node_name} is the inside of a bundle, where only its own primitive runs"))
                    .at(self.cluster.nodes[node].span)
            }
            Cause::Colocation { colocation, primary } => self.following(colocation, primary),
            Cause::NoPartner(id) => {
                let primary = self.name(self.colocation(id).primary);
                self.colocation_fact(id, ours(format!("no instance of {primary} is there to pair with"))).about(primary)
            }
            Cause::Influence { colocation, dependent } => self.influence(colocation, dependent, node),
            Cause::CappedInfluence { colocation, dependent } => {
                self.influence(colocation, dependent, node).followed_by("; the score drops to 1")
            }
            Cause::PrimaryScore { colocation, primary } => {
                let primary = self.name(primary);
                self.colocation_fact(colocation, ours(format!("the score of {primary} on the node counts too")))
                    .about(primary)
            }
            Cause::NotAllowed => Fact::new(ours(format!("nothing allows {name} on {node_name}"))),
            Cause::Capacity => self.capacity(resource, node, format!("{name} needs")),
            Cause::SharedCapacity => self.capacity(resource, node, format!("{name} and what must run with it need")),
            Cause::ParentBarred => on_whole(format!("{} as a whole may not run there", self.name(whole)).into()),
            Cause::NodeFull => self.node_limit(whole, ours("other instances take the node")),
            Cause::CloneFull => self.total_limit(whole, ours("no further instance is wanted")),
            Cause::PromotionAttribute | Cause::NoPromotionAttribute => self.promotion_attribute(resource, node),
            Cause::Priority => self.meta(resource, "priority"),
            Cause::InstancePromotion(instance) => {
                on_whole(ours(format!("the promotion score of {}", self.cluster.resources[instance].name)))
            }
            Cause::CloneScore => on_whole(ours(format!("the score of {} itself on the node", self.name(whole)))),
            Cause::NotRunning => on_whole(ours("the instance runs nowhere")),
            Cause::QuorumFrozen => self
                .option("no-quorum-policy", ours("the cluster has no quorum, and no-quorum-policy=freeze"))
                .undo(Change::Quorum { present: true }),
        }
    }

    /// Cites the line of status output about a top-level resource.
    fn shown(self, resource: ResourceId, text: String) -> Fact {
        let line = self.cluster.cib.status.shown.span_of(&self.cluster.resources[resource].name);
        Fact::new(ours(text)).at(line.unwrap_or(Span::NOWHERE))
    }

    pub(super) fn option(self, name: &str, text: impl Into<Phrase>) -> Fact {
        Fact::new(text).at(self.cluster.options.setting(name).map_or(Span::NOWHERE, |setting| setting.span))
    }

    /// Cites a cluster option that would not stand in the way if it had the `other` value.
    pub(super) fn switch(self, name: &str, other: &str, text: impl Into<Phrase>) -> Fact {
        let spelling = self.cluster.options.spelling(name);
        self.option(name, text).undo(Change::Property { name: spelling.to_owned(), value: Some(other.to_owned()) })
    }

    /// Cites a meta-attribute, which a what-if can take off the resource that it is written on.
    pub(super) fn meta(self, resource: ResourceId, name: &str) -> Fact {
        let Some(setting) = self.cluster.resources[resource].settings.meta.entry(name) else {
            return Fact::new(ours(format!("the default {name}")));
        };
        let remove = |setter| Change::Meta { resource: self.configured_id(setter), name: name.to_owned(), value: None };
        let text = format!("{}={} {}", setting.name, setting.value, self.where_set(resource, setting));
        Fact::new(text).at(setting.span).undo(self.setter(resource, setting).map(remove))
    }

    fn standing(self, node: NodeId) -> Fact {
        let text = ours(format!("the standing of {} itself", self.node_name(node)));
        match self.unavailability(node).first() {
            Some(&why) => self.unavailable(&[node], why),
            None => Fact::new(text).at(self.cluster.nodes[node].span),
        }
    }

    fn stickiness(self, resource: ResourceId) -> Fact {
        let name = "resource-stickiness".to_owned();
        let fact = self.meta(resource, &name);
        let setting = self.cluster.resources[resource].settings.meta.entry(&name);
        let holder = setting.and_then(|it| self.setter(resource, it)).unwrap_or(self.cluster.root(resource));
        fact.undo(Change::Meta { resource: self.configured_id(holder), name, value: Some("0".to_owned()) })
    }

    fn target_role(self, resource: ResourceId) -> Fact {
        let held = |&id: &ResourceId| self.cluster.resources[id].settings.target_role != Role::Unknown;
        let held = self.cluster.subtree(resource).find(held).unwrap_or(resource);
        let setting = self.cluster.resources[held].settings.meta.entry("target-role");
        let holder = setting.and_then(|it| self.setter(held, it)).unwrap_or(self.cluster.root(held));
        let text = |it: &Setting| format!("{} is {} {}", it.name, it.value, self.where_set(held, it));
        let fact = setting.map_or_else(|| self.meta(held, "target-role"), |it| Fact::new(text(it)).at(it.span));
        fact.undo(Change::Start { resource: self.configured_id(holder) })
    }

    pub(super) fn location(self, id: LocationId) -> &'a Location {
        &self.assignment.constraints.locations[id]
    }

    pub(super) fn constraint_of(self, id: LocationId) -> Option<&'a Constraint> {
        match self.location(id).source {
            LocationSource::Constraint(constraint) => Some(&self.cluster.cib.constraints[constraint]),
            LocationSource::NodeHealth => None,
        }
    }

    fn location_cause(self, id: LocationId, node: NodeId) -> Fact {
        if let Some(constraint) = self.constraint_of(id) {
            return cite(constraint, ours(format!("location {}", constraint.id)));
        }
        let attributes = self.health_attributes(node);
        let value = |it: &Setting| conceal::value(privacy::Setting::NodeAttribute, &it.name, &it.value).to_owned();
        let text =
            ours(format!("node health, {}", list(attributes.iter().map(|it| format!("{}={}", it.name, value(it))))));
        match attributes[..] {
            [] => self.option("node-health-strategy", "node-health-base"),
            [only] => Fact::new(text).at(only.span).undo(self.set_attribute(node, &only.name, None)),
            _ => self.option("node-health-strategy", text),
        }
    }

    pub(super) fn set_attribute(self, node: NodeId, name: &str, value: Option<&str>) -> Change {
        let (node, name) = (self.node_name(node).to_owned(), name.to_owned());
        Change::Attribute { node, name, value: value.map(str::to_owned) }
    }

    /// The locations that name `resource`, or something around it.
    pub(super) fn locations(self, resource: ResourceId) -> impl Iterator<Item = LocationId> + 'a {
        let lineage: Vec<ResourceId> = self.cluster.lineage(resource).collect();
        let all = &self.assignment.constraints.locations;
        all.indices().filter(move |&id| lineage.contains(&all[id].resource))
    }

    pub(super) fn exclusive_locations(self, resource: ResourceId) -> Vec<LocationId> {
        self.locations(resource).filter(|&id| self.location(id).discovery == Discovery::Exclusive).collect()
    }

    fn exclusive_discovery(self, resource: ResourceId) -> Fact {
        let locations = self.exclusive_locations(resource);
        let constraints: Vec<&Constraint> = locations.iter().filter_map(|&id| self.constraint_of(id)).collect();
        let ids = list(constraints.iter().map(|constraint| &constraint.id));
        let text = format!("resource-discovery=exclusive in {ids}");
        match constraints[..] {
            [] => Fact::new("resource-discovery=exclusive"),
            [only] => cite(only, text),
            [first, ..] => Fact::new(text).at(first.span),
        }
    }

    fn failure_limit(self, failed: ResourceId, node: NodeId) -> Fact {
        let text = ours(format!("the fail count of {} has reached its migration-threshold", self.name(failed)));
        let span = self.fail_counts(failed, node).first().map_or(Span::NOWHERE, |record| record.span);
        Fact::new(text).at(span).undo(self.cleanup(failed, node))
    }

    pub(super) fn cleanup(self, resource: ResourceId, node: NodeId) -> Change {
        Change::Cleanup { resource: self.configured_id(resource), node: Some(self.node_name(node).to_owned()) }
    }

    fn failure(self, id: FailureId, ban: FailureBan) -> Fact {
        let failure = &self.before.failures[id];
        let consequence = match ban {
            FailureBan::FailedStop => ", and a node where a stop fails is not used again",
            FailureBan::HardError | FailureBan::FailedProbe => ", an error that rules the node out",
            FailureBan::FatalError => ", an error that rules every node out",
            FailureBan::FailedPromotion => "",
            FailureBan::OnFailBan => ", and its on-fail bans the node",
            FailureBan::OnFailStop if self.cluster.resources[failure.resource].settings.waits_to_reconnect => {
                ", and with reconnect_interval set it waits before it tries again"
            }
            FailureBan::RoleAfterFailure => ", and its role_after_failure holds it back",
            FailureBan::OnFailStop => ", and its on-fail keeps it stopped",
        };
        self.failed_operation(failure).followed_by(consequence)
    }

    /// Such as `the start of db on alder timed out`.
    pub(super) fn failed_operation(self, failure: &Failure) -> Fact {
        let task =
            if failure.task == Task::Monitor && failure.interval_ms == 0 { "probe" } else { failure.task.name() };
        let (name, node) = (self.name(failure.resource), self.node_label(failure.node));
        let text = if self.cluster.cib.status.shown.failed.contains(&failure.span) {
            format!("{name} has failed on {node}")
        } else {
            format!("the {task} of {name} on {node} {}", how_it_failed(failure))
        };
        Fact::new(ours(text)).at(failure.span).undo(self.cleanup(failure.resource, failure.node))
    }

    fn ticket(self, id: TicketRuleId) -> Fact {
        let rule = &self.assignment.constraints.tickets[id];
        let constraint = &self.cluster.cib.constraints[rule.constraint];
        let (state, action) = match rule.state {
            TicketState::Standby => ("in standby", TicketAction::Activate),
            _ => ("not granted", TicketAction::Grant),
        };
        Fact::new(ours(format!("the ticket {}, which {} requires, is {state}", rule.ticket, constraint.id)))
            .at(constraint.span)
            .undo(Change::Ticket { ticket: rule.ticket.to_string(), action })
    }

    pub(super) fn colocation(self, id: ColocationId) -> &'a Colocation {
        &self.assignment.constraints.colocations.all[id]
    }

    /// The id of the constraint, or the thing that implies the colocation.
    pub fn colocation_name(self, id: ColocationId) -> String {
        let colocation = self.colocation(id);
        let parent = self.cluster.resources[colocation.dependent].parent.unwrap_or(colocation.dependent);
        match colocation.source {
            ColocationSource::Constraint(id) => self.cluster.cib.constraints[id].id.to_string(),
            ColocationSource::Group => format!("group {}", self.name(parent)),
            _ if self.cluster.resources[parent].as_bundle().is_some() => format!("bundle {}", self.name(parent)),
            _ => format!("container {}", self.name(colocation.primary)),
        }
    }

    pub(super) fn colocation_fact(self, id: ColocationId, text: impl Into<Phrase>) -> Fact {
        let colocation = self.colocation(id);
        match colocation.source {
            ColocationSource::Constraint(id) => cite(&self.cluster.cib.constraints[id], text),
            _ => Fact::new(text).at(self.span(colocation.dependent)),
        }
    }

    /// Such as `the promoted db`.
    pub(super) fn in_role(self, resource: ResourceId, role: Role) -> String {
        match role {
            Role::Promoted => format!("the promoted {}", self.name(resource)),
            Role::Unpromoted => format!("the unpromoted {}", self.name(resource)),
            _ => self.name(resource).to_owned(),
        }
    }

    fn following(self, id: ColocationId, primary: ResourceId) -> Fact {
        let text = format!("{}: {}", self.colocation_name(id), self.wish(id, primary));
        let partner = if self.colocation(id).is_explicit() { self.colocation(id).primary } else { primary };
        self.colocation_fact(id, text).about(self.name(partner))
    }

    /// Such as `with db, which runs on alder`. `counted` is the part of the primary that made the difference.
    pub(super) fn wish(self, id: ColocationId, counted: ResourceId) -> String {
        let (colocation, part) = (self.colocation(id), &self.cluster.resources[counted]);
        let relation = if colocation.score.is_negative() { "apart from" } else { "with" };
        let (primary, role) = (colocation.primary, colocation.primary_role);
        if colocation.source == ColocationSource::Launcher {
            format!("with its container, {}", self.which_runs(primary, role))
        } else if !part.is_primitive() || self.placed(counted).is_some() {
            format!("{relation} {}, {}", self.in_role(primary, role), self.which_runs(primary, role))
        } else if part.number.is_some() {
            format!("{relation} {}, of which an instance runs nowhere", self.name(primary))
        } else {
            format!("{relation} {}, which runs nowhere", part.name)
        }
    }

    fn influence(self, id: ColocationId, dependent: ResourceId, node: NodeId) -> Fact {
        let (name, source) = (self.name(dependent), self.colocation_name(id));
        let site = self.site_for(dependent, node);
        let steps = self.own_steps(dependent, site);
        let mut causes = steps.iter().filter(|step| Some(step.after()) != step.before.or(Some(Default::default())));
        let what = match (causes.next().map(|step| step.cause), causes.next()) {
            _ if !self.unavailability(site).is_empty() || steps.is_empty() => format!("{name} cannot run there"),
            (Some(Cause::Stickiness), None) => format!("the stickiness of {name}"),
            (Some(Cause::Location(location)), None) => {
                format!("{} of {name}", self.constraint_of(location).map_or("the node health", |it| &it.id))
            }
            _ if steps.last().is_some_and(|step| step.after().is_ban()) => format!("{name} cannot run there"),
            _ => format!("the score of {name}"),
        };
        self.colocation_fact(id, format!("{what}, passed on by {source}")).about(name)
    }

    fn capacity(self, resource: ResourceId, node: NodeId, needs: String) -> Fact {
        let name = self.node_name(node);
        let Some(short) = self.assignment.capacities.shortfalls.get(&(resource, node)) else {
            return Fact::new(format!("{name} has no room"));
        };
        let (attribute, node) = (&short.attribute, &self.cluster.nodes[node]);
        match node.capacity.entry(attribute) {
            Some(offered) => {
                let left = match parse_integer(&offered.value) {
                    Some(whole) if whole < short.needed => format!("{name} offers only {whole}"),
                    whole => format!("{name} has {} of {} left by then", short.left, whole.unwrap_or(0)),
                };
                Fact::new(format!("{needs} {attribute}={}, and {left}", short.needed)).at(offered.span)
            }
            None => Fact::new(format!("{needs} {attribute}={}, and {name} offers none", short.needed)).at(node.span),
        }
    }

    /// Cites the most instances that a clone or bundle may have.
    pub(super) fn total_limit(self, whole: ResourceId, text: Phrase) -> Fact {
        match &self.cluster.resources[whole].kind {
            Kind::Clone(cloning) => self.limit(whole, "clone-max", cloning.max, text),
            _ => self.limit(whole, "replicas", self.units(whole).len(), text),
        }
    }

    /// Cites the most instances that a clone or bundle may have on one node.
    pub(super) fn node_limit(self, whole: ResourceId, text: Phrase) -> Fact {
        let resource = &self.cluster.resources[whole];
        let name = if resource.as_bundle().is_some() { "replicas-per-host" } else { "clone-node-max" };
        self.limit(whole, name, resource.max_per_node(), text)
    }

    fn limit(self, whole: ResourceId, name: &str, value: usize, text: Phrase) -> Fact {
        let setting = self.cluster.resources[whole].settings.meta.entry(name);
        Fact::new(text).followed_by(&format!(" ({name}={value})")).at(setting.map_or(self.span(whole), |it| it.span))
    }
}

/// A fact that switching the constraint off takes away.
pub(super) fn cite(constraint: &Constraint, text: impl Into<Phrase>) -> Fact {
    Fact::new(text).at(constraint.span).undo(Change::Disable { constraint: constraint.id.to_string(), service: None })
}

fn how_it_failed(failure: &Failure) -> String {
    let answer = match (failure.execution, failure.exit_code) {
        (Execution::TimedOut, _) => return "timed out".to_owned(),
        (Execution::NotConnected, _) => return "found the node not connected".to_owned(),
        (Execution::NotInstalled, _) | (_, exit_code::NOT_INSTALLED) => "not installed",
        (_, exit_code::OK) => "running unpromoted",
        (_, exit_code::ERROR) => "error",
        (_, exit_code::INVALID_PARAMETER) => "invalid parameter",
        (_, exit_code::UNIMPLEMENTED) => "unimplemented",
        (_, exit_code::NO_PERMISSION) => "insufficient privileges",
        (_, exit_code::NOT_CONFIGURED) => "not configured",
        (_, exit_code::NOT_RUNNING) => "not running",
        (_, exit_code::PROMOTED) => "promoted",
        (_, exit_code::FAILED_PROMOTED) => "promoted (failed)",
        (_, code) => return format!("failed with exit code {code}"),
    };
    format!("failed with \"{answer}\"")
}
