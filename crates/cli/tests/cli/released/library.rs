//! The Rust library, used as the first release's documentation shows.

#![allow(clippy::field_reassign_with_default, clippy::type_complexity, reason = "the calls are as they were then")]

use whynode_engine::report::{
    Aftermath, Change, Column, Completion, Content, DryRun, Explanation, File, Finding, Fixes, Format, Graph, History,
    Inventory, Offer, Options, Plan, RedactOptions, Redaction, Refusal, Release, Row, Scenario, Scheduler, Steps,
    Summary, Sweep, SweepOptions, Table, TableQuery, Takeaway, Target, Timeline, Verdict, Verification,
};
use whynode_engine::{Session, decode, recognise, redact, score_text};

#[test]
fn the_example_of_pacemaker() -> Result<(), Refusal> {
    let cluster = "
node 1: alder
node 2: birch
primitive web ocf:heartbeat:apache
location web-home web 100: birch
property stonith-enabled=false
";
    let mut session = Session::open([File::new("cluster.crm", cluster)], &Options::default())?;
    assert_eq!(session.plan()?.actions[0].nodes, "birch");

    session.what_if(&[Change::Standby { node: "birch".into() }])?;
    assert_eq!(session.plan()?.actions[0].nodes, "alder");
    assert!(session.explain("web", Some("birch"))?.headline.contains("standby"));
    Ok(())
}

#[test]
fn the_example_of_swarm() -> Result<(), Refusal> {
    let nodes = r#"[
  {"ID": "a1", "Spec": {"Role": "manager", "Availability": "active"}, "Status": {"State": "ready"}},
  {"ID": "b2", "Spec": {"Role": "worker", "Availability": "active"}, "Status": {"State": "ready"}}
]"#;
    let mut options = Options::default();
    options.constraints.push("node.role == worker".into());

    let table = Session::open([File::new("nodes.json", nodes)], &options)?.table(&TableQuery::whole())?;
    let verdicts: Vec<Verdict> = table.rows[0].cells.iter().map(|cell| cell.verdict).collect();
    assert_eq!(verdicts, [Verdict::Banned, Verdict::Chosen]);
    Ok(())
}

#[test]
fn the_example_of_bad_input() {
    let refusal = Session::open([File::new("cib.xml", "<cib><configuration>")], &Options::default()).unwrap_err();
    assert_eq!(refusal.findings[0].code, "cut-short");
}

#[test]
fn the_functions_beside_the_session() -> Result<(), Refusal> {
    let text: String = decode(*b"primitive web Dummy params password=hunter2\n")?;
    assert_eq!(recognise(&text), Content::Configuration);
    let redaction: Redaction = redact([File::new("cluster", text)], &RedactOptions::default())?;
    assert!(!redaction.files[0].text.contains("hunter2"));
    assert_eq!(score_text(1_000_000), "INFINITY");
    assert_eq!([Release::V2_1, Release::V3_0].map(|release| release.to_string()), ["2.1", "3.0"]);
    Ok(())
}

// The compiler holds each method to the signature that it had.
const _: fn(&mut Session, &[Change]) -> Result<(), Refusal> = Session::what_if;
const _: fn(&Session) -> Scheduler = Session::scheduler;
const _: fn(&Session) -> Result<Summary, Refusal> = Session::summary;
const _: fn(&Session) -> Result<Vec<Finding>, Refusal> = Session::notices;
const _: fn(&Session) -> Result<Inventory, Refusal> = Session::inventory;
const _: fn(&Session, &TableQuery) -> Result<Table, Refusal> = Session::table;
const _: fn(&Session, &TableQuery, &mut dyn FnMut(&[Column], Row)) -> Result<Table, Refusal> = Session::table_by_row;
const _: fn(&Session, &str, &str) -> Result<Steps, Refusal> = Session::steps;
const _: fn(&Session, &str, Option<&str>) -> Result<Explanation, Refusal> = Session::explain;
const _: fn(&Session) -> Result<Vec<Finding>, Refusal> = Session::check;
const _: fn(&Session, usize, usize) -> Result<Target, Refusal> = Session::locate;
const _: fn(&Session) -> Result<Vec<Completion>, Refusal> = Session::completions;
const _: fn(&Session, Format, &TableQuery) -> Result<String, Refusal> = Session::export;
const _: fn(&Session, Option<&str>, Option<&str>) -> Result<Vec<Offer>, Refusal> = Session::offers;
const _: fn(&Session) -> Result<Takeaway, Refusal> = Session::takeaway;
const _: fn(&Session, &str, &str) -> Result<Fixes, Refusal> = Session::fixes;
const _: fn(&Session, &SweepOptions) -> Result<Sweep, Refusal> = Session::sweep;
const _: fn(&Session, &Scenario, &SweepOptions) -> Result<Aftermath, Refusal> = Session::aftermath;
const _: fn(&Session) -> Result<String, Refusal> = Session::scores;
const _: fn(&Session) -> Result<Plan, Refusal> = Session::plan;
const _: fn(&Session, Option<&str>) -> Result<Graph, Refusal> = Session::graph;
const _: fn(&Session) -> Result<Timeline, Refusal> = Session::timeline;
const _: fn(&Session, Option<&str>) -> Result<History, Refusal> = Session::history;
const _: fn(&Session) -> Result<Verification, Refusal> = Session::verify;
const _: fn(&Session) -> Result<DryRun, Refusal> = Session::placement;
