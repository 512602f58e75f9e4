//! pcs command lines, applied in order to an empty cluster.

mod constraints;
mod resources;
mod settings;

use base::diagnostic::Diagnostic;
use base::limits::{self, RULE_WORDS};
use base::span::{FileId, Span};
use base::words::is_among;
use input::cut_short;
use input::element::Element;

pub(crate) use self::constraints::settle_moves;
use crate::text::{Dialect, Draft, Lexer, Read, Statement, Unread, Word, Words, is_score, named, read_expressions};
use crate::{TextReading, environment};

/// Subcommands that only report.
const REPORTS: &[&str] = &[
    "config", "show", "status", "list", "describe", "ref", "relations", "standards", "providers", "agents", "history",
];
const SBD_CHORES: &[&str] = &["device", "watchdog"];
const FLAGS_WITH_VALUE: &[&str] =
    &["-f", "-u", "-p", "--group", "--before", "--after", "--name", "--node", "--corosync_conf", "--request-timeout"];

/// A command's words, and its flags with their values.
struct PcsCommand<'a> {
    words: Words<'a>,
    flags: &'a [(&'a str, Option<Word>)],
    span: Span,
}

impl PcsCommand<'_> {
    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(name, _)| *name == flag)
    }

    fn value(&self, flag: &str) -> Option<&Word> {
        self.flags.iter().find(|(name, _)| *name == flag)?.1.as_ref()
    }
}

/// A `<cib>` with a configuration and no status, and findings for all that could not be read.
pub(crate) fn read(text: &str, file: FileId) -> Result<TextReading, Diagnostic> {
    let mut draft = Draft::new(super::EXPORT_COMMAND);
    let statements = Lexer::new(text, 0..text.len(), file, Dialect::Pcs).statements(limits::COMMAND_WORDS)?;
    for (position, statement) in statements.iter().enumerate() {
        let mut words = Words::new(&statement.words);
        while words.take_if(&|word| word == "sudo" || word.starts_with('-')).is_some() {}
        if !words.rest().first().is_some_and(is_pcs) {
            draft.record(statement.span, Unread::because("it is not a pcs command"));
        } else if !statement.is_unfinished {
            run_statement(&mut draft, statement, words.rest(), text);
        } else if position + 1 == statements.len() {
            return Err(cut_short(statement.span, "its last command is not finished"));
        } else {
            draft.record(statement.span, Unread::because("a quotation in it is never closed"));
        }
    }
    settings::settle(&mut draft);
    draft.finish()
}

fn is_pcs(word: &Word) -> bool {
    word.text == "pcs" || (word.text.starts_with('/') && word.text.ends_with("bin/pcs"))
}

/// A second `pcs` in a statement starts another command: the line break before it was lost.
fn run_statement(draft: &mut Draft, statement: &Statement, words: &[Word], text: &str) {
    for command in words.chunk_by(|_, next| !is_pcs(next)) {
        let command = command.split_last().filter(|(last, _)| last.is("sudo")).map_or(command, |(_, rest)| rest);
        let mut span = Words::new(command).span();
        span.end += u32::from(text[span.bytes().end..].starts_with(['"', '\'']));
        let outcome = run(draft, &command[1..], span);
        draft.record(span, outcome);
    }
    if let Some(span) = statement.substitutions.first().map(|first| first.span) {
        let message = "a shell would replace the variable or command here, which is read as it stands";
        draft.note(Diagnostic::warning("shell-expansion", span, message).with_remedy("Write the value out."));
    }
}

fn run(draft: &mut Draft, arguments: &[Word], span: Span) -> Read<()> {
    let (mut plain, mut flags) = (Vec::new(), Vec::new());
    let mut arguments = Words::new(arguments);
    let is_redirection = |word: &str| word.trim_start_matches(['1', '2', '&']).starts_with(['>', '|']);
    while let Some(word) = arguments.take_if(&|word| !is_redirection(word)) {
        match word.pair() {
            // Before 0.10, these flags did what the bare words now do.
            _ if is_among(&word.text, &["--clone", "--master"])
                && plain.get(1).is_some_and(|verb: &Word| verb.is("create")) =>
            {
                plain.push(word.part(&word.text[2..]));
            }
            _ if !word.text.starts_with('-') || is_score(&word.text) => plain.push(word.clone()),
            Some((flag, value)) => flags.push((flag, Some(value))),
            None => flags.push((&word.text, arguments.take_if(&|_| is_among(&word.text, FLAGS_WITH_VALUE)).cloned())),
        }
    }
    let command = &mut PcsCommand { words: Words::new(&plain), flags: &flags, span };
    let topic = command.words.take().map_or("", |word| word.text.as_str());
    let after_verb = Words::new(command.words.rest().get(1..).unwrap_or_default()).span();
    if command.words.is_empty() || is_among(command.words.peek(), REPORTS) {
        draft.ignore("arguments", after_verb);
        return Ok(());
    }
    match topic {
        "quorum" => environment::commands::quorum(&mut draft.environment, &mut command.words, span),
        "stonith" if command.words.eat("sbd") => {
            if command.words.is_empty()
                || is_among(command.words.peek(), REPORTS)
                || is_among(command.words.peek(), SBD_CHORES)
            {
                draft.ignore("arguments", Words::new(command.words.rest().get(1..).unwrap_or_default()).span());
                return Ok(());
            }
            environment::commands::sbd(&mut draft.environment, &mut command.words, command.flags, span)
        }
        "resource" | "stonith" => resources::run(draft, topic, command),
        "constraint" => constraints::run(draft, command),
        "property" => settings::property(draft, command),
        "node" => settings::node(draft, command),
        "cluster" => settings::cluster(draft, command),
        "tag" if command.words.eat("create") => tag(draft, command),
        "status" | "host" | "alert" | "acl" | "pcsd" | "qdevice" => {
            draft.ignore(if topic == "alert" { "alerts" } else { "arguments" }, after_verb);
            Ok(())
        }
        _ => unknown(),
    }
}

fn unknown<T>() -> Read<T> {
    Unread::because("whynode does not know this pcs command")
}

fn tag(draft: &mut Draft, command: &mut PcsCommand<'_>) -> Read<()> {
    let mut tag = named("tag", command.words.name("an id")?, command.span);
    tag.children.extend(command.words.take_rest().iter().map(|member| named("obj_ref", member, member.span)));
    draft.add("tags", tag);
    Ok(())
}

/// Fills the rule from the remaining words, or from the one word that holds them all.
fn rule_expressions(rule: &mut Element, words: &mut Words<'_>) -> Read<()> {
    let split;
    let mut words = match words.take_rest() {
        [whole] => {
            split = split_rule(whole)?;
            Words::new(&split)
        }
        several => Words::new(several),
    };
    read_expressions(rule, &mut words)?;
    words.finish()
}

fn split_rule(whole: &Word) -> Read<Vec<Word>> {
    let lexer = Lexer::new(&whole.text, 0..whole.text.len(), whole.span.file, Dialect::Rule);
    let mut words = lexer.words(RULE_WORDS).map_err(|refusal| Unread(refusal.message))?;
    for word in &mut words {
        word.span = whole.part(&whole.text[word.span.bytes()]).span;
        word.value_span = whole.part(&whole.text[word.value_span.bytes()]).span;
    }
    Ok(words)
}
