//! `whynode diff` on an archive or a long series. Each transition is drawn and dropped.

use std::collections::HashMap;
use std::io::{self, Seek};

use serde::Serialize;
use whynode_engine::Archive;
use whynode_engine::report::Transition;

use crate::args::DiffArgs;
use crate::screen::Screen;
use crate::show::{self, Files, TransitionTally};
use crate::source::Source;
use crate::{CommandFailure, ExitStatus, Result, archive, console, input, json, progress};

/// So many files can be held at once, whatever their names. More are read as a series.
pub(crate) const MOST_HELD: usize = 20;

const MOST_BYTES_HELD: usize = 16 << 20;
const JSON_OPENING: &str = "{\n  \"transitions\": [";

pub(crate) fn diff(sources: Vec<Source>, args: &DiffArgs) -> Result {
    let given: Vec<String> = sources.iter().map(Source::path).collect();
    let archive = archive::read(sources)?;
    let (names, positions) = numbered(&archive, given);
    let files = Files::named(names.iter());
    let (resource, depth) = (args.resource.as_deref(), show::Depth::of(args.all));
    // The headline comes first and counts them all, so the text waits: in memory, or in a file that has no name.
    let mut waiting = tempfile::spooled_tempfile(MOST_BYTES_HELD);
    let cannot_wait = |error: io::Error| CommandFailure::Other(format!("cannot keep the answer in a file: {error}"));
    let mut print = |transition: &Transition, is_first: bool| {
        if args.input.json {
            let before = if is_first { JSON_OPENING } else { "," };
            return console::json_piece(&format!("{before}\n    {}", laid_out(transition, 2)?));
        }
        let draw = |screen: &mut Screen| {
            screen.go_on_after_text();
            show::transition(screen, transition, depth, &files);
        };
        console::draw_for_later(&mut waiting, draw).map_err(cannot_wait)
    };

    let (mut tally, mut written) = (TransitionTally::default(), Ok(()));
    let mut take = |mut transition: Transition| {
        for place in transition.differences.iter_mut().filter_map(|difference| difference.place.as_mut()) {
            place.file = positions[place.file];
        }
        if written.is_ok() {
            written = print(&transition, tally.is_empty());
        }
        tally.add(&transition);
    };
    let (at, options) = (args.input.at.as_deref(), input::options(&args.input));
    let notices = archive.diff(at, resource, &options, &mut progress::of_archive, &mut take)?;
    written?;

    if args.input.json {
        let before = if tally.is_empty() { JSON_OPENING } else { "\n  " };
        let (notices, names) = (laid_out(&notices, 1)?, laid_out(&names, 1)?);
        console::json_piece(&format!("{before}],\n  \"notices\": {notices},\n  \"files\": {names}\n}}\n"))?;
    } else {
        waiting.rewind().map_err(cannot_wait)?;
        console::answer(|screen| show::headline(screen, tally.headline(resource), None))?;
        console::copy(&mut waiting)?;
    }
    console::postscript(|screen| show::findings(screen, &notices, &files));
    Ok(ExitStatus::found_if(tally.differs()))
}

/// The files that places point into, and each state's position among them. They are those on the command line if the
/// states are, and else the states.
fn numbered(archive: &Archive, given: Vec<String>) -> (Vec<String>, Vec<usize>) {
    let by_name: HashMap<&str, usize> = given.iter().map(String::as_str).zip(0..).collect();
    let positions: Option<Vec<usize>> = archive.states().map(|state| by_name.get(state).copied()).collect();
    match positions {
        Some(positions) => (given, positions),
        None => archive.states().map(str::to_owned).zip(0..).unzip(),
    }
}

fn laid_out(value: &impl Serialize, depth: usize) -> Result<String> {
    let text = json::laid_out(value, depth).map_err(|error| CommandFailure::Other(error.to_string()))?;
    Ok(text.get().to_owned())
}
