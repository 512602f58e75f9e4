//! Holds a stack file against the schema of its version, as the docker client does.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::{alternatives, nearest};
use input::value::{DataKind, MapEntry, Value};
use rustc_hash::FxHashSet;

use crate::read::duration::parse_duration;
use crate::read::schema::{AllowedShape, FILE, NEWEST};

pub(super) fn refused(span: Span, cause: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("swarm-stack-refused", span, format!("docker would refuse this stack file: {}", cause.as_ref()))
}

/// Also turns expanded variables into the numbers and truth values that their places call for.
pub(super) fn validate(document: &mut Value) -> Result<(), Diagnostic> {
    Validator { version: version(document.get("version"))?, path: Vec::new() }.check(document, &FILE)
}

fn version(value: &Value) -> Result<u8, Diagnostic> {
    if let DataKind::Integer(_) | DataKind::Float(_) = value.kind {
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
    fn check(&mut self, value: &mut Value, shape: &AllowedShape) -> Result<(), Diagnostic> {
        if !fits(&value.kind, shape) {
            value.kind = cast(&value.kind, shape).ok_or_else(|| self.wrong_type(value, shape))?;
        }
        let span = value.span;
        match (shape, &mut value.kind) {
            (AllowedShape::Since(first, _), _) if self.version < *first => Err(self.too_new(span, *first)),
            (AllowedShape::Since(_, inner) | AllowedShape::Literal(inner), _) => self.check(value, inner),
            (AllowedShape::Either(shapes), kind) => {
                shapes.iter().find(|shape| fits(kind, shape)).map_or(Ok(()), |shape| self.check(value, shape))
            }
            (AllowedShape::Duration, DataKind::Text(text) | DataKind::Expanded(text))
                if parse_duration(text).is_none() =>
            {
                Err(self.fault(span, "must be a duration, such as 10s or 1m30s"))
            }
            (AllowedShape::OneOf(words), DataKind::Text(text) | DataKind::Expanded(text))
                if !words.contains(&text.as_str()) =>
            {
                Err(self.fault(span, &format!("must be {}", alternatives(*words))))
            }
            (AllowedShape::List(inner), DataKind::List(items)) => self.check_items(items, inner),
            (AllowedShape::Set(inner), DataKind::List(items)) => {
                let mut seen = FxHashSet::default();
                match items.iter().find(|item| item.as_text().is_some_and(|text| !seen.insert(text))) {
                    Some(repeat) => Err(self.fault(repeat.span, "has the same item twice")),
                    None => self.check_items(items, inner),
                }
            }
            (AllowedShape::Named(_) | AllowedShape::Record(_), DataKind::Map(entries)) => {
                entries.iter_mut().try_for_each(|entry| {
                    self.path.push(entry.key.text.to_string());
                    self.check_entry(entry, shape)?;
                    self.path.pop();
                    Ok(())
                })
            }
            _ => Ok(()),
        }
    }

    fn check_items(&mut self, items: &mut [Value], shape: &AllowedShape) -> Result<(), Diagnostic> {
        for (index, item) in items.iter_mut().enumerate() {
            self.path.push(index.to_string());
            self.check(item, shape)?;
            self.path.pop();
        }
        Ok(())
    }

    fn check_entry(&mut self, MapEntry { key, value }: &mut MapEntry, map: &AllowedShape) -> Result<(), Diagnostic> {
        let is_name =
            |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        let shape = match map {
            AllowedShape::Named(shape) if is_name(&key.text) => *shape,
            AllowedShape::Record(fields) => {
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
            AllowedShape::Since(first, _) if self.version < *first => Err(self.too_new(key.span, *first)),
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

    fn wrong_type(&self, value: &Value, shape: &AllowedShape) -> Diagnostic {
        let fault = self.fault(value.span, &format!("must be {}", describe(shape)));
        match &value.kind {
            DataKind::Integer(_) | DataKind::Float(_) | DataKind::Bool(_)
                if fits(&DataKind::Text("".into()), shape) =>
            {
                fault.with_remedy("Put the value in quotes.")
            }
            DataKind::Map(_) if self.path.iter().any(|key| key == "constraints") => {
                fault.with_remedy("List each constraint as `- key == value`, with no colon.")
            }
            DataKind::Expanded(text) if text.is_empty() => {
                fault.with_remedy("Give the variable a value, or a default.")
            }
            _ => fault,
        }
    }

    fn unknown_key(&self, key: &str, span: Span, value: &Value, fields: &[(&str, AllowedShape)]) -> Diagnostic {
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
fn fits(kind: &DataKind, shape: &AllowedShape) -> bool {
    match (shape, kind) {
        (AllowedShape::Since(_, inner) | AllowedShape::Literal(inner), _) => fits(kind, inner),
        (AllowedShape::Either(shapes), _) => shapes.iter().any(|shape| fits(kind, shape)),
        (AllowedShape::Integer, DataKind::Float(number)) => number.fract() == 0.0,
        (AllowedShape::Any, _)
        | (AllowedShape::Null, DataKind::Null)
        | (AllowedShape::Bool, DataKind::Bool(_))
        | (AllowedShape::Integer, DataKind::Integer(_))
        | (AllowedShape::Number, DataKind::Integer(_) | DataKind::Float(_))
        | (
            AllowedShape::Text | AllowedShape::Duration | AllowedShape::OneOf(_),
            DataKind::Text(_) | DataKind::Expanded(_),
        )
        | (AllowedShape::List(_) | AllowedShape::Set(_), DataKind::List(_))
        | (AllowedShape::Record(_) | AllowedShape::Named(_), DataKind::Map(_)) => true,
        _ => false,
    }
}

fn cast(kind: &DataKind, shape: &AllowedShape) -> Option<DataKind> {
    let DataKind::Expanded(text) = kind else { return None };
    match shape {
        AllowedShape::Since(_, inner) => cast(kind, inner),
        AllowedShape::Either(shapes) => shapes.iter().find_map(|shape| cast(kind, shape)),
        AllowedShape::Integer => text.parse().ok().map(DataKind::Integer),
        AllowedShape::Number => text.parse().ok().map(DataKind::Float),
        AllowedShape::Bool => match text.to_ascii_lowercase().as_str() {
            "y" | "yes" | "true" | "on" => Some(DataKind::Bool(true)),
            "n" | "no" | "false" | "off" => Some(DataKind::Bool(false)),
            _ => None,
        },
        _ => None,
    }
}

fn describe(shape: &AllowedShape) -> String {
    match shape {
        AllowedShape::Since(_, inner) | AllowedShape::Literal(inner) => return describe(inner),
        AllowedShape::Either(shapes) => return alternatives(shapes.iter().map(describe)),
        AllowedShape::Any | AllowedShape::Null => "empty",
        AllowedShape::Text | AllowedShape::Duration | AllowedShape::OneOf(_) => "a string",
        AllowedShape::Integer => "a whole number",
        AllowedShape::Number => "a number",
        AllowedShape::Bool => "true or false",
        AllowedShape::List(_) | AllowedShape::Set(_) => "a list",
        AllowedShape::Record(_) | AllowedShape::Named(_) => "a mapping",
    }
    .to_owned()
}
