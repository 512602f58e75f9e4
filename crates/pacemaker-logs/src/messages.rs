//! The daemons' messages, as the releases from Pacemaker 1.1 to 3.0 and from Corosync 1.4 to 3.1 word them.

use base::Text;
use base::words::split_digits;

use crate::header::is_name;
use crate::{Client, Daemon, Event, Exit, ExitReason, Fencing, FencingResult, LoggedTask, Method};

const EXIT_REASON_MARK: &str = "ocf-exit-reason:";

pub(crate) fn read(daemon: Daemon, message: &str) -> Option<Event> {
    match daemon {
        Daemon::Scheduler => calculation(message),
        Daemon::Controller => operation(message)
            .or_else(|| membership(message))
            .or_else(|| fencing_notice(message))
            .or_else(|| excuse(message)),
        Daemon::Executor => excuse(message),
        Daemon::Fencer => fencing_request(message).or_else(|| device_result(message)).or_else(|| fencing_end(message)),
        Daemon::Launcher if message.starts_with("Starting Pacemaker") => Some(Event::PacemakerStarts),
        // Releases before 1.1.15 misspell it.
        Daemon::Launcher if matches!(message, "Shutting down Pacemaker" | "Shuting down Pacemaker") => {
            Some(Event::PacemakerShutsDown)
        }
        Daemon::Launcher => None,
        Daemon::Corosync => corosync(message),
    }
}

/// What stands for each `{}` of a pattern: as little as will do. The text may go on after the pattern, unless that ends
/// in `{}`.
fn fields<'a, const N: usize>(pattern: &str, text: &'a str) -> Option<[&'a str; N]> {
    // Most lines part from most patterns at once.
    if !pattern.starts_with("{}") && pattern.as_bytes().first() != text.as_bytes().first() {
        return None;
    }
    let mut literals = pattern.split("{}");
    let mut rest = text.strip_prefix(literals.next()?)?;
    let mut found = [""; N];
    for (field, literal) in found.iter_mut().zip(literals) {
        (*field, rest) = if literal.is_empty() { (rest, "") } else { rest.split_once(literal)? };
    }
    Some(found)
}

fn name(text: &str) -> Option<Text> {
    let text = text.trim_matches('\'');
    is_name(text).then(|| text.into())
}

fn first_word(text: &str) -> &str {
    text.split([' ', ',']).next().unwrap_or_default()
}

fn leading_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    split_digits(text).0.parse().ok()
}

fn calculation(message: &str) -> Option<Event> {
    let [rest] = ["Calculated transition {}", "Calculated Transition {}", "Transition {}"]
        .iter()
        .find_map(|pattern| fields(pattern, message))?;
    let input = rest.rsplit([' ', '/']).next().filter(|file| file.starts_with("pe-"))?;
    Some(Event::Calculated { transition: leading_number(rest)?, input: name(input)? })
}

fn operation(message: &str) -> Option<Event> {
    let (subject, node, exit) = if let Some([task, place, result]) =
        fields("Result of {} operation for {}: {}", message)
    {
        let (resource, node) = place.split_once(" on ").map_or((place, None), |(it, node)| (it, Some(node)));
        ((resource_name(resource)?, LoggedTask::named(task)?), node, exit(result)?)
    } else if let Some([_, key, node, rest]) = fields("Transition {} ({} on {}){}", message) {
        // The DC's word of any node's operation.
        let [result] = fields(" confirmed: {}", rest).or_else(|| fields("{}'", rest.split_once(" but got '")?.1))?;
        (unless_probe(key)?, Some(node), exit(result)?)
    } else if let Some([_, key, node, _, code]) = fields("Action {} ({}) on {} failed (target: {} vs. rc: {})", message)
    {
        (unless_probe(key)?, Some(node), exit(code)?)
    } else if let Some([key, _, node]) = fields("Action {} ({}) confirmed on {} (rc=0)", message) {
        (unless_probe(key)?, Some(node), Exit::OK)
    } else if let Some([key, result, node]) = fields("Operation {}: {} (node={},", message) {
        (unless_probe(key)?, Some(node), exit(result)?)
    } else {
        let [key, _, result] = fields("LRM operation {} ({}) {}", message)?;
        (unless_probe(key)?, None, exit(result)?)
    };
    let (resource, task) = subject;
    if task == LoggedTask::Monitor && matches!(exit, Exit::Code(0 | 8 | 190 | 191)) {
        return None;
    }
    let node = match node {
        Some(node) => Some(name(node)?),
        None => None,
    };
    Some(Event::Operation { resource, task, node, exit })
}

/// Without the number of an instance, which means nothing from one transition to the next.
fn resource_name(text: &str) -> Option<Text> {
    name(text.split(':').next()?)
}

/// Reads a key such as `db_monitor_3000`.
fn operation_key(key: &str) -> Option<(Text, LoggedTask)> {
    let (subject, _interval) = key.rsplit_once('_')?;
    LoggedTask::ALL
        .into_iter()
        .find_map(|task| Some((resource_name(subject.strip_suffix(task.name())?.strip_suffix('_')?)?, task)))
}

fn unless_probe(key: &str) -> Option<(Text, LoggedTask)> {
    if key.ends_with("_monitor_0") { None } else { operation_key(key) }
}

/// Nothing for an operation that was cancelled, or is still pending.
fn exit(result: &str) -> Option<Exit> {
    const FORMER_WORDS: [(&str, u8); 6] = [
        ("master (failed)", 9),
        ("promoted (failed)", 9),
        ("master", 8),
        ("unknown error", 1),
        ("not supported", 3),
        ("hard error", 1),
    ];
    let begins_with = |words: &str| result.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words));
    let former = FORMER_WORDS.iter().find(|(words, _)| begins_with(words)).map(|&(_, code)| Exit::Code(code));
    let mut known = (0..10).map(Exit::Code).chain([Exit::TimedOut]);
    let by_words = former.or_else(|| known.find(|exit| exit.meaning().is_some_and(begins_with)));
    by_words.or_else(|| leading_number(result).map(Exit::Code))
}

/// The executor repeats what an agent wrote, as `db_start_0[12] error output [ ... ]` or `db_start_0:12:stderr [ ... ]`,
/// and the controller as `db_start_0@alder output [ ... ]`.
fn excuse(message: &str) -> Option<Event> {
    let (head, said) = message.split_once(EXIT_REASON_MARK)?;
    let key = head.split(['[', '@', ' ']).next()?;
    let key = match key.strip_suffix(":stderr") {
        Some(key) => key.rsplit_once(':').filter(|(_, process)| !process.contains('_')).map_or(key, |(key, _)| key),
        None => key,
    };
    let (resource, task) = unless_probe(key).filter(|_| !key.rsplit('_').next().unwrap_or_default().contains(':'))?;
    Some(Event::Excuse { resource, task, reason: ExitReason::of(said.split("\\n").next()?.trim_end_matches(']')) })
}

fn membership(message: &str) -> Option<Event> {
    if message.starts_with("High CPU load detected") {
        return Some(Event::HighLoad);
    }
    let older = || fields("Membership {}: quorum {}", message).map(|[_, state]| [state]);
    if let Some([state]) = fields("Quorum {}", message).or_else(older) {
        return match first_word(state) {
            "acquired" => Some(Event::Quorum { is_present: true }),
            "lost" => Some(Event::Quorum { is_present: false }),
            _ => None,
        };
    }
    // On Heartbeat.
    if let Some([node]) = fields("Status update: Node {} now has status [dead]", message) {
        return Some(Event::NodeLost(name(node)?));
    }
    let older = || fields("Node {}[{}] - state is now {}", message).map(|[node, _, state]| [node, state]);
    let oldest = || fields("status: {} is now {}", message);
    let [node, state] = older().or_else(oldest).or_else(|| fields("Node {} state is now {}", message))?;
    match first_word(state) {
        "lost" => Some(Event::NodeLost(name(node)?)),
        "member" => Some(Event::NodeJoined(name(node)?)),
        _ => None,
    }
}

/// Nothing for `on`, which lets a node back in.
fn fencing(target: &str, method: &str, client: &str) -> Option<Fencing> {
    let method = match method {
        "reboot" => Method::Reboot,
        "off" | "poweroff" => Method::Off,
        _ => return None,
    };
    let client = match client.split(['.', '@', '[', ' ']).next()? {
        "pacemaker-controld" | "crmd" => Client::Controller,
        "stonith_admin" => Client::Command,
        _ => Client::Other,
    };
    Some(Fencing { target: name(target)?, method, client })
}

fn ended(fencing: Fencing, by: &str, result: &str) -> Event {
    let result = result.to_ascii_lowercase();
    let result = if result.starts_with("ok") {
        FencingResult::Done
    } else if ["no such device", "no fence device"].iter().any(|words| result.contains(words)) {
        FencingResult::NoDevice
    } else if ["timed out", "timer expired", "timeout"].iter().any(|words| result.contains(words)) {
        FencingResult::TimedOut
    } else {
        FencingResult::Failed
    };
    match by {
        "a human" if result == FencingResult::Done => Event::FencingConfirmed(fencing.target),
        _ => Event::FencingEnded { fencing, by: name(by).filter(|by| by != "no-one"), result },
    }
}

/// What the controller has heard from the fencer.
fn fencing_notice(message: &str) -> Option<Event> {
    if let Some([_, rest]) = fields("Too many failures{}to fence {}", message) {
        return Some(Event::FencingGivenUp(name(first_word(rest))?));
    }
    let [target, _, method, rest] = fields("Peer {} was{} terminated ({}) by {}", message)?;
    let [by, client, result] = fields("{} on behalf of {}: {}", rest).or_else(|| {
        // Until 1.1.16 a node stands in the client's place, and the client comes last.
        let [by, _, result] = fields("{} for {}: {}", rest)?;
        Some([by, result.split_once(" by client ").map_or("crmd", |(_, client)| client), result])
    })?;
    Some(ended(fencing(target, method, client)?, by, result))
}

fn fencing_request(message: &str) -> Option<Event> {
    if let Some([client, method, rest]) = fields("Client {} wants to fence ({}) {}", message) {
        return Some(Event::FencingAsked(fencing(first_word(rest), method, client)?));
    }
    if let Some([_, target, delay]) = fields("Delaying {} targeting {} for {}", message) {
        let (digits, unit) = split_digits(delay);
        let seconds = digits.parse::<u32>().ok()? / if unit.starts_with("ms") { 1000 } else { 1 };
        return Some(Event::FencingDelayed { target: name(first_word(target))?, seconds });
    }
    let [_, rest] = fields("{} manual confirmation that {}", message)?;
    Some(Event::FencingConfirmed(name(first_word(rest))?))
}

fn device_result(message: &str) -> Option<Event> {
    let newer = || fields("Operation '{}'{} targeting {} using {} {}", message);
    let [action, _, target, device, result] =
        fields("Operation '{}'{} for host '{}' with device '{}' {}", message).or_else(newer)?;
    let has_succeeded = match result.strip_prefix("returned") {
        Some(code) => leading_number(code.rsplit_once(": ").map_or(code, |(_, code)| code).trim_start()) == Some(0),
        None if result.starts_with("could not be executed") => false,
        None => return None,
    };
    let is_fencing = matches!(action, "reboot" | "off" | "poweroff" | "fence");
    is_fencing.then_some(Event::DeviceRan { target: name(target)?, device: name(device)?, has_succeeded })
}

fn fencing_end(message: &str) -> Option<Event> {
    let patterns = [
        "Operation '{}' targeting {} by {} for {}: {}",
        "Operation '{}' targeting {} on {} for {}: {}",
        "Operation {} of {} by {} for {}: {}",
    ];
    let [method, target, by, client, result] = patterns.iter().find_map(|pattern| fields(pattern, message))?;
    if result.starts_with("Result arrived too late") {
        return None;
    }
    Some(ended(fencing(target, method, client)?, by, result))
}

fn corosync(message: &str) -> Option<Event> {
    if let Some([_, lists]) = fields("A new membership {}was formed. Members{}", message) {
        let ids = |label: &str| {
            let after = lists.split_once(label).map_or("", |(_, after)| after);
            after.split_whitespace().map_while(|id| id.parse().ok()).collect::<Vec<u32>>()
        };
        return Some(Event::Membership { joined: ids("joined:"), left: ids("left:") });
    }
    if let Some([rest]) = fields("A processor failed{}", message) {
        let timeout_ms = rest.split_once("timed out (").and_then(|(_, timeout)| leading_number(timeout));
        return Some(Event::TokenLost { timeout_ms });
    }
    if let Some([node_id, link]) = fields("link: host: {} link: {} is down", message) {
        return Some(Event::LinkDown { node_id: node_id.parse().ok()?, link: link.parse().ok()? });
    }
    let [_, pause] = fields("Corosync main process was not scheduled {}for {}", message)?;
    Some(Event::Starved { milliseconds: leading_number(pause)? })
}
