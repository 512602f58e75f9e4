use pacemaker_answers::plan::PlanWording;
use pacemaker_cib::cib::Task;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_scheduler::plan::{Event, Reason};

use super::*;

const SEEDS: std::ops::Range<u64> = 0..150;

#[test]
fn every_line_leads_to_a_root_cause() {
    let mut longest = 0;
    for seed in SEEDS {
        let analysis = random_cluster(seed).analyse();
        let plan = analysis.plan().unwrap();
        for entry in &plan.entries {
            let chain = PlanWording { plan, schedule: &analysis.schedule }.why(entry);
            let root = chain.last().unwrap_or_else(|| panic!("seed {seed}: no cause for {entry:?}")).reason;
            assert!(!matches!(root, Reason::Implied(_) | Reason::Colocation(_)), "seed {seed}: {chain:?}");
            assert!(!(entry.blocked && root == Reason::Placement), "seed {seed}: {chain:?}");
            longest = longest.max(chain.len());
        }
    }
    assert!(longest > 2);
}

#[test]
fn carrying_out_the_events_gives_the_outcome() {
    for seed in SEEDS {
        let analysis = random_cluster(seed).analyse();
        let (schedule, plan) = (&analysis.schedule, analysis.plan().unwrap());
        let primitives = || schedule.cluster.resource_ids().filter(|&id| schedule.cluster.resources[id].is_primitive());
        let active = |id: ResourceId| schedule.state.resources[id].active_on.iter().map(move |&node| (id, node));
        let mut running: Vec<(ResourceId, NodeId)> = primitives().flat_map(active).collect();
        running.retain(|&(_, node)| schedule.assignment.state.nodes[node].online);
        for event in plan.events(schedule) {
            match event {
                Event::Run(id, node, Task::Start | Task::MigrateFrom) => running.push((id, node)),
                Event::Run(id, node, Task::Stop) => running.retain(|&post| post != (id, node)),
                Event::Fence(fenced) => running.retain(|&(_, node)| node != fenced),
                _ => {}
            }
        }
        running.sort();
        let mut outcome: Vec<_> =
            primitives().flat_map(|id| plan.outcome(id).iter().map(move |it| (id, it.0))).collect();
        outcome.sort();
        assert_eq!(running, outcome, "seed {seed}");
    }
}
