//! Updates that stall, leave a gap in service or leave data behind: those that are played, and the next.

use base::diagnostic::Diagnostic;
use base::span::Span;
use report::UpdateOrder;

use crate::answers::placement::Placed;
use crate::answers::requirement::{Probe, Requirement, When};
use crate::model::task::Plight;
use crate::model::verdict::FilterResult;

/// Finding an outcome in which a lucky update stalls takes a search, so only so many get their cause.
const MOST_WITNESSES: usize = 5;

/// `witnesses` counts the searches so far.
pub(super) fn check(placed: Placed<'_>, witnesses: &mut usize) -> impl Iterator<Item = Diagnostic> {
    let stall = if placed.may_stall() { Some(stall(placed, witnesses)) } else { next_stall(placed) };
    [stall, gap(placed), data(placed)].into_iter().flatten()
}

fn span(placed: Placed<'_>) -> Span {
    placed.service.update.map(|update| update.span).filter(|&span| span != Span::NOWHERE).unwrap_or(placed.service.span)
}

fn stall(placed: Placed<'_>, witnesses: &mut usize) -> Diagnostic {
    *witnesses += usize::from(!placed.is_stalled());
    let witness = if *witnesses <= MOST_WITNESSES { placed.witness() } else { None };
    let told = witness.as_ref().map_or(placed, |witness| witness.service(placed.index));
    let cause = if told.is_stalled() { format!(": {}", told.stall_cause()) } else { String::new() };
    let message = if placed.ranges().update.may_pass {
        format!("the update of {} can stall, as chance falls{cause}", placed.name())
    } else {
        format!("the update of {} stalls, and {}{cause}", placed.name(), placed.old_tasks())
    };
    Diagnostic::warning("swarm-update-stalls", span(placed), message)
        .with_remedy("`whynode rollout` shows its steps, and `whynode fix` the ways out.")
}

/// A `start-first` update needs room for the new task while the old one still runs.
pub fn next_stall(placed: Placed<'_>) -> Option<Diagnostic> {
    let update = placed.service.update.filter(|update| update.order == UpdateOrder::StartFirst)?;
    let is_full = |&node: &usize| placed.final_verdicts(node).overall() == FilterResult::Fail;
    let usable: Vec<usize> = placed.usable().collect();
    // A global service's new task must fit on the old one's node; any other can go anywhere.
    let stuck = usable.iter().copied().filter(|&node| placed.tasks[node] > 0).find(is_full)?;
    if !placed.demand.is_global() && !usable.iter().all(is_full) {
        return None;
    }
    let probe = Probe { placed, when: When::After };
    let lacking = |requirement: &Requirement<'_>| probe.judge(*requirement, stuck) == FilterResult::Fail;
    let cause = probe.contrast(placed.requirements().into_iter().find(lacking)?, stuck);
    let message = format!(
        "{} start-first update of {} {}, as the new task has no room while the old one runs: it {cause}",
        if placed.is_updated() { "the next" } else { "a" },
        placed.name(),
        if placed.setback_of(Plight::Stalled).is_some() { "stalls" } else { "would stall" }
    );
    Some(
        Diagnostic::warning("swarm-update-stalls", update.span, message)
            .with_remedy("Use `order: stop-first`, or leave room for one more task."),
    )
}

fn gap(placed: Placed<'_>) -> Option<Diagnostic> {
    let (name, update, running) = (placed.name(), placed.lineage().latest().update, placed.running());
    let takes_all = update.parallelism == 0 || update.parallelism >= u64::from(running);
    let message = if placed.ranges().update.may_leave_a_gap && placed.running_range().high > 0 {
        format!("the update of {name} leaves a gap in service: for a time no task runs")
    } else if update.order == UpdateOrder::StopFirst && takes_all && running > 1 {
        format!("an update of {name} would leave a gap in service, as it stops all {running} tasks at once")
    } else {
        return None;
    };
    let remedy = if running > 1 {
        "Lower `parallelism`, or use `order: start-first`."
    } else {
        "If two tasks may run at once, use `order: start-first` or a second replica."
    };
    Some(Diagnostic::warning("swarm-update-gap", span(placed), message).with_remedy(remedy))
}

fn data(placed: Placed<'_>) -> Option<Diagnostic> {
    let (verb, data) =
        placed.data_left().map(|it| ("starts", it)).or_else(|| Some(("may start", placed.data_at_risk()?)))?;
    let message = format!("{} {verb} on another node, without the data of {data}", placed.name());
    let remedy = "Tie the service to its node with a constraint, or put the data on shared storage.";
    Some(Diagnostic::warning("swarm-data-left-behind", placed.service.span, message).with_remedy(remedy))
}
