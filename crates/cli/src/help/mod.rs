//! `--help`: the commands by job, and each with its examples. What a flag means is told where it is declared.

mod jobs;

use clap::{Arg, Command, CommandFactory};
use whynode_engine::report::Scheduler;

use self::jobs::{FIRST_EXAMPLES, Guide, JOBS};
use crate::args::Cli;
use crate::line::{Style, StyledLine};
use crate::reference::{is_help, meaning, spellings};
use crate::screen::Screen;
use crate::what_if::{BOTH_HEADING, EVENTS_HEADING, PACEMAKER_HEADING, SWARM_HEADING};
use crate::{CommandFailure, ExitStatus, Result, console};

const WHAT_IFS: &str = "what-ifs";
/// Each heading of what-ifs, with the word that stands for it where they are only named, and its scheduler.
const KINDS_OF_WHAT_IF: [(&str, &str, Option<Scheduler>); 4] = [
    (BOTH_HEADING, "Any", None),
    (PACEMAKER_HEADING, "Pacemaker", Some(Scheduler::Pacemaker)),
    (EVENTS_HEADING, "Events", Some(Scheduler::Pacemaker)),
    (SWARM_HEADING, "Swarm", Some(Scheduler::Swarm)),
];
/// A longer spelling of a flag has a line to itself.
const WIDEST_TERM: usize = 26;

pub(crate) fn print(topic: Option<&str>) -> Result {
    let mut program = Cli::command();
    program.build();
    match topic {
        None => console::help(|screen| overview(screen, &program)),
        Some(WHAT_IFS) => console::help(|screen| what_ifs(screen, &program)),
        Some(name) => {
            let command = program.find_subcommand(name);
            let found = command.and_then(|command| Some((command, guides().find(|it| it.name == command.get_name())?)));
            let unknown = || CommandFailure::Other(format!("there is no command {name}; `whynode --help` lists them"));
            let (command, guide) = found.ok_or_else(unknown)?;
            console::help(|screen| one_command(screen, command, guide))
        }
    }?;
    Ok(ExitStatus::Answered)
}

fn guides() -> impl Iterator<Item = &'static Guide> {
    JOBS.iter().flat_map(|job| job.commands)
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

fn overview(screen: &mut Screen, program: &Command) {
    screen.say(Style::Strong, about(program) + ". It changes no cluster, and sends nothing.");
    usage(screen, "whynode [COMMAND] FILE... [OPTIONS]");
    examples(screen, FIRST_EXAMPLES);
    let width = guides().map(|guide| guide.name.len()).max().unwrap_or(0);
    for job in JOBS {
        heading(screen, job.title);
        for command in job.commands.iter().filter_map(|guide| program.find_subcommand(guide.name)) {
            term(screen, command.get_name(), width, &about(command));
        }
    }
    screen.gap();
    let closing = program.get_after_help().map(ToString::to_string).unwrap_or_default();
    closing.lines().for_each(|line| screen.line(&StyledLine::plain(line)));
    screen.say(Style::Plain, "`whynode COMMAND --help` has each command's flags, and `whynode --version` the version.");
}

fn one_command(screen: &mut Screen, command: &Command, guide: &Guide) {
    screen.say(Style::Strong, about(command));
    let usage_line = command.clone().render_usage().to_string();
    usage(screen, usage_line.trim_start_matches("Usage: "));
    examples(screen, guide.examples);
    let suits = |scheduler: Option<Scheduler>| scheduler.zip(guide.only).is_none_or(|(one, other)| one == other);
    for (title, scheduler) in
        [(None, None), (Some("Pacemaker"), Some(Scheduler::Pacemaker)), (Some("Swarm"), Some(Scheduler::Swarm))]
    {
        if suits(scheduler) {
            flags(screen, title.unwrap_or("Options"), &under(command, title));
        }
    }
    // `diff` parses what-ifs only to say that it takes none.
    if !under(command, Some(BOTH_HEADING)).is_empty() && guide.name != "diff" {
        heading(screen, &format!("What if (these add up, in order; `whynode help {WHAT_IFS}` explains each)"));
        for (title, word, _) in KINDS_OF_WHAT_IF.into_iter().filter(|&(.., scheduler)| suits(scheduler)) {
            let mut flags = under(command, Some(title));
            if title == BOTH_HEADING && !suits(Some(Scheduler::Pacemaker)) {
                flags.extend(command.get_arguments().filter(|flag| flag.get_id() == "node-fail"));
            }
            let names = flags.iter().filter_map(|flag| flag.get_long_and_visible_aliases()).flatten();
            term(screen, word, "Pacemaker".len(), &names.map(|name| format!("--{name}")).collect::<Vec<_>>().join(" "));
        }
    }
    if let Some(found) = guide.found {
        screen.gap();
        screen.say(Style::Plain, format!("The exit status is 1 if {found}."));
    }
}

fn what_ifs(screen: &mut Screen, program: &Command) {
    screen.say(Style::Strong, "A what-if changes the cluster before the question is put. The files stay as they are.");
    for (title, ..) in KINDS_OF_WHAT_IF {
        flags(screen, title, &under(program, Some(title)));
    }
}

fn under<'a>(command: &'a Command, heading: Option<&str>) -> Vec<&'a Arg> {
    let is_shown = |flag: &&Arg| flag.get_help_heading() == heading && !flag.is_hide_set() && !is_help(flag);
    let mut flags: Vec<&Arg> = command.get_arguments().filter(is_shown).collect();
    flags.sort_by_key(|flag| !flag.is_positional());
    flags
}

fn heading(screen: &mut Screen, title: &str) {
    screen.gap();
    screen.say(Style::Strong, format!("{title}:"));
}

fn usage(screen: &mut Screen, line: &str) {
    screen.gap();
    screen.entry(&StyledLine::new(Style::Strong, "Usage: "), &StyledLine::plain(line));
}

/// A call is never broken across lines, so that it can be copied.
fn examples(screen: &mut Screen, examples: &[(&str, &str)]) {
    heading(screen, "Examples");
    let width = examples.iter().map(|(_, call)| call.len()).max().unwrap_or(0);
    let fits = examples.iter().all(|(question, _)| "  whynode   # ".len() + width + question.len() <= screen.width());
    for (question, call) in examples {
        let call = StyledLine::plain(format!("  whynode {call:width$}"));
        let comment = StyledLine::new(Style::Faint, format!("  # {question}"));
        if fits {
            screen.line(&call.join(comment));
        } else {
            screen.line(&comment);
            screen.line(&call);
        }
    }
}

fn flags(screen: &mut Screen, title: &str, flags: &[&Arg]) {
    if flags.is_empty() {
        return;
    }
    heading(screen, title);
    let names: Vec<String> = flags.iter().map(|flag| spellings(flag)).collect();
    let width = names.iter().map(String::len).filter(|&width| width <= WIDEST_TERM).max().unwrap_or(0);
    for (name, flag) in names.iter().zip(flags) {
        term(screen, name, width, &meaning(flag));
    }
}

fn term(screen: &mut Screen, name: &str, width: usize, meaning: &str) {
    let lead = |name: &str| StyledLine::plain("  ").add(Style::Good, format!("{name:width$}  "));
    if name.len() > width {
        screen.line(&lead(name));
    }
    screen.entry(&lead(if name.len() > width { "" } else { name }), &StyledLine::plain(meaning));
}
