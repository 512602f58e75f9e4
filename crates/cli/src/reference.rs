//! The manual's references of commands and findings, as Markdown.

use clap::{Arg, Command, CommandFactory};

use crate::args::{Cli, Reference};
use crate::findings::TOPICS;
use crate::{ExitStatus, Result, console};

pub(crate) fn print(reference: Reference) -> Result {
    let sections = match reference {
        Reference::Commands => commands(),
        Reference::Findings => findings(),
    };
    console::write(sections.join("\n").as_bytes()).map(|()| ExitStatus::Answered)
}

fn findings() -> Vec<String> {
    let mut sections = Vec::new();
    for topic in TOPICS {
        let mut section = format!("## {}\n\n| Code | Meaning | Remedy |\n| --- | --- | --- |\n", topic.title);
        for entry in topic.entries {
            section += &row(&[&format!("`{}`", entry.code), entry.meaning, entry.remedy]);
        }
        sections.push(section);
    }
    sections
}

fn commands() -> Vec<String> {
    let mut program = Cli::command();
    program.build();
    let commands: Vec<_> = program.get_subcommands().filter(|command| command.get_name() != "help").collect();
    let is_shared = |flag: &&Arg| 2 * commands.iter().filter(|command| takes(command, flag)).count() > commands.len();
    let shared: Vec<&Arg> = program.get_arguments().filter(|flag| !is_help(flag)).filter(is_shared).collect();

    let mut sections = vec!["## The commands\n".to_owned()];
    sections.extend(commands.iter().map(|command| command_section(command, &shared)));
    sections.push("## Shared flags\n".to_owned());
    let mut headings = Vec::new();
    for heading in shared.iter().map(|flag| flag.get_help_heading()) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    for heading in headings {
        let flags: Vec<_> = shared.iter().copied().filter(|flag| flag.get_help_heading() == heading).collect();
        sections.push(format!("### {}\n\n{}", heading.unwrap_or("General"), flag_table(&flags)));
    }
    sections
}

fn command_section(command: &Command, shared: &[&Arg]) -> String {
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    let mut section = format!("### `whynode {}`\n\n{}.", command.get_name(), about.trim_end_matches('.'));
    let mut flags: Vec<_> = command.get_arguments().filter(|flag| !flag.is_hide_set() && !is_help(flag)).collect();
    if 2 * shared.iter().filter(|flag| takes(command, flag)).count() > shared.len() {
        section += " It takes the [shared flags](#shared-flags).";
        flags.retain(|flag| !shared.iter().any(|other| is_same(flag, other)));
    }
    if flags.is_empty() { section + "\n" } else { format!("{section}\n\n{}", flag_table(&flags)) }
}

fn takes(command: &Command, flag: &Arg) -> bool {
    command.get_arguments().any(|other| is_same(flag, other))
}

fn is_same(one: &Arg, other: &Arg) -> bool {
    one.get_id() == other.get_id() && one.get_help() == other.get_help()
}

pub(crate) fn is_help(flag: &Arg) -> bool {
    flag.get_id() == "help"
}

fn flag_table(flags: &[&Arg]) -> String {
    let rows: String = flags.iter().map(|flag| row(&[&format!("`{}`", spellings(flag)), &meaning(flag)])).collect();
    format!("| Argument | Meaning |\n| --- | --- |\n{rows}")
}

pub(crate) fn spellings(flag: &Arg) -> String {
    let mut names = Vec::from_iter(flag.get_short().map(|short| format!("-{short}")));
    names.extend(flag.get_long_and_visible_aliases().into_iter().flatten().map(|long| format!("--{long}")));
    let mut words = vec![names.join(", ")];
    if flag.get_num_args().is_some_and(|count| count.takes_values()) {
        let fallback = flag.get_id().as_str().to_uppercase();
        words.push(flag.get_value_names().map_or(fallback, |values| values.join(" ")));
    }
    words.join(" ").trim_start().to_owned()
}

pub(crate) fn meaning(flag: &Arg) -> String {
    let help = flag.get_long_help().or(flag.get_help()).map(ToString::to_string).unwrap_or_default();
    let mut meaning = help.split_whitespace().collect::<Vec<_>>().join(" ");
    if !flag.get_num_args().is_some_and(|count| count.takes_values()) {
        return meaning;
    }
    let values: Vec<_> = flag.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    if !values.is_empty() && !flag.is_hide_possible_values_set() {
        meaning += &format!(" [one of: {}]", values.join(", "));
    }
    let defaults: Vec<_> = flag.get_default_values().iter().map(|value| value.to_string_lossy()).collect();
    if !defaults.is_empty() {
        meaning += &format!(" [default: `{}`]", defaults.join(","));
    }
    meaning
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}
