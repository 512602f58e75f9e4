//! The what-ifs that take one click. Each can be applied, and changes something.

use report::{Change, Offer};

use crate::answers::placement::Placed;
use crate::model::cluster::Cluster;
use crate::model::constraint::{Constraint, Operator, identifying, same_constraint};
use crate::model::node::{Availability, State};
use crate::model::service::Mode;
use crate::model::verdict::FilterResult;

pub fn for_node(cluster: &Cluster, index: usize) -> Vec<Offer> {
    let own = &cluster.nodes[index];
    let node = || own.name.to_string();
    let mut twins = (2..cluster.nodes.len() + 3).map(|number| format!("{}-{number}", own.name));
    let twin = twins.find(|name| cluster.find_node(name).is_err()).unwrap_or_default();
    // Without a leader, only what happens on the machine itself is possible.
    let (is_up, is_led) = (own.state != State::Down, !cluster.leaderless);
    let can_return = !own.takes_tasks() && (is_led || own.availability == Availability::Active);
    let can_drain = is_led && is_up && own.availability != Availability::Drain;
    let candidates = [
        (can_return, Offer::new("Bring it back", Change::Online { node: node() })),
        (can_drain, Offer::new("Drain it", Change::Standby { node: node() })),
        (is_led, Offer::new("Add a node like it", Change::AddNode { node: twin, like: Some(node()) })),
        (is_up, Offer::new("Let it fail", Change::NodeFail { node: node() })),
    ];
    candidates.into_iter().filter(|(applies, _)| *applies && !own.is_removed).map(|(_, offer)| offer).collect()
}

pub fn for_service(placed: Placed<'_>, node: Option<usize>) -> Vec<Offer> {
    if placed.placement.cluster.leaderless || placed.is_removed() {
        return Vec::new();
    }
    let service = || placed.name().to_owned();
    let mut offers = Vec::new();
    let mut offer = |label: String, change: Change| offers.push(Offer::new(label, change));
    if let (None, Mode::Replicated { replicas }) = (node, placed.service.mode) {
        let now = replicas.unwrap_or(1);
        let mut sizes = vec![now.saturating_sub(1), now + 1, now * 2];
        sizes.dedup();
        for replicas in sizes.into_iter().filter(|&size| size != now) {
            offer(format!("Scale it to {replicas}"), Change::Scale { service: service(), replicas });
        }
    }
    let host = node.map(|node| &placed.placement.cluster.nodes[node]);
    if let Some(host) = host
        && placed.service.is_defined()
    {
        for (verb, operator) in [("Tie it to", Operator::Equal), ("Keep it off", Operator::NotEqual)] {
            let is_new = |new: &String| placed.service.constraints.iter().all(|old| !same_constraint(&old.text, new));
            if let Some(constraint) = identifying(host, operator).filter(is_new) {
                offer(format!("{verb} {}", host.name), Change::Constrain { service: service(), constraint });
            }
        }
    }
    for written in &placed.service.constraints {
        let holds_there = host
            .zip(Constraint::parse(&written.text).ok())
            .is_some_and(|(host, parsed)| parsed.judge(host) == FilterResult::Pass);
        if !holds_there {
            let change = Change::Disable { constraint: written.text.to_string(), service: Some(service()) };
            offer(format!("Drop {}", base::conceal::constraint(written.text.trim())), change);
        }
    }
    offers
}
