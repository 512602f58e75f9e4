//! The placement in full, for programs to read.

use std::sync::Arc;

use base::conceal;
use report::{DryRun, Finding, GroupRun, NodeRun, RangeBasis, ServiceRun};

use crate::answers::placement::{LoadBefore, LoadReplay, Placed, Placement, Scope};
use crate::model::settings::settings;
use crate::schedule::range::Basis;

pub fn dry_run(placement: &Placement, findings: Vec<Finding>) -> DryRun {
    let mut replay = LoadReplay::new(placement);
    let names: Vec<Arc<str>> = placement.cluster.nodes.iter().map(|node| node.name.as_str().into()).collect();
    let run = |placed: Placed<'_>| service_run(placed, replay.before(placed.index), &names);
    let stack = placement.cluster.stack.as_deref().map(str::to_owned);
    DryRun { stack, services: placement.services().map(run).collect(), findings }
}

fn service_run(placed: Placed<'_>, moment: &LoadBefore, names: &[Arc<str>]) -> ServiceRun {
    let rejection = placed.rejection().or(placed.refused_update());
    let error = rejection.map(|rejection| rejection.verbatim.as_ref().unwrap_or(&rejection.words).clone());
    let mut settings = settings(placed.service);
    for constraint in settings.constraints.iter_mut().flatten() {
        *constraint = conceal::constraint(constraint).into();
    }
    ServiceRun {
        name: placed.name().to_owned(),
        mode: placed.service.mode.name(),
        settings,
        running: placed.running(),
        pending: placed.pending(),
        running_range: placed.running_range().ends(),
        pending_range: placed.ranges().pending.ends(),
        update: placed.update(),
        ranges: match placed.ranges().basis {
            _ if placed.placement.scope == Scope::OneOutcome => RangeBasis::Skipped,
            Basis::Exact => RangeBasis::Exact,
            Basis::Sampled(_) => RangeBasis::Sampled,
            Basis::Bounded => RangeBasis::Bounded,
        },
        message: placed.message(),
        nodes: if placed.rejection().is_some() { Vec::new() } else { node_runs(placed, moment, names) },
        spread_groups: if placed.rejection().is_some() { Vec::new() } else { group_runs(placed) },
        error,
    }
}

fn node_runs(placed: Placed<'_>, moment: &LoadBefore, names: &[Arc<str>]) -> Vec<NodeRun> {
    let ranges = &placed.ranges().nodes;
    let run = |node: usize| {
        let verdicts = placed.verdicts(moment, node);
        NodeRun {
            name: names[node].clone(),
            fails: verdicts.failed(),
            unknown: verdicts.open(),
            tasks: placed.tasks[node],
            range: ranges[node].ends(),
            message: placed.message_on(node).map(Box::from),
        }
    };
    placed.placement.nodes().map(run).collect()
}

fn group_runs(placed: Placed<'_>) -> Vec<GroupRun> {
    let spread = &placed.demand.fit.spread;
    if !spread.is_known {
        return Vec::new();
    }
    let mut values = Vec::new();
    let groups = spread.groups.iter().enumerate().skip(1).map(|(index, group)| {
        values.truncate(group.depth - 1);
        values.push(spread.shown_value(index).into());
        let (tasks, range) = (spread.total(index, placed.tasks), placed.ranges().groups[index].ends());
        GroupRun { values: values.clone(), tasks, range }
    });
    groups.collect()
}
