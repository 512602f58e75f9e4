//! `history` and `diff` on a long series of scheduler inputs, packed as Pacemaker packs them.
//!
//! In turn, a customer's server fails, is restarted, is cleaned up, and the cluster is checked again. So three inputs
//! in four have news, and one in four must be scheduled for a cause.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::clock::{in_turn, once, peak_megabytes};
use super::layout::{heading, ratio, row};
use super::pacemaker_cluster::{self, NOW, STARTED};
use super::{FOLDER, simulator, whynode};
use crate::Result;

const NODES: usize = 16;
const SERVICES: usize = 100;
const INPUTS: usize = 4000;
const SECONDS_APART: usize = 120;
/// crm_simulate would need most of an hour for all. It is timed on so many, which are of each of the four kinds alike.
const SAMPLE: usize = 20;

pub(super) fn run() -> Result {
    let folders = generate()?;
    let theirs = simulator().map(|simulator| simulate(&simulator, &folders[1])).transpose()?;
    let title =
        format!("A series, on {NODES} nodes with {SERVICES} services; crm_simulate is timed on {SAMPLE} inputs");
    heading(&title, &["crm_simulate", "history", "sooner by", "peak memory", "of diff"]);
    let mut times = Vec::new();
    for (folder, inputs) in folders.iter().zip([INPUTS / 4, INPUTS]) {
        let [ours] = in_turn([&mut whynode("history", folder)])?;
        let theirs = theirs.map(|each| each * inputs as f64);
        let [history, diff] = ["history", "diff"].map(|verb| {
            peak_megabytes(&whynode(verb, folder)).map_or("needs GNU time".to_owned(), |it| format!("{it:.1} MB"))
        });
        let figure = |figure: &dyn Fn(f64) -> String| theirs.map_or("-".to_owned(), figure);
        row(
            folder,
            &[figure(&|it| format!("{it:.0} s")), format!("{ours:.1} s"), figure(&|it| ratio(it, ours)), history, diff],
        );
        times.push(ours);
    }
    row(Path::new("grows by"), &[String::new(), ratio(times[1], times[0])]);
    Ok(())
}

/// Its seconds for one input.
fn simulate(simulator: &Path, folder: &Path) -> Result<f64> {
    let mut total = 0.0;
    for number in (0..SAMPLE).map(|turn| turn * (INPUTS / SAMPLE) + turn % 4) {
        total += once(Command::new(simulator).args(["-Rs", "-x"]).arg(folder.join(name(number))))?;
    }
    Ok(total / SAMPLE as f64)
}

fn name(number: usize) -> String {
    format!("pe-input-{number}.bz2")
}

/// A folder with the first quarter, and one with all. Packing takes minutes, so they are kept if they are up to date.
fn generate() -> Result<[PathBuf; 2]> {
    let [quarter, whole] = [INPUTS / 4, INPUTS].map(|inputs| Path::new(FOLDER).join(format!("{inputs}-inputs")));
    let mut calm = pacemaker_cluster::cib(NODES, SERVICES);
    let (record, recipe) = (Path::new(FOLDER).join("series.txt"), [include_str!("series.rs"), &calm].concat());
    if fs::read_to_string(&record).ok().as_ref() != Some(&recipe) {
        fs::create_dir_all(&quarter)?;
        fs::create_dir_all(&whole)?;
        for round in 0..INPUTS / 4 {
            let mut bzip2 = Command::new("bzip2");
            bzip2.args(["-5", "--force"]);
            for (number, cib) in (round * 4..).zip(play(&mut calm, round)) {
                let path = whole.join(name(number)).with_extension("");
                fs::write(&path, cib.replacen(&NOW.to_string(), &time(number).to_string(), 1))?;
                bzip2.arg(path);
            }
            once(&mut bzip2)?;
        }
        for name in (0..INPUTS / 4).map(name) {
            fs::copy(whole.join(&name), quarter.join(&name))?;
        }
        fs::write(record, recipe)?;
    }
    Ok([quarter, whole])
}

fn time(number: usize) -> usize {
    NOW + number * SECONDS_APART
}

/// The four inputs of a round, which leaves `calm` with one more restart on record.
fn play(calm: &mut String, round: usize) -> [String; 4] {
    let (id, call, at) = (format!("c{}-server", round % SERVICES), 10 + round * 2, time(round * 4));
    let first_start = pacemaker_cluster::history(&id, "Dummy", "start");
    let restart = |round: usize| {
        let start = first_start.replace(&STARTED.to_string(), &(time(round * 4) + 2).to_string());
        start.replace(r#"call-id="9""#, &format!(r#"call-id="{}""#, 11 + round * 2))
    };
    let key = "5:2:0:5b1d0c9e-0000-4000-8000-000000000000";
    let history = format!(r#"<lrm_resource id="{id}" class="ocf" provider="pacemaker" type="Dummy">"#);
    let failure = format!(
        r#"{history}<lrm_rsc_op id="{id}_last_failure_0" operation_key="{id}_monitor_10000" operation="monitor"
  crm_feature_set="3.19.0" transition-key="{key}" transition-magic="0:7;{key}" call-id="{call}" rc-code="7"
  op-status="0" interval="10000" last-rc-change="{at}"/>"#
    );
    let attributes = format!(r#"<instance_attributes id="status-{}">"#, round % SERVICES % NODES);
    let count = format!(r#"{attributes}<nvpair id="count" name="fail-count-{id}#monitor_10000" value="1"/>"#);
    let with_failure = |cib: &str| cib.replacen(&history, &failure, 1).replacen(&attributes, &count, 1);

    let failed = with_failure(calm);
    *calm = calm.replacen(&round.checked_sub(SERVICES).map_or(first_start.clone(), restart), &restart(round), 1);
    [failed, with_failure(calm), calm.clone(), calm.clone()]
}
