//! crmsh's commands: on a command line, in a session, or in a file that it loads.

mod configure;
mod definitions;
mod management;
mod references;

use base::Text;
use base::words::is_among;
use input::script::Command;
use input::tools::{CRM_FLAGS_WITH_VALUE, REPORTS, crm_level};

use self::definitions::{define, load};
use super::statements::KEYWORDS;
use crate::commands::{Applied, Editor, Fault};
use crate::text::{Statement, Word, Words};

/// How a statement reaches crmsh.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Delivery {
    /// It is checked and committed by itself.
    Alone,
    /// The same, but committed whatever `crm_verify` says.
    Forced,
    /// It may name what a later one defines.
    InSession,
    /// The same, from a session that may have been pasted with a listing after it.
    WithoutPrompt,
    /// It replaces what has its id, and crmsh adds nothing to it.
    Loaded,
}

struct Session<'a> {
    /// Empty at the top.
    level: Text,
    delivery: Delivery,
    /// `-F` answers yes to every question, which a script otherwise answers with no.
    is_forced: bool,
    /// What `load` reads as `-`.
    input: Option<&'a [Statement]>,
}

impl Session<'_> {
    fn at(level: &str, delivery: Delivery) -> Self {
        Session { level: level.into(), delivery, is_forced: false, input: None }
    }
}

/// Whether the lines after this command are typed at `crm configure`.
pub(crate) fn opens_session(command: &Command) -> bool {
    let last = command.words.last().map(|word| word.text()).unwrap_or_default();
    command.program() == "crm" && command.input.is_none() && crm_level(&last) == Some("configure")
}

pub(crate) fn run(editor: &mut Editor<'_>, arguments: &[Word], input: Option<&[Statement]>) -> Applied {
    let mut session = Session { input, ..Session::at("", Delivery::Alone) };
    let (mut words, mut reads_file) = (Words::new(arguments), false);
    editor.use_shadow(None);
    while let Some(flag) = words.take_if(&|word| word.starts_with('-')) {
        let value = words.take_if(&|_| is_among(&flag.text, CRM_FLAGS_WITH_VALUE));
        match flag.text.as_str() {
            "-F" | "--force" => (session.is_forced, session.delivery) = (true, Delivery::Forced),
            "-c" | "--cib" => editor.use_shadow(value.map(|name| name.text.as_str())),
            "-f" | "--file" => reads_file = true,
            _ => {}
        }
    }
    let outcome = line(editor, &mut session, words.rest());
    let is_session = words.is_empty() || !session.level.is_empty();
    match session.input.take() {
        Some(statements) if is_session && outcome.is_ok() => {
            session.delivery = Delivery::InSession;
            for statement in statements {
                run_statement(editor, &mut session, statement);
            }
        }
        Some(statements) => statements.iter().for_each(|statement| editor.draft.ignore("arguments", statement.span)),
        None if reads_file && !editor.premises.has_company => return Err(Fault::unread(FILE_NOT_GIVEN)),
        None => {}
    }
    outcome
}

const FILE_NOT_GIVEN: &str = "the statements that it takes in are not given";

pub(crate) fn run_typed(editor: &mut Editor<'_>, level: &str, statement: &Statement) {
    run_statement(editor, &mut Session::at(level, Delivery::InSession), statement);
}

/// Statements that follow `crm configure` are typed, and any others are a listing or a file to load.
pub(crate) fn run_bare(editor: &mut Editor<'_>, statements: &[Statement], is_in_session: bool) {
    if is_in_session {
        let mut session = Session::at("configure", Delivery::WithoutPrompt);
        for statement in statements {
            run_statement(editor, &mut session, statement);
        }
    } else {
        editor.in_file(editor.shadow_in_use().as_deref(), &mut |editor| load(editor, statements));
    }
}

fn run_statement(editor: &mut Editor<'_>, session: &mut Session<'_>, statement: &Statement) {
    editor.span = statement.span;
    let outcome = if statement.is_unfinished {
        Err(Fault::unread("a quotation in it is never closed"))
    } else {
        line(editor, session, &statement.words)
    };
    editor.record(statement.span, outcome);
}

/// A line that names only a level enters it. Before a command, a level holds for that line.
fn line(editor: &mut Editor<'_>, session: &mut Session<'_>, all: &[Word]) -> Applied {
    let (mut words, mut level) = (Words::new(all), session.level.clone());
    if words.take_if(&|word| is_among(word, &["cd", "up", "end", "back", ".."])).is_some() {
        level.clear();
        words.take_if(&|word| word == ".." || word == "/");
    }
    while let Some(inner) =
        crm_level(words.peek()).filter(|it| level.is_empty() || (level == "configure" && *it == "cib"))
    {
        level = inner.into();
        words.take();
    }
    let Some(verb) = words.take() else {
        session.level = level;
        return Ok(());
    };
    if level == "cib" {
        return shadow(editor, &verb.text, &mut words);
    }
    let is_idle = is_among(&verb.text, &["commit", "quit", "exit", "bye", "ra", "options", "report"]);
    if is_among(&verb.text, REPORTS) || is_idle || is_among(&level, &["ra", "options", "history"]) {
        return pass_over(editor, &mut words);
    }
    let mut outcome = Ok(());
    editor.in_file(editor.shadow_in_use().as_deref(), &mut |editor| {
        outcome = match level.as_str() {
            "configure" => match completed(&verb.text, KEYWORDS) {
                Some(keyword) if keyword != "modgroup" => define(editor, keyword, &mut words, session.delivery),
                _ => configure::run(editor, session, &verb.text, &mut words),
            },
            "resource" => management::resource(editor, session, &verb.text, &mut words),
            "node" => management::node(editor, session, &verb.text, &mut words),
            "cluster" => management::cluster(editor, &verb.text, &mut words),
            "maintenance" => management::maintenance(editor, &verb.text, &mut words),
            _ => unknown(),
        };
    });
    outcome.map_err(|fault| fault.unless_read(words.is_empty()))
}

/// The name that a word is, or is the beginning of and no other's.
fn completed<'a>(word: &str, names: &[&'a str]) -> Option<&'a str> {
    let mut begun = names.iter().copied().filter(|name| word.len() > 2 && name.starts_with(word));
    names.iter().copied().find(|name| *name == word).or_else(|| begun.next().filter(|_| begun.next().is_none()))
}

/// The `cib` level, which keeps copies of the CIB.
fn shadow(editor: &mut Editor<'_>, verb: &str, words: &mut Words<'_>) -> Applied {
    let name = words.name_except(&[]).map(|name| name.text.clone());
    words.take_if(&|word| is_among(word, &["withstatus", "--force", "force"]));
    words.finish()?;
    match (verb, name) {
        ("new" | "reset", name) => {
            let name = name.unwrap_or_else(|| "temporary".into());
            editor.save_shadow(&name);
            editor.use_shadow(Some(&name));
        }
        ("use", name) => editor.use_shadow(name.as_deref().filter(|name| *name != "live")),
        ("commit", name) => return editor.push_shadow(&name.or(editor.shadow_in_use()).unwrap_or_default(), false),
        ("list" | "diff" | "delete", _) => {}
        _ => return unknown(),
    }
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "it is the outcome of a command")]
fn pass_over(editor: &mut Editor<'_>, words: &mut Words<'_>) -> Applied {
    editor.draft.ignore("arguments", Words::new(words.take_rest()).span());
    Ok(())
}

fn unknown<T>() -> Applied<T> {
    Err(Fault::unread("whynode does not know this command of crmsh"))
}
