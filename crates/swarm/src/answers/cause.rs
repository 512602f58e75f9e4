//! Which requirements keep a service off which nodes, and how to say so in one clause.

use std::cmp::Reverse;

use base::words::{alternatives, list};
use itertools::Itertools;

use crate::answers::placement::Placed;
use crate::answers::requirement::{Probe, Requirement, When};
use crate::model::filter::Filter;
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

/// The obstacles in a clause. Those that rule out every node are all named, since each is enough alone.
pub(super) fn shortfall(placed: Placed<'_>, obstacles: &[Cause<'_>]) -> String {
    let total: Vec<&Cause<'_>> = obstacles.iter().filter(|cause| cause.nodes.len() == placed.tasks.len()).collect();
    if !total.is_empty() {
        return list(total.iter().map(|cause| cause.of_all(placed)));
    }
    // The nodes that the constraints allow are the ones that the author had in mind.
    let allowed = |node: &usize| placed.demand.fixed[*node].get(Filter::Constraint).admits();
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
            _ => format!("no node has {asked}"),
        }
    }
}
