//! Nodes.

use base::Text;
use base::span::Span;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::score::Score;

#[derive(Clone, Debug)]
pub struct Node {
    pub id: Text,
    pub name: Text,
    pub kind: NodeKind,
    /// Permanent, transient and built-in attributes.
    pub attributes: Attributes,
    pub capacity: Attributes,
    /// The `score` of the `<node>` element.
    pub score: Score,
    /// It is made up, for the nodes that a fragment does not name.
    pub stands_in: bool,
    /// It is of type `ping`: there for quorum alone.
    pub only_votes: bool,
    /// How many resources had been read when the node came to be. Earlier ones are not offered it.
    pub(crate) known_from: usize,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Cluster,
    /// A machine that runs Pacemaker Remote. A node entry can outlive its connection.
    Remote {
        connection: Option<ResourceId>,
    },
    /// A virtual machine that the cluster starts and also runs resources in.
    Guest {
        connection: ResourceId,
        launcher: ResourceId,
    },
    /// The inside of one of a bundle's containers.
    Replica {
        connection: ResourceId,
        launcher: ResourceId,
    },
}

impl Node {
    /// The resource through which the cluster reaches this node.
    pub fn connection(&self) -> Option<ResourceId> {
        match self.kind {
            NodeKind::Cluster => None,
            NodeKind::Remote { connection } => connection,
            NodeKind::Guest { connection, .. } | NodeKind::Replica { connection, .. } => Some(connection),
        }
    }

    /// The virtual machine or container that this node is.
    pub fn launcher(&self) -> Option<ResourceId> {
        match self.kind {
            NodeKind::Guest { launcher, .. } | NodeKind::Replica { launcher, .. } => Some(launcher),
            NodeKind::Cluster | NodeKind::Remote { .. } => None,
        }
    }

    /// The container, if this is the inside of a replica.
    pub fn container(&self) -> Option<ResourceId> {
        if let NodeKind::Replica { launcher, .. } = self.kind { Some(launcher) } else { None }
    }

    pub fn wants_to_shut_down(&self) -> bool {
        self.attributes.get("shutdown").is_some_and(|since| since != "0")
    }

    pub fn is_cluster(&self) -> bool {
        self.kind == NodeKind::Cluster
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.kind, NodeKind::Remote { .. })
    }

    /// A guest node, of a bundle or otherwise.
    pub fn is_guest(&self) -> bool {
        self.launcher().is_some()
    }

    pub fn is_replica(&self) -> bool {
        matches!(self.kind, NodeKind::Replica { .. })
    }
}
