//! How the YAML of Ansible's `ha_cluster` role is told from a stack file's.

use crate::line::is_lowercase_key;

pub fn is_role_variable(name: &str) -> bool {
    name == "ha_cluster" || name.starts_with("ha_cluster_")
}

/// Whether a text sets one of the role's variables, or runs the role.
pub fn is_mentioned_in(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "ha_cluster").take(10_000).any(|at| {
        let (before, name) = text.split_at(at);
        let rest = name.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
        // A cluster or a resource may have such a name too, and be followed by a colon in a status.
        let begins_line =
            before.trim_end_matches([' ', '>', '-']).ends_with(['\n', ':', ']', '|']) && !before.ends_with("Group: ");
        let is_key = (begins_line || before.trim_start().is_empty() || before.ends_with('\t')) && rest.starts_with(':');
        is_key && is_role_variable(&name[..name.len() - rest.len()]) && !rest.starts_with(": migration-threshold")
            || ((before.ends_with("system-roles.") || before.ends_with("system_roles.")) && ends_value(rest))
    })
}

/// Whether the role's name before this is a value in YAML, and not a word in a sentence.
fn ends_value(rest: &str) -> bool {
    let after = rest.trim_start_matches(['"', '\'', ' ', '\t']);
    after.is_empty() || after.starts_with(['\r', '\n', '#', ',', ']', '}'])
}

/// Whether a playbook, a variables file or an inventory can begin with this line.
pub(crate) fn opens(line: &str) -> bool {
    is_lowercase_key(line.trim_start_matches(['-', ' ']))
}
