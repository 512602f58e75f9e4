//! The story of an archive.

use whynode_engine::report::{Basis, Chronicle, Citation, Happening, HappeningKind, Incident};

use crate::line::{Style, StyledLine};
use crate::screen::Screen;

const INFERRED: &str = "~";

pub(crate) fn chronicle(screen: &mut Screen, chronicle: &Chronicle) {
    screen.say(Style::Strong, &chronicle.headline);
    screen.say(Style::Faint, &chronicle.sources);
    if !chronicle.incidents.is_empty() {
        screen.say(
            Style::Faint,
            format!("{INFERRED} marks what whynode infers, or whose time it estimates. The rest is on record."),
        );
    }
    for each in &chronicle.incidents {
        screen.gap();
        incident(screen, each);
    }
    heading(screen, "Downtime:", &chronicle.downtimes);
    for downtime in &chronicle.downtimes {
        screen.item(&format!("  {} ", mark(downtime.basis)), &StyledLine::plain(&downtime.text));
    }
    heading(screen, "Left behind:", &chronicle.left_behind);
    for remnant in &chronicle.left_behind {
        screen.item("  - ", &StyledLine::plain(&remnant.text).join(cited([&remnant.citation])));
        if let Some(remedy) = &remnant.remedy {
            screen.item("    ", &StyledLine::new(Style::Faint, remedy));
        }
    }
    heading(screen, "Gaps in the record:", &chronicle.gaps);
    for gap in &chronicle.gaps {
        screen.item("  - ", &StyledLine::plain(&gap.text));
    }
}

fn heading<T>(screen: &mut Screen, text: &str, items: &[T]) {
    if !items.is_empty() {
        screen.gap();
        screen.say(Style::Strong, text);
    }
}

fn incident(screen: &mut Screen, incident: &Incident) {
    screen.item(&format!("{}  ", incident.from.local), &StyledLine::new(Style::Strong, &incident.title));
    for Happening { time, kind, basis, text, cause, decided_by, remarks, citations, .. } in &incident.happenings {
        let time = time.beside(&incident.from);
        let under = |basis: Basis| format!("  {}   {} ", " ".repeat(time.len()), mark(basis));
        screen
            .item(&format!("  {time} {} ", mark(*basis)), &StyledLine::new(style(*kind), text).join(cited(citations)));
        if let Some(cause) = cause {
            screen
                .item(&under(Basis::Inferred), &StyledLine::plain(format!("because {cause}")).join(cited(decided_by)));
        }
        for remark in remarks {
            screen.item(&under(remark.basis), &StyledLine::plain(&remark.text).join(cited(&remark.citation)));
        }
    }
    for outage in &incident.outages {
        screen.item(&format!("  Down:    {} ", mark(outage.basis)), &StyledLine::plain(&outage.text));
    }
}

fn mark(basis: Basis) -> &'static str {
    if basis == Basis::Inferred { INFERRED } else { " " }
}

fn cited<'a>(citations: impl IntoIterator<Item = &'a Citation>) -> StyledLine {
    let places: Vec<String> = citations.into_iter().map(Citation::to_string).collect();
    StyledLine::new(Style::Faint, if places.is_empty() { String::new() } else { format!(" ({})", places.join(", ")) })
}

fn style(kind: HappeningKind) -> Style {
    use HappeningKind::{Demotion, Failure, Fencing, FencingFailed, Move, NodeLost, Promotion, Restart, Split, Stop};
    match kind {
        Failure | NodeLost | Split | Fencing | FencingFailed => Style::Bad,
        Stop | Move | Restart | Promotion | Demotion => Style::Changed,
        _ => Style::Plain,
    }
}
