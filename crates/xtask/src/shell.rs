//! Running other programs, none of which may hang.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::Result;

pub(crate) fn root() -> PathBuf {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&manifest).ancestors().nth(2).map_or_else(|| ".".into(), Path::to_path_buf)
}

pub(crate) fn command<S: AsRef<OsStr>>(program: impl AsRef<OsStr>, arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

pub(crate) trait Run {
    /// Runs to a successful end, or is stopped when the time is up.
    fn run_within(&mut self, minutes: u64) -> Result;

    /// What a quick, local query prints, if it succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run_within(&mut self, minutes: u64) -> Result {
        let words = std::iter::once(self.get_program()).chain(self.get_args()).map(OsStr::to_string_lossy);
        let line = words.collect::<Vec<_>>().join(" ");
        eprintln!("$ {line}");

        // With nobody to press Ctrl-C, a group of its own lets us stop the program's children too.
        #[cfg(unix)]
        if !std::io::stdin().is_terminal() {
            std::os::unix::process::CommandExt::process_group(self, 0);
        }
        let mut child = self.stdin(Stdio::null()).spawn().map_err(|error| format!("cannot run `{line}`: {error}"))?;
        match wait_at_most(&mut child, Duration::from_secs(60 * minutes))? {
            Some(status) if status.success() => Ok(()),
            Some(status) => Err(format!("`{line}` failed ({status})").into()),
            None => Err(format!("`{line}` was stopped after {minutes} minutes").into()),
        }
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Gives `None` if the child had to be stopped, with any group that it leads.
pub(crate) fn wait_at_most(child: &mut Child, patience: Duration) -> Result<Option<ExitStatus>> {
    let status = child.wait_timeout(patience)?;
    if status.is_none() {
        command("kill", ["-KILL", "--", &format!("-{}", child.id())]).read();
        child.kill()?;
        child.wait()?;
    }
    Ok(status)
}

/// Downloads fail now and then for no lasting reason.
pub(crate) fn with_retries(mut attempt: impl FnMut() -> Result) -> Result {
    for _ in 0..2 {
        match attempt() {
            Ok(()) => return Ok(()),
            Err(error) => eprintln!("{error}; trying again"),
        }
        std::thread::sleep(Duration::from_secs(5));
    }
    attempt()
}
