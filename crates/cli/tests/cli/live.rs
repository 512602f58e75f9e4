//! Each file in `tests/live` is an input whose first lines give some what-ifs, and what a real cluster then ran.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::{piped, read, root, whynode};

/// The nodes that live, each with what runs on it.
type Running = BTreeMap<String, Vec<String>>;

fn running(table: &Value) -> Running {
    let rows = table["rows"].as_array().unwrap();
    let on_node = |at: usize| {
        let current = || rows.iter().filter(move |row| row["cells"][at]["current"] == true);
        let is_promoted = current().any(|row| row["kind"] == "promotion");
        let name = |row: &Value| {
            let name = row["name"].as_str().unwrap().split(':').next().unwrap().to_owned();
            if row["kind"] == "instance" && is_promoted { name + ":Promoted" } else { name }
        };
        let names = current().filter(|row| row["kind"] == "primitive" || row["kind"] == "instance").map(name);
        let mut names: Vec<String> = names.filter(|name| !name.starts_with("fence")).collect();
        names.sort();
        names
    };
    let columns = table["columns"].as_array().unwrap().iter().enumerate();
    let living = columns.filter(|(_, column)| column["unavailable"].is_null() || column["unavailable"] == "standby");
    living.map(|(at, column)| (column["name"].as_str().unwrap().to_owned(), on_node(at))).collect()
}

#[test]
fn whynode_predicts_what_a_real_cluster_did() {
    let (mut faults, mut played) = (Vec::new(), 0);
    for entry in fs::read_dir(root().join("crates/cli/tests/live")).unwrap() {
        let path = format!("crates/cli/tests/live/{}", entry.unwrap().file_name().to_string_lossy());
        let text = read(&path);
        let field = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let real: Running = serde_json::from_str(field("# ran: ")).unwrap();
        let ask = |last: &str| whynode(&format!("{path} --then {} {last} --json", field("# what if: "))).json();
        let answer = ask("--then");
        let predicted: Vec<Running> = match answer["summary"]["split"]["outcomes"].as_array().map_or(1, Vec::len) {
            1 => vec![running(&answer["table"])],
            several => (1..=several).map(|number| running(&ask(&format!("--outcome {number}"))["table"])).collect(),
        };
        if !predicted.contains(&real) || (predicted.len() > 1) != text.contains("# Chance decides.") {
            faults.push(format!("{path}: ran {real:?}, predicted {predicted:?}"));
        }
        played += 1;
    }
    assert!(faults.is_empty() && played >= 25, "{played} played\n{}", faults.join("\n"));
}

/// Some began as the first counterexample that `test` gave for the cluster's own CIB.
#[test]
fn counterexamples_broke_their_requirement_on_a_real_cluster() {
    let mut played = 0;
    for entry in fs::read_dir(root().join("crates/cli/tests/live")).unwrap() {
        let path = format!("crates/cli/tests/live/{}", entry.unwrap().file_name().to_string_lossy());
        let text = read(&path);
        let field = |name: &str| text.lines().find_map(|line| line.strip_prefix(name));
        let Some(requirement) = field("# breaks: ") else { continue };
        let (options, what_ifs) = (field("# searched: ").unwrap(), field("# what if: ").unwrap());
        let events = |options: String| {
            let report = piped(&format!("test {path} - {options} --json"), requirement).json();
            report["requirements"][0]["counterexamples"][0]["events"].as_array().map(Vec::len)
        };
        assert_eq!(events(options.to_owned()), Some(what_ifs.split("--then").count()), "{path}");
        assert_eq!(events(format!("{options} --then {what_ifs}")), Some(0), "{path}");
        played += 1;
    }
    assert!(played >= 5);
}
