//! All that turns with time: date rules, wherever they stand, and failures and locks that expire.

use base::span::Span;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::cib::{Cib, Definition};
use pacemaker_cib::rules::{Context, DateTest, Rule, Test};
use pacemaker_cib::time::{Clock, DAY, HOUR, Instant, NextChange};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::schedule::Schedule;

pub(super) struct Turn {
    pub at: Instant,
    pub text: String,
    pub span: Span,
}

pub(crate) struct TimedRule<'a> {
    pub rule: &'a Rule,
    /// The constraint or the set of attributes.
    pub owner: String,
    pub next: Option<Instant>,
    pub idle_turns: usize,
}

/// Whether a rule holds on more nodes after a turn, or on fewer.
pub(crate) enum Direction {
    Begins,
    Ceases,
    Neither,
}

/// Whether anything may turn, now or once the cluster has settled. A shutdown leaves locks and failures behind.
pub(crate) fn can_turn(Schedule { cluster, state, .. }: &Schedule) -> bool {
    timed_rules(&cluster.cib, &cluster.clock).iter().any(|rule| rule.next.is_some())
        || state.nodes.iter().any(|node| !node.fail_records.is_empty() || node.shutting_down)
        || cluster.options.shutdown_lock_limit_s.is_some()
        || state.next_expiry.get().is_some()
}

pub(crate) fn timed_rules<'a>(cib: &'a Cib, clock: &Clock) -> Vec<TimedRule<'a>> {
    let mut sets: Vec<&AttributeSet> =
        [&cib.properties, &cib.resource_defaults, &cib.operation_defaults].into_iter().flatten().collect();
    sets.extend(cib.nodes.iter().flat_map(|node| node.attributes.iter().chain(&node.utilization)));
    cib.resources.iter().for_each(|resource| gather_sets(resource, &mut sets));
    // Several resources can share a template's sets.
    sets.retain(|set| set.rule.is_some());
    sets.sort_by(|a, b| (a.span, &a.id).cmp(&(b.span, &b.id)));
    sets.dedup();

    let of_constraints = cib.constraints.iter().flat_map(|constraint| {
        constraint.rule().into_iter().chain(&constraint.lifetime).map(|rule| (&constraint.id, rule))
    });
    let rules = of_constraints.chain(sets.into_iter().filter_map(|set| Some((&set.id, set.rule.as_ref()?))));
    let timed = rules.filter(|(_, rule)| rule.depends_on_time());
    timed
        .map(|(owner, rule)| TimedRule { rule, owner: owner.to_string(), next: rule.next_change(clock), idle_turns: 0 })
        .collect()
}

fn gather_sets<'a>(definition: &'a Definition, sets: &mut Vec<&'a AttributeSet>) {
    sets.extend([&definition.meta, &definition.parameters, &definition.utilization].into_iter().flatten());
    sets.extend(definition.operations.iter().flat_map(|op| op.meta.iter().chain(&op.parameters)));
    definition.inner().iter().for_each(|inner| gather_sets(inner, sets));
}

impl TimedRule<'_> {
    pub(crate) fn direction(&self, cluster: &Cluster, at: Instant) -> Direction {
        let holds_at = |at: Instant| {
            let clock = cluster.clock.at(at);
            let on = |node| self.rule.holds(&Context { node, ..Context::new(&clock) }, &mut NextChange::default());
            cluster.nodes.iter().filter(|node| on(Some(&node.attributes))).count()
        };
        match holds_at(at).cmp(&holds_at(at.plus(-1))) {
            std::cmp::Ordering::Greater => Direction::Begins,
            std::cmp::Ordering::Less => Direction::Ceases,
            std::cmp::Ordering::Equal => Direction::Neither,
        }
    }

    /// Rules can only be followed forwards, so this starts further and further back until it meets a turn.
    pub(crate) fn last_turn(&self, clock: &Clock) -> Option<Instant> {
        const MOST_TURNS: usize = 100;
        let next = |&from: &Instant| self.rule.next_change(&clock.at(from)).filter(|&at| from < at && at <= clock.now);
        [HOUR, DAY, 32 * DAY, 3660 * DAY]
            .into_iter()
            .find_map(|back| std::iter::successors(next(&clock.now.plus(-back)), next).take(MOST_TURNS).last())
    }

    /// Says how the rule turns at the cluster's time, and looks for its next turn.
    pub(super) fn turn(&mut self, cluster: &Cluster) -> Turn {
        let clock = &cluster.clock;
        let verb = match self.direction(cluster, clock.now) {
            Direction::Begins => "begins to apply",
            Direction::Ceases => "ceases to apply",
            Direction::Neither => "passes one of its dates",
        };
        // Pacemaker sets a timer for a range of dates, but not for a date spec.
        let is_noticed_late =
            self.rule.walk().any(|expression| matches!(expression.test, Test::Date(DateTest::Spec(_))));
        let interval = cluster.options.get("cluster-recheck-interval").unwrap_or("15min");
        let delay = if is_noticed_late {
            format!(" (noticed within cluster-recheck-interval, {interval})")
        } else {
            String::new()
        };
        self.next = self.rule.next_change(clock).filter(|&next| next > clock.now);
        Turn { at: clock.now, text: format!("{} {verb}{delay}", self.owner), span: self.rule.span }
    }
}

/// Those still to come.
pub(super) fn expiries(schedule: &Schedule) -> Vec<Turn> {
    let Schedule { cluster, state, .. } = schedule;
    let mut turns: Vec<Turn> = Vec::new();
    for resource in cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive()) {
        let name = &cluster.resources[resource].definition.id;
        for node in cluster.node_ids().filter(|&node| !state.nodes[node].fail_records.is_empty()) {
            let Some(at) = state.failures_expire(cluster, resource, node) else { continue };
            let text = format!("the failures of {name} on {} expire", cluster.nodes[node].name);
            let span = state.fail_records(cluster, resource, node).next().map_or(Span::NOWHERE, |record| record.span);
            turns.push(Turn { at, text, span });
        }
        if let Some((lock, limit)) = state.resources[resource].lock.zip(cluster.options.shutdown_lock_limit_s) {
            let text = format!("the lock of {name} to {} expires", cluster.nodes[lock.node].name);
            let span = cluster.options.setting("shutdown-lock-limit").map_or(Span::NOWHERE, |setting| setting.span);
            turns.push(Turn { at: lock.since.plus(limit + 1), text, span });
        }
    }
    if let Some(at) = state.next_expiry.get().filter(|&at| turns.iter().all(|turn| turn.at != at)) {
        let span = cluster.options.setting("node-pending-timeout").map_or(Span::NOWHERE, |setting| setting.span);
        turns.push(Turn { at, text: "the wait for a joining node ends".to_owned(), span });
    }
    turns.retain(|turn| turn.at > cluster.clock.now);
    turns.sort_by(|a, b| a.text.cmp(&b.text));
    turns.dedup_by(|a, b| a.text == b.text);
    turns
}
