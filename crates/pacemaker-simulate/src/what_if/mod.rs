//! What-ifs: edits of a CIB and its clock, after which the scheduler runs as always.

mod abridge;
mod agents;
mod configuration;
mod events;
mod execution;
mod failures;
mod history;
pub mod layout;
mod nodes;
mod quorum;
mod settle;
pub mod shifts;
mod takeaway;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::span::Span;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::time::parse_time;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::state::State;
use report::Change;

use crate::edit::{Edit, Owner};
use crate::situation::{Situation, bad_time};

pub use failures::monitor_interval;
pub use settle::{Settled, affordable_trials};
pub use takeaway::{commands, location_commands, notes_on_commands, takeaway};

/// Of a what-if that cannot happen to the cluster as it is.
pub const REFUSAL_CODE: &str = "bad-what-if";

impl Situation {
    pub(crate) fn apply(&mut self, change: &Change) -> Result<(), Diagnostic> {
        self.introduce_agents()?;
        match change {
            Change::Then => self.settle()?,
            Change::Time { time } => self.clock.now = parse_time(time, &self.clock.zone).map_err(bad_time)?,

            Change::Standby { node } => self.set_attribute(node, "standby", Some("on"))?,
            Change::Online { node } => self.bring_back(node)?,
            Change::Shutdown { node } => self.shut_down(node)?,
            Change::Crash { node } => self.crash(&[node])?,
            Change::DeviceFail { device } => self.fail_device(device)?,
            Change::Attribute { node, name, value } => self.set_attribute(node, name, value.as_deref())?,

            Change::ResourceFail { resource, node, operation } => self.fail(resource, node.as_deref(), *operation)?,
            Change::Cleanup { resource, node } => self.clean_up(resource, node.as_deref())?,
            Change::Stop { resource } => self.stop(resource)?,
            Change::Start { resource } => self.start(resource)?,
            Change::Move { resource, node } => self.move_to(resource, node)?,
            Change::Ban { resource, node } => self.ban(resource, node)?,
            Change::Meta { resource, name, value } => self.set_meta(resource, name, value.as_deref())?,
            Change::Disable { constraint, service: None } => self.disable(constraint)?,
            Change::Rescore { constraint, score } => self.rescore(constraint, score)?,
            Change::Property { name, value } => self.set_option(name, value.as_deref())?,

            Change::NodeUp { node } => self.node_up(node)?,
            Change::NodeDown { node } => self.node_down(node)?,
            Change::NodeFail { node } => self.node_fail(node)?,
            Change::Inject { spec } => self.inject(spec)?,
            Change::Quorum { present } => self.set_quorum(*present),
            Change::Watchdog { present } => {
                self.edit(Edit::set(Owner::Cluster, "have-watchdog", Some(if *present { "true" } else { "false" })));
            }
            Change::Ticket { ticket, action } => self.change_ticket(ticket, *action),
            other => return Err(refusal(format!("Pacemaker cannot be asked what happens if {other}"))),
        }
        self.tell_agents_of(change)
    }

    fn edit(&mut self, edit: Edit) {
        edit.apply(self.cib_mut());
        self.journal.edits.push(edit);
    }

    fn notice(&mut self, code: &'static str, message: String, remedy: Option<&str>) {
        let notice =
            Diagnostic { remedy: remedy.map(str::to_owned), ..Diagnostic::notice(code, Span::NOWHERE, message) };
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    pub fn cib_mut(&mut self) -> &mut Cib {
        Arc::make_mut(&mut self.cib)
    }

    /// The nodes and resources as configured, for looking names up.
    pub(crate) fn cluster(&self) -> Result<Cluster, Diagnostic> {
        Cluster::build(Arc::clone(&self.cib), self.clock.clone(), &mut Vec::new())
    }

    /// How things stand, without the cost of placing anything.
    pub fn state(&self) -> Result<(Cluster, State), Diagnostic> {
        let mut cluster = self.cluster()?;
        State::read(&mut cluster).map(|state| (cluster, state))
    }
}

pub(crate) fn refusal(message: String) -> Diagnostic {
    Diagnostic::error(REFUSAL_CODE, Span::NOWHERE, message)
}
