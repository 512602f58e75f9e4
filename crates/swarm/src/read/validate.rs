//! Holds a stack file against the schema of its version, as the docker client does.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{alternatives, nearest};
use rustc_hash::FxHashSet;

use crate::read::schema::{FILE, NEWEST, Shape};
use crate::read::value::{Entry, Kind, Value};

pub(super) fn refused(span: Span, cause: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("swarm-stack-refused", span, format!("docker would refuse this stack file: {}", cause.as_ref()))
}

/// Also turns expanded variables into the numbers and truth values that their places call for.
pub(super) fn validate(document: &mut Value) -> Result<(), Diagnostic> {
    Validator { version: version(document.get("version"))?, path: Vec::new() }.check(document, &FILE)
}

fn version(value: &Value) -> Result<u8, Diagnostic> {
    if let Kind::Integer(_) | Kind::Float(_) = value.kind {
        return Err(refused(value.span, "version must be a string").with_remedy("Put the version in quotes."));
    }
    match value.text()? {
        "" | "3" => Ok(NEWEST),
        text => (0..=NEWEST).find(|minor| text == format!("3.{minor}")).ok_or_else(|| {
            refused(value.span, format!("version {text} is not one of 3.0 to 3.{NEWEST}"))
                .with_remedy("Remove the version line, which selects the newest.")
        }),
    }
}

struct Validator {
    version: u8,
    /// The keys and positions that lead to the value in hand.
    path: Vec<String>,
}

impl Validator {
    fn check(&mut self, value: &mut Value, shape: &Shape) -> Result<(), Diagnostic> {
        if !fits(&value.kind, shape) {
            value.kind = cast(&value.kind, shape).ok_or_else(|| self.wrong_type(value, shape))?;
        }
        let span = value.span;
        match (shape, &mut value.kind) {
            (Shape::Since(first, _), _) if self.version < *first => Err(self.too_new(span, *first)),
            (Shape::Since(_, inner) | Shape::Literal(inner), _) => self.check(value, inner),
            (Shape::Either(shapes), kind) => {
                shapes.iter().find(|shape| fits(kind, shape)).map_or(Ok(()), |shape| self.check(value, shape))
            }
            (Shape::Duration, Kind::Text(text) | Kind::Expanded(text)) if !is_duration(text) => {
                Err(self.fault(span, "must be a duration, such as 10s or 1m30s"))
            }
            (Shape::OneOf(words), Kind::Text(text) | Kind::Expanded(text)) if !words.contains(&text.as_str()) => {
                Err(self.fault(span, &format!("must be {}", alternatives(*words))))
            }
            (Shape::List(inner), Kind::List(items)) => self.check_items(items, inner),
            (Shape::Set(inner), Kind::List(items)) => {
                let mut seen = FxHashSet::default();
                match items.iter().find(|item| item.as_text().is_some_and(|text| !seen.insert(text))) {
                    Some(repeat) => Err(self.fault(repeat.span, "has the same item twice")),
                    None => self.check_items(items, inner),
                }
            }
            (Shape::Named(_) | Shape::Record(_), Kind::Map(entries)) => entries.iter_mut().try_for_each(|entry| {
                self.path.push(entry.key.text.to_string());
                self.check_entry(entry, shape)?;
                self.path.pop();
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    fn check_items(&mut self, items: &mut [Value], shape: &Shape) -> Result<(), Diagnostic> {
        for (index, item) in items.iter_mut().enumerate() {
            self.path.push(index.to_string());
            self.check(item, shape)?;
            self.path.pop();
        }
        Ok(())
    }

    fn check_entry(&mut self, Entry { key, value }: &mut Entry, map: &Shape) -> Result<(), Diagnostic> {
        let is_name =
            |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        let shape = match map {
            Shape::Named(shape) if is_name(&key.text) => *shape,
            Shape::Record(fields) => {
                let covers =
                    |name: &str| name == key.text || name == "*" || (name == "x-" && key.text.starts_with(name));
                let field = fields.iter().find(|(name, _)| covers(name));
                &field.ok_or_else(|| self.unknown_key(&key.text, key.span, value, fields))?.1
            }
            _ => return Err(self.fault(key.span, "is not a name: use letters, digits, '.', '_' and '-'")),
        };
        if !value.is_set() {
            value.span = key.span;
        }
        match shape {
            Shape::Since(first, _) if self.version < *first => Err(self.too_new(key.span, *first)),
            _ => self.check(value, shape),
        }
    }

    fn fault(&self, span: Span, complaint: &str) -> Diagnostic {
        let subject = if self.path.is_empty() { "the file".to_owned() } else { self.path.join(".") };
        refused(span, format!("{subject} {complaint}"))
    }

    fn too_new(&self, span: Span, first: u8) -> Diagnostic {
        self.fault(span, &format!("is not allowed in version 3.{}", self.version))
            .with_remedy(format!("Set version to \"3.{first}\" or later, or remove the version line."))
    }

    fn wrong_type(&self, value: &Value, shape: &Shape) -> Diagnostic {
        let fault = self.fault(value.span, &format!("must be {}", describe(shape)));
        match &value.kind {
            Kind::Integer(_) | Kind::Float(_) | Kind::Bool(_) if fits(&Kind::Text("".into()), shape) => {
                fault.with_remedy("Put the value in quotes.")
            }
            Kind::Map(_) if self.path.iter().any(|key| key == "constraints") => {
                fault.with_remedy("List each constraint as `- key == value`, with no colon.")
            }
            Kind::Expanded(text) if text.is_empty() => fault.with_remedy("Give the variable a value, or a default."),
            _ => fault,
        }
    }

    fn unknown_key(&self, key: &str, span: Span, value: &Value, fields: &[(&str, Shape)]) -> Diagnostic {
        let fault = self.fault(span, "is not allowed");
        let is_service = ["image", "deploy", "build"].iter().any(|key| value.entry(key).is_some());
        match key {
            _ if is_service && self.path.len() == 1 => {
                fault.with_remedy(format!("If `{key}` is a service, indent it below a `services:` line."))
            }
            _ if is_service && self.path.len() == 3 => {
                fault.with_remedy(format!("If `{key}` is a service, indent it as far as the other services."))
            }
            "placement" | "replicas" | "resources" | "restart_policy" | "update_config" => {
                fault.with_remedy(format!("`{key}` belongs directly under `deploy`."))
            }
            "constraints" | "preferences" | "max_replicas_per_node" => {
                fault.with_remedy(format!("`{key}` belongs under `deploy.placement`."))
            }
            "devices" => fault.with_remedy("Swarm asks for GPUs under `generic_resources`."),
            "cpus" | "cpuset" | "cpu_quota" | "cpu_shares" | "mem_limit" | "mem_reservation" | "memswap_limit" => fault
                .with_remedy("Swarm takes these under `deploy.resources.limits` or `deploy.resources.reservations`."),
            _ => match nearest(key, fields.iter().map(|(name, _)| *name)) {
                Some(name) => fault.with_remedy(format!("Did you mean `{name}`?")),
                None => fault.with_remedy("Remove it. `docker stack deploy` knows fewer keys than `docker compose`."),
            },
        }
    }
}

/// Whether a value is of the right type, whatever it holds.
fn fits(kind: &Kind, shape: &Shape) -> bool {
    match (shape, kind) {
        (Shape::Since(_, inner) | Shape::Literal(inner), _) => fits(kind, inner),
        (Shape::Either(shapes), _) => shapes.iter().any(|shape| fits(kind, shape)),
        (Shape::Integer, Kind::Float(number)) => number.fract() == 0.0,
        (Shape::Any, _)
        | (Shape::Null, Kind::Null)
        | (Shape::Bool, Kind::Bool(_))
        | (Shape::Integer, Kind::Integer(_))
        | (Shape::Number, Kind::Integer(_) | Kind::Float(_))
        | (Shape::Text | Shape::Duration | Shape::OneOf(_), Kind::Text(_) | Kind::Expanded(_))
        | (Shape::List(_) | Shape::Set(_), Kind::List(_))
        | (Shape::Record(_) | Shape::Named(_), Kind::Map(_)) => true,
        _ => false,
    }
}

fn cast(kind: &Kind, shape: &Shape) -> Option<Kind> {
    let Kind::Expanded(text) = kind else { return None };
    match shape {
        Shape::Since(_, inner) => cast(kind, inner),
        Shape::Either(shapes) => shapes.iter().find_map(|shape| cast(kind, shape)),
        Shape::Integer => text.parse().ok().map(Kind::Integer),
        Shape::Number => text.parse().ok().map(Kind::Float),
        Shape::Bool => match text.to_ascii_lowercase().as_str() {
            "y" | "yes" | "true" | "on" => Some(Kind::Bool(true)),
            "n" | "no" | "false" | "off" => Some(Kind::Bool(false)),
            _ => None,
        },
        _ => None,
    }
}

fn describe(shape: &Shape) -> String {
    match shape {
        Shape::Since(_, inner) | Shape::Literal(inner) => return describe(inner),
        Shape::Either(shapes) => return alternatives(shapes.iter().map(describe)),
        Shape::Any | Shape::Null => "empty",
        Shape::Text | Shape::Duration | Shape::OneOf(_) => "a string",
        Shape::Integer => "a whole number",
        Shape::Number => "a number",
        Shape::Bool => "true or false",
        Shape::List(_) | Shape::Set(_) => "a list",
        Shape::Record(_) | Shape::Named(_) => "a mapping",
    }
    .to_owned()
}

/// Numbers with units, such as `1h30m`, or a bare 0.
pub(super) fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut numbers = text.split(|c| !numeric(c)).filter(|number| !number.is_empty());
    let mut units = text.split(numeric).filter(|unit| !unit.is_empty());
    text == "0"
        || (text.starts_with(numeric)
            && !text.ends_with(numeric)
            && numbers.all(|number| number.parse::<f64>().is_ok())
            && units.all(|unit| matches!(unit, "ns" | "us" | "µs" | "μs" | "ms" | "s" | "m" | "h")))
}
