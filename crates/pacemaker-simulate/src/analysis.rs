//! A schedule, with what is worked out from it on demand.

use std::sync::OnceLock;

use base::diagnostic::Diagnostic;
use pacemaker_cib::ids::{IndexVec, ResourceId, index_vec};
use pacemaker_scheduler::fate::{self, Fate};
use pacemaker_scheduler::plan::Plan;
use pacemaker_scheduler::schedule::Schedule;
use report::Outcome;

use crate::agents::Agents;
use crate::environment::Environment;
use crate::fencer::Fencer;
use crate::unseen::Unseen;

#[derive(Debug)]
pub struct Analysis {
    pub schedule: Schedule,
    pub agents: Agents,
    pub environment: Environment,
    plan: OnceLock<Result<Plan, Diagnostic>>,
    fates: OnceLock<IndexVec<ResourceId, Fate>>,
    unseen: OnceLock<Unseen>,
}

impl Analysis {
    pub fn new(schedule: Schedule, environment: Environment, agents: Agents) -> Analysis {
        Analysis {
            schedule,
            agents,
            environment,
            plan: OnceLock::new(),
            fates: OnceLock::new(),
            unseen: OnceLock::new(),
        }
    }

    pub fn fencer(&self) -> Fencer<'_> {
        Fencer::new(&self.schedule, &self.environment)
    }

    /// Whatever waits for a fencing that fails is blocked in it. Fails only past a limit.
    pub fn plan(&self) -> Result<&Plan, Diagnostic> {
        let fencer = self.fencer();
        let plan = self.plan.get_or_init(|| Plan::new(&self.schedule, &|node, method| fencer.fault(node, method)));
        plan.as_ref().map_err(Diagnostic::clone)
    }

    /// The outcome is unknown if the plan is refused.
    pub fn fate(&self, resource: ResourceId) -> &Fate {
        &self.fates()[resource]
    }

    pub fn unseen(&self) -> &Unseen {
        self.unseen.get_or_init(|| Unseen::of(&self.schedule, &self.agents))
    }

    pub fn replica_fate(&self, bundle: ResourceId, number: usize) -> Fate {
        fate::of_replica(&self.schedule.cluster, self.fates(), bundle, number)
    }

    fn fates(&self) -> &IndexVec<ResourceId, Fate> {
        self.fates.get_or_init(|| match self.plan() {
            Ok(plan) => fate::fates(&self.schedule, plan),
            Err(_) => {
                index_vec![Fate { outcome: Outcome::Unknown, ..Fate::default() }; self.schedule.cluster.resources.len()]
            }
        })
    }
}
