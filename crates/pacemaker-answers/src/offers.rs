//! The what-ifs that take one click. Each can be applied, and changes something.

use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::{NodeKind, Origin};
use pacemaker_scheduler::fate::Post;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::lookup::resource_named;
use report::{Change, Offer, Operation, TicketAction};

/// For a resource, a node, both together, or with neither the whole cluster. An unknown name has none.
pub fn offers(analysis: &Analysis, name: Option<&str>, node: Option<&str>) -> Vec<Offer> {
    let cluster = &analysis.schedule.cluster;
    let resource = name.map(|name| resource_named(cluster, name).ok().map(|id| Subject { analysis, name, id }));
    let candidates = match (resource, node.map(|node| cluster.node_named(node))) {
        (None, None) => for_cluster(&analysis.schedule),
        (None, Some(Some(node))) => for_node(&analysis.schedule, node),
        (Some(Some(resource)), None) => resource.anywhere(),
        (Some(Some(resource)), Some(Some(node))) => resource.on(node),
        (Some(None), _) | (_, Some(None)) => Vec::new(),
    };
    candidates.into_iter().filter(|(applies, _)| *applies).map(|(_, offer)| offer).collect()
}

/// An offer, after whether it applies.
type Candidate = (bool, Offer);

fn for_cluster(Schedule { cluster, assignment, .. }: &Schedule) -> Vec<Candidate> {
    let cib = &cluster.cib;
    let mut candidates = vec![
        (cib.have_quorum, Offer::new("Lose quorum", Change::Quorum { present: false })),
        (!cib.have_quorum, Offer::new("Regain quorum", Change::Quorum { present: true })),
    ];
    let named = assignment.constraints.tickets.iter().map(|rule| &rule.ticket);
    for ticket in crate::summary::each_once(named.chain(cib.status.tickets.iter().map(|ticket| &ticket.id))) {
        let is_granted = cib.status.tickets.iter().any(|it| it.id == ticket && it.granted);
        let (verb, action) = if is_granted { ("Revoke", TicketAction::Revoke) } else { ("Grant", TicketAction::Grant) };
        candidates.push((true, Offer::new(format!("{verb} {ticket}"), Change::Ticket { ticket, action })));
    }
    candidates
}

fn for_node(Schedule { cluster, state, .. }: &Schedule, id: NodeId) -> Vec<Candidate> {
    let (known, own) = (&cluster.nodes[id], &state.nodes[id]);
    if known.is_replica() {
        return Vec::new();
    }
    let node = || known.name.to_string();
    let can_return = !own.is_available() && !matches!(known.kind, NodeKind::Remote { connection: None });
    let stays_up = own.is_sound() && !own.shutting_down;
    let is_peer = |other: NodeId| other != id && cluster.nodes[other].is_cluster() && state.nodes[other].is_sound();
    let can_part = own.is_sound() && known.is_cluster() && cluster.node_ids().any(is_peer);
    vec![
        (can_return, Offer::new("Bring it back", Change::Online { node: node() })),
        (stays_up && own.standby.is_none(), Offer::new("Put it in standby", Change::Standby { node: node() })),
        (stays_up && !known.is_guest(), Offer::new("Shut it down", Change::Shutdown { node: node() })),
        (own.is_sound(), Offer::new("Let it fail", Change::Crash { node: node() })),
        (can_part, Offer::new("Cut it off", Change::Split { nodes: vec![node()] })),
    ]
}

/// A resource, under the name that was asked for. That of a cloned primitive means all its instances.
struct Subject<'a> {
    analysis: &'a Analysis,
    name: &'a str,
    id: ResourceId,
}

impl Subject<'_> {
    fn anywhere(&self) -> Vec<Candidate> {
        let Schedule { cluster, .. } = &self.analysis.schedule;
        let (own, resource) = (&cluster.resources[self.id], || self.name.to_owned());
        let is_told_to_stop = |id: ResourceId| cluster.resources[id].settings.target_role == Role::Stopped;
        let is_configured = !own.is_orphan();
        let is_device = own.is_fence_device() && own.origin == Origin::Configured;
        let mut candidates = vec![
            (is_configured && !is_told_to_stop(self.id), Offer::new("Stop it", Change::Stop { resource: resource() })),
            (
                is_configured && cluster.subtree(self.id).any(is_told_to_stop),
                Offer::new("Start it", Change::Start { resource: resource() }),
            ),
        ];
        candidates.extend(self.failures(None));
        let device = own.definition.id.to_string();
        candidates.push((is_device, Offer::new("Let it fail to fence", Change::DeviceFail { device })));
        candidates
    }

    fn on(&self, id: NodeId) -> Vec<Candidate> {
        let Schedule { cluster, state, .. } = &self.analysis.schedule;
        let (resource, node) = (|| self.name.to_owned(), || cluster.nodes[id].name.to_string());
        let is_promotable = self.parts().any(|part| cluster.can_be_promoted(part));
        let is_there = self.next().any(|post| post.node == id && (!is_promotable || post.role == Role::Promoted));
        let is_usable = state.nodes[id].is_available() && !cluster.resources[self.id].is_orphan();
        let moving = Offer::new(format!("Move it to {}", node()), Change::Move { resource: resource(), node: node() });
        let ban = Offer::new(format!("Ban it from {}", node()), Change::Ban { resource: resource(), node: node() });
        let mut candidates = vec![(is_usable && !is_there, moving), (is_usable, ban)];
        candidates.extend(self.failures(Some(id)));
        candidates
    }

    fn failures(&self, on: Option<NodeId>) -> [Candidate; 4] {
        let Schedule { cluster, state, .. } = &self.analysis.schedule;
        let (resource, node) = (|| self.name.to_owned(), || on.map(|id| cluster.nodes[id].name.to_string()));
        let is_meant = |id: NodeId| on.is_none_or(|on| on == id);
        let runs = self.next().any(|post| is_meant(post.node) && state.nodes[post.node].is_sound());
        let may_start = on.map_or(runs, |id| state.nodes[id].is_available());
        let has_failed = cluster.primitives_in(cluster.root(self.id)).any(|part| {
            let is_counted = |id: NodeId| is_meant(id) && state.fail_records(cluster, part, id).next().is_some();
            (on.is_none() && state.resources[part].has_failed()) || cluster.node_ids().any(is_counted)
        });
        let fail = |operation| Change::ResourceFail { resource: resource(), node: node(), operation };
        [
            (runs, Offer::new("Let it fail", fail(Operation::Monitor))),
            (may_start, Offer::new("Let its start fail", fail(Operation::Start))),
            (runs, Offer::new("Let its stop fail", fail(Operation::Stop))),
            (has_failed, Offer::new("Clean it up", Change::Cleanup { resource: resource(), node: node() })),
        ]
    }

    /// The resource with all that it holds, in every instance that its name means.
    fn parts(&self) -> impl Iterator<Item = ResourceId> {
        let cluster = &self.analysis.schedule.cluster;
        let is_meant = |&id: &ResourceId| id == self.id || cluster.resources[id].definition.id == self.name;
        cluster.subtree(cluster.root(self.id)).filter(is_meant).flat_map(|id| cluster.subtree(id))
    }

    /// Where any of it runs once the plan is done.
    fn next(&self) -> impl Iterator<Item = &Post> {
        self.parts().flat_map(|part| &self.analysis.fate(part).next)
    }
}
