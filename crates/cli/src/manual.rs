//! The completion scripts and the man page, made from the flags' own help, and the licences.

use std::io;

use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, italic, roman};

use crate::args::Cli;
use crate::carried::LICENCES;
use crate::findings::TOPICS;
use crate::{CommandFailure, ExitStatus, Result, console};

pub(crate) fn completions(shell: Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "whynode", &mut script);
    console::write(&script).map(|()| ExitStatus::Answered)
}

pub(crate) fn man_page() -> Result {
    let mut page = Vec::new();
    write_man_page(&mut page).map_err(|error| CommandFailure::Other(error.to_string()))?;
    console::write(&page).map(|()| ExitStatus::Answered)
}

pub(crate) fn licences() -> Result {
    console::write(&LICENCES.join(&b'\n'))?;
    Ok(ExitStatus::Answered)
}

/// One page for all commands, where clap would refer to a page for each.
fn write_man_page(page: &mut Vec<u8>) -> io::Result<()> {
    let program = Cli::command();
    let man = Man::new(program.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    let mut synopsis = Roff::new();
    synopsis.control("SH", ["SYNOPSIS"]).text([bold("whynode"), roman(" [COMMAND] [OPTIONS] "), italic("FILE...")]);
    synopsis.to_writer(page)?;
    man.render_description_section(page)?;
    commands(program.clone()).to_writer(page)?;
    man.render_options_section(page)?;
    findings().to_writer(page)?;
    let mut notes = Roff::new();
    let closing = program.get_after_help().map(ToString::to_string).unwrap_or_default();
    notes.control("SH", ["NOTES"]).control("nf", []).text([roman(closing)]).control("fi", []).to_writer(page)
}

/// Each command, with the flags that it has beyond those of the bare program.
fn commands(mut program: Command) -> Roff {
    program.build();
    let is_common = |flag: &Arg| {
        let is_same = |other: &Arg| other.get_id() == flag.get_id() && other.get_help() == flag.get_help();
        flag.get_id() == "help" || program.get_arguments().any(is_same)
    };
    let mut roff = Roff::new();
    roff.control("SH", ["COMMANDS"]);
    for command in program.get_subcommands().filter(|command| command.get_name() != "help") {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        roff.control("TP", []).text([bold(command.get_name())]).text([roman(about)]).control("RS", []);
        for flag in command.get_arguments().filter(|flag| !is_common(flag)) {
            let name = flag.get_long().map(|long| format!("--{long} ")).unwrap_or_default();
            let value = flag.get_value_names().filter(|_| flag.get_action().takes_values()).unwrap_or_default();
            let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
            roff.control("TP", []).text([bold(name), italic(value.join(" "))]).text([roman(help)]);
        }
        roff.control("RE", []);
    }
    roff
}

fn findings() -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", ["FINDINGS"]);
    for topic in TOPICS {
        roff.control("SS", [topic.title]);
        for entry in topic.entries {
            roff.control("TP", []).text([bold(entry.code)]);
            roff.text([roman(format!("{} Remedy: {}", entry.meaning, entry.remedy))]);
        }
    }
    roff
}
