//! A plain search, to hold the real one against: it plays every sequence, merges no states and spares no step.

use input::requirement::{Demand, Promotion, Subject, Whereabouts};
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::what_if::layout::unit_name;
use pacemaker_simulate::world::{Ending, World};
use report::{Change, Operation};

/// For each demand, the fewest events that break it.
pub fn shortest(start: World, demands: &[Demand], depth: usize) -> Vec<Option<usize>> {
    let mut shortest = vec![None; demands.len()];
    for ending in start.endings(&[]).unwrap() {
        visit(&ending, demands, (0, depth), &mut shortest);
    }
    shortest
}

fn visit(ending: &Ending, demands: &[Demand], (events, depth): (usize, usize), shortest: &mut [Option<usize>]) {
    for (demand, shortest) in demands.iter().zip(&mut *shortest) {
        if !holds(demand, ending) {
            *shortest = Some(shortest.map_or(events, |known| known.min(events)));
        }
    }
    for event in if events < depth { all_events(ending) } else { Vec::new() } {
        for next in ending.world().endings(&event).unwrap_or_default() {
            visit(&next, demands, (events + 1, depth), shortest);
        }
    }
}

fn all_events(ending: &Ending) -> Vec<Vec<Change>> {
    let mut events = vec![vec![Change::Heal]];
    for node in ending.leader().analysis.schedule.cluster.nodes.iter().filter(|node| node.is_cluster()) {
        let node = || node.name.to_string();
        events.push(vec![Change::Online { node: node() }]);
        if ending.living().any(|side| is_member(side, &node())) {
            let split = Change::Split { nodes: vec![node()] };
            let all = [
                Change::Crash { node: node() },
                Change::Standby { node: node() },
                Change::Shutdown { node: node() },
                split,
            ];
            events.extend(all.map(|change| vec![change]));
        } else {
            events.push(vec![Change::Heal, Change::Online { node: node() }]);
        }
    }
    for it in active(ending).into_iter().filter(|it| !it.has_failed) {
        let operations = [Operation::Monitor, Operation::Start, Operation::Stop];
        for &operation in &operations[..if it.is_managed { 3 } else { 1 }] {
            events.push(vec![Change::ResourceFail {
                resource: it.name.clone(),
                node: Some(it.node.clone()),
                operation,
            }]);
        }
    }
    events
}

fn is_member(side: &Settled, node: &str) -> bool {
    side.situation.environment.members().any(|member| member == node)
}

/// A primitive on a machine that is up.
struct Active {
    name: String,
    service: String,
    node: String,
    is_promoted: bool,
    has_failed: bool,
    is_managed: bool,
}

fn active(ending: &Ending) -> Vec<Active> {
    let mut all = Vec::new();
    for side in ending.living() {
        let (cluster, state) = (&side.analysis.schedule.cluster, &side.analysis.schedule.state);
        for id in cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive()) {
            let own = &state.resources[id];
            let nodes = own.active_on.iter().map(|&node| cluster.nodes[node].name.to_string());
            all.extend(nodes.filter(|node| is_member(side, node)).map(|node| Active {
                name: unit_name(cluster, id).unwrap().to_string(),
                service: cluster.resources[cluster.root(id)].name.to_string(),
                node,
                is_promoted: own.role == pacemaker_cib::role::Role::Promoted,
                has_failed: own.has_failed(),
                is_managed: own.is_managed(),
            }));
        }
    }
    all
}

/// Subjects are top-level resources, and none is a bundle.
pub fn holds(demand: &Demand, ending: &Ending) -> bool {
    let (all, cluster) = (active(ending), &ending.leader().analysis.schedule.cluster);
    let of = |subject: &Subject| -> Vec<&Active> {
        let has_role = |it: &&Active| subject.role.is_none_or(|role| it.is_promoted == (role == Promotion::Promoted));
        all.iter().filter(|it| it.service == subject.name).filter(has_role).collect()
    };
    let is_beside = |it: &Active, other: &Subject| of(other).iter().any(|other| other.node == it.node);
    match demand {
        Demand::Runs { subject, at_least } => {
            let whole = &cluster.resources[cluster.resource_named(&subject.name).unwrap()];
            let members = if whole.as_group().is_some() { whole.children.len() } else { 1 };
            let sound = |node: &str| of(subject).iter().filter(|it| it.node == node && !it.has_failed).count();
            cluster.nodes.iter().map(|node| sound(&node.name) / members).sum::<usize>() >= *at_least
        }
        Demand::With(subject, other) => of(subject).iter().all(|it| is_beside(it, other)),
        Demand::Apart(subject, other) => !of(subject).iter().any(|it| is_beside(it, other)),
        Demand::On(subject, Whereabouts::Node(node)) => of(subject).iter().all(|it| it.node == *node),
        Demand::On(..) => unreachable!("the random clusters have no permanent attributes"),
        Demand::Quorum => ending.living().any(|side| side.situation.cib.have_quorum),
        Demand::NothingRunsTwice => {
            let is_single = |it: &&Active| it.name != "fence" && !it.service.ends_with("-clone");
            let is_twice = |it: &Active| all.iter().filter(|other| other.name == it.name).count() > 1;
            ending.doubled().is_empty() && !all.iter().filter(is_single).any(is_twice)
        }
    }
}
