//! Folders, series, pipes, and this node's own cluster.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::{BAN, Run, command, piped, read, root, whynode};

const PENGINE: &str = "var/lib/pacemaker/pengine";
/// 2026-03-02 12:00:00 UTC.
const NOON: usize = 1_772_452_800;

/// web prefers each node in turn, for a minute.
fn input(number: usize) -> String {
    let (date, node) = (NOON + number * 60, ["alder", "birch"][number % 2]);
    format!(
        r#"<cib validate-with="pacemaker-3.9" have-quorum="1" epoch="{number}" execution-date="{date}"><configuration>
<crm_config><cluster_property_set id="o"><nvpair id="f" name="stonith-enabled" value="false"/></cluster_property_set></crm_config>
<nodes><node id="1" uname="alder"/><node id="2" uname="birch"/></nodes>
<resources><primitive id="web" class="lsb" type="web" description="Tr0ub4dor"/></resources>
<constraints><rsc_location id="home" rsc="web" node="{node}" score="10"/></constraints></configuration></cib>"#
    )
}

/// A node's root, with so many inputs and an empty `bin`.
fn node(inputs: usize) -> TempDir {
    let node = tempdir().unwrap();
    for folder in [PENGINE, "bin"] {
        fs::create_dir_all(node.path().join(folder)).unwrap();
    }
    for number in 0..inputs {
        fs::write(node.path().join(format!("{PENGINE}/pe-input-{number}")), input(number)).unwrap();
    }
    node
}

/// The tool notes its arguments in `calls`, and then runs the script.
fn install(node: &TempDir, tool: &str, script: &str) {
    let path = node.path().join("bin").join(tool);
    // A file that this process has had open for writing may be busy while other tests fork.
    fs::write(path.with_extension("sh"), format!("#!/bin/sh\necho {tool} \"$@\" >> calls\n{script}\n")).unwrap();
    assert!(std::process::Command::new("cp").arg(path.with_extension("sh")).arg(&path).status().unwrap().success());
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn on(node: &TempDir, line: &str) -> Run {
    let mut command = command(line);
    command.current_dir(node).env("PATH", node.path().join("bin")).env("WHYNODE_ROOT", node.path());
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn calls(node: &TempDir) -> String {
    fs::read_to_string(node.path().join("calls")).unwrap()
}

#[test]
fn piped_input_needs_no_dash() {
    for (line, name) in [("", ""), ("plan", ""), ("explain", "shop"), ("redact", "")] {
        let run = piped(&format!("{line} {name}"), &read(BAN));
        assert_eq!((run.status, run.out), (0, whynode(&format!("{line} {BAN} {name}")).out), "{line}");
    }
}

#[test]
fn a_folder_stands_for_its_latest_state_and_no_link_leads_out_of_it() {
    let (node, elsewhere) = (node(2), node(9));
    symlink(elsewhere.path().join(PENGINE).join("pe-input-8"), node.path().join("pe-input-8")).unwrap();
    symlink(&elsewhere, node.path().join("more")).unwrap();
    symlink("/usr/share/zoneinfo/Asia/Tokyo", node.path().join("localtime")).unwrap();
    let run = on(&node, "plan .");
    assert!(run.out.contains("birch") && run.err.contains("21:01:00"), "{run:?}");
    assert!(on(&node, "plan . --at 21:00:30").out.contains("alder"));
}

#[test]
fn a_series_gives_the_json_of_a_few_files_with_places_on_the_command_line() {
    let node = node(3);
    let names = |prefix: &str| [2, 0, 1].map(|number| format!("{PENGINE}/{prefix}-{number}"));
    for (input, copy) in names("pe-input").iter().zip(names("copy")) {
        fs::copy(node.path().join(input), node.path().join(copy)).unwrap();
    }
    let [series, held] =
        ["pe-input", "copy"].map(|prefix| on(&node, &format!("diff --json {}", names(prefix).join(" "))));
    assert_eq!(
        (series.status, series.json()["transitions"][0]["differences"][0]["place"]["file"].as_u64()),
        (1, Some(2))
    );
    assert_eq!(
        series.json()["transitions"].to_string().replace("pe-input", "copy"),
        held.json()["transitions"].to_string()
    );
}

#[test]
fn a_redacted_archive_goes_to_a_new_file_or_a_pipe() {
    let node = node(2);
    assert_eq!(on(&node, "redact var -o small.tar.gz").status, 0);
    assert!(on(&node, "redact var -o small.tar.gz").err.contains("exists"));
    assert_eq!(on(&node, "redact var -o small.zip").status, 2);
    assert_eq!(on(&node, "plan small.tar.gz").out, on(&node, "plan var").out);

    let mut redact = command("redact var").current_dir(&node).spawn().unwrap();
    let edited = command("takeaway --edited --standby alder").stdin(redact.stdout.take().unwrap()).output().unwrap();
    assert!(redact.wait().unwrap().success());
    let edited = String::from_utf8(edited.stdout).unwrap();
    assert!(edited.contains(r#"<primitive id="web""#) && !edited.contains("Tr0ub4dor"), "{edited}");
}

fn print(path: impl AsRef<Path>) -> String {
    format!("/bin/cat '{}'", root().join(path).display())
}

#[test]
fn the_live_cluster_is_only_queried() {
    let node = node(0);
    install(&node, "cibadmin", &print(BAN));
    assert_eq!(
        on(&node, "explain -L shop --json").json()["headline"],
        whynode(&format!("explain {BAN} shop --json")).json()["headline"]
    );
    assert_eq!(calls(&node), "cibadmin --query\n");
}

#[test]
fn a_live_swarm_is_only_listed_and_inspected() {
    let node = node(0);
    let nodes = print("examples/swarm/forgotten-prefix/nodes.json");
    install(&node, "docker", &format!("case \"$1 $2\" in 'node ls') echo a; echo b;; 'node inspect') {nodes};; esac"));
    assert_eq!(on(&node, "place -L --constraint node.role==manager").status, 0);
    assert_eq!(calls(&node), "docker node ls --quiet\ndocker node inspect a b\ndocker service ls --quiet\n");
}

#[test]
fn a_tool_that_is_missing_or_refuses_is_named_and_the_past_needs_none() {
    let node = node(2);
    assert!(on(&node, "-L").err.contains("no cibadmin and no docker"));
    install(&node, "cibadmin", "echo 'Signon failed: Permission denied' >&2; exit 4");
    let run = on(&node, "-L");
    assert!(run.status == 2 && run.err.contains("Permission denied") && run.err.contains("haclient"), "{run:?}");
    assert!(on(&node, "plan -L --at pe-input-0").out.contains("alder"));
}
