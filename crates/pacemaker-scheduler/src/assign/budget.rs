//! Bounds on the work of an assignment. Webs of colocations can take exponential time, in Pacemaker as here.

use base::diagnostic::Diagnostic;
use base::limits::{self, Limit};
use base::span::Span;

/// Each method tells whether to go on. Once one has said no, all do, and the assignment is thrown away.
#[derive(Default)]
pub(super) struct Budget {
    /// By `Chain`.
    depths: [usize; 2],
    work: usize,
    steps: usize,
    passed: Option<Limit>,
}

/// The two ways in which the assignment recurses.
#[derive(Clone, Copy)]
pub(super) enum Chain {
    Primaries,
    Dependents,
}

impl Budget {
    pub(super) fn descend(&mut self, chain: Chain) -> bool {
        let allowed = self.within(limits::COLOCATION_DEPTH, self.depths[chain as usize] + 1);
        self.depths[chain as usize] += usize::from(allowed);
        allowed
    }

    pub(super) fn ascend(&mut self, chain: Chain) {
        self.depths[chain as usize] -= 1;
    }

    pub(super) fn spend(&mut self, calculations: usize) -> bool {
        self.work = self.work.saturating_add(calculations);
        self.within(limits::SCORE_WORK, self.work)
    }

    /// Accounts for steps that are kept.
    pub(super) fn record(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.could_record(0)
    }

    pub(super) fn could_record(&mut self, steps: usize) -> bool {
        self.within(limits::SCORE_STEPS, self.steps.saturating_add(steps))
    }

    pub(super) fn verdict(&self, span: Span) -> Result<(), Diagnostic> {
        self.passed.map_or(Ok(()), |limit| Err(limit.refusal(span)))
    }

    fn within(&mut self, limit: Limit, count: usize) -> bool {
        if count > limit.most {
            self.passed.get_or_insert(limit);
        }
        self.passed.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_and_steps_are_allowed_up_to_their_limits() {
        for (limit, charge) in [
            (limits::SCORE_WORK, Budget::spend as fn(&mut Budget, usize) -> bool),
            (limits::SCORE_STEPS, Budget::record),
        ] {
            let mut budget = Budget::default();
            assert!(charge(&mut budget, limit.most));
            assert_eq!(budget.verdict(Span::NOWHERE), Ok(()));
            assert!(!charge(&mut budget, 1));
            assert_eq!(budget.verdict(Span::NOWHERE), Err(limit.refusal(Span::NOWHERE)));
        }
    }
}
