//! Why a score changed. Sentences are made from these on demand.

use pacemaker_cib::ids::{ColocationId, FailureId, LocationId, NodeId, ResourceId, TicketRuleId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// `symmetric-cluster` lets every resource run on every node.
    SymmetricCluster,
    /// A guest node's connection may run anywhere, even in an opt-in cluster.
    GuestConnection,
    /// What the node brings to a row that it joins late: its `score`, or a ban if it is down or inside a bundle.
    NodeStanding,
    /// The resource was never allowed on the node. Before 2.1.7, a colocation with a clone lists it all the same.
    NotAllowed,
    /// A location constraint or node health.
    Location(LocationId),
    Stickiness,
    /// Stands in for what keeps a resource where it runs, if status output is given with a part of the configuration.
    ShownRunning,
    /// Likewise for what keeps it off a node.
    ShownStopped,
    /// The resource has `resource-discovery="exclusive"` on other nodes and not on this one.
    ExclusiveDiscovery,
    /// The resource that is named has reached its `migration-threshold` here.
    FailureLimit(ResourceId),
    Failure(FailureId, FailureBan),
    /// `multiple-active="stop_only"`, and it runs in several places.
    MultipleActive,
    /// The resource that is named is not managed, so it stays where it is.
    Unmanaged(ResourceId),
    /// No longer in the configuration.
    Orphan,
    /// Locked to the node that is named, which was shut down cleanly.
    ShutdownLock(NodeId),
    Ticket(TicketRuleId),
    /// `target-role` is Stopped, or Unpromoted.
    TargetRole,
    /// This is the connection to a remote node that is shutting down.
    RemoteShutdown,
    /// Connections, fence devices and the machines of guest nodes run on cluster nodes only.
    ClusterNodesOnly,
    /// Its `container` is another node.
    OutsideContainer,
    /// A bundle's instance runs inside its own replica, and nowhere else.
    OwnReplica,
    /// Nothing but a bundle's own primitive runs inside it.
    ForeignReplica,
    /// The resource follows `primary`, which is the colocation's primary or the part of it that counted.
    Colocation {
        colocation: ColocationId,
        primary: ResourceId,
    },
    /// No instance of the primary is placed that this instance could pair with.
    NoPartner(ColocationId),
    /// `dependent` follows this resource, perhaps by way of others, and its preferences count here.
    Influence {
        colocation: ColocationId,
        dependent: ResourceId,
    },
    /// As `Influence`, but a dependent may not drive a clone from a node: the score drops to 1.
    CappedInfluence {
        colocation: ColocationId,
        dependent: ResourceId,
    },
    /// Before 2.1.8, the scores of what a promoted role follows count towards the promotion.
    PrimaryScore {
        colocation: ColocationId,
        primary: ResourceId,
    },
    /// The node lacks the capacity for this resource.
    Capacity,
    /// The node lacks the capacity for this resource and those that must run with it.
    SharedCapacity,
    /// A node that is offline, in standby or the like takes no instance.
    NodeUnavailable,
    /// The score of the clone or bundle is negative on this node, or it is not allowed there.
    ParentBarred,
    /// The node has as many instances as it may.
    NodeFull,
    /// The clone has as many instances as it may.
    CloneFull,
    /// The promotion attribute that the resource agent sets.
    PromotionAttribute,
    /// Without a promotion attribute an instance scores -1, and needs a constraint to be promoted.
    NoPromotionAttribute,
    /// The `priority` meta-attribute.
    Priority,
    /// The promotion score of the instance that is named.
    InstancePromotion(ResourceId),
    /// The clone's own score on the instance's node.
    CloneScore,
    /// An instance that runs nowhere cannot be promoted.
    NotRunning,
    /// Without quorum, `no-quorum-policy="freeze"` holds the resource in its role.
    QuorumFrozen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FailureBan {
    /// A node on which a stop has failed is not tried again.
    FailedStop,
    /// The agent says that it cannot work on this node.
    HardError,
    /// The agent says that it cannot work on any node.
    FatalError,
    /// A probe found the agent missing or its parameters invalid on this node.
    FailedProbe,
    /// An instance that failed to be promoted is not tried again at once.
    FailedPromotion,
    /// `on-fail="migrate"`.
    OnFailBan,
    /// `on-fail="stop"`, or the wait before reconnecting to a remote node.
    OnFailStop,
    /// The operation's `role_after_failure`.
    RoleAfterFailure,
}
