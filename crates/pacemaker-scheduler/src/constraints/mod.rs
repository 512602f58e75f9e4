//! Constraints, resolved to the resources and nodes that they apply to.

mod colocation;
mod fault;
mod handing_down;
mod inheritance;
mod location;
mod names;
mod pairs;
mod ticket;
mod ticket_loss;

pub use colocation::{Colocation, ColocationSource, Colocations, NODE_NAME, Side};
pub use fault::ConstraintFault;
pub use handing_down::HandedDown;
pub use inheritance::Inheritance;
pub use location::{Discovery, Location, LocationSource};
pub use names::{NamedResources, Names};
pub use ticket::{LossPolicy, TicketRule, TicketState};

use std::collections::VecDeque;

use base::diagnostic::Diagnostic;
use base::limits;
use fault::add_within;
use pacemaker_cib::behaviour::Behaviour;
use pacemaker_cib::cib::{Constraint, ConstraintKind};
use pacemaker_cib::ids::{ConstraintId, IndexVec, LocationId, NodeId, TicketRuleId};
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::Rule;
use pacemaker_cib::score::Score;

use crate::cluster::Cluster;
use crate::state::State;

/// Orderings play no part in scores. The plan resolves those.
#[derive(Clone, Debug)]
pub struct Constraints {
    /// Node health first, then in the order written.
    pub locations: IndexVec<LocationId, Location>,
    pub colocations: Colocations,
    pub tickets: IndexVec<TicketRuleId, TicketRule>,
}

impl Constraints {
    pub fn resolve(
        cluster: &Cluster,
        state: &State,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Constraints, Diagnostic> {
        let names = Names::new(cluster, state);
        let mut resolved = Constraints {
            locations: location::health_locations(cluster),
            colocations: Colocations::new(cluster),
            tickets: IndexVec::new(),
        };
        let (mut spent, mut judged) = (Spent::default(), VecDeque::new());
        for (id, constraint) in
            cluster.cib.constraints.iter_enumerated().filter(|(_, it)| it.is_in_force(&cluster.clock))
        {
            let mut resolver = Resolver {
                cluster,
                state,
                names: &names,
                id,
                constraint,
                spent: &mut spent,
                judged: &mut judged,
                into: &mut resolved,
            };
            let outcome = match &constraint.kind {
                ConstraintKind::Location(location) => resolver.location(location),
                ConstraintKind::Colocation(colocation) => resolver.colocation(colocation),
                ConstraintKind::Ticket(ticket) => resolver.ticket(ticket),
                ConstraintKind::Order(_) => Ok(()),
            };
            if let Err(fault) = outcome {
                diagnostics.push(fault.warning(constraint)?);
            }
        }
        Ok(resolved)
    }
}

/// What all constraints so far have used of the limits.
#[derive(Default)]
struct Spent {
    pairs: usize,
    steps: usize,
}

/// Resolves one constraint.
struct Resolver<'a, 'cib> {
    cluster: &'cib Cluster,
    state: &'a State,
    names: &'a Names<'a>,
    id: ConstraintId,
    constraint: &'a Constraint,
    spent: &'a mut Spent,
    /// Many resources have the same rule, such as one on connectivity. These are the latest, with where they hold.
    judged: &'a mut VecDeque<(&'cib Rule, Vec<NodeId>)>,
    into: &'a mut Constraints,
}

impl Resolver<'_, '_> {
    fn count(&mut self, pairs: usize) -> Result<(), ConstraintFault> {
        add_within(&mut self.spent.pairs, pairs, limits::CONSTRAINT_PAIRS)
    }

    fn spend(&mut self, steps: usize) -> Result<(), ConstraintFault> {
        add_within(&mut self.spent.steps, steps, limits::MATCHING_WORK)
    }

    /// 2.1 makes do with a default where 3.0 gives up.
    fn or_default<T: Default>(&self, value: Option<T>, fault: impl FnOnce() -> String) -> Result<T, ConstraintFault> {
        let lenient = !self.cluster.cib.has(Behaviour::StrictConstraints);
        value.or_else(|| lenient.then(T::default)).ok_or_else(|| ConstraintFault::Ignored(fault()))
    }

    fn score(&self, text: &str) -> Result<Score, ConstraintFault> {
        self.or_default(self.cluster.options.score(text), || format!("`{text}` is not a score"))
    }

    /// Every active resource is started, so naming that role limits nothing.
    fn role(&self, text: Option<&str>) -> Result<Role, ConstraintFault> {
        let Some(text) = text else { return Ok(Role::Unknown) };
        let role = self.or_default(Role::parse(text), || format!("`{text}` is not a role"))?;
        Ok(if role == Role::Started { Role::Unknown } else { role })
    }
}
