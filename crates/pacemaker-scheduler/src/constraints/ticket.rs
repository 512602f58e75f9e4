//! Ticket constraints.

use base::Text;
use pacemaker_cib::cib::TicketDef;
use pacemaker_cib::ids::{ConstraintId, ResourceId};
use pacemaker_cib::role::Role;

use super::{ConstraintFault, Resolver};

#[derive(Clone, Debug)]
pub struct TicketRule {
    pub constraint: ConstraintId,
    pub ticket: Text,
    pub state: TicketState,
    pub resource: ResourceId,
    /// `Unknown` for any role.
    pub role: Role,
    pub loss_policy: LossPolicy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TicketState {
    Granted,
    /// Granted, but about to be handed to another site.
    Standby,
    /// Revoked, or never granted.
    Revoked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossPolicy {
    Stop,
    Demote,
    Fence,
    Freeze,
}

impl Resolver<'_, '_> {
    pub(super) fn ticket(&mut self, definition: &TicketDef) -> Result<(), ConstraintFault> {
        if self.constraint.sets.is_empty() {
            let target =
                self.names.target(definition.resource.as_deref().ok_or_else(|| "it names no resource".to_owned())?)?;
            return target
                .resources()
                .iter()
                .try_for_each(|&id| self.require(definition, id, definition.role.as_deref()));
        }
        self.constraint.sets.iter().try_for_each(|set| {
            self.names
                .members(set)
                .into_iter()
                .try_for_each(|member| self.require(definition, member?, set.role.as_deref()))
        })
    }

    fn require(
        &mut self,
        definition: &TicketDef,
        resource: ResourceId,
        role: Option<&str>,
    ) -> Result<(), ConstraintFault> {
        let role = self.role(role)?;
        self.count(self.cluster.subtree(resource).count() * self.cluster.nodes.len())?;
        let ticket = self.cluster.cib.status.tickets.iter().rfind(|ticket| ticket.id == definition.ticket);
        self.into.tickets.push(TicketRule {
            constraint: self.id,
            ticket: definition.ticket.clone(),
            state: match ticket.filter(|ticket| ticket.granted) {
                Some(ticket) if ticket.standby => TicketState::Standby,
                Some(_) => TicketState::Granted,
                None => TicketState::Revoked,
            },
            resource,
            role,
            loss_policy: match definition.loss_policy.as_deref().unwrap_or_default().to_ascii_lowercase().as_str() {
                "fence" if self.cluster.options.fencing => LossPolicy::Fence,
                "fence" | "stop" => LossPolicy::Stop,
                "freeze" => LossPolicy::Freeze,
                "demote" => LossPolicy::Demote,
                _ if role == Role::Promoted => LossPolicy::Demote,
                _ => LossPolicy::Stop,
            },
        });
        Ok(())
    }
}
