//! Why an agent sets what it sets, or fails an operation.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    AssumedHealthy,
    Promoted,
    Unpromoted,
    NotRunning,
    InSync,
    OutOfSync,
    /// It was the primary last, and nothing has taken over since.
    LastPrimary,
    /// There is no primary, and this copy is as new as any.
    Successor,

    // DRBD
    PeerUnseen,
    NewerDataPossible,

    // SAP HANA
    PrefersTakeover,
    TakeoverForbidden,
    NotRegistered,
    AwaitsRegistration,
    SecondPrimary,
    SiteIncomplete,
    Worker,

    // PostgreSQL
    LockFile,
    StoppedByDemotion,
    NotSynchronous,
    NeedsRebuilding,

    // Galera
    JoinsCluster,
    Bootstraps,
    AwaitsAllNodes,
    MajorityLost,

    // Redis
    StartedAsLastPrimary,
    StartedAsReplica,
    AwaitsLastPrimary,
}
