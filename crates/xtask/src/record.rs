//! Asks a real crm_simulate about the clusters in crates/recorded/cases, and keeps its answers there.

use std::fs;
use std::path::Path;

use recorded::{Answer, Book, Case, Recording};

use crate::Result;
use crate::shell::command;

const CASES: &str = "crates/recorded/cases";
const SCRATCH: &str = "target/recorded.xml";

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Only the cases that have one of these in their names
    filters: Vec<String>,
    #[arg(long, default_value_t = std::env::var("CRM_SIMULATE").unwrap_or("crm_simulate".into()))]
    simulator: String,
    /// Only print the CIB of the first such case
    #[arg(long)]
    show: bool,
}

pub(crate) fn run(Request { filters, simulator, show: only_shows }: &Request) -> Result {
    if *only_shows { show(filters) } else { record(simulator, filters) }
}

fn is_chosen(book: &str, case: &Case, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| format!("{book}/{}", case.name).contains(filter))
}

fn show(filters: &[String]) -> Result {
    for book in Book::all_in(Path::new(CASES))? {
        if let Some(case) = book.cases.iter().find(|case| is_chosen(&book.name(), case, filters)) {
            print!("{}", case.cib(case.recordings.first().map_or("", |recording| &recording.release))?);
            return Ok(());
        }
    }
    Err("no case has such a name".into())
}

fn record(program: &str, filters: &[String]) -> Result {
    // 2.0.5 prints its version as an error.
    let printed =
        command(program, ["--version"]).output().map(|it| [it.stdout, it.stderr].concat()).unwrap_or_default();
    let version = String::from_utf8_lossy(&printed);
    let Some(release) = version.strip_prefix("Pacemaker ").and_then(|rest| rest.split_whitespace().next()) else {
        return Err(
            format!("cannot run `{program} --version`: name a crm_simulate with --simulator or CRM_SIMULATE").into()
        );
    };
    fs::create_dir_all("target")?;
    let (mut recorded, mut failed) = (0, 0);
    for mut book in Book::all_in(Path::new(CASES))? {
        let (name, recorded_before) = (book.name(), recorded);
        for case in book.cases.iter_mut().filter(|case| is_chosen(&name, case, filters) && wants(case, release)) {
            match ask(program, release, case) {
                Ok(recording) => {
                    case.keep(recording);
                    recorded += 1;
                }
                Err(error) => {
                    eprintln!("{name}/{}: {error}", case.name);
                    failed += 1;
                }
            }
        }
        if recorded > recorded_before {
            book.save()?;
        }
    }
    eprintln!("Recorded {recorded} with Pacemaker {release}");
    match (recorded, failed) {
        (0, 0) => Err(format!("no such case has the heading `-- {release}`").into()),
        (_, 0) => Ok(()),
        _ => Err(format!("{failed} could not be recorded").into()),
    }
}

fn wants(case: &Case, release: &str) -> bool {
    case.recordings.is_empty() || case.recordings.iter().any(|recording| recording.release == release)
}

fn ask(program: &str, release: &str, case: &Case) -> Result<Recording> {
    let cib = case.cib(release)?;
    fs::write(SCRATCH, &cib)?;
    let mut output = simulate(program, "-Rs")?;
    // With scores, 2.1.5 prints the actions bare, with no heading to find them by.
    if !output.contains("Transition Summary:") {
        output += &simulate(program, "-R")?;
    }
    Ok(Recording::new(release, &cib, Answer::read(&output, release)))
}

fn simulate(program: &str, flags: &str) -> Result<String> {
    let output = command(program, [flags, "-x", SCRATCH]).env("TZ", "UTC").output()?;
    if !output.status.success() {
        return Err(format!("{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
