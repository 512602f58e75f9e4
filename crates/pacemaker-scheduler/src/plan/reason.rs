//! Why an action is needed, or cannot run. Sentences are made from these on demand.

use pacemaker_cib::ids::{ActionId, ColocationId, ConstraintId, FailureId, NodeId, ResourceId};

use crate::state::FenceReason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The scores give the resource another node or role than it has.
    Placement,
    /// The scores give it no node.
    Unplaced,
    /// The scores do not have it promoted.
    NotPromoted,
    Failure(FailureId),
    /// It ran on this node, which is lost or about to be fenced.
    NodeLost(NodeId),
    /// It is the virtual machine or container of this guest node, which must be reset.
    GuestReset(NodeId),
    MultipleActive,
    /// A live migration was cut short.
    UnfinishedMigration,
    /// Its parameters are not those that it was started with.
    DefinitionChanged,
    AgentChanged,
    Ordering(ConstraintId),
    /// It is interleaved with this clone or bundle, which has no instance on its node.
    NoPartner(ResourceId),
    Implied(Implied),
    /// It must run with something that cannot start or be promoted.
    Colocation(ColocationId),
    NoQuorum,
    /// This node would have to be fenced first.
    CannotFence(NodeId),
    NodeOffline(NodeId),
    /// This node is still joining the cluster.
    NodePending(NodeId),
    Unmanaged,
    Shutdown(NodeId),
    Fence(FenceReason),
    /// The node has not been unfenced since it joined.
    NotUnfenced,
    /// This fence device is not defined as it was when it last ran on the node.
    DeviceChanged(ResourceId),
    /// This fence device is not defined as it was when the node was unfenced.
    UnfencingOutdated(ResourceId),
    Stall(Stall),
}

/// Why a transition gets no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    /// The probe of this primitive on this remote node, and the connection to the node, wait for each other.
    Probe(ResourceId, NodeId),
    /// Actions wait for each other.
    Loop(ConstraintId),
    /// An action waits for this one, which is blocked.
    Wait(ConstraintId, ActionId),
    /// An action waits for one of this resource, which is not managed, and whose actions are therefore never run.
    Unmanaged(ResourceId),
    /// The fencing of this node fails.
    Fencing(NodeId, FencingFault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FencingFault {
    NoDevice,
    /// The question takes all fencing to fail, or the devices that this needs.
    Assumed,
    /// Status output shows that it has failed.
    Shown,
    /// The node cannot be let back in to its storage.
    Unfencing,
}

/// An ordering that no constraint states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Implied {
    /// Between the actions of one resource, or of a whole and its parts.
    Own,
    Group,
    /// Between the instances of an ordered clone.
    Instances,
    /// A replica's container needs its address.
    Address,
    /// What is in a virtual machine or container needs that to run.
    Launcher,
    /// What is on a remote or guest node needs the connection to it.
    Connection,
    /// Nothing starts before it has been looked for.
    Probe,
    Fencing,
    Unfencing,
    Shutdown,
    /// One resource leaves before another comes, for want of capacity or because they must be apart.
    Room,
}

impl Stall {
    /// An ordering that has a part in it.
    pub fn constraint(self) -> Option<ConstraintId> {
        match self {
            Stall::Loop(id) | Stall::Wait(id, _) => Some(id),
            Stall::Unmanaged(_) | Stall::Probe(..) | Stall::Fencing(..) => None,
        }
    }
}

impl From<Implied> for Reason {
    fn from(implied: Implied) -> Reason {
        Reason::Implied(implied)
    }
}
