//! From a whole table to the part that was asked for: search, folds, the window, and what the what-ifs changed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Cell, Column, ColumnKind, Fold, Row, Table, TableQuery, Verdict};

/// A whole table as a scheduler lays it out. Cells are made only for the rows that someone looks at.
pub struct Sheet<'a> {
    /// Every column, and every row without its cells. A row with others below it is open unless marked folded.
    pub table: Table,
    /// The cells of the row at a position, one for each column.
    pub cells: Box<dyn Fn(usize) -> Vec<Cell> + 'a>,
}

impl From<Table> for Sheet<'_> {
    /// For a table small enough to be made with its cells.
    fn from(mut table: Table) -> Self {
        let cells: Vec<Vec<Cell>> = table.rows.iter_mut().map(|row| std::mem::take(&mut row.cells)).collect();
        Sheet { table, cells: Box::new(move |row| cells.get(row).cloned().unwrap_or_default()) }
    }
}

impl Sheet<'_> {
    /// The part that `query` asks for, with what differs from `before` marked. Its rows go to `take`, with the columns.
    pub fn view(self, query: &TableQuery, before: Option<&Sheet<'_>>, take: &mut dyn FnMut(&[Column], Row)) -> Table {
        let Sheet { mut table, cells } = self;
        let mut rows = std::mem::take(&mut table.rows);
        let baseline = before.map(|before| Baseline::new(before, &table));
        if let Some(baseline) = &baseline {
            for row in &mut rows {
                baseline.mark_status(row);
            }
        }
        let shown = shown_rows(&mut rows, query);
        let kept = kept_columns(&table, query, &shown, &cells);
        retain(&mut table.columns, &kept);
        table.hidden_columns = kept.len() - table.columns.len();

        table.total = shown.len();
        let (offset, limit) = match &query.find {
            Some(wanted) => (position_of(wanted, &rows, &shown).unwrap_or(shown.len()), 1),
            None => (query.offset.min(shown.len()), query.limit.unwrap_or(usize::MAX)),
        };
        table.offset = offset;
        for &index in shown.iter().skip(offset).take(limit) {
            let mut row = Row { cells: cells(index), ..std::mem::take(&mut rows[index]) };
            if let Some(baseline) = &baseline {
                baseline.mark_cells(&mut row);
            }
            if table.hidden_columns > 0 {
                retain(&mut row.cells, &kept);
            }
            take(&table.columns, row);
        }
        table
    }
}

/// Where among the rows shown a row is, or the nearest one above it in the tree.
fn position_of(wanted: &str, rows: &[Row], shown: &[usize]) -> Option<usize> {
    let mut index = (rows.iter().position(|row| row.key == wanted))
        .or_else(|| rows.iter().position(|row| row.name == wanted))
        .or_else(|| rows.iter().position(|row| row.subject.as_deref() == Some(wanted)))?;
    loop {
        if let Ok(position) = shown.binary_search(&index) {
            return Some(position);
        }
        index = rows[..index].iter().rposition(|above| above.depth < rows[index].depth)?;
    }
}

fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}

/// The table without the what-ifs, matched to the one with them.
struct Baseline<'s, 'a> {
    sheet: &'s Sheet<'a>,
    rows: FxHashMap<&'s str, usize>,
    /// For each column of the changed table, its position here.
    columns: Vec<Option<usize>>,
}

impl<'s, 'a> Baseline<'s, 'a> {
    fn new(sheet: &'s Sheet<'a>, changed: &Table) -> Self {
        let rows = sheet.table.rows.iter().enumerate().map(|(index, row)| (row.key.as_str(), index)).collect();
        let columns: FxHashMap<&str, usize> =
            sheet.table.columns.iter().enumerate().map(|(index, column)| (column.name.as_str(), index)).collect();
        let columns = changed.columns.iter().map(|column| columns.get(column.name.as_str()).copied()).collect();
        Baseline { sheet, rows, columns }
    }

    fn mark_status(&self, row: &mut Row) {
        let before = self.rows.get(row.key.as_str()).map(|&index| &self.sheet.table.rows[index].status);
        row.before = before.filter(|&before| *before != row.status).cloned();
    }

    fn mark_cells(&self, row: &mut Row) {
        let Some(&index) = self.rows.get(row.key.as_str()) else { return };
        let old_cells = (self.sheet.cells)(index);
        for (cell, column) in row.cells.iter_mut().zip(&self.columns) {
            let old = column.and_then(|column| old_cells.get(column));
            cell.before =
                old.filter(|old| old.text != cell.text || old.verdict != cell.verdict).map(|old| old.text.to_string());
        }
    }
}

/// Settles each row's fold, and gives the positions of the rows that show.
fn shown_rows(rows: &mut [Row], query: &TableQuery) -> Vec<usize> {
    let Matches { kept, leads_to_match } = matches(rows, query);
    let toggled: FxHashSet<&str> = query.toggled.iter().map(String::as_str).collect();
    let mut shown = Vec::new();
    let mut folded_at = None;
    for index in 0..rows.len() {
        let has_children = rows.get(index + 1).is_some_and(|next| next.depth > rows[index].depth);
        let row = &mut rows[index];
        if !kept[index] || folded_at.is_some_and(|depth| row.depth > depth) {
            continue;
        }
        let starts_folded = row.fold == Fold::Folded && !query.unfold && !leads_to_match[index];
        row.fold = match (has_children, starts_folded != toggled.contains(row.key.as_str())) {
            (false, _) => Fold::Leaf,
            (true, true) => Fold::Folded,
            (true, false) => Fold::Open,
        };
        folded_at = (row.fold == Fold::Folded).then_some(row.depth);
        shown.push(index);
    }
    shown
}

struct Matches {
    kept: Vec<bool>,
    /// The row does not match the search itself but one below it does, so it starts open.
    leads_to_match: Vec<bool>,
}

fn matches(rows: &[Row], query: &TableQuery) -> Matches {
    let needle = query.search.trim().to_lowercase();
    let mut found = Matches { kept: vec![false; rows.len()], leads_to_match: vec![false; rows.len()] };
    // The rows above the current one, each with whether it or one above it has the name searched for.
    let mut path: Vec<(usize, bool)> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        while path.last().is_some_and(|&(above, _)| rows[above].depth >= row.depth) {
            path.pop();
        }
        let inherited = needle.is_empty() || path.last().is_some_and(|&(_, named)| named);
        let named = inherited || row.name.to_lowercase().contains(&needle);
        let problem = !row.outcome.is_settled() || row.doubt.is_some() || row.before.is_some();
        if named && (problem || !query.problems_only) {
            found.kept[index] = true;
            for &(above, above_named) in &path {
                found.kept[above] = true;
                found.leads_to_match[above] |= !above_named;
            }
        }
        path.push((index, named));
    }
    found
}

/// A guest node's column stays only if some row that shows could run there. The window plays no part, so that the
/// columns hold still while scrolling.
fn kept_columns(table: &Table, query: &TableQuery, shown: &[usize], cells: &dyn Fn(usize) -> Vec<Cell>) -> Vec<bool> {
    let mut kept: Vec<bool> =
        table.columns.iter().map(|column| query.all_columns || column.kind != ColumnKind::Guest).collect();
    for &row in shown {
        if !kept.contains(&false) {
            break;
        }
        for (kept, cell) in kept.iter_mut().zip(cells(row)) {
            let silent = matches!(cell.verdict, Verdict::Blank | Verdict::Banned | Verdict::Unavailable);
            *kept |= !silent || cell.current || cell.reported.is_some();
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;

    fn row(name: &str, depth: usize, verdicts: [Verdict; 2]) -> Row {
        let cells = verdicts.map(|verdict| Cell { verdict, text: verdict.label().into(), ..Cell::default() }).to_vec();
        Row { key: name.into(), name: name.into(), depth, cells, ..Row::default() }
    }

    fn table() -> Table {
        let on_host = [Verdict::Chosen, Verdict::Banned];
        let columns = [("alder", ColumnKind::Node), ("guest", ColumnKind::Guest)].map(|(name, kind)| Column {
            name: name.into(),
            kind,
            ..Column::default()
        });
        let rows = vec![
            Row { fold: Fold::Folded, ..row("bundle", 0, on_host) },
            row("db", 1, [Verdict::Banned, Verdict::Chosen]),
            row("group", 0, on_host),
            row("ip", 1, on_host),
            Row { outcome: Outcome::Stopped, ..row("web", 1, on_host) },
        ];
        Table { columns: columns.to_vec(), rows, ..Table::default() }
    }

    fn view(table: Table, query: &TableQuery, before: Option<&Sheet<'_>>) -> Table {
        let mut rows = Vec::new();
        let table = Sheet::from(table).view(query, before, &mut |_, row| rows.push(row));
        Table { rows, ..table }
    }

    fn names(query: TableQuery) -> Vec<String> {
        view(table(), &query, None).rows.into_iter().map(|row| row.name).collect()
    }

    #[test]
    fn toggling_turns_a_fold_either_way() {
        assert_eq!(names(TableQuery::default()), ["bundle", "group", "ip", "web"]);
        let toggled = vec!["bundle".into(), "group".into()];
        assert_eq!(names(TableQuery { toggled, ..TableQuery::default() }), ["bundle", "db", "group"]);
    }

    #[test]
    fn a_search_opens_the_way_to_a_match_and_keeps_what_is_below_it() {
        assert_eq!(names(TableQuery { search: "DB".into(), ..TableQuery::default() }), ["bundle", "db"]);
        assert_eq!(names(TableQuery { search: "gro".into(), ..TableQuery::default() }), ["group", "ip", "web"]);
    }

    #[test]
    fn finding_a_row_gives_it_or_the_fold_that_hides_it() {
        let find = |name: &str| TableQuery { find: Some(name.into()), ..TableQuery::default() };
        assert_eq!(names(find("ip")), ["ip"]);
        assert_eq!(view(table(), &find("ip"), None).offset, 2);
        assert_eq!(names(find("db")), ["bundle"]);
        assert!(names(find("mail")).is_empty());
    }

    #[test]
    fn problems_keep_the_rows_above_them() {
        assert_eq!(names(TableQuery { problems_only: true, ..TableQuery::default() }), ["group", "web"]);
    }

    #[test]
    fn a_guest_column_shows_with_the_row_that_runs_there_whatever_the_window() {
        let folded = view(table(), &TableQuery::default(), None);
        assert_eq!((folded.columns.len(), folded.hidden_columns, folded.rows[0].cells.len()), (1, 1, 1));
        let query = TableQuery { unfold: true, offset: 3, limit: Some(1), ..TableQuery::default() };
        let window = view(table(), &query, None);
        assert_eq!((window.columns.len(), window.total, window.offset), (2, 5, 3));
        assert_eq!(window.rows.iter().map(|row| &row.name).collect::<Vec<_>>(), ["ip"]);
    }

    #[test]
    fn only_what_a_change_altered_has_a_before() {
        let mut changed = table();
        changed.rows[3] = Row { status: "stops".into(), ..row("ip", 1, [Verdict::Banned; 2]) };
        let view = view(changed, &TableQuery::default(), Some(&table().into()));
        let before: Vec<_> =
            view.rows.iter().map(|row| (row.before.is_some(), row.cells[0].before.as_deref())).collect();
        assert_eq!(before, [(false, None), (false, None), (true, Some("chosen")), (false, None)]);
    }
}
