//! How the lines of `crm_mon` and `pcs status` look, from Pacemaker 1.1 on. Their reader judges what they say.

use std::ops::Range;

use base::words::is_among;

/// What stands before a line: crm_mon's bullets, and those that Markdown and web pages make of them.
pub const BULLETS: [char; 7] = [' ', '\t', '*', '+', '-', '•', '`'];

/// The lines with which a paste of status output may begin.
const OPENINGS: &[&str] = &[
    "Cluster Summary:", "Cluster Status:", "Current cluster status:", "Status of pacemakerd", "Last updated:",
    "Current DC:", "Node List:", "Online: [", "OFFLINE: [", "RemoteOnline: [", "RemoteOFFLINE: [", "GuestOnline: [",
    "Full list of resources:", "Active resources:", "Inactive resources:", "Clone Set: ", "Master/Slave Set: ",
    "Resource Group: ", "Docker container set: ", "Podman container set: ", "Container bundle", "Node Attributes:",
    "Migration Summary:", "Failed Resource Actions:", "Failed Actions:", "Failed Fencing Actions:",
    "Negative Location Constraints:", "Failcounts for ", "WARNING: no stonith devices", "No stonith devices and",
];

/// The other lines that have no bullet to tell where they begin.
const LATER_LINES: &[&str] = &[
    "Cluster name:", "Stack:", "Last change:", "Version:", "Node ", "RemoteNode ", "GuestNode ", "ContainerNode ",
    "Containers:", "No active", "No inactive", "No resources", "Docker container", "Podman container", "Replica[",
    "Started: [", "Stopped: [", "Stopped (disabled):", "Masters: [", "Slaves: [", "Promoted: [", "Unpromoted: [",
    "Operations:", "Pending Fencing Actions:", "Fencing History:", "Tickets:", "PCSD Status:", "Daemon Status:",
    "Warnings:", "Warning:", "Transition Summary:", "Revised cluster status:",
];

const NODE_KINDS: &[&str] = &["Node", "RemoteNode", "GuestNode", "ContainerNode"];
const NODE_STATES: &[&str] = &["online", "OFFLINE", "UNCLEAN", "pending", "standby", "maintenance"];
const AGENT_CLASSES: &[&str] = &["ocf", "stonith", "systemd", "lsb", "service", "upstart", "nagios", "heartbeat"];

/// Such as `vip (ocf::heartbeat:IPaddr2): Started alder`.
pub struct ResourceLine<'a> {
    pub id: &'a str,
    /// That of a bundle's replica.
    pub address: Option<&'a str>,
    pub agent: &'a str,
    pub state: &'a str,
}

impl<'a> ResourceLine<'a> {
    /// Mail and web pages lose the tabs between the parts.
    pub fn of(line: &'a str) -> Option<ResourceLine<'a>> {
        let (id, rest) = line.split_once('(')?;
        let id = Some(id.trim_end()).filter(|id| !id.is_empty() && !id.contains([' ', '\t', '=']))?;
        let (first, rest) = rest.split_once(')')?;
        let (address, agent, rest) = match rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            Some((agent, rest)) if is_agent(agent) && !is_agent(first) => (Some(first), agent, rest),
            _ => (None, first, rest),
        };
        let state = rest.strip_prefix(':').unwrap_or(rest).trim();
        (is_agent(agent) && !id.ends_with(':')).then_some(ResourceLine { id, address, agent, state })
    }
}

fn is_agent(text: &str) -> bool {
    text.split_once(':').is_some_and(|(class, _)| is_among(class, AGENT_CLASSES))
}

/// The kind, the name and the state in a line such as `Node alder (1): standby`.
pub fn node_line(line: &str) -> Option<(&str, &str, &str)> {
    let (kind, rest) = line.split_once(' ').filter(|(kind, _)| is_among(kind, NODE_KINDS))?;
    let (name, state) = rest.split_once(": ")?;
    let state = state.trim_start();
    NODE_STATES.iter().any(|known| state.starts_with(known)).then_some((kind, name.split(' ').next()?, state))
}

/// Whether status output may begin with this line.
pub fn opens(line: &str) -> bool {
    let line = line.trim_start_matches(BULLETS);
    // In `pcs config`, the name has a capital.
    line.starts_with("Cluster name:")
        || line.strip_prefix("Stack:").is_some_and(|stack| !stack.is_empty())
        || begins_with_one_of(line, OPENINGS)
        || line.starts_with("podman container")
        || ResourceLine::of(line).is_some()
        || node_line(line).is_some()
        || is_failure(line)
}

/// Such as `web_start_0 on alder 'error' (1): call=5`, or `web start on alder returned 'error'`.
fn is_failure(line: &str) -> bool {
    let Some((operation, outcome)) = line.split_once(" on ") else { return false };
    let outcome = outcome.split_once(' ').map_or("", |(_, outcome)| outcome);
    match operation.split(' ').count() {
        1 => outcome.starts_with('\'') && outcome.contains("call="),
        2 | 3 => outcome.starts_with("returned '") || outcome.starts_with("could not be executed ("),
        _ => false,
    }
}

/// Whether a line that begins no form plainly carries on status output.
pub(crate) fn continues(line: &str) -> bool {
    line.starts_with(['*', '+'])
        || line.contains(" fail-count=")
        || line.contains(" migration-threshold=")
        || line.starts_with("Node ")
        || (line.starts_with("No ") && line.ends_with(" resources"))
        || (line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" configured"))
        || line.contains(": [")
        || line.starts_with("- Node")
}

/// Whether a line of status output begins with this text, which may run on past the line's end.
pub fn begins_line(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
    let is_agent = |word: &str| word.ends_with("):") && word.strip_prefix('(').is_some_and(is_agent);
    // A replica of a bundle has its address before its agent.
    let has_agent = is_agent(second) || (second.starts_with('(') && is_agent(third));
    let is_operation = first.contains('_') && first.ends_with(|c: char| c.is_ascii_digit());
    // pcs passes on the complaints of crm_verify, each after its severity.
    matches!(first, "*" | "+" | "***" | "podman" | "error:" | "Error:" | "warning:" | "notice:")
        || first.starts_with("====")
        || begins_with_one_of(text, OPENINGS)
        || begins_with_one_of(text, LATER_LINES)
        || ((has_agent || ResourceLine::of(first).is_some()) && !first.starts_with('('))
        || (is_operation && (second == "on" || second.starts_with("(node=")))
        || second.starts_with("migration-threshold=")
}

/// Releases differ in their capitals, but for the first.
pub(crate) fn begins_with_one_of(text: &str, openings: &[&str]) -> bool {
    let is_opening = |opening: &&str| text.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening));
    text.starts_with(|c: char| c.is_ascii_uppercase()) && openings.iter().any(is_opening)
}

/// What stands between the outcome of a failure and its time, without the marks around it.
pub fn exit_reason(line: &str) -> Option<Range<usize>> {
    const DAYS: [&str; 7] = ["Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "];
    let after = |mark: &str| line.find(mark).map(|at| at + mark.len());
    let outcome = after(" could not be executed (").and_then(|at| Some(at + line[at..].find([':', ')'])? + 1));
    let returned = after(" returned '").and_then(|at| Some(at + line[at..].find('\'')? + 1));
    let start = [after("exitreason="), outcome, returned].into_iter().flatten().min()?;
    let time = line.rfind(" at ").filter(|&at| DAYS.iter().any(|day| line[at + " at ".len()..].starts_with(day)));
    let end = line.rfind("last-rc-change=").or(time).filter(|&end| end >= start).unwrap_or(line.len());
    let reason = line[start..end].trim_start_matches([' ', '(', '\'']);
    let start = end - reason.len();
    Some(start..start + reason.trim_end_matches([' ', ',', ')', '\'']).len())
}
