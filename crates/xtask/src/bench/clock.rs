//! The time and the memory that a program takes.

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::Result;
use crate::shell::wait_at_most;

/// Programs are run again and again, until they have had this long or this many runs.
const ENOUGH_TIME: Duration = Duration::from_secs(10);
const ENOUGH_RUNS: usize = 30;

#[derive(Clone, Copy)]
pub(super) enum Timing {
    Took(f64),
    StoppedAfter(f64),
}

impl Timing {
    pub(super) fn is_worth_repeating(self) -> bool {
        matches!(self, Timing::Took(seconds) if seconds < ENOUGH_TIME.as_secs_f64() / 2.0)
    }
}

fn silence(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}

/// The best time of each program, in seconds. They take turns, so that a slow spell of the machine falls on all.
pub(super) fn in_turn<const N: usize>(mut commands: [&mut Command; N]) -> Result<[f64; N]> {
    let first = Instant::now();
    let mut best = [f64::INFINITY; N];
    for _ in 0..ENOUGH_RUNS {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            *best = best.min(once(command)?);
        }
        if first.elapsed() > ENOUGH_TIME {
            break;
        }
    }
    Ok(best)
}

pub(super) fn once(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    let status = silence(command).status()?;
    if is_answer(status) {
        Ok(started.elapsed().as_secs_f64())
    } else {
        Err(format!("{command:?} failed ({status})").into())
    }
}

/// Status 1 is an answer too, from a command that found something.
fn is_answer(status: ExitStatus) -> bool {
    matches!(status.code(), Some(0 | 1))
}

/// One run of a program that may be very slow.
pub(super) fn watch(command: &mut Command, patience: Duration) -> Result<Timing> {
    let started = Instant::now();
    match wait_at_most(&mut silence(command).spawn()?, patience)? {
        Some(status) if status.success() => Ok(Timing::Took(started.elapsed().as_secs_f64())),
        Some(status) => Err(format!("{command:?} failed ({status})").into()),
        None => Ok(Timing::StoppedAfter(patience.as_secs_f64())),
    }
}

/// What one run of a program took.
pub(super) struct Usage {
    pub seconds: f64,
    pub processor_seconds: f64,
    /// The peak resident set.
    pub megabytes: f64,
}

/// Nothing unless GNU time is there to tell.
pub(super) fn usage(command: &Command) -> Option<Usage> {
    let mut timed = Command::new("time");
    timed.args(["-f", "%e %U %S %M"]).arg(command.get_program()).args(command.get_args());
    let output = silence(&mut timed).stderr(Stdio::piped()).output().ok().filter(|it| is_answer(it.status))?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let figures: Vec<f64> = printed.lines().last()?.split(' ').filter_map(|figure| figure.parse().ok()).collect();
    let [seconds, user, system, kibibytes] = figures[..] else { return None };
    Some(Usage { seconds, processor_seconds: user + system, megabytes: kibibytes * 1024.0 / 1e6 })
}

pub(super) fn peak_megabytes(command: &Command) -> Option<f64> {
    usage(command).map(|used| used.megabytes)
}
