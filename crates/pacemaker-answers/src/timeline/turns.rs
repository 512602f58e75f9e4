//! All that turns with time: date rules, wherever they stand, and failures and locks that expire.

use base::span::Span;
use pacemaker_cib::attribute_set::AttributeSet;
use pacemaker_cib::cib::{Cib, Definition};
use pacemaker_cib::rules::{Context, DateTest, Rule, Test};
use pacemaker_cib::time::{Clock, Instant, NextChange};
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::schedule::Schedule;

pub(super) struct Turn {
    pub at: Instant,
    pub text: String,
    pub span: Span,
}

pub(super) struct TimedRule<'a> {
    rule: &'a Rule,
    /// The constraint or the set of attributes.
    pub owner: String,
    pub next: Option<Instant>,
    pub idle_turns: usize,
}

/// Whether anything may turn, now or once the cluster has settled. A shutdown leaves locks and failures behind.
pub(super) fn can_turn(Schedule { cluster, state, .. }: &Schedule) -> bool {
    timed_rules(&cluster.cib, &cluster.clock).iter().any(|rule| rule.next.is_some())
        || state.nodes.iter().any(|node| !node.fail_records.is_empty() || node.shutting_down)
        || cluster.options.shutdown_lock_limit_s.is_some()
        || state.next_expiry.get().is_some()
}

pub(super) fn timed_rules<'a>(cib: &'a Cib, clock: &Clock) -> Vec<TimedRule<'a>> {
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
    /// Says how the rule turns at the cluster's time, and looks for its next turn.
    pub(super) fn turn(&mut self, cluster: &Cluster) -> Turn {
        let clock = &cluster.clock;
        let holds_at = |clock: &Clock| {
            let on = |node| self.rule.holds(&Context { node, ..Context::new(clock) }, &mut NextChange::default());
            cluster.nodes.iter().filter(|node| on(Some(&node.attributes))).count()
        };
        let verb = match holds_at(clock).cmp(&holds_at(&clock.at(clock.now.plus(-1)))) {
            std::cmp::Ordering::Greater => "begins to apply",
            std::cmp::Ordering::Less => "ceases to apply",
            std::cmp::Ordering::Equal => "passes one of its dates",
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
