//! The scheduler's stages, in order.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use pacemaker_cib::cib::Cib;
use pacemaker_cib::time::Clock;

use crate::assign::Assignment;
use crate::cluster::Cluster;
use crate::constraints::Constraints;
use crate::state::State;

/// Where Pacemaker would put everything, given one CIB and one moment.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub cluster: Cluster,
    /// The state before anything is placed.
    pub state: State,
    pub assignment: Assignment,
    /// What Pacemaker leaves out of account, and why.
    pub diagnostics: Vec<Diagnostic>,
}

impl Schedule {
    /// Fails only past a limit.
    pub fn new(cib: Arc<Cib>, clock: Clock) -> Result<Schedule, Diagnostic> {
        let mut diagnostics = Vec::new();
        let mut cluster = Cluster::build(cib, clock, &mut diagnostics)?;
        let mut state = State::read(&mut cluster)?;
        let constraints = Constraints::resolve(&cluster, &state, &mut diagnostics)?;
        state.apply_tickets(&cluster, &constraints.tickets);
        state.apply_locks(&cluster);
        let assignment = Assignment::new(&cluster, state.clone(), constraints)?;
        Ok(Schedule { cluster, state, assignment, diagnostics })
    }
}
