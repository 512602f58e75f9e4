//! What is reserved on each node, and by whom.

use report::{Cell, Fold, Locator, Row, RowKind, Sheet, Table};

use super::node_columns;
use super::tasks::service_row;
use crate::answers::placement::{Placed, Placement};
use crate::schedule::ledger::Resource;

/// A row of the reservations: a resource with its position in the stock, and a service with what each task takes.
struct Holding<'a> {
    resource: Resource,
    stocked: Option<usize>,
    holder: Option<(Placed<'a>, i64)>,
}

pub(super) fn sheet<'a>(placement: &'a Placement, locator: &Locator) -> Sheet<'a> {
    let stock = &placement.problem.stock;
    let generic = stock.resources.iter().filter(|resource| matches!(resource, Resource::Generic(_)));
    let (mut rows, mut holdings) = (Vec::new(), Vec::new());
    for resource in [Resource::Cpu, Resource::Memory].iter().chain(generic) {
        let stocked = stock.resources.iter().position(|known| known == resource);
        let total = |of: &dyn Fn(usize) -> i64| placement.nodes().map(of).fold(0, i64::saturating_add);
        let used = total(&|node| stocked.map_or(0, |at| placement.end.used(at, node)));
        let status = format!("{} reserved", resource.amount(used));
        let fold = if placement.tasks.len() > 20 { Fold::Folded } else { Fold::Open };
        rows.push(Row {
            key: resource.name(),
            name: resource.name(),
            kind: RowKind::Reservation,
            fold,
            status,
            ..Row::default()
        });
        holdings.push(Holding { resource: resource.clone(), stocked, holder: None });
        for &(service, need) in stocked.map_or(&[][..], |at| &stock.takers[at]) {
            let placed = placement.service(service);
            rows.push(Row {
                key: format!("{}/{}", resource.name(), placed.name()),
                depth: 1,
                status: format!("{} each", resource.amount(need.takes)),
                place: locator.place(need.span),
                ..service_row(placed, locator)
            });
            holdings.push(Holding { resource: resource.clone(), stocked, holder: Some((placed, need.takes)) });
        }
    }
    let mut notes = vec!["Only reservations count in placement. Limits and real use play no part.".to_owned()];
    if placement.strangers.contains(&true) {
        notes.push("What services that were not given reserve is not counted.".to_owned());
    }
    let columns = node_columns(placement, locator);
    let table = Table {
        title: "Reserved on each node".into(),
        corner: "Resource".into(),
        columns,
        rows,
        notes,
        ..Table::default()
    };
    Sheet {
        table,
        cells: Box::new(move |row| placement.nodes().map(|node| holdings[row].cell(placement, node)).collect()),
    }
}

impl Holding<'_> {
    fn cell(&self, placement: &Placement, node: usize) -> Cell {
        let amount = |amount: i64| self.resource.amount(amount);
        let cell = |verdict, text: String, note| Cell { verdict, text: text.into(), note, ..Cell::default() };
        let used = self.stocked.map_or(0, |at| placement.end.used(at, node));
        match (self.holder, self.resource.amount_on(&placement.cluster.nodes[node])) {
            (Some((placed, _)), _) if placed.tasks[node] == 0 => Cell::default(),
            (Some((placed, takes)), _) => {
                cell(report::Verdict::Chosen, amount(takes.saturating_mul(placed.tasks[node].into())), None)
            }
            (None, None) => cell(report::Verdict::Unknown, format!("{} of ?", amount(used)), None),
            (None, Some(total)) => {
                let free = total.value.saturating_sub(used);
                let verdict = if free > 0 { report::Verdict::Eligible } else { report::Verdict::NoCapacity };
                // The unit is named once where both amounts have the same.
                let (used, total) = (amount(used), amount(total.value));
                let shares_unit = used.starts_with("0 ")
                    || self.resource != Resource::Memory
                    || used.rsplit(' ').next() == total.rsplit(' ').next();
                let used = if shares_unit { used.split(' ').next().unwrap_or("") } else { &used };
                cell(verdict, format!("{used} of {total}"), Some(format!("{} free", amount(free))))
            }
        }
    }
}
