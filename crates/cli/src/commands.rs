//! What each command asks the engine, and how it prints the answer.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use serde::Serialize;
use whynode_engine::Session;
use whynode_engine::report::{
    Evidence, Finding, Fix, Options, Ruling, Scheduler, Severity, Steps, Summary, SweepOptions, Table, TableKind,
    TableQuery, UpdateState,
};

use crate::args::{
    Command, DiffArgs, ExplainArgs, FixArgs, FormatArg, GraphArgs, InputArgs, PlaceArgs, RolloutArgs, SurviveArgs,
    TableArg, TableArgs, TakeawayArgs, UpgradeArgs,
};
use crate::bearing::{self, Question};
use crate::live::Reach;
use crate::pipeline::{Case, Pipeline, Usual};
use crate::screen::Screen;
use crate::show::{self, Files, Sketch};
use crate::source::{self, Source};
use crate::test::{self, TestArgs};
use crate::{
    CommandFailure, ExitStatus, Result, console, dry_run, input, manual, page, progress, redact, series, stacks, sweep,
};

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

/// A cluster that has been read, with the form that answers about it take.
struct OpenCluster<'a> {
    session: &'a Session,
    files: &'a Files,
    json: bool,
}

/// So that a program that reads only the JSON learns what was assumed, or is not modelled.
#[derive(Serialize)]
struct WithNotices<'a, T> {
    #[serde(flatten)]
    answer: &'a T,
    notices: &'a [Finding],
}

impl OpenCluster<'_> {
    /// Prints an answer, and then the notices that bear on it.
    fn print<T: Serialize>(&self, question: Question, answer: &T, draw: impl FnOnce(&mut Screen, &T)) -> Result {
        self.print_with(&bearing::notices(self.session, question)?, answer, draw)
    }

    fn print_with<T: Serialize>(&self, remarks: &[Finding], answer: &T, draw: impl FnOnce(&mut Screen, &T)) -> Result {
        if self.json {
            console::json(&WithNotices { answer, notices: &self.session.notices()? })?;
        } else {
            console::answer(|screen| draw(screen, answer))?;
        }
        self.remark(remarks);
        Ok(ExitStatus::Answered)
    }

    /// For an answer in a form of its own, which `write` prints.
    fn print_as_is(&self, write: impl FnOnce() -> Result<()>) -> Result {
        let remarks = bearing::notices(self.session, Question::Placement(None))?;
        write()?;
        self.remark(&remarks);
        Ok(ExitStatus::Answered)
    }

    fn print_alone<T: Serialize>(&self, answer: &T, draw: impl FnOnce(&mut Screen, &T)) -> Result {
        if self.json { console::json(answer) } else { console::answer(|screen| draw(screen, answer)) }?;
        Ok(ExitStatus::Answered)
    }

    fn must_be(&self, owner: Scheduler, flag: &str) -> Result<()> {
        input::only_for(owner, flag, self.session.scheduler())
    }

    fn remark(&self, findings: &[Finding]) {
        console::postscript(|screen| show::remarks(screen, findings, self.files));
    }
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

fn table(cluster: &OpenCluster, args: &TableArgs) -> Result {
    let is_whole = args.all || cluster.json || args.export.is_some();
    let mut query = if is_whole { TableQuery::whole() } else { TableQuery::default() };
    choose_table(cluster, &mut query, args.show, args.service.as_deref())?;
    query.search = args.search.clone().unwrap_or_default();
    query.problems_only = args.problems;
    if let Some(format) = args.export {
        let report = cluster.session.export(format.into(), &query)?;
        let write = if matches!(format, FormatArg::Json) { console::json_text } else { console::document };
        return cluster.print_as_is(|| write(&report));
    }
    overview(cluster, &query)
}

fn choose_table(cluster: &OpenCluster, query: &mut TableQuery, table: TableArg, service: Option<&str>) -> Result<()> {
    query.kind = table.into();
    if query.kind != TableKind::Placement {
        cluster.must_be(Scheduler::Swarm, "--show")?;
    }
    if service.is_some() && !matches!(query.kind, TableKind::Filters | TableKind::Spread) {
        let advice = "--service goes with --show filters or --show spread; --search keeps only some rows";
        return Err(CommandFailure::Other(advice.to_owned()));
    }
    query.service = service.map(str::to_owned);
    Ok(())
}

#[derive(Serialize)]
struct Overview {
    summary: Summary,
    table: Table,
}

fn overview(cluster: &OpenCluster, query: &TableQuery) -> Result {
    if cluster.json {
        let overview = Overview { summary: cluster.session.summary()?, table: cluster.session.table(query)? };
        return cluster.print_as_is(|| console::json(&overview));
    }
    draw_tables(cluster, vec![Sketch::new(cluster.session, query.clone())?])
}

fn draw_tables(cluster: &OpenCluster, tables: Vec<Sketch>) -> Result {
    let summary = cluster.session.summary()?;
    let draw = |screen: &mut Screen, summary: &Summary| show::overview(screen, summary, tables);
    let status = cluster.print(Question::Placement(None), &summary, draw)?;
    console::postscript(|screen| show::cautions(screen, "", &summary.cautions));
    Ok(status)
}

fn place(cluster: &OpenCluster, args: &PlaceArgs) -> Result {
    // The engine words the refusal of Pacemaker input.
    if cluster.json || cluster.session.scheduler() != Scheduler::Swarm {
        let placement = ManuallyDrop::new(cluster.session.placement()?);
        return cluster.print_as_is(|| console::json(&dry_run::answer(&placement, &dry_run::Entries::default())));
    }
    let mut query = TableQuery::default();
    if let Some(table) = args.show {
        choose_table(cluster, &mut query, table, args.service.as_deref())?;
        return overview(cluster, &query);
    }
    let mut tables = vec![Sketch::new(cluster.session, query.clone())?];
    if tables[0].rows() == 1 {
        query.kind = TableKind::Filters;
        tables.push(Sketch::new(cluster.session, query)?);
    }
    draw_tables(cluster, tables)
}

fn rollout(cluster: &OpenCluster, args: &RolloutArgs) -> Result {
    let rollout = cluster.session.rollout(args.service.as_deref())?;
    cluster.print(Question::Placement(None), &rollout, |screen, rollout| {
        show::rollout(screen, rollout, show::Depth::of(args.all), cluster.files);
    })?;
    Ok(ExitStatus::found_if(rollout.update.is_some_and(|update| update.state == UpdateState::Stalled)))
}

#[derive(Serialize)]
struct ScoreLines<'a> {
    lines: Vec<&'a str>,
}

fn scores(cluster: &OpenCluster) -> Result {
    let scores = cluster.session.scores()?;
    if cluster.json {
        return cluster.print(Question::Placement(None), &ScoreLines { lines: scores.lines().collect() }, |_, _| ());
    }
    cluster.print_as_is(|| console::document(&scores))
}

fn explain(cluster: &OpenCluster, name: &str, args: &ExplainArgs) -> Result {
    let mut explanation = cluster.session.explain(name, args.node.as_deref())?;
    explanation.evidence.iter_mut().for_each(Evidence::conceal);
    let steps = match &args.node {
        Some(node) if args.all => steps(cluster.session, name, node)?,
        _ => Vec::new(),
    };
    let depth = show::Depth::of(args.all);
    cluster.print(Question::Placement(Some(name)), &explanation, |screen, explanation| {
        show::explanation(screen, explanation, depth, cluster.files);
        for steps in &steps {
            show::steps(screen, steps, cluster.files);
        }
    })
}

/// The steps of each row about `name`: a clone has one for every instance.
fn steps(session: &Session, name: &str, node: &str) -> Result<Vec<Steps>> {
    let table = session.table(&TableQuery { search: name.to_owned(), ..TableQuery::whole() })?;
    let rows = table.rows.iter().filter(|row| row.name == name || row.subject.as_deref() == Some(name));
    Ok(rows.map(|row| session.steps(&row.key, node)).collect::<std::result::Result<_, _>>()?)
}

#[derive(Serialize)]
struct Findings<'a> {
    findings: &'a [Finding],
}

fn check(cluster: &OpenCluster, pipeline: &Pipeline) -> Result {
    let findings = cluster.session.check()?;
    let draw = |screen: &mut Screen| show::check(screen, &findings, cluster.files);
    let cases = || findings.iter().map(Case::of_finding).collect();
    if pipeline.publish(&cases, &[], cluster.files, &draw)? == Usual::StillDue {
        cluster.print_alone(&Findings { findings: &findings }, |screen, _| draw(screen))?;
    }
    Ok(ExitStatus::found_if(findings.iter().any(|finding| finding.severity != Severity::Notice)))
}

fn test(cluster: &OpenCluster, args: &TestArgs, pipeline: &Pipeline) -> Result {
    if args.suggest {
        return test::suggest(cluster.session, args);
    }
    let report = test::report(cluster.session, args)?;
    let draw = |screen: &mut Screen| show::test(screen, &report, show::Depth::of(args.all), cluster.files);
    let cases = || Case::of_report(&report, cluster.files);
    let notices = bearing::notices(cluster.session, Question::Failures)?;
    if pipeline.publish(&cases, &notices, cluster.files, &draw)? == Usual::StillDue {
        cluster.print_with(&notices, &report, |screen, _| draw(screen))?;
    }
    Ok(ExitStatus::found_if(report.ruling != Ruling::Holds))
}

fn survive(cluster: &OpenCluster, args: &SurviveArgs) -> Result {
    if args.splits {
        cluster.must_be(Scheduler::Pacemaker, "--splits")?;
    }
    let (pairs, splits, quorum) = (args.pairs, args.splits, args.input.assume_quorum.into());
    let options = SweepOptions { pairs, by: args.by.clone(), splits, quorum, ..SweepOptions::default() };
    let sweep = cluster.session.sweep(&options)?;
    let failures = sweep::run(cluster.session, &sweep.scenarios, &options)?;

    let doubt = cluster.session.doubt();
    let answer = show::Survival {
        doubt: doubt.as_ref(),
        assumptions: &sweep.assumptions,
        services: &sweep.services,
        stopped: &sweep.stopped,
        failures: &failures,
    };
    let depth = show::Depth::of(args.all);
    cluster.print(Question::Failures, &answer, |screen, answer| show::survival(screen, answer, depth))?;
    Ok(ExitStatus::found_if(!answer.is_reassuring()))
}

fn fix(cluster: &OpenCluster, name: &str, args: &FixArgs) -> Result {
    if args.node.is_none() && cluster.session.scheduler() != Scheduler::Swarm {
        return Err(CommandFailure::Other(format!("say where {name} should run, with --node <NODE>")));
    }
    let mut fixes = cluster.session.fixes(name, args.node.as_deref().unwrap_or(""))?;
    fixes.fixes.iter_mut().for_each(Fix::conceal);
    cluster.print(Question::Placement(Some(name)), &fixes, show::fixes)
}

fn takeaway(cluster: &OpenCluster, args: &TakeawayArgs) -> Result {
    if args.input.what_ifs.changes.is_empty() {
        let example = if cluster.session.scheduler() == Scheduler::Swarm { "--drain NODE" } else { "--standby NODE" };
        return Err(CommandFailure::Other(format!("there is nothing to take away: give a what-if, such as {example}")));
    }
    let takeaway = cluster.session.takeaway()?;
    match (args.edited, takeaway.files.as_slice()) {
        (false, _) => cluster.print(Question::Commands, &takeaway, show::script).map(drop),
        (true, [file]) => console::document(&file.text),
        (true, []) => Err(CommandFailure::Other("these what-ifs edit no file".to_owned())),
        (true, _) => Err(CommandFailure::Other("these what-ifs edit several files: --json gives them all".to_owned())),
    }?;
    console::postscript(|screen| {
        if !args.edited {
            show::notes_on_commands(screen, &takeaway);
        }
        if args.edited || cluster.json {
            show::notes_on_files(screen, &takeaway);
        }
        // Above commands they stand as comments.
        if args.edited || takeaway.commands.is_empty() {
            show::cautions(screen, "", &takeaway.cautions);
        }
    });
    Ok(ExitStatus::Answered)
}

fn plan(cluster: &OpenCluster) -> Result {
    let plan = cluster.session.plan()?;
    let is_split = plan.actions.is_empty() || plan.actions.iter().any(|action| action.side.is_some());
    let split = if is_split { cluster.session.summary()?.split } else { None };
    let remarks = [bearing::notices(cluster.session, Question::Placement(None))?, plan.findings.clone()].concat();
    cluster.print_with(&remarks, &plan, |screen, plan| {
        show::plan(screen, plan, split.as_ref());
    })
}

fn timeline(cluster: &OpenCluster) -> Result {
    cluster.print(Question::Placement(None), &cluster.session.timeline()?, |screen, timeline| {
        show::timeline(screen, timeline, cluster.files);
    })
}

fn graph(cluster: &OpenCluster, args: &GraphArgs) -> Result {
    let graph = cluster.session.graph(args.resource.as_deref())?;
    let (question, doubt) = (Question::Constraints(args.resource.as_deref()), cluster.session.doubt());
    cluster.print(question, &graph, |screen, graph| show::graph(screen, graph, doubt.as_ref(), cluster.files))
}

fn diff(cluster: &OpenCluster, args: &DiffArgs) -> Result {
    let history = cluster.session.history(args.resource.as_deref())?;
    let (resource, mut tally) = (args.resource.as_deref(), show::TransitionTally::default());
    history.transitions.iter().for_each(|transition| tally.add(transition));
    cluster.print(Question::Placement(resource), &history, |screen, history| {
        show::headline(screen, tally.headline(resource), cluster.session.doubt().as_ref());
        for transition in &history.transitions {
            screen.gap();
            show::transition(screen, transition, show::Depth::of(args.all), cluster.files);
        }
    })?;
    Ok(ExitStatus::found_if(tally.differs()))
}

fn verify(cluster: &OpenCluster) -> Result {
    let verification = match cluster.session.verify() {
        Err(refusal) if refusal.findings.iter().any(|finding| finding.code == "needs-cib") => {
            return overview(cluster, &TableQuery::default());
        }
        outcome => outcome?,
    };
    cluster.print(Question::Placement(None), &verification, |screen, verification| {
        show::verification(screen, verification, cluster.files);
    })?;
    Ok(ExitStatus::found_if(verification.differences() > 0))
}

fn upgrade(cluster: &OpenCluster, args: &UpgradeArgs) -> Result {
    progress::begin("Trying the other release");
    let upgrade = cluster.session.upgrade(args.to)?;
    cluster.print(Question::Upgrade, &upgrade, |screen, upgrade| {
        show::upgrade(screen, upgrade, show::Depth::of(args.all), cluster.files);
    })?;
    Ok(ExitStatus::found_if(upgrade.changes_anything))
}
