//! The language of requirements: one short sentence to a line.

use std::fmt;

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::{Text, conceal, limits, words};

pub(crate) const FORMS: &str = "Write `NAME runs`, `NAME runs >= 2`, `NAME with NAME`, `NAME apart from NAME`, `NAME on site=east`, `quorum` or `nothing runs twice`.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub demand: Demand,
    pub span: Span,
}

/// Only `Runs` demands that something run. `With`, `Apart` and `On` say where it does, if it does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Demand {
    Runs { subject: Subject, at_least: usize },
    With(Subject, Subject),
    Apart(Subject, Subject),
    On(Subject, Whereabouts),
    Quorum,
    NothingRunsTwice,
}

/// A resource or service, or those of its instances that have a role.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub name: Text,
    pub role: Option<Promotion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Promotion {
    Promoted,
    Unpromoted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Whereabouts {
    Node(Text),
    Attribute { name: Text, value: Text },
}

/// Nothing for a blank line or a comment.
pub fn read_line(line: &str, span: Span) -> Result<Option<Requirement>, Diagnostic> {
    let sentence = sentence(line);
    if sentence.is_empty() {
        return Ok(None);
    }
    limits::REQUIREMENT_BYTES.check(sentence.len(), span)?;
    let demand = demand(sentence).map_err(|Mistake { message, remedy }| {
        Diagnostic::error("bad-requirement", span, message).with_remedy(remedy)
    })?;
    Ok(Some(Requirement { demand, span }))
}

pub(crate) fn is_requirement(line: &str) -> bool {
    matches!(read_line(line, Span::NOWHERE), Ok(Some(_)))
}

/// A comment begins a word, unless that is one of Pacemaker's own attributes, as in `on #site-name=east`.
pub(crate) fn sentence(line: &str) -> &str {
    let begins_comment = |&at: &usize| {
        let (before, word) = (&line[..at], line[at..].split_whitespace().next().unwrap_or_default());
        let is_attribute = before.split_whitespace().nth(1) == Some("on") && word.contains('=');
        before.chars().next_back().is_none_or(char::is_whitespace) && !is_attribute
    };
    line[..line.match_indices('#').map(|(at, _)| at).take(2).find(begins_comment).unwrap_or(line.len())].trim()
}

struct Mistake {
    message: String,
    remedy: String,
}

fn mistake(message: &str, remedy: &str) -> Mistake {
    Mistake { message: message.to_owned(), remedy: remedy.to_owned() }
}

/// No message repeats the line, which may be anything at all.
fn demand(sentence: &str) -> Result<Demand, Mistake> {
    let spaced = sentence.replace('≥', ">=").replacen(">=", " >= ", 1);
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let keywords: Vec<String> = words.iter().map(|word| word.to_ascii_lowercase()).collect();
    Ok(match keywords.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["quorum"] => Demand::Quorum,
        ["nothing", "runs", "twice"] => Demand::NothingRunsTwice,
        [_, "runs"] => Demand::Runs { subject: subject(words[0])?, at_least: 1 },
        [_, "runs", ">=", number] => Demand::Runs { subject: subject(words[0])?, at_least: instances(number)? },
        [_, "runs", "on" | "with" | "apart", ..] => {
            let remedy = "Write two: `NAME runs`, and the same line without `runs`.";
            return Err(mistake("a requirement says that something runs, or where, and not both", remedy));
        }
        [_, "with", _] => Demand::With(subject(words[0])?, subject(words[2])?),
        [_, "apart", "from", _] => Demand::Apart(subject(words[0])?, subject(words[3])?),
        [_, "on", _, ..] => Demand::On(subject(words[0])?, whereabouts(&words[2..].join(" "))?),
        [_, verb, ..] => {
            let meant = words::nearest(verb, ["runs", "with", "apart", "on"]).filter(|&near| near != verb);
            let remedy = meant.map_or_else(|| FORMS.to_owned(), |near| format!("Did you mean `{near}`? {FORMS}"));
            return Err(mistake("this is not a requirement", &remedy));
        }
        _ => return Err(mistake("this is not a requirement", FORMS)),
    })
}

fn instances(number: &str) -> Result<usize, Mistake> {
    let number = number.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| mistake("a whole number from 1 must follow `>=`", "Write, for example, `web runs >= 2`."))
}

fn subject(word: &str) -> Result<Subject, Mistake> {
    let Some((name, role)) = word.rsplit_once(':') else { return Ok(Subject { name: word.into(), role: None }) };
    let role = match role.to_ascii_lowercase().as_str() {
        "promoted" | "master" => Some(Promotion::Promoted),
        "unpromoted" | "slave" => Some(Promotion::Unpromoted),
        "started" => None,
        _ => return Err(mistake("a role must follow the `:`", "Write `NAME:Promoted` or `NAME:Unpromoted`.")),
    };
    Ok(Subject { name: name.into(), role })
}

fn whereabouts(text: &str) -> Result<Whereabouts, Mistake> {
    let is_name = |name: &str| !name.is_empty() && !name.contains([' ', '!', ',', '<', '>']);
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim_start_matches('=').trim())) {
        Some((name, value)) if is_name(name) && !value.is_empty() => {
            Ok(Whereabouts::Attribute { name: name.into(), value: value.trim_matches(['"', '\'']).into() })
        }
        None if is_name(text) => Ok(Whereabouts::Node(text.into())),
        _ => Err(mistake(
            "one node, or one attribute with its value, must follow `on`",
            "Write, for example, `backup on site=east`.",
        )),
    }
}

impl Subject {
    pub fn new(name: impl Into<Text>, role: Option<Promotion>) -> Subject {
        Subject { name: name.into(), role }
    }
}

impl Demand {
    pub fn subjects(&self) -> Vec<&Subject> {
        match self {
            Demand::Runs { subject, .. } | Demand::On(subject, _) => vec![subject],
            Demand::With(first, second) | Demand::Apart(first, second) => vec![first, second],
            Demand::Quorum | Demand::NothingRunsTwice => Vec::new(),
        }
    }
}

impl fmt::Display for Demand {
    /// It reads back as the same demand, unless it names a private value.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Demand::Runs { subject, at_least: 1 } => write!(f, "{subject} runs"),
            Demand::Runs { subject, at_least } => write!(f, "{subject} runs >= {at_least}"),
            Demand::With(first, second) => write!(f, "{first} with {second}"),
            Demand::Apart(first, second) => write!(f, "{first} apart from {second}"),
            Demand::On(subject, Whereabouts::Node(node)) => write!(f, "{subject} on {node}"),
            Demand::On(subject, Whereabouts::Attribute { name, value }) => {
                write!(f, "{subject} on {name}={}", conceal::compared(name, value))
            }
            Demand::Quorum => f.write_str("quorum"),
            Demand::NothingRunsTwice => f.write_str("nothing runs twice"),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            Some(Promotion::Promoted) => ":Promoted",
            Some(Promotion::Unpromoted) => ":Unpromoted",
            None => "",
        };
        write!(f, "{}{role}", self.name)
    }
}
