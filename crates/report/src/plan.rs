//! What the cluster will do, now and later.

pub use base::outcome::Verb;
use base::words::count;
use serde::Serialize;

use crate::{Finding, Highlight, Place};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Plan {
    /// Such as `Nothing to do.` or `3 actions: 1 interrupting a service, 1 blocked.`
    pub headline: String,
    /// In an order in which they can happen.
    pub actions: Vec<Action>,
    /// Where a live cluster may act otherwise.
    pub findings: Vec<Finding>,
}

impl Plan {
    /// The actions under a headline that counts them.
    #[doc(hidden)]
    pub fn of(actions: Vec<Action>, findings: Vec<Finding>) -> Plan {
        let blocked = actions.iter().filter(|action| action.blocked).count();
        let interrupting = actions.iter().filter(|action| action.interrupts && !action.blocked).count();
        let all = count(actions.len(), "action");
        let headline = match blocked {
            _ if actions.is_empty() => "Nothing to do.".to_owned(),
            0 => format!("{all}: {interrupting} interrupting a service."),
            _ => format!("{all}: {interrupting} interrupting a service, {blocked} blocked."),
        };
        Plan { headline, actions, findings }
    }
}

/// A line of Pacemaker's Transition Summary.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Action {
    pub verb: Verb,
    /// The resource, or the node to fence or shut down.
    pub name: String,
    /// What crm_simulate puts in brackets: `alder -> birch`, `Promoted alder`, or for fencing `reboot`.
    pub nodes: String,
    /// The node that the resource is on.
    pub from: Option<String>,
    /// The node that it will be on.
    pub to: Option<String>,
    pub reason: Option<String>,
    pub blocked: bool,
    /// Pacemaker lists it as if it would happen, but it waits for something that never does.
    pub stalls: bool,
    /// A running service is interrupted.
    pub interrupts: bool,
    /// Actions of one wave can happen together, after those of the waves before. From 0.
    pub wave: usize,
    /// After a split, whose action it is, such as `birch and cedar, with quorum`. Each side has its own waves.
    pub side: Option<String>,
    pub place: Option<Place>,
}

/// The coming moments at which the passing of time alone changes a placement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Timeline {
    /// One sentence: from when and how far we looked, and what we found.
    pub headline: String,
    pub moments: Vec<Moment>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Moment {
    /// In a form that the time option reads.
    pub time: String,
    /// The same, in seconds since 1970.
    pub unix_time: i64,
    /// The rule that turns, or the failure that expires.
    pub cause: String,
    pub place: Option<Place>,
    pub effects: Vec<Highlight>,
}
