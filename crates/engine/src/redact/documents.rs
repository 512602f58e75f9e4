//! The values in stack files and in the JSON that docker prints.

use std::collections::BTreeMap;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::privacy::{Setting, is_public_field};
use input::Source;
use input::value::{DataKind, Value};
use input::yaml;
use rustc_hash::FxHashSet;
use swarm::read::json::{self, JsonPart};

use super::addresses::runs;
use super::edits::Edits;
use super::judge::{Judge, UNREAD_LINES, ValuePlace};
use super::variables::{Dollars, SwarmValues, is_usual_name};
use super::words::redact_comment;

/// Those of YAML itself, and of Compose.
const TAGS: &[&str] = &[
    "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!merge", "!!binary", "!!timestamp", "!reset",
    "!override",
];

/// What the values at some place in a document are. An alias can put one value in several, and the last here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum DocumentPlace {
    /// Under a key that begins with `x-`.
    Extension,
    /// Under a key that the policy does not name.
    Private,
    Command,
    Options,
    Labels,
    Environment,
    NodeLabels,
    Error,
    Source,
    /// `source:target:options`.
    Mount,
    Constraint,
    /// A section whose keys are the names of services, networks and their kin.
    Names,
    /// Numbers under keys of their own.
    Limits,
    Public,
}

impl DocumentPlace {
    fn under(self, key: &str, value: &Value, is_node: bool) -> DocumentPlace {
        let is_map = matches!(value.kind, DataKind::Map(_));
        match (self, key.to_ascii_lowercase().as_str()) {
            (DocumentPlace::Names, _) => DocumentPlace::Private,
            (DocumentPlace::Options, "type") => DocumentPlace::Public,
            (
                DocumentPlace::Extension
                | DocumentPlace::Limits
                | DocumentPlace::Options
                | DocumentPlace::Labels
                | DocumentPlace::Environment
                | DocumentPlace::NodeLabels,
                _,
            ) => self,
            (_, key) if key.starts_with("x-") && key != "x-cluster-spec" => DocumentPlace::Extension,
            (_, "services" | "networks" | "volumes" | "secrets" | "configs") if is_map => DocumentPlace::Names,
            (_, "volumes") => DocumentPlace::Mount,
            (_, "ulimits") => DocumentPlace::Limits,
            (_, "source") => DocumentPlace::Source,
            (_, "constraints" | "spread" | "spreaddescriptor") => DocumentPlace::Constraint,
            (_, "labels") if is_node => DocumentPlace::NodeLabels,
            (_, "labels") => DocumentPlace::Labels,
            (_, "environment" | "env") => DocumentPlace::Environment,
            (_, "args") if is_map => DocumentPlace::Environment,
            (_, "options" | "driver_opts" | "sysctls" | "volumecontext" | "publishcontext" | "segments") => {
                DocumentPlace::Options
            }
            // A volume's is up to its driver.
            (_, "status") if is_map && value.entry("State").is_none() => DocumentPlace::Options,
            (_, "extra_hosts") if is_map => DocumentPlace::Options,
            (_, "command" | "entrypoint" | "args" | "test") => DocumentPlace::Command,
            (_, "err" | "error") => DocumentPlace::Error,
            // The count of a generic resource.
            (_, "value") if value.as_text().is_none() => DocumentPlace::Public,
            _ if is_public_field(key) => DocumentPlace::Public,
            _ => DocumentPlace::Private,
        }
    }
}

struct Scalar<'a> {
    value: &'a Value,
    context: DocumentPlace,
    /// Its key, or that of its list.
    key: &'a str,
    is_item: bool,
}

#[derive(Default)]
struct Scalars<'a> {
    /// By where they start.
    values: BTreeMap<u32, Scalar<'a>>,
    keys: Vec<Range<usize>>,
}

impl<'a> Scalars<'a> {
    fn gather(&mut self, scalar: Scalar<'a>, is_node: bool) {
        match &scalar.value.kind {
            DataKind::Null => self.keys.push(scalar.value.span.bytes()),
            DataKind::List(items) => {
                for value in items {
                    self.gather(Scalar { value, is_item: true, ..scalar }, is_node);
                }
            }
            DataKind::Map(entries) => {
                let has = |value: &Value, key: &str| value.entry(key).is_some();
                let is_node =
                    is_node || has(scalar.value, "Description") || has(scalar.value.get("Spec"), "Availability");
                for entry in entries {
                    let (key, value) = (entry.key.text.as_str(), &entry.value);
                    // In `{A: pass,word}`, YAML takes the end of the value for a name with none.
                    let is_bare = scalar.context == DocumentPlace::Environment && matches!(value.kind, DataKind::Null);
                    if is_bare && !is_usual_name(key) {
                        continue;
                    }
                    self.keys.push(entry.key.span.bytes());
                    let context = scalar.context.under(key, value, is_node);
                    self.gather(Scalar { value, context, key, is_item: false }, is_node);
                }
            }
            _ if self.values.get(&scalar.value.span.start).is_some_and(|known| known.context >= scalar.context) => {}
            _ => _ = self.values.insert(scalar.value.span.start, scalar),
        }
    }

    fn of(document: &'a Value) -> Scalars<'a> {
        let is_constraint = document.as_text().is_some_and(|text| text.contains("==") || text.contains("!="));
        let context = if is_constraint { DocumentPlace::Constraint } else { DocumentPlace::Private };
        let mut scalars = Scalars::default();
        scalars.gather(Scalar { value: document, context, key: "words", is_item: false }, false);
        scalars
    }
}

impl Scalar<'_> {
    /// What takes its place, unless it stays. `written` is how it stands in the source.
    fn replacement(&self, written: &str, values: &mut SwarmValues<'_>) -> Option<String> {
        let (key, text) = (self.key, self.value.as_text().unwrap_or(written));
        let mut setting =
            |place: ValuePlace| if self.is_item { values.pair(place, text) } else { values.value(place, key, text) };
        match self.context {
            DocumentPlace::Environment => setting(ValuePlace::Environment),
            DocumentPlace::NodeLabels => setting(ValuePlace::NodeLabel),
            DocumentPlace::Labels => setting(ValuePlace::Setting(Setting::Label)),
            DocumentPlace::Options => setting(ValuePlace::Field),
            DocumentPlace::Public if key.eq_ignore_ascii_case("image") => values.image(text),
            DocumentPlace::Public | DocumentPlace::Names | DocumentPlace::Limits => values.public(text),
            DocumentPlace::Constraint => values.constraint(text),
            DocumentPlace::Error => values.error(text),
            DocumentPlace::Source => values.source(text),
            DocumentPlace::Mount => {
                let drive = if text.get(1..3) == Some(":\\") { 2 } else { 0 };
                let is_whole = |at: &usize| text[..*at].matches('{').count() == text[..*at].matches('}').count();
                let colon = text.match_indices(':').map(|(at, _)| at).take(8).find(|at| *at >= drive && is_whole(at));
                let (source, rest) = text.split_at(colon.unwrap_or(0));
                values.public(rest);
                values.source(source).map(|new| new + rest)
            }
            DocumentPlace::Command if matches!(text, "CMD" | "CMD-SHELL" | "NONE") => None,
            DocumentPlace::Private if matches!(self.value.kind, DataKind::Bool(_)) => None,
            DocumentPlace::Command | DocumentPlace::Private | DocumentPlace::Extension => {
                values.value(ValuePlace::Field, key, text)
            }
        }
    }

    /// Docker checks the types of its own keys, so a number there gives way to a number.
    fn is_typed_number(&self) -> bool {
        self.context == DocumentPlace::Private && self.value.as_text().is_none()
    }
}

pub(super) fn redact_json(source: &Source, judge: &mut Judge, edits: &mut Edits) -> Result<(), Diagnostic> {
    json::read_parts(source, &mut |part| {
        let JsonPart::Value(document) = part else { return Ok(()) };
        let dollars = if document.entry("services").is_some() { Dollars::Expanded } else { Dollars::Literal };
        for scalar in Scalars::of(&document).values.values() {
            let bytes = scalar.value.span.bytes();
            let new = scalar.replacement(&source.text[bytes.clone()], &mut SwarmValues { judge, dollars });
            edits.offer(bytes, new.map(|new| if scalar.is_typed_number() { "0".to_owned() } else { quoted(&new) }));
        }
        Ok(())
    })
}

pub(super) fn redact_yaml(source: &Source, judge: &mut Judge, edits: &mut Edits) -> Result<(), Diagnostic> {
    let (document, text) = (yaml::read(source)?, source.text.as_str());
    let Scalars { values, keys } = Scalars::of(&document);
    let aliases = aliases_in(text);
    let mut read: Vec<Range<usize>> = keys.into_iter().map(|bytes| exact(text, bytes)).collect();
    for scalar in values.values() {
        let bytes = exact(text, scalar.value.span.bytes());
        read.push(bytes.clone());
        let written = &text[bytes.clone()];
        let Some(new) = scalar.replacement(written, &mut SwarmValues { judge, dollars: Dollars::Expanded }) else {
            let header = written.lines().next().filter(|line| line.starts_with(['|', '>']));
            header.inspect(|header| {
                redact_between(text, bytes.start..bytes.start + header.len(), &aliases, judge, edits);
            });
            continue;
        };
        let is_plain =
            !written.starts_with(['"', '\'']) && new.chars().all(|c| c.is_ascii_alphanumeric() || "_-./=:".contains(c));
        let new = match () {
            () if scalar.is_typed_number() => "0".to_owned(),
            () if is_plain => new,
            () => quoted(&new),
        };
        edits.replace(bytes, new);
    }
    redact_around(text, read, judge, edits);
    Ok(())
}

fn aliases_in(text: &str) -> FxHashSet<&str> {
    runs(text, is_in_word).filter_map(|run| text[run].strip_prefix('*')).collect()
}

/// Replaces what stands in a YAML text outside the keys and values that have been `read`.
pub(super) fn redact_around(text: &str, mut read: Vec<Range<usize>>, judge: &mut Judge, edits: &mut Edits) {
    let aliases = aliases_in(text);
    read.sort_by_key(|bytes| bytes.start);
    let mut at = 0;
    for bytes in read.into_iter().chain(std::iter::once(text.len()..text.len())) {
        redact_between(text, at..bytes.start.max(at), &aliases, judge, edits);
        at = at.max(bytes.end);
    }
}

/// A JSON string, which is a YAML scalar too.
pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The parser's place of a scalar begins with its anchor and its tag, and after a closing quote runs on over a comment.
pub(super) fn exact(text: &str, mut bytes: Range<usize>) -> Range<usize> {
    let mut written = text.get(bytes.clone()).unwrap_or_default().trim_start();
    while written.starts_with(['&', '!', '#']) {
        let is_comment = written.starts_with('#');
        written = written.trim_start_matches(|c: char| c != '\n' && (is_comment || !c.is_whitespace())).trim_start();
    }
    bytes.start = bytes.end - written.len();
    let written = written.trim_end();
    let mut characters = written.char_indices().peekable();
    let quote = characters.next().map(|(_, c)| c).filter(|c| matches!(c, '"' | '\''));
    while let Some(((at, c), quote)) = characters.next().zip(quote) {
        if (quote, c) == ('"', '\\')
            || (quote == '\'' && c == quote && characters.peek().is_some_and(|next| next.1 == quote))
        {
            characters.next();
        } else if c == quote {
            return bytes.start..bytes.start + at + 1;
        }
    }
    bytes.start..bytes.start + written.len()
}

fn is_in_word(character: char) -> bool {
    !character.is_whitespace() && !"[]{},:\"'".contains(character)
}

/// Between keys and values stand marks, aliases and their anchors, which stay. Comments go, and so does what Docker never
/// reads: a later document, or a merged value that is overridden.
fn redact_between(text: &str, bytes: Range<usize>, aliases: &FxHashSet<&str>, judge: &mut Judge, edits: &mut Edits) {
    let mut start = bytes.start;
    for line in text[bytes].split_inclusive('\n') {
        let is_unquoted = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
        let marks = &line[..line.find('#').filter(is_unquoted).unwrap_or(line.len())];
        if marks.len() < line.len() {
            redact_comment(text, start + marks.len()..start + line.trim_end().len(), judge, edits);
        }
        for run in runs(marks, is_in_word) {
            let word = &marks[run.clone()];
            // A password without quotes may begin as a tag or an anchor does.
            let (sign, is_mark) = match word.split_at_checked(1) {
                Some(("!", _)) => ("!", TAGS.contains(&word)),
                Some(("&", anchor)) => ("&", aliases.contains(anchor)),
                Some(("*", _)) => ("", true),
                _ => ("", word.starts_with(['|', '>']) && word.len() <= 3),
            };
            if !is_mark && word.contains(char::is_alphanumeric) && judge.removes(UNREAD_LINES) {
                edits.replace(start + run.start + sign.len()..start + run.end, judge.mask(word));
            }
        }
        start += line.len();
    }
}
