//! What another release would make of the cluster.

use whynode_engine::report::{Concern, ConcernKind, Upgrade, UpgradeEffect};

use super::{Depth, Files, commands, event, list};
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

const MOST_EFFECTS: usize = 8;

pub(crate) fn upgrade(screen: &mut Screen, upgrade: &Upgrade, depth: Depth, files: &Files) {
    screen.say(if upgrade.changes_anything { Style::Strong } else { Style::Good }, &upgrade.headline);
    for each in &upgrade.concerns {
        screen.gap();
        concern(screen, each, depth, files);
    }
    screen.gap();
    upgrade.scope.iter().for_each(|sentence| screen.say(Style::Faint, sentence));
}

fn concern(screen: &mut Screen, concern: &Concern, depth: Depth, files: &Files) {
    let style = match concern.kind {
        ConcernKind::Refused | ConcernKind::Dropped => Style::Bad,
        ConcernKind::Note => Style::Plain,
        _ => Style::Changed,
    };
    let heading = StyledLine::new(style, concern.kind.label()).add(Style::Plain, format!(": {}", concern.text));
    screen.item("", &heading.join(files.cite(concern.place)));
    for behaviour in &concern.behaviours {
        screen.item("  ", &StyledLine::new(Style::Faint, format!("{} [{}]", behaviour.text, behaviour.name)));
    }
    list(screen, "  ", concern.effects.iter().map(effect), depth.most(MOST_EFFECTS), "--all lists them");
    if let Some(rewrite) = &concern.rewrite {
        screen.item("  Tested rewrite: ", &StyledLine::new(Style::Good, &rewrite.text));
        commands(screen, "    ", &rewrite.commands);
    } else if !concern.effects.is_empty() {
        screen.item("  ", &StyledLine::new(Style::Faint, "No rewrite that was tried keeps today's placement."));
    }
    if let Some(advice) = &concern.advice {
        screen.item("  ", &StyledLine::plain(advice));
    }
}

fn effect(effect: &UpgradeEffect) -> StyledLine {
    let when = effect.without.as_ref().map_or("At once: ".to_owned(), |node| format!("Without {node}: "));
    StyledLine::new(Style::Strong, when).join(event(&effect.name, effect.outcome, &effect.text))
}
