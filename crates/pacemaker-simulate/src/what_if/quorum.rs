//! What a change of membership does to quorum, and what SBD makes of that.

use std::sync::Arc;

use base::Text;
use pacemaker_cib::cib::Viewpoint;
use pacemaker_scheduler::cluster::Options;

use super::Situation;
use crate::environment::sbd::{self, Loss};
use crate::environment::{Casualty, Death, Standing, Tally};

impl Situation {
    /// Loses or regains quorum if the nodes that have left or joined tip the count. Otherwise the CIB keeps its word.
    pub(crate) fn recount(&mut self) {
        let environment = &mut self.environment;
        let (sufficed, before) = (environment.tally.suffices, environment.tally.members.len());
        let count =
            environment.tally.change(&environment.votequorum, Tally::members_of(&self.cib), &environment.rivals);
        let now = environment.tally.members.len();
        let tips = count.suffices() != sufficed && count.suffices() != self.cib.have_quorum;
        if now > 0 && (tips || (now != before && count.standing != Standing::Majority)) {
            environment.deciding_count = Some(count);
        }
        if now == 0 {
            let cib = self.cib_mut();
            (cib.have_quorum, cib.had_quorum) = (false, false);
        } else if tips {
            let cib = self.cib_mut();
            (cib.have_quorum, cib.had_quorum) = (count.suffices(), true);
        }
        if now > 0 && tips && !count.suffices() {
            self.heed_watchdog(Loss::Quorum);
        } else if (before, now) == (2, 1) && self.environment.votequorum.two_node {
            self.heed_watchdog(Loss::Partner);
        }
    }

    /// The CIB's word on quorum, or its list of nodes, has been changed, and the count starts from there.
    pub(super) fn count_afresh(&mut self) {
        self.environment.count_by(self.environment.quorum_rule, &self.cib);
    }

    pub(super) fn set_quorum(&mut self, is_present: bool) {
        self.cib_mut().have_quorum = is_present;
        self.environment.deciding_count = None;
        self.count_afresh();
    }

    /// Enough time passes for Corosync to take the membership as it is.
    pub(super) fn let_votes_rest(&mut self) {
        let environment = &mut self.environment;
        environment.tally.rest(&environment.votequorum, &environment.rivals);
    }

    fn heed_watchdog(&mut self, loss: Loss) {
        let (options, settings) = (Options::read(&self.cib, &self.clock), Arc::clone(&self.environment.settings));
        let reset = sbd::reset_after(loss, &self.cib, &options, &settings);
        let Some(reset) = reset.filter(|_| self.cib.viewpoint == Viewpoint::Cluster) else { return };
        for node in self.environment.members().cloned().collect::<Vec<Text>>() {
            self.lose_member(&node);
            self.environment.casualties.push(Casualty { node, death: Death::Reset(reset) });
        }
        self.recount();
    }
}
