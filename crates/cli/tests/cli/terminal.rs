//! Colour, width and progress, on a real pseudo-terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::ChildStdin;
use std::thread;
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::{BAN, command, whynode};

/// Our end, and the program's.
pub(crate) fn terminal(columns: u16) -> (File, File) {
    let near = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&near).and_then(|()| pty::unlockpt(&near)).unwrap();
    let path = pty::ptsname(&near, Vec::new()).unwrap().into_string().unwrap();
    let far = File::options().write(true).open(path).unwrap();
    tcsetwinsize(&far, Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    (File::from(near), far)
}

fn on_terminal(columns: u16, variables: &[(&str, &str)]) -> String {
    let (mut near, far) = terminal(columns);
    let mut table = command(BAN);
    table.env_remove("NO_COLOR").env("TERM", "xterm").envs(variables.iter().copied());
    let mut child = table.stdout(far).spawn().unwrap();
    drop(table);
    let mut shown = Vec::new();
    // Linux reports the end as an error.
    _ = near.read_to_end(&mut shown);
    assert!(child.wait().unwrap().success());
    String::from_utf8(shown).unwrap().replace("\r\n", "\n")
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    assert!(on_terminal(200, &[]).contains("\x1b[32m●"));
    assert!(on_terminal(200, &[("NO_COLOR", "")]).contains("\x1b[32m●"));
    for plain in [on_terminal(200, &[("NO_COLOR", "1")]), on_terminal(200, &[("TERM", "dumb")]), whynode(BAN).out] {
        assert!(plain.contains('●') && !plain.contains('\x1b'), "{plain}");
    }
}

#[test]
fn no_line_passes_the_edge_of_a_narrow_terminal() {
    let widest = |text: &str| text.lines().map(|line| line.chars().count()).max().unwrap();
    assert!(widest(&whynode(BAN).out) > 40);
    let narrow = on_terminal(40, &[("NO_COLOR", "1")]);
    assert!(widest(&narrow) <= 40, "{narrow}");
}

/// The start of an archive that comes too slowly to end.
fn trickle(mut pipe: impl Write, pieces: usize) -> std::io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(1 << 30);
    header.set_cksum();
    let zeros = (0..pieces).map(|_| vec![0; 1 << 16]).inspect(|_| thread::sleep(Duration::from_millis(20)));
    [header.as_bytes().to_vec()].into_iter().chain(zeros).try_for_each(|bytes| pipe.write_all(&bytes))
}

/// Waits for a line of progress that holds `wanted`, and then ends the program.
fn await_progress(line: &str, wanted: &str, feed: impl FnOnce(ChildStdin) + Send + 'static) {
    let (near, far) = terminal(80);
    let mut child = command(line).stderr(far).spawn().unwrap();
    let pipe = child.stdin.take().unwrap();
    thread::spawn(move || feed(pipe));
    let mut lines = BufReader::new(near).split(b'\r').map_while(Result::ok).map(String::from_utf8);
    let is_shown = lines.any(|line| line.is_ok_and(|line| line.contains(wanted)));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_shown, "{line}");
}

#[test]
fn a_long_reading_shows_its_progress() {
    for line in ["plan", "history", "diff", "redact"] {
        await_progress(line, " MB; Ctrl-C cancels", |pipe| _ = trickle(pipe, 2000));
    }
}

#[test]
fn a_long_sweep_counts_its_failures() {
    let nodes = (1..=200).map(|number| format!("node {number}: n{number}\n"));
    let cluster: String = nodes.chain(["primitive web Dummy\nclone webs web\n".to_owned()]).collect();
    await_progress("survive --pairs", " of 20100; Ctrl-C", move |mut pipe| _ = pipe.write_all(cluster.as_bytes()));
}

#[test]
fn a_pipe_gets_no_progress() {
    let mut child = command("history").spawn().unwrap();
    trickle(child.stdin.take().unwrap(), 40).unwrap();
    let told = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(told.contains("error: ") && !told.contains(['\r', '\x1b']) && !told.contains("Ctrl-C"), "{told}");
}
