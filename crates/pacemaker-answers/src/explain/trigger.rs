//! Why something moves now, and did not before: a failure expired, a rule turned, or a node returned.

use base::span::Span;
use itertools::Itertools;
use pacemaker_cib::cib::{Operation, ResourceHistory, Task};
use pacemaker_cib::ids::{NodeId, ResourceId, base_name};
use pacemaker_cib::role::Role;
use pacemaker_cib::time::Instant;
use pacemaker_cib::values::parse_integer;
use pacemaker_scheduler::fate::Post;
use pacemaker_simulate::situation::Situation;
use report::Change;

use super::{Explainer, Fact};
use crate::phrase::ours;
use crate::timeline::turns::{Direction, timed_rules};

/// For how many moments of the past the scheduler is run again.
const MOST_TRIALS: usize = 6;

/// A resource, or its promoted role, on its way.
struct Move {
    resource: ResourceId,
    from: NodeId,
    to: NodeId,
    /// When it came to `from`.
    since: Option<Instant>,
}

impl<'a> Explainer<'a> {
    /// What has happened that lets the resource, or its promoted role, move. The gist can follow "now that".
    pub fn why_now(self, resource: ResourceId) -> Option<Fact> {
        let journey = self.journey(resource)?;
        self.passing_of_time(&journey).or_else(|| self.return_of_node(&journey))
    }

    fn journey(self, resource: ResourceId) -> Option<Move> {
        let fate = self.analysis.fate(resource);
        let only_in = |posts: &[Post], others: &[Post]| {
            let is_new = |post: &&Post| match post.role {
                Role::Promoted => !others.contains(post),
                _ => others.iter().all(|other| other.node != post.node),
            };
            posts.iter().filter(is_new).max_by_key(|post| post.role).map(|post| post.node)
        };
        let (from, to) = (only_in(&fate.now, &fate.next)?, only_in(&fate.next, &fate.now)?);
        let arrivals = self.operations(resource, from).filter(|op| op.task != Task::Monitor);
        let since = arrivals.filter_map(|op| op.changed_at).max();
        let since = since.filter(|&at| at > Instant(0) && at <= self.cluster.clock.now);
        Some(Move { resource, from, to, since })
    }

    fn operations(self, resource: ResourceId, node: NodeId) -> impl Iterator<Item = &'a Operation> {
        let first = self.cluster.primitives_in(resource).next().unwrap_or(resource);
        let name = self.cluster.resources[first].base_name();
        self.histories(node).iter().filter(move |it| base_name(&it.id) == name).flat_map(|it| &it.operations)
    }

    fn histories(self, node: NodeId) -> &'a [ResourceHistory] {
        self.cluster.cib.status.node(self.node_name(node)).map_or(&[], |status| &status.history[..])
    }

    /// The latest expiry or turn of a rule just before which the scheduler decides otherwise.
    fn passing_of_time(self, journey: &Move) -> Option<Fact> {
        let mut moments = [self.expired_failures(journey.to), self.turned_rules(journey.since)].concat();
        moments.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        let (name, next) = (&self.cluster.resources[journey.resource].name, &self.analysis.fate(journey.resource).next);
        let was_otherwise = |at: Instant| {
            let earlier = Situation { clock: self.cluster.clock.at(at.plus(-1)), ..Situation::of(self.cluster) };
            let earlier = earlier.analyse().ok()?;
            let then = &earlier.fate(earlier.schedule.cluster.resource_named(name)?).next;
            Some(then.iter().sorted().ne(next.iter().sorted()))
        };
        let mut instants = moments.iter().map(|(at, _)| *at).dedup().take(MOST_TRIALS);
        let turning_point = instants.find(|&at| was_otherwise(at) == Some(true))?;
        let mut facts = moments.into_iter().filter(|(at, _)| *at == turning_point).map(|(_, fact)| fact);
        Some(facts.next()?.because(facts.map(Fact::aside)))
    }

    fn expired_failures(self, node: NodeId) -> Vec<(Instant, Fact)> {
        let primitives = self.cluster.resource_ids().filter(|&id| self.cluster.resources[id].is_primitive());
        let expired = primitives.unique_by(|&id| self.name(id)).filter_map(|id| {
            let at = self.before.failures_expire(self.cluster, id, node).filter(|&at| at <= self.cluster.clock.now)?;
            let failures = format!("failures of {} on {}", self.name(id), self.node_name(node));
            let timeout = self.meta(id, "failure-timeout");
            let text = format!("The {failures} expired at {}, by {}.", self.moment(at), timeout.text);
            Some((at, Fact::new(text).at(timeout.span).gist(format!("the {failures} have expired"))))
        });
        expired.collect()
    }

    fn turned_rules(self, since: Option<Instant>) -> Vec<(Instant, Fact)> {
        let rules = timed_rules(&self.cluster.cib, &self.cluster.clock);
        let turned = rules.iter().filter_map(|timed| {
            let at = timed.last_turn(&self.cluster.clock).filter(|&at| since.is_none_or(|since| since <= at))?;
            let (did, has) = match timed.direction(self.cluster, at) {
                Direction::Begins => ("began to apply", "has begun to apply"),
                Direction::Ceases => ("ceased to apply", "has ceased to apply"),
                Direction::Neither => ("turned", "has turned"),
            };
            let text = format!("The rule of {} {did} at {}.", timed.owner, self.moment(at));
            Some((at, Fact::new(text).at(timed.rule.span).gist(format!("the rule of {} {has}", timed.owner))))
        });
        turned.collect()
    }

    /// Only where the resource could have stayed. If it is driven out, that is why it moves now.
    fn return_of_node(self, journey: &Move) -> Option<Fact> {
        let Move { resource, from, to, since } = *journey;
        let has_failed = self.cluster.primitives_in(resource).any(|id| self.before.resources[id].has_failed());
        if has_failed || self.obstacles(resource, from).iter().any(|obstacle| !obstacle.kind.is_derived()) {
            return None;
        }
        let (node, name) = (self.node_name(to), self.name(resource));
        let status = self.cluster.cib.status.node(node);
        let fact = |text: String| Fact::new(text).at(status.map_or(Span::NOWHERE, |status| status.span));
        if let Some(fact) = self.what_if_that_frees(to) {
            return Some(fact);
        }
        let is_later = |&at: &Instant| since.is_some_and(|since| since < at) && at <= self.cluster.clock.now;
        let after = format!("after {name} had come to {}", self.node_name(from));
        let joined = status.and_then(|status| parse_integer(status.member.as_deref()?)).map(Instant);
        if let Some(at) = joined.filter(is_later) {
            let text = format!("{node} joined the cluster at {}, {after}.", self.moment(at));
            return Some(fact(text).gist(format!("{node} is back")));
        }
        let probes = self.operations(resource, to).filter(|op| op.is_probe());
        if let Some(at) = probes.filter_map(|op| op.changed_at).max().filter(is_later) {
            let text = format!("{name} was probed on {node} at {}, {after}.", self.moment(at));
            let fact = fact(text).and("The cluster probes a node when it joins, and after a cleanup.");
            return Some(fact.gist(format!("{node} is back, or has been cleaned up")));
        }
        // A history without a single probe was not written by a cluster, and says nothing by lacking one.
        let mut operations = self.cluster.cib.status.nodes.iter().flat_map(|it| it.history.iter());
        let is_real = operations.any(|history| history.operations.iter().any(|op| op.task == Task::Monitor));
        let text = format!("{node} has only just joined the cluster: nothing has been probed on it yet.");
        if is_real && self.histories(to).is_empty() { Some(fact(text).gist(format!("{node} is back"))) } else { None }
    }

    /// Among the what-ifs since the cluster last settled.
    fn what_if_that_frees(self, node: NodeId) -> Option<Fact> {
        let name = self.node_name(node);
        let is_it = |other: &str| other.eq_ignore_ascii_case(name);
        let mut latest = self.past?.changes.iter().rev().take_while(|change| **change != Change::Then);
        latest.find_map(|change| match change {
            Change::Online { node } | Change::NodeUp { node } if is_it(node) => {
                Some(Fact::new(format!("{name} is back")).stated())
            }
            Change::Cleanup { resource, node } if node.as_deref().is_none_or(is_it) => {
                Some(Fact::new(ours(format!("the failures of {resource} are cleaned up"))).stated())
            }
            _ => None,
        })
    }
}
