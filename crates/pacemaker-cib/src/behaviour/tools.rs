//! The generation of pcs that comes with a release.

use super::{Behaviour, Behaviours};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pcs {
    /// `resource move` leaves its constraint behind, and the promoted role is `--master`.
    V0_10,
    /// And later. `resource move` takes its constraint away again.
    V0_11,
}

impl Behaviours {
    /// pcs 0.11 came with Pacemaker 2.1, but RHEL 8 and its rebuilds kept 0.10. They say `el8` in their `dc-version`.
    pub fn pcs(self, dc_version: Option<&str>) -> Pcs {
        let is_el8 = dc_version.is_some_and(|it| it.contains(".el8")) && !self.has(Behaviour::LegacyFeaturesAreDropped);
        if is_el8 || !self.has(Behaviour::PromotedRoleNames) { Pcs::V0_10 } else { Pcs::V0_11 }
    }
}
