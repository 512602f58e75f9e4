//! Which requirements keep a service off which nodes, and how to say so in one clause.

use std::cmp::Reverse;

use base::words::{alternatives, list};
use itertools::Itertools;

use crate::answers::placement::Placed;
use crate::answers::requirement::{Probe, Requirement, When};
use crate::model::filter::Filter;
use crate::model::policy::Abandonment;
use crate::model::verdict::FilterResult;

/// A requirement, with the nodes that it is held against.
pub(super) struct Cause<'a> {
    pub requirement: Requirement<'a>,
    pub nodes: Vec<usize>,
}

/// Each requirement that some of `nodes` meet with such a verdict, those with most nodes first.
pub(super) fn causes<'a>(
    placed: Placed<'a>,
    when: When<'_>,
    nodes: &[usize],
    wanted: fn(FilterResult) -> bool,
) -> Vec<Cause<'a>> {
    let probe = Probe { placed, when };
    let cause = |requirement: Requirement<'a>| {
        let nodes = nodes.iter().copied().filter(|&node| wanted(probe.judge(requirement, node))).collect();
        Cause { requirement, nodes }
    };
    let causes = placed.requirements().into_iter().map(cause).filter(|cause| !cause.nodes.is_empty());
    causes.sorted_by_key(|it| Reverse(it.nodes.len())).collect_vec()
}

/// What keeps further tasks off the nodes. If some nodes could be used but for a lack of room, that lack is held
/// only against them.
pub(super) fn obstacles(placed: Placed<'_>) -> Vec<Cause<'_>> {
    let waits = |node: &usize| placed.waits_on(*node) || !placed.demand.is_global() || placed.asked() == 0;
    let nodes: Vec<usize> = placed.placement.nodes().filter(waits).collect();
    let any_usable = nodes.iter().any(|&node| placed.may_use(node));
    let mut causes = causes(placed, When::After, &nodes, |verdict| !verdict.admits());
    for cause in causes.iter_mut().filter(|cause| matches!(cause.requirement, Requirement::Resource(..))) {
        if any_usable || cause.nodes.len() < nodes.len() {
            cause.nodes.retain(|&node| placed.may_use(node));
        }
    }
    causes.retain(|cause| !cause.nodes.is_empty());
    // A constraint that leaves some nodes is doing its job, so it comes last.
    let is_last =
        |cause: &Cause<'_>| cause.requirement.filter() == Filter::Constraint && cause.nodes.len() < nodes.len();
    causes.sort_by_key(is_last);
    causes
}

/// Why fewer tasks run than were asked for, in a clause.
pub(super) fn why_short(placed: Placed<'_>, obstacles: &[Cause<'_>]) -> String {
    let (cluster, census) = (&placed.placement.cluster, placed.demand.census);
    match placed.demand.abandonment {
        _ if cluster.nodes.is_empty() => "the input holds no nodes".to_owned(),
        _ if cluster.leaderless => "the managers have lost their majority, so nothing is scheduled".to_owned(),
        _ if placed.service.stranded().is_some() => {
            "the task list shows it pending, and its settings were not given".to_owned()
        }
        _ if census.pending > census.stranded => shortfall(placed, obstacles),
        _ if census.stranded > 0 => STRANDED.to_owned(),
        Some(abandonment) => why_abandoned(abandonment),
        None if census.silent > 0 => SILENT_JOB.to_owned(),
        None => shortfall(placed, obstacles),
    }
}

const STRANDED: &str = "Swarm drops a task that is still pending just after its service has changed, \
    and only `docker service update --force` replaces it";

pub(super) const SILENT_JOB: &str =
    "a job's task on a node that is down is not replaced until the node is back or removed";

pub(super) fn why_abandoned(abandonment: Abandonment) -> String {
    match abandonment {
        Abandonment::Never => "its restart condition is `none`, so a task that is stopped is not replaced".to_owned(),
        Abandonment::Completed => {
            "a task has exited with status 0, and only the restart condition `any` restarts such a task".to_owned()
        }
        Abandonment::AttemptsSpent(most) => {
            format!("its `max_attempts` of {most} is spent, and drains and lost nodes count towards that")
        }
    }
}

/// The obstacles in a clause. Those that rule out every node are all named, since each is enough alone.
pub(super) fn shortfall(placed: Placed<'_>, obstacles: &[Cause<'_>]) -> String {
    let total: Vec<&Cause<'_>> = obstacles.iter().filter(|cause| cause.nodes.len() == placed.tasks.len()).collect();
    if !total.is_empty() {
        return list(total.iter().map(|cause| cause.of_all(placed)));
    }
    // The nodes that the constraints allow are the ones that the author had in mind.
    let allowed = |node: &usize| placed.demand.fit.fixed[*node].get(Filter::Constraint).admits();
    let narrowed =
        obstacles.iter().map(|cause| Cause { nodes: cause.nodes.iter().copied().filter(allowed).collect(), ..*cause });
    let mut clauses: Vec<String> =
        narrowed.filter(|cause| !cause.nodes.is_empty()).take(4).map(|cause| cause.clause(placed)).collect();
    if clauses.is_empty() {
        return format!(
            "no node meets {} together",
            list(placed.constraints().map(|(_, written)| base::conceal::constraint(written.text.trim())))
        );
    }
    if !placed.demand.is_global() && !placed.placement.nodes().all(|node| allowed(&node)) {
        clauses.push("its constraints rule out the rest".to_owned());
    }
    clauses.join("; ")
}

impl Cause<'_> {
    /// Such as `alder and birch do not have 2 GiB of memory free`.
    pub(super) fn clause(&self, placed: Placed<'_>) -> String {
        format!("{} {}", placed.placement.cluster.node_list(self.nodes.iter().copied()), self.predicate(placed))
    }

    /// Whether the service's own tasks hold some of what is lacking.
    pub(super) fn is_held_by(&self, placed: Placed<'_>) -> bool {
        self.nodes.iter().any(|&node| match self.requirement {
            Requirement::Resource(need, _) => placed.holding(need.resource, node, placed.tasks[node]) > 0,
            Requirement::Cap(..) => true,
            Requirement::ClusterVolume(_) => placed.tasks[node] > 0,
            _ => false,
        })
    }

    /// The clause without its nodes.
    pub(super) fn predicate(&self, placed: Placed<'_>) -> String {
        let asked = placed.asks(self.requirement);
        let [is, does, has] = if self.nodes.len() == 1 { ["is", "does", "has"] } else { ["are", "do", "have"] };
        match self.requirement {
            Requirement::Ready => {
                let condition = |&node: &usize| placed.placement.cluster.nodes[node].condition();
                format!("{is} {}", alternatives(self.nodes.iter().map(condition).sorted_unstable().dedup()))
            }
            Requirement::Resource(..) => format!("{does} not have {asked} free"),
            Requirement::Constraint(..) => format!("{does} not meet {asked}"),
            Requirement::Cap(cap, _) => format!("{has} reached its limit of {cap} per node"),
            Requirement::ClusterVolume(_) => format!("cannot have {asked}"),
            _ => format!("{does} not have {asked}"),
        }
    }

    fn of_all(&self, placed: Placed<'_>) -> String {
        let asked = placed.asks(self.requirement);
        match self.requirement {
            Requirement::Ready => "no node is ready and active".to_owned(),
            Requirement::Resource(..) => format!("no node has {asked} free"),
            Requirement::Constraint(..) => format!("no node meets {asked}"),
            Requirement::Cap(cap, _) => format!("every node has reached its limit of {cap} per node"),
            Requirement::ClusterVolume(_) => format!("no node can have {asked}"),
            _ => format!("no node has {asked}"),
        }
    }
}
