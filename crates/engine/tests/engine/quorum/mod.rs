//! Quorum, SBD, the fencer and splits. What a real cluster did is among the program's tests.

mod fencing;
mod inputs;
mod splits;
mod votes;

use report::{Change, File, Options, RowKind, TableQuery};
use whynode_engine::Session;

const POWER: &str = "primitive power stonith:fence_x\n";

/// Nodes `a`, `b` and so on, with `web` at home on `a`.
fn cluster(nodes: usize, more: &str) -> String {
    let nodes = (1..=nodes).zip('a'..).map(|(id, name)| format!("node {id}: {name}\n")).collect::<Vec<_>>().concat();
    format!("{nodes}primitive web ocf:pacemaker:Dummy\nlocation home web 100: a\n{more}\n")
}

fn quorum(lines: &str) -> String {
    format!("quorum {{\n  provider: corosync_votequorum\n  {}\n}}\n", lines.replace("; ", "\n  "))
}

/// Such as `crash a; then; split b c`.
fn changes(text: &str) -> Vec<Change> {
    let change = |text: &str| {
        let (verb, name) = text.split_once(' ').map_or((text, String::new()), |(verb, name)| (verb, name.to_owned()));
        match verb {
            "then" => Change::Then,
            "heal" => Change::Heal,
            "crash" => Change::Crash { node: name },
            "online" => Change::Online { node: name },
            "side" => Change::Side { node: name },
            "break" => Change::DeviceFail { device: name },
            "outcome" => Change::Outcome { number: name.parse().unwrap() },
            "split" => Change::Split { nodes: name.split(' ').map(String::from).collect() },
            _ => panic!("{text}"),
        }
    };
    text.split("; ").map(change).collect()
}

fn open(texts: &[&str]) -> Session {
    Session::open(texts.iter().map(|text| File::new("input", *text)).collect::<Vec<_>>(), &Options::default()).unwrap()
}

/// The cluster first starts what it has.
fn after(texts: &[&str], what_ifs: &str) -> Session {
    let mut session = open(texts);
    session.what_if(&changes(&format!("then; {what_ifs}"))).unwrap();
    session
}

/// The nodes that are up and run `web` in the end.
fn web(texts: &[&str], what_ifs: &str) -> String {
    let table = after(texts, &format!("{what_ifs}; then")).table(&TableQuery::whole()).unwrap();
    let row = table.rows.iter().find(|row| row.name == "web" && row.kind == RowKind::Primitive).unwrap();
    let cells = row.cells.iter().zip(&table.columns);
    cells
        .filter(|(cell, column)| cell.current && column.unavailable.is_none())
        .map(|(_, it)| it.name.as_str())
        .collect()
}

fn codes(findings: &[report::Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.code).collect()
}
