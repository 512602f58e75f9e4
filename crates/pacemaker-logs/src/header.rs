//! What stands between a line's time and its message.
//!
//! The formats differ in the order and the brackets of the same few things: host, daemon, process, level and function.

use crate::Daemon;

const LEVELS: [&str; 12] =
    ["notice", "info", "warning", "warn", "error", "err", "crit", "alert", "emerg", "debug", "trace", "-"];
/// Before the daemon there can be a process, a host and a facility.
const MOST_WORDS_BEFORE: usize = 3;

pub(crate) struct Header<'a> {
    pub host: Option<&'a str>,
    pub daemon: Daemon,
    pub message: &'a str,
}

/// Nothing for the line of any other program.
pub(crate) fn read(text: &str) -> Option<Header<'_>> {
    let (mut host, mut rest) = (None, text);
    for _ in 0..=MOST_WORDS_BEFORE {
        let (word, after) = next_word(rest)?;
        let program = word.split(['[', ':']).next()?;
        if let Some(daemon) = daemon_named(program) {
            return Some(Header { host, daemon, message: message(&rest.trim_start()[program.len()..])? });
        }
        if word.ends_with(':') {
            return None;
        }
        // Corosync's own file can lack both host and daemon.
        if matches!(word, "[TOTEM" | "[MAIN" | "[KNET" | "[QUORUM]") {
            return Some(Header { host, daemon: Daemon::Corosync, message: message(rest)? });
        }
        if host.is_none() && is_name(word) && !is_level(word) {
            host = Some(word);
        }
        rest = after;
    }
    None
}

fn next_word(text: &str) -> Option<(&str, &str)> {
    text.trim_start().split_once([' ', '\t'])
}

fn daemon_named(program: &str) -> Option<Daemon> {
    Some(match program {
        "pacemaker-controld" | "crmd" => Daemon::Controller,
        "pacemaker-schedulerd" | "pengine" => Daemon::Scheduler,
        "pacemaker-fenced" | "stonith-ng" | "stonithd" => Daemon::Fencer,
        "pacemaker-execd" | "lrmd" | "pacemaker-remoted" | "pacemaker_remoted" => Daemon::Executor,
        "pacemakerd" => Daemon::Launcher,
        // Corosync 2 writes the level hard against its name.
        _ if program.strip_prefix("corosync").is_some_and(|rest| rest.is_empty() || is_level(rest)) => Daemon::Corosync,
        _ => return None,
    })
}

fn message(mut text: &str) -> Option<&str> {
    loop {
        text = text.trim_start_matches([' ', '\t', ':']);
        let (word, after) = next_word(text).unwrap_or((text, ""));
        text = match word.strip_suffix(':') {
            _ if text.starts_with('[') => text.split_once(']')?.1,
            _ if text.starts_with('(') => text.split_once(')')?.1,
            Some(label) if is_level(label) || is_function(label) => after,
            None if is_level(word) || (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())) => after,
            // Pacemaker's own file adds particulars after a bar, and syslog does not.
            _ => return text.split(" | ").next().map(str::trim_end),
        };
    }
}

fn is_level(word: &str) -> bool {
    LEVELS.iter().any(|level| level.eq_ignore_ascii_case(word))
}

fn is_function(word: &str) -> bool {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    word == "main" || (is_plain && word.contains('_'))
}

/// Whether this can be the name of a node or a resource. No other text is ever taken from a line.
pub(crate) fn is_name(word: &str) -> bool {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'));
    is_plain && (1..=255).contains(&word.len())
}
