//! From the command line to a session: files, the clock and the environment.

use std::env;
use std::path::PathBuf;
use std::time::SystemTime;

use whynode_engine::Session;
use whynode_engine::report::{Document, File, Options, Scheduler};

use crate::args::{InputArgs, QuorumArg};
use crate::live::{self, Reach};
use crate::show::Files;
use crate::source::{self, Source};
use crate::{CommandFailure, Result, archive, progress};

/// The files that were named, with this node's cluster under `-L`; or else what is piped in.
pub(crate) fn sources(paths: &[PathBuf], is_live: bool, reach: Reach) -> Result<Vec<Source>> {
    if is_live { live::sources(reach, source::named(paths)?) } else { source::named_or_piped(paths) }
}

/// `files` gets the names that places point into, also those of a refusal.
pub(crate) fn open(sources: Vec<Source>, input: &InputArgs, options: &Options, files: &mut Files) -> Result<Session> {
    let mut session = if input.at.is_some() || source::is_record(&sources, options.focus.map_or(2, |_| usize::MAX)) {
        let (record, requirements) = source::without_requirements(sources);
        let mut snapshot = archive::read(record)?.snapshot(input.at.as_deref(), options)?;
        for File { name, bytes } in source::files(requirements)? {
            snapshot.files.push(Document { name, text: whynode_engine::decode(bytes)? });
        }
        *files = Files::named(snapshot.files.iter().map(|file| &file.name));
        Session::of_snapshot(&snapshot, options)?
    } else {
        *files = Files::named(sources.iter().map(Source::name));
        let time_zone = options.time_zone.clone().or_else(|| if input.live { live::time_zone() } else { None });
        // A pipe may still be asking for a password, so nothing is drawn until all is read.
        let given = source::files(sources)?;
        progress::begin("Reading");
        Session::open(given, &Options { time_zone, ..options.clone() })?
    };
    progress::begin("Working it out");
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
        (Scheduler::Pacemaker, "--assume-fencing", input.assume_fencing.is_some()),
        (
            Scheduler::Pacemaker,
            "this rule of --assume-quorum",
            matches!(input.assume_quorum, QuorumArg::TwoNode | QuorumArg::Device),
        ),
        (Scheduler::Pacemaker, "-t", input.what_ifs.time.is_some()),
        (Scheduler::Swarm, "--constraint", !input.constraint.is_empty()),
        (Scheduler::Swarm, "--stack", !input.stack.is_empty()),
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
        now: archive::seconds(SystemTime::now()),
        release: input.pacemaker,
        time: input.what_ifs.time.clone(),
        time_zone: input.time_zone.clone(),
        as_simulator: input.as_simulator || env::var_os("WHYNODE_AS_SIMULATOR").is_some_and(|value| value == "1"),
        quorum: input.assume_quorum.into(),
        fencing: input.assume_fencing.map(Into::into).unwrap_or_default(),
        only: input.only.clone(),
        no_ranges: input.no_ranges,
        constraints: input.constraint.clone(),
        variables: env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect(),
        ..Options::default()
    }
}
