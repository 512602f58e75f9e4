//! Each command's answer, in both forms, and its exit status.

use crate::{BAN, SWARM, command, piped, read, whynode};

const NO_FAILBACK: &str = "examples/pacemaker/no-failback.xml";

#[test]
fn a_file_and_standard_input_give_the_same_table() {
    let run = whynode(BAN);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    assert_eq!(piped("-", &read(BAN)).out, run.out);
}

#[test]
fn rows_can_be_filtered() {
    let names = |flags: &str| {
        let rows = whynode(&format!("{BAN} --json {flags}")).json()["table"]["rows"].clone();
        rows.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("--search IP"), "shop shop-ip");
    assert_eq!(names("--problems"), "shop shop-fs shop-ip shop-nginx reports");
}

#[test]
fn the_status_tells_whether_something_was_found() {
    let scores = whynode(&format!("scores {BAN}")).out;
    let edited = read(NO_FAILBACK).replace("score=\"250\"", "score=\"350\"");
    for (line, input, status) in [
        (format!("check {BAN}"), "", 1),
        ("check examples/pacemaker/bundle.xml".to_owned(), "", 0),
        ("survive examples/pacemaker/no-room-to-fail.xml".to_owned(), "", 1),
        (format!("survive {NO_FAILBACK}"), "", 0),
        (format!("diff {NO_FAILBACK} -"), &edited, 1),
        (format!("diff {NO_FAILBACK} {NO_FAILBACK}"), "", 0),
        (format!("diff {NO_FAILBACK} {NO_FAILBACK} --standby nas1"), "", 2),
        (format!("verify {BAN} -"), &scores.replace(": 150", ": 151"), 1),
        (format!("verify {BAN} -"), &scores, 0),
        (format!("check {SWARM}"), "", 1),
        (format!("place {SWARM}"), "", 0),
    ] {
        for form in ["", "--json"] {
            let run = piped(&format!("{line} {form}"), input);
            assert_eq!(run.status, status, "{line} {form}: {run:?}");
        }
    }
}

#[test]
fn each_command_has_the_json_that_the_manual_names() {
    for (line, field) in [
        (format!("scores {BAN}"), "/lines/0"),
        (format!("plan {BAN}"), "/actions/0/verb"),
        (format!("explain {BAN} shop"), "/evidence/0/place/line"),
        (format!("check {BAN}"), "/findings/0/code"),
        (format!("survive {BAN}"), "/failures/0/scenario/name"),
        (format!("fix {BAN} shop --node web1"), "/fixes/0/changes/0/kind"),
        (format!("takeaway {BAN} --online web2"), "/commands/0/lines/0"),
        (format!("graph {BAN}"), "/edges/0/from"),
        (format!("redact {BAN}"), "/files/0/text"),
        ("timeline examples/pacemaker/office-hours.xml".to_owned(), "/moments/0/time"),
        (format!("place {SWARM}"), "/services/1/nodes/0/fails/0"),
        (format!("table {SWARM}"), "/summary/highlights/0/name"),
    ] {
        let run = whynode(&format!("{line} --json"));
        assert!(run.json().pointer(field).is_some_and(|value| !value.is_null()), "{line}: {run:?}");
    }
}

#[test]
fn json_tells_what_was_assumed() {
    let fragment = "<rsc_location id='l' rsc='web' node='alder' score='1'/>";
    for command in
        ["scores -", "plan -", "explain - web", "survive -", "fix - web --node alder", "timeline -", "graph -"]
    {
        let json = piped(&format!("{command} --json"), fragment).json();
        let notices = json["notices"].as_array().unwrap();
        assert!(notices.iter().any(|notice| notice["code"] == "assumed-status"), "{command}: {json}");
    }
}

#[test]
fn an_edited_file_gives_the_answer_that_its_what_if_gave() {
    let what_if = "--score shop-prefers-web1=7 --without cli-ban-shop-on-web1";
    let edited = whynode(&format!("takeaway {BAN} --edited {what_if}")).out;
    let scores = whynode(&format!("scores {BAN} {what_if}")).out;
    assert_ne!(scores, whynode(&format!("scores {BAN}")).out);
    assert_eq!(piped("scores -", &edited).out, scores);
}

#[test]
fn a_sweep_keeps_its_order_however_the_threads_finish() {
    let failures =
        whynode("survive examples/pacemaker/promoted-database.xml --pairs --json").json()["failures"].clone();
    let names =
        failures.as_array().unwrap().iter().map(|each| each["scenario"]["name"].as_str().unwrap()).collect::<Vec<_>>();
    assert_eq!(names, ["db1", "db2", "db3", "db1 + db2", "db1 + db3", "db2 + db3"]);
}

#[test]
fn the_json_export_holds_the_table() {
    assert_eq!(whynode(&format!("{BAN} --export json")).json()["table"]["rows"][0]["name"], "fence-sbd");
}

#[test]
fn a_dry_run_names_its_stack_and_carries_its_findings() {
    let skipped = "docker service create --name a image\ndocker service scale b=2\ndocker service create image\n";
    let answer = piped(&format!("place {SWARM} - --stack shop --json"), skipped).json();
    assert_eq!(answer["stack"], "shop");
    assert_eq!(answer["findings"][0]["code"], "swarm-command-skipped");
    assert!(whynode(&format!("place {SWARM} --json")).json()["stack"].is_null());
}

#[test]
fn a_dry_run_shows_the_other_tables() {
    let shown = |command: &str| whynode(&format!("{command} {SWARM} --show filters --service db")).out;
    assert_eq!(shown("place"), shown("table"));
    assert_eq!(whynode(&format!("{SWARM} -s db")).status, 2);
}

#[test]
fn stack_variables_come_from_the_environment() {
    let stack = std::env::temp_dir().join(format!("whynode-test-{}.yml", std::process::id()));
    std::fs::write(&stack, "services:\n  web:\n    image: web\n    deploy:\n      replicas: ${WEBS}\n").unwrap();
    let mut place = command("place examples/swarm/forgotten-prefix/nodes.json");
    let output = place.arg(&stack).env("WEBS", "7").output().unwrap();
    std::fs::remove_file(stack).unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("7 of 7 running"));
}

#[test]
fn the_program_carries_the_page() {
    assert!(whynode("page -").out == read("pkg/whynode.html"));
}

#[test]
fn the_program_carries_its_licences() {
    assert!(whynode("licences").out == ["NOTICE", "LICENSE", "THIRD-PARTY-LICENSES"].map(read).join("\n"));
}

#[test]
fn a_stall_and_data_left_behind_are_found() {
    let files = ["nodes.json", "stack.yml", "tasks.txt"].map(|file| format!("examples/swarm/stalled-update/{file}"));
    let forced = format!("{} --force-update proxy", files.join(" "));
    let stalled = whynode(&format!("rollout {forced}"));
    assert!(stalled.status == 1 && stalled.out.contains("The update stalls."), "{stalled:?}");
    let mended = whynode(&format!("rollout {forced} --update-order proxy=stop-first --json"));
    assert_eq!((mended.status, &mended.json()["update"]["state"]), (0, &"completed".into()));
    assert!(whynode(&format!("fix {forced} proxy")).out.contains("--update-order stop-first"));

    let survive = format!("survive {} - --assume-quorum always", files[0]);
    let status = |mount: &str| piped(&survive, &format!("docker service create {mount} image\n")).status;
    assert_eq!([status(""), status("--mount src=d,dst=/d")], [0, 1]);
}
