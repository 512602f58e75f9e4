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

    /// `critical` and a colocation's `influence` are heeded. Before, every dependent could move its primary.
    InfluenceIsOptional = V2_1_0;
    /// Defaults whose rule names a member's agent beat the defaults that its group or clone got. Before, they lost.
    OwnDefaultsBeatParents = V2_1_0;
    /// `priority` may be `INFINITY`. Before, anything but a number counted as -1.
    PriorityIsAScore = V2_1_0;
    /// A rule's `value-source` is always heeded. Before, only under `rsc-pattern`, and an unset name stood for itself.
    ValueSourceAlwaysApplies = V2_1_0;
    /// An `rsc_expression` with no `provider` matches any. Before, it matched no OCF agent.
    OmittedProviderMatchesAny = V2_1_8;
    /// `pcmk_delay_base` can give each host its own delay. Before, such a value meant none.
    DelayCanNameHosts = V2_1_2;
    /// `no-quorum-policy="fence"` means what `suicide` does. Before, it was invalid and meant `stop`.
    QuorumPolicyFence = V2_1_9;
    /// Cluster options are also known by their new names, such as `fencing-enabled` for `stonith-enabled`.
    RenamedOptions = V3_0_2;
    /// `allow-unhealthy-nodes` is heeded.
    UnhealthyNodesCanBeAllowed = V2_1_3;
    /// `multiple-active="stop_unexpected"` is heeded. Before, it meant `stop_start`.
    StopUnexpected = V2_1_3;
    /// The utilization of a bundle's primitive is asked of the host. Before, it was asked of the replica's own node.
    BundleUtilization = V2_1_3;
    /// A negative `resource-stickiness` is ignored. Before, it drove the resource from its node.
    NegativeStickinessIsIgnored = V2_1_3;
    /// A negative `migration-threshold` is ignored. Before, it counted as 1.
    NegativeThresholdIsIgnored = V3_0_0;
    /// An invalid part of a rule makes its expression fail. Before, the part was overlooked.
    StrictRules = V3_0_0;
    /// A rule with no expressions holds even if its `boolean-op` is `or`.
    EmptyRuleHolds = V3_0_0;
    /// An empty `value` in a rule is compared as it is. Otherwise it counts as unset.
    EmptyRuleValueIsCompared = V2_0_5, V2_1_0, V3_0_0;
    /// A time zone offset written with no space after the time is heeded. Before, the time was taken as local.
    JoinedOffsetIsHeeded = V3_0_2;
    /// `moon` in a `date_spec` is ignored. Before, it was compared with the phase of the moon.
    MoonIsIgnored = V3_0_0;
    /// An `nvpair` with an `id-ref` takes the name of its target. Before, it could give the value a name of its own.
    ReferenceTakesName = V3_0_0;
    /// Nagios, Upstart and rkt resources, fencing levels above 9, `restart-type`, `can_fail`, `role_after_failure` and
    /// `remove-after-stop` are dropped from the configuration.
    LegacyFeaturesAreDropped = V3_0_0;
    /// A `<lifetime>` is dropped: a colocation or ordering then always applies, and a location never does.
    LifetimeIsDropped = V3_0_0;
    /// `validate-with` must be `none` or a schema from `pacemaker-1.0` on, in lower case, and not `pacemaker-1.1`.
    /// Before, it could be missing or `pacemaker-next`.
    SchemaMustBeNumbered = V3_0_0;
    /// Old spellings are converted when the CIB is upgraded, with the same meaning, and can no longer be written.
    OldSpellingsAreConverted = V3_0_0;
    /// Where a rule has no node, as for options and meta-attributes, every node attribute counts as unset, so `ne` and
    /// `not_defined` hold. Before, no test of a node attribute held there.
    NodeTestsNeedNoNode = V2_1_8;
    /// A clone with `clone-node-max` above 1 is globally unique by default. Before, it ran one instance to a node.
    SeveralPerNodeImpliesUnique = V3_0_0;
    /// A constraint with an invalid score or role is ignored. Before, the score counted as 0 and the role as any.
    StrictConstraints = V3_0_0;
    /// A node that lacks a rule's `score-attribute` is left alone. Before, the resource was banned from it.
    MissingScoreAttributeIsIgnored = V3_0_0;

    // Reading the status

    /// Utilization in the status section adds to a node's capacity.
    TransientUtilization = V2_1_6;
    /// A result whose `rc-code` is not between 0 and 255 is ignored. Before, it counted as an error.
    InvalidExitCodeIsIgnored = V3_0_0;
    /// Results are put in order by their `on_node` alone. Before, one without it belonged to the node that held it.
    ResultsNeedTheirNode = V3_0_0;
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
    /// The results of custom operations are ignored. Before, they could show a resource as running or failed.
    CustomOperationsAreIgnored = V3_0_0;
    /// A node of type `ping` is a member from which all resources are banned. Before, it was never online or fenced.
    PingNodesAreMembers = V3_0_0;

    // Scores and placement

    /// The members after an unmanaged one obey their group's mandatory colocations. Before, they only followed it.
    ColocationsPassUnmanagedMember = V2_1_1;
    /// The colocations that a part gets from its group, clone or bundle are applied in order of priority with its own.
    InheritedColocationsAreRanked = V2_1_5;
    /// A group passes on the preferences of what follows its last member, wherever it stands in a chain of colocations.
    /// Before, the first link passed on those of what follows the group itself.
    GroupsAreWeighedAlike = V2_1_5;
    /// A bundle's healthy container is not moved by the preferences of its connection.
    ContainerIgnoresConnection = V2_1_5;
    /// Among equals, instance 2 picks its node before instance 10. Before, their names were compared as text.
    InstancesRankByNumber = V2_1_5;
    /// An instance whose node is disliked by what is colocated with it picks later. Before, it could pick first.
    DislikedInstancesRankLast = V2_1_5;
    /// A cloned group's promotion score is the sum of its members'. Before, a member with none could take 1 off.
    GroupPromotionScoreIsSum = V2_1_5;
    /// A colocation of the unpromoted role with a role of another clone bears on which instances are promoted.
    UnpromotedRoleFollowsInstances = V2_1_5;
    /// Members and instances always have the colocations of their group, clone or bundle, once. Before, they got them
    /// as they were placed, so some preferences were missed and others counted twice.
    ColocationsAreInherited = V2_1_6;
    /// A resource applies its mandatory colocations before its optional ones.
    MandatoryColocationsFirst = V2_1_6;
    /// Along a chain of colocations, a preference is scaled by every link. Before, only the last link scaled it.
    ChainedScoresFade = V2_1_6;
    /// A bundle's scores are not printed again for each primitive that follows it.
    PlacedBundleIsNotRevisited = V2_1_6;
    /// An instance stays on any node that its clone will use. Before, it left for a better node, and another instance
    /// then took its place.
    InstancesAreNotShuffled = V2_1_7;
    /// Instances heed all of their clone's colocations. Before, with an instance for every node, they heeded only the
    /// negative ones and those that they must follow.
    InstancesInheritAll = V2_1_7;
    /// A colocation that names any member of a group bears on where the whole group goes.
    MemberColocationsBindGroup = V2_1_7;
    /// A part with colocations of its own gets the first of its holder's several times, and loses the others.
    FirstColocationIsRepeated = V2_1_7;
    /// Colocations take the role of a bundle's replica from its primitive, and its place from its host.
    ColocationsSeeIntoBundles = V2_1_7;
    /// A negative colocation that names a role applies to that role. Before, it applied to every other role.
    AntiColocationHeedsRoles = V2_1_7;
    /// A primary that is not sticky enough leaves the only node of a resource that must keep apart from it.
    PrimaryMakesWay = V2_1_7;
    /// A colocation with a clone or bundle adds no banned nodes to the dependent's scores.
    ColocationAddsNoNodes = V2_1_7;
    /// With `container-attribute-target="host"`, the promotion score is read from the host that the container will
    /// run on. Before, it was read from the present host.
    PromotionScoreFromNextHost = V2_1_7;
    /// A location rule with `boolean-op="or"` adds only its score. Before, it added the node's own too, which is
    /// -INFINITY on a node that is down.
    OrRuleAddsOnlyItsScore = V2_1_8;
    /// A group member that a colocation names as its dependent passes on the group's location scores too.
    MemberCarriesGroupLocations = V2_1_8;
    /// A colocation of the promoted role counts once, by where its primary is placed. Before, the primary's scores
    /// were added as well, and a stopped primitive forbade no promotion by itself.
    PromotionColocationCountsOnce = V2_1_8;
    /// A colocation of a cloned group's role changes the promotion score of the group, and not just of a member.
    GroupSharesPromotionColocations = V2_1_8;
    /// An instance that runs nowhere has a promotion score of -INFINITY. Before, it was printed as 0 on `none`.
    InactiveInstanceIsBanned = V2_1_8;
    /// A colocation between the roles of two clones heeds its `node-attribute`. Before, it asked for the same node.
    PromotedRolesPairByAttribute = V3_0_2;

    // crm_simulate alone

    /// A failed start or stop from `--op-inject` sets the fail count to INFINITY, as in a cluster. Before, it added 1.
    InjectedFailureCanBeFatal = V2_1_10;
    /// Scores are labelled `pcmk__primitive_assign` and `pcmk__group_assign`, for `pcmk__native_allocate` and
    /// `pcmk__group_allocate`.
    PrimitiveAssignLabel = V2_1_5;
    /// Scores are labelled `pcmk__clone_assign`, for `pcmk__clone_allocate`.
    CloneAssignLabel = V2_1_6;
    /// Scores are labelled `pcmk__bundle_assign`, for `pcmk__bundle_allocate`.
    BundleAssignLabel = V2_1_7;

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
