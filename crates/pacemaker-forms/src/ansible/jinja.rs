//! As much of Jinja as names a value: variables, their parts, `~`, and a few filters. Nothing else is evaluated.

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{JINJA_WORK, NESTING};
use base::span::Span;
use compact_str::format_compact;
use input::value::{DataKind, MapEntry, Value};
use input::{Source, yaml};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::TemplateInput;
use super::scope::Scope;

/// So much text counts as one value towards the limit.
const BYTES_PER_VALUE: usize = 16;

pub(super) struct Jinja<'a> {
    scope: &'a Scope<'a>,
    given: &'a BTreeMap<String, String>,
    /// The variables that the files do not set, in order of use.
    pub asked: Vec<Text>,
    /// For each value that is [`DataKind::Expanded`], the first variable that it lacks.
    pub lacks: FxHashMap<Span, Text>,
    pub inputs: Vec<(Span, TemplateInput)>,
    pub references: Vec<Span>,
    work: usize,
}

/// Why an expression has no value.
enum Unknown {
    /// This variable, or this part of one, is not set.
    Undefined(Text),
    /// It uses what is not evaluated, such as a lookup.
    Beyond,
    Refused(Diagnostic),
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    span: Span,
    /// The variable whose whole value it is, if any.
    owner: Option<&'a str>,
    depth: usize,
}

impl<'a> Jinja<'a> {
    pub(super) fn new(scope: &'a Scope<'a>, given: &'a BTreeMap<String, String>) -> Jinja<'a> {
        let (asked, lacks, inputs, references) = Default::default();
        Jinja { scope, given, asked, lacks, inputs, references, work: 0 }
    }

    /// A variable's value with its templates filled in. One that cannot be is [`DataKind::Expanded`].
    pub(super) fn variable(&mut self, name: &str) -> Result<Option<Value>, Diagnostic> {
        self.scope.variables.get(name).map(|entry| self.resolve(&entry.value, Some(name), 0)).transpose()
    }

    /// What the user has given for a variable that the files do not set.
    pub(super) fn ask(&mut self, name: &str, span: Span) -> Option<Value> {
        self.asked.push(name.into());
        self.inputs.push((span, TemplateInput::Given(name.into())));
        let text = self.given.get(name)?;
        let source = Source { file: span.file, text: text.clone() };
        let structured = text.starts_with(['[', '{']).then(|| yaml::read(&source).ok()).flatten();
        Some(placed(structured.unwrap_or(Value { kind: DataKind::Text(text.into()), span }), span))
    }

    fn resolve(&mut self, value: &Value, owner: Option<&str>, depth: usize) -> Result<Value, Diagnostic> {
        self.spend(weight(value), value.span)?;
        NESTING.check(depth, value.span)?;
        let site = Site { span: value.span, owner, depth };
        let kind = match &value.kind {
            DataKind::Text(text) if text.starts_with("$ANSIBLE_VAULT") || text.contains("{%") => {
                return self.stand_in(Unknown::Beyond, site);
            }
            DataKind::Text(text) if text.contains("{{") => return self.template(text, site),
            DataKind::List(items) => {
                DataKind::List(items.iter().map(|it| self.resolve(it, None, depth + 1)).try_collect()?)
            }
            DataKind::Map(entries) => {
                let mut entry = |it: &MapEntry| {
                    Ok(MapEntry { key: it.key.clone(), value: self.resolve(&it.value, None, depth + 1)? })
                };
                DataKind::Map(entries.iter().map(&mut entry).collect::<Result<_, Diagnostic>>()?)
            }
            kind => kind.clone(),
        };
        Ok(Value { kind, span: value.span })
    }

    fn spend(&mut self, work: usize, span: Span) -> Result<(), Diagnostic> {
        self.work += work;
        JINJA_WORK.check(self.work, span)
    }

    fn template(&mut self, text: &str, site: Site<'_>) -> Result<Value, Diagnostic> {
        let whole =
            text.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).filter(|it| !it.contains("{{"));
        if let Some(expression) = whole {
            let value = self.evaluate(expression, site)?;
            if value.span != site.span && expression.trim().chars().all(|c| is_in_name(c) || ".[]".contains(c)) {
                self.references.push(site.span);
                return Ok(value);
            }
            if scalar(&value).is_some() {
                return Ok(self.joined(&[value], site.span));
            }
            // A list or a map keeps the places of its own values.
            self.references.push(site.span);
            return Ok(value);
        }
        let literal = |text: &str| Value { kind: DataKind::Text(text.into()), span: site.span };
        let mut pieces = text.split("{{");
        let mut parts = vec![literal(pieces.next().unwrap_or_default())];
        for piece in pieces {
            let (expression, rest) = piece.split_once("}}").unwrap_or((piece, ""));
            parts.extend([self.evaluate(expression, Site { owner: None, ..site })?, literal(rest)]);
        }
        Ok(self.joined(&parts, site.span))
    }

    fn joined(&mut self, parts: &[Value], span: Span) -> Value {
        self.inputs.extend(parts.iter().filter(|it| it.span != span).map(|it| (span, TemplateInput::Written(it.span))));
        let text: Text = parts.iter().filter_map(scalar).collect();
        self.work += text.len() / BYTES_PER_VALUE;
        let unknown = parts.iter().find(|part| matches!(part.kind, DataKind::Expanded(_)));
        match unknown.and_then(|part| self.lacks.get(&part.span).cloned()) {
            Some(name) => {
                self.lacks.insert(span, name);
                Value { kind: DataKind::Expanded(text), span }
            }
            None => Value { kind: DataKind::Text(text), span },
        }
    }

    fn evaluate(&mut self, expression: &str, site: Site<'_>) -> Result<Value, Diagnostic> {
        let mut rest = expression.trim_matches('-');
        match self.concatenation(&mut rest, site) {
            Ok(value) if rest.trim().is_empty() => Ok(value),
            Err(unknown @ Unknown::Refused(_)) => self.stand_in(unknown, site),
            Err(unknown) if rest.trim().is_empty() => self.stand_in(unknown, site),
            _ => self.stand_in(Unknown::Beyond, site),
        }
    }

    /// The value that the user has given in its place, or else its name.
    fn stand_in(&mut self, unknown: Unknown, site: Site<'_>) -> Result<Value, Diagnostic> {
        let name = match (unknown, site.owner) {
            (Unknown::Refused(refusal), _) => return Err(refusal),
            (Unknown::Undefined(name), _) => name,
            (Unknown::Beyond, Some(owner)) => owner.into(),
            // The expression itself may hold a password.
            (Unknown::Beyond, None) => {
                format_compact!("expression_{}", 1 + self.asked.iter().rev().find_map(expression_number).unwrap_or(0))
            }
        };
        Ok(self.ask(&name, site.span).unwrap_or_else(|| {
            self.lacks.entry(site.span).or_insert_with(|| name.clone());
            Value { kind: DataKind::Expanded(name), span: site.span }
        }))
    }

    fn concatenation(&mut self, rest: &mut &str, site: Site<'_>) -> Result<Value, Unknown> {
        NESTING.check(site.depth, site.span).and_then(|()| self.spend(1, site.span)).map_err(Unknown::Refused)?;
        let site = Site { depth: site.depth + 1, ..site };
        let first = self.filtered(rest, site);
        if !rest.trim_start().starts_with('~') {
            return first;
        }
        let mut parts = vec![first];
        while eat(rest, '~') {
            parts.push(self.filtered(rest, site));
        }
        let known =
            |part: Result<Value, Unknown>| part.or_else(|unknown| self.stand_in(unknown, Site { owner: None, ..site }));
        let parts: Vec<Value> = parts.into_iter().map(known).try_collect().map_err(Unknown::Refused)?;
        Ok(self.joined(&parts, site.span))
    }

    fn filtered(&mut self, rest: &mut &str, site: Site<'_>) -> Result<Value, Unknown> {
        let mut value = self.operand(rest, site);
        while !matches!(value, Err(Unknown::Refused(_))) && eat(rest, '|') {
            let filter = name(rest);
            let argument = eat(rest, '(').then(|| self.concatenation(rest, site).and_then(|it| closed(it, rest, ')')));
            value = match (filter, value, argument) {
                ("default" | "d", Err(Unknown::Undefined(name)), Some(fallback)) => {
                    self.ask(&name, site.span).map_or(fallback, Ok)
                }
                ("default" | "d" | "string" | "int" | "bool" | "list" | "trim" | "mandatory", value, _) => value,
                ("lower" | "upper" | "first" | "last" | "join", Ok(value), argument) => {
                    self.filter(filter, value, argument.transpose()?.as_ref(), site)
                }
                ("lower" | "upper" | "first" | "last" | "join", unknown, _) => unknown,
                _ => Err(Unknown::Beyond),
            };
        }
        value
    }

    fn filter(
        &mut self,
        filter: &str,
        value: Value,
        argument: Option<&Value>,
        site: Site<'_>,
    ) -> Result<Value, Unknown> {
        let span = value.span;
        self.spend(weight(&value), site.span).map_err(Unknown::Refused)?;
        match (filter, value.kind) {
            (_, kind @ DataKind::Expanded(_)) => Ok(Value { kind, span }),
            ("lower", DataKind::Text(text)) => Ok(Value { kind: DataKind::Text(text.to_lowercase()), span }),
            ("upper", DataKind::Text(text)) => Ok(Value { kind: DataKind::Text(text.to_uppercase()), span }),
            ("first", DataKind::List(items)) => items.into_iter().next().ok_or(Unknown::Beyond),
            ("last", DataKind::List(mut items)) => items.pop().ok_or(Unknown::Beyond),
            ("join", DataKind::List(items)) => {
                let separator =
                    argument.cloned().unwrap_or(Value { kind: DataKind::Text(Text::default()), span: site.span });
                self.spend(items.len().saturating_mul(weight(&separator)), site.span).map_err(Unknown::Refused)?;
                Ok(self.joined(&Itertools::intersperse(items.into_iter(), separator).collect_vec(), site.span))
            }
            _ => Err(Unknown::Beyond),
        }
    }

    fn operand(&mut self, rest: &mut &str, site: Site<'_>) -> Result<Value, Unknown> {
        let literal = |kind| Ok(Value { kind, span: site.span });
        if eat(rest, '(') {
            return self.concatenation(rest, site).and_then(|value| closed(value, rest, ')'));
        }
        if eat(rest, '[') {
            return closed(Value { kind: DataKind::List(Vec::new()), span: site.span }, rest, ']');
        }
        if let Some(quote) = ['\'', '"'].into_iter().find(|&quote| eat(rest, quote)) {
            let (text, after) = rest.split_once(quote).filter(|it| !it.0.contains('\\')).ok_or(Unknown::Beyond)?;
            *rest = after;
            return literal(DataKind::Text(text.into()));
        }
        let sign = if eat(rest, '-') { "-" } else { "" };
        match name(rest) {
            "" => Err(Unknown::Beyond),
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                literal(DataKind::Text(format_compact!("{sign}{digits}")))
            }
            _ if !sign.is_empty() => Err(Unknown::Beyond),
            truth @ ("true" | "True" | "false" | "False") => {
                literal(DataKind::Bool(truth.eq_ignore_ascii_case("true")))
            }
            variable => self.path(variable, rest, site),
        }
    }

    /// Reads on from a variable's name through `.key`, `['key']` and `[0]`.
    fn path(&mut self, variable: &str, rest: &mut &str, site: Site<'_>) -> Result<Value, Unknown> {
        let (mut keys, mut full_name) = (Vec::new(), Text::from(variable));
        loop {
            let key = match () {
                () if eat(rest, '.') => Text::from(name(rest)),
                () if eat(rest, '[') => match self.concatenation(rest, site) {
                    Ok(key) => scalar(&closed(key, rest, ']')?).unwrap_or_default(),
                    Err(Unknown::Undefined(name)) if eat(rest, ']') => name,
                    Err(unknown) => return Err(unknown),
                },
                () => break,
            };
            full_name.extend(['_'].into_iter().chain(key.chars().map(|c| if is_in_name(c) { c } else { '_' })));
            keys.push(key);
        }
        let Some(entry) = self.scope.variables.get(variable) else { return Err(Unknown::Undefined(full_name)) };
        let mut value = self.resolve(&entry.value, Some(variable), site.depth + 1).map_err(Unknown::Refused)?;
        for key in &keys {
            let part = match value.kind {
                DataKind::List(items) => key.parse().ok().and_then(|at: usize| items.into_iter().nth(at)),
                DataKind::Map(entries) => {
                    entries.into_iter().find(|entry| entry.key.text == key).map(|entry| entry.value)
                }
                _ => None,
            };
            value = part.ok_or_else(|| Unknown::Undefined(full_name.clone()))?;
        }
        Ok(value)
    }
}

/// What a copy of a value counts for, without the values inside it.
fn weight(value: &Value) -> usize {
    let keys: usize = value.entries().iter().map(|entry| entry.key.text.len()).sum();
    1 + (keys + value.as_text().map_or(0, str::len)) / BYTES_PER_VALUE
}

/// A value that is neither a list nor a map, as text.
pub(super) fn scalar(value: &Value) -> Option<Text> {
    match &value.kind {
        DataKind::Text(text) | DataKind::Expanded(text) => Some(text.clone()),
        DataKind::Bool(truth) => Some(format_compact!("{truth}")),
        DataKind::Integer(number) => Some(format_compact!("{number}")),
        DataKind::Float(number) => Some(format_compact!("{number:?}")),
        DataKind::Null | DataKind::List(_) | DataKind::Map(_) => None,
    }
}

/// The value with all in it at one place.
fn placed(mut value: Value, span: Span) -> Value {
    value.kind = match value.kind {
        DataKind::List(items) => DataKind::List(items.into_iter().map(|item| placed(item, span)).collect()),
        DataKind::Map(entries) => {
            let entry = |MapEntry { mut key, value }| {
                key.span = span;
                MapEntry { key, value: placed(value, span) }
            };
            DataKind::Map(entries.into_iter().map(entry).collect())
        }
        kind => kind,
    };
    Value { span, ..value }
}

fn expression_number(name: &Text) -> Option<usize> {
    name.strip_prefix("expression_")?.parse::<u32>().ok().map(|number| number as usize)
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn name<'t>(rest: &mut &'t str) -> &'t str {
    let text = rest.trim_start();
    let name;
    (name, *rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    name
}

fn eat(rest: &mut &str, mark: char) -> bool {
    rest.trim_start().strip_prefix(mark).inspect(|after| *rest = after).is_some()
}

fn closed(value: Value, rest: &mut &str, bracket: char) -> Result<Value, Unknown> {
    if eat(rest, bracket) { Ok(value) } else { Err(Unknown::Beyond) }
}
