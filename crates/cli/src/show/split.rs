//! The sides of a split, and the outcomes that chance can give.

use whynode_engine::report::{Running, Side, Split};

use super::list;
use crate::hints;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

const MOST_RUNNING: usize = 8;

/// With one outcome, the headline has told it and the table shows it.
pub(super) fn sides_and_outcomes(screen: &mut Screen, split: &Split) {
    for side in split.sides.iter().filter(|_| split.sides.len() > 1) {
        let name = StyledLine::new(Style::Strong, format!("{}: ", side.nodes.join(", ")));
        screen.item("  Side ", &name.add(Style::Plain, &side.headline));
    }
    if split.outcomes.len() > 1 {
        outcomes(screen, split);
        screen.item("  ", &StyledLine::new(Style::Faint, hints::OUTCOME));
    }
}

pub(super) fn outcomes(screen: &mut Screen, split: &Split) {
    for (number, outcome) in (1..).zip(&split.outcomes) {
        let lead = if split.outcomes.len() == 1 { "In the end: ".to_owned() } else { format!("  Outcome {number}: ") };
        let style = if outcome.sides.is_empty() || !outcome.runs_twice.is_empty() { Style::Bad } else { Style::Plain };
        screen.item(&lead, &StyledLine::new(style, &outcome.headline));
        if split.outcomes.len() > 1 {
            outcome.sides.iter().for_each(|side| running(screen, side));
        }
    }
}

fn running(screen: &mut Screen, side: &Side) {
    let line = |it: &Running| {
        let promoted =
            if it.promoted.is_empty() { String::new() } else { format!(", promoted on {}", it.promoted.join(", ")) };
        StyledLine::new(Style::Faint, format!("{} on {}{promoted}", it.name, it.nodes.join(", ")))
    };
    list(screen, "    ", side.running.iter().map(line), MOST_RUNNING, "--outcome shows them");
}
