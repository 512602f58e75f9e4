//! Writes out what a script's variables, loops, functions and here-documents stand for.
//!
//! Whether a value may stay depends on where it ends up, and one variable may end up in many places.

use base::shell::{Dialect, shell_word};
use base::words::is_among;
use input::line::DECLARATIONS;
use input::script::{Certainty, Command, Passage, ScriptWord, Shell, Writing};
use input::script_line::{is_chore, is_tool};
use input::shape::Shape;
use input::{Input, Source};

use super::edits::Edits;
use super::judge::MASK;
use super::variables::references;

/// The text with plain commands in place of all that is written indirectly. Docker's variables stay, as the user may
/// give some of them.
pub(super) fn written_out(text: String) -> String {
    let is_markup = text.trim_start().starts_with('<') && text.trim_end().ends_with("</cib>") && !text.contains("<<");
    let (sources, dialect): (Vec<Source>, Dialect) = match (!is_markup).then(|| input::load(&[&text])) {
        Some(Ok(Input::Pacemaker(input))) => {
            let texts = input.configurations.into_iter().flat_map(|configuration| configuration.texts);
            (
                texts.filter(|(shape, _)| *shape == Shape::PacemakerCommands).map(|(_, source)| source).collect(),
                Dialect::Pcs,
            )
        }
        Some(Ok(Input::Swarm(sources, _))) => (
            sources.into_iter().filter(|it| swarm::read::shape(it) == Shape::DockerCommands).collect(),
            Dialect::Docker,
        ),
        _ => return text,
    };
    let used: rustc_hash::FxHashSet<&str> = sources.iter().flat_map(|source| references(&source.text)).collect();
    let (mut shell, mut edits) = (Shell::default(), Edits::default());
    for passage in sources.iter().flat_map(|source| shell.read(source, dialect).unwrap_or_default()) {
        let is_used = |word: &ScriptWord| {
            let text = word.text();
            word.is_assignment
                && text.split_once('=').is_some_and(|(name, value)| used.contains(name) || value.starts_with('('))
        };
        let needs_writing_out = |command: &Command| match dialect {
            Dialect::Docker => is_idle(command),
            _ if is_setting(command) => command.words.iter().any(is_used),
            _ => passage.writing == Writing::WithVariables || saved_file(command).is_some(),
        };
        if passage.writing == Writing::Indirect || passage.commands.iter().any(needs_writing_out) {
            edits.replace(passage.span.bytes(), plain_commands(&passage, dialect, &text));
        }
    }
    edits.apply(&text)
}

fn is_setting(command: &Command) -> bool {
    command.invocation().is_empty() || is_among(&command.program(), DECLARATIONS)
}

fn is_idle(command: &Command) -> bool {
    let words: Vec<base::Text> = command.invocation().iter().map(ScriptWord::text).collect();
    command.program() != "set" && is_chore(words.iter().map(|word| word.as_str()))
}

/// The file in `pcs cluster cib > FILE`, which later commands name.
fn saved_file(command: &Command) -> Option<&str> {
    command.output.as_deref().filter(|_| command.words.last().is_some_and(|last| last.text() == "cib"))
}

/// Where the passage left the answer in doubt, a command that nobody knows does so in its place.
fn plain_commands(passage: &Passage, dialect: Dialect, text: &str) -> String {
    let (mut commands, mut is_in_doubt) = (Vec::new(), false);
    for command in passage.commands.iter().filter(|command| !is_idle(command)) {
        let is_run = !matches!(command.certainty, Certainty::Skipped(_)) && !command.is_unfinished;
        if is_run && (is_tool(&command.program()) || (dialect == Dialect::Docker && is_setting(command))) {
            let file = saved_file(command).map(|file| format!(" {}", shell_word(file))).unwrap_or_default();
            commands.push(Command { output: None, ..command.clone() }.for_shell() + &file);
        } else if !is_setting(command) && command.program() != "set" {
            is_in_doubt = true;
        }
        is_in_doubt |= command.certainty == Certainty::Conditional;
    }
    commands.extend(is_in_doubt.then(|| MASK.to_owned()));
    let mut written = String::new();
    for command in commands {
        written += if written.is_empty() {
            ""
        } else if written.ends_with("\nEOF") {
            "\n"
        } else {
            "; "
        };
        written += &command;
    }
    // The lines after it keep their numbers, if there is room.
    let lines = text[passage.span.bytes()].matches('\n').count().saturating_sub(written.matches('\n').count());
    let has_tail = written.ends_with("\nEOF") && !text[passage.span.bytes().end..].starts_with(['\r', '\n']);
    written + &"\n".repeat(lines.max(usize::from(has_tail)))
}
