//! `docker service create` lines.

use base::diagnostic::Diagnostic;
use base::limits::SWARM_PORTS;
use base::span::Span;
use base::words::{is_among, nearest};
use input::yaml::integer;

use crate::model::admission::Policies;
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{
    Endpoint, GenericRequest, Mode, Mount, MountKind, Port, PortMode, Protocol, Restart, Service, ServiceForm, Socket,
    Update, Written, WrittenNumber,
};
use crate::read::ports::ShortPort;
use crate::read::validate::is_duration;
use crate::read::variables::{VariableUse, unknown_at};

/// Every flag must be known, since the first word that belongs to none is the image.
pub const SWITCHES: &[&str] = &[
    "detach", "help", "init", "no-healthcheck", "no-resolve-image", "quiet", "read-only", "tty", "with-registry-auth",
];
const DURATIONS: &[&str] = &[
    "health-interval", "health-start-interval", "health-start-period", "health-timeout", "restart-delay",
    "restart-window", "rollback-delay", "rollback-monitor", "stop-grace-period", "update-delay", "update-monitor",
];
const OTHER_FLAGS: &[&str] = &[
    "cap-add", "cap-drop", "config", "constraint", "container-label", "credential-spec", "dns", "dns-option",
    "dns-search", "endpoint-mode", "entrypoint", "env", "env-file", "generic-resource", "group", "health-cmd",
    "health-retries", "host", "hostname", "isolation", "label", "limit-cpu", "limit-memory", "limit-pids",
    "log-driver", "log-opt", "max-concurrent", "memory-swap", "memory-swappiness", "mode", "mount", "name", "network",
    "oom-score-adj", "placement-pref", "publish", "replicas", "replicas-max-per-node", "reserve-cpu", "reserve-memory",
    "restart-condition", "restart-max-attempts", "rollback-failure-action", "rollback-max-failure-ratio",
    "rollback-order", "rollback-parallelism", "secret", "stop-signal", "sysctl", "ulimit", "update-failure-action",
    "update-max-failure-ratio", "update-order", "update-parallelism", "user", "workdir",
];
const SHORT_FLAGS: [(char, &str); 8] = [
    ('d', "detach"),
    ('e', "env"),
    ('l', "label"),
    ('p', "publish"),
    ('q', "quiet"),
    ('t', "tty"),
    ('u', "user"),
    ('w', "workdir"),
];
const OTHER_MOUNT_OPTIONS: &[&str] = &[
    "bind-create-src", "bind-propagation", "bind-recursive", "consistency", "image-subpath", "readonly", "ro",
    "tmpfs-mode", "tmpfs-size", "volume-label", "volume-nocopy", "volume-subpath",
];

fn refused(span: Span, cause: &str) -> Diagnostic {
    Diagnostic::error("swarm-command-refused", span, format!("docker would refuse this command: {cause}"))
}

/// Reads the words after `docker service create`. A service that is given no name has none here.
pub fn read(
    words: &[Written],
    span: Span,
    uses: &[VariableUse],
    notes: &mut Vec<Diagnostic>,
) -> Result<Service, Diagnostic> {
    let mut draft = ServiceDraft {
        service: Service { origin: ServiceForm::Command, span, ..Service::default() },
        ..ServiceDraft::default()
    };
    let mut words = words.iter();
    let mut name = Span::NOWHERE;
    let image = loop {
        let word = words.next().ok_or_else(|| refused(span, "it names no image"))?;
        if word.text == "--" {
            break words.next().ok_or_else(|| refused(span, "it names no image"))?;
        } else if words.len() > 0
            && let Some(unknown) = unknown_flags(word, uses)
        {
            return Err(unknown);
        } else if word.text == "-" || !word.text.starts_with('-') {
            break word;
        }
        let Some((flag, attached)) = split_flag(word)? else { continue };
        let value = attached.map(|text| Written::new(text, word.span)).or_else(|| words.next().cloned());
        let value = value.ok_or_else(|| refused(word.span, &format!("--{flag} needs a value")))?;
        let decides = is_among(flag, &["constraint", "placement-pref", "log-driver", "restart-condition"]);
        if decides
            && value.text.contains("$(")
            && let Some(unknown) = unknown_at(uses, value.span)
        {
            return Err(unknown);
        }
        if flag == "name" {
            name = value.span;
        }
        draft.set(flag, &value).map_err(|cause| refused(value.span, &format!("--{flag}: {cause}")))?;
        SWARM_PORTS.check(draft.service.ports.len(), value.span)?;
    };
    let placing = ["--constraint", "--placement-pref", "--replicas", "--reserve-"];
    if let Some(late) = words.find(|word| placing.iter().any(|flag| word.text.starts_with(flag))) {
        let flag = late.text.split(['=', ' ']).next().unwrap_or_default();
        let message = format!("{flag} comes after the image, so it goes to the container and not to Swarm");
        notes.push(
            Diagnostic::warning("swarm-flag-after-image", late.span, message).with_remedy("Move it before the image."),
        );
    }
    // Placement needs neither, so one that is not known is left out rather than refused.
    draft.service.image = if unknown_at(uses, image.span).is_some() { None } else { Some(image.text.clone()) };
    if unknown_at(uses, name).is_some() {
        draft.service.name.clear();
    }
    draft.finish()
}

/// The refusal of a word that is wholly unknown, and so could be flags as well as the image.
fn unknown_flags(word: &Written, uses: &[VariableUse]) -> Option<Diagnostic> {
    if word.text.is_empty() || word.text.starts_with("$(") { unknown_at(uses, word.span) } else { None }
}

/// The flag in a word that takes a value, with that value if it is attached. `None` for switches alone.
fn split_flag(word: &Written) -> Result<Option<(&str, Option<&str>)>, Diagnostic> {
    if let Some(long) = word.text.strip_prefix("--") {
        let (flag, value) = long.split_once('=').map_or((long, None), |(flag, value)| (flag, Some(value)));
        if is_among(flag, SWITCHES) {
            return Ok(None);
        } else if is_among(flag, OTHER_FLAGS) || is_among(flag, DURATIONS) {
            return Ok(Some((flag, value)));
        }
        let refusal = refused(word.span, &format!("there is no flag --{flag}"));
        return Err(match nearest(flag, [OTHER_FLAGS, DURATIONS, SWITCHES].concat()) {
            Some(near) => refusal.with_remedy(format!("Did you mean --{near}?")),
            None => refusal,
        });
    }
    for (at, letter) in word.text.char_indices().skip(1) {
        let Some(&(_, flag)) = SHORT_FLAGS.iter().find(|(short, _)| *short == letter) else {
            return Err(refused(word.span, &format!("there is no flag -{letter}")));
        };
        let rest = &word.text[at + 1..];
        if !is_among(flag, SWITCHES) {
            return Ok(Some((flag, if rest.is_empty() { None } else { Some(rest.strip_prefix('=').unwrap_or(rest)) })));
        } else if rest.starts_with('=') {
            break;
        }
    }
    Ok(None)
}

/// A service whose mode is settled only when all flags are in.
#[derive(Default)]
struct ServiceDraft {
    service: Service,
    mode: Option<Written>,
    replicas: Option<WrittenNumber>,
    max_concurrent: Option<WrittenNumber>,
    /// The first flag about updates or rollbacks.
    rollout: Option<Span>,
    policies: Policies,
}

impl ServiceDraft {
    fn set(&mut self, flag: &str, value: &Written) -> Result<(), String> {
        let (service, text, span) = (&mut self.service, value.text.as_str(), value.span);
        let setting = |value: Result<i64, String>| value.map(|value| WrittenNumber { value, span });
        let count =
            || setting(integer(text).filter(|&count| count >= 0).ok_or_else(|| format!("'{text}' is not a count")));
        if flag.starts_with("update-") || flag.starts_with("rollback-") {
            self.rollout.get_or_insert(span);
        }
        match flag {
            "name" => service.name = text.into(),
            "mode" => self.mode = Some(value.clone()),
            "replicas" => self.replicas = Some(count()?),
            "max-concurrent" => self.max_concurrent = Some(count()?),
            "replicas-max-per-node" => service.max_per_node = count()?,
            "constraint" => service.constraints.push(value.clone()),
            "placement-pref" => {
                let descriptor = text.strip_prefix("spread=").ok_or("it must have the form spread=node.labels.NAME")?;
                service.spread.push(Written::new(descriptor, span));
            }
            "reserve-cpu" => service.reserved.nano_cpus = setting(parse_cpus(text))?,
            "reserve-memory" => service.reserved.memory = setting(parse_memory(text))?,
            "limit-cpu" => service.limits.nano_cpus = setting(parse_cpus(text))?,
            "limit-memory" => service.limits.memory = setting(parse_memory(text))?,
            "generic-resource" => service.generic.push(generic(text, span)?),
            "publish" => service.ports.extend(ports(text, span)?),
            "endpoint-mode" => service.endpoint = Endpoint::parse(text).ok_or("it must be vip or dnsrr")?,
            "mount" => service.mounts.push(mount(text, span)?),
            "log-driver" => service.log_driver = if text.is_empty() { None } else { Some(value.clone()) },
            "update-order" => {
                service.update = Some(Update::new(text, span));
                self.policies.update.order = value.clone();
            }
            "update-failure-action" => self.policies.update.failure_action = value.clone(),
            "rollback-order" => self.policies.rollback.order = value.clone(),
            "rollback-failure-action" => self.policies.rollback.failure_action = value.clone(),
            "restart-condition" => self.policies.restart_condition = value.clone(),
            _ if is_among(flag, DURATIONS) && !is_duration(text) => {
                return Err(format!("'{text}' is not a duration such as 10s"));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Service, Diagnostic> {
        let count = |setting: Option<WrittenNumber>| setting.map(|setting| setting.value.unsigned_abs());
        let (replicas, at_once) = (count(self.replicas), count(self.max_concurrent));
        let mode = self.mode.unwrap_or_else(|| Written::new("replicated", Span::NOWHERE));
        let mode = match mode.text.as_str() {
            "replicated" => Mode::Replicated { replicas },
            "replicated-job" => {
                Mode::ReplicatedJob { max_concurrent: at_once.or(replicas), total_completions: replicas }
            }
            "global" => Mode::Global,
            "global-job" => Mode::GlobalJob,
            _ => return Err(refused(mode.span, "--mode must be replicated, global, replicated-job or global-job")),
        };
        let cap = Some(self.service.max_per_node).filter(|cap| cap.value > 0);
        let place = |setting: Option<WrittenNumber>| setting.map(|setting| setting.span);
        for (misfit, span, flag) in [
            (mode.is_global(), place(self.replicas), "--replicas"),
            (mode.is_global(), place(cap), "--replicas-max-per-node"),
            (!matches!(mode, Mode::ReplicatedJob { .. }), place(self.max_concurrent), "--max-concurrent"),
            (mode.is_job(), self.rollout, "a flag about updates or rollbacks"),
        ] {
            if let (true, Some(span)) = (misfit, span) {
                return Err(refused(span, &format!("{flag} does not go with the mode {}", mode.name())));
            }
        }
        self.service.mode = mode;
        self.service.restart = Restart::from_condition(&self.policies.restart_condition.text);
        self.service.misworded = self.policies.fault();
        Ok(self.service)
    }
}

fn generic(text: &str, span: Span) -> Result<GenericRequest, String> {
    let request = text.split_once('=').and_then(|(kind, count)| Some((kind, count.parse::<u32>().ok()?)));
    let (kind, count) = request.ok_or("a service can only ask for a count, as in gpu=2")?;
    Ok(GenericRequest { kind: kind.into(), count: Some(count.into()), span })
}

/// The `key=value` fields of a list with commas, in which a field may stand in double quotes.
fn fields(text: &str) -> impl Iterator<Item = (String, &str)> {
    let mut quoted = false;
    let separates = move |c: char| {
        quoted ^= c == '"';
        c == ',' && !quoted
    };
    text.trim().split(separates).map(|field| {
        let field = field.trim_matches('"');
        let (key, value) = field.split_once('=').unwrap_or((field, ""));
        (key.to_ascii_lowercase(), value)
    })
}

fn ports(text: &str, span: Span) -> Result<Vec<Port>, String> {
    if !text.contains('=') {
        let short = ShortPort::parse(text)?;
        let unbound = short.address.is_none();
        return if unbound { Ok(short.ports(span).collect()) } else { Err("a service cannot bind one address".into()) };
    }
    let mut port = Port { published: Socket { number: 0, protocol: Protocol::Tcp }, mode: PortMode::Ingress, span };
    let mut target = 0;
    for (key, value) in fields(text) {
        let number = || value.parse::<u16>().map_err(|_| format!("'{value}' is not a port"));
        match key.as_str() {
            "published" => port.published.number = number()?.into(),
            "target" => target = number()?,
            "protocol" => {
                port.published.protocol = Protocol::parse(value).ok_or("protocol must be tcp, udp or sctp")?;
            }
            "mode" => port.mode = PortMode::parse(value).ok_or("mode must be ingress or host")?,
            _ => return Err(format!("'{key}' is not published, target, protocol or mode")),
        }
    }
    if target == 0 { Err("it needs a target".into()) } else { Ok(vec![port]) }
}

fn mount(text: &str, span: Span) -> Result<Mount, String> {
    let (mut kind, mut source, mut target, mut driver) = ("volume".to_owned(), "", "", "");
    let mut file_system = "";
    for (key, value) in fields(text) {
        match key.as_str() {
            "type" => kind = value.to_ascii_lowercase(),
            "source" | "src" => source = value,
            "target" | "dst" | "destination" => target = value,
            "volume-driver" => driver = value,
            "volume-opt" => file_system = value.strip_prefix("type=").unwrap_or(file_system),
            _ if is_among(&key, OTHER_MOUNT_OPTIONS) => {}
            // After a comma in a password, this is the rest of it.
            _ if value.is_empty() => return Err("it holds a word that is no option of a mount".into()),
            _ => return Err(format!("a mount has no option '{key}'")),
        }
    }
    let kind = match kind.as_str() {
        "volume" if source.is_empty() && driver.is_empty() => MountKind::Other,
        "volume" => MountKind::volume(driver, file_system),
        _ if !driver.is_empty() => return Err(format!("volume-driver does not go with the type {kind}")),
        "bind" => MountKind::Bind,
        "cluster" => MountKind::Cluster,
        _ => MountKind::Other,
    };
    Ok(Mount { kind, source: source.into(), target: target.into(), span })
}
