//! A `console` block is a session: each `$` line is run by bash in the checkout, and what it prints stands under it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::rewrite;
use crate::root;

pub(super) const OPENING: &str = "```console\n";

pub(super) fn refresh(page: &str) -> String {
    rewrite(page, OPENING, "```\n", replay)
}

/// The lines share one shell, so that `cd` lasts and `echo $?` works.
fn replay(session: &str) -> String {
    let lines: Vec<_> = session.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
    for line in lines.iter().filter(|line| line.starts_with("whynode") && line.contains(" | ")) {
        assert!(line.contains(" 2>&1 | "), "`{line}` needs 2>&1, or its notices race with what the pipe prints");
    }
    let script: String = lines.iter().map(|line| format!("{line}\nend_of_output\n")).collect();
    let preamble = "exec 2>&1; set -o pipefail; end_of_output() { local s=$?; printf '\\0%s\\0' $s; return $s; }";
    let printed = bash(&format!("{preamble}\n{script}"));
    let pieces: Vec<_> = printed.split_terminator('\0').collect();
    assert_eq!(pieces.len(), 2 * lines.len(), "this session ended early:\n{script}\n{printed}");

    let mut shown = String::new();
    for (line, result) in lines.iter().zip(pieces.chunks(2)) {
        let (output, status) = (result[0].trim_end(), result[1]);
        assert!(["0", "1"].contains(&status), "`{line}` ends with status {status}:\n{output}");
        shown += &format!("$ {line}\n");
        if output.is_empty() {
            assert!(line.starts_with("cd ") || line.contains(" > "), "`{line}` prints nothing");
        } else {
            shown.extend(output.lines().map(|line| format!("{}\n", line.trim_end())));
            shown.push('\n');
        }
    }
    format!("{}\n", shown.trim_end())
}

fn bash(script: &str) -> String {
    let program_folder = Path::new(env!("CARGO_BIN_EXE_whynode")).parent().map(PathBuf::from);
    let system = env::var_os("PATH").unwrap();
    let path = env::join_paths(program_folder.into_iter().chain(env::split_paths(&system))).unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(root()).env_clear().env("PATH", path).env("TZ", "UTC").stdin(Stdio::null());
    String::from_utf8(bash.output().unwrap().stdout).unwrap()
}

#[test]
fn a_session_gets_its_real_output() {
    assert_eq!(replay("$ echo a; false\nstale\n$ echo $?\n"), "$ echo a; false\na\n\n$ echo $?\n1\n");
}

#[test]
#[should_panic(expected = "status 2")]
fn a_refusal_is_never_written_into_the_manual() {
    replay("$ whynode no-such-file 2>&1 | head -n 3\n");
}
