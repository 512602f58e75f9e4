//! What the manual of the first release, commit 7e42dfb, shows keeps working.
//!
//! `tests/released` has that release's inputs, its manual's calls with the status that its program gave, and the JSON
//! fields that it printed. To add a call, build that commit and name its program in `WHYNODE_RELEASED`, which records both.

mod library;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

use crate::{read, root};

const FOLDER: &str = "crates/cli/tests/released";
const REPORTING: [&str; 13] = [
    "table", "explain", "check", "survive", "fix", "takeaway", "redact", "plan", "scores", "timeline", "graph", "diff",
    "verify",
];

/// What was broken on purpose: a recorded line, what stands for it now, and words of its step in CHANGELOG.md.
const BREAKS: &[(&str, &str, &str)] = &[
    ("0 check pacemaker/no-failback.xml", "1 check pacemaker/no-failback.xml", FENCE_RACE),
    ("0 check pacemaker/office-hours.xml", "1 check pacemaker/office-hours.xml", FENCE_RACE),
    ("redact removed: string", "redact removed.name: string", "each entry of `removed` is an object"),
];
const FENCE_RACE: &str = "for a pair that can shoot each other";

#[derive(Default)]
struct Record {
    /// The lines of `calls.txt`.
    calls: Vec<String>,
    /// Such as `plan actions.verb: string`: the command, and a field under the name of its parent.
    fields: BTreeSet<String>,
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn run(program: &Path, folder: &Path, call: &str) -> (i32, Option<Value>) {
    let (words, input) = call.split_once(" < ").map_or((call, None), |(words, file)| (words, Some(file)));
    let stdin = input.map_or_else(Stdio::null, |file| fs::File::open(folder.join(file)).unwrap().into());
    let output = Command::new(program).args(words.split(' ')).current_dir(folder).env_clear().stdin(stdin).output();
    let output = output.unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).ok())
}

fn gather(prefix: &str, [parent, name]: [&str; 2], value: &Value, fields: &mut BTreeSet<String>) {
    let path = format!("{prefix} {}", format!("{parent}.{name}").trim_start_matches('.'));
    let kind = match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| gather(prefix, [name, key], member, fields));
            None
        }
        Value::Array(items) => {
            for item in items {
                gather(prefix, [parent, name], item, fields);
            }
            None
        }
        Value::Null => None,
        Value::Bool(_) => Some("boolean"),
        Value::Number(_) => Some("number"),
        Value::String(_) => Some("string"),
    };
    fields.extend(kind.map(|kind| format!("{path}: {kind}")));
    fields.extend(Some(path).filter(|_| !name.is_empty()));
}

/// Each call is made as it stands, and again with `--json` where the manual says that it takes that.
fn record(program: &Path) -> Record {
    let (folder, mut record) = (tempfile::tempdir().unwrap(), Record::default());
    copy_folder(&root().join(FOLDER).join("inputs"), folder.path());
    for line in read(&format!("{FOLDER}/calls.txt")).lines() {
        let Some((_, call)) = line.split_once(' ').filter(|_| !line.starts_with('#')) else {
            record.calls.push(line.to_owned());
            continue;
        };
        let first = call.split(' ').next().unwrap();
        let command = if first.contains(['.', '-']) { "table" } else { first };
        let (status, mut json) = run(program, folder.path(), call);
        let has_own_form = ["--export", "--edited", "--output"].iter().any(|flag| call.contains(flag));
        if !has_own_form && (REPORTING.contains(&command) || (command == "place" && !call.contains("--show"))) {
            let (words, input) = call.split_at(call.find(" < ").unwrap_or(call.len()));
            let again = run(program, folder.path(), &format!("{words} --json{input}"));
            assert!(again.0 == status && (status == 2 || again.1.is_some()), "{call} --json");
            json = again.1;
        }
        let prefix = match status {
            2 => "refusal",
            _ if has_own_form => "export",
            _ => command,
        };
        if let Some(json) = &json {
            gather(prefix, ["", ""], json, &mut record.fields);
        }
        record.calls.push(format!("{status} {call}"));
    }
    record
}

#[test]
fn the_calls_of_the_released_manual_keep_their_status_and_their_fields() {
    if let Some(released) = env::var_os("WHYNODE_RELEASED").map(PathBuf::from) {
        let Record { calls, fields } = record(&released);
        let has_type = |field: &&String| {
            fields.range(format!("{field}:")..).next().is_some_and(|next| next.starts_with(&format!("{field}:")))
        };
        let fields: Vec<&str> = fields.iter().filter(|field| !has_type(field)).map(String::as_str).collect();
        fs::write(root().join(FOLDER).join("calls.txt"), calls.join("\n") + "\n").unwrap();
        fs::write(root().join(FOLDER).join("fields.txt"), fields.join("\n") + "\n").unwrap();
    }
    let now = record(Path::new(env!("CARGO_BIN_EXE_whynode")));
    let kept = |line: &str| now.fields.contains(line) || now.calls.iter().any(|call| call == line);
    let recorded = ["calls.txt", "fields.txt"].map(|name| read(&format!("{FOLDER}/{name}"))).concat();
    assert!(recorded.lines().count() > 500, "the record is not whole");
    let broken: Vec<&str> = recorded.lines().filter(|line| !kept(line)).collect();
    assert_eq!(broken, BREAKS.iter().map(|(old, ..)| *old).collect::<Vec<_>>());

    let changelog = read("CHANGELOG.md").split_whitespace().collect::<Vec<_>>().join(" ");
    for (_, new, step) in BREAKS {
        assert!(kept(new) && changelog.contains(step), "{new}: {step}");
    }
}
