//! What the lack of a ticket does to the resources that depend on it.

use pacemaker_cib::ids::{IndexVec, ResourceId, TicketRuleId};
use pacemaker_cib::role::Role;

use super::{LossPolicy, TicketRule, TicketState};
use crate::board::Cause;
use crate::cluster::Cluster;
use crate::state::{Blocked, FenceReason, State};

impl State {
    pub fn apply_tickets(&mut self, cluster: &Cluster, rules: &IndexVec<TicketRuleId, TicketRule>) {
        for (id, rule) in rules.iter_enumerated().filter(|(_, rule)| rule.state != TicketState::Granted) {
            for primitive in cluster.primitives_in(rule.resource) {
                self.do_without_ticket(cluster, primitive, rule, id);
            }
        }
    }

    /// A rule for the promoted role alone bars only promotion, which is seen to when instances are promoted.
    fn do_without_ticket(&mut self, cluster: &Cluster, resource: ResourceId, rule: &TicketRule, id: TicketRuleId) {
        let state = &self.resources[resource];
        let just_lost = rule.state == TicketState::Revoked && state.is_active();
        match rule.loss_policy {
            LossPolicy::Fence | LossPolicy::Freeze if just_lost && !rule.role.covers(state.role) => {}
            LossPolicy::Freeze if just_lost => self.resources[resource].block(Blocked::Ticket),
            LossPolicy::Fence if just_lost => {
                for node in state.active_on.clone() {
                    self.fence(cluster, node, FenceReason::TicketLost(id));
                }
                self.ban_everywhere(resource, Cause::Ticket(id));
            }
            policy if policy == LossPolicy::Stop || rule.role != Role::Promoted => {
                self.ban_everywhere(resource, Cause::Ticket(id));
            }
            _ => {}
        }
    }
}
