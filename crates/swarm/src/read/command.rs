//! What the flags of `docker service create` and `docker service update` make of a service.

use std::collections::BTreeSet;

use base::diagnostic::Diagnostic;
use base::limits::SWARM_PORTS;
use base::span::Span;
use base::words::is_among;
use input::yaml::integer;

use crate::model::admission::Policies;
use crate::model::policy::{Restart, Update, UpdateOrder};
use crate::model::quantity::{parse_cpus, parse_memory};
use crate::model::service::{Endpoint, Mode, Port, Service, ServiceForm, Written, WrittenNumber};
use crate::read::duration::{parse_duration, seconds};
use crate::read::flag_values::{generic, mount, ports};
use crate::read::flags::{self, Flag, Occasion, is_true, refused};
use crate::read::settings::{ARGUMENTS, ENVIRONMENT, LOG_OPTIONS, NETWORKS, Setting};
use crate::read::spec::Spec;
use crate::read::template::Held;
use crate::read::variables::{VariableUse, unknown_at};

/// The collections from which an update takes away before it adds. In the others, removal has the last word.
const REMOVED_FIRST: &[&str] =
    &["config", "container-label", "env", "host", "network", "placement-pref", "publish", "secret", "sysctl", "ulimit"];

/// Reads the words after `docker service create`. A service that is given no name has none here.
pub(super) fn create(
    words: &[Written],
    span: Span,
    uses: &[VariableUse],
    notes: &mut Vec<Diagnostic>,
) -> Result<Spec, Diagnostic> {
    let (flags, operands) = flags::split(words, Occasion::Create, uses)?;
    let [image, arguments @ ..] = &operands[..] else { return Err(refused(span, "it names no image")) };
    let placing = ["--constraint", "--placement-pref", "--replicas", "--reserve-"];
    if let Some(late) = arguments.iter().find(|word| placing.iter().any(|flag| word.text.starts_with(flag))) {
        let flag = late.text.split(['=', ' ']).next().unwrap_or_default();
        let message = format!("{flag} comes after the image, so it goes to the container and not to Swarm");
        notes.push(
            Diagnostic::warning("swarm-flag-after-image", late.span, message).with_remedy("Move it before the image."),
        );
    }
    let service = Service { origin: ServiceForm::Command, span, ..Service::default() };
    let mut draft = Draft { spec: Spec { service, ..Spec::default() }, ..Draft::default() };
    flags.iter().try_for_each(|flag| draft.apply(flag))?;
    draft.spec.service.mode = draft.mode()?;
    let Spec { service, template, .. } = &mut draft.spec;
    // Placement does not need it, so one that is not known is left out rather than refused.
    service.image = if unknown_at(uses, image.span).is_some() { None } else { Some(image.text.clone()) };
    template.set(&ARGUMENTS, &arguments.iter().map(|word| word.text.as_str()).collect::<String>(), span);
    template.order_mounts(&service.mounts);
    notes.extend(template.classic_hints());
    Ok(draft.finish().with_digests())
}

/// The version that `docker service update` makes of `current`.
pub(super) fn update(current: &Spec, flags: &[Flag]) -> Result<Spec, Diagnostic> {
    let mut draft = Draft { spec: current.clone(), former: Some(&current.service), ..Draft::default() };
    let has = |name: &str| flags.iter().any(|flag| flag.name == name);
    let is_ignored = |flag: &Flag| match flag.name {
        "log-driver" => flag.value.text.is_empty(),
        "log-opt" => !has("log-driver"),
        _ => false,
    };
    let mut flags: Vec<&Flag> = flags.iter().filter(|flag| !is_ignored(flag)).collect();
    flags.sort_by_key(|flag| flag.removes != is_among(flag.name, REMOVED_FIRST));
    if flags.iter().any(|flag| flag.name == "log-driver") {
        draft.spec.template.clear(&LOG_OPTIONS);
    }
    flags.into_iter().try_for_each(|flag| draft.apply(flag))?;
    let Spec { service, template, .. } = &mut draft.spec;
    if let Some(count) = draft.replicas {
        let Mode::Replicated { replicas } = &mut service.mode else {
            return Err(refused(count.span, "--replicas goes only with the mode replicated"));
        };
        *replicas = Some(count.value.unsigned_abs());
    }
    if has("constraint") {
        service.constraints.sort_by(|a, b| a.text.cmp(&b.text));
    }
    // The client sorts the mounts whatever the flags are, and that alone replaces the tasks of many a stack's service.
    if has("mount") || !service.mounts.is_sorted_by_key(|mount| (&mount.source, &mount.target)) {
        service.mounts.sort_by(|a, b| (&a.source, &a.target).cmp(&(&b.source, &b.target)));
        template.order_mounts(&service.mounts);
    }
    let mut spec = draft.finish();
    let edits = spec.template.edits_since(&current.template);
    spec.follow(current, &edits);
    Ok(spec)
}

/// A service whose mode is settled only when all flags are in.
#[derive(Default)]
struct Draft<'a> {
    spec: Spec,
    /// The version that an update starts from.
    former: Option<&'a Service>,
    mode: Option<Written>,
    replicas: Option<WrittenNumber>,
    max_concurrent: Option<WrittenNumber>,
    /// The first flag about updates or rollbacks.
    rollout: Option<Span>,
    policies: Policies,
}

impl Draft<'_> {
    fn apply(&mut self, flag: &Flag) -> Result<(), Diagnostic> {
        let outcome = if flag.removes { self.remove(flag) } else { self.set(flag) };
        outcome.map_err(|cause| refused(flag.value.span, &format!("--{}: {cause}", flag.name)))?;
        SWARM_PORTS.check(self.spec.service.ports.len(), flag.value.span)
    }

    fn set(&mut self, flag: &Flag) -> Result<(), String> {
        let Spec { service, template, .. } = &mut self.spec;
        let (value, text, span) = (&flag.value, flag.value.text.as_str(), flag.value.span);
        let written = |value: Result<i64, String>| value.map(|value| WrittenNumber { value, span });
        match flag.name {
            "name" => service.name = if flag.is_known { text.into() } else { "".into() },
            "image" => {
                // Where either is not known: nobody updates an image to the one that runs.
                service.forced += u64::from(!flag.is_known || service.image.is_none());
                if flag.is_known {
                    service.image = Some(text.into());
                }
            }
            "force" => service.forced += u64::from(is_true(text)),
            "mode" => self.mode = Some(value.clone()),
            "replicas" => self.replicas = Some(written(count(text))?),
            "max-concurrent" => self.max_concurrent = Some(written(count(text))?),
            "replicas-max-per-node" => service.max_per_node = written(count(text))?,
            "constraint" => service.constraints.push(value.clone()),
            "placement-pref" => service.spread.push(Written::new(descriptor(text)?, span)),
            "reserve-cpu" => service.reserved.nano_cpus = written(parse_cpus(text))?,
            "reserve-memory" => service.reserved.memory = written(parse_memory(text))?,
            "limit-cpu" => service.limits.nano_cpus = written(parse_cpus(text))?,
            "limit-memory" => service.limits.memory = written(parse_memory(text))?,
            "generic-resource" => {
                let request = generic(text, span)?;
                if self.former.is_some() {
                    service.generic.retain(|known| known.kind != request.kind);
                }
                service.generic.push(request);
            }
            "publish" => {
                // One that the service had is not added again, even if the same command removes it.
                let key = |port: &Port| (port.published, port.target, port.mode.name());
                let former: BTreeSet<_> = self.former.iter().flat_map(|former| &former.ports).map(key).collect();
                service.ports.extend(ports(text, span)?.into_iter().filter(|port| !former.contains(&key(port))));
            }
            "endpoint-mode" => service.endpoint = Endpoint::parse(text).ok_or("it must be vip or dnsrr")?,
            "mount" => {
                let (mount, options) = mount(text, span)?;
                if self.former.is_some() {
                    service.mounts.retain(|known| known.target != mount.target);
                }
                template.add_mount(&mount, Held::Exactly(mount.source.clone()), options.into_iter());
                service.mounts.push(mount);
            }
            "log-driver" => service.log_driver = if text.is_empty() { None } else { Some(value.clone()) },
            "restart-condition" => {
                service.restart.condition = Restart::from_condition(text).condition;
                self.policies.restart_condition = value.clone();
            }
            "restart-max-attempts" => service.restart.max_attempts = count(text)?.unsigned_abs(),
            "restart-window" => service.restart.window_seconds = seconds(parse_duration(text).unwrap_or(0)),
            "env-file" => template.leave_open(&ENVIRONMENT),
            "no-healthcheck" if is_true(text) => template.disable_health_check(),
            name if name.starts_with("update-") || name.starts_with("rollback-") => self.set_rollout(name, value)?,
            name => match Setting::named(name) {
                Some(setting) if flag.is_known => template.set(setting, text, span),
                Some(setting) => template.set_unknown(setting, text, span),
                // The service's own labels, and the swap settings, which an update leaves alone.
                None => {}
            },
        }
        Ok(())
    }

    fn set_rollout(&mut self, flag: &str, value: &Written) -> Result<(), String> {
        self.rollout.get_or_insert(value.span);
        let (update, words, setting) = match flag.split_once('-').unwrap_or_default() {
            ("update", setting) => {
                let update = self.spec.service.update.get_or_insert(Update { span: value.span, ..Update::default() });
                (update, &mut self.policies.update, setting)
            }
            (_, setting) => (&mut self.spec.rollback, &mut self.policies.rollback, setting),
        };
        match setting {
            "order" => {
                (update.order, update.span) = (UpdateOrder::parse(&value.text).unwrap_or_default(), value.span);
                words.order = value.clone();
            }
            "parallelism" => update.parallelism = count(&value.text)?.unsigned_abs(),
            "delay" => update.has_delay = parse_duration(&value.text).is_some_and(|nanos| nanos > 0),
            "failure-action" => words.failure_action = value.clone(),
            _ => {}
        }
        Ok(())
    }

    fn remove(&mut self, flag: &Flag) -> Result<(), String> {
        let (Spec { service, template, .. }, text) = (&mut self.spec, flag.value.text.as_str());
        match flag.name {
            "constraint" => service.constraints.retain(|constraint| constraint.text != text),
            "placement-pref" => {
                let descriptor = descriptor(text)?;
                service.spread.retain(|spread| spread.text != descriptor);
            }
            "generic-resource" => service.generic.retain(|request| request.kind != text),
            "publish" => {
                let key = |port: &Port| (port.target, port.published.protocol, port.mode.name());
                let removed: BTreeSet<_> = ports(text, flag.value.span)?.iter().map(key).collect();
                service.ports.retain(|port| !removed.contains(&key(port)));
            }
            "mount" => {
                service.mounts.retain(|mount| mount.target != text);
                template.remove_mount(text);
            }
            // An inspection has only the IDs of networks.
            "network" => {
                template.leave_open(&NETWORKS);
                template.remove(&NETWORKS, text);
            }
            name => Setting::named(name).into_iter().for_each(|setting| template.remove(setting, text)),
        }
        Ok(())
    }

    fn mode(&self) -> Result<Mode, Diagnostic> {
        let count = |setting: Option<WrittenNumber>| setting.map(|setting| setting.value.unsigned_abs());
        let (replicas, at_once) = (count(self.replicas), count(self.max_concurrent));
        let mode = match self.mode.as_ref().map(|mode| (mode.text.as_str(), mode.span)) {
            None | Some(("replicated", _)) => Mode::Replicated { replicas },
            Some(("replicated-job", _)) => {
                Mode::ReplicatedJob { max_concurrent: at_once.or(replicas), total_completions: replicas }
            }
            Some(("global", _)) => Mode::Global,
            Some(("global-job", _)) => Mode::GlobalJob,
            Some((_, span)) => {
                return Err(refused(span, "--mode must be replicated, global, replicated-job or global-job"));
            }
        };
        let cap = Some(self.spec.service.max_per_node).filter(|cap| cap.value > 0);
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
        Ok(mode)
    }

    fn finish(mut self) -> Spec {
        self.spec.service.misworded = self.policies.fault();
        self.spec
    }
}

fn count(text: &str) -> Result<i64, String> {
    integer(text).filter(|&count| count >= 0).ok_or_else(|| format!("'{text}' is not a count"))
}

fn descriptor(text: &str) -> Result<&str, &'static str> {
    text.strip_prefix("spread=").ok_or("it must have the form spread=node.labels.NAME")
}
