//! pcs command lines, with the effect that pcs 0.11 gives them. The words of 0.9, 0.10 and 0.12 are read too.

mod cluster;
mod constraints;
mod creation;
mod hierarchy;
mod locations;
mod operations;
mod resources;
mod settings;

use base::Text;
use base::limits::RULE_WORDS;
use base::words::is_among;
use input::element::Element;
use input::tools::REPORTS;

pub(crate) use self::constraints::check_addition;
use super::refusals;
use crate::commands::{Applied, Editor, Fault};
use crate::environment;
use crate::text::{Dialect, Lexer, Read, Unread, Word, Words, looks_like_score, nvpairs, read_expressions};

const FLAGS_WITH_VALUE: &[&str] =
    &["-f", "-u", "-p", "--group", "--before", "--after", "--name", "--node", "--corosync_conf", "--request-timeout"];

/// The other flags of the commands that edit the CIB. Any further one might change what they do.
const FLAGS: &[&str] = &[
    "--", "--agent-validation", "--all", "--autocorrect", "--autodelete", "--brief", "--debug", "--disabled",
    "--expired", "--force", "--full", "--future", "--master", "--monitor", "--no-default-ops", "--no-stop",
    "--no-strict", "--promoted", "--safe", "--skip-offline", "--strict", "--wait", "--yes", "--off",
];

/// A command's words, and its flags with their values.
struct PcsCommand<'a> {
    words: Words<'a>,
    flags: &'a [(&'a str, Option<Word>)],
    /// The file that its output goes to.
    output: Option<&'a str>,
}

impl PcsCommand<'_> {
    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(name, _)| *name == flag)
    }

    fn value(&self, flag: &str) -> Option<&Word> {
        self.flags.iter().find(|(name, _)| *name == flag)?.1.as_ref()
    }

    fn is_forced(&self) -> bool {
        self.has("--force")
    }

    fn eat_removal(&mut self) -> bool {
        self.words.eat("remove") || self.words.eat("delete")
    }

    /// The `name=value` words that end the command.
    fn closing_pairs(&mut self) -> Read<Vec<Element>> {
        let pairs = nvpairs(&mut self.words);
        self.words.finish().map(|()| pairs)
    }
}

pub(crate) fn run(editor: &mut Editor<'_>, arguments: &[Word], output: Option<&str>) -> Applied {
    let (mut plain, mut flags) = (Vec::new(), Vec::new());
    let mut arguments = Words::new(arguments);
    while let Some(word) = arguments.take() {
        match word.pair() {
            // Before 0.10, these flags did what the bare words now do.
            _ if is_among(&word.text, &["--clone", "--master"])
                && plain.get(1).is_some_and(|verb: &Word| verb.is("create")) =>
            {
                plain.push(word.part(&word.text[2..]));
            }
            _ if !word.text.starts_with('-') || looks_like_score(&word.text) => plain.push(word.clone()),
            Some((flag, value)) => flags.push((flag, Some(value))),
            None => flags.push((&word.text, arguments.take_if(&|_| is_among(&word.text, FLAGS_WITH_VALUE)).cloned())),
        }
    }
    let mut command = PcsCommand { words: Words::new(&plain), flags: &flags, output };
    let (file, mut outcome) = (command.value("-f").map(|file| file.text.clone()), Ok(()));
    editor.in_file(file.as_deref(), &mut |editor| outcome = dispatch(editor, &mut command));
    outcome.map_err(|fault| fault.unless_read(command.words.is_empty()))
}

fn dispatch(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>) -> Applied {
    let topic = command.words.take().map_or("", |word| word.text.as_str());
    let only_looks = ["--help", "-h", "--simulate"].iter().any(|flag| command.has(flag));
    if command.words.is_empty() || is_among(command.words.peek(), REPORTS) || only_looks {
        return pass_over(editor, command, "arguments");
    }
    let is_known = |(flag, _): &(&str, Option<Word>)| is_among(flag, FLAGS) || is_among(flag, FLAGS_WITH_VALUE);
    match topic {
        "cluster" => cluster::run(editor, command),
        "quorum" => Ok(environment::commands::quorum(&mut editor.draft.environment, &mut command.words, editor.span)?),
        "stonith" if command.words.eat("sbd") => match command.words.peek() {
            verb if is_among(verb, REPORTS) || is_among(verb, &["", "device", "watchdog"]) => {
                pass_over(editor, command, "arguments")
            }
            _ => Ok(environment::commands::sbd(
                &mut editor.draft.environment, &mut command.words, command.flags, editor.span,
            )?),
        },
        "alert" => pass_over(editor, command, "alerts"),
        "status" | "host" | "acl" | "pcsd" | "qdevice" | "client" => pass_over(editor, command, "arguments"),
        _ if !command.flags.iter().all(is_known) => Err(Fault::unread("whynode does not know one of its flags")),
        "resource" | "stonith" => resources::run(editor, topic, command),
        "constraint" => constraints::run(editor, command),
        "property" => settings::property(editor, command),
        "node" => settings::node(editor, command),
        "tag" => settings::tag(editor, command),
        _ => unknown(),
    }
}

/// Takes what is left of a command that has no bearing on placement.
#[expect(clippy::unnecessary_wraps, reason = "it is the outcome of a command")]
fn pass_over(editor: &mut Editor<'_>, command: &mut PcsCommand<'_>, subject: &'static str) -> Applied {
    command.words.take();
    editor.draft.ignore(subject, Words::new(command.words.take_rest()).span());
    Ok(())
}

/// A new resource that an older pcs took is kept, in doubt.
fn note_objection(editor: &mut Editor<'_>, resource: &str, command: &PcsCommand<'_>) {
    if let Some(objection) = editor.lineage(resource).into_iter().find_map(refusals::objection)
        && !command.is_forced()
    {
        editor.doubt(&format!("this is applied, though today's pcs refuses it: {objection}"));
    }
}

fn unknown<T>() -> Applied<T> {
    Err(Fault::unread("whynode does not know this pcs command"))
}

/// The stem, or the first of `stem-1`, `stem-2` and so on that is free.
fn unused_id(editor: &Editor<'_>, stem: &str) -> Text {
    let stem: Text = stem.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')).collect();
    if !editor.has_id(&stem) {
        return stem;
    }
    let suffix = |item: &Element| item.id().strip_prefix(stem.as_str())?.strip_prefix('-')?.parse::<usize>().ok();
    let items = ["constraints", "resources"].into_iter().flat_map(|section| editor.items(section));
    let mut taken: Vec<usize> =
        items.flat_map(|item| item.children_named("rule").chain([item])).filter_map(suffix).collect();
    taken.sort_unstable();
    let free = taken.into_iter().fold(1, |free, number| free + usize::from(number == free));
    format!("{stem}-{free}").into()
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
