//! The values in a service that `--pretty` prints, and in the labels that `--format` prints.

use base::privacy::Setting;
use base::span::Span;
use base::words::is_among;
use input::Source;
use itertools::Itertools;
use swarm::model::admission::is_image_reference;
use swarm::model::constraint::LabelOwner;
use swarm::read::labels::{LabelLine, LabelQuery, LabelRow, rows};
use swarm::read::pretty_service::{PrettyLine, constraints, pretty_lines};

use super::edits::Edits;
use super::judge::{Judge, MASK, UNREAD_LINES, ValuePlace};
use super::variables::{Dollars, SwarmValues};

/// The captions whose values are names, numbers or keywords, by their section.
#[rustfmt::skip]
const PUBLIC: &[(&str, &[&str])] = &[
    ("", &["ID", "Name", "Service Mode", "Mode", "Replicas", "Endpoint Mode"]),
    ("UpdateStatus", &["State", "Started", "Completed"]),
    ("Placement", &["Max Replicas Per Node"]),
    ("UpdateConfig", ROLLOUT),
    ("RollbackConfig", ROLLOUT),
    ("Mounts", &["Target", "ReadOnly", "Type"]),
    ("Configs", &["Target", "Source"]),
    ("Secrets", &["Target", "Source"]),
    ("Log Driver", &["Name"]),
    ("Reservations", &["CPU", "Memory"]),
    ("Limits", &["CPU", "Memory", "PIDs"]),
    ("Networks", &["Networks"]),
    ("Ports", &["Name", "PublishedPort", "Protocol", "TargetPort", "PublishMode"]),
];
const ROLLOUT: &[&str] =
    &["Parallelism", "Delay", "On failure", "Monitoring Period", "Max failure ratio", "Update order", "Rollback order"];
/// The other captions that docker prints.
const PRIVATE: &[&str] = &[
    "Message", "Args", "Env", "Dir", "Init", "User", "Add", "Drop", "Interval", "Retries", "StartPeriod", "Timeout",
    "Tests", "Test",
];

pub(super) fn redact_service(block: &[(&str, Span)], judge: &mut Judge, edits: &mut Edits) {
    let mut values = SwarmValues { judge, dollars: Dollars::Literal };
    let mut has_image = false;
    for PrettyLine { section, name, value, span } in pretty_lines(block) {
        // Docker 1.13 printed no `=` before a port's number.
        let port = name.strip_prefix("PublishedPort ").filter(|number| number.parse::<u16>().is_ok());
        let is_public = PUBLIC.iter().any(|(own, names)| *own == section && is_among(name, names)) || port.is_some();
        let is_key = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c)) && !value.is_empty();
        let new = match (section, name) {
            _ if is_public || (name == section && value.is_empty()) => None,
            ("Placement", "Constraints" | "Contraints") => {
                let redacted = |text: &str| values.constraint(text).unwrap_or_else(|| text.to_owned());
                Some(format!("[{}]", constraints(value).into_iter().map(redacted).join(" ")))
            }
            ("Placement", "Preferences") => {
                let descriptors = value.trim_matches(['[', ']']).split(' ').filter_map(|it| it.strip_prefix("spread="));
                let noted = descriptors.inspect(|descriptor| drop(values.constraint(descriptor)));
                Some(format!("[{}]", noted.map(|descriptor| format!("spread={descriptor}")).join(" ")))
            }
            ("ContainerSpec", "Image") if !std::mem::replace(&mut has_image, true) && is_image_reference(value) => None,
            ("Mounts", "Source") => values.source(value),
            ("Labels", _) if is_key => values.value(ValuePlace::Setting(Setting::Label), name, value),
            ("LogOpts" | "SysCtls" | "Ulimits", _) if is_key => values.value(ValuePlace::Field, name, value),
            _ if is_among(name, PRIVATE) => values.value(ValuePlace::Field, name, value),
            // Such as the second line of a variable's value.
            _ => {
                edits.offer(span.bytes(), values.judge.removes(UNREAD_LINES).then(|| MASK.to_owned()));
                continue;
            }
        };
        edits.offer(span.bytes().end - value.len()..span.bytes().end, new.filter(|new| new != value));
    }
}

/// Each line is written anew from what is read of it, so that nothing else in it stays.
pub(super) fn redact_labels(source: &Source, judge: &mut Judge, edits: &mut Edits) {
    for (row, span) in rows(source) {
        let new = match row {
            LabelRow::Query(query) => Some(plain_query(&query)),
            LabelRow::Labels(LabelLine { names, maps }) => {
                let mut label = |(name, value): &(base::Text, base::Text)| {
                    format!("{name}:{}", judge.value(ValuePlace::NodeLabel, name, value).as_deref().unwrap_or(value))
                };
                let maps = maps.iter().map(|map| format!("map[{}]", map.iter().map(&mut label).join(" "))).join(" ");
                Some(names.into_iter().chain([maps.as_str()]).join(" "))
            }
            LabelRow::Unread => judge.removes(UNREAD_LINES).then(|| MASK.to_owned()),
        };
        edits.offer(span.bytes(), new.filter(|new| *new != source.text[span.bytes()]));
    }
}

fn plain_query(LabelQuery { owners, nodes, .. }: &LabelQuery<'_>) -> String {
    let field = |owner: &LabelOwner| match owner {
        LabelOwner::Node => "{{.Spec.Labels}}",
        LabelOwner::Engine => "{{.Description.Engine.Labels}}",
    };
    let nodes = if nodes.is_empty() { "$(docker node ls -q)".to_owned() } else { nodes.join(" ") };
    format!(
        "docker node inspect --format '{{{{.Description.Hostname}}}} {}' {nodes}",
        owners.iter().map(field).join(" ")
    )
}
