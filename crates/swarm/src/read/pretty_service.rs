//! A service as `docker service inspect --pretty` prints it.

use base::diagnostic::Diagnostic;
use base::span::Span;

use crate::model::policy::{Update, UpdateOrder};
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{
    Endpoint, Mode, Mount, MountKind, Port, PortMode, Protocol, Service, Socket, Written, WrittenNumber,
};
use crate::read::inspect::{Inspected, update_status};
use crate::read::spec::Spec;
use crate::read::template::{STACK_LABEL, Template};

/// The code of the warning about a job in this form.
pub(super) const UNREAD: &str = "swarm-form-unsupported";

/// The headings that have lines below them.
const SECTIONS: &[&str] = &[
    "Labels", "UpdateStatus", "Placement", "UpdateConfig", "RollbackConfig", "ContainerSpec", "Capabilities",
    "SysCtls", "Ulimits", "Mounts", "Configs", "Secrets", "Log Driver", "LogOpts", "Resources", "Reservations",
    "Limits", "Networks", "Ports", "Healthcheck",
];

/// One line of the output.
#[derive(Clone, Copy, Debug)]
pub struct PrettyLine<'a> {
    /// Pasting may lose the indentation, so it is the last heading that tells where a line belongs.
    pub section: &'a str,
    pub name: &'a str,
    /// It ends where the line does.
    pub value: &'a str,
    pub span: Span,
}

pub fn is_service(lines: &[(&str, Span)]) -> bool {
    lines
        .iter()
        .any(|(line, _)| ["Service Mode:", "ContainerSpec:", "Placement:"].iter().any(|it| line.starts_with(it)))
}

pub fn pretty_lines<'a>(lines: &[(&'a str, Span)]) -> Vec<PrettyLine<'a>> {
    let mut section = "";
    let parsed = lines.iter().map(|&(line, span)| {
        // Docker 17.03 printed the constraints on the line of their heading.
        let line = line.strip_prefix("Placement:").filter(|rest| !rest.is_empty()).unwrap_or(line);
        let (name, value) = line.split_once([':', '=']).unwrap_or((line, ""));
        let is_heading = line[name.len()..].starts_with(':');
        let (name, value) = (name.trim_start_matches("- ").trim(), value.trim_start());
        match name {
            "Service Mode" | "Mode" | "Endpoint Mode" if is_heading => section = "",
            "Constraints" | "Contraints" if is_heading => section = "Placement",
            _ if is_heading && SECTIONS.contains(&name) => section = name,
            _ => {}
        }
        PrettyLine { section, name, value, span }
    });
    parsed.collect()
}

/// The items of a list as Go prints it, with only spaces between constraints that may hold spaces too.
pub fn constraints(list: &str) -> Vec<&str> {
    let list = list.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(list);
    let operators = list.match_indices('=').map(|(at, _)| at).filter(|&at| list[..at].ends_with(['=', '!']));
    let key_start = |at: usize| list[..at - 1].trim_end().rfind(' ').map(|space| space + 1);
    let mut starts: Vec<usize> = std::iter::once(0).chain(operators.skip(1).filter_map(key_start)).collect();
    starts.dedup();
    let ends = starts.iter().skip(1).copied().chain([list.len()]);
    let items = starts.iter().zip(ends).map(|(&start, end)| list[start..end].trim().trim_end_matches(','));
    items.filter(|item| !item.is_empty()).collect()
}

/// Reads the lines from `ID:` on. Nothing for a job, whose mode is not printed.
pub(super) fn service(
    lines: &[(&str, Span)],
    first: Span,
    notes: &mut Vec<Diagnostic>,
) -> Result<Option<Inspected>, Diagnostic> {
    let spec = Spec { template: Template::unknown(), is_partial: true, ..Spec::default() };
    let mut inspected = Inspected { spec: spec.with_digests(), ..Inspected::default() };
    inspected.spec.service.span = first;
    let lines = pretty_lines(lines);
    let remedy = "Run `docker service inspect` without `--pretty`.";
    if lines.iter().any(|line| line.name == "Service Mode" && line.value.is_empty()) {
        let message = "`--pretty` shows neither the kind of a job nor its size, so this one is not used";
        notes.push(Diagnostic::unread(UNREAD, first, message).with_remedy(remedy));
        return Ok(None);
    }
    for line in &lines {
        read_line(&mut inspected, *line).ok_or_else(|| {
            Diagnostic::error("swarm-bad-value", line.span, format!("this service's {} cannot be read", line.name))
        })?;
    }
    if !lines.iter().any(|line| line.section == "Resources" || line.name == "Endpoint Mode") {
        let message = "this service ends before its reservations and ports, so it is taken to have none";
        notes.push(Diagnostic::unread("swarm-service-partial", first, message).with_remedy(remedy));
    } else if notes.iter().rev().take(1).all(|note| note.code != "swarm-service-partial") {
        let message = "`--pretty` leaves out the restart policy, the image's platforms, volume drivers and generic \
            resources, so a service is taken to have the default or none";
        notes.push(Diagnostic::notice("swarm-service-partial", first, message).with_remedy(remedy));
    }
    Ok(Some(inspected))
}

fn read_line(inspected: &mut Inspected, PrettyLine { section, name, value, span }: PrettyLine<'_>) -> Option<()> {
    let Spec { service, rollback, .. } = &mut inspected.spec;
    let written = |value: i64| WrittenNumber { value, span };
    match (section, name) {
        ("", "ID") => service.id = Some(value.into()),
        ("", "Name") => (service.name, service.span) = (value.into(), span),
        ("Labels", STACK_LABEL) => service.stack = Some(value.into()),
        ("", "Service Mode" | "Mode") if value.eq_ignore_ascii_case("global") => service.mode = Mode::Global,
        ("", "Replicas") => service.mode = Mode::Replicated { replicas: Some(value.parse().ok()?) },
        ("", "Endpoint Mode") => service.endpoint = Endpoint::parse(value)?,
        ("UpdateStatus", "State") => inspected.update = update_status(value),
        ("Placement", "Constraints" | "Contraints") => {
            service.constraints = constraints(value).into_iter().map(|text| Written::new(text, span)).collect();
        }
        ("Placement", "Preferences") => {
            let descriptors = value.trim_matches(['[', ']']).split(' ').filter_map(|it| it.strip_prefix("spread="));
            service.spread = descriptors.map(|text| Written::new(text, span)).collect();
        }
        ("Placement", "Max Replicas Per Node") => service.max_per_node = written(value.parse().ok()?),
        ("UpdateConfig", _) => {
            read_rollout(service.update.get_or_insert(Update { span, ..Update::default() }), name, value)?;
        }
        ("RollbackConfig", _) => read_rollout(rollback, name, value)?,
        ("ContainerSpec", "Image") => service.image = Some(value.into()),
        ("Log Driver", "Name") => service.log_driver = Some(Written::new(value, span)),
        ("Reservations" | "Limits", "CPU" | "Memory") => {
            let quota = if section == "Limits" { &mut service.limits } else { &mut service.reserved };
            match name {
                "CPU" => quota.nano_cpus = written(parse_cpus(value).ok()?),
                _ => quota.memory = written(parse_memory(value).ok()?),
            }
        }
        ("Mounts", _) => read_mount(service, name, value, span),
        ("Ports", _) => read_port(service, name, value, span)?,
        _ => {}
    }
    Some(())
}

fn read_rollout(update: &mut Update, name: &str, value: &str) -> Option<()> {
    match name {
        "Parallelism" => update.parallelism = value.parse().ok()?,
        "Delay" => update.has_delay = true,
        "Update order" | "Rollback order" => update.order = UpdateOrder::parse(value).unwrap_or_default(),
        _ => {}
    }
    Some(())
}

fn read_mount(service: &mut Service, name: &str, value: &str, span: Span) {
    match (name, service.mounts.last_mut()) {
        ("Target", _) => {
            let mount =
                Mount { kind: MountKind::Other, source: "".into(), target: value.into(), read_only: false, span };
            service.mounts.push(mount);
        }
        ("Source", Some(mount)) => mount.source = value.into(),
        ("ReadOnly", Some(mount)) => mount.read_only = value == "true",
        ("Type", Some(mount)) => {
            mount.kind = match value {
                "volume" if !mount.source.is_empty() => MountKind::LocalVolume,
                "bind" => MountKind::Bind,
                "cluster" => MountKind::Cluster,
                _ => MountKind::Other,
            };
        }
        _ => {}
    }
}

/// A port begins with its name in the oldest releases, and with its published number since.
fn read_port(service: &mut Service, name: &str, value: &str, span: Span) -> Option<()> {
    // Docker 1.13 printed no `=` before that number.
    let (name, value) = name.split_once(' ').unwrap_or((name, value));
    let is_unfinished = service.ports.last().is_some_and(|port| port.published.number == 0);
    if name == "Name" || (name == "PublishedPort" && !is_unfinished) {
        let published = Socket { number: 0, protocol: Protocol::Tcp };
        service.ports.push(Port { published, target: 0, mode: PortMode::Ingress, span });
    }
    match (name, service.ports.last_mut()) {
        ("PublishedPort", Some(port)) => port.published.number = value.parse().ok()?,
        ("TargetPort", Some(port)) => port.target = value.parse().ok()?,
        ("Protocol", Some(port)) => port.published.protocol = Protocol::parse(value)?,
        ("PublishMode", Some(port)) => port.mode = PortMode::parse(value)?,
        _ => {}
    }
    Some(())
}

#[test]
fn constraints_are_told_apart_by_their_operators() {
    let list = "[node.labels.site == New York node.role!=manager engine.labels.os ==linux]";
    assert_eq!(constraints(list), ["node.labels.site == New York", "node.role!=manager", "engine.labels.os ==linux"]);
    assert_eq!(constraints("a==b, c==d"), ["a==b", "c==d"]);
    assert_eq!(constraints("[]"), [""; 0]);
}
