//! Stack files, as `docker stack deploy` reads them.

use base::Text;
use base::conceal;
use base::diagnostic::Diagnostic;
use base::limits::{SWARM_PORTS, SWARM_SERVICES};
use base::span::Span;
use base::words::is_among;
use input::value::{DataKind, MapEntry, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::admission::{Policies, Rollout, is_image_reference};
use crate::model::policy::{Restart, Update};
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{
    Endpoint, GenericRequest, Mode, Mount, MountKind, Port, PortMode, Protocol, Quota, Service, ServiceForm, Socket,
    Written, WrittenNumber,
};
use crate::read::duration::{parse_duration, seconds};
use crate::read::ports::ShortPort;
use crate::read::settings::{CONFIGS, ENVIRONMENT, SECRETS};
use crate::read::spec::Spec;
use crate::read::template::{Held, Template, pairs, scalar};
use crate::read::validate::refused;

/// The name of the service that a fragment is taken to belong to.
const FRAGMENT: &str = "service";
/// On these a service gets no alias.
const BUILT_IN_NETWORKS: &[&str] = &["host", "bridge", "none", "default"];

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

/// The services of a document that has passed the schema. `unknown` has the places of its variables without a value.
pub(super) fn services(
    document: &Value,
    name: Option<&str>,
    unknown: &FxHashSet<Span>,
) -> Result<Vec<Spec>, Diagnostic> {
    let section =
        |name| document.get(name).entries().iter().map(|entry| (entry.key.text.as_str(), &entry.value)).collect();
    let stack = Stack {
        name,
        unknown,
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
    name: Option<&'a str>,
    unknown: &'a FxHashSet<Span>,
    volumes: StackSection<'a>,
    granted: [(&'static str, &'static str, StackSection<'a>); 3],
}

impl Stack<'_> {
    fn service(&self, MapEntry { key, value }: &MapEntry, port_count: &mut usize) -> Result<Spec, Diagnostic> {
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
        let mut template = self.template(key, value)?;
        let mounts = value.get("volumes").items()?.iter().map(|item| self.mount(item, &mut template));
        let mounts: Vec<Mount> = mounts.collect::<Result<_, _>>()?;
        template.order_mounts(&mounts);
        let service = Service {
            name: scoped(self.name, &key.text),
            stack: self.name.map(Text::from),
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
            mounts,
            log_driver: Some(value.get("logging").get("driver").written()?).filter(|driver| !driver.text.is_empty()),
            update: deploy.entry("update_config").map(rollout).transpose()?,
            restart: restart(value)?,
            misworded: policies(deploy)?.fault(),
            span: key.span,
            ..Service::default()
        };
        let rollback = deploy.entry("rollback_config").map(rollout).transpose()?.unwrap_or_default();
        Ok(Spec { stack_image: service.image.clone(), service, template, rollback, is_partial: false }.with_digests())
    }

    fn template(&self, key: &Written, service: &Value) -> Result<Template, Diagnostic> {
        let mut template = Template::read(service, |setting| setting.in_stack, &|span| self.unknown.contains(&span));
        if service.get("env_file").is_set() {
            template.leave_open(&ENVIRONMENT);
        }
        if service.get("healthcheck").get("disable").is_true() {
            template.disable_health_check();
        }
        let [(.., networks), secrets, configs] = &self.granted;
        for (setting, (section, _, declared)) in [(&SECRETS, secrets), (&CONFIGS, configs)] {
            for item in service.get(section).items()? {
                let source = item.entry("source").map_or(item, |source| &source.value).text()?;
                let name = declared_name(self.name, source, declared.get(source).copied());
                let field = |key, default| item.get(key).as_text().filter(|it| !it.is_empty()).unwrap_or(default);
                let (target, user, group) = (field("target", source), field("uid", "0"), field("gid", "0"));
                template.set(setting, &format!("source={name},target={target},uid={user},gid={group}"), item.span);
            }
        }
        let attached = service.get("networks");
        let listed = attached.items().unwrap_or_default().iter().filter_map(Value::as_text);
        let mut names: Vec<&str> = listed.chain(attached.entries().iter().map(|it| it.key.text.as_str())).collect();
        if names.is_empty() {
            names.push("default");
        }
        let is_own =
            |name: &&&str| !is_among(&declared_name(self.name, name, networks.get(**name).copied()), BUILT_IN_NETWORKS);
        let own_name = names.iter().filter(is_own).map(|_| key.text.to_string());
        let aliases = attached.entries().iter().flat_map(|it| it.value.get("aliases").items().unwrap_or_default());
        template.attach_networks(names.len(), aliases.map(scalar).chain(own_name));
        Ok(template)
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

    fn mount(&self, item: &Value, template: &mut Template) -> Result<Mount, Diagnostic> {
        let (kind, ShortMount { source, target, read_only }) = if let Some(text) = item.as_text() {
            let short = split_mount(text).map_err(|cause| refused(item.span, cause))?;
            let is_path = short.source.starts_with(['.', '/', '~', '\\']) || short.source.contains(':');
            (if is_path { "bind" } else { "volume" }, short)
        } else {
            let (source, target) = (item.get("source").text()?, item.get("target").text()?);
            (item.get("type").text()?, ShortMount { source, target, read_only: item.get("read_only").is_true() })
        };
        let volume = self.volumes.get(source).copied().filter(|_| matches!(kind, "volume" | "cluster"));
        let declared = || volume.ok_or_else(|| undeclared("volume", &Written::new(source, item.span)));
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
        let source = if volume.is_some() { declared_name(self.name, source, volume) } else { source.into() };
        let held = if self.unknown.contains(&item.span) || self.unknown.contains(&item.get("source").span) {
            Held::Unknown
        } else if kind == MountKind::Bind && source.starts_with(['.', '~']) {
            Held::EndingIn(source.trim_start_matches(['.', '~', '/']).trim_end_matches('/').into())
        } else {
            Held::Exactly(source.clone())
        };
        let mount = Mount { kind, source, target: target.into(), read_only, span: item.span };
        template.add_mount(&mount, held, volume.into_iter().flat_map(|volume| pairs(volume.get("driver_opts"))));
        Ok(mount)
    }
}

fn scoped(stack: Option<&str>, name: &str) -> Text {
    stack.map_or(name.into(), |stack| format!("{stack}_{name}").into())
}

/// The name in the swarm of a volume, a network, a secret or a config that a file has under this `key`.
pub(super) fn declared_name(stack: Option<&str>, key: &str, declaration: Option<&Value>) -> Text {
    let given = declaration.and_then(|it| it.get("name").as_text().or(it.get("external").get("name").as_text()));
    match given.filter(|name| !name.is_empty()) {
        Some(name) => name.into(),
        None if declaration.is_some_and(is_external) => key.into(),
        None => scoped(stack, key),
    }
}

fn is_external(volume: &Value) -> bool {
    volume.get("external").is_true() || matches!(volume.get("external").kind, DataKind::Map(_))
}

fn undeclared(noun: &str, name: &Written) -> Diagnostic {
    refused(name.span, format!("the {noun} '{}' is not declared", name.text))
        .with_remedy(format!("Declare the {noun} in the top-level `{noun}s` section."))
}

pub(super) struct ShortMount<'a> {
    source: &'a str,
    pub target: &'a str,
    read_only: bool,
}

/// Splits `[source:]target[:options]`, minding Windows drive letters.
pub(super) fn split_mount(text: &str) -> Result<ShortMount<'_>, String> {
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
        [target] => Ok(ShortMount { source: "", target, read_only: false }),
        [source, target] => Ok(ShortMount { source, target, read_only: false }),
        [source, target, options] => {
            let access = options.split(',').rfind(|option| matches!(*option, "ro" | "rw"));
            Ok(ShortMount { source, target, read_only: access == Some("ro") })
        }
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

fn rollout(MapEntry { key, value }: &MapEntry) -> Result<Update, Diagnostic> {
    Ok(Update {
        parallelism: value.get("parallelism").count()?.unwrap_or(1),
        has_delay: parse_duration(value.get("delay").text()?).is_some_and(|nanos| nanos > 0),
        ..Update::new(value.get("order").text()?, key.span)
    })
}

/// Compose's own `restart` counts where there is no policy, and even `no` then leaves Swarm's default.
fn restart(service: &Value) -> Result<Restart, Diagnostic> {
    let policy = service.get("deploy").get("restart_policy");
    if policy.is_set() {
        return Ok(Restart {
            max_attempts: policy.get("max_attempts").count()?.unwrap_or(0),
            window_seconds: seconds(parse_duration(policy.get("window").text()?).unwrap_or(0)),
            ..Restart::from_condition(policy.get("condition").text()?)
        });
    }
    Ok(match service.get("restart").text()?.strip_prefix("on-failure") {
        Some(attempts) => {
            let max_attempts = attempts.trim_start_matches(':').parse().unwrap_or(0);
            Restart { max_attempts, ..Restart::from_condition("on-failure") }
        }
        None => Restart::default(),
    })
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

pub(super) fn port(item: &Value) -> Result<Vec<Port>, Diagnostic> {
    let short = match &item.kind {
        DataKind::Map(_) => {
            let published = item.get("published");
            let number = u32::try_from(published.integer()?).map_err(|_| published.unexpected("a port"))?;
            let target = item.get("target").integer()? as u32;
            let protocol = item.get("protocol").word(Protocol::parse, "tcp, udp or sctp")?;
            let mode = item.get("mode").word(PortMode::parse, "ingress or host")?;
            let span = if published.is_set() { published.span } else { item.span };
            return Ok(vec![Port { published: Socket { number, protocol }, target, mode, span }]);
        }
        DataKind::Integer(number) => ShortPort::parse(&number.to_string()),
        _ => ShortPort::parse(item.text()?),
    };
    Ok(short.map_err(|cause| refused(item.span, cause))?.ports(item.span).collect())
}
