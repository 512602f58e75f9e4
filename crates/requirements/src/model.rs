//! What the search needs from a scheduler.

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::requirement::Demand;
use report::{Assumption, Change, EventKind, Fix};

use crate::scope::Scope;

/// A cluster, with the what-ifs that are in effect.
pub trait Model {
    fn catalogue(&self) -> Catalogue;

    /// Each way in which it settles, once the `amendments` are made.
    fn start(&self, amendments: &[Change]) -> Result<Outcomes, Diagnostic>;

    /// What runs now, as demands that it keep running.
    fn keeps_running(&self) -> Vec<Demand>;

    /// What the configuration seems to intend, of who runs with or apart from whom.
    fn intentions(&self) -> Vec<Demand>;

    /// What is not known, and could decide this demand.
    fn reservation(&self, demand: &Demand) -> Option<Reservation>;

    /// Why a search that finds no counterexample to this demand proves nothing, as sentences.
    fn blind_spot(&self, _demand: &Demand, _scope: &Scope) -> Option<String> {
        None
    }

    /// Why the configuration does not guarantee this demand, where the placement alone would not tell.
    fn shortcoming(&self, _demand: &Demand) -> Option<Remark> {
        None
    }

    fn assumptions(&self, scope: &Scope) -> Vec<Assumption>;

    /// Amendments that have passed their test, with their commands, cautions and effects.
    fn fix(&self, amendments: &[Change]) -> Result<Fix, Diagnostic>;

    /// How many steps the testing of fixes may take in all. It counts work and not time, so that the answer is the same
    /// on every machine.
    fn affordable_steps(&self) -> usize;
}

/// A cluster that has settled.
pub trait Scene: Send + Sync {
    /// Those that really are active, on whichever side of a split.
    fn instances(&self, service: &str) -> Vec<Instance>;

    /// Where to judge a demand. A scene may stand for many outcomes, if they are too many to be scenes of their own.
    fn witness(&self, _demand: &Demand) -> Witness {
        Witness::Itself
    }

    /// The value of a node attribute or label.
    fn attribute(&self, node: &str, name: &str) -> Option<Text>;

    /// If no part of the cluster has quorum, a sentence that says why.
    fn lack_of_quorum(&self) -> Option<String>;

    /// If no node is left, how that came about. Nothing runs then, and no scheduler is there to explain it.
    fn demise(&self) -> Option<String> {
        None
    }

    /// The first service that runs twice.
    fn doubled(&self) -> Option<Doubled>;

    /// Two scenes may have the same only if all that can follow from them is judged alike.
    fn fingerprint(&self) -> u64;

    /// All that can happen next, always in the same order.
    fn events(&self, scope: &Scope) -> Vec<Event>;

    /// An event that cannot happen after all has no arrivals.
    fn after(&self, event: &Event) -> Result<Outcomes, Diagnostic>;

    /// For each event, whether it is sure to leave alone the `watched` services, quorum and what runs twice.
    fn harmless(&self, events: &[Event], _watched: &[&str]) -> Vec<bool> {
        vec![false; events.len()]
    }

    /// Sets of changes that would let more of a service run here, the mildest first.
    fn remedies(&self, service: &str) -> Vec<Vec<Change>>;

    /// The same for a demand that does not ask for more to run.
    fn safeguards(&self, _demand: &Demand) -> Vec<Vec<Change>> {
        Vec::new()
    }
}

/// The outcome of a scene that breaks a demand.
pub enum Witness {
    /// The scene has only one, which may or may not.
    Itself,
    /// None does.
    None,
    Found {
        arrival: Arrival,
        /// Another does not.
        is_by_chance: bool,
    },
    /// Why it is not known whether any does, as a clause.
    Unknown(String),
}

/// What requirements can name.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// `resource` or `service`.
    pub noun: &'static str,
    pub services: Vec<Service>,
    pub nodes: Vec<Text>,
    /// The names of the nodes' attributes or labels.
    pub attributes: Vec<Text>,
    /// Those among them that placement compares, and that stay as they are.
    pub site_attributes: Vec<Text>,
    /// The kinds of event that this scheduler has, each with its words, such as `a node crashes`.
    pub events: Vec<(EventKind, &'static str)>,
}

#[derive(Clone, Debug)]
pub struct Service {
    pub name: Text,
    pub can_be_promoted: bool,
    /// It can have several instances.
    pub is_plural: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub node: Text,
    pub is_promoted: bool,
    /// Unset if it has failed, or a part of it is missing. It then is there, and yet does not count as running.
    pub is_sound: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubled {
    pub name: Text,
    pub nodes: Vec<Text>,
    pub is_promoted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: EventKind,
    /// Such as `alder crashes`.
    pub text: String,
    /// The node or site that it touches, if any.
    pub place: Option<Text>,
    /// The resource, service or device that it touches, if any.
    pub subject: Option<Text>,
    /// The what-ifs that make it happen.
    pub changes: Vec<Change>,
}

/// Every way in which the cluster can settle, always in the same order.
#[derive(Default)]
pub struct Outcomes {
    pub arrivals: Vec<Arrival>,
    /// Why there may be others, as a clause, such as `the cluster does not settle`. Nothing passes then.
    pub gap: Option<String>,
}

pub struct Arrival {
    pub scene: Box<dyn Scene>,
    /// The what-ifs that let the cluster settle, in this way. They follow those of the event.
    pub settling: Vec<Change>,
}

/// Each holds a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reservation {
    /// The start is known, and what follows an event may not be. No pass is certain.
    Future(String),
    /// Even the start may be otherwise, so neither is a counterexample.
    Present(String),
}

/// A sentence about a place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub text: String,
    pub span: Span,
}
