//! Printed scores as a table, for when there is no CIB.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use base::words::{count, list};
use pacemaker_scheduler::board::Stage;
use report::{Cell, Column, Locator, Row, RowKind, Sheet, Summary, Table, Verdict};
use rustc_hash::FxHashMap;

use super::printed::{Pair, Printed};
use super::texts;

const CAVEAT: &str =
    "Scores alone tell neither their causes nor which nodes are available. Add the CIB, from `cibadmin -Q`.";

pub fn sheet<'a>(printed: Printed<'a>, locator: &Locator) -> Result<Sheet<'a>, Diagnostic> {
    let mut table = Table {
        title: "The cluster's scores".into(),
        corner: "resource".into(),
        notes: vec![CAVEAT.into()],
        ..Table::default()
    };
    let mut columns: FxHashMap<&str, usize> = FxHashMap::default();
    let mut rows: FxHashMap<(&str, bool), usize> = FxHashMap::default();
    let mut filled: Vec<Vec<(usize, Pair<'a>)>> = Vec::new();
    for pair in printed.pairs {
        let column = *columns.entry(pair.key.node).or_insert(table.columns.len());
        if column == table.columns.len() {
            table.columns.push(Column { name: pair.key.node.into(), ..Column::default() });
        }
        let position = *rows.entry((pair.key.name, pair.key.is_promotion)).or_insert(filled.len());
        if position == filled.len() {
            table.rows.push(row(&pair, locator));
            filled.push(Vec::new());
        }
        limits::TABLE_CELLS.check(table.rows.len().saturating_mul(table.columns.len()), Span::NOWHERE)?;
        filled[position].push((column, pair));
    }
    let width = table.columns.len();
    let cells = move |position: usize| {
        let mut cells = vec![Cell::default(); width];
        filled.get(position).into_iter().flatten().for_each(|(column, pair)| cells[*column] = cell(pair));
        cells
    };
    Ok(Sheet { table, cells: Box::new(cells) })
}

pub fn summary(table: &Table) -> Summary {
    let resources = table.rows.iter().filter(|row| row.kind != RowKind::Promotion).count();
    Summary {
        title: format!("Pacemaker scores: {}, {}", count(table.columns.len(), "node"), count(resources, "resource")),
        headline: "These are the cluster's own scores, as it printed them.".into(),
        ..Summary::default()
    }
}

fn row(pair: &Pair<'_>, locator: &Locator) -> Row {
    let (name, kind) = if pair.key.is_promotion {
        (format!("{} promotion", pair.key.name), RowKind::Promotion)
    } else {
        (pair.key.name.to_owned(), RowKind::Primitive)
    };
    Row { key: name.clone(), name, kind, place: locator.place(pair.span), ..Row::default() }
}

/// A primitive's last own line is the one that decides.
fn cell(pair: &Pair<'_>) -> Cell {
    let deciding = pair.values.iter().rfind(|value| value.stage == Some(Stage::Primitive)).or(pair.values.last());
    let Some(score) = deciding.and_then(|value| value.score) else {
        return Cell { verdict: Verdict::Unknown, text: "cut off".into(), ..Cell::default() };
    };
    let mut others = pair.distinct();
    others.retain(|other| *other != score);
    Cell {
        verdict: if score.is_negative() { Verdict::Banned } else { Verdict::Eligible },
        text: score.to_string().into(),
        score: Some(score.value()),
        note: (!others.is_empty()).then(|| format!("at other stages: {}", list(texts(others)))),
        ..Cell::default()
    }
}
