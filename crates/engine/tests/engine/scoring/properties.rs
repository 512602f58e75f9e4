use std::path::PathBuf;

use pacemaker_cib::score::Score;
use pacemaker_scheduler::board::ScoreStep;
use pacemaker_scheduler::schedule::Schedule;
use report::Release;

use super::*;

/// Adds up the changes alone, ignoring what each step remembers of the score before it.
fn replay(steps: impl Iterator<Item = ScoreStep>) -> Option<Score> {
    steps.fold(None, |score, step| Some(step.change.applied_to(score.unwrap_or_default())))
}

fn assert_replays(schedule: &Schedule, case: &str) {
    let board = &schedule.assignment.board;
    for resource in schedule.cluster.resource_ids() {
        let scores = board.deciding_scores(resource);
        for node in schedule.cluster.node_ids() {
            assert_eq!(replay(board.deciding_steps(resource, node)), scores[node], "{case}");
        }
    }
    // Snapshots are copies, made when Pacemaker would print the row.
    for (snapshot, mark) in board.snapshots().iter().filter_map(|snapshot| Some((snapshot, snapshot.mark?))) {
        for (node, score) in snapshot.row.scores() {
            assert_eq!(replay(board[snapshot.resource].steps(node, Default::default(), mark)), Some(score), "{case}");
        }
    }
}

#[test]
fn replaying_the_steps_of_a_cell_gives_its_score() {
    (0..200).for_each(|seed| assert_replays(&random_cluster(seed).analyse().schedule, &format!("seed {seed}")));
}

/// On the examples, and on the folders of CIBs that `WHYNODE_CIBS` lists.
#[test]
fn replaying_holds_for_real_clusters() {
    let examples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../examples/pacemaker");
    let listed = std::env::var_os("WHYNODE_CIBS").unwrap_or_default();
    let folders = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()).chain([examples]);
    let files = folders.flat_map(|folder| std::fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "xml")) {
        let situation = situation_of(&std::fs::read_to_string(&path).unwrap(), Some(Release::V3_0));
        assert_replays(&situation.schedule().unwrap(), &path.display().to_string());
    }
}

#[test]
fn a_managed_primitive_gets_an_available_node_of_the_highest_score() {
    for seed in 0..200 {
        let schedule = random_cluster(seed).analyse().schedule;
        let (cluster, assignment) = (&schedule.cluster, &schedule.assignment);
        for id in cluster.resource_ids().filter(|&id| cluster.resources[id].is_primitive()) {
            let scores = assignment.board.deciding_scores(id);
            let usable = cluster.node_ids().filter(|&node| assignment.state.nodes[node].is_available());
            let best = usable.filter_map(|node| scores[node]).filter(|score| !score.is_negative()).max();
            let chosen = assignment.node(cluster, id).filter(|&node| assignment.state.nodes[node].is_available());
            assert_eq!(chosen.and_then(|node| scores[node]), best, "seed {seed}, {}", cluster.resources[id].name);
        }
    }
}
