//! What one status output says, whatever its layout.

use base::Text;
use base::span::{FileId, Span};
use input::element::Element;
use pacemaker_cib::cib::Execution;
use pacemaker_cib::ids::base_name;

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub(super) span: Span,
    pub(super) version: Option<Text>,
    pub(super) quorum: Option<bool>,
    /// `NONE` if there is none yet.
    pub(super) dc: Option<Text>,
    /// The cluster options that it gives away. They have no node.
    pub(super) options: Vec<NodeValue>,
    /// SBD runs, which can fence without a device.
    pub(super) has_watchdog: bool,
    pub(super) nodes: Vec<NodeLine>,
    /// The nodes that are named in passing, as in a clone's list of those where it is stopped.
    pub(super) named_nodes: Vec<(Text, Span)>,
    /// How many resource instances the summary counts.
    pub(super) instance_count: Option<usize>,
    pub(super) listing: Listing,
    pub(super) entries: Vec<Entry>,
    pub(super) tallies: Vec<Tally>,
    pub(super) failures: Vec<FailureLine>,
    /// `None` if the output has no such section, as opposed to an empty one.
    pub(super) attributes: Option<Vec<NodeValue>>,
    /// By resource.
    pub(super) fail_counts: Option<Vec<NodeValue>>,
    /// Each resource's `migration-threshold`.
    pub(super) thresholds: Vec<NodeValue>,
    pub(super) tickets: Option<Vec<Element>>,
    /// The location constraints that ban a resource from a node.
    pub(super) bans: Vec<Element>,
    /// The targets of fencings that have failed.
    pub(super) failed_fencings: Vec<Text>,
    /// The lines that are not read, and could bear on placement.
    pub(super) unread: Vec<Span>,
    /// Where something is listed again, which replaces what was said of it before.
    pub(super) repeat: Option<Span>,
    /// A command that changes the cluster follows it.
    pub(super) is_outdated: bool,
    /// It shows no node up yet, and the commands after it need a cluster that has formed.
    pub(super) has_formed_since: bool,
}

/// Which resources an output lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Listing {
    /// None, or an excerpt.
    #[default]
    Some,
    Active,
    All,
}

#[derive(Clone, Debug)]
pub(super) struct NodeLine {
    pub name: Text,
    pub is_remote: bool,
    /// Where a guest node runs.
    pub host: Option<Text>,
    pub presence: Presence,
    pub mode: Option<Mode>,
    /// `red` or `yellow`. The health attributes themselves are never shown.
    pub health: Option<&'static str>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Online,
    Offline,
    Pending,
    Lost,
    /// Unclean, in a cluster that shows no sign of having run yet.
    Unseen,
    /// A member that is to be fenced.
    UncleanOnline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Standby,
    /// After the failure of an operation with `on-fail=standby`.
    StandbyOnFailure,
    Maintenance,
}

/// A top-level resource as it is listed. Grouped by node, each primitive is one.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub id: Text,
    pub kind: EntryKind,
    pub remarks: Vec<Remark>,
    pub instances: Vec<Instance>,
    pub heading: Heading,
    /// Where the lines begin that may stand after this group, and not in it.
    pub doubtful_member: Option<Span>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum EntryKind {
    Primitive,
    Group,
    Clone { inner: Text, holds_group: bool },
    Bundle { image: Text },
}

/// What an entry stands under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Heading {
    #[default]
    Resources,
    /// The node at this position in the report.
    Node(usize),
    /// The list that completes those of the nodes.
    Inactive,
}

/// A primitive, or an instance of whatever a clone holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Instance {
    pub id: Text,
    /// Empty if it has no line of its own.
    pub agent: Text,
    /// Where it is active.
    pub nodes: Vec<Text>,
    pub role: ShownRole,
    pub is_failed: bool,
    pub remarks: Vec<Remark>,
    /// That of a bundle's replica.
    pub address: Option<Text>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ShownRole {
    /// With a node, this is a bundle's replica that is up while the resource inside it is not.
    Stopped,
    #[default]
    Started,
    Unpromoted,
    Promoted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remark {
    Promotable,
    Unique,
    Disabled,
    KeptUnpromoted,
    Unmanaged,
    Maintenance,
    Blocked,
    /// No longer in the configuration.
    Removed,
    /// A probe gave this exit code, on a node that is not named.
    FailedProbe(u8),
}

/// A line of the brief layout, which counts the resources of one agent and does not name them.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub agent: Text,
    pub active: usize,
    /// If inactive resources are listed too.
    pub total: Option<usize>,
    pub node: Text,
    pub scope: Scope,
    pub span: Span,
}

/// What a tally counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    TopLevel,
    Group(Text),
    /// One instance of the group in this clone.
    Clone(Text),
    /// Every primitive, as under the heading of a node.
    All,
}

#[derive(Clone, Debug)]
pub(super) struct FailureLine {
    pub resource: Text,
    pub node: Text,
    pub action: Text,
    pub interval_ms: u32,
    pub execution: Execution,
    pub exit_code: u8,
    pub exit_reason: Option<Text>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct NodeValue {
    pub node: Text,
    pub name: Text,
    pub value: Text,
    pub span: Span,
}

impl Report {
    pub(crate) fn node_names(&self) -> impl Iterator<Item = &Text> {
        self.nodes.iter().map(|node| &node.name)
    }

    pub(crate) fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    pub(crate) fn lists_nodes(&self) -> bool {
        !self.nodes.is_empty()
    }

    pub(crate) fn follows(&self, place: Span) -> bool {
        self.nodes.iter().any(|node| node.span > place)
    }

    pub(crate) fn file(&self) -> FileId {
        self.span.file
    }

    pub(super) fn lists_resources(&self) -> bool {
        self.listing != Listing::Some || !self.entries.is_empty() || !self.tallies.is_empty()
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.entries.iter().flat_map(|entry| &entry.instances)
    }

    pub(super) fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|option| option.name == name).map(|option| option.value.as_str())
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str, span: Span) {
        if self.option(name).is_none() {
            self.options.push(NodeValue::new("", name, value, span));
        }
    }

    pub(super) fn add_ban(&mut self, [id, resource, node]: [&str; 3], role: ShownRole, span: Span) {
        let mut ban = Element::new("rsc_location", span).with("id", id).with("rsc", resource).with("node", node);
        ban.set("score", "-INFINITY");
        if role == ShownRole::Promoted {
            ban.set("role", "Promoted");
        }
        self.bans.push(ban);
    }

    pub(super) fn add_ticket(&mut self, id: &str, is_granted: bool, is_in_standby: bool, span: Span) {
        let ticket = Element::new("ticket_state", span).with("id", id).with("granted", &is_granted.to_string());
        self.tickets.get_or_insert_default().push(ticket.with("standby", &is_in_standby.to_string()));
    }
}

impl NodeValue {
    pub(super) fn new(node: &str, name: &str, value: &str, span: Span) -> NodeValue {
        NodeValue { node: node.into(), name: name.trim().into(), value: value.trim().into(), span }
    }
}

impl Entry {
    pub(super) fn new(id: &str, kind: EntryKind, heading: Heading, span: Span) -> Entry {
        let (remarks, instances) = Default::default();
        Entry { id: id.into(), kind, remarks, instances, heading, doubtful_member: None, span }
    }

    pub(super) fn of_primitive(instance: Instance, heading: Heading) -> Entry {
        let entry = Entry::new(&instance.id, EntryKind::Primitive, heading, instance.span);
        Entry { instances: vec![instance], ..entry }
    }

    pub(super) fn is_removed(&self) -> bool {
        !self.instances.is_empty() && self.instances.iter().all(|instance| instance.has(Remark::Removed))
    }

    /// Its own id, and those of what is inside it.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        let inner = if let EntryKind::Clone { inner, .. } = &self.kind { Some(inner.as_str()) } else { None };
        let members = self.instances.iter().filter(|it| self.kind != EntryKind::Primitive && !it.has(Remark::Removed));
        [self.id.as_str()].into_iter().chain(inner).chain(members.map(|instance| base_name(&instance.id)))
    }
}

impl Instance {
    pub(super) fn has(&self, remark: Remark) -> bool {
        self.remarks.contains(&remark)
    }

    /// Before 1.1.15 or so, a blocked resource was shown as unmanaged.
    pub(super) fn is_blocked(&self) -> bool {
        self.has(Remark::Blocked) || (self.is_failed && self.has(Remark::Unmanaged))
    }

    /// Whether this is the connection to a node, and so not all of a replica that has the same name.
    pub(super) fn is_connection(&self) -> bool {
        self.agent.ends_with("pacemaker:remote")
    }
}

impl ShownRole {
    /// An action that is under way is shown in place of the role that it starts from.
    pub(super) fn named(word: &str) -> Option<ShownRole> {
        Some(match word {
            "Stopped" => ShownRole::Stopped,
            "Started" | "Starting" | "Stopping" | "Monitoring" | "Migrating" | "Reloading" => ShownRole::Started,
            "Unpromoted" | "Slave" | "Slaves" | "Promoting" => ShownRole::Unpromoted,
            "Promoted" | "Master" | "Masters" | "Demoting" => ShownRole::Promoted,
            _ => return None,
        })
    }
}
