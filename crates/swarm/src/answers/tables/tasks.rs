//! The tasks of each service on each node.

use std::borrow::Cow;
use std::cell::RefCell;

use base::diagnostic::Diagnostic;
use report::{Cell, Detail, Locator, Row, RowKind, Sheet, Table};

use super::{node_columns, refusal, uncertain};
use crate::answers::placement::{LoadBefore, LoadReplay, Placed, Placement};
use crate::answers::requirement::{Probe, Requirement, When};
use crate::model::verdict::FilterResult;

/// The service of a row of this table, by the row's key.
pub fn service_of_row<'a>(placement: &'a Placement, key: &str) -> Result<Placed<'a>, Diagnostic> {
    let namesake = placement.services().find(|placed| key == format!("{}#{}", placed.name(), placed.index));
    namesake.map_or_else(|| placement.find(key), Ok)
}

pub(super) fn service_row(placed: Placed<'_>, locator: &Locator) -> Row {
    // Only a service that is refused can share its name with an earlier one.
    let is_first = placed.rejection().is_none()
        || placed.placement.find(placed.name()).is_ok_and(|first| first.index == placed.index);
    Row {
        key: if is_first { placed.name().to_owned() } else { format!("{}#{}", placed.name(), placed.index) },
        name: placed.name().to_owned(),
        subject: Some(placed.name().to_owned()),
        kind: RowKind::Service,
        outcome: placed.outcome(),
        status: placed.status(),
        doubt: placed.doubt(),
        place: locator.place(placed.service.span),
        ..Row::default()
    }
}

pub(super) fn sheet<'a>(placement: &'a Placement, detail: Detail, locator: &Locator) -> Sheet<'a> {
    let table = Table {
        title: "Tasks on each node".into(),
        corner: "Service".into(),
        columns: node_columns(placement, locator),
        rows: placement.services().map(|placed| service_row(placed, locator)).collect(),
        ..Table::default()
    };
    let replay = RefCell::new(LoadReplay::new(placement));
    Sheet {
        table,
        cells: Box::new(move |row| task_cells(placement.service(row), replay.borrow_mut().before(row), detail)),
    }
}

pub(super) fn task_cells(placed: Placed<'_>, moment: &LoadBefore, detail: Detail) -> Vec<Cell> {
    if !placed.lineage().exists() {
        return vec![Cell::default(); placed.tasks.len()];
    }
    let mut requirements = placed.requirements();
    // What keeps a service off a node for good says more than a lack of room.
    let is_room = |requirement| matches!(requirement, Requirement::Resource(..));
    requirements.sort_by_key(|&it| is_room(it));
    let is_idle = placed.placement.cluster.leaderless || (placed.demand.missing() == 0 && !placed.demand.is_global());
    let probe = Probe { placed, when: When::Before(moment) };
    let ranges = &placed.ranges().nodes;

    let cell = |node: usize| {
        let (tasks, range, overall) = (placed.tasks[node], ranges[node], placed.verdicts(moment, node).overall());
        let is_cause = |verdict: FilterResult| {
            if overall == FilterResult::Fail { verdict == FilterResult::Fail } else { verdict.is_open() }
        };
        let is_plain = overall == FilterResult::Pass
            || (tasks > 0 && (range.low > 0 || !matches!(overall, FilterResult::Unlikely | FilterResult::Unknown)));
        let suspects = if is_plain { &[] } else { &requirements[..] };
        let cause = suspects.iter().copied().find(|&each| is_cause(probe.judge(each, node)));
        let (verdict, text) = match cause {
            Some(_) if overall.is_open() => (report::Verdict::Unknown, numeral(tasks)),
            Some(_) if placed.waits_on(node) => (report::Verdict::Blocked, "pending".into()),
            Some(failed) => (refusal(failed.filter()), failed.keyword(&placed.placement.cluster.nodes[node])),
            None if tasks > 0 => (report::Verdict::Chosen, numeral(tasks)),
            None if is_idle => (report::Verdict::Eligible, "0".into()),
            None if range.high > 0 => (report::Verdict::LostTie, "0".into()),
            None => (report::Verdict::Outscored, "0".into()),
        };
        let note = if detail == Detail::Full { cause.map(|cause| probe.contrast(cause, node)) } else { None };
        Cell { verdict, text, range: uncertain(range), note, ..Cell::default() }
    };
    let mut cells: Vec<Cell> = placed.placement.nodes().map(cell).collect();
    for &(node, _) in placed.had().unwrap_or_default() {
        cells[node].current = true;
    }
    cells
}

/// Borrows a single digit, to save an allocation in nearly every cell.
fn numeral(tasks: u32) -> Cow<'static, str> {
    let at = tasks as usize;
    "0123456789".get(at..=at).map_or_else(|| tasks.to_string().into(), Cow::Borrowed)
}
