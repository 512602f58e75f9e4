//! The engine's answers, drawn for a terminal.

mod chronicle;
mod explanation;
mod findings;
mod history;
mod plan;
mod remedy;
mod rollout;
mod split;
mod survival;
mod table;
mod test;
mod upgrade;

use whynode_engine::report::{Assumption, Doubt, Highlight, Outcome, Place};

pub(crate) use self::chronicle::chronicle;
pub(crate) use self::explanation::{explanation, graph, steps};
pub(crate) use self::findings::{check, error, findings, remarks};
pub(crate) use self::history::{TransitionTally, transition, verification};
pub(crate) use self::plan::{plan, timeline};
pub(crate) use self::remedy::{cautions, commands, fixes, notes_on_commands, notes_on_files, script};
pub(crate) use self::rollout::rollout;
pub(crate) use self::survival::{Survival, survival};
pub(crate) use self::table::{Sketch, overview};
pub(crate) use self::test::{details, test};
pub(crate) use self::upgrade::upgrade;
use crate::line::{Style, StyledLine};
use crate::screen::Screen;

/// How much of an answer to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// About a screen.
    Brief,
    All,
}

impl Depth {
    pub(crate) fn of(all: bool) -> Depth {
        if all { Depth::All } else { Depth::Brief }
    }

    /// The most items to list.
    fn most(self, brief: usize) -> usize {
        if self == Depth::All { usize::MAX } else { brief }
    }
}

/// The names of the files that places point into.
#[derive(Default)]
pub(crate) struct Files(Vec<String>);

impl Files {
    pub(crate) fn named(names: impl Iterator<Item = impl Into<String>>) -> Files {
        Files(names.map(Into::into).collect())
    }

    pub(crate) fn name(&self, place: Place) -> &str {
        self.0.get(place.file).map_or("", String::as_str)
    }

    /// A place as it follows a sentence.
    fn cite(&self, place: Option<Place>) -> StyledLine {
        let cite = |place: Place| match self.0.len() {
            1 => format!(" (line {})", place.line),
            _ => format!(" ({}:{})", self.name(place), place.line),
        };
        StyledLine::new(Style::Faint, place.map(cite).unwrap_or_default())
    }
}

/// For an answer that the engine gives no headline.
pub(crate) fn headline(screen: &mut Screen, mut text: String, doubt: Option<&Doubt>) {
    if let Some(doubt) = doubt {
        doubt.qualify(&mut text);
    }
    screen.say(Style::Strong, text);
}

fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        _ if outcome.is_trouble() => Style::Bad,
        Outcome::Stays => Style::Plain,
        Outcome::Disabled => Style::Faint,
        _ => Style::Changed,
    }
}

fn event(name: &str, outcome: Outcome, text: &str) -> StyledLine {
    StyledLine::new(outcome_style(outcome), name).add(Style::Plain, " ").add(Style::Plain, text)
}

fn highlight(highlight: &Highlight) -> StyledLine {
    event(&highlight.name, highlight.outcome, &highlight.text)
}

/// Lists up to `most` items, and says how many more there are and how to see them.
fn list(screen: &mut Screen, lead: &str, items: impl ExactSizeIterator<Item = StyledLine>, most: usize, hint: &str) {
    // The line that says "1 more" would take the room of that one.
    let shown = if items.len() - most.min(items.len()) <= 1 { items.len() } else { most };
    let more = items.len() - shown;
    items.take(shown).for_each(|item| screen.item(lead, &item));
    if more > 0 {
        screen.item(
            &" ".repeat(lead.chars().count()),
            &StyledLine::new(Style::Faint, format!("and {more} more ({hint})")),
        );
    }
}

fn assumptions(screen: &mut Screen, assumptions: &[Assumption]) {
    for assumption in assumptions {
        screen.say(Style::Faint, &assumption.text);
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `a, b and c`, or `a, b, c and 4 more`.
fn some_names(names: &[impl AsRef<str>]) -> String {
    const MOST_NAMED: usize = 4;
    let mut told: Vec<String> = names.iter().take(MOST_NAMED).map(|name| name.as_ref().to_owned()).collect();
    if names.len() > MOST_NAMED {
        told[MOST_NAMED - 1] = format!("{} more", names.len() - MOST_NAMED + 1);
    }
    match told.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => told.concat(),
    }
}
