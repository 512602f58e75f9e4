//! Stack files, as `docker stack deploy` reads them.

use base::Text;
use base::conceal;
use base::diagnostic::Diagnostic;
use base::limits::{SWARM_PORTS, SWARM_SERVICES};
use input::value::{DataKind, MapEntry, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::admission::{Policies, Rollout, is_image_reference};
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{
    Endpoint, GenericRequest, Mode, Mount, MountKind, Port, PortMode, Protocol, Quota, Restart, Service, ServiceForm,
    Socket, Update, Written, WrittenNumber,
};
use crate::read::ports::ShortPort;
use crate::read::validate::refused;

/// The name of the service that a fragment is taken to belong to.
const FRAGMENT: &str = "service";

/// Puts a lone `deploy`, `placement` or `constraints` block into a service. `None` if the document is anything else.
pub(super) fn complete_fragment(document: &Value) -> Option<Value> {
    const PATH: [&str; 5] = ["services", FRAGMENT, "deploy", "placement", "constraints"];
    if document.entry("services").is_some() {
        return None;
    }
    let depth = (2..PATH.len()).find(|&depth| document.entry(PATH[depth]).is_some())?;
    let span = document.entries().first()?.key.span;
    let entry = |key: &str, value: Value| MapEntry { key: Written::new(key, span), value };
    let mut value = document.clone();
    for level in (0..depth).rev() {
        if let (FRAGMENT, false, DataKind::Map(entries)) = (PATH[level], value.get("image").is_set(), &mut value.kind) {
            entries.push(entry("image", Value { kind: DataKind::Text("unknown".into()), span }));
        }
        value = Value { kind: DataKind::Map(vec![entry(PATH[level], value)]), span };
    }
    Some(value)
}

/// Lays a later file over an earlier one, as `-c earlier -c later` does: maps merge, lists grow, the rest is replaced.
pub(super) fn overlay(base: &mut Value, later: Value) {
    match (&mut base.kind, later.kind) {
        (DataKind::Map(entries), DataKind::Map(more)) => {
            let known: FxHashMap<Text, usize> = entries.iter().map(|entry| entry.key.text.clone()).zip(0..).collect();
            for entry in more {
                match known.get(&entry.key.text) {
                    Some(&index) => overlay(&mut entries[index].value, entry.value),
                    None => entries.push(entry),
                }
            }
        }
        (DataKind::List(items), DataKind::List(more)) => {
            let replaced: FxHashSet<Text> = more.iter().filter_map(identity).collect();
            items.retain(|item| identity(item).is_none_or(|identity| !replaced.contains(&identity)));
            items.extend(more);
        }
        (_, DataKind::Null) => {}
        (_, kind) => *base = Value { kind, span: later.span },
    }
}

/// What makes an item of a list the same as one in another file: a port's number, a mount's target, or its text.
fn identity(item: &Value) -> Option<Text> {
    let Some(text) = item.as_text() else {
        let published = item.get("published").count().ok().flatten().map(|number| number.to_string().into());
        return published.or_else(|| item.get("target").as_text().map(Text::from));
    };
    if let Ok(port) = ShortPort::parse(text) {
        let published = port.ports(item.span).next().map(|port| port.published.number).filter(|&number| number != 0);
        return published.map(|number| number.to_string().into());
    }
    let target = split_mount(text).map_or(text, |(_, target)| target);
    Some(if target.starts_with('/') { target } else { text }.into())
}

/// The services of a document that has passed the schema, under their names in the file.
pub(super) fn services(document: &Value) -> Result<Vec<Service>, Diagnostic> {
    let section =
        |name| document.get(name).entries().iter().map(|entry| (entry.key.text.as_str(), &entry.value)).collect();
    let stack = Stack {
        volumes: section("volumes"),
        granted: [("networks", "network"), ("secrets", "secret"), ("configs", "config")]
            .map(|(key, noun)| (key, noun, section(key))),
    };
    for MapEntry { key, value } in document.get("volumes").entries() {
        let clash = ["driver", "driver_opts", "labels"].into_iter().find_map(|key| value.entry(key));
        if let Some(clash) = clash
            && is_external(value)
        {
            let cause = format!("the volume {} is external, so it cannot have `{}`", key.text, clash.key.text);
            return Err(refused(clash.key.span, cause));
        }
    }
    let mut ports = 0;
    let entries = document.get("services").entries();
    SWARM_SERVICES.check(entries.len(), document.get("services").span)?;
    entries.iter().map(|entry| stack.service(entry, &mut ports)).collect()
}

type StackSection<'a> = FxHashMap<&'a str, &'a Value>;

/// What a file declares at its top level for its services to use.
struct Stack<'a> {
    volumes: StackSection<'a>,
    granted: [(&'static str, &'static str, StackSection<'a>); 3],
}

impl Stack<'_> {
    fn service(&self, MapEntry { key, value }: &MapEntry, port_count: &mut usize) -> Result<Service, Diagnostic> {
        let deploy = value.get("deploy");
        let (placement, resources) = (deploy.get("placement"), deploy.get("resources"));
        self.check_references(value)?;
        let mut ports = Vec::new();
        for item in value.get("ports").items()? {
            let more = port(item)?;
            *port_count += more.len();
            SWARM_PORTS.check(*port_count, item.span)?;
            ports.extend(more);
        }
        ports.sort_by_key(|it| it.published);
        let cap = placement.get("max_replicas_per_node");
        let update = deploy.entry("update_config");
        Ok(Service {
            name: key.text.clone(),
            origin: ServiceForm::Stack,
            image: Some(image(key, value.get("image"))?),
            mode: mode(deploy)?,
            constraints: placement.get("constraints").list(Value::written)?,
            spread: placement.get("preferences").list(|preference| preference.get("spread").written())?,
            max_per_node: WrittenNumber { value: cap.count().and_then(|_| cap.integer())?, span: cap.span },
            reserved: quota(resources.get("reservations"))?,
            limits: quota(resources.get("limits"))?,
            generic: generic(resources.get("reservations").get("generic_resources"))?,
            ports,
            endpoint: deploy.get("endpoint_mode").word(Endpoint::parse, "vip or dnsrr")?,
            mounts: value.get("volumes").list(|item| self.mount(item))?,
            log_driver: Some(value.get("logging").get("driver").written()?).filter(|driver| !driver.text.is_empty()),
            update: update.map(|entry| Update::new(entry.value.get("order").as_text().unwrap_or(""), entry.key.span)),
            restart: Restart::from_condition(deploy.get("restart_policy").get("condition").text()?),
            misworded: policies(deploy)?.fault(),
            span: key.span,
            ..Service::default()
        })
    }

    fn check_references(&self, service: &Value) -> Result<(), Diagnostic> {
        for (key, noun, declared) in &self.granted {
            let used = service.get(key);
            let name = |item: &Value| item.entry("source").map_or(item, |source| &source.value).written().ok();
            let listed = used.items().unwrap_or(&[]).iter().filter_map(name);
            for name in listed.chain(used.entries().iter().map(|entry| entry.key.clone())) {
                if !declared.contains_key(name.text.as_str()) && (*key, name.text.as_str()) != ("networks", "default") {
                    return Err(undeclared(noun, &name));
                }
            }
        }
        Ok(())
    }

    fn mount(&self, item: &Value) -> Result<Mount, Diagnostic> {
        let (kind, source, target) = match item.as_text() {
            Some(text) => {
                let (source, target) = split_mount(text).map_err(|cause| refused(item.span, cause))?;
                let is_path = source.starts_with(['.', '/', '~', '\\']) || source.contains(':');
                (if is_path { "bind" } else { "volume" }, source, target)
            }
            None => (item.get("type").text()?, item.get("source").text()?, item.get("target").text()?),
        };
        let declared =
            || self.volumes.get(source).ok_or_else(|| undeclared("volume", &Written::new(source, item.span)));
        let kind = match kind {
            "volume" if source.is_empty() => MountKind::Other,
            "volume" => {
                let volume = declared()?;
                MountKind::volume(
                    volume.get("driver").text()?,
                    volume.get("driver_opts").get("type").as_text().unwrap_or(""),
                )
            }
            "cluster" if source.starts_with("group:") => MountKind::Cluster,
            "cluster" => declared().map(|_| MountKind::Cluster)?,
            "bind" | "npipe" | "image" if source.is_empty() => {
                return Err(refused(item.span, "this mount needs a source"));
            }
            "bind" => MountKind::Bind,
            "npipe" | "image" | "tmpfs" => MountKind::Other,
            _ => return Err(refused(item.span, "a mount's type must be volume, bind, tmpfs, npipe or cluster")),
        };
        Ok(Mount { kind, source: source.into(), target: target.into(), span: item.span })
    }
}

fn is_external(volume: &Value) -> bool {
    volume.get("external").is_true() || matches!(volume.get("external").kind, DataKind::Map(_))
}

fn undeclared(noun: &str, name: &Written) -> Diagnostic {
    refused(name.span, format!("the {noun} '{}' is not declared", name.text))
        .with_remedy(format!("Declare the {noun} in the top-level `{noun}s` section."))
}

/// Splits `[source:]target[:options]`, minding Windows drive letters.
fn split_mount(text: &str) -> Result<(&str, &str), String> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (colon, _) in text.match_indices(':') {
        if !matches!(&text.as_bytes()[start..colon], [letter] if letter.is_ascii_alphabetic()) {
            parts.push(&text[start..colon]);
            start = colon + 1;
        }
    }
    parts.push(&text[start..]);
    match parts[..] {
        _ if parts.contains(&"") => Err("this mount has an empty part".into()),
        [target] => Ok(("", target)),
        [source, target] | [source, target, _] => Ok((source, target)),
        _ => Err("this mount has too many colons".into()),
    }
}

fn image(service: &Written, image: &Value) -> Result<Text, Diagnostic> {
    match image.text()? {
        "" if !image.is_set() => Err(refused(service.span, format!("the service {} names no image", service.text))
            .with_remedy("Add `image`. Swarm does not build images.")),
        text if is_image_reference(text) => Ok(text.into()),
        text => Err(refused(image.span, format!("'{}' is not the name of an image", conceal::image(text)))),
    }
}

fn mode(deploy: &Value) -> Result<Mode, Diagnostic> {
    let replicas = deploy.get("replicas").count()?;
    match deploy.get("mode").text()? {
        "" | "replicated" => Ok(Mode::Replicated { replicas }),
        "replicated-job" => Ok(Mode::ReplicatedJob { max_concurrent: replicas, total_completions: replicas }),
        "global" | "global-job" if replicas.is_some() => {
            Err(refused(deploy.get("replicas").span, "a global service cannot have `replicas`"))
        }
        "global" => Ok(Mode::Global),
        "global-job" => Ok(Mode::GlobalJob),
        _ => Err(refused(deploy.get("mode").span, "mode must be replicated, global, replicated-job or global-job")),
    }
}

fn policies(deploy: &Value) -> Result<Policies, Diagnostic> {
    let rollout = |key: &str| {
        let block = deploy.get(key);
        Ok(Rollout { failure_action: block.get("failure_action").written()?, order: block.get("order").written()? })
    };
    Ok(Policies {
        restart_condition: deploy.get("restart_policy").get("condition").written()?,
        update: rollout("update_config")?,
        rollback: rollout("rollback_config")?,
    })
}

fn quota(block: &Value) -> Result<Quota, Diagnostic> {
    let read = |value: &Value, parse: fn(&str) -> Result<i64, String>| match value.as_text() {
        Some(text) => parse(text)
            .map(|number| WrittenNumber { value: number, span: value.span })
            .map_err(|cause| refused(value.span, cause)),
        None => Ok(WrittenNumber::default()),
    };
    let nano_cpus = read(block.get("cpus"), |text| if text.is_empty() { Ok(0) } else { parse_cpus(text) })?;
    Ok(Quota { nano_cpus, memory: read(block.get("memory"), parse_memory)? })
}

fn generic(list: &Value) -> Result<Vec<GenericRequest>, Diagnostic> {
    let request = |spec: &Value| {
        let (kind, count) = (spec.get("kind"), spec.get("value"));
        let count = if let DataKind::Float(number) = count.kind { number as i64 } else { count.integer()? };
        Ok(GenericRequest { kind: kind.text()?.into(), count: Some(count), span: kind.span })
    };
    list.items()?
        .iter()
        .map(|item| item.get("discrete_resource_spec"))
        .filter(|spec| spec.is_set())
        .map(request)
        .collect()
}

fn port(item: &Value) -> Result<Vec<Port>, Diagnostic> {
    let short = match &item.kind {
        DataKind::Map(_) => {
            let published = item.get("published");
            let number = u32::try_from(published.integer()?).map_err(|_| published.unexpected("a port"))?;
            let protocol = item.get("protocol").word(Protocol::parse, "tcp, udp or sctp")?;
            let mode = item.get("mode").word(PortMode::parse, "ingress or host")?;
            let span = if published.is_set() { published.span } else { item.span };
            return Ok(vec![Port { published: Socket { number, protocol }, mode, span }]);
        }
        DataKind::Integer(number) => ShortPort::parse(&number.to_string()),
        _ => ShortPort::parse(item.text()?),
    };
    Ok(short.map_err(|cause| refused(item.span, cause))?.ports(item.span).collect())
}
