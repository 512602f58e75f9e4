//! A shell's prompt, or crmsh's, before what was typed.

use crate::shape;

pub(crate) fn has_prompt(line: &str) -> bool {
    after_prompt(line).is_some()
}

/// What follows the prompt, if the line has one. A lone `#` is left alone, since it also begins a comment.
pub(crate) fn after_prompt(line: &str) -> Option<&str> {
    let words = line.trim_start();
    if let Some(rest) = words.strip_prefix("➜ ") {
        // This prompt has no closing sign: a directory and the state of a repository follow its arrow.
        let mut tails = rest.match_indices(' ').take(5).map(|(at, _)| &rest[at + 1..]);
        return Some(rest)
            .filter(|rest| shape::runs_tool(rest))
            .or(tails.find(|it| shape::runs_tool(it)))
            .or(Some(rest.trim_start()));
    }
    if let Some(typed) = words.strip_prefix(['$', '%', '❯', '➜']) {
        return (typed.is_empty() || typed.starts_with(' ')).then(|| typed.trim_start());
    }
    let end =
        words.bytes().take(120).position(|byte| matches!(byte, b'#' | b'$' | b'%' | b'>' | b'<' | b'"' | b'='))?;
    let (before, sign, typed) = (words[..end].trim_end(), words.as_bytes()[end], &words[end + 1..]);
    // An indented line may be a part of YAML or of a script, so it takes as much as `node1$ docker service create`.
    let is_plain = || before.len() == end && matches!(sign, b'#' | b'$') && shape::is_change(typed.trim_start());
    if (words.len() == line.len() || is_plain()) && is_prompt_of_tool(&words[..end], sign, typed) {
        return Some(typed.trim_start());
    }
    let before = before.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(before, |(_, rest)| rest);
    let first = before.split(' ').next().unwrap_or_default();
    let is_prompt = match sign {
        b'#' | b'$' | b'%' if before.starts_with('[') => before.ends_with(']') && before.contains(['@', '~', '/']),
        b'#' | b'$' | b'%' | b'>' if first.contains(":~") || first.contains(":/") => {
            first == before && !first.contains("://")
        }
        b'#' | b'$' | b'%' => {
            (first.contains('@') && before.split(' ').count() <= 2)
                || first.starts_with("crm(")
                || (first == before && first.contains("sh-") && first.ends_with(|c: char| c.is_ascii_digit()))
        }
        b'>' => first == "PS" || first.contains(":\\") || (first.contains('@') && first.contains(':')),
        _ => false,
    };
    (is_prompt && (typed.is_empty() || typed.starts_with(' ') || sign == b'>')).then(|| typed.trim_start())
}

/// Whatever ends in a prompt's sign before one of the cluster's tools is a prompt, unless it is YAML or has a comment.
fn is_prompt_of_tool(before: &str, sign: u8, typed: &str) -> bool {
    let (prompt, command) = (before.trim_end(), typed.trim_start());
    let is_sign = match sign {
        b'#' if prompt != before => looks_like_prompt(prompt),
        b'$' => command != typed || prompt == before,
        b'#' | b'%' | b'>' => true,
        _ => false,
    };
    is_sign && !prompt.is_empty() && shape::runs_tool(command) && !prompt.starts_with('-') && !before.contains(": ")
}

/// Tells `[ALL]`, `(lab)`, `root`, `node1`, `/` and `alder ~` from the code before a comment, such as `fi` or `cd /srv/`.
fn looks_like_prompt(text: &str) -> bool {
    match text.as_bytes() {
        [b'[', first, .., b']'] => *first != b' ' && !text.contains(','),
        [b'(', .., b')'] | [b'a'..=b'z' | b'A'..=b'Z', .., b'0'..=b'9'] => !text.contains(' '),
        [.., b'~'] => !text.starts_with("cd "),
        _ => matches!(text, "root" | "/"),
    }
}
