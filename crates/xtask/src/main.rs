//! The project's chores, run as `cargo xtask`.

mod bench;
mod licences;
mod package;
mod page;
mod record;
mod sequences;
mod shell;
mod test;
mod tools;

use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The folders in crates/ that make up the engine. Each is published as `whynode-FOLDER`.
const LIBRARIES: [&str; 12] = [
    "base", "report", "input", "requirements", "pacemaker-logs", "pacemaker-cib", "pacemaker-forms",
    "pacemaker-scheduler", "pacemaker-simulate", "pacemaker-answers", "swarm", "engine",
];

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Chore {
    /// Build the page into pkg/
    Build {
        /// Only tell whether pkg/ is stale, with status 1 if so
        #[arg(long)]
        check: bool,
        /// Build an unoptimised page into target/page/, for development
        #[arg(long, conflicts_with = "check")]
        quick: bool,
    },
    /// Install whatever is missing, and run the suites: by default all
    Test { suites: Vec<test::Suite> },
    /// Run rustfmt, clippy, Biome and tsc, and tell whether THIRD-PARTY-LICENSES is stale
    Lint,
    /// Bring the manual's generated references and shown output up to date
    Manual,
    /// Write THIRD-PARTY-LICENSES, as `build` does too
    Licences,
    /// Make target/dist/, and try the ways of installing: by default all
    Package { forms: Vec<package::Form> },
    /// Ask crm_simulate about the cases in crates/recorded again
    Record(record::Request),
    /// Run random commands through the real pcs or crmsh, and hold whynode to what they make
    Sequences(sequences::Request),
    /// Time whynode beside crm_simulate
    Bench(bench::Settings),
}

fn main() -> ExitCode {
    run(Chore::parse()).inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(chore: Chore) -> Result {
    std::env::set_current_dir(shell::root())?;
    match chore {
        Chore::Build { check: true, .. } => page::check(),
        Chore::Build { quick: true, .. } => page::preview(page::Profile::Quick),
        Chore::Build { .. } => page::publish(),
        Chore::Test { suites } => test::run(or_all(&suites)),
        Chore::Lint => test::lint(),
        Chore::Manual => test::update_manual(),
        Chore::Licences => licences::write(),
        Chore::Package { forms } => package::run(or_all(&forms)),
        Chore::Record(request) => record::run(&request),
        Chore::Sequences(request) => sequences::run(&request),
        Chore::Bench(settings) => bench::run(settings),
    }
}

fn or_all<T: clap::ValueEnum>(chosen: &[T]) -> &[T] {
    if chosen.is_empty() { T::value_variants() } else { chosen }
}
