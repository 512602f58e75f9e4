//! What one text describes, in just enough detail to tell whether it replaces another or adds to it.

use std::collections::BTreeSet;

use base::Text;

/// What a text says about one subject. A text may hold several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub subject: TextSubject,
    pub extent: Extent,
    /// The nodes that it defines.
    pub nodes: BTreeSet<Text>,
    /// The resources or services that it is about. For a Pacemaker fragment with no resource, the ids of its items.
    pub names: BTreeSet<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextSubject {
    /// A Pacemaker configuration that defines resources.
    Configuration,
    /// Constraints, attributes or properties, for resources and nodes that are defined elsewhere.
    Amendments,
    Status,
    Scores,
    /// Corosync and SBD. Its names are the kinds of text that it holds.
    Environment,
    /// Swarm nodes, with their labels.
    Nodes,
    /// Swarm nodes as `docker node ls` has them.
    NodeList,
    Stack,
    InspectedServices,
    /// Docker commands, of which some create services.
    Commands,
    /// Docker commands that only change what exists.
    Changes,
    /// The labels of Swarm nodes that are listed elsewhere.
    NodeLabels,
    Volumes,
    Constraints,
    Tasks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All that there is of its subject.
    Whole,
    Partial,
}

impl Extent {
    pub fn whole_if(is_whole: bool) -> Extent {
        if is_whole { Extent::Whole } else { Extent::Partial }
    }
}

impl Account {
    pub fn new(subject: TextSubject, extent: Extent, names: impl IntoIterator<Item = Text>) -> Account {
        Account { subject, extent, nodes: BTreeSet::new(), names: names.into_iter().collect() }
    }

    pub fn is_whole(&self) -> bool {
        self.extent == Extent::Whole
    }
}
