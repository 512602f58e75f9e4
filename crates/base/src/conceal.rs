//! How an answer words a value: as it is if [`crate::privacy`] allows that, and else not at all.

use std::borrow::Cow;

use crate::privacy::{Setting, is_built_in_key, is_number, is_public};

/// What stands in a sentence for a private value.
pub const HIDDEN: &str = "(hidden)";

/// What stands in a redacted file for text that has no value to compare. With a number, it stands for a value. It needs no
/// quotes in any form.
pub const MASK: &str = "redacted";

/// The value of a setting, or [`HIDDEN`].
pub fn value<'a>(setting: Setting, name: &str, value: &'a str) -> &'a str {
    if is_public(setting, name, value) { value } else { HIDDEN }
}

/// A value that a rule, a constraint or a spread preference compares, or [`HIDDEN`].
pub fn compared<'a>(name: &str, text: &'a str) -> &'a str {
    if is_public(Setting::Compared, name, text.trim()) { text } else { HIDDEN }
}

/// The value of an attribute of which a rule asks only whether it is set. That hides all but a count.
pub fn tested<'a>(name: &str, text: &'a str) -> &'a str {
    if is_number(text) { compared(name, text) } else { value(Setting::NodeAttribute, name, text) }
}

/// A Swarm constraint, sound or not, without its value if that is private.
pub fn constraint(text: &str) -> Cow<'_, str> {
    let Some(operator) = text.find(['=', '!', '<', '>', '~']) else { return text.into() };
    let key = text[..operator].trim();
    let operand = text[operator..].trim_start_matches(['=', '!', '<', '>', '~', ' ', '\t']);
    if is_built_in_key(key) || compared(key, operand) == operand {
        return text.into();
    }
    format!("{}{HIDDEN}", &text[..text.len() - operand.len()]).into()
}

pub fn image(name: &str) -> String {
    match crate::privacy::credentials_in(name) {
        Some(credentials) => format!("{HIDDEN}{}", &name[credentials.len()..]),
        None => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_keeps_all_but_a_private_value() {
        for text in ["node.labels.zone == eu-west-1a", "node.id!=k3Jd9sLq0aZx8Wm2Nc7Vb5Tr1", "node.labels.ssd"] {
            assert_eq!(constraint(text), text);
        }
        assert_eq!(constraint("node.labels.token == abc"), "node.labels.token == (hidden)");
        assert_eq!(constraint("node.labels.login=bob:pw@db"), "node.labels.login=(hidden)");
    }
}
