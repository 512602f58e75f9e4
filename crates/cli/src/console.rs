//! Standard output for answers, standard error for diagnostics.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Read, Write};

use serde::Serialize;
use terminal_size::terminal_size;

use crate::line::harmless;
use crate::screen::{Display, PROSE_WIDTH, Screen};
use crate::{CommandFailure, Result, json, progress};

/// A variable of the environment, unless it is empty.
pub(crate) fn setting(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn display(stream: &impl IsTerminal) -> Display {
    if !stream.is_terminal() {
        return Display::default();
    }
    let colour = setting("NO_COLOR").is_none() && setting("TERM").is_none_or(|term| term != "dumb");
    Display { colour, width: terminal_size().map(|(width, _)| width.0.into()) }
}

/// A reader that has had enough, as `head` does, is no error and leaves the exit status alone.
fn output(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    progress::clear();
    let mut stdout = BufWriter::with_capacity(json::BUFFER_BYTES / 2, io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CommandFailure::Other(format!("cannot write the answer: {error}")))
        }
        _ => Ok(()),
    }
}

/// For what holds nothing from the input.
pub(crate) fn write(bytes: &[u8]) -> Result<()> {
    output(|stdout| stdout.write_all(bytes))
}

pub(crate) fn answer(draw: impl FnOnce(&mut Screen)) -> Result<()> {
    output(|stdout| Screen::draw(stdout, display(&io::stdout()), draw))
}

pub(crate) fn document(text: &str) -> Result<()> {
    write(harmless(text).as_bytes())
}

pub(crate) fn json(value: &impl Serialize) -> Result<()> {
    output(|stdout| json::write(stdout, value))
}

pub(crate) fn json_text(json: &str) -> Result<()> {
    output(|stdout| json::write_text(stdout, json))
}

/// A piece of an answer that is too long to be held.
pub(crate) fn json_piece(piece: &str) -> Result<()> {
    output(|stdout| json::write_piece(stdout, piece))
}

/// Text that was drawn by [`draw_for_later`].
pub(crate) fn copy(drawn: &mut dyn Read) -> Result<()> {
    output(|stdout| io::copy(drawn, stdout).map(drop))
}

/// Draws as for standard output, but into `store`.
pub(crate) fn draw_for_later(store: &mut dyn Write, draw: impl FnOnce(&mut Screen)) -> io::Result<()> {
    Screen::draw(store, display(&io::stdout()), draw)
}

/// Help is read in a pager too, so its lines are broken in a pipe as well.
pub(crate) fn help(draw: impl FnOnce(&mut Screen)) -> Result<()> {
    let display = display(&io::stdout());
    output(|stdout| Screen::draw(stdout, Display { width: display.width.or(Some(PROSE_WIDTH)), ..display }, draw))
}

/// Remarks that follow an answer, after an empty line.
pub(crate) fn postscript(draw: impl FnOnce(&mut Screen)) {
    remark(|screen| {
        screen.go_on_after_text();
        draw(screen);
    });
}

pub(crate) fn remark(draw: impl FnOnce(&mut Screen)) {
    progress::clear();
    // With standard error gone, there is nowhere left to say so.
    _ = Screen::draw(&mut BufWriter::new(io::stderr()), display(&io::stderr()), draw);
}
