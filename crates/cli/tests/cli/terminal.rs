//! Colour and width, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::thread;
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::{BAN, command, whynode};

/// Our end, and the program's.
fn terminal(columns: u16) -> (File, File) {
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

#[test]
fn a_long_reading_shows_its_progress() {
    let (mut near, far) = terminal(80);
    let mut child = command("plan").stderr(far).spawn().unwrap();
    let (mut pipe, mut header) = (child.stdin.take().unwrap(), tar::Header::new_gnu());
    header.set_size(1 << 30);
    header.set_cksum();
    thread::spawn(move || {
        let trickle = (0..200).map(|_| vec![0; 1 << 16]).inspect(|_| thread::sleep(Duration::from_millis(20)));
        [header.as_bytes().to_vec()].into_iter().chain(trickle).try_for_each(|bytes| pipe.write_all(&bytes))
    });
    let mut shown = [0; 29];
    near.read_exact(&mut shown).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    let shown = String::from_utf8_lossy(&shown);
    assert!(shown.starts_with("\rReading: ") && shown.contains(" MB; Ctrl-C"), "{shown}");
}
