//! The searches: the sweep of a cluster with many nodes, and requirements.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::clock::{in_turn, usage};
use super::layout::{heading, milliseconds, ratio, row};
use super::{generate_cib, simulator, whynode};
use crate::Result;
use crate::shell::command;

/// Kinds of event, with a name. Without fencing a failed stop blocks any service, which ends the search at its first event.
const USUAL: (&str, &str) = ("usual events", "usual");
const NO_FAILED_STOPS: (&str, &str) = ("no failed stops", "crash,split,standby,shutdown,return,fail,fail-start");
const OF_NODES: (&str, &str) = ("nodes' events", "crash,split,standby,shutdown,return");

#[derive(clap::Args)]
pub(super) struct SearchSettings {
    /// CIBs of 8, 32 and 160 nodes, for the searches
    #[arg(long, num_args = 3, value_names = ["SMALL", "LARGE", "WIDE"])]
    searched: Vec<PathBuf>,
    /// The requirement that is tried on the first two
    #[arg(long, default_value = "c4 runs")]
    require: String,
    /// Another build of whynode, whose sweep is timed beside ours
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
}

pub(super) fn run(settings: &SearchSettings) -> Result {
    let [small, large, wide] = match settings.searched.as_slice() {
        [small, large, wide] => [small.clone(), large.clone(), wide.clone()],
        _ => [generate_cib(8, 30)?, generate_cib(32, 300)?, generate_cib(160, 100)?],
    };
    sweep(&wide, settings.baseline.as_deref())?;
    let columns = ["time", "processor", "peak memory", "crm_simulates"];
    heading(&format!("`test --require '{}'`", settings.require), &columns);
    let simulated = simulator().map(|program| in_turn([command(program, ["-Rs", "-x"]).arg(&small)])).transpose()?;
    for (cib, depth, (name, events)) in [
        (&small, 2, USUAL),
        (&small, 2, NO_FAILED_STOPS),
        (&small, 3, USUAL),
        (&small, 3, OF_NODES),
        (&large, 1, USUAL),
        (&large, 1, NO_FAILED_STOPS),
    ] {
        let mut test = whynode("test", cib);
        test.args(["--require", &settings.require, "--depth", &depth.to_string(), "--events", events]);
        let used = usage(&test).ok_or("the searches need GNU time")?;
        let runs = simulated.filter(|_| cib == &small).map(|[seconds]| format!("{:.0}", used.seconds / seconds));
        let figures = [
            milliseconds(used.seconds),
            milliseconds(used.processor_seconds),
            format!("{:.0} MB", used.megabytes),
            runs.unwrap_or("-".to_owned()),
        ];
        let size = if cib == &small { "small" } else { "large" };
        row(Path::new(&format!("{size}, depth {depth}, {name}")), &figures);
    }
    Ok(())
}

fn sweep(cib: &Path, baseline: Option<&Path>) -> Result {
    const ROUNDS: usize = 3;
    heading("`survive`, in processor time", &["whynode", "baseline", "faster by"]);
    let theirs = baseline.map(|program| {
        let mut survive = command(program, ["survive"]);
        survive.arg(cib);
        survive
    });
    let programs: Vec<Command> = [whynode("survive", cib)].into_iter().chain(theirs).collect();
    let mut best = vec![f64::INFINITY; programs.len()];
    for _ in 0..ROUNDS {
        for (program, best) in programs.iter().zip(&mut best) {
            *best = best.min(usage(program).ok_or("the searches need GNU time")?.processor_seconds);
        }
    }
    let mut figures: Vec<String> = best.iter().copied().map(milliseconds).collect();
    figures.extend(best.get(1).map(|&theirs| ratio(theirs, best[0])));
    row(cib, &figures);
    Ok(())
}
