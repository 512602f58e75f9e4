//! How a group's preferences were passed on while its colocations reached its members only as it was placed.

use pacemaker_cib::ids::ResourceId;

use super::{DeadEnd, InfluenceLink, Walk};
use crate::assign::Assigner;
use crate::constraints::Side;

impl Assigner<'_> {
    /// The first member leads to the others. What follows the last one is then counted, though it has been already.
    pub(super) fn weigh_both_ends(
        &mut self,
        walk: &mut Walk,
        link: InfluenceLink,
        members: &[ResourceId],
        dead_end: DeadEnd,
    ) {
        let (Some(&first), Some(&last)) = (members.first(), members.last()) else { return };
        let further = if walk.side == Side::Primary { last } else { link.source };
        self.try_link(walk, (further, link.factor), dead_end, |assigner, walk| {
            assigner.weigh(walk, InfluenceLink { source: first, ..link }, dead_end);
        });
    }

    /// What follows the group counts in full, whatever the link to the group was and whether or not it has influence.
    pub(super) fn weigh_with_followers(
        &mut self,
        walk: &mut Walk,
        link: InfluenceLink,
        first: ResourceId,
        dead_end: DeadEnd,
    ) {
        if std::mem::replace(&mut self.weighing[link.source], true) {
            return;
        }
        self.weigh(walk, InfluenceLink { source: first, ..link }, dead_end);
        for id in self.colocations(link.source, Side::Primary) {
            self.weigh(walk, self.link(id, Side::Primary, 1.0), dead_end);
        }
        self.weighing[link.source] = false;
    }
}
