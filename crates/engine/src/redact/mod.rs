//! Takes the secrets out of the input, and on request the names of hosts, without changing any answer.
//!
//! The text is edited in place, so its layout and wrappings stay. The result is then scheduled beside the original:
//! a renaming that changes an answer is given up for the next, and if none is left the user is told.

mod addresses;
mod cib;
mod commands;
mod digests;
mod edits;
mod homonyms;
mod hosts;
mod inline;
mod remarks;
mod renaming;
mod secrets;
mod stack;

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::split::{Parts, split};
use itertools::Itertools;
use report::{Document, File, Locator, Options, RedactOptions, Redaction, Scheduler};

use self::edits::Edits;
use self::hosts::Hosts;
use self::remarks::{free_text, remarks};
use self::renaming::Renaming;
use self::secrets::Secrets;
use crate::Session;

/// The decoded files, with the parts found in each.
struct Texts<'a> {
    texts: Vec<&'a str>,
    parts: Vec<Parts>,
}

impl<'a> Texts<'a> {
    fn new(texts: Vec<&'a str>) -> Result<Texts<'a>, Diagnostic> {
        let parts = (0..).zip(&texts).map(|(file, text)| split(text, FileId(file))).collect::<Result<_, _>>()?;
        Ok(Texts { texts, parts })
    }

    fn files(&self) -> impl Iterator<Item = (FileId, &'a str, &Parts)> {
        (0..).zip(&self.texts).zip(&self.parts).map(|((file, text), parts)| (FileId(file), *text, parts))
    }
}

/// Redacts the files of a locator. A file whose structure is broken is refused, as a secret in it could be missed.
pub(crate) fn redact(files: &Locator, options: &RedactOptions) -> Result<Redaction, Diagnostic> {
    let names: Vec<&str> = files.names().collect();
    let given = Texts::new((0..names.len()).map(|file| files.text(file)).collect())?;
    if let Err(refusal) = input::load(&given.texts)
        && matches!(refusal.code, "unrecognised-input" | "empty-input")
    {
        return Err(refusal);
    }
    let answer = answer(&given.texts);
    let mut secrets = Secrets::new(&given);
    let clean = without_secrets(&given, &mut secrets)?;
    let clean = Texts::new(clean.iter().map(String::as_str).collect())?;
    // Only now are all secrets known, and can be looked for where no name gives them away.
    let unechoed = without_echoes(&clean, &mut secrets)?;
    let clean = match &unechoed {
        Some(texts) => Texts::new(texts.iter().map(String::as_str).collect())?,
        None => clean,
    };
    let (removed, mut caveats) = (secrets.removed(), secrets.kept());

    let renamings = if options.rename {
        let hosts = Hosts::find(&clean);
        let homonyms = homonyms::find(&hosts, &clean);
        Renaming::candidates(hosts, &homonyms, &clean.texts)
    } else {
        vec![Renaming::default()]
    };
    let cibs = digests::Cibs::read(&given.texts);
    let mut chosen = None;
    for renaming in renamings {
        let renamed: Vec<String> = clean.files().map(|(_, text, parts)| renaming.apply(text, parts)).collect();
        let Ok(renamed) = Texts::new(renamed.iter().map(String::as_str).collect()) else { continue };
        let texts = digests::refresh(&cibs, &renamed);
        let is_faithful = answer.as_ref().is_none_or(|answer| {
            let expected = answer.iter().map(|line| renaming.rename(line).into_owned()).sorted().collect_vec();
            let actual = self::answer(&texts.iter().map(String::as_str).collect::<Vec<&str>>());
            actual.map(|lines| lines.iter().map(|line| renaming.rename_homonyms(line)).sorted().collect_vec())
                == Some(expected)
        });
        if is_faithful || chosen.is_none() {
            chosen = Some((texts, renaming, is_faithful));
        }
        if is_faithful {
            break;
        }
    }
    let unusable =
        || Diagnostic::error("cannot-rename", Span::NOWHERE, "renaming the hosts would leave this input unreadable");
    let (texts, renaming, is_faithful) = chosen.ok_or_else(unusable)?;
    if options.rename {
        caveats.extend(renaming.caveats());
    }
    if !is_faithful {
        caveats.push(
            "The result is not scheduled exactly as the original is. Compare the two before relying on it.".into(),
        );
    }
    let documents =
        names.iter().zip(texts).map(|(name, text)| Document { name: renaming.rename(name).into_owned(), text });
    let (setup, kept) = (options.setup.clone(), Vec::new());
    Ok(Redaction { files: documents.collect(), setup, removed, kept, renamed: renaming.pairs(), caveats })
}

fn without_secrets(given: &Texts<'_>, secrets: &mut Secrets) -> Result<Vec<String>, Diagnostic> {
    let mut texts = Vec::new();
    for (file, text, parts) in given.files() {
        let mut edits = Edits::default();
        parts.elements.iter().for_each(|root| cib::remove_secrets(root, secrets, &mut edits));
        stack::remove_secrets(file, text, parts, secrets, &mut edits)?;
        commands::remove_secrets(file, text, parts, secrets, &mut edits);
        for range in free_text(text, parts) {
            secrets.remove_inline(&text[range.clone()], range.start, &mut edits);
        }
        texts.push(edits.apply(text));
    }
    Ok(texts)
}

/// Nothing if no secret turns up again, which spares reading the texts once more.
fn without_echoes(clean: &Texts<'_>, secrets: &mut Secrets) -> Result<Option<Vec<String>>, Diagnostic> {
    if !secrets.can_echo() {
        return Ok(None);
    }
    let (mut texts, mut is_changed) = (Vec::new(), false);
    for (file, text, parts) in clean.files() {
        let mut edits = Edits::default();
        parts.elements.iter().for_each(|root| cib::remove_echoes(root, secrets, &mut edits));
        stack::remove_echoes(file, text, parts, secrets, &mut edits)?;
        commands::remove_echoes(file, text, parts, secrets, &mut edits);
        for bytes in remarks(text, parts) {
            secrets.remove_echoes(&text[bytes.clone()], bytes.start, &mut edits);
        }
        is_changed |= !edits.is_empty();
        texts.push(edits.apply(text));
    }
    Ok(is_changed.then_some(texts))
}

/// The scores and the plan, or Swarm's placement. Nothing if the input is not enough for an answer.
fn answer(texts: &[&str]) -> Option<Vec<String>> {
    let files: Vec<File> = texts.iter().map(|text| File::new("", *text)).collect();
    let session = Session::open(files, &Options { now: Some(0), ..Options::default() }).ok()?;
    if session.scheduler() == Scheduler::Swarm {
        return Some(vec![serde_json::to_string(&session.placement().ok()?.services).ok()?]);
    }
    let actions = session.plan().map(|plan| plan.actions).unwrap_or_default().into_iter();
    let actions =
        actions.map(|action| format!("{} {} {} {}", action.verb.label(), action.name, action.nodes, action.blocked));
    Some(session.scores().ok()?.lines().map(str::to_owned).chain(actions).collect())
}
