//! crm_simulate's events, with their names checked.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::{Text, words};
use pacemaker_cib::cib::{Cib, ConstraintKind, Injection, Recorded, TicketChange};
use pacemaker_cib::ids::base_name;
use pacemaker_scheduler::cluster::Cluster;
use report::TicketAction;

use super::edit::Edit;
use super::history::is_fatal;
use super::quorum::Votes;
use super::{Situation, refusal};
use crate::lookup::{node_named, unknown_name};

const SIMULATOR_FEATURE_SET: &str = "3.20.0";

impl Situation {
    /// The node's name as the CIB spells it.
    pub(super) fn node_name(&self, name: &str) -> Result<Text, Diagnostic> {
        if let Some(node) = self.cib.nodes.iter().find(|node| node.name.eq_ignore_ascii_case(name)) {
            return Ok(node.name.clone());
        }
        let cluster = self.cluster()?;
        Ok(cluster.nodes[node_named(&cluster, name)?].name.clone())
    }

    pub(super) fn node_up(&mut self, name: &str) -> Result<(), Diagnostic> {
        if self.node_name(name).is_err() {
            let notice =
                Diagnostic::notice("node-added", Span::NOWHERE, format!("there was no node {name}, so one is added"));
            let nearest = words::nearest(name, self.cib.nodes.iter().map(|node| node.name.as_str()));
            self.notices.push(Diagnostic { remedy: nearest.map(|node| format!("Did you mean {node}?")), ..notice });
            self.edit(Edit::AddNode { name: checked_node_name(name)?.into(), is_remote: false });
        }
        let name = self.node_name(name)?;
        self.cib_mut().bring_up(&name);
        Ok(())
    }

    pub(super) fn inject(&mut self, spec: &str) -> Result<(), Diagnostic> {
        let injection = Injection::parse(spec).ok_or_else(|| {
            let remedy = "Write RESOURCE_TASK_INTERVAL@NODE=CODE, as in db_monitor_10000@alder=7.";
            refusal(format!("`{spec}` is not an operation's result")).with_remedy(remedy)
        })?;
        self.record(Injection { node: self.node_name(&injection.node)?, ..injection })
    }

    fn record(&mut self, injection: Injection) -> Result<(), Diagnostic> {
        let cluster = self.cluster()?;
        let recorded = self.cib.status.nodes.iter().flat_map(|node| node.history.iter());
        let of_orphan = || recorded.into_iter().find(|history| history.id == injection.resource).map(|it| &it.agent);
        let mut configured = cluster.resources.iter().filter(|it| it.definition.id == base_name(&injection.resource));
        let agent = configured.find_map(|resource| resource.agent()).or_else(of_orphan).cloned();
        let agent = agent.ok_or_else(|| unknown_primitive(&cluster, &injection.resource))?;
        let (is_fatal, now) = (is_fatal(&cluster, &injection.task), self.clock.now);
        // It shares the CIB, which would else be copied.
        drop(cluster);
        self.cib_mut().inject(&injection, &agent, is_fatal, now);
        // An entry that is reused keeps its digests, but they are then read as a current release would write them.
        let stamp = |recorded: &mut Recorded| recorded.feature_set = Some(SIMULATOR_FEATURE_SET.into());
        self.amend_newest(&injection.node, &injection.resource, &stamp);
        Ok(())
    }

    /// As in crm_simulate, this touches only a node's membership, which a remote node does not have.
    pub(super) fn leave(&mut self, name: &str, edit: fn(&mut Cib, &str)) -> Result<(), Diagnostic> {
        let (name, votes) = (self.node_name(name)?, Votes::of(&self.cib));
        if !self.cib.nodes.iter().any(|node| node.name == name && !node.is_remote) {
            let message = format!("{name} is not a cluster node, so as in crm_simulate this does not take it down");
            self.notice("not-a-member", message, Some("Let the node crash instead."));
        }
        edit(self.cib_mut(), &name);
        self.doubt_quorum(votes);
        Ok(())
    }

    pub(super) fn change_ticket(&mut self, ticket: &str, action: TicketAction) {
        let change = match action {
            TicketAction::Grant => TicketChange::Grant,
            TicketAction::Revoke => TicketChange::Revoke,
            TicketAction::Standby => TicketChange::Standby,
            TicketAction::Activate => TicketChange::Activate,
        };
        let named = self.cib.constraints.iter().filter_map(|constraint| match &constraint.kind {
            ConstraintKind::Ticket(rule) => Some(rule.ticket.as_str()),
            _ => None,
        });
        if !named.clone().any(|name| name == ticket) {
            let remedy = words::nearest(ticket, named).map(|name| format!("Did you mean {name}?"));
            self.notice("ticket-unused", format!("no constraint depends on a ticket {ticket}"), remedy.as_deref());
        }
        self.cib_mut().change_ticket(ticket, change);
        self.edit(Edit::Ticket(ticket.into(), action));
    }
}

fn checked_node_name(name: &str) -> Result<&str, Diagnostic> {
    base::limits::NAME.check(name.len(), base::span::Span::NOWHERE)?;
    let is_sound = !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control());
    if is_sound { Ok(name) } else { Err(refusal(format!("`{name}` cannot be the name of a node"))) }
}

fn unknown_primitive(cluster: &Cluster, name: &str) -> Diagnostic {
    let primitives =
        cluster.resources.iter().filter(|resource| resource.is_primitive() && resource.number.unwrap_or(0) == 0);
    unknown_name("primitive", name, primitives.map(|resource| resource.definition.id.as_str()))
}
