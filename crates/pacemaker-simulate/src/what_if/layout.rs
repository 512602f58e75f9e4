//! Where everything runs once a plan is done, by name, so that two runs of the scheduler can be compared.
//!
//! Instances are not told apart, since their numbers change from one run to the next.

use base::Text;
use base::diagnostic::Diagnostic;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::{Cluster, Origin};
use pacemaker_scheduler::plan::{Entry, Plan};
use pacemaker_scheduler::schedule::Schedule;
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Those of one service stand together.
    pub units: Vec<Unit>,
    by_name: FxHashMap<Text, usize>,
}

/// A primitive as configured, with all its instances; or a bundle that has no primitive.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub name: Text,
    /// The top-level resource.
    pub service: Text,
    /// In order. Inside a bundle, a spot is on the container's host.
    pub spots: Vec<Spot>,
    /// The nodes on which it is interrupted on the way, and runs in the end.
    pub restarts: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub node: Text,
    pub is_promoted: bool,
}

impl Layout {
    /// Once the plan is done.
    pub fn of(analysis: &Analysis) -> Result<Layout, Diagnostic> {
        let (schedule, plan) = (&analysis.schedule, analysis.plan()?);
        let layout = Layout::new(&schedule.cluster, &|primitive| plan.outcome(primitive).to_vec());
        Ok(layout.with_restarts(interruptions(schedule, plan, &|_| true)))
    }

    /// Before anything is done. What was last seen on a node that is down does not count.
    pub fn at_present(schedule: &Schedule) -> Layout {
        let state = &schedule.state;
        Layout::new(&schedule.cluster, &|primitive| {
            let own = &state.resources[primitive];
            let is_up = |&&node: &&NodeId| state.nodes[node].online || state.nodes[node].maintenance;
            own.active_on.iter().filter(is_up).map(|&node| (node, own.role)).collect()
        })
    }

    fn new(cluster: &Cluster, posts: &dyn Fn(ResourceId) -> Vec<(NodeId, Role)>) -> Layout {
        let mut layout = Layout::default();
        for primitive in cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive()) {
            let Some(name) = unit_name(cluster, primitive) else { continue };
            let at = *layout.by_name.entry(name.clone()).or_insert(layout.units.len());
            if at == layout.units.len() {
                let service = cluster.resources[cluster.root(primitive)].name.clone();
                layout.units.push(Unit { name: name.clone(), service, ..Unit::default() });
            }
            layout.units[at].spots.extend(posts(primitive).into_iter().filter_map(|(node, role)| {
                let host = cluster.nodes[node]
                    .container()
                    .map_or(Some(node), |container| Some(posts(container).first()?.0))?;
                Some(Spot { node: cluster.nodes[host].name.clone(), is_promoted: role == Role::Promoted })
            }));
        }
        layout.units.iter_mut().for_each(|unit| unit.spots.sort());
        layout
    }

    /// An interruption is a restart if the unit ends up on that node all the same.
    #[must_use]
    pub fn with_restarts(mut self, interruptions: Vec<(Text, Text)>) -> Layout {
        for (unit, node) in interruptions {
            if let Some(unit) = self.by_name.get(&unit).map(|&at| &mut self.units[at])
                && unit.runs_on(&node)
                && !unit.restarts.contains(&node)
            {
                unit.restarts.push(node);
            }
        }
        self
    }

    pub fn unit(&self, name: &str) -> Option<&Unit> {
        self.units.get(*self.by_name.get(name)?)
    }

    pub fn spots(&self, unit: &str) -> &[Spot] {
        self.unit(unit).map_or(&[], |unit| &unit.spots)
    }

    pub fn services(&self) -> impl Iterator<Item = &[Unit]> {
        self.units.chunk_by(|a, b| a.service == b.service)
    }

    /// The same places, taken as a new start.
    #[must_use]
    pub fn at_rest(mut self) -> Layout {
        self.units.iter_mut().for_each(|unit| unit.restarts.clear());
        self
    }
}

impl Unit {
    pub fn runs_on(&self, node: &str) -> bool {
        self.spots.iter().any(|spot| spot.node == node)
    }
}

/// The unit that a primitive counts for. The helpers of a bundle or a guest node belong to none.
pub fn unit_name(cluster: &Cluster, primitive: ResourceId) -> Option<&Text> {
    let (resource, root) = (&cluster.resources[primitive], &cluster.resources[cluster.root(primitive)]);
    match (resource.origin, root.as_bundle()) {
        (Origin::Configured | Origin::Orphan, _) => Some(&resource.definition.id),
        (_, Some(bundle)) if bundle.clone.is_none() && bundle.containers().any(|id| id == primitive) => {
            Some(&root.name)
        }
        _ => None,
    }
}

/// The units that the plan interrupts, each with its node.
pub fn interruptions(schedule: &Schedule, plan: &Plan, is_acted_on: &dyn Fn(ResourceId) -> bool) -> Vec<(Text, Text)> {
    let Schedule { cluster, state, .. } = schedule;
    let interrupted = plan.entries.iter().filter(|it| it.interrupts && !it.is_stuck() && is_acted_on(it.resource));
    let named = |entry: &Entry| {
        let node = entry.from?;
        let host =
            cluster.nodes[node].container().map_or(Some(node), |container| state.current_node(cluster, container))?;
        Some((unit_name(cluster, entry.resource)?.clone(), cluster.nodes[host].name.clone()))
    };
    interrupted.filter_map(named).collect()
}

pub fn promoted(spots: &[Spot]) -> Vec<&Text> {
    spots.iter().filter(|spot| spot.is_promoted).map(|spot| &spot.node).collect()
}

/// The nodes that have more of `spots` than of `others`.
pub fn surplus<'a>(spots: &'a [Spot], others: &[Spot]) -> Vec<&'a Text> {
    let count = |among: &[Spot], node: &Text| {
        among.partition_point(|spot| spot.node <= *node) - among.partition_point(|spot| spot.node < *node)
    };
    let on_nodes = spots.chunk_by(|a, b| a.node == b.node);
    on_nodes.filter(|here| here.len() > count(others, &here[0].node)).map(|here| &here[0].node).collect()
}
