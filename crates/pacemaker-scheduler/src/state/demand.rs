//! What the history calls for, wherever resources end up.

use pacemaker_cib::ids::{NodeId, ResourceId, TicketRuleId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Demand {
    Stop(ResourceId, NodeId),
    /// The resource is known to be stopped on the node, which settles earlier demands to stop it there.
    AlreadyStopped(ResourceId, NodeId),
    Demote(ResourceId, NodeId),
    /// A recurring operation whose failure has expired, and which must be started afresh.
    Repeat(ResourceId, NodeId),
    Fence(NodeId, FenceReason),
    ClearFailures(ResourceId, NodeId),
    /// A shutdown lock has ended, and the history that holds it is to be erased.
    ClearHistory(ResourceId, NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenceReason {
    NeverSeen,
    LeftCluster,
    ControllerDown,
    JoinRefused,
    JoinTimedOut,
    UnknownState,
    Requested,
    NoQuorum,
    /// The node is down, and this resource was last seen active on it.
    StillActive(ResourceId),
    /// `on-fail="fence"`, or a failed stop.
    ResourceFailed(ResourceId),
    ConnectionLost,
    TicketLost(TicketRuleId),
}
