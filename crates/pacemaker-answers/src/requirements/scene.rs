//! A settled world, as requirements see it.

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use itertools::Itertools;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::{Cluster, Origin};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::environment::{Casualty, Death};
use pacemaker_simulate::what_if::layout::unit_name;
use pacemaker_simulate::what_if::{REFUSAL_CODE, Settled};
use pacemaker_simulate::world::Ending;
use report::Change;
use requirements::{Arrival, Doubled, Event, Instance, Outcomes, Scene, Scope};
use rustc_hash::FxHashMap;

use super::{events, reach};
use crate::{fixes, quorum_words, split};

const MOST_NODES_TO_FIX_FOR: usize = 3;

/// For each configured resource, the primitives that it is made of. Each comes with all its instances, which have the
/// same ids in every state, since orphans come last.
pub(super) struct Units(FxHashMap<Text, Vec<Vec<ResourceId>>>);

impl Units {
    pub(super) fn of(cluster: &Cluster) -> Units {
        let mut units = FxHashMap::<Text, Vec<Vec<ResourceId>>>::default();
        let is_configured = |&id: &ResourceId| cluster.resources[id].origin == Origin::Configured;
        for id in cluster.resource_ids().filter(is_configured) {
            let own = units.entry(cluster.resources[id].definition.id.clone()).or_default();
            let primitives = cluster.primitives_in(id).filter(|&id| !cluster.resources[id].is_orphan());
            for primitive in primitives.filter(|&id| unit_name(cluster, id).is_some()) {
                match own.iter_mut().find(|unit| unit_name(cluster, unit[0]) == unit_name(cluster, primitive)) {
                    Some(unit) => unit.push(primitive),
                    None => own.push(vec![primitive]),
                }
            }
        }
        Units(units)
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

struct Rest {
    ending: Ending,
    units: Arc<Units>,
}

fn is_at_rest(ending: &Ending) -> bool {
    ending.living().all(|side| !side.is_restless)
}

pub(super) fn outcomes(endings: Vec<Ending>, units: &Arc<Units>, is_judged: &dyn Fn(&Ending) -> bool) -> Outcomes {
    let is_restless = !endings.iter().all(is_at_rest);
    let is_certain = endings.len() == 1;
    let arrival = |(ending, number)| Arrival {
        scene: Box::new(Rest { ending, units: Arc::clone(units) }),
        settling: vec![if is_certain { Change::Then } else { Change::Outcome { number } }],
    };
    let gap = is_restless.then(|| "the cluster does not settle".to_owned());
    Outcomes {
        arrivals: endings.into_iter().zip(1..).filter(|(ending, _)| is_judged(ending)).map(arrival).collect(),
        gap,
    }
}

/// Whether the machine really is up and on this side, whatever the side believes.
pub(super) fn is_alive(side: &Settled, id: NodeId) -> bool {
    let (Schedule { cluster, state, .. }, environment) = (&side.analysis.schedule, &side.situation.environment);
    // A guest may run in a guest, and the chain ends at a machine.
    let hosts = std::iter::successors(Some(id), |&node| state.resources[cluster.nodes[node].launcher()?].only_node());
    let machine = hosts.take(cluster.nodes.len()).last().unwrap_or(id);
    let node = &cluster.nodes[machine];
    if node.is_cluster() {
        environment.members().any(|member| *member == node.name)
    } else {
        node.is_remote() && environment.holds(&node.name) && state.nodes[machine].is_sound()
    }
}

/// Inside a bundle, an instance is on its container's host.
fn instances_on(side: &Settled, unit: &[ResourceId]) -> Vec<Instance> {
    let Schedule { cluster, state, .. } = &side.analysis.schedule;
    let mut instances = Vec::new();
    for own in unit.iter().filter_map(|&id| state.resources.get(id)) {
        for &node in own.active_on.iter().filter(|&&node| is_alive(side, node)) {
            let container = cluster.nodes[node].container().map(|container| &state.resources[container]);
            instances.push(Instance {
                node: cluster.nodes[container.and_then(|it| it.only_node()).unwrap_or(node)].name.clone(),
                is_promoted: own.role == Role::Promoted,
                is_sound: !own.has_failed() && !container.is_some_and(|it| it.has_failed()),
            });
        }
    }
    instances
}

/// A group is wherever one of its members is, and sound where all are.
fn together(members: Vec<Vec<Instance>>) -> Vec<Instance> {
    let mut whole = Vec::new();
    for node in members.iter().flatten().map(|instance| &instance.node).unique() {
        let here = members.iter().map(|member| member.iter().filter(|it| it.node == *node).collect_vec()).collect_vec();
        whole.extend((0..here.iter().map(Vec::len).max().unwrap_or(0)).map(|nth| Instance {
            node: node.clone(),
            is_promoted: here.iter().any(|member| member.get(nth).is_some_and(|it| it.is_promoted)),
            is_sound: here.iter().all(|member| member.get(nth).is_some_and(|it| it.is_sound)),
        }));
    }
    whole
}

impl Rest {
    fn has_lost_a_race(&self) -> bool {
        let is_shot = |casualty: &&Casualty| matches!(casualty.death, Death::Shot(_));
        self.ending.living().next().is_none()
            && self
                .ending
                .sides
                .iter()
                .filter(|side| side.situation.environment.casualties.iter().any(|it| is_shot(&it)))
                .count()
                > 1
    }

    /// Active on several nodes of one side, and left so, as by `multiple-active=block`.
    fn multiply_active(side: &Settled) -> Option<Doubled> {
        let Schedule { cluster, state, .. } = &side.analysis.schedule;
        cluster.resource_ids().filter(|&id| state.resources[id].active_on.len() > 1).find_map(|id| {
            let resource = &cluster.resources[id];
            let alive = state.resources[id].active_on.iter().filter(|&&node| is_alive(side, node));
            let nodes = alive.map(|&node| cluster.nodes[node].name.clone()).sorted().collect_vec();
            let serves = resource.is_primitive() && !resource.is_fence_device() && !resource.is_connection();
            (serves && nodes.len() > 1).then(|| Doubled {
                name: resource.base_name().into(),
                nodes,
                is_promoted: false,
            })
        })
    }
}

impl Scene for Rest {
    fn instances(&self, service: &str) -> Vec<Instance> {
        let of_unit = |unit: &Vec<ResourceId>| self.ending.living().flat_map(|side| instances_on(side, unit)).collect();
        match self.units.0.get(service).map_or(&[][..], Vec::as_slice) {
            [only] => of_unit(only),
            members => together(members.iter().map(of_unit).collect()),
        }
    }

    fn attribute(&self, node: &str, name: &str) -> Option<Text> {
        let side = self.ending.sides.iter().find(|side| side.situation.environment.holds(node))?;
        let cluster = &side.analysis.schedule.cluster;
        cluster.nodes[cluster.node_named(node)?].attributes.get(name).map(Text::from)
    }

    fn lack_of_quorum(&self) -> Option<String> {
        if self.ending.living().any(|side| side.situation.cib.have_quorum) {
            return None;
        }
        let Some(largest) = self.ending.living().max_by_key(|side| side.situation.environment.members().count()) else {
            return Some("No cluster node is left.".to_owned());
        };
        let whose = if self.ending.living().count() > 1 { "The largest side" } else { "The cluster" };
        let why = quorum_words::why_no_quorum(&largest.situation.environment);
        Some(why.map_or_else(|| "The input says that it has none.".to_owned(), |why| format!("{whose} has {why}.")))
    }

    fn demise(&self) -> Option<String> {
        if self.ending.living().next().is_some() {
            return None;
        }
        let deaths = quorum_words::deaths(self.ending.casualties());
        let how = if deaths.is_empty() { String::new() } else { format!(": {}", deaths.join("; ")) };
        let remedy = if self.has_lost_a_race() {
            format!(" Both sides can shoot at once. {}", split::give_a_lead())
        } else {
            String::new()
        };
        Some(format!("No cluster node is left{how}.{remedy}"))
    }

    fn doubled(&self) -> Option<Doubled> {
        let across = self.ending.doubled().into_iter().next();
        let across = across.map(|it| Doubled { name: it.name, nodes: it.nodes, is_promoted: it.is_promoted });
        across.or_else(|| self.ending.living().find_map(Rest::multiply_active))
    }

    fn fingerprint(&self) -> u64 {
        self.ending.fingerprint()
    }

    fn events(&self, scope: &Scope) -> Vec<Event> {
        events::events(&self.ending, scope)
    }

    fn after(&self, event: &Event) -> Result<Outcomes, Diagnostic> {
        match self.ending.world().after(&event.changes) {
            Ok(possibilities) => Ok(outcomes(possibilities.endings()?, &self.units, &is_at_rest)),
            Err(refusal) if refusal.code == REFUSAL_CODE => Ok(Outcomes::default()),
            Err(error) => Err(error),
        }
    }

    fn harmless(&self, events: &[Event], watched: &[&str]) -> Vec<bool> {
        match self.ending.living().exactly_one() {
            Ok(side) => reach::harmless(side, events, watched),
            Err(_) => vec![false; events.len()],
        }
    }

    /// Moves and bans are left out: they choose among the nodes that it can use, and add none.
    fn remedies(&self, service: &str) -> Vec<Vec<Change>> {
        if self.has_lost_a_race() {
            return vec![vec![Change::Property { name: "priority-fencing-delay".into(), value: Some("30s".into()) }]];
        }
        let side = self.ending.leader();
        let Schedule { cluster, state, .. } = &side.analysis.schedule;
        let is_fit = |&&id: &&NodeId| !cluster.nodes[id].is_guest() && is_alive(side, id) && state.nodes[id].online;
        let nodes = cluster.nodes_by_name().iter().filter(is_fit).sorted_by_key(|&&id| !state.nodes[id].is_available());
        let searched = nodes.take(if side.situation.cib.have_quorum { MOST_NODES_TO_FIX_FOR } else { 0 });
        let found =
            searched.filter_map(|&id| fixes::fixes(&side.situation, side, service, &cluster.nodes[id].name).ok());
        let mut remedies: Vec<Vec<Change>> = Vec::new();
        for mut fix in found.flat_map(|found| found.fixes).sorted_by_key(|fix| (fix.cautions.len(), fix.changes.len()))
        {
            fix.changes.retain(|change| !matches!(change, Change::Move { .. } | Change::Ban { .. }));
            if !fix.changes.is_empty() && !remedies.contains(&fix.changes) {
                remedies.push(fix.changes);
            }
        }
        remedies
    }
}
