//! What can happen to a swarm next.

use base::{Text, conceal};
use itertools::Itertools;
use report::{Change, EventKind, Operation};
use requirements::{Event, Scope};

use crate::model::cluster::Cluster;
use crate::model::constraint::Key;
use crate::model::node::{Availability, Node, State};
use crate::schedule::guarantee::Guarantees;

pub(super) const KINDS: [(EventKind, &str); 7] = [
    (EventKind::Crash, "a node crashes"),
    (EventKind::Split, "a node is cut off"),
    (EventKind::Standby, "a node is drained"),
    (EventKind::Shutdown, "a node shuts down"),
    (EventKind::Return, "a node returns"),
    (EventKind::Fail, "a task fails"),
    (EventKind::Site, "a site is lost"),
];

/// To the managers these are all the same: the node stops answering. So the first that is asked for stands for the rest.
const LOSSES: [(EventKind, &str); 3] =
    [(EventKind::Crash, "crashes"), (EventKind::Split, "is cut off"), (EventKind::Shutdown, "shuts down")];

/// `given` is the swarm before any event, and `now` has its nodes as they stand.
pub(super) fn possible(given: &Cluster, now: &Cluster, guarantees: &Guarantees, scope: &Scope) -> Vec<Event> {
    let nodes = || given.nodes.iter().zip(&now.nodes).filter(|(_, node)| !node.is_removed);
    let mut events = Vec::new();
    if let Some((kind, verb)) = LOSSES.into_iter().find(|&(kind, _)| scope.has(kind)) {
        let up = nodes().filter(|(_, node)| is_up(node));
        events.extend(up.map(|(_, node)| of_node(kind, node, verb, |node| Change::NodeFail { node })));
    }
    if scope.has(EventKind::Standby) && now.has_leader(&[]) {
        let working = nodes().filter(|(_, node)| node.keeps_tasks());
        events.extend(
            working.map(|(_, it)| of_node(EventKind::Standby, it, "is drained", |node| Change::Standby { node })),
        );
    }
    if scope.has(EventKind::Return) {
        // Only a leader can end a drain.
        let may_return = |&(given, node): &(&Node, &Node)| match node.availability {
            Availability::Active => node.state != State::Ready,
            _ => given.availability == Availability::Active && now.has_leader(&[]),
        };
        let absent = nodes().filter(may_return);
        events.extend(absent.map(|(_, it)| of_node(EventKind::Return, it, "returns", |node| Change::Online { node })));
    }
    if scope.has(EventKind::Fail) {
        let running = given.services.iter().zip(&guarantees.services).filter(|(_, guarantee)| guarantee.most() > 0);
        events.extend(running.map(|(service, _)| of_task(&service.name)));
    }
    if scope.has(EventKind::Site) {
        let (name, site) = (&scope.site_attribute, Key::named(&scope.site_attribute));
        let sited =
            nodes().filter(|(_, node)| is_up(node)).filter_map(|(given, _)| Some((site.value_on(given)?, given)));
        let sites = sited.filter(|(value, _)| !value.is_empty()).into_group_map().into_iter().sorted_by_key(|it| it.0);
        events.extend(sites.map(|(value, nodes)| of_site(name, value, &nodes)));
    }
    events
}

/// A manager whose agent is down can still have a vote to lose.
fn is_up(node: &Node) -> bool {
    node.state != State::Down || node.votes()
}

fn of_node(kind: EventKind, node: &Node, verb: &str, change: fn(String) -> Change) -> Event {
    let (text, changes) = (format!("{} {verb}", node.name), vec![change(node.name.to_string())]);
    Event { kind, text, place: Some(node.name.clone()), subject: None, changes }
}

fn of_task(service: &Text) -> Event {
    Event {
        kind: EventKind::Fail,
        text: format!("a task of {service} fails"),
        place: None,
        subject: Some(service.clone()),
        changes: vec![Change::ResourceFail {
            resource: service.to_string(),
            node: None,
            operation: Operation::Monitor,
        }],
    }
}

fn of_site(label: &str, value: &str, nodes: &[&Node]) -> Event {
    // A private value tells nobody which site is meant.
    let site = match conceal::compared(label, value) {
        shown if shown == value => format!("{label}={value}"),
        _ => format!("the {label} of {}", nodes[0].name),
    };
    Event {
        kind: EventKind::Site,
        text: format!("{site} is lost"),
        place: Some(site.into()),
        subject: None,
        changes: nodes.iter().map(|node| Change::NodeFail { node: node.name.to_string() }).collect(),
    }
}
