//! The generations of pcs and crmsh that come with a release.

use base::release::Release;

use super::{Behaviour, Behaviours};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pcs {
    /// `resource move` leaves its constraint behind, and the promoted role is `--master`.
    V0_10,
    /// And later. `resource move` takes its constraint away again.
    V0_11,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crmsh {
    /// And earlier.
    V4_4,
    /// And later. A new clone gets `interleave`, and `promotable` if its agent is.
    V4_5,
}

impl Behaviours {
    /// crmsh 4.5 came with Pacemaker 2.1.6, and in SLES 15 SP5 with 2.1.5. That says `150500` in its `dc-version`.
    pub fn crmsh(self, dc_version: Option<&str>) -> Crmsh {
        let is_new = self.release.nearest() >= Release::V2_1_6 || dc_version.is_some_and(|it| it.contains("-150500."));
        if is_new { Crmsh::V4_5 } else { Crmsh::V4_4 }
    }

    /// pcs 0.11 came with Pacemaker 2.1, but RHEL 8 and its rebuilds kept 0.10. They say `el8` in their `dc-version`.
    pub fn pcs(self, dc_version: Option<&str>) -> Pcs {
        let is_el8 = dc_version.is_some_and(|it| it.contains(".el8")) && !self.has(Behaviour::LegacyFeaturesAreDropped);
        if is_el8 || !self.has(Behaviour::PromotedRoleNames) { Pcs::V0_10 } else { Pcs::V0_11 }
    }
}
