//! The four tables: services, one service's filters, reservations, and one service's spread groups.

mod filters;
mod reservations;
mod spread;
mod tasks;

pub use self::tasks::service_of_row;
use base::diagnostic::Diagnostic;
use report::{Column, Locator, Sheet, Table, TableKind, TableQuery};

use crate::answers::placement::{Placed, Placement};
use crate::model::filter::Filter;
use crate::schedule::range::Range;

pub fn sheet<'a>(placement: &'a Placement, query: &TableQuery, locator: &Locator) -> Result<Sheet<'a>, Diagnostic> {
    let service = |preferred: fn(&Placed<'_>) -> bool| match &query.service {
        Some(name) => placement.find(name).map(Some),
        None => Ok(placement.services().find(preferred).or(placement.services().next())),
    };
    let empty = || Sheet::from(Table { columns: node_columns(placement, locator), ..Table::default() });
    let mut sheet = match query.kind {
        TableKind::Placement => tasks::sheet(placement, query.detail, locator),
        TableKind::Filters => {
            service(|placed| placed.service.is_defined())?.map_or_else(empty, |placed| filters::sheet(placed, locator))
        }
        TableKind::Reservations => reservations::sheet(placement, locator),
        TableKind::Spread => {
            service(|placed| !placed.demand.fit.spread.labels.is_empty())?.map_or_else(empty, spread::sheet)
        }
    };
    sheet.table.kind = query.kind;
    Ok(sheet)
}

fn node_columns(placement: &Placement, locator: &Locator) -> Vec<Column> {
    let columns = placement.cluster.nodes.iter().map(|node| Column {
        name: node.name.to_string(),
        unavailable: if node.takes_tasks() { None } else { Some(node.condition().to_owned()) },
        place: locator.place(node.span),
        ..Column::default()
    });
    columns.collect()
}

fn uncertain(range: Range) -> Option<[u64; 2]> {
    if range.is_certain() { None } else { Some(range.ends().map(u64::from)) }
}

/// What it means for a node to fail a filter.
fn refusal(filter: Filter) -> report::Verdict {
    match filter {
        Filter::Ready => report::Verdict::Unavailable,
        Filter::Resources | Filter::HostPort | Filter::MaxReplicas => report::Verdict::NoCapacity,
        _ => report::Verdict::Banned,
    }
}
