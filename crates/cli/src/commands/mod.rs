//! From a command to its question: which input it opens, and how it ends.

mod open_cluster;
mod questions;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use whynode_engine::report::Options;

use self::open_cluster::OpenCluster;
use self::questions::{
    check, diff, explain, fix, graph, place, plan, rollout, scores, survive, table, takeaway, test, timeline, upgrade,
    verify,
};
use crate::args::{Command, DiffArgs, InputArgs};
use crate::live::Reach;
use crate::pipeline::Pipeline;
use crate::show::{self, Files};
use crate::source::{self, Source};
use crate::{CommandFailure, ExitStatus, Result, console, input, manual, page, progress, redact, series, stacks};

pub(crate) fn run(command: &Command) -> ExitStatus {
    match command {
        Command::Table(args) => ask(&args.input, |cluster| table(cluster, args)),
        Command::Explain(args) => ask_about(&args.input, |cluster, name| explain(cluster, name, args)),
        Command::Check(args) => ask_in(&Pipeline::new("whynode check", &args.pipeline), &args.input, check),
        Command::Test(args) => {
            let pipeline = Pipeline::new("whynode test", &args.pipeline);
            ask_in(&pipeline, &args.input, |cluster, pipeline| test(cluster, args, pipeline))
        }
        Command::Survive(args) => ask(&args.input, |cluster| survive(cluster, args)),
        Command::Fix(args) => ask_about(&args.input, |cluster, name| fix(cluster, name, args)),
        Command::Takeaway(args) => ask(&args.input, |cluster| takeaway(cluster, args)),
        Command::Plan(input) => ask(input, plan),
        Command::Scores(input) => ask_as_simulator(input, scores),
        Command::Timeline(input) => ask(input, timeline),
        Command::Graph(args) => ask(&args.input, |cluster| graph(cluster, args)),
        Command::Diff(args) => compare(args),
        Command::History(args) => conclude(crate::history::run(args), &Files::default()),
        Command::Verify(input) => ask_as_simulator(input, verify),
        Command::Upgrade(args) => ask(&args.input, |cluster| upgrade(cluster, args)),
        Command::Place(args) => ask(&args.input, |cluster| place(cluster, args)),
        Command::Rollout(args) => ask(&args.input, |cluster| rollout(cluster, args)),
        Command::Redact(args) => {
            let mut files = Files::default();
            conclude(redact::run(args, &mut files), &files)
        }
        Command::Page(args) => conclude(page::run(args.output.as_deref()), &Files::default()),
        Command::Completions { shell } => conclude(manual::completions(*shell), &Files::default()),
        Command::Help { topic } => conclude(crate::help::print(topic.as_deref()), &Files::default()),
        Command::Licences => conclude(manual::licences(), &Files::default()),
        Command::Man { markdown } => {
            conclude(markdown.map_or_else(manual::man_page, crate::reference::print), &Files::default())
        }
    }
}

fn conclude(result: Result, files: &Files) -> ExitStatus {
    progress::clear();
    result.unwrap_or_else(|failure| {
        console::remark(|screen| match &failure {
            CommandFailure::Refused(refusal) => show::findings(screen, &refusal.findings, files),
            CommandFailure::Other(message) => show::error(screen, message),
        });
        ExitStatus::Refused
    })
}

fn ask(input: &InputArgs, question: impl FnOnce(&OpenCluster) -> Result) -> ExitStatus {
    ask_of(sources(&input.files, input), input, &input::options(input), question)
}

/// For a command whose refusals a pipeline must learn of too.
fn ask_in(
    pipeline: &Pipeline,
    input: &InputArgs,
    question: impl FnOnce(&OpenCluster, &Pipeline) -> Result,
) -> ExitStatus {
    let (sources, mut files) = (sources(&input.files, input), Files::default());
    let result = answer(sources, input, &input::options(input), &mut files, |cluster| question(cluster, pipeline));
    conclude_as_asked(pipeline.publish_failure(result, &files), input, &files)
}

/// For a command that always imitates crm_simulate, so that its notices do too.
fn ask_as_simulator(input: &InputArgs, question: impl FnOnce(&OpenCluster) -> Result) -> ExitStatus {
    ask_of(sources(&input.files, input), input, &Options { as_simulator: true, ..input::options(input) }, question)
}

/// For a command whose last word is not a file but a name.
fn ask_about(input: &InputArgs, question: impl FnOnce(&OpenCluster, &str) -> Result) -> ExitStatus {
    // A lone word is the name if the input comes in another way, unless it is plainly a file.
    let is_name = |word: &PathBuf| {
        input.live
            || stacks::name_files(&input.stack)
            || !(io::stdin().is_terminal() || word.is_file() || source::is_standard_stream(word))
    };
    if let Some((name, paths)) = input.files.split_last().filter(|(name, paths)| !paths.is_empty() || is_name(name)) {
        let name = name.to_string_lossy();
        ask_of(sources(paths, input), input, &input::options(input), |cluster| question(cluster, &name))
    } else {
        let message = "give the files, and then the name of a resource, a service or a node";
        conclude(Err(CommandFailure::Other(message.to_owned())), &Files::default())
    }
}

/// Two files are taken as given, and a longer series goes by its clocks.
fn compare(args: &DiffArgs) -> ExitStatus {
    let input = &args.input;
    let sources = if input.what_ifs.changes.is_empty() {
        let reach = if input.files.is_empty() || input.at.is_some() { Reach::Past } else { Reach::Present };
        input::sources(&input.files, input.live, reach)
    } else {
        let advice = "diff compares the files as they are: `whynode takeaway --edited` writes one with the what-ifs";
        Err(CommandFailure::Other(advice.to_owned()))
    };
    match sources {
        Ok(sources) if input.at.is_some() || sources.len() > series::MOST_HELD || source::is_record(&sources, 3) => {
            conclude_as_asked(series::diff(sources, args), input, &Files::default())
        }
        sources => {
            let options = Options { focus: Some(usize::MAX), compare: true, ..input::options(input) };
            ask_of(sources, input, &options, |cluster| diff(cluster, args))
        }
    }
}

fn sources(paths: &[PathBuf], input: &InputArgs) -> Result<Vec<Source>> {
    match input::sources(paths, input.live, if input.at.is_some() { Reach::Past } else { Reach::Present }) {
        // Nothing is piped in, and the stacks' files are all the input.
        Err(_) if paths.is_empty() && !input.live && stacks::name_files(&input.stack) => Ok(Vec::new()),
        sources => sources,
    }
}

fn ask_of(
    sources: Result<Vec<Source>>,
    input: &InputArgs,
    options: &Options,
    question: impl FnOnce(&OpenCluster) -> Result,
) -> ExitStatus {
    let mut files = Files::default();
    let result = answer(sources, input, options, &mut files, question);
    conclude_as_asked(result, input, &files)
}

fn answer(
    sources: Result<Vec<Source>>,
    input: &InputArgs,
    options: &Options,
    files: &mut Files,
    question: impl FnOnce(&OpenCluster) -> Result,
) -> Result {
    let (sources, options) = stacks::add(&input.stack, sources?, options)?;
    // The process is about to end, which frees a large cluster faster than dropping it would.
    let session = ManuallyDrop::new(input::open(sources, input, &options, files)?);
    question(&OpenCluster { session: &session, files, json: input.json })
}

fn conclude_as_asked(result: Result, input: &InputArgs, files: &Files) -> ExitStatus {
    if let (Err(CommandFailure::Refused(refusal)), true) = (&result, input.json) {
        // The refusal is told on standard error too.
        _ = console::json(refusal);
    }
    conclude(result, files)
}
