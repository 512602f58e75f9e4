//! Why a constraint cannot be resolved.

use base::diagnostic::Diagnostic;
use base::limits::Limit;
use pacemaker_cib::cib::Constraint;

pub enum Fault {
    /// Pacemaker goes no further with the constraint, for this reason. What came before a fault in a set still applies.
    Ignored(String),
    TooLarge(Limit),
}

impl From<String> for Fault {
    fn from(why: String) -> Fault {
        Fault::Ignored(why)
    }
}

impl Fault {
    /// Fails if the whole input is to be refused.
    pub fn warning(self, constraint: &Constraint) -> Result<Diagnostic, Diagnostic> {
        match self {
            Fault::TooLarge(limit) => Err(limit.refusal(constraint.span)),
            Fault::Ignored(why) => {
                let extent = if constraint.sets.is_empty() { "" } else { "all or part of " };
                let message = format!("Pacemaker ignores {extent}{}: {why}", constraint.id);
                let warning = Diagnostic::warning("constraint-ignored", constraint.span, message);
                Ok(warning.with_remedy("Correct the constraint, or remove it."))
            }
        }
    }
}

pub(super) fn add_within(total: &mut usize, more: usize, limit: Limit) -> Result<(), Fault> {
    *total = total.saturating_add(more);
    if *total > limit.most { Err(Fault::TooLarge(limit)) } else { Ok(()) }
}
