//! `whynode test`, the forms for pipelines, and the repository that they guard.

use std::fs;
use std::path::Path;

use crate::{Run, command, piped, read, root, whynode};

const PAIR: &str = "node alder\nnode birch\nnode cedar\n\
    primitive fence stonith:fence_xvm params pcmk_host_list=\"alder birch cedar\"\n\
    primitive web Dummy op monitor interval=10\nlocation home web rule -inf: #uname eq cedar\n";
const SHOP: &str = "examples/guarded/swarm/nodes.json examples/guarded/swarm/stack.yml";

/// In a folder of its own, with these files.
fn among(files: &[(&str, &str)], arguments: &[&str]) -> (Run, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    (in_folder(folder.path(), arguments), folder)
}

fn in_folder(folder: &Path, arguments: &[&str]) -> Run {
    finished(command("").args(arguments).current_dir(folder).env_remove("GITHUB_WORKSPACE"))
}

fn finished(command: &mut std::process::Command) -> Run {
    let (output, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn on_pair(arguments: &[&str]) -> Run {
    among(&[("pair.crm", PAIR)], &[&["test", "pair.crm"], arguments].concat()).0
}

#[test]
fn the_status_tells_holding_from_broken_from_refused() {
    let first_line = |run: Run| (run.status, run.out.lines().next().unwrap_or_default().to_owned());
    assert_eq!(
        first_line(on_pair(&["--require", "web runs"])),
        (0, "The requirement holds through any one event.".into())
    );
    assert_eq!(
        first_line(on_pair(&["--require", "web runs", "--depth", "2"])),
        (1, "The requirement is broken.".into())
    );
    let refused = on_pair(&["--require", "wbe runs"]);
    assert!(refused.status == 2 && refused.out.is_empty() && refused.err.contains("Did you mean web?"), "{refused:?}");
}

#[test]
fn the_printed_flags_replay_the_counterexample() {
    let run = on_pair(&["--require", "web runs", "--depth", "2"]);
    let replays: Vec<&str> = run.out.lines().filter_map(|line| line.trim().strip_prefix("Replay: ")).collect();
    assert!(!replays.is_empty(), "{run:?}");
    for flags in replays {
        let start: Vec<&str> = ["--require", "web runs", "--depth", "0"].into_iter().chain(flags.split(' ')).collect();
        assert!(on_pair(&start).out.contains("With no event at all, web does not run."), "{flags}");
    }
}

#[test]
fn a_replay_keeps_what_was_assumed() {
    let run = on_pair(&["--require", "web runs", "--assume-fencing", "fails"]);
    assert!(run.out.contains("Replay: --assume-fencing fails --"), "{run:?}");
}

#[test]
fn requirements_that_say_nothing_are_refused() {
    assert_eq!(on_pair(&["--require", ""]).status, 2);
    for (text, advice) in [("# web runs\n", "commented out"), ("web stays up\n", "`NAME runs`")] {
        let (run, _) = among(&[("c", PAIR), ("r", text)], &["test", "c", "r"]);
        assert!(run.status == 2 && run.err.contains(advice), "{run:?}");
    }
}

#[test]
fn the_kinds_of_event_and_the_sites_can_be_chosen() {
    let events = |flags: &str| whynode(&format!("test {SHOP} --json {flags}")).json()["coverage"]["events"].to_string();
    assert_eq!(events("--events drain,fail"), r#"["standby","fail"]"#);
    assert_eq!(events("--events crash --by zone"), r#"["crash","site"]"#);
    assert_eq!(whynode(&format!("test {SHOP} --by zoen")).status, 2);
}

#[test]
fn a_search_that_is_cut_short_is_undecided() {
    let run = on_pair(&["--require", "web runs", "--time-limit", "0"]);
    assert!(run.status == 1 && run.out.contains("undecided") && run.out.contains("cut short"), "{run:?}");
    assert_eq!(on_pair(&["--suggest", "--time-limit", "0"]).status, 1);
}

#[test]
fn what_is_suggested_passes() {
    let suggested = whynode(&format!("test {SHOP} --suggest"));
    assert!(suggested.out.contains("\nsearch on disk=ssd\n"), "{suggested:?}");
    assert_eq!(piped(&format!("test {SHOP} -"), &suggested.out).status, 0);
}

#[test]
fn requirements_go_with_an_archive_too() {
    let run = piped("test examples/pacemaker/lost-node.tar.gz - --depth 0 --json", "quorum\n").json();
    assert_eq!((run["requirements"][0]["text"].as_str(), run["is_built_in"].as_bool()), (Some("quorum"), Some(false)));
}

#[test]
fn annotations_stand_at_the_requirement_and_at_its_cause() {
    let files = [("a,b%.crm", PAIR), ("must.txt", "quorum\nweb on cedar\n")];
    let (run, _) = among(&files, &["test", "./a,b%.crm", "must.txt", "--github", "--depth", "0"]);
    let commands: Vec<&str> = run.out.lines().filter(|line| line.starts_with("::")).collect();
    assert!(
        commands[0].starts_with("::error file=must.txt,line=2,col=1,title=broken%3A web on cedar::With no"),
        "{run:?}"
    );
    assert!(commands[1].starts_with("::warning file=a%2Cb%25.crm,line=6,"), "{run:?}");
    assert_eq!((run.status, &*run.err), (1, ""));
}

#[test]
fn the_input_cannot_give_the_runner_a_command() {
    let (run, _) = among(&[("c", PAIR)], &["test", "c", "--github", "--require", "x##[error]WHYNODE-0 runs"]);
    let lines: Vec<&str> = run.out.lines().collect();
    let end = lines.iter().position(|&line| line == "::whynode-1::").unwrap();
    assert_eq!((run.status, lines[0], &*run.err), (2, "::stop-commands::whynode-1", ""));
    assert!(matches!(lines[end + 1..], [only] if only.starts_with("::error title=unknown-name::")), "{run:?}");
}

/// The element of each test that tells what went wrong, or an empty name.
fn faults(xml: &str) -> Vec<(String, String)> {
    let (mut reader, mut tests) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) | quick_xml::events::Event::Empty(tag) => {
                let name = tag.attributes().map(Result::unwrap).find(|it| it.key.as_ref() == "name");
                match tag.name().as_ref() {
                    "testcase" => tests.push((name.unwrap().value.to_string(), String::new())),
                    fault @ ("failure" | "error") => tests.last_mut().unwrap().1 = fault.to_owned(),
                    _ => {}
                }
            }
            quick_xml::events::Event::Eof => return tests,
            _ => {}
        }
    }
}

#[test]
fn junit_has_a_test_for_each_requirement_and_never_keeps_an_old_pass() {
    let test = |folder: &Path, requirement: &str| {
        let run =
            in_folder(folder, &["test", "c", "--require", "quorum", "--require", requirement, "--junit", "out.xml"]);
        (run.status, faults(&fs::read_to_string(folder.join("out.xml")).unwrap()))
    };
    let (_, folder) = among(&[("c", PAIR)], &["--version"]);
    let both =
        |fault: &str, name: &str| vec![("quorum".to_owned(), String::new()), (name.to_owned(), fault.to_owned())];
    assert_eq!(test(folder.path(), "web runs"), (0, both("", "web runs")));
    assert_eq!(test(folder.path(), "web on cedar"), (1, both("failure", "web on cedar")));
    let (status, refused) = test(folder.path(), "<a&\u{7}\"> runs");
    assert_eq!((status, &*refused[0].1), (2, "error"));
    assert!(refused[0].0.contains(r"&lt;a&amp;\u{7}&quot;&gt;"), "{refused:?}");
    assert_eq!(in_folder(folder.path(), &["test", "c", "--junit", "c"]).status, 2);
    assert_eq!(fs::read_to_string(folder.path().join("c")).unwrap(), PAIR);
}

#[test]
fn check_speaks_the_same_forms() {
    let (junit, github) =
        ["--junit -", "--github"].map(|form| whynode(&format!("check {} {form}", crate::SWARM))).into();
    assert!(junit.status == 1 && faults(&junit.out).iter().any(|(_, fault)| fault == "failure"), "{junit:?}");
    assert!(
        github.status == 1 && github.out.contains(" file=examples/swarm/forgotten-prefix/stack.yml,line="),
        "{github:?}"
    );
    assert_eq!(faults(&whynode(&format!("check {SHOP} --junit -")).out), [("no problems".to_owned(), String::new())]);
}

#[test]
fn the_hooks_of_the_example_pass_and_fail_as_it_says() {
    let example = root().join("examples/guarded");
    let hooks = read("examples/guarded/.pre-commit-config.yaml");
    let values = |key: &'static str| hooks.lines().filter_map(move |line| line.trim().strip_prefix(key));
    let mut ran = 0;
    for (id, arguments) in values("- id: ").zip(values("args: ")) {
        let name = id.strip_prefix("whynode-").unwrap();
        assert!(read(".pre-commit-hooks.yaml").contains(&format!("- id: {id}\n  name: whynode {name}\n")));
        let arguments: Vec<&str> = [name].into_iter().chain(arguments.trim_matches(['[', ']']).split(", ")).collect();
        let run = in_folder(&example, &arguments);
        assert_eq!(run.status, 0, "{run:?}");
        ran += 1;
    }
    assert_eq!(ran, 3);
    let playbook = read("examples/guarded/pacemaker/playbook.yml");
    let (start, end) = (
        playbook.find("    ha_cluster_constraints_colocation").unwrap(),
        playbook.find("    ha_cluster_constraints_order").unwrap(),
    );
    let loose =
        piped("test - examples/guarded/pacemaker/requirements.txt", &[&playbook[..start], &playbook[end..]].concat());
    assert!(loose.status == 1 && loose.out.contains("broken  nfs with drbd-clone:Promoted"), "{loose:?}");
    let stack = read("examples/guarded/swarm/stack.yml").replace("replicas: 4", "replicas: 3");
    let fewer = piped("test examples/guarded/swarm/nodes.json - examples/guarded/swarm/requirements.txt", &stack);
    assert!(fewer.status == 1 && fewer.out.contains("broken  web runs >= 4"), "{fewer:?}");
}

#[cfg(unix)]
#[test]
fn the_action_passes_its_inputs_on_as_text() {
    let action = |inputs: &[(&str, &str)]| {
        let mut script = std::process::Command::new(root().join("integrations/action"));
        script.current_dir(root().join("examples/guarded")).env("GITHUB_WORKSPACE", root());
        script.envs([
            ("WHYNODE", env!("CARGO_BIN_EXE_whynode")),
            ("INPUT_COMMAND", "test"),
            ("INPUT_FILES", "swarm/*"),
        ]);
        finished(script.envs(inputs.iter().copied()))
    };
    let passed = action(&[("INPUT_BY", "zone"), ("INPUT_REQUIRE", "web runs\n\nproxy on node.role=manager\n")]);
    assert!(passed.status == 0 && passed.out.starts_with("All 7 requirements hold"), "{passed:?}");
    let broken = action(&[("INPUT_ARGUMENTS", "--add-constraint 'web:node.hostname == elm'")]);
    assert!(
        broken.status == 1 && broken.out.contains("\n::error file=examples/guarded/swarm/requirements.txt,line=3,"),
        "{broken:?}"
    );
    let refused = action(&[("INPUT_REQUIRE", "$(echo web) runs")]);
    assert!(refused.status == 2 && refused.out.contains("::error title=bad-requirement::"), "{refused:?}");
}

#[cfg(unix)]
#[test]
fn an_interrupt_gives_what_is_known_so_far() {
    use std::io::Read;

    let (mut near, far) = crate::terminal::terminal(80);
    let child = command(&format!("test {SHOP} --depth 9"))
        .args(["--require", "search on disk=ssd"])
        .stderr(far)
        .spawn()
        .unwrap();
    let mut shown = String::new();
    while !shown.contains("Trying sequences of") {
        let mut bytes = [0; 80];
        let length = near.read(&mut bytes).unwrap();
        shown += &String::from_utf8_lossy(&bytes[..length]);
    }
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let answer = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.code() == Some(1) && answer.contains("cut short. It holds through every"), "{answer}");
}
