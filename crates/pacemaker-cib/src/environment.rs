//! What the input says of the parties beside Pacemaker: Corosync's votequorum, and SBD.

use base::Text;
use base::span::Span;

/// The key that an origin sets when it tells all there is about quorum, so that what it leaves out is off.
pub const QUORUM: &str = "quorum";
/// The same for SBD.
pub const SBD: &str = "sbd";

/// Where a setting was read. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// What pcs lists. It never shows `two_node`, which it sets by itself.
    Listing,
    /// corosync.conf, or SBD's file.
    File,
    /// What a running Corosync reports.
    Report,
    /// pcs commands, which change what the others say.
    Commands,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub origin: Origin,
    /// As Corosync names it, such as `quorum.device.net.algorithm`; or one of SBD's variables.
    pub key: Text,
    /// Empty if it is unset.
    pub value: Text,
    pub span: Span,
}

/// A node in corosync.conf's list, or a member in a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedNode {
    pub origin: Origin,
    /// Its address, if it has no name.
    pub name: Text,
    pub id: Option<u32>,
    pub votes: u32,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub entries: Vec<Entry>,
    pub nodes: Vec<ListedNode>,
}

impl Settings {
    pub fn set(&mut self, origin: Origin, key: &str, value: &str, span: Span) {
        self.entries.push(Entry { origin, key: key.into(), value: value.into(), span });
    }

    pub fn extend(&mut self, other: &Settings) {
        self.entries.extend_from_slice(&other.entries);
        self.nodes.extend_from_slice(&other.nodes);
    }

    /// The last from the highest origin, unless that unsets it.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries.iter().filter(|entry| entry.key == key);
        entries.max_by_key(|entry| entry.origin).filter(|entry| !entry.value.is_empty())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str())
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.parse().ok()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.number(key).map(|number| number != 0)
    }

    /// Whether that origin has the key at all.
    pub fn has(&self, origin: Origin, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.origin == origin && entry.key == key)
    }

    /// The nodes of corosync.conf, each once however many copies of it were given.
    pub fn node_list(&self) -> Vec<&ListedNode> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.nodes.iter().filter(|node| node.origin == Origin::File && seen.insert((&node.name, node.id))).collect()
    }
}
