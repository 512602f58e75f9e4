//! The explanations, put to the test on generated clusters.

use std::sync::LazyLock;

use pacemaker_answers::explain::obstacle::{Aim, Obstacle};
use pacemaker_answers::explain::terms::terms;
use pacemaker_answers::explain::{Explainer, Fact, ObstacleKind};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::state::Unavailable;
use pacemaker_simulate::situation::Situation;
use report::{Change, StepKind, TableQuery};

use super::shown;
use crate::testing::{ByName, random_cluster};

const SEEDS: u64 = 120;

/// A top-level resource and a node that it is barred from, with what the answer names.
struct Ban {
    seed: u64,
    situation: Situation,
    resource: String,
    node: String,
    kinds: Vec<ObstacleKind>,
    roots: Vec<Root>,
    was_stuck: bool,
}

/// A fact of the answer that a what-if takes away.
struct Root {
    obstacle: Option<Obstacle>,
    text: String,
    undo: Change,
}

fn roots(facts: &[Fact]) -> Vec<Root> {
    let root =
        |fact: &Fact| Some(Root { obstacle: fact.obstacle, text: fact.text.to_string(), undo: fact.undo.clone()? });
    facts.iter().flat_map(Fact::walk).filter_map(root).collect()
}

/// What keeps the resource off the node after some changes.
#[derive(Debug, PartialEq)]
enum Remnant {
    /// Room is looked at only where nothing else bars the node.
    Room,
    /// The resource at the other end of this colocation has been placed anew.
    Partner(String),
    Own(ObstacleKind),
}

impl Ban {
    /// Undoes every named cause but `kept`. A rule's ban goes with its constraint, so attributes stay as they are.
    fn remnants(&self, kept: Option<&Change>) -> Vec<Remnant> {
        let mut changes: Vec<Change> = Vec::new();
        for Root { undo, .. } in &self.roots {
            let is_cause = !matches!(undo, Change::Attribute { .. } | Change::Rescore { .. });
            if is_cause && Some(undo) != kept && !changes.contains(undo) {
                changes.push(undo.clone());
            }
        }
        let analysis = self.situation.after(&changes).unwrap().analyse().unwrap();
        let ex = Explainer::new(&analysis);
        let obstacles = ex.obstacles(analysis.id(&self.resource), ex.find_node(&self.node).unwrap());
        obstacles.into_iter().map(|obstacle| remnant(ex, obstacle)).collect()
    }

    fn names(&self, constraint: &str) -> bool {
        self.roots.iter().any(|root| root.undo == Change::Disable { constraint: constraint.into(), service: None })
    }
}

fn remnant(ex: Explainer, obstacle: Obstacle) -> Remnant {
    let partner = |cause: Cause| match cause {
        Cause::Colocation { colocation, .. } | Cause::Influence { colocation, .. } => {
            Some(Remnant::Partner(ex.colocation_name(colocation)))
        }
        _ => None,
    };
    let own = Remnant::Own(obstacle.kind);
    match obstacle.kind {
        ObstacleKind::Enough | ObstacleKind::Ban(Cause::Capacity | Cause::SharedCapacity) => Remnant::Room,
        ObstacleKind::Ban(cause) => partner(cause).unwrap_or(own),
        ObstacleKind::BelowZero => {
            let against = terms(&ex.steps(obstacle.resource, obstacle.node, obstacle.aim))
                .into_iter()
                .filter(|term| term.amount.is_negative() && !term.amount.is_ban());
            against
                .map(|term| partner(term.cause))
                .collect::<Option<Vec<_>>>()
                .and_then(|mut all| all.pop())
                .unwrap_or(own)
        }
        _ => own,
    }
}

static BANS: LazyLock<Vec<Ban>> = LazyLock::new(bans);

fn bans() -> Vec<Ban> {
    let mut bans = Vec::new();
    for seed in 0..SEEDS {
        let situation = random_cluster(seed).situation();
        let analysis = situation.analyse().unwrap();
        let (ex, cluster) = (Explainer::new(&analysis), &analysis.schedule.cluster);
        for (&id, node) in cluster.top_level.iter().flat_map(|id| ex.machines().map(move |node| (id, node))) {
            let kinds: Vec<ObstacleKind> = ex.obstacles(id, node).into_iter().map(|obstacle| obstacle.kind).collect();
            if !kinds.is_empty() {
                let (roots, situation) = (roots(&ex.reply(id, Some(node)).facts), situation.clone());
                let is_cleaned = roots.iter().any(|root| matches!(root.undo, Change::Cleanup { .. }));
                let was_stuck =
                    is_cleaned && ex.steps(id, node, Aim::Run).iter().any(|step| step.cause == Cause::Stickiness);
                let (resource, node) = (ex.name(id).to_owned(), ex.node_name(node).to_owned());
                bans.push(Ban { seed, situation, resource, node, kinds, roots, was_stuck });
            }
        }
    }
    assert!(bans.len() as u64 > SEEDS, "the clusters are too tame");
    bans
}

#[test]
fn with_its_named_causes_removed_a_ban_is_gone() {
    let (bans, mut by_partners) = (&*BANS, 0);
    for ban in bans {
        let remnants = ban.remnants(None);
        for remnant in &remnants {
            let is_new = match remnant {
                Remnant::Room => true,
                Remnant::Partner(colocation) => !ban.names(colocation),
                // A cleanup takes the stickiness too, which may have made up for a negative score.
                Remnant::Own(kind) => *kind == ObstacleKind::BelowZero && ban.was_stuck,
            };
            assert!(is_new, "seed {}: {} on {} still meets {remnant:?}", ban.seed, ban.resource, ban.node);
        }
        by_partners += usize::from(remnants.iter().any(|remnant| matches!(remnant, Remnant::Partner(_))));
    }
    assert!(by_partners * 20 < bans.len(), "partners stand in the way after {by_partners} of {} bans", bans.len());
}

#[test]
fn each_named_cause_is_enough_alone() {
    // A node that comes back from being offline has lost its transient attributes, and the causes among them.
    for ban in BANS.iter().filter(|ban| !ban.kinds.contains(&ObstacleKind::Node(Unavailable::Offline))) {
        let is_own = |obstacle: Obstacle| ban.kinds.contains(&obstacle.kind) && !obstacle.kind.is_derived();
        for kept in ban.roots.iter().filter(|root| root.obstacle.is_some_and(is_own) && ban.kinds.len() > 1) {
            // Letting a partner in may end the opt-in for all.
            if kept.obstacle.unwrap().kind != ObstacleKind::NotAdmitted {
                assert!(!ban.remnants(Some(&kept.undo)).is_empty(), "seed {}: {}", ban.seed, kept.text);
            }
        }
    }
}

#[test]
fn every_question_gets_a_reason_that_fits_a_screen() {
    for seed in 0..20 {
        let session = random_cluster(seed).session();
        let table = session.table(&TableQuery::whole()).unwrap();
        let nodes = || table.columns.iter().map(|column| Some(column.name.as_str())).chain([None]);
        for (name, node) in table.rows.iter().flat_map(|row| nodes().map(|node| (row.subject.as_ref().unwrap(), node)))
        {
            let answer = session.explain(name, node).unwrap();
            assert!(answer.headline.contains(" because "), "seed {seed}: {}", answer.headline);
            assert!(answer.headline.len() <= 240, "seed {seed}: {}", answer.headline);
            assert!(shown(&answer.evidence).len() <= 30, "seed {seed}: {name} on {node:?}");
        }
    }
}

#[test]
fn the_steps_of_a_cell_end_in_its_score() {
    for seed in 0..20 {
        let session = random_cluster(seed).session();
        let table = session.table(&TableQuery::whole()).unwrap();
        for row in &table.rows {
            for (column, cell) in table.columns.iter().zip(&row.cells).filter(|(_, cell)| cell.score.is_some()) {
                let steps = session.steps(&row.key, &column.name).unwrap().steps;
                let last = steps.iter().rfind(|step| matches!(step.kind, StepKind::Add | StepKind::Set));
                assert_eq!(
                    last.map_or(Some(0), |step| step.total),
                    cell.score,
                    "seed {seed}: {} on {}",
                    row.key,
                    column.name
                );
            }
        }
    }
}
