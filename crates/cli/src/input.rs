//! From the command line to a session: files, the clock and the environment.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs};

use clap::CommandFactory;
use whynode_engine::Session;
use whynode_engine::report::{File, Options, Scheduler};

use crate::args::{Cli, InputArgs};
use crate::{CommandFailure, Result};

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub(crate) fn read(paths: &[PathBuf]) -> Result<Vec<File>> {
    if paths.iter().filter(|path| is_standard_stream(path)).count() > 1 {
        return Err(CommandFailure::Other("standard input can be read only once".to_owned()));
    }
    let file = |path: &PathBuf| Ok(File::new(name(path), bytes(path).map_err(|error| unreadable(path, &error))?));
    paths.iter().map(file).collect()
}

/// Stops one byte past the engine's limit, so that an endless stream gets its refusal too.
fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let most = File::MOST_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    if is_standard_stream(path) {
        io::stdin().take(most).read_to_end(&mut bytes)?;
    } else {
        let file = fs::File::open(path)?;
        bytes.reserve(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> CommandFailure {
    let name = name(path);
    let is_bare_word = name.chars().all(|letter| letter.is_ascii_lowercase());
    CommandFailure::Other(match error.kind() {
        io::ErrorKind::NotFound if Cli::command().find_subcommand(&name).is_some() => {
            format!("the command must come first: whynode {name} FILE...")
        }
        io::ErrorKind::NotFound if is_bare_word => {
            format!("there is no file or command named {name}; `whynode --help` lists the commands")
        }
        _ => format!("cannot read {name}: {error}"),
    })
}

pub(crate) fn open(paths: &[PathBuf], input: &InputArgs, options: &Options) -> Result<Session> {
    let mut session = Session::open(read(paths)?, options)?;
    refuse_foreign_flags(input, session.scheduler())?;
    session.what_if(&input.what_ifs.changes)?;
    Ok(session)
}

/// The engine ignores the other scheduler's options, but someone who typed one expects it to count.
fn refuse_foreign_flags(input: &InputArgs, scheduler: Scheduler) -> Result<()> {
    let flags = [
        (Scheduler::Pacemaker, "--pacemaker", input.pacemaker.is_some()),
        (Scheduler::Pacemaker, "--time-zone", input.time_zone.is_some()),
        (Scheduler::Pacemaker, "--as-simulator", input.as_simulator),
        (Scheduler::Pacemaker, "-t", input.what_ifs.time.is_some()),
        (Scheduler::Swarm, "--constraint", !input.constraint.is_empty()),
        (Scheduler::Swarm, "--stack", input.stack.is_some()),
        (Scheduler::Swarm, "--only", input.only.is_some()),
        (Scheduler::Swarm, "--no-ranges", input.no_ranges),
    ];
    let mut given = flags.into_iter().filter(|&(.., is_given)| is_given);
    given.try_for_each(|(owner, flag, _)| only_for(owner, flag, scheduler))
}

pub(crate) fn only_for(owner: Scheduler, flag: &str, scheduler: Scheduler) -> Result<()> {
    if owner == scheduler {
        return Ok(());
    }
    Err(CommandFailure::Other(format!("{flag} is for {owner:?}, and this is {scheduler:?} input")))
}

pub(crate) fn options(input: &InputArgs) -> Options {
    Options {
        now: SystemTime::now().duration_since(UNIX_EPOCH).ok().and_then(|since| since.as_secs().try_into().ok()),
        release: input.pacemaker,
        time: input.what_ifs.time.clone(),
        time_zone: input.time_zone.clone(),
        as_simulator: input.as_simulator || env::var_os("WHYNODE_AS_SIMULATOR").is_some_and(|value| value == "1"),
        stack: input.stack.clone(),
        only: input.only.clone(),
        no_ranges: input.no_ranges,
        constraints: input.constraint.clone(),
        variables: env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect(),
        ..Options::default()
    }
}
