//! The lines about nodes and their attributes.

use input::status::node_line;

use super::{Section, StatusLine, StatusReader};
use crate::status::report::{Heading, Mode, NodeLine, NodeValue, Presence};

impl StatusReader {
    /// Reads `Node alder: standby`, or a list such as `Online: [ alder birch ]`.
    pub(super) fn node_line(&mut self, line: &str) -> Option<()> {
        if let Some((kind, name, state)) = node_line(line) {
            self.enter(Section::Main);
            self.heading = Heading::Node(self.report.nodes.len());
            self.add_node(kind, name, state);
            return Some(());
        }
        let (label, list) = line.split_once(':')?;
        let (kind, state) = match label {
            "Online" | "OFFLINE" => ("Node", label),
            "RemoteOnline" | "RemoteOFFLINE" => ("RemoteNode", &label["Remote".len()..]),
            "GuestOnline" | "Containers" => ("GuestNode", "online"),
            _ => return None,
        };
        let names = bracketed(list)?;
        self.enter(Section::Main);
        names.for_each(|name| self.add_node(kind, name, state));
        Some(())
    }

    /// Reads a line of `pcs status nodes`, such as `Standby: alder birch`.
    pub(super) fn nodes_in_state(&mut self, line: &str, is_remote: bool) -> Option<StatusLine> {
        let (label, names) = line.split_once(':')?;
        let state = match label {
            "Online" => "online",
            "Offline" => "OFFLINE",
            "Standby" | "Standby with resource(s) running" => "standby",
            "Maintenance" => "maintenance",
            _ => return None,
        };
        let kind = if is_remote { "RemoteNode" } else { "Node" };
        names.split_whitespace().for_each(|name| self.add_node(kind, name, state));
        Some(StatusLine::State)
    }

    fn add_node(&mut self, kind: &str, name: &str, state: &str) {
        let presence = match state {
            _ if state.starts_with("UNCLEAN (online") => Presence::UncleanOnline,
            _ if state.starts_with("UNCLEAN") => Presence::Lost,
            _ if state.starts_with("pending") => Presence::Pending,
            _ if state.starts_with("OFFLINE") => Presence::Offline,
            _ => Presence::Online,
        };
        let modes =
            [("on-fail", Mode::StandbyOnFailure), ("standby", Mode::Standby), ("maintenance", Mode::Maintenance)];
        let mode = modes.into_iter().find_map(|(shown, mode)| state.contains(shown).then_some(mode));
        let colours = [("is RED", "red"), ("is YELLOW", "yellow")];
        let health = colours.into_iter().find_map(|(shown, colour)| state.contains(shown).then_some(colour));
        // Before 1.1.15, a guest was shown with the resource that launches it.
        let name = if kind == "Node" { name } else { name.split(':').next().unwrap_or(name) };
        let own_name = if matches!(kind, "Node" | "RemoteNode") { name } else { without_host(name) };
        let host = name[own_name.len()..].strip_prefix('@').filter(|host| !host.is_empty()).map(Into::into);
        let (name, is_remote) = (own_name.into(), kind != "Node");
        self.report.nodes.push(NodeLine { name, is_remote, host, presence, mode, health, span: self.span });
    }

    /// Reads `Node: alder (1):`, which heads its attributes or its fail counts.
    pub(super) fn node_heading(&mut self, line: &str) -> Option<StatusLine> {
        let rest = line.strip_prefix("Node:").or_else(|| line.strip_prefix("Node "))?;
        let name = rest.split_whitespace().next().filter(|_| rest.split_whitespace().count() <= 2)?;
        self.node = without_host(name.trim_end_matches(':')).into();
        self.report.named_nodes.push((self.node.clone(), self.span));
        Some(StatusLine::State)
    }

    pub(super) fn attribute(&mut self, line: &str) -> Option<StatusLine> {
        let (name, value) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
        if self.node.is_empty() || name.trim().contains(' ') {
            return None;
        }
        let attribute = NodeValue::new(&self.node, name, value.split(": Connectivity is").next()?, self.span);
        self.report.attributes.as_mut()?.push(attribute);
        Some(StatusLine::Attribute)
    }
}

/// The names in `[ alder (1) birch (2) ]`.
pub(super) fn bracketed(text: &str) -> Option<impl Iterator<Item = &str>> {
    Some(text.split_once('[')?.1.split_once(']')?.0.split_whitespace().filter(|word| !word.starts_with('(')))
}

/// A guest node is shown as `NAME@HOST`. A placeholder such as `@FIRST@` or `db-@SITE@` is a name.
pub(super) fn without_host(name: &str) -> &str {
    match name.split_once('@') {
        Some((guest, host)) if !guest.is_empty() && host.matches('@').count() != 1 => guest,
        _ => name,
    }
}
