//! Answers about a node: why it is fenced, offline or empty, or what it runs.

use base::words;
use itertools::Itertools;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::shown::StateSource;
use pacemaker_scheduler::cluster::{OnFail, Origin};
use pacemaker_scheduler::plan::{Fencing, Reason, Stall};
use pacemaker_scheduler::state::{Demand, Failure, FenceReason, Unavailable};
use report::Change;

use super::inquiry::{Inquiry, Selection};
use super::obstacle::ObstacleKind;
use super::reply::Reply;
use super::{Explainer, Fact, Topic};
use crate::fate_words;
use crate::fencing_words;
use crate::phrase::{about, ours};
use crate::quorum_words;

/// For how many resources a node's answer tells why they are there, or are not.
const MOST_RESOURCES: usize = 12;

impl<'a> Explainer<'a> {
    pub(super) fn node_reply(self, node: NodeId) -> Reply {
        let ex = Explainer { topic: Topic::Node, ..self };
        let state = &self.before.nodes[node];
        if let Some(reset) = quorum_words::reset_of(&self.analysis.environment, self.node_name(node)) {
            Reply::new(format!("{} is down", self.node_label(node)), vec![Fact::new(ours(reset)).stated()])
        } else if self.must_be_fenced(node) {
            ex.fenced(node)
        } else if !state.online && self.residents(node).is_empty() {
            ex.offline(node)
        } else {
            ex.occupied(node)
        }
    }

    pub(super) fn must_be_fenced(self, node: NodeId) -> bool {
        self.planned_fencing(node).is_some() || (self.before.nodes[node].unclean && self.cluster.options.fencing)
    }

    fn planned_fencing(self, node: NodeId) -> Option<&'a Fencing> {
        self.analysis.plan().ok()?.fencings.iter().find(|fencing| fencing.node == node && !fencing.is_unfencing())
    }

    /// Why the node must be fenced, as a clause that calls it "it". Nothing if it need not be.
    pub fn fencing_cause(self, node: NodeId) -> Option<Fact> {
        if self.must_be_fenced(node) { Some(self.why_unclean(node)) } else { None }
    }

    pub(super) fn why_unclean(self, node: NodeId) -> Fact {
        if let Some(failure) = self.fatal_failure(node) {
            return self.failed_operation(failure);
        }
        let span = self.cluster.cib.status.node(self.node_name(node)).map(|status| status.span);
        let clause = |reason| fencing_words::why_fenced(&self.analysis.schedule, "it", reason);
        let text = match (self.planned_fencing(node).map(|fencing| fencing.reason), self.fence_reason(node)) {
            (Some(Reason::NodeLost(host)), _) => ours(format!("its host, {}, is lost", self.node_name(host))),
            (_, reason @ FenceReason::ResourceFailed(_)) => clause(reason),
            // These open with the pronoun, which is no name.
            (_, reason) => ours(clause(reason).to_string()),
        };
        Fact::new(text).at(span.unwrap_or(self.cluster.nodes[node].span))
    }

    fn fence_reason(self, node: NodeId) -> FenceReason {
        let reason = self.before.demands.iter().find_map(|demand| match *demand {
            Demand::Fence(target, reason) if target == node => Some(reason),
            _ => None,
        });
        reason.unwrap_or(FenceReason::NeverSeen)
    }

    /// The failed operation for which the node is fenced: one on it, or that of a guest's launcher.
    fn fatal_failure(self, node: NodeId) -> Option<&'a Failure> {
        match (self.planned_fencing(node).map(|fencing| fencing.reason), self.fence_reason(node)) {
            (Some(Reason::Failure(id)), _) => Some(&self.before.failures[id]),
            (_, FenceReason::ResourceFailed(id)) => {
                self.failures(id, Some(node)).find(|it| it.on_fail == OnFail::Fence)
            }
            _ => None,
        }
    }

    fn fenced(self, node: NodeId) -> Reply {
        let (label, fencing) = (self.node_label(node), self.planned_fencing(node));
        let cause = self.fencing_evidence(node);
        let hindrance = match fencing {
            Some(fencing) if fencing.takes_node_down() => {
                return Reply::new(format!("{label} is fenced"), vec![cause]).with(self.evicted(node));
            }
            Some(Fencing { stall: Some(Stall::Fencing(first, _)), .. }) if *first != node => {
                Fact::new(format!("{} must be fenced first, and cannot be", self.node_name(*first))).stated()
            }
            Some(Fencing { stall: Some(Stall::Fencing(..)), .. }) => {
                self.out_of_reach(node).unwrap_or_else(|| Fact::new(ours("its fencing fails")).stated())
            }
            Some(_) => Fact::new(ours("what has to happen first is blocked")).stated(),
            None if self.before.can_fence(self.cluster, node) && self.cluster.may_fence_outsiders() => {
                Fact::new(ours("a cluster that manages no resource fences no node")).stated()
            }
            None => Fact::new(ours(fencing_words::why_no_fencing(self.cluster))).stated(),
        };
        let mut reply = Reply::new(format!("{label} must be fenced"), vec![cause]);
        let but = super::gist::reason("", std::slice::from_ref(&hindrance));
        reply.reason = reply.reason.zip(but).map(|(reason, but)| format!("{reason}, but it is not: {but}"));
        reply.with([hindrance]).with(self.evicted(node))
    }

    /// The cause as a sentence, with the rule that makes a fencing of it.
    fn fencing_evidence(self, node: NodeId) -> Fact {
        let Some(failure) = self.fatal_failure(node) else { return self.why_unclean(node).stated() };
        let rule = if failure.node != node {
            "A guest node is fenced by restarting the machine or container that it is."
        } else if failure.task == Task::Stop {
            "What cannot be stopped may still be running, so a failed stop has on-fail=fence by default."
        } else {
            "That operation has on-fail=fence."
        };
        let gist = self.failed_operation(failure).stated().gist;
        Fact { gist, ..self.failure_in_full(failure) }.because([Fact::new(rule)])
    }

    /// What becomes of all that was on the node.
    fn evicted(self, node: NodeId) -> Vec<Fact> {
        let was_there = self.configured().filter(|&id| self.analysis.fate(id).runs_on(node));
        let tell = |id: ResourceId| {
            let fate = fate_words::predicate(self.analysis.fate(id), self.cluster);
            Fact::new(format!("{} {fate}.", self.name(id))).about(self.name(id)).at(self.span(id))
        };
        was_there.map(tell).collect()
    }

    fn offline(self, node: NodeId) -> Reply {
        let verdict = format!("{} is offline", self.node_label(node));
        let back = Change::Online { node: self.node_name(node).to_owned() };
        let carrier = self.node_obstacles(node).into_iter().find_map(|kind| match kind {
            ObstacleKind::Disconnected(carrier) => Some(carrier),
            _ => None,
        });
        let mut facts = Vec::from_iter(self.departure(node).map(|fact| fact.undo(back.clone())));
        match carrier {
            Some(carrier) => facts.push(Inquiry::new(self, None, Selection::All).carrier_stopped(node, carrier)),
            None if facts.is_empty() => facts.push(self.absence(node).undo(back)),
            None => {}
        }
        let further = self.unavailability(node).into_iter().filter(|&why| why != Unavailable::Offline);
        let further = further.map(|why| self.unavailable(&[node], why).map_text(|it| format!("Besides, {it}.")));
        Reply::new(verdict, facts).with(further).with(self.evicted(node))
    }

    /// What the node's own entry says of its being down.
    fn absence(self, node: NodeId) -> Fact {
        let own = &self.cluster.nodes[node];
        let status = self.cluster.cib.status.node(&own.name);
        let fact = |predicate: &str| {
            Fact::new(ours(format!("it {predicate}"))).at(status.map_or(own.span, |status| status.span)).stated()
        };
        match status {
            _ if own.only_votes => fact("is of type ping, and there for quorum alone"),
            _ if !own.is_cluster() && own.connection().is_none() => fact("has no resource that connects to it"),
            Some(status) if status.fenced => fact("has been fenced, and is not connected again yet"),
            _ if !own.is_cluster() => fact("is not connected yet"),
            Some(status) if status.expected.as_deref() == Some("member") && !own.wants_to_shut_down() => {
                fact("left the cluster unexpectedly")
                    .and("Fencing is disabled, so what ran on it is taken to have stopped.")
            }
            Some(status) if status.member.is_some() && self.cluster.cib.status.shown.source != StateSource::Cib => {
                fact("is not in the partition that the status shows")
                    .and("It may have been shut down or fenced, or be up and cut off. Its own status tells which.")
            }
            Some(status) if status.member.is_some() => fact("was shut down or fenced, and has not joined again")
                .and("A CIB does not record which. `stonith_admin --history NODE` lists the fencings."),
            _ => fact("has not been seen since the cluster started"),
        }
    }

    fn occupied(self, node: NodeId) -> Reply {
        let (label, residents) = (self.node_label(node), self.residents(node));
        let is_service = |&id: &ResourceId| !self.cluster.resources[id].is_fence_device();
        let in_role = |&id: &ResourceId| match self.analysis.fate(id).will_run_on(node) {
            Some(Role::Promoted) => self.in_role(id, Role::Promoted),
            _ => self.name(id).to_owned(),
        };
        let states = self.unavailability(node).into_iter().filter(|&why| why != Unavailable::Offline);
        let states = states.map(|why| {
            let gist = about("it", format!("is {}", self.state_words(why)));
            self.unavailable(&[node], why).stated().gist(gist.to_string())
        });
        let states = states.collect_vec();
        let names = words::list(residents.iter().map(in_role));
        if residents.iter().any(is_service) {
            let verdict = format!("{label} {} {names}", if states.is_empty() { "runs" } else { "keeps" });
            return Reply::new(verdict, [states, self.reasons(&residents, node)].concat());
        }
        let verdict =
            if residents.is_empty() { format!("{label} runs nothing") } else { format!("{label} runs only {names}") };
        if !states.is_empty() {
            return Reply::new(verdict, states).with(self.evicted(node));
        }
        let absent = self.configured().filter(is_service).collect_vec();
        let (cib, shown) = (&self.cluster.cib, &self.cluster.cib.status.shown);
        Reply::new(verdict, self.reasons(&absent, node)).or_because(if shown.hides_resources && !cib.have_quorum {
            "the cluster has no quorum, which by default stops every resource"
        } else if shown.hides_resources || !shown.unconfigured.is_empty() {
            "the status names no other resource, though the cluster may have some"
        } else {
            "no other resource is configured"
        })
    }

    /// For each resource, why it is or is not on the node. A reason that several share counts once in a headline.
    fn reasons(self, resources: &[ResourceId], node: NodeId) -> Vec<Fact> {
        let (mut facts, mut told) = (Vec::new(), Vec::new());
        for &id in resources.iter().take(MOST_RESOURCES) {
            let reply = self.reply(id, Some(node));
            let (span, undo) = reply.facts.first().map(|first| (first.span, first.undo.clone())).unwrap_or_default();
            let mut fact = Fact::new(reply.headline()).about(self.name(id)).at(span).undo(undo);
            if let Some(reason) = reply.reason.filter(|reason| !told.contains(reason)) {
                told.push(reason.clone());
                fact = fact.gist(reason);
            }
            facts.push(fact.detail(reply.facts));
        }
        let others = resources.iter().skip(MOST_RESOURCES).map(|&id| self.name(id));
        facts.extend(words::list_of_any(others).map(|others| Fact::new(format!("Ask by name about {others}."))));
        facts
    }

    /// The top-level resources that are on the node once the plan is done.
    fn residents(self, node: NodeId) -> Vec<ResourceId> {
        let is_there = |id: ResourceId| self.analysis.fate(id).will_run_on(node).is_some();
        let is_inside = |id| self.cluster.nodes[node].is_replica() && self.cluster.primitives_in(id).any(is_there);
        self.configured().filter(|&id| is_there(id) || is_inside(id)).collect()
    }

    fn configured(self) -> impl Iterator<Item = ResourceId> + 'a {
        self.cluster
            .top_level
            .iter()
            .copied()
            .filter(move |&id| self.cluster.resources[id].origin == Origin::Configured)
    }

    /// How the what-ifs took the node down, found by playing them again, the latest stretch first.
    fn departure(self, node: NodeId) -> Option<Fact> {
        let (past, name) = (self.past?, self.node_name(node));
        let is_it = |other: &str| other.eq_ignore_ascii_case(name);
        let settlings = past.changes.iter().positions(|change| *change == Change::Then).rev();
        let fenced = settlings.filter_map(|at| past.given.after(&past.changes[..at]).ok()?.settled().ok());
        let returned = past.changes.iter().rposition(|it| matches!(it, Change::Online { node } if is_it(node)));
        let last = past.changes[returned.unwrap_or(0)..].iter().rev().find_map(|change| match change {
            Change::Shutdown { node } | Change::NodeDown { node } if is_it(node) => Some("it was shut down"),
            _ => None,
        });
        if let Some(text) = last {
            return Some(Fact::new(ours(text)).stated());
        }
        fenced.flat_map(|settled| settled.transitions.into_iter().rev()).find_map(|analysis| {
            let then = Explainer::new(&analysis);
            let node = then.cluster.node_named(name)?;
            then.planned_fencing(node).filter(|fencing| fencing.takes_node_down())?;
            let fact = then.why_unclean(node).map_text(|cause| ours(format!("it was fenced, as {cause}"))).stated();
            Some(fact.and("It stays down until a what-if brings it back."))
        })
    }
}
