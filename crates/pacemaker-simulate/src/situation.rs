//! A CIB at a moment: all that the scheduler's answer depends on.

use std::sync::Arc;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use pacemaker_cib::attributes::Setting;
use pacemaker_cib::cib::{Cib, Viewpoint};
use pacemaker_cib::time::{Clock, Instant, TimeError, TimeZone};
use pacemaker_forms::Document;
use pacemaker_scheduler::cluster::Cluster;
use pacemaker_scheduler::schedule::Schedule;
use report::Options;

use crate::absences;
use crate::agents::Agents;
use crate::analysis::Analysis;
use crate::edit::Edit;
use crate::environment::Environment;

#[derive(Clone, Debug)]
pub struct Situation {
    pub cib: Arc<Cib>,
    pub clock: Clock,
    pub environment: Environment,
    /// What reading the CIB, and changing it, had to say.
    pub notices: Vec<Diagnostic>,
    pub journal: Journal,
}

/// What the what-ifs so far have to remember, and a CIB has no place for.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub agents: Agents,
    pub(crate) edits: Vec<Edit>,
    /// The transient attributes that nodes have lost by going down, and that their agents will set again.
    pub(crate) lapsed: Vec<(Text, Setting)>,
}

impl Situation {
    /// The clock is the one asked for, else the CIB's `execution-date`, else the present.
    pub fn read(document: &Document, options: &Options) -> Result<Situation, Diagnostic> {
        let mut notices = document.diagnostics.clone();
        let mut cib = Cib::read(&document.root, document.behaviours, &mut notices)?;
        cib.viewpoint = if options.as_simulator { Viewpoint::Simulator } else { Viewpoint::Cluster };
        let zone = options.time_zone.as_deref().map(TimeZone::parse).transpose().map_err(bad_time)?;
        let clock = if let Some(time) = &options.time {
            Clock::parse(time, zone).map_err(bad_time)?
        } else {
            let now = cib.execution_date.unwrap_or(Instant(options.now.unwrap_or_default()));
            Clock { now, zone: zone.unwrap_or_default() }
        };
        let environment = Environment::new(&cib, Arc::clone(&document.environment), options.quorum, options.fencing);
        let mut situation = Situation { cib: Arc::new(cib), clock, environment, notices, journal: Journal::default() };
        situation.assume_healthy_agents();
        Ok(situation.believing_the_status()?.after_moves(&document.moves))
    }

    fn believing_the_status(mut self) -> Result<Situation, Diagnostic> {
        if !self.cib.status.shown.resources.is_empty() {
            let absences = absences::unexplained(&self.analyse()?)?;
            Arc::make_mut(&mut self.cib).status.shown.absences = absences.places;
            self.notices.extend(absences.warnings);
        }
        Ok(self)
    }

    /// The one that a cluster was built from, without its past.
    pub fn of(cluster: &Cluster) -> Situation {
        let (cib, clock) = (Arc::clone(&cluster.cib), cluster.clock.clone());
        Situation {
            environment: Environment::assumed(&cib),
            cib,
            clock,
            notices: Vec::new(),
            journal: Journal::default(),
        }
    }

    pub fn schedule(&self) -> Result<Schedule, Diagnostic> {
        Schedule::new(Arc::clone(&self.cib), self.clock.clone())
    }

    pub fn analyse(&self) -> Result<Analysis, Diagnostic> {
        Ok(Analysis::new(self.schedule()?, self.environment.clone(), self.journal.agents.clone()))
    }
}

pub fn bad_time(error: TimeError) -> Diagnostic {
    Diagnostic::error("bad-time", Span::NOWHERE, error.to_string())
}
