//! Nodes and services in the Engine API's JSON, as `docker node inspect` and `docker service inspect` print it.

use base::Text;
use base::diagnostic::Diagnostic;
use input::value::{DataKind, MapEntry, Value};
use itertools::Itertools;

use crate::model::node::{
    Amount, Availability, Labels, Node, Platform, Plugin, PluginKind, Plugins, Raft, Role, State,
};
use crate::model::policy::{Restart, Update};
use crate::model::service::{
    Endpoint, GenericRequest, Mode, Mount, MountKind, Port, PortMode, Protocol, Quota, Service, ServiceForm, Socket,
    WrittenNumber,
};
use crate::model::task::UpdateStatus;
use crate::read::duration::seconds;
use crate::read::settings::NETWORKS;
use crate::read::spec::Spec;
use crate::read::template::{Held, STACK_LABEL, Template, pairs, scalar};

pub(super) fn node(value: &Value) -> Result<Node, Diagnostic> {
    let (spec, description, status) = (value.get("Spec"), value.get("Description"), value.get("Status"));
    let (engine, resources, manager) =
        (description.get("Engine"), description.get("Resources"), value.get("ManagerStatus"));
    // Docker leaves out what is empty, but in a node written by hand what is left out is unknown.
    let from_docker = value.get("Version").is_set();
    let known = |part: &Value| from_docker || part.is_set();
    let amount = |part: &Value| Ok(known(part).then_some(Amount::exact(part.integer()?)));
    let raft = match manager.get("Reachability").text()? {
        _ if !manager.is_set() => None,
        _ if manager.get("Leader").is_true() => Some(Raft::Leader),
        word => Some(Raft::parse(word).unwrap_or(Raft::Reachable)),
    };
    let state = status.get("State");
    let availability = spec.get("Availability");
    let platform = description.get("Platform");
    let generic = resources.get("GenericResources");
    Ok(Node {
        id: value.get("ID").text()?.into(),
        hostname: description.get("Hostname").text()?.into(),
        state: if state.is_set() {
            state.word(State::parse, "ready, down, disconnected or unknown")?
        } else {
            State::Ready
        },
        availability: if availability.is_set() {
            availability.word(Availability::parse, "active, pause or drain")?
        } else {
            Availability::Active
        },
        role: match spec.get("Role").text()? {
            role if raft.is_some() || role.eq_ignore_ascii_case("manager") => Role::Manager,
            "" => Role::PresumedWorker,
            _ => Role::Worker,
        },
        raft,
        address: known(status.get("Addr")).then_some(status.get("Addr").text()?.into()),
        platform: known(platform).then_some(self::platform(platform)?),
        labels: known(spec.get("Labels")).then_some(labels(spec.get("Labels"))?),
        engine_labels: known(engine).then_some(labels(engine.get("Labels"))?),
        nano_cpus: amount(resources.get("NanoCPUs"))?,
        memory: amount(resources.get("MemoryBytes"))?,
        generic: known(generic).then_some(offered(generic)?),
        plugins: known(engine.get("Plugins")).then_some(Plugins::new(engine.get("Plugins").list(plugin)?)),
        topologies: known(description.get("CSIInfo")).then_some(topologies(description.get("CSIInfo"))?),
        span: value.entry("ID").map_or(value.span, |id| id.value.span),
        ..Node::default()
    })
}

fn topologies(plugins: &Value) -> Result<Vec<(Text, Labels)>, Diagnostic> {
    let reporting = plugins.items()?.iter().filter(|plugin| plugin.get("AccessibleTopology").is_set());
    let topology = |plugin: &Value| {
        Ok((plugin.get("PluginName").text()?.into(), labels(plugin.get("AccessibleTopology").get("Segments"))?))
    };
    reporting.map(topology).collect()
}

pub(super) fn labels(map: &Value) -> Result<Labels, Diagnostic> {
    let pairs = map.entries().iter().map(|entry| Ok((entry.key.text.clone(), entry.value.text()?.into())));
    pairs.collect::<Result<_, _>>().map(Labels::new)
}

fn platform(value: &Value) -> Result<Platform, Diagnostic> {
    Ok(Platform { os: value.get("OS").text()?.into(), architecture: value.get("Architecture").text()?.into() })
}

fn plugin(value: &Value) -> Result<Plugin, Diagnostic> {
    Ok(Plugin { kind: PluginKind::parse(value.get("Type").text()?), name: value.get("Name").text()?.into() })
}

fn generic(value: &Value) -> Result<GenericRequest, Diagnostic> {
    let counted = value.get("DiscreteResourceSpec");
    let kind = if counted.is_set() { counted } else { value.get("NamedResourceSpec") }.get("Kind");
    let count = counted.is_set().then_some(counted.get("Value").integer()?);
    Ok(GenericRequest { kind: kind.text()?.into(), count, span: kind.span })
}

/// A node offers a count of a kind, or lists its members by name.
fn offered(value: &Value) -> Result<Vec<(Text, i64)>, Diagnostic> {
    let mut counts: Vec<(Text, i64)> = Vec::new();
    for GenericRequest { kind, count, .. } in value.list(generic)?.into_iter().sorted_by(|a, b| a.kind.cmp(&b.kind)) {
        match counts.last_mut() {
            Some((last, total)) if *last == kind => *total = total.saturating_add(count.unwrap_or(1)),
            _ => counts.push((kind, count.unwrap_or(1))),
        }
    }
    Ok(counts)
}

/// A service that exists.
#[derive(Clone, Debug, Default)]
pub(super) struct Inspected {
    pub spec: Spec,
    pub previous: Option<Spec>,
    pub update: UpdateStatus,
}

/// Reads a service, or its `Spec` alone.
pub(super) fn service(value: &Value) -> Result<Inspected, Diagnostic> {
    let spec = self::spec(value, value.entry("Spec").map_or(value, |entry| &entry.value))?;
    let previous = value.entry("PreviousSpec").filter(|entry| entry.value.is_set());
    Ok(Inspected {
        spec,
        previous: previous.map(|entry| self::spec(value, &entry.value)).transpose()?,
        update: update_status(value.get("UpdateStatus").get("State").text()?),
    })
}

pub(super) fn update_status(state: &str) -> UpdateStatus {
    match state {
        "updating" | "rollback_started" => UpdateStatus::Updating,
        "paused" | "rollback_paused" => UpdateStatus::Paused,
        _ => UpdateStatus::Quiet,
    }
}

/// What an inspected task was made from, as far as its own `Spec` tells.
pub(super) fn version_of_task(task: &Value) -> Result<Service, Diagnostic> {
    let nothing = Value { kind: DataKind::Null, span: task.span };
    Ok(spec_with_template(&nothing, &nothing, task.get("Spec"))?.service)
}

fn spec(value: &Value, spec: &Value) -> Result<Spec, Diagnostic> {
    spec_with_template(value, spec, spec.get("TaskTemplate"))
}

fn spec_with_template(value: &Value, spec: &Value, task: &Value) -> Result<Spec, Diagnostic> {
    let endpoint = spec.get("EndpointSpec");
    let (container, placement, resources) = (task.get("ContainerSpec"), task.get("Placement"), task.get("Resources"));
    let spread = placement.get("Preferences").items()?.iter().map(|preference| preference.get("Spread"));
    let update = spec.entry("UpdateConfig").filter(|entry| entry.value.is_set());
    let mode = mode(spec.get("Mode"))?;
    // `docker service inspect` fills in defaults, which gives even a job an update config that it never had.
    let update = if mode.is_job() && value.get("JobStatus").is_set() { None } else { update };
    let mut template = template(task);
    let mounts = container.get("Mounts").items()?.iter().map(|item| mount(item, &mut template));
    let mounts: Vec<Mount> = mounts.collect::<Result<_, _>>()?;
    template.order_mounts(&mounts);
    let restart = task.get("RestartPolicy");
    let label = |name| spec.get("Labels").get(name).as_text().map(Text::from);
    let service = Service {
        name: spec.get("Name").text()?.into(),
        stack: label(STACK_LABEL),
        id: value.get("ID").as_text().map(Text::from),
        origin: ServiceForm::Inspect,
        image: container.get("Image").as_text().map(Text::from),
        mode,
        constraints: placement.get("Constraints").list(Value::written)?,
        spread: (spread.filter(|spread| spread.is_set()))
            .map(|spread| spread.get("SpreadDescriptor").written())
            .collect::<Result<_, _>>()?,
        max_per_node: setting(placement.get("MaxReplicas"))?,
        reserved: quota(resources.get("Reservations"))?,
        limits: quota(resources.get("Limits"))?,
        generic: resources.get("Reservations").get("GenericResources").list(generic)?,
        platforms: placement.get("Platforms").list(platform)?,
        ports: endpoint.get("Ports").list(port)?,
        endpoint: endpoint.get("Mode").word(Endpoint::parse, "vip or dnsrr")?,
        mounts,
        log_driver: Some(task.get("LogDriver").get("Name").written()?).filter(|driver| !driver.text.is_empty()),
        update: update.map(rollout).transpose()?,
        restart: Restart {
            max_attempts: restart.get("MaxAttempts").count()?.unwrap_or(0),
            window_seconds: seconds(restart.get("Window").integer()?),
            ..Restart::from_condition(restart.get("Condition").text()?)
        },
        forced: task.get("ForceUpdate").count()?.unwrap_or(0),
        span: spec.entry("Name").map_or(value.span, |name| name.value.span),
        ..Service::default()
    };
    let rollback = spec.entry("RollbackConfig").filter(|entry| entry.value.is_set()).map(rollout).transpose()?;
    let (rollback, stack_image) = (rollback.unwrap_or_default(), label("com.docker.stack.image"));
    Ok(Spec { service, template, rollback, stack_image, is_partial: false }.with_digests())
}

fn template(task: &Value) -> Template {
    let mut template = Template::read(task, |setting| setting.inspected, &|_| false);
    match task.get("Networks").items().unwrap_or_default() {
        // Every service of a stack has one, so they have been cut from the output.
        [] => template.leave_open(&NETWORKS),
        networks => {
            let aliases = networks.iter().flat_map(|network| network.get("Aliases").items().unwrap_or_default());
            template.attach_networks(networks.len(), aliases.map(scalar));
        }
    }
    template
}

fn rollout(MapEntry { key, value }: &MapEntry) -> Result<Update, Diagnostic> {
    Ok(Update {
        parallelism: value.get("Parallelism").count()?.unwrap_or(1),
        has_delay: value.get("Delay").integer()? > 0,
        ..Update::new(value.get("Order").text()?, key.span)
    })
}

fn mode(value: &Value) -> Result<Mode, Diagnostic> {
    let job = value.get("ReplicatedJob");
    Ok(if value.get("Global").is_set() {
        Mode::Global
    } else if value.get("GlobalJob").is_set() {
        Mode::GlobalJob
    } else if job.is_set() {
        let (max_concurrent, total_completions) =
            (job.get("MaxConcurrent").count()?, job.get("TotalCompletions").count()?);
        Mode::ReplicatedJob { max_concurrent, total_completions }
    } else {
        Mode::Replicated { replicas: value.get("Replicated").get("Replicas").count()? }
    })
}

fn setting(value: &Value) -> Result<WrittenNumber, Diagnostic> {
    Ok(WrittenNumber { value: value.integer()?, span: value.span })
}

fn quota(value: &Value) -> Result<Quota, Diagnostic> {
    Ok(Quota { nano_cpus: setting(value.get("NanoCPUs"))?, memory: setting(value.get("MemoryBytes"))? })
}

fn port(value: &Value) -> Result<Port, Diagnostic> {
    let published = value.get("PublishedPort");
    let number = u32::try_from(published.integer()?).map_err(|_| published.unexpected("a port"))?;
    Ok(Port {
        published: Socket { number, protocol: value.get("Protocol").word(Protocol::parse, "tcp, udp or sctp")? },
        target: value.get("TargetPort").integer()? as u32,
        mode: value.get("PublishMode").word(PortMode::parse, "ingress or host")?,
        span: value.span,
    })
}

fn mount(value: &Value, template: &mut Template) -> Result<Mount, Diagnostic> {
    let driver = value.get("VolumeOptions").get("DriverConfig");
    let kind = match value.get("Type").text()? {
        "volume" if !value.get("Source").is_set() && !driver.is_set() => MountKind::Other,
        "volume" => MountKind::volume(driver.get("Name").text()?, driver.get("Options").get("type").text()?),
        "bind" => MountKind::Bind,
        "cluster" => MountKind::Cluster,
        _ => MountKind::Other,
    };
    let mount = Mount {
        kind,
        source: value.get("Source").text()?.into(),
        target: value.get("Target").text()?.into(),
        read_only: value.get("ReadOnly").is_true(),
        span: value.span,
    };
    template.add_mount(&mount, Held::Exactly(mount.source.clone()), pairs(driver.get("Options")));
    Ok(mount)
}
