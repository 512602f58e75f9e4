//! Counting votes. Corosync does that by settings which no CIB holds, so here it rests on an assumption.

use pacemaker_cib::cib::Cib;
use pacemaker_cib::values::{parse_bool, parse_integer};
use report::QuorumRule;

use super::Situation;

/// One vote for each cluster node. Remote nodes have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Votes {
    pub present: usize,
    pub total: usize,
}

impl Votes {
    pub fn of(cib: &Cib) -> Votes {
        let is_member = |text: &str| parse_bool(text).unwrap_or_else(|| parse_integer(text).is_some_and(|at| at > 0));
        let members = cib.status.nodes.iter().filter(|status| status.member.as_deref().is_some_and(is_member));
        let members: rustc_hash::FxHashSet<_> = members.filter_map(|status| status.id.as_ref()).collect();
        let voters = cib.nodes.iter().filter(|node| !node.is_remote);
        Votes { present: voters.clone().filter(|node| members.contains(&node.id)).count(), total: voters.count() }
    }

    /// The rule that `Auto` stands for in a cluster of this size.
    pub fn rule(self, asked: QuorumRule) -> QuorumRule {
        match (asked, self.total) {
            (QuorumRule::Auto, 2) => QuorumRule::TwoNode,
            (QuorumRule::Auto, _) => QuorumRule::Majority,
            (QuorumRule::TwoNode, total) if total != 2 => QuorumRule::Majority,
            (rule, _) => rule,
        }
    }

    pub fn are_enough(self, asked: QuorumRule) -> bool {
        match self.rule(asked) {
            QuorumRule::Always | QuorumRule::TwoNode => self.present > 0,
            QuorumRule::Device => self.present > 0 && 2 * (self.present + 1) > self.total + 1,
            QuorumRule::Auto | QuorumRule::Majority => 2 * self.present > self.total,
        }
    }
}

impl Situation {
    /// Loses or regains quorum if the nodes that have left or joined since `before` tip the count.
    pub(super) fn recount(&mut self, before: Votes) {
        let (now, rule) = (Votes::of(&self.cib), self.journal.quorum_rule);
        let is_quorate = now.are_enough(rule);
        if is_quorate == before.are_enough(rule) || is_quorate == self.cib.have_quorum {
            return;
        }
        let cib = self.cib_mut();
        (cib.have_quorum, cib.had_quorum) = (is_quorate, true);
        let (Votes { present, total }, verb) = (now, if is_quorate { "regained" } else { "lost" });
        let message = format!("with {present} of {total} nodes up, quorum is taken to be {verb}");
        self.notice("quorum-assumed", message, Some("If Corosync counts otherwise, add a what-if that sets quorum."));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_needs_its_own_number_of_nodes() {
        let fewest = |total, rule| (0..=total).find(|&present| Votes { present, total }.are_enough(rule)).unwrap();
        let by_size = |rule| [1, 2, 3, 4, 5].map(|total| fewest(total, rule));
        assert_eq!(by_size(QuorumRule::Majority), [1, 2, 2, 3, 3]);
        assert_eq!(by_size(QuorumRule::Auto), [1, 1, 2, 3, 3]);
        assert_eq!(by_size(QuorumRule::TwoNode), by_size(QuorumRule::Auto));
        assert_eq!(by_size(QuorumRule::Device), [1, 1, 2, 2, 3]);
        assert_eq!(by_size(QuorumRule::Always), [1; 5]);
    }
}
