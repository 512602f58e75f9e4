//! What one service asks of each node.

use base::words::count;
use report::{Cell, Detail, Locator, Outcome, Row, RowKind, Sheet, Table};

use super::tasks::{service_row, task_cells};
use super::{node_columns, refusal};
use crate::answers::placement::{LoadBefore, Placed};
use crate::answers::requirement::{Probe, Requirement, When};
use crate::model::verdict::FilterResult;

pub(super) fn sheet<'a>(placed: Placed<'a>, locator: &Locator) -> Sheet<'a> {
    let placement = placed.placement;
    let (requirements, moment) = (placed.requirements(), placed.moment());
    let mut table = Table {
        title: format!("What {} asks of each node", placed.name()),
        corner: "Filter".into(),
        columns: node_columns(placement, locator),
        ..Table::default()
    };
    if let Some(rejection) = placed.rejection() {
        table.notes.push(format!("The manager refuses {}: {}", placed.name(), rejection.words));
        table.rows.push(service_row(placed, locator));
        return Sheet { table, cells: Box::new(move |_| task_cells(placed, &moment, Detail::Full)) };
    }
    if has_filled_up(placed) {
        let running = count(placed.running() as usize, "running task");
        table
            .notes
            .push(format!("The nodes are judged for a pending task, beside the {running} of {}.", placed.name()));
    }
    let probe = deciding_probe(placed, &moment);
    let row = |(index, &requirement)| filter_row(probe, requirement, index, locator);
    table.rows.extend(requirements.iter().enumerate().map(row));
    table.rows.push(Row { name: format!("tasks of {}", placed.name()), ..service_row(placed, locator) });
    table.notes.extend(placed.quotes());
    let cells = move |row: usize| {
        let Some(&requirement) = requirements.get(row) else { return task_cells(placed, &moment, Detail::Full) };
        let probe = deciding_probe(placed, &moment);
        placement.nodes().map(|node| filter_cell(probe, requirement, node)).collect()
    };
    Sheet { table, cells: Box::new(cells) }
}

/// Its first tasks found a node, and the rest find none.
fn has_filled_up(placed: Placed<'_>) -> bool {
    placed.running() > 0 && placed.pending() > 0 && !placed.demand.is_global()
}

/// The table tells why a task is pending, if one is, and else where the first could go.
fn deciding_probe<'a>(placed: Placed<'a>, moment: &'a LoadBefore) -> Probe<'a> {
    Probe { placed, when: if has_filled_up(placed) { When::After } else { When::Before(moment) } }
}

fn filter_row(probe: Probe<'_>, requirement: Requirement<'_>, index: usize, locator: &Locator) -> Row {
    let Probe { placed, .. } = probe;
    let verdicts: Vec<FilterResult> = placed.placement.nodes().map(|node| probe.judge(requirement, node)).collect();
    let passing = verdicts.iter().filter(|&&verdict| verdict == FilterResult::Pass).count();
    let open = verdicts.iter().filter(|verdict| verdict.is_open()).count();
    let is_constraint = matches!(requirement, Requirement::Constraint(..));
    Row {
        key: format!("{}/{index}", placed.name()),
        name: if let Requirement::Ready = requirement { "ready and active".into() } else { placed.asks(requirement) },
        subject: Some(placed.name().to_owned()),
        kind: if is_constraint { RowKind::Constraint } else { RowKind::Filter },
        outcome: match (passing, open) {
            (0, 0) => Outcome::Blocked,
            (0, _) => Outcome::Unknown,
            _ => Outcome::Stays,
        },
        status: match open {
            0 => format!("{passing} of {} pass", verdicts.len()),
            _ => format!("{passing} of {} pass, {open} unknown", verdicts.len()),
        },
        place: locator.place(requirement.span()),
        ..Row::default()
    }
}

fn filter_cell(probe: Probe<'_>, requirement: Requirement<'_>, node: usize) -> Cell {
    let verdict = probe.judge(requirement, node);
    Cell {
        verdict: match verdict {
            FilterResult::Pass => report::Verdict::Eligible,
            FilterResult::Fail => refusal(requirement.filter()),
            FilterResult::Likely | FilterResult::Unknown | FilterResult::Unlikely => report::Verdict::Unknown,
        },
        text: probe.observe(requirement, node).brief.into(),
        note: if verdict == FilterResult::Pass { None } else { Some(probe.contrast(requirement, node)) },
        ..Cell::default()
    }
}
