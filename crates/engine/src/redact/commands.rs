//! The secrets in `docker service create` lines that only the order of the words gives away.

use std::ops::Range;

use base::span::FileId;
use base::words::is_among;
use input::Source;
use input::shape::Shape;
use input::split::Parts;
use swarm::read::command::SWITCHES;

use super::edits::Edits;
use super::secrets::{ARGUMENT, PLACEHOLDER, Secrets, is_in_name};

const LABEL_FLAGS: &str = "-l --label --container-label --log-opt";

/// A word of a container's command with no more left than the name of a long flag. Nothing if it can stay.
pub(super) fn without_argument(word: &str) -> Option<String> {
    let name = word.split('=').next().unwrap_or_default();
    let clean = match name.starts_with("--") && name.chars().all(is_in_name) {
        _ if word.is_empty() || is_among(word, "CMD CMD-SHELL NONE") => return None,
        true if name == word => return None,
        true => format!("{name}={PLACEHOLDER}"),
        false => PLACEHOLDER.to_owned(),
    };
    Some(clean).filter(|clean| clean != word)
}

/// Removes the arguments after the image.
pub(super) fn remove_secrets(file: FileId, text: &str, parts: &Parts, secrets: &mut Secrets, edits: &mut Edits) {
    each_word(file, text, parts, &mut |word, bytes, role| {
        if let Some(clean) = without_argument(word).filter(|_| role == Role::Argument) {
            secrets.count(ARGUMENT);
            edits.replace(bytes, clean);
        }
    });
}

pub(super) fn remove_echoes(file: FileId, text: &str, parts: &Parts, secrets: &mut Secrets, edits: &mut Edits) {
    each_word(file, text, parts, &mut |word, bytes, role| match role {
        Role::Label | Role::OtherCommand => secrets.remove_echoes(word, bytes.start, edits),
        Role::Setting | Role::Argument => secrets.note_echo_in_setting(word),
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A flag of Docker's, its value, or the image.
    Setting,
    Label,
    Argument,
    /// A word that is not after `service create`.
    OtherCommand,
}

/// What the next word of a command is.
#[derive(Clone, Copy)]
enum Expected {
    Verb,
    FlagOrImage,
    Value(Role),
    Argument,
}

impl Expected {
    /// The role of a word, and what follows it.
    fn take(self, previous: &str, word: &str) -> (Role, Expected) {
        match self {
            Expected::Verb if (previous, word) == ("service", "create") => (Role::Setting, Expected::FlagOrImage),
            Expected::Verb if is_among(word, "docker service") => (Role::Setting, self),
            Expected::Verb => (Role::OtherCommand, self),
            Expected::Value(role) => (role, Expected::FlagOrImage),
            Expected::Argument => (Role::Argument, self),
            Expected::FlagOrImage => {
                let word = word.trim_matches(['"', '\'']);
                let flag = word.split('=').next().unwrap_or_default();
                let role = if is_among(flag, LABEL_FLAGS) { Role::Label } else { Role::Setting };
                match word.strip_prefix('-') {
                    None => (Role::Setting, Expected::Argument),
                    Some(_) if flag != word || is_switch(flag) => (role, self),
                    Some(letters) if letters.starts_with('-') || after_switches(letters).len() == 1 => {
                        (Role::Setting, Expected::Value(role))
                    }
                    Some(_) => (role, self),
                }
            }
        }
    }
}

/// Whether this is a long flag that takes no value, or the `--` that ends the flags.
fn is_switch(flag: &str) -> bool {
    flag.strip_prefix("--").is_some_and(|name| name.is_empty() || is_among(name, SWITCHES))
}

/// What follows the short flags that take no value, in a word such as `-de`.
pub(super) fn after_switches(letters: &str) -> &str {
    letters.trim_start_matches(['d', 'i', 'q', 't'])
}

fn each_word(file: FileId, text: &str, parts: &Parts, visit: &mut dyn FnMut(&str, Range<usize>, Role)) {
    let mut stretches = parts.stretches.iter().filter(|stretch| stretch.shape == Shape::DockerCommands);
    let Some(Source { text: commands, .. }) = Source::of(text, file, &mut stretches) else { return };
    let (mut at, mut previous, mut expected) = (0, "", Expected::Verb);
    loop {
        at += gap(&commands[at..]);
        let rest = &commands[at..];
        let length = match rest.chars().next() {
            None => return,
            Some('#') => rest.find('\n').unwrap_or(rest.len()),
            Some('\n' | ';' | '&' | '|') => {
                expected = Expected::Verb;
                1
            }
            Some(_) => {
                let word = &rest[..word_length(rest)];
                let (role, next) = expected.take(previous, word);
                // Blanking a margin keeps the offsets, but may cut through one of the text's characters.
                if text.get(at..at + word.len()).is_some() {
                    visit(word, at..at + word.len(), role);
                }
                (previous, expected) = (word, next);
                word.len()
            }
        };
        at += length;
    }
}

/// The length of the space before a word, with the marks that continue a line in a shell, PowerShell or cmd.
pub(super) fn gap(text: &str) -> usize {
    let is_space = |c: char| c.is_whitespace() && c != '\n';
    let mut rest = text.trim_start_matches(is_space);
    while let Some(next) =
        rest.strip_prefix(['\\', '`', '^']).and_then(|it| it.trim_start_matches(is_space).strip_prefix('\n'))
    {
        // Mail may have quoted the line.
        rest = next.trim_start_matches(|c| is_space(c) || c == '>');
    }
    text.len() - rest.len()
}

/// The length of the shell's word that begins a text, with its quotes.
fn word_length(text: &str) -> usize {
    let mut closing = None;
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        match (closing, c) {
            (Some(end), _) if end == c => closing = None,
            (None, _) if at > 0 && (c.is_whitespace() || ";&|".contains(c) || gap(&text[at..]) > 0) => return at,
            (None | Some('"'), '\\') => _ = characters.next(),
            (None, '"' | '\'') => closing = Some(c),
            (None, '(') if text[..at].ends_with('$') => closing = Some(')'),
            _ => {}
        }
    }
    text.len()
}
