//! The `whynode` program: it reads files and flags, asks the engine, and prints the answer.

mod archive;
mod args;
mod bearing;
mod carried;
mod commands;
mod console;
mod dry_run;
mod findings;
mod grid;
mod help;
mod hints;
mod history;
mod input;
mod json;
mod line;
mod live;
mod manual;
mod page;
mod pipeline;
mod progress;
mod redact;
mod reference;
mod save;
mod screen;
mod series;
mod show;
mod source;
mod stacks;
mod sweep;
mod test;
mod what_if;

use std::env;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use whynode_engine::report::Refusal;

use crate::args::{Cli, Command};

/// A run is over in milliseconds, of which the system's allocator would spend a third on page faults and its own work.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ExitStatus {
    Answered = 0,
    Found = 1,
    Refused = 2,
}

impl ExitStatus {
    fn found_if(found: bool) -> ExitStatus {
        if found { ExitStatus::Found } else { ExitStatus::Answered }
    }
}

/// Why a command gave no answer.
enum CommandFailure {
    /// The engine refused the input or the question.
    Refused(Refusal),
    /// The call was wrong, or the system let us down.
    Other(String),
}

impl From<Refusal> for CommandFailure {
    fn from(refusal: Refusal) -> CommandFailure {
        CommandFailure::Refused(refusal)
    }
}

type Result<T = ExitStatus> = std::result::Result<T, CommandFailure>;

fn main() -> ExitCode {
    // With no arguments, there may still be input in a pipe.
    let arguments = Cli::command().arg_required_else_help(io::stdin().is_terminal()).try_get_matches();
    let status = match arguments.and_then(|arguments| Cli::from_arg_matches(&arguments)) {
        Ok(cli) => commands::run(&cli.command.unwrap_or(Command::Table(cli.table))),
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            let first = env::args_os().nth(1).and_then(|word| word.into_string().ok());
            commands::run(&Command::Help { topic: first.filter(|word| Cli::command().find_subcommand(word).is_some()) })
        }
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            commands::run(&Command::Help { topic: None });
            ExitStatus::Refused
        }
        Err(error) => error.exit(),
    };
    ExitCode::from(status as u8)
}
