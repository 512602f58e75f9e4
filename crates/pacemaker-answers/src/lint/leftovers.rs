//! Constraints that tools left behind, and rules whose time is over or never comes.

use base::prefixes::LeftBy;
use base::shell::{looks_like_option, option, shell_word};
use base::words::alternatives;
use pacemaker_cib::cib::{Constraint, LocationDef, Preference, Subject};
use pacemaker_cib::rules::{BooleanOp, DateTest, Field, Rule, Test};
use pacemaker_cib::time::Clock;

use super::Linter;

pub(super) fn check(linter: &mut Linter<'_>) {
    let (cib, clock) = (&linter.cluster.cib, &linter.cluster.clock);
    for (constraint, location) in linter.locations() {
        let rule = constraint.rule();
        if rule.is_some_and(|rule| has_expired(rule, clock)) {
            let message = format!("{} has expired, and no longer has any effect", constraint.id);
            let remedy = if LeftBy::of(&constraint.id).is_some() {
                "Remove it: `crm_resource --clear --expired`."
            } else {
                "Remove it, or renew its dates."
            };
            linter.notice("expired-rule", constraint.span, message, remedy);
        } else if constraint.is_in_force(clock) {
            leftover(linter, constraint, location);
        }
        if let Some(rule) = rule {
            impossible_ranges(linter, rule);
        }
    }
    let of_resources = linter.definitions().into_iter().flat_map(|(it, _)| it.meta.iter().chain(&it.parameters));
    let of_nodes = cib.nodes.iter().flat_map(|node| &node.attributes);
    for set in
        of_resources.chain(of_nodes).chain(&cib.properties).chain(&cib.resource_defaults).chain(&cib.operation_defaults)
    {
        let Some(rule) = &set.rule else { continue };
        if has_expired(rule, clock) {
            let message = format!("the rule of {} has expired, so its settings no longer apply", set.id);
            linter.notice("expired-rule", rule.span, message, "Remove the set, or renew its dates.");
        }
        impossible_ranges(linter, rule);
    }
}

pub(super) fn leftover(linter: &mut Linter<'_>, constraint: &Constraint, location: &LocationDef) {
    let Subject::Named(resource) = &location.subject else { return };
    let (id, clock) = (&constraint.id, &linter.cluster.clock);
    let rule = constraint.rule();
    let tested = rule.into_iter().flat_map(Rule::walk).filter_map(|expression| match &expression.test {
        Test::Node(test) => test.shown(test.value.as_deref()),
        _ => None,
    });
    let tested = alternatives(tested);
    let node = match &location.preference {
        Preference::Node { name, .. } => name,
        _ if tested.is_empty() => "a node",
        Preference::Rule(_) => &tested,
    };
    let until = rule.and_then(|rule| rule.next_change(clock));
    let until = until.map_or_else(|| "until it is removed".into(), |end| format!("until {}", clock.zone.format(end)));
    let commands = if looks_like_option(resource) {
        format!("`crm_resource --clear {}`", option("--resource", resource))
    } else {
        format!("`pcs resource clear {0}` or `crm resource clear {0}`", shell_word(resource))
    };
    let clear = format!("If it has served its purpose: {commands}.");
    if LeftBy::of(id) == Some(LeftBy::Ban) {
        let what = if location.role.as_deref() == Some("Promoted") { "from being promoted on" } else { "off" };
        let message = format!(
            "{id}, left by a ban or a move, keeps {resource} {what} {node} {until}, even if no other node is left"
        );
        linter.warn("leftover-ban", constraint.span, message, &clear);
    } else if LeftBy::of(id) == Some(LeftBy::Move) {
        let message = format!("{id}, left by a move, draws {resource} to {node} whenever it can run there, {until}");
        linter.warn("leftover-move", constraint.span, message, &clear);
    } else if constraint.is_drbd_fence() {
        let message = format!("{id}, set by DRBD when it lost its peer, lets {resource} be promoted only on {node}");
        let remedy =
            "DRBD removes it after a resync. Remove it by hand only if `drbdadm status` shows the peer UpToDate.";
        linter.warn("drbd-fence", constraint.span, message, remedy);
    }
}

/// Whether the passing of time has left it unable to hold, on any node.
pub(super) fn has_expired(rule: &Rule, clock: &Clock) -> bool {
    let mut parts = rule.expressions.iter().map(|expression| match &expression.test {
        Test::Rule(inner) => has_expired(inner, clock),
        Test::Date(DateTest::Spec(spec)) => spec.ranges.iter().any(|range| {
            matches!(range.field, Field::Years | Field::WeekYears)
                && range.high.is_some_and(|last| last < range.field.value(clock.local()))
        }),
        Test::Date(test) => test.window(clock).1.is_some_and(|end| end <= clock.now),
        _ => false,
    });
    match rule.boolean_op {
        BooleanOp::And => parts.any(|expired| expired),
        BooleanOp::Or => !rule.expressions.is_empty() && parts.all(|expired| expired),
    }
}

fn impossible_ranges(linter: &mut Linter<'_>, rule: &Rule) {
    for expression in rule.walk() {
        let Test::Date(test) = &expression.test else { continue };
        let reason = match (test, test.window(&linter.cluster.clock)) {
            (DateTest::Spec(spec), _) => {
                spec.ranges.iter().find(|range| !range.can_hold()).map(|range| format!("no time is within {range}"))
            }
            (_, (Some(from), Some(until))) if until <= from => Some("it ends before it starts".into()),
            _ => None,
        };
        if let Some(reason) = reason {
            let remedy =
                "A range runs upward and does not wrap. Write one that crosses midnight as two, joined by `or`.";
            linter.warn("impossible-time", expression.span, format!("{} never holds: {reason}", expression.id), remedy);
        }
    }
}
