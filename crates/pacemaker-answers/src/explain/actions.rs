//! What the plan adds to the scores: actions that are blocked, and restarts and stops that no placement calls for.

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::plan::{Entry, FencingFault, Reason, Stall};
use report::{Change, Verb};

use super::cause_wording::cite;
use super::inquiry::Inquiry;
use super::obstacle::Aim;
use super::{Explainer, Fact, Topic};
use crate::plan::{ChainLink, PlanWording};
use crate::{fencing_words, quorum_words};

/// The most links of a chain that are told. Its root is always among them.
const LONGEST_CHAIN: usize = 40;

impl<'a> Explainer<'a> {
    /// The line of the plan that most needs explaining beyond the scores, if there is one.
    pub(super) fn notable_entry(self, resource: ResourceId, node: Option<NodeId>) -> Option<&'a Entry> {
        let plan = self.analysis.plan().ok()?;
        let is_there = |entry: &&Entry| {
            let mut ends = [entry.from, entry.to].into_iter().flatten();
            node.is_none_or(|node| ends.any(|at| self.site(at) == self.site(node)))
        };
        let is_own_doing = |entry: &Entry| {
            plan.root_cause(entry).is_none_or(|(reason, of)| {
                matches!(reason, Reason::Placement | Reason::Unplaced | Reason::NotPromoted)
                    && of.is_some_and(|id| self.cluster.root(id) == self.cluster.root(resource))
            })
        };
        let is_unforeseen = |entry: &&Entry| match entry.verb {
            Verb::Restart | Verb::Recover | Verb::Reload | Verb::RePromote => true,
            // It has a node, so the scores alone would say that it starts.
            Verb::Start if entry.is_stuck() && entry.resource == resource && self.placed(resource).is_some() => true,
            _ if entry.is_stuck() => !is_own_doing(entry),
            Verb::Stop => self.placed(entry.resource).is_some_and(|at| entry.from == Some(at)) && !is_own_doing(entry),
            Verb::Demote => {
                self.assignment.state.resources[entry.resource].next_role == Role::Promoted || !is_own_doing(entry)
            }
            _ => false,
        };
        // A stop that waits for fencing ranks after the start that it holds up, which is what people ask about.
        let is_left_to_fencing = |entry: &Entry| entry.awaits_fencing() && entry.to.is_none();
        let entries = self.cluster.primitives_in(resource).flat_map(|id| plan.entries_of(id));
        let entries = entries.filter(is_there).filter(is_unforeseen);
        entries.min_by_key(|entry| {
            let is_of_promoted = entry.next_role == Role::Promoted;
            (!entry.is_stuck(), is_left_to_fencing(entry), !is_of_promoted, entry.verb != Verb::Recover)
        })
    }

    /// Why the node is to be fenced, and what keeps the devices from it.
    fn failed_fencing(self, node: NodeId) -> Vec<Fact> {
        [self.fencing(node)].into_iter().chain(self.out_of_reach(node).map(Fact::aside)).collect()
    }

    pub(super) fn out_of_reach(self, node: NodeId) -> Option<Fact> {
        let why = fencing_words::why_unreached(self.cluster, node, self.analysis.fencer().gap(node)?);
        Some(Fact::new(format!("It cannot be, as {why}.")).and(fencing_words::UNBLOCKING).gist(why))
    }

    /// Whether the plan keeps the resource from where the scores put it.
    pub(super) fn is_held_up(self, resource: ResourceId) -> bool {
        self.notable_entry(resource, None).is_some_and(|entry| entry.is_stuck() || entry.verb == Verb::Stop)
    }

    pub(super) fn stops(self, resource: ResourceId) -> &'static str {
        let is_stuck =
            self.notable_entry(resource, None).is_some_and(|entry| entry.is_stuck() && entry.verb == Verb::Stop);
        if is_stuck { "should stop" } else { "stops" }
    }

    /// Such as `db cannot start on alder`. It names the group or clone only if the entry is that of its first member.
    pub(super) fn happening(self, about: ResourceId, entry: &Entry) -> String {
        let is_whole = self.lead(self.unit_of(entry.resource).unwrap_or(about)) == entry.resource;
        let name = self.name(if is_whole { about } else { entry.resource });
        let (does, to_do) = match entry.verb {
            Verb::Start => ("starts", "start"),
            Verb::Stop => ("stops", "stop"),
            Verb::Restart => ("restarts", "restart"),
            Verb::Recover => ("is recovered", "be recovered"),
            Verb::Reload => ("reloads", "reload"),
            Verb::Promote => ("is promoted", "be promoted"),
            Verb::Demote => ("is demoted", "be demoted"),
            Verb::RePromote => ("is demoted and promoted again", "be promoted again"),
            _ => ("moves", "move"),
        };
        let route = match (entry.from, entry.to) {
            (Some(from), Some(to)) if from != to => format!("from {} to {}", self.node_name(from), self.node_label(to)),
            (from, to) => self.on(to.or(from).as_slice()),
        };
        if entry.is_stuck() { format!("{name} cannot {to_do} {route}") } else { format!("{name} {does} {route}") }
    }
}

impl Inquiry<'_> {
    /// The plan's chain of causes, carried on into the scores where it ends in them.
    pub(super) fn behind(&mut self, about: ResourceId, entry: &Entry) -> Vec<Fact> {
        let ex = self.ex;
        let mut links = PlanWording::of(ex.analysis).map(|plan| plan.why(entry)).unwrap_or_default();
        let Some(root) = links.pop() else { return Vec::new() };
        let next_ones: Vec<Option<ResourceId>> =
            links.iter().skip(1).chain([&root]).map(|link| link.resource).collect();
        self.visiting(about, |inquiry| {
            let steps = links.iter().zip(next_ones).take(LONGEST_CHAIN).rev();
            let root = inquiry.root(&root);
            vec![steps.fold(root, |cause, (link, next)| inquiry.link(entry, link, next).because([cause]))]
        })
    }

    fn link(&self, entry: &Entry, link: &ChainLink, next: Option<ResourceId>) -> Fact {
        let ex = self.ex;
        let fact = match link.reason {
            Reason::Ordering(id) => cite(&ex.cluster.cib.constraints[id], link.text.clone()),
            Reason::Colocation(id) => ex.colocation_fact(id, link.text.clone()),
            _ => Fact::new(link.text.clone()).at(link.span),
        };
        let is_named = |&id: &ResourceId| id != entry.resource || ex.topic == Topic::Node;
        let who = link.resource.filter(is_named).map_or("it", |id| self.it(ex.name(id)));
        let fact = Fact { subject: next.map(|id| ex.name(id).to_owned()), ..fact.stated() };
        match next.map(|id| ex.name(id)) {
            Some(other) if link.is_wait && entry.is_stuck() => {
                fact.link(format!("{who} waits for {other}"), format!(" and so for {other}"))
            }
            Some(other) if link.is_wait => fact.link(format!("{who} needs {other}"), format!(" and so {other}")),
            _ => fact.link(&link.brief, format!(" after {}", link.brief)),
        }
    }

    fn root(&mut self, link: &ChainLink) -> Fact {
        let ex = self.ex;
        let fact = Fact::new(link.text.clone()).at(link.span).stated();
        match (link.reason, link.resource) {
            (Reason::Unplaced, Some(id)) => fact.leading_to(self.kept_off(id, &ex.candidates(id), Aim::Run)),
            (Reason::NotPromoted, Some(id)) => {
                let nodes = link.node.map_or_else(|| ex.candidates(id), |node| vec![node]);
                fact.because(self.kept_off(ex.cluster.root(id), &nodes, Aim::Promote))
            }
            (Reason::Placement, Some(id)) => {
                let left = ex.current(id).filter(|&node| ex.placed(id) != Some(node));
                fact.leading_to(self.kept_off(id, left.as_slice(), Aim::Run))
            }
            (Reason::Failure(id), _) => Fact { gist: fact.gist, ..ex.failure_in_full(&ex.before.failures[id]) },
            (Reason::Unmanaged, Some(id)) => ex.unmanaged(id).stated(),
            (Reason::NoQuorum, _) => {
                let policy = ex.cluster.options.get("no-quorum-policy").unwrap_or("stop, the default");
                let count = quorum_words::why_no_quorum(&ex.analysis.environment);
                let count = count.map(|why| format!("It has {why}. ")).unwrap_or_default();
                fact.and(format!("{count}Its no-quorum-policy is {policy}.")).undo(Change::Quorum { present: true })
            }
            (Reason::NodeLost(node) | Reason::CannotFence(node) | Reason::NodeOffline(node), _) => {
                let fact = fact.undo(Change::Online { node: ex.node_name(node).to_owned() });
                if ex.before.nodes[node].unclean { fact.because([ex.fencing(node)]) } else { fact }
            }
            (Reason::Stall(Stall::Fencing(node, FencingFault::Unfencing)), _) => {
                let why = |gap| {
                    Fact::new(format!("It cannot be, as {}.", fencing_words::why_unreached(ex.cluster, node, gap)))
                };
                fact.because(ex.analysis.fencer().unfencing_gap(node).map(why))
            }
            (Reason::Stall(Stall::Fencing(node, _)), _) => {
                let fact = fact.because(ex.failed_fencing(node));
                let undo = Change::Online { node: ex.node_name(node).to_owned() };
                if ex.before.nodes[node].online { fact } else { fact.undo(undo) }
            }
            (Reason::Stall(Stall::Unmanaged(id)), _) => {
                let fact = fact.and("Pacemaker lists the actions that wait, and never runs them.");
                fact.because([ex.unmanaged(id).stated()])
            }
            (Reason::Stall(stall @ (Stall::Loop(id) | Stall::Wait(id, _))), _) => {
                let fact = cite(&ex.cluster.cib.constraints[id], link.text.clone());
                let blockage = PlanWording::of(ex.analysis).and_then(|plan| plan.why_stalled(stall));
                let fact = fact.stated().and("Pacemaker lists the actions that wait, and never runs them.");
                fact.because(blockage.map(|link| self.root(&link)))
            }
            (Reason::DefinitionChanged, _) => {
                fact.and("The history keeps only a digest of the old ones, so it does not tell which.")
            }
            _ => fact,
        }
    }
}
