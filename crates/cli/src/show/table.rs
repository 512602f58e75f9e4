//! The summary, and tables of resources or services by nodes.

use std::collections::BTreeSet;

use whynode_engine::Session;
use whynode_engine::report::{
    Cell, Column, Detail, Fold, Refusal, Row, Scheduler, Summary, Table, TableKind, TableQuery, Verdict,
};

use super::{assumptions, count, highlight, list, outcome_style};
use crate::grid::Grid;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

const MOST_HIGHLIGHTS: usize = 5;
/// In a table wider than this or than the terminal, the names of nodes are broken to `NARROW_HEADING`.
const USUAL_WIDTH: usize = 120;
const NARROW_HEADING: usize = 12;

/// Colour never carries a meaning alone: each verdict that a cell's text may not tell has a mark.
const MARKS: [(Verdict, char, Style); 7] = [
    (Verdict::Chosen, '●', Style::Good),
    (Verdict::Promoted, '★', Style::Good),
    (Verdict::LostTie, '=', Style::Plain),
    (Verdict::Banned, '✗', Style::Faint),
    (Verdict::NoCapacity, '▪', Style::Changed),
    (Verdict::Blocked, '!', Style::Bad),
    (Verdict::Unknown, '?', Style::Changed),
];
const LEAVING: char = '○';
const FOLDED: &str = "▸";

/// A table whose rows were turned into text as they came.
pub(crate) struct Sketch {
    /// Without its rows.
    table: Table,
    body: Body,
}

#[derive(Default)]
struct Body {
    grid: Grid,
    doubts: BTreeSet<String>,
    used: Used,
}

/// What the legend has to explain.
#[derive(Default)]
struct Used {
    marks: [bool; MARKS.len()],
    leaving: bool,
    ranges: bool,
    folds: bool,
}

impl Sketch {
    pub(crate) fn new(session: &Session, query: TableQuery) -> Result<Sketch, Refusal> {
        let query = TableQuery { detail: Detail::Bare, ..query };
        let mut body = Body::default();
        let table = session.table_by_row(&query, &mut |columns, row| body.add(columns, row))?;
        Ok(Sketch { table, body })
    }

    pub(crate) fn rows(&self) -> usize {
        self.table.total
    }

    fn draw(self, screen: &mut Screen, scheduler: Scheduler) {
        let Sketch { table, body } = self;
        if table.kind != TableKind::Placement {
            screen.say(Style::Strong, &table.title);
        }
        if table.total == 0 {
            screen.say(Style::Plain, "No rows to show.");
        } else {
            with_headings(body.grid, &table, screen.width().min(USUAL_WIDTH)).draw(screen);
        }
        screen.gap();
        let legend = legend(&body.used, &table, scheduler);
        if !legend.is_empty() {
            screen.say(Style::Faint, legend.join("   "));
        }
        table.notes.iter().for_each(|note| screen.say(Style::Faint, note));
        body.doubts.iter().for_each(|doubt| screen.item("(?) ", &StyledLine::new(Style::Changed, doubt)));
    }
}

impl Body {
    fn add(&mut self, columns: &[Column], row: Row) {
        let mut cells = self.grid.next_row();
        cells.cell(|line| line.append(&name(&row)));
        cells.cell(|line| line.append(&status(&row)));
        for (each, column) in row.cells.iter().zip(columns) {
            cells.cell(|line| cell(line, each, column, &mut self.used));
        }
        self.grid.push(cells);
        self.used.folds |= row.fold == Fold::Folded;
        self.doubts.extend(row.doubt);
    }
}

pub(crate) fn overview(screen: &mut Screen, summary: &Summary, tables: Vec<Sketch>) {
    screen.say(Style::Strong, &summary.headline);
    list(screen, "  ", summary.highlights.iter().map(highlight), MOST_HIGHLIGHTS, "see the table");
    summary.split.iter().for_each(|split| super::split::sides_and_outcomes(screen, split));
    screen.gap();
    screen.say(Style::Faint, &summary.title);
    if !summary.changes.is_empty() {
        screen.item("What if: ", &StyledLine::new(Style::Changed, summary.changes.join(", ")));
    }
    for (position, each) in tables.into_iter().enumerate() {
        if position > 0 {
            screen.gap();
        }
        each.draw(screen, summary.scheduler);
    }
    assumptions(screen, &summary.assumptions);
}

fn with_headings(body: Grid, table: &Table, room: usize) -> Grid {
    let mut whole = headings(table, usize::MAX);
    whole.align_with(&body);
    let mut grid = if whole.width() <= room { whole } else { headings(table, NARROW_HEADING) };
    grid.append(body);
    grid
}

/// Each column's name, on as many lines as it takes, and then its host and its state.
fn headings(table: &Table, longest: usize) -> Grid {
    let heading = |column: &Column| {
        let names = pieces(&column.name, longest).into_iter().map(|piece| StyledLine::new(Style::Strong, piece));
        let host = column.host.iter().map(|host| StyledLine::new(Style::Faint, format!("on {host}")));
        let state = column.unavailable.iter().map(|why| StyledLine::new(Style::Changed, format!("({why})")));
        names.chain(host).chain(state).collect::<Vec<_>>()
    };
    let mut columns = vec![vec![StyledLine::new(Style::Faint, &table.corner)], Vec::new()];
    columns.extend(table.columns.iter().map(heading));
    let mut grid = Grid::default();
    for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        grid.row(columns.iter().map(|column| column.get(line).cloned().unwrap_or_default()));
    }
    grid
}

/// Breaks a long name after its hyphens and dots.
fn pieces(name: &str, longest: usize) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for part in name.split_inclusive(['-', '.', '_']) {
        match pieces.last_mut() {
            Some(last) if last.len() + part.len() <= longest || part.len() <= 2 => last.push_str(part),
            _ => pieces.push(part.to_owned()),
        }
    }
    pieces
}

fn name(row: &Row) -> StyledLine {
    let fold = match row.fold {
        Fold::Open => "▾",
        Fold::Folded => FOLDED,
        Fold::Leaf => " ",
    };
    let name = StyledLine::new(Style::Faint, format!("{}{fold} ", "  ".repeat(row.depth))).add(Style::Plain, &row.name);
    name.add(Style::Changed, if row.doubt.is_some() { " (?)" } else { "" })
}

fn status(row: &Row) -> StyledLine {
    // `alder → birch` needs no `(was alder)`.
    let before = row.before.as_deref().filter(|_| row.before != row.origin);
    let mut line = StyledLine::new(outcome_style(row.outcome), &row.status);
    aside(&mut line, Style::Faint, "was", before);
    line
}

fn aside(line: &mut StyledLine, style: Style, label: &str, text: Option<&str>) {
    if let Some(text) = text.filter(|text| !text.is_empty()) {
        line.push(style, &format!(" ({label} {text})"));
    }
}

fn cell(line: &mut StyledLine, cell: &Cell, column: &Column, used: &mut Used) {
    let is_leaving = cell.current && !matches!(cell.verdict, Verdict::Chosen | Verdict::Promoted | Verdict::Blocked);
    let (mark, style) = match MARKS.iter().position(|(verdict, ..)| *verdict == cell.verdict) {
        _ if is_leaving => (LEAVING, Style::Changed),
        Some(index) => {
            used.marks[index] = true;
            (MARKS[index].1, MARKS[index].2)
        }
        None if cell.verdict == Verdict::Unavailable => (' ', Style::Faint),
        None => (' ', Style::Plain),
    };
    used.leaving |= is_leaving;
    line.push_mark(style, mark);
    // The heading has said why nothing runs on this node.
    let is_told = cell.verdict == Verdict::Unavailable && column.unavailable.as_deref() == Some(&cell.text);
    line.push(style, if is_told { "·" } else { short(&cell.text) });
    if let Some([fewest, most]) = cell.range {
        used.ranges = true;
        line.push(Style::Faint, &format!(" ({fewest}–{most})"));
    }
    let before = cell.before.as_deref().filter(|&before| before != cell.text && column.unavailable.is_none());
    aside(line, Style::Faint, "was", before.map(short));
    aside(line, Style::Bad, "cluster:", cell.reported.as_deref());
}

fn short(text: &str) -> &str {
    match text {
        "INFINITY" => "INF",
        "-INFINITY" => "-INF",
        _ => text,
    }
}

fn meaning(verdict: Verdict, scheduler: Scheduler) -> &'static str {
    match (verdict, scheduler) {
        (Verdict::Chosen, Scheduler::Swarm) => "gets tasks",
        (Verdict::Banned, Scheduler::Swarm) => "ruled out",
        (Verdict::NoCapacity, _) => "no room",
        _ => verdict.label(),
    }
}

/// Only the marks that the table holds.
fn legend(used: &Used, table: &Table, scheduler: Scheduler) -> Vec<String> {
    let marks = MARKS.iter().zip(used.marks).filter(|&(_, is_used)| is_used);
    let mut legend: Vec<String> =
        marks.map(|((verdict, mark, _), _)| format!("{mark} {}", meaning(*verdict, scheduler))).collect();
    if used.leaving {
        legend.push(format!("{LEAVING} runs here now"));
    }
    if used.ranges {
        legend.push("(fewest–most) by chance".to_owned());
    }
    if used.folds {
        legend.push(format!("{FOLDED} folded (--all opens)"));
    }
    if table.hidden_columns > 0 {
        legend.push(format!("{} hidden", count(table.hidden_columns, "guest node")));
    }
    legend
}
