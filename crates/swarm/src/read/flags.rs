//! The flags of `docker service create` and `docker service update`.
//!
//! Every flag must be known, since the first word that belongs to none is the image, or the service.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{is_among, nearest};

use crate::model::service::Written;
use crate::read::duration::parse_duration;
use crate::read::settings::{Kind, SETTINGS, Setting};
use crate::read::variables::{VariableUse, unknown_at};

/// These steer the client, and change nothing.
const CLIENT_SWITCHES: &[&str] = &["detach", "help", "no-resolve-image", "quiet", "with-registry-auth"];
/// With the [`SETTINGS`], these are all that both commands have.
const SHARED: &[&str] = &[
    "endpoint-mode", "limit-cpu", "limit-memory", "log-driver", "max-concurrent", "memory-swap", "memory-swappiness",
    "no-healthcheck", "replicas", "replicas-max-per-node", "reserve-cpu", "reserve-memory", "restart-condition",
    "restart-max-attempts", "restart-window", "rollback-delay", "rollback-failure-action",
    "rollback-max-failure-ratio", "rollback-monitor", "rollback-order", "rollback-parallelism", "update-delay",
    "update-failure-action", "update-max-failure-ratio", "update-monitor", "update-order", "update-parallelism",
];
const COLLECTIONS: &[&str] = &["constraint", "generic-resource", "label", "mount", "placement-pref", "publish"];
/// Collections that `docker service update` takes as `docker service create` does.
const WITHOUT_ENDINGS: &[&str] = &["cap-add", "cap-drop", "log-opt"];
const ONLY_CREATE: &[&str] = &["env-file", "mode", "name"];
const ONLY_UPDATE: &[&str] = &["args", "force", "image", "rollback"];
const DURATIONS: &[&str] = &["restart-window", "rollback-delay", "rollback-monitor", "update-delay", "update-monitor"];
/// With a value that is not known, any answer would be a guess.
const DECIDING: &[&str] = &["constraint", "placement-pref", "log-driver", "restart-condition"];
const SHORT_FLAGS: [(char, &str); 8] = [
    ('d', "detach"),
    ('e', "env"),
    ('l', "label"),
    ('p', "publish"),
    ('q', "quiet"),
    ('t', "tty"),
    ('u', "user"),
    ('w', "workdir"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occasion {
    Create,
    Update,
}

#[derive(Clone, Debug)]
pub(super) struct Flag {
    /// Without the `-add` or `-rm` of a collection.
    pub name: &'static str,
    pub removes: bool,
    /// `true`, for a switch that has none.
    pub value: Written,
    /// Whether every variable in the value has one.
    pub is_known: bool,
}

pub(super) fn refused(span: Span, cause: &str) -> Diagnostic {
    Diagnostic::error("swarm-command-refused", span, format!("docker would refuse this command: {cause}"))
}

/// Whether a flag takes no value, unless it is attached.
pub fn is_switch(flag: &str) -> bool {
    is_among(flag, CLIENT_SWITCHES)
        || matches!(flag, "force" | "no-healthcheck" | "rollback" | "prune")
        || Setting::named(flag).is_some_and(|setting| setting.kind == Kind::Switch)
}

pub(super) fn is_true(word: &str) -> bool {
    matches!(word, "1" | "t" | "T" | "true" | "True" | "TRUE")
}

/// The flags, and the other words. In `docker service create`, all that follows the image is the container's.
pub(super) fn split<'a>(
    words: &'a [Written],
    occasion: Occasion,
    uses: &[VariableUse],
) -> Result<(Vec<Flag>, Vec<&'a Written>), Diagnostic> {
    let (mut flags, mut operands, mut words) = (Vec::new(), Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let is_wholly_unknown = word.text.is_empty() || word.text.starts_with("$(");
        if word.text == "--" {
            break;
        } else if let (true, 1.., Some(unknown)) = (is_wholly_unknown, words.len(), unknown_at(uses, word.span)) {
            // It could be flags as well as the image.
            return Err(unknown);
        } else if word.text == "-" || !word.text.starts_with('-') {
            operands.push(word);
            if occasion == Occasion::Create {
                break;
            }
            continue;
        }
        for (written, attached) in spelled_out(word)? {
            let (name, removes) =
                look_up(written, occasion).ok_or_else(|| no_such_flag(written, occasion, word.span))?;
            let attached = attached.or(is_switch(name).then_some("true")).map(|text| Written::new(text, word.span));
            let value = attached.or_else(|| words.next().cloned());
            let value = value.ok_or_else(|| refused(word.span, &format!("--{written} needs a value")))?;
            let unknown = unknown_at(uses, value.span);
            let is_duration =
                is_among(name, DURATIONS) || Setting::named(name).is_some_and(|it| it.kind == Kind::Duration);
            match unknown {
                Some(unknown) if is_among(name, DECIDING) && value.text.contains("$(") => return Err(unknown),
                _ if is_duration && parse_duration(&value.text).is_none() => {
                    let cause = format!("--{written}: '{}' is not a duration such as 10s", value.text);
                    return Err(refused(value.span, &cause));
                }
                _ if is_among(name, CLIENT_SWITCHES) => {}
                _ => flags.push(Flag { name, removes, value, is_known: unknown.is_none() }),
            }
        }
    }
    operands.extend(words);
    Ok((flags, operands))
}

/// The long names of the flags in a word, each with its value if that is attached.
fn spelled_out(word: &Written) -> Result<Vec<(&str, Option<&str>)>, Diagnostic> {
    if let Some(long) = word.text.strip_prefix("--") {
        return Ok(vec![long.split_once('=').map_or((long, None), |(flag, value)| (flag, Some(value)))]);
    }
    let mut flags = Vec::new();
    for (at, letter) in word.text.char_indices().skip(1) {
        let Some(&(_, flag)) = SHORT_FLAGS.iter().find(|(short, _)| *short == letter) else {
            return Err(refused(word.span, &format!("there is no flag -{letter}")));
        };
        let rest = &word.text[at + 1..];
        let attached = rest.strip_prefix('=').or((!is_switch(flag) && !rest.is_empty()).then_some(rest));
        flags.push((flag, attached));
        if attached.is_some() {
            break;
        }
    }
    Ok(flags)
}

/// Each flag's name, and whether it takes the endings `-add` and `-rm`.
fn names(occasion: Occasion) -> impl Iterator<Item = (&'static str, bool)> {
    let updates = occasion == Occasion::Update;
    let settings = SETTINGS.iter().filter(|setting| !setting.flag.is_empty() && !is_among(setting.flag, ONLY_UPDATE));
    let settings =
        settings.map(move |it| (it.flag, updates && it.kind.is_collection() && !is_among(it.flag, WITHOUT_ENDINGS)));
    let plain = [CLIENT_SWITCHES, SHARED, if updates { ONLY_UPDATE } else { ONLY_CREATE }].into_iter().flatten();
    COLLECTIONS.iter().map(move |&name| (name, updates)).chain(settings).chain(plain.map(|&name| (name, false)))
}

/// The flag's name, and whether it removes.
fn look_up(written: &str, occasion: Occasion) -> Option<(&'static str, bool)> {
    names(occasion).find_map(|(name, has_endings)| match (written.strip_prefix(name)?, has_endings) {
        ("", false) | ("-add", true) => Some((name, false)),
        ("-rm", true) => Some((name, true)),
        _ => None,
    })
}

fn no_such_flag(written: &str, occasion: Occasion, span: Span) -> Diagnostic {
    let spellings = |(name, has_endings)| {
        if has_endings { &["-add", "-rm"][..] } else { &[""] }.iter().map(move |ending| format!("{name}{ending}"))
    };
    let known: Vec<String> = names(occasion).flat_map(spellings).collect();
    let of_other_command = |name: &&str| name.trim_end_matches("-add") == written.trim_end_matches("-add");
    let known = || known.iter().map(String::as_str);
    let refusal = refused(span, &format!("there is no flag --{written}"));
    match known().find(of_other_command).or_else(|| nearest(written, known())) {
        Some(near) => refusal.with_remedy(format!("Did you mean --{near}?")),
        None => refusal,
    }
}
