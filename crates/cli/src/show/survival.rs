//! The failure sweep: a grid of services by failures, then the reasons.

use std::collections::HashMap;

use serde::Serialize;
use whynode_engine::report::{Aftermath, Assumption, Conclusion, Doubt, Fate, Impact, ScenarioKind};

use super::{Depth, assumptions, list};
use crate::grid::Grid;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

/// Past this many failures or services, the grid gives way to one line of counts for each failure.
const MOST_COLUMNS: usize = 12;
const MOST_ROWS: usize = 60;
const MOST_REASONS: usize = 6;

const FATES: [(Fate, Style); 7] = [
    (Fate::RunsTwice, Style::Bad),
    (Fate::Lost, Style::Bad),
    (Fate::Unknown, Style::Changed),
    (Fate::LeavesData, Style::Bad),
    (Fate::Degraded, Style::Changed),
    (Fate::Restarts, Style::Changed),
    (Fate::Moves, Style::Plain),
];

#[derive(Serialize)]
pub(crate) struct Survival<'a> {
    pub doubt: Option<&'a Doubt>,
    pub assumptions: &'a [Assumption],
    pub services: &'a [String],
    pub stopped: &'a [String],
    pub failures: &'a [Aftermath],
}

impl Survival<'_> {
    /// Whether every failure is known to lose nothing, of a cluster that has something to lose if it should.
    pub(crate) fn is_reassuring(&self) -> bool {
        let is_safe = |failure: &Aftermath| {
            !failure.loses_service() && !failure.doubles_service() && !failure.leaves_data() && !failure.leaves_doubt()
        };
        self.doubt.is_none()
            && self.failures.iter().all(is_safe)
            && (self.stopped.is_empty() || !self.services.is_empty())
    }
}

pub(crate) fn survival(screen: &mut Screen, survival: &Survival, depth: Depth) {
    let Survival { services, stopped, failures, .. } = survival;
    screen.say(Style::Strong, Conclusion::of(services.len(), failures).under(survival.doubt).headline);
    let down = stopped.iter().map(|name| StyledLine::new(Style::Bad, format!("{name} is down even before a failure")));
    list(screen, "  ", down, depth.most(MOST_REASONS), "--all lists them");
    if services.is_empty() {
        return;
    }
    screen.gap();
    if failures.len() <= MOST_COLUMNS && services.len() <= depth.most(MOST_ROWS) {
        fates(services, failures).draw(screen);
    } else {
        counts(failures).draw_whole(screen);
    }
    failures.iter().for_each(|failure| reasons(screen, failure, depth));
    screen.gap();
    assumptions(screen, survival.assumptions);
}

fn style(fate: Fate) -> Style {
    FATES.iter().find(|(known, _)| *known == fate).map_or(Style::Faint, |&(_, style)| style)
}

fn fates(services: &[String], failures: &[Aftermath]) -> Grid {
    let mut grid = Grid::default();
    let names = failures.iter().map(|failure| StyledLine::new(Style::Strong, &failure.scenario.name));
    grid.row([StyledLine::new(Style::Faint, "without")].into_iter().chain(names));
    let columns: Vec<HashMap<&String, Fate>> = failures
        .iter()
        .map(|failure| failure.impacts.iter().map(|impact| (&impact.name, impact.fate)).collect())
        .collect();
    for service in services {
        let cells = columns.iter().map(|column| match column.get(service).copied().unwrap_or(Fate::Stays) {
            Fate::Lost => StyledLine::new(Style::Bad, "LOST"),
            Fate::RunsTwice => StyledLine::new(Style::Bad, "RUNS TWICE"),
            fate => StyledLine::new(style(fate), fate.label()),
        });
        grid.row([StyledLine::plain(service)].into_iter().chain(cells));
    }
    grid
}

fn counts(failures: &[Aftermath]) -> Grid {
    let mut grid = Grid::default();
    let is_shown = |fate| match fate {
        Fate::Unknown => failures.iter().any(Aftermath::leaves_doubt),
        Fate::RunsTwice => failures.iter().any(Aftermath::doubles_service),
        Fate::LeavesData => failures.iter().any(Aftermath::leaves_data),
        _ => true,
    };
    let fates = FATES.into_iter().filter(|&(fate, _)| is_shown(fate));
    let labels = fates.clone().map(|(fate, _)| StyledLine::new(Style::Strong, fate.label()));
    grid.row([StyledLine::new(Style::Faint, "without")].into_iter().chain(labels));
    for failure in failures {
        let cells = fates.clone().map(|(fate, style)| {
            let number = failure.impacts.iter().filter(|impact| impact.fate == fate).count();
            StyledLine::new(if number == 0 { Style::Faint } else { style }, format!("{number:>0$}", fate.label().len()))
        });
        grid.row([StyledLine::plain(&failure.scenario.name)].into_iter().chain(cells));
    }
    grid
}

fn reasons(screen: &mut Screen, failure: &Aftermath, depth: Depth) {
    let is_told = |impact: &&Impact| {
        depth == Depth::All || matches!(impact.fate, Fate::RunsTwice | Fate::Lost | Fate::Unknown | Fate::LeavesData)
    };
    let impacts: Vec<&Impact> = failure.impacts.iter().filter(is_told).collect();
    if impacts.is_empty() && failure.note.is_none() {
        return;
    }
    screen.gap();
    let note = failure.note.as_ref().map(|note| format!(" {note}"));
    let with = if failure.scenario.kind == ScenarioKind::Split { "With" } else { "Without" };
    let heading = StyledLine::new(Style::Strong, format!("{with} {}:", failure.scenario.name));
    screen.item("", &heading.add(Style::Plain, note.unwrap_or_default()));
    for (number, outcome) in (1..).zip(&failure.outcomes) {
        screen.item(&format!("  {number}. "), &StyledLine::plain(outcome));
    }
    let line = |impact: &&Impact| {
        let fate = StyledLine::plain(format!("{} ", impact.name)).add(style(impact.fate), impact.fate.label());
        fate.add(Style::Plain, format!(": {}", impact.reason))
    };
    list(screen, "  ", impacts.iter().map(line), depth.most(MOST_REASONS), "--all lists them");
}
