//! The causes behind a plan, in words.

use base::span::Span;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{ConstraintId, FailureId, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::constraints::ColocationSource;
use pacemaker_scheduler::plan::graph::{ActionFact, ActionKind, Method, PlannedAction, Why};
use pacemaker_scheduler::plan::{Implied, Reason, Stall};
use pacemaker_scheduler::state::{Blocked, FenceReason, Unavailable};

use super::{ChainLink, PlanWording};
use crate::fencing_words::{awaits_fencing, why_fenced, why_no_fencing};
use crate::phrase::{Phrase, about, ours};

impl PlanWording<'_> {
    pub(super) fn link(&self, (fact, why): (ActionFact, Why)) -> ChainLink {
        let action = &self.plan.graph[fact.action()];
        let (text, brief) = match why.source {
            Some(source) => self.consequence(fact, source, why.reason),
            None => self.root(action, why.reason),
        };
        let awaited = match (fact, why.source) {
            (ActionFact::Blocked(_), Some(source)) => Some(self.subject(&self.plan.graph[source.action()]).to_owned()),
            _ => None,
        };
        ChainLink {
            resource: action.resource,
            node: action.node,
            reason: why.reason,
            is_wait: matches!(why.source.unwrap_or(fact), ActionFact::Blocked(_) | ActionFact::Stalled(_)),
            text,
            brief,
            awaited,
            span: self.span(action, why.reason),
        }
    }

    fn consequence(&self, fact: ActionFact, source: ActionFact, reason: Reason) -> (Phrase, String) {
        let (action, cause) = (&self.plan.graph[fact.action()], &self.plan.graph[source.action()]);
        let (verb, tie, other, done) = (self.verb(action), self.tie(reason), self.subject(cause), self.forms(cause).1);
        if let ActionFact::Blocked(_) = fact {
            let text = self.about(action, format!("cannot {verb} until {other} {done} ({tie})"));
            let awaited = if cause.step == ActionKind::Probe { "a probe of " } else { "" };
            return (text, format!("waits for {awaited}{other}"));
        }
        let brief =
            if cause.can_run() { format!("{other} {done}") } else { format!("{other} cannot {}", self.verb(cause)) };
        (self.about(action, format!("must {verb} because {brief} ({tie})")), brief)
    }

    fn root(&self, action: &PlannedAction, reason: Reason) -> (Phrase, String) {
        let (cluster, name) = (&self.schedule.cluster, self.subject(action));
        let node = |id: NodeId| &cluster.nodes[id].name;
        let resource = |id: ResourceId| &cluster.resources[id].name;
        let same = |text: Phrase| (text.clone(), text.to_string());
        let (text, brief) = match reason {
            Reason::Placement => {
                let text = ours(format!("the scores call for {name} to {}", self.placed(action)));
                return (text, self.eviction(action).unwrap_or_default());
            }
            Reason::Unplaced => return self.unplaced(action),
            Reason::NotPromoted => (self.about(action, "is not chosen for promotion"), "not chosen for promotion"),
            Reason::Failure(failure) => return same(self.failure(failure)),
            Reason::NodeLost(id) if self.schedule.state.nodes[id].online => return same(about(node(id), "is fenced")),
            Reason::NodeLost(id) => return same(about(node(id), "is lost")),
            Reason::GuestReset(id) => return same(ours(format!("guest node {} must be reset", node(id)))),
            Reason::MultipleActive => {
                (self.about(action, "is active on more than one node"), "active on several nodes")
            }
            Reason::UnfinishedMigration => {
                (ours(format!("a live migration of {name} did not finish")), "unfinished migration")
            }
            Reason::DefinitionChanged => (ours(format!("the parameters of {name} have changed")), "parameters changed"),
            Reason::AgentChanged => (ours(format!("the agent of {name} has changed")), "agent changed"),
            Reason::NoPartner(id) => {
                let predicate = format!("is interleaved with {}, which has no instance on its node", resource(id));
                return (self.about(action, predicate), format!("no instance of {} there", resource(id)));
            }
            Reason::NoQuorum => (ours("the cluster has no quorum"), "no quorum"),
            Reason::CannotFence(id) => {
                let predicate = format!("is out of reach and cannot be fenced, as {}", why_no_fencing(cluster));
                return (about(node(id), predicate), format!("{} cannot be fenced", node(id)));
            }
            Reason::NodeOffline(id) => return same(about(node(id), "is offline")),
            Reason::NodePending(id) => return same(about(node(id), "is still joining the cluster")),
            Reason::Unmanaged => {
                (ours(format!("the cluster does not manage {name}{}", self.why_unmanaged(action))), "not managed")
            }
            Reason::Shutdown(id) => return same(about(node(id), "is shutting down")),
            Reason::Fence(why) => return same(why_fenced(self.schedule, name, why)),
            Reason::NotUnfenced => (self.about(action, "has not been unfenced since it joined"), "not unfenced yet"),
            Reason::DeviceChanged(id) | Reason::UnfencingOutdated(id) => {
                return same(ours(format!("fence device {} has changed", resource(id))));
            }
            Reason::Stall(stall) => return self.stall(stall),
            Reason::Ordering(_) | Reason::Implied(_) | Reason::Colocation(_) => {
                (ours(format!("too few instances can run for {}", self.tie(reason))), "too few instances")
            }
        };
        (text, brief.to_owned())
    }

    fn stall(&self, stall: Stall) -> (Phrase, String) {
        let id = self.tie(Reason::Stall(stall));
        let text = match stall {
            Stall::Fencing(node, fault) => {
                let waits = awaits_fencing(&self.schedule.cluster, &[node], fault);
                return (ours(format!("the cluster {waits}")), waits);
            }
            Stall::Probe(primitive, node) => {
                let cluster = &self.schedule.cluster;
                let probe = format!(
                    "the probe of {} on {}",
                    cluster.resources[primitive].base_name(),
                    cluster.nodes[node].name
                );
                let text =
                    format!("the transition stalls, as {probe} and the connection to that node wait for each other");
                return (ours(text), format!("never finishes: {probe} cannot run"));
            }
            Stall::Unmanaged(resource) => {
                let name = &self.schedule.cluster.resources[resource].name;
                let text = format!("the transition stalls where it waits for {name}, which is not managed");
                return (ours(text), format!("never finishes: {name} is not managed"));
            }
            Stall::Loop(_) => format!("the transition stalls on a loop of orderings through {id}"),
            Stall::Wait(_, blocked) => {
                let (other, verb) = (self.subject(&self.plan.graph[blocked]), self.verb(&self.plan.graph[blocked]));
                format!("the transition stalls where {id} waits for {other} to {verb}")
            }
        };
        (ours(text), format!("never finishes: stalls at {id}"))
    }

    /// Names the cause only where it is plain without a look at the scores.
    fn unplaced(&self, action: &PlannedAction) -> (Phrase, String) {
        let cluster = &self.schedule.cluster;
        let resource = action.resource.map(|id| (&cluster.resources[id], &self.schedule.state.resources[id]));
        let (predicate, brief) = match resource {
            Some((resource, _)) if resource.is_orphan() && resource.number.is_some() => {
                ("is one instance too many", "one instance too many")
            }
            Some((resource, _)) if resource.is_orphan() => ("is no longer configured", "no longer configured"),
            Some((_, state)) if (state.held_by, state.next_role) == (Some(Cause::TargetRole), Role::Stopped) => {
                ("is disabled by its target-role", "disabled by its target-role")
            }
            _ if cluster.options.stop_all => ("is stopped by stop-all-resources", "stop-all-resources is set"),
            _ => {
                let brief = self.eviction(action).unwrap_or_else(|| "no node to run on".to_owned());
                return (self.about(action, "has no node to run on"), brief);
            }
        };
        (self.about(action, predicate), brief.to_owned())
    }

    /// What is wrong with the node that a resource leaves, if anything.
    fn eviction(&self, action: &PlannedAction) -> Option<String> {
        let (cluster, state) = (&self.schedule.cluster, &self.schedule.assignment.state);
        let node = match (action.step, action.node) {
            (ActionKind::Stop | ActionKind::Demote, Some(node)) => node,
            _ => state.current_node(cluster, action.resource?)?,
        };
        let predicate = match state.nodes[node].unavailable()? {
            Unavailable::Unclean | Unavailable::Offline if !self.schedule.state.nodes[node].online => "is lost",
            Unavailable::Unclean | Unavailable::Offline => "is fenced",
            Unavailable::ShuttingDown => "is shutting down",
            Unavailable::Maintenance => "is in maintenance",
            Unavailable::Standby(_) => "is in standby",
        };
        Some(format!("{} {predicate}", cluster.nodes[node].name))
    }

    fn about(&self, action: &PlannedAction, predicate: impl Into<String>) -> Phrase {
        let is_named = action.resource.is_some() || action.node.is_some();
        if is_named {
            about(self.subject(action), predicate)
        } else {
            ours(format!("the cluster {}", predicate.into()))
        }
    }

    fn subject(&self, action: &PlannedAction) -> &str {
        let cluster = &self.schedule.cluster;
        match (action.resource, action.node) {
            (Some(resource), _) => &cluster.resources[resource].name,
            (None, Some(node)) => &cluster.nodes[node].name,
            (None, None) => "the cluster",
        }
    }

    /// Whether this is a start of something that runs on that node already.
    fn is_restart(&self, action: &PlannedAction) -> bool {
        let runs_there = |(id, node): (ResourceId, NodeId)| self.schedule.state.resources[id].active_on.contains(&node);
        action.step == ActionKind::Start
            && action.is_needed()
            && action.can_run()
            && action.resource.zip(action.node).is_some_and(runs_there)
    }

    fn verb(&self, action: &PlannedAction) -> &'static str {
        self.forms(action).0
    }

    /// As it follows `must`, and as it follows the subject.
    fn forms(&self, action: &PlannedAction) -> (&'static str, &'static str) {
        match action.step.operation() {
            _ if self.is_restart(action) => ("restart", "restarts"),
            ActionKind::Start => ("start", "starts"),
            ActionKind::Stop => ("stop", "stops"),
            ActionKind::Promote => ("be promoted", "is promoted"),
            ActionKind::Demote => ("be demoted", "is demoted"),
            ActionKind::MigrateTo | ActionKind::MigrateFrom => ("migrate", "migrates"),
            ActionKind::Reload => ("reload", "reloads"),
            ActionKind::Probe => ("be probed", "has been probed"),
            ActionKind::Fence(Method::On) => ("be unfenced", "is unfenced"),
            ActionKind::Fence(_) => ("be fenced", "is fenced"),
            ActionKind::Shutdown => ("shut down", "shuts down"),
            _ => ("go ahead", "is ready"),
        }
    }

    fn placed(&self, action: &PlannedAction) -> String {
        let (cluster, verb) = (&self.schedule.cluster, self.verb(action));
        match action.resource.and_then(|id| self.schedule.assignment.node(cluster, id)) {
            Some(node) if action.node == Some(node) => format!("{verb} on {}", cluster.nodes[node].name),
            Some(node) => format!("move to {}", cluster.nodes[node].name),
            None => verb.to_owned(),
        }
    }

    fn tie(&self, reason: Reason) -> String {
        let words = match reason {
            Reason::Implied(Implied::Group) => "the order of their group",
            Reason::Implied(Implied::Address) => "its address",
            Reason::Implied(Implied::Launcher) => "its container",
            Reason::Implied(Implied::Connection) => "the connection to its node",
            Reason::Implied(Implied::Probe) => "it may be running unseen",
            Reason::Implied(Implied::Fencing) => "it needs fencing",
            Reason::Implied(Implied::Unfencing) => "it needs unfencing",
            Reason::Implied(Implied::Shutdown) => "a node leaves nothing running",
            Reason::Colocation(_) => "they run together",
            _ => "an implied ordering",
        };
        self.constraint(reason).map_or(words, |id| &self.schedule.cluster.cib.constraints[id].id).to_owned()
    }

    fn constraint(&self, reason: Reason) -> Option<ConstraintId> {
        match reason {
            Reason::Ordering(id) => Some(id),
            Reason::Stall(stall) => stall.constraint(),
            Reason::Colocation(id) => match self.schedule.assignment.constraints.colocations.all[id].source {
                ColocationSource::Constraint(id) => Some(id),
                _ => None,
            },
            Reason::Fence(FenceReason::TicketLost(id)) => {
                Some(self.schedule.assignment.constraints.tickets[id].constraint)
            }
            _ => None,
        }
    }

    fn span(&self, action: &PlannedAction, reason: Reason) -> Span {
        let cluster = &self.schedule.cluster;
        let option = |name: &str| cluster.options.setting(name).map_or(Span::NOWHERE, |setting| setting.span);
        let definition = |id: ResourceId| cluster.resources[id].definition.span;
        match reason {
            Reason::Failure(id) => self.schedule.state.failures[id].span,
            Reason::Stall(Stall::Fencing(node, _)) => cluster.nodes[node].span,
            Reason::Stall(Stall::Unmanaged(id) | Stall::Probe(id, _)) => definition(id),
            Reason::NoQuorum => option("no-quorum-policy"),
            Reason::CannotFence(_) if !cluster.options.fencing => option("fencing-enabled"),
            Reason::DeviceChanged(id) | Reason::UnfencingOutdated(id) | Reason::NoPartner(id) => definition(id),
            Reason::DefinitionChanged | Reason::AgentChanged => action.resource.map_or(Span::NOWHERE, definition),
            Reason::Implied(Implied::Group) => {
                action.resource.and_then(|id| cluster.resources[id].parent).map_or(Span::NOWHERE, definition)
            }
            _ => self.constraint(reason).map_or(Span::NOWHERE, |id| cluster.cib.constraints[id].span),
        }
    }

    fn failure(&self, id: FailureId) -> Phrase {
        let (cluster, failure) = (&self.schedule.cluster, &self.schedule.state.failures[id]);
        let (resource, node) = (&cluster.resources[failure.resource].name, &cluster.nodes[failure.node].name);
        let task = match &failure.task {
            Task::Monitor if failure.interval_ms == 0 => "probe",
            Task::Other(name) if name == "asyncmon" => "monitor",
            Task::Demote => "demotion",
            Task::Promote => "promotion",
            Task::MigrateTo | Task::MigrateFrom => "migration",
            other => other.name(),
        };
        ours(format!("the {task} of {resource} failed on {node}"))
    }

    fn why_unmanaged(&self, action: &PlannedAction) -> &'static str {
        match action.resource.and_then(|id| self.schedule.state.resources[id].blocked) {
            Some(Blocked::Failure) => " since it failed",
            Some(Blocked::MultipleActive) => " while it is active on several nodes",
            Some(Blocked::Ticket) => " since its ticket was revoked",
            None => "",
        }
    }
}
