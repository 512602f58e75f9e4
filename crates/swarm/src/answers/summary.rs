//! The whole cluster in a few lines, and the names that it holds.

use base::words::{count, list};
use itertools::Itertools;
use report::{Assumption, Feature, Highlight, Inventory, InventoryNode, Outcome, Summary, Topic};

use crate::answers::placement::{Placed, Placement, Scope};
use crate::model::constraint::{Key, LabelOwner};
use crate::model::node::{Labels, State, image_name};
use crate::model::service::ServiceForm;
use crate::model::task::Plight;
use crate::schedule::range::{Basis, Ranges};

pub fn summary(placement: &Placement) -> Summary {
    let rank = |highlight: &Highlight| (!highlight.outcome.is_trouble(), highlight.outcome == Outcome::Degraded);
    let highlights = placement.services().filter_map(Placed::highlight).sorted_by_key(rank).collect_vec();
    let (nodes, services) = (placement.nodes().len(), placement.cluster.services.len());
    Summary {
        title: format!("Docker Swarm: {}, {}", count(nodes, "node"), count(services, "service")),
        headline: headline(placement),
        highlights,
        assumptions: assumptions(placement, luck(placement)),
        ..Summary::default()
    }
}

fn headline(placement: &Placement) -> String {
    let services = |wanted: &dyn Fn(Placed<'_>) -> bool| placement.services().filter(|&placed| wanted(placed)).count();
    let outcomes: Vec<Outcome> = placement.services().map(Placed::outcome).collect();
    let with = |outcome: Outcome| services(&|placed| outcomes[placed.index] == outcome);
    let is_known = |placed: &Placed<'_>| outcomes[placed.index] != Outcome::Unknown;
    let tasks = |of: fn(Placed<'_>) -> u32| placement.services().filter(is_known).map(of).sum::<u32>() as usize;
    let at_risk = services(&|placed| {
        !placed.is_in_doubt() && !placed.may_stall() && placed.pending() == 0 && !placed.running_range().is_certain()
    });
    let idle = services(&|placed| is_known(&placed) && placed.is_idle());
    let barred = services(&|placed| placed.hidden_cause().is_some());
    let disputed = services(&|placed| placed.disputed().is_some()) - barred;
    let stuck = |plight: Plight| services(&|placed| placed.setback_of(plight).is_some());
    let is_foreseen = |placed: Placed<'_>| placed.setback_of(Plight::Stalled).is_none();
    let unjudged = "cannot be judged on this input";
    let parts = [
        (with(Outcome::Refused), "service", "is refused", "are refused"),
        (
            tasks(|placed| if placed.is_stalled() { 0 } else { placed.pending() }),
            "task",
            "stays pending",
            "stay pending",
        ),
        (
            tasks(|placed| placed.demand.abandoned + placed.demand.census.silent),
            "task",
            "is not restarted",
            "are not restarted",
        ),
        (stuck(Plight::Failing), "service", "has failing tasks", "have failing tasks"),
        (stuck(Plight::Stalled), "update", "is stalled", "are stalled"),
        (services(&|placed| placed.is_stalled() && is_foreseen(placed)), "update", "stalls", "stall"),
        (services(&|placed| placed.may_stall() && !placed.is_stalled()), "update", "may stall", "may stall"),
        (with(Outcome::LeavesData), "service", "leaves its data behind", "leave their data behind"),
        (
            services(&|placed| outcomes[placed.index] == Outcome::Restarts && !placed.may_stall()),
            "service",
            "is updated",
            "are updated",
        ),
        (barred, "service", "is pending in Swarm", "are pending in Swarm"),
        (idle, "global service", "gets no task", "get no task"),
        (at_risk, "service", "fits only by luck", "fit only by luck"),
        (disputed, "service", "has room but is pending in Swarm", "have room but are pending in Swarm"),
        (with(Outcome::Moves), "service", "moves", "move"),
        (services(&|placed| !is_known(&placed) && placed.hidden_cause().is_none()), "service", unjudged, unjudged),
    ];
    let clause =
        |(number, noun, one, many)| format!("{} {}", count(number, noun), if number == 1 { one } else { many });
    let told = list(parts.into_iter().filter(|part| part.0 > 0).map(clause));
    match tasks(|placed| placed.running()) {
        _ if placement.cluster.services.is_empty() => {
            "There are no services yet: add a stack file, or type a constraint.".to_owned()
        }
        _ if placement.nodes().is_empty() => "There are no nodes to place anything on.".to_owned(),
        _ if placement.cluster.leaderless => {
            "The managers have lost their majority, so no task is started or moved.".to_owned()
        }
        _ if !told.is_empty() => format!("{told}."),
        0 if services(&|placed| placed.demand.completed > 0) > 0 => "Every job has completed.".to_owned(),
        0 => "No tasks are asked for.".to_owned(),
        1 => "The one task finds a node.".to_owned(),
        all => format!("All {all} tasks find a node."),
    }
}

/// `luck` ends the sentence about the outcome that is shown, if there is one to speak of.
pub(super) fn assumptions(placement: &Placement, luck: Option<String>) -> Vec<Assumption> {
    let any = |wanted: fn(Placed<'_>) -> bool| placement.services().any(wanted);
    let is_dry_run = any(|placed| placed.rejection().is_none()) && !any(|placed| placed.service.deployed.is_some());
    let empty = "The nodes start empty; add `docker stack ps` output to count what runs already.";
    let lacks_platforms = any(|placed| matches!(placed.service.origin, ServiceForm::Stack | ServiceForm::Command));
    let anywhere = "Each image is taken to run on every node's platform; only `docker service inspect` shows that.";
    let mut assumptions = Vec::new();
    let mut assume = |topic: Topic, text: &str| assumptions.push(Assumption { topic, text: text.to_owned() });
    if is_dry_run {
        assume(Topic::State, empty);
    }
    if let Some(shown) = luck {
        assume(Topic::Other, &format!("Swarm breaks ties at random. One outcome is shown{shown}."));
    }
    if lacks_platforms && has_mixed_platforms(placement) {
        assume(Topic::Other, anywhere);
    }
    assumptions
}

/// What is shown of the other outcomes, if there may be any.
fn luck(placement: &Placement) -> Option<String> {
    let ranges = || placement.services().map(Placed::ranges);
    let varies = |ranges: &Ranges| ranges.nodes.iter().any(|range| !range.is_certain());
    match ranges().find_map(|ranges| if let Basis::Sampled(runs) = ranges.basis { Some(runs) } else { None }) {
        _ if placement.scope == Scope::OneOutcome => Some(", without the ranges".to_owned()),
        Some(runs) => Some(format!("; some ranges come from {runs} sampled ones, and may miss a rare one")),
        None if !ranges().any(|ranges| ranges.basis == Basis::Exact && varies(ranges)) => None,
        None if placement.services().any(Placed::is_in_doubt) => {
            Some("; where the input lacks facts, the ranges may be wider than need be".to_owned())
        }
        None => Some(", with the exact range of all".to_owned()),
    }
}

fn has_mixed_platforms(placement: &Placement) -> bool {
    let active = placement.cluster.nodes.iter().filter(|node| node.takes_tasks());
    !active.filter_map(|node| node.platform.as_ref()).map(|own| (&own.os, image_name(&own.architecture))).all_equal()
}

pub fn features(placement: &Placement) -> Vec<Feature> {
    let any = |wanted: fn(Placed<'_>) -> bool| placement.services().any(wanted);
    let found = [
        (Feature::Reservations, placement.takers.iter().any(|takers| !takers.is_empty())),
        (Feature::Spread, any(|placed| !placed.demand.fit.spread.labels.is_empty())),
        (Feature::Updates, any(|placed| placed.service.deployed.is_some() || placed.roster().progress.is_some())),
    ];
    found.into_iter().filter_map(|(feature, is_there)| is_there.then_some(feature)).collect()
}

pub fn inventory(placement: &Placement) -> Inventory {
    let cluster = &placement.cluster;
    let mut attributes = Vec::new();
    for owner in [LabelOwner::Engine, LabelOwner::Node] {
        let labels = cluster.nodes.iter().filter_map(|node| owner.labels(node)).flat_map(Labels::pairs);
        let names = labels.map(|(name, _)| name.as_str()).sorted_unstable().dedup().collect_vec();
        attributes.extend(names.iter().map(|name| format!("{}{name}", owner.prefix())));
    }
    let constraints = cluster.services.iter().flat_map(|service| &service.constraints);
    let constraints = constraints.map(|written| written.text.as_str()).sorted_unstable().dedup().collect_vec();
    let is_grouping = |name: &&String| {
        let key = Key::parse(name);
        let mut up = cluster.nodes.iter().filter(|node| node.state != State::Down);
        up.any(|node| key.value_on(node).is_some_and(|value| !value.is_empty()))
    };
    let scalable = placement.services().filter(|placed| placed.can_be_scaled());
    Inventory {
        groupings: attributes.iter().filter(is_grouping).cloned().collect(),
        scalable: scalable.map(|placed| placed.name().to_owned()).collect(),
        nodes: (cluster.nodes.iter())
            .map(|node| InventoryNode { name: node.name.to_string(), state: node.condition().to_owned() })
            .collect(),
        resources: cluster.services.iter().map(|service| service.name.to_string()).collect(),
        constraints: constraints.into_iter().map(str::to_owned).collect(),
        attributes,
        ..Inventory::default()
    }
}
