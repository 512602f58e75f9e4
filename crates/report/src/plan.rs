//! What the cluster will do, now and later.

pub use base::outcome::Verb;
use base::words::{count, list};
use serde::Serialize;

use crate::{Change, Finding, Highlight, Place};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Plan {
    /// Such as `Nothing to do.` or `3 actions: 1 interrupting a service, 1 blocked.`
    pub headline: String,
    /// In an order in which they can finish, so a group that moves is in the order of its starts.
    pub actions: Vec<Action>,
    /// Such as `web goes down first, then ip.` It is there if services go down one after another.
    pub stop_order: Option<String>,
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
        let interrupting = if interrupting == 0 { "none".to_owned() } else { interrupting.to_string() };
        let headline = match blocked {
            _ if actions.is_empty() => "Nothing to do.".to_owned(),
            0 => format!("{all}: {interrupting} interrupting a service."),
            _ => format!("{all}: {interrupting} interrupting a service, {blocked} blocked."),
        };
        let sides: Vec<String> = actions.chunk_by(|a, b| a.side == b.side).filter_map(stop_order).collect();
        let stop_order = if sides.is_empty() { None } else { Some(sides.join(" ")) };
        Plan { headline, actions, stop_order, findings }
    }
}

fn stop_order(actions: &[Action]) -> Option<String> {
    const MOST_TOLD: usize = 8;
    let mut stops: Vec<(usize, &str)> = actions.iter().filter_map(|it| Some((it.stop_wave?, &*it.name))).collect();
    stops.sort_by_key(|&(wave, _)| wave);
    let mut waves = stops.chunk_by(|a, b| a.0 == b.0);
    let names = |wave: &[(usize, &str)]| list(wave.iter().map(|&(_, name)| name));
    let first = waves.next()?;
    let mut later: Vec<String> = waves.by_ref().take(MOST_TOLD).map(names).collect();
    match waves.map(<[_]>::len).sum::<usize>() {
        0 if later.is_empty() => return None,
        0 => {}
        rest => later.push(format!("{rest} more")),
    }
    let verb = if first.len() == 1 { "goes" } else { "go" };
    Some(format!("{} {verb} down first, then {}.", names(first), later.join(", then ")))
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
    /// If it takes a service down: how many others must go down before, one after another.
    pub stop_wave: Option<usize>,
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
    /// The what-ifs that show these effects, when they are added to those in effect.
    pub replay: Vec<Change>,
}
