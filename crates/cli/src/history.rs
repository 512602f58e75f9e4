//! `whynode history`: the story of an archive, a folder or a series.

use std::time::SystemTime;

use whynode_engine::report::{ChronicleQuery, Options};

use crate::args::{FormatArg, HistoryArgs};
use crate::live::Reach;
use crate::{ExitStatus, Result, archive, console, input, progress, show};

pub(crate) fn run(args: &HistoryArgs) -> Result {
    let archive = archive::read(input::sources(&args.files, args.live, Reach::Past)?)?;
    let HistoryArgs { from, to, resource, node, .. } = args;
    let query = ChronicleQuery { from: from.clone(), to: to.clone(), resource: resource.clone(), node: node.clone() };
    let options = Options {
        now: archive::seconds(SystemTime::now()),
        release: args.pacemaker,
        time_zone: args.time_zone.clone(),
        ..Options::default()
    };
    if let Some(format) = args.export {
        let document = archive.export_chronicle(format.into(), &query, &options, &mut progress::of_archive)?;
        if matches!(format, FormatArg::Json) { console::json_text(&document) } else { console::document(&document) }?;
    } else {
        let chronicle = archive.chronicle(&query, &options, &mut progress::of_archive)?;
        if args.json {
            console::json(&chronicle)
        } else {
            console::answer(|screen| show::chronicle(screen, &chronicle))
        }?;
    }
    Ok(ExitStatus::Answered)
}
