//! Aligned columns.

use std::ops::Range;

use crate::line::StyledLine;
use crate::screen::Screen;

const GUTTER: usize = 2;

/// Rows of cells. Columns that do not fit the terminal go on in further bands, each led by the first column again.
#[derive(Default)]
pub(crate) struct Grid {
    rows: Vec<GridRow>,
    widths: Vec<usize>,
}

/// Cells laid end to end, so that a row of thousands takes little room.
#[derive(Default)]
pub(crate) struct GridRow {
    line: StyledLine,
    cells: Vec<CellExtent>,
}

#[derive(Clone, Copy)]
struct CellExtent {
    end: u32,
    width: u32,
}

impl GridRow {
    /// Makes a cell of whatever `write` adds to the line.
    pub(crate) fn cell(&mut self, write: impl FnOnce(&mut StyledLine)) {
        let before = self.line.width();
        write(&mut self.line);
        if let (Ok(end), Ok(width)) = (self.line.text().len().try_into(), (self.line.width() - before).try_into()) {
            self.cells.push(CellExtent { end, width });
        }
    }

    /// A cell's bytes, and its width. Those past the end are empty.
    fn get(&self, column: usize) -> (Range<usize>, usize) {
        let Some(cell) = self.cells.get(column) else { return (0..0, 0) };
        let start = column.checked_sub(1).map_or(0, |before| self.cells[before].end);
        (start as usize..cell.end as usize, cell.width as usize)
    }
}

impl FromIterator<StyledLine> for GridRow {
    fn from_iter<T: IntoIterator<Item = StyledLine>>(cells: T) -> GridRow {
        let mut row = GridRow::default();
        cells.into_iter().for_each(|cell| row.cell(|line| line.append(&cell)));
        row
    }
}

impl Grid {
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = StyledLine>) {
        self.push(cells.into_iter().collect());
    }

    /// An empty row, with room for as much as the last one holds.
    pub(crate) fn next_row(&self) -> GridRow {
        let bytes = self.rows.last().map_or(0, |last| last.line.text().len());
        GridRow { line: StyledLine::with_capacity(bytes + bytes / 16), cells: Vec::with_capacity(self.widths.len()) }
    }

    /// Adds a row, unless it has nothing to show.
    pub(crate) fn push(&mut self, row: GridRow) {
        if row.line.width() > 0 {
            self.widen(row.cells.iter().map(|cell| cell.width as usize));
            self.rows.push(row);
        }
    }

    /// Makes the columns at least as wide as those of another grid.
    pub(crate) fn align_with(&mut self, other: &Grid) {
        self.widen(other.widths.iter().copied());
    }

    pub(crate) fn append(&mut self, mut below: Grid) {
        self.align_with(&below);
        self.rows.append(&mut below.rows);
    }

    fn widen(&mut self, widths: impl ExactSizeIterator<Item = usize>) {
        self.widths.resize(self.widths.len().max(widths.len()), 0);
        self.widths.iter_mut().zip(widths).for_each(|(own, width)| *own = width.max(*own));
    }

    pub(crate) fn width(&self) -> usize {
        self.widths.iter().map(|width| width + GUTTER).sum::<usize>().saturating_sub(GUTTER)
    }

    pub(crate) fn draw(&self, screen: &mut Screen) {
        for (index, band) in bands(&self.widths, screen.width()).iter().enumerate() {
            if index > 0 {
                screen.gap();
            }
            self.draw_columns(screen, band);
        }
    }

    /// For a list whose last column is prose, which is better left to wrap than set apart.
    pub(crate) fn draw_whole(&self, screen: &mut Screen) {
        self.draw_columns(screen, &(0..self.widths.len()).collect::<Vec<_>>());
    }

    fn draw_columns(&self, screen: &mut Screen, columns: &[usize]) {
        for row in &self.rows {
            for &column in columns.iter().filter(|&&column| self.widths[column] > 0) {
                let (bytes, width) = row.get(column);
                screen.put(&row.line, bytes, self.widths[column] + GUTTER - width);
            }
            screen.end_line();
        }
    }
}

fn bands(widths: &[usize], room: usize) -> Vec<Vec<usize>> {
    let Some(&first) = widths.first() else { return Vec::new() };
    let mut bands = Vec::new();
    let (mut band, mut used) = (vec![0], first);
    for (column, &width) in widths.iter().enumerate().skip(1) {
        if band.len() > 1 && used + GUTTER + width > room {
            bands.push(std::mem::replace(&mut band, vec![0]));
            used = first;
        }
        band.push(column);
        used += GUTTER + width;
    }
    bands.push(band);
    bands
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::{self, Display};

    fn drawn(width: Option<usize>) -> String {
        let mut grid = Grid::default();
        grid.row(["", "alder", "birch"].map(StyledLine::plain));
        grid.row(["東京", "1", "2"].map(StyledLine::plain));
        screen::tests::drawn(Display { colour: false, width }, |screen| grid.draw(screen))
    }

    #[test]
    fn wide_characters_keep_the_columns_straight() {
        assert_eq!(drawn(None), "      alder  birch\n東京  1      2\n");
    }

    #[test]
    fn columns_past_the_edge_go_on_below_with_their_rows_names() {
        assert_eq!(drawn(Some(17)), "      alder\n東京  1\n\n      birch\n東京  2\n");
    }
}
