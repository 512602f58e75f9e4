//! Why a constraint cannot be resolved.

use base::diagnostic::Diagnostic;
use base::limits::Limit;
use pacemaker_cib::cib::Constraint;

pub enum ConstraintFault {
    /// Pacemaker goes no further with the constraint, for this reason. What came before a fault in a set still applies.
    Ignored(String),
    TooLarge(Limit),
}

impl From<String> for ConstraintFault {
    fn from(why: String) -> ConstraintFault {
        ConstraintFault::Ignored(why)
    }
}

impl ConstraintFault {
    /// Fails if the whole input is to be refused.
    pub fn warning(self, constraint: &Constraint) -> Result<Diagnostic, Diagnostic> {
        match self {
            ConstraintFault::TooLarge(limit) => Err(limit.refusal(constraint.span)),
            ConstraintFault::Ignored(why) => {
                let extent = if constraint.sets.is_empty() { "" } else { "all or part of " };
                let message = format!("Pacemaker ignores {extent}{}: {why}", constraint.id);
                let warning = Diagnostic::warning("constraint-ignored", constraint.span, message);
                Ok(warning.with_remedy("Correct the constraint, or remove it."))
            }
        }
    }
}

pub(super) fn add_within(total: &mut usize, more: usize, limit: Limit) -> Result<(), ConstraintFault> {
    *total = total.saturating_add(more);
    if *total > limit.most { Err(ConstraintFault::TooLarge(limit)) } else { Ok(()) }
}
