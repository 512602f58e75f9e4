//! Why a resource is where it is.
//!
//! The board's steps give typed obstacles (`obstacle`). An `Inquiry` follows those from resource to resource and words
//! each as a `Fact`. `reply` picks the question and makes the headline from the facts' gists.

mod actions;
mod ban_wording;
mod cause_wording;
mod circumstances;
mod collective;
mod contest;
mod fact;
mod gist;
mod graph;
mod inquiry;
mod modelled;
mod names;
mod node;
pub mod obstacle;
mod obstacle_wording;
mod preference;
mod reply;
mod rules;
mod steps;
pub mod terms;
mod trigger;
mod whereabouts;

use base::diagnostic::Diagnostic;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::time::Instant;
use pacemaker_scheduler::assign::Assignment;
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::State;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::situation::Situation;
use report::{Change, Explanation, Locator, Outcome};

use self::reply::Reply;
use crate::quorum_words;

pub use fact::Fact;
pub use obstacle::ObstacleKind;

/// The lines that an answer may take before its detail is unfolded.
const SCREEN: usize = 30;
/// For how many of the coming lapses the scheduler is run again.
const MOST_FORECASTS: usize = 3;

/// Puts questions to one analysis.
#[derive(Clone, Copy)]
pub struct Explainer<'a> {
    analysis: &'a Analysis,
    cluster: &'a Cluster,
    /// The state before anything is placed.
    before: &'a State,
    assignment: &'a Assignment,
    past: Option<Past<'a>>,
    topic: Topic,
    telling: Telling,
}

/// How the analysed situation came about, which a CIB does not record.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub given: &'a Situation,
    pub changes: &'a [Change],
}

/// Where the words will stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Telling {
    /// Above evidence that spells out Pacemaker's terms.
    Answer,
    /// By themselves, in the story of an incident.
    Story,
}

/// What a question is about, and so what "it" stands for in the headline.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Resource,
    Node,
}

impl<'a> Explainer<'a> {
    pub fn new(analysis: &'a Analysis) -> Explainer<'a> {
        let Schedule { cluster, state, assignment, .. } = &analysis.schedule;
        Explainer {
            analysis,
            cluster,
            before: state,
            assignment,
            past: None,
            topic: Topic::Resource,
            telling: Telling::Answer,
        }
    }

    pub fn knowing(self, past: Past<'a>) -> Explainer<'a> {
        Explainer { past: Some(past), ..self }
    }

    pub(crate) fn for_a_story(self) -> Self {
        Explainer { telling: Telling::Story, ..self }
    }

    /// Answers about a resource or a node. A remote node has the name of its connection: that name means the node
    /// while it is down, or if it is given twice.
    pub fn ask(self, name: &str, node: Option<&str>, locator: &Locator) -> Result<Explanation, Diagnostic> {
        let on = node.map(|node| self.find_node(node)).transpose()?;
        let resource = self.find(name);
        let is_meant = |&named: &NodeId| match on {
            Some(on) => on == named,
            None => resource.is_err() || self.before.nodes[named].unclean || self.is_staying_down(named),
        };
        match self.cluster.node_named(name).filter(is_meant) {
            Some(node) => Ok(self.publish(self.node_reply(node), None, locator)),
            None => match quorum_words::last_resets(&self.analysis.environment) {
                Some(resets) => resource.map(|_| Explanation {
                    headline: format!("{name} runs nowhere, because no node is left: {resets}."),
                    ..Explanation::default()
                }),
                None => Ok(self.explain(resource?, on, locator)),
            },
        }
    }

    fn is_staying_down(self, node: NodeId) -> bool {
        let connection = self.cluster.nodes[node].connection();
        !self.before.nodes[node].online && connection.is_some_and(|id| self.placed(id).is_none())
    }

    /// Why the resource is where it is or, given a node, why it is or is not there.
    pub fn explain(self, resource: ResourceId, node: Option<NodeId>, locator: &Locator) -> Explanation {
        let reply = self.reply(resource, node).now_that(self.why_now(resource));
        let forecast = self.forecast(resource, &reply.facts);
        self.publish(reply, forecast, locator)
    }

    /// Why the resource moves, starts, stops, restarts or changes its role, and why now, as a clause that calls it "it".
    pub fn cause(self, resource: ResourceId) -> Option<String> {
        self.reply(resource, None).now_that(self.why_now(resource)).reason
    }

    fn publish(self, mut reply: Reply, forecast: Option<Fact>, locator: &Locator) -> Explanation {
        let headline = reply.headline();
        let contest =
            reply.duel.as_ref().filter(|duel| duel.is_worth_showing()).map(|duel| self.contest(duel, locator));
        let taken = fact::lines(&headline) + contest.as_ref().map_or(0, |contest| contest.terms.len() + 3);
        fact::fit(&mut reply.facts, SCREEN.saturating_sub(taken));
        let evidence = reply.facts.into_iter().chain(forecast).map(|fact| fact.publish(locator)).collect();
        Explanation { headline, evidence, contest }
    }

    /// Whether the state alone keeps the resource away, so that no missing constraint could change the answer.
    pub fn is_conclusive(self, resource: ResourceId, node: Option<NodeId>) -> bool {
        let reply = self.reply(resource, node);
        let kinds = || reply.facts.iter().flat_map(Fact::walk).filter_map(|fact| Some(fact.obstacle?.kind));
        let fate = self.analysis.fate(self.cluster.root(resource));
        reply.is_denial
            && (node.is_some_and(|node| fate.now.iter().all(|post| post.node != node)) || fate.now == fate.next)
            && !self.cluster.cib.status.shown.is_fencing_presumed
            && kinds().next().is_some()
            && kinds().all(|kind| !matches!(kind, ObstacleKind::Ban(Cause::ShownStopped) | ObstacleKind::BelowZero))
    }

    pub fn headline(self, resource: ResourceId, node: Option<NodeId>) -> String {
        self.reply(resource, node).headline()
    }

    /// The part of the headline that follows "because".
    pub fn reason(self, resource: ResourceId, node: Option<NodeId>) -> Option<String> {
        self.reply(resource, node).reason
    }

    /// The what-ifs that take the answer's causes away, each before those of the causes behind it.
    pub fn undoings(self, resource: ResourceId, node: Option<NodeId>) -> Vec<Change> {
        self.reply(resource, node).facts.iter().flat_map(Fact::walk).filter_map(|fact| fact.undo.clone()).collect()
    }

    /// What the first lapse of a cause that changes anything will do, found by running the scheduler for that moment.
    fn forecast(self, resource: ResourceId, facts: &[Fact]) -> Option<Fact> {
        let lapses = facts.iter().flat_map(Fact::walk).filter_map(|fact| fact.lapses);
        let lapses: Vec<Instant> = lapses.sorted().dedup().collect();
        if lapses.is_empty() {
            return None;
        }
        let name = &self.cluster.resources[resource].name;
        let fate = |ex: Explainer, id: ResourceId| [Role::Unknown, Role::Promoted].map(|role| ex.whereabouts(id, role));
        let now = fate(self, resource);
        // By then the present plan is done, and stickiness holds things where it has put them.
        let mut present = Situation::of(self.cluster);
        present.journal.agents = self.analysis.agents.clone();
        let settled = present.settled().ok()?.situation;
        lapses.into_iter().take(MOST_FORECASTS).find_map(|at| {
            let later = Situation { clock: self.cluster.clock.at(at), ..settled.clone() }.analyse().ok()?;
            let same = later.schedule.cluster.resource_named(name)?;
            if later.fate(same).outcome == Outcome::Blocked {
                return None;
            }
            let [runs, promoted] = fate(Explainer::new(&later), same);
            let change = if runs != now[0] {
                format!("runs {runs}")
            } else if promoted != now[1] {
                format!("is promoted {promoted}")
            } else {
                return None;
            };
            let text = format!("From {}, if nothing else changes, {} {change}.", self.time(at), self.name(resource));
            Some(Fact::new(text).undo(Change::Time { time: self.cluster.clock.zone.format(at) }))
        })
    }
}
