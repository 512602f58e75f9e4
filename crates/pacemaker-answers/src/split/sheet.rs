//! One table for all sides: each node's column comes from its own side, and shows only what is certain.

use base::words::{alternatives, list};
use itertools::Itertools;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::world::Doubled;
use report::{Cell, Column, Locator, Outcome, Row, RowKind, Sheet, Table, Verdict};
use rustc_hash::FxHashMap;

use super::{Branch, Divided};
use crate::table;

const BY_CHANCE: &str = "Chance decides this. Take one outcome as a what-if to see it.";

/// A sheet whose rows and columns are found by their keys and names, since each side orders its own.
struct Keyed<'a> {
    sheet: Sheet<'a>,
    rows: FxHashMap<String, usize>,
    columns: FxHashMap<String, usize>,
}

impl<'a> Keyed<'a> {
    fn new(sheet: Sheet<'a>) -> Keyed<'a> {
        let rows = sheet.table.rows.iter().map(|row| row.key.clone()).zip(0..).collect();
        let columns = sheet.table.columns.iter().map(|column| column.name.clone()).zip(0..).collect();
        Keyed { sheet, rows, columns }
    }

    fn row(&self, key: &str) -> Option<&Row> {
        self.rows.get(key).map(|&at| &self.sheet.table.rows[at])
    }

    fn column(&self, name: &str) -> Option<&Column> {
        self.columns.get(name).map(|&at| &self.sheet.table.columns[at])
    }

    /// The row's cells in these columns.
    fn cells(&self, key: &str, columns: &[String]) -> Vec<Cell> {
        let own = self.rows.get(key).map(|&at| (self.sheet.cells)(at)).unwrap_or_default();
        columns
            .iter()
            .map(|name| self.columns.get(name).and_then(|&at| own.get(at)).cloned().unwrap_or_default())
            .collect()
    }
}

/// How a column's cell, given by its position, is made of the parts' cells for one row.
type Choice = Box<dyn Fn(usize, &[Vec<Cell>]) -> Cell>;

fn joined(table: Table, parts: Vec<Keyed<'_>>, choose: Choice) -> Sheet<'_> {
    let keys: Vec<String> = table.rows.iter().map(|row| row.key.clone()).collect();
    let columns: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
    let cells = move |index: usize| {
        let Some(key) = keys.get(index) else { return Vec::new() };
        let rows: Vec<Vec<Cell>> = parts.iter().map(|part| part.cells(key, &columns)).collect();
        (0..columns.len()).map(|at| choose(at, &rows)).collect()
    };
    Sheet { table, cells: Box::new(cells) }
}

impl Divided {
    pub fn sheet<'a>(&'a self, locator: &Locator) -> Sheet<'a> {
        if let [only] = &self.branches[..] {
            return only.sheet(locator);
        }
        let parts: Vec<Keyed> = self.branches.iter().map(|branch| Keyed::new(branch.sheet(locator))).collect();
        let mut table = parts[0].sheet.table.clone();
        for column in &mut table.columns {
            let states = parts.iter().filter_map(|part| part.column(&column.name)).map(|it| it.unavailable.is_some());
            if !states.into_iter().all_equal() {
                column.unavailable = Some("may be down".to_owned());
            }
        }
        let is_dead = |branch: &Branch| branch.living().next().is_none();
        for row in &mut table.rows {
            let rows =
                parts.iter().zip(&self.branches).filter_map(|(part, branch)| Some((part.row(&row.key)?, branch)));
            let statuses =
                rows.clone().map(|(it, branch)| if is_dead(branch) { "nowhere" } else { it.status.as_str() });
            let statuses: Vec<&str> = statuses.unique().collect();
            if statuses.len() > 1 {
                let is_doubled = rows.clone().any(|(it, _)| it.outcome == Outcome::RunsTwice);
                row.outcome = if is_doubled { Outcome::RunsTwice } else { Outcome::Unknown };
                (row.status, row.origin, row.doubt) = (alternatives(statuses), None, Some(BY_CHANCE.to_owned()));
            }
        }
        let unknown = || Cell { verdict: Verdict::Unknown, ..Cell::default() };
        joined(
            table,
            parts,
            Box::new(move |at, rows| {
                rows.iter().map(|row| &row[at]).all_equal_value().map_or_else(|_| unknown(), Cell::clone)
            }),
        )
    }
}

impl Branch {
    fn sheet<'a>(&'a self, locator: &Locator) -> Sheet<'a> {
        let (sides, doubled) = (self.lasting(), self.doubled());
        let parts: Vec<Keyed> = sides.iter().map(|side| Keyed::new(table::sheet(side, locator))).collect();
        let mut table = parts[0].sheet.table.clone();
        let owners: Vec<usize> = table.columns.iter().map(|column| Branch::position_of(&sides, &column.name)).collect();
        for (column, &owner) in table.columns.iter_mut().zip(&owners) {
            if let Some(own) = parts[owner].column(&column.name) {
                column.clone_from(own);
            }
        }
        for row in &mut table.rows {
            let concerned = self.concerned_with(row.subject.as_deref().unwrap_or_default());
            let is_concerned = |side: &Analysis| concerned.iter().any(|it| std::ptr::eq(*it, side));
            let told = parts.iter().zip(&sides).filter(|(_, side)| is_concerned(side));
            let told: Vec<&Row> = told.filter_map(|(part, _)| part.row(&row.key)).collect();
            if let Some(gravest) = told.iter().min_by_key(|it| (!it.outcome.is_trouble(), it.outcome.is_settled())) {
                (row.outcome, row.origin) = (gravest.outcome, gravest.origin.clone().filter(|_| told.len() == 1));
                row.status = told.iter().map(|it| &it.status).unique().join(" | ");
            }
            if let Some(it) = doubled.iter().find(|it| is_about(row, it)) {
                (row.outcome, row.origin) = (Outcome::RunsTwice, None);
                row.status = format!("runs twice: {}", list(&it.nodes));
            }
        }
        joined(table, parts, Box::new(move |at, rows| rows[owners[at]][at].clone()))
    }
}

/// The rows of a doubled resource, and of its group or clone. Those of single instances are left alone.
fn is_about(row: &Row, doubled: &Doubled) -> bool {
    let subject = row.subject.as_deref().unwrap_or_default();
    (subject == doubled.name || subject == doubled.service) && (row.kind != RowKind::Promotion || doubled.is_promoted)
}
