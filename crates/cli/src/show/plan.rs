//! What the cluster will do, what it will do later, and what to do about it.

use whynode_engine::report::{Action, Commands, Fixes, Plan, Timeline, Verb};

use super::{Files, highlight};
use crate::grid::Grid;
use crate::hints;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

/// In the words of crm_simulate's Transition Summary, which administrators know and scripts read.
pub(crate) fn plan(screen: &mut Screen, plan: &Plan) {
    for actions in plan.actions.chunk_by(|a, b| a.side == b.side) {
        let side = actions[0].side.as_ref().map(|side| format!(" of {side}")).unwrap_or_default();
        screen.say(Style::Strong, format!("Transition Summary{side}:"));
        let mut grid = Grid::default();
        for each in actions {
            grid.row(action(each));
        }
        grid.draw_whole(screen);
    }
    if plan.actions.is_empty() {
        screen.say(Style::Strong, "Transition Summary:");
        screen.say(Style::Faint, "  Nothing to do.");
    }
    if let Some(order) = &plan.stop_order {
        screen.gap();
        screen.say(Style::Plain, order);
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

pub(crate) fn fixes(screen: &mut Screen, fixes: &Fixes) {
    screen.say(Style::Strong, &fixes.headline);
    let is_common = |note: &String| fixes.fixes.iter().all(|fix| fix.notes.contains(note));
    for (number, fix) in (1..).zip(&fixes.fixes) {
        screen.gap();
        screen.item(&format!("{number}. "), &StyledLine::new(Style::Strong, &fix.text));
        cautions(screen, "   ", &fix.cautions);
        if fix.effects.is_empty() {
            screen.item("   ", &StyledLine::new(Style::Faint, "Nothing else moves."));
        }
        fix.effects.iter().for_each(|effect| screen.item("   Also: ", &highlight(effect)));
        commands(screen, "   ", &fix.commands);
        for note in fix.notes.iter().filter(|note| !is_common(note)) {
            screen.item("   ", &StyledLine::new(Style::Faint, note));
        }
    }
    screen.gap();
    let common = fixes.fixes.iter().take(1).flat_map(|fix| &fix.notes).filter(|note| is_common(note));
    common.for_each(|note| screen.say(Style::Faint, note));
    if fixes.fixes.iter().flat_map(|fix| &fix.commands).any(|commands| commands.lacks_stack) {
        screen.say(Style::Faint, hints::STACK);
    }
}

pub(crate) fn cautions(screen: &mut Screen, indent: &str, cautions: &[String]) {
    for caution in cautions {
        screen.item(&format!("{indent}Caution: "), &StyledLine::new(Style::Bad, caution));
    }
}

/// A command is never broken across lines, so that it can be copied.
pub(crate) fn commands(screen: &mut Screen, indent: &str, commands: &[Commands]) {
    for Commands { tool, lines, .. } in commands {
        screen.line(&StyledLine::new(Style::Faint, format!("{indent}# with {tool}")));
        for line in lines {
            screen.line(&StyledLine::plain(format!("{indent}{line}")));
        }
    }
}
