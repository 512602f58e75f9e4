//! A demand about services, held against the bounds on all outcomes or against one.

use base::Text;
use requirements::{Demand, Subject, Whereabouts};

use crate::model::cluster::Cluster;
use crate::model::constraint::{Key, Label, LabelOwner};
use crate::model::node::Node;
use crate::schedule::guarantee::Guarantees;
use crate::schedule::timeline::Timeline;
use crate::schedule::world::World;

/// Services go by their positions.
pub(super) enum Claim {
    Runs {
        service: usize,
        at_least: u32,
    },
    With(usize, usize),
    /// A service that is apart from itself has one task to a node.
    Apart(usize, usize),
    /// By node, whether the service may be there. `None` where the input does not say.
    On(usize, Vec<Option<bool>>),
}

/// The shortest name of a label for [`Key::named`].
pub(super) fn written(label: &Label) -> Text {
    let is_plain = label.owner == LabelOwner::Node && matches!(Key::parse(&label.name), Key::Unknown(_));
    if is_plain { label.name.clone() } else { label.to_string().into() }
}

impl Claim {
    /// Nothing for a demand about the whole swarm, which chance has no part in.
    pub(super) fn of(demand: &Demand, cluster: &Cluster) -> Option<Claim> {
        let find = |subject: &Subject| cluster.find_service(&subject.name).ok();
        Some(match demand {
            Demand::Runs { subject, at_least } => {
                Claim::Runs { service: find(subject)?, at_least: u32::try_from(*at_least).unwrap_or(u32::MAX) }
            }
            Demand::With(subject, other) => Claim::With(find(subject)?, find(other)?),
            Demand::Apart(subject, other) => Claim::Apart(find(subject)?, find(other)?),
            Demand::On(subject, whereabouts) => {
                let is_allowed = |node: &Node| match whereabouts {
                    Whereabouts::Node(name) => Some(node.name.eq_ignore_ascii_case(name)),
                    Whereabouts::Attribute { name, value } => {
                        Some(Key::named(name).value_on(node)?.eq_ignore_ascii_case(value))
                    }
                };
                Claim::On(find(subject)?, cluster.nodes.iter().map(is_allowed).collect())
            }
            Demand::Quorum | Demand::NothingRunsTwice => return None,
        })
    }

    pub(super) fn services(&self) -> [usize; 2] {
        match *self {
            Claim::Runs { service, .. } | Claim::On(service, _) => [service; 2],
            Claim::With(service, other) | Claim::Apart(service, other) => [service, other],
        }
    }

    /// By node, what the claim tells apart.
    pub(super) fn marks(&self) -> Option<Vec<u64>> {
        let Claim::On(_, allowed) = self else { return None };
        Some(allowed.iter().map(|&allowed| (allowed == Some(true)).into()).collect())
    }

    pub(super) fn is_proven(&self, guarantees: &Guarantees, timeline: &Timeline) -> bool {
        let [own, other] = self.services().map(|service| &guarantees.services[service].nodes);
        let mut possible = (0..own.len()).filter(|&node| own[node].high > 0);
        match *self {
            Claim::Runs { service, at_least } => guarantees.services[service].running >= at_least,
            Claim::With(service, partner) => service == partner || possible.all(|node| other[node].low > 0),
            Claim::Apart(service, rival) => possible.all(|node| {
                other[node].high <= u32::from(service == rival) || exclude_each_other(timeline, [service, rival], node)
            }),
            Claim::On(_, ref allowed) => possible.all(|node| allowed[node] == Some(true)),
        }
    }

    /// Whether it is broken in every outcome, whatever the facts that the input lacks.
    pub(super) fn is_refuted(&self, guarantees: &Guarantees) -> bool {
        let [own, other] = self.services().map(|service| &guarantees.services[service].nodes);
        let mut certain = (0..own.len()).filter(|&node| own[node].low > 0);
        match *self {
            Claim::Runs { service, at_least } => guarantees.services[service].most() < at_least,
            Claim::With(..) => certain.any(|node| other[node].high == 0),
            Claim::Apart(service, rival) => certain.any(|node| other[node].low > u32::from(service == rival)),
            Claim::On(_, ref allowed) => certain.any(|node| allowed[node] == Some(false)),
        }
    }

    pub(super) fn is_broken_in(&self, world: &World) -> bool {
        let [own, other] = self.services().map(|service| &world.rosters[service].own);
        let mut hosts = (0..own.len()).filter(|&node| own[node] > 0);
        match *self {
            Claim::Runs { service, at_least } => world.rosters[service].running < at_least,
            Claim::With(..) => hosts.any(|node| other[node] == 0),
            Claim::Apart(service, rival) => hosts.any(|node| other[node] > u32::from(service == rival)),
            Claim::On(_, ref allowed) => hosts.any(|node| allowed[node] == Some(false)),
        }
    }
}

/// Whether a node has too little of something, such as a host port, for a task of each, in whichever versions.
fn exclude_each_other(timeline: &Timeline, services: [usize; 2], node: usize) -> bool {
    let least = |service: usize, resource: usize| {
        let versions = timeline.services[service].versions.iter();
        versions.map(|it| it.needs.iter().find(|need| need.resource == resource).map_or(0, |need| need.takes)).min()
    };
    timeline.services[services[0]].latest().needs.iter().any(|need| {
        let [own, other] = services.map(|service| least(service, need.resource).unwrap_or(0));
        let amount = timeline.stock.amounts[need.resource][node].map(|it| it.value.saturating_add(it.rounding));
        let listed = timeline.opening.ledger.used(need.resource, node);
        own.min(other) > 0 && amount.is_some_and(|amount| own.saturating_add(other) > amount.max(listed))
    })
}
