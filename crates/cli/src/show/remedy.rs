//! What to do about it: fixes, and what-ifs to take away.

use whynode_engine::report::{Commands, Fixes, Takeaway};

use super::highlight;
use crate::hints;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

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

/// All of it can be pasted into a shell, so the headline is a comment.
pub(crate) fn script(screen: &mut Screen, takeaway: &Takeaway) {
    let headline = match takeaway.commands.len() {
        0 => "# No command makes these what-ifs real.",
        1 => "# These commands make the what-ifs real.",
        _ => "# The commands of either tool make the what-ifs real. Run only one set.",
    };
    screen.line(&StyledLine::new(Style::Strong, headline));
    commands(screen, "", &takeaway.commands);
}

pub(crate) fn notes_on_commands(screen: &mut Screen, takeaway: &Takeaway) {
    let notes = takeaway.notes.iter().filter(|note| !takeaway.file_notes.contains(note));
    notes.for_each(|note| screen.say(Style::Changed, note));
    if takeaway.commands.iter().any(|commands| commands.lacks_stack) {
        screen.say(Style::Faint, hints::STACK);
    }
}

pub(crate) fn notes_on_files(screen: &mut Screen, takeaway: &Takeaway) {
    takeaway.file_notes.iter().for_each(|note| screen.say(Style::Changed, note));
    if !takeaway.files.is_empty() {
        let warning =
            "The edited file is your own text, passwords included. To share it, put it through `whynode redact`.";
        screen.say(Style::Changed, warning);
    }
}
