//! The help is short and whole, and its examples work.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{BAN, root, whynode};

/// As the shell completes them, so that a command which no job lists is found out.
fn commands() -> Vec<String> {
    let script = whynode("completions fish").out;
    let lines = script.lines().filter(|line| line.contains("__fish_whynode_needs_command") && !line.contains(" -l "));
    let names: Vec<String> =
        lines.filter_map(|it| Some(it.split_once(" -a \"")?.1.split('"').next()?.into())).collect();
    assert!(names.len() > 20, "{names:?}");
    names
}

fn examples(help: &str) -> Vec<&str> {
    let section = help.split_once("Examples:\n").unwrap().1.split("\n\n").next().unwrap();
    section.lines().map(str::trim).filter(|line| line.starts_with("whynode ")).collect()
}

#[test]
fn every_command_is_under_a_job_and_no_help_is_longer_than_two_screens() {
    let overview = whynode("--help").out;
    for job in ["Find out why:", "Try a change:", "Survive failures:", "Read an incident:", "Guard a repository:"] {
        assert!(overview.contains(job), "{job}");
    }
    for command in commands() {
        assert!(overview.contains(&format!("\n  {command} ")), "{command} is under no job in src/help/jobs.rs");
        let help = whynode(&format!("{command} --help"));
        assert_eq!((help.status, &help.out), (0, &whynode(&format!("help {command}")).out));
        assert!(help.out.lines().count() <= 70, "{}", help.out);
    }
    assert!(overview.lines().count() <= 60, "{overview}");
    assert_eq!(whynode(&format!("{BAN} -h")).out, overview);
}

#[test]
fn a_command_lists_only_the_flags_of_its_scheduler() {
    let [plan, place, diff] = ["plan", "place", "diff"].map(|command| whynode(&format!("{command} -h")).out);
    assert!(plan.contains("--crash") && plan.contains("--time-zone") && !plan.contains("--scale"), "{plan}");
    assert!(place.contains("--scale") && place.contains("--node-fail") && !place.contains("--crash"), "{place}");
    assert!(!diff.contains("--standby"), "{diff}");
    assert!(whynode("help what-ifs").out.contains("--max-per-node SERVICE=TASKS"));
    assert_eq!(whynode("help nothing").status, 2);
}

#[test]
fn every_example_gets_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    for (name, example) in [
        ("cib.xml", "pacemaker/leftover-ban.xml"),
        ("report.tar.gz", "pacemaker/lost-node.tar.gz"),
        ("nodes.json", "swarm/forgotten-prefix/nodes.json"),
        ("stack.yml", "swarm/forgotten-prefix/stack.yml"),
    ] {
        fs::copy(root().join("examples").join(example), folder.path().join(name)).unwrap();
    }
    for (name, text) in [
        ("corosync.conf", "quorum {\n  provider: corosync_votequorum\n}\n".to_owned()),
        ("scores.txt", whynode(&format!("scores {BAN}")).out),
        ("edited.xml", whynode(&format!("takeaway {BAN} --standby spare --edited")).out),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let path = Path::new(env!("CARGO_BIN_EXE_whynode")).parent().unwrap();
    for command in commands().into_iter().chain([String::new()]) {
        let help = whynode(&format!("{command} --help")).out;
        assert!(!examples(&help).is_empty(), "{command} has no example");
        for example in examples(&help) {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", example]).current_dir(folder.path()).env("PATH", path).stdin(Stdio::null());
            let run = shell.output().unwrap();
            assert!(matches!(run.status.code(), Some(0 | 1)), "{example}: {}", String::from_utf8_lossy(&run.stderr));
        }
    }
}
