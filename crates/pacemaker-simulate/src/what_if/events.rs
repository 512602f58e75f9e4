//! crm_simulate's events, with their names checked.

use base::diagnostic::Diagnostic;
use base::span::Span;
use base::words::unknown_name;
use base::{Text, words};
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Cib, ConstraintKind, Injection, Recorded, Viewpoint};
use pacemaker_cib::ids::base_name;
use pacemaker_scheduler::cluster::Cluster;
use report::TicketAction;

use super::history::is_fatal;
use super::{Situation, refusal};
use crate::edit::Edit;
use crate::lookup::node_named;

const SIMULATOR_FEATURE_SET: &str = "3.20.0";

impl Situation {
    /// The node's name as the CIB spells it.
    pub(crate) fn node_name(&self, name: &str) -> Result<Text, Diagnostic> {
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
            self.count_afresh();
        }
        let name = self.node_name(name)?;
        if self.reaches_remote_node(&name) {
            return self.bring_back(&name);
        }
        self.change_membership(&name, Cib::bring_up);
        Ok(())
    }

    pub(super) fn node_down(&mut self, name: &str) -> Result<(), Diagnostic> {
        let name = self.node_name(name)?;
        if self.reaches_remote_node(&name) {
            return self.ask_to_leave(&name).map(drop);
        }
        self.change_membership(&name, Cib::take_down);
        Ok(())
    }

    pub(super) fn node_fail(&mut self, name: &str) -> Result<(), Diagnostic> {
        let name = self.node_name(name)?;
        if self.reaches_remote_node(&name) {
            return self.crash(&[name]);
        }
        self.change_membership(&name, Cib::fail);
        Ok(())
    }

    /// crm_simulate's events touch only a node's membership, which a remote or guest node does not have.
    fn reaches_remote_node(&self, name: &str) -> bool {
        let is_member = self.cib.nodes.iter().any(|node| node.name == name && !node.is_remote);
        !is_member && self.cib.viewpoint == Viewpoint::Cluster
    }

    /// crm_simulate leaves quorum alone, however few nodes are left.
    fn change_membership(&mut self, name: &str, change: fn(&mut Cib, &str)) {
        change(self.cib_mut(), name);
        if self.cib.viewpoint == Viewpoint::Cluster {
            self.recount();
        } else {
            self.count_afresh();
        }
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
        let counts_in_full =
            self.cib.viewpoint == Viewpoint::Cluster || self.cib.has(Behaviour::InjectedFailureCanBeFatal);
        let (is_fatal, now) = (counts_in_full && is_fatal(&cluster, &injection.task), self.clock.now);
        // It shares the CIB, which would else be copied.
        drop(cluster);
        self.cib_mut().inject(&injection, &agent, is_fatal, now);
        // An entry that is reused keeps its digests, but they are then read as a current release would write them.
        let stamp = |recorded: &mut Recorded| recorded.feature_set = Some(SIMULATOR_FEATURE_SET.into());
        self.amend_newest(&injection.node, &injection.resource, &stamp);
        Ok(())
    }

    pub(super) fn change_ticket(&mut self, ticket: &str, action: TicketAction) {
        let named = self.cib.constraints.iter().filter_map(|constraint| match &constraint.kind {
            ConstraintKind::Ticket(rule) => Some(rule.ticket.as_str()),
            _ => None,
        });
        if !named.clone().any(|name| name == ticket) {
            let remedy = words::nearest(ticket, named).map(|name| format!("Did you mean {name}?"));
            self.notice("ticket-unused", format!("no constraint depends on a ticket {ticket}"), remedy.as_deref());
        }
        let status = self.cib_mut().ticket_status(ticket);
        match action {
            TicketAction::Grant | TicketAction::Revoke => status.granted = action == TicketAction::Grant,
            TicketAction::Standby | TicketAction::Activate => status.standby = action == TicketAction::Standby,
        }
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
