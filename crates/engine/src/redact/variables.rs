//! Swarm's values that refer to variables, and those that have parts: pairs, constraints, mounts and errors.
//!
//! Each function gives what takes the place of a text, unless it stays.

use base::privacy::{Setting, credentials_in, is_built_in_key, is_public, public_task_error};
use swarm::model::constraint::{Constraint, Malformed};

use super::judge::{Judge, MASK, ValuePlace, ValueUse};

/// Whether `$NAME` in a text stands for a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dollars {
    Expanded,
    Literal,
}

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// Whether a name is written as those of variables usually are.
pub(super) fn is_usual_name(name: &str) -> bool {
    let is_one_case = !name.contains(char::is_lowercase) || (!name.contains(char::is_uppercase) && name.contains('_'));
    name.starts_with(char::is_alphabetic) && name_length(name) == name.len() && is_one_case
}

/// The variables that a text refers to.
pub(super) fn references(text: &str) -> impl Iterator<Item = &str> {
    let afters = text.split("$$").flat_map(|piece| piece.split('$').skip(1));
    afters.map(|after| after.trim_start_matches('{')).map(|it| &it[..name_length(it)]).filter(|name| !name.is_empty())
}

/// The name, the operator and the rest, if a text is one reference and no more, as `${TAG:-latest}` is.
fn whole_reference(text: &str) -> Option<(&str, &str, &str)> {
    let after = text.strip_prefix('$')?;
    let Some(inner) = after.strip_prefix('{') else {
        // A password that begins with a dollar sign is more likely than a variable in mixed case.
        return is_usual_name(after).then_some((after, "", ""));
    };
    let inner = inner.strip_suffix('}').filter(|inner| !inner.contains('}'))?;
    let (name, rest) = inner.split_at(name_length(inner));
    let operator =
        [":-", "-", ":?", "?"].into_iter().find(|it| rest.starts_with(it)).or(rest.is_empty().then_some(""))?;
    Some((name, operator, &rest[operator.len()..]))
}

pub(super) struct SwarmValues<'a> {
    pub judge: &'a mut Judge,
    pub dollars: Dollars,
}

impl SwarmValues<'_> {
    /// A text that placement reads, and so the variables in it too. A command that a shell would run in it goes.
    pub(super) fn public(&mut self, text: &str) -> Option<String> {
        if self.dollars == Dollars::Literal {
            return None;
        }
        references(text).for_each(|name| self.judge.note_read(ValuePlace::Variable, name));
        self.without_command(text)
    }

    pub(super) fn image(&mut self, text: &str) -> Option<String> {
        let Some(credentials) = credentials_in(text) else { return self.public(text) };
        let rest = &text[credentials.len()..];
        self.public(rest);
        self.value(ValuePlace::Field, "image", credentials).map(|new| new + rest)
    }

    fn without_command(&mut self, text: &str) -> Option<String> {
        let (before, command) = text.split_once("$(")?;
        let after = command.rsplit_once(')').map_or("", |(_, after)| after);
        self.judge.removes("arguments").then(|| format!("{before}$({MASK}){after}"))
    }

    /// A value that stays only if the policy or the user says so. A reference is a name, and stays.
    pub(super) fn value(&mut self, place: ValuePlace, name: &str, text: &str) -> Option<String> {
        if self.dollars == Dollars::Literal {
            return self.judge.value(place, name, text);
        }
        let Some((variable, operator, rest)) = whole_reference(text) else {
            if place == ValuePlace::NodeLabel
                && references(text).next().is_some()
                && self.judge.is_compared(place, name)
            {
                self.judge.note_compared(place, name, ValueUse::Assembled, None);
                return self.public(text);
            }
            return self.judge.value(place, name, &text.replace("$$", "$"));
        };
        match place {
            ValuePlace::NodeLabel if self.judge.is_compared(place, name) => {
                self.judge.note_compared(place, name, ValueUse::Equality, Some((ValuePlace::Variable, variable)));
            }
            ValuePlace::Variable => self.judge.note_value(place, name, text),
            _ => {}
        }
        let (place, name) = if operator.ends_with('?') { (ValuePlace::Field, "description") } else { (place, name) };
        self.judge.value(place, name, rest).map(|new| format!("${{{variable}{operator}{new}}}"))
    }

    /// `name=value`, or a name alone.
    pub(super) fn pair(&mut self, place: ValuePlace, text: &str) -> Option<String> {
        match text.split_once('=') {
            Some((name, value)) if !name.contains(char::is_whitespace) => {
                if place == ValuePlace::NodeLabel {
                    self.public(name);
                }
                self.value(place, name, value).map(|new| format!("{name}={new}"))
            }
            None if place == ValuePlace::NodeLabel => self.public(text),
            None if is_usual_name(text) || (place != ValuePlace::Environment && text.contains('.')) => None,
            _ => self.value(ValuePlace::Field, "words", text),
        }
    }

    /// A constraint, or what a service is spread by.
    pub(super) fn constraint(&mut self, text: &str) -> Option<String> {
        let (key, rest) = text.split_at(text.find(['=', '!']).unwrap_or(text.len()));
        let value = rest.trim_start_matches(['=', '!']).trim();
        let key = key.trim();
        if key.contains('$') || is_built_in_key(key) {
            return self.public(text);
        }
        // A key with a mistake in its prefix is still meant for the label.
        let prefixes = ["node.labels.", "engine.labels.", "node.label.", "labels.", "node."];
        let prefix =
            prefixes.into_iter().find(|it| key.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)));
        let label = &key[prefix.map_or(0, str::len)..];
        // The end of a key in base64 reads as a comparison too.
        if prefix.is_none() && value.trim_matches(['"', '\'']).is_empty() && !is_public(Setting::Compared, "", key) {
            return self.judge.value(ValuePlace::Field, "words", key).map(|new| new + rest);
        }
        let usage = if rest.is_empty() { ValueUse::Order } else { ValueUse::Equality };
        self.judge.note_compared(ValuePlace::NodeLabel, label, usage, None);
        let mut new = self.value(ValuePlace::NodeLabel, label, value)?;
        // Swarm refuses a value in quotes, as it did the original.
        if !value.contains('$') && matches!(Constraint::parse(text), Err(Malformed::Value(_))) {
            new = format!("\"{new}\"");
        }
        Some(format!("{}{new}", &text[..text.trim_end().len() - value.len()]))
    }

    /// The source of a mount. A volume's name stays, and of a path on the host only that it is one.
    pub(super) fn source(&mut self, text: &str) -> Option<String> {
        let is_path = text.starts_with(['.', '/', '~', '\\']) || text.contains(":\\");
        if is_path {
            self.judge.value(ValuePlace::Field, "source", text).map(|new| format!("/{new}"))
        } else {
            self.public(text)
        }
    }

    /// Why a task waits or has failed. The scheduler's own words stay.
    pub(super) fn error(&mut self, text: &str) -> Option<String> {
        if public_task_error(text) == Some(text) { None } else { self.judge.value(ValuePlace::Field, "error", text) }
    }

    /// The value of a variable. One that placement reads may hold a constraint, or the flags of a command.
    pub(super) fn variable(&mut self, name: &str, text: &str) -> Option<String> {
        if let Some(new) = self.value(ValuePlace::Variable, name, text) {
            Some(new)
        } else if text.starts_with('-') {
            super::docker::redact_flags(text, self.judge)
        } else if text.contains(".labels.") {
            self.constraint(text)
        } else {
            self.without_command(text)
        }
    }
}
