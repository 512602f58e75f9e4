//! What a service asks of placement, in the published form. Two services with equal settings are placed alike.

use itertools::Itertools;
use report::{PublishedPort, Settings};

use super::service::{Mode, Port, Service, Written, WrittenNumber};

pub fn settings(service: &Service) -> Settings {
    fn any<T>(items: Vec<T>) -> Option<Vec<T>> {
        Some(items).filter(|items| !items.is_empty())
    }
    let texts = |texts: &[Written]| any(texts.iter().map(|written| written.text.to_string()).collect());
    let set = |setting: WrittenNumber| Some(setting.value).filter(|&value| value != 0);
    let ports = service.published_ports().copied().sorted_by_key(|it| it.published).collect_vec();
    let published = |port: &Port| PublishedPort {
        published: port.published.number,
        protocol: port.published.protocol.name(),
        mode: port.mode.name(),
    };
    let generic = service.generic.iter().filter_map(|request| Some((request.kind.to_string(), request.count?)));
    let counts = match service.mode {
        Mode::Replicated { replicas } => Settings { replicas, ..Settings::default() },
        Mode::ReplicatedJob { max_concurrent, total_completions } => {
            Settings { max_concurrent, total_completions, ..Settings::default() }
        }
        Mode::Global | Mode::GlobalJob => Settings::default(),
    };
    Settings {
        constraints: texts(&service.constraints),
        spread: texts(&service.spread),
        max_replicas_per_node: set(service.max_per_node),
        reserve_nano_cpus: set(service.reserved.nano_cpus),
        reserve_memory_bytes: set(service.reserved.memory),
        reserve_generic: any(generic.collect()).map(|kinds| kinds.into_iter().collect()),
        ports: any(ports.iter().map(published).collect()),
        volume_drivers: any(service.volume_drivers().map(|(driver, _)| driver.to_string()).collect()),
        log_driver: service.log_driver.as_ref().map(|driver| driver.text.to_string()),
        ..counts
    }
}
