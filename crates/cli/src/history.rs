//! `whynode history`: the story of an archive, a folder or a series.

use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;
use whynode_engine::report::{ChronicleQuery, Options, Release};

use crate::archive::{self, Meter};
use crate::args::FormatArg;
use crate::live::Reach;
use crate::{ExitStatus, Result, console, input, show};

#[derive(Args)]
pub(crate) struct HistoryArgs {
    /// A report archive or its folder, a pengine folder, or scheduler inputs and logs; `-` is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read this node's own inputs and logs
    #[arg(short = 'L', long)]
    live: bool,
    /// Leave out the incidents that end before this local time, such as 09:30 or '2025-03-01 09:30'
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// Leave out those that begin after this one
    #[arg(long, value_name = "TIME")]
    to: Option<String>,
    /// Only what happened to this resource's service, with what led to it
    #[arg(long, value_name = "NAME")]
    resource: Option<String>,
    /// Only the incidents in which this node has a part
    #[arg(short, long)]
    node: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Print a document for a post-mortem; CSV holds the timeline alone
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    export: Option<FormatArg>,
    /// Find causes as this release would, such as 2.1.5 [default: the cluster's own]
    #[arg(long, value_name = "RELEASE")]
    pacemaker: Option<Release>,
    /// The cluster's time zone [default: inferred from the archive, else UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
}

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
    let mut meter = Meter::new();
    let mut progress = move |progress| meter.show(progress);
    if let Some(format) = args.export {
        let document = archive.export_chronicle(format.into(), &query, &options, &mut progress)?;
        drop(progress);
        if matches!(format, FormatArg::Json) { console::json_text(&document) } else { console::document(&document) }?;
    } else {
        let chronicle = archive.chronicle(&query, &options, &mut progress)?;
        drop(progress);
        if args.json {
            console::json(&chronicle)
        } else {
            console::answer(|screen| show::chronicle(screen, &chronicle))
        }?;
    }
    Ok(ExitStatus::Answered)
}
