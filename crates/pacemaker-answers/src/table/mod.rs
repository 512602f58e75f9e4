//! The placement table: a tree of resources, by nodes.

mod cells;
mod row_ids;

pub use cells::{CellSource, cell_source};
pub use row_ids::RowId;

use base::words;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::ids::NodeId;
use pacemaker_cib::role::Role;
use pacemaker_scheduler::cluster::{Kind, NodeKind};
use pacemaker_scheduler::schedule::Schedule;
use pacemaker_scheduler::state::{Standby, Unavailable};
use pacemaker_simulate::analysis::Analysis;
use report::{Column, ColumnKind, Fold, Locator, Outcome, Row, RowKind, Sheet, Table};

use crate::fate_words;

/// A table of up to this many rows starts with its clones open.
const SCREENFUL: usize = 30;

pub fn sheet<'a>(analysis: &'a Analysis, locator: &Locator) -> Sheet<'a> {
    let schedule = &analysis.schedule;
    let row_ids = row_ids::row_ids(analysis);
    let nodes = columns_in_order(schedule);
    let mut rows: Vec<Row> =
        row_ids.iter().map(|&(row_id, depth)| Row { depth, ..row(analysis, row_id, locator) }).collect();
    fold(&mut rows);
    let table = Table {
        title: "Placement".to_owned(),
        corner: "resource".to_owned(),
        columns: nodes.iter().map(|&node| column(schedule, node, locator)).collect(),
        rows,
        ..Table::default()
    };
    let cells = move |index: usize| {
        row_ids.get(index).map_or(Vec::new(), |&(row_id, _)| cells::cells(analysis, row_id, &nodes))
    };
    Sheet { table, cells: Box::new(cells) }
}

/// Cluster nodes, then remote nodes, then guests, each by name.
fn columns_in_order(schedule: &Schedule) -> Vec<NodeId> {
    let cluster = &schedule.cluster;
    let mut nodes = cluster.nodes_by_name().to_vec();
    nodes.sort_by_key(|&node| (cluster.nodes[node].is_guest(), cluster.nodes[node].is_remote()));
    nodes
}

fn column(schedule: &Schedule, id: NodeId, locator: &Locator) -> Column {
    let (cluster, node) = (&schedule.cluster, &schedule.cluster.nodes[id]);
    let host = node.launcher().and_then(|launcher| {
        schedule.assignment.node(cluster, launcher).or(schedule.state.current_node(cluster, launcher))
    });
    Column {
        name: node.name.to_string(),
        kind: match node.kind {
            NodeKind::Cluster => ColumnKind::Node,
            NodeKind::Remote { .. } => ColumnKind::Remote,
            NodeKind::Guest { .. } | NodeKind::Replica { .. } => ColumnKind::Guest,
        },
        host: host.map(|host| cluster.nodes[host].name.to_string()),
        unavailable: schedule.assignment.state.nodes[id].unavailable().map(|why| unavailable_word(why).to_owned()),
        place: locator.place(node.span),
    }
}

pub fn unavailable_word(why: Unavailable) -> &'static str {
    match why {
        Unavailable::Unclean => "unclean",
        Unavailable::Offline => "offline",
        Unavailable::ShuttingDown => "shutting down",
        Unavailable::Maintenance => "maintenance",
        Unavailable::Standby(Standby::Pending) => "pending",
        Unavailable::Standby(_) => "standby",
    }
}

fn row(analysis: &Analysis, row_id: RowId, locator: &Locator) -> Row {
    let cluster = &analysis.schedule.cluster;
    let resource = &cluster.resources[row_id.resource()];
    let fate = row_id.fate(analysis);
    let row = Row {
        key: row_id.key(cluster),
        name: resource.name.to_string(),
        subject: Some(resource.name.to_string()),
        outcome: fate.outcome,
        status: fate_words::status(&fate, cluster),
        origin: fate_words::origin(&fate, cluster),
        doubt: doubt(&cluster.cib)
            .or_else(|| Some(format!("It {}.", analysis.unseen().doubt(cluster, row_id.resource())?))),
        place: locator.place(resource.definition.span),
        ..Row::default()
    };
    match (row_id, &resource.kind) {
        (RowId::Replica(_, number), _) => Row { name: format!("replica {number}"), kind: RowKind::Replica, ..row },
        (RowId::Promotion(_), _) => {
            let promoted = fate.next.iter().filter(|post| post.role == Role::Promoted);
            let nodes: Vec<&str> = promoted.map(|post| cluster.nodes[post.node].name.as_str()).collect();
            let is_about_roles = matches!(fate.outcome, Outcome::Promoted | Outcome::Demoted)
                || (nodes.is_empty() && fate.outcome.is_trouble());
            Row {
                name: "promotion".to_owned(),
                kind: RowKind::Promotion,
                outcome: if is_about_roles { fate.outcome } else { Outcome::Stays },
                status: if nodes.is_empty() { "none".to_owned() } else { words::list(nodes) },
                ..row
            }
        }
        (_, Kind::Group(_)) => Row { kind: RowKind::Group, ..row },
        (_, Kind::Clone(_)) => Row { kind: RowKind::Clone, ..row },
        (_, Kind::Bundle(_)) => Row { kind: RowKind::Bundle, ..row },
        _ if resource.parent.is_some_and(|parent| cluster.resources[parent].as_clone().is_some()) => {
            Row { kind: RowKind::Instance, ..row }
        }
        _ => row,
    }
}

/// A pattern that cannot be read could match any resource.
fn doubt(cib: &Cib) -> Option<String> {
    Some(format!("Pacemaker may apply {}, which whynode cannot read.", words::list_of_any(&cib.unsupported)?))
}

/// Opens as much as fits a screen: first groups, then clones and bundles. Replicas and cloned groups stay folded.
fn fold(rows: &mut [Row]) {
    let within = |depth: usize| rows.iter().filter(|row| row.depth <= depth).count();
    let members = rows.chunk_by(|_, below| below.depth > 0).filter(|tree| tree[0].kind == RowKind::Group);
    let with_groups_open = within(0) + members.map(|tree| tree.len() - 1).sum::<usize>();
    let all_fit = within(1) <= SCREENFUL;
    for row in rows {
        let is_open = row.depth == 0 && (all_fit || (row.kind == RowKind::Group && with_groups_open <= SCREENFUL));
        row.fold = if is_open { Fold::Open } else { Fold::Folded };
    }
}
