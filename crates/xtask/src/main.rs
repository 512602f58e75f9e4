//! The project's chores, run as `cargo xtask`.

mod bench;
mod licences;
mod package;
mod page;
mod record;
mod shell;
mod test;
mod tools;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The folders in crates/ that make up the engine. Each is published as `whynode-FOLDER`.
const LIBRARIES: [&str; 10] = [
    "base", "report", "input", "pacemaker-cib", "pacemaker-forms", "pacemaker-scheduler", "pacemaker-simulate",
    "pacemaker-answers", "swarm", "engine",
];

const USAGE: &str = "\
usage: cargo xtask COMMAND

  build            build the page into pkg/
  build --check    tell whether pkg/ is stale (status 1 if so)
  build --quick    build an unoptimised page into target/page/, for development
  test [SUITE]...  install whatever is missing and run the suites: native, wasm, page (default: all)
  lint             rustfmt, clippy, Biome and tsc, and whether THIRD-PARTY-LICENSES is stale
  licences         write THIRD-PARTY-LICENSES, as `build` does too
  package [FORM]...  make target/dist/, and try each way of installing: npm, crates, git (default: all)
  record [TEXT]... ask crm_simulate about the cases in crates/recorded again; first --simulator PROGRAM, or --show
  bench [CIB]...   time whynode beside crm_simulate; also --growth SMALL LARGE, --patient, --no-wasm";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result {
    std::env::set_current_dir(shell::root())?;
    match arguments {
        ["build"] => page::publish(),
        ["build", "--check"] => page::check(),
        ["build", "--quick"] => page::preview(page::Profile::Quick),
        ["test", suites @ ..] => test::run(suites),
        ["package", forms @ ..] => package::run(forms),
        ["bench", arguments @ ..] => bench::run(arguments),
        ["record", arguments @ ..] => record::run(arguments),
        ["licences"] => licences::write(),
        ["lint"] => test::lint(),
        _ => Err(USAGE.into()),
    }
}
