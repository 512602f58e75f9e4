//! Checks of a Swarm configuration. docs/findings.md lists them.

pub mod catalogue;
pub mod constraints;
mod managers;
mod order;
pub mod spread;
pub mod updates;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::list_of_any;
use base::words::{count, list};
use catalogue::Catalogue;
use report::Outcome;

use crate::answers::cause;
use crate::answers::placement::{Placed, Placement, Scope};
use crate::model::filter::Filter;
use crate::model::service::Service;
use crate::model::verdict::FilterResult;
use crate::schedule::ledger::Need;
use crate::schedule::range::Basis;

/// What anyone who looks at the placement should hear: what it cannot know, and what it takes for granted.
pub fn notices(placement: &Placement) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if placement.nodes().is_empty() && !placement.cluster.services.is_empty() {
        found.push(
            Diagnostic::warning("swarm-no-nodes", Span::NOWHERE, "the input holds no nodes, so nothing can be placed")
                .with_remedy(INSPECT_NODES),
        );
    }
    found.extend(missing_managers(placement));
    found.extend(managers::unlisted(&placement.cluster));
    found.extend(missing_facts(placement));
    let unlisted: Vec<&Service> = placement.cluster.services.iter().filter(|service| !service.is_defined()).collect();
    if let Some(first) = unlisted.first() {
        let names = list(unlisted.iter().map(|service| &service.name));
        let message = format!("only the tasks of {names} were given, and not their constraints, reservations or ports");
        let remedy = "Add the output of `docker service inspect $(docker service ls -q)`.";
        found.push(Diagnostic::notice("swarm-settings-unknown", first.span, message).with_remedy(remedy));
    }
    for placed in placement.services().filter(|placed| placed.lacks_volume() && !placed.is_removed()) {
        let unknown =
            placed.service.cluster_volumes().filter(|mount| placement.cluster.volumes_for(mount).next().is_none());
        found.extend(unknown.map(|mount| {
            let message = format!(
                "{} needs the cluster volume {}, which was not given, so no node is judged on that point",
                placed.name(),
                mount.source
            );
            Diagnostic::notice("swarm-cluster-volume", mount.span, message)
                .with_remedy("Add the output of `docker volume inspect $(docker volume ls -q --cluster)`.")
        }));
    }
    if placement.scope == Scope::AllOutcomes {
        found.extend(order::check(placement));
    }
    found
}

const INSPECT_NODES: &str = "Give the output of `docker node inspect $(docker node ls -q)`.";

/// Every swarm has a manager. A list without one is incomplete, which matters only if a service finds no node.
fn missing_managers(placement: &Placement) -> Option<Diagnostic> {
    let first = placement.cluster.nodes.first()?;
    let is_short = |placed: Placed<'_>| {
        placed.service.is_defined() && placed.rejection().is_none() && (placed.pending() > 0 || placed.is_idle())
    };
    if placement.cluster.quorum(&[]).managers > 0 || !placement.services().any(is_short) {
        return None;
    }
    let message = "no node is shown as a manager, so the list of nodes seems incomplete";
    Some(Diagnostic::warning("swarm-no-manager", first.span, message).with_remedy(INSPECT_NODES))
}

/// Facts about nodes that some service depends on, and that the form of the input does not hold.
fn missing_facts(placement: &Placement) -> Option<Diagnostic> {
    let cluster = &placement.cluster;
    let lacks = |placed: Placed<'_>, node: usize| {
        let unsized_need =
            |need: &Need| need.least > 0 && placement.timeline.stock.amounts[need.resource][node].is_none();
        let fixed = placed.demand.fit.fixed[node];
        let is_open =
            [Filter::Plugin, Filter::Constraint, Filter::Platform].iter().any(|&filter| fixed.get(filter).is_open())
                || (fixed.get(Filter::ClusterVolume).is_open() && !placed.lacks_volume());
        (is_open || placed.demand.needs.iter().any(unsized_need)) && fixed.overall() != FilterResult::Fail
    };
    let affected = |placed: &Placed<'_>| {
        let is_live = placed.service.is_defined() && placed.lineage().exists();
        is_live
            && !placed.doubts_only_roles()
            && (!placed.demand.fit.spread.is_known || placement.nodes().any(|node| lacks(*placed, node)))
    };
    let names = list_of_any(placement.services().filter(affected).map(Placed::name))?;
    let message =
        format!("the nodes are listed without facts that decide the placement of {names}, so some answers are unknown");
    Some(Diagnostic::notice("swarm-facts-missing", cluster.nodes[0].span, message).with_remedy(INSPECT_NODES))
}

const MOST_CHECKED: usize = 10_000;

/// Problems in the configuration, beyond the notices.
pub fn check(placement: &Placement) -> Vec<Diagnostic> {
    let catalogue = Catalogue::new(&placement.cluster.nodes);
    let mut found: Vec<Diagnostic> = managers::check(&placement.cluster).into_iter().collect();
    let (mut constraints, mut witnesses) = (0, 0);
    for placed in placement.services().filter(|placed| !placed.is_removed()) {
        constraints += placed.service.constraints.len();
        if constraints > MOST_CHECKED {
            let message = format!("the checks stop here, as they look at no more than {MOST_CHECKED} constraints");
            found.push(
                Diagnostic::notice("swarm-checks-stopped", placed.service.span, message)
                    .with_remedy("Check one stack at a time."),
            );
            break;
        }
        if let Some(rejection) = placed.rejection().or(placed.refused_update()) {
            let what = if placed.rejection().is_some() { "" } else { "to update " };
            let message = format!("the manager refuses {what}{}: {}", placed.name(), rejection.words);
            found.push(
                Diagnostic::error("swarm-service-refused", rejection.span, message).with_remedy(&rejection.remedy),
            );
        }
        if placed.rejection().is_none() && placed.service.is_defined() {
            found.extend(constraints::check(placed, &catalogue));
            found.extend(spread::check(placed, &catalogue));
            found.extend(shortfall(placed));
            found.extend(abandoned(placed));
            found.extend(updates::check(placed, &mut witnesses));
        }
    }
    found
}

fn shortfall(placed: Placed<'_>) -> Option<Diagnostic> {
    let (name, span, range) = (placed.name(), placed.service.span, placed.running_range());
    let cluster = &placed.placement.cluster;
    if cluster.nodes.is_empty() || cluster.leaderless || placed.outcome() == Outcome::Unknown || placed.may_stall() {
        return None;
    }
    let reason = || cause::why_short(placed, &cause::obstacles(placed));
    let wanted = count(placed.demand.wanted as usize, "task");
    let finding = if placed.is_idle() {
        Diagnostic::error(
            "swarm-global-no-task",
            span,
            format!("{name} gets no task, and Swarm shows no error: {}", reason()),
        )
    } else if range.high < placed.demand.wanted || (placed.pending() > 0 && placed.ranges().basis == Basis::Bounded) {
        let message = format!("{name} runs {range} of {wanted}: {}", reason());
        (if range.high == 0 { Diagnostic::error } else { Diagnostic::warning })("swarm-tasks-pending", span, message)
    } else if !placed.ranges().pending.is_certain() && placed.ranges().basis != Basis::Bounded {
        let message =
            format!("{name} fits only by luck: as Swarm's random tie-breaks fall, it runs {range} of {wanted}");
        let remedy = "Keep the other services off the nodes that it needs with a constraint, or reserve less.";
        return Some(Diagnostic::warning("swarm-fits-by-luck", span, message).with_remedy(remedy));
    } else {
        return None;
    };
    Some(finding.with_remedy(
        "Relax what it asks for, or give it a node that passes. `whynode explain` shows each node's reason.",
    ))
}

fn abandoned(placed: Placed<'_>) -> Option<Diagnostic> {
    let (tasks, reason) =
        (count(placed.demand.abandoned as usize, "task"), cause::why_abandoned(placed.demand.abandonment?));
    let message = format!("{} is short of {tasks} for good: {reason}", placed.name());
    let remedy = "`docker service update --force` fills the slots again. Under `condition: any` without `max_attempts` they never stay empty.";
    Some(Diagnostic::warning("swarm-tasks-not-restarted", placed.service.span, message).with_remedy(remedy))
}
