//! What each command asks the engine, and which answers count as a find.

use std::mem::ManuallyDrop;

use serde::Serialize;
use whynode_engine::Session;
use whynode_engine::report::{
    Evidence, Finding, Fix, Ruling, Scheduler, Severity, Steps, Summary, SweepOptions, Table, TableKind, TableQuery,
    UpdateState,
};

use super::open_cluster::OpenCluster;
use crate::args::{
    DiffArgs, ExplainArgs, FixArgs, FormatArg, GraphArgs, PlaceArgs, RolloutArgs, SurviveArgs, TableArg, TableArgs,
    TakeawayArgs, UpgradeArgs,
};
use crate::bearing::{self, Question};
use crate::pipeline::{Case, Pipeline, Usual};
use crate::screen::Screen;
use crate::show::{self, Sketch};
use crate::test::{self, TestArgs};
use crate::{CommandFailure, ExitStatus, Result, console, dry_run, progress, sweep};

pub(super) fn table(cluster: &OpenCluster, args: &TableArgs) -> Result {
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

pub(super) fn place(cluster: &OpenCluster, args: &PlaceArgs) -> Result {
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

pub(super) fn rollout(cluster: &OpenCluster, args: &RolloutArgs) -> Result {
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

pub(super) fn scores(cluster: &OpenCluster) -> Result {
    let scores = cluster.session.scores()?;
    if cluster.json {
        return cluster.print(Question::Placement(None), &ScoreLines { lines: scores.lines().collect() }, |_, _| ());
    }
    cluster.print_as_is(|| console::document(&scores))
}

pub(super) fn explain(cluster: &OpenCluster, name: &str, args: &ExplainArgs) -> Result {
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

pub(super) fn check(cluster: &OpenCluster, pipeline: &Pipeline) -> Result {
    let findings = cluster.session.check()?;
    let draw = |screen: &mut Screen| show::check(screen, &findings, cluster.files);
    let cases = || findings.iter().map(Case::of_finding).collect();
    if pipeline.publish(&cases, &[], cluster.files, &draw)? == Usual::StillDue {
        cluster.print_alone(&Findings { findings: &findings }, |screen, _| draw(screen))?;
    }
    Ok(ExitStatus::found_if(findings.iter().any(|finding| finding.severity != Severity::Notice)))
}

pub(super) fn test(cluster: &OpenCluster, args: &TestArgs, pipeline: &Pipeline) -> Result {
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

pub(super) fn survive(cluster: &OpenCluster, args: &SurviveArgs) -> Result {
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

pub(super) fn fix(cluster: &OpenCluster, name: &str, args: &FixArgs) -> Result {
    if args.node.is_none() && cluster.session.scheduler() != Scheduler::Swarm {
        return Err(CommandFailure::Other(format!("say where {name} should run, with --node <NODE>")));
    }
    let mut fixes = cluster.session.fixes(name, args.node.as_deref().unwrap_or(""))?;
    fixes.fixes.iter_mut().for_each(Fix::conceal);
    cluster.print(Question::Placement(Some(name)), &fixes, show::fixes)
}

pub(super) fn takeaway(cluster: &OpenCluster, args: &TakeawayArgs) -> Result {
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

pub(super) fn plan(cluster: &OpenCluster) -> Result {
    let plan = cluster.session.plan()?;
    let is_split = plan.actions.is_empty() || plan.actions.iter().any(|action| action.side.is_some());
    let split = if is_split { cluster.session.summary()?.split } else { None };
    let remarks = [bearing::notices(cluster.session, Question::Placement(None))?, plan.findings.clone()].concat();
    cluster.print_with(&remarks, &plan, |screen, plan| {
        show::plan(screen, plan, split.as_ref());
    })
}

pub(super) fn timeline(cluster: &OpenCluster) -> Result {
    cluster.print(Question::Placement(None), &cluster.session.timeline()?, |screen, timeline| {
        show::timeline(screen, timeline, cluster.files);
    })
}

pub(super) fn graph(cluster: &OpenCluster, args: &GraphArgs) -> Result {
    let graph = cluster.session.graph(args.resource.as_deref())?;
    let (question, doubt) = (Question::Constraints(args.resource.as_deref()), cluster.session.doubt());
    cluster.print(question, &graph, |screen, graph| show::graph(screen, graph, doubt.as_ref(), cluster.files))
}

pub(super) fn diff(cluster: &OpenCluster, args: &DiffArgs) -> Result {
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

pub(super) fn verify(cluster: &OpenCluster) -> Result {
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

pub(super) fn upgrade(cluster: &OpenCluster, args: &UpgradeArgs) -> Result {
    progress::begin("Trying the other release");
    let upgrade = cluster.session.upgrade(args.to)?;
    cluster.print(Question::Upgrade, &upgrade, |screen, upgrade| {
        show::upgrade(screen, upgrade, show::Depth::of(args.all), cluster.files);
    })?;
    Ok(ExitStatus::found_if(upgrade.changes_anything))
}
