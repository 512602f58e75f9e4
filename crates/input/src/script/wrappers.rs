//! The programs that run another: `sudo`, `env`, `ssh`, `bash -c` and their kin.

use base::Text;
use base::words::is_among;

use super::ScriptWord;
use crate::script_line::{PREFIXES, program};

/// What a command comes to once its wrappers are seen through.
pub(super) enum Unwrapped {
    /// A program, after any assignments.
    Program(Vec<ScriptWord>),
    /// Another shell reads these words as a script, or its input if there are none.
    Shell { host: Option<Text>, script: Vec<ScriptWord> },
}

const SSH_FLAGS_WITH_VALUE: &[&str] =
    &["-B", "-b", "-c", "-D", "-E", "-e", "-F", "-I", "-i", "-J", "-L", "-l", "-m", "-O", "-o", "-p", "-R", "-S", "-W"];

pub(super) fn unwrap(words: Vec<ScriptWord>) -> Unwrapped {
    let (mut assignments, mut rest) = (Vec::new(), words.as_slice());
    while let [first, after @ ..] = rest {
        let text = first.text();
        let name = program(&text);
        if first.is_assignment {
            assignments.push(first.clone());
            rest = after;
        } else if let Some((_, flags)) = PREFIXES.iter().find(|(prefix, _)| *prefix == name) {
            rest = after_flags(after, flags).get(usize::from(name == "timeout")..).unwrap_or_default();
        } else if let Some(shell) = shell(name, after) {
            return shell;
        } else {
            break;
        }
    }
    if rest.len() + assignments.len() == words.len() {
        return Unwrapped::Program(words);
    }
    assignments.extend_from_slice(rest);
    Unwrapped::Program(assignments)
}

fn shell(name: &str, arguments: &[ScriptWord]) -> Option<Unwrapped> {
    let local = |script: &[ScriptWord]| Some(Unwrapped::Shell { host: None, script: script.to_vec() });
    let is_command_flag = |word: &ScriptWord| is_among(&word.text(), &["-c", "-ec", "-lc", "-xc"]);
    match name {
        "ssh" => {
            let (login, script) = after_flags(arguments, SSH_FLAGS_WITH_VALUE).split_first()?;
            let host = login.text().rsplit('@').next().map(Text::from);
            Some(Unwrapped::Shell { host, script: after_flags(script, SSH_FLAGS_WITH_VALUE).to_vec() })
        }
        "eval" => local(arguments),
        "su" | "bash" | "sh" => match arguments.iter().position(is_command_flag) {
            Some(flag) => local(arguments.get(flag + 1..flag + 2)?),
            None if name == "su" || after_flags(arguments, &[]).is_empty() => local(&[]),
            None => None,
        },
        _ => None,
    }
}

fn after_flags<'a>(mut words: &'a [ScriptWord], with_value: &[&str]) -> &'a [ScriptWord] {
    while let Some(flag) = words.first().map(ScriptWord::text).filter(|text| text.starts_with('-')) {
        words = words.get(1 + usize::from(is_among(&flag, with_value))..).unwrap_or_default();
    }
    words
}
