//! The table of behaviours. A row's comment is its sentence in the manual and in answers, so it is written for users.
//!
//! A row names the release that brought the behaviour in. A second release took it out again, and a third brought it
//! back, as when a fix is in the newest release of two series.

use base::release::Release;

macro_rules! behaviours {
    ($($(#[doc = $sentence:literal])+ $name:ident = $($change:ident),+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Behaviour {
            $($(#[doc = $sentence])+ $name),*
        }

        impl Behaviour {
            pub const ALL: &[Behaviour] = &[$(Behaviour::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Behaviour::$name => stringify!($name)),* }
            }

            /// What a release with this behaviour does, and what one without it does.
            pub fn sentence(self) -> &'static str {
                match self { $(Behaviour::$name => concat!($($sentence),+).trim_start()),* }
            }

            /// The releases that turned it on and off, oldest first.
            pub fn changes(self) -> &'static [Release] {
                match self { $(Behaviour::$name => &[$(Release::$change),+]),* }
            }
        }
    };
}

behaviours! {
    // Reading the configuration

    /// An invalid part of a rule makes its expression fail. Before, the part was overlooked.
    StrictRules = V3_0_0;
    /// A rule with no expressions holds even if its `boolean-op` is `or`.
    EmptyRuleHolds = V3_0_0;
    /// An empty `value` in a rule is compared as it is. Before, it counted as unset.
    EmptyRuleValueIsCompared = V3_0_0;
    /// A time zone offset written with no space after the time is heeded. Before, the time was taken as local.
    JoinedOffsetIsHeeded = V3_0_2;
    /// `moon` in a `date_spec` is ignored. Before, it was compared with the phase of the moon.
    MoonIsIgnored = V3_0_0;
    /// An `nvpair` with an `id-ref` takes the name of its target. Before, it could give the value a name of its own.
    ReferenceTakesName = V3_0_0;
    /// Nagios, Upstart and rkt resources, fencing levels above 9, `restart-type`, `can_fail`, `role_after_failure` and
    /// `remove-after-stop` are dropped from the configuration.
    LegacyFeaturesAreDropped = V3_0_0;
    /// A clone with `clone-node-max` above 1 is globally unique by default. Before, it ran one instance to a node.
    SeveralPerNodeImpliesUnique = V3_0_0;
    /// A constraint with an invalid score or role is ignored. Before, the score counted as 0 and the role as any.
    StrictConstraints = V3_0_0;
    /// A node that lacks a rule's `score-attribute` is left alone. Before, the resource was banned from it.
    MissingScoreAttributeIsIgnored = V3_0_0;

    // Reading the status

    /// Fail counts with no operation in their name are ignored. Before, they counted if the CIB's feature set was old.
    OnlyOperationFailCounts = V3_0_0;
    /// A remote node that asks to shut down always has its connection stopped. Before, a probe on a node that came later
    /// in the status section could cancel that.
    RemoteShutdownHolds = V2_1_0;
    /// A probe that finds the agent missing or its parameters invalid counts as finding the resource stopped. Before, it
    /// was a failure like any other.
    UnusableProbeMeansStopped = V2_1_3;
    /// An expired failure is still read for what it says of the resource's role. Before, it was passed over.
    ExpiredFailureTellsRole = V2_1_3;
    /// An expired failure does not leave the resource promoted or blocked. Before, one that was read could.
    ExpiredFailureIsHarmless = V2_1_6;
    /// A failed or unfinished migration is overtaken by any later result on either node. Before, only a stop ended it.
    LaterResultsEndMigration = V2_1_5;
    /// A migration to a node whose history was cleaned waits for a probe there. Before, it was taken up where it left off.
    CleanedMigrationTargetIsProbed = V2_1_6;
    /// Any operation may succeed as degraded (190 or 191). Before, only a monitor could.
    AnyOperationMayBeDegraded = V2_1_6;
    /// A pending operation is ignored if it has failed since. Before, it still counted as under way.
    FailureEndsPendingOperation = V2_1_6;
    /// A node whose status entry has no name yet counts as joining. Before, it counted as never seen, and was fenced.
    NamelessNodeIsJoining = V2_1_7;
    /// A group or clone counts as active wherever an unmanaged part of it is. Before, only on nodes that are online.
    UnmanagedParentIsActiveOffline = V2_1_10, V3_0_0, V3_0_1;
    /// A result with no valid `rc-code` is ignored. Before, it counted as an error, or as pending if its status said so.
    MalformedResultsAreIgnored = V3_0_0;
    /// The results of custom operations are ignored. Before, they could show a resource as running or failed.
    CustomOperationsAreIgnored = V3_0_0;
    /// A node of type `ping` is a member from which all resources are banned. Before, it was never online or fenced.
    PingNodesAreMembers = V3_0_0;

    // Scores and placement

    // Actions and their order

    /// Roles are printed as Promoted and Unpromoted. Before, they were Master and Slave.
    PromotedRoleNames = V2_1_0;
    /// The Transition Summary has no line for an unfencing that only a changed fence device calls for.
    OutdatedUnfencingIsUnlisted = V2_1_0;
    /// The digest that tells a masked password from a real change covers the resource's parameters alone, less the
    /// fencer's own. Before, it covered the operation's too, so `crm_simulate` restarted fence devices in masked files.
    PublicDigestOfResourceAlone = V2_1_0;
    /// The digest that tells a masked password from a real change covers all other parameters, from feature set 3.16.0.
    PublicDigestFollowsFeatureSet = V2_1_5;
    /// An unmanaged resource cannot be probed or started where a managed one cannot, which holds up what follows it.
    UnmanagedActionsCanBeBlocked = V2_1_1;
    /// When any member of a group is stopped or demoted, so is the last.
    GroupGoesDownFromLastMember = V2_0_5, V2_1_5;
    /// A resource whose start has parameters of its own restarts when any parameter changes. Before, it could reload.
    OperationParametersForbidReload = V2_1_5;
    /// A cluster node is unfenced again when a fence device has changed since it last was. Before, only remote nodes were.
    ClusterNodesTrackUnfencing = V2_1_5;
    /// A blocked start or promotion blocks the colocated role in every part of a dependent. Before, only a blocked start
    /// counted, and it blocked only a primitive's start.
    ColocationBlocksByRole = V2_1_5;
    /// A group that cannot start blocks what must run with it. Before, that started alone.
    BlockedGroupBlocksDependents = V2_1_6;
    /// A group member cannot start while the next one runs and cannot be stopped. Before, it started out of order.
    MemberWaitsForNextToStop = V2_1_6;
    /// A probe that cannot run holds back only a clone's inactive instances. Before, it stopped the active ones too, or,
    /// if it was the probe of an active one, held back none.
    BlockedProbeHoldsIdleInstances = V2_1_6;
    /// Interleaved orderings with a bundle wait for the resource inside each container. Before, for the container alone.
    InterleavingReachesIntoBundles = V2_1_6;
    /// An ordering between sets blocks the second if the first is a start or promotion that cannot run. Before, that
    /// went by the action of the second.
    FirstSetDecidesBlocking = V2_1_6;
    /// With `fence-remote-without-quorum=false`, a partition without quorum does not fence a remote node whose
    /// connection could run on a node that is offline.
    RemoteFencingCanNeedQuorum = V2_1_10, V3_0_0, V3_0_1;
    /// `fence-remote-without-quorum` is false by default.
    RemoteFencingNeedsQuorumByDefault = V3_0_1;
    /// `concurrent-fencing` is true by default.
    ConcurrentFencingByDefault = V3_0_0;
}
