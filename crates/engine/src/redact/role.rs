//! The values in the variables of Ansible's role. What does not end up in a public part of the CIB goes.

use std::collections::BTreeMap;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::Source;
use input::value::{DataKind, Value};
use pacemaker_forms::{RoleReading, TemplateInput, read_roles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cib::judge_tree;
use super::documents::{exact, quoted, redact_around};
use super::edits::Edits;
use super::judge::{Judge, MASK, ValuePlace};

/// The keys of a play whose values say which role runs, and whether.
const PLAY_KEYS: &[&str] = &["hosts", "roles", "role", "include_role", "import_role", "ha_cluster_cluster_present"];

/// What the reader took from some bytes: by their start, their end and what replaces them.
#[derive(Default)]
struct Uses(BTreeMap<usize, (usize, Option<String>)>);

pub(super) fn redact(source: &Source, judge: &mut Judge, edits: &mut Edits) -> Result<(), Diagnostic> {
    let mut uses = Uses::default();
    for reading in read_roles(std::slice::from_ref(source), &BTreeMap::new())? {
        uses.add(&reading, judge);
    }
    let (document, text) = (input::yaml::read(source)?, source.text.as_str());
    let (mut scalars, mut read) = (BTreeMap::new(), Vec::new());
    gather(&document, "", &mut scalars, &mut read);
    for (value, key) in scalars.into_values() {
        read.push(value.span.bytes());
        let (bytes, own) = (exact(text, value.span.bytes()), value.as_text());
        let mut inside = uses.0.range(value.span.bytes()).peekable();
        let is_unused = inside.peek().is_none();
        let mut changes = inside.filter_map(|(&start, (end, new))| Some((start..*end, new.as_ref()?)));
        // A part of a template has no place of its own.
        let is_whole = |part: &Range<usize>| {
            (part.start <= bytes.start && part.end >= bytes.end) || own.is_some_and(|it| it.contains("{{"))
        };
        if let Some((_, new)) = changes.clone().find(|(part, _)| is_whole(part)) {
            edits.replace(bytes, quoted(new));
        } else if !is_unused {
            changes.by_ref().for_each(|(part, new)| edits.replace(part, new.clone()));
        } else if !stays(value, key) {
            edits.offer(
                bytes.clone(),
                judge.value(ValuePlace::Field, key, own.unwrap_or(&text[bytes])).map(|new| quoted(&new)),
            );
        }
    }
    redact_around(text, read.into_iter().map(|bytes| exact(text, bytes)).collect(), judge, edits);
    Ok(())
}

impl Uses {
    fn add(&mut self, reading: &RoleReading, judge: &mut Judge) {
        reading.structure.iter().for_each(|&span| self.take(span, None));
        judge_tree(&reading.root, judge, &mut |element, attribute, new| {
            // What the form only implies has the place of its whole element.
            let is_written = attribute.span != element.span || element.name == "resource_ref";
            if !attribute.span.is_nowhere() && (new.is_some() || is_written) {
                let is_unknown = attribute.value == pacemaker_forms::UNKNOWN_VALUE;
                self.take(attribute.span, new.map(|new| if is_unknown { MASK.to_owned() } else { new }));
            }
        });
        let mut inputs: FxHashMap<Span, Vec<&TemplateInput>> = FxHashMap::default();
        reading.inputs.iter().for_each(|(template, input)| inputs.entry(*template).or_default().push(input));
        let mut pending: Vec<Span> = inputs.keys().copied().filter(|&template| self.is_public(template)).collect();
        let mut seen: FxHashSet<Span> = pending.iter().copied().collect();
        while let Some(template) = pending.pop() {
            for input in inputs.get(&template).into_iter().flatten() {
                match input {
                    TemplateInput::Given(name) => judge.note_read(ValuePlace::Variable, name),
                    TemplateInput::Written(span) => {
                        self.take(*span, None);
                        pending.extend(Some(*span).filter(|&span| self.is_public(span) && seen.insert(span)));
                    }
                }
            }
        }
    }

    /// A value that is private in one use is private.
    fn take(&mut self, span: Span, new: Option<String>) {
        let bytes = span.bytes();
        if new.is_some() || !self.0.contains_key(&bytes.start) {
            self.0.insert(bytes.start, (bytes.end, new));
        }
    }

    fn is_public(&self, span: Span) -> bool {
        let mut inside = self.0.range(span.bytes()).peekable();
        inside.peek().is_some() && inside.all(|(_, (_, new))| new.is_none())
    }
}

/// Of a value that the configuration does not use.
fn stays(value: &Value, key: &str) -> bool {
    let is_role = value.as_text().is_some_and(|text| text.ends_with("roles.ha_cluster"));
    is_role || PLAY_KEYS.contains(&key) || matches!(value.kind, DataKind::Bool(_))
}

/// Each scalar with its key, by where it starts; and the places of keys and empty values.
fn gather<'a>(
    value: &'a Value,
    key: &'a str,
    scalars: &mut BTreeMap<u32, (&'a Value, &'a str)>,
    keys: &mut Vec<Range<usize>>,
) {
    match &value.kind {
        DataKind::Null => keys.push(value.span.bytes()),
        DataKind::List(items) => items.iter().for_each(|item| gather(item, key, scalars, keys)),
        DataKind::Map(entries) => {
            for entry in entries {
                keys.push(entry.key.span.bytes());
                gather(&entry.value, &entry.key.text, scalars, keys);
            }
        }
        _ => _ = scalars.insert(value.span.start, (value, key)),
    }
}
