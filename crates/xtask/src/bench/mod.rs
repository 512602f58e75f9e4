//! `cargo xtask bench`: whynode beside the real crm_simulate, as ratios from one run. docs/speed.md has the method.

mod clock;
mod layout;
mod pacemaker_cluster;
mod searches;
mod series;
mod swarm_cluster;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use self::clock::{Timing, in_turn, peak_megabytes};
use self::layout::{heading, milliseconds, ratio, row};
use crate::shell::{Run, command, root};
use crate::tools::Tools;
use crate::{Result, package, page};

const FOLDER: &str = "target/bench";
const WHYNODE: &str = "target/release/whynode";
const TIMING: &str = "target/release/examples/timing";
/// The native and the wasm timing programs take this many turns.
const ROUNDS_IN_PROCESS: usize = 5;

/// What swarmkit's own scheduler takes for the Swarm work, on the machine that docs/speed.md names. It is not run here.
const SWARMKIT_SECONDS: f64 = 1.45;

/// crm_simulate needs minutes for a thousand services, so it is stopped after this long unless told otherwise.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// By default, clusters are generated
    cibs: Vec<PathBuf>,
    /// Two CIBs of one design
    #[arg(long, num_args = 2, value_names = ["SMALL", "LARGE"])]
    growth: Vec<PathBuf>,
    /// Wait for crm_simulate, for hours if need be
    #[arg(long)]
    patient: bool,
    /// Leave out the wasm and the page
    #[arg(long = "no-wasm", action = clap::ArgAction::SetFalse)]
    times_wasm: bool,
    /// Time only this part, with the release program that is there
    #[arg(long)]
    only: Option<Part>,
    #[command(flatten)]
    searches: searches::SearchSettings,
}

#[derive(Clone, clap::ValueEnum)]
enum Part {
    Searches,
    Series,
    Swarm,
}

pub(crate) fn run(mut settings: Settings) -> Result {
    fs::create_dir_all(FOLDER)?;
    match settings.only {
        Some(Part::Searches) => return searches::run(&settings.searches),
        Some(Part::Series) => return series::run(),
        Some(Part::Swarm) => return swarm(),
        None => {}
    }
    if settings.cibs.is_empty() {
        settings.cibs = vec![generate_cib(8, 40)?, generate_cib(32, 300)?];
    }
    let growth = match settings.growth.as_slice() {
        [small, large] => [small.clone(), large.clone()],
        _ => [generate_cib(32, 100)?, generate_cib(32, 1000)?],
    };

    let tools = Tools::new()?;
    tools.command("cargo", ["build", "--release", "--bin", "whynode", "--example", "timing"]).run_within(30)?;
    if settings.times_wasm {
        page::preview(page::Profile::Release)?;
        package::assemble_npm()?;
    }

    let cores = std::thread::available_parallelism()?;
    println!("The best of several runs, on {cores} cores.");
    let simulated = simulate(&settings.cibs, if settings.patient { 1000 * PATIENCE } else { PATIENCE })?;
    whole_process(&simulated)?;
    in_process(&tools, &settings)?;
    if settings.times_wasm {
        keystrokes(&tools, &simulated)?;
    }
    with_size(&growth)?;
    searches::run(&settings.searches)?;
    series::run()?;
    swarm()
}

fn generate_cib(nodes: usize, services: usize) -> Result<PathBuf> {
    save(&format!("{nodes}-nodes-{services}-services.xml"), &pacemaker_cluster::cib(nodes, services))
}

fn save(name: &str, text: &str) -> Result<PathBuf> {
    let path = Path::new(FOLDER).join(name);
    fs::write(&path, text)?;
    Ok(path)
}

fn whynode(verb: &str, file: &Path) -> Command {
    let mut whynode = command(WHYNODE, [verb]);
    whynode.arg(file);
    whynode
}

/// The slower of `scores` and `plan`, in seconds.
fn our_time(cib: &Path) -> Result<f64> {
    let [scores, plan] = in_turn([&mut whynode("scores", cib), &mut whynode("plan", cib)])?;
    Ok(scores.max(plan))
}

/// A CIB, with our time for it, and crm_simulate's if crm_simulate is there.
struct Simulated<'a> {
    cib: &'a Path,
    ours: f64,
    timing: Option<Timing>,
}

impl Simulated<'_> {
    /// A figure that rests on crm_simulate's seconds.
    fn figure(&self, figure: impl Fn(f64) -> String) -> String {
        match self.timing {
            Some(Timing::Took(seconds)) => figure(seconds),
            Some(Timing::StoppedAfter(seconds)) => format!("> {}", figure(seconds)),
            None => "-".to_owned(),
        }
    }

    fn over(&self, ours: f64) -> String {
        self.figure(|theirs| ratio(theirs, ours))
    }
}

fn simulator() -> Option<PathBuf> {
    let simulator = env::var_os("CRM_SIMULATE").unwrap_or_else(|| "crm_simulate".into());
    command(&simulator, ["--version"]).read().map(|_| simulator.into())
}

fn simulate(cibs: &[PathBuf], patience: Duration) -> Result<Vec<Simulated<'_>>> {
    let (is_there, simulator) = simulator().map_or((false, PathBuf::new()), |it| (true, it));
    if !is_there {
        println!("crm_simulate is not on the PATH, nor named by CRM_SIMULATE: there is nothing to compare with.");
    }
    let side_by_side = |cib| {
        let mut theirs = command(&simulator, ["-Rs", "-x"]);
        theirs.arg(cib);
        let timing = is_there.then(|| clock::watch(&mut theirs, patience)).transpose()?;
        if !timing.is_some_and(Timing::is_worth_repeating) {
            return Ok(Simulated { cib, ours: our_time(cib)?, timing });
        }
        let [theirs, scores, plan] = in_turn([&mut theirs, &mut whynode("scores", cib), &mut whynode("plan", cib)])?;
        Ok(Simulated { cib, ours: scores.max(plan), timing: Some(Timing::Took(theirs)) })
    };
    cibs.iter().map(PathBuf::as_path).map(side_by_side).collect()
}

fn whole_process(simulated: &[Simulated]) -> Result {
    let columns = ["crm_simulate", "whynode", "faster by", "sweep", "faster by"];
    heading("Whole process: `crm_simulate -Rs`, the slower of `scores` and `plan`, and `survive`", &columns);
    for theirs in simulated {
        let (ours, [sweep]) = (theirs.ours, in_turn([&mut whynode("survive", theirs.cib)])?);
        let figures = [
            theirs.figure(milliseconds),
            milliseconds(ours),
            theirs.over(ours),
            milliseconds(sweep),
            theirs.over(sweep),
        ];
        row(theirs.cib, &figures);
    }
    Ok(())
}

fn keystrokes(tools: &Tools, simulated: &[Simulated]) -> Result {
    let browsers = tools.require_browsers()?;
    heading(
        "In Chromium: from a keystroke to the repainted table, with requirements",
        &["best", "median", "faster by"],
    );
    for theirs in simulated {
        let mut typist = tools.command("node", ["--import", "tsx", "tests/keystroke.ts"]);
        typist.arg(theirs.cib).args(["quorum", "nothing runs twice"]);
        typist.env("CHROMIUM", &browsers.chromium).env("WHYNODE_SITE", root().join(page::PREVIEW));
        let times: serde_json::Value = serde_json::from_str(&typist.read().unwrap_or_default()).unwrap_or_default();
        let figures = match ["best_ms", "median_ms"].map(|name| Some(times[name].as_f64()? / 1000.0)) {
            [Some(best), Some(median)] => vec![milliseconds(best), milliseconds(median), theirs.over(median)],
            _ => vec!["no edit timed".to_owned()],
        };
        row(theirs.cib, &figures);
    }
    Ok(())
}

/// Keeps the lesser of each figure in `best` and the seconds that a timing program prints for it.
fn improve(best: &mut [f64], program: &mut Command) -> Result {
    let printed = program.read().ok_or_else(|| format!("{program:?} failed"))?;
    let figures: Vec<f64> = printed.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
    if figures.len() != best.len() {
        return Err(format!("{program:?} printed {printed}").into());
    }
    best.iter_mut().zip(figures).for_each(|(best, figure)| *best = best.min(figure));
    Ok(())
}

fn in_process(tools: &Tools, settings: &Settings) -> Result {
    let columns = ["quick-xml", "native", "over floor", "wasm in Node", "over native"];
    heading("In one process: quick-xml reading every attribute, and the slower of scores and plan", &columns);
    for cib in &settings.cibs {
        let (mut natively, mut in_node) = ([f64::INFINITY; 3], [f64::INFINITY; 2]);
        for _ in 0..ROUNDS_IN_PROCESS {
            improve(&mut natively, &mut command(TIMING, [cib]))?;
            if settings.times_wasm {
                improve(&mut in_node, tools.command("node", ["crates/wasm/npm/timing.js", package::NPM]).arg(cib))?;
            }
        }
        let [floor, scores, plan] = natively;
        let (native, wasm) = (scores.max(plan), in_node[0].max(in_node[1]));
        let mut cells = vec![milliseconds(floor), milliseconds(native), ratio(native, floor)];
        if settings.times_wasm {
            cells.extend([milliseconds(wasm), ratio(wasm, native)]);
        }
        row(cib, &cells);
    }
    Ok(())
}

fn with_size([small, large]: &[PathBuf; 2]) -> Result {
    heading("Growth with size: the slower, and the larger, of `scores` and `plan`", &["time", "peak memory"]);
    let measure = |cib: &Path| -> Result<(f64, Option<f64>)> {
        let [scores, plan] = ["scores", "plan"].map(|verb| peak_megabytes(&whynode(verb, cib)));
        let (seconds, megabytes) = (our_time(cib)?, scores.zip(plan).map(|(scores, plan)| scores.max(plan)));
        let memory = megabytes.map_or("needs GNU time".to_owned(), |megabytes| format!("{megabytes:.1} MB"));
        row(cib, &[milliseconds(seconds), memory]);
        Ok((seconds, megabytes))
    };
    let (small, large) = (measure(small)?, measure(large)?);
    let memory = large.1.zip(small.1).map_or("-".to_owned(), |(large, small)| ratio(large, small));
    row(Path::new("grows by"), &[ratio(large.0, small.0), memory]);
    Ok(())
}

fn swarm() -> Result {
    let nodes = save("nodes.json", &swarm_cluster::nodes(1000))?;
    let stack = save("stack.yml", &swarm_cluster::stack(200, 50))?;
    heading("Swarm, whole process: 1,000 nodes, 200 services of 50 replicas", &["table", "--json", "against 1.45 s"]);
    for (name, flags) in [("one outcome", &["--no-ranges"][..]), ("with ranges", &[])] {
        let [mut table, mut json] = [(); 2].map(|()| whynode("place", &nodes));
        let [table, json] = in_turn([table.arg(&stack).args(flags), json.arg(&stack).args(flags).arg("--json")])?;
        row(Path::new(name), &[milliseconds(table), milliseconds(json), ratio(SWARMKIT_SECONDS, table.max(json))]);
    }
    let tasks = save("tasks.txt", &swarm_cluster::outdated_tasks(1000, 200, 50))?;
    heading("The same, with every service updated one task at a time", &["placing", "updating", "takes"]);
    for (name, flags) in [("one outcome", &["--no-ranges"][..]), ("with ranges", &[])] {
        let [mut placing, mut updating] = [(); 2].map(|()| whynode("place", &nodes));
        let flags = [flags, &["--stack", "bench", "--json"]].concat();
        let [placing, updating] =
            in_turn([placing.arg(&stack).args(&flags), updating.arg(&stack).arg(&tasks).args(&flags)])?;
        row(Path::new(name), &[milliseconds(placing), milliseconds(updating), ratio(updating, placing)]);
    }
    Ok(())
}
