//! `whynode test`: requirements, tried over every sequence of a few events.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use whynode_engine::Session;
use whynode_engine::report::{Change, EventKind, Refusal, TestOptions, TestProgress, TestReport, flags};

use crate::args::{InputArgs, QuorumArg};
use crate::pipeline::PipelineArgs;
use crate::{ExitStatus, console, progress};

#[derive(Args)]
pub(crate) struct TestArgs {
    /// What must hold, such as 'web runs', 'web runs >= 2', 'db:Promoted runs', 'a with b', 'a apart from b',
    /// 'a on site=east', 'quorum' or 'nothing runs twice'; repeatable, and a FILE may hold more, one to a line
    /// [default: what runs now keeps running, and nothing runs twice]
    #[arg(long, value_name = "TEXT", value_parser = requirement, conflicts_with = "suggest")]
    pub require: Vec<String>,
    /// Try every sequence of at most this many events; 0 judges the start alone [default: 1]
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,
    /// Try only these kinds of event; `usual` is all but site and fence-device [default: usual]
    #[arg(long, value_name = "KIND[,KIND...]", value_delimiter = ',')]
    pub events: Vec<EventsArg>,
    /// Also lose together the nodes that share a value of this attribute or label [default, for the event site: site]
    #[arg(long, value_name = "ATTRIBUTE")]
    pub by: Option<String>,
    /// Print the requirements that hold today, as a file to begin from
    #[arg(long, conflicts_with_all = ["json", "junit", "github"])]
    pub suggest: bool,
    /// Stop after so long, as Ctrl-C does: what is not broken by then is undecided
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Tell every requirement and counterexample in full
    #[arg(short, long)]
    pub all: bool,
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum EventsArg {
    Usual,
    Crash,
    #[value(alias = "cut-off")]
    Split,
    #[value(alias = "drain")]
    Standby,
    Shutdown,
    Return,
    Fail,
    FailStart,
    FailStop,
    Site,
    FenceDevice,
}

impl EventsArg {
    fn kinds(self) -> &'static [EventKind] {
        match self {
            EventsArg::Usual => &EventKind::USUAL,
            EventsArg::Crash => &[EventKind::Crash],
            EventsArg::Split => &[EventKind::Split],
            EventsArg::Standby => &[EventKind::Standby],
            EventsArg::Shutdown => &[EventKind::Shutdown],
            EventsArg::Return => &[EventKind::Return],
            EventsArg::Fail => &[EventKind::Fail],
            EventsArg::FailStart => &[EventKind::FailStart],
            EventsArg::FailStop => &[EventKind::FailStop],
            EventsArg::Site => &[EventKind::Site],
            EventsArg::FenceDevice => &[EventKind::FenceDevice],
        }
    }
}

/// A variable that is not set must not leave the built-in requirements to pass in its place.
fn requirement(text: &str) -> Result<String, &'static str> {
    let says_something = text.lines().map(str::trim).any(|line| !line.is_empty() && !line.starts_with('#'));
    if says_something { Ok(text.to_owned()) } else { Err("it holds no requirement") }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("write a number of seconds")
}

impl TestArgs {
    fn options(&self) -> TestOptions {
        TestOptions {
            requirements: self.require.clone(),
            depth: self.depth,
            events: self.events.iter().flat_map(|events| events.kinds()).copied().collect(),
            by: self.by.clone(),
        }
    }
}

pub(crate) fn report(session: &Session, args: &TestArgs) -> Result<TestReport, Refusal> {
    let mut watch = Watch::begin(args);
    let mut report = session.test(&args.options(), &mut |progress| watch.observe(progress))?;
    session.conceal(&mut report);
    let assumptions = assumptions(&args.input);
    for counterexample in report.requirements.iter_mut().flat_map(|it| &mut it.counterexamples) {
        counterexample.flags = format!("{assumptions} {}", counterexample.flags).trim().to_owned();
    }
    Ok(report)
}

/// The flags that are no what-ifs, and without which a replay would come out otherwise.
fn assumptions(input: &InputArgs) -> String {
    let fencing = input.assume_fencing.and_then(|rule| rule.to_possible_value());
    let quorum = input.assume_quorum.to_possible_value().filter(|_| !matches!(input.assume_quorum, QuorumArg::Auto));
    let assumptions = [
        input.pacemaker.map(|release| format!("--pacemaker {release}")),
        input.as_simulator.then(|| "--as-simulator".to_owned()),
        quorum.map(|rule| format!("--assume-quorum {}", rule.get_name())),
        fencing.map(|rule| format!("--assume-fencing {}", rule.get_name())),
        input.what_ifs.time.clone().map(|time| flags(&[Change::Time { time }])),
    ];
    assumptions.into_iter().flatten().collect::<Vec<String>>().join(" ")
}

/// After a search that was cut short, the file has nothing but comments.
pub(crate) fn suggest(session: &Session, args: &TestArgs) -> crate::Result {
    let mut watch = Watch::begin(args);
    console::document(&session.suggest(&args.options(), &mut |progress| watch.observe(progress))?)?;
    Ok(ExitStatus::found_if(watch.has_cancelled))
}

/// Shows how a search gets on, and ends it at the time limit or on a signal.
struct Watch {
    deadline: Option<Instant>,
    is_interrupted: Arc<AtomicBool>,
    has_cancelled: bool,
}

impl Watch {
    fn begin(args: &TestArgs) -> Watch {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // A second signal ends the program at once, and so does the first if it cannot be caught.
            _ = flag::register_conditional_default(signal, Arc::clone(&is_interrupted))
                .and_then(|_| flag::register(signal, Arc::clone(&is_interrupted)));
        }
        let deadline = args.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Watch { deadline, is_interrupted, has_cancelled: false }
    }

    fn observe(&mut self, progress: TestProgress) -> ControlFlow<()> {
        progress::of_search(progress);
        self.has_cancelled |=
            self.is_interrupted.load(Ordering::Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end);
        if self.has_cancelled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
