//! The plan as it is published.

mod chain;
mod wording;

use base::span::Span;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::Viewpoint;
use pacemaker_cib::ids::NodeId;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::plan::graph::ActionFact;
use pacemaker_scheduler::plan::{Entry, Fencing, FencingFault, Plan, Reason, Shutdown, Stall};
use pacemaker_scheduler::schedule::Schedule;
use report::{Action, Locator, Verb};

pub use self::chain::ChainLink;
use crate::fencing_words::failed_fencing_warning;
use crate::phrase::Phrase;

/// Puts a plan, and the causes behind it, in words.
#[derive(Clone, Copy)]
pub struct PlanWording<'a> {
    pub plan: &'a Plan,
    pub schedule: &'a Schedule,
}

impl PlanWording<'_> {
    pub fn report(&self, locator: &Locator) -> report::Plan {
        // Pacemaker's summary leaves out an unfencing for which only the node's digests call.
        let omits = self.imitates_simulator() && self.schedule.cluster.cib.has(Behaviour::OutdatedUnfencingIsUnlisted);
        let is_listed = |it: &&Fencing| !omits || !matches!(it.reason, Reason::UnfencingOutdated(_));
        let fencings = self.plan.fencings.iter().filter(is_listed).map(|fencing| self.fencing_line(fencing));
        let entries = self.plan.entries.iter().zip(self.plan.stop_waves());
        let entries = entries.map(|(entry, stop_wave)| self.entry_line(entry, stop_wave));
        let shutdowns = self.plan.shutdowns.iter().map(|shutdown| self.shutdown_line(shutdown));
        let lines = fencings.chain(entries).chain(shutdowns);
        let mut actions: Vec<Action> =
            lines.map(|(action, span)| Action { place: locator.place(span), ..action }).collect();
        actions.sort_by_key(|it| it.wave);
        let notices =
            [failed_fencing_warning(self.plan, &self.schedule.cluster), self.plan.missing_probes(self.schedule)];
        let findings =
            self.plan.diagnostics.iter().chain(notices.iter().flatten()).map(|it| locator.finding(it)).collect();
        report::Plan::of(actions, findings)
    }

    fn imitates_simulator(&self) -> bool {
        self.schedule.cluster.cib.viewpoint == Viewpoint::Simulator
    }

    fn entry_line(&self, entry: &Entry, stop_wave: Option<usize>) -> (Action, Span) {
        let resource = &self.schedule.cluster.resources[entry.resource];
        let name = |node: NodeId| self.schedule.cluster.nodes[node].name.to_string();
        let (reason, span) = entry.cause.and_then(|cause| self.reason(cause)).unzip();
        let action = Action {
            verb: entry.verb,
            name: resource.name.to_string(),
            nodes: route(entry, &self.schedule.cluster),
            from: entry.from.map(name),
            to: entry.to.map(name),
            reason,
            blocked: entry.blocked,
            stalls: entry.stalls(),
            interrupts: entry.interrupts,
            wave: entry.wave,
            stop_wave,
            side: None,
            place: None,
        };
        (action, span.filter(|span| !span.is_nowhere()).unwrap_or(resource.definition.span))
    }

    fn fencing_line(&self, fencing: &Fencing) -> (Action, Span) {
        let (node, why) = (&self.schedule.cluster.nodes[fencing.node], self.why_fenced(fencing));
        let reason = match fencing.stall {
            Some(Stall::Fencing(failed, FencingFault::Unfencing)) if failed == fencing.node => {
                format!("{}, but that fails", why.text)
            }
            Some(Stall::Fencing(failed, _)) if failed == fencing.node => {
                format!("{}, but it cannot be fenced", why.text)
            }
            Some(Stall::Fencing(failed, _)) => {
                format!("{}, but {} must be fenced first", why.text, self.schedule.cluster.nodes[failed].name)
            }
            _ if fencing.blocked => format!("{}, but it cannot be stopped", why.text),
            _ => why.text.to_string(),
        };
        let action = Action {
            verb: Verb::Fence,
            name: node.name.to_string(),
            nodes: fencing.method.name().to_owned(),
            reason: Some(reason),
            // Pacemaker's summary never marks a fencing as blocked.
            blocked: !self.imitates_simulator()
                && (fencing.blocked || matches!(fencing.stall, Some(Stall::Fencing(..)))),
            interrupts: fencing.takes_node_down() && self.schedule.state.nodes[fencing.node].online,
            wave: fencing.wave,
            ..Action::default()
        };
        (action, if why.span.is_nowhere() { node.span } else { why.span })
    }

    fn shutdown_line(&self, shutdown: &Shutdown) -> (Action, Span) {
        let node = &self.schedule.cluster.nodes[shutdown.node];
        let hindrances = [ActionFact::Blocked(shutdown.action), ActionFact::Stalled(shutdown.action)];
        let hindrance = hindrances.into_iter().find(|&fact| self.plan.graph.why(fact).is_some());
        let action = Action {
            verb: Verb::Shutdown,
            name: node.name.to_string(),
            reason: hindrance.and_then(|fact| self.reason(fact)).map(|(reason, _)| reason),
            blocked: shutdown.blocked,
            stalls: hindrance.is_some() && !shutdown.blocked,
            wave: shutdown.wave,
            ..Action::default()
        };
        (action, node.span)
    }

    /// The nearest cause, and the root if that is something else.
    fn reason(&self, fact: ActionFact) -> Option<(String, Span)> {
        let (first, root) = self.ends(fact);
        let first = first.filter(|link| !link.brief.is_empty())?;
        let Some(root) = root.filter(|root| root.reason != Reason::Placement) else {
            return Some((first.brief, first.span));
        };
        let text = match root.text {
            Phrase::About { subject, predicate } if first.awaited.as_ref() == Some(&subject) => {
                format!("{}, which {predicate}", first.brief)
            }
            text => format!("{}: {text}", first.brief),
        };
        Some((text, first.span))
    }
}

/// The nodes and roles, as the Transition Summary has them in brackets.
pub fn route(entry: &Entry, cluster: &Cluster) -> String {
    let name = |node: Option<NodeId>| node.map_or("", |node| &cluster.nodes[node].name);
    let (from, to) = (name(entry.from), name(entry.to));
    let [role, next_role] = [entry.role, entry.next_role].map(|role| role.name(cluster.cib.behaviours));
    let shows_role = entry.role > Role::Started || entry.next_role == Role::Promoted;
    let stays = entry.to.is_none() || entry.from == entry.to;
    match (entry.from, shows_role) {
        (None, true) => format!("{role} -> {next_role} {to}"),
        (None, false) => to.to_owned(),
        _ if role != next_role && entry.from == entry.to => format!("{role} -> {next_role} {from}"),
        (_, true) if stays => format!("{role} {from}"),
        (_, false) if stays => from.to_owned(),
        _ if role != next_role => format!("{role} {from} -> {next_role} {to}"),
        (_, true) => format!("{from} -> {to} {role}"),
        (_, false) => format!("{from} -> {to}"),
    }
}
