//! In Swarm's input, the hosts that share their name with something else, such as `manager` or a service `db`.

use std::ops::Range;

use base::words::{is_among, prefix};
use input::shape::Shape;
use input::split::Parts;
use itertools::Itertools;

use super::Texts;
use super::addresses::runs;
use super::hosts::{Hosts, host_cells, is_in_name};

/// Docker's words, and the parts of them, that a host could well be called.
const DOCKER_WORDS: &[&str] = &[
    "docker", "swarm", "node", "engine", "manager", "worker", "leader", "role", "status", "state", "ready", "down",
    "active", "drain", "pause", "running", "shutdown", "failed", "pending", "linux", "windows", "amd64", "arm64",
    "arm", "x86", "host", "hostname", "id", "ip", "name", "image", "labels", "service", "services", "stack", "global",
    "replicated", "job", "ingress", "vip", "local", "overlay", "bridge", "network", "volume", "bind", "cluster", "log",
    "syslog", "json", "file", "config", "dns", "mac", "update", "rollback", "restart", "stop", "start", "max",
    "memory", "cpus", "platform", "os", "driver", "version", "none",
];

/// What stands before the name of a service or an image.
const SERVICE_KEYS: &[&str] = &["Name", "--name", "Image", "image", "com.docker.stack.namespace"];

/// The names that cannot be replaced wherever they stand, in order.
pub(super) fn find(hosts: &Hosts, input: &Texts<'_>) -> Vec<String> {
    let is_pacemaker =
        |parts: &Parts| !parts.elements.is_empty() || parts.stretches.iter().any(|it| it.shape.is_pacemaker());
    let is_swarm = |parts: &Parts| parts.stretches.iter().any(|it| it.shape.is_swarm());
    if input.parts.iter().any(is_pacemaker) || !input.parts.iter().any(is_swarm) {
        return Vec::new();
    }
    let mut others: Vec<&str> = Vec::new();
    let mut add = |word: &str| others.extend(hosts.names.get(&word.to_ascii_lowercase()).map(String::as_str));
    DOCKER_WORDS.iter().copied().for_each(&mut add);
    for (text, parts) in input.files() {
        for stretch in &parts.stretches {
            let text = &text[stretch.bytes.clone()];
            let cells = if stretch.shape == Shape::DockerTable { host_cells(text) } else { Vec::new() };
            for word in runs(text, |c| is_in_name(c) || c == '/') {
                let is_other = match stretch.shape {
                    Shape::DockerTable => !is_in(&cells, word.start) && text[word.end..].starts_with([' ', '\t', ':']),
                    _ => {
                        (matches!(stretch.shape, Shape::Json | Shape::Yaml) && is_key(text, word.end))
                            || is_among(key_before(text, word.start), SERVICE_KEYS)
                    }
                };
                if is_other {
                    // Such as `registry/db`, or the task `shop_db.1`.
                    let name = text[word].rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or("");
                    add(name);
                    name.split_once('_')
                        .inspect(|(stack, service)| [stack, service].into_iter().for_each(|it| add(it)));
                }
            }
        }
    }
    others.into_iter().sorted_unstable().dedup().map(str::to_owned).collect()
}

/// Whether these bytes stand where only a host can: under a key for one, in a prompt, after `on`, or in a `docker node` command.
pub(super) fn is_host_at(text: &str, bytes: &Range<usize>) -> bool {
    let line = line_before(text, bytes.start);
    let is_argument = line.ends_with(' ')
        && !line.ends_with("--role ")
        && !line.ends_with("--availability ")
        && line.rsplit_once("docker node ").is_some_and(|(_, words)| !words.is_empty() && !words.contains(['|', ';']));
    let rest = &text[bytes.end..];
    let is_whole = !rest.starts_with(|c: char| c != '.' && (is_in_name(c) || c == '=')) && !is_key(text, bytes.end);
    let key = key_before(text, bytes.start);
    let is_value = is_among(key, &["Node", "ssh", "on"])
        || key.to_ascii_lowercase().ends_with("hostname")
        || line.ends_with("node=");
    is_whole && (is_argument || is_value || line.ends_with('@'))
}

/// Whether an offset lies in one of these ranges, which are in order.
pub(super) fn is_in(cells: &[Range<usize>], at: usize) -> bool {
    cells.get(cells.partition_point(|cell| cell.end <= at)).is_some_and(|cell| cell.contains(&at))
}

/// What stands before this offset on its line, or the end of that.
fn line_before(text: &str, at: usize) -> &str {
    const NEAR: usize = 200;
    text[prefix(text, at.saturating_sub(NEAR)).len()..at].rsplit('\n').next().unwrap_or_default()
}

fn is_key(text: &str, end: usize) -> bool {
    text[end..].starts_with("\":")
        || text[end..].strip_prefix(':').is_some_and(|it| it.starts_with(char::is_whitespace))
}

/// The key or flag of which the word at this offset is the value, or a variable's default for it.
fn key_before(text: &str, start: usize) -> &str {
    let line = line_before(text, start);
    let line = line.strip_suffix(":-").and_then(|line| line.rsplit_once("${")).map_or(line, |(before, _)| before);
    let key = line.trim_end_matches([' ', '\t', ':', '=', '!', '"', '\'']);
    &key[key.trim_end_matches(is_in_name).len()..]
}
