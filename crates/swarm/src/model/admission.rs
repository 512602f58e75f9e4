//! What a manager refuses before any task is made. Only the first fault is reported, in the manager's own words.

use base::span::Span;
use base::words::is_among;
use base::{conceal, privacy};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::constraint::{Constraint, Malformed};
use crate::model::quantity::{NANO, cpu_number};
use crate::model::service::{Endpoint, PortMode, Quota, Rejection, Service, ServiceForm, Socket, Written};

const RENAME: &str = "Give it a name of its own, of at most 63 letters, digits, '-' and '_'.";
const MEND_CONTAINER: &str = "Correct the image or the mount that the manager names.";
const MEND_ENDPOINT: &str = "Publish each port once, and under dnsrr only with `mode: host`.";

fn reject<T>(span: Span, words: impl Into<String>, remedy: &str) -> Result<T, Rejection> {
    Err(Rejection { words: words.into(), verbatim: None, remedy: remedy.into(), span })
}

/// Whether a manager that holds no other service accepts it.
pub fn is_sound(service: &Service) -> bool {
    check(service).is_ok()
}

fn check(service: &Service) -> Result<(), Rejection> {
    service.misworded.clone().map_or(Ok(()), |fault| Err(*fault))?;
    check_name(service)?;
    check_quota(&service.limits)?;
    check_quota(&service.reserved)?;
    service.constraints.iter().try_for_each(|written| parse_constraint(written, &service.unset).map(drop))?;
    check_container(service)?;
    if let Some(update) = service.update
        && service.mode.is_job()
    {
        return reject(update.span, "Jobs may not have an update config", "Remove `update_config` from the job.");
    }
    check_endpoint(service)
}

/// The names and ports of the services that a manager has accepted. Services go by their positions among `services`.
#[derive(Default)]
pub struct Register {
    names: FxHashSet<String>,
    ports: FxHashMap<Socket, Vec<(usize, PortMode)>>,
}

impl Register {
    pub fn create(&mut self, services: &[Service], index: usize, service: &Service) -> Result<(), Rejection> {
        check(service)?;
        self.check_ports_are_free(services, index, service)?;
        if self.names.contains(&service.name.as_str().to_lowercase()) {
            let words = format!("name conflicts with an existing object: service {} already exists", service.name);
            return reject(service.span, words, RENAME);
        }
        self.enter(index, service);
        Ok(())
    }

    pub fn update(&mut self, services: &[Service], index: usize, service: &Service) -> Result<(), Rejection> {
        check(service)?;
        self.check_ports_are_free(services, index, service)?;
        if services[index].is_defined() && services[index].mode.name() != service.mode.name() {
            let remedy = "Remove the running service with `docker service rm`, and deploy again.";
            return reject(service.span, "service mode change is not allowed", remedy);
        }
        self.remove(index, &services[index]);
        self.enter(index, service);
        Ok(())
    }

    pub fn remove(&mut self, index: usize, service: &Service) {
        self.names.remove(&service.name.as_str().to_lowercase());
        for port in service.published_ports() {
            self.ports.entry(port.published).or_default().retain(|&(holder, _)| holder != index);
        }
    }

    fn enter(&mut self, index: usize, service: &Service) {
        self.names.insert(service.name.as_str().to_lowercase());
        for port in service.published_ports() {
            self.ports.entry(port.published).or_default().push((index, port.mode));
        }
    }

    /// Two services can share a port only if both publish it in host mode.
    fn check_ports_are_free(&self, services: &[Service], index: usize, service: &Service) -> Result<(), Rejection> {
        for port in service.published_ports() {
            let holder = self.ports.get(&port.published).into_iter().flatten().find(|&&(holder, _)| holder != index);
            let (holder, role) = match (holder, port.mode) {
                (Some(&(holder, PortMode::Ingress)), _) => (&services[holder], "an ingress port"),
                (Some(&(holder, PortMode::Host)), PortMode::Ingress) => (&services[holder], "a host-published port"),
                _ => continue,
            };
            let id = holder.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
            let (number, name) = (port.published.number, &holder.name);
            let words = format!("port '{number}' is already in use by service '{name}'{id} as {role}");
            return reject(
                port.span,
                words,
                "Publish another port. Two services can share one only if both use `mode: host`.",
            );
        }
        Ok(())
    }
}

/// Settings that the client passes on as they are written, and that the daemon knows only a few words for.
#[derive(Default)]
pub struct Policies {
    pub restart_condition: Written,
    pub update: Rollout,
    pub rollback: Rollout,
}

#[derive(Default)]
pub struct Rollout {
    pub failure_action: Written,
    pub order: Written,
}

impl Policies {
    pub fn fault(&self) -> Option<Box<Rejection>> {
        let is_unknown = |word: &Written, known: &[&str]| !word.text.is_empty() && !is_among(&word.text, known);
        let fault = |word: &Written, words, remedy: &str| {
            Some(Box::new(Rejection { words, verbatim: None, remedy: remedy.into(), span: word.span }))
        };
        let condition = &self.restart_condition;
        if is_unknown(condition, &["none", "on-failure", "any"]) {
            let words = format!("invalid RestartCondition: \"{}\"", condition.text);
            return fault(condition, words, "Write any, on-failure or none. `any` is Swarm's word for `always`.");
        }
        for Rollout { failure_action, order } in [&self.update, &self.rollback] {
            if is_unknown(failure_action, &["pause", "continue", "rollback"]) {
                let words = format!("unrecognized update failure action {}", failure_action.text);
                return fault(failure_action, words, "Write pause, continue or rollback.");
            } else if is_unknown(order, &["stop-first", "start-first"]) {
                let words = format!("unrecognized update order {}", order.text);
                return fault(order, words, "Write stop-first or start-first.");
            }
        }
        None
    }
}

fn parse_constraint(Written { text, span }: &Written, unset: &[Written]) -> Result<Constraint, Rejection> {
    Constraint::parse(text).map_err(|fault| {
        let shown = conceal::constraint(text);
        let (words, verbatim) = match fault {
            Malformed::Value(value) if shown != text.as_str() => {
                let key = text.split(['=', '!']).next().unwrap_or_default();
                let is_only_odd = !privacy::suggests_secret(key);
                (Malformed::Value(conceal::HIDDEN).to_string(), is_only_odd.then(|| Malformed::Value(value).to_string()))
            }
            _ => (fault.to_string(), None),
        };
        let rejection = |remedy: &str| Rejection { words, verbatim, remedy: remedy.into(), span: *span };
        if let Some(variable) = unset.iter().find(|variable| variable.span == *span) {
            let remedy = format!("{} is unset, so the constraint reads `{shown}`. Give it a value.", variable.text);
            return rejection(&remedy);
        }
        let remedy = match fault {
            Malformed::NoOperator if !text.contains(['=', ':', ' ']) && !text.is_empty() => {
                "Write it as KEY==VALUE or KEY!=VALUE. In a shell, quote a constraint that holds spaces."
            }
            Malformed::NoOperator => "Write it as KEY==VALUE or KEY!=VALUE: there is no other operator.",
            Malformed::Key(_) => {
                "A key has only letters, digits, '.', '-' and '_'. A label whose name holds anything else cannot be tested."
            }
            Malformed::Value("") if text.contains(".labels.") => "The value is empty. Whether a label exists cannot be tested.",
            Malformed::Value("") => "The value is empty, perhaps from a variable.",
            Malformed::Value(value) if value.contains(['"', '\'']) => "Remove the quotes around the value.",
            Malformed::Value(value) if value.contains([',', '&']) => "Give each constraint on its own. A node must meet them all.",
            Malformed::Value(_) => "A value has only ASCII letters, digits, spaces and : - _ . * ( ) ? + [ ] \\ ^ $ | /.",
        };
        rejection(remedy)
    })
}

fn check_name(service: &Service) -> Result<(), Rejection> {
    let name = service.name.as_str();
    let plain = |c: char| c.is_ascii_alphanumeric();
    // Every stack's name goes in front of its services', even where we were not told it.
    let starts_well = service.origin == ServiceForm::Stack || name.starts_with(plain);
    if !service.is_defined() {
        Ok(())
    } else if !(starts_well && name.ends_with(plain) && name.chars().all(|c| plain(c) || c == '-' || c == '_')) {
        reject(service.span, "name must be valid as a DNS name component", RENAME)
    } else if name.len() > 63 {
        reject(service.span, "name must be 63 characters or fewer", RENAME)
    } else {
        Ok(())
    }
}

fn check_quota(Quota { nano_cpus, memory }: &Quota) -> Result<(), Rejection> {
    if nano_cpus.value != 0 && nano_cpus.value < NANO / 1000 {
        let words = format!("invalid cpu value {}: Must be at least 0.001", cpus_in_managers_words(nano_cpus.value));
        return reject(nano_cpus.span, words, "Ask for at least 0.001 CPU, or for none.");
    }
    if memory.value != 0 && memory.value < 4 << 20 {
        let words = format!("invalid memory value {}: Must be at least 4MiB", memory.value);
        return reject(memory.span, words, "Give the size a unit, as in 512M: a bare number is bytes.");
    }
    Ok(())
}

/// Below 0.0001 the manager writes a number of CPUs as `2.5e-05`.
fn cpus_in_managers_words(nanos: i64) -> String {
    let digits = nanos.unsigned_abs().to_string();
    if digits.len() > 5 {
        return cpu_number(nanos);
    }
    let scale = 10_i64.pow(10 - digits.len() as u32);
    format!("{}e-{:02}", cpu_number(nanos * scale), 10 - digits.len())
}

fn check_container(service: &Service) -> Result<(), Rejection> {
    match service.image.as_deref() {
        Some("") => return reject(service.span, "ContainerSpec: image reference must be provided", MEND_CONTAINER),
        Some(image) if !is_image_reference(image) => {
            return reject(
                service.span,
                format!("ContainerSpec: {:?} is not a valid repository/tag", conceal::image(image)),
                MEND_CONTAINER,
            );
        }
        _ => {}
    }
    let mut targets = FxHashSet::default();
    match service.mounts.iter().find(|mount| !targets.insert(&mount.target)) {
        Some(mount) => {
            reject(mount.span, format!("ContainerSpec: duplicate mount point: {}", mount.target), MEND_CONTAINER)
        }
        None => Ok(()),
    }
}

/// Whether `text` has the shape `[registry[:port]/]path[:tag][@digest]`, with the path in lower case.
pub fn is_image_reference(text: &str) -> bool {
    let made_of = |part: &str, extra: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
    };
    let (text, digest) = text.split_once('@').map_or((text, None), |(text, digest)| (text, Some(digest)));
    let tagged = text.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (name, tag) = tagged.map_or((text, None), |(name, tag)| (name, Some(tag)));
    let is_registry = |first: &str| first.contains(|c: char| c == '.' || c == ':' || c.is_ascii_uppercase());
    let hosted = name.split_once('/').filter(|(first, _)| is_registry(first));
    let is_component = |part: &str| {
        let edge = |c: char| c.is_ascii_alphanumeric();
        made_of(part, "._-") && part.starts_with(edge) && part.ends_with(edge) && !part.contains(char::is_uppercase)
    };
    hosted.is_none_or(|(registry, _)| made_of(registry, "._-:[]"))
        && hosted.map_or(name, |(_, path)| path).split('/').all(is_component)
        && tag.is_none_or(|tag| made_of(tag, "._-") && !tag.starts_with(['.', '-']))
        && digest.is_none_or(|digest| digest.contains(':') && made_of(digest, ":+._-"))
}

fn check_endpoint(service: &Service) -> Result<(), Rejection> {
    let mut seen = FxHashSet::default();
    for port in &service.ports {
        if service.endpoint == Endpoint::DnsRoundRobin && port.mode == PortMode::Ingress {
            return reject(
                port.span,
                "EndpointSpec: port published with ingress mode can't be used with dnsrr mode",
                MEND_ENDPOINT,
            );
        }
        if port.published.number != 0 && !seen.insert(port.published) {
            return reject(port.span, "EndpointSpec: duplicate published ports provided", MEND_ENDPOINT);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_cpu_values_take_an_exponent() {
        assert_eq!([1, 25_000, 100_000, -NANO].map(cpus_in_managers_words), ["1e-09", "2.5e-05", "0.0001", "-1"]);
    }

    #[test]
    fn image_references_have_a_shape() {
        for image in ["nginx", "Reg.test:5000/a/b_c:V1.2", "localhost/app", "app:1@sha256:ab12"] {
            assert!(is_image_reference(image), "{image}");
        }
        for image in ["Nginx", "/app", "app:", "==", "a b", "reg.test//app"] {
            assert!(!is_image_reference(image), "{image}");
        }
    }
}
