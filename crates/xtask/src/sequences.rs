//! Runs random sequences of commands through the real pcs or crmsh, and holds whynode to the outcome.

use std::fs;
use std::io::Write;
use std::ops::Range;
use std::process::Stdio;

use recorded::sequences::{RecordedCommand, START, Sequence, Tool, commands};
use serde_json::{Value, json};

use crate::Result;
use crate::shell::{Run, command};

const FOLDER: &str = "target/sequences";
/// The interpreter that Debian's packages of both tools are installed for.
const PYTHON: &str = "/usr/bin/python3";

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Record with `pcs` or with `crm` into target/sequences/; without either, compare whynode with all that is there
    program: Option<String>,
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The number of the first sequence
    #[arg(long, default_value_t = 0)]
    first: u32,
    #[arg(long, default_value_t = 500)]
    count: u32,
    /// Start the tool anew for each command, which is several times slower
    #[arg(long)]
    plain: bool,
}

pub(crate) fn run(Request { program, seed, first, count, plain }: &Request) -> Result {
    match program {
        Some(program) => record(program, *seed, *first..first + count, if *plain { &["--plain"] } else { &[] }),
        None => command("cargo", ["test", "--workspace", "--test", "sequences", "--", "--nocapture"])
            .env("WHYNODE_SEQUENCES", fs::canonicalize(FOLDER)?)
            .run_within(30),
    }
}

fn record(program: &str, seed: u32, numbers: Range<u32>, flags: &[&str]) -> Result {
    let tool = Tool::named(program)?;
    let printed = command(program, ["--version"]).read().ok_or(format!("cannot run `{program} --version`"))?;
    let version = printed.trim_start_matches("crm ");
    let scripts: Vec<Vec<String>> = numbers.clone().map(|number| commands(tool, seed, number)).collect();
    let answers = ask(program, flags, &scripts)?;
    let mut text = String::new();
    for ((number, script), answer) in numbers.clone().zip(scripts).zip(answers) {
        let recorded = |(at, line)| RecordedCommand { line, is_refused: answer["statuses"][at] != 0 };
        let commands = script.into_iter().enumerate().map(recorded).collect();
        let configuration = answer["configuration"].as_str().unwrap_or_default().to_owned();
        text += &Sequence { name: format!("{program} {version} {seed} {number}"), commands, configuration }.to_string();
    }
    fs::create_dir_all(FOLDER)?;
    let path = format!("{FOLDER}/{program}-{version}-{seed}-{}.txt", numbers.start);
    fs::write(&path, text)?;
    eprintln!("Recorded {path}");
    Ok(())
}

fn ask(program: &str, flags: &[&str], scripts: &[Vec<String>]) -> Result<Vec<Value>> {
    let mut driver = command(PYTHON, ["-c", include_str!("sequences.py"), program]);
    let mut child = driver.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let requests: String =
        scripts.iter().map(|script| format!("{}\n", json!({"cib": START, "commands": script}))).collect();
    child.stdin.take().ok_or("the driver takes no input")?.write_all(requests.as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("the driver of {program} failed ({})", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?)
}
