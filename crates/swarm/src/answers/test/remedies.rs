//! Changes that might make a demand hold. The search tests them.

use report::Change;
use requirements::{Demand, Whereabouts};

use crate::answers::fix::{mildest_first, ways_to_place};
use crate::answers::placement::Placed;
use crate::model::cluster::Cluster;
use crate::model::constraint::{Key, Operator, identifying};
use crate::model::node::{Role, State};
use crate::model::service::Mode;

/// How many more tasks, or pairs of managers, are tried.
const MOST_ADDED: usize = 2;

/// `placed` is the service after the events, and `given` the swarm before them.
pub(super) fn remedies(given: &Cluster, placed: Placed<'_>) -> Vec<Vec<Change>> {
    let mut remedies = Vec::new();
    if placed.placement.cluster.leaderless {
        // With a leader, the tasks will also need somewhere to go.
        let raised = placed
            .demand
            .cap
            .checked_add(1)
            .map(|tasks| Change::MaxPerNode { service: placed.name().to_owned(), tasks });
        for promotions in more_managers(given) {
            remedies.extend(raised.clone().map(|raised| [promotions.clone(), vec![raised]].concat()));
            remedies.push(promotions);
        }
    } else if placed.pending() > 0 && placed.service.local_data().is_none() {
        let undoes_an_event = |change: &Change| match change {
            Change::Online { node } => given.find_node(node).is_ok_and(|node| given.nodes[node].takes_tasks()),
            _ => false,
        };
        remedies.extend(ways_to_place(placed, None).into_iter().filter(|way| !way.iter().any(undoes_an_event)));
    }
    if let Mode::Replicated { replicas } = placed.service.mode
        && !placed.service.keeps_data()
    {
        let scaled = |more| Change::Scale { service: placed.name().to_owned(), replicas: replicas.unwrap_or(1) + more };
        remedies.extend((1..=MOST_ADDED as u64).map(|more| vec![scaled(more)]));
    }
    mildest_first(remedies)
}

/// For a demand that does not ask for more to run.
pub(super) fn safeguards(given: &Cluster, demand: &Demand) -> Vec<Vec<Change>> {
    let change = match demand {
        Demand::Quorum => return more_managers(given).collect(),
        Demand::Apart(subject, other) if subject == other => {
            Some(Change::MaxPerNode { service: subject.name.to_string(), tasks: 1 })
        }
        Demand::On(subject, whereabouts) => {
            let constraint = match whereabouts {
                Whereabouts::Node(name) => {
                    given.find_node(name).ok().and_then(|node| identifying(&given.nodes[node], Operator::Equal))
                }
                Whereabouts::Attribute { name, value } => Some(format!("{}=={value}", Key::named(name))),
            };
            constraint.map(|constraint| Change::Constrain { service: subject.name.to_string(), constraint })
        }
        _ => None,
    };
    change.into_iter().map(|change| vec![change]).collect()
}

/// Each makes an odd number of managers.
fn more_managers(given: &Cluster) -> impl Iterator<Item = Vec<Change>> {
    let workers = given.nodes.iter().filter(|node| node.role != Role::Manager && node.state == State::Ready);
    let promotions: Vec<Change> = workers.map(|node| Change::Promote { node: node.name.to_string() }).collect();
    let fewest = 1 + given.quorum(&[]).managers % 2;
    (0..MOST_ADDED).filter_map(move |pairs| Some(promotions.get(..fewest + 2 * pairs)?.to_vec()))
}
