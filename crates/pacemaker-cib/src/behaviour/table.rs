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

    // Scores and placement

    // Actions and their order

    /// `concurrent-fencing` is true by default.
    ConcurrentFencingByDefault = V3_0_0;
}
