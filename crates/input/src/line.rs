//! What a single line or word looks like, in whichever form it stands.

use base::words::is_among;

/// Words that mark a sentence which happens to begin with one of crmsh's keywords.
const PROSE: &[&str] = &[
    "the", "is", "are", "was", "were", "has", "have", "had", "of", "to", "it", "its", "my", "our", "we", "I", "when",
    "which", "that", "this", "will", "should", "does", "went",
];

/// Whether this reads as a line of a letter or a report.
pub fn is_sentence(words: &str) -> bool {
    let first = words.split(' ').next().unwrap_or_default();
    let is_capitalised = first.starts_with(char::is_uppercase)
        && first.trim_end_matches([',', ':', '.', '!']).chars().skip(1).all(char::is_lowercase);
    let has_prose = || words.ends_with(['.', ':', ',']) || words.split(' ').any(|word| is_among(word, PROSE));
    // Chinese, Japanese and Korean have no capitals, and their words begin no command.
    let is_east_asian = first.contains(|c: char| c >= '\u{3000}' && c.is_alphabetic()) || words.ends_with(['。', '：']);
    words.ends_with(['?', '!'])
        || (is_east_asian && !words.contains('#'))
        || (!words.contains(['=', '#', '\\']) && !words.contains("inf:") && (is_capitalised || has_prose()))
}

/// Whether this is written as in the files of nginx, DRBD or xinetd, which share some words with crmsh.
pub(crate) fn is_foreign_syntax(words: &str) -> bool {
    words.ends_with(" {") || words.split_whitespace().nth(1) == Some("=")
}

/// The words of a shell that stand before assignments.
pub const DECLARATIONS: &[&str] = &["export", "readonly", "local", "declare"];

/// Whether this begins as `NAME=value` does, and not as a constraint.
pub fn is_assignment(words: &str) -> bool {
    let rest = words.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    words.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && rest.starts_with('=') && !rest.starts_with("==")
}

/// A line of a shell script that sets a variable or an option.
pub fn is_script_setting(words: &str) -> bool {
    match words.split_once(' ') {
        Some(("set", options)) => options.starts_with(['-', '+']),
        Some((first, rest)) if is_among(first, DECLARATIONS) => is_assignment(rest),
        _ => is_assignment(words),
    }
}

pub(crate) fn yaml_key(words: &str) -> Option<&str> {
    let (key, value) = words.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    (!key.contains(' ') && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(key)
}

pub fn is_lowercase_key(words: &str) -> bool {
    yaml_key(words).is_some_and(|key| !key.starts_with(char::is_uppercase))
}

pub fn is_docker_id(word: &str) -> bool {
    matches!(word.len(), 12 | 25) && word.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
}

/// A line such as `Fencing Levels:` or `Engine Version: 28.3.2`, as opposed to a sentence that ends in a colon.
pub fn is_caption(words: &str) -> bool {
    words.split_once(':').is_some_and(|(caption, _)| {
        caption.starts_with(char::is_uppercase) && caption.split(' ').count() <= 4 && !caption.contains(',')
    })
}
