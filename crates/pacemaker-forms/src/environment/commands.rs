//! The pcs commands that set up Corosync's quorum and SBD.

use base::span::Span;
use base::words::is_among;
use pacemaker_cib::environment::{Origin, QUORUM, SBD, Settings};

use super::keys::is_valid;
use crate::text::{Read, Unread, Word, Words};

/// What pcs turns off when it adds a quorum device, and what it forgets of an earlier device.
const REPLACED_BY_DEVICE: [&str; 7] = [
    "quorum.two_node", "quorum.auto_tie_breaker", "quorum.last_man_standing", "quorum.device.votes",
    "quorum.device.net.algorithm", "quorum.device.net.tie_breaker", "quorum.device.heuristics.mode",
];

/// What follows the nodes in `pcs cluster setup`. Before pcs 0.10, the options of quorum are flags.
pub(crate) fn cluster_setup(
    settings: &mut Settings,
    words: &mut Words<'_>,
    flags: &[(&str, Option<Word>)],
    span: Span,
) -> Read<()> {
    settings.set(Origin::Commands, QUORUM, "1", span);
    for (flag, value) in flags {
        set(
            settings,
            &format!("quorum.{}", flag.trim_start_matches('-')),
            value.as_ref().map_or("", |it| &it.text),
            span,
        )?;
    }
    while words.take_if(&|word| word != "quorum").is_some() {}
    words.eat("quorum");
    pairs(settings, "quorum.", words, span)
}

/// What follows `pcs quorum`.
pub(crate) fn quorum(settings: &mut Settings, words: &mut Words<'_>, span: Span) -> Read<()> {
    match words.any("a subcommand")?.text.as_str() {
        "update" => pairs(settings, "quorum.", words, span)?,
        "expected-votes" => set(settings, "runtime.expected_votes", &words.any("a number")?.text, span)?,
        "device" => device(settings, words, span)?,
        "unblock" => return Unread::because("it gives quorum for the moment, which a what-if can do"),
        _ => return Unread::because("whynode does not know this pcs command"),
    }
    words.finish()
}

fn device(settings: &mut Settings, words: &mut Words<'_>, span: Span) -> Read<()> {
    match words.any("a subcommand")?.text.as_str() {
        "status" => {}
        "remove" | "delete" => settings.set(Origin::Commands, "quorum.device.model", "", span),
        "heuristics" => {
            words.any("a subcommand")?;
            settings.set(Origin::Commands, "quorum.device.heuristics.mode", "", span);
        }
        verb @ ("add" | "update") => {
            if verb == "add" {
                for key in REPLACED_BY_DEVICE {
                    settings.set(Origin::Commands, key, "", span);
                }
                settings.set(Origin::Commands, "quorum.device.model", "net", span);
                settings.set(Origin::Commands, QUORUM, "1", span);
            }
            pairs(settings, "quorum.device.", words, span)?;
            while let Some(part) = words.take_if(&|word| is_among(word, &["model", "heuristics"])) {
                words.eat("net");
                let prefix = if part.is("model") { "quorum.device.net." } else { "quorum.device.heuristics." };
                pairs(settings, prefix, words, span)?;
            }
        }
        _ => return Unread::because("whynode does not know this pcs command"),
    }
    Ok(())
}

/// What follows `pcs stonith sbd`.
pub(crate) fn sbd(
    settings: &mut Settings,
    words: &mut Words<'_>,
    flags: &[(&str, Option<Word>)],
    span: Span,
) -> Read<()> {
    match words.any("a subcommand")?.text.as_str() {
        "disable" => settings.set(Origin::Commands, SBD, "", span),
        "enable" => {
            let is_device = |name: &str| name.trim_start_matches('-') == "device";
            let has_disks = flags.iter().any(|(flag, _)| is_device(flag))
                || words.rest().iter().filter_map(Word::pair).any(|(name, _)| is_device(name));
            settings.set(Origin::Commands, SBD, "1", span);
            settings.set(Origin::Commands, "SBD_DEVICE", if has_disks { "some" } else { "" }, span);
            pairs(settings, "", words, span)?;
        }
        _ => return Unread::because("whynode does not know this pcs command"),
    }
    words.finish()
}

fn pairs(settings: &mut Settings, prefix: &str, words: &mut Words<'_>, span: Span) -> Read<()> {
    while let Some((name, value)) = words.pair() {
        set(settings, &format!("{prefix}{name}"), &value.text, span)?;
    }
    Ok(())
}

pub(crate) fn set(settings: &mut Settings, key: &str, value: &str, span: Span) -> Read<()> {
    match is_valid(key, value) {
        Some(true) => settings.set(Origin::Commands, key, value, span),
        Some(false) => return Unread::because("one of its options cannot have such a value"),
        None => {}
    }
    Ok(())
}
