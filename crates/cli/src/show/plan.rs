//! What the cluster will do, and what it will do later.

use whynode_engine::report::{Action, Plan, Split, Timeline, Verb};

use super::{Files, highlight};
use crate::grid::Grid;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

/// In the words of crm_simulate's Transition Summary, which administrators know and scripts read.
pub(crate) fn plan(screen: &mut Screen, plan: &Plan, split: Option<&Split>) {
    let outcomes = split.map(|split| split.outcomes.len()).filter(|&outcomes| outcomes > 1);
    let chance = outcomes.map(|outcomes| format!("Chance decides between {outcomes} outcomes. ")).unwrap_or_default();
    screen.say(Style::Strong, chance + &plan.headline);
    plan.stop_order.iter().for_each(|order| screen.say(Style::Plain, order));
    for actions in plan.actions.chunk_by(|a, b| a.side == b.side) {
        screen.gap();
        let side = actions[0].side.as_ref().map(|side| format!(" of {side}")).unwrap_or_default();
        screen.say(Style::Faint, format!("Transition Summary{side}:"));
        let mut grid = Grid::default();
        for each in actions {
            grid.row(action(each));
        }
        grid.draw_whole(screen);
    }
    if plan.actions.is_empty() {
        screen.gap();
        screen.say(Style::Faint, "Transition Summary:");
        screen.say(Style::Faint, "  (empty)");
    }
    if let Some(split) = split {
        screen.gap();
        super::split::outcomes(screen, split);
    }
}

fn action(action: &Action) -> [StyledLine; 3] {
    let style = match action {
        Action { blocked: true, .. } | Action { verb: Verb::Fence, .. } => Style::Bad,
        Action { interrupts: true, .. } => Style::Changed,
        _ => Style::Plain,
    };
    let verb = action.verb.label();
    let (what, nodes) = match action.verb {
        Verb::Fence => (format!("{verb} ({}) {}", action.nodes, action.name), String::new()),
        Verb::Shutdown => (format!("{verb} {}", action.name), String::new()),
        _ => (format!("{verb:10} {}", action.name), format!("( {} )", action.nodes)),
    };
    let reason = action.reason.as_deref().unwrap_or_default();
    let (style_of_end, end) = match action {
        Action { blocked: true, interrupts: true, .. } => (Style::Bad, "[interrupts] (blocked)"),
        Action { blocked: true, .. } => (Style::Bad, "(blocked)"),
        Action { interrupts: true, .. } => (Style::Changed, "[interrupts]"),
        _ => (Style::Plain, ""),
    };
    let space = if reason.is_empty() { "" } else { " " };
    let why = StyledLine::new(Style::Faint, reason).add(Style::Plain, space).add(style_of_end, end);
    [StyledLine::plain("  * ").add(style, what), StyledLine::plain(nodes), why]
}

pub(crate) fn timeline(screen: &mut Screen, timeline: &Timeline, files: &Files) {
    screen.say(Style::Strong, &timeline.headline);
    for moment in &timeline.moments {
        screen.gap();
        let when = StyledLine::new(Style::Strong, &moment.time).add(Style::Plain, format!("  {}", moment.cause));
        screen.item("", &when.join(files.cite(moment.place)));
        moment.effects.iter().for_each(|effect| screen.item("  ", &highlight(effect)));
    }
}
