//! The failures that status output lists, which are often why it was pasted.

use pacemaker_cib::shown::StateSource;
use pacemaker_scheduler::state::Failure;

use super::Linter;
use crate::explain::Explainer;

pub(super) fn check(linter: &mut Linter<'_>) {
    let (analysis, shown) = (linter.analysis, &linter.cluster.cib.status.shown);
    if shown.source == StateSource::Cib {
        return;
    }
    // One from a what-if has no place.
    let is_listed = |failure: &&Failure| !failure.span.is_nowhere() && !shown.failed.contains(&failure.span);
    for failure in analysis.schedule.state.failures.iter().filter(is_listed) {
        let message = Explainer::new(analysis).listed_failure(failure);
        linter.notice("failure-listed", failure.span, message, "The agent's log on that node has the cause.");
    }
}
