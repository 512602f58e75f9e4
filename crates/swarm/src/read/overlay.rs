//! Lays one stack file over another, as `-c earlier -c later` does.
//!
//! The client merges what it has loaded and not what is written, so a zero cannot be told from a setting that is left
//! out, and a list from the map that it stands for.

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::SWARM_PORTS;
use base::span::Span;
use input::value::{DataKind, MapEntry, Value};
use rustc_hash::FxHashMap;

use crate::model::quantity::parse_memory;
use crate::model::service::{Port, Written};
use crate::read::duration::parse_duration;
use crate::read::stack::{port, split_mount};

/// Both documents have passed the schema.
pub(super) fn overlay(base: &mut Value, later: Value) -> Result<(), Diagnostic> {
    let mut ports = 0;
    join_maps(base, later, &mut |section, known, later| match section {
        "services" => join_maps(known, later, &mut |_, known, later| merge_service(known, later, &mut ports)),
        // A volume, a network, a secret or a config is replaced whole.
        _ => join_maps(known, later, &mut |_, known, later| {
            *known = later;
            Ok(())
        }),
    })
}

type Join<'a> = dyn FnMut(&str, &mut Value, Value) -> Result<(), Diagnostic> + 'a;

/// Adds the later map's entries, and hands those that both have to `join`.
fn join_maps(base: &mut Value, later: Value, join: &mut Join<'_>) -> Result<(), Diagnostic> {
    let (entries, more) = match (&mut base.kind, later.kind) {
        (DataKind::Map(entries), DataKind::Map(more)) => (entries, more),
        (_, DataKind::Null) => return Ok(()),
        (_, kind) => {
            *base = Value { kind, span: later.span };
            return Ok(());
        }
    };
    let known: FxHashMap<Text, usize> = entries.iter().map(|entry| entry.key.text.clone()).zip(0..).collect();
    for entry in more {
        match known.get(&entry.key.text) {
            Some(&index) => join(&entry.key.text, &mut entries[index].value, entry.value)?,
            None => entries.push(entry),
        }
    }
    Ok(())
}

fn merge_service(base: &mut Value, later: Value, port_count: &mut usize) -> Result<(), Diagnostic> {
    // These are sorted, and rid of their twins, if the earlier file has them, whether or not the later one does.
    let keyed = ["ports", "volumes", "secrets", "configs"].map(|key| base.get(key).is_set().then_some(key));
    join_maps(base, later, &mut merge)?;
    let DataKind::Map(entries) = &mut base.kind else { return Ok(()) };
    for MapEntry { key, value } in entries.iter_mut().filter(|entry| keyed.contains(&Some(&entry.key.text))) {
        let items = value.items()?;
        value.kind = DataKind::List(match key.text.as_str() {
            "ports" => last_of_each_port(items, port_count)?,
            "volumes" => last_of_each(items, mount_target),
            _ => last_of_each(items, |item| item.as_text().or(item.get("source").as_text())),
        });
    }
    Ok(())
}

fn merge(key: &str, base: &mut Value, mut later: Value) -> Result<(), Diagnostic> {
    spell_out(key, base);
    spell_out(key, &mut later);
    let replace = &mut |_: &str, base: &mut Value, later: Value| {
        *base = later;
        Ok(())
    };
    match key {
        "labels" | "sysctls" | "ulimits" => return join_maps(base, later, replace),
        "environment" => return join_maps(base, later, &mut merge_variable),
        "networks" => {
            return join_maps(base, later, &mut |name, base, later| {
                if later.is_set() { replace(name, base, later) } else { Ok(()) }
            });
        }
        "logging" => return merge_logging(base, later),
        _ => {}
    }
    let is_unset = is_zero(key, &later);
    match (&mut base.kind, &mut later.kind) {
        (DataKind::Map(_), DataKind::Map(_)) => return join_maps(base, later, &mut merge),
        (DataKind::List(items), DataKind::List(more)) if !matches!(key, "command" | "entrypoint") => items.append(more),
        _ if is_unset => {}
        _ => *base = later,
    }
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "it joins as the others do")]
fn merge_variable(_: &str, base: &mut Value, later: Value) -> Result<(), Diagnostic> {
    if later.is_set() && (later.as_text() != Some("") || !base.is_set()) {
        *base = later;
    }
    Ok(())
}

fn merge_logging(base: &mut Value, later: Value) -> Result<(), Diagnostic> {
    let [earlier_driver, later_driver] = [&*base, &later].map(|it| it.get("driver").as_text().unwrap_or(""));
    if !earlier_driver.is_empty() && !later_driver.is_empty() && earlier_driver != later_driver {
        *base = later;
        return Ok(());
    }
    // The client loses the later options if the earlier file has none.
    let has_options = base.get("options").is_set();
    join_maps(base, later, &mut |key, base, later| merge(if key == "options" { "labels" } else { key }, base, later))?;
    if let (false, DataKind::Map(entries)) = (has_options, &mut base.kind) {
        entries.retain(|entry| entry.key.text != "options");
    }
    Ok(())
}

/// Whether the client takes a value for one that is not set. Only these counts can be set back to 0.
fn is_zero(key: &str, value: &Value) -> bool {
    match &value.kind {
        DataKind::Null | DataKind::Bool(false) => true,
        DataKind::Integer(0) => !matches!(key, "replicas" | "parallelism" | "max_attempts" | "retries"),
        DataKind::Float(number) => *number == 0.0,
        DataKind::List(items) => items.is_empty(),
        DataKind::Text(text) | DataKind::Expanded(text) => match key {
            "memory" => parse_memory(text) == Ok(0),
            "delay" | "monitor" | "window" | "interval" | "timeout" | "start_period" | "start_interval"
            | "stop_grace_period" => parse_duration(text) == Some(0),
            _ => text.is_empty(),
        },
        _ => false,
    }
}

/// Gives a setting that can be written in two ways the form in which it is merged.
fn spell_out(key: &str, value: &mut Value) {
    let span = value.span;
    let text = |text: &str, span| Value { kind: DataKind::Text(text.into()), span };
    value.kind = match (key, &value.kind) {
        ("environment" | "labels" | "sysctls" | "networks", DataKind::List(items)) => {
            let entry = |item: &Value| {
                let written = item.as_text().unwrap_or("");
                let (name, value) = match written.split_once('=') {
                    Some((name, value)) => (name, text(value, item.span)),
                    None => (written, Value { kind: DataKind::Null, span: item.span }),
                };
                (Text::from(name), MapEntry { key: Written::new(name, item.span), value })
            };
            DataKind::Map(items.iter().map(entry).collect::<BTreeMap<_, _>>().into_values().collect())
        }
        ("extra_hosts", DataKind::Map(entries)) => {
            let host = |MapEntry { key, value }: &MapEntry| {
                text(&format!("{}:{}", key.text, value.as_text().unwrap_or("")), value.span)
            };
            DataKind::List(entries.iter().map(host).collect())
        }
        ("dns" | "dns_search" | "env_file", DataKind::Text(_) | DataKind::Expanded(_)) => {
            DataKind::List(vec![value.clone()])
        }
        ("test", DataKind::Text(_) | DataKind::Expanded(_)) => {
            DataKind::List(vec![text("CMD-SHELL", span), value.clone()])
        }
        _ => return,
    };
}

fn last_of_each(items: &[Value], key: fn(&Value) -> Option<&str>) -> Vec<Value> {
    items.iter().map(|item| (key(item), item)).collect::<BTreeMap<_, _>>().into_values().cloned().collect()
}

fn mount_target(item: &Value) -> Option<&str> {
    match item.as_text() {
        Some(text) => Some(split_mount(text).map_or(text, |mount| mount.target)),
        None => item.get("target").as_text(),
    }
}

/// Only the published number counts: `53/tcp` gives way to `53/udp`, and of the ports without one the last is left.
fn last_of_each_port(items: &[Value], count: &mut usize) -> Result<Vec<Value>, Diagnostic> {
    let mut ports = BTreeMap::new();
    for item in items {
        let more = port(item)?;
        *count += more.len();
        SWARM_PORTS.check(*count, item.span)?;
        ports.extend(more.into_iter().map(|port| (port.published.number, port)));
    }
    Ok(ports.into_values().map(long_port).collect())
}

fn long_port(Port { published, target, mode, span }: Port) -> Value {
    let entries = [
        ("published", DataKind::Integer(published.number.into())),
        ("target", DataKind::Integer(target.into())),
        ("protocol", DataKind::Text(published.protocol.name().into())),
        ("mode", DataKind::Text(mode.name().into())),
    ];
    let entry = |(key, kind)| MapEntry { key: Written::new(key, Span::NOWHERE), value: Value { kind, span } };
    Value { kind: DataKind::Map(entries.map(entry).into()), span }
}
