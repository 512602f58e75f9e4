//! The table, for a spreadsheet.

use super::{column_heading, printable, row_status};
use crate::{Cell, Row, Table};

pub(super) fn write(table: &Table) -> String {
    let headings = [table.corner.clone(), "part of".to_owned(), "status".to_owned()];
    let mut csv = record(headings.into_iter().chain(table.columns.iter().map(column_heading)));
    let mut above: Vec<&Row> = Vec::new();
    for row in &table.rows {
        above.truncate(row.depth);
        let parent = above.last().map(|parent| parent.name.clone()).unwrap_or_default();
        csv += &record([row.name.clone(), parent, row_status(row)].into_iter().chain(row.cells.iter().map(value)));
        above.push(row);
    }
    csv
}

fn value(cell: &Cell) -> String {
    match cell.range {
        Some([fewest, most]) => format!("{} ({fewest} to {most})", cell.text),
        None => cell.text.to_string(),
    }
}

pub(super) fn record(fields: impl Iterator<Item = String>) -> String {
    fields.map(|text| field(&text)).collect::<Vec<_>>().join(",") + "\r\n"
}

/// A spreadsheet would run text that starts like a formula, `-INFINITY` included. An apostrophe prevents it.
fn field(text: &str) -> String {
    if text.parse::<i32>().is_ok_and(|number| number.to_string() == text) {
        return text.to_owned();
    }
    let text: String = printable(text).collect();
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
