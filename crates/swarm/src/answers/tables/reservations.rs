//! What is reserved on each node, and by whom.

use report::{Cell, Fold, Locator, Row, RowKind, Sheet, Table};

use super::node_columns;
use super::tasks::service_row;
use crate::answers::placement::{Placed, Placement};
use crate::model::quantity::{cpu_number, memory_number_and_unit};
use crate::schedule::ledger::Reservable;

/// A row of the reservations: a resource with its position in the stock, and a service that takes some.
struct Holding<'a> {
    resource: Reservable,
    stocked: Option<usize>,
    holder: Option<(Placed<'a>, usize)>,
}

pub(super) fn sheet<'a>(placement: &'a Placement, locator: &Locator) -> Sheet<'a> {
    let stock = &placement.timeline.stock;
    let generic = stock.resources.iter().filter(|resource| matches!(resource, Reservable::Generic(_)));
    let (mut rows, mut holdings) = (Vec::new(), Vec::new());
    for resource in [Reservable::Cpu, Reservable::Memory].iter().chain(generic) {
        let stocked = stock.resources.iter().position(|known| known == resource);
        let total = |of: &dyn Fn(usize) -> i64| placement.nodes().map(of).fold(0, i64::saturating_add);
        let used = total(&|node| stocked.map_or(0, |at| placement.end.used(at, node)));
        let status = format!("{} reserved", resource.amount(used));
        let fold = if placement.cluster.services.len() > 20 { Fold::Folded } else { Fold::Open };
        let name = resource.name();
        rows.push(Row { key: name.clone(), name, kind: RowKind::Reservation, fold, status, ..Row::default() });
        holdings.push(Holding { resource: resource.clone(), stocked, holder: None });
        for &(service, need) in stocked.map_or(&[][..], |at| &placement.takers[at]) {
            let placed = placement.service(service);
            rows.push(Row {
                key: format!("{}/{}", resource.name(), placed.name()),
                depth: 1,
                status: format!("{} each", resource.amount(need.takes)),
                place: locator.place(need.span),
                ..service_row(placed, locator)
            });
            holdings.push(Holding { resource: resource.clone(), stocked, holder: Some((placed, need.resource)) });
        }
    }
    let mut notes = vec!["Only reservations count in placement. Limits and real use play no part.".to_owned()];
    if placement.strangers.contains(&true) {
        notes.push("What services that were not given reserve is not counted.".to_owned());
    }
    let columns = node_columns(placement, locator);
    let (title, corner) = ("Reserved on each node".into(), "Resource".into());
    let cells = move |row: usize| placement.nodes().map(|node| holdings[row].cell(placement, node)).collect();
    Sheet { table: Table { title, corner, columns, rows, notes, ..Table::default() }, cells: Box::new(cells) }
}

impl Holding<'_> {
    fn cell(&self, placement: &Placement, node: usize) -> Cell {
        let amount = |amount: i64| self.resource.amount(amount);
        let cell = |verdict, text: String, note| Cell { verdict, text: text.into(), note, ..Cell::default() };
        let used = self.stocked.map_or(0, |at| placement.end.used(at, node));
        match (self.holder, self.resource.amount_on(&placement.cluster.nodes[node])) {
            (Some((placed, _)), _) if placed.tasks[node] == 0 => Cell::default(),
            (Some((placed, resource)), _) => {
                cell(report::Verdict::Chosen, amount(placed.holding(resource, node, placed.tasks[node])), None)
            }
            (None, None) => cell(report::Verdict::Unknown, format!("{} of ?", amount(used)), None),
            (None, Some(total)) => {
                let free = total.value.saturating_sub(used);
                let verdict = if free > 0 { report::Verdict::Eligible } else { report::Verdict::NoCapacity };
                let text = format!("{} of {}", self.part(used, total.value), amount(total.value));
                cell(verdict, text, Some(format!("{} free", amount(free))))
            }
        }
    }

    /// What comes before `of` and the total. It names its unit only if that is not the total's.
    fn part(&self, used: i64, total: i64) -> String {
        match self.resource {
            Reservable::Cpu => cpu_number(used),
            Reservable::Memory => {
                let (number, unit) = memory_number_and_unit(used);
                if used == 0 || unit == memory_number_and_unit(total).1 { number } else { format!("{number} {unit}") }
            }
            Reservable::Generic(_) | Reservable::Port(_) => used.to_string(),
        }
    }
}
