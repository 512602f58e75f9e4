//! A rolling update: a line for each step, with the old and new tasks on each node.

use whynode_engine::report::{Explanation, NodeTasks, Rollout, RolloutStep, RolloutStepKind};

use super::{Depth, Files, count, explanation};
use crate::grid::Grid;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

/// Past this many nodes, a step has only its sentence and its count.
const MOST_COLUMNS: usize = 6;
const MOST_STEPS: usize = 24;
const MOST_OTHERS: usize = 8;

pub(crate) fn rollout(screen: &mut Screen, rollout: &Rollout, depth: Depth, files: &Files) {
    screen.say(Style::Strong, &rollout.headline);
    if let Some((last, earlier)) = rollout.steps.split_last() {
        screen.gap();
        let nodes = if rollout.nodes.len() <= MOST_COLUMNS { &rollout.nodes[..] } else { &[] };
        let shown = &earlier[..earlier.len().min(depth.most(MOST_STEPS))];
        let mut grid = Grid::default();
        let names = nodes.iter().map(|name| StyledLine::new(Style::Strong, name));
        grid.row([StyledLine::new(Style::Faint, "running")].into_iter().chain(names));
        for step in shown {
            grid.row(cells(step, nodes.len()));
        }
        let omitted = rollout.omitted + earlier.len() - shown.len();
        if omitted > 0 {
            let hint = if shown.len() < earlier.len() { "; --all shows more" } else { "" };
            let gap = StyledLine::new(Style::Faint, format!("{} left out{hint}", count(omitted, "step")));
            grid.row((0..=nodes.len()).map(|_| StyledLine::plain("")).chain([gap]));
        }
        grid.row(cells(last, nodes.len()));
        grid.draw_whole(screen);
    }
    if let Some(stall) = &rollout.stall {
        screen.gap();
        let cause = Explanation { headline: stall.cause.clone(), evidence: stall.evidence.clone(), contest: None };
        explanation(screen, &cause, depth, files);
    }
    let others: Vec<&str> =
        rollout.services.iter().filter(|&name| Some(name) != rollout.service.as_ref()).map(String::as_str).collect();
    if !others.is_empty() {
        let named = &others[..others.len().min(depth.most(MOST_OTHERS))];
        let more = if named.len() < others.len() { ", ..." } else { "" };
        screen.gap();
        screen.say(Style::Faint, format!("--service shows the other updates: {}{more}", named.join(", ")));
    }
}

fn cells(step: &RolloutStep, nodes: usize) -> impl Iterator<Item = StyledLine> {
    let style = match step.kind {
        RolloutStepKind::Stall => Style::Bad,
        RolloutStepKind::Wait => Style::Changed,
        RolloutStepKind::Done => Style::Good,
        _ => Style::Plain,
    };
    let running =
        StyledLine::new(if step.running == 0 { Style::Bad } else { Style::Plain }, format!("{:>7}", step.running));
    [running]
        .into_iter()
        .chain(step.nodes.iter().take(nodes).copied().map(tasks))
        .chain([StyledLine::new(style, &step.text)])
}

fn tasks(NodeTasks { old, new }: NodeTasks) -> StyledLine {
    match (old, new) {
        (0, 0) => StyledLine::new(Style::Faint, "-"),
        (_, 0) => StyledLine::plain(format!("{old} old")),
        (0, _) => StyledLine::new(Style::Good, format!("{new} new")),
        _ => StyledLine::plain(format!("{old} old, ")).add(Style::Good, format!("{new} new")),
    }
}
