//! What `--pretty` prints, and the nodes in it.

use base::diagnostic::Diagnostic;
use base::limits::{JSON_VALUES, SWARM_NODES, SWARM_SERVICES};
use base::span::Span;
use input::{Source, cut_short};

use crate::model::node::{
    Amount, Availability, Labels, Node, Platform, Plugin, PluginKind, Plugins, Raft, Role, State,
};
use crate::model::quantity::{NANO, parse_memory};
use crate::read::inspect::Inspected;
use crate::read::{lines, pretty_service};

/// The lines of each node or service, from its `ID:` on.
pub fn blocks(source: &Source) -> Vec<Vec<(&str, Span)>> {
    let lines: Vec<(&str, Span)> = lines(source).collect();
    lines.chunk_by(|_, (next, _)| !next.starts_with("ID:")).map(<[_]>::to_vec).collect()
}

pub(super) fn read(source: &Source, notes: &mut Vec<Diagnostic>) -> Result<(Vec<Node>, Vec<Inspected>), Diagnostic> {
    JSON_VALUES.check(source.text.matches(['\n', ',']).count(), lines(source).next().unwrap_or_default().1)?;
    let (mut nodes, mut services) = (Vec::new(), Vec::new());
    let blocks = blocks(source);
    let ends = blocks.iter().skip(1).map(|next| next[0].1.bytes().start).chain([source.text.len()]);
    for (block, end) in blocks.iter().zip(ends) {
        let first = block[0].1;
        SWARM_NODES.check(nodes.len() + 1, first)?;
        SWARM_SERVICES.check(services.len() + notes.len(), first)?;
        if pretty_service::is_service(block) {
            services.extend(pretty_service::service(block, first, notes)?);
        } else {
            nodes.push(node(&source.text[first.bytes().start..end], first)?);
        }
    }
    Ok((nodes, services))
}

/// Reads the lines from `ID:` on. `span` is that of the first.
fn node(block: &str, span: Span) -> Result<Node, Diagnostic> {
    let mut node = Node { role: Role::PresumedWorker, span, ..Node::default() };
    let (mut labels, mut engine_labels, mut plugins) = (Vec::new(), Vec::new(), Vec::new());
    let mut platform = Platform::default();
    let (mut section, mut is_whole) = ("", false);
    // Spaces at the end of a label are part of it, unless every line has been padded.
    let padded = block.lines().next().is_some_and(|line| line.ends_with([' ', '\t']));
    // Before 17.06 a label had spaces around its `=`. Since then, such spaces are part of it.
    let is_old = block.split_once("Engine Version:").is_some_and(|(_, version)| version.trim_start() < "17.06");
    let unreadable =
        |what: &str| Diagnostic::error("swarm-bad-value", span, format!("this node's {what} cannot be read"));
    for line in block.lines().map(|line| if padded { line.trim() } else { line.trim_start() }) {
        if let Some(label) = line.strip_prefix("- ") {
            let (name, value) = label.split_once('=').unwrap_or((label, ""));
            let (name, value) = if is_old { (name.trim_end(), value.trim()) } else { (name, value) };
            if section == "Labels" { &mut labels } else { &mut engine_labels }.push((name.into(), value.into()));
            continue;
        }
        let Some((heading, value)) = line.split_once(':').map(|(heading, value)| (heading, value.trim())) else {
            continue;
        };
        match (section, heading) {
            (_, "Labels" | "Status" | "Manager Status" | "Plugins" | "Engine Labels") => section = heading,
            (_, "ID") => node.id = value.into(),
            (_, "Hostname") => node.hostname = value.into(),
            (_, "State") => node.state = State::parse(value).ok_or_else(|| unreadable("state"))?,
            (_, "Availability") => {
                node.availability = Availability::parse(value).ok_or_else(|| unreadable("availability"))?;
            }
            ("Status", "Address") => node.address = Some(value.into()),
            (_, "Raft Status") => (node.role, node.raft) = (Role::Manager, Raft::parse(value)),
            (_, "Leader") if value == "Yes" => node.raft = Some(Raft::Leader),
            (_, "Operating System") => platform.os = value.into(),
            (_, "Architecture") => platform.architecture = value.into(),
            (_, "CPUs") => {
                node.nano_cpus = value.parse().ok().map(|cpus: i64| Amount::exact(cpus.saturating_mul(NANO)));
            }
            (_, "Memory") => node.memory = memory(value),
            (_, "Engine Version") => is_whole = true,
            ("Plugins", _) => {
                let kind = PluginKind::parse(heading);
                plugins.extend(value.split(',').map(|name| Plugin { kind, name: name.trim().into() }));
            }
            _ => {}
        }
    }
    if !is_whole {
        return Err(cut_short(span, "this node ends before its Engine Version line"));
    }
    Ok(Node {
        address: Some(node.address.take().unwrap_or_default()),
        platform: Some(platform),
        labels: Some(Labels::new(labels)),
        engine_labels: Some(Labels::new(engine_labels)),
        plugins: Some(Plugins::new(plugins)),
        ..node
    })
}

/// Memory is printed to four significant digits.
fn memory(text: &str) -> Option<Amount> {
    if text.is_empty() {
        return Some(Amount::exact(0));
    }
    let whole_digits = text.find(|c: char| !c.is_ascii_digit())?;
    let unit = parse_memory(&format!("1{}", text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'))).ok()?;
    let last_place = unit / 10_i64.pow(4 - whole_digits.min(4) as u32);
    Some(Amount { value: parse_memory(text).ok()?, rounding: last_place / 2 + 1 })
}
