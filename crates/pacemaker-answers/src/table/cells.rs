//! The cells of one row: the score that decided, and what it means.

use pacemaker_cib::ids::{IndexVec, NodeId, ResourceId};
use pacemaker_cib::role::Role;
use pacemaker_cib::score::Score;
use pacemaker_scheduler::assign::{Placement, Promotion, PromotionVerdict};
use pacemaker_scheduler::board::Cause;
use pacemaker_scheduler::fate::Fate;
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_simulate::analysis::Analysis;
use report::{Cell, Outcome, Verdict};
use rustc_hash::FxHashMap;

use super::{RowId, unavailable_word};

/// Whose score a cell shows.
#[derive(Clone, Copy, Debug)]
pub enum CellSource<'a> {
    /// A group's row shows its first member's scores, and a clone's those of its instances, since those decide.
    Score {
        primitive: ResourceId,
        node: NodeId,
    },
    Promotion(&'a Promotion),
}

/// By a row's key and a column's name. A promotion row has nothing to show where no instance runs.
pub fn cell_source<'a>(schedule: &'a Schedule, key: &str, column: &str) -> Option<CellSource<'a>> {
    let node = schedule.cluster.node_named(column)?;
    match RowId::from_key(&schedule.cluster, key)? {
        RowId::Promotion(id) => promotions(schedule, id).get(&node).map(|promotion| CellSource::Promotion(promotion)),
        row_id => Some(CellSource::Score { primitive: RowPrimitives::of(schedule, row_id)?.on(node), node }),
    }
}

pub(super) fn cells(analysis: &Analysis, row_id: RowId, nodes: &[NodeId]) -> Vec<Cell> {
    let schedule = &analysis.schedule;
    let fate = row_id.fate(analysis);
    if let RowId::Promotion(id) = row_id {
        let promotions = promotions(schedule, id);
        return nodes.iter().map(|&node| promotion_cell(promotions.get(&node).copied(), &fate, node)).collect();
    }
    let Some(primitives) = RowPrimitives::of(schedule, row_id) else { return vec![Cell::default(); nodes.len()] };
    let mut rows: FxHashMap<ResourceId, IndexVec<NodeId, Option<Score>>> = FxHashMap::default();
    let cell = |&node: &NodeId| {
        let primitive = primitives.on(node);
        let scores = rows.entry(primitive).or_insert_with(|| schedule.assignment.board.deciding_scores(primitive));
        let mut cell = Cell { current: fate.runs_on(node), ..score_cell(analysis, primitive, scores, node) };
        if cell.verdict == Verdict::Chosen && fate.will_run_on(node) == Some(Role::Promoted) {
            cell.verdict = Verdict::Promoted;
        }
        cell
    };
    nodes.iter().map(cell).collect()
}

/// The primitives whose scores stand for a row.
struct RowPrimitives {
    placed: FxHashMap<NodeId, ResourceId>,
    /// For the other nodes: an instance that found no node, or else the one that picked last.
    other: ResourceId,
}

impl RowPrimitives {
    fn of(schedule: &Schedule, row_id: RowId) -> Option<RowPrimitives> {
        let (cluster, assignment) = (&schedule.cluster, &schedule.assignment);
        let resource = &cluster.resources[row_id.resource()];
        let instances: Vec<ResourceId> = match (row_id, resource.as_bundle()) {
            (RowId::Replica(_, number), Some(bundle)) => vec![bundle.replicas.get(number)?.container],
            (_, Some(bundle)) => bundle.containers().collect(),
            _ => assignment.instance_order.get(&row_id.resource()).cloned().unwrap_or(vec![row_id.resource()]),
        };
        let leaders: Vec<ResourceId> = instances.iter().map(|instance| cluster.members(instance)[0]).collect();
        let placed = leaders.iter().rev().filter_map(|&id| Some((assignment.node(cluster, id)?, id))).collect();
        let wanted = || leaders.iter().copied().filter(|&id| !cluster.resources[id].is_orphan());
        let idle = wanted().find(|&id| assignment.node(cluster, id).is_none());
        Some(RowPrimitives { placed, other: idle.or(wanted().next_back()).or(leaders.first().copied())? })
    }

    fn on(&self, node: NodeId) -> ResourceId {
        self.placed.get(&node).copied().unwrap_or(self.other)
    }
}

fn score_cell(
    analysis: &Analysis,
    primitive: ResourceId,
    scores: &IndexVec<NodeId, Option<Score>>,
    node: NodeId,
) -> Cell {
    let (cluster, assignment) = (&analysis.schedule.cluster, &analysis.schedule.assignment);
    let score = scores[node];
    let cell = |verdict: Verdict, text: Option<&str>| Cell {
        verdict,
        text: text.map(str::to_owned).or(score.map(|score| score.to_string())).unwrap_or_default().into(),
        score: score.map(Score::value),
        ..Cell::default()
    };
    let placement = assignment.placements[primitive];
    let is_bundled =
        cluster.bundle_of(cluster.outermost(primitive)).is_some() && cluster.outermost(primitive) != primitive;
    let is_foreign = is_bundled != cluster.nodes[node].is_replica();

    if placement.and_then(Placement::node) == Some(node) {
        let fate = analysis.fate(primitive);
        let is_blocked = fate.outcome == Outcome::Blocked || fate.will_run_on(node).is_none();
        return cell(if is_blocked { Verdict::Blocked } else { Verdict::Chosen }, None);
    }
    match (score, assignment.state.nodes[node].unavailable()) {
        (None, _) if is_bundled || is_foreign => Cell::default(),
        (_, Some(why)) => cell(Verdict::Unavailable, Some(unavailable_word(why))),
        (None, _) => cell(Verdict::Banned, Some("not allowed")),
        (Some(score), _) if score.is_negative() => match first_ban(&analysis.schedule, primitive, node) {
            Some(Cause::Capacity | Cause::SharedCapacity) => cell(Verdict::NoCapacity, Some("no room")),
            Some(Cause::NodeFull) => cell(Verdict::NoCapacity, Some("taken")),
            _ => cell(Verdict::Banned, None),
        },
        _ => match placement {
            Some(Placement::On(winner, _)) if scores[winner] == score => cell(Verdict::LostTie, None),
            Some(Placement::On(..)) => cell(Verdict::Outscored, None),
            _ => cell(Verdict::Eligible, None),
        },
    }
}

fn first_ban(schedule: &Schedule, primitive: ResourceId, node: NodeId) -> Option<Cause> {
    let mut steps = schedule.assignment.board.deciding_steps(primitive, node);
    steps.find(|step| step.after().is_ban()).map(|step| step.cause)
}

/// The best-ranked instance on each node. A bundle's instances are shown on their hosts.
fn promotions(schedule: &Schedule, id: ResourceId) -> FxHashMap<NodeId, &Promotion> {
    let (cluster, assignment) = (&schedule.cluster, &schedule.assignment);
    let column = |node: NodeId| match cluster.nodes[node].container() {
        Some(container) => assignment.node(cluster, container),
        _ => Some(node),
    };
    let own = assignment.promotions.iter().rev().filter(|promotion| cluster.root(promotion.instance) == id);
    own.filter_map(|promotion| Some((column(promotion.node?)?, promotion))).collect()
}

fn promotion_cell(promotion: Option<&Promotion>, fate: &Fate, node: NodeId) -> Cell {
    let current = fate.now.iter().any(|post| post.node == node && post.role == Role::Promoted);
    let Some(promotion) = promotion else { return Cell { current, ..Cell::default() } };
    let verdict = match promotion.verdict {
        PromotionVerdict::Promoted if fate.will_run_on(node) == Some(Role::Promoted) => Verdict::Promoted,
        PromotionVerdict::Promoted | PromotionVerdict::Unmanaged | PromotionVerdict::NoQuorum => Verdict::Blocked,
        PromotionVerdict::Negative | PromotionVerdict::NotRunning => Verdict::Banned,
        PromotionVerdict::Outranked | PromotionVerdict::NodeFull => Verdict::Outscored,
        PromotionVerdict::NodeUnavailable => Verdict::Unavailable,
    };
    let score = promotion.score.score();
    Cell { verdict, text: score.to_string().into(), score: Some(score.value()), current, ..Cell::default() }
}
