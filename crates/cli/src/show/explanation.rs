//! Answers to "why?": the evidence, a cell's steps, and the constraints around a resource.

use std::collections::HashSet;

use whynode_engine::report::{Contest, Doubt, EdgeKind, Evidence, Explanation, Graph, Step, StepKind, Steps};
use whynode_engine::score_text;

use super::{Depth, Files, count, headline, some_names};
use crate::grid::Grid;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

pub(crate) fn explanation(screen: &mut Screen, explanation: &Explanation, depth: Depth, files: &Files) {
    screen.say(Style::Strong, &explanation.headline);
    screen.gap();
    explanation.evidence.iter().for_each(|fact| evidence(screen, fact, 0, depth, files));
    if let Some(each) = &explanation.contest {
        screen.gap();
        contest(screen, each, files);
    }
    if depth == Depth::Brief && explanation.evidence.iter().any(has_detail) {
        screen.gap();
        screen.say(Style::Faint, "--all unfolds the detail.");
    }
}

fn has_detail(fact: &Evidence) -> bool {
    !fact.detail.is_empty() || fact.because.iter().any(has_detail)
}

pub(super) fn evidence(screen: &mut Screen, fact: &Evidence, level: usize, depth: Depth, files: &Files) {
    let line = StyledLine::plain(&fact.text).join(files.cite(fact.place));
    screen.item(&format!("{}- ", "  ".repeat(level)), &line);
    let detail = fact.detail.iter().filter(|_| depth == Depth::All);
    fact.because.iter().chain(detail).for_each(|cause| evidence(screen, cause, level + 1, depth, files));
}

fn contest(screen: &mut Screen, contest: &Contest, files: &Files) {
    let terms = || contest.terms.iter();
    let widest = |heading: &str, figures: &mut dyn Iterator<Item = usize>| figures.fold(heading.len(), usize::max);
    let left = widest(&contest.winner, &mut terms().map(|term| term.winner.len()));
    let right = widest(&contest.loser, &mut terms().map(|term| term.loser.len()));
    let figures = |winner: &str, loser: &str| format!("  {winner:>left$}  {loser:>right$}  ");
    screen.line(&StyledLine::new(Style::Strong, figures(&contest.winner, &contest.loser)));
    for term in terms() {
        screen.line(&StyledLine::plain(figures(&term.winner, &term.loser) + &term.text).join(files.cite(term.place)));
    }
    screen.item("  ", &StyledLine::new(Style::Strong, &contest.margin));
}

pub(crate) fn steps(screen: &mut Screen, steps: &Steps, files: &Files) {
    screen.gap();
    screen.say(Style::Strong, &steps.title);
    let mut grid = Grid::default();
    for step in &steps.steps {
        let style = if step.kind == StepKind::Stage { Style::Faint } else { Style::Plain };
        let total = step.total.map(|total| format!("{:>9}", score_text(total)));
        let text = StyledLine::new(style, &step.text).join(files.cite(step.place));
        grid.row([effect(step), StyledLine::new(Style::Faint, total.unwrap_or_default()), text]);
    }
    grid.draw_whole(screen);
}

fn effect(step: &Step) -> StyledLine {
    let (style, text) = match (step.kind, step.amount) {
        (StepKind::Add, Some(amount)) if amount < 0 => (Style::Bad, score_text(amount)),
        (StepKind::Add, Some(amount)) => (Style::Good, format!("+{}", score_text(amount))),
        (StepKind::Set, _) => (Style::Changed, "set to".to_owned()),
        (StepKind::Pass, _) => (Style::Good, "passes".to_owned()),
        (StepKind::Fail, _) => (Style::Bad, "fails".to_owned()),
        (StepKind::Unknown, _) => (Style::Changed, "unknown".to_owned()),
        (StepKind::Add, None) | (StepKind::Stage, _) => (Style::Plain, String::new()),
    };
    StyledLine::new(style, format!("{text:>11}"))
}

pub(crate) fn graph(screen: &mut Screen, graph: &Graph, doubt: Option<&Doubt>, files: &Files) {
    let names: Vec<&String> = graph.vertices.iter().map(|vertex| &vertex.name).collect();
    let kinds: [(&[EdgeKind], &str); 3] = [
        (&[EdgeKind::With, EdgeKind::Apart], "colocation"),
        (&[EdgeKind::After], "ordering"),
        (&[EdgeKind::Group], "group"),
    ];
    let tally = |(kinds, noun): (&[EdgeKind], &str)| {
        let ids: HashSet<&String> = graph.edges.iter().filter(|it| kinds.contains(&it.kind)).map(|it| &it.id).collect();
        if ids.is_empty() { None } else { Some(count(ids.len(), noun)) }
    };
    let text = match &kinds.into_iter().filter_map(tally).collect::<Vec<_>>()[..] {
        [] => "No colocation or ordering applies.".to_owned(),
        ties => format!("{} are joined by {}.", some_names(&names), some_names(ties)),
    };
    headline(screen, text, doubt);
    screen.gap();
    let mut grid = Grid::default();
    for edge in &graph.edges {
        let relation = StyledLine::new(if edge.mandatory { Style::Strong } else { Style::Faint }, edge.kind.label());
        let source = StyledLine::new(Style::Faint, &edge.id).join(files.cite(edge.place));
        grid.row([
            StyledLine::plain(&edge.from),
            relation,
            StyledLine::plain(&edge.to),
            StyledLine::plain(&edge.label),
            source,
        ]);
    }
    grid.draw_whole(screen);
    if graph.omitted > 0 {
        screen.say(Style::Faint, format!("{} further off left out.", count(graph.omitted, "resource")));
    }
}
