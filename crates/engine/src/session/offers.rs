//! The what-ifs that take one click.

use report::{Change, Inventory, Offer, Operation, Scheduler, TicketAction};

pub(super) fn offers(
    scheduler: Scheduler,
    inventory: &Inventory,
    name: Option<&str>,
    node: Option<&str>,
) -> Vec<Offer> {
    match (scheduler, name, node) {
        (_, None, Some(node)) => for_node(scheduler, inventory, node),
        (Scheduler::Pacemaker, Some(resource), node) => {
            let mut offers = for_resource(resource, node);
            if inventory.fence_devices.iter().any(|device| device == resource) {
                offers.push(offer("Let it fail to fence", Change::DeviceFail { device: resource.to_owned() }));
            }
            offers
        }
        (Scheduler::Pacemaker, None, None) => for_cluster(inventory),
        (Scheduler::Swarm, ..) => Vec::new(),
    }
}

fn offer(label: impl Into<String>, change: Change) -> Offer {
    Offer { label: label.into(), changes: vec![change] }
}

fn for_node(scheduler: Scheduler, inventory: &Inventory, name: &str) -> Vec<Offer> {
    let Some(known) = inventory.nodes.iter().find(|node| node.name == name) else { return Vec::new() };
    let node = || name.to_owned();
    let mut offers = Vec::new();
    if !matches!(known.state.as_str(), "online" | "active" | "ready") {
        offers.push(offer("Bring it back", Change::Online { node: node() }));
    }
    match scheduler {
        Scheduler::Pacemaker => offers.extend([
            offer("Put it in standby", Change::Standby { node: node() }),
            offer("Shut it down", Change::Shutdown { node: node() }),
            offer("Let it fail", Change::Crash { node: node() }),
            offer("Cut it off", Change::Split { nodes: vec![node()] }),
        ]),
        Scheduler::Swarm => {
            let is_free = |name: &String| inventory.nodes.iter().all(|node| node.name != *name);
            let mut twins = (2..inventory.nodes.len() + 3).map(|number| format!("{name}-{number}"));
            let twin = twins.find(is_free).unwrap_or_default();
            offers.extend([
                offer("Drain it", Change::Standby { node: node() }),
                offer("Add a node like it", Change::AddNode { node: twin, like: Some(node()) }),
                offer("Let it fail", Change::NodeFail { node: node() }),
            ]);
        }
    }
    offers
}

fn for_resource(name: &str, on: Option<&str>) -> Vec<Offer> {
    let resource = || name.to_owned();
    let fail = |operation| Change::ResourceFail { resource: resource(), node: on.map(str::to_owned), operation };
    let mut offers = match on {
        Some(node) => vec![
            offer(format!("Move it to {node}"), Change::Move { resource: resource(), node: node.to_owned() }),
            offer(format!("Ban it from {node}"), Change::Ban { resource: resource(), node: node.to_owned() }),
        ],
        None => vec![
            offer("Stop it", Change::Stop { resource: resource() }),
            offer("Start it", Change::Start { resource: resource() }),
        ],
    };
    offers.extend([
        offer("Let it fail", fail(Operation::Monitor)),
        offer("Let its start fail", fail(Operation::Start)),
        offer("Let its stop fail", fail(Operation::Stop)),
        offer("Clean it up", Change::Cleanup { resource: resource(), node: on.map(str::to_owned) }),
    ]);
    offers
}

fn for_cluster(inventory: &Inventory) -> Vec<Offer> {
    let mut offers = vec![
        offer("Lose quorum", Change::Quorum { present: false }),
        offer("Regain quorum", Change::Quorum { present: true }),
    ];
    for ticket in &inventory.tickets {
        for (verb, action) in [("Grant", TicketAction::Grant), ("Revoke", TicketAction::Revoke)] {
            offers.push(offer(format!("{verb} {ticket}"), Change::Ticket { ticket: ticket.clone(), action }));
        }
    }
    offers
}
