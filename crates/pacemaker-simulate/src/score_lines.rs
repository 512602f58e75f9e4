//! Scores in the words of `crm_simulate -s`. No other code knows its labels.

use std::fmt::Write;

use pacemaker_cib::behaviour::{Behaviour, Behaviours};
use pacemaker_cib::ids::{IndexVec, NodeId, index_vec};
use pacemaker_cib::score::Score;
use pacemaker_scheduler::board::Stage;
use pacemaker_scheduler::schedule::Schedule;

pub fn label(stage: Stage, behaviours: Behaviours) -> &'static str {
    let (renaming, old, new) = match stage {
        Stage::Bundle => (Behaviour::BundleAssignLabel, "pcmk__bundle_allocate", "pcmk__bundle_assign"),
        Stage::Clone => (Behaviour::CloneAssignLabel, "pcmk__clone_allocate", "pcmk__clone_assign"),
        Stage::Group => (Behaviour::PrimitiveAssignLabel, "pcmk__group_allocate", "pcmk__group_assign"),
        Stage::Primitive => (Behaviour::PrimitiveAssignLabel, "pcmk__native_allocate", "pcmk__primitive_assign"),
    };
    if behaviours.has(renaming) { new } else { old }
}

/// The lines of `crm_simulate -sSQ`, repeats included, though not in its order.
pub fn score_lines(schedule: &Schedule) -> String {
    let (nodes, resources) = (&schedule.cluster.nodes, &schedule.cluster.resources);
    let behaviours = schedule.cluster.cib.behaviours;
    let mut text = String::new();
    // Formatting is most of the work, and a node's score is most often the same as on its last line.
    let mut endings: IndexVec<NodeId, (Option<Score>, String)> = index_vec![Default::default(); nodes.len()];
    for snapshot in schedule.assignment.board.snapshots() {
        let opening = format!(
            "{}: {} allocation score on ",
            label(snapshot.stage, behaviours),
            resources[snapshot.resource].name
        );
        for (node, score) in snapshot.row.scores() {
            let (last, ending) = &mut endings[node];
            if last.replace(score) != Some(score) {
                ending.clear();
                _ = writeln!(ending, "{}: {score}", nodes[node].name);
            }
            text.push_str(&opening);
            text.push_str(ending);
        }
    }
    for promotion in &schedule.assignment.promotions {
        let (name, score) = (&resources[promotion.instance].name, promotion.score.score());
        _ = match promotion.node {
            Some(node) => writeln!(text, "{name} promotion score on {}: {score}", nodes[node].name),
            None if behaviours.has(Behaviour::InactiveInstanceIsBanned) => {
                writeln!(text, "{name} promotion score (inactive): {score}")
            }
            None => writeln!(text, "{name} promotion score on none: {score}"),
        };
    }
    text
}
