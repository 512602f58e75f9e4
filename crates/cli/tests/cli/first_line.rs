//! The first line is the answer. A notice comes after it, once, and only if it bears on it.

use std::io::{self, Read, Write};

use crate::{BAN, SWARM, command, piped, whynode};

const REPORT: &str = "examples/pacemaker/lost-node.tar.gz";
const OLD: &str = "examples/pacemaker/before-upgrade.xml";

/// It has no status, so every answer about its placement has a notice.
const PAIR: &str = "node 1: a\nnode 2: b\nprimitive web Dummy\nprimitive db Dummy\nprimitive mail Dummy\n\
    colocation web-with-db inf: web db\nproperty stonith-enabled=false\n";

/// Both streams, as a terminal gets them.
fn shown(line: &str, input: &str) -> String {
    let (mut reader, writer) = io::pipe().unwrap();
    let mut child = command(line).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().code() < Some(2), "{line}: {text}");
    text
}

#[test]
fn every_command_opens_with_its_answer() {
    for (line, answer) in [
        ("-".to_owned(), "3 resources start."),
        ("- --then --standby a".to_owned(), "2 resources move."),
        ("plan -".to_owned(), "3 actions: none interrupting a service."),
        ("plan - --then".to_owned(), "Nothing to do."),
        ("explain - web --node b".to_owned(), "web "),
        ("check -".to_owned(), "2 notices."),
        ("survive -".to_owned(), "No service is lost in the 2 failures tried."),
        ("test - --require quorum --depth 0".to_owned(), " holds"),
        ("fix - mail --node a".to_owned(), " to put mail on a "),
        ("takeaway - --standby a".to_owned(), "# The commands of either tool make the what-ifs real."),
        ("timeline -".to_owned(), "no date rule turns"),
        ("graph -".to_owned(), "db and web are joined by 1 colocation."),
        (format!("diff {BAN} {BAN}"), "Nothing differs."),
        (format!("diff {REPORT}"), " of 13 transitions have an effect"),
        (format!("diff {REPORT} --resource store"), "store is placed otherwise in "),
        (format!("history {REPORT}"), " incidents from "),
        ("plan examples/quorum/pair.txt --split birch".to_owned(), "Chance decides between 3 outcomes."),
        (REPORT.to_owned(), "Every resource stays as it is."),
        (format!("upgrade {OLD} --to 3.0"), "From Pacemaker 2.1.5 to 3.0, 2 parts are dropped"),
        (format!("place {SWARM}"), "1 task stays pending."),
        (format!("rollout {SWARM} --force-update web"), "web"),
    ] {
        let text = shown(&line, PAIR);
        assert!(text.lines().next().unwrap().contains(answer), "{line}:\n{text}");
        let notices: Vec<&str> = text.lines().filter(|line| line.contains("notice: ")).collect();
        assert!((1..notices.len()).all(|at| !notices[..at].contains(&notices[at])), "{line}:\n{text}");
    }
}

#[test]
fn a_notice_about_the_state_goes_only_with_answers_that_rest_on_the_state() {
    for (line, bears) in [("-", true), ("plan -", true), ("graph -", false), ("takeaway - --standby a", false)] {
        assert_eq!(piped(line, PAIR).err.contains("[assumed-status]"), bears, "{line}");
    }
    assert_eq!(piped("graph - --json", PAIR).json()["notices"][0]["code"], "assumed-status");
}

#[test]
fn a_warning_about_another_release_is_for_check_unless_the_answer_has_lost_something_by_it() {
    assert_eq!((whynode(OLD).err, whynode(&format!("upgrade {OLD} --to 3.0")).err), (String::new(), String::new()));
    assert!(whynode(&format!("check {OLD}")).out.contains("[removed-in-3-0]"));
    assert!(whynode(&format!("{OLD} --pacemaker 3.0")).err.contains("[removed-in-3-0]"));
}

#[test]
fn a_warning_about_one_resource_goes_only_with_those_that_are_tied_to_it() {
    let cluster = format!("{PAIR}location db-by-day db rule 100: date gt 2030-01-01T09:00:00+02:00\n");
    let warns = |line: &str| piped(line, &cluster).err.contains("warning: ");
    assert_eq!(["-", "explain - db", "explain - web", "explain - mail"].map(warns), [true, true, true, false]);
}

#[test]
fn the_notes_of_a_takeaway_are_about_what_it_prints() {
    let [commands, file] = ["", "--edited"].map(|flag| whynode(&format!("takeaway {BAN} --crash web1 {flag}")).err);
    assert!(commands.contains("no command for an event") && !commands.contains("edited file"), "{commands}");
    assert!(file.contains("made-up status") && !file.contains("no command"), "{file}");
    assert_eq!(shown(&format!("fix {SWARM} db"), "").matches("--stack NAME").count(), 1);
}

#[test]
fn the_program_names_the_flag_that_the_engine_leaves_out() {
    let run = piped("survive - --split b", PAIR);
    assert!(run.err.contains("[needs-side]") && run.err.contains("`--side NODE`"), "{run:?}");
    assert!(!piped("survive - --split b --json", PAIR).out.contains("--side"));
}
