//! `whynode diff` on an archive or a long series. Each transition is printed and dropped.

use serde::Serialize;
use whynode_engine::report::{Finding, History, Transition};

use crate::archive::{self, Meter};
use crate::args::DiffArgs;
use crate::show::{self, Files};
use crate::source::Source;
use crate::{ExitStatus, Result, console, input};

/// As the JSON of two files.
#[derive(Serialize)]
struct Comparison<'a> {
    transitions: Vec<Transition>,
    notices: &'a [Finding],
}

pub(crate) fn diff(sources: Vec<Source>, args: &DiffArgs) -> Result {
    let archive = archive::read(sources)?;
    let files = Files::named(archive.states());
    let (resource, depth) = (args.resource.as_deref(), show::Depth::of(args.all));
    let meter = std::cell::RefCell::new(Meter::new());
    let (mut count, mut differs, mut written) = (0, false, Ok(()));
    let mut transitions = Vec::new();
    let mut take = |transition: Transition| {
        differs |= transition.differs();
        if args.input.json {
            transitions.push(transition);
        } else if written.is_ok() {
            meter.borrow_mut().clear();
            written = console::write(if count == 0 { b"" } else { b"\n" })
                .and_then(|()| console::answer(|screen| show::transition(screen, &transition, depth, &files)));
        }
        count += 1;
    };
    let (at, options) = (args.input.at.as_deref(), input::options(&args.input));
    let notices = archive.diff(at, resource, &options, &mut |progress| meter.borrow_mut().show(progress), &mut take)?;
    drop(meter);
    written?;
    console::remark(|screen| show::findings(screen, &notices, &files));
    if args.input.json {
        console::json(&Comparison { transitions, notices: &notices })?;
    } else if count == 0 {
        console::answer(|screen| show::history(screen, &History::default(), resource, depth, &files))?;
    }
    Ok(ExitStatus::found_if(differs))
}
